#include "session/doxygen_setup.h"

#include "git/revision.h"
#include "source/language.h"
#include "util/path.h"
#include "util/text.h"

#include <strings.h>

enum {
	MOST_WARNINGS = 20
};

typedef struct doxyfile_reader {
	gb_repo *repo;
	gb_locator locator;
} doxyfile_reader;

/* GB_ENOTFOUND, without a message, unless the path is a file or a link to one. */
static int read_file(gb_buf *out, const doxyfile_reader *reader, const char *path, gb_error *err)
{
	gb_reader *objects = gb_repo_reader(reader->repo, 0);
	gb_entry entry = gb_listing_find(reader->locator.listing, path);
	gb_object blob = {0};

	if (entry.kind == GB_ENTRY_SYMLINK) {
		GB_TRY(gb_object_read(&blob, objects, &entry.id, GB_OBJECT_BLOB, path, err));
		if (gb_path_join(out, path, gb_path_directory_size(path), blob.data))
			entry = gb_listing_find(reader->locator.listing, gb_buf_text(out));
		gb_object_release(&blob);
	}
	if (entry.kind != GB_ENTRY_FILE)
		return GB_ENOTFOUND;
	GB_TRY(gb_object_read(&blob, objects, &entry.id, GB_OBJECT_BLOB, path, err));
	gb_buf_truncate(out, 0);
	gb_buf_add(out, blob.data, blob.size);
	gb_object_release(&blob);
	return gb_buf_status(out);
}

/* The working directory is not known yet, so every folder from the Doxyfile's upwards is tried. */
static int read_from_any_folder(gb_buf *out, const doxyfile_reader *reader, const char *word,
                                gb_error *err)
{
	gb_locator locator = reader->locator;
	gb_buf folder = {0};
	gb_buf path = {0};
	int rc = GB_ENOTFOUND;

	if (locator.working_directory != NULL)
		gb_buf_printf(&folder, "%s/", locator.working_directory);
	else
		gb_buf_puts(&folder, locator.doxyfile);
	while (rc == GB_ENOTFOUND && folder.size > 0) {
		gb_buf_truncate(&folder, gb_path_directory_size(folder.data));
		locator.working_directory = gb_buf_text(&folder);
		if (gb_locate(&path, &locator, word) != GB_LOCATION_UNKNOWN)
			rc = read_file(out, reader, gb_buf_text(&path), err);
	}
	if (folder.failed || path.failed)
		rc = GB_ENOMEM;
	gb_buf_release(&folder);
	gb_buf_release(&path);
	return rc;
}

static int read_included(gb_buf *out, void *reader, const char *path, const gb_strings *search_path,
                         gb_error *err)
{
	gb_buf word = {0};
	int rc = GB_ENOTFOUND;

	for (size_t i = 0; i < search_path->count && rc == GB_ENOTFOUND; i++) {
		gb_buf_truncate(&word, 0);
		gb_buf_printf(&word, "%s/%s", search_path->items[i], path);
		rc = word.failed ? GB_ENOMEM : read_from_any_folder(out, reader, word.data, err);
	}
	gb_buf_release(&word);
	return rc == GB_ENOTFOUND ? read_from_any_folder(out, reader, path, err) : rc;
}

static int fail_to_find(const gb_commit *commit, const gb_listing *listing, const char *doxyfile,
                        gb_error *err)
{
	const char *other = gb_locate_doxyfile(listing, "");

	if (other != NULL)
		return GB_FAIL(err, GB_ENOTFOUND, "no Doxyfile '%s' in %s; try --doxyfile %s", doxyfile,
		               gb_oid_short(&commit->id).text, other);
	return GB_FAIL(err, GB_ENOTFOUND,
	               "no Doxyfile '%s' in %s; it is read from the revision, so it must be committed",
	               doxyfile, gb_oid_short(&commit->id).text);
}

static int parse(gb_doxyfile *out, doxyfile_reader *reader, const gb_buf *content, gb_error *err)
{
	const gb_doxyfile_source source = {.name = reader->locator.doxyfile,
	                                   .bytes = gb_buf_text(content),
	                                   .size = content->size,
	                                   .include = read_included,
	                                   .context = reader};

	GB_TRY(gb_doxyfile_parse(out, &source, err));
	if (out->problems.count > gb_table_count(&out->names))
		return GB_FAIL(err, GB_EINVALID, "%s, nor are most lines; name a Doxyfile with --doxyfile",
		               out->problems.items[0]);
	return GB_OK;
}

