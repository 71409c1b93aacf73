#include "commands/review/pages_output.h"

#include "util/path.h"
#include "util/text.h"

#include <string.h>

enum {
	MOST_UNFOLDED = 12
};

/* The key in JSON, and the words for one and for several. */
static const struct {
	const char *key;
	const char *one;
	const char *many;
} parts[GB_PARTS] = {
    [GB_PART_PAGE] = {.key = "pages"},
    [GB_PART_GRAPH] = {.key = "graphs"},
    [GB_PART_SEARCH] = {"search", "search file", "search files"},
    [GB_PART_SCRIPT] = {"scripts", "script", "scripts"},
    [GB_PART_STYLE] = {"styles", "style sheet", "style sheets"},
    [GB_PART_IMAGE] = {"images", "image", "images"},
    [GB_PART_OTHER] = {"other", "other file", "other files"},
    [GB_PART_OUTSIDE] = {"outside", "file outside the site", "files outside the site"}};

/* Pages with the same excerpt, such as all that inherit a member, are shown as one. */
typedef struct page_group {
	const gb_reviewed_page *first;
	size_t count;
} page_group;

typedef GB_ARRAY(page_group) page_groups;

/* 0 for documentation, 1 for a listing of sources, 2 for an index, which repeats other pages. */
static int rank_of(const gb_reviewed_page *page)
{
	const char *name = gb_path_basename(page->path);

	if (gb_is_index_page(name) || gb_starts_with(name, "dir_") ||
	    strstr(name, "-members.") != NULL || gb_ends_with(page->title, "Member List"))
		return 2;
	return strstr(name, "_source.") != NULL;
}

static size_t changed_lines(const page_group *group)
{
	return group->count * (group->first->excerpt.counts[0] + group->first->excerpt.counts[1]);
}

static int compare_groups(const void *left, const void *right)
{
	const page_group *a = left;
	const page_group *b = right;

	if (rank_of(a->first) != rank_of(b->first))
		return GB_COMPARE(rank_of(a->first), rank_of(b->first));
	return changed_lines(a) != changed_lines(b) ? GB_COMPARE(changed_lines(b), changed_lines(a))
	                                            : GB_COMPARE(a->first, b->first);
}

static int group_pages(page_groups *out, const gb_page_review *review, gb_review_status status,
                       bool join)
{
	gb_table excerpts = {0};
	gb_buf key = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < review->pages.count; i++) {
		const gb_reviewed_page *page = &review->pages.items[i];
		uint32_t id = (uint32_t)out->count;

		if (page->status != status)
			continue;
		gb_buf_truncate(&key, 0);
		for (size_t side = 0; side < 2; side++) {
			gb_buf_printf(&key, "%zu\n", page->excerpt.counts[side]);
			for (size_t j = 0; j < GB_EXCERPT_LINES && page->excerpt.lines[side][j] != NULL; j++)
				gb_buf_printf(&key, "%s\n", page->excerpt.lines[side][j]);
		}
		GB_STEP(gb_buf_status(&key));
		if (join && status == GB_REVIEW_CHANGED)
			GB_STEP(gb_table_add(&id, &excerpts, key.data, key.size));
		if (id >= out->count)
			GB_STEP(GB_PUSH(out, (page_group){page, 0}));
		if (rank_of(page) < rank_of(out->items[id].first))
			out->items[id].first = page;
		out->items[id].count++;
	}
	GB_SORT(out, compare_groups);
done:
	gb_table_release(&excerpts);
	gb_buf_release(&key);
	return rc;
}

static void add_excerpt(gb_document *doc, const gb_excerpt *excerpt, size_t most_lines)
{
	static const gb_style colors[] = {GB_STYLE_REMOVED, GB_STYLE_ADDED};

	if (excerpt->only_moved) {
		gb_doc_item(doc, 6, GB_STYLE_PLAIN, "first at `%s`", excerpt->lines[1][0]);
		return;
	}
	for (size_t side = 0; side < 2; side++) {
		const bool is_alone = excerpt->counts[1 - side] == 0;
		const size_t most = GB_MIN(is_alone ? 2 * most_lines : most_lines, GB_EXCERPT_LINES);

		for (size_t i = 0; i < most && excerpt->lines[side][i] != NULL; i++) {
			gb_doc_signed_item(doc, 6, "-+"[side]);
			gb_doc_add(doc, gb_doc_is_text(doc) ? colors[side] : GB_STYLE_PLAIN, "`%s`",
			           excerpt->lines[side][i]);
		}
	}
}

