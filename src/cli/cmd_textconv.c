#include "cli/options.h"
#include "commands/textconv/output.h"
#include "doxygen/site.h"
#include "output/runner.h"
#include "util/file.h"
#include "util/path.h"
#include "util/text.h"

#include <ctype.h>

/* Older versions of git hand over a file with six random characters and `_` before its name. */
static const char *original_name(const char *path)
{
	static const char *const starts[] = {"class",     "struct", "union",         "namespace",
	                                     "interface", "dir_",   "inherit_graph_"};
	const char *name = gb_path_basename(path);
	size_t random = 0;

	/* The legend is no graph of the project, but its layout churns like any other. */
	if (gb_starts_with(name, "graph_legend"))
		return name + strlen("graph_");
	while (isalnum((unsigned char)name[random]))
		random++;
	if (random != strlen("XXXXXX") || name[random] != '_')
		return name;
	for (size_t i = 0; i < GB_COUNT_OF(starts); i++)
		if (gb_starts_with(name, starts[i]))
			return name;
	for (size_t i = 0; i < GB_COUNT_OF(starts); i++)
		if (gb_starts_with(name + random + 1, starts[i]))
			return name + random + 1;
	return name;
}

/* Siblings are left alone: git passes one side from the working tree and the other as a copy. */
static int convert(cli_invocation *call, const char *path, const gb_buf *content, gb_error *err)
{
	gb_site_cache *cache = NULL;
	gb_site *site = NULL;
	const gb_doxygen_graph *diagram = NULL;
	int rc;

	GB_STEP(gb_site_cache_new(&cache, NULL, &call->session.runtime));
	GB_STEP(gb_site_open_file(&site, cache, original_name(path), gb_buf_text(content),
	                          content->size, err));
	if (gb_site_count(site) > 0 && content->size > 0)
		GB_STEP(gb_site_graph(&diagram, site, 0, err));
	if (diagram != NULL && diagram->file->state == GB_GRAPH_FILE_BROKEN)
		gb_warn(&call->session.runtime, "'%s' is left as it is: %s", path, diagram->file->problem);
	if (diagram != NULL && gb_doxygen_graph_is_read(diagram)) {
		GB_STEP(gb_write_diagram_text(&call->writer, diagram));
		gb_disarm_runner_commands(call->writer.out, "text");
	} else {
		gb_buf_add(call->writer.out, gb_buf_text(content), content->size);
	}
done:
	gb_site_free(site);
	gb_site_cache_free(cache);
	return rc;
}

static int run(cli_invocation *call, gb_error *err)
{
	gb_buf content = {0};
	int rc;

	if (call->arguments.count != 1)
		return CLI_FAIL_USAGE(call, err, "textconv takes one file");
	rc = gb_file_read(&content, call->arguments.items[0], err);
	if (rc >= 0)
		rc = convert(call, call->arguments.items[0], &content, err);
	gb_buf_release(&content);
	return rc;
}

const cli_command cli_textconv_command = {
    .name = "textconv",
    .group = CLI_GROUP_GENERATED,
    .position = 4,
    .summary = "print a graph file as stable text, for git diff",
    .usage = "FILE",
    .description =
        "Prints the nodes and edges of an .svg, .map or .dot graph as sorted lines, without "
        "coordinates, numbers or tooltips. Any other file passes through unchanged.\n\n"
        "To make git diff and git log -p show only real changes, give those files the attribute "
        "diff=graphblame in .gitattributes, and set diff.graphblame.textconv to "
        "'graphblame textconv' with git config.",
    .examples = (const cli_example[]){{"textconv docs/html/main_8cpp__incl.svg",
                                       "list the includes that a picture draws"},
                                      {0}},
    .repository_optional = true,
    .run = run};
