/* The regenerations of committed graphs, each with the page of its review. */
#include "commands/report/site.h"

#include "commands/review/output.h"

#include <stdio.h>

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
		GB_STEP(gb_review_find_causes(self->review, self->finder, parent, commit, err));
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

	GB_STEP(gb_review_regenerations(&commits, site->writer->repo, site->report->docs, err));
	GB_STEP(add_regenerations(site, object, &commits, err));
	GB_STEP(gb_report_write_blame(site, object, commits.count > 0 ? commits.items[0] : NULL, err));
	site->has_graphs = commits.count > 0 || json_is_object(json_object_get(object, "blame"));
	rc = gb_report_write(site, "generated", json_incref(object), err);
done:
	json_decref(object);
	GB_RELEASE(&commits);
	return rc;
}
