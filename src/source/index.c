#include "source/index.h"

#include "source/language.h"
#include "util/path.h"

#include <xxhash.h>

enum {
	MOST_LINKS_FOLLOWED = 40
};

int gb_index_intern(uint32_t *out, gb_index *index, const char *name)
{
	GB_TRY(gb_table_add_string(out, &index->names, name));
	if (*out < index->paths.count)
		return GB_OK;
	return GB_PUSH(&index->paths, (gb_indexed_path){0});
}

/* Of the text in `index->key`. */
static int add_key(uint32_t *out, gb_index *index)
{
	gb_buf *key = &index->key;

	GB_TRY(gb_buf_status(key));
	for (size_t i = 0; i < key->size; i++)
		if (key->data[i] >= 'A' && key->data[i] <= 'Z')
			key->data[i] |= 0x20;
	GB_TRY(gb_table_add(out, &index->keys, gb_buf_text(key), key->size));
	return *out < index->buckets.count ? GB_OK : GB_PUSH(&index->buckets, (gb_bucket){0});
}

static int add_end_key(uint32_t *out, gb_index *index, const char *path, unsigned components)
{
	const char *start = path + strlen(path);

	while (start > path && (start[-1] != '/' || --components > 0))
		start--;
	gb_buf_truncate(&index->key, 0);
	gb_buf_puts(&index->key, start);
	return add_key(out, index);
}

static int add_scoped_key(uint32_t *out, gb_index *index, const char *path, size_t size,
                          const char *name)
{
	gb_buf_truncate(&index->key, 0);
	gb_buf_add(&index->key, path, size);
	gb_buf_puts(&index->key, "//");
	gb_buf_puts(&index->key, name);
	return add_key(out, index);
}

/* Makes *path that of the product, and returns 1, if it is a template's. */
static int pass_template(const char **path, gb_index *index)
{
	if (!gb_is_template_path(&index->product, *path))
		return 0;
	GB_TRY(gb_buf_status(&index->product));
	*path = gb_buf_text(&index->product);
	return 1;
}

int gb_index_key(uint32_t *out, gb_index *index, const char *path, unsigned components)
{
	GB_TRY(pass_template(&path, index));
	return add_end_key(out, index, path, components);
}

int gb_index_scoped_key(uint32_t *out, gb_index *index, const char *path, size_t size,
                        const char *name)
{
	unsigned depth = 0;
	size_t end = 0;

	GB_TRY(pass_template(&name, index));
	if (size == 0 || !gb_is_header_path(name))
		return add_end_key(out, index, name, 1);
	while (end < size && (path[end] != '/' || ++depth < GB_SCOPES_PER_PATH))
		end++;
	return add_scoped_key(out, index, path, end, name);
}

const gb_ids *gb_index_namesakes(const gb_index *index, uint32_t key, const char *spelling)
{
	const gb_bucket *bucket = &index->buckets.items[key];

	return gb_is_template_path(NULL, spelling) ? &bucket->templates : &bucket->nodes;
}

uint32_t gb_index_include_folders(const gb_index *index, const char *folder, size_t size)
{
	const uint32_t parent = gb_table_find(&index->parents, folder, size);

	return parent < index->include_folders.count ? index->include_folders.items[parent] : 0;
}

/* The last component counts too, as it may be a link to a folder. */
static int note_include_folders(gb_index *index, const char *path)
{
	for (size_t at = 0, size = 0; at == 0 || path[at - 1] != '\0'; at += size + 1) {
		uint32_t parent;
		int number;

		size = strcspn(path + at, "/");
		number = gb_include_folder_number(path + at, size);
		if (number < 0)
			continue;
		GB_TRY(gb_table_add(&parent, &index->parents, path, at > 0 ? at - 1 : 0));
		if (parent >= index->include_folders.count)
			GB_TRY(GB_RESIZE(&index->include_folders, (size_t)parent + 1));
		index->include_folders.items[parent] |= 1U << number;
	}
	return GB_OK;
}

