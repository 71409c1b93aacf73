/*
 * Finds the graph that a parent commit had of the same kind and subject. The file's name is only a
 * first guess, since Doxygen renames files for reasons of its own. For the include graph of src/a.h
 * in docs/v1.3/, the search goes:
 *
 *   1. docs/v1.3/ in the parent
 *   2. any folder from which this commit deletes such a graph: the site was moved
 *   3. if docs/v1.3/ is new, docs/v1.2/: each release has a copy of the site
 *   4. the graph of the name that src/a.h had before this commit
 */
#include "history/semantic/earlier.h"

#include <ctype.h>
#include <string.h>

typedef struct component {
	const char *text;
	size_t size;
} component;

/* The one component in which two paths differ, if there is just one. */
static bool find_difference(component *in_a, component *in_b, const char *a, const char *b)
{
	size_t start = 0;

	for (size_t i = 0; a[i] == b[i] && a[i] != '\0'; i++) {
		if (a[i] == '/')
			start = i + 1;
	}
	*in_a = (component){a + start, strcspn(a + start, "/")};
	*in_b = (component){b + start, strcspn(b + start, "/")};
	return strcmp(a, b) != 0 && strcmp(in_a->text + in_a->size, in_b->text + in_b->size) == 0;
}

static bool is_moving_name(component name)
{
	static const char *const names[] = {"latest",  "stable",  "current", "dev",  "devel",
	                                    "develop", "nightly", "master",  "main", "trunk"};

	for (size_t i = 0; i < GB_COUNT_OF(names); i++) {
		if (strlen(names[i]) == name.size && memcmp(names[i], name.text, name.size) == 0)
			return true;
	}
	return false;
}

/* Splits "lib-v1.2" into "lib-" and "1.2". False if there is no number. */
static bool split_version(component *product, component *version, component name)
{
	const size_t start = strcspn(name.text, "0123456789/");

	*product = (component){name.text, start};
	product->size -= start > 0 && tolower((uint8_t)name.text[start - 1]) == 'v';
	*version = (component){name.text + start, name.size - start};
	return version->size > 0;
}

/* Numbers compare by value, and 2.0-rc1 comes before 2.0, which comes before 2.0.1. */
static int compare_versions(component a, component b)
{
	const char *left = a.text;
	const char *right = b.text;

	while (left < a.text + a.size && right < b.text + b.size) {
		char *left_end = (char *)left + 1;
		char *right_end = (char *)right + 1;
		int order = GB_COMPARE(*left, *right);

		if (isdigit((uint8_t)*left) && isdigit((uint8_t)*right)) {
			const unsigned long long left_number = strtoull(left, &left_end, 10);
			const unsigned long long right_number = strtoull(right, &right_end, 10);

			order = GB_COMPARE(left_number, right_number);
		} else if (order != 0 && (*left == '.' || *right == '.')) {
			order = *left == '.' ? 1 : -1;
		}
		if (order != 0)
			return order;
		left = left_end;
		right = right_end;
	}
	if (left < a.text + a.size)
		return *left == '.' ? 1 : -1;
	if (right < b.text + b.size)
		return *right == '.' ? -1 : 1;
	return 0;
}

/* Whether `earlier` names an older release of the same product as `own`. Gives its version. */
static bool precedes(component *version, component earlier, component own)
{
	component product;
	component own_product;
	component own_version;

	if (!split_version(&product, version, earlier))
		return false;
	if (is_moving_name(own))
		return true;
	return split_version(&own_product, &own_version, own) && product.size == own_product.size &&
	       memcmp(product.text, own_product.text, product.size) == 0 &&
	       compare_versions(*version, own_version) < 0;
}

static const char *previous_release_folder(const gb_table *folders, const char *folder)
{
	const char *best = NULL;
	const char *moving = NULL;
	component best_version = {0};

	for (uint32_t i = 0; i < gb_table_count(folders); i++) {
		const char *other = gb_table_key(folders, i);
		component own;
		component theirs;
		component product;
		component version;

		if (!find_difference(&own, &theirs, folder, other))
			continue;
		if (precedes(&version, theirs, own) &&
		    (best == NULL || compare_versions(version, best_version) > 0)) {
			best = other;
			best_version = version;
		}
		/* A first release is a copy of what has been published as `latest`. */
		if (moving == NULL && is_moving_name(theirs) &&
		    (is_moving_name(own) || split_version(&product, &version, own)))
			moving = other;
	}
	return best != NULL ? best : moving;
}

int gb_held_site_open(gb_held_site **out, gb_site_cache *cache, const gb_commit *commit,
                      const char *folder, gb_error *err)
{
	gb_held_site *held = calloc(1, sizeof *held);
	int rc;

	*out = NULL;
	GB_TRY(GB_ALLOCATED(held));
	held->holders = 1;
	rc = gb_site_open(&held->site, cache, &commit->tree, folder, err);
	if (rc < 0)
		free(held);
	else
		*out = held;
	return rc;
}

