/* Where the graphs of a folder were one commit earlier. */
#ifndef GB_HISTORY_SEMANTIC_EARLIER_H
#define GB_HISTORY_SEMANTIC_EARLIER_H

#include "history/semantic.h"

/* A site that stays open for as long as something holds it. */
typedef struct gb_held_site {
	gb_site *site;
	size_t holders;
} gb_held_site;

int gb_held_site_open(gb_held_site **out, gb_site_cache *cache, const gb_commit *commit,
                      const char *folder, gb_error *err);
/* Accepts NULL. */
void gb_held_site_drop(gb_held_site *held);

/* One graph of a site. */
typedef struct gb_graph_version {
	gb_held_site *held; /* NULL if there is no such graph */
	uint32_t graph;
	const gb_doxygen_graph *generated;
} gb_graph_version;

typedef GB_ARRAY(gb_held_site *) gb_held_sites;

/* Start one at {0} and set the first six. */
typedef struct gb_earlier_sites {
	gb_repo *repo;
	gb_site_cache *cache;
	const gb_semantic_options *options;
	gb_commit *commit;
	gb_commit *parent;
	const char *folder;

	gb_held_site *same; /* the same folder */
	bool searched;      /* whether the next three are filled in; few commits need them */
	gb_table deleted;   /* the graph files that the commit deletes */
	gb_held_sites left; /* the other folders that lost some */
	gb_held_site *previous_release;
	const gb_held_site *compared; /* the site that `renamings` is about, or NULL */
	gb_renamings renamings;
} gb_earlier_sites;

int gb_earlier_sites_open(gb_earlier_sites *earlier, gb_error *err);
void gb_earlier_sites_release(gb_earlier_sites *earlier);

/* Whether the parent has the same files as `version`. *namesake is its graph at that path. */
int gb_earlier_is_identical(bool *out, uint32_t *namesake, gb_earlier_sites *earlier,
                            const gb_graph_version *version, gb_error *err);

/*
 * The graph with the same kind and subject: in the same folder, else in one that it has left, else,
 * if the folder is new, in that of the previous release; else the graph of its subject under an
 * older name. `earlier` holds its site.
 */
int gb_earlier_find(gb_graph_version *out, gb_earlier_sites *earlier,
                    const gb_doxygen_graph *generated, gb_error *err);

/* Sets `out` to the node of `before`, or GB_NONE, for each node of `generated`. */
int gb_earlier_match_nodes(gb_ids *out, gb_earlier_sites *earlier, const gb_graph_version *before,
                           const gb_doxygen_graph *generated, gb_error *err);

#endif
