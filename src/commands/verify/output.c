#include "commands/verify/output.h"

#include "cause/output.h"
#include "git/worktree.h"
#include "output/edge.h"
#include "util/text.h"

typedef struct limits {
	size_t commits;
	size_t graphs;
	size_t lines; /* below each */
} limits;

static const limits screen = {8, 8, 4};
static const limits none = {SIZE_MAX, SIZE_MAX, SIZE_MAX};

static void add_more(gb_document *doc, unsigned indent, size_t count, size_t shown,
                     const char *noun)
{
	if (count > shown)
		gb_doc_item(doc, indent, GB_STYLE_FAINT, "... and %zu more %s%s", count - shown, noun,
		            gb_plural(count - shown));
}

static void add_site_summary(gb_document *doc, const gb_verified_site *site)
{
	const char *folder = *site->folder != '\0' ? site->folder : ".";

	if (site->stale > 0)
		gb_doc_paragraph(doc, GB_STYLE_REMOVED, "`%s`: %zu stale graph%s, %zu checked", folder,
		                 site->stale, gb_plural(site->stale), site->checked);
	else
		gb_doc_paragraph(doc, GB_STYLE_ADDED, "`%s`: no stale graph, %zu checked", folder,
		                 site->checked);
	gb_doc_add(doc, GB_STYLE_PLAIN, " against %s (%s, %sDoxygen %s)",
	           gb_commit_is_pending(doc->writer->repo, site->provenance.sources)
	               ? "the uncommitted sources"
	               : gb_oid_short(&site->provenance.sources->id).text,
	           site->doxyfile != NULL ? site->doxyfile : "no Doxyfile",
	           site->version_is_assumed ? "assuming " : "",
	           gb_doxygen_version_format(site->version).text);
	gb_doc_dated_sources(doc, &site->provenance, NULL);
	if (site->later_sources != NULL)
		gb_doc_item(doc, 2, GB_STYLE_NOTICE,
		            "These sources are older than %s, which the graphs were generated from.",
		            gb_oid_short(&site->later_sources->id).text);
}

static void add_summary(gb_document *doc, const gb_verification *result)
{
	for (size_t i = 0; i < result->sites.count; i++)
		add_site_summary(doc, &result->sites.items[i]);
	if (result->sites.count == 0)
		gb_doc_paragraph(doc, GB_STYLE_NOTICE, "No graph was checked.");
	if (result->unchecked > 0)
		gb_doc_paragraph(doc, GB_STYLE_FAINT,
		                 "%zu unchecked: the C and C++ sources do not show what they draw",
		                 result->unchecked);
	if (result->unreadable > 0)
		gb_doc_paragraph(doc, GB_STYLE_NOTICE, "%zu could not be compared: see the warnings",
		                 result->unreadable);
}

typedef GB_ARRAY(const gb_cause *) cause_list;

/* Oldest commit first, and uncredited causes last. */
static int compare_causes(const void *left, const void *right)
{
	const gb_cause *a = *(const gb_cause *const *)left;
	const gb_cause *b = *(const gb_cause *const *)right;
	const gb_commit *x = a->include.commit;
	const gb_commit *y = b->include.commit;
	int order;

	if (x != y && (x == NULL || y == NULL))
		return x == NULL ? 1 : -1;
	if (x != y)
		return x->time != y->time ? GB_COMPARE(x->time, y->time)
		                          : memcmp(&x->id, &y->id, sizeof x->id);
	order = gb_compare_dependencies(&a->include, &b->include);
	return order != 0 ? order : GB_COMPARE(a->removed, b->removed);
}

static int list_causes(cause_list *out, const gb_verification *result)
{
	size_t kept = 0;

	for (size_t i = 0; i < result->stale.count; i++) {
		const gb_causes *causes = &result->stale.items[i].causes;

		for (size_t j = 0; j < causes->count; j++)
			GB_TRY(GB_PUSH(out, &causes->items[j]));
	}
	GB_SORT(out, compare_causes);
	for (size_t i = 0; i < out->count; i++) {
		if (kept == 0 || compare_causes(&out->items[kept - 1], &out->items[i]) != 0)
			out->items[kept++] = out->items[i];
	}
	out->count = kept;
	return GB_OK;
}

