#include "git/tree.h"

#include "util/buf.h"

/* Only a replace ref or damage can make a tree contain itself. */
enum {
	DEEPEST_TREE = 4096
};

static gb_entry_kind kind_of_mode(uint32_t mode)
{
	switch (mode & 0170000) {
	case 0100000:
		return GB_ENTRY_FILE;
	case 0120000:
		return GB_ENTRY_SYMLINK;
	case 0040000:
		return GB_ENTRY_TREE;
	default:
		return GB_ENTRY_SUBMODULE;
	}
}

int gb_tree_next(gb_tree_cursor *cursor)
{
	const char *at = cursor->next;
	const char *name_end;
	uint32_t mode = 0;

	cursor->entry.kind = GB_ENTRY_ABSENT;
	if (at == cursor->end)
		return 0;
	for (; at < cursor->end && *at >= '0' && *at <= '7'; at++)
		mode = mode << 3 | (uint32_t)(*at - '0');
	if (at == cursor->next || at == cursor->end || *at++ != ' ')
		return GB_EGIT;
	name_end = memchr(at, '\0', (size_t)(cursor->end - at));
	if (name_end == NULL || name_end == at || cursor->end - name_end <= GB_OID_SIZE)
		return GB_EGIT;
	cursor->name = at;
	cursor->name_size = (size_t)(name_end - at);
	cursor->entry.kind = kind_of_mode(mode);
	memcpy(cursor->entry.id.bytes, name_end + 1, GB_OID_SIZE);
	cursor->next = name_end + 1 + GB_OID_SIZE;
	return 1;
}

/* A tree being read. Its cursor's entry is absent at the end. */
typedef struct open_tree {
	gb_oid id;
	gb_object object;
	gb_tree_cursor cursor;
} open_tree;

static int advance(open_tree *tree, gb_error *err)
{
	if (gb_tree_next(&tree->cursor) < 0)
		return GB_FAIL(err, GB_EGIT, "tree %s is corrupt; run git fsck",
		               gb_oid_hex(&tree->id).text);
	return GB_OK;
}

static int open_at_first(open_tree *out, gb_reader *reader, const gb_entry *entry, const char *path,
                         gb_error *err)
{
	*out = (open_tree){.id = entry->id};
	if (entry->kind != GB_ENTRY_TREE)
		return GB_OK;
	GB_TRY(gb_object_read(&out->object, reader, &entry->id, GB_OBJECT_TREE, path, err));
	out->cursor.next = out->object.data;
	out->cursor.end = out->object.data + out->object.size;
	return advance(out, err);
}

int gb_tree_find(gb_entry *out, gb_reader *reader, const gb_oid *tree, const char *path,
                 gb_error *err)
{
	*out = (gb_entry){GB_ENTRY_TREE, *tree};
	for (const char *name = path; *name != '\0';) {
		const size_t size = strcspn(name, "/");
		open_tree folder;
		int rc = open_at_first(&folder, reader, out, path, err);

		while (rc == GB_OK && folder.cursor.entry.kind != GB_ENTRY_ABSENT &&
		       (folder.cursor.name_size != size || memcmp(folder.cursor.name, name, size) != 0))
			rc = advance(&folder, err);
		*out = folder.cursor.entry.kind != GB_ENTRY_ABSENT ? folder.cursor.entry : (gb_entry){0};
		gb_object_release(&folder.object);
		GB_TRY(rc);
		name += size + (name[size] == '/');
	}
	return GB_OK;
}

typedef struct tree_pair {
	open_tree before;
	open_tree after;
	size_t path_size;
} tree_pair;

typedef struct tree_walk {
	gb_reader *reader;
	const gb_tree_visitor *visitor;
	bool is_flat;
	GB_ARRAY(tree_pair) stack;
	gb_buf path;
} tree_walk;

static int descend(tree_walk *walk, const gb_entry *before, const gb_entry *after, gb_error *err)
{
	const char *path = gb_buf_text(&walk->path);
	tree_pair *pair;

	if (walk->stack.count >= DEEPEST_TREE)
		return GB_FAIL(err, GB_ELIMIT, "folders nest deeper than the limit of %d under '%.80s'",
		               DEEPEST_TREE, path);
	GB_TRY(GB_PUSH(&walk->stack, (tree_pair){.path_size = walk->path.size}));
	pair = &walk->stack.items[walk->stack.count - 1];
	GB_TRY(open_at_first(&pair->before, walk->reader, before, path, err));
	return open_at_first(&pair->after, walk->reader, after, path, err);
}

static void ascend(tree_walk *walk)
{
	tree_pair *pair = &walk->stack.items[--walk->stack.count];

	gb_object_release(&pair->before.object);
	gb_object_release(&pair->after.object);
}

static uint8_t sorting_byte(const gb_tree_cursor *cursor, size_t at)
{
	return at == cursor->name_size && cursor->entry.kind == GB_ENTRY_TREE
	           ? '/'
	           : (uint8_t)cursor->name[at];
}

