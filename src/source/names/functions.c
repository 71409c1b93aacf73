#include "source/names/functions.h"

#include "git/tree.h"
#include "source/language.h"
#include "source/names/store.h"
#include "source/preprocess/token.h"
#include "util/portable.h"
#include "util/table.h"
#include "util/text.h"

#include <string.h>

enum {
	DEEPEST_SCOPE = 32
};

typedef struct new_file {
	uint32_t path;
	gb_oid blob;
} new_file;

typedef struct commit_changes {
	gb_ids paths; /* sorted */
	bool is_known;
} commit_changes;

struct gb_function_index {
	gb_repo *repo;
	bool (*is_preferred)(const void *context, const char *path);
	const void *context;
	gb_name_store *store;
	gb_table paths;
	gb_table own_names;
	GB_ARRAY(gb_ids) holders; /* for each own name, the paths that have had it */
	gb_table holdings;        /* those pairs */
	gb_table versions;        /* the new files so far */
	gb_table learnt;          /* trees */
	gb_oid last_tree;
	GB_ARRAY(new_file) new_files;
	gb_table lookups;                 /* pairs of a commit's index and a path */
	GB_ARRAY(const gb_names *) files; /* numbered by `lookups` */
	GB_ARRAY(commit_changes) changes; /* by the commit's index */
	gb_ids *changed;                  /* the list that is being filled */
	gb_buf qualified;
	gb_plain_name plain;
};

int gb_function_index_new(gb_function_index **out, gb_repo *repo,
                          bool (*is_preferred)(const void *context, const char *path),
                          const void *context)
{
	GB_TRY(GB_ALLOCATED(*out = gb_calloc(1, sizeof **out)));
	(*out)->repo = repo;
	(*out)->is_preferred = is_preferred;
	(*out)->context = context;
	return gb_name_store_new(&(*out)->store, repo, GB_NAMES_OF_EVERYTHING);
}

void gb_function_index_free(gb_function_index *index)
{
	if (index == NULL)
		return;
	for (size_t i = 0; i < index->holders.count; i++)
		GB_RELEASE(&index->holders.items[i]);
	for (size_t i = 0; i < index->changes.count; i++)
		GB_RELEASE(&index->changes.items[i].paths);
	gb_name_store_free(index->store);
	gb_table_release(&index->paths);
	gb_table_release(&index->own_names);
	gb_table_release(&index->holdings);
	gb_table_release(&index->versions);
	gb_table_release(&index->learnt);
	gb_table_release(&index->lookups);
	GB_RELEASE(&index->holders);
	GB_RELEASE(&index->new_files);
	GB_RELEASE(&index->files);
	GB_RELEASE(&index->changes);
	gb_buf_release(&index->qualified);
	gb_buf_release(&index->plain.text);
	free(index);
}

static bool starts_operator(const char *part)
{
	return gb_starts_with(part, "operator") && !gb_is_identifier_byte(part[strlen("operator")]);
}

int gb_plain_name_set(gb_plain_name *out, const char *name)
{
	gb_buf *text = &out->text;
	bool is_operator = false;
	size_t depth = 0;

	gb_buf_truncate(text, 0);
	out->own = 0;
	for (const char *at = name; *at != '\0'; at++) {
		is_operator |= depth == 0 && text->size == out->own && starts_operator(at);
		if (*at == ' ')
			continue;
		if (!is_operator && (*at == '<' || *at == '{')) {
			depth++;
		} else if (depth > 0) {
			depth -= *at == '>' || *at == '}';
		} else if (is_operator || at[0] != ':' || at[1] != ':') {
			gb_buf_putc(text, *at);
		} else {
			at++;
			if (strcmp(gb_own_name(out), "anonymous_namespace") == 0)
				gb_buf_truncate(text, out->own);
			if (text->size > out->own)
				gb_buf_puts(text, "::");
			out->own = text->size;
		}
	}
	out->is_operator = is_operator;
	return gb_buf_status(text);
}

bool gb_is_called_by_name(const gb_plain_name *function)
{
	return !function->is_operator && gb_is_identifier_byte(*gb_own_name(function));
}

/* Whether the first bytes of a name end with these whole parts. */
static bool ends_with_parts(const char *name, size_t size, const char *parts)
{
	const size_t length = strlen(parts);

	return length <= size && memcmp(name + size - length, parts, length) == 0 &&
	       (length == size || name[size - length - 1] == ':');
}

