#include "history/releases.h"

#include <fnmatch.h>

/* Tags are numbered from 1, oldest first, so that the larger number is the later release. */
typedef struct tagging {
	gb_tags tags;
	gb_ids own;    /* by commit index; 0 for none */
	gb_ids latest; /* by commit index: the commit's own, else the latest that it reaches */
} tagging;

static int number_tags(tagging *out, gb_repo *repo, const char *pattern, gb_error *err)
{
	GB_TRY(gb_tags_list(&out->tags, repo, err));
	GB_TRY(GB_RESIZE(&out->own, gb_commit_count(repo)));
	GB_TRY(GB_RESIZE(&out->latest, gb_commit_count(repo)));
	for (uint32_t i = 0; i < out->tags.count; i++) {
		const gb_tag *tag = &out->tags.items[i];
		uint32_t *own = &out->own.items[tag->commit->index];

		/* Of v2.0-rc1 and v2.0 on one commit, the release is the shorter. */
		if ((pattern == NULL || fnmatch(pattern, tag->name, 0) == 0) &&
		    (*own == 0 || strlen(tag->name) <= strlen(out->tags.items[*own - 1].name)))
			*own = i + 1;
	}
	return GB_OK;
}

static uint32_t latest_before(const tagging *self, const gb_commit *commit)
{
	uint32_t latest = 0;

	for (uint32_t i = 0; i < commit->parent_count; i++)
		latest = GB_MAX(latest, self->latest.items[commit->parents[i]->index]);
	return latest;
}

int gb_releases_list(gb_releases *out, gb_repo *repo, gb_range range, const char *pattern,
                     gb_error *err)
{
	gb_commits commits = {0};
	tagging self = {0};
	int rc;

	GB_STEP(gb_range_commits(&commits, repo, range, false, err));
	GB_STEP(number_tags(&self, repo, pattern, err));
	for (size_t i = commits.count; i-- > 0;) {
		const uint32_t own = self.own.items[commits.items[i]->index];

		self.latest.items[commits.items[i]->index] =
		    own != 0 ? own : latest_before(&self, commits.items[i]);
	}
	for (size_t i = 0; i < commits.count; i++) {
		const uint32_t own = self.own.items[commits.items[i]->index];
		const uint32_t previous = latest_before(&self, commits.items[i]);

		if (own != 0 || i == 0)
			GB_STEP(GB_PUSH(out, (gb_release){own != 0 ? self.tags.items[own - 1]
			                                           : (gb_tag){NULL, commits.items[i]},
			                                  previous != 0 ? self.tags.items[previous - 1]
			                                                : (gb_tag){NULL, range.base}}));
	}
done:
	GB_RELEASE(&commits);
	GB_RELEASE(&self.tags);
	GB_RELEASE(&self.own);
	GB_RELEASE(&self.latest);
	return rc;
}
