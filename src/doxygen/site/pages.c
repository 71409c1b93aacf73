/*
 * The pages are often not valid XML, so they are only searched: for the title, a table heading or
 * Doxygen's version.
 */
#include "doxygen/site/pages.h"

#include "doxygen/names.h"
#include "doxygen/read/formats.h"
#include "doxygen/site/short_names.h"
#include "util/path.h"
#include "util/text.h"

#include <ctype.h>
#include <stdio.h>
#include <xxhash.h>

static uint64_t hash_of_links(const gb_graph_file *parsed)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < parsed->shapes.count; i++) {
		const gb_shape *shape = &parsed->shapes.items[i];

		if (shape->type == GB_SHAPE_NODE && shape->href[0] != '\0')
			sum += XXH3_64bits(shape->href, strlen(shape->href));
	}
	return sum;
}

/* DOT text that an earlier run left behind does not have the links of the map beside it. */
static int is_stale(bool *out, gb_site *site, uint32_t graph, const gb_graph_file *dot,
                    gb_error *err)
{
	const gb_graph_file *map;

	GB_TRY(gb_site_graph_file(&map, site, graph, GB_FILE_MAP, err));
	*out = map != NULL && map->state == GB_GRAPH_FILE_READ &&
	       site->graphs.items[graph].named_kind != GB_DOXYGEN_OTHER &&
	       hash_of_links(map) != hash_of_links(dot);
	return GB_OK;
}

int gb_site_best_file(const gb_graph_file **out, gb_site *site, uint32_t graph, gb_error *err)
{
	static const gb_graph_file picture = {.state = GB_GRAPH_FILE_BROKEN,
	                                      .problem = "a picture without its map",
	                                      .title = "",
	                                      .graphviz = ""};

	*out = NULL;
	for (gb_file_role role = 0; role <= GB_FILE_MAP; role++) {
		const gb_graph_file *parsed;
		bool stale = false;

		GB_TRY(gb_site_graph_file(&parsed, site, graph, role, err));
		if (parsed == NULL)
			continue;
		if (parsed->state == GB_GRAPH_FILE_READ && role == GB_FILE_DOT)
			GB_TRY(is_stale(&stale, site, graph, parsed, err));
		if (parsed->state == GB_GRAPH_FILE_READ && !stale) {
			*out = parsed;
			break;
		}
		if (*out == NULL)
			*out = parsed;
	}
	if (*out == NULL)
		*out = &picture;
	return GB_OK;
}

int gb_site_remember(gb_site *site, gb_id_map *index, const char *key, const char *text)
{
	if (text != NULL)
		GB_TRY(GB_ALLOCATED(text = gb_arena_strdup(&site->arena, text)));
	GB_TRY(GB_PUSH(&site->texts, text));
	return gb_id_map_put(index, key, strlen(key), (uint32_t)site->texts.count - 1);
}

const char *gb_site_recall(const gb_site *site, const gb_id_map *index, const char *key)
{
	const uint32_t text = gb_id_map_get(index, key, strlen(key));

	return text < site->texts.count ? site->texts.items[text] : NULL;
}

/* Appends the text of the next element that starts with `tag`, and returns what follows it. */
static const char *put_element_text(gb_buf *out, const char *html, const char *tag)
{
	const char *start = strstr(html, tag);
	const char *end;

	if (start == NULL || (start = strchr(start, '>')) == NULL)
		return "";
	end = start + strcspn(start, "<");
	for (const char *at = start + 1; at < end;)
		at = gb_put_entity_or_byte(out, at);
	return end;
}

/* The path in "Project: src/a.h File Reference"; in other languages, the word that ends in `base`.
 */
