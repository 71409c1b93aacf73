#include "audit/attribution.h"

#include "audit/review.h"
#include "util/text.h"

enum {
	MOST_WARNINGS = 20
};

const gb_semantic_file *gb_attribution_meanings(const gb_attribution *attribution, size_t file)
{
	const gb_semantic_blame *semantic = &attribution->semantic;

	return file < semantic->files.count && semantic->files.items[file].problem == NULL
	           ? &semantic->files.items[file]
	           : NULL;
}

const gb_causes *gb_attribution_causes(const gb_attribution *attribution, size_t file,
                                       uint32_t meaning)
{
	static const gb_causes none;
	uint32_t change = GB_NONE;

	if (file < attribution->change_of_meaning.count &&
	    meaning < attribution->change_of_meaning.items[file].count)
		change = attribution->change_of_meaning.items[file].items[meaning];
	return change != GB_NONE ? &attribution->causes.items[change] : &none;
}

static void warn_of_skipped(const gb_attribution *attribution)
{
	const gb_runtime *runtime = gb_repo_runtime(attribution->lines.repo);
	const char *example = NULL;
	size_t furniture = 0;
	size_t others = 0;

	for (size_t i = 0; i < attribution->semantic.files.count; i++) {
		const gb_semantic_file *file = &attribution->semantic.files.items[i];
		const char *path = attribution->lines.files.items[i].path;

		if (file->is_furniture && furniture++ == 0)
			example = path;
		if (!file->is_furniture && file->problem != NULL && others++ < MOST_WARNINGS)
			gb_warn(runtime, "no blame by meaning for '%s': %s", path, file->problem);
	}
	if (others > MOST_WARNINGS)
		gb_warn(runtime, "%zu more of the files are no readable graphs", others - MOST_WARNINGS);
	if (furniture > 0)
		gb_warn(runtime,
		        "no blame by meaning for Doxygen's icons and legend: %zu file%s, such as '%s'",
		        furniture, gb_plural(furniture), example);
}

static int find_renamings(gb_renamings *out, gb_site_cache *cache, gb_committed_folder before,
                          gb_committed_folder after, gb_error *err)
{
	gb_review *review = NULL;
	int rc;

	GB_STEP(gb_review_run(&review, cache, (gb_review_input){before.commit, before.folder},
	                      (gb_review_input){after.commit, after.folder}, NULL, err));
	for (size_t i = 0; i < review->renames.count; i++)
		GB_STEP(gb_renamings_add(out, review->renames.items[i].from, review->renames.items[i].to));
done:
	gb_review_free(review);
	return rc;
}

int gb_attribution_add_meanings(gb_attribution *attribution, bool first_parent, gb_error *err)
{
	const gb_semantic_options options = {first_parent, find_renamings};

	GB_TRY(gb_semantic_blame_run(&attribution->semantic, &attribution->lines, &options, err));
	/* Of a lone file, the caller has more to say. */
	if (attribution->lines.files.count > 1)
		warn_of_skipped(attribution);
	return GB_OK;
}

/* The names are interned, so their addresses identify them. */
typedef struct change_key {
	const gb_commit *commit;
	const gb_commit *previous;
	const char *from;
	const char *to;
	size_t kind;
} change_key;

static int find_causes(gb_causes *out, gb_attribution *attribution, gb_cause_query query,
                       gb_error *err)
{
	GB_TRY(gb_cause_find(out, attribution->finder, &query, err));
	/* An old include enters a graph when the graph comes to reach its file. */
	if (out->count == 0 && query.kind == GB_CAUSE_OF_INCLUDE && query.old_docs != NULL) {
		query.old_docs = NULL;
		GB_TRY(gb_cause_find(out, attribution->finder, &query, err));
	}
	for (size_t i = 0; i < out->count; i++) {
		if (out->items[i].include.commit != NULL)
			GB_TRY(gb_commit_describe(out->items[i].include.commit, attribution->lines.repo, err));
	}
	return GB_OK;
}

