#include "commands/why/output.h"

#include "git/worktree.h"
#include "output/document.h"
#include "output/edge.h"
#include "output/json.h"
#include "util/text.h"

#include <stdio.h>

enum {
	CUT_EDGES_SHOWN = 10
};

static size_t place_width(const gb_dependency *hop)
{
	return gb_text_width(hop->from) + (size_t)snprintf(NULL, 0, ":%u", hop->line);
}

/* One line for each #include, which names the file of the next line. */
static void add_route(gb_document *doc, const gb_dependency *hops, size_t count)
{
	size_t width = 0;

	for (size_t i = 0; i < count; i++)
		width = GB_MAX(width, place_width(&hops[i]));
	for (const gb_dependency *hop = hops; hop < hops + count; hop++) {
		gb_doc_item(doc, 1, GB_STYLE_PLAIN, hop > hops ? " -> `%s:%u`" : "    `%s:%u`", hop->from,
		            hop->line);
		gb_doc_pad(doc, width - place_width(hop));
		gb_doc_credit(doc, hop->commit);
		if (hop->commit == NULL)
			gb_doc_add(doc, GB_STYLE_NOTICE, "  origin unknown");
		if (*gb_edge_remarks(hop).text != '\0')
			gb_doc_add(doc, GB_STYLE_NOTICE, "%s", gb_edge_remarks(hop).text);
	}
	gb_doc_item(doc, 1, GB_STYLE_PLAIN, " -> `%s`", hops[count - 1].to);
}

static void add_cut(gb_document *doc, const gb_dependencies *cut)
{
	const char *noun = gb_edges_noun(cut->items, cut->count);

	if (cut->count == 1)
		gb_doc_heading(doc, 3, "To cut every route, remove this %s:", noun);
	else
		gb_doc_heading(doc, 3, "To cut every route, remove these %zu %ss:", cut->count, noun);
	for (size_t i = 0; i < GB_MIN(cut->count, CUT_EDGES_SHOWN); i++)
		add_route(doc, &cut->items[i], 1);
	if (gb_doc_more(doc, 2, cut->count, CUT_EDGES_SHOWN))
		gb_doc_add(doc, GB_STYLE_FAINT, "; --format json lists all");
}

static void add_no(gb_document *doc, const gb_why *why)
{
	gb_doc_heading(doc, 2, "`%s` does not reach `%s`", why->query->from.name, why->query->to.name);
	if (why->query->to.nodes.count == 0)
		gb_doc_paragraph(doc, GB_STYLE_PLAIN, "No file includes it.");
	if (why->reverse)
		gb_doc_paragraph(doc, GB_STYLE_PLAIN, "There is a route the other way round.");
	if (why->unfollowed > 0)
		gb_doc_paragraph(
		    doc, GB_STYLE_NOTICE,
		    "%zu include%s on the way could not be followed; see 'graphblame graph --unresolved'.",
		    why->unfollowed, gb_plural(why->unfollowed));
}

static bool is_uncommitted(const gb_writer *writer, const gb_why *why)
{
	return why->since != NULL && gb_commit_is_pending(writer->repo, why->since);
}

static void add_yes(gb_document *doc, const gb_why *why)
{
	gb_doc_heading(doc, 2, "`%s` reaches `%s`", why->query->from.name, why->query->to.name);
	gb_doc_paragraph(doc, GB_STYLE_PLAIN, "since ");
	if (is_uncommitted(doc->writer, why))
		gb_doc_add(doc, GB_STYLE_NOTICE, "a change that is " GB_NOT_COMMITTED);
	else if (why->since != NULL)
		gb_doc_commit(doc, why->completed_by, why->since, GB_COMMIT_IN_FULL);
	else
		gb_doc_add(doc, GB_STYLE_NOTICE, "an unknown commit: an older file is unreadable");
	for (size_t i = 0; i < why->routes.count; i++) {
		const gb_dependencies *route = &why->routes.items[i];

		gb_doc_heading(doc, 3, "Route %zu, %zu %s%s:", i + 1, route->count,
		               gb_edges_noun(route->items, route->count), gb_plural(route->count));
		add_route(doc, route->items, route->count);
	}
	if (why->more_routes) {
		gb_doc_gap(doc);
		gb_doc_paragraph(doc, GB_STYLE_FAINT, "There are more routes; -n N shows the N shortest.");
	}
	add_cut(doc, &why->cut);
}

int gb_write_why_text(const gb_writer *writer, const gb_why *why, gb_error *err)
{
	gb_document doc = {.writer = writer, .format = GB_AS_TEXT};

	if (why->routes.count > 0)
		add_yes(&doc, why);
	else
		add_no(&doc, why);
	return gb_doc_finish(&doc, GB_OK, err);
}

int gb_write_why_json(const gb_writer *writer, const gb_why *why, gb_error *err)
{
	json_t *routes;
	gb_json json;

	gb_json_start(&json, writer);
	gb_json_set(&json, json.root, "from", gb_json_text(why->query->from.name));
	gb_json_set(&json, json.root, "to", gb_json_text(why->query->to.name));
	gb_json_set(&json, json.root, "reachable", json_boolean(why->routes.count > 0));
	gb_json_set(&json, json.root, "since", gb_json_commit(&json, why->since));
	gb_json_set(&json, json.root, "completed_by", gb_json_commit(&json, why->completed_by));
	if (is_uncommitted(writer, why))
		gb_json_set(&json, json.root, "uncommitted", json_true());
	routes = gb_json_set(&json, json.root, "routes", json_array());
	for (size_t i = 0; i < why->routes.count; i++)
		gb_json_append(
		    &json, routes,
		    gb_json_edges(&json, why->routes.items[i].items, why->routes.items[i].count));
	gb_json_set(&json, json.root, "more_routes", json_boolean(why->more_routes));
	gb_json_set(&json, json.root, "cut", gb_json_edges(&json, why->cut.items, why->cut.count));
	if (why->routes.count == 0)
		gb_json_set(&json, json.root, "unfollowed", gb_json_count(why->unfollowed));
	return gb_json_finish(&json, err);
}
