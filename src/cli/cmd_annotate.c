#include "cli/blaming.h"
#include "cli/options.h"
#include "commands/annotate/annotate.h"
#include "util/text.h"

#include <sys/stat.h>
#include <unistd.h>

/* Whether `target` on disk is the checked-out copy of one of the files. */
static bool is_checked_out_input(const gb_blame *lines, const char *target)
{
	const char *workdir = gb_repo_workdir(lines->repo);
	char *real = workdir != NULL ? realpath(target, NULL) : NULL;
	const bool found = real != NULL && gb_starts_with(real, workdir) &&
	                   gb_blame_find_file(lines, real + strlen(workdir)) != NULL;

	free(real);
	return found;
}

static int check_target(cli_invocation *call, const gb_blame *lines, const char *name,
                        bool may_replace, gb_error *err)
{
	const char *target = gb_arena_printf(&call->session.arena, "%s/%s", call->output_path, name);
	struct stat status;

	GB_TRY(GB_ALLOCATED(target));
	if (lstat(target, &status) != 0)
		return GB_OK;
	if (is_checked_out_input(lines, target))
		return GB_FAIL(err, GB_EINVALID,
		               "annotate would overwrite its input '%s'; give another -o DIR", target);
	if (!may_replace)
		return GB_FAIL(err, GB_EINVALID,
		               "annotate would overwrite '%s', which it did not write; give another -o DIR",
		               target);
	return GB_OK;
}

static int check_own_name(cli_invocation *call, const gb_blame *lines, const char *name,
                          bool may_replace, gb_error *err)
{
	GB_TRY(GB_ALLOCATED(name));
	if (gb_blame_find_file(lines, name) != NULL)
		return GB_FAIL(err, GB_EINVALID,
		               "'%s' is the name of a page that annotate writes; leave it out", name);
	return check_target(call, lines, name, may_replace, err);
}

static bool has_index(cli_invocation *call, const char *name)
{
	const char *path = gb_arena_printf(&call->session.arena, "%s/%s", call->output_path, name);
	gb_buf index = {0};
	gb_error unreadable;
	const bool marked = path != NULL && gb_file_read(&index, path, &unreadable) == GB_OK &&
	                    strstr(gb_buf_text(&index), GB_BLAME_INDEX_MARK) != NULL;

	gb_buf_release(&index);
	return marked;
}

/* Only the folder of an earlier run is written over, and even there no input. */
static int check_folder(cli_invocation *call, const gb_blame *lines,
                        const gb_annotate_options *options, gb_error *err)
{
	const bool may_replace =
	    has_index(call, GB_BLAME_INDEX_NAME) || has_index(call, GB_BLAME_SIDE_INDEX_NAME);

	for (size_t i = 0; i < lines->files.count; i++) {
		const char *path = lines->files.items[i].path;

		GB_TRY(check_target(call, lines, path, may_replace, err));
		GB_TRY(check_own_name(
		    call, lines, gb_arena_printf(&call->session.arena, "%s" GB_BLAME_PAGE_SUFFIX, path),
		    may_replace, err));
	}
	for (size_t i = 0; i < options->inlining->list.count; i++)
		GB_TRY(check_target(call, lines, options->inlining->list.items[i].path, may_replace, err));
	return check_own_name(call, lines, gb_blame_index_name(options),
	                      has_index(call, gb_blame_index_name(options)), err);
}

/* An earlier run's index.html would replace the home page as well. */
static int remove_earlier_index(cli_invocation *call, const gb_folder *folder, gb_error *err)
{
	if (has_index(call, GB_BLAME_INDEX_NAME) &&
	    unlinkat(folder->descriptor, GB_BLAME_INDEX_NAME, 0) != 0)
		return GB_FAIL_ERRNO(err, "cannot remove '%s/" GB_BLAME_INDEX_NAME "'", folder->path);
	return GB_OK;
}

