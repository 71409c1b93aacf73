/*
 * The walk. Commits are visited newest first, each with the suspects that its children passed to
 * it. Where a line goes depends only on its commit and path, so a commit that a wrong clock brings
 * up too early is simply visited again for the lines that arrive later.
 */
#include "git/blame.h"

#include "git/blame/step.h"
#include "git/queue.h"

typedef struct walk {
	gb_blame *blame;
	const gb_blame_options *options;
	gb_commit_queue queue;
	GB_ARRAY(gb_caseload *) waiting; /* by commit; not NULL while the commit is in the queue */
	size_t settled_lines;
	size_t total_lines;
} walk;

static int caseload_of(gb_caseload **out, walk *history, gb_commit *commit)
{
	gb_caseload **slot;

	if (commit->index >= history->waiting.count)
		GB_TRY(GB_RESIZE(&history->waiting, (size_t)commit->index + 1));
	slot = &history->waiting.items[commit->index];
	if (*slot == NULL) {
		GB_TRY(GB_ALLOCATED(*slot = calloc(1, sizeof **slot)));
		GB_TRY(gb_commit_queue_push(&history->queue, commit));
	}
	*out = *slot;
	return GB_OK;
}

static int hand_over(walk *history, gb_commit *commit, gb_suspect *suspect)
{
	gb_caseload *caseload;

	if (suspect->chunks.count == 0)
		return GB_OK;
	GB_TRY(caseload_of(&caseload, history, commit));
	return gb_caseload_add(caseload, suspect);
}

static int start_file(walk *history, uint32_t number)
{
	gb_blame_file *file = &history->blame->files.items[number];
	/* Without a handle the text is only borrowed. */
	gb_suspect suspect = {.path = file->path,
	                      .entry = file->entry,
	                      .text = {.data = file->content.data, .size = file->content.size}};
	int rc;

	file->regions.count = 0;
	for (size_t i = 0; i < file->wanted.count; i++) {
		const gb_line_range range = file->wanted.items[i];

		history->total_lines += range.count;
		GB_STEP(GB_PUSH(&suspect.chunks,
		                (gb_chunk){number, range.start - 1, range.start - 1, range.count, 0}));
	}
	GB_STEP(hand_over(history, history->blame->commit, &suspect));
done:
	gb_suspect_release(&suspect);
	return rc;
}

static gb_blame_source previous_version(const gb_blame_step *step, size_t suspect)
{
	for (uint32_t parent = 0; parent < step->parent_count; parent++) {
		const char *path = gb_blame_step_earlier(step, suspect)[parent].path;

		if (path != NULL)
			return (gb_blame_source){step->commit->parents[parent], path};
	}
	return (gb_blame_source){0};
}

/* What no parent took is the commit's own. */
static int settle(walk *history, const gb_blame_step *step, size_t index, gb_error *err)
{
	const gb_suspect *suspect = &step->changed.suspects.items[index];

	if (suspect->chunks.count > 0)
		GB_TRY(gb_commit_describe(step->commit, history->blame->repo, err));
	for (size_t i = 0; i < suspect->chunks.count; i++) {
		const gb_chunk chunk = suspect->chunks.items[i];
		const gb_blame_region region = {.start = chunk.start + 1,
		                                .count = chunk.count,
		                                .line = chunk.line + 1,
		                                .flags = chunk.flags,
		                                .source = {step->commit, suspect->path},
		                                .previous = previous_version(step, index)};

		GB_TRY(GB_PUSH(&history->blame->files.items[chunk.file].regions, region));
		history->settled_lines += chunk.count;
	}
	return GB_OK;
}

static int pass_on(walk *history, const gb_blame_step *step, gb_caseload *unchanged, gb_error *err)
{
	gb_caseload *first_parents;

	if (unchanged->present > 0) {
		GB_TRY(caseload_of(&first_parents, history, step->commit->parents[0]));
		GB_TRY(gb_caseload_merge(first_parents, unchanged));
	}
	for (size_t i = 0; i < step->changed.suspects.count; i++) {
		GB_TRY(settle(history, step, i, err));
		for (uint32_t parent = 0; parent < step->parent_count; parent++)
			GB_TRY(hand_over(history, step->commit->parents[parent],
			                 &gb_blame_step_earlier(step, i)[parent]));
	}
	return GB_OK;
}

static void free_caseload(gb_caseload *caseload)
{
	if (caseload != NULL)
		gb_caseload_release(caseload);
	free(caseload);
}

static int visit(walk *history, gb_commit *commit, gb_error *err)
{
	gb_caseload *caseload = history->waiting.items[commit->index];
	gb_blame_step step = {.blame = history->blame,
	                      .options = history->options,
	                      .commit = commit,
	                      .parent_count = commit->parent_count};
	int rc;

	history->waiting.items[commit->index] = NULL;
	if (history->options->first_parent)
		step.parent_count = GB_MIN(step.parent_count, 1);
	for (uint32_t parent = 0; parent < step.parent_count; parent++)
		GB_STEP(gb_commit_load(commit->parents[parent], history->blame->repo, err));
	GB_STEP(gb_blame_step_run(&step, caseload, err));
	GB_STEP(pass_on(history, &step, caseload, err));
done:
	gb_blame_step_release(&step);
	free_caseload(caseload);
	return rc;
}

int gb_blame_run(gb_blame *blame, const gb_blame_options *options, gb_error *err)
{
	walk history = {.blame = blame, .options = options};
	gb_commit *commit;
	int rc = GB_OK;

	for (uint32_t file = 0; file < blame->files.count; file++)
		GB_STEP(start_file(&history, file));
	while ((commit = gb_commit_queue_pop(&history.queue)) != NULL) {
		GB_STEP(visit(&history, commit, err));
		gb_progress(gb_repo_runtime(blame->repo), "Blaming lines", history.settled_lines,
		            history.total_lines);
	}
	for (size_t file = 0; file < blame->files.count; file++)
		gb_blame_regions_join(&blame->files.items[file].regions);
done:
	for (size_t i = 0; i < history.waiting.count; i++)
		free_caseload(history.waiting.items[i]);
	GB_RELEASE(&history.waiting);
	gb_commit_queue_release(&history.queue);
	return rc;
}
