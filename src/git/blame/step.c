#include "git/blame/step.h"

#include "git/blame/renames.h"
#include "util/parallel.h"

enum {
	KEPT_TEXT_BYTES = 64 << 20, /* of texts kept for the next diff, over all files */
	THREAD_WORTHY_BYTES = 32 << 10
};

/* A tree diff that looks only where a caseload has suspects. */
typedef struct comparison {
	gb_blame_step *step;
	gb_caseload *caseload;
	uint32_t parent;
} comparison;

static bool holds_suspects(void *context, const char *directory)
{
	const comparison *compare = context;

	return gb_table_find_string(&compare->caseload->directories, directory) != GB_NONE;
}

/* Until its tree is compared, a parent counts as having the same file. */
static int take_changed(gb_blame_step *step, gb_caseload *caseload, uint32_t number)
{
	gb_suspect suspect = gb_caseload_take(caseload, number);
	const gb_suspect same = {.path = suspect.path, .entry = suspect.entry};

	GB_TRY(gb_caseload_add(&step->changed, &suspect));
	for (uint32_t parent = 0; parent < step->parent_count; parent++)
		GB_TRY(GB_PUSH(&step->earlier, same));
	return GB_OK;
}

static int note_difference(void *context, const char *path, const gb_entry *before,
                           const gb_entry *after, gb_error *err)
{
	const comparison *compare = context;
	gb_blame_step *step = compare->step;
	uint32_t number = gb_caseload_find(compare->caseload, path);
	gb_suspect *earlier;

	(void)err;
	if (number == GB_NONE)
		return GB_OK;
	if (compare->parent == 0) {
		GB_TRY(take_changed(step, compare->caseload, number));
		number = gb_caseload_find(&step->changed, path);
	}
	earlier = &gb_blame_step_earlier(step, number)[compare->parent];
	earlier->entry = *before;
	if (before->kind != after->kind)
		earlier->path = NULL;
	return GB_OK;
}

static int compare_with_parent(gb_blame_step *step, gb_caseload *caseload, uint32_t parent,
                               gb_error *err)
{
	comparison compare = {step, caseload, parent};
	const gb_tree_visitor visitor = {holds_suspects, note_difference, &compare};

	return gb_tree_diff(gb_repo_reader(step->blame->repo, 0), &step->commit->parents[parent]->tree,
	                    &step->commit->tree, &visitor, err);
}

static bool same_content(const gb_suspect *a, const gb_suspect *b)
{
	return a->path != NULL && b->path != NULL && gb_oid_equal(&a->entry.id, &b->entry.id);
}

/* A parent with the very same content takes every line. */
static int pass_if_identical(gb_blame_step *step, uint32_t parent)
{
	for (size_t i = 0; i < step->changed.suspects.count; i++) {
		gb_suspect *suspect = &step->changed.suspects.items[i];
		gb_suspect *earlier = &gb_blame_step_earlier(step, i)[parent];

		if (suspect->chunks.count > 0 && same_content(earlier, suspect)) {
			GB_TRY(gb_suspect_pass_all(earlier, suspect));
			step->changed.present--;
		}
	}
	return GB_OK;
}

static int follow_renames(gb_blame_step *step, uint32_t parent, gb_error *err)
{
	gb_rename_queries queries = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < step->changed.suspects.count; i++) {
		const gb_rename_query query = {&step->changed.suspects.items[i],
		                               &gb_blame_step_earlier(step, i)[parent]};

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

static int pass_to_parents(const gb_blame_step *step, size_t index, bool by_likeness,
                           gb_reader *reader, gb_error *err)
{
	gb_suspect *suspect = &step->changed.suspects.items[index];
	gb_suspect *earlier = gb_blame_step_earlier(step, index);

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
	const gb_blame_step *step = context;
	gb_reader *reader = gb_repo_reader(step->blame->repo, worker);
	gb_suspect *earlier = gb_blame_step_earlier(step, index);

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

/* Starting a thread costs as much as the diff of a few small files. */
static int diff_suspects(gb_blame_step *step, gb_error *err)
{
	const size_t count = step->changed.suspects.count;
	const unsigned jobs = gb_repo_runtime(step->blame->repo)->jobs;
	size_t bytes = 0;

	for (size_t i = 0; i < count; i++) {
		const gb_suspect *suspect = &step->changed.suspects.items[i];

		if (suspect->chunks.count > 0)
			bytes += suspect->text.data != NULL ? suspect->text.size : THREAD_WORTHY_BYTES;
	}
	return gb_parallel_for(count, count / jobs / 8, bytes >= THREAD_WORTHY_BYTES ? jobs : 1,
	                       diff_suspect, step, err);
}

int gb_blame_step_run(gb_blame_step *step, gb_caseload *caseload, gb_error *err)
{
	if (step->parent_count == 0)
		return gb_caseload_merge(&step->changed, caseload);
	GB_TRY(compare_with_parent(step, caseload, 0, err));
	for (uint32_t parent = 1; parent < step->parent_count && step->changed.present > 0; parent++) {
		GB_TRY(compare_with_parent(step, &step->changed, parent, err));
		GB_TRY(pass_if_identical(step, parent));
	}
	for (uint32_t parent = 0; parent < step->parent_count; parent++)
		GB_TRY(follow_renames(step, parent, err));
	return step->changed.present > 0 ? diff_suspects(step, err) : GB_OK;
}

void gb_blame_step_release(gb_blame_step *step)
{
	gb_caseload_release(&step->changed);
	for (size_t i = 0; i < step->earlier.count; i++)
		gb_suspect_release(&step->earlier.items[i]);
	GB_RELEASE(&step->earlier);
}
