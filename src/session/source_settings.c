#include "session/source_settings.h"

#include "git/revision.h"
#include "git/tree.h"
#include "session/doxygen_setup.h"
#include "source/database.h"
#include "source/preprocess/lexer.h"
#include "source/preprocess/token.h"
#include "source/toolchain.h"
#include "util/file.h"
#include "util/path.h"

#include <sys/stat.h>

#define DATABASE_NAME "compile_commands.json"

typedef struct reading {
	gb_source_options *options;
	gb_repo *repo;
	const gb_config *config;
	gb_commit *commit;
} reading;

typedef int (*value_reader)(const reading *self, const char *value, gb_error *err);

/* Sets `out` to a clean repository path, or to NULL if `given` leads outside. */
static int clean_path(const char **out, gb_arena *arena, const char *given)
{
	gb_buf path = {0};
	const bool inside = gb_path_join(&path, "", 0, given);
	int rc = gb_buf_status(&path);

	*out = NULL;
	if (inside && rc == GB_OK)
		rc = GB_ALLOCATED(*out = gb_arena_strdup(arena, gb_buf_text(&path)));
	gb_buf_release(&path);
	return rc;
}

/* A folder that only HEAD has is no mistake: the same settings serve old revisions. */
static bool is_known_folder(const reading *self, const char *path)
{
	gb_commit *commits[2] = {self->commit, NULL};
	gb_error ignored;

	if (gb_revision_resolve(&commits[1], self->repo, "HEAD", &ignored) < 0)
		commits[1] = NULL;
	for (size_t i = 0; i < GB_COUNT_OF(commits); i++) {
		gb_entry entry;

		if (commits[i] != NULL && (gb_tree_find(&entry, gb_repo_reader(self->repo, 0),
		                                        &commits[i]->tree, path, &ignored) < 0 ||
		                           (entry.kind != GB_ENTRY_ABSENT && entry.kind != GB_ENTRY_FILE)))
			return true;
	}
	return false;
}

static int add_include_path(const reading *self, const char *given, gb_error *err)
{
	char *forward = gb_arena_strdup(&self->options->strings, given);
	const char *path;

	(void)err;
	GB_TRY(GB_ALLOCATED(forward));
	gb_forward_slashes(forward);
	GB_TRY(clean_path(&path, &self->options->strings, forward));
	if (path == NULL || !is_known_folder(self, path))
		gb_warn(gb_repo_runtime(self->repo), "the include path '%s' is no folder of this revision",
		        given);
	return path != NULL ? GB_PUSH(&self->options->include_path, path) : GB_OK;
}

static int add_exclude(const reading *self, const char *given, gb_error *err)
{
	const char *pattern;

	GB_TRY(clean_path(&pattern, &self->options->strings, given));
	if (pattern == NULL || pattern[0] == '\0')
		return GB_FAIL(err, GB_EINVALID, "cannot exclude '%s'; name a part of the repository",
		               given);
	return GB_PUSH(&self->options->excludes, pattern);
}

static int add_define(const reading *self, const char *given, gb_error *err)
{
	const size_t name_size = gb_identifier_size(given);
	const char *copy;

	if (name_size == 0 || gb_is_digit(given[0]) || strchr("=(:", given[name_size]) == NULL)
		return GB_FAIL(err, GB_EINVALID, "cannot define '%s'; write NAME or NAME=VALUE", given);
	GB_TRY(GB_ALLOCATED(copy = gb_arena_strdup(&self->options->strings, given)));
	return GB_PUSH(&self->options->defines, copy);
}

static int add_given(const reading *self, value_reader add, const gb_strings *values, gb_error *err)
{
	for (size_t i = 0; i < values->count; i++)
		GB_TRY(add(self, values->items[i], err));
	return GB_OK;
}

static int add_configured(const reading *self, value_reader add, const char *key, gb_error *err)
{
	for (size_t i = 0; self->config != NULL && i < self->config->settings.count; i++) {
		const gb_setting *setting = &self->config->settings.items[i];
		const int rc = gb_setting_is(setting, key) ? add(self, setting->value, err) : GB_OK;

		if (rc == GB_EINVALID)
			gb_error_prefix(err, "%s", self->config->origin);
		GB_TRY(rc);
	}
	return GB_OK;
}

static int list_path(void *paths, const char *path, const gb_entry *before, const gb_entry *after,
                     gb_error *err)
{
	uint32_t id;

	(void)before;
	(void)after;
	(void)err;
	return gb_table_add_string(&id, paths, path) < 0 ? GB_ENOMEM : GB_OK;
}