static int explain_edge(uint32_t *change, gb_attribution *attribution, gb_cause_kind kind,
                        const gb_meaning *edge, gb_error *err)
{
	const gb_cause_query query = {.old_docs = edge->changed.previous.commit,
	                              .new_docs = edge->changed.source.commit,
	                              .kind = kind,
	                              .from = edge->from_then,
	                              .to = edge->to_then};
	const change_key key = {query.new_docs, query.old_docs, query.from, query.to, kind};
	int is_new;

	GB_TRY(is_new = gb_table_add(change, &attribution->changes, &key, sizeof key));
	if (!is_new)
		return GB_OK;
	GB_TRY(GB_PUSH(&attribution->causes, (gb_causes){0}));
	return find_causes(&attribution->causes.items[*change], attribution, query, err);
}

/* The first edge that leads from the root's side to the node and came with it, or NULL. */
static const gb_meaning *edge_that_brought(const gb_semantic_file *file, const gb_meaning *node)
{
	for (size_t i = 0; i < file->meanings.count; i++) {
		const gb_meaning *edge = &file->meanings.items[i];
		const char *far_end =
		    file->kind == GB_DIAGRAM_INCLUDED_BY ? edge->edge.from : edge->edge.to;

		if (far_end == node->name && edge->changed.source.commit == node->changed.source.commit)
			return edge;
	}
	return NULL;
}

static int explain_file(gb_attribution *attribution, size_t index, gb_error *err)
{
	const gb_semantic_file *file = gb_attribution_meanings(attribution, index);
	gb_ids *changes = &attribution->change_of_meaning.items[index];

	if (file == NULL || gb_diagram_family(file->kind) > GB_FAMILY_FILES)
		return GB_OK;
	for (size_t i = 0; i < file->meanings.count; i++)
		GB_TRY(GB_PUSH(changes, GB_NONE));
	for (size_t i = 0; i < file->region_meanings.count; i++) {
		const uint32_t number = file->region_meanings.items[i];
		const gb_meaning *meaning = &file->meanings.items[number];
		const bool of_directory = file->kind == GB_DIAGRAM_DIRECTORY;

		/* A map of an include graph may have nodes only. Every directory edge has a line. */
		if (meaning->type == GB_MEANING_NODE && !of_directory)
			meaning = edge_that_brought(file, meaning);
		if (meaning != NULL && meaning->type == GB_MEANING_EDGE)
			GB_TRY(explain_edge(&changes->items[number], attribution,
			                    of_directory ? GB_CAUSE_OF_DIRECTORY : GB_CAUSE_OF_INCLUDE, meaning,
			                    err));
	}
	return GB_OK;
}

int gb_attribution_add_causes(gb_attribution *attribution, const gb_cause_options *options,
                              gb_error *err)
{
	const size_t count = attribution->semantic.files.count;

	GB_TRY(gb_cause_finder_new(&attribution->finder, attribution->lines.repo, options));
	GB_TRY(GB_RESIZE(&attribution->change_of_meaning, count));
	for (size_t i = 0; i < count; i++) {
		gb_progress(gb_repo_runtime(attribution->lines.repo), "Finding causes", i, count);
		GB_TRY(explain_file(attribution, i, err));
	}
	return GB_OK;
}

void gb_attribution_release(gb_attribution *attribution)
{
	for (size_t i = 0; i < attribution->change_of_meaning.count; i++)
		GB_RELEASE(&attribution->change_of_meaning.items[i]);
	for (size_t i = 0; i < attribution->causes.count; i++)
		GB_RELEASE(&attribution->causes.items[i]);
	GB_RELEASE(&attribution->change_of_meaning);
	GB_RELEASE(&attribution->causes);
	gb_table_release(&attribution->changes);
	gb_cause_finder_free(attribution->finder);
	gb_semantic_blame_release(&attribution->semantic);
	gb_blame_release(&attribution->lines);
}
