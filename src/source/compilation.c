#include "source/compilation.h"

#include "util/path.h"
#include "util/text.h"

#include <strings.h>

/* The base for a relative "directory", deep enough for its `..` to resolve. */
#define NOWHERE "/-/-/-/-/-/-/-/-"

enum {
	MOST_RESPONSE_FILES = 200 /* for one entry, since they may name each other */
};

static bool has_drive(const char *path)
{
	return path[0] != '\0' && path[1] == ':';
}

/* Sets `out` to a clean absolute path. */
static int make_absolute(gb_buf *out, gb_entry_reader *self, const char *base, const char *path)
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

static int keep(const char **out, gb_entry_reader *self, const char *text)
{
	return GB_ALLOCATED(*out = gb_table_intern(&self->store->strings, text));
}

/* Thousands of entries name the same folders, so the disk is asked once. */
static int follow(const char **out, gb_entry_reader *self, const char *base, const char *given)
{
	uint32_t id;

	gb_buf_truncate(&self->text, 0);
	gb_buf_puts(&self->text, given[0] == '/' ? "" : base);
	gb_buf_putc(&self->text, '\0');
	gb_buf_puts(&self->text, given);
	GB_TRY(gb_buf_status(&self->text));
	GB_TRY(gb_table_add(&id, &self->followed, self->text.data, self->text.size));
	if (id == self->reals.count) {
		GB_TRY(gb_build_folder_follow(&self->text, &self->store->build, base, given));
		GB_TRY(keep(out, self, gb_buf_text(&self->text)));
		GB_TRY(GB_PUSH(&self->reals, *out));
	}
	*out = self->reals.items[id];
	return GB_OK;
}

static int look_at(gb_entry_reader *self, const char *given)
{
	self->real = NULL;
	GB_TRY(make_absolute(&self->path, self, gb_buf_text(&self->directory), given));
	return self->real_directory != NULL ? follow(&self->real, self, self->real_directory, given)
	                                    : GB_OK;
}

int gb_entry_reader_enter(gb_entry_reader *self, const char *directory, const char *file)
{
	gb_arena_release(&self->scratch);
	self->real_directory = NULL;
	self->is_windows = has_drive(directory) || directory[0] == '\\';
	GB_TRY(make_absolute(&self->directory, self, NOWHERE, directory));
	if (self->uses_disk && directory[0] == '/' && gb_is_folder_on_disk(directory)) {
		GB_TRY(follow(&self->real_directory, self, "", directory));
		GB_TRY(gb_build_folder_add(&self->store->build, self->real_directory));
	}
	return look_at(self, file);
}

static int add_checkout(gb_entry_reader *self, const char *folder)
{
	gb_build_folder *build = &self->store->build;
	uint32_t id;

	if (!self->uses_disk || folder == NULL || folder[0] != '/')
		return GB_OK;
	GB_TRY(gb_build_folder_follow(&self->text, build, "", folder));
	return gb_table_add_string(&id, &build->checkouts, gb_buf_text(&self->text));
}

int gb_entry_reader_set_root(gb_entry_reader *self, const char *root, const char *checkout)
{
	const gb_table *tracked = &self->store->build.tracked;
	uint32_t id;

	GB_TRY(keep(&self->root, self, root));
	GB_TRY(add_checkout(self, root));
	GB_TRY(add_checkout(self, checkout));
	/* Links that the repository tracks are known only now. */
	gb_table_release(&self->followed);
	self->reals.count = 0;
	for (uint32_t i = 0; i < gb_table_count(tracked); i++) {
		const char *path = gb_table_key(tracked, i);

		for (size_t size = 0; path[size] != '\0'; size++)
			if (size == 0 || path[size] == '/')
				GB_TRY(gb_table_add(&id, &self->tracked_folders, path, size));
	}
	return GB_OK;
}

static bool is_tracked(const gb_entry_reader *self, const char *path)
{
	return path != NULL && (gb_table_find_string(&self->store->build.tracked, path) != GB_NONE ||
	                        gb_table_find_string(&self->tracked_folders, path) != GB_NONE);
}

