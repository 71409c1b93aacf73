/*
 * An include graph labels a node as the #include spells it, so one file has many labels. Its link
 * leads to the file's page, and that page's own graph or title has the path:
 *
 *   label          link                   name
 *   ../shape.h     $shape_8h.html         core/shape.h, the title of shape_8h__incl.svg
 *   vector         none                   <vector>
 *   util           dir_<md5>.html         src/util, whose hash it is
 *   Circle         classgeo_1_1Circle     geo::Circle
 *
 * Where no file of the site gives the whole name, it is decoded from the link and marked as
 * guessed.
 */
#include "doxygen/site/node_names.h"

#include "doxygen/names.h"
#include "doxygen/site/pages.h"
#include "util/path.h"
#include "util/text.h"

#include <ctype.h>

/* Moves the text into the graph. */
static int keep(const char **out, gb_doxygen_graph *generated, gb_buf *text)
{
	*out = gb_arena_take(&generated->arena, text);
	return GB_ALLOCATED(*out);
}

static bool is_word_byte(char byte)
{
	return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

static size_t space_size(const char *at)
{
	return isspace((unsigned char)*at) ? 1 : gb_starts_with(at, "\xC2\xA0") ? 2 : 0;
}

/* Doxygen's spacing varies with its version and with wrapping: "A< B *, int >" is "A<B*, int>". */
static void put_respaced(gb_buf *out, const char *name)
{
	char last = '\0';

	for (bool spaced = false; *name != '\0';) {
		if (space_size(name) > 0) {
			name += space_size(name);
			spaced = true;
			continue;
		}
		if (last == ',' || (spaced && is_word_byte(last) && is_word_byte(*name)))
			gb_buf_putc(out, ' ');
		gb_buf_putc(out, last = *name++);
		spaced = false;
	}
}

static void put_without_arguments(gb_buf *out, const char *name, size_t size)
{
	size_t depth = 0;

	for (size_t i = 0; i < size; i++) {
		depth += name[i] == '<';
		if (depth == 0)
			gb_buf_putc(out, name[i]);
		depth -= name[i] == '>' && depth > 0;
	}
}

/* Appends the qualified name of the class or namespace that has this page, if one has. */
static void put_scope_of_page(gb_buf *out, const char *page)
{
	static const char *const words[] = {"class",     "struct",   "union",     "namespace",
	                                    "interface", "protocol", "exception", "concept"};
	gb_buf encoded = {0};
	gb_buf decoded = {0};

	for (size_t i = 0; i < GB_COUNT_OF(words); i++)
		if (gb_starts_with(page, words[i]))
			gb_buf_add(&encoded, page + strlen(words[i]), strcspn(page + strlen(words[i]), "#"));
	gb_page_name_decode(&decoded, gb_buf_text(&encoded));
	/* The page of a file such as classes.h starts the same way. */
	if (strchr(gb_buf_text(&decoded), '.') == NULL || strchr(gb_buf_text(&decoded), '<') != NULL)
		put_respaced(out, gb_buf_text(&decoded));
	out->failed |= encoded.failed || decoded.failed;
	gb_buf_release(&encoded);
	gb_buf_release(&decoded);
}

/* How much of a function's name is its scope. */
static size_t scope_size(const char *name)
{
	const char *limit = strstr(name, "operator");
	size_t size = 0;

	for (const char *at = name; (at = strstr(at, "::")) != NULL && (!limit || at < limit); at += 2)
		size = (size_t)(at - name);
	return size;
}

/* The label with the scopes that HIDE_SCOPE_NAMES took from it and that its page still has. */
static int qualify(const char **out, gb_doxygen_graph *generated, const char *label,
                   const char *page)
{
	const bool is_function = gb_doxygen_graph_family(generated->kind) == GB_FAMILY_FUNCTIONS;
	gb_buf whole = {0};
	gb_buf scope = {0};
	gb_buf shown = {0};
	gb_buf name = {0};

	put_scope_of_page(&whole, page);
	put_without_arguments(&scope, gb_buf_text(&whole), whole.size);
	gb_buf_puts(&shown, "::");
	gb_buf_truncate(&whole, 0);
	put_respaced(&whole, label);
	put_without_arguments(&shown, gb_buf_text(&whole),
	                      is_function ? scope_size(gb_buf_text(&whole)) : whole.size);
	if (is_function && scope.size > 0 && shown.size == strlen("::"))
		gb_buf_printf(&name, "%s::", scope.data);
	else if (scope.size > shown.size && gb_ends_with(scope.data, gb_buf_text(&shown)))
		gb_buf_add(&name, scope.data, scope.size - shown.size + strlen("::"));
	gb_buf_puts(&name, gb_buf_text(&whole));
	name.failed |= whole.failed || scope.failed || shown.failed;
	gb_buf_release(&whole);
	gb_buf_release(&scope);
	gb_buf_release(&shown);
	return keep(out, generated, &name);
}

/* With FULL_PATH_NAMES = NO, only their pages tell namesakes apart. */
static int lengthen_path(gb_node_name *node, gb_doxygen_graph *generated)
{
	gb_buf decoded = {0};

	if (strchr(node->name, '/') != NULL || strstr(node->page, "_2") == NULL)
		return GB_OK;
	gb_page_name_decode(&decoded, node->page);
	if (decoded.failed || strcmp(gb_path_basename(gb_buf_text(&decoded)), node->name) == 0)
		return keep(&node->name, generated, &decoded);
	gb_buf_release(&decoded);
	return GB_OK;
}

static int name_external(gb_node_name *node, gb_doxygen_graph *generated, const char *label)
{
	gb_buf name = {0};

	if (label[0] == '\0' && node->page[0] == '\0')
		return GB_OK;
	gb_buf_putc(&name, '<');
	if (label[0] != '\0')
		gb_buf_puts(&name, label);
	else
		gb_page_name_decode(&name, node->page);
	gb_buf_putc(&name, '>');
	node->external = true;
	return keep(&node->name, generated, &name);
}

/* Decodes the page's name. If that does not end like the label, takes the label. */
static int guess_path(gb_node_name *node, gb_doxygen_graph *generated, const char *label)
{
	gb_buf name = {0};

	gb_page_name_decode(&name, node->page);
	if (label[0] != '\0' && !gb_ends_with(gb_buf_text(&name), gb_path_basename(label))) {
		while (gb_starts_with(label, "../") || gb_starts_with(label, "./"))
			label = strchr(label, '/') + 1;
		gb_buf_truncate(&name, 0);
		gb_buf_puts(&name, label);
	}
	node->guessed = true;
	return keep(&node->name, generated, &name);
}

static int name_file(gb_node_name *node, gb_site *site, gb_doxygen_graph *generated,
                     const gb_shape *shape, gb_error *err)
{
	const bool has_page = node->page[0] != '\0' && !gb_link_is_foreign(shape->href);
	const bool has_path = generated->kind == GB_DOXYGEN_INCLUDED_BY && shape->label[0] != '\0';
	/* A file that imports a header unit is labelled with its absolute path. */
	const bool label_suffices = has_path && gb_page_is_stable(node->page) &&
	                            (shape->label[0] != '/' || generated->subject[0] == '/');

	if (!has_page && !has_path)
		return name_external(node, generated, shape->label);
	if (has_page && !label_suffices && !generated->leftover)
		GB_TRY(gb_site_name_of_page(&node->name, site, GB_FAMILY_FILES, node->page, err));
	if (node->name == NULL && has_path)
		node->name = shape->label;
	return node->name != NULL ? lengthen_path(node, generated)
	                          : guess_path(node, generated, shape->label);
}

/* The hash in a directory's page leaves out the folders that all directories share. */
static size_t unhashed_size(const gb_doxygen_graph *generated)
{
	const char *subject = generated->subject;

	for (const char *at = subject; at != NULL; at = strchr(at, '/')) {
		at += *at == '/';
		if (gb_starts_with(generated->stem, gb_directory_page_name(at).text))
			return (size_t)(at - subject);
	}
	return subject[0] == '/';
}

/* Tries the label below `parent` and each of its ancestors, against the hash in the page. */
static int find_by_hash(gb_node_name *node, gb_doxygen_graph *generated, const char *parent,
                        const char *label)
{
	const size_t skipped = unhashed_size(generated);
	gb_buf path = {0};

	for (size_t size = strlen(parent) + 1; size-- > 0 && size + 1 >= skipped;) {
		if (size > 0 && parent[size] != '/' && parent[size] != '\0')
			continue;
		gb_buf_truncate(&path, 0);
		gb_buf_printf(&path, "%.*s%s%s", (int)size, parent, size > 0 || parent[0] == '/' ? "/" : "",
		              label);
		if (path.failed ||
		    strcmp(gb_directory_page_name(path.data + skipped).text, node->page) == 0)
			return keep(&node->name, generated, &path);
	}
	gb_buf_release(&path);
	return GB_OK;
}

static int name_directory(gb_node_name *node, gb_site *site, gb_doxygen_graph *generated,
                          const gb_shape *shape, gb_error *err)
{
	/* Hashing every ancestor of an absurdly long title would take quadratic time. */
	const size_t longest_path = 4096;
	const char *label = shape->label[0] != '\0' ? shape->label : shape->tooltip;
	const char *name =
	    shape->name + (gb_starts_with(shape->name, "cluster") ? strlen("cluster") : 0);

	if (gb_is_directory_page(name))
		node->page = name;
	if (gb_is_directory_page(node->page) && gb_starts_with(generated->stem, node->page))
		node->name = generated->subject;
	else if (strlen(generated->subject) <= longest_path)
		GB_TRY(find_by_hash(node, generated, generated->subject, label));
	if (node->name == NULL && node->page[0] != '\0')
		GB_TRY(gb_site_name_of_page(&node->name, site, GB_FAMILY_DIRECTORIES, node->page, err));
	node->guessed = node->name == NULL;
	if (node->guessed && label[0] != '\0')
		node->name = label;
	return GB_OK;
}

/* Many programs have a `main`, and a page that is a mere number does not tell them apart. */
static int find_home(gb_node_name *node, gb_site *site, gb_doxygen_graph *generated, gb_error *err)
{
	const size_t size = gb_short_name_size(node->page);
	const char *page;

	if (size == 0 || node->page[size] != '#' || generated->leftover || scope_size(node->name) > 0)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(page = gb_arena_copy(&generated->arena, node->page, size)));
	return gb_site_name_of_page(&node->home, site, GB_FAMILY_FILES, page, err);
}

