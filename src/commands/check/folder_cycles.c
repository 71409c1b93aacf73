/*
 * The acyclicFolders rule. As between files, the edges between folders are taken newest first, and
 * each that still lies on a cycle is a violation and is taken out. An edge is shown by its witness:
 * the oldest include behind it.
 */
#include "commands/check/checker.h"
#include "graph/cycles.h"

#include <string.h>

/* What is known of an edge between folders. */
typedef struct crossing {
	gb_dependency named;
	gb_dependency witness;
	uint32_t edge;
	uint32_t rank; /* of the witness's origin, and then of the edge's */
	bool suspect;  /* on a cycle, and new */
	bool settled;  /* the base has it as a guess, so only a sure loop through it is new */
	bool partial;  /* an exception covers some includes between the two folders */
	bool removed;
} crossing;

typedef struct folder_search {
	gb_checker *checker;
	const gb_rule *rule;
	const gb_graph *files; /* of the side in hand */
	gb_folder_graph tip;
	gb_components tangles;
	crossing *crossings; /* by edge */
	GB_ARRAY(crossing *) suspects;
	gb_dependencies includes; /* behind the suspects */
	gb_ids crossing_of;       /* for each of those */
	bool takes_guesses;
	gb_buf names[2];
} folder_search;

static bool are_in_scope(const gb_rule *rule, const char *from, const char *to)
{
	return gb_patterns_select(&rule->from, from) && gb_patterns_select(&rule->from, to);
}

static bool are_held(const folder_search *self, const char *from, const char *to)
{
	return are_in_scope(self->rule, from, to) &&
	       gb_checker_find_exception(self->checker, self->rule, from, to) == GB_NONE;
}

static bool is_in_scope(void *context, const gb_edge *include)
{
	const folder_search *self = context;

	return are_in_scope(self->rule, gb_graph_name(self->files, include->from),
	                    gb_graph_name(self->files, include->to));
}

static bool is_held(void *context, const gb_edge *include)
{
	const folder_search *self = context;

	return are_held(self, gb_graph_name(self->files, include->from),
	                gb_graph_name(self->files, include->to));
}

static bool is_live(void *context, const gb_edge *edge)
{
	const folder_search *self = context;

	return !self->crossings[edge - self->tip.graph->edges.items].removed &&
	       (self->takes_guesses || (edge->flags & GB_EDGE_GUESSED) == 0);
}

static crossing *crossing_of(const folder_search *self, const gb_edge *include)
{
	const gb_edge *edge = gb_folder_edge_of(&self->tip, include);

	return edge != NULL ? &self->crossings[edge - self->tip.graph->edges.items] : NULL;
}

/* An exception is in use only if it covers an include that would lie on a cycle. */
static int use_exceptions(folder_search *self)
{
	gb_folder_graph all;
	gb_components tangles = {0};
	int rc;

	GB_STEP(gb_folder_graph_make(&all, self->files, &self->rule->folders,
	                             (gb_edge_filter){is_in_scope, self}));
	GB_STEP(gb_components_find(&tangles, all.graph, (gb_edge_filter){0}));
	for (size_t i = 0; i < self->files->edges.count; i++) {
		const gb_edge *include = &self->files->edges.items[i];
		const gb_edge *edge = gb_folder_edge_of(&all, include);
		crossing *rest = crossing_of(self, include);

		if (edge != NULL && gb_edge_is_in_cycle(&tangles, edge) && is_in_scope(self, include) &&
		    gb_checker_excuses(self->checker, self->rule, gb_graph_name(self->files, include->from),
		                       gb_graph_name(self->files, include->to)) &&
		    rest != NULL)
			rest->partial = true;
	}
done:
	gb_components_release(&tangles);
	gb_folder_graph_release(&all);
	return rc;
}

static uint32_t old_folder(const gb_graph *base, const gb_directory_renames *moved,
                           const char *name)
{
	const char *old_name = gb_directory_renames_follow(moved, name, false);

	return old_name != NULL ? gb_graph_find(base, old_name) : GB_NONE;
}

static int find_suspects(folder_search *self, gb_error *err)
{
	const gb_comparison *comparison = &self->checker->comparison;
	const gb_folder_choice *choice = &self->rule->folders;
	gb_directory_renames moved = {0};
	gb_folder_graph base;
	int rc;

	self->files = comparison->old_graph;
	GB_STEP(gb_folder_graph_make(&base, self->files, choice, (gb_edge_filter){is_held, self}));
	if (comparison->old_commit != NULL)
		GB_STEP(gb_comparison_directories(
		    &moved, comparison, (gb_grouping){choice->depth, gb_folders_are_named(choice)}, err));
	for (uint32_t i = 0; i < self->tip.graph->edges.count; i++) {
		const gb_edge *edge = &self->tip.graph->edges.items[i];
		crossing *item = &self->crossings[i];
		const gb_edge *old;

		item->edge = i;
		item->named = gb_graph_dependency(self->tip.graph, edge);
		old = gb_graph_find_edge(base.graph, old_folder(base.graph, &moved, item->named.from),
		                         old_folder(base.graph, &moved, item->named.to));
		item->settled = old != NULL && gb_edge_was_settled(old, edge);
		item->suspect = gb_edge_is_in_cycle(&self->tangles, edge) && (old == NULL || item->settled);
		if (item->suspect)
			GB_STEP(GB_PUSH(&self->suspects, item));
	}
done:
	self->files = comparison->new_graph;
	gb_directory_renames_release(&moved);
	gb_folder_graph_release(&base);
	return rc;
}