static const char *below_root(const gb_entry_reader *self, const char *path)
{
	const size_t size = strlen(self->root) - 1;

	if ((has_drive(path) ? strncasecmp : strncmp)(path, self->root, size) != 0 ||
	    (path[size] != '\0' && path[size] != '/'))
		return NULL;
	return path + size + (path[size] == '/');
}

/* The build may keep a part of itself elsewhere, behind a link, as Bazel does with bazel-out. */
static int widen_build(gb_entry_reader *self, const char *path)
{
	gb_build_folder *build = &self->store->build;
	uint32_t id;

	if (is_tracked(self, path) &&
	    gb_path_ends_with(self->real, strlen(self->real), path, strlen(path)) && path[0] != '\0')
		return gb_table_add(&id, &build->checkouts, self->real,
		                    strlen(self->real) - strlen(path) - 1);
	if (gb_build_folder_covers(build, self->real) ||
	    (path == NULL &&
	     !gb_path_is_within(gb_buf_text(&self->path), gb_buf_text(&self->directory))))
		return GB_OK;
	return gb_table_add_string(&id, &build->folders, self->real);
}

int gb_entry_reader_locate(const char **out, gb_entry_reader *self, const char *given)
{
	const char *path;

	*out = NULL;
	GB_TRY(look_at(self, given));
	path = below_root(self, gb_buf_text(&self->path));
	if (self->real != NULL) {
		const char *linked = gb_build_folder_repository_path(&self->store->build, self->real);

		if (linked == NULL)
			GB_TRY(widen_build(self, path));
		else if (path == NULL || is_tracked(self, linked))
			path = linked;
	}
	return path != NULL ? keep(out, self, path) : GB_OK;
}

int gb_entry_reader_miss(gb_entry_reader *self, const char *given)
{
	gb_compilation_store *store = self->store;

	if (store->warning != NULL || !self->uses_disk)
		return GB_OK;
	if (self->real_directory != NULL)
		store->warning =
		    gb_arena_printf(&store->arena, "%s cannot be read; configure the build again", given);
	else
		store->warning = gb_arena_printf(
		    &store->arena,
		    "its build folder is not on this machine, so response files, unity sources and "
		    "generated headers are not read (the first: %s); configure the build here",
		    given);
	return GB_ALLOCATED(store->warning);
}

/* Appends the words of a response file. */
static int read_response_file(gb_strings *out, gb_entry_reader *self, const char *name)
{
	gb_buf decoded = {0};
	const char *text;
	size_t size;
	int rc;

	GB_TRY(look_at(self, name + (name[0] == '@')));
	GB_TRY(rc = self->real != NULL ? gb_build_file_read(&self->text, self->real) : 0);
	if (rc == 0)
		return gb_entry_reader_miss(self, name);
	text = gb_buf_text(&self->text);
	size = self->text.size;
	GB_STEP(gb_text_decode(&text, &size, &decoded));
	rc = gb_command_split(out, &self->scratch, size > 0 ? text : "",
	                      self->command.microsoft ? GB_QUOTING_WINDOWS : GB_QUOTING_GCC);
done:
	gb_buf_release(&decoded);
	return rc;
}

static int note_limit(gb_entry_reader *self, const char *given)
{
	gb_compilation_store *store = self->store;

	if (store->warning != NULL || !self->uses_disk)
		return GB_OK;
	return GB_ALLOCATED(store->warning = gb_arena_printf(
	                        &store->arena,
	                        "%s is left out: the limit for one command is %d response files, or "
	                        "fewer large ones",
	                        given, MOST_RESPONSE_FILES));
}

/* `budget` is how many more files may be read. Every name is relative to the entry's directory. */
static int expand_words(gb_strings *out, gb_entry_reader *self, const gb_strings *words,
                        unsigned *budget)
{
	gb_strings inner = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < words->count; i++) {
		const bool is_nvccs =
		    strcmp(words->items[i], "--options-file") == 0 && i + 1 < words->count;
		const char *word = words->items[i += is_nvccs];

		if (word[0] != '@' && !is_nvccs) {
			GB_STEP(GB_PUSH(out, word));
		} else if (*budget == 0 || out->count > GB_MAX_TOKENS) {
			GB_STEP(note_limit(self, word));
		} else {
			--*budget;
			inner.count = 0;
			GB_STEP(read_response_file(&inner, self, word));
			*budget -= GB_MIN(*budget, (unsigned)(self->text.size >> 16));
			GB_STEP(expand_words(out, self, &inner, budget));
		}
	}
