#include "draw/dot.h"

#include "draw/look.h"
#include "util/escape.h"

#include <ctype.h>
#include <string.h>

static bool is_capital(char byte)
{
	return byte >= 'A' && byte <= 'Z';
}

static bool may_start_line(const char *text, size_t at)
{
	return strchr(" \\_/<({[:=-+@%#~?$", text[at]) != NULL &&
	       !(text[at] == ':' && at > 0 && text[at - 1] == ':');
}

static bool may_end_line(const char *text, size_t at)
{
	return strchr(">]),:;|", text[at]) != NULL && !(text[at] == ':' && text[at + 1] == ':');
}

/* Each break widens the lines after it, halfway to the length of the one just ended. */
static void wrap(gb_buf *out, const char *text, size_t size, size_t width)
{
	size_t run = 0;

	for (size_t at = 0; at < size; at++) {
		const size_t left = size - at;
		const bool due = run > width && left > width / 3;
		const bool overdue = run > width + width / 3 && left > 1 + width / 4;
		const bool before = due && may_start_line(text, at);
		const bool after =
		    !before && ((overdue && !is_capital(text[at]) && is_capital(text[at + 1])) ||
		                (due && may_end_line(text, at)));

		if (before)
			gb_buf_putc(out, '\n');
		gb_buf_putc(out, text[at]);
		if (after)
			gb_buf_putc(out, '\n');
		if (before || after)
			width = (width + run + 1) / 2;
		run = before ? 1 : after ? 0 : run + 1;
	}
}

void gb_label_wrap(gb_buf *out, const char *text, uint32_t wrap_width)
{
	gb_buf clean = {0};

	gb_put_terminal(&clean, text);
	if (clean.size > GB_MAX_LABEL_SIZE) {
		size_t size = GB_MAX_LABEL_SIZE;

		while (((uint8_t)clean.data[size] & 0xC0) == 0x80)
			size--;
		gb_buf_truncate(&clean, size);
		gb_buf_puts(&clean, "...");
	}
	if (wrap_width > 0)
		wrap(out, gb_buf_text(&clean), clean.size, wrap_width);
	else
		gb_buf_puts(out, gb_buf_text(&clean));
	out->failed |= clean.failed;
	gb_buf_release(&clean);
}

/* A token is this, a number and a dot. No label has it: gb_escape() lets no U+2066 through. */
#define TOKEN_START "\xE2\x81\xA6"

static void put_token(gb_buf *dot, gb_inserts *inserts, gb_insert insert)
{
	insert.text = gb_arena_strdup(&inserts->texts, insert.text);
	gb_buf_printf(dot, TOKEN_START "%zu.", inserts->items.count);
	dot->failed |= insert.text == NULL || GB_PUSH(&inserts->items, insert) < 0;
}

/* A title also stands in a comment, where two hyphens may not meet. */
static void put_text(gb_buf *out, const char *text, gb_insert_kind kind)
{
	for (;;) {
		const size_t size = strcspn(text, kind == GB_INSERT_TITLE ? "-" : "-\n");

		gb_escape(out, GB_ESCAPE_XML, text, size);
		if (text[size] == '\0')
			return;
		gb_buf_puts(out, text[size] == '-' ? "&#45;" : "&#10;");
		text += size + 1;
	}
}

/* `out` ends in the opening of the link's attribute, whose closing quote is still to come. */
static void put_url(gb_buf *out, const gb_insert *insert, bool is_map)
{
	static const char opening[] = "xlink:href=\"";

	if (!is_map && insert->map_only && out->size >= strlen(opening) &&
	    strcmp(out->data + out->size - strlen(opening), opening) == 0) {
		gb_buf_truncate(out, out->size - strlen(opening));
	} else {
		gb_buf_puts(out, is_map && insert->doxygen_page ? "$" : "");
		gb_put_xml(out, insert->text);
		gb_buf_puts(out, is_map ? "" : "\" ");
	}
	/* Otherwise a link in an embedded SVG would open inside the picture's frame. */
	gb_buf_puts(out, is_map ? "" : "target=\"_top");
}

static void put_insert(gb_buf *out, const gb_insert *insert, bool is_map)
{
	if (insert->kind == GB_INSERT_URL)
		put_url(out, insert, is_map);
	else
		put_text(out, insert->text, insert->kind);
}

