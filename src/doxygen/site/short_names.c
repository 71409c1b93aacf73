/*
 * SHORT_NAMES numbers pages and graphs anew in each run, and Doxygen deletes nothing. So a site
 * that is written over an older one keeps graphs whose links now lead to other things. Only the
 * pages tell them apart: the lists of files and classes are always fresh, and so is all that they
 * lead to. A graph that no such page shows is a leftover.
 *
 * Doxygen takes the numbers of a page and its graphs together, so the page is looked for next to
 * the graph first, and its distance gives the kind in any language:
 *
 *   a00011 a file   a00012 includes      a00013 included by
 *   a00043 collaboration   a00044 inheritance   a00045 a class
 *
 * Old versions number all pages first. There, and to prove a leftover, every page is read.
 */
#include "doxygen/site/short_names.h"

#include <stdio.h>
#include <string.h>

enum {
	FARTHEST_GRAPH = 2
};

typedef struct short_name {
	char text[24];
} short_name;

static long number_of(const char *name)
{
	return strtol(name + 1, NULL, 10);
}

static short_name name_of(long number)
{
	short_name out;

	snprintf(out.text, sizeof out.text, "a%05ld", number);
	return out;
}

/* `target` is the value of an attribute, which ends at a quote. */
static int note_target(gb_site *site, uint32_t page, const char *target, bool is_link)
{
	gb_short_pages *known = &site->short_pages;
	const char *end = target + strcspn(target, "\"");
	const char *name = end;
	uint32_t id;
	size_t size;

	while (name > target && name[-1] != '/')
		name--;
	size = gb_short_name_size(name);
	if (size == 0 || memmem(target, (size_t)(end - target), "://", strlen("://")) != NULL)
		return GB_OK;
	if (is_link) {
		GB_TRY(gb_table_add(&id, &known->fresh, name, size));
		return GB_RESIZE(&known->is_read, gb_table_count(&known->fresh));
	}
	return page != GB_NONE ? gb_id_map_put(&known->page_of_stem, name, strcspn(name, ".\""), page)
	                       : GB_OK;
}

/* `page` is its number among the fresh ones, or GB_NONE for a list. */
static int note_targets(gb_site *site, uint32_t page, const char *html)
{
	static const char *const attributes[] = {" href=\"", " src=\"", " data=\""};

	for (size_t i = 0; i < GB_COUNT_OF(attributes); i++)
		for (const char *at = html; (at = strstr(at, attributes[i])) != NULL;)
			GB_TRY(note_target(site, page, at += strlen(attributes[i]), i == 0));
	return GB_OK;
}

static bool has_page(const gb_site *site, const char *page)
{
	return gb_id_map_get(&site->file_of_page, page, strlen(page)) != GB_NONE;
}

static int read_lists(gb_site *site, gb_error *err)
{
	/* The list of groups was renamed in 1.9.8, and the old one may have stayed behind. */
	const char *const lists[] = {"index", "annotated", "namespaces",
	                             has_page(site, "topics") ? "topics" : "modules", "files"};
	gb_short_pages *known = &site->short_pages;

	for (size_t i = 0; !known->has_read_lists && i < GB_COUNT_OF(lists); i++) {
		GB_TRY(gb_site_read_page(&known->file_list, site, lists[i], "", err));
		GB_TRY(note_targets(site, GB_NONE, gb_buf_text(&known->file_list)));
	}
	known->has_read_lists = true;
	return GB_OK;
}

static int read_fresh_page(gb_site *site, uint32_t page, gb_error *err)
{
	gb_short_pages *known = &site->short_pages;
	gb_buf html = {0};
	int rc;

	if (page == GB_NONE || known->is_read.items[page])
		return GB_OK;
	GB_STEP(gb_site_read_page(&html, site, gb_table_key(&known->fresh, page), "", err));
	GB_STEP(note_targets(site, page, gb_buf_text(&html)));
	known->is_read.items[page] = true;
done:
	gb_buf_release(&html);
	return rc;
}

static uint32_t find_fresh(const gb_site *site, long number)
{
	return gb_table_find_string(&site->short_pages.fresh, name_of(number).text);
}

static uint32_t page_that_shows(const gb_site *site, const char *stem)
{
	return gb_id_map_get(&site->short_pages.page_of_stem, stem, strlen(stem));
}