/* A guess is no witness of an edge that is sure. */
static int find_witnesses(folder_search *self)
{
	for (size_t i = 0; i < self->files->edges.count; i++) {
		const gb_edge *include = &self->files->edges.items[i];
		const gb_dependency named = gb_graph_dependency(self->files, include);
		crossing *item = crossing_of(self, include);

		if (item == NULL || named.guessed != item->named.guessed || !is_held(self, include))
			continue;
		if (item->witness.from == NULL)
			item->witness = named;
		if (item->suspect) {
			GB_TRY(GB_PUSH(&self->includes, named));
			GB_TRY(GB_PUSH(&self->crossing_of, item->edge));
		}
	}
	return GB_OK;
}

/* An include that a move took across a border dates from the move. */
static bool crosses(void *context, size_t index, const gb_dependency *edge)
{
	folder_search *self = context;
	const gb_folder_choice *choice = &self->rule->folders;

	if (edge->guessed && !self->includes.items[index].guessed &&
	    self->checker->result->range.base != NULL)
		return false;
	return are_held(self, edge->from, edge->to) &&
	       gb_folder_of(&self->names[0], choice, edge->from) &&
	       gb_folder_of(&self->names[1], choice, edge->to) &&
	       strcmp(gb_buf_text(&self->names[0]), gb_buf_text(&self->names[1])) != 0;
}

static int date_witnesses(folder_search *self, gb_error *err)
{
	const gb_comparison *comparison = &self->checker->comparison;
	gb_edge_list edges = {0};
	int rc;

	GB_STEP(gb_edge_list_add(&edges, self->includes.items, self->includes.count));
	GB_STEP(gb_credit_changes(&edges, false, comparison->timeline, gb_comparison_range(comparison),
	                          &(gb_credit_options){.counts = crosses, .context = self}, err));
	for (size_t i = 0; i < self->suspects.count; i++)
		self->suspects.items[i]->rank = GB_NONE;
	for (size_t i = 0; i < self->includes.count; i++) {
		crossing *item = &self->crossings[self->crossing_of.items[i]];
		uint32_t rank;

		GB_STEP(
		    gb_landing_rank(&rank, &self->checker->landing, self->includes.items[i].commit, err));
		/* One from before the range came to these folders by a move, which another may explain. */
		if (item->rank == GB_NONE || item->rank == 0 || (rank != 0 && rank < item->rank)) {
			item->rank = rank;
			item->witness = self->includes.items[i];
		}
	}
done:
	GB_RELEASE(&edges);
	return rc;
}

/* An edge can be older than its includes. History knows that of whole folders only. */
static int date_suspects(folder_search *self, gb_error *err)
{
	const gb_comparison *comparison = &self->checker->comparison;
	const gb_folder_choice *choice = &self->rule->folders;
	const gb_subgraph view = {.kind = GB_QUERY_DIRECTORIES,
	                          .depth = choice->depth,
	                          .folded = gb_folders_are_named(choice),
	                          .graph = self->tip.graph};
	const gb_credit_options options = gb_credit_options_of(&view);
	const bool are_whole =
	    gb_pathspec_is_empty(&self->rule->from) && choice->patterns.exclude.count == 0;
	gb_edge_list edges = {0};
	int rc;

	GB_STEP(date_witnesses(self, err));
	for (size_t i = 0; are_whole && i < self->suspects.count; i++)
		if (!self->suspects.items[i]->partial && !self->suspects.items[i]->settled)
			GB_STEP(GB_PUSH(&edges, &self->suspects.items[i]->named));
	GB_STEP(gb_credit_changes(&edges, false, comparison->timeline, gb_comparison_range(comparison),
	                          &options, err));
	for (size_t i = 0; i < self->suspects.count; i++) {
		crossing *item = self->suspects.items[i];
		uint32_t rank;

		GB_STEP(gb_landing_rank(&rank, &self->checker->landing, item->named.commit, err));
		if (item->named.commit == NULL || rank == 0)
			item->named.commit = item->rank > 0 ? item->witness.commit : NULL;
		GB_STEP(gb_landing_rank(&item->rank, &self->checker->landing, item->named.commit, err));
	}
done:
	GB_RELEASE(&edges);
	return rc;
}

