/* What the parts of verifying one site share. */
#ifndef GB_COMMANDS_VERIFY_INTERNAL_H
#define GB_COMMANDS_VERIFY_INTERNAL_H

#include "commands/verify/verify.h"
#include "doxygen/site.h"
#include "session/doxygen_setup.h"

/* Finds the plan's files or directories by what a committed graph calls them. */
typedef struct gb_name_index {
	gb_table names;
	gb_ids targets; /* by name; GB_NONE where the name is ambiguous */
} gb_name_index;

typedef struct gb_site_check {
	gb_verification *out;
	const gb_verify_options *options;
	gb_site *site;
	gb_ids graphs; /* the site's include and directory graphs that are asked for */
	gb_doxygen_setup setup;
	gb_commit *generated_from; /* the sources of the last regeneration, or NULL */
	gb_plan plan;
	gb_name_index pages;    /* of files */
	gb_name_index displays; /* of files; also the spellings of those without a page */
	gb_name_index directory_pages;
	gb_name_index directory_paths;
	gb_visible_part view;
} gb_site_check;

/* Without a Doxyfile: narrows the default settings to the folders that the graphs are about. */
int gb_site_check_infer_settings(gb_site_check *check, gb_error *err);

int gb_site_check_index(gb_site_check *check);
void gb_site_check_release_index(gb_site_check *check);
/* The plan's node, or directory, that a node of a graph stands for; or GB_NONE. */
int gb_site_check_identify(uint32_t *out, const gb_site_check *check,
                           const gb_doxygen_graph *generated, uint32_t node);

/* For a file that Doxygen saw and git did not: the plan's unresolved include of it; or GB_NONE. */
int gb_site_check_find_uncommitted(uint32_t *out, const gb_site_check *check,
                                   const gb_doxygen_graph *generated, uint32_t node);

/* Whether the sources have the file or directory that graphs display so, as an input or not. */
bool gb_site_check_has_path(const gb_site_check *check, const char *display);

/*
 * Appends to `missing` and `extra` of `stale`, and sets its subject. Sets *subject to the plan's,
 * or GB_NONE. The names are borrowed from the plan and the graph.
 */
int gb_compare_committed(gb_stale_graph *stale, uint32_t *subject, gb_site_check *check,
                         const gb_doxygen_graph *generated);
/* The same for a graph that is not committed. */
int gb_compare_absent(gb_stale_graph *stale, const gb_site_check *check,
                      const gb_plan_graph *graph);

/* Appends the site's stale graphs to the verification, and counts. */
int gb_site_check_compare(gb_site_check *check, gb_verified_site *site, gb_error *err);

/* Finds the commits and causes of the stale graphs from index `first` on. */
int gb_site_check_explain(gb_site_check *check, gb_verified_site *site, size_t first,
                          gb_error *err);

/* Makes the names last as long as the verification. */
int gb_verification_keep(gb_verification *verification, const char **text);
int gb_verification_keep_edge(gb_verification *verification, gb_dependency *edge);
void gb_stale_graph_release(gb_stale_graph *stale);

#endif