void gb_held_site_drop(gb_held_site *held)
{
	if (held == NULL || --held->holders > 0)
		return;
	gb_site_free(held->site);
	free(held);
}

int gb_earlier_sites_open(gb_earlier_sites *earlier, gb_error *err)
{
	return gb_held_site_open(&earlier->same, earlier->cache, earlier->parent, earlier->folder, err);
}

int gb_renamings_add(gb_renamings *renamings, const char *old_name, const char *new_name)
{
	uint32_t number;

	GB_TRY(GB_ALLOCATED(old_name = gb_arena_strdup(&renamings->strings, old_name)));
	GB_TRY(gb_table_add_string(&number, &renamings->new_names, new_name));
	return number == renamings->old_names.count ? GB_PUSH(&renamings->old_names, old_name) : GB_OK;
}

static void release_renamings(gb_renamings *renamings)
{
	gb_table_release(&renamings->new_names);
	GB_RELEASE(&renamings->old_names);
	gb_arena_release(&renamings->strings);
	*renamings = (gb_renamings){0};
}

void gb_earlier_sites_release(gb_earlier_sites *earlier)
{
	release_renamings(&earlier->renamings);
	gb_held_site_drop(earlier->same);
	gb_held_site_drop(earlier->previous_release);
	for (size_t i = 0; i < earlier->left.count; i++)
		gb_held_site_drop(earlier->left.items[i]);
	GB_RELEASE(&earlier->left);
	gb_table_release(&earlier->deleted);
}

int gb_earlier_is_identical(bool *out, uint32_t *namesake, gb_earlier_sites *earlier,
                            const gb_graph_version *version, gb_error *err)
{
	gb_site *site = version->held->site;

	*namesake =
	    gb_site_find_path(NULL, earlier->same->site, gb_site_main_path(site, version->graph));
	*out = *namesake != GB_NONE;
	for (gb_file_role role = GB_FILE_SVG; role <= GB_FILE_MAP && *out; role++) {
		gb_oid now;
		gb_oid then;

		GB_TRY(gb_site_file_id(&now, site, version->graph, role, err));
		GB_TRY(gb_site_file_id(&then, earlier->same->site, *namesake, role, err));
		*out = gb_oid_equal(&now, &then);
	}
	return GB_OK;
}

static int note_if_deleted(void *context, const char *path, const gb_entry *before,
                           const gb_entry *after, gb_error *err)
{
	uint32_t number;

	(void)err;
	if (before->kind == GB_ENTRY_FILE && after->kind == GB_ENTRY_ABSENT &&
	    gb_site_is_graph_file(path))
		GB_TRY(gb_table_add_string(&number, context, path));
	return GB_OK;
}

static int open_left_folders(gb_earlier_sites *earlier, gb_error *err)
{
	const gb_tree_visitor visitor = {.visit = note_if_deleted, .context = &earlier->deleted};
	gb_table folders = {0};
	uint32_t number;
	int rc;

	GB_STEP(gb_tree_diff(gb_repo_reader(earlier->repo, 0), &earlier->parent->tree,
	                     &earlier->commit->tree, &visitor, err));
	GB_STEP(gb_table_add_string(&number, &folders, earlier->folder));
	for (uint32_t i = 0; i < gb_table_count(&earlier->deleted); i++) {
		const char *path = gb_table_key(&earlier->deleted, i);

		GB_STEP(gb_table_add(&number, &folders, path, gb_site_folder_size(path)));
	}
	GB_STEP(GB_RESIZE(&earlier->left, gb_table_count(&folders) - 1));
	for (uint32_t i = 0; i < earlier->left.count; i++)
		GB_STEP(gb_held_site_open(&earlier->left.items[i], earlier->cache, earlier->parent,
		                          gb_table_key(&folders, i + 1), err));
done:
	gb_table_release(&folders);
	return rc;
}

static int open_previous_release(gb_earlier_sites *earlier, gb_error *err)
{
	gb_table folders = {0};
	const char *folder;
	int rc;

	GB_STEP(gb_site_folders(&folders, earlier->repo, NULL, &earlier->parent->tree, err));
	folder = previous_release_folder(&folders, earlier->folder);
	if (folder != NULL)
		GB_STEP(gb_held_site_open(&earlier->previous_release, earlier->cache, earlier->parent,
		                          folder, err));
done:
	gb_table_release(&folders);
	return rc;
}

static int find_in(gb_graph_version *out, gb_held_site *held, const gb_doxygen_graph *generated,
                   gb_error *err)
{
	*out = (gb_graph_version){0};
	GB_TRY(gb_site_counterpart(&out->graph, held->site, generated, err));
	if (out->graph == GB_NONE)
		return GB_OK;
	out->held = held;
	return gb_site_graph(&out->generated, held->site, out->graph, err);
}

