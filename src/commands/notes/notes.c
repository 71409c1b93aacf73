#include "commands/notes/public_names.h"
#include "git/tree.h"
#include "source/sources.h"
#include "util/path.h"

#include <string.h>

/* Public headers that were removed or moved. */

/* For each base name of the headers that may lack their twin, its node; GB_NONE if several. */
typedef struct orphans {
	gb_table names;
	gb_ids nodes;
} orphans;

static bool is_orphan(const gb_release_side *side, uint32_t node, bool doubts_twins)
{
	const uint32_t twin = side->twin[node];

	return gb_is_header_node(side->graph, node) &&
	       (twin == GB_NONE ||
	        (doubts_twins &&
	         strcmp(gb_path_basename(gb_graph_name(side->graph, node)),
	                gb_path_basename(gb_graph_name(side->other->graph, twin))) != 0));
}

static void set_twin(gb_release_side *side, gb_release_side *other, uint32_t node, uint32_t twin)
{
	if (side->twin[node] != GB_NONE)
		other->twin[side->twin[node]] = GB_NONE;
	side->twin[node] = twin;
}

static int find_orphans(orphans *out, const gb_release_side *side, bool doubts_twins)
{
	for (uint32_t node = 0; node < gb_graph_size(side->graph); node++) {
		uint32_t id;

		if (!is_orphan(side, node, doubts_twins))
			continue;
		GB_TRY(gb_table_add_string(&id, &out->names,
		                           gb_path_basename(gb_graph_name(side->graph, node))));
		if (id < out->nodes.count)
			out->nodes.items[id] = GB_NONE;
		else
			GB_TRY(GB_PUSH(&out->nodes, node));
	}
	return GB_OK;
}

/* To its users, a header that turns up elsewhere under its name has moved, however it was edited.
 */
static int pair_namesakes(gb_release_pair *releases, const gb_comparison *comparison)
{
	/* A name outweighs a rename that was found from the content of the two releases alone. */
	const bool doubts_twins = comparison->identity.new_commit == NULL;
	orphans gone = {0};
	orphans came = {0};
	int rc;

	GB_STEP(find_orphans(&gone, &releases->before, doubts_twins));
	GB_STEP(find_orphans(&came, &releases->after, doubts_twins));
	for (uint32_t i = 0; i < gone.nodes.count; i++) {
		const uint32_t id = gb_table_find_string(&came.names, gb_table_key(&gone.names, i));

		if (id >= came.nodes.count || gone.nodes.items[i] == GB_NONE ||
		    came.nodes.items[id] == GB_NONE)
			continue;
		set_twin(&releases->before, &releases->after, gone.nodes.items[i], came.nodes.items[id]);
		set_twin(&releases->after, &releases->before, came.nodes.items[id], gone.nodes.items[i]);
	}
done:
	gb_table_release(&gone.names);
	gb_table_release(&came.names);
	GB_RELEASE(&gone.nodes);
	GB_RELEASE(&came.nodes);
	return rc;
}

static int add_move(gb_notes *notes, gb_table *groups, gb_buf *key, const gb_move *move)
{
	const size_t kept = move->to != NULL ? gb_path_shared_end_size(move->from, move->to) : 0;
	uint32_t id;

	gb_buf_truncate(key, 0);
	gb_buf_putc(key, move->still_public ? 'y' : 'n');
	if (move->to != NULL) {
		gb_buf_add(key, move->from, strlen(move->from) - kept);
		gb_buf_putc(key, '\0');
		gb_buf_add(key, move->to, strlen(move->to) - kept);
	}
	GB_TRY(gb_buf_status(key));
	GB_TRY(gb_table_add(&id, groups, key->data, key->size));
	if (id == notes->moved_headers.count)
		GB_TRY(GB_PUSH(&notes->moved_headers, (gb_moved_headers){*move, kept, {0}}));
	GB_TRY(GB_PUSH(&notes->moved_headers.items[id].headers, move->from));
	return GB_PUSH(&notes->moves, *move);
}

