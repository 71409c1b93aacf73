/* What Doxygen would make of a graph of classes: their pages, graph files and pictures. */
#ifndef GB_DOXYGEN_CLASS_PLAN_H
#define GB_DOXYGEN_CLASS_PLAN_H

#include "doxygen/plan.h"
#include "graph/class_graphs.h"

typedef struct gb_plan_class {
	const char *label;    /* with its scopes, and a template with its parameters */
	const char *compound; /* "class", "struct" or "union"; NULL for one from outside */
	uint32_t origin;      /* the template of an instance; else the node itself */
	const char *page;     /* set by the plan: what graphs link to, without extension; or NULL */
} gb_plan_class;

/* Fill the first four, and call gb_class_plan_make(). It owns the graph. */
typedef struct gb_class_plan {
	const gb_doxygen_settings *settings;
	gb_graph *graph;
	gb_plan_class *classes; /* by node; in `strings` */
	const char **aliases;   /* by edge, as in gb_class_query; in `strings` */
	gb_graph *hierarchy;
	GB_ARRAY(gb_plan_graph) graphs; /* a tree's subject is a node of `hierarchy` */
	gb_arena strings;
} gb_class_plan;

int gb_class_plan_make(gb_class_plan *plan);
void gb_class_plan_release(gb_class_plan *plan);

/* Appends the name of a class's page or graph. The class is one of the project's. */
void gb_class_plan_put_name(gb_buf *out, const gb_class_plan *plan, const gb_naming *naming,
                            uint32_t node, gb_page_kind kind);
const char *gb_class_plan_subject(const gb_class_plan *plan, const gb_plan_graph *graph);
/* Reads the kind and subject of `graph`. */
int gb_class_plan_view(gb_class_view *view, const gb_class_plan *plan, const gb_plan_graph *graph);

/* Replaces the picture. The view is working memory. */
int gb_class_plan_draw(gb_layout_input *picture, gb_class_view *view, const gb_class_plan *plan,
                       const gb_plan_graph *graph);

#endif
