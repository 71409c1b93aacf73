#include "git/pack_order.h"

#include "git/internal.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	HEADER_SIZE = 8,
	IDS_START = HEADER_SIZE + 256 * 4,
	ROW_SIZE =
	    GB_OID_SIZE + 4 + 4, /* an id, a checksum and an offset, each in a table of its own */
	OFFSET_BITS = 48
};

static uint64_t number_at(const uint8_t *bytes, size_t size)
{
	uint64_t number = 0;

	for (size_t i = 0; i < size; i++)
		number = number << 8 | bytes[i];
	return number;
}

/* How many ids start with a byte below `limit`. */
static size_t count_below(const uint8_t *bytes, size_t limit)
{
	return limit > 0 ? (size_t)number_at(bytes + HEADER_SIZE + (limit - 1) * 4, 4) : 0;
}

uint64_t gb_pack_index_find(const uint8_t *bytes, size_t size, const gb_oid *id)
{
	const uint64_t is_far = 1U << 31; /* then the rest numbers an offset of 64 bits */
	size_t count, first, end, at;
	const uint8_t *ids;
	uint64_t offset;

	if (size < IDS_START || memcmp(bytes, "\377tOc\0\0\0\2", HEADER_SIZE) != 0)
		return 0;
	count = count_below(bytes, 256);
	first = count_below(bytes, id->bytes[0]);
	end = count_below(bytes, id->bytes[0] + 1U);
	if (count > (size - IDS_START) / ROW_SIZE || end > count || first >= end)
		return 0;
	ids = bytes + IDS_START + first * GB_OID_SIZE;
	GB_BISECT(at, end - first, memcmp(ids + at * GB_OID_SIZE, id->bytes, GB_OID_SIZE) < 0);
	if (first + at == end || memcmp(ids + at * GB_OID_SIZE, id->bytes, GB_OID_SIZE) != 0)
		return 0;
	offset = number_at(bytes + IDS_START + count * (ROW_SIZE - 4) + (first + at) * 4, 4);
	if (offset < is_far)
		return offset;
	offset = IDS_START + (uint64_t)count * ROW_SIZE + (offset - is_far) * 8;
	return offset + 8 <= size ? number_at(bytes + offset, 8) : 0;
}

/* Takes the place of the smallest index so far, if it is larger. */
/* git's own packs start with a commit or a tag. */
static bool is_imported(const char *index_path)
{
	gb_buf path = {0};
	uint8_t start[13] = {0};
	int file;

	gb_buf_add(&path, index_path, strlen(index_path) - strlen("idx"));
	gb_buf_puts(&path, "pack");
	file = open(gb_buf_text(&path), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	gb_buf_release(&path);
	if (file < 0)
		return false;
	if (read(file, start, sizeof start) < 0)
		start[12] = 0;
	close(file);
	return (start[12] >> 4 & 7) == GIT_OBJECT_BLOB;
}

static void map_index(gb_pack_indexes *self, const char *path)
{
	gb_pack_index *last = &self->items[GB_MOST_PACK_INDEXES - 1];
	const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	gb_pack_index added = {.bytes = MAP_FAILED};
	struct stat status;

	if (file < 0)
		return;
	if (fstat(file, &status) == 0 && (added.size = (size_t)status.st_size) > last->size)
		added.bytes = mmap(NULL, added.size, PROT_READ, MAP_PRIVATE, file, 0);
	close(file);
	if (added.bytes == MAP_FAILED)
		return;
	added.is_imported = is_imported(path);
	if (last->size > 0)
		munmap(last->bytes, last->size);
	for (; last > self->items && last[-1].size < added.size; last--)
		*last = last[-1];
	*last = added;
}

static void map_indexes(gb_repo *repo)
{
	repo->pack_indexes.are_mapped = true;
	for (uint32_t i = 0; i < gb_table_count(&repo->object_folders); i++) {
		glob_t found = {0};
		const bool any = gb_find_pack_files(&found, gb_table_key(&repo->object_folders, i), "idx");

		for (size_t k = 0; any && k < found.gl_pathc; k++)
			map_index(&repo->pack_indexes, found.gl_pathv[k]);
		globfree(&found);
	}
}

uint64_t gb_object_rank(gb_repo *repo, const gb_oid *id)
{
	const gb_pack_index *indexes = repo->pack_indexes.items;

	if (!repo->pack_indexes.are_mapped)
		map_indexes(repo);
	for (uint64_t i = 0; i < GB_MOST_PACK_INDEXES && indexes[i].size > 0; i++) {
		const uint64_t offset = gb_pack_index_find(indexes[i].bytes, indexes[i].size, id);

		if (offset > 0)
			return ((i + 1) << OFFSET_BITS) - offset;
	}
	return 0;
}

bool gb_packs_go_by_path(gb_repo *repo)
{
	if (!repo->pack_indexes.are_mapped)
		map_indexes(repo);
	return !repo->pack_indexes.items[0].is_imported;
}

void gb_pack_indexes_release(gb_pack_indexes *indexes)
{
	for (size_t i = 0; i < GB_MOST_PACK_INDEXES && indexes->items[i].size > 0; i++)
		munmap(indexes->items[i].bytes, indexes->items[i].size);
}