static int compare_moved_headers(const void *left, const void *right)
{
	const gb_moved_headers *a = left;
	const gb_moved_headers *b = right;
	int order = GB_COMPARE(a->first.to != NULL, b->first.to != NULL);

	order = order != 0 ? order : GB_COMPARE(b->headers.count, a->headers.count);
	return order != 0 ? order : strcmp(a->first.from, b->first.from);
}

static int compare_moves(const void *a, const void *b)
{
	return strcmp(((const gb_move *)a)->from, ((const gb_move *)b)->from);
}

/* A header that leaves a forwarding one in its place has not moved for its users. */
static int find_moved_headers(gb_notes *notes, const gb_release_pair *releases)
{
	const gb_release_side *before = &releases->before;
	const gb_release_side *after = &releases->after;
	gb_table groups = {0};
	gb_buf key = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < before->public_headers.count; i++) {
		const uint32_t node = before->public_headers.items[i];
		const uint32_t twin = before->twin[node];
		const gb_move move = {gb_graph_name(before->graph, node),
		                      twin != GB_NONE ? gb_graph_name(after->graph, twin) : NULL,
		                      twin != GB_NONE && gb_side_is_public(after, twin)};

		if (gb_graph_find(after->graph, move.from) == GB_NONE)
			GB_STEP(add_move(notes, &groups, &key, &move));
	}
	GB_SORT(&notes->moves, compare_moves);
	GB_SORT(&notes->moved_headers, compare_moved_headers);
done:
	gb_table_release(&groups);
	gb_buf_release(&key);
	return rc;
}

static int list_idle_patterns(gb_notes *notes, const gb_strings *patterns)
{
	for (size_t i = 0; i < patterns->count; i++) {
		if (!gb_pattern_matches_a_header(patterns->items[i], notes->comparison.old_graph) &&
		    !gb_pattern_matches_a_header(patterns->items[i], notes->comparison.new_graph))
			GB_TRY(GB_PUSH(&notes->idle_patterns, patterns->items[i]));
	}
	return GB_OK;
}

typedef struct ranked_header {
	uint32_t node;
	uint32_t includers;
} ranked_header;

static int compare_ranks(const void *left, const void *right)
{
	const ranked_header *a = left;
	const ranked_header *b = right;

	return a->includers != b->includers ? GB_COMPARE(b->includers, a->includers)
	                                    : GB_COMPARE(a->node, b->node);
}

static int rank_public_headers(gb_release_side *side)
{
	const gb_graph *graph = side->graph;
	GB_ARRAY(ranked_header) ranked = {0};
	int rc = GB_OK;

	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		if (gb_side_is_public(side, node))
			GB_STEP(GB_PUSH(&ranked, (ranked_header){node, gb_side_includers(side, node)}));
	GB_SORT(&ranked, compare_ranks);
	for (size_t i = 0; i < ranked.count; i++)
		GB_STEP(GB_PUSH(&side->public_headers, ranked.items[i].node));
done:
	GB_RELEASE(&ranked);
	return rc;
}

static int keep_blob(void *context, const char *path, const gb_entry *before, const gb_entry *after,
                     gb_error *err)
{
	gb_release_side *side = context;
	const uint32_t node = gb_graph_find(side->graph, path);

	(void)before;
	(void)err;
	if (node != GB_NONE && after->kind == GB_ENTRY_FILE)
		side->blobs[node] = after->id;
	return GB_OK;
}

static int open_side(gb_release_side *side, const gb_comparison *comparison,
                     gb_public_headers *headers, gb_error *err)
{
	const uint32_t *twins =
	    side->is_old ? comparison->diff.new_of_old : comparison->diff.old_of_new;
	gb_repo *repo = gb_sources_repo(gb_timeline_sources(comparison->timeline));
	const size_t size = side->graph->nodes.count;

	GB_TRY(GB_ALLOCATED(side->twin = gb_calloc(size, sizeof *twins)));
	for (size_t node = 0; node < size; node++)
		side->twin[node] = twins[node];
	GB_TRY(gb_reach_init(&side->reach, side->graph));
	side->commit = side->is_old ? comparison->old_commit : comparison->new_commit;
	GB_TRY(gb_visibilities_find(&side->visibility, headers, repo, side->commit, side->graph, err));
	GB_TRY(GB_ALLOCATED(side->blobs = gb_calloc(size, sizeof *side->blobs)));
	GB_TRY(gb_tree_diff(gb_repo_reader(repo, 0), NULL, &side->commit->tree,
	                    &(gb_tree_visitor){.visit = keep_blob, .context = side}, err));
	return rank_public_headers(side);
}

