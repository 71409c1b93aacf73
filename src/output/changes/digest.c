#include "output/changes/digest.h"

#include "graph/reach.h"
#include "graph/rollup.h"

#include <string.h>

static int count(gb_tally *tally, const char *name, size_t edges)
{
	uint32_t id;

	GB_TRY(gb_table_add_string(&id, &tally->names, name));
	if (id == tally->rows.count)
		GB_TRY(GB_PUSH(&tally->rows, (gb_tally_row){gb_table_key(&tally->names, id), 0}));
	tally->rows.items[id].files++;
	tally->files++;
	tally->edges += edges;
	return GB_OK;
}

static int count_group(gb_digest *digest, const gb_group *group, gb_buf *directory)
{
	if (group->fate != GB_FATE_KEPT) {
		gb_rollup_directory(directory, group->name, 0);
		GB_TRY(gb_buf_status(directory));
		return count(group->fate == GB_FATE_NEW ? &digest->new_files : &digest->deleted_files,
		             directory->data, gb_group_size(group));
	}
	for (size_t i = 0; i < gb_group_size(group); i++)
		GB_TRY(count(i < group->added_count ? &digest->gained : &digest->dropped,
		             gb_group_edge(group, i)->to, 1));
	return GB_PUSH(&digest->kept, *group);
}

static int compare_rows(const void *left, const void *right)
{
	const gb_tally_row *a = left;
	const gb_tally_row *b = right;

	return a->files != b->files ? GB_COMPARE(b->files, a->files) : strcmp(a->name, b->name);
}

static int compare_by_dependants(const void *left, const void *right)
{
	const gb_group *a = left;
	const gb_group *b = right;

	return a->dependants != b->dependants ? GB_COMPARE(b->dependants, a->dependants)
	                                      : strcmp(a->name, b->name);
}

static int rank_by_dependants(gb_groups *groups, const gb_graph *graph)
{
	gb_ids ones = {0};
	uint64_t *reaching = NULL;
	int rc = GB_OK;

	if (groups->count == 0 || graph == NULL)
		return GB_OK;
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		GB_STEP(GB_PUSH(&ones, 1));
	GB_STEP(gb_reach_sums(&reaching, graph, GB_BACKWARD, ones.items));
	for (size_t i = 0; i < groups->count; i++)
		groups->items[i].dependants = reaching[gb_graph_find(graph, groups->items[i].name)] - 1;
	GB_SORT(groups, compare_by_dependants);
done:
	free(reaching);
	GB_RELEASE(&ones);
	return rc;
}

int gb_digest_make(gb_digest *out, const gb_groups *groups, const gb_graph *new_graph)
{
	gb_buf directory = {0};
	int rc;

	*out = (gb_digest){0};
	for (size_t i = 0; i < groups->count; i++)
		GB_STEP(count_group(out, &groups->items[i], &directory));
	GB_STEP(rank_by_dependants(&out->kept, new_graph));
	GB_SORT(&out->gained.rows, compare_rows);
	GB_SORT(&out->dropped.rows, compare_rows);
	GB_SORT(&out->new_files.rows, compare_rows);
	GB_SORT(&out->deleted_files.rows, compare_rows);
done:
	gb_buf_release(&directory);
	return rc;
}

void gb_digest_release(gb_digest *digest)
{
	gb_tally *tallies[] = {&digest->gained, &digest->dropped, &digest->new_files,
	                       &digest->deleted_files};

	for (size_t i = 0; i < GB_COUNT_OF(tallies); i++) {
		GB_RELEASE(&tallies[i]->rows);
		gb_table_release(&tallies[i]->names);
	}
	GB_RELEASE(&digest->kept);
}

int gb_summarise_renames(gb_rename_summary *out, const gb_renames *renames, size_t most)
{
	const bool folded = renames->count > most;
	gb_moves prefixes = {0};
	gb_ids prefix_of = {0};
	int rc;

	GB_STEP(GB_RESIZE(&prefix_of, renames->count));
	for (size_t i = 0; i < renames->count; i++)
		GB_STEP(gb_moves_count_rename(&prefix_of.items[i], &prefixes, renames->items[i]));
	for (size_t i = 0; i < renames->count; i++) {
		const uint32_t prefix = folded ? prefix_of.items[i] : GB_NONE;
		gb_directory_move move = {renames->items[i].from, renames->items[i].to, 1};

		if (prefix != GB_NONE && prefixes.list.items[prefix].files > 1)
			move = prefixes.list.items[prefix];
		GB_STEP(gb_moves_count(NULL, &out->moves, move.from, strlen(move.from), move.to,
		                       strlen(move.to)));
	}
	gb_moves_sort(&out->moves);
	out->moves.list.count = GB_MIN(out->moves.list.count, most);
	for (size_t i = 0; i < out->moves.list.count; i++)
		out->shown += out->moves.list.items[i].files;
done:
	gb_moves_release(&prefixes);
	GB_RELEASE(&prefix_of);
	return rc;
}
