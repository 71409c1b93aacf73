/*
 * What a live graph holds in place of files if its options ask for classes. The functions are those
 * of live_graph.h. A path has a node too, which is never in the graph: its name starts with a
 * slash, as no class's does.
 */
#ifndef GB_SOURCE_LIVE_GRAPH_CLASSES_H
#define GB_SOURCE_LIVE_GRAPH_CLASSES_H

#include "git/tree.h"
#include "source/classes/model.h"
#include "source/names/store.h"

/* Where an edge is written, if its own line and its class's file do not say it all. */
typedef struct gb_relation_place {
	const char *to; /* NULL ends a list */
	const char *file;
	const char *alias; /* under which a base is written; or NULL */
	uint32_t base_line;
	uint32_t member_line;
} gb_relation_place;

/* Where a class is defined. An instance has its template's file, but no lines. */
typedef struct gb_class_place {
	const char *file;
	const gb_relation_place *relations; /* or NULL; equal lists are one */
	uint32_t first_line;
	uint32_t last_line;
} gb_class_place;

typedef struct gb_live_class {
	gb_node node;
	bool exists;
	bool is_pending; /* of a path */
	gb_entry entry;  /* of a path, or of the file that has a class's text */
	gb_class_place place;
	uint32_t path; /* the node of that file, or GB_NONE */
	uint32_t in_model;
	gb_edges edges;
	gb_ids defined; /* the classes that a path has had */
} gb_live_class;

/* Start one with the first two. */
typedef struct gb_live_classes {
	const gb_source_options *options;
	gb_name_store *store;
	gb_class_model *model;
	gb_table names;
	GB_ARRAY(gb_live_class) nodes;
	gb_table spellings; /* and the lists of places */
	GB_ARRAY(gb_relation_place) relations;
	gb_ids pending;
	gb_ids changed; /* in the model's numbers */
	gb_buf scratch;
} gb_live_classes;

void gb_live_classes_release(gb_live_classes *live);

/* Whether the classes of such a file are read. */
bool gb_path_has_classes(const gb_source_options *options, const char *path);

int gb_live_classes_intern(uint32_t *node, gb_live_classes *live, const char *path);
int gb_live_classes_put(gb_live_classes *live, uint32_t node, const gb_entry *entry);
/* Appends the classes that may have changed. */
int gb_live_classes_refresh(gb_ids *changed, gb_live_classes *live, gb_error *err);

#endif
