#include "git/commits_ahead.h"

#include "git/internal.h"
#include "git/pack_order.h"

enum {
	SHORTEST_STRETCH = 256 * 1024, /* bytes */
	BYTES_PER_REQUEST = 4096,      /* about a tenth of a stretch is read before the rest */
	MOST_KEPT = 200000,
	BATCH = 64
};

typedef struct stretch {
	gb_repo *repo;
	gb_oids ids;
	gb_commit_ahead *commits; /* by those; without parents if it was not read */
} stretch;

/* A commit that cannot be read fails when it is asked for. */
static int read_commit(void *context, size_t index, unsigned worker, gb_error *err)
{
	const stretch *self = context;
	const gb_oid *id = &self->ids.items[index];
	const uint32_t known = gb_table_find(&self->repo->commit_ids, id, sizeof *id);
	gb_commit_ahead *out = &self->commits[index];
	gb_object object;
	gb_raw_commit raw;
	gb_error ignored;

	(void)err;
	if ((known != GB_NONE && self->repo->commits.items[known]->loaded) ||
	    gb_object_read(&object, gb_repo_reader(self->repo, worker), id, GB_OBJECT_COMMIT, NULL,
	                   &ignored) < 0)
		return GB_OK;
	if (gb_raw_commit_parse(&raw, object.data, object.size) &&
	    raw.parent_count <= GB_COUNT_OF(out->parents)) {
		*out = (gb_commit_ahead){
		    .time = raw.committer.date.seconds, .tree = raw.tree, .parent_count = raw.parent_count};
		for (uint32_t i = 0; i < raw.parent_count; i++)
			out->parents[i] = gb_raw_commit_parent(&raw, i);
	}
	gb_object_release(&object);
	return GB_OK;
}

static int read_stretch(gb_repo *repo, uint64_t start, size_t size, gb_error *err)
{
	gb_commits_ahead *ahead = &repo->commits_ahead;
	stretch self = {.repo = repo};
	uint32_t number;
	int rc;

	if (ahead->commits.count > MOST_KEPT) {
		gb_table_release(&ahead->ids);
		ahead->commits.count = 0;
	}
	GB_STEP(gb_pack_list_commits(&self.ids, repo, start, size));
	GB_STEP(GB_ALLOCATED(self.commits = gb_calloc(self.ids.count, sizeof *self.commits)));
	gb_repo_set_long_read(repo, true);
	GB_STEP(gb_parallel_for(self.ids.count, BATCH, repo->runtime.jobs, read_commit, &self, err));
	GB_STEP(GB_RESERVE(&ahead->commits, ahead->commits.count + self.ids.count));
	for (size_t i = 0; i < self.ids.count; i++) {
		if (self.commits[i].parent_count == 0)
			continue;
		GB_STEP(gb_table_add(&number, &ahead->ids, &self.ids.items[i], sizeof(gb_oid)));
		if (number == ahead->commits.count)
			ahead->commits.items[ahead->commits.count++] = self.commits[i];
	}
done:
	gb_repo_set_long_read(repo, false);
	free(self.commits);
	GB_RELEASE(&self.ids);
	return rc;
}

static int note_request(gb_repo *repo, const gb_oid *id, gb_error *err)
{
	gb_commits_ahead *ahead = &repo->commits_ahead;
	const uint64_t offset = gb_pack_offset(repo, id);
	/* Listing a stretch goes through the whole index, so a larger pack has longer ones. */
	const size_t size = GB_MAX(gb_pack_object_count(repo), SHORTEST_STRETCH);
	const uint64_t start = offset - offset % size;
	uint32_t number;

	if (offset == 0)
		return GB_OK;
	GB_TRY(GB_RESIZE(&ahead->requests, (size_t)gb_table_count(&ahead->starts) + 1));
	GB_TRY(gb_table_add(&number, &ahead->starts, &start, sizeof start));
	if (++ahead->requests.items[number] != size / BYTES_PER_REQUEST)
		return GB_OK;
	return read_stretch(repo, start, size, err);
}

int gb_commit_load_among_many(gb_commit *commit, gb_repo *repo, gb_error *err)
{
	if (!commit->loaded && repo->runtime.jobs > 1 &&
	    gb_table_find(&repo->commits_ahead.ids, &commit->id, sizeof commit->id) == GB_NONE)
		GB_TRY(note_request(repo, &commit->id, err));
	return gb_commit_load(commit, repo, err);
}
