#include "history/stations.h"

#include <string.h>

typedef struct lister {
	gb_repo *repo;
	gb_range range;
	gb_strings tag_of; /* by commit */
} lister;

/* Of several tags on one commit, the shortest is the release: v1.0, not v1.0-rc2. */
static int index_tags(lister *self, gb_error *err)
{
	gb_tags tags = {0};
	int rc;

	GB_STEP(gb_tags_list(&tags, self->repo, err));
	GB_STEP(GB_RESIZE(&self->tag_of, gb_commit_count(self->repo)));
	for (size_t i = 0; i < tags.count; i++) {
		const char **name = &self->tag_of.items[tags.items[i].commit->index];

		if (*name == NULL || strlen(tags.items[i].name) < strlen(*name))
			*name = tags.items[i].name;
	}
done:
	GB_RELEASE(&tags);
	return rc;
}

static gb_station station_at(const lister *self, gb_commit *commit)
{
	const bool indexed = commit->index < self->tag_of.count;

	return (gb_station){commit, indexed ? self->tag_of.items[commit->index] : NULL};
}

static int find_start(gb_commit **out, const lister *self, const gb_commits *line, bool tags_only,
                      gb_error *err)
{
	gb_commit *oldest = line->count > 0 ? line->items[line->count - 1] : NULL;

	*out = self->range.base;
	if (oldest == NULL)
		*out = self->range.tip;
	else if (oldest->boundary)
		*out = oldest;
	else if (!tags_only)
		GB_TRY(gb_commit_parent(out, oldest, 0, self->repo, err));
	return GB_OK;
}

static int add_stations(gb_stations *out, const lister *self, const gb_commits *commits,
                        bool tags_only)
{
	out->count = 0;
	for (size_t i = 0; i < commits->count; i++) {
		const gb_station station = station_at(self, commits->items[i]);

		if (!station.commit->boundary && (!tags_only || i == 0 || station.tag != NULL))
			GB_TRY(GB_PUSH(out, station));
	}
	return GB_OK;
}

int gb_stations_list(gb_stations *out, gb_repo *repo, gb_range range, bool tags_only, gb_error *err)
{
	lister self = {.repo = repo, .range = range};
	gb_commits commits = {0};
	gb_commit *start;
	int rc;

	GB_STEP(index_tags(&self, err));
	GB_STEP(gb_range_commits(&commits, repo, range, true, err));
	GB_STEP(find_start(&start, &self, &commits, tags_only, err));
	GB_STEP(add_stations(out, &self, &commits, tags_only));
	if (tags_only && out->count == 1) {
		commits.count = 0;
		GB_STEP(gb_range_commits(&commits, repo, range, false, err));
		GB_STEP(add_stations(out, &self, &commits, true));
	}
	rc = GB_PUSH(out, start != NULL ? station_at(&self, start) : (gb_station){0});
done:
	GB_RELEASE(&commits);
	GB_RELEASE(&self.tag_of);
	return rc;
}