int gb_doxygen_request_version(gb_doxygen_request *request, const char *text, gb_error *err)
{
	const char *rest = text != NULL ? gb_doxygen_version_parse(&request->version, text) : "";

	if (rest == NULL || (*rest != '\0' && *rest != '.'))
		return GB_FAIL(err, GB_EINVALID, "'%s' is no version of Doxygen; give one such as 1.9.4",
		               text);
	return GB_OK;
}

/* `.graphblame` may spell it "./docs/". */
static int clean_path(const char **path, gb_arena *strings, gb_error *err)
{
	gb_buf clean = {0};
	int rc = GB_OK;

	if (*path == NULL)
		return GB_OK;
	if (!gb_path_join(&clean, "", 0, *path))
		rc = GB_FAIL(err, GB_EINVALID, "'%s' is outside the repository; give it from the root",
		             *path);
	else
		rc = GB_ALLOCATED(*path =
		                      clean.failed ? NULL : gb_arena_strdup(strings, gb_buf_text(&clean)));
	gb_buf_release(&clean);
	return rc;
}

int gb_doxygen_setup_start(gb_doxygen_setup *out, gb_repo *repo, gb_commit *commit, gb_error *err)
{
	*out = (gb_doxygen_setup){.repo = repo, .commit = commit};
	return gb_listing_read(&out->listing, gb_repo_reader(repo, 0), &commit->tree, err);
}

static bool may_be_doxyfile(const char *path)
{
	static const char *const extensions[] = {"",   "cfg", "conf", "config",
	                                         "in", "txt", "dox",  "ini"};

	for (size_t i = 0; i < GB_COUNT_OF(extensions); i++) {
		if (strcasecmp(gb_path_extension(path), extensions[i]) == 0)
			return strcasestr(path, "dox") != NULL;
	}
	return false;
}

/* By its name or else by its first line. */
static int find_likeliest(const char **out, gb_repo *repo, const gb_listing *listing,
                          const char *folder, gb_error *err)
{
	*out = gb_locate_doxyfile(listing, folder);
	for (uint32_t id = 0; *out == NULL && id < listing->entries.count; id++) {
		const char *path = gb_table_key(&listing->paths, id);
		const gb_entry *entry = &listing->entries.items[id];
		gb_object blob = {0};

		if (entry->kind != GB_ENTRY_FILE || !may_be_doxyfile(path) || gb_is_vendored_path(path))
			continue;
		GB_TRY(
		    gb_object_read(&blob, gb_repo_reader(repo, 0), &entry->id, GB_OBJECT_BLOB, path, err));
		if (gb_starts_with(blob.data, "# Doxyfile"))
			*out = path;
		gb_object_release(&blob);
	}
	return GB_OK;
}

/* Gives the setup's own listing, or reads another commit's into `storage`. */
static int list_files(const gb_listing **out, gb_listing *storage, const gb_doxygen_setup *setup,
                      const gb_commit *commit, gb_error *err)
{
	*out = commit == setup->commit ? &setup->listing : storage;
	if (commit == setup->commit)
		return GB_OK;
	return gb_listing_read(storage, gb_repo_reader(commit->repo, 0), &commit->tree, err);
}

static int look_in(gb_doxygen_request *request, gb_doxygen_setup *setup, gb_commit *commit,
                   const char *folder, gb_error *err)
{
	const gb_listing *listing;
	gb_listing storage = {0};
	const char *path;
	int rc;

	GB_STEP(list_files(&listing, &storage, setup, commit, err));
	GB_STEP(find_likeliest(&path, commit->repo, listing, folder, err));
	if (path == NULL)
		goto done;
	request->home = commit;
	rc = GB_ALLOCATED(request->doxyfile = gb_arena_strdup(&setup->strings, path));
done:
	gb_listing_release(&storage);
	return rc;
}

static int try_path(gb_doxygen_request *request, gb_doxygen_setup *setup, gb_commit *commit,
                    const char *path, gb_error *err)
{
	gb_entry entry;

	GB_TRY(clean_path(&path, &setup->strings, err));
	GB_TRY(gb_tree_find(&entry, gb_repo_reader(commit->repo, 0), &commit->tree, path, err));
	if (entry.kind != GB_ENTRY_ABSENT) {
		request->doxyfile = path;
		request->home = commit;
	}
	return GB_OK;
}