static const char *path_in_title(char *title, const char *base)
{
	static const char *const endings[] = {" File Reference",
	                                      " Source File",
	                                      " Directory Reference",
	                                      " Class Reference",
	                                      " Struct Reference",
	                                      " Union Reference",
	                                      " Interface Reference",
	                                      " Class Template Reference",
	                                      " Struct Template Reference",
	                                      " Union Template Reference"};
	char *found;

	for (size_t i = 0; i < GB_COUNT_OF(endings); i++) {
		if (!gb_ends_with(title, endings[i]))
			continue;
		title[strlen(title) - strlen(endings[i])] = '\0';
		while ((found = strstr(title, ": ")) != NULL)
			title = found + 2;
		return title;
	}
	if (base[0] == '\0' || (found = strstr(title, base)) == NULL)
		return NULL;
	found[strlen(base)] = '\0';
	while (found > title && found[-1] != ' ')
		found--;
	return found;
}

static int remember_page_title(gb_site *site, const char *page, gb_error *err)
{
	gb_buf html = {0};
	gb_buf title = {0};
	gb_buf decoded = {0};
	const char *path = NULL;
	int rc;

	GB_STEP(gb_site_read_page(&html, site, page, "", err));
	if (html.size == 0)
		GB_STEP(gb_site_read_page(&html, site, page, "_source", err));
	put_element_text(&title, gb_buf_text(&html), "<title");
	gb_page_name_decode(&decoded, page);
	GB_STEP(title.failed || decoded.failed ? GB_ENOMEM : GB_OK);
	if (title.size > 0)
		path = path_in_title(title.data, gb_path_basename(gb_buf_text(&decoded)));
	if (path != NULL && path[0] != '\0')
		GB_STEP(gb_site_remember(site, &site->name_of_page, page, path));
done:
	gb_buf_release(&html);
	gb_buf_release(&title);
	gb_buf_release(&decoded);
	return rc;
}

/* The graph's title, from a file that is parsed already or else from the small map. */
static int title_of_graph(const char **out, gb_site *site, uint32_t graph, gb_error *err)
{
	const uint32_t svg = site->graphs.items[graph].files[GB_FILE_SVG];
	const gb_graph_file *parsed = NULL;

	if (svg == GB_NONE || site->files.items[svg].held == GB_NONE)
		GB_TRY(gb_site_graph_file(&parsed, site, graph, GB_FILE_MAP, err));
	if (parsed == NULL || parsed->state != GB_GRAPH_FILE_READ || parsed->title[0] == '\0')
		GB_TRY(gb_site_best_file(&parsed, site, graph, err));
	*out = parsed->state == GB_GRAPH_FILE_READ && parsed->title[0] != '\0' ? parsed->title : NULL;
	return GB_OK;
}

static int remember_graph_title(gb_site *site, const char *page, const char *suffix, gb_error *err)
{
	gb_buf stem = {0};
	const char *title = NULL;
	char *anchor;
	uint32_t graph;
	int rc;

	gb_buf_printf(&stem, "%s%s", page, suffix);
	GB_STEP(gb_buf_status(&stem));
	if ((anchor = strchr(stem.data, '#')) != NULL)
		*anchor = '_';
	graph = gb_site_find_stem(site, stem.data);
	if (graph != GB_NONE)
		GB_STEP(title_of_graph(&title, site, graph, err));
	if (title != NULL)
		GB_STEP(gb_site_remember(site, &site->name_of_page, page, title));
done:
	gb_buf_release(&stem);
	return rc;
}

static int remember_labels_of(gb_site *site, const gb_graph_file *parsed, gb_buf *page)
{
	for (size_t i = 0; i < parsed->shapes.count; i++) {
		const gb_shape *shape = &parsed->shapes.items[i];

		gb_buf_truncate(page, 0);
		gb_page_of_link(page, shape->href);
		GB_TRY(gb_buf_status(page));
		if (shape->type == GB_SHAPE_NODE && page->size > 0 && shape->label[0] != '\0' &&
		    gb_site_recall(site, &site->label_of_page, page->data) == NULL)
			GB_TRY(gb_site_remember(site, &site->label_of_page, page->data, shape->label));
	}
	return GB_OK;
}

