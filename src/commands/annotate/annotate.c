#include "commands/annotate/annotate.h"

#include "assets.h"
#include "commands/annotate/copy.h"
#include "commands/annotate/index.h"
#include "commands/blame/output.h"
#include "output/commit.h"
#include "output/picture.h"
#include "util/path.h"

/* Unlikely to be taken in a site that the folder is copied over. */
#define ASSET_PREFIX "graphblame-"

static const gb_asset index_assets[] = {{"query.js", gb_asset_query_js},
                                        GB_TABLE_ASSETS,
                                        {"blame.css", gb_asset_blame_css},
                                        {"blame_index.js", gb_asset_blame_index_js},
                                        {NULL, NULL}};

typedef struct annotation {
	const gb_folder *folder;
	const gb_authorship *blame;
	const gb_annotate_options *options;
	gb_writer writer; /* into `content` */
	gb_buf content;
	gb_buf picture_copy;
	gb_crumb links[2];
	gb_coloring coloring;
	gb_arena strings;
} annotation;

/* Writes the content under the prefix, and empties it. */
static int save(annotation *self, const char *path, const char *suffix, gb_error *err)
{
	const char *name =
	    gb_arena_printf(&self->strings, "%s%s%s", self->options->prefix, path, suffix);

	GB_TRY(GB_ALLOCATED(name));
	GB_TRY(gb_buf_status(&self->content));
	GB_TRY(
	    gb_folder_write(self->folder, name, gb_buf_text(&self->content), self->content.size, err));
	gb_buf_truncate(&self->content, 0);
	return GB_OK;
}

/* The URL of `target` from a page at `path`, given both from the same folder; NULL on failure. */
static const char *url_from(annotation *self, const char *path, const char *target)
{
	const char *url = target;

	for (; url != NULL && (path = strchr(path, '/')) != NULL; path++)
		url = gb_arena_printf(&self->strings, "../%s", url);
	return url;
}

/* Of the page at `path`; "" for the index. */
static int begin_page(gb_page *page, annotation *self, const char *path)
{
	const gb_blame *lines = &self->blame->lines;
	const bool is_index = *path == '\0';
	const gb_oid_text revision = gb_gitiles_id(lines->commit);
	gb_crumb trail[] = {
	    {gb_repo_name(lines->repo), NULL}, {revision.text, NULL}, {"blame", NULL}, {0}};

	if (self->options->home.href != NULL) {
		const char *home = url_from(self, self->options->prefix, self->options->home.href);

		trail[0].label = self->options->home.label;
		GB_TRY(GB_ALLOCATED(trail[0].href = url_from(self, path, home)));
	}
	if (!is_index)
		GB_TRY(
		    GB_ALLOCATED(trail[2].href = url_from(self, path, gb_blame_index_name(self->options))));
	*page = (gb_page){.title = gb_arena_printf(&self->strings, "Blame - %s",
	                                           is_index ? gb_repo_name(lines->repo) : path),
	                  .trail = trail,
	                  .assets = is_index ? index_assets : gb_blame_assets,
	                  .asset_folder = url_from(self, path, ASSET_PREFIX),
	                  .wide = !is_index};
	if (page->title != NULL && page->asset_folder != NULL)
		gb_html_begin(&self->writer, page);
	page->trail = NULL;
	return page->title != NULL && page->asset_folder != NULL ? GB_OK : GB_ENOMEM;
}

/* The URL of a file from a page in its folder. */
static int neighbour_url(const char **out, annotation *self, const char *path)
{
	gb_buf url = {0};

	gb_put_url_path(&url, gb_path_basename(path));
	*out = gb_arena_take(&self->strings, &url);
	return GB_ALLOCATED(*out);
}

/* The page links to the copy, and shows the copy of its picture if that is among the files. */
static int write_copy(gb_blame_section *section, annotation *self, const char *path, gb_error *err)
{
	const gb_semantic_file *meanings = gb_authorship_meanings(self->blame, section->file);
	const gb_blame *lines = &self->blame->lines;
	const gb_blame_file *picture = meanings != NULL && meanings->picture_path != NULL
	                                   ? gb_blame_find_file(lines, meanings->picture_path)
	                                   : NULL;

	self->links[0].label = "[annotated copy]";
	section->links = self->links;
	GB_TRY(neighbour_url(&self->links[0].href, self, path));
	if (picture != NULL)
		GB_TRY(neighbour_url(&section->picture_href, self, picture->path));
	/* The key to the colours makes it larger. */
	if (picture != NULL && self->options->color_by != GB_COLOR_BY_NOTHING) {
		gb_buf_truncate(&self->picture_copy, 0);
		section->picture_copy = &self->picture_copy;
		GB_TRY(gb_put_annotated_copy(&self->picture_copy, self->blame,
		                             (size_t)(picture - lines->files.items), &self->coloring));
	}
	GB_TRY(gb_put_annotated_copy(&self->content, self->blame, section->file, &self->coloring));
	return save(self, path, "", err);
}

