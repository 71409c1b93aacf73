/* Finding the Doxygen sites of many revisions, with each folder that has none read only once. */
#ifndef GB_SERVE_ROUTES_SITE_SEARCH_H
#define GB_SERVE_ROUTES_SITE_SEARCH_H

#include "git/commit.h"
#include "util/table.h"

/* Whether a folder is a site. Sets *home_page to the name of its index page, or NULL. */
bool gb_tree_is_site(const char **home_page, const gb_object *tree);

typedef struct gb_found_site {
	const char *folder; /* "" for the top; lives as long as the search */
	bool has_home_page;
} gb_found_site;

typedef GB_ARRAY(gb_found_site) gb_found_sites;

enum {
	GB_SITE_SEARCH_BUDGET = 256 << 20 /* for the sites of one revision */
};

/* Start one with the first two. */
typedef struct gb_site_search {
	gb_repo *repo;
	uint64_t budget; /* of work, in about the bytes of trees that may still be read */
	gb_table trees;
	GB_ARRAY(uint8_t) contents; /* by tree */
	gb_arena paths;
} gb_site_search;

/* Replaces `out`, in version order. It is complete only if some budget is left afterwards. */
int gb_site_search_run(gb_found_sites *out, gb_site_search *search, const gb_commit *commit,
                       gb_error *err);
void gb_site_search_release(gb_site_search *search);

#endif