static int find_by_subject(gb_graph_version *out, gb_earlier_sites *earlier,
                           const gb_doxygen_graph *generated, gb_error *err)
{
	GB_TRY(find_in(out, earlier->same, generated, err));
	if (out->held != NULL)
		return GB_OK;
	if (!earlier->searched) {
		earlier->searched = true;
		GB_TRY(open_left_folders(earlier, err));
		if (gb_site_count(earlier->same->site) == 0)
			GB_TRY(open_previous_release(earlier, err));
	}
	for (size_t i = 0; i < earlier->left.count; i++) {
		GB_TRY(find_in(out, earlier->left.items[i], generated, err));
		if (out->held != NULL &&
		    gb_table_find_string(&earlier->deleted,
		                         gb_site_main_path(out->held->site, out->graph)) != GB_NONE)
			return GB_OK;
	}
	*out = (gb_graph_version){0};
	return earlier->previous_release != NULL
	           ? find_in(out, earlier->previous_release, generated, err)
	           : GB_OK;
}

/* What `name` was in the site, or NULL. */
static int find_old_name(const char **out, gb_earlier_sites *earlier, const gb_held_site *held,
                         const char *name, gb_error *err)
{
	uint32_t number;

	if (earlier->compared != held) {
		release_renamings(&earlier->renamings);
		earlier->compared = held;
		GB_TRY(earlier->options->find_renamings(
		    &earlier->renamings, earlier->cache,
		    (gb_committed_folder){earlier->parent, gb_site_folder(held->site)},
		    (gb_committed_folder){earlier->commit, earlier->folder}, earlier->options->context,
		    err));
	}
	number = gb_table_find_string(&earlier->renamings.new_names, name);
	*out = number != GB_NONE ? earlier->renamings.old_names.items[number] : NULL;
	return GB_OK;
}

static bool draws_paths(const gb_doxygen_graph *generated)
{
	return gb_family_has_paths(gb_doxygen_graph_family(generated->kind));
}

static bool deletes_a_graph_of(const gb_earlier_sites *earlier, gb_doxygen_graph_kind kind)
{
	for (uint32_t i = 0; i < gb_table_count(&earlier->deleted); i++) {
		if (gb_site_kind_of_path(gb_table_key(&earlier->deleted, i)) == kind)
			return true;
	}
	return false;
}

static int find_by_old_name(gb_graph_version *out, gb_held_site *held, gb_doxygen_graph_kind kind,
                            const char *subject, gb_error *err)
{
	for (uint32_t graph = 0; graph < gb_site_count(held->site); graph++) {
		const gb_doxygen_graph *generated;

		if (gb_site_named_kind(held->site, graph) != kind)
			continue;
		GB_TRY(gb_site_graph(&generated, held->site, graph, err));
		if (gb_doxygen_graph_is_read(generated) && strcmp(generated->subject, subject) == 0) {
			*out = (gb_graph_version){held, graph, generated};
			break;
		}
	}
	return GB_OK;
}

int gb_earlier_find(gb_graph_version *out, gb_earlier_sites *earlier,
                    const gb_doxygen_graph *generated, gb_error *err)
{
	gb_held_site *held;
	const char *subject;

	GB_TRY(find_by_subject(out, earlier, generated, err));
	if (out->held != NULL || !draws_paths(generated) ||
	    (earlier->previous_release == NULL && !deletes_a_graph_of(earlier, generated->kind)))
		return GB_OK;
	held = earlier->previous_release != NULL ? earlier->previous_release : earlier->same;
	GB_TRY(find_old_name(&subject, earlier, held, generated->subject, err));
	return subject != NULL ? find_by_old_name(out, held, generated->kind, subject, err) : GB_OK;
}

static size_t count_internal_nodes(const gb_graph *graph)
{
	size_t count = 0;

	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		count += !gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL);
	return count;
}

int gb_earlier_match_nodes(gb_ids *out, gb_earlier_sites *earlier, const gb_graph_version *before,
                           const gb_doxygen_graph *generated, gb_error *err)
{
	const gb_graph *graph = generated->graph;
	size_t matched = 0;

	GB_TRY(GB_RESIZE(out, gb_graph_size(graph)));
	for (uint32_t node = 0; node < out->count; node++) {
		out->items[node] = before->generated == generated
		                       ? node
		                       : gb_doxygen_graph_match_node(before->generated, generated, node);
		matched += out->items[node] != GB_NONE && !gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL);
	}
	/* A rename would leave an unmatched node on both sides. */
	if (!draws_paths(generated) || matched >= count_internal_nodes(before->generated->graph))
		return GB_OK;
	for (uint32_t node = 0; node < out->count; node++) {
		const char *name = NULL;

		if (out->items[node] == GB_NONE && !gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL))
			GB_TRY(find_old_name(&name, earlier, before->held, gb_graph_name(graph, node), err));
		if (name != NULL)
			out->items[node] = gb_graph_find(before->generated->graph, name);
	}
	return GB_OK;
}
