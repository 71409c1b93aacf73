#include "draw/look.h"

#define PALE_BLUE "#edf0f7"
#define CONTEXT_TEXT "#57606a"

/* Marks differ in line as well as in colour. */
static const gb_paint marks[] = {
    [GB_MARK_ADDED] = {.style = "bold", .line = "#1a7f37", .fill = "#dafbe1"},
    [GB_MARK_REMOVED] = {.style = "dashed", .line = "#cf222e", .fill = "#ffebe9"},
    [GB_MARK_CHANGED] = {.style = "dotted,bold", .line = "#9a6700", .fill = "#fff8c5"},
    [GB_MARK_CONTEXT] = {.line = "#8c959f"}};

bool gb_role_is_file(gb_role role)
{
	return role == GB_ROLE_FILE || role == GB_ROLE_ROOT || role == GB_ROLE_EXTERNAL;
}

static gb_paint file_paint(gb_look look, const gb_layout_node *node)
{
	static const gb_paint old_files[] = {[GB_ROLE_FILE] = {.line = "black", .fill = "white"},
	                                     [GB_ROLE_ROOT] = {.line = "black", .fill = "grey75"},
	                                     [GB_ROLE_EXTERNAL] = {.line = "grey75", .fill = "white"}};
	static const gb_paint new_files[] = {
	    [GB_ROLE_FILE] = {.line = "grey40", .fill = "white"},
	    [GB_ROLE_ROOT] = {.line = "gray40", .fill = "grey60"},
	    [GB_ROLE_EXTERNAL] = {.line = "grey60", .fill = "#E0E0E0"}};
	const bool is_new = look >= GB_LOOK_1_9_5;
	gb_paint paint = (is_new ? new_files : old_files)[node->role];

	paint.shape = is_new ? "box" : "record";
	paint.style = "filled";
	paint.small = true;
	if (node->has_more)
		paint.line = "red";
	if (node->has_more && is_new && node->role != GB_ROLE_ROOT)
		paint.fill = "#FFF0F0";
	return paint;
}

static gb_paint old_directory_paint(const gb_layout_node *node)
{
	if (node->role == GB_ROLE_SUBJECT_DIRECTORY)
		return (gb_paint){
		    .style = "filled", .fill = "#eeeeff", .line = node->has_more ? "red" : NULL};
	if (node->has_more)
		return (gb_paint){.style = "filled", .fill = "white", .line = "red"};
	if (node->role == GB_ROLE_SUBDIRECTORY)
		return (gb_paint){.style = "filled", .fill = "white"};
	return (gb_paint){0};
}

static gb_paint new_directory_paint(gb_look look, const gb_layout_node *node)
{
	const bool is_far = node->role == GB_ROLE_FAR_DIRECTORY;
	gb_paint paint = {.style = "filled", .line = is_far ? "grey50" : "grey25", .fill = PALE_BLUE};

	if (node->has_more && node->role != GB_ROLE_SUBDIRECTORY)
		paint.line = "red";
	if (node->role == GB_ROLE_SUBJECT_DIRECTORY)
		paint.style = "filled,bold";
	else if (node->cluster != 0)
		paint.fill = "#a2b4d6";
	else if (is_far && node->has_more)
		paint.style = look < GB_LOOK_1_9_5 ? "dashed" : "filled,dashed";
	else if (look < GB_LOOK_1_9_5)
		paint.style = NULL;
	return paint;
}

static gb_paint directory_paint(gb_look look, const gb_layout_node *node)
{
	gb_paint paint = {.shape = "plaintext"};

	if (node->role != GB_ROLE_SUBJECT_NAME) {
		paint =
		    look == GB_LOOK_CLASSIC ? old_directory_paint(node) : new_directory_paint(look, node);
		paint.shape = "box";
	}
	paint.small = look >= GB_LOOK_1_9_5;
	return paint;
}

gb_paint gb_node_paint(gb_look look, const gb_layout_node *node)
{
	gb_paint paint =
	    gb_role_is_file(node->role) ? file_paint(look, node) : directory_paint(look, node);

	if (marks[node->mark].fill != NULL) {
		paint.style = node->mark == GB_MARK_ADDED     ? "filled,bold"
		              : node->mark == GB_MARK_REMOVED ? "filled,dashed"
		                                              : "filled,dotted,bold";
		paint.line = node->has_more && gb_role_is_file(node->role) ? "red" : marks[node->mark].line;
		paint.fill = marks[node->mark].fill;
	}
	return paint;
}

gb_paint gb_cluster_paint(gb_look look, gb_role role)
{
	const bool is_subject = role == GB_ROLE_SUBJECT_DIRECTORY;

	if (look == GB_LOOK_CLASSIC)
		return (gb_paint){.line = "black", .fill = is_subject ? "#eeeeff" : "#ddddee"};
	return (gb_paint){.style = is_subject ? "filled,bold" : "filled,dashed",
	                  .line = role == GB_ROLE_PARENT ? "grey50" : "grey25",
	                  .fill = PALE_BLUE};
}

/* A public base has the colour of an include. */
static const char *class_line(uint32_t flags)
{
	if ((flags & GB_EDGE_MEMBER) != 0)
		return "darkorchid3";
	if ((flags & GB_EDGE_INSTANCE) != 0)
		return "orange";
	if ((flags & GB_EDGE_PRIVATE) != 0)
		return "firebrick4";
	return (flags & GB_EDGE_PROTECTED) != 0 ? "darkgreen" : NULL;
}

gb_paint gb_edge_paint(gb_look look, const gb_layout_edge *edge)
{
	static const char *const heads[GB_EDGE_KINDS][2] = {[GB_KIND_INCLUDE] = {NULL, "onormal"},
	                                                    [GB_KIND_IMPORT] = {"diamond", "odiamond"},
	                                                    [GB_KIND_EMBED] = {"box", "obox"}};
	gb_paint paint = {.shape = heads[edge->kind][edge->guessed],
	                  .style = marks[edge->mark].style,
	                  .line = marks[edge->mark].line};

	if (paint.style == NULL &&
	    (edge->guessed || (edge->class_flags & (GB_EDGE_MEMBER | GB_EDGE_INSTANCE)) != 0))
		paint.style = "dashed";
	if (paint.line == NULL)
		paint.line = class_line(edge->class_flags);
	if (edge->color != NULL)
		paint.line = edge->color;
	if (paint.line == NULL && edge->emphasis > 0)
		paint.line = edge->emphasis == 1 ? "grey60" : "midnightblue";
	if (paint.line == NULL && look >= GB_LOOK_1_9_5)
		paint.line = "steelblue1";
	if (edge->label != NULL && look >= GB_LOOK_1_9_5)
		paint.text = "grey";
	if (edge->count != NULL)
		paint.text = edge->mark == GB_MARK_CONTEXT ? CONTEXT_TEXT : paint.line;
	else if (paint.line == NULL)
		paint.line = "midnightblue";
	return paint;
}

const char *gb_legend_sample(const gb_legend_entry *entry)
{
	if (entry->sample != NULL || (entry->mark == GB_MARK_NONE && entry->color == NULL))
		return entry->sample;
	if (entry->mark == GB_MARK_REMOVED)
		return "&#8211; &#8211; &#8211;";
	return entry->mark == GB_MARK_CHANGED ? "&#8226;&#8226;&#8226;&#8226;&#8226;"
	                                      : "&#8212;&#8212;";
}
