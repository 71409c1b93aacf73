/*
 * Doxygen draws calls that no compiler would see: it gives a function the calls of the next one,
 * and it reads other languages and files that are not committed. So that something is absent from
 * the sources proves little. It counts in two cases: the sources of the last regeneration had it,
 * or the whole text of the file that must have it lacks the name.
 */
#include "commands/verify/calls.h"

#include "cause/calls.h"
#include "source/language.h"
#include "util/text.h"

#include <string.h>

/* What the sources say of a name in the graphs. */
typedef struct function {
	gb_plain_name name;
	gb_found_functions declared;
	gb_found_functions before; /* its bodies at the last regeneration */
	bool has_vanished;         /* since then */
} function;

typedef struct call_check {
	gb_site_check *check;
	gb_function_index *index;
	const gb_commit *sources;
	const gb_commit *base; /* those of the last regeneration, if they are others; else NULL */
	bool sees_other_text;  /* Doxygen reads the sources through a filter or a compiler */
	bool adds_functions;   /* it documents functions that are not spelled out in their place */
	gb_table names;
	GB_ARRAY(function *) functions; /* numbered by `names` */
} call_check;

static bool has_flagged_mention(const gb_names *names, uint32_t flags)
{
	for (uint32_t i = 0; i < names->mention_count; i++)
		if ((names->mentions[i].flags & flags) != 0)
			return true;
	return false;
}

static bool any_mentions(const gb_found_functions *callers, const gb_plain_name *callee)
{
	for (size_t i = 0; i < callers->list.count; i++)
		if (gb_function_mentions(&callers->list.items[i], callee))
			return true;
	return false;
}

static int look_up(function *found, call_check *self, gb_error *err)
{
	gb_function_query query = {&found->name, GB_SEEK_BODIES, false};

	if (self->base != NULL)
		GB_TRY(gb_function_index_find(&found->before, self->index, self->base, query, err));
	query.sought = GB_SEEK_FUNCTIONS;
	query.needs_whole_name = found->before.has_whole_name;
	GB_TRY(gb_function_index_find(&found->declared, self->index, self->sources, query, err));
	found->has_vanished = found->before.list.count > 0 && found->declared.list.count == 0 &&
	                      !found->declared.is_partial;
	/* A macro may now write it. */
	for (size_t i = 0; i < found->before.list.count && found->has_vanished && self->adds_functions;
	     i++) {
		const gb_names *names;

		GB_TRY(gb_function_index_file(&names, self->index, self->sources,
		                              found->before.list.items[i].path, err));
		found->has_vanished = names == NULL || !has_flagged_mention(names, GB_MENTION_MAY_DECLARE);
	}
	return GB_OK;
}

static int find_function(const function **out, call_check *self, const char *name, gb_error *err)
{
	function *found;
	uint32_t id;

	GB_TRY(GB_RESERVE(&self->functions, self->functions.count + 1));
	GB_TRY(gb_table_add_string(&id, &self->names, name));
	if (id < self->functions.count) {
		*out = self->functions.items[id];
		return GB_OK;
	}
	GB_TRY(GB_ALLOCATED(found = gb_calloc(1, sizeof *found)));
	*out = self->functions.items[self->functions.count++] = found;
	GB_TRY(gb_plain_name_set(&found->name, name));
	return look_up(found, self, err);
}

/* The file on whose page the function is documented, or NULL. */
static const char *file_of_page(const gb_site_check *check, const char *page)
{
	const uint32_t node = gb_id_map_get(&check->pages, page, strcspn(page, "#"));
	const char *path = node != GB_NONE ? gb_graph_name(check->plan.drawn, node) : NULL;

	return path != NULL && gb_file_type_of(path) != NULL ? path : NULL;
}

/* The file of the class whose member it is; NULL if there is not just one. */
static int find_file_of_class(const char **out, call_check *self, const gb_plain_name *member,
                              gb_error *err)
{
	gb_plain_name scope = {0};
	gb_found_functions classes = {0};
	gb_buf text = {0};
	int rc;

	*out = NULL;
	gb_buf_add(&text, member->text.data, member->own - strlen("::"));
	GB_STEP(gb_buf_status(&text));
	GB_STEP(gb_plain_name_set(&scope, gb_buf_text(&text)));
	GB_STEP(gb_function_index_find(&classes, self->index, self->sources,
	                               (gb_function_query){&scope, GB_SEEK_CLASSES, true}, err));
	if (classes.list.count == 1)
		*out = classes.list.items[0].path;
done:
	gb_buf_release(&text);
	gb_buf_release(&scope.text);
	GB_RELEASE(&classes.list);
	return rc;
}