done:
	GB_RELEASE(&inner);
	return rc;
}

static int read_command(gb_entry_reader *self, const char *command)
{
	unsigned budget = MOST_RESPONSE_FILES;
	gb_strings expanded = {0};
	int rc;

	if (self->words.count == 0 && command != NULL)
		GB_TRY(gb_command_split(&self->words, &self->scratch, command,
		                        self->is_windows ? GB_QUOTING_WINDOWS : GB_QUOTING_SHELL));
	/* The compiler's name says how its response files are quoted. */
	GB_STEP(gb_command_parse(&self->command, &self->scratch, &self->words));
	GB_STEP(expand_words(&expanded, self, &self->words, &budget));
	if (budget < MOST_RESPONSE_FILES)
		rc = gb_command_parse(&self->command, &self->scratch, &expanded);
done:
	GB_RELEASE(&expanded);
	return rc;
}

static const char *sysroot_of(const gb_command_line *command)
{
	const char *sysroot = gb_command_value(command, GB_FLAG_HEADER_SYSROOT);

	return sysroot != NULL ? sysroot : gb_command_value(command, GB_FLAG_SYSROOT);
}

static bool has_standard_folders(const gb_command_line *command)
{
	for (size_t i = 0; i < command->flags.count; i++)
		if (strcmp(command->flags.items[i].value, "-nostdinc") == 0)
			return false;
	return true;
}

typedef struct search_folder {
	gb_flag_kind kind;
	const char *path; /* in the repository, or NULL */
	const char *real; /* or NULL */
} search_folder;

typedef GB_ARRAY(search_folder) search_folders;

static int add_folder(search_folders *out, gb_entry_reader *self, gb_flag_kind kind,
                      const char *prefix, const char *name)
{
	const char *given = gb_arena_printf(&self->scratch, "%s%s", prefix, name);
	search_folder folder = {.kind = kind};

	GB_TRY(GB_ALLOCATED(given));
	GB_TRY(gb_entry_reader_locate(&folder.path, self, given));
	folder.real = self->real;
	if (folder.real == NULL && !is_tracked(self, folder.path) &&
	    gb_path_is_within(gb_buf_text(&self->path), gb_buf_text(&self->directory)))
		GB_TRY(gb_entry_reader_miss(self, given));
	return folder.path != NULL || folder.real != NULL ? GB_PUSH(out, folder) : GB_OK;
}

static int list_folders(search_folders *out, gb_entry_reader *self)
{
	const char *sysroot = sysroot_of(&self->command);
	const char *prefix = NULL;

	for (size_t i = 0; i < self->command.flags.count; i++) {
		const gb_flag flag = self->command.flags.items[i];
		const size_t mark = flag.value[0] == '='                     ? 1
		                    : gb_starts_with(flag.value, "$SYSROOT") ? strlen("$SYSROOT")
		                                                             : 0;

		if (flag.kind <= GB_FLAG_LATE_DIRECTORY)
			GB_TRY(add_folder(out, self, flag.kind, mark > 0 && sysroot != NULL ? sysroot : "",
			                  flag.value + mark));
		else if (flag.kind == GB_FLAG_PREFIX)
			prefix = flag.value;
		else if (flag.kind == GB_FLAG_PREFIXED_DIRECTORY && prefix != NULL)
			GB_TRY(add_folder(out, self, GB_FLAG_DIRECTORY, prefix, flag.value));
		else if (flag.kind == GB_FLAG_PREFIXED_SYSTEM_DIRECTORY && prefix != NULL)
			GB_TRY(add_folder(out, self, GB_FLAG_SYSTEM_DIRECTORY, prefix, flag.value));
	}
	if (sysroot == NULL || !has_standard_folders(&self->command))
		return GB_OK;
	GB_TRY(add_folder(out, self, GB_FLAG_SYSTEM_DIRECTORY, sysroot, "/usr/local/include"));
	return add_folder(out, self, GB_FLAG_SYSTEM_DIRECTORY, sysroot, "/usr/include");
}