/* The database describes today's build, also when an old revision is looked at. */
static int list_paths(gb_table *paths, const reading *self, gb_error *err)
{
	const gb_tree_visitor visitor = {.visit = list_path, .context = paths};
	gb_reader *reader = gb_repo_reader(self->repo, 0);
	const gb_oid *tree = self->commit != NULL ? &self->commit->tree : NULL;
	gb_commit *head;
	gb_error ignored;

	GB_TRY(gb_tree_diff(reader, NULL, tree, &visitor, err));
	if (gb_revision_resolve(&head, self->repo, "HEAD", &ignored) == GB_OK &&
	    gb_tree_diff(reader, tree, &head->tree, &visitor, &ignored) == GB_ENOMEM)
		return GB_ENOMEM;
	return GB_OK;
}

static int read_database(const reading *self, const char *path, gb_error *err)
{
	gb_database **database = &self->options->database;
	gb_table paths = {0};
	gb_buf bytes = {0};
	struct stat status;
	int rc;

	if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
		GB_TRY(GB_ALLOCATED(
		    path = gb_arena_printf(&self->options->strings, "%s/" DATABASE_NAME, path)));
	rc = gb_file_read(&bytes, path, err);
	if (rc == GB_ENOTFOUND)
		gb_error_format(err,
		                "there is no compilation database '%s'; CMake writes one with "
		                "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
		                path);
	GB_STEP(rc);
	GB_STEP(list_paths(&paths, self, err));
	rc = gb_database_load(database, gb_buf_text(&bytes), bytes.size, &paths,
	                      gb_repo_workdir(self->repo), err);
	if (rc == GB_EINVALID)
		gb_error_prefix(err, "cannot use the compilation database '%s'", path);
	if (rc == GB_OK && gb_database_warning(*database) != NULL)
		gb_warn(gb_repo_runtime(self->repo), "'%s': %s", path, gb_database_warning(*database));
done:
	gb_table_release(&paths);
	gb_buf_release(&bytes);
	return rc;
}

/* A Doxyfile or a database that is given outright replaces either of them in the config. */
static const char *configured_input(const gb_source_settings *settings, const char *key)
{
	if (settings->config == NULL || settings->doxyfile != NULL ||
	    settings->compile_commands != NULL)
		return NULL;
	return gb_config_value(settings->config, key);
}

bool gb_source_settings_vary_by_commit(const gb_source_settings *settings)
{
	return settings->doxyfile != NULL || settings->compile_commands != NULL ||
	       configured_input(settings, GB_KEY_DOXYFILE) != NULL ||
	       configured_input(settings, GB_KEY_COMPILE_COMMANDS) != NULL;
}

static int add_database(const reading *self, const gb_source_settings *settings, gb_error *err)
{
	const char *configured = configured_input(settings, GB_KEY_COMPILE_COMMANDS);
	const char *workdir = gb_repo_workdir(self->repo);
	const char *path = configured != NULL ? configured : settings->compile_commands;

	if (configured != NULL && configured[0] != '/' && workdir != NULL)
		GB_TRY(GB_ALLOCATED(
		    path = gb_arena_printf(&self->options->strings, "%s%s", workdir, configured)));
	return path != NULL ? read_database(self, path, err) : GB_OK;
}

/* Leaves `out` alone if the commit has no such file. */
static int read_committed(gb_object *out, const reading *self, const gb_commit *commit,
                          const char *path, gb_error *err)
{
	gb_reader *reader = gb_repo_reader(self->repo, 0);
	gb_entry entry;

	GB_TRY(gb_tree_find(&entry, reader, &commit->tree, path, err));
	return entry.kind == GB_ENTRY_FILE
	           ? gb_object_read(out, reader, &entry.id, GB_OBJECT_BLOB, path, err)
	           : GB_OK;
}

/* HEAD's comes first: it is what a checkout would have on disk, whichever revision is asked for. */
static int read_tracked(gb_buf *out, const reading *self, const char *given, gb_error *err)
{
	gb_object blob = {0};
	const char *path;
	gb_commit *head;
	int rc;

	GB_TRY(clean_path(&path, &self->options->strings, given));
	if (path != NULL && gb_revision_resolve(&head, self->repo, "HEAD", err) == GB_OK)
		GB_TRY(read_committed(&blob, self, head, path, err));
	if (path != NULL && blob.data == NULL && self->commit != NULL)
		GB_TRY(read_committed(&blob, self, self->commit, path, err));
	if (blob.data == NULL)
		return GB_ENOTFOUND;
	gb_buf_add(out, blob.data, blob.size);
	rc = gb_buf_status(out);
	gb_object_release(&blob);
	return rc;
}

