#include "git/pack_order.h"

#include "git/internal.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	HEADER_SIZE = 8,
	PACK_HEADER_SIZE = 12,
	IDS_START = HEADER_SIZE + 256 * 4,
	ROW_SIZE =
	    GB_OID_SIZE + 4 + 4, /* an id, a checksum and an offset, each in a table of its own */
	OFFSET_BITS = 48
};

#define FAR_OFFSET (UINT64_C(1) << 31) /* then the rest numbers an offset of 64 bits */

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

/* 0 unless it is a whole index of version 2. */
static size_t count_objects(const uint8_t *bytes, size_t size)
{
	if (size < IDS_START || memcmp(bytes, "\377tOc\0\0\0\2", HEADER_SIZE) != 0 ||
	    count_below(bytes, 256) > (size - IDS_START) / ROW_SIZE)
		return 0;
	return count_below(bytes, 256);
}

static uint64_t short_offset(const uint8_t *bytes, size_t count, size_t row)
{
	const uint8_t *at = bytes + IDS_START + count * (ROW_SIZE - 4) + row * 4;

	return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

uint64_t gb_pack_index_find(const uint8_t *bytes, size_t size, const gb_oid *id)
{
	const size_t count = count_objects(bytes, size);
	size_t first, end, at;
	const uint8_t *ids;
	uint64_t offset;

	if (count == 0)
		return 0;
	first = count_below(bytes, id->bytes[0]);
	end = count_below(bytes, id->bytes[0] + 1U);
	if (end > count || first >= end)
		return 0;
	ids = bytes + IDS_START + first * GB_OID_SIZE;
	GB_BISECT(at, end - first, memcmp(ids + at * GB_OID_SIZE, id->bytes, GB_OID_SIZE) < 0);
	if (first + at == end || memcmp(ids + at * GB_OID_SIZE, id->bytes, GB_OID_SIZE) != 0)
		return 0;
	offset = short_offset(bytes, count, first + at);
	if (offset < FAR_OFFSET)
		return offset;
	offset = IDS_START + (uint64_t)count * ROW_SIZE + (offset - FAR_OFFSET) * 8;
	return offset + 8 <= size ? number_at(bytes + offset, 8) : 0;
}

/* Leaves as they are the bytes that it cannot read. */
static void read_pack(uint8_t *out, const gb_pack_index *index, uint64_t start, size_t size)
{
	const int file = open(index->pack_path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	if (file < 0)
		return;
	if (pread(file, out, size, (off_t)start) < 0)
		*out = 0;
	close(file);
}

static int type_of(uint8_t first_byte)
{
	return first_byte >> 4 & 7;
}

static void unmap_index(gb_pack_index *index)
{
	munmap(index->bytes, index->size);
	free(index->pack_path);
}

/* Takes the place of the smallest index so far, if it is larger. */
static void map_index(gb_pack_indexes *self, const char *path)
{
	gb_pack_index *last = &self->items[GB_MOST_PACK_INDEXES - 1];
	const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	gb_pack_index added = {.bytes = MAP_FAILED};
	struct stat status;
	gb_buf pack_path = {0};
	uint8_t first = 0;

	if (file < 0)
		return;
	if (fstat(file, &status) == 0 && (added.size = (size_t)status.st_size) > last->size)
		added.bytes = mmap(NULL, added.size, PROT_READ, MAP_PRIVATE, file, 0);
	close(file);
	if (added.bytes == MAP_FAILED)
		return;
	gb_buf_add(&pack_path, path, strlen(path) - strlen("idx"));
	gb_buf_puts(&pack_path, "pack");
	added.pack_path = pack_path.data;
	if (pack_path.failed) {
		unmap_index(&added);
		return;
	}
	/* git's own packs start with a commit or a tag. */
	read_pack(&first, &added, PACK_HEADER_SIZE, 1);
	added.is_imported = type_of(first) == GIT_OBJECT_BLOB;
	if (last->size > 0)
		unmap_index(last);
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

static const gb_pack_index *largest_index(gb_repo *repo)
{
	if (!repo->pack_indexes.are_mapped)
		map_indexes(repo);
	return &repo->pack_indexes.items[0];
}

bool gb_packs_go_by_path(gb_repo *repo)
{
	return !largest_index(repo)->is_imported;
}

uint64_t gb_pack_offset(gb_repo *repo, const gb_oid *id)
{
	const gb_pack_index *index = largest_index(repo);

	return gb_pack_index_find(index->bytes, index->size, id);
}

size_t gb_pack_object_count(gb_repo *repo)
{
	const gb_pack_index *index = largest_index(repo);

	return count_objects(index->bytes, index->size);
}

typedef struct placed_row {
	uint32_t offset; /* first, for gb_compare_ids() */
	uint32_t row;
} placed_row;

int gb_pack_list_commits(gb_oids *out, gb_repo *repo, uint64_t start, size_t size)
{
	const gb_pack_index *index = largest_index(repo);
	const size_t count = gb_pack_object_count(repo);
	const uint8_t *bytes = index->bytes;
	GB_ARRAY(placed_row) rows = {0};
	uint8_t *stretch;
	int rc = GB_OK;

	if (count == 0 || size == 0 || start + size > FAR_OFFSET)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(stretch = gb_calloc(size, 1)));
	read_pack(stretch, index, start, size);
	for (uint32_t row = 0; row < count; row++) {
		const uint64_t at = short_offset(bytes, count, row) - start;

		if (at < size && type_of(stretch[at]) == GIT_OBJECT_COMMIT)
			GB_STEP(GB_PUSH(&rows, (placed_row){(uint32_t)at, row}));
	}
	GB_SORT(&rows, gb_compare_ids);
	for (size_t i = 0; i < rows.count; i++) {
		gb_oid id;

		memcpy(id.bytes, bytes + IDS_START + (size_t)rows.items[i].row * GB_OID_SIZE, GB_OID_SIZE);
		GB_STEP(GB_PUSH(out, id));
	}
done:
	free(stretch);
	GB_RELEASE(&rows);
	return rc;
}

void gb_pack_indexes_release(gb_pack_indexes *indexes)
{
	for (size_t i = 0; i < GB_MOST_PACK_INDEXES && indexes->items[i].size > 0; i++)
		unmap_index(&indexes->items[i]);
}
