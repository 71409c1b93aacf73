/* The kind of a graph whose name has lost its suffix: SHORT_NAMES, a long name, a renamed copy. */
#include "doxygen/site/internal.h"
#include "util/path.h"
#include "util/text.h"

typedef struct traits {
	const gb_shape *first_node;
	bool directories;
	bool anchors;
	bool back;
	bool dashed;
	bool root_is_tail;
} traits;

static bool is_numbered_node(const char *name)
{
	uint64_t number;

	return gb_starts_with(name, "Node") && gb_parse_count(&number, name + strlen("Node"));
}

static traits traits_of(const gb_graph_file *file)
{
	traits found = {0};

	for (size_t i = 0; i < file->shapes.count; i++) {
		const gb_shape *shape = &file->shapes.items[i];

		if (shape->type == GB_SHAPE_NODE) {
			found.first_node = found.first_node != NULL ? found.first_node : shape;
			found.anchors |= strchr(shape->href, '#') != NULL;
			found.directories |= gb_is_directory_page(shape->name) ||
			                     gb_is_directory_page(gb_path_basename(shape->href));
		} else if (shape->type == GB_SHAPE_EDGE && shape->tail != GB_NONE) {
			found.back |= (shape->flags & GB_SHAPE_BACK) != 0;
			found.dashed |= (shape->flags & GB_SHAPE_DASHED) != 0;
			found.root_is_tail |= (file->shapes.items[shape->tail].flags & GB_SHAPE_GREY) != 0;
		}
	}
	return found;
}

static bool looks_like_file(const char *title)
{
	return strpbrk(title, "./") != NULL && strstr(title, "::") == NULL &&
	       strchr(title, '<') == NULL;
}

gb_doxygen_graph_kind gb_kind_of_content(const gb_graph_file *file, const char *stem)
{
	const gb_doxygen_graph_kind named = gb_kind_of_stem(stem, strlen(stem));
	traits found;

	if (named != GB_DOXYGEN_OTHER || file->state != GB_GRAPH_FILE_READ)
		return named;
	if (strcmp(file->title, "Graphical Class Hierarchy") == 0)
		return GB_DOXYGEN_HIERARCHY;
	found = traits_of(file);
	if (found.directories)
		return GB_DOXYGEN_DIRECTORY;
	if (found.first_node == NULL || !is_numbered_node(found.first_node->name) ||
	    (found.first_node->flags & GB_SHAPE_GREY) == 0 || gb_starts_with(stem, "group_"))
		return GB_DOXYGEN_OTHER;
	if (found.anchors)
		return found.back ? GB_DOXYGEN_CALLERS : GB_DOXYGEN_CALLS;
	if (looks_like_file(file->title))
		return found.back ? GB_DOXYGEN_INCLUDED_BY : GB_DOXYGEN_INCLUDES;
	/* Base classes alone make the same picture in both kinds. */
	return found.root_is_tail && !found.dashed ? GB_DOXYGEN_INHERITANCE : GB_DOXYGEN_COLLABORATION;
}
