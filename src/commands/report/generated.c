/*
 * The data about committed graphs: blame pages for as many as fit, the most telling first, and the
 * regenerations, each with the page of its review.
 */
#include "commands/report/views.h"

#include "commands/annotate/annotate.h"
#include "commands/review/output.h"
#include "doxygen/site.h"

#include <stdio.h>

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

/* Sets "blame" in `object`. `newest` is the newest regeneration, or NULL. */
static int add_blame(gb_report_site *site, json_t *object, gb_commit *newest, gb_error *err)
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

/* Limits of work and size, not of time, so that a report is the same on any machine. */
enum {
	MOST_REGENERATIONS = 1000,
	MOST_GRAPHS = 30000, /* that differ, over all regenerations */
	MOST_PAGE_BYTES = 20000000,
	MOST_PICTURES = 8 /* on one page */
};

typedef struct reviewer {
	gb_report_site *site;
	gb_site_cache *cache;
	gb_cause_finder *finder;
	gb_review *review; /* the latest, which the next shares parsed files with */
	json_t *list;
	size_t graphs;
	size_t page_bytes;
	size_t noise;
} reviewer;

static int write_page(reviewer *self, const char *path, gb_commit *parent, gb_commit *commit,
                      gb_error *err)
{
	const gb_oid_text after = gb_oid_short(&commit->id);
	const gb_oid_text before =
	    parent != NULL ? gb_oid_short(&parent->id) : (gb_oid_text){"nothing"};
	const gb_crumb trail[] = {{self->site->report->title, "../index.html"},
	                          {"Committed graphs", "../index.html#/regenerations"},
	                          {after.text, NULL},
	                          {NULL, NULL}};
	const gb_review_page page = {.page = {.trail = trail, .asset_folder = "../assets/"},
	                             .view = {.before = before.text, .after = after.text},
	                             .most_pictures = MOST_PICTURES};
	gb_buf text = {0};
	gb_writer writer = *self->site->writer;
	int rc = GB_OK;

	writer.out = &text;
	if (parent != NULL)
		GB_STEP(gb_review_find_causes(self->review, self->finder, parent, commit, false, err));
	GB_STEP(gb_write_review_html(&writer, self->review, &page, err));
	GB_STEP(gb_buf_status(&text));
	self->page_bytes += text.size;
	rc = gb_folder_write(self->site->folder, path, text.data, text.size, err);
done:
	gb_buf_release(&text);
	return rc;
}

static void put_upgrade(gb_buf *out, const char *tool, gb_review_versions versions)
{
	if (*versions.before != '\0' && *versions.after != '\0' &&
	    strcmp(versions.before, versions.after) != 0)
		gb_buf_printf(out, "%s%s %s to %s", out->size > 0 ? ", " : "", tool, versions.before,
		              versions.after);
}

static json_t *noise_percent(size_t noise, size_t differing)
{
	return differing > 0 ? gb_json_count(gb_noise_percent(noise, differing)) : json_null();
}

static int add_row(reviewer *self, gb_commit *commit, const gb_review *review, const char *page)
{
	gb_json *json = &self->site->json;
	json_t *row = gb_json_append(json, self->list, json_object());
	json_t *totals = gb_json_set(json, row, "totals", json_object());
	gb_buf tools = {0};

	for (gb_review_status status = 0; status < GB_REVIEW_STATUSES; status++)
		gb_json_set(json, totals, gb_review_status_name(status),
		            gb_json_count(review->totals[status]));
	gb_json_set(json, row, "commit", gb_report_commit(self->site, commit));
	self->noise += review->totals[GB_REVIEW_NOISE];
	gb_json_set(json, row, "noise_percent",
	            noise_percent(review->totals[GB_REVIEW_NOISE], review->graphs.count));
	gb_json_set(json, row, "changes", gb_json_count(review->changes.count));
	gb_json_set(json, row, "page", gb_json_text(page));
	if (review->graphs.count > 0) {
		put_upgrade(&tools, "Doxygen", review->doxygen);
		put_upgrade(&tools, "Graphviz", review->graphviz);
	}
	gb_json_set(json, row, "tools", tools.failed ? NULL : gb_report_text(gb_buf_text(&tools)));
	gb_buf_release(&tools);
	return json->rc;
}

static int add_regeneration(reviewer *self, gb_commit *commit, gb_error *err)
{
	char page[sizeof "reviews/.html" + GB_OID_HEX_SIZE];
	gb_review *review;
	gb_commit *parent;

	if (commit->boundary)
		return add_row(self, commit, &(const gb_review){0}, NULL);
	GB_TRY(gb_commit_parent(&parent, commit, 0, self->site->writer->repo, err));
	GB_TRY(gb_review_run(&review, self->cache, (gb_review_input){.commit = parent},
	                     (gb_review_input){.commit = commit}, NULL, err));
	gb_review_free(self->review);
	self->review = review;
	self->graphs += review->graphs.count;
	if (self->page_bytes > MOST_PAGE_BYTES)
		return add_row(self, commit, review, NULL);
	snprintf(page, sizeof page, "reviews/%s.html", gb_oid_hex(&commit->id).text);
	GB_TRY(write_page(self, page, parent, commit, err));
	return add_row(self, commit, review, page);
}

static int add_regenerations(gb_report_site *site, json_t *object, const gb_commits *commits,
                             gb_error *err)
{
	gb_repo *repo = site->writer->repo;
	reviewer self = {.site = site,
	                 .list = gb_json_set(&site->json, object, "regenerations", json_array())};
	const size_t count = GB_MIN(commits->count, (size_t)MOST_REGENERATIONS);
	int rc;

	gb_json_set(&site->json, object, "total", gb_json_count(commits->count));
	GB_STEP(gb_site_cache_new(&self.cache, repo, gb_repo_runtime(repo)));
	GB_STEP(gb_cause_finder_new(&self.finder, repo, &(const gb_cause_options){0}));
	for (size_t i = 0; i < count && self.graphs < MOST_GRAPHS; i++) {
		gb_progress(gb_repo_runtime(repo), "reviewing regenerations", i, count);
		GB_STEP(add_regeneration(&self, commits->items[i], err));
	}
	gb_json_set(&site->json, object, "noise_percent", noise_percent(self.noise, self.graphs));
	if (count > 0)
		rc = gb_html_write_assets(site->folder, "assets/", gb_review_assets, err);
done:
	gb_review_free(self.review);
	gb_cause_finder_free(self.finder);
	gb_site_cache_free(self.cache);
	return rc;
}

int gb_report_write_generated(gb_report_site *site, gb_error *err)
{
	json_t *object = json_object();
	gb_commits commits = {0};
	int rc;

	if (site->report->docs.tip != NULL)
		GB_STEP(gb_review_regenerations(&commits, site->writer->repo, site->report->docs, err));
	GB_STEP(add_regenerations(site, object, &commits, err));
	GB_STEP(add_blame(site, object, commits.count > 0 ? commits.items[0] : NULL, err));
	site->has_graphs = commits.count > 0 || json_is_object(json_object_get(object, "blame"));
	rc = gb_report_write(site, "generated", json_incref(object), err);
done:
	json_decref(object);
	GB_RELEASE(&commits);
	return rc;
}
