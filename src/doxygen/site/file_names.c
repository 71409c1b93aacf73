#include "doxygen/site/file_names.h"

#include "util/path.h"
#include "util/text.h"

#include <string.h>

enum {
	MD5_DIGITS = 32,
	NUMBER_DIGITS = 6
};

static const char hex_digits[] = "0123456789abcdef";

static const struct {
	const char *suffix;
	gb_doxygen_graph_kind kind;
} suffixes[] = {{"__dep__incl", GB_DOXYGEN_INCLUDED_BY},
                {"__incl", GB_DOXYGEN_INCLUDES},
                {"__inherit__graph", GB_DOXYGEN_INHERITANCE},
                {"__coll__graph", GB_DOXYGEN_COLLABORATION},
                {"_cgraph", GB_DOXYGEN_CALLS},
                {"_icgraph", GB_DOXYGEN_CALLERS},
                {"_dep", GB_DOXYGEN_DIRECTORY}};

static bool has_suffix(const char *text, size_t size, const char *suffix)
{
	return size >= strlen(suffix) &&
	       memcmp(text + size - strlen(suffix), suffix, strlen(suffix)) == 0;
}

static bool is_one_of(const char *text, size_t size, const char *const *list)
{
	for (; *list != NULL; list++)
		if (**list == *text && strlen(*list) == size && memcmp(text, *list, size) == 0)
			return true;
	return false;
}

static bool is_doxygens_own(const char *stem, size_t size)
{
	static const char *const icons[] = {
	    "doxygen",       "doc",   "docd",    "folderopen", "folderopend", "folderclosed",
	    "folderclosedd", "plus",  "plusd",   "minus",      "minusd",      "close",
	    "mag",           "mag_d", "mag_sel", "mag_seld",   NULL};

	return gb_starts_with(stem, "graph_legend") || is_one_of(stem, size, icons);
}

static bool role_of_extension(gb_file_role *out, const char *path)
{
	static const gb_file_role roles[] = {[GB_GRAPH_FILE_SVG] = GB_FILE_SVG,
	                                     [GB_GRAPH_FILE_MAP] = GB_FILE_MAP,
	                                     [GB_GRAPH_FILE_DOT] = GB_FILE_DOT};
	static const char *const pictures[] = {"png", "jpg", "gif", NULL};
	const char *extension = gb_path_extension(path);
	gb_graph_file_format format;

	if (gb_graph_file_format_of(&format, path))
		*out = roles[format];
	else if (is_one_of(extension, strlen(extension), pictures))
		*out = GB_FILE_PICTURE;
	else if (strcmp(extension, "md5") == 0)
		*out = GB_FILE_MD5;
	else
		return false;
	return true;
}

bool gb_file_name_parse(gb_file_name *out, const char *path)
{
	if (!role_of_extension(&out->role, path))
		return false;
	out->stem_start = (size_t)(gb_path_basename(path) - path);
	out->stem_end = (size_t)(gb_path_extension(path) - 1 - path);
	if (out->role == GB_FILE_SVG &&
	    has_suffix(path + out->stem_start, out->stem_end - out->stem_start, "_org")) {
		out->role = GB_FILE_PLAIN_SVG;
		out->stem_end -= strlen("_org");
	}
	return true;
}

bool gb_site_is_graph_file(const char *path)
{
	gb_file_name name;

	return gb_file_name_parse(&name, path) && name.role <= GB_FILE_MAP &&
	       !is_doxygens_own(path + name.stem_start, name.stem_end - name.stem_start);
}

bool gb_is_page_path(const char *path)
{
	static const char *const extensions[] = {"html", "xhtml", "htm", "shtml", "php", NULL};
	const char *extension = gb_path_extension(path);

	return is_one_of(extension, strlen(extension), extensions);
}

size_t gb_site_folder_size(const char *path)
{
	const size_t size = gb_path_directory_size(path);
	const size_t tail = strlen("d0/d00");
	const char *at = path + (size >= tail ? size - tail : 0);

	if (size < tail || (size > tail && at[-1] != '/') || at[0] != 'd' || gb_hex_value(at[1]) < 0 ||
	    at[2] != '/' || at[3] != 'd' || gb_hex_value(at[4]) < 0 || gb_hex_value(at[5]) < 0)
		return size;
	return size > tail ? size - tail - 1 : 0;
}

bool gb_is_directory_page(const char *text)
{
	return gb_starts_with(text, "dir_") && strspn(text + strlen("dir_"), hex_digits) >= MD5_DIGITS;
}

gb_doxygen_graph_kind gb_kind_of_stem(const char *stem, size_t size)
{
	if (gb_starts_with(stem, "inherit_graph_"))
		return GB_DOXYGEN_HIERARCHY;
	for (size_t i = 0; i < GB_COUNT_OF(suffixes); i++)
		if (has_suffix(stem, size, suffixes[i].suffix) &&
		    (suffixes[i].kind != GB_DOXYGEN_DIRECTORY || gb_is_directory_page(stem)))
			return suffixes[i].kind;
	return GB_DOXYGEN_OTHER;
}

