#include "serve/routes/blaming.h"

#include "git/object_cache.h"
#include "serve/routes/recent.h"
#include "session/ignored_commits.h"

enum {
	CACHE_SIZE = 64 << 20,
	FINDER_USES = 512 /* a finder only grows, so it is then made anew */
};

typedef struct kept_file {
	gb_kept_blame shown;
	gb_blame_depth depth;
	gb_error failure;
} kept_file;

typedef struct blaming {
	gb_recent files;         /* by commit and path; the size of each is that of its text */
	gb_cause_finder *finder; /* holds the strings of their causes */
	size_t finder_uses;
	gb_object_cache *objects; /* every file of a site is followed through the same large trees */
} blaming;

static void free_file(void *value)
{
	kept_file *file = value;

	gb_authorship_release(&file->shown.blame);
	gb_earlier_lines_release(&file->shown.earlier);
	free(file);
}

static const gb_recent_kind files = {
    .most_values = 32, .most_bytes = 32 << 20, .free_value = free_file};

static void forget(blaming *self)
{
	gb_recent_release(&self->files, &files);
	gb_cause_finder_free(self->finder);
	gb_object_cache_free(self->objects);
	*self = (blaming){0};
}

void gb_blaming_release(void *shared)
{
	if (shared != NULL)
		forget(shared);
	free(shared);
}

static int open_state(blaming **out, gb_route_call *call)
{
	blaming *self = *call->shared;

	if (self == NULL)
		GB_TRY(GB_ALLOCATED(*call->shared = self = gb_calloc(1, sizeof *self)));
	if (self->finder != NULL &&
	    (self->finder_uses >= FINDER_USES || gb_cause_finder_has_given_up(self->finder)))
		forget(self);
	if (self->objects == NULL)
		GB_TRY(gb_object_cache_new(&self->objects, CACHE_SIZE));
	if (self->finder == NULL)
		GB_TRY(gb_cause_finder_new(&self->finder, call->session->repo, &call->settings->causes));
	*out = self;
	return GB_OK;
}

int gb_route_cause_finder(gb_cause_finder **out, gb_route_call *call)
{
	blaming *self;

	GB_TRY(open_state(&self, call));
	self->finder_uses++;
	*out = self->finder;
	return GB_OK;
}

static int blame_lines(gb_blame *out, gb_session *session, gb_commit *commit, const char *path,
                       gb_error *err)
{
	const gb_pathspec paths = {.include = {&path, 1, 1}};
	gb_blame_options options = {0};
	gb_entry entry;
	int rc;

	/* Any other path would be read as a pattern, or as all graphs of a folder. */
	GB_TRY(gb_tree_find(&entry, gb_repo_reader(session->repo, 0), &commit->tree, path, err));
	if (entry.kind != GB_ENTRY_FILE)
		return GB_FAIL(err, entry.kind == GB_ENTRY_ABSENT ? GB_ENOTFOUND : GB_EINVALID,
		               "'%s' is not a file in commit %s", path, gb_oid_short(&commit->id).text);
	GB_STEP(gb_blame_open(out, session->repo, commit, &paths, err));
	GB_STEP(gb_session_ignore_lists(&options, session, out, &(const gb_strings){0}, err));
	rc = gb_blame_run(out, &options, err);
done:
	gb_table_release(&options.ignored);
	return rc;
}

/* The lines stand without their meanings, and those without their causes. */
static int add_causes(kept_file *file, blaming *self, const gb_cause_options *options)
{
	gb_authorship *blame = &file->shown.blame;
	int rc;

	if (!gb_site_is_graph_file(blame->lines.files.items[0].path))
		return GB_OK;
	self->finder_uses++;
	blame->finder = self->finder;
	rc = gb_authorship_add_meanings(blame, false, options, &file->failure);
	if (rc < 0) {
		gb_semantic_blame_release(&blame->semantic);
		gb_error_prefix(&file->failure, "Blamed by line only");
		file->shown.problem = file->failure.message;
		return rc == GB_ENOMEM ? rc : GB_OK;
	}
	rc = gb_authorship_add_causes(blame, options, &file->failure);
	if (rc < 0) {
		/* Their commits may not be described. */
		for (size_t i = 0; i < blame->causes.count; i++)
			blame->causes.items[i].count = 0;
	}
	if (rc < 0 || gb_cause_finder_has_given_up(self->finder))
		file->shown.problem = "Causes are missing, because the sources could not be read";
	return rc == GB_ENOMEM ? rc : GB_OK;
}

static int deepen(kept_file *file, blaming *self, const gb_cause_options *options,
                  gb_blame_depth depth, gb_error *err)
{
	if (file->depth < GB_BLAME_CAUSES && depth >= GB_BLAME_CAUSES)
		GB_TRY(add_causes(file, self, options));
	if (file->depth < depth && depth == GB_BLAME_EARLIER_LINES)
		GB_TRY(gb_earlier_lines_find(&file->shown.earlier, &file->shown.blame, 0, err));
	file->depth = GB_MAX(file->depth, depth);
	return GB_OK;
}

int gb_route_blame(const gb_kept_blame **out, gb_route_call *call, gb_commit *commit,
                   const char *path, gb_blame_depth depth, gb_error *err)
{
	gb_object_cache *outer;
	gb_buf key = {0};
	kept_file *file;
	blaming *self;
	int rc;

	GB_TRY(open_state(&self, call));
	outer = gb_repo_use_cache(call->session->repo, self->objects);
	gb_buf_add(&key, &commit->id, sizeof commit->id);
	gb_buf_puts(&key, path);
	file = gb_recent_take(&self->files, &key);
	if (file == NULL) {
		GB_STEP(GB_ALLOCATED(file = gb_calloc(1, sizeof *file)));
		GB_STEP(blame_lines(&file->shown.blame.lines, call->session, commit, path, err));
	}
	GB_STEP(deepen(file, self, &call->settings->causes, depth, err));
	*out = &file->shown;
	rc = gb_recent_put(&self->files, &files, &key, file,
	                   file->shown.blame.lines.files.items[0].content.size);
	file = NULL;
done:
	if (file != NULL)
		free_file(file);
	gb_buf_release(&key);
	gb_repo_use_cache(call->session->repo, outer);
	return rc;
}
