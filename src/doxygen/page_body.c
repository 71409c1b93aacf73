/*
 * Cuts a page down to its body, as bytes. Doxygen's comments say where the header ends and the
 * footer starts, which also holds for a project's own ones, whose tags need not balance. Of the
 * tags between them, links are dropped, and the others keep only their class and id.
 */
#include "doxygen/page_text.h"

#include "doxygen/annotation.h"
#include "doxygen/graph_file.h"
#include "util/portable.h"
#include "util/table.h"
#include "util/text.h"

#include <ctype.h>
#include <string.h>
#include <xxhash.h>

static const char *find(const char *from, const char *end, const char *text)
{
	return memmem(from, (size_t)(end - from), text, strlen(text));
}

static const char *find_or_end(const char *from, const char *end, const char *text)
{
	const char *found = find(from, end, text);

	return found != NULL ? found : end;
}

static void put_span(gb_buf *out, const char *from, const char *end)
{
	gb_buf_add(out, from, (size_t)(end - from));
}

/* From "<title>Project: Shape Class Reference</title>". */
static void put_title(gb_buf *out, const char *from, const char *end)
{
	const char *colon;

	if ((from = find(from, end, "<title>")) == NULL)
		return;
	from += strlen("<title>");
	end = find_or_end(from, end, "<");
	while ((colon = find(from, end, ": ")) != NULL)
		from = colon + 2;
	put_span(out, from, end);
}

/* A heading may say more than the title: "Shape Member List". */
static void complete_title(gb_buf *title, const char *from, const char *end)
{
	static const char mark[] = "<div class=\"title\">";

	if (title->size == 0 || (from = find(from, end, mark)) == NULL)
		return;
	from += strlen(mark);
	end = find_or_end(from, end, "<");
	if ((size_t)(end - from) > title->size &&
	    memcmp(end - title->size, title->data, title->size) == 0) {
		gb_buf_truncate(title, 0);
		put_span(title, from, end);
	}
}

/* Whether it links to a line of a listing: a_8h_source.html#l00013. */
static bool links_to_line(const gb_markup_tag *tag)
{
	gb_markup_attribute link;
	const char *at;

	if (!gb_markup_find_attribute(&link, tag, "href"))
		return false;
	for (at = link.value_end; at > link.value && isdigit((unsigned char)at[-1]);)
		at--;
	return link.value_end - at >= 5 && at - link.value >= 2 && memcmp(at - 2, "#l", 2) == 0;
}

/* Where the text goes on after a link's tag. A line's number and a lone "More..." are left out. */
static const char *after_link(const gb_markup_tag *tag, const char *end)
{
	const char *at = tag->end;

	if (gb_span_starts_with(at, end, "More...</a>"))
		return at + strlen("More...");
	while (at < end && isdigit((unsigned char)*at))
		at++;
	return at > tag->end && links_to_line(tag) ? at : tag->end;
}

/* Drops the elements that a listing has for each line and name; NULL if it is none of them. */
static const char *after_listing_part(const gb_markup_tag *tag, const char *end)
{
	static const char *const parts[][2] = {{"<span class=\"lineno\">", "</span>"},
	                                       {"<div class=\"ttc\"", "</div></div>"},
	                                       {"<script", "</script>"},
	                                       {"<style", "</style>"}};

	for (size_t i = 0; i < GB_COUNT_OF(parts); i++) {
		const char *closing;

		if (tag->start[1] != parts[i][0][1] || tag->type != GB_TAG_START ||
		    !gb_span_starts_with(tag->start, end, parts[i][0]))
			continue;
		closing = find(tag->end, end, parts[i][1]);
		return closing != NULL ? closing + strlen(parts[i][1]) : end;
	}
	return NULL;
}

static bool is_inherited(const gb_markup_attribute *classes)
{
	return (gb_span_starts_with(classes->value, classes->value_end, "mem") ||
	        gb_span_starts_with(classes->value, classes->value_end, "inherit_header")) &&
	       find(classes->value, classes->value_end, " ") != NULL;
}

static void put_tag(gb_buf *out, const gb_markup_tag *tag)
{
	gb_markup_attribute attribute;

	put_span(out, tag->start, tag->name_end);
	/* A row's first class holds an anchor. Only an inherited member's row has a second. */
	if (gb_markup_find_attribute(&attribute, tag, "class")) {
		if (tag->name[0] != 't')
			put_span(out, attribute.start, attribute.value_end + 1);
		else if (gb_markup_tag_is(tag, "tr") && is_inherited(&attribute))
			gb_buf_puts(out, " class=\"inherited\"");
	}
	if (gb_markup_tag_is(tag, "div") && gb_markup_find_attribute(&attribute, tag, "id") &&
	    !gb_span_starts_with(attribute.value, attribute.value_end, "fold"))
		put_span(out, attribute.start, attribute.value_end + 1);
	gb_buf_puts(out, tag->type == GB_TAG_EMPTY ? "/>" : ">");
}

