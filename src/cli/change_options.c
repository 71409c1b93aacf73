#include "cli/change_options.h"

#include "cli/options.h"
#include "cli/source_options.h"
#include "git/tree.h"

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
