/*
 * Savings do not add up: two routes to a header save nothing until both are gone, and two removals
 * may save the same thing. So the plan takes the heaviest removal, applies it, and judges the next
 * on what is left. A removal whose weight has fallen waits for its turn again.
 *
 * Most of a project's text is in files that nothing includes, and those declare nothing for others.
 * So they are read only once an include of theirs is judged, or one that seems to be removable.
 */
#include "trim/trim.h"

#include "git/repo.h"
#include "graph/weigher.h"
#include "trim/candidates.h"
#include "trim/effects.h"
#include "trim/expansion.h"
#include "trim/losses.h"

#include <string.h>

enum {
	FEW_ADDITIONS = 4,
	WORTH_AN_ADDITION = 256 /* bytes that each must save, where there are more */
};

struct gb_trimmer {
	gb_trim_project project;
	gb_symbols symbols;
	gb_least_read *least_read; /* by file */
	gb_needs *needs;
	gb_trim_candidates candidates;
	gb_losses losses;
	const gb_runtime *runtime;
	const gb_outside_weights *outside; /* NULL if nothing is weighed */
	gb_weigher *weigher;               /* or NULL */
	gb_expansion expansion;
	gb_reading brought; /* by the include in hand */
	gb_ids slots;       /* by file */
	gb_ids shown_slots; /* by node of the sources' own graph */
};

static int put_file(gb_trimmer *self, uint32_t file)
{
	const gb_trim_project *project = &self->project;
	const gb_trim_file *source = &project->files[file];
	const uint32_t shown = source->shown;
	const gb_node *node =
	    shown != GB_NONE ? &project->shown->nodes.items[shown] : &project->graph->nodes.items[file];

	for (size_t i = 0; i < source->edges.count; i++) {
		const gb_trim_edge *edge = &source->edges.items[i];

		if (edge->is_weighed && !edge->is_removed)
			GB_TRY(gb_weigher_add_edge(self->weigher, self->slots.items[edge->to], edge->flags));
	}
	return gb_weigher_put(self->weigher, self->slots.items[file], node, self->shown_slots.items,
	                      shown != GB_NONE && (node->flags & GB_NODE_UNIT) != 0);
}

static int start_weighing(gb_trimmer *self)
{
	const gb_trim_project *project = &self->project;

	GB_TRY(gb_weigher_new(&self->weigher, self->outside, gb_lead_of_c(project->shown)));
	GB_TRY(GB_RESIZE(&self->slots, gb_graph_size(project->graph)));
	for (size_t i = 0; i < self->slots.count; i++)
		GB_TRY(gb_weigher_add_slot(&self->slots.items[i], self->weigher));
	for (uint32_t i = 0; i < gb_graph_size(project->shown); i++)
		GB_TRY(GB_PUSH(
		    &self->shown_slots,
		    self->slots.items[gb_graph_find(project->graph, gb_graph_name(project->shown, i))]));
	for (uint32_t i = 0; i < self->slots.count; i++)
		GB_TRY(put_file(self, i));
	return gb_weigher_update(self->weigher);
}

static void forget_needs(gb_trimmer *self)
{
	gb_losses_release(&self->losses);
	gb_trim_candidates_release(&self->candidates);
	gb_needs_free(self->needs);
	gb_symbols_release(&self->symbols);
	self->needs = NULL;
	self->symbols = (gb_symbols){0};
	self->candidates = (gb_trim_candidates){0};
	self->losses = (gb_losses){0};
}

static int read_as_far_as(gb_trimmer *self, gb_trim_extent extent, gb_error *err)
{
	if (self->project.extent >= extent)
		return GB_OK;
	forget_needs(self);
	GB_TRY(gb_trim_project_read(&self->project, extent, err));
	if (extent == GB_TRIM_ALL_FILES)
		GB_TRY(gb_repo_make_room(self->project.repo, err));
	GB_TRY(gb_symbols_index(&self->symbols, &self->project));
	GB_TRY(gb_effects_find(&self->symbols));
	if (self->least_read == NULL)
		GB_TRY(gb_least_read_count(&self->least_read, &self->project, self->runtime->jobs, err));
	GB_TRY(gb_needs_new(&self->needs, &self->symbols, self->least_read));
	self->candidates = (gb_trim_candidates){.symbols = &self->symbols, .needs = self->needs};
	self->losses =
	    (gb_losses){.symbols = &self->symbols, .project = &self->project, .needs = self->needs};
	return self->outside != NULL && extent == GB_TRIM_ALL_FILES ? start_weighing(self) : GB_OK;
}

int gb_trimmer_open(gb_trimmer **out, gb_sources *sources, const gb_commit *commit,
                    const gb_trimmer *other, gb_error *err)
{
	gb_trimmer *self = calloc(1, sizeof *self);
	int rc;

	*out = NULL;
	GB_TRY(GB_ALLOCATED(self));
	self->runtime = gb_repo_runtime(gb_sources_repo(sources));
	self->outside = gb_sources_options(sources)->weighs ? gb_sources_outside(sources) : NULL;
	GB_STEP(gb_trim_project_open(&self->project, sources, commit, err));
	self->expansion =
	    (gb_expansion){.project = &self->project, .options = gb_sources_options(sources)};
	if (other != NULL)
		gb_trim_project_borrow(&self->project, &other->project);
	*out = self;
	return GB_OK;
done:
	gb_trimmer_free(self);
	return rc;
}