/* In an included-by graph every label is a whole path. */
static int learn_labels(gb_site *site, gb_error *err)
{
	gb_ids graphs = {0};
	gb_buf page = {0};
	int rc;

	GB_STEP(gb_site_preload_kind(&graphs, site, GB_DOXYGEN_INCLUDED_BY, err));
	for (size_t i = 0; i < graphs.count; i++) {
		const gb_graph_file *parsed;
		bool leftover;

		GB_STEP(gb_site_is_leftover(&leftover, site, graphs.items[i], err));
		GB_STEP(gb_site_best_file(&parsed, site, graphs.items[i], err));
		if (!leftover && gb_kind_of_content(parsed, site->graphs.items[graphs.items[i]].stem) ==
		                     GB_DOXYGEN_INCLUDED_BY)
			GB_STEP(remember_labels_of(site, parsed, &page));
	}
	site->labels_known = true;
done:
	GB_RELEASE(&graphs);
	gb_buf_release(&page);
	return rc;
}

/* The links above a page, which lead through its directories: "src/io". */
static void put_trail(gb_buf *out, const char *html)
{
	static const char mark[] = "<li class=\"navelem\">";

	for (const char *at = html; (at = strstr(at, mark)) != NULL;) {
		const char *page;

		at += strlen(mark);
		page = memmem(at, strcspn(at, ">"), "dir_", strlen("dir_"));
		if (page == NULL || !gb_is_directory_page(page))
			continue;
		gb_buf_puts(out, out->size > 0 ? "/" : "");
		put_element_text(out, at, "<a ");
	}
}

/*
 * With FULL_PATH_NAMES = NO a title has only the last part of a path. A directory gets the rest
 * always, since its edges mean little without it; a file only where it has a namesake.
 */
static int complete_path(gb_site *site, gb_family family, const char *page, gb_error *err)
{
	const uint32_t text = gb_id_map_get(&site->name_of_page, page, strlen(page));
	const char *name = site->texts.items[text];
	bool wanted = family == GB_FAMILY_DIRECTORIES;
	gb_buf html = {0};
	gb_buf path = {0};
	int rc;

	if (name == NULL)
		return GB_OK;
	site->titles_have_paths |= wanted && strchr(name, '/') != NULL;
	/* Then this is a topmost directory, and its page would say no more. */
	if (strchr(name, '/') != NULL ||
	    (wanted && site->titles_have_paths && strcmp(gb_directory_page_name(name).text, page) == 0))
		return GB_OK;
	if (family == GB_FAMILY_FILES && !gb_page_is_stable(page))
		GB_TRY(gb_site_lists_namesakes(&wanted, site, name, err));
	if (!wanted)
		return GB_OK;
	GB_STEP(gb_site_read_page(&html, site, page, "", err));
	if (html.size == 0)
		GB_STEP(gb_site_read_page(&html, site, page, "_source", err));
	put_trail(&path, gb_buf_text(&html));
	if (family == GB_FAMILY_FILES && path.size > 0)
		gb_buf_printf(&path, "/%s", name);
	if (strcmp(gb_path_basename(gb_buf_text(&path)), name) == 0)
		rc = GB_ALLOCATED(site->texts.items[text] = gb_arena_take(&site->arena, &path));
done:
	gb_buf_release(&html);
	gb_buf_release(&path);
	return rc;
}

/* For a title in another language than English. */
static int remember_short_page(gb_site *site, const char *page, gb_error *err)
{
	const char *title = NULL;
	uint32_t graph;

	GB_TRY(gb_site_graph_of_short_page(&graph, site, page, err));
	if (graph != GB_NONE)
		GB_TRY(title_of_graph(&title, site, graph, err));
	return title != NULL ? gb_site_remember(site, &site->name_of_page, page, title) : GB_OK;
}

static bool has_looked_up(const gb_site *site, const char *page)
{
	return gb_id_map_get(&site->name_of_page, page, strlen(page)) != GB_NONE;
}

