/* What the files behind sources.h and project.h share. Nothing outside this folder includes it. */
#ifndef GB_SOURCE_INTERNAL_H
#define GB_SOURCE_INTERNAL_H

#include "source/cache.h"
#include "source/live_graph.h"
#include "source/resolve.h"

struct gb_sources {
	gb_repo *repo;
	gb_source_options options;
	gb_scan_cache *cache;
	gb_table warned;        /* the paths that a warning has named */
	gb_live_graph *project; /* stands at `tree`; NULL until the first graph */
	gb_oid tree;
};

/* Whether the file is a translation unit. */
bool gb_sources_compiles(const gb_sources *sources, const char *path);
/* Whether, with this scan, the file is a node even if nothing includes it. */
bool gb_sources_owns(const gb_sources *sources, const char *path, const gb_scan *scan);

/* An include that counts, and where it leads. */
typedef struct gb_counted_include {
	gb_include include; /* of one that a macro names, `spelling` is the macro unless it is known */
	uint32_t line;
	uint32_t node; /* GB_NONE if it is not known */
	bool ambiguous;
	bool conditional;
} gb_counted_include;

typedef GB_ARRAY(gb_counted_include) gb_counted_includes;

static inline bool gb_include_is_doubtful(const gb_counted_include *link)
{
	return link->ambiguous || link->node == GB_NONE;
}

/* What has happened to a dirty file; the later outweighs the earlier. */
typedef enum gb_file_state {
	GB_KEPT,     /* at most its lines moved */
	GB_EDITED,   /* its directives may have changed */
	GB_DISPLACED /* its includes may lead elsewhere */
} gb_file_state;

/*
 * A file is in the graph by itself (an own file: a source by its name) or because one in the graph
 * includes it (a guest, such as a table.txt).
 */
typedef struct gb_live_file {
	gb_scanned_blob blob; /* `scan` is NULL until the present content is loaded */
	gb_oid content;       /* the blob to scan; zero if there is none to read */
	gb_counted_includes
	    links; /* its last ones, unless it is displaced or conditions are evaluated */
	gb_edge *edges;
	uint32_t edge_count;
	uint32_t flags; /* GB_NODE_ */
	uint32_t size;
	uint32_t users;     /* the edges that enter it */
	uint32_t own_users; /* those of them that leave own files */
	uint64_t mark;      /* for one pass at a time; see gb_live_graph.marks */
	gb_entry pending;
	bool is_pending;
	bool wants_own; /* what `own` becomes when its edges are made again */
	bool own;
	bool member;   /* own, or a guest that is reached */
	bool doubtful; /* one of its links is */
	bool listed_as_included_only;
	bool reached; /* while the guests are reviewed */
	bool dirty;   /* its edges must be made again */
	gb_file_state staleness;
	uint32_t past; /* 1 + its place in `past`, or 0 if this settling has not touched it */
} gb_live_file;

/* What a file was before this settling. */
typedef struct gb_past_file {
	uint32_t node;
	bool member;
	uint32_t flags;
	uint32_t size;
	bool replaced; /* otherwise its edges stand, and these are not set */
	gb_edge *edges;
	uint32_t edge_count;
} gb_past_file;

struct gb_live_graph {
	gb_sources *sources;
	gb_index index;
	gb_resolver resolver;
	GB_ARRAY(gb_live_file) files; /* by node; use gb_live_graph_grow() after the index has grown */
	struct gb_walks *walks;       /* NULL unless conditions are evaluated */
	gb_table link_targets;

	/* Whom to resolve again when a path comes or goes. They are never taken off. */
	GB_ARRAY(gb_ids) watchers; /* by key */
	gb_ids fragile;
	gb_table watches; /* the pairs of key and watcher */

	gb_ids pending;
	gb_ids dirty;
	gb_ids included_only; /* all that are reached, and maybe more */
	bool included_only_changed;
	uint64_t marks; /* the last value given out for `mark` */
	GB_ARRAY(gb_past_file) past;
	gb_counted_includes links;
	gb_edges new_edges;
	gb_live_graph_update delta;
};

int gb_live_graph_grow(gb_live_graph *project);
/* Makes sure that the file has its `blob`. */
int gb_live_graph_load(gb_live_graph *project, uint32_t node, gb_error *err);
int gb_live_graph_mark_dirty(gb_live_graph *project, uint32_t node, gb_file_state staleness);
/* Takes note of a new content that has the same scan. */
int gb_live_graph_mark_resized(gb_live_graph *project, uint32_t node);
/* Resolves, and has the includer displaced whenever the answer may change. */
int gb_live_graph_resolve(gb_resolution *out, gb_live_graph *project, const gb_include *include);
/* Sets `project->links` to those of a loaded file. */
int gb_live_graph_link(gb_live_graph *project, uint32_t node);

/* The steps of settling, in order. */
int gb_live_graph_apply_pending(gb_live_graph *project, gb_error *err);
int gb_live_graph_refresh_edges(gb_live_graph *project, gb_error *err);
int gb_live_graph_make_delta(gb_live_graph *project);

static inline gb_live_file *gb_live_file_at(const gb_live_graph *project, uint32_t node)
{
	return &project->files.items[node];
}

static inline const char *gb_live_graph_name(const gb_live_graph *project, uint32_t node)
{
	return gb_index_name(&project->index, node);
}

#endif