static void add_size(gb_document *doc, const page_group *group)
{
	const size_t *counts = group->first->excerpt.counts;

	if (group->first->excerpt.only_moved)
		gb_doc_add(doc, GB_STYLE_FAINT, ", lines in another order");
	else if (counts[0] + counts[1] > 2)
		gb_doc_add(doc, GB_STYLE_FAINT, ", lines: +%zu -%zu", counts[1], counts[0]);
	if (group->count > 1)
		gb_doc_add(doc, GB_STYLE_FAINT, ", and %zu page%s like it", group->count - 1,
		           gb_plural(group->count - 1));
}

static void add_group(gb_document *doc, const page_group *group, size_t most_lines)
{
	const gb_reviewed_page *page = group->first;

	gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_ITEM, .level = 2});
	if (page->title[0] != '\0')
		gb_doc_add(doc, GB_STYLE_PLAIN, "%s%s", page->title, gb_doc_is_text(doc) ? "  " : ": ");
	gb_doc_add(doc, GB_STYLE_FAINT, "`%s`", page->path);
	if (page->problem != NULL)
		gb_doc_add(doc, GB_STYLE_NOTICE, ": %s", page->problem);
	add_size(doc, group);
	add_excerpt(doc, &page->excerpt, most_lines);
}

static int add_list(gb_document *doc, const gb_page_review *review, gb_review_status status,
                    size_t most)
{
	static const char *const titles[GB_REVIEW_STATUSES] = {
	    [GB_REVIEW_CHANGED] = "Pages with changed text",
	    [GB_REVIEW_ADDED] = "Added pages",
	    [GB_REVIEW_REMOVED] = "Removed pages",
	    [GB_REVIEW_UNKNOWN] = "Pages that cannot be read"};
	page_groups groups = {0};
	const int rc = group_pages(&groups, review, status, most != SIZE_MAX);
	const size_t count = GB_MIN(groups.count, most);
	size_t shown = 0;

	if (count > 0) {
		gb_doc_begin(doc,
		             (gb_block){.kind = GB_BLOCK_HEADING,
		                        .level = doc->format == GB_AS_HTML ? 3 : 4,
		                        .fold = count > MOST_UNFOLDED ? GB_FOLD_CLOSED : GB_FOLD_OPEN});
		gb_doc_add(doc, GB_STYLE_HEADING, "%s", titles[status]);
		gb_doc_add(doc, GB_STYLE_PLAIN, ": %zu", review->totals[status]);
	}
	for (size_t i = 0; i < count; i++) {
		add_group(doc, &groups.items[i], most == SIZE_MAX ? GB_EXCERPT_LINES : 1);
		shown += groups.items[i].count;
	}
	if (count > 0 && gb_doc_more(doc, 2, review->totals[status], shown) && gb_doc_is_text(doc))
		gb_doc_add(doc, GB_STYLE_FAINT, " (--all lists them)");
	GB_RELEASE(&groups);
	return rc;
}

/* "189 pages differ: 179 noise, 10 changed" */
static void add_headline(gb_document *doc, const gb_page_review *review)
{
	const size_t count = gb_page_review_count(review);
	const char *separator = ": ";

	gb_doc_heading(doc, doc->format == GB_AS_HTML ? 2 : 4, "%zu page%s", count,
	               count == 1 ? " differs" : "s differ");
	if (review->totals[GB_REVIEW_NOISE] == count) {
		gb_doc_add(doc, GB_STYLE_PLAIN, ": only noise");
		return;
	}
	for (gb_review_status status = 0; status < GB_REVIEW_STATUSES; status++) {
		if (review->totals[status] == 0)
			continue;
		gb_doc_add(doc, GB_STYLE_PLAIN, "%s%zu %s", separator, review->totals[status],
		           gb_review_status_name(status));
		separator = ", ";
	}
}

