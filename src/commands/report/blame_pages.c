#include "commands/report/blame_pages.h"

#include "commands/annotate/annotate.h"
#include "doxygen/site.h"

enum {
	MOST_FILES = 3000,
	MOST_BYTES = 6000000 /* of the graph files; their pages are several times as large */
};

typedef struct candidate {
	const char *path;
	gb_oid blob;
	unsigned rank; /* the lowest come first */
} candidate;

typedef struct chooser {
	gb_repo *repo;
	gb_commit *tip;
	gb_table fresh_folders; /* that the newest regeneration touched */
	GB_ARRAY(candidate) candidates;
	gb_arena paths;
} chooser;

static unsigned rank_of(gb_doxygen_graph_kind kind, bool is_fresh)
{
	const unsigned by_kind = kind == GB_DOXYGEN_DIRECTORY                                    ? 0
	                         : kind == GB_DOXYGEN_INCLUDES || kind == GB_DOXYGEN_INCLUDED_BY ? 1
	                                                                                         : 2;

	return is_fresh ? by_kind : by_kind + 3;
}

static int add_graph(chooser *self, gb_site *site, uint32_t graph, gb_error *err)
{
	static const gb_file_role roles[] = {GB_FILE_SVG, GB_FILE_DOT, GB_FILE_MAP};
	const bool is_fresh =
	    gb_table_find_string(&self->fresh_folders, gb_site_folder(site)) != GB_NONE;
	const gb_doxygen_graph_kind kind = gb_site_named_kind(site, graph);

	for (size_t i = 0; i < GB_COUNT_OF(roles); i++) {
		const char *path = gb_site_path(site, graph, roles[i]);
		candidate file = {.rank = rank_of(kind, is_fresh)};

		if (path == NULL || !gb_is_doxygen_graph_path(path))
			continue;
		GB_TRY(GB_ALLOCATED(file.path = gb_arena_strdup(&self->paths, path)));
		GB_TRY(gb_site_file_id(&file.blob, site, graph, roles[i], err));
		GB_TRY(GB_PUSH(&self->candidates, file));
	}
	return GB_OK;
}

static int list_candidates(chooser *self, gb_error *err)
{
	gb_site_cache *cache = NULL;
	gb_site *site = NULL;
	gb_table folders = {0};
	int rc;

	GB_STEP(gb_site_cache_new(&cache, self->repo, gb_repo_runtime(self->repo)));
	GB_STEP(gb_site_folders(&folders, self->repo, NULL, &self->tip->tree, err));
	for (uint32_t i = 0; i < gb_table_count(&folders); i++) {
		GB_STEP(gb_site_open(&site, cache, &self->tip->tree, gb_table_key(&folders, i), err));
		for (uint32_t graph = 0; graph < gb_site_count(site); graph++)
			GB_STEP(add_graph(self, site, graph, err));
		gb_site_free(site);
		site = NULL;
	}
done:
	gb_site_free(site);
	gb_site_cache_free(cache);
	gb_table_release(&folders);
	return rc;
}

static int compare_candidates(const void *left, const void *right)
{
	const candidate *a = left;
	const candidate *b = right;

	return a->rank != b->rank ? GB_COMPARE(a->rank, b->rank) : strcmp(a->path, b->path);
}

static int choose_files(gb_strings *out, chooser *self, gb_commit *newest, gb_error *err)
{
	gb_commit *parent = NULL;
	size_t bytes = 0;

	if (newest != NULL)
		GB_TRY(gb_commit_parent(&parent, newest, 0, self->repo, err));
	if (parent != NULL)
		GB_TRY(
		    gb_site_folders(&self->fresh_folders, self->repo, &parent->tree, &newest->tree, err));
	GB_TRY(list_candidates(self, err));
	GB_SORT(&self->candidates, compare_candidates);
	for (size_t i = 0; i < self->candidates.count && i < MOST_FILES && bytes < MOST_BYTES; i++) {
		const candidate *file = &self->candidates.items[i];
		size_t size;

		GB_TRY(gb_object_size(&size, gb_repo_reader(self->repo, 0), &file->blob, file->path, err));
		GB_TRY(GB_PUSH(out, file->path));
		bytes += size;
	}
	return GB_OK;
}

static int write_blame_pages(gb_report_site *site, const gb_pathspec *files, gb_error *err)
{
	const gb_annotate_options options = {.prefix = "blame/",
	                                     .home = {site->report->title, "index.html#/regenerations"},
	                                     .pages_only = true};
	gb_authorship blame = {0};
	int rc;

	GB_STEP(gb_blame_open(&blame.lines, site->writer->repo, site->report->docs.tip, files, err));
	GB_STEP(gb_blame_run(&blame.lines, &(const gb_blame_options){0}, err));
	GB_STEP(gb_authorship_add_meanings(&blame, false, NULL, err));
	rc = gb_write_annotated(site->folder, site->writer, &blame, &options, err);
done:
	gb_authorship_release(&blame);
	return rc;
}

int gb_report_add_blame(gb_report_site *site, json_t *object, gb_commit *newest, gb_error *err)
{
	chooser self = {.repo = site->writer->repo, .tip = site->report->docs.tip};
	gb_pathspec files = {0};
	int rc = GB_OK;

	gb_json_set(&site->json, object, "blame", json_null());
	if (self.tip != NULL)
		GB_STEP(choose_files(&files.include, &self, newest, err));
	if (files.include.count == 0)
		goto done;
	GB_STEP(write_blame_pages(site, &files, err));
	gb_json_set(&site->json, object, "blame",
	            json_pack("{ss sI sI}", "page", "blame/" GB_BLAME_INDEX_NAME, "files",
	                      (json_int_t)files.include.count, "total",
	                      (json_int_t)self.candidates.count));
done:
	gb_pathspec_release(&files);
	gb_table_release(&self.fresh_folders);
	GB_RELEASE(&self.candidates);
	gb_arena_release(&self.paths);
	return rc;
}
