#include "source/database.h"

#include "source/flags.h"
#include "source/preprocess/macros.h"
#include "util/path.h"
#include "util/text.h"

#include <jansson.h>
#include <strings.h>

/* The base for a relative "directory", deep enough for its `..` to resolve. */
#define NOWHERE "/-/-/-/-/-/-/-/-"

struct gb_database {
	GB_ARRAY(gb_compilation) entries; /* by path */
	const char *response_file;
	gb_table macro_names;
	gb_table strings;
	gb_arena arena;
};

typedef struct loader {
	gb_database *database;
	const gb_table *paths;
	const char *root; /* the repository's root on the database's machine; ends in a slash */
	gb_buf directory; /* of the present entry; absolute, with forward slashes */
	gb_buf path;
	gb_buf given;
	gb_strings words;
	gb_command_line command;
	gb_strings directories;
	GB_ARRAY(gb_flag) flags;
	gb_table search_keys;
	GB_ARRAY(const gb_search_path *) searches;
	gb_arena scratch;
} loader;

static const char *text_of(const json_t *entry, const char *key)
{
	return json_string_value(json_object_get(entry, key));
}

static bool has_drive(const char *path)
{
	return path[0] != '\0' && path[1] == ':';
}

/* Sets `out` to a clean absolute path. */
static int make_absolute(gb_buf *out, loader *self, const char *base, const char *path)
{
	gb_buf *given = &self->given;

	gb_buf_truncate(given, 0);
	gb_buf_puts(given, path);
	gb_forward_slashes(given->data);
	path = gb_buf_text(given);
	if (path[0] == '/' || has_drive(path))
		base = has_drive(path) ? "" : "/.";
	gb_path_join(out, base, strlen(base), path);
	if (gb_starts_with(gb_buf_text(out), "/./")) {
		memmove(out->data, out->data + 2, out->size - 2);
		gb_buf_truncate(out, out->size - 2);
	}
	return given->failed ? GB_ENOMEM : gb_buf_status(out);
}

/* Sets `directory`, and `path` to the entry's file. */
static int enter(loader *self, const json_t *entry)
{
	const char *directory = text_of(entry, "directory");

	GB_TRY(make_absolute(&self->directory, self, NOWHERE, directory != NULL ? directory : ""));
	return make_absolute(&self->path, self, gb_buf_text(&self->directory), text_of(entry, "file"));
}

static int check_entry(const json_t *entry, size_t index, gb_error *err)
{
	if (text_of(entry, "file") == NULL)
		return GB_FAIL(err, GB_EINVALID, "entry %zu has no \"file\"", index + 1);
	if (text_of(entry, "command") == NULL && !json_is_array(json_object_get(entry, "arguments")))
		return GB_FAIL(err, GB_EINVALID, "entry %zu has neither \"command\" nor \"arguments\"",
		               index + 1);
	return GB_OK;
}

/* The length of the shortest prefix without which `path` is a file of the repository, or 0. */
static size_t root_size(const loader *self, const char *path)
{
	for (const char *slash = path; (slash = strchr(slash, '/')) != NULL;)
		if (gb_table_find_string(self->paths, ++slash) != GB_NONE)
			return (size_t)(slash - path);
	return 0;
}

static int elect_root(loader *self, const json_t *entries, gb_error *err)
{
	gb_table roots = {0};
	gb_ids votes = {0};
	uint32_t best = GB_NONE;
	int rc = GB_OK;

	for (size_t i = 0; i < json_array_size(entries); i++) {
		uint32_t root;
		size_t size;

		GB_STEP(check_entry(json_array_get(entries, i), i, err));
		GB_STEP(enter(self, json_array_get(entries, i)));
		size = root_size(self, gb_buf_text(&self->path));
		if (size == 0)
			continue;
		GB_STEP(gb_table_add(&root, &roots, self->path.data, size));
		GB_STEP(GB_RESIZE(&votes, gb_table_count(&roots)));
		votes.items[root]++;
		if (best == GB_NONE || votes.items[root] > votes.items[best])
			best = root;
	}
	if (best == GB_NONE)
		GB_STEP(GB_FAIL(err, GB_EINVALID,
		                "none of its %zu entries is a file of this repository; make it anew",
		                json_array_size(entries)));
	rc = GB_ALLOCATED(self->root =
	                      gb_arena_strdup(&self->database->arena, gb_table_key(&roots, best)));
done:
	gb_table_release(&roots);
	GB_RELEASE(&votes);
	return rc;
}

/* Sets `out` to the repository path of what the present entry calls `given`, or to NULL. */
static int to_repository_path(const char **out, loader *self, const char *given)
{
	const size_t size = strlen(self->root) - 1;
	const char *path;

	*out = NULL;
	GB_TRY(make_absolute(&self->path, self, gb_buf_text(&self->directory), given));
	path = gb_buf_text(&self->path);
	if ((has_drive(path) ? strncasecmp : strncmp)(path, self->root, size) != 0 ||
	    (path[size] != '\0' && path[size] != '/'))
		return GB_OK;
	return GB_ALLOCATED(
	    *out = gb_table_intern(&self->database->strings, path + size + (path[size] == '/')));
}