static void close_side(gb_release_side *side)
{
	free(side->twin);
	free(side->blobs);
	free(side->visibility);
	GB_RELEASE(&side->public_headers);
	gb_reach_release(&side->reach);
}

static uint64_t bytes_changed(const gb_cost_change *cost)
{
	return GB_MAX(cost->old_bytes, cost->new_bytes) - GB_MIN(cost->old_bytes, cost->new_bytes);
}

static int compare_costs(const void *left, const void *right)
{
	const gb_cost_change *a = left;
	const gb_cost_change *b = right;
	const int order = GB_COMPARE(bytes_changed(b), bytes_changed(a));

	return order != 0 ? order : strcmp(a->header, b->header);
}

/* Leaves in `side->reach` what reaches a file that only one of the releases can read. */
static int find_unmeasured(gb_release_side *side)
{
	gb_ids files = {0};
	int rc = GB_OK;

	for (uint32_t node = 0; node < gb_graph_size(side->graph); node++)
		if (gb_side_reads_alone(side, node) ||
		    (side->twin[node] != GB_NONE && gb_side_reads_alone(side->other, side->twin[node])))
			GB_STEP(GB_PUSH(&files, node));
	gb_reach_run(&side->reach, files.items, files.count, GB_BACKWARD);
done:
	GB_RELEASE(&files);
	return rc;
}

/* The headers that are public in both releases, and whose includes are known in both. */
static int list_comparable(gb_ids *out, gb_release_pair *releases)
{
	const gb_release_side *after = &releases->after;

	GB_TRY(find_unmeasured(&releases->after));
	for (size_t i = 0; i < after->public_headers.count; i++) {
		const uint32_t node = after->public_headers.items[i];
		const uint32_t old = after->twin[node];

		if (old != GB_NONE && gb_side_is_public(&releases->before, old) &&
		    !gb_reach_has(&after->reach, node))
			GB_TRY(GB_PUSH(out, node));
	}
	return GB_OK;
}

/* A header that reaches as many files as before changed in its text, not in its dependencies. */
static int find_costs(gb_notes *notes, const gb_release_pair *releases, const gb_ids *headers)
{
	const gb_release_side *after = &releases->after;
	uint64_t *files[2] = {0};
	uint64_t *bytes[2] = {0};
	int rc;

	for (size_t i = 0; i < 2; i++) {
		const gb_graph *graph = i == 0 ? releases->before.graph : after->graph;

		GB_STEP(gb_reach_measure(&files[i], graph, GB_MEASURE_FILES));
		GB_STEP(gb_reach_measure(&bytes[i], graph, GB_MEASURE_BYTES));
	}
	for (size_t i = 0; i < headers->count; i++) {
		const uint32_t node = headers->items[i];
		const uint32_t old = after->twin[node];

		if (files[0][old] != files[1][node])
			GB_STEP(GB_PUSH(&notes->costs,
			                (gb_cost_change){gb_graph_name(after->graph, node), files[0][old],
			                                 files[1][node], bytes[0][old], bytes[1][node]}));
	}
	GB_SORT(&notes->costs, compare_costs);
done:
	for (size_t i = 0; i < 2; i++) {
		free(files[i]);
		free(bytes[i]);
	}
	return rc;
}

/* What no longer comes with a public header: includes, and names. */
static int find_breaks(gb_notes *notes, gb_release_pair *releases, bool all, gb_error *err)
{
	gb_sources *sources = gb_timeline_sources(notes->comparison.timeline);
	gb_notes_readers readers = {0};
	int rc;

	GB_STEP(gb_header_provision_open(&readers.old, &releases->before, sources));
	GB_STEP(gb_header_provision_open(&readers.now, &releases->after, sources));
	GB_STEP(
	    gb_name_store_new(&readers.names.store, gb_sources_repo(sources), GB_NAMES_OF_EVERYTHING));
	GB_STEP(gb_standard_names_load(&readers.standard));
	GB_STEP(gb_notes_find_losses(notes, releases, &readers, err));
	GB_STEP(gb_notes_group_losses(notes, &releases->after, all));
	GB_STEP(gb_notes_find_moved_names(notes, releases, &readers, err));
	rc = gb_notes_find_known_names(notes, releases, &readers, err);
done:
	gb_header_provision_release(&readers.old);
	gb_header_provision_release(&readers.now);
	gb_public_names_release(&readers.names);
	gb_standard_names_release(&readers.standard);
	return rc;
}