static int name_symbol(gb_node_name *node, gb_site *site, gb_doxygen_graph *generated,
                       const gb_shape *shape, gb_error *err)
{
	const char *label = shape->label[0] != '\0' ? shape->label : NULL;
	const char *anchor = strchr(node->page, '#');
	gb_buf name = {0};

	if (label == NULL && !generated->leftover &&
	    (anchor != NULL || gb_short_name_size(node->page) > 0))
		GB_TRY(gb_site_name_of_page(&label, site,
		                            anchor != NULL ? GB_FAMILY_FUNCTIONS : GB_FAMILY_CLASSES,
		                            node->page, err));
	if (label != NULL) {
		GB_TRY(qualify(&node->name, generated, label, node->page));
		return find_home(node, site, generated, err);
	}
	if (node->page[0] == '\0')
		return GB_OK;
	if (anchor == NULL)
		put_scope_of_page(&name, node->page);
	if (name.size == 0)
		gb_buf_puts(&name, node->page);
	node->guessed = true;
	return keep(&node->name, generated, &name);
}

/* node12, n3, 7, Node0x55d0c0de: a name that a tool made up and may change in its next run. */
static bool is_made_up(const char *name)
{
	static const char *const prefixes[] = {"node", "Node", "n", "N", "v", "_", "%", ""};

	for (size_t i = 0; i < GB_COUNT_OF(prefixes); i++) {
		const char *rest = gb_starts_with(name, prefixes[i]) ? name + strlen(prefixes[i]) : "";

		rest += *rest == '_';
		if (isdigit((unsigned char)*rest) && rest[strspn(rest, "0123456789abcdefx")] == '\0')
			return true;
	}
	return false;
}