/* REV may be a revision of either repository. */
static int try_revision(gb_doxygen_request *request, gb_doxygen_setup *setup,
                        gb_commit *const places[2], gb_error *err)
{
	const char *colon = strrchr(request->doxyfile, ':');
	const char *revision =
	    gb_arena_copy(&setup->strings, request->doxyfile, (size_t)(colon - request->doxyfile));
	gb_commit *commit = NULL;

	GB_TRY(GB_ALLOCATED(revision));
	for (size_t i = 0; i < 2 && request->home == NULL; i++) {
		const int rc = gb_revision_resolve(&commit, places[i]->repo, revision, err);

		if (rc != GB_ENOTFOUND)
			GB_TRY(rc < 0 ? rc : try_path(request, setup, commit, colon + 1, err));
	}
	if (request->home != NULL)
		return GB_OK;
	return GB_FAIL(err, GB_EINVALID, "no Doxyfile '%s': %s", request->doxyfile,
	               commit != NULL ? "that revision lacks the path" : "the revision is unknown");
}

int gb_doxygen_setup_choose(gb_doxygen_request *request, gb_doxygen_setup *setup, gb_commit *pages,
                            const char *folder, gb_error *err)
{
	/* A repository of pages keeps a Doxyfile for a reason; a branch may just have an old copy. */
	const bool pages_first = pages->repo != setup->repo;
	gb_commit *const places[2] = {pages_first ? pages : setup->commit,
	                              pages_first ? setup->commit : pages};
	const char *named = request->doxyfile;

	request->home = NULL;
	for (size_t i = 0; i < (pages != setup->commit ? 2U : 1U) && request->home == NULL; i++)
		GB_TRY(named != NULL ? try_path(request, setup, places[i], named, err)
		                     : look_in(request, setup, places[i], folder, err));
	if (named == NULL || request->home != NULL)
		return GB_OK;
	return strchr(named, ':') != NULL ? try_revision(request, setup, places, err)
	                                  : fail_to_find(setup->commit, &setup->listing, named, err);
}

/* Whether the sources have the path, as seen from the Doxyfile's folder or from the root. */
static bool is_among_sources(gb_buf *scratch, const gb_locator *locator, const char *word)
{
	const size_t folders[] = {gb_path_directory_size(locator->doxyfile), 0};

	for (size_t i = 0; i < GB_COUNT_OF(folders); i++) {
		if (gb_path_join(scratch, locator->doxyfile, folders[i], word) &&
		    gb_listing_has(locator->listing, gb_buf_text(scratch)))
			return true;
	}
	return false;
}