void gb_trimmer_free(gb_trimmer *trimmer)
{
	if (trimmer == NULL)
		return;
	gb_weigher_free(trimmer->weigher);
	gb_expansion_release(&trimmer->expansion);
	gb_reading_release(&trimmer->brought);
	GB_RELEASE(&trimmer->slots);
	GB_RELEASE(&trimmer->shown_slots);
	forget_needs(trimmer);
	free(trimmer->least_read);
	gb_trim_project_release(&trimmer->project);
	free(trimmer);
}

const gb_trim_project *gb_trimmer_project(const gb_trimmer *trimmer)
{
	return &trimmer->project;
}

static uint64_t total(const gb_trimmer *self)
{
	return self->weigher != NULL ? gb_weigher_total(self->weigher) : 0;
}

/* Brings the weights up to date with the files that a removal edits. */
static int reweigh(gb_trimmer *self, const gb_removal *removal)
{
	const gb_graph *graph = self->project.graph;

	if (self->weigher == NULL)
		return GB_OK;
	GB_TRY(put_file(self, gb_graph_find(graph, removal->edge.from)));
	for (size_t i = 0; i < removal->additions.count; i++)
		GB_TRY(put_file(self, gb_graph_find(graph, removal->additions.items[i].edge.from)));
	return gb_weigher_update(self->weigher);
}

/* Adds what macros make of the code in the files that units lost in the weigher's last step. */
static int add_expansions(int64_t *saving, gb_trimmer *self, uint32_t header, gb_error *err)
{
	const gb_node_set *files = &self->brought.files;

	GB_TRY(gb_reading_find(&self->brought, &self->project, (gb_reading_query){.file = header}));
	for (uint32_t i = 0; i < files->count; i++) {
		const uint32_t file = files->nodes.items[i];

		for (gb_weighed_as as = 0; as < GB_WEIGHED_LANGUAGES; as++) {
			const int64_t units =
			    gb_weigher_readers_lost(self->weigher, self->slots.items[file], as);
			int64_t growth = 0;

			if (units != 0)
				GB_TRY(gb_expansion_growth(&growth, &self->expansion, file, as, err));
			*saving += units * growth;
		}
	}
	return GB_OK;
}

/* Whether the file takes from further down the route what it now includes directly. */
static bool is_replaced(const gb_removal *removal)
{
	for (size_t i = 0; i < removal->additions.count; i++)
		if (removal->additions.items[i].edge.from == removal->edge.from)
			return true;
	return false;
}

/* Returns 0 if the file names something of the include. */
static int examine(gb_removal *out, gb_trimmer *self, uint32_t from, uint32_t to)
{
	const gb_trim_project *project = &self->project;
	const gb_trim_edge *edge = gb_trim_find_edge(project, from, to);

	*out = (gb_removal){0};
	if (edge == NULL)
		return 0;
	out->edge = gb_dependency_of(gb_trim_name(project, from), gb_trim_name(project, to), edge->line,
	                             edge->flags);
	return gb_trim_candidates_examine(&self->candidates, out, from, edge);
}

/* Returns 0 if the include is used. The removal stays if it is sure and saves at least `least`. */
static int try_removal(gb_removal *out, gb_trimmer *self, uint32_t from, uint32_t to, int64_t least,
                       gb_error *err)
{
	const uint64_t before = total(self);
	int found;

	GB_TRY(found = examine(out, self, from, to));
	if (found == 0 || (out->doubt != GB_TRIM_SURE && !self->losses.weighs_doubtful))
		return found;
	GB_TRY(found = gb_losses_remove(&self->losses, out, from, to));
	if (found == 0 || (out->doubt != GB_TRIM_SURE && !self->losses.weighs_doubtful)) {
		gb_losses_undo(&self->losses);
		return found;
	}
	GB_TRY(reweigh(self, out));
	out->weight = (int64_t)(before - total(self));
	if (total(self) != before)
		GB_TRY(add_expansions(&out->weight, self, to, err));
	out->alone = out->weight;
	if (self->weigher != NULL && out->doubt == GB_TRIM_SURE &&
	    (out->weight < is_replaced(out) ||
	     (out->additions.count > FEW_ADDITIONS &&
	      out->weight < (int64_t)out->additions.count * WORTH_AN_ADDITION)))
		out->doubt = GB_TRIM_NO_GAIN;
	if (out->doubt != GB_TRIM_SURE || out->weight < least) {
		gb_losses_undo(&self->losses);
		GB_TRY(reweigh(self, out));
	}
	return 1;
}