static void add_other_files(gb_document *doc, const gb_page_review *review)
{
	const char *separator = "";
	size_t in_sites = review->files[GB_PART_PAGE] + review->files[GB_PART_GRAPH];
	size_t count = 0;

	for (gb_site_part part = GB_PART_SEARCH; part < GB_PARTS; part++) {
		count += review->files[part];
		in_sites += part != GB_PART_OUTSIDE ? review->files[part] : 0;
	}
	if (count == 0 || in_sites == 0)
		return;
	if (gb_page_review_count(review) == 0)
		gb_doc_gap(doc);
	gb_doc_paragraph(doc, GB_STYLE_FAINT, "Also different, and not read: ");
	for (gb_site_part part = GB_PART_SEARCH; part < GB_PARTS; part++) {
		if (review->files[part] == 0)
			continue;
		gb_doc_add(doc, GB_STYLE_FAINT, "%s%zu %s", separator, review->files[part],
		           review->files[part] == 1 ? parts[part].one : parts[part].many);
		separator = ", ";
	}
	gb_doc_add(doc, GB_STYLE_FAINT, ".");
}

int gb_doc_add_pages(gb_document *doc, const gb_page_review *review, size_t most)
{
	if (gb_page_review_count(review) > 0)
		add_headline(doc, review);
	add_other_files(doc, review);
	for (gb_review_status status = GB_REVIEW_CHANGED; status < GB_REVIEW_STATUSES; status++)
		GB_TRY(add_list(doc, review, status,
		                most == SIZE_MAX || status == GB_REVIEW_CHANGED ? most : most / 2));
	return GB_OK;
}

static void add_details(gb_json *json, json_t *object, const gb_reviewed_page *page)
{
	static const char *const keys[2][2] = {{"removed", "lines_removed"}, {"added", "lines_added"}};

	gb_json_set(json, object, "path", gb_json_text(page->path));
	gb_json_set(json, object, "old_path", gb_json_text(page->old_path));
	gb_json_set(json, object, "status", gb_json_text(gb_review_status_name(page->status)));
	gb_json_set(json, object, "title", gb_json_text(page->title));
	if (page->problem != NULL)
		gb_json_set(json, object, "problem", gb_json_text(page->problem));
	if (page->excerpt.only_moved)
		gb_json_set(json, object, "reordered", json_true());
	for (size_t side = 0; side < 2 && page->status == GB_REVIEW_CHANGED; side++) {
		json_t *lines = gb_json_set(json, object, keys[side][0], json_array());

		for (size_t i = 0; i < GB_MIN(GB_EXCERPT_LINES, page->excerpt.counts[side]) &&
		                   page->excerpt.lines[side][i] != NULL;
		     i++)
			gb_json_append(json, lines, gb_json_text(page->excerpt.lines[side][i]));
		gb_json_set(json, object, keys[side][1], gb_json_count(page->excerpt.counts[side]));
	}
}

void gb_json_add_pages(gb_json *json, const gb_page_review *review)
{
	json_t *pages = gb_json_set(json, json->root, "pages", json_object());
	json_t *files = gb_json_set(json, json->root, "files", json_object());
	json_t *lists[GB_REVIEW_STATUSES];
	json_t *details;

	for (gb_review_status status = 0; status < GB_REVIEW_STATUSES; status++)
		lists[status] = gb_json_set(
		    json, pages, gb_review_status_name(status),
		    status == GB_REVIEW_NOISE ? gb_json_count(review->totals[status]) : json_array());
	details = gb_json_set(json, pages, "details", json_array());
	for (size_t i = 0; i < review->pages.count; i++) {
		const gb_reviewed_page *page = &review->pages.items[i];

		gb_json_append(json, lists[page->status], gb_json_text(page->path));
		add_details(json, gb_json_append(json, details, json_object()), page);
	}
	for (gb_site_part part = 0; part < GB_PARTS; part++)
		gb_json_set(json, files, parts[part].key, gb_json_count(review->files[part]));
}
