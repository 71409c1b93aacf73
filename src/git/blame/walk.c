/*
 * The walk of line blame. Every line starts as suspected of coming from the blamed commit. Commits
 * are visited newest first, and each diffs its suspects against its parents: the lines that a
 * parent already had are passed on to it, and the rest are the commit's own.
 *
 *     C1: a b      C2: a X b      C3: a X b Y
 *
 * C3 passes a, X and b to C2 and keeps Y. C2 passes a and b to C1 and keeps X. C1 keeps the rest.
 *
 * At a merge, a parent with the same content gets every line; otherwise the parents are asked in
 * order. A parent that lacks the path is searched for a rename (renames.c). An ignored commit also
 * passes on the lines that merely resemble old ones (match.c). Where a line goes depends only on
 * its commit and path, so a commit that a wrong clock brings up too early is simply visited again.
 */
#include "git/blame.h"
#include "git/blame/renames.h"
#include "git/blame/suspect.h"
#include "git/commit.h"
#include "git/read_order.h"
#include "util/runtime.h"

const gb_blame_region *gb_blame_newest_region(const gb_blame_regions *regions, uint32_t first,
                                              uint32_t last)
{
	const gb_blame_region *items = regions->items;
	const gb_blame_region *newest = NULL;
	size_t at;

	GB_BISECT(at, regions->count, items[at].start + items[at].count <= first);
	for (; at < regions->count && items[at].start <= last; at++) {
		if (newest == NULL || items[at].source.commit->time > newest->source.commit->time)
			newest = &items[at];
	}
	return newest;
}

static int compare_regions(const void *a, const void *b)
{
	return GB_COMPARE(((const gb_blame_region *)a)->start, ((const gb_blame_region *)b)->start);
}

static bool continues(const gb_blame_region *first, const gb_blame_region *second)
{
	return first->source.commit == second->source.commit &&
	       first->source.path == second->source.path && first->flags == second->flags &&
	       first->start + first->count == second->start &&
	       first->line + first->count == second->line;
}

void gb_blame_regions_join(gb_blame_regions *regions)
{
	size_t kept = 0;

	GB_SORT(regions, compare_regions);
	for (size_t i = 0; i < regions->count; i++) {
		if (kept > 0 && continues(&regions->items[kept - 1], &regions->items[i]))
			regions->items[kept - 1].count += regions->items[i].count;
		else
			regions->items[kept++] = regions->items[i];
	}
	regions->count = kept;
}

/* What happens at one commit. Start one at {0} and set the first four. */
typedef struct walk_step {
	gb_blame *blame;
	const gb_blame_options *options;
	gb_commit *commit;
	uint32_t parent_count; /* of those that are followed, which are loaded */

	gb_suspect_set changed; /* afterwards each holds only the lines that are the commit's own */
	/* For each of `changed`, its file in each parent; without a path where there is none. */
	GB_ARRAY(gb_suspect) earlier;
} walk_step;

static gb_suspect *in_parents(const walk_step *step, size_t suspect)
{
	return step->earlier.items + suspect * step->parent_count;
}

enum {
	KEPT_TEXT_BYTES = 64 << 20, /* of texts kept for the next diff, over all files */
	THREAD_WORTHY_BYTES = 32 << 10
};

/* A tree diff that enters only the folders that have suspects. */
typedef struct comparison {
	walk_step *step;
	gb_suspect_set *set;
	uint32_t parent;
} comparison;

static bool holds_suspects(void *context, const char *directory)
{
	const comparison *compare = context;

	return gb_table_find_string(&compare->set->directories, directory) != GB_NONE;
}

/* Until its tree is compared, a parent counts as having the same file. */
static int move_to_changed(walk_step *step, gb_suspect_set *set, uint32_t number)
{
	gb_suspect suspect = gb_suspect_set_remove(set, number);
	const gb_suspect same = {.path = suspect.path, .entry = suspect.entry};

	GB_TRY(gb_suspect_set_add(&step->changed, &suspect));
	for (uint32_t parent = 0; parent < step->parent_count; parent++)
		GB_TRY(GB_PUSH(&step->earlier, same));
	return GB_OK;
}

static int note_difference(void *context, const char *path, const gb_entry *before,
                           const gb_entry *after, gb_error *err)
{
	const comparison *compare = context;
	walk_step *step = compare->step;
	uint32_t number = gb_suspect_set_find(compare->set, path);
	gb_suspect *earlier;

	(void)err;
	if (number == GB_NONE)
		return GB_OK;
	if (compare->parent == 0) {
		GB_TRY(move_to_changed(step, compare->set, number));
		number = gb_suspect_set_find(&step->changed, path);
	}
	earlier = &in_parents(step, number)[compare->parent];
	earlier->entry = *before;
	if (before->kind != after->kind)
		earlier->path = NULL;
	return GB_OK;
}

static int compare_with_parent(walk_step *step, gb_suspect_set *set, uint32_t parent, gb_error *err)
{
	comparison compare = {step, set, parent};
	const gb_tree_visitor visitor = {holds_suspects, note_difference, &compare};

	return gb_tree_diff(gb_repo_reader(step->blame->repo, 0), &step->commit->parents[parent]->tree,
	                    &step->commit->tree, &visitor, err);
}