static int look_up(gb_site *site, gb_family family, const char *page, gb_error *err)
{
	static const char *const suffixes[GB_FAMILIES][2] = {
	    [GB_FAMILY_DIRECTORIES] = {"_dep"},
	    [GB_FAMILY_FILES] = {"__incl", "__dep__incl"},
	    [GB_FAMILY_FUNCTIONS] = {"_cgraph", "_icgraph"}};

	for (size_t i = 0; i < 2 && suffixes[family][i] != NULL && !has_looked_up(site, page); i++)
		GB_TRY(remember_graph_title(site, page, suffixes[family][i], err));
	if (!has_looked_up(site, page) && family != GB_FAMILY_FUNCTIONS)
		GB_TRY(remember_page_title(site, page, err));
	if (!has_looked_up(site, page) && family != GB_FAMILY_FUNCTIONS && !gb_page_is_stable(page))
		GB_TRY(remember_short_page(site, page, err));
	if (has_looked_up(site, page))
		return complete_path(site, family, page, err);
	if (family == GB_FAMILY_FILES && !site->labels_known)
		GB_TRY(learn_labels(site, err));
	return gb_site_remember(site, &site->name_of_page, page,
	                        gb_site_recall(site, &site->label_of_page, page));
}

int gb_site_name_of_page(const char **out, gb_site *site, gb_family family, const char *page,
                         gb_error *err)
{
	if (!has_looked_up(site, page))
		GB_TRY(look_up(site, family, page, err));
	*out = gb_site_recall(site, &site->name_of_page, page);
	return GB_OK;
}

int gb_site_edge_headings(gb_buf out[2], gb_site *site, const char *page, gb_error *err)
{
	gb_buf html = {0};
	const int rc = gb_site_read_page(&html, site, page, "", err);
	const char *at = gb_buf_text(&html);

	for (size_t i = 0; i < 2; i++) {
		gb_buf_truncate(&out[i], 0);
		at = put_element_text(&out[i], at, "<th class=\"dirtab\"");
	}
	gb_buf_release(&html);
	return out[0].failed || out[1].failed ? GB_ENOMEM : rc;
}

bool gb_site_has_pages(const gb_site *site)
{
	/* Every Doxygen site has it, and few others with graphs do. */
	return gb_site_has_page(site, "graph_legend") || gb_site_has_page(site, "files");
}

bool gb_site_has_page(const gb_site *site, const char *page)
{
	char source[256];
	const int size = (int)strcspn(page, "#");

	snprintf(source, sizeof source, "%.*s_source", size, page);
	return gb_id_map_get(&site->file_of_page, page, (size_t)size) != GB_NONE ||
	       gb_id_map_get(&site->file_of_page, source, strlen(source)) != GB_NONE;
}

bool gb_site_has_undocumented_files(const gb_site *site)
{
	const gb_table *pages = &site->file_of_page.keys;

	for (uint32_t id = 0; id < gb_table_count(pages); id++) {
		const char *page = gb_table_key(pages, id);

		if (gb_ends_with(page, "_source") &&
		    gb_table_find(pages, page, strlen(page) - strlen("_source")) == GB_NONE)
			return true;
	}
	return false;
}

int gb_site_lists_page(bool *out, gb_site *site, const char *page, gb_error *err)
{
	gb_buf html = {0};
	const int rc = gb_site_read_page(&html, site, "files", "", err);

	*out = page[0] != '\0' && strstr(gb_buf_text(&html), page) != NULL;
	gb_buf_release(&html);
	return rc;
}

int gb_site_omits_class(bool *out, gb_site *site, const char *page, gb_error *err)
{
	gb_buf html = {0};
	const int rc = gb_site_read_page(&html, site, "annotated", "", err);
	const char *at = gb_buf_text(&html);

	*out = strstr(at, "class=\"el\"") != NULL;
	for (; *out && (at = strstr(at, page)) != NULL; at++)
		*out = at[strlen(page)] != '.';
	gb_buf_release(&html);
	return rc;
}

