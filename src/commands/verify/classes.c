#include "commands/verify/classes.h"

#include "cause/explainer.h"
#include "commands/verify/class_edges.h"
#include "util/path.h"

typedef struct class_check {
	gb_site_check *check;
	gb_verified_site *site;
	gb_class_judge judge;
	gb_table committed; /* the kind and subject of each graph */
	size_t counts[GB_DOXYGEN_KINDS];
	const char *extension;
} class_check;

static int read_index(gb_class_index *out, const class_check *self, const gb_listing *listing,
                      gb_error *err)
{
	GB_TRY(gb_doxygen_classes_read(&out->classes, &self->check->setup, self->judge.names, listing,
	                               err));
	return gb_class_index_fill(out);
}

static int read_classes(class_check *self, gb_error *err)
{
	const gb_doxygen_setup *setup = &self->check->setup;
	const gb_commit *then = self->check->generated_from;
	gb_listing listing = {0};
	int rc = GB_OK;

	GB_TRY(gb_name_store_new(&self->judge.names, setup->repo, GB_NAMES_OF_TYPES));
	GB_TRY(read_index(&self->judge.now, self, &setup->listing, err));
	if (then == NULL || then == setup->commit)
		return GB_OK;
	GB_STEP(gb_listing_read(&listing, gb_repo_reader(setup->repo, 0), &then->tree, err));
	rc = read_index(&self->judge.then, self, &listing, err);
done:
	if (rc < 0) {
		gb_class_index_release(&self->judge.then);
		self->judge.then = (gb_class_index){0};
	}
	gb_listing_release(&listing);
	return gb_explain_or_warn(rc, setup->repo, err);
}

static int add_stale(class_check *self, gb_stale_graph *stale)
{
	GB_TRY(gb_verification_add(self->check->out, stale));
	self->site->stale++;
	return GB_OK;
}

/* The root, or the first class of a tree that the sources have or had; else GB_NONE. */
static uint32_t find_subject(const gb_class_judge *judge)
{
	const uint32_t root = judge->generated->root;
	uint32_t found = GB_NONE;

	for (uint32_t node = 0; node < judge->drawn.count; node++) {
		const gb_drawn_class *drawn = &judge->drawn.items[node];

		if (judge->generated->kind != GB_DOXYGEN_HIERARCHY && node != root)
			continue;
		if (drawn->now != GB_NONE)
			return node;
		if (drawn->then != GB_NONE && found == GB_NONE)
			found = node;
	}
	return found;
}

/* A deploy may keep old files, but Doxygen writes its list of classes anew. */
static int is_left_over(bool *out, const class_check *self, gb_error *err)
{
	const gb_doxygen_graph *generated = self->judge.generated;

	*out = generated->leftover;
	if (*out || generated->root == GB_NONE || generated->kind == GB_DOXYGEN_HIERARCHY ||
	    !gb_page_is_stable(generated->nodes[generated->root].page))
		return GB_OK;
	return gb_site_omits_class(out, self->check->site, generated->nodes[generated->root].page, err);
}

static int judge_known(gb_stale_graph *stale, bool *is_judged, class_check *self, uint32_t node,
                       gb_error *err)
{
	gb_class_judge *judge = &self->judge;
	const uint32_t key[] = {judge->generated->kind, judge->drawn.items[node].now};
	const bool is_tree = judge->generated->kind == GB_DOXYGEN_HIERARCHY;
	bool is_gone;
	uint32_t id;

	GB_TRY(gb_class_judge_is_gone(&is_gone, judge, node, err));
	*is_judged = is_gone || judge->drawn.items[node].now != GB_NONE;
	if (!*is_judged)
		return GB_OK;
	GB_TRY(gb_table_add(&id, &self->committed, key, sizeof key));
	GB_TRY(gb_class_judge_edges(stale, judge, node, err));
	if (is_gone && (!is_tree || judge->drawn.count == 1))
		stale->reason = "is gone";
	else if (!is_tree && stale->missing.count == 0 && stale->extra.count > 0) {
		GB_TRY(gb_class_plan_view(&judge->view, &judge->now.classes.plan,
		                          &(gb_plan_graph){.kind = key[0], .subject = key[1]}));
		if (judge->view.root_degree == 0 && !judge->setup->settings.uml_look)
			stale->reason = "has no such edges now";
	}
	return GB_OK;
}