static int name_other(gb_node_name *node, gb_site *site, gb_doxygen_graph *generated,
                      const gb_shape *shape, gb_error *err)
{
	/* With SHORT_NAMES nothing tells a map's kind, and its links are numbered anew each time. */
	const bool is_short = !gb_page_is_stable(generated->stem);

	if (shape->name[0] != '\0')
		node->name =
		    is_made_up(shape->name) && shape->label[0] != '\0' ? shape->label : shape->name;
	else if (is_short && node->page[0] != '\0')
		return gb_site_name_of_page(&node->name, site, GB_FAMILY_FILES, node->page, err);
	else if (shape->href[0] != '\0')
		node->name = shape->href + (shape->href[0] == '$');
	else if (!is_short && shape->tooltip[strspn(shape->tooltip, " ")] != '\0')
		node->name = shape->tooltip;
	return GB_OK;
}

int gb_name_node(gb_node_name *out, gb_site *site, gb_doxygen_graph *generated,
                 const gb_shape *shape, gb_error *err)
{
	gb_buf page = {0};

	*out = (gb_node_name){.page = ""};
	if (shape->href[0] != '\0' && (generated->kind != GB_DOXYGEN_OTHER || shape->href[0] == '$')) {
		gb_page_of_link(&page, shape->href);
		GB_TRY(keep(&out->page, generated, &page));
	}
	switch (gb_doxygen_graph_family(generated->kind)) {
	case GB_FAMILY_FILES:
		return name_file(out, site, generated, shape, err);
	case GB_FAMILY_DIRECTORIES:
		return name_directory(out, site, generated, shape, err);
	case GB_FAMILY_CLASSES:
	case GB_FAMILY_FUNCTIONS:
		return name_symbol(out, site, generated, shape, err);
	default:
		return name_other(out, site, generated, shape, err);
	}
}

