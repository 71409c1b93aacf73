#include "commands/verify/output.h"

#include "cause/output.h"

static void add_site(gb_json *json, json_t *sites, const gb_verified_site *site)
{
	json_t *item = gb_json_append(json, sites, json_object());

	gb_json_set(json, item, "folder", gb_json_text(site->folder));
	gb_json_set(json, item, "sources", gb_json_commit(json, site->sources));
	gb_json_set(json, item, "doxyfile", gb_json_text(site->doxyfile));
	gb_json_set(json, item, "doxygen_version",
	            gb_json_text(gb_doxygen_version_format(site->version).text));
	gb_json_set(json, item, "checked", gb_json_count(site->checked));
	gb_json_set(json, item, "stale", gb_json_count(site->stale));
}

static void add_stale(gb_json *json, json_t *list, const gb_stale_graph *stale)
{
	static const char *const statuses[] = {[GB_STALE_EDGES] = "differs",
	                                       [GB_STALE_OBSOLETE] = "obsolete",
	                                       [GB_STALE_ABSENT] = "absent"};
	json_t *item = gb_json_append(json, list, json_object());

	gb_json_set(json, item, "path", gb_json_text(stale->path));
	gb_json_set(json, item, "kind", gb_json_text(stale->kind));
	gb_json_set(json, item, "title", gb_json_text(stale->subject));
	gb_json_set(json, item, "status", gb_json_text(statuses[stale->staleness]));
	if (stale->reason != NULL)
		gb_json_set(json, item, "reason", gb_json_text(stale->reason));
	gb_json_set(json, item, "commit", gb_json_commit(json, stale->commit));
	gb_json_set(json, item, "missing",
	            gb_json_edges(json, stale->missing.items, stale->missing.count));
	gb_json_set(json, item, "extra", gb_json_edges(json, stale->extra.items, stale->extra.count));
	gb_json_set(json, item, "causes", gb_json_causes(json, &stale->causes));
}

int gb_write_verification_json(const gb_writer *writer, const gb_verification *result,
                               gb_error *err)
{
	gb_json json;
	json_t *list;

	gb_json_start(&json, writer);
	gb_json_set(&json, json.root, "checked", gb_json_count(result->checked));
	gb_json_set(&json, json.root, "unchecked", gb_json_count(result->unchecked));
	gb_json_set(&json, json.root, "unreadable", gb_json_count(result->unreadable));
	list = gb_json_set(&json, json.root, "sites", json_array());
	for (size_t i = 0; i < result->sites.count; i++)
		add_site(&json, list, &result->sites.items[i]);
	list = gb_json_set(&json, json.root, "stale", json_array());
	for (size_t i = 0; i < result->stale.count; i++)
		add_stale(&json, list, &result->stale.items[i]);
	return gb_json_finish(&json, err);
}
