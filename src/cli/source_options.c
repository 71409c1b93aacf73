#include "cli/source_options.h"

#include "cli/arguments.h"
#include "cli/options.h"
#include "git/tree.h"
#include "session/source_settings.h"

#include <string.h>

const cli_option cli_source_options[] = {
    {"include-path", 'I', "DIR", "look for includes in this folder; may be repeated",
     GB_KEY_INCLUDE_PATH},
    {"define", 'D', "NAME[=VALUE]", "define a macro and evaluate #if; may be repeated",
     GB_KEY_DEFINE},
    {"exclude", 0, "GLOB", "leave these files out, unread; may be repeated", GB_KEY_EXCLUDE},
    {"compile-commands", 0, "FILE", "take each file's flags from this compile_commands.json",
     GB_KEY_COMPILE_COMMANDS},
    {"doxyfile", 0, "PATH", "see the sources as Doxygen does with this Doxyfile of the revision",
     GB_KEY_DOXYFILE},
    {0}};

/* A compiler's flags can be pasted, system folders included: those only hold external headers. */
static int add_include_path(gb_strings *out, cli_invocation *call, const char *given, gb_error *err)
{
	const char *path;
	const int rc = cli_repository_path(&path, call, given, err);

	if (rc == GB_EINVALID)
		gb_warn(&call->runtime, "ignoring -I %s, which is outside the repository", given);
	return rc == GB_EINVALID ? GB_OK : rc < 0 ? rc : GB_PUSH(out, path);
}

static int read_option(gb_source_settings *out, cli_invocation *call, const cli_given_option *given,
                       gb_error *err)
{
	const char *name = given->option->name;
	const char *pattern;

	if (strcmp(name, "include-path") == 0)
		return add_include_path(&out->include_path, call, given->value, err);
	if (strcmp(name, "define") == 0)
		return GB_PUSH(&out->defines, given->value);
	if (strcmp(name, "doxyfile") == 0)
		return cli_repository_path(&out->doxyfile, call, given->value, err);
	if (strcmp(name, "compile-commands") == 0)
		out->compile_commands = given->value;
	if (strcmp(name, "exclude") != 0)
		return GB_OK;
	/* A pattern that starts with a star is meant for the whole project, from any folder. */
	pattern =
	    given->value[0] == '*' ? gb_arena_printf(&call->arena, ":/%s", given->value) : given->value;
	GB_TRY(GB_ALLOCATED(pattern));
	GB_TRY(cli_repository_path(&pattern, call, pattern, err));
	return GB_PUSH(&out->excludes, pattern[0] != '\0' ? pattern : ".");
}

static int read_settings(gb_source_settings *out, cli_invocation *call, gb_error *err)
{
	*out = (gb_source_settings){.config = &call->config};
	for (size_t i = 0; i < call->given.count; i++)
		GB_TRY(read_option(out, call, &call->given.items[i], err));
	return GB_OK;
}

static void release_settings(gb_source_settings *settings)
{
	GB_RELEASE(&settings->include_path);
	GB_RELEASE(&settings->excludes);
	GB_RELEASE(&settings->defines);
}

int cli_open_sources(gb_sources **out, cli_invocation *call, gb_commit *commit, gb_error *err)
{
	gb_source_settings settings;
	int rc = read_settings(&settings, call, err);

	*out = NULL;
	if (rc >= 0)
		rc = gb_sources_open(out, call->repo, &settings, commit, err);
	release_settings(&settings);
	return rc;
}

int cli_read_source_options(gb_source_options *out, cli_invocation *call, gb_commit *commit,
                            gb_error *err)
{
	gb_source_settings settings;
	int rc = read_settings(&settings, call, err);

	*out = (gb_source_options){0};
	if (rc >= 0)
		rc = gb_source_settings_read(out, call->repo, &settings, commit, err);
	if (rc < 0)
		gb_source_options_release(out);
	release_settings(&settings);
	return rc;
}