static void add_commit_causes(gb_document *doc, const gb_cause *const *causes, size_t count,
                              const limits *most)
{
	gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_ITEM, .level = 2});
	if (causes[0]->include.commit != NULL)
		gb_doc_commit(doc, causes[0]->include.commit, NULL, GB_COMMIT_IN_FULL);
	else
		gb_doc_add(doc, GB_STYLE_FAINT, "commit not known");
	for (size_t i = 0; i < count && i < most->lines; i++) {
		gb_doc_cause(doc, 4, causes[i]);
		gb_doc_add(doc, GB_STYLE_PLAIN, "%s", gb_edge_marks(&causes[i]->include).text);
	}
	add_more(doc, 4, count, most->lines, causes[0]->include.file != NULL ? "edge" : "include");
}

static int add_causes(gb_document *doc, const gb_verification *result, const limits *most)
{
	cause_list causes = {0};
	const char *noun = "Includes";
	size_t commits = 0;
	int rc;

	GB_STEP(list_causes(&causes, result));
	for (size_t i = 0; i < causes.count; i++)
		noun = causes.items[i]->include.file != NULL ? "Dependencies" : noun;
	gb_doc_section(doc, 3, "%s that the sources have (+) or lack (-), unlike the graphs", noun);
	for (size_t start = 0, end = 0; start < causes.count; start = end) {
		while (end < causes.count &&
		       causes.items[end]->include.commit == causes.items[start]->include.commit)
			end++;
		if (commits++ < most->commits)
			add_commit_causes(doc, causes.items + start, end - start, most);
	}
	add_more(doc, 2, commits, most->commits, "commit");
done:
	GB_RELEASE(&causes);
	return rc;
}

/* An edge that is both missing and extra is drawn with the wrong count. */
static void add_edge(gb_document *doc, const gb_dependency *missing, const gb_dependency *extra)
{
	const gb_dependency *edge = missing != NULL ? missing : extra;

	if (missing != NULL && extra != NULL)
		gb_doc_item(doc, 4, GB_STYLE_NOTICE, "count    ");
	else
		gb_doc_item(doc, 4, missing != NULL ? GB_STYLE_ADDED : GB_STYLE_REMOVED,
		            missing != NULL ? "missing  " : "extra    ");
	gb_doc_add(doc, GB_STYLE_PLAIN, "`%s` -> `%s`%s", edge->from, edge->to,
	           gb_edge_marks(edge).text);
	if (missing != NULL && extra != NULL)
		gb_doc_add(doc, GB_STYLE_PLAIN, " is %u, drawn as %u", missing->count, extra->count);
	else if (edge->count > 0)
		gb_doc_add(doc, GB_STYLE_PLAIN, " (%u)", edge->count);
	if (edge->commit != NULL) {
		gb_doc_add(doc, GB_STYLE_PLAIN, "  ");
		gb_doc_commit(doc, edge->commit, NULL, GB_COMMIT_CARET);
	}
}

static void add_graph(gb_document *doc, const gb_stale_graph *stale, const limits *most)
{
	size_t lines = 0;

	gb_doc_item(doc, 2, GB_STYLE_PLAIN, "`%s`", stale->path);
	gb_doc_add(doc, GB_STYLE_FAINT, " (%s%s%s)", stale->subject, stale->reason != NULL ? " " : "",
	           stale->reason != NULL ? stale->reason : "");
	for (size_t i = 0; i < stale->missing.count; i++) {
		const gb_dependency *edge = &stale->missing.items[i];

		if (lines++ < most->lines)
			add_edge(doc, edge, gb_find_same_edge(&stale->extra, edge));
	}
	for (size_t i = 0; i < stale->extra.count; i++) {
		const gb_dependency *edge = &stale->extra.items[i];

		if (gb_find_same_edge(&stale->missing, edge) == NULL && lines++ < most->lines)
			add_edge(doc, NULL, edge);
	}
	add_more(doc, 4, lines, most->lines, "edge");
}

static bool has_guessed_sources(const gb_verification *result)
{
	for (size_t i = 0; i < result->sites.count; i++) {
		if (result->sites.items[i].provenance.dated_on != NULL)
			return true;
	}
	return false;
}

