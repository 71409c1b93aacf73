/*
 * The search path is not known, but the includes that a file reads prove parts of it: if "b/c.h"
 * leads to a/b/c.h and not from the includer's own folder, then a/ is searched. Of the spellings
 * that such folders allow, the project's commonest wins. A path from the file's own folder always
 * works, and is the last resort.
 */
#include "commands/trim/spelling.h"

#include "util/path.h"
#include "util/text.h"

#include <string.h>

typedef struct option {
	const char *spelling; /* the end of the header's path */
	size_t votes;
	int64_t angled; /* how many more use brackets than quotes */
	bool is_proved; /* its folder is searched */
	bool is_in_use; /* and a file that this one reads spells the header so */
} option;

typedef GB_ARRAY(option) options;

static bool is_relative(gb_buf *scratch, const char *includer, const char *spelling,
                        const char *header)
{
	return gb_path_join(scratch, includer, gb_path_directory_size(includer), spelling) &&
	       strcmp(gb_buf_text(scratch), header) == 0;
}

/* An include that leads to a file below the same folder speaks for the option that starts there. */
static void count(options *list, gb_buf *scratch, const gb_trim_project *project, uint32_t from,
                  const gb_trim_edge *edge, uint32_t header, size_t weight)
{
	const char *path = gb_trim_name(project, edge->to);
	const char *wanted = gb_trim_name(project, header);
	const gb_include_line *include = edge->include;
	bool is_angled;
	size_t root;

	if (include == NULL || edge->is_added || !edge->is_firm ||
	    project->files[edge->to].is_outside ||
	    !gb_path_ends_with(path, strlen(path), include->spelling, strlen(include->spelling)))
		return;
	root = strlen(path) - strlen(include->spelling);
	is_angled = (include->flags & GB_INCLUDE_ANGLED) != 0;
	for (size_t i = 0; i < list->count; i++) {
		option *one = &list->items[i];

		if ((size_t)(one->spelling - wanted) != root || strncmp(path, wanted, root) != 0)
			continue;
		one->votes += weight;
		one->angled += is_angled ? (int64_t)weight : -(int64_t)weight;
		if (weight == 0 && (is_angled || !is_relative(scratch, gb_trim_name(project, from),
		                                              include->spelling, path))) {
			one->is_proved = true;
			one->is_in_use |= edge->to == header;
		}
	}
}

static bool has_namesake(const gb_trim_project *project, uint32_t header, const char *spelling)
{
	for (uint32_t node = 0; node < gb_graph_size(project->graph); node++) {
		const char *path = gb_trim_name(project, node);

		if (node != header && gb_path_ends_with(path, strlen(path), spelling, strlen(spelling)))
			return true;
	}
	return false;
}

static void put_relative(gb_buf *out, const char *from, const char *to)
{
	size_t shared = 0;

	for (size_t i = 0; from[i] != '\0' && from[i] == to[i]; i++)
		shared = from[i] == '/' ? i + 1 : shared;
	gb_buf_putc(out, '"');
	for (const char *at = from + shared; (at = strchr(at, '/')) != NULL; at++)
		gb_buf_puts(out, "../");
	gb_buf_printf(out, "%s\"", to + shared);
}

static const option *choose(options *list, gb_buf *scratch, const gb_trim_project *project,
                            uint32_t file, uint32_t header)
{
	const char *includer = gb_trim_name(project, file);
	const char *path = gb_trim_name(project, header);
	const option *best = NULL;

	for (size_t i = 0; i < list->count; i++) {
		option *one = &list->items[i];
		const bool is_near = is_relative(scratch, includer, one->spelling, path);
		const bool is_shadowed =
		    !is_near && gb_graph_find(project->graph, gb_buf_text(scratch)) != GB_NONE;
		const bool is_searched =
		    one->is_proved && (one->is_in_use || !has_namesake(project, header, one->spelling));

		one->angled = !is_searched ? 0 : is_shadowed ? 1 : one->angled;
		if ((is_near || is_searched) && (best == NULL || one->votes > best->votes))
			best = one;
	}
	return best;
}

int gb_spell_include(gb_buf *out, gb_reading *reading, const gb_trim_project *project,
                     uint32_t file, uint32_t header)
{
	const char *path = gb_trim_name(project, header);
	const gb_ids *includers = &project->files[header].includers;
	options list = {0};
	gb_buf scratch = {0};
	const option *best;
	int rc;

	gb_buf_truncate(out, 0);
	if (project->files[header].is_outside) {
		gb_buf_puts(out, path);
		return gb_buf_status(out);
	}
	for (const char *at = path; *at != '\0'; at++)
		if (at == path || at[-1] == '/')
			GB_STEP(GB_PUSH(&list, (option){.spelling = at}));
	GB_STEP(gb_reading_find(
	    reading, project, (gb_reading_query){.file = file, .is_firm = true, .is_original = true}));
	for (uint32_t i = 0; i < reading->files.count; i++) {
		const gb_trim_file *read = &project->files[reading->files.nodes.items[i]];

		for (size_t j = 0; j < read->edges.count; j++)
			count(&list, &scratch, project, reading->files.nodes.items[i], &read->edges.items[j],
			      header, 0);
	}
	/* The file's own habit outweighs everyone else's. */
	for (size_t i = 0; i < project->files[file].edges.count; i++)
		count(&list, &scratch, project, file, &project->files[file].edges.items[i], header,
		      includers->count);
	for (size_t i = 0; i < includers->count; i++)
		count(&list, &scratch, project, includers->items[i],
		      gb_trim_find_edge(project, includers->items[i], header), header, 1);
	if ((best = choose(&list, &scratch, project, file, header)) != NULL)
		gb_buf_printf(out, best->angled > 0 ? "<%s>" : "\"%s\"", best->spelling);
	else
		put_relative(out, gb_trim_name(project, file), path);
	rc = scratch.failed ? GB_ENOMEM : gb_buf_status(out);
done:
	GB_RELEASE(&list);
	gb_buf_release(&scratch);
	return rc;
}