static int check_graph(class_check *self, uint32_t graph, gb_error *err)
{
	gb_site_check *check = self->check;
	gb_stale_graph stale = {.path = gb_site_main_path(check->site, graph)};
	const gb_doxygen_graph *generated;
	uint32_t subject;
	bool is_judged;
	int rc;

	GB_TRY(gb_site_graph(&generated, check->site, graph, err));
	if (!gb_doxygen_graph_is_read(generated)) {
		gb_site_check_skip(check, stale.path, generated->file->problem);
		return GB_OK;
	}
	self->extension = gb_path_extension(stale.path);
	self->counts[generated->kind]++;
	stale.kind = gb_doxygen_graph_kind_name(generated->kind);
	stale.subject = generated->subject;
	GB_TRY(gb_class_judge_take(&self->judge, generated));
	subject = generated->leftover ? GB_NONE : find_subject(&self->judge);
	if (subject != GB_NONE) {
		GB_STEP(judge_known(&stale, &is_judged, self, subject, err));
	} else {
		GB_STEP(is_left_over(&is_judged, self, err));
		stale.reason = is_judged ? "is left over from an earlier run" : NULL;
	}
	*(is_judged ? &self->site->checked : &check->out->unchecked) += 1;
	stale.staleness = stale.reason != NULL ? GB_STALE_OBSOLETE : GB_STALE_EDGES;
	if (stale.reason != NULL || stale.missing.count + stale.extra.count > 0)
		rc = add_stale(self, &stale);
done:
	gb_stale_graph_release(&stale);
	return rc;
}

static int check_absent(class_check *self, const gb_plan_graph *graph, gb_buf *path)
{
	const gb_site_check *check = self->check;
	const char *folder = gb_site_folder(check->site);
	gb_stale_graph stale = {.kind = gb_doxygen_graph_kind_name(graph->kind),
	                        .subject = gb_class_plan_subject(&self->judge.now.classes.plan, graph),
	                        .staleness = GB_STALE_ABSENT};
	int rc;

	gb_buf_truncate(path, 0);
	gb_buf_printf(path, "%s%s%s.%s", folder, *folder != '\0' ? "/" : "", graph->name,
	              self->extension);
	GB_TRY(gb_buf_status(path));
	stale.path = path->data;
	if (gb_site_find_path(NULL, check->site, stale.path) != GB_NONE ||
	    (check->paths != NULL && !gb_pathspec_matches(check->paths, stale.path)))
		return GB_OK;
	GB_STEP(gb_class_judge_absent(&stale, &self->judge, graph));
	if (stale.missing.count > 0)
		rc = add_stale(self, &stale);
done:
	gb_stale_graph_release(&stale);
	return rc;
}

/* Only a whole site, with graphs of that kind, is expected to have each of them. */
static int find_absent(class_check *self)
{
	const gb_class_plan *plan = &self->judge.now.classes.plan;
	gb_buf path = {0};
	int rc = GB_OK;

	if (plan->settings->path == NULL || !gb_site_has_pages(self->check->site))
		return GB_OK;
	for (size_t i = 0; i < plan->graphs.count && rc == GB_OK; i++) {
		const gb_plan_graph *graph = &plan->graphs.items[i];
		const uint32_t key[] = {graph->kind, graph->subject};

		if (graph->kind != GB_DOXYGEN_HIERARCHY && self->counts[graph->kind] > 0 &&
		    !graph->switched_off && !graph->too_big &&
		    gb_table_find(&self->committed, key, sizeof key) == GB_NONE)
			rc = check_absent(self, graph, &path);
	}
	gb_buf_release(&path);
	return rc;
}

int gb_site_check_classes(gb_site_check *check, gb_verified_site *site, gb_error *err)
{
	class_check self = {.check = check, .site = site, .judge.setup = &check->setup};
	int rc;

	if (check->class_graphs.count == 0)
		return GB_OK;
	GB_STEP(gb_site_preload(check->site, &check->class_graphs, err));
	GB_STEP(read_classes(&self, err));
	for (size_t i = 0; i < check->class_graphs.count; i++)
		GB_STEP(check_graph(&self, check->class_graphs.items[i], err));
	rc = find_absent(&self);
done:
	gb_class_judge_release(&self.judge);
	gb_table_release(&self.committed);
	return rc;
}