gb_naming_fit gb_mention_fit(const gb_mention *mention, const gb_plain_name *function)
{
	const char *own = gb_own_name(function);
	const char *whole = gb_buf_text(&function->text);
	const char *written = mention->name + strspn(mention->name, ":");

	own += *own == '~';
	if (!ends_with_parts(written, strlen(written), own))
		return GB_NAMES_OTHER;
	/* The second is a constructor, which is named like its class. */
	return strcmp(written, own) == 0 || ends_with_parts(whole, function->text.size, written) ||
	               (function->own > 2 && ends_with_parts(whole, function->own - 2, written))
	           ? GB_NAMES_IT
	           : GB_NAMES_NAMESAKE;
}

bool gb_function_mentions(const gb_found_function *function, const gb_plain_name *name)
{
	const gb_mention *first = function->names->mentions + function->declaration->first_mention;

	for (uint32_t i = 0; i < function->declaration->mention_count; i++)
		if (gb_mention_fit(first + i, name) != GB_NAMES_OTHER)
			return true;
	return false;
}

static bool is_source(const char *path, const gb_entry *entry)
{
	const gb_file_type *type = entry->kind == GB_ENTRY_FILE ? gb_file_type_of(path) : NULL;

	return type != NULL && type->language != GB_LANGUAGE_ASSEMBLY;
}

static int announce(void *context, const char *path, const gb_entry *before, const gb_entry *after,
                    gb_error *err)
{
	gb_function_index *index = context;
	new_file file = {.blob = after->id};
	uint32_t id;
	int is_new;

	(void)before;
	(void)err;
	if (!is_source(path, after))
		return GB_OK;
	GB_TRY(gb_table_add_string(&file.path, &index->paths, path));
	is_new = gb_table_add(&id, &index->versions, &file, sizeof file);
	if (is_new <= 0)
		return is_new;
	GB_TRY(GB_PUSH(&index->new_files, file));
	return gb_name_store_announce(index->store, path, &after->id);
}

static int add_holder(gb_function_index *index, const char *name, uint32_t path)
{
	uint32_t pair[2] = {0, path};
	uint32_t id;
	int is_new;

	GB_TRY(gb_plain_name_set(&index->plain, name));
	GB_TRY(gb_table_add_string(&pair[0], &index->own_names, gb_own_name(&index->plain)));
	if (pair[0] == index->holders.count)
		GB_TRY(GB_PUSH(&index->holders, (gb_ids){0}));
	is_new = gb_table_add(&id, &index->holdings, pair, sizeof pair);
	return is_new <= 0 ? is_new : GB_PUSH(&index->holders.items[pair[0]], path);
}

static int learn_file(gb_function_index *index, const new_file *file, gb_error *err)
{
	const gb_names *names;

	GB_TRY(gb_name_store_get(&names, index->store, gb_table_key(&index->paths, file->path),
	                         &file->blob, err));
	for (uint32_t i = 0; i < names->declaration_count; i++)
		if (names->declarations[i].kind == GB_DECLARED_FUNCTION ||
		    names->declarations[i].kind == GB_DECLARED_CLASS)
			GB_TRY(add_holder(index, names->declarations[i].name, file->path));
	/* What could not be read may declare any of these. */
	for (uint32_t i = 0; names->is_partial && i < names->mention_count; i++)
		if ((names->mentions[i].flags & GB_MENTION_UNREAD) != 0)
			GB_TRY(add_holder(index, names->mentions[i].name, file->path));
	return GB_OK;
}

int gb_function_index_learn(gb_function_index *index, const gb_commit *commit, gb_error *err)
{
	const gb_tree_visitor visitor = {.visit = announce, .context = index};
	uint32_t id;
	const int is_new = gb_table_add(&id, &index->learnt, &commit->tree, sizeof commit->tree);

	if (is_new <= 0)
		return is_new;
	index->new_files.count = 0;
	GB_TRY(gb_tree_diff(gb_repo_reader(index->repo, 0), id > 0 ? &index->last_tree : NULL,
	                    &commit->tree, &visitor, err));
	index->last_tree = commit->tree;
	GB_TRY(gb_name_store_read_ahead(index->store, err));
	for (size_t i = 0; i < index->new_files.count; i++)
		GB_TRY(learn_file(index, &index->new_files.items[i], err));
	return GB_OK;
}

int gb_function_index_file(const gb_names **out, gb_function_index *index, const gb_commit *commit,
                           const char *path, gb_error *err)
{
	uint32_t key[2] = {commit->index};
	uint32_t id;
	gb_entry entry;

	GB_TRY(gb_table_add_string(&key[1], &index->paths, path));
	id = gb_table_find(&index->lookups, key, sizeof key);
	*out = id != GB_NONE ? index->files.items[id] : NULL;
	if (id != GB_NONE)
		return GB_OK;
	GB_TRY(gb_tree_find(&entry, gb_repo_reader(index->repo, 0), &commit->tree, path, err));
	if (is_source(path, &entry))
		GB_TRY(gb_name_store_get(out, index->store, path, &entry.id, err));
	GB_TRY(GB_PUSH(&index->files, *out));
	GB_TRY(gb_table_add(&id, &index->lookups, key, sizeof key));
	return GB_OK;
}