/* gcc drops a folder that its chain has already, and one that is also a system folder. */
static bool is_dropped(const search_folders *folders, size_t at)
{
	const search_folder *folder = &folders->items[at];

	for (size_t i = 0; i < folders->count; i++) {
		const search_folder *other = &folders->items[i];

		if (other->path != folder->path || other->real != folder->real)
			continue;
		if (other->kind == folder->kind               ? i < at
		    : folder->kind < GB_FLAG_SYSTEM_DIRECTORY ? other->kind >= GB_FLAG_SYSTEM_DIRECTORY
		                                              : other->kind == GB_FLAG_SYSTEM_DIRECTORY)
			return true;
	}
	return false;
}

/* The store's one copy of these bytes, which have no padding. NULL when out of memory. */
static const void *share(gb_entry_reader *self, const void *bytes, size_t size)
{
	uint32_t id;

	if (gb_table_add(&id, &self->store->lists, size > 0 ? bytes : "", size) < 0)
		return NULL;
	if (id == self->copies.count) {
		const void *copy = gb_arena_copy(&self->store->arena, size > 0 ? bytes : "", size);

		if (copy == NULL || GB_PUSH(&self->copies, copy) < 0)
			return NULL;
	}
	return self->copies.items[id];
}

/* Completes `search` with the real or repository paths of the folders up to the kind `last`. */
static int make_search(const gb_search_path **out, gb_entry_reader *self, gb_search_path search,
                       const search_folders *folders, gb_flag_kind last, bool real)
{
	gb_strings *names = &self->words;

	names->count = 0;
	for (gb_flag_kind kind = GB_FLAG_QUOTE_DIRECTORY; kind <= last; kind++) {
		for (size_t i = 0; i < folders->count; i++) {
			const char *name = real ? folders->items[i].real : folders->items[i].path;

			if (folders->items[i].kind == kind && name != NULL && !is_dropped(folders, i))
				GB_TRY(GB_PUSH(names, name));
		}
		if (kind == GB_FLAG_QUOTE_DIRECTORY)
			search.quote_count = names->count;
	}
	search.count = names->count;
	GB_TRY(GB_ALLOCATED(search.directories =
	                        share(self, names->items, names->count * sizeof(char *))));
	return GB_ALLOCATED(*out = share(self, &search, sizeof search));
}

static int make_both_searches(const gb_search_path **out, gb_entry_reader *self,
                              const search_folders *folders, gb_flag_kind last,
                              const gb_search_path *standard)
{
	gb_search_path search = {0};

	if (self->real_directory != NULL)
		GB_TRY(make_search(&search.on_disk, self, search, folders, last, true));
	search.standard = standard;
	return make_search(out, self, search, folders, last, false);
}

static int read_search_path(const gb_search_path **out, gb_entry_reader *self)
{
	const gb_search_path *standard = NULL;
	search_folders folders = {0};
	int rc;

	GB_STEP(list_folders(&folders, self));
	if (gb_command_value(&self->command, GB_FLAG_LATE_DIRECTORY) != NULL &&
	    has_standard_folders(&self->command))
		GB_STEP(make_both_searches(&standard, self, &folders, GB_FLAG_SYSTEM_DIRECTORY, NULL));
	rc = make_both_searches(out, self, &folders, GB_FLAG_LATE_DIRECTORY, standard);
done:
	GB_RELEASE(&folders);
	return rc;
}

/* A compiler looks in its working directory first, and then treats the name as a quoted include. */
static int name_forced_include(const char **name, gb_entry_reader *self)
{
	const bool absolute = (*name)[0] == '/' || has_drive(*name);
	const char *path;

	GB_TRY(gb_entry_reader_locate(&path, self, *name));
	if (is_tracked(self, path)) {
		*name = path;
	} else if (self->real != NULL && gb_build_folder_holds(&self->store->build, self->real)) {
		*name = self->real;
	} else if (absolute) {
		if (gb_path_is_within(gb_buf_text(&self->path), gb_buf_text(&self->directory)))
			GB_TRY(gb_entry_reader_miss(self, *name));
		*name = path != NULL ? path : gb_path_basename(gb_buf_text(&self->path));
	}
	return GB_OK;
}