int gb_inserts_apply(gb_buf *out, const gb_inserts *inserts, const char *image, size_t size,
                     bool is_map)
{
	const size_t start_size = strlen(TOKEN_START);
	const char *end = image + size;
	const char *token;

	while ((token = memmem(image, (size_t)(end - image), TOKEN_START, start_size)) != NULL) {
		size_t number = 0;

		gb_buf_add(out, image, (size_t)(token - image));
		for (image = token + start_size; image < end && *image >= '0' && *image <= '9'; image++)
			number = number * 10 + (size_t)(*image - '0');
		if (image < end && *image == '.' && number < inserts->items.count) {
			put_insert(out, &inserts->items.items[number], is_map);
			image++;
		}
	}
	gb_buf_add(out, image, (size_t)(end - image));
	return gb_buf_status(out);
}

void gb_inserts_release(gb_inserts *inserts)
{
	GB_RELEASE(&inserts->items);
	gb_arena_release(&inserts->texts);
}

#define ZERO_WIDTH_SPACE "\xE2\x80\x8B"

enum {
	DEFAULT_FONT_SIZE = 10,
	MOST_MEMBER_NAMES = 10,
	/* Beyond these, a full search for the best layout takes many seconds. */
	LARGE_NODE_COUNT = 150,
	LARGE_EDGE_COUNT = 600
};

typedef struct dot_writer {
	gb_buf *out;
	const gb_layout_input *input;
	gb_inserts *inserts;
	gb_buf scratch;
	uint32_t arrows;
} dot_writer;

static const char *cleaned(dot_writer *w, const char *text, uint32_t wrap_width)
{
	gb_buf_truncate(&w->scratch, 0);
	gb_label_wrap(&w->scratch, text, wrap_width);
	return gb_buf_text(&w->scratch);
}

static void put_attribute(dot_writer *w, const char *name, const char *value)
{
	if (value != NULL)
		gb_buf_printf(w->out, ", %s=\"%s\"", name, value);
}

static void put_label_text(dot_writer *w, const char *text, uint32_t wrap_width, bool is_record)
{
	for (const char *at = cleaned(w, text != NULL ? text : "", wrap_width); *at != '\0'; at++) {
		if (strchr(is_record ? "\\\"<>|{} " : "\\\"", *at) != NULL)
			gb_buf_putc(w->out, '\\');
		if (*at == '\n')
			gb_buf_puts(w->out, "\\l");
		else if (*at == '&')
			gb_buf_puts(w->out, "&amp;");
		else
			gb_buf_putc(w->out, *at);
	}
}

static void put_label(dot_writer *w, const char *text, uint32_t wrap_width, bool is_record)
{
	gb_buf_putc(w->out, '"');
	put_label_text(w, text, wrap_width, is_record);
	gb_buf_putc(w->out, '"');
}

/* Outside labels no quoting keeps Graphviz from acting on `\N` or `&name;`, so a zero-width space
 * splits them. */
static void put_inert_line(dot_writer *w, const char *line)
{
	for (const char *at = cleaned(w, line, 0); *at != '\0'; at++) {
		if (*at == '"')
			gb_buf_putc(w->out, '\\');
		gb_buf_putc(w->out, *at);
		if (*at == '\\' || (*at == '&' && at[strcspn(at, " ;")] == ';'))
			gb_buf_puts(w->out, ZERO_WIDTH_SPACE);
	}
}

static void put_inert_text(dot_writer *w, const char *text)
{
	char *copy = strdup(text);
	char *rest = copy;

	w->out->failed |= copy == NULL;
	while (rest != NULL) {
		put_inert_line(w, strsep(&rest, "\n"));
		if (rest != NULL)
			gb_buf_puts(w->out, "\\n");
	}
	free(copy);
}

static void put_free_text(dot_writer *w, gb_insert insert)
{
	gb_buf_putc(w->out, '"');
	if (w->inserts != NULL && *insert.text != '\0')
		put_token(w->out, w->inserts, insert);
	else
		put_inert_text(w, insert.text);
	gb_buf_putc(w->out, '"');
}

