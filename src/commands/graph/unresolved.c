#include "commands/graph/unresolved.h"

#include "graph/visible.h"
#include "util/path.h"

#include <string.h>

enum {
	CANDIDATES_SHOWN = 8
};

static bool has_candidate_in(const gb_graph *graph, const gb_unresolved *include)
{
	for (size_t i = 0; i < include->candidate_count; i++) {
		if (gb_graph_find(graph, include->candidates[i]) != GB_NONE)
			return true;
	}
	return false;
}

static bool concerns(const gb_subgraph *subgraph, const gb_unresolved *include)
{
	if (subgraph->whole_project)
		return true;
	if (subgraph->kind == GB_QUERY_DIRECTORIES)
		return gb_path_is_within(include->file, subgraph->subject);
	/* It may be a dependant that the graph lacks. */
	if (subgraph->kind == GB_QUERY_INCLUDED_BY && has_candidate_in(subgraph->graph, include))
		return true;
	return gb_graph_find(subgraph->graph, include->file) != GB_NONE;
}

void gb_unresolved_keep(gb_unresolved_list *list, const gb_subgraph *subgraph)
{
	size_t kept = 0;

	for (size_t i = 0; i < list->includes.count; i++) {
		if (concerns(subgraph, &list->includes.items[i]))
			list->includes.items[kept++] = list->includes.items[i];
	}
	list->includes.count = kept;
}

/* Whether the graph follows this file's edges, which it does not at a limit. */
static bool is_followed(const gb_graph *graph, const char *name, bool backward)
{
	const uint32_t node = gb_graph_find(graph, name);
	const uint32_t *start = backward ? graph->in_start : graph->out_start;

	return node != GB_NONE &&
	       (!gb_graph_has_flag(graph, node, GB_NODE_CUT) || start[node + 1] > start[node]);
}

static bool touches(const gb_subgraph *shown, const gb_unresolved *include)
{
	const gb_graph *graph = shown->graph;

	if (shown->kind == GB_QUERY_DIRECTORIES)
		return true;
	if (shown->kind == GB_QUERY_INCLUDED_BY) {
		for (size_t i = 0; i < include->candidate_count; i++) {
			if (is_followed(graph, include->candidates[i], true))
				return true;
		}
		return false;
	}
	if (include->chosen == NULL)
		return is_followed(graph, include->file, false);
	return gb_graph_find_edge(graph, gb_graph_find(graph, include->file),
	                          gb_graph_find(graph, include->chosen)) != NULL;
}

int gb_unresolved_count_doubts(gb_doubts *doubts, const gb_unresolved_list *list,
                               const gb_subgraph *shown)
{
	for (size_t i = 0; i < list->includes.count; i++) {
		if (touches(shown, &list->includes.items[i]))
			GB_TRY(gb_doubts_count(doubts, &list->includes.items[i]));
	}
	return GB_OK;
}

static void write_candidates(const gb_writer *writer, const gb_unresolved *include, bool full)
{
	const char *lead = include->chosen != NULL                      ? "or "
	                   : include->reason == GB_UNRESOLVED_GENERATED ? "from "
	                                                                : "";
	size_t count = 0;

	for (size_t i = 0; i < include->candidate_count; i++) {
		if (include->chosen != NULL && strcmp(include->chosen, include->candidates[i]) == 0)
			continue;
		if (count++ < CANDIDATES_SHOWN || full)
			gb_write_line(writer, GB_STYLE_FAINT, "    %s%s", lead, include->candidates[i]);
	}
	if (count > CANDIDATES_SHOWN && !full)
		gb_write_line(writer, GB_STYLE_FAINT, "    and %s more; --full lists all",
		              gb_format_count(count - CANDIDATES_SHOWN).text);
}

void gb_write_unresolved_text(const gb_writer *writer, const gb_unresolved_list *list, bool full)
{
	static const char *const reasons[] = {[GB_UNRESOLVED_AMBIGUOUS] = "ambiguous",
	                                      [GB_UNRESOLVED_MACRO] = "a macro",
	                                      [GB_UNRESOLVED_GUESSED] = "guessed to be ",
	                                      [GB_UNRESOLVED_GENERATED] = "generated"};
	bool ambiguous = false;
	bool guessed = false;

	for (size_t i = 0; i < list->includes.count; i++) {
		const gb_unresolved *include = &list->includes.items[i];

		gb_write(writer, GB_STYLE_HEADING, "%s:%u:", include->file, include->line);
		gb_write_line(writer, GB_STYLE_PLAIN, " %s is %s%s", include->spelling,
		              reasons[include->reason],
		              include->reason == GB_UNRESOLVED_GUESSED ? include->chosen : "");
		write_candidates(writer, include, full);
		ambiguous |= include->reason == GB_UNRESOLVED_AMBIGUOUS;
		guessed |= include->reason == GB_UNRESOLVED_GUESSED;
	}
	if (list->includes.count == 0)
		gb_write_line(writer, GB_STYLE_PLAIN, "No include is ambiguous or named by a macro.");
	if (!ambiguous && !guessed)
		return;
	gb_buf_putc(writer->out, '\n');
	gb_write_line(writer, GB_STYLE_FAINT,
	              "-I DIR, --exclude GLOB or --compile-commands FILE settles what is %s.",
	              !guessed    ? "ambiguous"
	              : ambiguous ? "guessed or ambiguous"
	                          : "guessed");
}