static void write_summary(const cli_invocation *call, const gb_authorship *blame,
                          const gb_annotate_options *options)
{
	const size_t pages = options->inlining->list.count;
	const size_t count = blame->lines.files.count;
	size_t annotated = 0;

	for (size_t i = 0; i < count; i++) {
		const gb_semantic_file *meanings = gb_authorship_meanings(blame, i);

		annotated += meanings != NULL && meanings->format != GB_GRAPH_FILE_DOT;
	}
	if (count == 1 && blame->semantic.files.items[0].problem != NULL)
		gb_warn(&call->session.runtime, "no blame by meaning for '%s': %s",
		        blame->lines.files.items[0].path, blame->semantic.files.items[0].problem);
	gb_write(&call->writer, GB_STYLE_PLAIN, "Annotated %s file%s", gb_format_count(annotated).text,
	         gb_plural(annotated));
	if (pages > 0)
		gb_write(&call->writer, GB_STYLE_PLAIN, " and the maps in %s page%s%s",
		         gb_format_count(pages).text, gb_plural(pages), annotated < count ? "," : "");
	if (annotated < count)
		gb_write(&call->writer, GB_STYLE_PLAIN, " and copied %s unchanged",
		         gb_format_count(count - annotated).text);
	gb_write_line(&call->writer, GB_STYLE_PLAIN, ". Open %s%s%s", call->output_path,
	              gb_ends_with(call->output_path, "/") ? "" : "/", gb_blame_index_name(options));
}

static int run(cli_invocation *call, gb_error *err)
{
	gb_inlining_pages inlining = {0};
	gb_annotate_options options = {.prefix = "", .inlining = &inlining};
	gb_folder folder = {0};
	gb_authorship blame;
	int rc;

	if (cli_value(call, "color-by") != NULL)
		options.color_by =
		    cli_value_is(call, "color-by", "age") ? GB_COLOR_BY_AGE : GB_COLOR_BY_AUTHOR;
	GB_STEP(cli_open_blame(&blame, call, err));
	GB_STEP(gb_has_home_page(&options.beside_home_page, &blame.lines, err));
	GB_STEP(check_folder(call, &blame.lines, &options, err));
	GB_STEP(gb_session_links(&call->writer.links, &call->session, err));
	GB_STEP(cli_blame(&blame, CLI_BLAME_BOTH, call, err));
	GB_STEP(gb_inlining_pages_find(&inlining, &blame, err));
	GB_STEP(gb_folder_open(&folder, call->output_path, err));
	/* The pages are known now, and another run may have filled the folder in the meantime. */
	GB_STEP(check_folder(call, &blame.lines, &options, err));
	GB_STEP(gb_write_annotated(&folder, &call->writer, &blame, &options, err));
	if (options.beside_home_page)
		GB_STEP(remove_earlier_index(call, &folder, err));
	write_summary(call, &blame, &options);
done:
	gb_folder_close(&folder);
	gb_inlining_pages_release(&inlining);
	gb_authorship_release(&blame);
	return rc;
}

static const cli_option options[] = {
    {"color-by", 0, "age|author", "colour the nodes and edges of each SVG, and add a legend", NULL},
    {0}};

static const cli_example examples[] = {
    {"annotate -o blamed docs/html", "annotated graphs and their blame pages"},
    {"annotate --color-by age -o blamed v2.0 -- docs/html", "a release's graphs, coloured by age"},
    {0}};

const cli_command cli_annotate_command = {
    .name = "annotate",
    .group = CLI_GROUP_GENERATED,
    .position = 2,
    .summary = "copies of graph files with their blame inside, and blame pages",
    .usage = "[REV] [--] PATH... -o DIR",
    .description =
        "Writes a copy of each .svg and .map file in which every node and edge carries its commit, "
        "author and date, by line and by meaning, as data- attributes and as a tooltip. Lines, "
        "links and pictures stay as they were, so a copy can replace the original in a Doxygen "
        "site. In a PNG site the pages hold the maps, so those pages are annotated too.\n\n"
        "Each copy keeps its path below DIR, and its blame page stands beside it; DIR/index.html "
        "lists them, or DIR/graphblame-index.html if the revision has a home page at its top. "
        "Nothing is overwritten but the output of an earlier run.",
    .options = {options, cli_blame_options, cli_blame_cause_options},
    .examples = examples,
    .bang_is_name = true,
    .output = CLI_OUTPUT_FOLDER,
    .run = run};
