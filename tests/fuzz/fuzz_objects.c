/* The same bytes as a raw tree, a raw commit and a pack index: nothing outside them is used. */
#include "target.h"

#include "git/commit.h"
#include "git/pack_order.h"
#include "git/tree.h"

static void require_inside(gb_raw_text part, const char *bytes, size_t size)
{
	if (part.size > 0 && (part.bytes < bytes || part.bytes + part.size > bytes + size))
		abort();
}

static void read_tree(const char *bytes, size_t size)
{
	gb_tree_cursor cursor = {.next = bytes, .end = bytes + size};

	while (gb_tree_next(&cursor) > 0) {
		require_inside((gb_raw_text){cursor.name, cursor.name_size + 1 + GB_OID_SIZE}, bytes, size);
		if (strlen(cursor.name) != cursor.name_size || cursor.entry.kind == GB_ENTRY_ABSENT)
			abort();
	}
}

static void check_person(const gb_raw_person *person, const char *bytes, size_t size)
{
	require_inside(person->name, bytes, size);
	require_inside(person->email, bytes, size);
	if (strlen(gb_date_format(person->date, GB_DATE_GITILES).text) <
	    strlen("1970-01-01 00:00:00 +0000"))
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *bytes = (const char *)data;
	gb_raw_commit commit;

	read_tree(bytes, size);
	gb_pack_index_find(data, size, &(gb_oid){{0}});
	if (!gb_raw_commit_parse(&commit, bytes, size))
		return 0;
	check_person(&commit.author, bytes, size);
	check_person(&commit.committer, bytes, size);
	require_inside(commit.message, bytes, size);
	require_inside(commit.encoding, bytes, size);
	for (uint32_t i = 0; i < commit.parent_count; i++)
		gb_raw_commit_parent(&commit, i);
	return 0;
}
