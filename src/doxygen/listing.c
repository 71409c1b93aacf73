#include "doxygen/listing.h"

#include "util/path.h"

static int add_one(gb_listing *listing, const char *path, size_t size, const gb_entry *entry)
{
	uint32_t id;

	GB_TRY(gb_table_add(&id, &listing->paths, path, size));
	return id == listing->entries.count ? GB_PUSH(&listing->entries, *entry) : GB_OK;
}

int gb_listing_add(gb_listing *listing, const char *path, const gb_entry *entry)
{
	const gb_entry directory = {.kind = GB_ENTRY_TREE};

	if (gb_table_find(&listing->paths, path, gb_path_directory_size(path)) == GB_NONE) {
		for (size_t size = 0; path[size] != '\0'; size++) {
			if (size == 0 || path[size] == '/')
				GB_TRY(add_one(listing, path, size, &directory));
		}
	}
	return add_one(listing, path, strlen(path), entry);
}

static int visit(void *listing, const char *path, const gb_entry *before, const gb_entry *after,
                 gb_error *err)
{
	(void)before;
	(void)err;
	return gb_listing_add(listing, path, after);
}

int gb_listing_read(gb_listing *out, gb_reader *reader, const gb_oid *tree, gb_error *err)
{
	return gb_tree_diff(reader, NULL, tree, &(gb_tree_visitor){.visit = visit, .context = out},
	                    err);
}

void gb_listing_release(gb_listing *listing)
{
	gb_table_release(&listing->paths);
	GB_RELEASE(&listing->entries);
}

gb_entry gb_listing_find(const gb_listing *listing, const char *path)
{
	const uint32_t id = gb_table_find_string(&listing->paths, path);

	return id != GB_NONE ? listing->entries.items[id] : (gb_entry){.kind = GB_ENTRY_ABSENT};
}