static int read_path(const char **out, cli_invocation *call, const char *name, gb_error *err)
{
	*out = cli_value(call, name);
	return cli_given(call, name) ? cli_repository_path(out, call, *out, err) : GB_OK;
}

int cli_read_doxygen_request(gb_doxygen_request *out, cli_invocation *call, gb_error *err)
{
	*out = (gb_doxygen_request){0};
	GB_TRY(gb_doxygen_request_version(out, cli_value(call, "doxygen-version"), err));
	GB_TRY(read_path(&out->doxyfile, call, "doxyfile", err));
	return read_path(&out->working_directory, call, "doxygen-dir", err);
}

const cli_option cli_change_options[] = {
    {"kind", 0, "includes|dirs", "edges between files, or between their directories", NULL},
    {"depth", 0, "N", "with --kind dirs, cut each directory to its first N components", NULL},
    {"to", 0, "PATTERN", "only edges into a matching file, folder or <header>; may be repeated",
     NULL},
    {"all", 0, NULL, "list every edge also of a large change", NULL},
    {0}};

int cli_changes_read(cli_changes *out, cli_invocation *call, size_t most_revisions, gb_error *err)
{
	*out = (cli_changes){.directories = cli_value_is(call, "kind", "dirs")};
	if (cli_given(call, "depth") && !out->directories)
		return CLI_FAIL_USAGE(call, err, "--depth goes with --kind dirs");
	GB_TRY(cli_number(&out->depth, call, "depth", err));
	GB_TRY(cli_values(&out->targets, call, "to"));
	return cli_split_arguments(&out->arguments, call, most_revisions, err);
}

int cli_changes_open(cli_changes *changes, cli_invocation *call, gb_commit *newest, gb_error *err)
{
	GB_TRY(cli_open_sources(&changes->sources, call, newest, err));
	return gb_timeline_new(&changes->timeline, changes->sources);
}

void cli_changes_release(cli_changes *changes)
{
	gb_timeline_free(changes->timeline);
	gb_sources_free(changes->sources);
	GB_RELEASE(&changes->targets);
	gb_pathspec_release(&changes->arguments.paths);
}

typedef struct path_search {
	gb_pathspec wanted;
	bool found;
} path_search;

static bool may_hold_match(void *context, const char *directory)
{
	const path_search *search = context;

	return !search->found && gb_pathspec_may_match_below(&search->wanted, directory);
}

static int try_path(void *context, const char *path, const gb_entry *before, const gb_entry *after,
                    gb_error *err)
{
	path_search *search = context;

	(void)before;
	(void)after;
	(void)err;
	search->found = search->found || gb_pathspec_matches(&search->wanted, path);
	return GB_OK;
}

static int search_commit(path_search *search, gb_repo *repo, const gb_commit *commit, gb_error *err)
{
	if (commit == NULL || search->found)
		return GB_OK;
	return gb_tree_diff(gb_repo_reader(repo, 0), NULL, &commit->tree,
	                    &(gb_tree_visitor){may_hold_match, try_path, search}, err);
}

int cli_changes_check_paths(const cli_changes *changes, const gb_commit *old_commit,
                            const gb_commit *new_commit, gb_error *err)
{
	const gb_timeline *timeline = changes->timeline;
	const gb_strings *patterns = &changes->arguments.paths.include;

	for (size_t i = 0; i < patterns->count; i++) {
		path_search search = {.wanted.include = {&patterns->items[i], 1, 1}};

		for (uint32_t node = 0; node < gb_timeline_node_count(timeline) && !search.found; node++)
			search.found = gb_pathspec_matches(&search.wanted, gb_timeline_name(timeline, node));
		GB_TRY(search_commit(&search, gb_timeline_repo(timeline), new_commit, err));
		GB_TRY(search_commit(&search, gb_timeline_repo(timeline), old_commit, err));
		if (!search.found)
			return GB_FAIL(err, GB_ENOTFOUND,
			               "no file in these revisions matches '%s'; git ls-files lists the paths",
			               patterns->items[i]);
	}
	return GB_OK;
}
