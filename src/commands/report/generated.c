#include "commands/report/generated.h"

#include "commands/report/blame_pages.h"
#include "commands/review/output.h"

#include <stdio.h>

/* Limits of work and size, not of time, so that a report is the same on any machine. */
enum {
	MOST_REGENERATIONS = 1000,
	MOST_GRAPHS = 30000, /* that differ, over all regenerations */
	MOST_PAGE_BYTES = 20000000,
	MOST_PICTURES = 8 /* on one page */
};

/* What one request to a server reviews, so that others get their turn. */
enum {
	PIECE_REGENERATIONS = 25,
	PIECE_GRAPHS = 2000
};

int gb_regenerations_list(gb_regenerations *self, gb_repo *repo, gb_range docs, gb_error *err)
{
	if (self->cache != NULL)
		return GB_OK;
	self->commits.count = 0;
	if (docs.tip != NULL)
		GB_TRY(gb_review_regenerations(&self->commits, repo, docs, err));
	if (self->rows == NULL)
		GB_TRY(GB_ALLOCATED(self->rows = json_array()));
	return gb_site_cache_new(&self->cache, repo, gb_repo_runtime(repo));
}

void gb_regenerations_release(gb_regenerations *self)
{
	json_decref(self->rows);
	gb_review_free(self->review);
	gb_site_cache_free(self->cache);
	GB_RELEASE(&self->commits);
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

static int add_row(gb_regenerations *self, gb_json *json, const gb_review *review)
{
	json_t *row = gb_json_append(json, self->rows, json_object());
	json_t *totals = gb_json_set(json, row, "totals", json_object());
	gb_buf tools = {0};

	for (gb_review_status status = 0; status < GB_REVIEW_STATUSES; status++)
		gb_json_set(json, totals, gb_review_status_name(status),
		            gb_json_count(review->totals[status]));
	self->graphs += review->graphs.count;
	self->noise += review->totals[GB_REVIEW_NOISE];
	gb_json_set(json, row, "noise_percent",
	            noise_percent(review->totals[GB_REVIEW_NOISE], review->graphs.count));
	gb_json_set(json, row, "changes", gb_json_count(review->changes.count));
	gb_json_set(json, row, "page", json_null());
	if (review->graphs.count > 0) {
		put_upgrade(&tools, "Doxygen", review->doxygen);
		put_upgrade(&tools, "Graphviz", review->graphviz);
	}
	gb_json_set(json, row, "tools", tools.failed ? NULL : gb_report_text(gb_buf_text(&tools)));
	gb_buf_release(&tools);
	return json->rc;
}

static size_t count_reviewed(const gb_regenerations *self)
{
	return json_array_size(self->rows);
}

static int review_next(gb_regenerations *self, gb_report_site *site, gb_error *err)
{
	gb_commit *commit = self->commits.items[count_reviewed(self)];
	gb_review *review;
	gb_commit *parent;

	if (commit->boundary)
		return add_row(self, &site->json, &(const gb_review){0});
	GB_TRY(gb_commit_parent(&parent, commit, 0, site->writer->repo, err));
	GB_TRY(gb_review_run(&review, self->cache, (gb_review_input){.commit = parent},
	                     (gb_review_input){.commit = commit}, NULL, err));
	gb_review_free(self->review);
	self->review = review;
	return add_row(self, &site->json, review);
}

static json_t *generated_value(gb_report_site *site, const gb_regenerations *self)
{
	gb_json *json = &site->json;
	json_t *object = json_object();
	json_t *list = gb_json_set(json, object, "regenerations", json_array());

	for (size_t i = 0; i < count_reviewed(self); i++)
		gb_json_set(json, gb_json_append(json, list, json_copy(json_array_get(self->rows, i))),
		            "commit", gb_report_commit(site, self->commits.items[i]));
	gb_json_set(json, object, "total", gb_json_count(self->commits.count));
	gb_json_set(json, object, "noise_percent", noise_percent(self->noise, self->graphs));
	gb_json_set(json, object, "blame", json_null());
	return object;
}

int gb_report_write_some_generated(gb_report_site *site, gb_regenerations *regenerations,
                                   size_t least, const gb_strings *folders, gb_error *err)
{
	const size_t before = count_reviewed(regenerations);
	const size_t most_graphs = regenerations->graphs + PIECE_GRAPHS;
	const size_t most = before < least ? before + PIECE_REGENERATIONS : 0;
	json_t *object;

	GB_TRY(gb_regenerations_list(regenerations, site->writer->repo, site->report->docs, err));
	for (size_t i = before; i < regenerations->commits.count &&
	                        (i < least || (i < most && regenerations->graphs < most_graphs));
	     i++)
		GB_TRY(review_next(regenerations, site, err));
	object = generated_value(site, regenerations);
	gb_json_set(&site->json, object, "sites",
	            json_pack("{so so}", "commit", gb_report_commit(site, site->report->docs.tip),
	                      "folders", gb_json_texts(&site->json, folders)));
	return gb_report_write(site, "generated", object, err);
}

typedef struct page_writer {
	gb_report_site *site;
	gb_regenerations regenerations;
	gb_cause_finder *finder;
	size_t page_bytes;
} page_writer;

static int write_page(page_writer *self, const char *path, gb_commit *parent, gb_commit *commit,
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
		GB_STEP(gb_review_find_causes(self->regenerations.review, self->finder, parent, commit,
		                              false, err));
	GB_STEP(gb_write_review_html(&writer, self->regenerations.review, &page, err));
	GB_STEP(gb_buf_status(&text));
	self->page_bytes += text.size;
	rc = gb_folder_write(self->site->folder, path, text.data, text.size, err);
done:
	gb_buf_release(&text);
	return rc;
}

static int review_with_page(page_writer *self, size_t index, gb_error *err)
{
	gb_commit *commit = self->regenerations.commits.items[index];
	char page[sizeof "reviews/.html" + GB_OID_HEX_SIZE];
	gb_commit *parent;

	GB_TRY(review_next(&self->regenerations, self->site, err));
	if (commit->boundary || self->page_bytes > MOST_PAGE_BYTES)
		return GB_OK;
	snprintf(page, sizeof page, "reviews/%s.html", gb_oid_hex(&commit->id).text);
	gb_json_set(&self->site->json, json_array_get(self->regenerations.rows, index), "page",
	            gb_json_text(page));
	GB_TRY(gb_commit_parent(&parent, commit, 0, self->site->writer->repo, err));
	return write_page(self, page, parent, commit, err);
}

/* The timeline has met every path of the report's own range, so its trees need no second look. */
static bool may_have_regenerations(const gb_report *report)
{
	bool found = report->docs.base != report->range.base || report->docs.tip != report->range.tip;

	for (uint32_t node = 0; !found && node < gb_timeline_node_count(report->timeline); node++)
		found = gb_is_doxygen_graph_path(gb_timeline_name(report->timeline, node));
	return found;
}

static int write_reviews(page_writer *self, gb_error *err)
{
	const gb_report *report = self->site->report;
	gb_repo *repo = self->site->writer->repo;
	size_t count;

	GB_TRY(gb_regenerations_list(&self->regenerations, repo,
	                             may_have_regenerations(report) ? report->docs : (gb_range){0},
	                             err));
	GB_TRY(gb_cause_finder_new(&self->finder, repo, &(const gb_cause_options){0}));
	count = GB_MIN(self->regenerations.commits.count, (size_t)MOST_REGENERATIONS);
	for (size_t i = 0; i < count && self->regenerations.graphs < MOST_GRAPHS; i++) {
		gb_progress(gb_repo_runtime(repo), "reviewing regenerations", i, count);
		GB_TRY(review_with_page(self, i, err));
	}
	return count > 0 ? gb_html_write_assets(self->site->folder, "assets/", gb_review_assets, err)
	                 : GB_OK;
}

int gb_report_write_generated(gb_report_site *site, gb_error *err)
{
	page_writer self = {.site = site};
	int rc = write_reviews(&self, err);
	json_t *object = rc == GB_OK ? generated_value(site, &self.regenerations) : NULL;
	gb_commit *newest =
	    self.regenerations.commits.count > 0 ? self.regenerations.commits.items[0] : NULL;

	gb_cause_finder_free(self.finder);
	gb_regenerations_release(&self.regenerations);
	GB_STEP(rc);
	GB_STEP(gb_report_add_blame(site, object, newest, err));
	site->has_graphs = newest != NULL || json_is_object(json_object_get(object, "blame"));
	rc = gb_report_write(site, "generated", json_incref(object), err);
done:
	json_decref(object);
	return rc;
}
