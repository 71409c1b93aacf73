#include "commands/blame/authorship.h"

#include "commands/review/review.h"
#include "util/text.h"

enum {
	MOST_WARNINGS = 20
};

const gb_semantic_file *gb_authorship_meanings(const gb_authorship *authorship, size_t file)
{
	const gb_semantic_blame *semantic = &authorship->semantic;

	return file < semantic->files.count && semantic->files.items[file].problem == NULL
	           ? &semantic->files.items[file]
	           : NULL;
}

const gb_causes *gb_authorship_causes(const gb_authorship *authorship, size_t file,
                                      uint32_t meaning)
{
	static const gb_causes none;
	uint32_t change = GB_NONE;

	if (file < authorship->change_of_meaning.count &&
	    meaning < authorship->change_of_meaning.items[file].count)
		change = authorship->change_of_meaning.items[file].items[meaning];
	return change != GB_NONE ? &authorship->causes.items[change] : &none;
}

static void warn_of_skipped(const gb_authorship *authorship)
{
	const gb_runtime *runtime = gb_repo_runtime(authorship->lines.repo);
	const char *example = NULL;
	size_t furniture = 0;
	size_t others = 0;

	for (size_t i = 0; i < authorship->semantic.files.count; i++) {
		const gb_semantic_file *file = &authorship->semantic.files.items[i];
		const char *path = authorship->lines.files.items[i].path;

		if (file->is_doxygen_asset && furniture++ == 0)
			example = path;
		if (!file->is_doxygen_asset && file->problem != NULL && others++ < MOST_WARNINGS)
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
                          gb_committed_folder after, const void *origin, gb_error *err)
{
	gb_review *review = NULL;
	int rc;

	GB_STEP(gb_review_paths(
	    &review, cache, (gb_review_input){.commit = before.commit, .folder = before.folder},
	    (gb_review_input){.commit = after.commit, .folder = after.folder, .options = origin}, err));
	for (size_t i = 0; i < review->renames.count; i++)
		GB_STEP(gb_renamings_add(out, review->renames.items[i].from, review->renames.items[i].to));
done:
	gb_review_free(review);
	return rc;
}

static int open_finder(gb_authorship *authorship, const gb_cause_options *options)
{
	if (authorship->finder != NULL)
		return GB_OK;
	authorship->owns_finder = true;
	return gb_cause_finder_new(&authorship->finder, authorship->lines.repo, options);
}

int gb_authorship_add_meanings(gb_authorship *authorship, bool first_parent,
                               const gb_cause_options *origin, gb_error *err)
{
	gb_cause_options shared = origin != NULL ? *origin : (gb_cause_options){0};
	const gb_semantic_options options = {first_parent, find_renamings, &shared,
	                                     authorship->line_options};

	GB_TRY(open_finder(authorship, &shared));
	shared.finder = authorship->finder;
	GB_TRY(gb_semantic_blame_run(&authorship->semantic, &authorship->lines, &options, err));
	/* Of a lone file, the caller has more to say. */
	if (authorship->lines.files.count > 1)
		warn_of_skipped(authorship);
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

static int find_causes(gb_causes *out, gb_authorship *authorship, gb_cause_query query,
                       gb_error *err)
{
	GB_TRY(gb_cause_find(out, authorship->finder, &query, err));
	/* An old edge enters a graph when the graph comes to reach it. */
	if (out->count == 0 && query.kind != GB_CAUSE_OF_DIRECTORY && query.old_docs != NULL) {
		query.old_docs = NULL;
		GB_TRY(gb_cause_find(out, authorship->finder, &query, err));
	}
	for (size_t i = 0; i < out->count; i++) {
		if (out->items[i].include.commit != NULL)
			GB_TRY(gb_commit_describe(out->items[i].include.commit, authorship->lines.repo, err));
	}
	return GB_OK;
}

typedef struct question {
	gb_cause_query query;
	uint32_t change;
} question;

typedef GB_ARRAY(question) questions;

static int ask(uint32_t *change, questions *out, gb_authorship *authorship, gb_cause_kind kind,
               const gb_meaning *edge)
{
	const gb_cause_query query = {.old_docs = edge->changed.previous.commit,
	                              .new_docs = edge->changed.source.commit,
	                              .kind = kind,
	                              .from = edge->from_then,
	                              .to = edge->to_then};
	const change_key key = {query.new_docs, query.old_docs, query.from, query.to, kind};
	int is_new;

	GB_TRY(is_new = gb_table_add(change, &authorship->changes, &key, sizeof key));
	return is_new ? GB_PUSH(out, (question){query, *change}) : GB_OK;
}

/* Classes last, and commit by commit from the newest: each Doxyfile is then opened once, and packs
 * are read in order. */
static int compare_questions(const void *left, const void *right)
{
	const question *a = left;
	const question *b = right;
	const gb_commit *in_a = a->query.new_docs;
	const gb_commit *in_b = b->query.new_docs;

	if (gb_cause_query_is_of_classes(&a->query) != gb_cause_query_is_of_classes(&b->query))
		return gb_cause_query_is_of_classes(&a->query) ? 1 : -1;
	if (in_a->time != in_b->time)
		return GB_COMPARE(in_b->time, in_a->time);
	return in_a != in_b ? GB_COMPARE(in_a->index, in_b->index) : GB_COMPARE(a->change, b->change);
}

static int answer(gb_authorship *authorship, const question *asked, gb_error *err)
{
	gb_causes *out = &authorship->causes.items[asked->change];
	gb_cause_query query = asked->query;

	/* A collaboration graph has bases too, and its map does not tell them from members. */
	if (query.kind == GB_CAUSE_OF_MEMBER) {
		query.kind = GB_CAUSE_OF_BASE;
		GB_TRY(find_causes(out, authorship, query, err));
	}
	return out->count == 0 ? find_causes(out, authorship, asked->query, err) : GB_OK;
}

/* The first edge that starts or ends at `name`; with `node`, the first that came with that. */
static const gb_meaning *edge_at(const gb_semantic_file *file, const char *name, bool starts,
                                 const gb_meaning *node)
{
	for (size_t i = 0; i < file->meanings.count; i++) {
		const gb_meaning *edge = &file->meanings.items[i];

		if ((starts ? edge->edge.from : edge->edge.to) == name &&
		    (node == NULL || edge->changed.source.commit == node->changed.source.commit))
			return edge;
	}
	return NULL;
}

/* Above the root, an inheritance graph has only its bases, so any way down from one meets it. */
static bool is_base_of_root(const gb_semantic_file *file, const char *name)
{
	for (size_t step = 0; step < file->meanings.count; step++) {
		const gb_meaning *down = edge_at(file, name, false, NULL);

		if (down == NULL)
			break;
		name = down->edge.from;
		if (name == file->meanings.items[0].name)
			return true;
	}
	return false;
}

/* The first edge that leads from the root's side to the node and came with it, or NULL. */
static const gb_meaning *edge_that_brought(const gb_semantic_file *file, const gb_meaning *node)
{
	const gb_meaning *own_base;

	switch (file->kind) {
	case GB_DOXYGEN_INHERITANCE:
		return node->name == file->meanings.items[0].name
		           ? NULL
		           : edge_at(file, node->name, !is_base_of_root(file, node->name), node);
	case GB_DOXYGEN_HIERARCHY:
		own_base = edge_at(file, node->name, true, node);
		return own_base != NULL ? own_base : edge_at(file, node->name, false, node);
	case GB_DOXYGEN_INCLUDED_BY:
	case GB_DOXYGEN_CALLERS:
		return edge_at(file, node->name, true, node);
	default:
		return edge_at(file, node->name, false, node);
	}
}

/* A map may have no edges. If the root and the node are joined directly, the sources show it. */
static gb_meaning edge_at_root(const gb_semantic_file *file, const gb_meaning *node)
{
	const char *root = file->meanings.items[0].name;
	const bool backward = file->kind == GB_DOXYGEN_INCLUDED_BY;

	return (gb_meaning){.type = GB_MEANING_EDGE,
	                    .changed = node->changed,
	                    .from_then = backward ? node->name : root,
	                    .to_then = backward ? root : node->name};
}

static bool is_include_map_without_edges(const gb_semantic_file *file)
{
	for (size_t i = 0; i < file->meanings.count; i++)
		if (file->meanings.items[i].type == GB_MEANING_EDGE)
			return false;
	return gb_doxygen_graph_family(file->kind) == GB_FAMILY_FILES;
}

gb_cause_kind gb_cause_kind_of_graph(gb_doxygen_graph_kind kind)
{
	static const gb_cause_kind kinds[GB_FAMILIES] = {[GB_FAMILY_DIRECTORIES] =
	                                                     GB_CAUSE_OF_DIRECTORY,
	                                                 [GB_FAMILY_FILES] = GB_CAUSE_OF_INCLUDE,
	                                                 [GB_FAMILY_CLASSES] = GB_CAUSE_OF_BASE,
	                                                 [GB_FAMILY_FUNCTIONS] = GB_CAUSE_OF_CALL};

	return kind == GB_DOXYGEN_COLLABORATION ? GB_CAUSE_OF_MEMBER
	                                        : kinds[gb_doxygen_graph_family(kind)];
}

static int ask_of_file(questions *out, gb_authorship *authorship, size_t index)
{
	const gb_semantic_file *file = gb_authorship_meanings(authorship, index);
	gb_ids *changes = &authorship->change_of_meaning.items[index];
	const bool lacks_edges = file != NULL && is_include_map_without_edges(file);

	if (file == NULL || gb_doxygen_graph_family(file->kind) == GB_FAMILY_OTHER)
		return GB_OK;
	for (size_t i = 0; i < file->meanings.count; i++)
		GB_TRY(GB_PUSH(changes, GB_NONE));
	for (size_t i = 0; i < file->region_meanings.count; i++) {
		const uint32_t number = file->region_meanings.items[i];
		const gb_meaning *meaning = &file->meanings.items[number];
		const bool of_directory = file->kind == GB_DOXYGEN_DIRECTORY;
		const gb_meaning direct = edge_at_root(file, meaning);

		/* A map of an include graph may have nodes only. Every directory edge has a line. */
		if (meaning->type == GB_MEANING_NODE && !of_directory)
			meaning = lacks_edges ? &direct : edge_that_brought(file, meaning);
		if (meaning != NULL && meaning->type == GB_MEANING_EDGE)
			GB_TRY(ask(&changes->items[number], out, authorship, gb_cause_kind_of_graph(file->kind),
			           meaning));
	}
	return GB_OK;
}

enum {
	MANY_QUESTIONS = 100 /* about includes or calls; they take longer than reading the classes */
};

typedef struct inquiry {
	gb_authorship *authorship;
	questions asked;
	size_t answered;
	size_t goal;
} inquiry;

static int answer_up_to_goal(void *context, gb_error *err)
{
	inquiry *self = context;

	for (; self->answered < self->goal; self->answered++) {
		gb_progress(gb_repo_runtime(self->authorship->lines.repo), "Finding causes", self->answered,
		            self->asked.count);
		GB_TRY(answer(self->authorship, &self->asked.items[self->answered], err));
	}
	return GB_OK;
}

/* The classes are read while the other questions are answered. */
static int answer_all(inquiry *self, gb_error *err)
{
	GB_ARRAY(gb_range) docs = {0};
	int rc;

	for (size_t i = 0; i < self->asked.count; i++) {
		const gb_cause_query *query = &self->asked.items[i].query;

		if (!gb_cause_query_is_of_classes(query))
			self->goal++;
		else if (docs.count == 0 || docs.items[docs.count - 1].tip != query->new_docs ||
		         docs.items[docs.count - 1].base != query->old_docs)
			GB_STEP(GB_PUSH(&docs, (gb_range){.base = query->old_docs, .tip = query->new_docs}));
	}
	GB_STEP(gb_cause_read_classes_during(
	    self->authorship->finder, docs.items, docs.count,
	    (gb_cause_job){answer_up_to_goal, self, self->goal > MANY_QUESTIONS}, err));
	self->goal = self->asked.count;
	rc = answer_up_to_goal(self, err);
done:
	GB_RELEASE(&docs);
	return rc;
}

int gb_authorship_add_causes(gb_authorship *authorship, const gb_cause_options *options,
                             gb_error *err)
{
	const size_t count = authorship->semantic.files.count;
	inquiry self = {.authorship = authorship};
	int rc;

	GB_TRY(open_finder(authorship, options));
	GB_TRY(GB_RESIZE(&authorship->change_of_meaning, count));
	for (size_t i = 0; i < count; i++)
		GB_STEP(ask_of_file(&self.asked, authorship, i));
	GB_STEP(GB_RESIZE(&authorship->causes, self.asked.count));
	GB_SORT(&self.asked, compare_questions);
	rc = answer_all(&self, err);
done:
	GB_RELEASE(&self.asked);
	return rc;
}

void gb_authorship_release(gb_authorship *authorship)
{
	for (size_t i = 0; i < authorship->change_of_meaning.count; i++)
		GB_RELEASE(&authorship->change_of_meaning.items[i]);
	for (size_t i = 0; i < authorship->causes.count; i++)
		GB_RELEASE(&authorship->causes.items[i]);
	GB_RELEASE(&authorship->change_of_meaning);
	GB_RELEASE(&authorship->causes);
	gb_table_release(&authorship->changes);
	if (authorship->owns_finder)
		gb_cause_finder_free(authorship->finder);
	gb_semantic_blame_release(&authorship->semantic);
	gb_blame_release(&authorship->lines);
}
