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
	gb_table warned;     /* the paths that a warning has named */
	gb_project *project; /* stands at `tree`; NULL until the first graph */
	gb_oid tree;
};

/* Whether the file is a translation unit. */
bool gb_sources_compiles(const gb_sources *sources, const char *path);
/* Whether, with this scan, the file is a node even if nothing includes it. */
bool gb_sources_owns(const gb_sources *sources, const char *path, const gb_scan *scan);

/* An include that counts, and where it leads. */
typedef struct gb_link {
	gb_include include; /* of one that a macro names, `spelling` is the macro unless it is known */
	uint32_t line;
	uint32_t node; /* GB_NONE if it is not known */
	bool ambiguous;
	bool conditional;
} gb_link;

typedef GB_ARRAY(gb_link) gb_links_of_file;

static inline bool gb_link_is_doubtful(const gb_link *link)
{
	return link->ambiguous || link->node == GB_NONE;
}

/* What has happened to a dirty file; the later outweighs the earlier. */
typedef enum gb_staleness {
	GB_KEPT,     /* at most its lines moved */
	GB_EDITED,   /* its directives may have changed */
	GB_DISPLACED /* its includes may lead elsewhere */
} gb_staleness;

/*
 * A file is in the graph by itself (an own file: a source by its name) or because one in the graph
 * includes it (a guest, such as a table.txt).
 */
typedef struct gb_project_file {
	gb_scanned_blob blob;   /* `scan` is NULL until the present content is loaded */
	gb_oid content;         /* the blob to scan; zero if there is none to read */
	gb_links_of_file links; /* its last ones, unless it is displaced or conditions are evaluated */
	gb_edge *edges;
	uint32_t edge_count;
	uint32_t flags; /* GB_NODE_ */
	uint32_t size;
	uint32_t users;     /* the edges that enter it */
	uint32_t own_users; /* those of them that leave own files */
	uint64_t mark;      /* for one pass at a time; see gb_project.marks */
	gb_entry pending;
	bool is_pending;
	bool wants_own; /* what `own` becomes when its edges are made again */
	bool own;
	bool member;   /* own, or a guest that is reached */
	bool doubtful; /* one of its links is */
	bool listed_as_guest;
	bool reached; /* while the guests are reviewed */
	bool dirty;   /* its edges must be made again */
	gb_staleness staleness;
	uint32_t past; /* 1 + its place in `past`, or 0 if this settling has not touched it */
} gb_project_file;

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

struct gb_project {
	gb_sources *sources;
	gb_index index;
	gb_resolver resolver;
	GB_ARRAY(gb_project_file) files; /* by node; use gb_project_grow() after the index has grown */
	struct gb_walks *walks;          /* NULL unless conditions are evaluated */
	gb_table link_targets;

	/* Whom to resolve again when a path comes or goes. They are never taken off. */
	GB_ARRAY(gb_ids) watchers; /* by key */
	gb_ids fragile;
	gb_table watches; /* the pairs of key and watcher */

	gb_ids pending;
	gb_ids dirty;
	gb_ids guests; /* all that are reached, and maybe more */
	bool guests_changed;
	uint64_t marks; /* the last value given out for `mark` */
	GB_ARRAY(gb_past_file) past;
	gb_links_of_file links;
	gb_project_edges new_edges;
	gb_project_delta delta;
};

int gb_project_grow(gb_project *project);
/* Makes sure that the file has its `blob`. */
int gb_project_load(gb_project *project, uint32_t node, gb_error *err);
int gb_project_mark_dirty(gb_project *project, uint32_t node, gb_staleness staleness);
/* Takes note of a new content that has the same scan. */
int gb_project_mark_resized(gb_project *project, uint32_t node);
/* Resolves, and has the includer displaced whenever the answer may change. */
int gb_project_resolve(gb_resolution *out, gb_project *project, const gb_include *include);
/* Sets `project->links` to those of a loaded file. */
int gb_project_link(gb_project *project, uint32_t node);

/* The steps of settling, in order. */
int gb_project_apply_pending(gb_project *project, gb_error *err);
int gb_project_refresh_edges(gb_project *project, gb_error *err);
int gb_project_make_delta(gb_project *project);

static inline gb_project_file *gb_project_file_at(const gb_project *project, uint32_t node)
{
	return &project->files.items[node];
}

static inline const char *gb_project_name(const gb_project *project, uint32_t node)
{
	return gb_index_name(&project->index, node);
}

#endif