static int read_command(loader *self, const json_t *entry)
{
	const json_t *arguments = json_object_get(entry, "arguments");

	self->words.count = 0;
	for (size_t i = 0; i < json_array_size(arguments); i++)
		if (json_is_string(json_array_get(arguments, i)))
			GB_TRY(GB_PUSH(&self->words, json_string_value(json_array_get(arguments, i))));
	if (self->words.count == 0 && text_of(entry, "command") != NULL) {
		const char *directory = text_of(entry, "directory");
		const bool windows = directory != NULL && (has_drive(directory) || directory[0] == '\\');

		GB_TRY(gb_command_split(&self->words, &self->scratch, text_of(entry, "command"), windows));
	}
	return gb_command_parse(&self->command, &self->words);
}

static int add_directories(loader *self, gb_flag_kind kind)
{
	for (size_t i = 0; i < self->command.flags.count; i++) {
		const char *directory = NULL;

		if (self->command.flags.items[i].kind == kind)
			GB_TRY(to_repository_path(&directory, self, self->command.flags.items[i].value));
		if (directory != NULL)
			GB_TRY(GB_PUSH(&self->directories, directory));
	}
	return GB_OK;
}

/* The strings are interned, so the list of pointers is the key. A NULL is added for each quote
 * folder. */
static int read_search_path(const gb_search_path **out, loader *self)
{
	gb_strings *directories = &self->directories;
	gb_arena *arena = &self->database->arena;
	gb_search_path search = {0};
	uint32_t id;

	directories->count = 0;
	GB_TRY(add_directories(self, GB_FLAG_QUOTE_DIRECTORY));
	search.quote_count = directories->count;
	for (gb_flag_kind kind = GB_FLAG_DIRECTORY; kind <= GB_FLAG_LATE_DIRECTORY; kind++)
		GB_TRY(add_directories(self, kind));
	search.count = directories->count;
	GB_TRY(GB_RESIZE(directories, search.count + search.quote_count + 1));
	GB_TRY(gb_table_add(&id, &self->search_keys, directories->items,
	                    directories->count * sizeof(char *)));
	if (id == self->searches.count) {
		GB_TRY(GB_ALLOCATED(search.directories = gb_arena_copy(arena, directories->items,
		                                                       search.count * sizeof(char *))));
		GB_TRY(GB_ALLOCATED(*out = gb_arena_copy(arena, &search, sizeof search)));
		GB_TRY(GB_PUSH(&self->searches, *out));
	}
	*out = self->searches.items[id];
	return GB_OK;
}

/* A compiler looks in its working directory first, and then treats the name as a quoted include. */
static int name_forced_include(const char **name, loader *self)
{
	const bool absolute = (*name)[0] == '/' || has_drive(*name);
	const char *path;

	GB_TRY(to_repository_path(&path, self, *name));
	if (path != NULL && (absolute || gb_table_find_string(self->paths, path) != GB_NONE))
		*name = path;
	else if (absolute)
		*name = gb_path_basename(gb_buf_text(&self->path));
	return GB_OK;
}

static int keep_flag(loader *self, gb_flag flag)
{
	gb_database *database = self->database;
	uint32_t id;

	if (flag.kind == GB_FLAG_DEFINE || flag.kind == GB_FLAG_UNDEFINE)
		GB_TRY(
		    gb_table_add(&id, &database->macro_names, flag.value, gb_identifier_size(flag.value)));
	if (flag.kind == GB_FLAG_RESPONSE_FILE && database->response_file == NULL)
		return GB_ALLOCATED(database->response_file =
		                        gb_table_intern(&database->strings, flag.value));
	if (flag.kind == GB_FLAG_DEFINE)
		GB_TRY(GB_ALLOCATED(flag.value = gb_macro_from_option(&self->scratch, flag.value)));
	else if (flag.kind == GB_FLAG_FORCED_INCLUDE)
		GB_TRY(name_forced_include(&flag.value, self));
	else if (flag.kind != GB_FLAG_UNDEFINE)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(flag.value = gb_table_intern(&database->strings, flag.value)));
	return GB_PUSH(&self->flags, flag);
}

static int read_flags(gb_compilation *out, loader *self)
{
	gb_strings *platform = &self->words;

	self->flags.count = 0;
	platform->count = 0;
	GB_TRY(gb_predefine_platform(platform, &self->command, gb_buf_text(&self->directory)));
	for (size_t i = 0; i < platform->count; i++)
		GB_TRY(GB_PUSH(&self->flags, (gb_flag){GB_FLAG_DEFINE, platform->items[i]}));
	for (size_t i = 0; i < self->command.flags.count; i++)
		GB_TRY(keep_flag(self, self->command.flags.items[i]));
	out->flag_count = self->flags.count;
	return GB_ALLOCATED(out->flags = gb_arena_copy(&self->database->arena, self->flags.items,
	                                               self->flags.count * sizeof(gb_flag)));
}