int gb_notes_make(gb_notes *out, gb_timeline *timeline, gb_commit *old_commit,
                  gb_commit *new_commit, const gb_notes_options *options, gb_error *err)
{
	const gb_comparison *comparison = &out->comparison;
	gb_release_pair releases = {{.other = &releases.after, .is_old = true},
	                            {.other = &releases.before}};
	gb_ids comparable = {0};
	int rc;

	*out = (gb_notes){0};
	GB_STEP(
	    gb_compare(&out->comparison, timeline, old_commit, new_commit, GB_COMPARE_HISTORY, err));
	releases.before.graph = comparison->old_graph;
	releases.after.graph = comparison->new_graph;
	GB_STEP(open_side(&releases.before, comparison, options->public_headers, err));
	GB_STEP(open_side(&releases.after, comparison, options->public_headers, err));
	GB_STEP(list_idle_patterns(out, &options->public_headers->patterns.include));
	GB_STEP(list_idle_patterns(out, &options->public_headers->patterns.exclude));
	GB_STEP(pair_namesakes(&releases, comparison));
	GB_STEP(find_breaks(out, &releases, options->all, err));
	GB_STEP(find_moved_headers(out, &releases));
	GB_STEP(gb_notes_find_exposures(out, &releases, err));
	GB_STEP(gb_notes_find_added_or_removed(&out->added, out, &releases.after, err));
	GB_STEP(gb_notes_find_added_or_removed(&out->removed, out, &releases.before, err));
	GB_STEP(gb_notes_find_cycles(out, &releases, err));
	GB_STEP(list_comparable(&comparable, &releases));
	GB_STEP(gb_notes_find_weights(out, &releases, &comparable, err));
	rc = find_costs(out, &releases, &comparable);
done:
	GB_RELEASE(&comparable);
	close_side(&releases.before);
	close_side(&releases.after);
	return rc;
}

static void release_added_or_removed(gb_added_or_removed *lists)
{
	gb_loops_release(&lists->cycles);
	GB_RELEASE(&lists->externals);
	GB_RELEASE(&lists->directories);
}

void gb_notes_release(gb_notes *notes)
{
	for (size_t i = 0; i < notes->losses.count; i++)
		GB_RELEASE(&notes->losses.items[i].headers);
	for (size_t i = 0; i < notes->breakages.count; i++) {
		GB_RELEASE(&notes->breakages.items[i].culprits);
		GB_RELEASE(&notes->breakages.items[i].lost);
		GB_RELEASE(&notes->breakages.items[i].names);
		GB_RELEASE(&notes->breakages.items[i].headers);
	}
	for (size_t i = 0; i < notes->exposures.count; i++)
		GB_RELEASE(&notes->exposures.items[i].headers);
	for (size_t i = 0; i < notes->moved_headers.count; i++)
		GB_RELEASE(&notes->moved_headers.items[i].headers);
	for (size_t i = 0; i < notes->weights.count; i++)
		gb_weight_change_release(&notes->weights.items[i].change);
	gb_weight_change_release(&notes->weight);
	GB_RELEASE(&notes->weights);
	GB_RELEASE(&notes->idle_patterns);
	GB_RELEASE(&notes->moves);
	GB_RELEASE(&notes->moved_names);
	GB_RELEASE(&notes->losses);
	GB_RELEASE(&notes->breakages);
	GB_RELEASE(&notes->moved_headers);
	GB_RELEASE(&notes->exposures);
	GB_RELEASE(&notes->costs);
	release_added_or_removed(&notes->added);
	release_added_or_removed(&notes->removed);
	gb_comparison_release(&notes->comparison);
	gb_arena_release(&notes->strings);
}
