/* A short header whose guard and includes all name its directory keeps hardly a line in a move. */
#include "history/moves.h"
#include "history/renames/internal.h"
#include "util/buf.h"

enum {
	LEAST_WITNESSES = 2 /* files that must have made the same move */
};

typedef struct evidence {
	gb_moves moves;
	gb_table sources;       /* the directories that moved */
	gb_strings destination; /* for each, where most of its files went */
	gb_table added_paths;   /* numbered like the pairing's list */
} evidence;

static int gather(evidence *out, const gb_pairing *pairing)
{
	uint32_t id;

	for (size_t i = 0; i < pairing->added.count; i++) {
		const gb_candidate *added = &pairing->added.items[i];

		GB_TRY(gb_table_add_string(&id, &out->added_paths, added->path));
		if (added->partner != GB_NONE)
			GB_TRY(gb_moves_count_rename(
			    NULL, &out->moves,
			    (gb_rename){pairing->deleted.items[added->partner].path, added->path}));
	}
	gb_moves_sort(&out->moves);
	for (size_t i = 0; i < out->moves.list.count; i++) {
		const gb_directory_move *move = &out->moves.list.items[i];

		if (move->files < LEAST_WITNESSES)
			break;
		GB_TRY(gb_table_add_string(&id, &out->sources, move->from));
		if (id == out->destination.count)
			GB_TRY(GB_PUSH(&out->destination, move->to));
	}
	return GB_OK;
}

/* Tries the file's own directory first, then those above it. */
static void follow_move(gb_pairing *pairing, uint32_t deleted, const evidence *known, gb_buf *moved)
{
	const char *path = pairing->deleted.items[deleted].path;

	for (size_t size = strlen(path); size-- > 0;) {
		const uint32_t source = size == 0 || path[size - 1] == '/'
		                            ? gb_table_find(&known->sources, path, size)
		                            : GB_NONE;
		uint32_t added;

		if (source >= known->destination.count)
			continue;
		gb_buf_truncate(moved, 0);
		gb_buf_printf(moved, "%s%s", known->destination.items[source], path + size);
		added = gb_table_find_string(&known->added_paths, gb_buf_text(moved));
		if (added != GB_NONE && pairing->added.items[added].partner == GB_NONE) {
			gb_pairing_join(pairing, deleted, added);
			return;
		}
	}
}

int gb_pair_by_directory(gb_pairing *pairing)
{
	evidence known = {0};
	gb_buf moved = {0};
	int rc;

	GB_STEP(gather(&known, pairing));
	for (uint32_t i = 0; i < pairing->deleted.count; i++) {
		if (pairing->deleted.items[i].partner == GB_NONE)
			follow_move(pairing, i, &known, &moved);
	}
	rc = gb_buf_status(&moved);
done:
	gb_buf_release(&moved);
	gb_moves_release(&known.moves);
	gb_table_release(&known.sources);
	GB_RELEASE(&known.destination);
	gb_table_release(&known.added_paths);
	return rc;
}
