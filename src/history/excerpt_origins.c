#include "history/excerpt_origins.h"

#include "graph/rollup.h"
#include "history/origin.h"
#include "util/path.h"

/* The includes behind the edges of a directory graph. One may stand behind two. */
typedef struct backing {
	gb_dependencies includes;
	gb_ids edges; /* for each include, the directory edge */
} backing;

/* The deepest node of `directories` that holds the file, or GB_NONE. */
static int find_holder(uint32_t *out, const gb_graph *directories, const char *file)
{
	gb_buf path = {0};
	int rc;

	gb_rollup_directory(&path, file, 0);
	rc = gb_buf_status(&path);
	for (*out = GB_NONE; rc == GB_OK && *out == GB_NONE && path.size > 0;) {
		*out = gb_graph_find(directories, path.data);
		gb_buf_truncate(&path, gb_path_directory_size(path.data));
	}
	gb_buf_release(&path);
	return rc;
}

static int back(backing *found, const gb_graph *directories, uint32_t from, uint32_t to,
                gb_dependency include)
{
	const gb_edge *edge = gb_graph_find_edge(directories, from, to);

	if (edge == NULL)
		return GB_OK;
	GB_TRY(GB_PUSH(&found->edges, (uint32_t)(edge - directories->edges.items)));
	return GB_PUSH(&found->includes, include);
}

static int find_backing(backing *found, const gb_excerpt *excerpt, const gb_graph *files)
{
	const gb_graph *directories = excerpt->graph;
	const uint32_t subject =
	    excerpt->subject != NULL ? gb_graph_find(directories, excerpt->subject) : GB_NONE;

	for (size_t i = 0; i < files->edges.count; i++) {
		const gb_dependency include = gb_graph_dependency(files, &files->edges.items[i]);
		uint32_t from;
		uint32_t to;

		if (gb_graph_has_flag(files, files->edges.items[i].to, GB_NODE_EXTERNAL))
			continue;
		GB_TRY(find_holder(&from, directories, include.from));
		GB_TRY(find_holder(&to, directories, include.to));
		GB_TRY(back(found, directories, from, to, include));
		/* The subject's edges count what starts in its subdirectories too. */
		if (subject != GB_NONE && from != subject && from != to &&
		    gb_path_is_within(include.from, excerpt->subject))
			GB_TRY(back(found, directories, subject, to, include));
	}
	return GB_OK;
}

static bool is_older(const gb_commit *a, const gb_commit *b)
{
	if (a->boundary != b->boundary)
		return a->boundary;
	return a->time < b->time;
}

static int credit_directories(gb_dependencies *out, const gb_excerpt *excerpt,
                              const gb_graph *files, gb_timeline *timeline, gb_commit *tip,
                              gb_error *err)
{
	const gb_graph *directories = excerpt->graph;
	backing found = {0};
	int rc;

	for (size_t i = 0; i < directories->edges.count; i++)
		GB_TRY(GB_PUSH(out, gb_graph_dependency(directories, &directories->edges.items[i])));
	GB_STEP(find_backing(&found, excerpt, files));
	GB_STEP(gb_origins_find(found.includes.items, found.includes.count, timeline, tip, NULL, err));
	for (size_t i = 0; i < found.includes.count; i++) {
		gb_commit **oldest = &out->items[found.edges.items[i]].commit;
		gb_commit *origin = found.includes.items[i].commit;

		if (origin != NULL && (*oldest == NULL || is_older(origin, *oldest)))
			*oldest = origin;
	}
done:
	GB_RELEASE(&found.includes);
	GB_RELEASE(&found.edges);
	return rc;
}

int gb_excerpt_origins(gb_dependencies *out, const gb_excerpt *excerpt, const gb_graph *files,
                       gb_timeline *timeline, gb_commit *tip, gb_error *err)
{
	if (excerpt->kind == GB_QUERY_DIRECTORIES)
		GB_TRY(credit_directories(out, excerpt, files, timeline, tip, err));
	else
		GB_TRY(gb_origins_of_graph(out, excerpt->graph, timeline, tip, err));
	GB_SORT(out, gb_compare_dependencies);
	return GB_OK;
}
