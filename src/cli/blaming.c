#include "cli/blaming.h"

#include "cli/arguments.h"
#include "cli/options.h"
#include "git/revision.h"
#include "util/file.h"
#include "util/text.h"

const cli_option cli_blame_options[] = {
    {"ignore-whitespace", 'w', NULL, "look past changes of whitespace within lines", NULL},
    {"first-parent", 0, NULL, "credit a merge with all that it brought", NULL},
    {"ignore-rev", 0, "REV", "look past this commit; may be repeated", NULL},
    {"ignore-revs-file", 0, "FILE",
     "look past the commits listed in FILE; an empty name cancels blame.ignoreRevsFile", NULL},
    {0}};

const cli_option cli_blame_cause_options[] = {
    {"sources", 0, "REV", "look for causes in this history of the sources", NULL},
    {"doxyfile", 0, "PATH", "the Doxyfile that the graphs were made with", "sources.doxyfile"},
    {"no-causes", 0, NULL, "do not look for the includes behind each change", NULL},
    {0}};

int cli_open_blame(gb_authorship *out, cli_invocation *call, gb_error *err)
{
	cli_arguments arguments;
	gb_commit *commit;
	int rc;

	*out = (gb_authorship){0};
	GB_TRY(cli_split_arguments(&arguments, call, 1, err));
	/* A lone word is the path, even if a branch has that name too. */
	if (call->separator == SIZE_MAX && call->arguments.count == 1 &&
	    arguments.revision_count == 1) {
		call->separator = 0;
		GB_TRY(cli_split_arguments(&arguments, call, 1, err));
	}
	if (gb_pathspec_is_empty(&arguments.paths))
		GB_STEP(CLI_FAIL_USAGE(call, err, "%s needs a file, or a folder of graphs",
		                       call->command->name));
	GB_STEP(gb_revision_resolve(
	    &commit, call->repo, arguments.revision_count > 0 ? arguments.revisions[0] : "HEAD", err));
	GB_STEP(gb_blame_open(&out->lines, call->repo, commit, &arguments.paths, err));
done:
	gb_pathspec_release(&arguments.paths);
	return rc;
}

static int read_committed(gb_buf *out, const gb_blame *blame, const char *path, gb_error *err)
{
	gb_reader *reader = gb_repo_reader(blame->repo, 0);
	gb_object list;
	gb_entry entry;

	GB_TRY(gb_tree_find(&entry, reader, &blame->commit->tree, path, err));
	if (entry.kind != GB_ENTRY_FILE)
		return GB_ENOTFOUND;
	GB_TRY(gb_object_read(&list, reader, &entry.id, GB_OBJECT_BLOB, path, err));
	gb_buf_add(out, list.data, list.size);
	gb_object_release(&list);
	return gb_buf_status(out);
}

/* git looks from the top of the working tree. Without one, the blamed commit stands in. */
static int read_list(gb_buf *out, cli_invocation *call, const gb_blame *blame, const char *name,
                     gb_error *err)
{
	const char *workdir = gb_repo_workdir(call->repo);
	const char *home = getenv("HOME");
	const char *path = name;
	int rc;

	if (gb_starts_with(name, "~/") && home != NULL)
		path = gb_arena_printf(&call->arena, "%s%s", home, name + 1);
	else if (name[0] != '/' && workdir != NULL)
		path = gb_arena_printf(&call->arena, "%s%s", workdir, name);
	GB_TRY(GB_ALLOCATED(path));
	rc = gb_file_read(out, path, err);
	if (rc == GB_ENOTFOUND)
		rc = gb_file_read(out, name, err);
	return rc == GB_ENOTFOUND && workdir == NULL ? read_committed(out, blame, name, err) : rc;
}

static int ignore_list(gb_blame_options *options, cli_invocation *call, const gb_blame *blame,
                       const char *name, gb_error *err)
{
	const bool optional = gb_starts_with(name, ":(optional)");
	gb_buf list = {0};
	int rc;

	name += optional ? strlen(":(optional)") : 0;
	rc = read_list(&list, call, blame, name, err);
	if (rc == GB_OK)
		rc = gb_blame_ignore_list(options, call->repo, gb_buf_text(&list), list.size, err);
	if (rc == GB_EINVALID)
		gb_error_prefix(err, "%s", name);
	if (rc == GB_ENOTFOUND)
		rc = optional
		         ? GB_OK
		         : GB_FAIL(err, rc,
		                   "cannot find '%s', the list of commits to ignore; correct the name, "
		                   "or go without it: --ignore-revs-file=",
		                   name);
	gb_buf_release(&list);
	return rc;
}

static int ignore_commits(gb_blame_options *options, cli_invocation *call, const gb_blame *blame,
                          gb_error *err)
{
	gb_strings lists = {0};
	gb_strings revisions = {0};
	size_t first = 0;
	int rc;

	GB_STEP(gb_repo_settings(&lists, call->repo, "blame.ignoreRevsFile", err));
	GB_STEP(cli_values(&lists, call, "ignore-revs-file"));
	for (size_t i = 0; i < lists.count; i++)
		first = *lists.items[i] == '\0' ? i + 1 : first;
	for (size_t i = first; i < lists.count; i++)
		GB_STEP(ignore_list(options, call, blame, lists.items[i], err));
	GB_STEP(cli_values(&revisions, call, "ignore-rev"));
	for (size_t i = 0; i < revisions.count; i++)
		GB_STEP(gb_blame_ignore_revision(options, call->repo, revisions.items[i], err));
done:
	GB_RELEASE(&lists);
	GB_RELEASE(&revisions);
	return rc;
}

int cli_blame_lines(gb_authorship *blame, cli_invocation *call, gb_error *err)
{
	gb_blame_options options = {.ignore_whitespace = cli_flag(call, "ignore-whitespace"),
	                            .first_parent = cli_flag(call, "first-parent")};
	int rc = ignore_commits(&options, call, &blame->lines, err);

	if (rc == GB_OK)
		rc = gb_blame_run(&blame->lines, &options, err);
	gb_table_release(&options.ignored);
	return rc;
}

int cli_blame_meanings(gb_authorship *blame, cli_invocation *call, gb_error *err)
{
	gb_cause_options options = {0};
	gb_strings doxyfiles = {0};
	int rc;

	if (cli_given(call, "sources"))
		GB_TRY(gb_revision_resolve(&options.sources, call->repo, cli_value(call, "sources"), err));
	GB_STEP(cli_path_values(&doxyfiles, call, "doxyfile", err));
	options.doxyfile = doxyfiles.count > 0 ? doxyfiles.items[0] : NULL;
	GB_STEP(gb_authorship_add_meanings(blame, cli_flag(call, "first-parent"), err));
	if (!cli_flag(call, "no-causes"))
		rc = gb_authorship_add_causes(blame, &options, err);
	if (rc < 0 && rc != GB_ENOMEM)
		gb_error_prefix(err, "cannot find the causes (--no-causes goes without)");
done:
	GB_RELEASE(&doxyfiles);
	return rc;
}
