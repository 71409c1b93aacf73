#include "source/database.h"

#include "source/preprocess/scan.h"
#include "util/path.h"
#include "util/text.h"

#include <jansson.h>

struct gb_database {
	GB_ARRAY(gb_compilation) entries; /* by path */
	gb_id_map first_entries;          /* of each path */
	gb_compilation_store store;
};

typedef struct loader {
	gb_database *database;
	gb_entry_reader reader;
	gb_table roots; /* the candidates */
	gb_ids votes;
	uint32_t best;
	gb_scanner scanner;
	gb_buf bytes;
	gb_strings members; /* of the present unity source */
	gb_table outsiders; /* the units that are no files of the repository */
} loader;

static const char *text_of(const json_t *entry, const char *key)
{
	return json_string_value(json_object_get(entry, key));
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

static int enter(loader *self, const json_t *entry)
{
	const char *directory = text_of(entry, "directory");

	return gb_entry_reader_enter(&self->reader, directory != NULL ? directory : "",
	                             text_of(entry, "file"));
}

static bool is_tracked(const loader *self, const char *path)
{
	return path != NULL &&
	       gb_table_find_string(&self->database->store.build.tracked, path) != GB_NONE;
}

/* Sets `members` to the spellings of the sources that a file of the build includes. */
static int list_members(loader *self, const char *real)
{
	const gb_scan *scan;
	gb_error ignored;
	int rc = 0;

	self->members.count = 0;
	if (real != NULL && gb_build_folder_holds(&self->database->store.build, real))
		rc = gb_build_file_read(&self->bytes, real);
	if (rc <= 0)
		return rc;
	rc = gb_scan_bytes(&scan, &self->scanner, gb_buf_text(&self->bytes), self->bytes.size,
	                   (gb_scan_options){0}, &ignored);
	for (uint32_t i = 0; rc >= 0 && i < scan->count; i++) {
		const char *spelling = gb_scan_text(scan, &scan->directives[i]);
		const gb_file_type *type = gb_file_type_of(spelling);

		if (type != NULL && type->unit && scan->directives[i].kind == GB_DIRECTIVE_INCLUDE)
			rc = GB_PUSH(&self->members, spelling);
	}
	return rc == GB_ENOMEM ? rc : GB_OK;
}

/* Votes for the shortest prefix without which `path` is a file of the repository. */
static int vote(loader *self, const char *path)
{
	const char *rest = path;
	uint32_t root;

	while ((rest = strchr(rest, '/')) != NULL && !is_tracked(self, ++rest))
		continue;
	if (rest == NULL)
		return GB_OK;
	GB_TRY(gb_table_add(&root, &self->roots, path, (size_t)(rest - path)));
	GB_TRY(GB_RESIZE(&self->votes, gb_table_count(&self->roots)));
	self->votes.items[root]++;
	if (self->best == GB_NONE || self->votes.items[root] > self->votes.items[self->best])
		self->best = root;
	return GB_OK;
}

static int follow_member(loader *self, const char *unity, const char *spelling)
{
	const char *folder = gb_arena_copy(&self->reader.scratch, unity, gb_path_directory_size(unity));

	GB_TRY(GB_ALLOCATED(folder));
	return gb_build_folder_follow(&self->bytes, &self->database->store.build, folder, spelling);
}

/* A unity build, or one from a tree of links, may name no file of the repository itself. */
static int vote_from_disk(loader *self, const char *real)
{
	GB_TRY(vote(self, real));
	GB_TRY(list_members(self, real));
	for (size_t i = 0; i < self->members.count; i++) {
		GB_TRY(follow_member(self, real, self->members.items[i]));
		GB_TRY(vote(self, gb_buf_text(&self->bytes)));
	}
	return GB_OK;
}

static int elect_root(loader *self, const json_t *entries, gb_error *err)
{
	const size_t count = json_array_size(entries);
	bool is_elected;

	for (size_t i = 0; i < count; i++) {
		GB_TRY(check_entry(json_array_get(entries, i), i, err));
		GB_TRY(enter(self, json_array_get(entries, i)));
		GB_TRY(vote(self, gb_buf_text(&self->reader.path)));
	}
	is_elected = self->best != GB_NONE;
	for (size_t i = 0; i < count && !is_elected; i++) {
		GB_TRY(enter(self, json_array_get(entries, i)));
		if (self->reader.real != NULL)
			GB_TRY(vote_from_disk(self, self->reader.real));
	}
	if (self->best == GB_NONE)
		return GB_FAIL(err, GB_EINVALID,
		               "none of its %zu entries is a file of this repository; make it anew", count);
	return GB_OK;
}

static int add_entry(loader *self, gb_compilation compilation, const char *path)
{
	compilation.path = path;
	compilation.ordinal = self->database->entries.count;
	compilation.language = gb_command_language(
	    &self->reader.command, compilation.unity != NULL ? compilation.unity : path);
	return GB_PUSH(&self->database->entries, compilation);
}

/* CMake compiles a source of its own to precompile a header, which is read as a forced include. */
static int note_outsider(loader *self, const char *name)
{
	uint32_t id;

	return gb_starts_with(gb_path_basename(name), "cmake_pch.")
	           ? GB_OK
	           : gb_table_add_string(&id, &self->outsiders, name);
}

static int warn_of_outsiders(loader *self)
{
	gb_compilation_store *store = &self->database->store;
	const size_t count = gb_table_count(&self->outsiders);

	if (count == 0)
		return GB_OK;
	store->warning = gb_arena_printf(
	    &store->arena, "%s%s%zu of its units %s not counted (%s%s)",
	    store->warning != NULL ? store->warning : "", store->warning != NULL ? "; " : "", count,
	    count == 1 ? "lies outside the repository and is" : "lie outside the repository and are",
	    count == 1 ? "" : "the first: ", gb_table_key(&self->outsiders, 0));
	return GB_ALLOCATED(store->warning);
}

/* A member lies beside the unity source, or else in a search folder. */
static int add_member(loader *self, const gb_compilation *compilation, const char *spelling)
{
	gb_compilation_store *store = &self->database->store;
	const gb_search_path *search = compilation->search->on_disk;

	for (size_t i = 0; i <= search->count; i++) {
		const char *path;

		GB_TRY(i == 0 ? follow_member(self, compilation->unity, spelling)
		              : gb_build_folder_follow(&self->bytes, &store->build,
		                                       search->directories[i - 1], spelling));
		path = gb_build_folder_repository_path(&store->build, gb_buf_text(&self->bytes));
		if (is_tracked(self, path)) {
			GB_TRY(GB_ALLOCATED(path = gb_table_intern(&store->strings, path)));
			return add_entry(self, *compilation, path);
		}
	}
	return note_outsider(self, spelling);
}

static int read_entry(loader *self, const json_t *entry)
{
	const json_t *arguments = json_object_get(entry, "arguments");
	gb_entry_reader *reader = &self->reader;
	gb_compilation compilation = {0};
	const char *path;

	GB_TRY(enter(self, entry));
	GB_TRY(gb_entry_reader_locate(&path, reader, text_of(entry, "file")));
	if (reader->real == NULL && !is_tracked(self, path) &&
	    gb_path_is_within(gb_buf_text(&reader->path), gb_buf_text(&reader->directory)))
		GB_TRY(gb_entry_reader_miss(reader, text_of(entry, "file")));
	GB_TRY(list_members(self, reader->real));
	compilation.unity = self->members.count > 0 ? reader->real : NULL;
	if (compilation.unity == NULL && !is_tracked(self, path))
		GB_TRY(note_outsider(self, path != NULL ? path : gb_buf_text(&reader->path)));
	if (path == NULL && compilation.unity == NULL)
		return GB_OK;
	reader->words.count = 0;
	for (size_t i = 0; i < json_array_size(arguments); i++)
		if (json_is_string(json_array_get(arguments, i)))
			GB_TRY(GB_PUSH(&reader->words, json_string_value(json_array_get(arguments, i))));
	GB_TRY(gb_entry_reader_compile(&compilation, reader, text_of(entry, "command")));
	for (size_t i = 0; i < self->members.count; i++)
		GB_TRY(add_member(self, &compilation, self->members.items[i]));
	return compilation.unity == NULL ? add_entry(self, compilation, path) : GB_OK;
}

static int compare_entries(const void *left, const void *right)
{
	const gb_compilation *a = left;
	const gb_compilation *b = right;

	return a->path != b->path ? strcmp(a->path, b->path) : GB_COMPARE(a->ordinal, b->ordinal);
}

static int read_entries(loader *self, const char *bytes, size_t size, const char *checkout,
                        gb_error *err)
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
	GB_STEP(
	    gb_entry_reader_set_root(&self->reader, gb_table_key(&self->roots, self->best), checkout));
	for (size_t i = 0; i < json_array_size(entries); i++)
		GB_STEP(read_entry(self, json_array_get(entries, i)));
	if (self->database->entries.count == 0)
		GB_STEP(GB_FAIL(err, GB_EINVALID, "it compiles no file of this repository; make it anew"));
	GB_SORT(&self->database->entries, compare_entries);
	for (uint32_t i = 0; i < self->database->entries.count; i++) {
		const char *path = self->database->entries.items[i].path;

		GB_STEP(gb_id_map_put(&self->database->first_entries, path, strlen(path), i));
	}
	rc = warn_of_outsiders(self);
done:
	json_decref(entries);
	gb_buf_release(&decoded);
	return rc;
}

