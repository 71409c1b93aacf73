/*
 * /+site-cards/REV/PICTURE: for a site's frame, an <article> about each shape of the picture. Its
 * data-key is the id of an SVG's group, or the coordinates of an area. A bitmap has its areas in a
 * page, which ?page=PATH names. With ?arrows=NODE, the path is a map's, and the answer that node's
 * arrows.
 */
#include "commands/annotate/inlined.h"
#include "doxygen/annotation.h"
#include "serve/routes/blaming.h"
#include "serve/routes/site_card.h"
#include "serve/routes/site_target.h"
#include "util/escape.h"
#include "util/path.h"
#include "util/text.h"

/* A text that has shapes: an SVG, or a page. */
typedef struct card_source {
	gb_route_call *call;
	gb_commit *commit;
	const char *path;
	gb_buf text;
} card_source;

static void begin_card(const card_source *self, size_t start, const char *key_name)
{
	const gb_writer *writer = &self->call->writer;
	const char *text = gb_buf_text(&self->text);
	gb_markup_attribute key;
	gb_markup_tag tag;

	gb_html(writer, "<article data-key=\"");
	if (start < self->text.size && gb_markup_next_tag(&tag, text + start, text + self->text.size) &&
	    gb_markup_find_attribute(&key, &tag, key_name))
		gb_escape(writer->out, GB_ESCAPE_XML, key.value, (size_t)(key.value_end - key.value));
	gb_html(writer, "\">\n");
}

static void end_card(const card_source *self, const gb_kept_blame *kept)
{
	if (kept->problem != NULL)
		gb_html(&self->call->writer, "<p class=\"note notice\">%s.</p>\n", kept->problem);
	gb_html(&self->call->writer, "</article>\n");
}

static int read_source(card_source *self, gb_error *err)
{
	gb_reader *reader = gb_repo_reader(self->call->session->repo, 0);
	gb_object content;
	gb_entry entry;
	int rc;

	GB_TRY(gb_tree_find(&entry, reader, &self->commit->tree, self->path, err));
	if (entry.kind != GB_ENTRY_FILE)
		return GB_FAIL(err, GB_ENOTFOUND, "there is no file '%s' in this revision", self->path);
	GB_TRY(gb_object_read(&content, reader, &entry.id, GB_OBJECT_BLOB, self->path, err));
	rc = gb_annotation_original(&self->text, content.data, content.size);
	gb_object_release(&content);
	return rc;
}

static int blame_graph(const gb_kept_blame **out, gb_route_call *call, gb_commit *commit,
                       const char *path, gb_error *err)
{
	GB_TRY(gb_route_blame(out, call, commit, path, GB_BLAME_CAUSES, err));
	if (gb_authorship_meanings(&(*out)->blame, 0) != NULL)
		return GB_OK;
	return GB_FAIL(err, GB_ENOTFOUND, "%s",
	               (*out)->problem != NULL ? (*out)->problem : "it is no graph of Doxygen's");
}

static int write_svg_cards(card_source *self, gb_error *err)
{
	const gb_semantic_file *file;
	const gb_kept_blame *kept;

	GB_TRY(blame_graph(&kept, self->call, self->commit, self->path, err));
	file = gb_authorship_meanings(&kept->blame, 0);
	for (size_t i = 0; i < file->shapes.count; i++) {
		begin_card(self, file->shapes.items[i].place.start, "id");
		gb_write_shape_card(&self->call->writer, &kept->blame, &file->shapes.items[i], NULL);
		end_card(self, kept);
	}
	return GB_OK;
}

static int write_map_cards(card_source *self, const gb_mapped_picture *picture, gb_error *err)
{
	gb_route_call *call = self->call;
	const char *path = gb_buf_text(&picture->map_path);
	const char *address =
	    gb_route_address(call, GB_SITE_CARDS_PREFIX, gb_oid_hex(&self->commit->id).text, path);
	gb_inlining_page page = {0};
	const gb_semantic_file *file;
	const gb_kept_blame *kept;
	int rc;

	GB_TRY(blame_graph(&kept, call, self->commit, path, err));
	file = gb_authorship_meanings(&kept->blame, 0);
	GB_STEP(gb_inlined_areas_find(&page, &kept->blame, picture, gb_buf_text(&self->text)));
	for (size_t i = 0; i < page.areas.count; i++) {
		const gb_blamed_shape *shape = &file->shapes.items[page.areas.items[i].shape];
		const char *arrows = NULL;

		if (gb_map_lacks_arrows(file))
			GB_STEP(GB_ALLOCATED(
			    arrows = gb_arena_printf(&call->arena, "%s?arrows=%u", address, shape->meaning)));
		begin_card(self, page.areas.items[i].start, "coords");
		gb_write_shape_card(&call->writer, &kept->blame, shape, arrows);
		end_card(self, kept);
	}
done:
	GB_RELEASE(&page.areas);
	return rc;
}