/* Without a tooltip Graphviz would make one from the label, and not escape it. */
static void put_anchor(dot_writer *w, const char *prefix, const gb_anchor *anchor,
                       const char *label)
{
	const char *tooltip = anchor->tooltip == NULL && anchor->url != NULL ? label : anchor->tooltip;

	if (anchor->url != NULL) {
		gb_buf_printf(w->out, ", %sURL=", prefix);
		put_free_text(
		    w, (gb_insert){GB_INSERT_URL, anchor->url, anchor->doxygen_page, anchor->map_only});
	}
	if (tooltip != NULL) {
		gb_buf_printf(w->out, ", %stooltip=", prefix);
		put_free_text(w, (gb_insert){.kind = GB_INSERT_TOOLTIP, .text = tooltip});
	}
}

static void put_node_id(dot_writer *w, uint32_t index)
{
	const gb_layout_node *node = &w->input->nodes.items[index];

	if (node->id != NULL)
		gb_buf_puts(w->out, node->id);
	else
		gb_buf_printf(w->out, "Node%u", node->number);
}

static bool has_ids(const dot_writer *w, const gb_layout_node *node)
{
	return w->input->look >= GB_LOOK_1_9_7 && gb_role_is_file(node->role);
}

static void put_node(dot_writer *w, uint32_t index)
{
	const gb_layout_node *node = &w->input->nodes.items[index];
	const gb_paint paint = gb_node_paint(w->input->look, node);
	const uint32_t width = w->input->wrap_width > 0 ? w->input->wrap_width : GB_DEFAULT_WRAP_WIDTH;

	gb_buf_puts(w->out, "  ");
	put_node_id(w, index);
	gb_buf_puts(w->out, " [label=");
	put_label(w, node->label, gb_role_is_file(node->role) ? width : 0,
	          strcmp(paint.shape, "record") == 0);
	if (has_ids(w, node))
		gb_buf_printf(w->out, ", id=\"Node%06u\"", node->number);
	put_attribute(w, "shape", paint.shape);
	if (paint.small)
		gb_buf_puts(w->out, ", height=0.2, width=0.4");
	put_attribute(w, "style", paint.style);
	put_attribute(w, "color", paint.line);
	put_attribute(w, "fillcolor", paint.fill);
	put_anchor(w, "", &node->anchor, node->label);
	gb_buf_puts(w->out, "];\n");
}

static void open_cluster(dot_writer *w, uint32_t number)
{
	const gb_layout_cluster *cluster = &w->input->clusters.items[number - 1];
	const gb_paint paint = gb_cluster_paint(w->input->look, cluster->role);
	gb_anchor anchor = cluster->anchor;

	if (cluster->id != NULL)
		gb_buf_printf(w->out, "  subgraph cluster%s {\n    graph [label=", cluster->id);
	else
		gb_buf_printf(w->out, "  subgraph cluster%u {\n    graph [label=", number);
	put_label(w, cluster->label, 0, false);
	put_attribute(w, "style", paint.style);
	put_attribute(w, "pencolor", paint.line);
	put_attribute(w, "bgcolor", paint.fill);
	/* What is left out would be inherited from the cluster around it. */
	if (anchor.url == NULL)
		gb_buf_puts(w->out, anchor.tooltip == NULL ? ", URL=\"\", tooltip=\"\"" : ", URL=\"\"");
	put_anchor(w, "", &anchor, cluster->label != NULL ? cluster->label : "");
	gb_buf_puts(w->out, "];\n");
	for (uint32_t i = 0; i < w->input->nodes.count; i++) {
		if (w->input->nodes.items[i].cluster != number)
			continue;
		gb_buf_puts(w->out, "    ");
		put_node_id(w, i);
		gb_buf_puts(w->out, ";\n");
	}
}

static void put_clusters(dot_writer *w)
{
	const gb_layout_cluster *clusters = w->input->clusters.items;
	const size_t count = w->input->clusters.count;

	for (uint32_t number = 1; number <= count; number++) {
		const uint32_t next_parent = number < count ? clusters[number].parent : 0;

		open_cluster(w, number);
		for (uint32_t open = number; open != next_parent && open != 0;
		     open = clusters[open - 1].parent)
			gb_buf_puts(w->out, "  }\n");
	}
}

/* Graphviz routes opposite arrows as one, unless each has a label to make room for. */
static bool needs_room(const gb_layout_input *input, const gb_layout_edge *edge)
{
	for (size_t i = 0; input->parts_opposites && edge->tail != edge->head && i < input->edges.count;
	     i++) {
		if (input->edges.items[i].tail == edge->head && input->edges.items[i].head == edge->tail)
			return true;
	}
	return false;
}

