/*
 * The classes of a changing tree, with their bases and the types of their members, resolved as
 * Doxygen resolves them. A node is a number that stands for one qualified name as long as the model
 * lives. An update costs what the change can affect.
 */
#ifndef GB_SOURCE_CLASSES_MODEL_H
#define GB_SOURCE_CLASSES_MODEL_H

#include "graph/class_graphs.h"
#include "source/names/names.h"
#include "source/options.h"

typedef struct gb_class_model gb_class_model;

/* Borrows `options`, which decide the #if branches. */
int gb_class_model_new(gb_class_model **out, const gb_source_options *options);
void gb_class_model_free(gb_class_model *model);

/* Sets what a file declares, or removes the file if `names` is NULL. It borrows the names. */
int gb_class_model_put(gb_class_model *model, const char *path, const gb_names *names);
/* Appends the nodes that came, went, moved or changed their edges, in the same order on every run.
 */
int gb_class_model_update(gb_ids *changed, gb_class_model *model);

/* The rest is as of the last update. Every node is below the size. */
uint32_t gb_class_model_size(const gb_class_model *model);
/* The node of that name or label, or GB_NONE if it was never seen. */
uint32_t gb_class_model_find(const gb_class_model *model, const char *name);

/* What an edge has no room for. */
typedef struct gb_class_edge_source {
	const char *file;  /* that has the lines, as a class may be defined in several */
	const char *alias; /* the name under which the base is written, if that is an alias; or NULL */
	uint32_t base_line;
	uint32_t member_line; /* of the first member of that type */
} gb_class_edge_source;

typedef struct gb_class {
	const char *name;  /* qualified, and spelled as Doxygen does: "a::B< int >" */
	const char *label; /* the same, but a template has its parameters: "a::B< T >" for a::B */
	bool exists; /* it is defined, or is a template's instance or a base that something names */
	const char *file; /* that defines it or its template; NULL for a class from outside */
	const gb_declaration *declaration; /* in that file; or NULL */
	uint32_t template_node;            /* of an instance; else GB_NONE */
	bool is_partial;                   /* it may have edges that are not known */
	bool is_merged;                    /* it is defined more than once */
	bool is_conditional; /* it, or a base or member that it may have, stands in an #if */
	uint32_t flags;      /* of its node in a graph, as in graph/class_graphs.h */
	uint32_t line;       /* of the declaration */
	/*
	 * One for each target, by line, with GB_EDGE_BASE, GB_EDGE_MEMBER or both. The spelling has the
	 * members' names, sorted and joined with ", ". The line is 0 if it is not in `file`.
	 */
	const gb_edge *edges;
	const gb_class_edge_source *sources; /* one for each edge */
	size_t edge_count;
} gb_class;

gb_class gb_class_model_get(const gb_class_model *model, uint32_t node);

/* All that exists, sealed. With `instances`, each has a GB_EDGE_INSTANCE to its template. */
int gb_class_model_graph(gb_graph **out, const gb_class_model *model, bool instances);

#endif