static bool has_word(const char *text, size_t size, const char *word)
{
	const char *const end = text + size;
	const size_t length = strlen(word);

	for (const char *at = text; (at = memmem(at, (size_t)(end - at), word, length)) != NULL; at++)
		if ((at == text || !gb_is_identifier_byte(at[-1])) &&
		    (at + length == end || !gb_is_identifier_byte(at[length])))
			return true;
	return false;
}

int gb_function_index_lacks(bool *out, gb_function_index *index, const gb_commit *commit,
                            const char *path, const gb_plain_name *name, gb_error *err)
{
	gb_reader *reader = gb_repo_reader(index->repo, 0);
	const gb_names *names;
	gb_object blob = {0};
	gb_buf decoded = {0};
	gb_entry entry;
	const char *text;
	size_t size;
	int rc;

	*out = false;
	GB_TRY(gb_function_index_file(&names, index, commit, path, err));
	if (names == NULL || names->is_partial || !gb_is_called_by_name(name))
		return GB_OK;
	GB_TRY(gb_tree_find(&entry, reader, &commit->tree, path, err));
	GB_STEP(gb_object_read(&blob, reader, &entry.id, GB_OBJECT_BLOB, path, err));
	text = blob.data;
	size = blob.size;
	GB_STEP(gb_text_decode(&text, &size, &decoded));
	*out = !has_word(text, size, gb_own_name(name));
done:
	gb_object_release(&blob);
	gb_buf_release(&decoded);
	return rc;
}

static const gb_ids *holders_of(const gb_function_index *index, const gb_plain_name *name)
{
	static const gb_ids none = {0};
	const uint32_t id = gb_table_find_string(&index->own_names, gb_own_name(name));

	return id != GB_NONE ? &index->holders.items[id] : &none;
}

/* Leaves the declaration's qualified name in `index->plain`. A friend is no member. */
static int qualify(gb_function_index *index, const gb_names *names,
                   const gb_declaration *declaration)
{
	const gb_declaration *scopes[DEEPEST_SCOPE];
	size_t count = 0;

	for (uint32_t id = declaration->parent; id != GB_NONE && count < DEEPEST_SCOPE;
	     id = names->declarations[id].parent)
		if ((declaration->flags & GB_DECLARED_FRIEND) == 0 ||
		    names->declarations[id].kind != GB_DECLARED_CLASS)
			scopes[count++] = &names->declarations[id];
	gb_buf_truncate(&index->qualified, 0);
	while (count > 0) {
		gb_buf_puts(&index->qualified, scopes[--count]->name);
		gb_buf_puts(&index->qualified, "::");
	}
	gb_buf_puts(&index->qualified, declaration->name);
	GB_TRY(gb_buf_status(&index->qualified));
	return gb_plain_name_set(&index->plain, gb_buf_text(&index->qualified));
}

static bool may_fit(const gb_declaration *declaration, gb_function_query query)
{
	if (declaration->kind !=
	    (query.sought == GB_SEEK_CLASSES ? GB_DECLARED_CLASS : GB_DECLARED_FUNCTION))
		return false;
	if (query.sought != GB_SEEK_FUNCTIONS && (declaration->flags & GB_DECLARED_DEFINITION) == 0)
		return false;
	return (declaration->flags & GB_DECLARED_OPERATOR) != 0 ||
	       strstr(declaration->name, gb_own_name(query.name)) != NULL;
}

/* `using namespace a; void B::f() {}` defines a::B::f as surely as the whole name would. */
static bool fits_whole(const gb_plain_name *found, const gb_declaration *declaration,
                       const gb_plain_name *sought)
{
	const char *whole = gb_buf_text(&sought->text);

	return strcmp(gb_buf_text(&found->text), whole) == 0 ||
	       (strstr(declaration->name, "::") != NULL &&
	        ends_with_parts(whole, sought->text.size, gb_buf_text(&found->text)));
}

