#include "history/moves.h"

#include "graph/rollup.h"
#include "util/path.h"

#include <string.h>

int gb_moves_count(uint32_t *out, gb_moves *moves, const char *from, size_t from_size,
                   const char *to, size_t to_size)
{
	gb_buf key = {0};
	uint32_t id = GB_NONE;
	int rc;

	gb_buf_add(&key, from, from_size);
	gb_buf_putc(&key, '\0');
	gb_buf_add(&key, to, to_size);
	GB_STEP(gb_buf_status(&key));
	GB_STEP(gb_table_add(&id, &moves->pairs, key.data, key.size));
	if (id == moves->list.count) {
		const char *stored = gb_table_key(&moves->pairs, id);

		GB_STEP(GB_PUSH(&moves->list, (gb_directory_move){stored, stored + from_size + 1, 0}));
	}
	moves->list.items[id].files++;
	rc = GB_OK;
done:
	if (out != NULL)
		*out = id;
	gb_buf_release(&key);
	return rc;
}

int gb_moves_count_rename(uint32_t *out, gb_moves *moves, gb_rename rename)
{
	const size_t from_size = strlen(rename.from);
	const size_t to_size = strlen(rename.to);
	const size_t common = gb_path_shared_end_size(rename.from, rename.to);

	if (common > 0)
		return gb_moves_count(out, moves, rename.from, from_size - common, rename.to,
		                      to_size - common);
	if (out != NULL)
		*out = GB_NONE;
	return GB_OK;
}

static int compare_moves(const void *left, const void *right)
{
	const gb_directory_move *a = left;
	const gb_directory_move *b = right;
	const int order = strcmp(a->from, b->from);

	if (a->files != b->files)
		return GB_COMPARE(b->files, a->files);
	return order != 0 ? order : strcmp(a->to, b->to);
}

void gb_moves_sort(gb_moves *moves)
{
	GB_SORT(&moves->list, compare_moves);
}

void gb_moves_release(gb_moves *moves)
{
	GB_RELEASE(&moves->list);
	gb_table_release(&moves->pairs);
}

/* A move with an empty side counts all files that left, or reached, the other side. */
static int count_directory_moves(gb_moves *out, const gb_renames *file_renames, uint32_t depth)
{
	gb_buf from = {0};
	gb_buf to = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < file_renames->count; i++) {
		gb_rollup_directory(&from, file_renames->items[i].from, depth);
		gb_rollup_directory(&to, file_renames->items[i].to, depth);
		GB_STEP(gb_buf_status(&from));
		GB_STEP(gb_buf_status(&to));
		GB_STEP(gb_moves_count(NULL, out, from.data, from.size, to.data, to.size));
		GB_STEP(gb_moves_count(NULL, out, from.data, from.size, "", 0));
		GB_STEP(gb_moves_count(NULL, out, "", 0, to.data, to.size));
	}
done:
	gb_buf_release(&from);
	gb_buf_release(&to);
	return rc;
}

static bool is_majority(const gb_moves *moves, const gb_directory_move *move)
{
	/* The halves of the key "from\0to", each with that NUL, are the keys of the totals. */
	const uint32_t left = gb_table_find(&moves->pairs, move->from, strlen(move->from) + 1);
	const uint32_t arrived = gb_table_find(&moves->pairs, move->to - 1, strlen(move->to) + 1);

	return move->files > moves->list.items[left].files / 2 &&
	       move->files > moves->list.items[arrived].files / 2;
}

int gb_directories_diff(gb_graph_diff *out, const gb_graph *old_graph, const gb_graph *new_graph,
                        const gb_renames *file_renames, uint32_t depth)
{
	gb_moves moves = {0};
	gb_renames renames = {0};
	int rc;

	*out = (gb_graph_diff){0};
	GB_STEP(count_directory_moves(&moves, file_renames, depth));
	for (size_t i = 0; i < moves.list.count; i++) {
		const gb_directory_move *move = &moves.list.items[i];

		if (*move->from != '\0' && *move->to != '\0' && is_majority(&moves, move) &&
		    gb_graph_find(new_graph, move->from) == GB_NONE &&
		    gb_graph_find(old_graph, move->to) == GB_NONE)
			GB_STEP(GB_PUSH(&renames, (gb_rename){move->from, move->to}));
	}
	rc = gb_graph_diff_make(out, old_graph, new_graph, &renames);
done:
	GB_RELEASE(&renames);
	gb_moves_release(&moves);
	return rc;
}
