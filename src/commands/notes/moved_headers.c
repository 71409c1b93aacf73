/* Public headers that were removed or moved. */
#include "commands/notes/release_pair.h"
#include "util/path.h"

#include <string.h>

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
int gb_notes_pair_namesakes(gb_release_pair *releases, const gb_comparison *comparison)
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
int gb_notes_find_moved_headers(gb_notes *notes, const gb_release_pair *releases)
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
		                      twin != GB_NONE && after->is_public[twin]};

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
