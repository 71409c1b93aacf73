#include "commands/why/output.h"

#include "output/commit.h"
#include "output/json.h"
#include "util/text.h"

#include <stdio.h>

enum {
	CUT_EDGES_SHOWN = 10
};

static int write_origin(const gb_writer *writer, const gb_dependency *edge, gb_error *err)
{
	gb_buf_puts(writer->out, "  ");
	if (edge->commit != NULL)
		GB_TRY(gb_write_commit(writer, edge->commit, false, err));
	else
		gb_write(writer, GB_STYLE_NOTICE, "origin unknown");
	if (edge->conditional)
		gb_write(writer, GB_STYLE_NOTICE, " (conditional)");
	gb_buf_putc(writer->out, '\n');
	return GB_OK;
}

/* One line for each #include, which names the file of the next line. */
static int write_route(const gb_writer *writer, const gb_dependencies *route, gb_error *err)
{
	size_t width = 0;

	for (size_t i = 0; i < route->count; i++)
		width = GB_MAX(width, strlen(route->items[i].from) +
		                          (size_t)snprintf(NULL, 0, ":%u", route->items[i].line));
	for (size_t i = 0; i < route->count; i++) {
		const gb_dependency *hop = &route->items[i];
		const size_t size = strlen(hop->from) + (size_t)snprintf(NULL, 0, ":%u", hop->line);

		gb_write(writer, GB_STYLE_PLAIN, "  %s%s:%u", i > 0 ? "-> " : "   ", hop->from, hop->line);
		gb_buf_repeat(writer->out, ' ', width - size);
		GB_TRY(write_origin(writer, hop, err));
	}
	gb_write_line(writer, GB_STYLE_PLAIN, "  -> %s", route->items[route->count - 1].to);
	return GB_OK;
}

static int write_cut(const gb_writer *writer, const gb_dependencies *cut, gb_error *err)
{
	gb_buf_putc(writer->out, '\n');
	if (cut->count == 1)
		gb_write_line(writer, GB_STYLE_HEADING, "To cut every route, remove this include:");
	else
		gb_write_line(writer, GB_STYLE_HEADING, "To cut every route, remove these %s includes:",
		              gb_format_count(cut->count).text);
	for (size_t i = 0; i < GB_MIN(cut->count, CUT_EDGES_SHOWN); i++) {
		GB_TRY(write_route(writer, &(const gb_dependencies){&cut->items[i], 1, 1}, err));
	}
	if (cut->count > CUT_EDGES_SHOWN)
		gb_write_line(writer, GB_STYLE_FAINT, "  and %s more; --format json lists all",
		              gb_format_count(cut->count - CUT_EDGES_SHOWN).text);
	return GB_OK;
}

static void write_no(const gb_writer *writer, const gb_why *why)
{
	gb_write_line(writer, GB_STYLE_HEADING, "%s does not reach %s", why->query->from.name,
	              why->query->to.name);
	if (why->query->to.nodes.count == 0)
		gb_write_line(writer, GB_STYLE_PLAIN, "No file includes it.");
	if (why->reverse)
		gb_write_line(writer, GB_STYLE_PLAIN, "There is a route the other way round.");
	if (why->unfollowed > 0)
		gb_write_line(writer, GB_STYLE_NOTICE,
		              "%s include%s on the way could not be followed; see 'graphblame graph "
		              "--unresolved'.",
		              gb_format_count(why->unfollowed).text, gb_plural(why->unfollowed));
}

int gb_write_why_text(const gb_writer *writer, const gb_why *why, gb_error *err)
{
	if (why->routes.count == 0) {
		write_no(writer, why);
		return GB_OK;
	}
	gb_write_line(writer, GB_STYLE_HEADING, "%s reaches %s", why->query->from.name,
	              why->query->to.name);
	gb_buf_puts(writer->out, "since ");
	if (why->since != NULL)
		GB_TRY(gb_write_commit(writer, why->since, true, err));
	else
		gb_write(writer, GB_STYLE_NOTICE, "an unknown commit: an older file is unreadable");
	gb_buf_putc(writer->out, '\n');
	for (size_t i = 0; i < why->routes.count; i++) {
		gb_buf_putc(writer->out, '\n');
		gb_write_line(writer, GB_STYLE_HEADING, "Route %zu, %zu include%s:", i + 1,
		              why->routes.items[i].count, gb_plural(why->routes.items[i].count));
		GB_TRY(write_route(writer, &why->routes.items[i], err));
	}
	if (why->more_routes) {
		gb_buf_putc(writer->out, '\n');
		gb_write_line(writer, GB_STYLE_FAINT, "There are more routes; -n N shows the N shortest.");
	}
	return write_cut(writer, &why->cut, err);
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