/* A title may lack the path that the site knows for the page. */
static int complete_root(gb_node_name *root, gb_site *site, gb_family family, gb_error *err)
{
	const char *path;

	GB_TRY(gb_site_name_of_page(&path, site, family, root->page, err));
	if (path != NULL && strcmp(gb_path_basename(path), root->name) == 0)
		root->name = path;
	return GB_OK;
}

int gb_name_root(gb_node_name *out, gb_site *site, gb_doxygen_graph *generated,
                 const char *shown_on, gb_error *err)
{
	const gb_family family = gb_doxygen_graph_family(generated->kind);
	const char *title = generated->title;
	gb_buf page = {0};

	*out = (gb_node_name){.name = title[0] != '\0' ? title : generated->stem};
	gb_page_of_stem(&page, generated->stem);
	if (page.size == 0 && shown_on != NULL)
		gb_buf_puts(&page, shown_on);
	GB_TRY(keep(&out->page, generated, &page));
	if ((family == GB_FAMILY_DIRECTORIES && out->page[0] != '\0') ||
	    (family == GB_FAMILY_FILES && shown_on != NULL))
		return complete_root(out, site, family, err);
	if (family == GB_FAMILY_FILES)
		return lengthen_path(out, generated);
	if (family == GB_FAMILY_CLASSES || family == GB_FAMILY_FUNCTIONS) {
		GB_TRY(qualify(&out->name, generated, out->name, out->page));
		return find_home(out, site, generated, err);
	}
	if (family == GB_FAMILY_OTHER && (strlen(title) == 1 || is_made_up(title)))
		out->name = generated->stem;
	return GB_OK;
}
