/*
 * A page shows NAME.png in an <img usemap>, and the <map> after it is a copy of NAME.map. Doxygen
 * renames the map, drops ids and some areas, and rewrites links, but keeps the order and the
 * coordinates. So areas are matched by those, and by their target in case the map is a stale one.
 */
#include "commands/annotate/inlined.h"

#include "commands/annotate/annotate.h"
#include "doxygen/annotation.h"
#include "doxygen/site/file_names.h"
#include "util/path.h"
#include "util/portable.h"
#include "util/text.h"

#include <string.h>

typedef struct finder {
	gb_inlining_pages *pages;
	const gb_authorship *blame;
	const char *folder; /* of the present site */
	gb_buf page_text;
	gb_mapped_picture picture;
} finder;

/* The map whose copy is being read. */
typedef struct open_map {
	const gb_semantic_file *meanings;
	size_t file;
	gb_buf text;
	size_t next_shape;
} open_map;

static bool is_map_of_bitmap(const gb_semantic_file *file)
{
	return file != NULL && file->format == GB_GRAPH_FILE_MAP &&
	       (file->picture_path == NULL || !gb_ends_with(file->picture_path, ".svg"));
}

/* Whether the <img> has a map, whose file is then named. */
static bool name_map(gb_buf *out, const char *page, const gb_markup_tag *image)
{
	gb_markup_attribute source;
	gb_buf name = {0};
	const char *dot;
	bool is_named;

	if (!gb_markup_find_attribute(&source, image, "usemap") ||
	    !gb_markup_find_attribute(&source, image, "src") ||
	    (dot = gb_find_last(source.value, '.', (size_t)(source.value_end - source.value))) == NULL)
		return false;
	gb_buf_add(&name, source.value, (size_t)(dot - source.value));
	gb_buf_puts(&name, ".map");
	is_named = gb_path_join(out, page, gb_path_directory_size(page), gb_buf_text(&name));
	out->failed |= name.failed;
	gb_buf_release(&name);
	return is_named;
}

bool gb_next_mapped_picture(gb_mapped_picture *out, const char *page, const char *from,
                            const char *end)
{
	gb_markup_tag tag;

	out->start = NULL;
	for (; gb_markup_next_tag(&tag, from, end); from = tag.end) {
		if (gb_markup_tag_is(&tag, "img") && name_map(&out->map_path, page, &tag))
			out->start = tag.start;
		out->end = tag.end;
		if (out->start != NULL && gb_markup_tag_is(&tag, "map") && tag.type == GB_TAG_END)
			return true;
	}
	return false;
}

/* The name of the page that an area links to, without its folder, extension and anchor. */
static size_t target_of(const char **out, const gb_markup_tag *area)
{
	gb_markup_attribute link;

	*out = "";
	if (!gb_markup_find_attribute(&link, area, "href"))
		return 0;
	*out = link.value;
	for (const char *at = link.value; at < link.value_end; at++)
		if (*at == '/' || *at == '$')
			*out = at + 1;
	return strcspn(*out, ".#\"'");
}

static bool is_copy_of(const gb_markup_tag *copy, const gb_markup_tag *original)
{
	const char *targets[2];
	const size_t sizes[] = {target_of(&targets[0], copy), target_of(&targets[1], original)};
	gb_markup_attribute a;
	gb_markup_attribute b;

	return gb_markup_find_attribute(&a, copy, "coords") &&
	       gb_markup_find_attribute(&b, original, "coords") &&
	       a.value_end - a.value == b.value_end - b.value &&
	       memcmp(a.value, b.value, (size_t)(a.value_end - a.value)) == 0 &&
	       (sizes[0] == 0 ||
	        (sizes[0] == sizes[1] && memcmp(targets[0], targets[1], sizes[0]) == 0));
}

static int match_area(gb_inlining_page *page, open_map *map, const gb_markup_tag *tag,
                      const char *page_text)
{
	const char *text = gb_buf_text(&map->text);

	for (size_t i = map->next_shape; i < map->meanings->shapes.count; i++) {
		const gb_place *place = &map->meanings->shapes.items[i].place;
		gb_markup_tag original;

		if (place->end <= map->text.size &&
		    gb_markup_next_tag(&original, text + place->start, text + place->end) &&
		    is_copy_of(tag, &original)) {
			map->next_shape = i + 1;
			return GB_PUSH(&page->areas,
			               (gb_inlined_area){(size_t)(tag->start - page_text), map->file, i});
		}
	}
	return GB_OK;
}