static int read_entry(loader *self, const json_t *entry)
{
	gb_compilation compilation = {.ordinal = self->database->entries.count};

	gb_arena_release(&self->scratch);
	GB_TRY(enter(self, entry));
	GB_TRY(to_repository_path(&compilation.path, self, text_of(entry, "file")));
	if (compilation.path == NULL)
		return GB_OK;
	GB_TRY(read_command(self, entry));
	compilation.language = gb_command_language(&self->command, compilation.path);
	compilation.standard = gb_command_value(&self->command, GB_FLAG_STANDARD);
	if (compilation.standard != NULL)
		GB_TRY(GB_ALLOCATED(compilation.standard =
		                        gb_table_intern(&self->database->strings, compilation.standard)));
	GB_TRY(read_search_path(&compilation.search, self));
	GB_TRY(read_flags(&compilation, self));
	return GB_PUSH(&self->database->entries, compilation);
}

static int compare_entries(const void *left, const void *right)
{
	const gb_compilation *a = left;
	const gb_compilation *b = right;

	return a->path != b->path ? strcmp(a->path, b->path) : GB_COMPARE(a->ordinal, b->ordinal);
}

static int read_entries(loader *self, const char *bytes, size_t size, gb_error *err)
{
	gb_buf decoded = {0};
	json_t *entries = NULL;
	json_error_t syntax;
	int rc;

	GB_STEP(gb_text_decode(&bytes, &size, &decoded));
	entries = json_loadb(bytes, size, 0, &syntax);
	if (entries == NULL)
		GB_STEP(
		    GB_FAIL(err, GB_EINVALID, "line %d is not valid JSON: %s", syntax.line, syntax.text));
	if (json_array_size(entries) == 0)
		GB_STEP(GB_FAIL(err, GB_EINVALID, "it is not a list of compile commands, or an empty one"));
	GB_STEP(elect_root(self, entries, err));
	for (size_t i = 0; i < json_array_size(entries); i++)
		GB_STEP(read_entry(self, json_array_get(entries, i)));
	GB_SORT(&self->database->entries, compare_entries);
done:
	json_decref(entries);
	gb_buf_release(&decoded);
	return rc;
}

int gb_database_parse(gb_database **out, const char *bytes, size_t size, const gb_table *paths,
                      gb_error *err)
{
	loader self = {.database = calloc(1, sizeof(gb_database)), .paths = paths};
	const int rc = self.database != NULL ? read_entries(&self, bytes, size, err) : GB_ENOMEM;

	gb_buf_release(&self.directory);
	gb_buf_release(&self.path);
	gb_buf_release(&self.given);
	GB_RELEASE(&self.words);
	GB_RELEASE(&self.command.flags);
	GB_RELEASE(&self.directories);
	GB_RELEASE(&self.flags);
	GB_RELEASE(&self.searches);
	gb_table_release(&self.search_keys);
	gb_arena_release(&self.scratch);
	if (rc < 0)
		gb_database_free(self.database);
	*out = rc < 0 ? NULL : self.database;
	return rc;
}

void gb_database_free(gb_database *database)
{
	if (database == NULL)
		return;
	GB_RELEASE(&database->entries);
	gb_table_release(&database->macro_names);
	gb_table_release(&database->strings);
	gb_arena_release(&database->arena);
	free(database);
}

static size_t first_not_before(const gb_database *database, const char *path)
{
	size_t at;

	GB_BISECT(at, database->entries.count, strcmp(database->entries.items[at].path, path) < 0);
	return at;
}

size_t gb_database_find(const gb_compilation **out, const gb_database *database, const char *path)
{
	const size_t first = first_not_before(database, path);
	size_t end = first;

	while (end < database->entries.count && strcmp(database->entries.items[end].path, path) == 0)
		end++;
	*out = database->entries.items + first;
	return end - first;
}

static size_t shared_size(const char *a, const char *b)
{
	size_t size = 0;

	while (a[size] != '\0' && a[size] == b[size])
		size++;
	return size;
}

const gb_compilation *gb_database_nearest(const gb_database *database, const char *path)
{
	const size_t at = first_not_before(database, path);
	const gb_compilation *before = &database->entries.items[at - (at > 0)];
	const gb_compilation *after = &database->entries.items[at - (at == database->entries.count)];

	return shared_size(after->path, path) > shared_size(before->path, path) ? after : before;
}

bool gb_database_sets_macro(const gb_database *database, const char *name, size_t size)
{
	return gb_table_find(&database->macro_names, name, size) != GB_NONE;
}

const char *gb_database_response_file(const gb_database *database)
{
	return database->response_file;
}