static void put_body(gb_buf *out, const char *at, const char *end)
{
	gb_markup_tag tag;

	while (gb_markup_next_tag(&tag, at, end)) {
		put_span(out, at, tag.start);
		if (tag.name == tag.name_end || !isalpha((unsigned char)*tag.name)) {
			gb_buf_puts(out, "&lt;");
			at = tag.start + 1;
		} else if (gb_markup_tag_is(&tag, "a")) {
			at = after_link(&tag, end);
		} else if ((at = after_listing_part(&tag, end)) == NULL) {
			at = tag.end;
			if (!gb_markup_tag_is(&tag, "area"))
				put_tag(out, &tag);
		}
	}
	put_span(out, at, end);
}

static const char *problem_of(const char *text, size_t size)
{
	const char *end = text + size;

	if (gb_span_starts_with(text, end, "version https://git-lfs"))
		return "a Git LFS pointer";
	if (memchr(text, '\0', size) != NULL)
		return "a binary file";
	if (memchr(text, '<', size) == NULL)
		return size == 0 ? "an empty file" : "not HTML";
	if (gb_span_starts_with(text, end, "<<<<<<< ") || find(text, end, "\n<<<<<<< ") != NULL)
		return "a file with merge-conflict markers";
	return NULL;
}

static void find_parts(gb_page_text *page, const char *text, const char *end)
{
	static const char mark[] = "<!-- Generated by Doxygen ";
	const char *start = find(text, end, mark);

	put_title(&page->title, text, start != NULL ? start : end);
	page->start = start != NULL ? start : text;
	page->end = end;
	if (start == NULL)
		return;
	complete_title(&page->title, start, end);
	start += strlen(mark);
	for (size_t i = 0; i + 1 < sizeof page->doxygen && start < end && *start != ' '; i++)
		page->doxygen[i] = *start++;
	if ((page->end = find(start, end, "<!-- contents -->")) == NULL &&
	    (page->end = find(start, end, "<!-- start footer part -->")) == NULL &&
	    (page->end = find(start, end, "</body>")) == NULL) {
		page->problem = "a page that is cut off";
		page->end = page->start;
	}
}

int gb_page_text_open(gb_page_text *page, const char *bytes, size_t size)
{
	gb_buf_truncate(&page->title, 0);
	gb_buf_truncate(&page->decoded, 0);
	memset(page->doxygen, 0, sizeof page->doxygen);
	page->start = page->end = "";
	page->problem = "a file past the limit of 64 MiB";
	if (size >= GB_MAX_GRAPH_FILE_SIZE)
		return GB_OK;
	GB_TRY(gb_text_decode(&bytes, &size, &page->decoded));
	if ((page->problem = problem_of(bytes, size)) == NULL)
		find_parts(page, bytes, bytes + size);
	return gb_buf_status(&page->title);
}

int gb_page_text_simplify(gb_page_text *page)
{
	gb_buf_truncate(&page->body, 0);
	put_body(&page->body, page->start, page->end);
	return gb_buf_status(&page->body);
}

/*
 * Doxygen starts each row, paragraph, member and line of a listing on a line of its own. What
 * follows up to the next one is a piece, whose text does not depend on the pieces around it.
 */
typedef struct piece {
	const char *start;
	const char *end;
	size_t size; /* in the body, if it is there */
	uint32_t id; /* only pieces that say the same share one */
	bool is_shared;
} piece;

typedef GB_ARRAY(piece) piece_list;

static bool starts_piece(const char *at, const char *end)
{
	return gb_span_starts_with(at, end, "<div class=\"")
	           ? gb_span_starts_with(at, end, "<div class=\"line\"") ||
	                 gb_span_starts_with(at, end, "<div class=\"ttc\"") ||
	                 gb_span_starts_with(at, end, "<div class=\"memitem\"") ||
	                 gb_span_starts_with(at, end, "<div class=\"dynheader\"")
	           : gb_span_starts_with(at, end, "<tr") || gb_span_starts_with(at, end, "<p>") ||
	                 gb_span_starts_with(at, end, "<p ") || gb_span_starts_with(at, end, "<li>");
}