static int compare_suspects(const void *left, const void *right)
{
	const crossing *a = *(crossing *const *)left;
	const crossing *b = *(crossing *const *)right;

	if (a->rank != b->rank)
		return GB_COMPARE(b->rank, a->rank);
	/* Of edges that came together, the one with fewest includes is likeliest to be the mistake. */
	return a->named.count != b->named.count ? GB_COMPARE(a->named.count, b->named.count)
	                                        : GB_COMPARE(b->edge, a->edge);
}

static int add_other_files(folder_search *self, const crossing *closer)
{
	const char *last = NULL;

	for (size_t i = 0; i < self->includes.count; i++) {
		const char *file = self->includes.items[i].from;

		if (self->crossing_of.items[i] != closer->edge || file == last ||
		    file == closer->witness.from)
			continue;
		last = file;
		GB_TRY(
		    gb_checker_add_also(self->checker, self->checker->result->violations.count - 1, file));
	}
	return GB_OK;
}

static int report(folder_search *self, const crossing *closer, const gb_route *loop)
{
	gb_violation *violation;
	gb_buf text = {0};

	GB_TRY(gb_checker_add_named(&violation, self->checker, self->rule, closer->witness));
	violation->edge.commit = closer->named.commit;
	for (size_t i = 0; i < loop->count; i++) {
		gb_dependency hop = self->crossings[loop->items[i] - self->tip.graph->edges.items].witness;

		GB_TRY(gb_checker_keep_names(&hop, self->checker));
		GB_TRY(GB_PUSH(&violation->route, hop));
		violation->edge.guessed |= hop.guessed;
	}
	gb_buf_printf(&text, "includes %s, which closes a cycle of %zu folders: %s", closer->witness.to,
	              loop->count, closer->named.from);
	for (size_t i = 0; i < loop->count; i++)
		gb_buf_printf(&text, " -> %s", gb_graph_name(self->tip.graph, loop->items[i]->to));
	GB_TRY(
	    GB_ALLOCATED(violation->message = gb_arena_take(&self->checker->result->strings, &text)));
	return add_other_files(self, closer);
}

/* Sure loops go first, so that no guessed one hides them. */
static int report_suspects(folder_search *self)
{
	gb_reach reach = {0};
	gb_route loop = {0};
	int rc;

	GB_STEP(gb_reach_init(&reach, self->tip.graph));
	reach.filter = (gb_edge_filter){is_live, self};
	gb_sort((void *)self->suspects.items, self->suspects.count, sizeof(crossing *),
	        compare_suspects);
	for (int guessing = 0; guessing < 2; guessing++) {
		self->takes_guesses = guessing;
		for (size_t i = 0; i < self->suspects.count; i++) {
			crossing *item = self->suspects.items[i];
			const gb_edge *edge = &self->tip.graph->edges.items[item->edge];

			if (!is_live(self, edge) || (guessing && item->settled))
				continue;
			GB_STEP(gb_cycle_through(&loop, &reach, edge));
			item->removed = loop.count > 0;
			if (item->removed)
				GB_STEP(report(self, item, &loop));
		}
	}
done:
	gb_reach_release(&reach);
	GB_RELEASE(&loop);
	return rc;
}

int gb_check_folder_cycles(gb_checker *checker, const gb_rule *rule, gb_error *err)
{
	folder_search self = {.checker = checker, .rule = rule, .files = checker->comparison.new_graph};
	int rc;

	GB_STEP(gb_folder_graph_make(&self.tip, self.files, &rule->folders,
	                             (gb_edge_filter){is_held, &self}));
	GB_STEP(
	    GB_ALLOCATED(self.crossings = gb_calloc(self.tip.graph->edges.count, sizeof(crossing))));
	GB_STEP(use_exceptions(&self));
	GB_STEP(gb_components_find(&self.tangles, self.tip.graph, (gb_edge_filter){0}));
	if (self.tangles.cycles.count == 0)
		goto done;
	GB_STEP(find_suspects(&self, err));
	GB_STEP(find_witnesses(&self));
	if (self.suspects.count > 0 && gb_checker_has_history(checker))
		GB_STEP(date_suspects(&self, err));
	GB_STEP(report_suspects(&self));
	gb_components_release(&self.tangles);
	GB_STEP(gb_components_find(&self.tangles, self.tip.graph, (gb_edge_filter){is_live, &self}));
	checker->result->older_count += self.tangles.cycles.count;
	rc = GB_MIN(gb_buf_status(&self.names[0]), gb_buf_status(&self.names[1]));
done:
	gb_folder_graph_release(&self.tip);
	gb_components_release(&self.tangles);
	free(self.crossings);
	GB_RELEASE(&self.suspects);
	GB_RELEASE(&self.includes);
	GB_RELEASE(&self.crossing_of);
	gb_buf_release(&self.names[0]);
	gb_buf_release(&self.names[1]);
	return rc;
}