static void add_graphs(gb_document *doc, const gb_verification *result, gb_staleness staleness,
                       const limits *most)
{
	static const char *const headings[] = {
	    [GB_STALE_EDGES] = "Graphs that differ from the sources",
	    [GB_STALE_OBSOLETE] = "Graphs that Doxygen no longer writes; delete them",
	    [GB_STALE_ABSENT] = "Graphs that Doxygen writes and that are not committed"};
	size_t count = 0;

	gb_doc_section(doc, 3, "%s",
	               staleness == GB_STALE_OBSOLETE && has_guessed_sources(result)
	                   ? "Graphs that Doxygen would not write from the guessed sources"
	                   : headings[staleness]);
	for (size_t i = 0; i < result->stale.count; i++) {
		if (result->stale.items[i].staleness == staleness && count++ < most->graphs)
			add_graph(doc, &result->stale.items[i], most);
	}
	if (count > most->graphs)
		gb_doc_item(doc, 2, GB_STYLE_FAINT, "... and %zu more; --all lists everything",
		            count - most->graphs);
}

int gb_write_verification(const gb_writer *writer, const gb_verification *result, bool all,
                          gb_error *err)
{
	const limits *most = all ? &none : &screen;
	gb_document doc = {.writer = writer, .format = GB_AS_TEXT};
	int rc;

	add_summary(&doc, result);
	rc = add_causes(&doc, result, most);
	add_graphs(&doc, result, GB_STALE_EDGES, most);
	add_graphs(&doc, result, GB_STALE_ABSENT, most);
	add_graphs(&doc, result, GB_STALE_OBSOLETE, most);
	return gb_doc_finish(&doc, rc, err);
}

static void add_site(gb_json *json, json_t *sites, const gb_verified_site *site)
{
	json_t *item = gb_json_append(json, sites, json_object());

	gb_json_set(json, item, "folder", gb_json_text(site->folder));
	gb_json_sources(json, item, "sources", &site->provenance);
	gb_json_set(json, item, "doxyfile", gb_json_text(site->doxyfile));
	gb_json_set(json, item, "doxygen_version",
	            gb_json_text(gb_doxygen_version_format(site->version).text));
	gb_json_set(json, item, "checked", gb_json_count(site->checked));
	gb_json_set(json, item, "stale", gb_json_count(site->stale));
}

static void add_stale(gb_json *json, json_t *list, const gb_stale_graph *stale)
{
	static const char *const statuses[] = {[GB_STALE_EDGES] = "differs",
	                                       [GB_STALE_OBSOLETE] = "obsolete",
	                                       [GB_STALE_ABSENT] = "absent"};
	json_t *item = gb_json_append(json, list, json_object());

	gb_json_set(json, item, "path", gb_json_text(stale->path));
	gb_json_set(json, item, "kind", gb_json_text(stale->kind));
	gb_json_set(json, item, "title", gb_json_text(stale->subject));
	gb_json_set(json, item, "status", gb_json_text(statuses[stale->staleness]));
	if (stale->reason != NULL)
		gb_json_set(json, item, "reason", gb_json_text(stale->reason));
	gb_json_set(json, item, "commit", gb_json_commit(json, stale->commit));
	gb_json_set(json, item, "missing",
	            gb_json_edges(json, stale->missing.items, stale->missing.count));
	gb_json_set(json, item, "extra", gb_json_edges(json, stale->extra.items, stale->extra.count));
	gb_json_set(json, item, "causes", gb_json_causes(json, &stale->causes));
}

int gb_write_verification_json(const gb_writer *writer, const gb_verification *result,
                               gb_error *err)
{
	gb_json json;
	json_t *list;

	gb_json_start(&json, writer);
	gb_json_set(&json, json.root, "checked", gb_json_count(result->checked));
	gb_json_set(&json, json.root, "unchecked", gb_json_count(result->unchecked));
	gb_json_set(&json, json.root, "unreadable", gb_json_count(result->unreadable));
	list = gb_json_set(&json, json.root, "sites", json_array());
	for (size_t i = 0; i < result->sites.count; i++)
		add_site(&json, list, &result->sites.items[i]);
	list = gb_json_set(&json, json.root, "stale", json_array());
	for (size_t i = 0; i < result->stale.count; i++)
		add_stale(&json, list, &result->stale.items[i]);
	return gb_json_finish(&json, err);
}
