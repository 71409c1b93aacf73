/* The include graph of one revision. */
#ifndef GRAPHBLAME_SNAPSHOT_H
#define GRAPHBLAME_SNAPSHOT_H

#include "graphblame/repository.h"

typedef struct gb_snapshot gb_snapshot;

/* An edge, from the file that includes to the file that is included. */
typedef struct gb_dependency gb_dependency;

/* Builds the whole project's graph from git objects. */
GB_API int gb_repository_graph(gb_snapshot **out, gb_repository *repository, const char *revision,
                               gb_error *err);
GB_API void gb_snapshot_free(gb_snapshot *snapshot);

/* Nodes count from 0, in order of name. A name is a path, or <spelling> if it is external. */
GB_API size_t gb_snapshot_node_count(const gb_snapshot *snapshot);
GB_API const char *gb_snapshot_node_name(const gb_snapshot *snapshot, size_t node);
GB_API bool gb_snapshot_node_is_external(const gb_snapshot *snapshot, size_t node);
/* True if the file could not be scanned, so that it may have edges which the graph lacks. */
GB_API bool gb_snapshot_node_is_unknown(const gb_snapshot *snapshot, size_t node);

/* Edges count from 0, by including file and then by line. */
GB_API size_t gb_snapshot_edge_count(const gb_snapshot *snapshot);
GB_API const gb_dependency *gb_snapshot_edge(const gb_snapshot *snapshot, size_t edge);

GB_API const char *gb_dependency_from(const gb_dependency *dependency);
GB_API const char *gb_dependency_to(const gb_dependency *dependency);
/* The line of the #include, from 1. */
GB_API size_t gb_dependency_line(const gb_dependency *dependency);
/* Whether the #include stands in an #if. */
GB_API bool gb_dependency_is_conditional(const gb_dependency *dependency);
/* Whether its target was chosen among several files that fit. */
GB_API bool gb_dependency_is_guessed(const gb_dependency *dependency);
/* "include", "import" or "embed". Later versions may know more. */
GB_API const char *gb_dependency_relation(const gb_dependency *dependency);
/* The commit that added or removed the edge; NULL in a snapshot, and where it is unknown. */
GB_API const gb_commit *gb_dependency_commit(const gb_dependency *dependency);

#endif