static int load(gb_database **out, const char *bytes, size_t size, const gb_table *paths,
                const char *checkout, bool uses_disk, gb_error *err)
{
	loader self = {.database = calloc(1, sizeof(gb_database)), .best = GB_NONE};
	uint32_t id;
	int rc;

	GB_STEP(GB_ALLOCATED(self.database));
	self.reader = (gb_entry_reader){.store = &self.database->store, .uses_disk = uses_disk};
	for (uint32_t i = 0; i < gb_table_count(paths); i++)
		GB_STEP(
		    gb_table_add_string(&id, &self.database->store.build.tracked, gb_table_key(paths, i)));
	rc = read_entries(&self, bytes, size, checkout, err);
done:
	gb_entry_reader_release(&self.reader);
	gb_table_release(&self.roots);
	gb_table_release(&self.outsiders);
	GB_RELEASE(&self.votes);
	gb_scanner_release(&self.scanner);
	gb_buf_release(&self.bytes);
	GB_RELEASE(&self.members);
	if (rc < 0)
		gb_database_free(self.database);
	*out = rc < 0 ? NULL : self.database;
	return GB_MIN(rc, GB_OK);
}

int gb_database_parse(gb_database **out, const char *bytes, size_t size, const gb_table *paths,
                      gb_error *err)
{
	return load(out, bytes, size, paths, NULL, false, err);
}