static int write_file(annotation *self, size_t index, gb_error *err)
{
	const char *path = self->blame->lines.files.items[index].path;
	gb_blame_section section = {.blame = self->blame, .file = index, .anchor_prefix = ""};
	gb_page page;

	if (!self->options->pages_only)
		GB_TRY(write_copy(&section, self, path, err));
	GB_TRY(begin_page(&page, self, path));
	gb_write_file_heading(&self->writer, "Blame of", path);
	if (gb_authorship_meanings(self->blame, index) != NULL)
		gb_write_blame_switch(&self->writer);
	GB_TRY(gb_write_blame_section(&self->writer, &section, err));
	gb_html_end(&self->writer, &page);
	return save(self, path, GB_BLAME_PAGE_SUFFIX, err);
}

static int write_inlining_page(annotation *self, const gb_inlining_page *page, gb_error *err)
{
	gb_object content = {0};
	int rc;

	GB_STEP(gb_object_read(&content, gb_repo_reader(self->writer.repo, 0), &page->id,
	                       GB_OBJECT_BLOB, page->path, err));
	GB_STEP(gb_put_annotated_page(&self->content, self->blame, page, &content));
	rc = save(self, page->path, "", err);
done:
	gb_object_release(&content);
	return rc;
}

static int write_index(annotation *self, gb_error *err)
{
	const char *assets = gb_arena_printf(&self->strings, "%s" ASSET_PREFIX, self->options->prefix);
	gb_page page;

	GB_TRY(GB_ALLOCATED(assets));
	GB_TRY(begin_page(&page, self, ""));
	GB_TRY(gb_write_blame_index(&self->writer, self->blame, err));
	gb_html_end(&self->writer, &page);
	GB_TRY(save(self, gb_blame_index_name(self->options), "", err));
	GB_TRY(gb_html_write_assets(self->folder, assets, gb_blame_assets, err));
	return gb_html_write_assets(self->folder, assets, index_assets, err);
}

int gb_write_annotated(const gb_folder *folder, const gb_writer *writer, const gb_authorship *blame,
                       const gb_annotate_options *options, gb_error *err)
{
	annotation self = {.folder = folder, .blame = blame, .options = options, .writer = *writer};
	const size_t count = blame->lines.files.count;
	int rc;

	self.writer.out = &self.content;
	GB_STEP(gb_coloring_make(&self.coloring, options->color_by, blame));
	/* The index goes first: it marks the folder as one that a second run may write over. */
	GB_STEP(write_index(&self, err));
	for (size_t i = 0; i < count; i++) {
		gb_progress(gb_repo_runtime(writer->repo), "Writing pages", i, count);
		GB_STEP(write_file(&self, i, err));
	}
	for (size_t i = 0; options->inlining != NULL && i < options->inlining->list.count; i++)
		GB_STEP(write_inlining_page(&self, &options->inlining->list.items[i], err));
done:
	gb_coloring_release(&self.coloring);
	gb_buf_release(&self.content);
	gb_buf_release(&self.picture_copy);
	gb_arena_release(&self.strings);
	return rc;
}

int gb_has_home_page(bool *out, const gb_blame *lines, gb_error *err)
{
	/* A server prefers index.html to the others. Jekyll makes a home page of the README. */
	static const char *const names[] = {GB_BLAME_INDEX_NAME, "index.xhtml", "index.htm",
	                                    "index.shtml",       "index.php",   "index.md",
	                                    "_config.yml"};
	gb_reader *reader = gb_repo_reader(lines->repo, 0);

	*out = false;
	for (size_t i = 0; i < GB_COUNT_OF(names) && !*out; i++) {
		gb_object page = {0};
		gb_entry entry;

		GB_TRY(gb_tree_find(&entry, reader, &lines->commit->tree, names[i], err));
		if (entry.kind == GB_ENTRY_FILE && i == 0)
			GB_TRY(gb_object_read(&page, reader, &entry.id, GB_OBJECT_BLOB, names[i], err));
		*out = entry.kind != GB_ENTRY_ABSENT &&
		       (page.data == NULL || strstr(page.data, GB_BLAME_INDEX_MARK) == NULL);
		gb_object_release(&page);
	}
	return GB_OK;
}
