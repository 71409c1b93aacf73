/*
 * One site beside the plan of its sources: which of the plan's files and directories the committed
 * graphs mean.
 */
#ifndef GB_COMMANDS_VERIFY_IDENTIFY_H
#define GB_COMMANDS_VERIFY_IDENTIFY_H

#include "commands/verify/findings.h"
#include "doxygen/site.h"
#include "graph/pattern.h"
#include "session/doxygen_setup.h"
#include "util/table.h"

typedef struct gb_site_check {
	gb_verification *out;
	const gb_pathspec *paths; /* which graph files; NULL for all */
	gb_site *site;
	gb_ids graphs;      /* the site's include and directory graphs that are asked for */
	gb_ids call_graphs; /* likewise its call and caller graphs */
	gb_ids class_graphs;
	gb_doxygen_setup setup;
	gb_commit *generated_from; /* the sources of the last regeneration, or NULL */
	gb_plan plan;
	/* From what a committed graph calls a file or directory to the plan's; GB_NONE if ambiguous. */
	gb_id_map pages;    /* of files */
	gb_id_map displays; /* of files; also the spellings of those without a page */
	gb_id_map directory_pages;
	gb_id_map directory_paths;
	gb_visible_part view;
} gb_site_check;

/* Counts a graph that cannot be compared, and warns of the first few. */
void gb_site_check_skip(const gb_site_check *check, const char *path, const char *obstacle);

/* Without a Doxyfile: narrows the default settings to the folders that the graphs are about. */
int gb_site_check_infer_settings(gb_site_check *check, gb_error *err);

/* Fills the four indexes from the plan. The functions below need them. */
int gb_site_check_index(gb_site_check *check);
void gb_site_check_release_index(gb_site_check *check);

/* The plan's node, or directory, that a node of a committed graph stands for; or GB_NONE. */
int gb_site_check_identify(uint32_t *out, const gb_site_check *check,
                           const gb_doxygen_graph *generated, uint32_t node);

/*
 * Doxygen reads a working tree, which may hold files that git does not, such as a generated
 * config.h. Regenerating would not remove them, so they are not stale. Gives the plan's unresolved
 * include of such a file, or GB_NONE.
 */
int gb_site_check_find_uncommitted(uint32_t *out, const gb_site_check *check,
                                   const gb_doxygen_graph *generated, uint32_t node);

/* Whether what graphs display so is in a submodule or behind a link, where Doxygen read more. */
bool gb_site_check_is_outside(const gb_site_check *check, const char *display);

/* Whether the sources have the file or directory that graphs display so, as an input or not. */
bool gb_site_check_has_path(const gb_site_check *check, const char *display);

#endif
