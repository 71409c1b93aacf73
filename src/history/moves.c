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

/* Leaves the parent directory; or nothing, at the top. */
static void go_up(gb_buf *directory)
{
	gb_buf_truncate(directory, gb_path_directory_size(gb_buf_text(directory)));
}

/* A move with an empty side counts all files that left, or reached, the other side. */
static int count_directory_moves(gb_moves *out, const gb_renames *file_renames,
                                 gb_grouping grouping)
{
	gb_buf from = {0};
	gb_buf to = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < file_renames->count; i++) {
		gb_rollup_directory(&from, file_renames->items[i].from, grouping.depth);
		gb_rollup_directory(&to, file_renames->items[i].to, grouping.depth);
		GB_STEP(gb_buf_status(&from));
		GB_STEP(gb_buf_status(&to));
		do {
			if (from.size > 0 && to.size > 0)
				GB_STEP(gb_moves_count(NULL, out, from.data, from.size, to.data, to.size));
			GB_STEP(gb_moves_count(NULL, out, from.data, from.size, "", 0));
			GB_STEP(gb_moves_count(NULL, out, "", 0, to.data, to.size));
			go_up(&from);
			go_up(&to);
		} while (grouping.nested && from.size + to.size > 0);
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

int gb_directory_renames_find(gb_directory_renames *out, const gb_renames *file_renames,
                              gb_grouping grouping, gb_file_counter count_files,
                              const void *context)
{
	GB_TRY(count_directory_moves(&out->moves, file_renames, grouping));
	for (size_t i = 0; i < out->moves.list.count; i++) {
		const gb_directory_move *move = &out->moves.list.items[i];

		if (*move->from == '\0' || *move->to == '\0' || !is_majority(&out->moves, move) ||
		    count_files(context, move->to, false) > 0)
			continue;
		/* A directory still stands for the files that it moved into a subdirectory. */
		if (count_files(context, move->from, true) == 0 ||
		    (count_files(context, move->from, false) == move->files &&
		     !(grouping.nested && gb_path_is_within(move->to, move->from))))
			GB_TRY(GB_PUSH(&out->list, (gb_rename){move->from, move->to}));
	}
	return GB_OK;
}

const char *gb_directory_renames_follow(const gb_directory_renames *renames, const char *name,
                                        bool forward)
{
	const char *followed = name;

	for (size_t i = 0; i < renames->list.count; i++) {
		const gb_rename *rename = &renames->list.items[i];

		if (strcmp(name, forward ? rename->from : rename->to) == 0)
			return forward ? rename->to : rename->from;
		if (strcmp(name, forward ? rename->to : rename->from) == 0)
			followed = NULL;
	}
	return followed;
}

void gb_directory_renames_release(gb_directory_renames *renames)
{
	GB_RELEASE(&renames->list);
	gb_moves_release(&renames->moves);
}