static bool same_content(const gb_suspect *a, const gb_suspect *b)
{
	return a->path != NULL && b->path != NULL && gb_oid_equal(&a->entry.id, &b->entry.id);
}

/* A parent with the very same content takes every line. */
static int pass_if_identical(walk_step *step, uint32_t parent)
{
	for (size_t i = 0; i < step->changed.suspects.count; i++) {
		gb_suspect *suspect = &step->changed.suspects.items[i];
		gb_suspect *earlier = &in_parents(step, i)[parent];

		if (suspect->chunks.count > 0 && same_content(earlier, suspect)) {
			GB_TRY(gb_suspect_pass_all(earlier, suspect));
			step->changed.present--;
		}
	}
	return GB_OK;
}

static int follow_renames(walk_step *step, uint32_t parent, gb_error *err)
{
	gb_rename_queries queries = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < step->changed.suspects.count; i++) {
		const gb_rename_query query = {&step->changed.suspects.items[i],
		                               &in_parents(step, i)[parent]};

		if (query.added->chunks.count > 0 && query.source->entry.kind == GB_ENTRY_ABSENT)
			GB_STEP(GB_PUSH(&queries, query));
	}
	if (queries.count == 0)
		goto done;
	GB_STEP(gb_blame_find_renames(&queries, step->blame->repo, step->commit->parents[parent],
	                              step->commit, &step->blame->paths, err));
	GB_STEP(pass_if_identical(step, parent));
done:
	GB_RELEASE(&queries);
	return rc;
}

static bool holds_line(const void *context, uint32_t line)
{
	const gb_suspect *suspect = context;

	for (size_t i = 0; i < suspect->chunks.count; i++) {
		if (line - suspect->chunks.items[i].line < suspect->chunks.items[i].count)
			return true;
	}
	return false;
}

static int pass_lines(gb_suspect *earlier, gb_suspect *suspect, bool by_likeness,
                      const gb_blame_options *options, gb_error *err)
{
	const gb_text_pair texts = {&earlier->text, &suspect->text, options->ignore_whitespace};
	gb_matches unchanged = {0};
	gb_matches alike = {0};
	int rc;

	GB_STEP(gb_match_unchanged(&unchanged, &texts, err));
	if (!by_likeness) {
		rc = gb_suspect_pass_matched(earlier, suspect, &unchanged, 0);
		goto done;
	}
	GB_STEP(gb_match_alike(&alike, &texts, &unchanged, holds_line, suspect));
	GB_STEP(gb_suspect_pass_matched(earlier, suspect, &alike, GB_BLAME_GUESSED));
	for (size_t i = 0; i < suspect->chunks.count; i++)
		suspect->chunks.items[i].flags |= GB_BLAME_UNMATCHED;
done:
	GB_RELEASE(&unchanged);
	GB_RELEASE(&alike);
	return rc;
}

static bool repeats_a_parent(const gb_suspect *earlier, uint32_t parent)
{
	for (uint32_t other = 0; other < parent; other++) {
		if (same_content(&earlier[other], &earlier[parent]))
			return true;
	}
	return false;
}

static int pass_to_parents(const walk_step *step, size_t index, bool by_likeness, gb_reader *reader,
                           gb_error *err)
{
	gb_suspect *suspect = &step->changed.suspects.items[index];
	gb_suspect *earlier = in_parents(step, index);

	for (uint32_t parent = 0; parent < step->parent_count && suspect->chunks.count > 0; parent++) {
		if (earlier[parent].path == NULL || repeats_a_parent(earlier, parent))
			continue;
		GB_TRY(gb_suspect_read(suspect, reader, err));
		GB_TRY(gb_suspect_read(&earlier[parent], reader, err));
		GB_TRY(pass_lines(&earlier[parent], suspect, by_likeness, step->options, err));
	}
	return GB_OK;
}

static int diff_suspect(void *context, size_t index, unsigned worker, gb_error *err)
{
	const walk_step *step = context;
	gb_reader *reader = gb_repo_reader(step->blame->repo, worker);
	gb_suspect *earlier = in_parents(step, index);

	GB_TRY(pass_to_parents(step, index, false, reader, err));
	if (gb_table_find(&step->options->ignored, &step->commit->id, sizeof(gb_oid)) != GB_NONE)
		GB_TRY(pass_to_parents(step, index, true, reader, err));
	gb_object_release(&step->changed.suspects.items[index].text);
	for (uint32_t parent = 0; parent < step->parent_count; parent++) {
		if (earlier[parent].chunks.count == 0 ||
		    earlier[parent].text.size > KEPT_TEXT_BYTES / step->blame->files.count)
			gb_object_release(&earlier[parent].text);
	}
	return GB_OK;
}

static const gb_oid *earlier_id(void *context, size_t index)
{
	return &in_parents(context, index)->entry.id;
}