static int make_keys(gb_index *index, uint32_t node)
{
	const char *name = gb_index_name(index, node);
	gb_indexed_path *path = &index->paths.items[node];
	const char *slash;
	int is_template;

	GB_TRY(note_include_folders(index, name));
	GB_TRY(is_template = pass_template(&name, index));
	path->is_template = is_template == 1;
	slash = name;
	do {
		GB_TRY(add_end_key(&path->keys[path->key_count], index, name, path->key_count + 1));
		slash = strchr(slash + 1, '/');
	} while (++path->key_count < GB_KEYS_PER_PATH && slash != NULL);
	path->end_count = (uint8_t)path->key_count;
	slash = gb_is_header_path(name) ? strchr(name, '/') : NULL;
	for (unsigned i = 0; slash != NULL && i < GB_SCOPES_PER_PATH;
	     i++, slash = strchr(slash + 1, '/')) {
		GB_TRY(add_scoped_key(&path->keys[path->key_count], index, name, (size_t)(slash - name),
		                      gb_path_basename(name)));
		path->key_count++;
	}
	return GB_OK;
}

static int enter_buckets(gb_index *index, uint32_t node)
{
	gb_indexed_path *path = &index->paths.items[node];

	if (path->key_count == 0)
		GB_TRY(make_keys(index, node));
	for (unsigned i = 0; i < path->key_count; i++) {
		gb_bucket *bucket = &index->buckets.items[path->keys[i]];

		bucket->version++;
		if (path->is_template) {
			GB_TRY(GB_PUSH(&bucket->templates, node));
		} else if (i < path->end_count) {
			path->slots[i] = (uint32_t)bucket->nodes.count;
			GB_TRY(GB_PUSH(&bucket->nodes, node));
		}
	}
	return GB_OK;
}

static void remove_id(gb_ids *ids, uint32_t id)
{
	for (size_t i = 0; i < ids->count; i++)
		if (ids->items[i] == id)
			ids->items[i] = ids->items[--ids->count];
}

static void leave_buckets(gb_index *index, uint32_t node)
{
	const gb_indexed_path *path = &index->paths.items[node];

	for (unsigned i = 0; i < path->key_count; i++) {
		gb_bucket *bucket = &index->buckets.items[path->keys[i]];

		bucket->version++;
		if (path->is_template) {
			remove_id(&bucket->templates, node);
		} else if (i < path->end_count) {
			const uint32_t moved = bucket->nodes.items[--bucket->nodes.count];

			bucket->nodes.items[path->slots[i]] = moved;
			index->paths.items[moved].slots[i] = path->slots[i];
		}
	}
}

static bool is_detour(const gb_indexed_path *path)
{
	return path->link_target != NULL || path->entry.kind == GB_ENTRY_SUBMODULE;
}

static bool is_leaf(gb_entry_kind kind)
{
	return kind == GB_ENTRY_FILE || kind == GB_ENTRY_SYMLINK;
}

/* Every component of every path that is tried might be a detour, and this rules out most. */
static size_t end_of(const char *path, size_t size)
{
	return (size * 97 + (size_t)(uint8_t)path[size / 2] * 31 + (uint8_t)path[size - 1]) %
	       GB_DETOUR_ENDS;
}

int gb_index_set(gb_index *index, uint32_t node, const gb_entry *entry, const char *link_target)
{
	gb_indexed_path *path = &index->paths.items[node];
	const gb_indexed_path before = *path;

	path->entry = *entry;
	path->link_target = link_target;
	if (before.entry.kind == entry->kind && entry->kind != GB_ENTRY_SYMLINK)
		return 0;
	if (is_leaf(before.entry.kind))
		leave_buckets(index, node);
	if (is_leaf(entry->kind))
		GB_TRY(enter_buckets(index, node));
	if (is_detour(path) && !is_detour(&before)) {
		const char *name = gb_index_name(index, node);

		index->detour_ends[end_of(name, strlen(name))] = 1;
		GB_TRY(GB_PUSH(&index->detours, node));
	}
	return 1;
}