typedef struct drawn_function {
	const function *function; /* NULL if the graph does not give its name */
	bool is_gone;
	bool is_identified; /* it is surely the one that the sources declare */
} drawn_function;

static int judge_node(drawn_function *out, call_check *self, const gb_doxygen_graph *generated,
                      uint32_t node, gb_error *err)
{
	const function *found;
	const char *home = file_of_page(self->check, generated->nodes[node].page);

	*out = (drawn_function){0};
	if (generated->nodes[node].guessed)
		return GB_OK;
	GB_TRY(find_function(&found, self, gb_graph_name(generated->graph, node), err));
	*out = (drawn_function){.function = found, .is_gone = found->has_vanished};
	if (found->declared.list.count > 0) {
		out->is_identified = found->declared.has_whole_name &&
		                     (found->name.own > 0 || home != NULL ||
		                      gb_starts_with(generated->nodes[node].page, "group_"));
		return GB_OK;
	}
	if (out->is_gone || found->declared.is_partial || self->adds_functions)
		return GB_OK;
	if (found->name.own > 0)
		GB_TRY(find_file_of_class(&home, self, &found->name, err));
	if (home == NULL)
		return GB_OK;
	return gb_function_index_lacks(&out->is_gone, self->index, self->sources, home, &found->name,
	                               err);
}

static int find_is_dropped(bool *out, call_check *self, const drawn_function *drawn,
                           const gb_plain_name *callee, gb_error *err)
{
	const gb_found_functions *declared = &drawn->function->declared;
	bool has_body = false;

	*out = false;
	for (size_t i = 0; i < declared->list.count; i++)
		has_body |= (declared->list.items[i].declaration->flags & GB_DECLARED_DEFINITION) != 0;
	if (!has_body || self->sees_other_text || !gb_is_called_by_name(callee) ||
	    declared->is_partial || any_mentions(declared, callee))
		return GB_OK;
	*out = any_mentions(&drawn->function->before, callee);
	if (*out || !drawn->is_identified)
		return GB_OK;
	*out = true;
	for (size_t i = 0; i < declared->list.count && *out; i++)
		GB_TRY(gb_function_index_lacks(out, self->index, self->sources,
		                               declared->list.items[i].path, callee, err));
	return GB_OK;
}

static int add_extra(gb_stale_graph *stale, call_check *self, const gb_graph *graph,
                     const gb_edge *edge)
{
	gb_dependency call = {.from = gb_graph_name(graph, edge->from),
	                      .to = gb_graph_name(graph, edge->to),
	                      .kind = GB_KIND_CALL};

	GB_TRY(gb_verification_keep_edge(self->check->out, &call));
	return GB_PUSH(&stale->extra, call);
}

static int compare_graph(gb_stale_graph *stale, bool *is_checked, call_check *self,
                         const gb_doxygen_graph *generated, gb_error *err)
{
	const gb_graph *graph = generated->graph;
	GB_ARRAY(drawn_function) nodes = {0};
	int rc;

	GB_STEP(GB_RESIZE(&nodes, gb_graph_size(graph)));
	for (uint32_t node = 0; node < nodes.count; node++) {
		GB_STEP(judge_node(&nodes.items[node], self, generated, node, err));
		if (node != generated->root || nodes.items[node].function == NULL)
			continue;
		*is_checked =
		    nodes.items[node].is_identified || nodes.items[node].function->before.list.count > 0;
		if (nodes.items[node].is_gone) {
			stale->staleness = GB_STALE_OBSOLETE;
			stale->reason = "is gone";
		}
	}
	for (size_t i = 0; i < graph->edges.count && generated->edges_known; i++) {
		const gb_edge *edge = &graph->edges.items[i];
		const drawn_function *caller = &nodes.items[edge->from];
		const drawn_function *callee = &nodes.items[edge->to];
		bool is_extra = caller->is_gone || callee->is_gone;

		if (!is_extra && caller->function != NULL && callee->function != NULL)
			GB_STEP(find_is_dropped(&is_extra, self, caller, &callee->function->name, err));
		if (is_extra)
			GB_STEP(add_extra(stale, self, graph, edge));
	}
	GB_SORT(&stale->extra, gb_compare_dependencies);
done:
	GB_RELEASE(&nodes);
	return rc;
}

