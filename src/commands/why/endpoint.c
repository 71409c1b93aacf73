#include "commands/why/why.h"
#include "graph/pattern.h"
#include "session/paths.h"
#include "util/text.h"

#include <string.h>

enum {
	CANDIDATES_SHOWN = 8
};

/* Takes the nodes that `pattern` covers. */
static int select_nodes(gb_endpoint *out, const gb_graph *graph, const char *pattern)
{
	const uint32_t exact = gb_graph_find(graph, pattern);

	out->name = pattern;
	out->is_group = exact == GB_NONE;
	if (exact != GB_NONE)
		return GB_PUSH(&out->nodes, exact);
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		if (gb_node_pattern_matches(pattern, gb_graph_name(graph, node)))
			GB_TRY(GB_PUSH(&out->nodes, node));
	return GB_OK;
}

/* Adds `name` or its directories, wherever they end with the whole components of `ending`. */
static int add_candidates(gb_table *out, const char *name, const char *ending, size_t size)
{
	uint32_t id;

	if (*name == '<') {
		const bool same = strlen(name) == size + 2 && strncmp(name + 1, ending, size) == 0;

		return same ? gb_table_add_string(&id, out, name) : GB_OK;
	}
	for (const char *at = name; *at != '\0'; at++)
		if ((at == name || at[-1] == '/') && strncmp(at, ending, size) == 0 &&
		    (at[size] == '/' || at[size] == ending[size]))
			GB_TRY(gb_table_add(&id, out, name, (size_t)(at - name) + size));
	return GB_OK;
}

static int refuse_ambiguous(const gb_table *candidates, const char *given, gb_error *err)
{
	const uint32_t count = gb_table_count(candidates);
	gb_buf list = {0};

	for (uint32_t i = 0; i < GB_MIN(count, CANDIDATES_SHOWN); i++)
		gb_buf_printf(&list, "%s%s", i > 0 ? ", " : "", gb_table_key(candidates, i));
	if (count > CANDIDATES_SHOWN)
		gb_buf_printf(&list, " and %u more", count - CANDIDATES_SHOWN);
	gb_error_format(err, "'%s' is ambiguous; give one of %s", given, gb_buf_text(&list));
	gb_buf_release(&list);
	return GB_EINVALID;
}

static int select_by_ending(gb_endpoint *out, gb_arena *strings, const gb_graph *graph,
                            const char *given, gb_error *err)
{
	const size_t size = strlen(given) - (gb_ends_with(given, "/") ? 1 : 0);
	gb_table candidates = {0};
	const char *name;
	int rc;

	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		GB_STEP(add_candidates(&candidates, gb_graph_name(graph, node), given, size));
	if (gb_table_count(&candidates) == 0)
		GB_STEP(GB_FAIL(err, GB_ENOTFOUND,
		                "no source file or directory is called '%s' in this revision; an external "
		                "header goes in angle brackets",
		                given));
	if (gb_table_count(&candidates) > 1)
		GB_STEP(refuse_ambiguous(&candidates, given, err));
	GB_STEP(GB_ALLOCATED(name = gb_arena_strdup(strings, gb_table_key(&candidates, 0))));
	rc = select_nodes(out, graph, name);
done:
	gb_table_release(&candidates);
	return rc;
}

/*
 * Where no external header matches, <boost> may mean <boost/>, and <lib/api.h> is how a user of the
 * library spells include/lib/api.h.
 */
static int select_bracketed(gb_endpoint *out, gb_arena *strings, const gb_graph *graph,
                            const char *given, gb_error *err)
{
	const char *folder;
	char *inside;
	int rc;

	GB_TRY(select_nodes(out, graph, given));
	if (out->nodes.count > 0)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(inside = gb_arena_copy(strings, given + 1, strlen(given) - 2)));
	GB_TRY(GB_ALLOCATED(folder = gb_arena_printf(strings, "<%s/>", inside)));
	if (gb_pattern_matches_a_node(folder, graph))
		return select_nodes(out, graph, folder);
	if (strchr(inside, '.') == NULL)
		return GB_OK;
	rc = select_by_ending(out, strings, graph, inside, err);
	return rc == GB_ENOTFOUND ? GB_OK : rc;
}

static int select_plain(gb_endpoint *out, gb_arena *strings, const gb_graph *graph,
                        const char *given, const char *path, gb_error *err)
{
	if (*given == '\0')
		return GB_FAIL(err, GB_EINVALID, "an empty name names no file; . is the current folder");
	if (*given == '<' && gb_ends_with(given, ">"))
		return select_bracketed(out, strings, graph, given, err);
	if (path != NULL)
		GB_TRY(select_nodes(out, graph, *path != '\0' ? path : "*"));
	if (out->nodes.count == 0)
		GB_TRY(select_nodes(out, graph, given));
	return out->nodes.count > 0 ? GB_OK : select_by_ending(out, strings, graph, given, err);
}

int gb_endpoint_find(gb_endpoint *out, gb_arena *strings, const gb_graph *graph, const char *given,
                     const char *path, gb_error *err)
{
	gb_pattern pattern;
	const char *others;
	int rc;

	*out = (gb_endpoint){0};
	GB_TRY(gb_pattern_parse(&pattern, given, err));
	if (!pattern.negated)
		return select_plain(out, strings, graph, given, path, err);
	/* A file whose name really ends in !x comes before the negation. */
	if (*given == '!' && (rc = select_plain(out, strings, graph, given, NULL, err)) != GB_ENOTFOUND)
		return rc;
	GB_TRY(select_plain(out, strings, graph, pattern.plain, path, err));
	GB_TRY(GB_ALLOCATED(others = gb_arena_printf(strings, GB_ALL_BUT "%s", out->name)));
	out->nodes.count = 0;
	return select_nodes(out, graph, others);
}

int gb_endpoint_read(gb_endpoint *out, gb_session *session, const gb_graph *graph,
                     const char *given, gb_error *err)
{
	gb_pattern pattern;

	*out = (gb_endpoint){0};
	GB_TRY(gb_session_pattern(&pattern, session, given, err));
	if (gb_session_has_odd_name(session, given))
		given = pattern.plain;
	return gb_endpoint_find(out, &session->arena, graph, given,
	                        *pattern.plain != '<' ? pattern.plain : NULL, err);
}