/* *best is the rank of those in the list: a whole name counts most, and then a preferred file. */
static int search_file(gb_found_functions *out, unsigned *best, gb_function_index *index,
                       gb_found_function file, gb_function_query query)
{
	const gb_buf *sought = &query.name->text;
	const gb_buf *found = &index->plain.text;

	for (uint32_t i = 0; i < file.names->declaration_count; i++) {
		bool is_whole;
		unsigned rank;

		file.declaration = &file.names->declarations[i];
		if (!may_fit(file.declaration, query))
			continue;
		GB_TRY(qualify(index, file.names, file.declaration));
		is_whole = fits_whole(&index->plain, file.declaration, query.name);
		if (!is_whole &&
		    (query.needs_whole_name ||
		     !(ends_with_parts(gb_buf_text(found), found->size, gb_buf_text(sought)) ||
		       ends_with_parts(gb_buf_text(sought), sought->size, gb_buf_text(found)))))
			continue;
		rank = (is_whole ? 2U : 0U) + index->is_preferred(index->context, file.path);
		if (rank < *best)
			continue;
		out->list.count = rank > *best ? 0 : out->list.count;
		out->has_whole_name = is_whole;
		*best = rank;
		GB_TRY(GB_PUSH(&out->list, file));
	}
	return GB_OK;
}

/* Whether the file opens the class or namespace that the name is in. */
static bool has_scope_of(const gb_names *names, const gb_plain_name *name)
{
	for (uint32_t i = 0; i < names->declaration_count && name->own > 0; i++) {
		const gb_declaration *scope = &names->declarations[i];

		if ((scope->kind == GB_DECLARED_CLASS || scope->kind == GB_DECLARED_NAMESPACE) &&
		    ends_with_parts(name->text.data, name->own - strlen("::"), scope->name))
			return true;
	}
	return name->own == 0;
}

static bool may_hide(const gb_names *names, const gb_plain_name *name)
{
	bool has_bare_name = false;

	for (uint32_t i = 0; names->is_partial && i < names->mention_count; i++) {
		const gb_mention *mention = &names->mentions[i];

		if ((mention->flags & GB_MENTION_UNREAD) == 0 ||
		    gb_mention_fit(mention, name) != GB_NAMES_IT)
			continue;
		if (strchr(mention->name, ':') != NULL)
			return true;
		has_bare_name = true;
	}
	return has_bare_name ? has_scope_of(names, name)
	                     : names->is_partial && names->mention_count == 0;
}

static int compare_found(const void *left, const void *right)
{
	const gb_found_function *a = left;
	const gb_found_function *b = right;

	return a->path != b->path ? strcmp(a->path, b->path)
	                          : GB_COMPARE(a->declaration, b->declaration);
}

int gb_function_index_find(gb_found_functions *out, gb_function_index *index,
                           const gb_commit *commit, gb_function_query query, gb_error *err)
{
	const gb_ids *holders = holders_of(index, query.name);
	unsigned best = 0;

	out->list.count = 0;
	out->has_whole_name = out->is_partial = false;
	for (size_t i = 0; i < holders->count; i++) {
		gb_found_function file = {.path = gb_table_key(&index->paths, holders->items[i])};

		GB_TRY(gb_function_index_file(&file.names, index, commit, file.path, err));
		if (file.names == NULL)
			continue;
		out->is_partial |= may_hide(file.names, query.name);
		GB_TRY(search_file(out, &best, index, file, query));
	}
	GB_SORT(&out->list, compare_found);
	return GB_OK;
}

static int note_change(void *context, const char *path, const gb_entry *before,
                       const gb_entry *after, gb_error *err)
{
	gb_function_index *index = context;
	uint32_t id;

	(void)err;
	if (!is_source(path, before) && !is_source(path, after))
		return GB_OK;
	GB_TRY(gb_table_add_string(&id, &index->paths, path));
	return GB_PUSH(index->changed, id);
}

int gb_function_index_touches(bool *out, gb_function_index *index, gb_commit *commit,
                              const gb_plain_name *name, gb_error *err)
{
	const gb_ids *holders = holders_of(index, name);
	commit_changes *changes;

	if (commit->index >= index->changes.count)
		GB_TRY(GB_RESIZE(&index->changes, (size_t)commit->index + 1));
	changes = &index->changes.items[commit->index];
	if (!changes->is_known) {
		const gb_tree_visitor visitor = {.visit = note_change, .context = index};
		gb_commit *parent;

		GB_TRY(gb_commit_parent(&parent, commit, 0, index->repo, err));
		index->changed = &changes->paths;
		GB_TRY(gb_tree_diff(gb_repo_reader(index->repo, 0), &parent->tree, &commit->tree, &visitor,
		                    err));
		GB_SORT(&changes->paths, gb_compare_ids);
		changes->is_known = true;
	}
	*out = false;
	for (size_t i = 0; i < holders->count && changes->paths.count > 0 && !*out; i++)
		*out = bsearch(&holders->items[i], changes->paths.items, changes->paths.count,
		               sizeof(uint32_t), gb_compare_ids) != NULL;
	return GB_OK;
}