/* A stale graph that its page does not show is one that the last run did not write. */
static int find_leftover(gb_stale_graph *stale, gb_site *site, uint32_t graph,
                         const gb_doxygen_graph *generated, gb_error *err)
{
	bool is_leftover = generated->leftover;

	if (!is_leftover && stale->extra.count > 0 && generated->root != GB_NONE) {
		const char *link = generated->nodes[generated->root].page;
		char *page = strndup(link, strcspn(link, "#"));
		const int rc =
		    page != NULL ? gb_site_page_lacks(&is_leftover, site, page, graph, err) : GB_ENOMEM;

		free(page);
		GB_TRY(rc);
	}
	if (is_leftover) {
		stale->staleness = GB_STALE_OBSOLETE;
		stale->reason = stale->reason != NULL ? stale->reason : "is left over from an earlier run";
		stale->extra.count = 0;
	}
	return GB_OK;
}

static int check_graph(call_check *self, gb_verified_site *site, uint32_t graph, gb_error *err)
{
	gb_verification *out = self->check->out;
	gb_stale_graph stale = {.path = gb_site_main_path(self->check->site, graph)};
	const gb_doxygen_graph *generated;
	bool is_checked = false;
	int rc;

	GB_TRY(gb_site_graph(&generated, self->check->site, graph, err));
	GB_STEP(gb_doxygen_graph_is_read(generated)
	            ? compare_graph(&stale, &is_checked, self, generated, err)
	            : GB_OK);
	GB_STEP(find_leftover(&stale, self->check->site, graph, generated, err));
	if (stale.extra.count == 0 && stale.staleness != GB_STALE_OBSOLETE) {
		site->checked += is_checked;
		out->unchecked += !is_checked;
		goto done;
	}
	stale.kind = gb_doxygen_graph_kind_name(generated->kind);
	stale.subject = generated->subject;
	GB_STEP(gb_verification_keep(out, &stale.path));
	GB_STEP(gb_verification_keep(out, &stale.subject));
	GB_STEP(GB_PUSH(&out->stale, stale));
	stale = (gb_stale_graph){0};
	site->checked++;
	site->stale++;
done:
	gb_stale_graph_release(&stale);
	return rc;
}

int gb_site_check_calls(gb_site_check *check, gb_verified_site *site, gb_error *err)
{
	const gb_doxygen_settings *settings = &check->setup.settings;
	call_check self = {.check = check, .sources = check->setup.commit};
	int rc;

	if (check->call_graphs.count == 0)
		return GB_OK;
	self.base = check->generated_from != self.sources ? check->generated_from : NULL;
	self.sees_other_text = settings->has_filter || settings->uses_clang;
	self.adds_functions = self.sees_other_text || settings->macro_expansion ||
	                      settings->inherited_members || settings->path == NULL;
	GB_STEP(gb_site_preload(check->site, &check->call_graphs, err));
	GB_STEP(gb_function_index_of_inputs(&self.index, &check->setup));
	GB_STEP(gb_function_index_learn(self.index, self.sources, err));
	if (self.base != NULL)
		GB_STEP(gb_function_index_learn(self.index, self.base, err));
	for (size_t i = 0; i < check->call_graphs.count; i++)
		GB_STEP(check_graph(&self, site, check->call_graphs.items[i], err));
done:
	for (size_t i = 0; i < self.functions.count; i++) {
		gb_buf_release(&self.functions.items[i]->name.text);
		GB_RELEASE(&self.functions.items[i]->declared.list);
		GB_RELEASE(&self.functions.items[i]->before.list);
		free(self.functions.items[i]);
	}
	GB_RELEASE(&self.functions);
	gb_table_release(&self.names);
	gb_function_index_free(self.index);
	return rc;
}