static int write_line_cards(card_source *self, const gb_mapped_picture *picture, gb_error *err)
{
	const char *text = gb_buf_text(&self->text);
	const char *counted = text;
	const gb_kept_blame *kept;
	uint32_t line = 1;
	gb_markup_tag tag;

	GB_TRY(gb_route_blame(&kept, self->call, self->commit, self->path, GB_BLAME_LINES, err));
	for (const char *at = picture->start; gb_markup_next_tag(&tag, at, picture->end);
	     at = tag.end) {
		if (!gb_markup_tag_is(&tag, "area"))
			continue;
		for (; counted < tag.start; counted++)
			line += *counted == '\n';
		begin_card(self, (size_t)(tag.start - text), "coords");
		gb_write_line_card(&self->call->writer, &kept->blame.lines, line);
		gb_html(&self->call->writer, "</article>\n");
	}
	return GB_OK;
}

static bool has_stem_of(const char *map, const char *bitmap)
{
	const size_t size = strlen(bitmap) - strlen(gb_path_extension(bitmap));

	return strlen(map) == size + strlen("map") && memcmp(map, bitmap, size) == 0;
}

static int write_bitmap_cards(card_source *self, const char *bitmap, gb_error *err)
{
	const char *end = gb_buf_text(&self->text) + self->text.size;
	gb_mapped_picture picture = {.end = gb_buf_text(&self->text)};
	bool is_found;
	gb_entry map;
	int rc;

	do
		is_found = gb_next_mapped_picture(&picture, self->path, picture.end, end);
	while (is_found && !has_stem_of(gb_buf_text(&picture.map_path), bitmap));
	if (!is_found)
		GB_STEP(GB_FAIL(err, GB_ENOTFOUND, "'%s' has no map of '%s'", self->path, bitmap));
	GB_STEP(gb_tree_find(&map, gb_repo_reader(self->commit->repo, 0), &self->commit->tree,
	                     gb_buf_text(&picture.map_path), err));
	rc = map.kind == GB_ENTRY_FILE ? write_map_cards(self, &picture, err)
	                               : write_line_cards(self, &picture, err);
done:
	gb_buf_release(&picture.map_path);
	return rc;
}

static int write_arrows(gb_route_call *call, const gb_route_place *place, const char *node,
                        gb_error *err)
{
	const gb_semantic_file *file;
	const gb_kept_blame *kept;
	uint64_t number;

	GB_TRY(blame_graph(&kept, call, place->commit, place->path, err));
	file = gb_authorship_meanings(&kept->blame, 0);
	if (!gb_parse_count(&number, node) || number >= file->meanings.count ||
	    file->meanings.items[number].type != GB_MEANING_NODE || !gb_map_lacks_arrows(file))
		return GB_FAIL(err, GB_ENOTFOUND, "'%s' has no box '%s' that lacks its arrows", place->path,
		               node);
	return gb_write_source_arrows(&call->writer, kept->blame.finder, &kept->blame, (uint32_t)number,
	                              err);
}

static int answer(gb_route_call *call, gb_error *err)
{
	const char *page = gb_request_value(call->request, "page");
	const char *node = gb_request_value(call->request, "arrows");
	card_source self = {.call = call};
	gb_route_place place;
	int rc;

	GB_TRY(gb_route_locate(&place, call, err));
	GB_TRY(gb_route_place_require(&place, err));
	if (call->pool == GB_POOL_QUICK)
		return gb_route_pass(call, GB_POOL_BLAME);
	if (node != NULL)
		return write_arrows(call, &place, node, err);
	self.commit = place.commit;
	self.path = page != NULL ? page : place.path;
	GB_STEP(read_source(&self, err));
	GB_STEP(page != NULL ? write_bitmap_cards(&self, place.path, err)
	                     : write_svg_cards(&self, err));
	gb_html(&call->writer,
	        "<p class=\"unknown\">The committed graph does not have this shape.</p>\n");
done:
	gb_buf_release(&self.text);
	return rc;
}

const gb_web_route gb_site_cards_route = {.prefix = GB_SITE_CARDS_PREFIX, .answer = answer};