/* Starting a thread costs as much as the diff of a few small files. */
static int diff_suspects(walk_step *step, gb_error *err)
{
	const size_t count = step->changed.suspects.count;
	size_t bytes = 0;

	for (size_t i = 0; i < count; i++) {
		const gb_suspect *suspect = &step->changed.suspects.items[i];

		if (suspect->chunks.count > 0)
			bytes += suspect->text.data != NULL ? suspect->text.size : THREAD_WORTHY_BYTES;
	}
	if (bytes < THREAD_WORTHY_BYTES)
		return gb_parallel_for(count, count, 1, diff_suspect, step, err);
	return gb_parallel_read(step->blame->repo,
	                        &(gb_reading_loop){count, earlier_id, diff_suspect, step}, err);
}

/* Moves the suspects that the commit changed from `set` to the step, and diffs them. */
static int run_step(walk_step *step, gb_suspect_set *set, gb_error *err)
{
	if (step->parent_count == 0)
		return gb_suspect_set_merge(&step->changed, set);
	GB_TRY(compare_with_parent(step, set, 0, err));
	for (uint32_t parent = 1; parent < step->parent_count && step->changed.present > 0; parent++) {
		GB_TRY(compare_with_parent(step, &step->changed, parent, err));
		GB_TRY(pass_if_identical(step, parent));
	}
	for (uint32_t parent = 0; parent < step->parent_count; parent++)
		GB_TRY(follow_renames(step, parent, err));
	return step->changed.present > 0 ? diff_suspects(step, err) : GB_OK;
}

static void release_step(walk_step *step)
{
	gb_suspect_set_release(&step->changed);
	for (size_t i = 0; i < step->earlier.count; i++)
		gb_suspect_release(&step->earlier.items[i]);
	GB_RELEASE(&step->earlier);
}

typedef struct walk {
	gb_blame *blame;
	const gb_blame_options *options;
	gb_commit_queue queue;
	GB_ARRAY(gb_suspect_set *) waiting; /* by commit; not NULL while the commit is in the queue */
	size_t credited_lines;
	size_t total_lines;
} walk;

static int suspects_at(gb_suspect_set **out, walk *history, gb_commit *commit)
{
	gb_suspect_set **slot;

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
	gb_suspect_set *set;

	if (suspect->chunks.count == 0)
		return GB_OK;
	GB_TRY(suspects_at(&set, history, commit));
	return gb_suspect_set_add(set, suspect);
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
	for (size_t i = 0; i < file->wanted.count && !file->is_left_out; i++) {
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

static gb_blame_source previous_version(const walk_step *step, size_t suspect)
{
	for (uint32_t parent = 0; parent < step->parent_count; parent++) {
		const char *path = in_parents(step, suspect)[parent].path;

		if (path != NULL)
			return (gb_blame_source){step->commit->parents[parent], path};
	}
	return (gb_blame_source){0};
}

/* What no parent had is the commit's own. */
static int credit_lines(walk *history, const walk_step *step, size_t index, gb_error *err)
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
		history->credited_lines += chunk.count;
	}
	return GB_OK;
}

static int pass_on(walk *history, const walk_step *step, gb_suspect_set *unchanged, gb_error *err)
{
	gb_suspect_set *first_parents;

	if (unchanged->present > 0) {
		GB_TRY(suspects_at(&first_parents, history, step->commit->parents[0]));
		GB_TRY(gb_suspect_set_merge(first_parents, unchanged));
	}
	for (size_t i = 0; i < step->changed.suspects.count; i++) {
		GB_TRY(credit_lines(history, step, i, err));
		for (uint32_t parent = 0; parent < step->parent_count; parent++)
			GB_TRY(hand_over(history, step->commit->parents[parent], &in_parents(step, i)[parent]));
	}
	return GB_OK;
}

static void free_set(gb_suspect_set *set)
{
	if (set != NULL)
		gb_suspect_set_release(set);
	free(set);
}

static int visit(walk *history, gb_commit *commit, gb_error *err)
{
	gb_suspect_set *set = history->waiting.items[commit->index];
	walk_step step = {.blame = history->blame,
	                  .options = history->options,
	                  .commit = commit,
	                  .parent_count = commit->parent_count};
	int rc;

	history->waiting.items[commit->index] = NULL;
	if (history->options->first_parent)
		step.parent_count = GB_MIN(step.parent_count, 1);
	for (uint32_t parent = 0; parent < step.parent_count; parent++)
		GB_STEP(gb_commit_load(commit->parents[parent], history->blame->repo, err));
	GB_STEP(run_step(&step, set, err));
	GB_STEP(pass_on(history, &step, set, err));
done:
	release_step(&step);
	free_set(set);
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
		gb_progress(gb_repo_runtime(blame->repo), "Blaming lines", history.credited_lines,
		            history.total_lines);
	}
	for (size_t file = 0; file < blame->files.count; file++)
		gb_blame_regions_join(&blame->files.items[file].regions);
done:
	for (size_t i = 0; i < history.waiting.count; i++)
		free_set(history.waiting.items[i]);
	GB_RELEASE(&history.waiting);
	gb_commit_queue_release(&history.queue);
	return rc;
}