int gb_trimmer_judge(gb_removal *out, gb_trimmer *trimmer, const char *from, const char *to,
                     gb_error *err)
{
	const gb_trim_project *project = &trimmer->project;
	const uint32_t file = gb_graph_find(project->graph, from);
	const uint32_t header = gb_graph_find(project->graph, to);
	int found;

	*out = (gb_removal){0};
	if (file == GB_NONE)
		return 0;
	if (project->extent != GB_TRIM_ALL_FILES && gb_trim_is_included(project, file)) {
		GB_TRY(read_as_far_as(trimmer, GB_TRIM_INCLUDED_FILES, err));
		GB_TRY(found = examine(out, trimmer, file, header));
		if (!trimmer->candidates.needs_all_files)
			return found;
	}
	GB_TRY(read_as_far_as(trimmer, GB_TRIM_ALL_FILES, err));
	found = try_removal(out, trimmer, file, header, INT64_MAX, err);
	if (found <= 0)
		GB_RELEASE(&out->additions);
	return found;
}

static int compare_removals(const void *left, const void *right)
{
	const gb_removal *a = left;
	const gb_removal *b = right;
	int order = GB_COMPARE(b->weight, a->weight);

	order = order != 0 ? order : strcmp(a->edge.from, b->edge.from);
	return order != 0 ? order : GB_COMPARE(a->edge.line, b->edge.line);
}

/* Takes over the removal, also on failure. */
static int keep(gb_removals *list, gb_removal *removal)
{
	const int rc = GB_PUSH(list, *removal);

	if (rc < 0)
		GB_RELEASE(&removal->additions);
	return rc;
}

static int judge_all(gb_trim_plan *out, gb_removals *waiting, gb_trimmer *self,
                     const gb_pathspec *paths, gb_error *err)
{
	const gb_graph *graph = self->project.shown;

	for (size_t i = 0; i < graph->edges.count; i++) {
		const char *from = gb_graph_name(graph, graph->edges.items[i].from);
		gb_removal removal;
		int found;

		gb_progress(self->runtime, "judging includes", i, graph->edges.count);
		if (paths != NULL && !gb_pathspec_matches(paths, from))
			continue;
		GB_TRY(found = gb_trimmer_judge(&removal, self, from,
		                                gb_graph_name(graph, graph->edges.items[i].to), err));
		if (found > 0)
			GB_TRY(keep(removal.doubt == GB_TRIM_SURE ? waiting : &out->doubtful, &removal));
	}
	GB_SORT(waiting, compare_removals);
	return GB_OK;
}

/* Judges the first that waits anew. Returns whether it is done with. */
static int take_first(gb_trim_plan *out, gb_trimmer *self, gb_removal *waiting, size_t count,
                      gb_error *err)
{
	const gb_graph *graph = self->project.graph;
	const int64_t least = count > 1 ? waiting[1].weight : 0;
	const int64_t alone = waiting[0].alone;
	size_t place = 1;
	gb_removal removal;
	int found;

	GB_RELEASE(&waiting[0].additions);
	found = try_removal(&removal, self, gb_graph_find(graph, waiting[0].edge.from),
	                    gb_graph_find(graph, waiting[0].edge.to), least, err);
	removal.alone = alone;
	if (found > 0 && (removal.doubt != GB_TRIM_SURE || removal.weight >= least)) {
		GB_TRY(keep(removal.doubt == GB_TRIM_SURE ? &out->removals : &out->doubtful, &removal));
		return true;
	}
	GB_RELEASE(&removal.additions);
	if (found <= 0)
		return found < 0 ? found : true;
	for (; place < count && compare_removals(&waiting[place], &removal) < 0; place++)
		waiting[place - 1] = waiting[place];
	waiting[place - 1] = removal;
	return false;
}

static void release_removals(gb_removals *list)
{
	for (size_t i = 0; i < list->count; i++)
		GB_RELEASE(&list->items[i].additions);
	GB_RELEASE(list);
}

int gb_trimmer_plan(gb_trim_plan *out, gb_trimmer *trimmer, const gb_trim_options *options,
                    gb_error *err)
{
	gb_removals waiting = {0};
	uint64_t saving = 0;
	size_t next = 0;
	int rc;

	*out = (gb_trim_plan){0};
	GB_TRY(read_as_far_as(trimmer, GB_TRIM_ALL_FILES, err));
	out->before = total(trimmer);
	trimmer->losses.weighs_doubtful = options->weighs_doubtful;
	GB_STEP(judge_all(out, &waiting, trimmer, options->paths, err));
	while (next < waiting.count && (options->most == 0 || out->removals.count < options->most)) {
		gb_progress(trimmer->runtime, "removing includes", next, waiting.count);
		GB_STEP(take_first(out, trimmer, &waiting.items[next], waiting.count - next, err));
		next += (size_t)rc;
	}
	out->left_out = waiting.count - next;
	for (size_t i = 0; i < out->removals.count; i++)
		saving += (uint64_t)out->removals.items[i].weight;
	/* The project's weight has no expansions, and they may outweigh it. */
	out->before = GB_MAX(out->before, saving);
	out->after = out->before - saving;
	GB_SORT(&out->removals, compare_removals);
	GB_SORT(&out->doubtful, compare_removals);
	rc = GB_OK;
done:
	release_removals(&waiting);
	return rc;
}

void gb_trim_plan_release(gb_trim_plan *plan)
{
	release_removals(&plan->removals);
	release_removals(&plan->doubtful);
}