/* A tree sorts as if its name ended in a slash, and the end sorts last. */
static int compare_entries(const gb_tree_cursor *a, const gb_tree_cursor *b)
{
	const size_t shared = GB_MIN(a->name_size, b->name_size);
	int order;

	if (a->entry.kind == GB_ENTRY_ABSENT || b->entry.kind == GB_ENTRY_ABSENT)
		return a->entry.kind == GB_ENTRY_ABSENT ? 1 : -1;
	order = memcmp(a->name, b->name, shared);
	return order != 0 ? order : GB_COMPARE(sorting_byte(a, shared), sorting_byte(b, shared));
}

static size_t common_prefix(const char *a, const char *b, size_t size)
{
	size_t same = 0;

	for (size_t block = 512; block > 0; block /= 8)
		while (size - same >= block && memcmp(a + same, b + same, block) == 0)
			same += block;
	return same;
}

/* Most entries are the same on both sides, so whole runs of them are passed without parsing. */
static void skip_equal_run(gb_tree_cursor *a, gb_tree_cursor *b)
{
	size_t left =
	    common_prefix(a->next, b->next, (size_t)GB_MIN(a->end - a->next, b->end - b->next));
	const char *name_end;

	if (a->next + left == a->end && b->next + left == b->end) {
		a->next = a->end;
		b->next = b->end;
		return;
	}
	while (left > GB_OID_SIZE && (name_end = memchr(a->next, '\0', left - GB_OID_SIZE)) != NULL) {
		const size_t size = (size_t)(name_end - a->next) + 1 + GB_OID_SIZE;

		a->next += size;
		b->next += size;
		left -= size;
	}
}

/* Takes the next entry of one side or both, and visits or enters it if they differ. */
static int step(tree_walk *walk, tree_pair *pair, gb_error *err)
{
	const gb_tree_visitor *visitor = walk->visitor;
	const int order = compare_entries(&pair->before.cursor, &pair->after.cursor);
	const gb_entry before = order <= 0 ? pair->before.cursor.entry : (gb_entry){0};
	const gb_entry after = order >= 0 ? pair->after.cursor.entry : (gb_entry){0};
	const char *name = order <= 0 ? pair->before.cursor.name : pair->after.cursor.name;

	if (order == 0)
		skip_equal_run(&pair->before.cursor, &pair->after.cursor);
	if (order <= 0)
		GB_TRY(advance(&pair->before, err));
	if (order >= 0)
		GB_TRY(advance(&pair->after, err));
	if (before.kind == after.kind && gb_oid_equal(&before.id, &after.id))
		return GB_OK;
	gb_buf_truncate(&walk->path, pair->path_size);
	if (pair->path_size > 0)
		gb_buf_putc(&walk->path, '/');
	gb_buf_puts(&walk->path, name);
	GB_TRY(gb_buf_status(&walk->path));
	if (walk->is_flat || (before.kind != GB_ENTRY_TREE && after.kind != GB_ENTRY_TREE))
		return visitor->visit(visitor->context, walk->path.data, &before, &after, err);
	if (visitor->enter != NULL && !visitor->enter(visitor->context, walk->path.data))
		return GB_OK;
	return descend(walk, &before, &after, err);
}

int gb_folder_diff(gb_reader *reader, gb_folder_pair folder, const gb_tree_visitor *visitor,
                   gb_error *err)
{
	tree_walk walk = {.reader = reader, .visitor = visitor, .is_flat = folder.is_flat};
	int rc;

	gb_buf_puts(&walk.path, folder.path);
	rc = gb_buf_status(&walk.path);
	if (rc == GB_OK && !gb_oid_equal(&folder.before.id, &folder.after.id))
		rc = descend(&walk, &folder.before, &folder.after, err);
	while (walk.stack.count > 0) {
		tree_pair *pair = &walk.stack.items[walk.stack.count - 1];

		if (rc < 0 || (pair->before.cursor.entry.kind == GB_ENTRY_ABSENT &&
		               pair->after.cursor.entry.kind == GB_ENTRY_ABSENT))
			ascend(&walk);
		else
			rc = step(&walk, pair, err);
	}
	GB_RELEASE(&walk.stack);
	gb_buf_release(&walk.path);
	return GB_MIN(rc, GB_OK);
}

int gb_tree_diff(gb_reader *reader, const gb_oid *before, const gb_oid *after,
                 const gb_tree_visitor *visitor, gb_error *err)
{
	return gb_folder_diff(reader,
	                      (gb_folder_pair){"", gb_root_entry(before), gb_root_entry(after), false},
	                      visitor, err);
}

typedef struct difference_search {
	bool (*counts)(const char *path);
	bool found;
} difference_search;

static bool is_searching(void *context, const char *directory)
{
	(void)directory;
	return !((const difference_search *)context)->found;
}

static int note_difference(void *context, const char *path, const gb_entry *before,
                           const gb_entry *after, gb_error *err)
{
	difference_search *search = context;

	(void)before, (void)after, (void)err;
	search->found = search->found || search->counts(path);
	return GB_OK;
}

int gb_trees_differ_in(bool *out, gb_reader *reader, const gb_oid *before, const gb_oid *after,
                       bool (*counts)(const char *path), gb_error *err)
{
	difference_search search = {.counts = counts};
	const gb_tree_visitor visitor = {is_searching, note_difference, &search};
	const int rc = gb_tree_diff(reader, before, after, &visitor, err);

	*out = search.found;
	return rc;
}
