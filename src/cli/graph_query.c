#include "cli/graph_query.h"

#include "cli/options.h"
#include "git/tree.h"
#include "graph/rollup.h"
#include "util/path.h"
#include "util/text.h"

#include <strings.h>

enum {
	MOST_SUGGESTIONS = 3
};

/* <vector> is the same from any folder. */
static const char *without_prefix(const char *path, const char *prefix)
{
	const size_t size = strlen(prefix);

	if (size > 0 && gb_path_is_within(path, prefix) && gb_starts_with(path + size, "/<") &&
	    gb_ends_with(path, ">"))
		return path + size + 1;
	return path;
}

static int check_combination(const cli_invocation *call, const gb_query *query, gb_error *err)
{
	const gb_pathspec *paths = &query->paths;

	if (query->kind != GB_QUERY_DIRECTORIES || gb_pathspec_is_empty(paths))
		return GB_OK;
	if (paths->include.count != 1 || paths->exclude.count > 0)
		return CLI_FAIL_USAGE(call, err, "--kind dirs takes one directory, or none for all");
	if (cli_given(call, "depth"))
		gb_warn(&call->runtime, "--depth does nothing for the graph of one directory");
	return GB_OK;
}

int cli_read_graph_request(cli_graph_request *out, cli_invocation *call, gb_error *err)
{
	gb_query *query = &out->query;
	gb_strings *starts = &query->paths.include;
	cli_arguments arguments;

	*out = (cli_graph_request){.max_nodes = cli_format_is(call, "dot") ? 0 : CLI_DEFAULT_MAX_NODES};
	GB_TRY(cli_split_arguments(&arguments, call, 1, err));
	out->revision = arguments.revision_count > 0 ? arguments.revisions[0] : "HEAD";
	query->paths = arguments.paths;
	for (size_t i = 0; i < starts->count; i++)
		starts->items[i] = without_prefix(starts->items[i], call->prefix);
	if (starts->count == 1 && starts->items[0][0] == '\0')
		starts->count = 0;
	if (cli_value_is(call, "kind", "included-by"))
		query->kind = GB_QUERY_INCLUDED_BY;
	if (cli_value_is(call, "kind", "dirs"))
		query->kind = GB_QUERY_DIRECTORIES;
	query->no_external = cli_flag(call, "no-external");
	GB_TRY(cli_number(&query->depth, call, "depth", err));
	GB_TRY(cli_number(&out->max_nodes, call, "max-nodes", err));
	GB_TRY(cli_number(&out->time_limit, call, "time-limit", err));
	return check_combination(call, query, err);
}

static bool names_something(const char *pattern, const gb_graph *files, bool literally)
{
	for (uint32_t node = 0; node < gb_graph_size(files); node++) {
		const char *name = gb_graph_name(files, node);

		if (gb_graph_has_flag(files, node, GB_NODE_EXTERNAL) && (literally || pattern[0] != '<'))
			continue;
		if (literally ? gb_path_is_within(name, pattern) : gb_pattern_matches(pattern, name))
			return true;
	}
	return false;
}

/* The size of the start of `name` that ends in the component `wanted`, in any case; or 0. */
static size_t find_component(const char *name, const char *wanted)
{
	const size_t size = strlen(wanted);

	for (const char *at = name;; at++) {
		const size_t component = strcspn(at, "/");

		if (component == size && strncasecmp(at, wanted, size) == 0)
			return (size_t)(at - name) + size;
		at += component;
		if (*at == '\0')
			return 0;
	}
}

static int find_namesakes(gb_table *out, const gb_graph *files, const char *path)
{
	for (uint32_t node = 0; node < gb_graph_size(files); node++) {
		const char *name = gb_graph_name(files, node);
		const size_t size = strlen(name);
		const bool external = gb_graph_has_flag(files, node, GB_NODE_EXTERNAL);
		const size_t found =
		    external ? (size == strlen(path) + 2 && gb_starts_with(name + 1, path) ? size : 0)
		             : find_component(name, gb_path_basename(path));
		uint32_t id;

		if (found > 0)
			GB_TRY(gb_table_add(&id, out, name, found));
	}
	return GB_OK;
}

