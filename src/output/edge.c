#include "output/edge.h"

#include <stdio.h>

const gb_edge_words *gb_words_of(gb_edge_kind kind)
{
	static const gb_edge_words words[] = {
	    [GB_KIND_INCLUDE] = {"include", "includes", "including"},
	    [GB_KIND_IMPORT] = {"import", "imports", "importing"},
	    [GB_KIND_EMBED] = {"embed", "embeds", "embedding"},
	    [GB_KIND_BASE] = {"base", "derives from", "deriving from"},
	    [GB_KIND_MEMBER] = {"member", "has a member of type", "having a member of type"},
	    [GB_KIND_CALL] = {"call", "calls", "calling"}};

	return &words[kind];
}

const char *gb_edges_noun(const gb_dependency *edges, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		if (edges[i].kind != edges[0].kind)
			return "edge";
	}
	return gb_words_of(count > 0 ? edges[0].kind : GB_KIND_INCLUDE)->noun;
}

const char *gb_nodes_noun(bool classes, size_t count)
{
	if (classes)
		return count == 1 ? "class" : "classes";
	return count == 1 ? "file" : "files";
}

const char *gb_guess_remark(const gb_dependency *edge)
{
	return edge->guessed ? " (guessed)" : "";
}

static gb_remarks remarks_of(const gb_dependency *edge, bool conditional)
{
	static const char *const kinds[GB_EDGE_KINDS] = {"",        " (import)", " (embed)",
	                                                 " (base)", " (member)", " (call)"};
	gb_remarks out;

	snprintf(out.text, sizeof out.text, "%s%s%s", kinds[edge->kind],
	         conditional ? " (conditional)" : "", gb_guess_remark(edge));
	return out;
}

gb_remarks gb_edge_remarks(const gb_dependency *edge)
{
	return remarks_of(edge, edge->conditional);
}

gb_remarks gb_edge_marks(const gb_dependency *edge)
{
	return remarks_of(edge, false);
}