int gb_inlined_areas_find(gb_inlining_page *page, const gb_authorship *blame,
                          const gb_mapped_picture *picture, const char *page_text)
{
	const gb_blame_file *file = gb_blame_find_file(&blame->lines, gb_buf_text(&picture->map_path));
	open_map map = {0};
	gb_markup_tag tag;
	int rc;

	if (file != NULL) {
		map.file = (size_t)(file - blame->lines.files.items);
		map.meanings = gb_authorship_meanings(blame, map.file);
	}
	if (map.meanings == NULL)
		return gb_buf_status(&picture->map_path);
	GB_STEP(gb_annotation_original(&map.text, file->content.data, file->content.size));
	for (const char *at = picture->start; gb_markup_next_tag(&tag, at, picture->end); at = tag.end)
		if (gb_markup_tag_is(&tag, "area"))
			GB_STEP(match_area(page, &map, &tag, page_text));
done:
	gb_buf_release(&map.text);
	return rc;
}

static int find_areas(gb_inlining_page *page, finder *self)
{
	const char *text = gb_buf_text(&self->page_text);
	const char *end = text + self->page_text.size;
	gb_mapped_picture *picture = &self->picture;

	for (const char *at = text; gb_next_mapped_picture(picture, page->path, at, end);
	     at = picture->end)
		GB_TRY(gb_inlined_areas_find(page, self->blame, picture, text));
	return gb_buf_status(&picture->map_path);
}

/* An earlier run's blame pages may have been committed; this run writes them anew. */
static bool is_blame_page(const char *path)
{
	return gb_ends_with(path, ".map" GB_BLAME_PAGE_SUFFIX);
}

static int visit_page(void *context, const char *path, const gb_entry *before,
                      const gb_entry *after, gb_error *err)
{
	finder *self = context;
	gb_repo *repo = self->blame->lines.repo;
	gb_inlining_page page = {.id = after->id};
	gb_object content = {0};
	int rc = GB_OK;

	(void)before;
	if (after->kind != GB_ENTRY_FILE || !gb_is_page_path(path) || gb_site_folder_size(path) > 0 ||
	    is_blame_page(path))
		return GB_OK;
	page.path = gb_arena_printf(&self->pages->strings, "%s%s%s", self->folder,
	                            self->folder[0] != '\0' ? "/" : "", path);
	GB_TRY(GB_ALLOCATED(page.path));
	if (gb_blame_find_file(&self->blame->lines, page.path) != NULL)
		return GB_OK;
	rc =
	    gb_object_read(&content, gb_repo_reader(repo, 0), &page.id, GB_OBJECT_BLOB, page.path, err);
	if (rc == GB_EGIT || rc == GB_ELIMIT) {
		gb_warn(gb_repo_runtime(repo), "the page '%s' cannot be read, and is not annotated",
		        page.path);
		return GB_OK;
	}
	GB_TRY(rc);
	GB_STEP(gb_annotation_original(&self->page_text, content.data, content.size));
	GB_STEP(find_areas(&page, self));
	if (page.areas.count > 0)
		rc = GB_PUSH(&self->pages->list, page);
done:
	if (rc < 0)
		GB_RELEASE(&page.areas);
	gb_object_release(&content);
	return rc;
}

static int search_site(finder *self, gb_error *err)
{
	const gb_tree_visitor visitor = {.visit = visit_page, .context = self};
	gb_reader *reader = gb_repo_reader(self->blame->lines.repo, 0);
	gb_entry site;

	GB_TRY(gb_tree_find(&site, reader, &self->blame->lines.commit->tree, self->folder, err));
	return gb_tree_diff(reader, NULL, &site.id, &visitor, err);
}

int gb_inlining_pages_find(gb_inlining_pages *out, const gb_authorship *blame, gb_error *err)
{
	finder self = {.pages = out, .blame = blame};
	gb_table folders = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < blame->lines.files.count; i++) {
		const char *path = blame->lines.files.items[i].path;
		uint32_t id;

		if (is_map_of_bitmap(gb_authorship_meanings(blame, i)))
			GB_STEP(gb_table_add(&id, &folders, path, gb_site_folder_size(path)));
	}
	for (uint32_t id = 0; id < gb_table_count(&folders); id++) {
		self.folder = gb_table_key(&folders, id);
		GB_STEP(search_site(&self, err));
	}
done:
	gb_table_release(&folders);
	gb_buf_release(&self.page_text);
	gb_buf_release(&self.picture.map_path);
	return rc;
}

void gb_inlining_pages_release(gb_inlining_pages *pages)
{
	for (size_t i = 0; i < pages->list.count; i++)
		GB_RELEASE(&pages->list.items[i].areas);
	GB_RELEASE(&pages->list);
	gb_arena_release(&pages->strings);
}