static int review_detour(gb_index *index, uint32_t node)
{
	gb_indexed_path *path = &index->paths.items[node];
	const char *target = path->link_target;
	gb_path_target found_at = {.file = GB_NONE};
	uint64_t digest = 0;

	if (target != NULL)
		GB_TRY(gb_index_locate(&found_at, index, gb_index_name(index, node)));
	if (target != NULL && found_at.file == GB_NONE)
		GB_TRY(GB_PUSH(&index->folder_links, node));
	if (is_detour(path) && found_at.file == GB_NONE)
		digest = XXH3_64bits_withSeed(target, target ? strlen(target) : 0, node);
	if (digest == path->folder_digest)
		return GB_OK;
	index->folder_digest += digest - path->folder_digest;
	path->folder_digest = digest;
	return GB_PUSH(&index->turned, node);
}

int gb_index_review_detours(gb_index *index)
{
	size_t kept = 0;

	index->folder_links.count = index->turned.count = 0;
	for (size_t i = 0; i < index->detours.count; i++) {
		const uint32_t node = index->detours.items[i];

		GB_TRY(review_detour(index, node));
		if (is_detour(&index->paths.items[node]))
			index->detours.items[kept++] = node;
	}
	index->detours.count = kept;
	return GB_OK;
}

/* The shortest leading part of `path`, or all of it, that is a link or a submodule. */
static uint32_t first_detour(const gb_index *index, const char *path)
{
	for (const char *end = path; *end != '\0';) {
		uint32_t node;

		do
			end++;
		while (*end != '/' && *end != '\0');
		if (index->detour_ends[end_of(path, (size_t)(end - path))] == 0)
			continue;
		node = gb_table_find(&index->names, path, (size_t)(end - path));
		if (node != GB_NONE && is_detour(&index->paths.items[node]))
			return node;
	}
	return GB_NONE;
}

/* Sets `index->path` to `path` with its leading part, a link, replaced. 0 if that leads outside. */
static int pass_link(gb_index *index, uint32_t link, const char *path)
{
	const char *name = gb_index_name(index, link);
	const char *target = index->paths.items[link].link_target;
	bool inside;

	gb_buf_truncate(&index->rest, 0);
	gb_buf_puts(&index->rest, target);
	gb_buf_puts(&index->rest, path + strlen(name));
	inside = target[0] != '/' && gb_path_join(&index->path, name, gb_path_directory_size(name),
	                                          gb_buf_text(&index->rest));
	return index->rest.failed || index->path.failed ? GB_ENOMEM : inside;
}

int gb_index_locate(gb_path_target *out, gb_index *index, const char *path)
{
	*out = (gb_path_target){.file = GB_NONE};
	for (unsigned followed = 0; followed < MOST_LINKS_FOLLOWED; followed++) {
		uint32_t node = gb_table_find_string(&index->names, path);
		int inside;

		if (node != GB_NONE && is_leaf(index->paths.items[node].entry.kind) &&
		    !is_detour(&index->paths.items[node])) {
			out->file = node;
			break;
		}
		node = index->detours.count > 0 ? first_detour(index, path) : GB_NONE;
		out->in_submodule = node != GB_NONE && index->paths.items[node].link_target == NULL;
		if (node == GB_NONE || out->in_submodule)
			break;
		out->via_link = true;
		out->via_file_link |= strcmp(gb_index_name(index, node), path) == 0;
		inside = pass_link(index, node, path);
		if (inside <= 0)
			return inside;
		path = gb_buf_text(&index->path);
	}
	return GB_OK;
}

void gb_index_release(gb_index *index)
{
	for (size_t i = 0; i < index->buckets.count; i++) {
		GB_RELEASE(&index->buckets.items[i].nodes);
		GB_RELEASE(&index->buckets.items[i].templates);
	}
	GB_RELEASE(&index->buckets);
	GB_RELEASE(&index->paths);
	GB_RELEASE(&index->detours);
	GB_RELEASE(&index->folder_links);
	GB_RELEASE(&index->turned);
	gb_table_release(&index->names);
	gb_table_release(&index->keys);
	gb_table_release(&index->parents);
	GB_RELEASE(&index->include_folders);
	gb_buf_release(&index->key);
	gb_buf_release(&index->product);
	gb_buf_release(&index->path);
	gb_buf_release(&index->rest);
}