static int number_piece(piece *out, gb_table *ids, const char *bytes, size_t size)
{
	const uint64_t hash = XXH3_64bits(bytes, size);

	return gb_table_add(&out->id, ids, &hash, sizeof hash);
}

static int add_piece(piece_list *out, gb_table *ids, const char *start, const char *end)
{
	static const char number[] = "<span class=\"lineno\">";
	const char *from = start;
	piece next = {.start = start, .end = end};

	if (gb_span_starts_with(start, end, "<div class=\"ttc\"")) {
		from = find_or_end(start, end, "</div></div>");
		if (end - from <= (ptrdiff_t)strlen("</div></div>\r\n"))
			return GB_OK;
	} else if (gb_span_starts_with(start, end, "<div class=\"line\"")) {
		const char *found = find(start, start + GB_MIN(end - start, 80), number);

		if (found != NULL)
			from = find_or_end(found, end, "</span>");
	}
	GB_TRY(number_piece(&next, ids, from, (size_t)(end - from)));
	return GB_PUSH(out, next);
}

static int split(piece_list *out, gb_table *ids, const gb_page_text *page)
{
	const char *start = page->start;

	for (const char *at = start; (at = memchr(at, '\n', (size_t)(page->end - at))) != NULL;) {
		/* Another tool's pages may hide a whole list, which its pieces would not tell. */
		if (!starts_piece(++at, page->end) || page->doxygen[0] == '\0')
			continue;
		GB_TRY(add_piece(out, ids, start, at));
		start = at;
	}
	return add_piece(out, ids, start, page->end);
}

/* Marks the pieces of each side that the other has as often. */
static int mark_shared(piece_list pieces[2], const gb_table *ids)
{
	uint32_t(*uses)[2] = gb_calloc(gb_table_count(ids), sizeof *uses);

	GB_TRY(GB_ALLOCATED(uses));
	for (size_t side = 0; side < 2; side++)
		for (size_t i = 0; i < pieces[side].count; i++)
			uses[pieces[side].items[i].id][side]++;
	for (size_t side = 0; side < 2; side++) {
		for (size_t i = 0; i < pieces[side].count; i++) {
			piece *next = &pieces[side].items[i];

			next->is_shared = uses[next->id][1 - side] > 0;
			uses[next->id][1 - side] -= next->is_shared;
		}
	}
	free(uses);
	return GB_OK;
}

/* Simplifies the pieces that are not shared, and numbers them again by the result. */
static int put_pieces(gb_buf *body, piece_list *pieces, gb_table *ids)
{
	gb_buf_truncate(body, 0);
	for (size_t i = 0; i < pieces->count; i++) {
		piece *next = &pieces->items[i];
		const size_t start = body->size;

		if (next->is_shared)
			continue;
		put_body(body, next->start, next->end);
		next->size = body->size - start;
		GB_TRY(number_piece(next, ids, gb_buf_text(body) + start, next->size));
	}
	return gb_buf_status(body);
}

static void drop_shared(gb_buf *body, const piece_list *pieces)
{
	size_t kept = 0;

	for (size_t i = 0, at = 0; i < pieces->count; at += pieces->items[i++].size) {
		if (pieces->items[i].is_shared || pieces->items[i].size == 0)
			continue;
		memmove(body->data + kept, body->data + at, pieces->items[i].size);
		kept += pieces->items[i].size;
	}
	gb_buf_truncate(body, kept);
}

int gb_page_text_simplify_differences(gb_page_text pages[2])
{
	piece_list pieces[2] = {{0}};
	gb_table ids = {0};
	int rc;

	for (size_t side = 0; side < 2; side++)
		GB_STEP(split(&pieces[side], &ids, &pages[side]));
	GB_STEP(mark_shared(pieces, &ids));
	for (size_t side = 0; side < 2; side++)
		GB_STEP(put_pieces(&pages[side].body, &pieces[side], &ids));
	GB_STEP(mark_shared(pieces, &ids));
	for (size_t side = 0; side < 2; side++)
		drop_shared(&pages[side].body, &pieces[side]);
	rc = pieces[0].count == pieces[1].count;
	for (size_t i = 0; rc > 0 && i < pieces[0].count; i++)
		rc = pieces[0].items[i].id == pieces[1].items[i].id;
done:
	GB_RELEASE(&pieces[0]);
	GB_RELEASE(&pieces[1]);
	gb_table_release(&ids);
	return rc;
}

void gb_page_text_release(gb_page_text *page)
{
	gb_buf_release(&page->title);
	gb_buf_release(&page->decoded);
	gb_buf_release(&page->body);
	gb_buf_release(&page->lines);
}