int gb_site_listed_includes(uint32_t *out, gb_site *site, const char *page, gb_error *err)
{
	gb_buf html = {0};
	const int rc = gb_site_read_page(&html, site, page, "", err);

	*out = html.size > 0 ? 0 : GB_NONE;
	for (const char *at = gb_buf_text(&html); (at = strstr(at, "<code>#i")) != NULL; at++)
		++*out;
	gb_buf_release(&html);
	return rc;
}

int gb_site_page_lacks(bool *out, gb_site *site, const char *page, uint32_t graph, gb_error *err)
{
	gb_buf html = {0};
	const int rc = gb_site_read_page(&html, site, page, "", err);

	*out = html.size > 0 && strstr(html.data, gb_site_stem(site, graph)) == NULL;
	gb_buf_release(&html);
	return rc;
}

static int find_version(gb_site *site, const char *html)
{
	static const char *const marks[] = {"<!-- Generated by Doxygen ", "content=\"Doxygen "};

	for (size_t i = 0; i < GB_COUNT_OF(marks); i++) {
		const char *at = strstr(html, marks[i]);

		if (at == NULL || !isdigit((unsigned char)*(at += strlen(marks[i]))))
			continue;
		site->doxygen_version = gb_arena_copy(&site->arena, at, strspn(at, "0123456789."));
		return GB_ALLOCATED(site->doxygen_version);
	}
	return GB_OK;
}

int gb_site_doxygen_version(const char **out, gb_site *site, gb_error *err)
{
	static const char *const pages[] = {"index", "graph_legend", "files", "annotated"};
	gb_buf html = {0};
	int rc = GB_OK;

	for (size_t i = 0; site->doxygen_version == NULL && i < GB_COUNT_OF(pages); i++) {
		GB_STEP(gb_site_read_page(&html, site, pages[i], "", err));
		GB_STEP(find_version(site, gb_buf_text(&html)));
	}
	if (site->doxygen_version == NULL)
		site->doxygen_version = "";
	*out = site->doxygen_version;
done:
	gb_buf_release(&html);
	return rc;
}

int gb_site_version(gb_doxygen_version *out, gb_site *site, gb_error *err)
{
	const char *text;

	GB_TRY(gb_site_doxygen_version(&text, site, err));
	gb_doxygen_version_parse(out, text);
	return GB_OK;
}

static int raise_to_folder(gb_doxygen_version *newest, gb_site_cache *cache,
                           const gb_commit *commit, const char *folder, gb_error *err)
{
	gb_doxygen_version version = 0;
	gb_site *site = NULL;
	int rc;

	GB_TRY(gb_site_open(&site, cache, &commit->tree, folder, err));
	rc = gb_site_version(&version, site, err);
	*newest = GB_MAX(*newest, version);
	gb_site_free(site);
	return rc;
}

int gb_committed_version(gb_doxygen_version *out, gb_repo *repo, const gb_commit *commit,
                         const gb_listing *listing, gb_error *err)
{
	gb_site_cache *cache = NULL;
	gb_table folders = {0};
	int rc;

	GB_STEP(gb_site_cache_new(&cache, repo, gb_repo_runtime(repo)));
	for (uint32_t id = 0; id < gb_table_count(&listing->paths); id++) {
		const char *path = gb_table_key(&listing->paths, id);
		uint32_t folder;

		if (gb_is_dependency_graph_path(path))
			GB_STEP(gb_table_add(&folder, &folders, path, gb_site_folder_size(path)));
	}
	for (uint32_t id = 0; id < gb_table_count(&folders); id++)
		GB_STEP(raise_to_folder(out, cache, commit, gb_table_key(&folders, id), err));
done:
	gb_table_release(&folders);
	gb_site_cache_free(cache);
	return rc;
}
