#include "draw/build.h"

#include "graph/directories.h"
#include "util/path.h"

#include <string.h>

/* The order in which Doxygen writes the nodes, which the layout follows. */
typedef enum group {
	GROUP_EARLY_SIBLING,
	GROUP_SUBJECT,
	GROUP_SUBDIRECTORY,
	GROUP_LATE_SIBLING,
	GROUP_OUTSIDE
} group;

typedef struct member {
	uint32_t node;
	group group;
	const char *key; /* the order within the group */
	gb_layout_node box;
} member;

typedef struct builder {
	gb_layout_input *picture;
	const gb_graph *graph;
	const char *subject;
	gb_directory_id id_of;
	uint32_t parent_cluster; /* index plus 1, or 0 */
	uint32_t subject_cluster;
} builder;

static int find_id(const char **out, const builder *b, const char *path)
{
	*out = NULL;
	return b->id_of != NULL ? GB_ALLOCATED(*out = b->id_of(&b->picture->strings, path)) : GB_OK;
}

static int add_cluster(uint32_t *number, const builder *b, gb_layout_cluster cluster)
{
	GB_TRY(find_id(&cluster.id, b, cluster.name));
	GB_TRY(GB_PUSH(&b->picture->clusters, cluster));
	*number = (uint32_t)b->picture->clusters.count;
	return GB_OK;
}

static int add_clusters(builder *b)
{
	const size_t parent_size = gb_path_directory_size(b->subject);
	const uint32_t subject = gb_graph_find(b->graph, b->subject);
	const char *parent;

	if (parent_size > 0) {
		GB_TRY(GB_ALLOCATED(parent = gb_arena_copy(&b->picture->strings, b->subject, parent_size)));
		GB_TRY(add_cluster(&b->parent_cluster, b,
		                   (gb_layout_cluster){.name = parent,
		                                       .label = gb_path_basename(parent),
		                                       .role = gb_path_directory_size(parent) > 0
		                                                   ? GB_ROLE_PARENT
		                                                   : GB_ROLE_TOP_PARENT}));
	}
	if (subject == GB_NONE || !gb_graph_has_flag(b->graph, subject, GB_NODE_HAS_SUBDIRECTORIES))
		return GB_OK;
	return add_cluster(&b->subject_cluster, b,
	                   (gb_layout_cluster){.name = b->subject,
	                                       .label = "",
	                                       .role = GB_ROLE_SUBJECT_DIRECTORY,
	                                       .parent = b->parent_cluster});
}

static void place_member(member *m, const builder *b)
{
	const char *path = m->box.name;
	const size_t parent_size = gb_path_directory_size(path);

	if (strcmp(path, b->subject) == 0) {
		m->group = GROUP_SUBJECT;
		m->box.role = b->subject_cluster != 0 ? GB_ROLE_SUBJECT_NAME : GB_ROLE_SUBJECT_DIRECTORY;
		m->box.cluster = b->subject_cluster != 0 ? b->subject_cluster : b->parent_cluster;
		m->box.has_more = false;
	} else if (gb_path_is_within(path, b->subject)) {
		m->group = GROUP_SUBDIRECTORY;
		m->key = path;
		m->box.role = GB_ROLE_SUBDIRECTORY;
		m->box.cluster = b->subject_cluster;
	} else if (parent_size > 0 && parent_size == gb_path_directory_size(b->subject)) {
		m->group = b->picture->look == GB_LOOK_CLASSIC ? GROUP_LATE_SIBLING : GROUP_EARLY_SIBLING;
		m->box.role = GB_ROLE_DIRECTORY;
		m->box.cluster = b->parent_cluster;
	} else {
		m->group = GROUP_OUTSIDE;
		m->box.role = parent_size > 0 ? GB_ROLE_FAR_DIRECTORY : GB_ROLE_DIRECTORY;
	}
}

static int describe_member(member *m, const builder *b, uint32_t node)
{
	const char *path = gb_graph_name(b->graph, node);

	*m = (member){.node = node,
	              .box = {.name = path,
	                      .label = gb_path_basename(path),
	                      .has_more = gb_graph_has_flag(b->graph, node,
	                                                    GB_NODE_HAS_SUBDIRECTORIES | GB_NODE_CUT)}};
	GB_TRY(find_id(&m->box.id, b, path));
	m->key = m->box.id != NULL ? m->box.id : path;
	place_member(m, b);
	return GB_OK;
}

static int compare_members(const void *left, const void *right)
{
	const member *a = left;
	const member *b = right;

	return a->group != b->group ? GB_COMPARE(a->group, b->group) : strcmp(a->key, b->key);
}

static int compare_arrows(const void *left, const void *right)
{
	const gb_layout_edge *a = left;
	const gb_layout_edge *b = right;

	return a->tail != b->tail ? GB_COMPARE(a->tail, b->tail) : GB_COMPARE(a->head, b->head);
}

static int add_edges(const builder *b, const uint32_t *index_of)
{
	for (size_t i = 0; i < b->graph->edges.count; i++) {
		const gb_edge *edge = &b->graph->edges.items[i];

		GB_TRY(gb_layout_add_edge(b->picture, index_of[edge->from], index_of[edge->to], edge));
	}
	GB_SORT(&b->picture->edges, compare_arrows);
	return GB_OK;
}

int gb_layout_of_directory(gb_layout_input *picture, const gb_graph *graph, const char *subject,
                           gb_directory_id id_of)
{
	builder b = {.picture = picture, .graph = graph, .subject = subject, .id_of = id_of};
	const uint32_t size = gb_graph_size(graph);
	member *members = gb_calloc(size, sizeof *members);
	uint32_t *index_of = gb_calloc(size, sizeof *index_of);
	int rc;

	picture->title = subject;
	GB_STEP(GB_ALLOCATED(members));
	GB_STEP(GB_ALLOCATED(index_of));
	GB_STEP(add_clusters(&b));
	for (uint32_t node = 0; node < size; node++)
		GB_STEP(describe_member(&members[node], &b, node));
	gb_sort(members, size, sizeof *members, compare_members);
	for (uint32_t i = 0; i < size; i++)
		GB_STEP(gb_layout_add_node(&index_of[members[i].node], picture, members[i].box));
	rc = add_edges(&b, index_of);
done:
	free(members);
	free(index_of);
	return rc;
}