int gb_database_load(gb_database **out, const char *bytes, size_t size, const gb_table *paths,
                     const char *checkout, gb_error *err)
{
	return load(out, bytes, size, paths, checkout, true, err);
}

void gb_database_free(gb_database *database)
{
	if (database == NULL)
		return;
	GB_RELEASE(&database->entries);
	gb_id_map_release(&database->first_entries);
	gb_build_folder_release(&database->store.build);
	gb_table_release(&database->store.macro_names);
	gb_table_release(&database->store.strings);
	gb_table_release(&database->store.lists);
	gb_arena_release(&database->store.arena);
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
	const size_t first = GB_MIN(gb_id_map_get(&database->first_entries, path, strlen(path)),
	                            database->entries.count);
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

bool gb_database_sets_macro(const gb_database *database, const char *name)
{
	return gb_table_find_string(&database->store.macro_names, name) != GB_NONE;
}

bool gb_database_adds_includes(const gb_database *database)
{
	for (size_t i = 0; i < database->entries.count; i++) {
		const gb_compilation *entry = &database->entries.items[i];

		if (entry->unity != NULL || entry->search->on_disk != NULL)
			return true;
		for (size_t k = 0; k < entry->flag_count; k++)
			if (entry->flags[k].kind == GB_FLAG_FORCED_INCLUDE)
				return true;
	}
	return false;
}

const gb_build_folder *gb_database_build_folder(const gb_database *database)
{
	return &database->store.build;
}

const char *gb_database_warning(const gb_database *database)
{
	return database->store.warning;
}