static int read_configured(gb_buf *out, const reading *self, const char *given, gb_error *err)
{
	const char *workdir = gb_repo_workdir(self->repo);
	const char *path;
	int rc = GB_ENOTFOUND;

	if (given[0] == '/')
		return gb_file_read(out, given, err);
	if (workdir != NULL) {
		GB_TRY(
		    GB_ALLOCATED(path = gb_arena_printf(&self->options->strings, "%s%s", workdir, given)));
		rc = gb_file_read(out, path, err);
	}
	return rc == GB_ENOTFOUND ? read_tracked(out, self, given, err) : rc;
}

static int add_toolchain(const reading *self, const gb_source_settings *settings, gb_error *err)
{
	const bool is_configured =
	    settings->toolchain == NULL && self->config != NULL && !settings->ignores_toolchain;
	const char *name =
	    is_configured ? gb_config_value(self->config, GB_KEY_TOOLCHAIN) : settings->toolchain;
	const bool is_named = name != NULL && name[0] != '\0';
	gb_toolchain **toolchain = &self->options->toolchain;
	gb_buf bytes = {0};
	int rc;

	if (!is_named && !settings->weighs)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(*toolchain = calloc(1, sizeof **toolchain)));
	if (!is_named)
		return gb_toolchain_built_in(*toolchain, err);
	rc = is_configured ? read_configured(&bytes, self, name, err) : gb_file_read(&bytes, name, err);
	if (rc == GB_ENOTFOUND)
		gb_error_format(
		    err, "there is no toolchain profile '%s'; 'graphblame calibrate -o FILE' makes one",
		    name);
	GB_STEP(rc);
	rc = gb_toolchain_parse(*toolchain, gb_buf_text(&bytes), bytes.size, err);
	if (rc < 0 && rc != GB_ENOMEM)
		gb_error_prefix(err, "cannot use the toolchain profile '%s'", name);
done:
	if (rc < 0 && rc != GB_ENOMEM && is_configured)
		gb_error_prefix(err, "%s", self->config->origin);
	gb_buf_release(&bytes);
	return rc;
}

int gb_source_settings_read(gb_source_options *out, gb_repo *repo,
                            const gb_source_settings *settings, gb_commit *commit, gb_error *err)
{
	const reading self = {out, repo, settings->config, commit};

	*out = (gb_source_options){.weighs = settings->weighs,
	                           .omits_skips = settings->omits_skips,
	                           .classes = settings->classes};
	/* What is given outright wins: the first directory, and the last definition. */
	GB_TRY(add_given(&self, add_include_path, &settings->include_path, err));
	GB_TRY(add_configured(&self, add_include_path, GB_KEY_INCLUDE_PATH, err));
	GB_TRY(add_configured(&self, add_define, GB_KEY_DEFINE, err));
	GB_TRY(add_given(&self, add_define, &settings->defines, err));
	GB_TRY(add_given(&self, add_exclude, &settings->excludes, err));
	GB_TRY(add_configured(&self, add_exclude, GB_KEY_EXCLUDE, err));
	GB_TRY(add_toolchain(&self, settings, err));
	return add_database(&self, settings, err);
}

int gb_sources_open(gb_sources **out, gb_repo *repo, const gb_source_settings *settings,
                    gb_commit *commit, gb_error *err)
{
	const char *configured = configured_input(settings, GB_KEY_DOXYFILE);
	const char *doxyfile = configured != NULL ? configured : settings->doxyfile;
	gb_source_options options;
	int rc;

	*out = NULL;
	GB_STEP(gb_source_settings_read(&options, repo, settings, commit, err));
	if (doxyfile != NULL && options.database != NULL)
		GB_STEP(
		    GB_FAIL(err, GB_EINVALID,
		            "a Doxyfile and a compilation database cannot both apply; give one of them"));
	if (doxyfile != NULL)
		GB_STEP(
		    gb_doxyfile_source_options(&options, repo, commit, doxyfile, settings->config, err));
	rc = gb_sources_new(out, repo, &options);
done:
	gb_source_options_release(&options);
	return rc;
}