/* How much of `word` leads to the root of the sources, as "../lib" of "../lib/src" does; or 0. */
static size_t checkout_size(gb_buf *scratch, const gb_listing *sources, const char *word)
{
	const char *name = word + strspn(word, "./");
	const size_t size = (size_t)(name - word) + strcspn(name, "/");

	for (const char *slash = strchr(word, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
		if (gb_path_join(scratch, "", 0, slash + 1) && scratch->size > 0 &&
		    gb_listing_has(sources, gb_buf_text(scratch)))
			return (size_t)(slash - word);
	}
	return word[size + strspn(word + size, "/")] == '\0' ? size : 0;
}

/*
 * A Doxyfile that lives with the pages reads a checkout of the sources beside them or below them.
 * One that was only copied there names the sources' own paths.
 */
static int find_checkout(gb_locator *locator, gb_doxyfile *doxyfile)
{
	const gb_strings *input = gb_doxyfile_words(doxyfile, "INPUT");
	const char *best = NULL;
	size_t best_size = 0;
	bool names_own_paths = false;
	gb_buf scratch = {0};
	int rc;

	for (size_t i = 0; i < input->count; i++) {
		const char *word = input->items[i];
		size_t size;

		if (gb_is_documentation_path(word) || *word == '/' || strpbrk(word, ":$@") != NULL)
			continue;
		if (is_among_sources(&scratch, locator, word)) {
			names_own_paths = true;
			continue;
		}
		size = checkout_size(&scratch, locator->listing, word);
		if (size > 0 &&
		    (best == NULL || (!gb_starts_with(best, "..") && gb_starts_with(word, "..")))) {
			best = word;
			best_size = size;
		}
	}
	rc = gb_buf_status(&scratch);
	gb_buf_release(&scratch);
	if (rc < 0 || best == NULL || (names_own_paths && !gb_starts_with(best, "..")))
		return rc;
	locator->working_directory = "";
	return GB_ALLOCATED(locator->checkout = gb_arena_copy(&doxyfile->strings, best, best_size));
}

/* A bare repository stands for a clone that has its name. */
static int find_root(const char **out, gb_doxygen_setup *setup)
{
	const char *workdir = gb_repo_workdir(setup->repo);
	gb_arena *strings = &setup->settings.doxyfile.strings;

	*out = workdir != NULL
	           ? gb_arena_copy(strings, workdir, strlen(workdir) - gb_ends_with(workdir, "/"))
	           : gb_arena_printf(strings, "/%s", gb_repo_name(setup->repo));
	return GB_ALLOCATED(*out);
}

int gb_doxygen_setup_read(gb_doxygen_setup *setup, const gb_doxygen_request *request, gb_error *err)
{
	gb_doxyfile *doxyfile = &setup->settings.doxyfile;
	gb_doxygen_request chosen = *request;
	doxyfile_reader reader;
	gb_listing storage = {0};
	gb_buf content = {0};
	int rc;

	if (request->doxyfile == NULL)
		return gb_doxygen_settings_default(&setup->settings, request->version);
	if (chosen.home == NULL)
		GB_TRY(gb_doxygen_setup_choose(&chosen, setup, setup->commit, "", err));
	reader = (doxyfile_reader){
	    chosen.home->repo,
	    {.doxyfile = chosen.doxyfile, .working_directory = chosen.working_directory}};
	GB_TRY(clean_path(&reader.locator.doxyfile, &doxyfile->strings, err));
	GB_TRY(clean_path(&reader.locator.working_directory, &doxyfile->strings, err));
	GB_STEP(list_files(&reader.locator.listing, &storage, setup, chosen.home, err));
	rc = read_file(&content, &reader, chosen.doxyfile, err);
	GB_STEP(rc == GB_ENOTFOUND
	            ? fail_to_find(chosen.home, reader.locator.listing, chosen.doxyfile, err)
	            : rc);
	GB_STEP(parse(doxyfile, &reader, &content, err));
	reader.locator.listing = &setup->listing;
	GB_STEP(find_root(&reader.locator.root, setup));
	if (chosen.home != setup->commit)
		GB_STEP(find_checkout(&reader.locator, doxyfile));
	rc = gb_doxygen_settings_read(&setup->settings, reader.locator, request->version);
done:
	gb_listing_release(&storage);
	gb_buf_release(&content);
	return rc;
}

void gb_doxygen_warn(const gb_runtime *runtime, const gb_strings *warnings)
{
	for (size_t i = 0; i < warnings->count && i < MOST_WARNINGS; i++)
		gb_warn(runtime, "%s", warnings->items[i]);
	if (warnings->count > MOST_WARNINGS)
		gb_warn(runtime, "and %zu more about the Doxyfile", warnings->count - MOST_WARNINGS);
}

static bool is_input(const void *context, const char *path)
{
	const gb_doxygen_settings *settings = context;

	return gb_inputs_find(&settings->inputs, path) != GB_NONE;
}

static bool is_preprocessed(const void *context, const char *path)
{
	static const char *const preprocessed[] = {"c", "c++", "objective-c", "idl", "slice", "lex"};
	const gb_doxygen_settings *settings = context;
	const char *language = gb_inputs_mapped_language(&settings->inputs, path);

	if (language == NULL)
		return gb_doxygen_preprocesses(path);
	for (size_t i = 0; i < GB_COUNT_OF(preprocessed); i++) {
		if (strcasecmp(language, preprocessed[i]) == 0)
			return true;
	}
	return false;
}

static int append_all(gb_strings *out, const gb_strings *more)
{
	for (size_t i = 0; i < more->count; i++)
		GB_TRY(GB_PUSH(out, more->items[i]));
	return GB_OK;
}

/* Switches `options` to Doxygen's dialect. They borrow from the settings. */
static int apply_settings(gb_source_options *options, const gb_doxygen_settings *settings)
{
	gb_doxygen_dialect *dialect = &options->doxygen;

	dialect->is_input = is_input;
	dialect->is_preprocessed = is_preprocessed;
	dialect->context = (void *)settings;
	dialect->version = settings->version;
	dialect->working_directory = settings->working_directory;
	dialect->ignore_case = settings->naming.fold_case;
	dialect->no_search_includes = !settings->search_includes;
	dialect->no_preprocessing = !settings->preprocessing;
	dialect->expands_macros = settings->macro_expansion;
	dialect->classes = settings->classes;
	dialect->classes.excluded = (gb_strings){0};
	GB_TRY(append_all(&dialect->classes.excluded, &settings->classes.excluded));
	GB_TRY(append_all(&dialect->enabled_sections, &settings->enabled_sections));
	GB_TRY(append_all(&dialect->strip_from_inc_path, &settings->strip_from_inc_path));
	GB_TRY(append_all(&options->include_path, &settings->include_path));
	return append_all(&options->defines, &settings->predefined);
}

static bool lists_agree(const gb_strings *a, const gb_strings *b)
{
	size_t same = 0;

	while (same < GB_MIN(a->count, b->count) && strcmp(a->items[same], b->items[same]) == 0)
		same++;
	return same == a->count && same == b->count;
}

static bool texts_agree(const char *a, const char *b)
{
	return a == NULL || b == NULL ? a == b : strcmp(a, b) == 0;
}

static bool inputs_agree(const gb_inputs *a, const gb_inputs *b)
{
	return lists_agree(&a->paths, &b->paths) &&
	       lists_agree(&a->excluded_paths, &b->excluded_paths) &&
	       lists_agree(&a->patterns, &b->patterns) &&
	       lists_agree(&a->exclude_patterns, &b->exclude_patterns) &&
	       lists_agree(&a->languages, &b->languages) && texts_agree(a->root, b->root) &&
	       a->recursive == b->recursive && a->fold_case == b->fold_case;
}

/* Compares all that apply_settings() takes for includes. */
bool gb_doxygen_setups_read_alike(const gb_doxygen_setup *one, const gb_doxygen_setup *other)
{
	const gb_doxygen_settings *a = &one->settings;
	const gb_doxygen_settings *b = &other->settings;

	return (a->path == NULL) == (b->path == NULL) && inputs_agree(&a->inputs, &b->inputs) &&
	       a->version == b->version && texts_agree(a->working_directory, b->working_directory) &&
	       a->naming.fold_case == b->naming.fold_case && a->search_includes == b->search_includes &&
	       a->preprocessing == b->preprocessing && a->macro_expansion == b->macro_expansion &&
	       lists_agree(&a->enabled_sections, &b->enabled_sections) &&
	       lists_agree(&a->strip_from_inc_path, &b->strip_from_inc_path) &&
	       lists_agree(&a->include_path, &b->include_path) &&
	       lists_agree(&a->predefined, &b->predefined);
}

int gb_doxygen_setup_open(gb_doxygen_setup *setup, const gb_source_options *extra)
{
	gb_source_options options = {0};
	int rc;

	if (extra != NULL) {
		options.is_ignored = extra->is_ignored;
		GB_STEP(append_all(&options.include_path, &extra->include_path));
		GB_STEP(append_all(&options.excludes, &extra->excludes));
		GB_STEP(append_all(&options.defines, &extra->defines));
	}
	GB_STEP(apply_settings(&options, &setup->settings));
	rc = gb_sources_new(&setup->sources, setup->repo, &options);
done:
	gb_source_options_release(&options);
	return rc;
}

int gb_doxygen_setup_plan(gb_plan *out, gb_doxygen_setup *setup, bool needs_briefs, gb_error *err)
{
	GB_TRY(gb_sources_graph(&setup->includes, setup->sources, setup->commit, err));
	return gb_plan_make(out,
	                    &(gb_plan_input){&setup->settings, setup->includes, setup->repo,
	                                     &setup->listing, needs_briefs},
	                    err);
}

void gb_doxygen_setup_release(gb_doxygen_setup *setup)
{
	gb_graph_free(setup->includes);
	gb_sources_free(setup->sources);
	gb_doxygen_settings_release(&setup->settings);
	gb_listing_release(&setup->listing);
	gb_arena_release(&setup->strings);
	*setup = (gb_doxygen_setup){0};
}

static void free_settings(void *settings)
{
	gb_doxygen_settings_release(settings);
	free(settings);
}

int gb_doxyfile_source_options(gb_source_options *options, gb_repo *repo, gb_commit *commit,
                               const char *doxyfile, const gb_config *config, gb_error *err)
{
	gb_doxygen_request request = {.doxyfile = doxyfile};
	gb_doxygen_settings *settings;
	gb_doxygen_setup setup = {0};
	int rc;

	if (config != NULL) {
		request.working_directory = gb_config_value(config, GB_KEY_DOXYGEN_DIRECTORY);
		GB_TRY(gb_doxygen_request_version(&request, gb_config_value(config, GB_KEY_DOXYGEN_VERSION),
		                                  err));
	}
	GB_STEP(gb_doxygen_setup_start(&setup, repo, commit, err));
	GB_STEP(gb_doxygen_setup_read(&setup, &request, err));
	gb_doxygen_warn(gb_repo_runtime(repo), &setup.settings.warnings);
	GB_STEP(GB_ALLOCATED(settings = malloc(sizeof *settings)));
	*settings = setup.settings;
	setup.settings = (gb_doxygen_settings){0};
	options->doxygen.free_context = free_settings;
	rc = apply_settings(options, settings);
done:
	gb_doxygen_setup_release(&setup);
	return rc;
}
