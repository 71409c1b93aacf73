#include "git/blame/suspect.h"

#include "util/path.h"

void gb_suspect_release(gb_suspect *suspect)
{
	gb_object_release(&suspect->text);
	GB_RELEASE(&suspect->chunks);
	*suspect = (gb_suspect){0};
}

int gb_suspect_read(gb_suspect *suspect, gb_reader *reader, gb_error *err)
{
	if (suspect->text.data != NULL)
		return GB_OK;
	return gb_object_read(&suspect->text, reader, &suspect->entry.id, GB_OBJECT_BLOB, suspect->path,
	                      err);
}

int gb_suspect_pass_all(gb_suspect *to, gb_suspect *from)
{
	for (size_t i = 0; i < from->chunks.count; i++)
		GB_TRY(GB_PUSH(&to->chunks, from->chunks.items[i]));
	from->chunks.count = 0;
	if (to->text.data == NULL) {
		to->text = from->text;
		from->text = (gb_object){0};
	}
	return GB_OK;
}

/* Takes up to `count` lines off the front of `chunk`. */
static gb_chunk cut_front(gb_chunk *chunk, uint32_t count)
{
	gb_chunk front = *chunk;

	front.count = GB_MIN(count, chunk->count);
	chunk->start += front.count;
	chunk->line += front.count;
	chunk->count -= front.count;
	return front;
}

static int split_chunk(gb_suspect *matched, gb_suspect *rest, gb_chunk chunk,
                       const gb_matches *matches, uint32_t flags)
{
	size_t i;

	GB_BISECT(i, matches->count, matches->items[i].line + matches->items[i].count <= chunk.line);
	for (; i < matches->count && chunk.count > 0; i++) {
		const gb_match match = matches->items[i];
		gb_chunk front;

		if (chunk.line < match.line)
			GB_TRY(GB_PUSH(&rest->chunks, cut_front(&chunk, match.line - chunk.line)));
		if (chunk.count == 0 || match.count == 0)
			continue;
		front = cut_front(&chunk, match.line + match.count - chunk.line);
		front.line = match.old_line + (front.line - match.line);
		front.flags |= flags;
		GB_TRY(GB_PUSH(&matched->chunks, front));
	}
	return chunk.count > 0 ? GB_PUSH(&rest->chunks, chunk) : GB_OK;
}

int gb_suspect_pass_matched(gb_suspect *to, gb_suspect *from, const gb_matches *matches,
                            uint32_t flags)
{
	gb_suspect all = {.chunks = from->chunks};
	int rc = GB_OK;

	memset(&from->chunks, 0, sizeof from->chunks);
	for (size_t i = 0; i < all.chunks.count && rc == GB_OK; i++)
		rc = split_chunk(to, from, all.chunks.items[i], matches, flags);
	GB_RELEASE(&all.chunks);
	return rc;
}

static int add_directories(gb_table *directories, const char *path)
{
	int is_new = 1;
	uint32_t id;

	for (size_t size = gb_path_directory_size(path); size > 0 && is_new; size--) {
		if (path[size] == '/')
			GB_TRY(is_new = gb_table_add(&id, directories, path, size));
	}
	return GB_OK;
}

static int place_suspect(gb_suspect_set *set, gb_suspect *suspect)
{
	gb_suspect *slot;
	uint32_t number;
	int is_new;

	GB_TRY(GB_RESERVE(&set->suspects, set->suspects.count + 1));
	GB_TRY(is_new = gb_table_add_string(&number, &set->paths, suspect->path));
	if (is_new) {
		set->suspects.items[set->suspects.count++] = (gb_suspect){0};
		GB_TRY(add_directories(&set->directories, suspect->path));
	}
	slot = &set->suspects.items[number];
	if (slot->chunks.count > 0)
		return gb_suspect_pass_all(slot, suspect);
	*slot = *suspect;
	*suspect = (gb_suspect){0};
	set->present++;
	return GB_OK;
}

int gb_suspect_set_add(gb_suspect_set *set, gb_suspect *suspect)
{
	const int rc = suspect->chunks.count > 0 ? place_suspect(set, suspect) : GB_OK;

	gb_suspect_release(suspect);
	return rc;
}

/* Keeping the larger is cheaper, unless most was removed: those folders would still be searched.
 */
static bool is_worth_keeping(const gb_suspect_set *candidate, const gb_suspect_set *other)
{
	return candidate->present > other->present &&
	       candidate->present * 2 > candidate->suspects.count;
}

int gb_suspect_set_merge(gb_suspect_set *set, gb_suspect_set *other)
{
	int rc = GB_OK;

	if (is_worth_keeping(other, set)) {
		const gb_suspect_set larger = *other;

		*other = *set;
		*set = larger;
	}
	for (size_t i = 0; i < other->suspects.count && rc == GB_OK; i++)
		rc = gb_suspect_set_add(set, &other->suspects.items[i]);
	gb_suspect_set_release(other);
	return rc;
}

uint32_t gb_suspect_set_find(const gb_suspect_set *set, const char *path)
{
	const uint32_t number = gb_table_find_string(&set->paths, path);

	return number != GB_NONE && set->suspects.items[number].chunks.count > 0 ? number : GB_NONE;
}

gb_suspect gb_suspect_set_remove(gb_suspect_set *set, uint32_t number)
{
	const gb_suspect taken = set->suspects.items[number];

	set->suspects.items[number] = (gb_suspect){0};
	set->present--;
	return taken;
}

void gb_suspect_set_release(gb_suspect_set *set)
{
	for (size_t i = 0; i < set->suspects.count; i++)
		gb_suspect_release(&set->suspects.items[i]);
	GB_RELEASE(&set->suspects);
	gb_table_release(&set->paths);
	gb_table_release(&set->directories);
	*set = (gb_suspect_set){0};
}