static int keep_flag(gb_flags *out, gb_entry_reader *self, gb_flag flag)
{
	uint32_t id;

	if (flag.kind == GB_FLAG_DEFINE || flag.kind == GB_FLAG_UNDEFINE) {
		GB_TRY(gb_table_add(&id, &self->store->macro_names, flag.value,
		                    gb_identifier_size(flag.value)));
	} else {
		flag.kind = GB_FLAG_FORCED_INCLUDE;
		GB_TRY(name_forced_include(&flag.value, self));
	}
	if (flag.kind == GB_FLAG_DEFINE)
		GB_TRY(GB_ALLOCATED(flag.value = gb_macro_from_option(&self->scratch, flag.value)));
	GB_TRY(keep(&flag.value, self, flag.value));
	return GB_PUSH(out, flag);
}

/* /usr/bin/c++ says little, but may lead to x86_64-linux-gnu-g++-12. */
static int name_program(const char **out, gb_entry_reader *self)
{
	char *program = gb_arena_strdup(&self->scratch, self->command.compiler);
	const char *real;

	GB_TRY(GB_ALLOCATED(*out = program));
	gb_forward_slashes(program);
	if (self->real_directory == NULL || program[0] != '/')
		return GB_OK;
	GB_TRY(follow(&real, self, "", program));
	/* A cache or a driver for many targets goes by the name that it is called by. */
	if (strstr(gb_path_basename(real), "cache") == NULL &&
	    !gb_is_digit(gb_path_basename(real)[0]) &&
	    (strchr(gb_path_basename(program), '-') == NULL ||
	     gb_ends_with(real, gb_path_basename(program))))
		*out = real;
	return GB_OK;
}

/* Gives the flags of equal commands one copy. */
static int share_flags(gb_compilation *out, gb_entry_reader *self, const gb_flags *flags)
{
	gb_flag *plain = gb_arena_alloc(&self->scratch, flags->count, sizeof *plain);

	GB_TRY(GB_ALLOCATED(plain));
	for (size_t i = 0; i < flags->count; i++) {
		plain[i].kind = flags->items[i].kind;
		plain[i].value = flags->items[i].value;
	}
	out->flag_count = flags->count;
	return GB_ALLOCATED(out->flags = share(self, plain, flags->count * sizeof *plain));
}

static int read_flags(gb_compilation *out, gb_entry_reader *self)
{
	const gb_flags *given = &self->command.flags;
	gb_predefined all = {.texts = &self->store->strings};
	const char *program;
	int rc;

	GB_STEP(name_program(&program, self));
	GB_STEP(gb_predefine_command(&all, &out->dialect, &self->command, gb_buf_text(&self->directory),
	                             program));
	for (size_t i = 0; i < given->count; i++)
		if (given->items[i].kind >= GB_FLAG_DEFINE && given->items[i].kind <= GB_FLAG_FORCED_MACROS)
			GB_STEP(keep_flag(&all.flags, self, given->items[i]));
	for (size_t i = 0; i < given->count; i++)
		if (given->items[i].kind == GB_FLAG_FORCED_INCLUDE)
			GB_STEP(keep_flag(&all.flags, self, given->items[i]));
	rc = share_flags(out, self, &all.flags);
done:
	GB_RELEASE(&all.flags);
	return rc;
}

int gb_entry_reader_compile(gb_compilation *out, gb_entry_reader *self, const char *command)
{
	GB_TRY(read_command(self, command));
	GB_TRY(read_search_path(&out->search, self));
	return read_flags(out, self);
}

void gb_entry_reader_release(gb_entry_reader *self)
{
	gb_buf_release(&self->directory);
	gb_buf_release(&self->path);
	gb_buf_release(&self->given);
	gb_buf_release(&self->text);
	gb_table_release(&self->followed);
	gb_table_release(&self->tracked_folders);
	GB_RELEASE(&self->reals);
	GB_RELEASE(&self->copies);
	GB_RELEASE(&self->words);
	GB_RELEASE(&self->command.flags);
	gb_arena_release(&self->scratch);
}