static void put_count(dot_writer *w, const gb_layout_edge *edge)
{
	const gb_count_place place = w->input->counts;

	if (place == GB_COUNTS_MIDWAY) {
		gb_buf_puts(w->out, ", label=");
	} else {
		gb_buf_printf(w->out, ", labeldistance=%zu.5, headlabel=",
		              place == GB_COUNTS_AT_HEAD ? 1 : 1 + strlen(edge->count) / 2);
	}
	gb_buf_putc(w->out, '"');
	put_label_text(w, edge->count, 0, false);
	gb_buf_puts(w->out, place == GB_COUNTS_MIDWAY && needs_room(w->input, edge) ? "    \"" : "\"");
	put_anchor(w, place == GB_COUNTS_MIDWAY ? "label" : "head", &edge->anchor, edge->count);
	if (w->input->look >= GB_LOOK_1_9_8 ||
	    (edge->anchor.tooltip != NULL && strcmp(edge->anchor.tooltip, edge->count) != 0))
		put_anchor(w, "", &edge->anchor, NULL);
}

/* Members' names stand one below the other, up to a limit. */
static void put_edge_label(dot_writer *w, const gb_layout_edge *edge)
{
	const char *separator = (edge->class_flags & GB_EDGE_MEMBER) != 0 ? ", " : "\n";
	const char *at = edge->label;

	gb_buf_puts(w->out, ", label=\" ");
	for (unsigned line = 1; at != NULL; line++) {
		const char *end = strstr(at, separator);
		char *name = strndup(at, end != NULL ? (size_t)(end - at) : strlen(at));

		w->out->failed |= name == NULL;
		if (name != NULL)
			put_label_text(w, name, GB_DEFAULT_WRAP_WIDTH, false);
		free(name);
		at = end != NULL && line < MOST_MEMBER_NAMES ? end + strlen(separator) : NULL;
		gb_buf_puts(w->out, line == MOST_MEMBER_NAMES ? "\\n..." : at != NULL ? "\\n" : "");
	}
	gb_buf_putc(w->out, '"');
}

static void put_arrow(dot_writer *w, const gb_layout_edge *edge)
{
	const gb_layout_node *nodes = w->input->nodes.items;
	const gb_paint paint = gb_edge_paint(w->input->look, edge);
	gb_anchor anchor = edge->anchor;

	gb_buf_puts(w->out, "  ");
	put_node_id(w, edge->tail);
	gb_buf_puts(w->out, " -> ");
	put_node_id(w, edge->head);
	gb_buf_printf(w->out, " [color=\"%s\"", paint.line != NULL ? paint.line : "black");
	put_attribute(w, "dir", edge->back ? "back" : NULL);
	put_attribute(w, edge->back ? "arrowtail" : "arrowhead", paint.shape);
	put_attribute(w, "style", paint.style);
	put_attribute(w, "fontcolor", paint.text);
	if (edge->label != NULL)
		put_edge_label(w, edge);
	else if ((edge->count == NULL || w->input->counts != GB_COUNTS_MIDWAY) &&
	         needs_room(w->input, edge))
		gb_buf_puts(w->out, ", label=\"     \", labelURL=\"\"");
	if (edge->emphasis > 0)
		gb_buf_printf(w->out, ", penwidth=%u, weight=%u", GB_MAX(edge->emphasis - 1, 1),
		              edge->emphasis * edge->emphasis);
	else if (edge->color != NULL)
		put_attribute(w, "penwidth", "1.4");
	if (has_ids(w, &nodes[edge->tail])) {
		gb_buf_printf(w->out, ", id=\"edge%u_Node%06u_Node%06u\"", ++w->arrows,
		              nodes[edge->tail].number, nodes[edge->head].number);
		anchor.tooltip = anchor.tooltip != NULL ? anchor.tooltip : " ";
	}
	if (edge->count != NULL)
		put_count(w, edge);
	else
		put_anchor(w, "", &anchor, NULL);
	gb_buf_puts(w->out, "];\n");
}