gb_doxygen_graph_kind gb_site_kind_of_path(const char *path)
{
	gb_file_name name;

	if (!gb_file_name_parse(&name, path))
		return GB_DOXYGEN_OTHER;
	return gb_kind_of_stem(path + name.stem_start, name.stem_end - name.stem_start);
}

bool gb_makes_a_graph(const char *path)
{
	return gb_site_is_graph_file(path) ||
	       (gb_site_kind_of_path(path) != GB_DOXYGEN_OTHER && !gb_ends_with(path, ".md5"));
}

bool gb_is_doxygen_graph_path(const char *path)
{
	return gb_site_is_graph_file(path) && (gb_site_kind_of_path(path) != GB_DOXYGEN_OTHER ||
	                                       gb_short_name_size(gb_path_basename(path)) > 0);
}

bool gb_is_doxygen_output_path(const char *path)
{
	static const char *const extensions[] = {"html", "xhtml", "svg", "map",
	                                         "md5",  "png",   "js",  NULL};
	static const char *const starts[] = {"class", "struct", "union", "namespace"};
	const char *name = gb_path_basename(path);
	const char *extension = gb_path_extension(name);

	if (!is_one_of(extension, strlen(extension), extensions))
		return false;
	for (const char *at = strchr(name, '_'); at != NULL; at = strchr(at + 1, '_')) {
		if (at[1] == '8' && (at[2] == 'h' || at[2] == 'c'))
			return true;
		for (size_t i = 0; at[1] == '1' && at[2] == '_' && at[3] == '1' && i < GB_COUNT_OF(starts);
		     i++)
			if (gb_starts_with(name, starts[i]))
				return true;
	}
	return gb_is_directory_page(name) || gb_site_kind_of_path(name) != GB_DOXYGEN_OTHER;
}

void gb_page_of_stem(gb_buf *out, const char *stem)
{
	const gb_doxygen_graph_kind kind = gb_kind_of_stem(stem, strlen(stem));

	for (size_t i = 0; i < GB_COUNT_OF(suffixes); i++) {
		char *anchor;

		if (suffixes[i].kind != kind)
			continue;
		gb_buf_add(out, stem, strlen(stem) - strlen(suffixes[i].suffix));
		anchor = out->data != NULL ? strrchr(out->data, '_') : NULL;
		if (gb_doxygen_graph_family(kind) == GB_FAMILY_FUNCTIONS && anchor != NULL)
			*anchor = '#';
	}
}

void gb_page_of_link(gb_buf *out, const char *href)
{
	const char *anchor = href + strcspn(href, "#");
	const char *start = anchor;
	size_t size;

	while (start > href && start[-1] != '/' && start[-1] != '$')
		start--;
	size = strcspn(start, ".#");
	/* A name's own underscore is doubled: "x__source" is the page of x_source. */
	if (has_suffix(start, size, "_source") && !has_suffix(start, size, "__source"))
		size -= strlen("_source");
	gb_buf_add(out, start, size);
	gb_buf_puts(out, anchor);
}

bool gb_link_is_foreign(const char *href)
{
	const char *dollar = strchr(href, '$');

	return dollar != NULL ? dollar > href : strstr(href, "://") != NULL;
}

bool gb_edge_page_numbers(uint32_t numbers[2], const char *href)
{
	const char *at = gb_path_basename(href);

	if (!gb_starts_with(at, "dir"))
		return false;
	at += strlen("dir");
	for (size_t i = 0; i < 2; i++, at += 1 + NUMBER_DIGITS) {
		if (at[0] != '_' || strspn(at + 1, "0123456789") != NUMBER_DIGITS)
			return false;
		numbers[i] = (uint32_t)strtoul(at + 1, NULL, 10);
	}
	return true;
}

bool gb_is_dependency_graph_path(const char *path)
{
	const char *name = gb_path_basename(path);
	const size_t number_size = gb_short_name_size(name);

	return (strstr(name, "__incl.") != NULL || (number_size > 0 && name[number_size] == '.') ||
	        (gb_starts_with(name, "dir_") && strstr(name, "_dep.") != NULL)) &&
	       gb_site_is_graph_file(path);
}

typedef struct traits {
	const gb_shape *first_node;
	bool directories;
	bool anchors;
	bool back;
	bool members;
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
			found.members |= (shape->flags & GB_SHAPE_DASHED) != 0 || shape->label[0] != '\0';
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
	return found.root_is_tail && !found.members ? GB_DOXYGEN_INHERITANCE : GB_DOXYGEN_COLLABORATION;
}