static int fail_unknown(const char *path, const char *revision, const gb_graph *files,
                        gb_error *err)
{
	gb_table namesakes = {0};
	gb_buf advice = {0};
	uint32_t count;
	int rc;

	GB_STEP(find_namesakes(&namesakes, files, path));
	count = gb_table_count(&namesakes);
	gb_buf_puts(&advice, count > 0 ? "did you mean " : "check the path, or name another revision");
	for (uint32_t i = 0; i < GB_MIN(count, MOST_SUGGESTIONS); i++)
		gb_buf_printf(&advice, "%s'%s'",
		              i == 0           ? ""
		              : i + 1 == count ? " or "
		                               : ", ",
		              gb_table_key(&namesakes, i));
	if (count > MOST_SUGGESTIONS)
		gb_buf_printf(&advice, " or one of %u more", count - MOST_SUGGESTIONS);
	gb_buf_puts(&advice, count > 0 ? "?" : "");
	rc = GB_FAIL(err, GB_ENOTFOUND, "no file or directory '%s' in %s; %s", path, revision,
	             gb_buf_text(&advice));
done:
	gb_table_release(&namesakes);
	gb_buf_release(&advice);
	return rc;
}

static int explain(const char *path, const char *revision, const gb_graph *files,
                   const gb_sources *sources, const gb_commit *commit, gb_error *err)
{
	gb_entry entry;

	GB_TRY(gb_tree_find(&entry, gb_repo_reader(gb_sources_repo(sources), 0), &commit->tree, path,
	                    err));
	if (entry.kind == GB_ENTRY_ABSENT && path[0] == '<')
		return GB_FAIL(err, GB_ENOTFOUND, "nothing in %s includes an external header '%s'",
		               revision, path);
	if (entry.kind == GB_ENTRY_ABSENT && gb_pattern_has_wildcard(path))
		return GB_FAIL(err, GB_ENOTFOUND, "no source file in %s matches '%s'; check the pattern",
		               revision, path);
	if (entry.kind == GB_ENTRY_ABSENT)
		return fail_unknown(path, revision, files, err);
	if (entry.kind == GB_ENTRY_SUBMODULE)
		return GB_FAIL(err, GB_EINVALID, "'%s' is a submodule; run graphblame inside it", path);
	if (gb_sources_excludes(sources, path))
		return GB_FAIL(err, GB_EINVALID, "'%s' is excluded; check --exclude and .graphblame", path);
	if (entry.kind == GB_ENTRY_TREE)
		return GB_FAIL(err, GB_EINVALID,
		               "'%s' holds no C or C++ file that is read; name another directory", path);
	return GB_FAIL(err, GB_EINVALID,
	               "'%s' is not read as C or C++ and nothing includes it; name a source or header",
	               path);
}

/* For the directory graph, a file stands for its directory. */
static int widen_to_directory(const char **path, cli_invocation *call, const gb_graph *files)
{
	gb_buf directory = {0};

	if (gb_graph_find(files, *path) == GB_NONE)
		return GB_OK;
	gb_rollup_directory(&directory, *path, 0);
	*path = gb_arena_take(&call->arena, &directory);
	return GB_ALLOCATED(*path);
}

int cli_check_graph_paths(cli_graph_request *request, cli_invocation *call, const gb_graph *files,
                          const gb_sources *sources, const gb_commit *commit, gb_error *err)
{
	const bool directories = request->query.kind == GB_QUERY_DIRECTORIES;
	gb_strings *paths = &request->query.paths.include;

	for (size_t i = 0; i < paths->count; i++) {
		const char *path = paths->items[i];

		if (names_something(path, files, directories))
			continue;
		if (directories && names_something(path, files, false))
			return CLI_FAIL_USAGE(call, err, "--kind dirs takes a directory, not '%s'", path);
		return explain(path, request->revision, files, sources, commit, err);
	}
	return directories && paths->count == 1 ? widen_to_directory(&paths->items[0], call, files)
	                                        : GB_OK;
}