static void put_edge(dot_writer *w, gb_layout_edge edge)
{
	if (edge.class_flags == 0 && (edge.kind == GB_KIND_BASE || edge.kind == GB_KIND_MEMBER))
		edge.class_flags = edge.kind == GB_KIND_BASE ? GB_EDGE_BASE : GB_EDGE_MEMBER;
	if (edge.class_flags != 0 && !edge.back) {
		const uint32_t base = edge.head;

		edge.head = edge.tail;
		edge.tail = base;
		edge.back = true;
	}
	if ((edge.class_flags & GB_EDGE_BASE) != 0) {
		gb_layout_edge base = edge;

		base.class_flags &= ~(uint32_t)GB_EDGE_MEMBER;
		base.label = NULL;
		put_arrow(w, &base);
	}
	if ((edge.class_flags & (GB_EDGE_BASE | GB_EDGE_MEMBER)) != GB_EDGE_BASE)
		put_arrow(w, &edge);
}

static void put_legend_entry(dot_writer *w, const gb_legend_entry *entry)
{
	const gb_paint paint = gb_edge_paint(
	    w->input->look, &(const gb_layout_edge){.mark = entry->mark, .color = entry->color});
	const char *sample = gb_legend_sample(entry);

	if (sample != NULL)
		gb_buf_printf(w->out, "<td><font color=\"%s\"><b>%s</b></font></td>", paint.line, sample);
	gb_buf_puts(w->out, "<td>");
	for (const char *at = cleaned(w, entry->text, 0); *at != '\0'; at++) {
		if (strchr("&<>[]\\", *at) != NULL)
			gb_buf_printf(w->out, *at == '\\' ? "\\\\" : "&#%d;", *at);
		else
			gb_buf_putc(w->out, *at);
	}
	gb_buf_puts(w->out, "  </td>");
}

/* As the graph's label, so that it adds no node. Set last, so that no cluster inherits it. */
static void put_legend(dot_writer *w)
{
	if (w->input->legend.count == 0)
		return;
	gb_buf_puts(w->out, "  label=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"2\"><tr>");
	for (size_t i = 0; i < w->input->legend.count; i++)
		put_legend_entry(w, &w->input->legend.items[i]);
	gb_buf_puts(w->out, "</tr></table>>;\n");
}

static void put_font(dot_writer *w, const char *prefix)
{
	const gb_layout_input *input = w->input;

	gb_buf_printf(w->out, "%sfontsize=%u, %sfontname=\"", prefix,
	              input->font_size > 0 ? input->font_size : DEFAULT_FONT_SIZE, prefix);
	/* Graphviz copies the name into the SVG as it is. */
	for (const char *at = input->font_name != NULL ? input->font_name : "Helvetica"; *at != '\0';
	     at++) {
		if (isalnum((uint8_t)*at) || strchr(" ,._-", *at) != NULL)
			gb_buf_putc(w->out, *at);
	}
	gb_buf_putc(w->out, '"');
}

static void put_settings(dot_writer *w)
{
	const gb_layout_input *input = w->input;

	gb_buf_puts(w->out, "  graph [");
	put_font(w, "");
	put_attribute(w, "bgcolor", input->look >= GB_LOOK_1_9_5 ? "transparent" : NULL);
	put_attribute(w, "rankdir", input->sideways ? "LR" : NULL);
	if (input->nodes.count > LARGE_NODE_COUNT || input->edges.count > LARGE_EDGE_COUNT)
		gb_buf_puts(w->out, ", nslimit=1, mclimit=0.1");
	gb_buf_puts(w->out, "];\n  node [");
	put_font(w, "");
	gb_buf_puts(w->out, "];\n  edge [");
	put_font(w, "");
	gb_buf_puts(w->out, ", ");
	put_font(w, "label");
	gb_buf_puts(w->out, "];\n");
}

int gb_layout_write_dot(gb_buf *out, const gb_layout_input *input, gb_inserts *inserts)
{
	dot_writer w = {.out = out, .input = input, .inserts = inserts};
	const bool has_title = input->title != NULL && *input->title != '\0';

	gb_buf_puts(out, "digraph ");
	put_free_text(&w,
	              (gb_insert){.kind = GB_INSERT_TITLE, .text = has_title ? input->title : "graph"});
	gb_buf_puts(out, " {\n");
	put_settings(&w);
	for (uint32_t i = 0; i < input->nodes.count; i++)
		put_node(&w, i);
	put_clusters(&w);
	for (uint32_t i = 0; i < input->edges.count; i++)
		put_edge(&w, input->edges.items[i]);
	put_legend(&w);
	gb_buf_puts(out, "}\n");
	out->failed |= w.scratch.failed;
	gb_buf_release(&w.scratch);
	return gb_buf_status(out);
}
