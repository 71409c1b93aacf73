#include "doxygen/plan.h"

#include "util/parallel.h"
#include "util/path.h"
#include "util/text.h"

enum {
	FILES_PER_BATCH = 32
};

typedef struct scan {
	const gb_plan *plan;
	const gb_plan_input *input;
	gb_file_comments *comments; /* by node */
} scan;

static int scan_file(void *context, size_t index, unsigned worker, gb_error *err)
{
	const scan *self = context;
	const char *path = gb_graph_name(self->plan->includes, (uint32_t)index);
	const gb_entry entry = gb_listing_find(self->input->listing, path);
	gb_file_comments *comments = &self->comments[index];
	gb_object blob = {0};
	int rc;

	if (self->plan->files[index].display == NULL || entry.kind != GB_ENTRY_FILE)
		return GB_OK;
	comments->javadoc_autobrief = self->plan->settings->javadoc_autobrief;
	comments->qt_autobrief = self->plan->settings->qt_autobrief;
	GB_TRY(gb_object_read(&blob, gb_repo_reader(self->input->repo, worker), &entry.id,
	                      GB_OBJECT_BLOB, path, err));
	rc = gb_file_comments_scan(comments, blob.data, blob.size);
	gb_object_release(&blob);
	return rc;
}

/* The only file whose path ends with `name`, or GB_NONE. */
static uint32_t find_by_end(const gb_plan *plan, const char *name)
{
	uint32_t found = GB_NONE;

	for (uint32_t node = 0; node < gb_graph_size(plan->includes); node++) {
		const char *path = gb_graph_name(plan->includes, node);

		if (!gb_ends_with(path, name) ||
		    strcmp(gb_path_basename(path), gb_path_basename(name)) != 0)
			continue;
		if (found != GB_NONE)
			return GB_NONE;
		found = node;
	}
	return found;
}

/* The file that a \file in `home` is about, or GB_NONE. */
static uint32_t find_named(gb_buf *scratch, const gb_plan *plan, uint32_t home, const char *name)
{
	const char *path = gb_graph_name(plan->includes, home);
	uint32_t beside = GB_NONE;

	if (*name == '\0' ||
	    (gb_ends_with(path, name) && strlen(name) >= strlen(gb_path_basename(path))))
		return home;
	if (gb_path_join(scratch, path, gb_path_directory_size(path), name))
		beside = gb_graph_find(plan->includes, gb_buf_text(scratch));
	return beside != GB_NONE ? beside : find_by_end(plan, name);
}

static int apply_comment(gb_plan *plan, gb_plan_file *file, const gb_file_comment *comment)
{
	if (file->display == NULL)
		return GB_OK;
	file->documented = true;
	if (comment->include_graph != GB_SWITCH_UNSET)
		file->include_graph = comment->include_graph;
	if (comment->included_by_graph != GB_SWITCH_UNSET)
		file->included_by_graph = comment->included_by_graph;
	if (*file->brief != '\0')
		return GB_OK;
	return GB_ALLOCATED(file->brief = gb_arena_strdup(&plan->strings, comment->brief));
}

static int apply_comments(gb_plan *plan, uint32_t home, const gb_file_comments *comments)
{
	gb_buf scratch = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < comments->found.count; i++) {
		const gb_file_comment *comment = &comments->found.items[i];
		const uint32_t node = find_named(&scratch, plan, home, comment->name);

		GB_STEP(gb_buf_status(&scratch));
		if (node != GB_NONE)
			GB_STEP(apply_comment(plan, &plan->files[node], comment));
	}
done:
	gb_buf_release(&scratch);
	return rc;
}

int gb_plan_read_comments(gb_plan *plan, const gb_plan_input *input, gb_error *err)
{
	const uint32_t size = gb_graph_size(plan->includes);
	scan all = {plan, input, gb_calloc(size, sizeof *all.comments)};
	int rc;

	GB_TRY(GB_ALLOCATED(all.comments));
	rc = gb_parallel_for(size, FILES_PER_BATCH, gb_repo_runtime(input->repo)->jobs, scan_file, &all,
	                     err);
	for (uint32_t node = 0; node < size; node++) {
		if (rc == GB_OK)
			rc = apply_comments(plan, node, &all.comments[node]);
		gb_file_comments_release(&all.comments[node]);
	}
	free(all.comments);
	return rc;
}