static int find_page(uint32_t *out, gb_site *site, const char *stem, gb_error *err)
{
	const long reach = stem[gb_short_name_size(stem)] == '\0' ? FARTHEST_GRAPH : 0;
	gb_short_pages *known = &site->short_pages;

	GB_TRY(read_lists(site, err));
	for (long step = -reach; step <= reach && page_that_shows(site, stem) == GB_NONE; step++)
		GB_TRY(read_fresh_page(site, find_fresh(site, number_of(stem) + step), err));
	while (known->next < gb_table_count(&known->fresh) && page_that_shows(site, stem) == GB_NONE)
		GB_TRY(read_fresh_page(site, known->next++, err));
	*out = page_that_shows(site, stem);
	return GB_OK;
}

/* As the last page does where all pages are numbered before the graphs. */
static bool ends_a_run(const gb_site *site, long page)
{
	return find_fresh(site, page - 1) != GB_NONE && find_fresh(site, page - 2) != GB_NONE;
}

/* The trees of the class hierarchy are numbered under any setting, and one page shows them all. */
static int place_tree(gb_graph_place *out, gb_site *site, const char *stem, gb_error *err)
{
	gb_buf *html = &site->short_pages.hierarchy;
	const char *at;

	if (html->size == 0)
		GB_TRY(gb_site_read_page(html, site, "inherits", "", err));
	for (at = gb_buf_text(html); (at = strstr(at, stem)) != NULL && at[strlen(stem)] != '.';)
		at++;
	out->leftover = at == NULL && strstr(gb_buf_text(html), "inherit_graph_") != NULL;
	return GB_OK;
}

int gb_site_place(gb_graph_place *out, gb_site *site, uint32_t graph, gb_error *err)
{
	/* In the middle is the graph of a group. */
	static const gb_doxygen_graph_kind kinds[2 * FARTHEST_GRAPH + 1] = {
	    GB_DOXYGEN_COLLABORATION, GB_DOXYGEN_INHERITANCE, GB_DOXYGEN_OTHER, GB_DOXYGEN_INCLUDES,
	    GB_DOXYGEN_INCLUDED_BY};
	const gb_site_entry *entry = &site->graphs.items[graph];
	uint32_t page;
	long distance;

	*out = (gb_graph_place){0};
	if (entry->named_kind == GB_DOXYGEN_HIERARCHY)
		return place_tree(out, site, entry->stem, err);
	if (gb_short_name_size(entry->stem) == 0)
		return GB_OK;
	GB_TRY(find_page(&page, site, entry->stem, err));
	if (page == GB_NONE) {
		out->leftover = has_page(site, "files") || has_page(site, "annotated");
		return GB_OK;
	}
	out->page = gb_arena_strdup(&site->arena, gb_table_key(&site->short_pages.fresh, page));
	GB_TRY(GB_ALLOCATED(out->page));
	distance = number_of(entry->stem) - number_of(out->page);
	out->kind_is_known = entry->named_kind == GB_DOXYGEN_OTHER &&
	                     labs(distance) <= FARTHEST_GRAPH &&
	                     (distance <= 0 || !ends_a_run(site, number_of(out->page)));
	if (out->kind_is_known)
		out->kind = kinds[distance + FARTHEST_GRAPH];
	return GB_OK;
}

int gb_site_is_leftover(bool *out, gb_site *site, uint32_t graph, gb_error *err)
{
	gb_graph_place placement;

	GB_TRY(gb_site_place(&placement, site, graph, err));
	*out = placement.leftover;
	return GB_OK;
}

int gb_site_graph_of_short_page(uint32_t *out, gb_site *site, const char *page, gb_error *err)
{
	uint32_t fresh;

	*out = GB_NONE;
	GB_TRY(read_lists(site, err));
	fresh = find_fresh(site, number_of(page));
	GB_TRY(read_fresh_page(site, fresh, err));
	for (long step = -FARTHEST_GRAPH; fresh != GB_NONE && *out == GB_NONE && step <= FARTHEST_GRAPH;
	     step++) {
		const short_name stem = name_of(number_of(page) + step);

		if (page_that_shows(site, stem.text) == fresh)
			*out = gb_site_find_stem(site, stem.text);
	}
	return GB_OK;
}

int gb_site_lists_namesakes(bool *out, gb_site *site, const char *name, gb_error *err)
{
	const char *list;
	unsigned count = 0;

	GB_TRY(read_lists(site, err));
	list = gb_buf_text(&site->short_pages.file_list);
	for (const char *at = list; count < 2 && *name != '\0' && (at = strstr(at, name)) != NULL; at++)
		count += at > list && (at[-1] == '>' || at[-1] == '/') && at[strlen(name)] == '<';
	*out = count > 1;
	return GB_OK;
}
