/*
 * The lowest layer of a live graph: the files of its tree, and which of them are dirty, that is,
 * need their edges made again.
 *
 * A file is in the graph as a source (by its name, such as a.c), or else only while something in
 * the graph includes or embeds it (such as table.txt). The second kind is called included-only.
 */
#ifndef GB_SOURCE_LIVE_GRAPH_FILES_H
#define GB_SOURCE_LIVE_GRAPH_FILES_H

#include "graph/graph.h"
#include "source/cache.h"
#include "source/live_graph/modules.h"
#include "source/resolve.h"

/* An include that counts, and where it leads. */
typedef struct gb_counted_include {
	gb_include include; /* for `#include NAME`, `spelling` is NAME unless its value is known */
	uint32_t line;
	uint32_t node; /* GB_NONE if it is not known */
	uint32_t key;  /* this and the next three are those of its gb_resolution */
	uint32_t wide_key;
	bool watches_all;
	bool via_link;
	bool is_stale; /* it may lead elsewhere by now */
	bool ambiguous;
	bool guessed;
	bool generated;
	bool conditional;
} gb_counted_include;

typedef GB_ARRAY(gb_counted_include) gb_counted_includes;

static inline bool gb_include_is_doubtful(const gb_counted_include *counted)
{
	return counted->ambiguous || counted->guessed || counted->generated || counted->node == GB_NONE;
}

/* Why a file is dirty. Of two reasons, the later in this list holds. */
typedef enum gb_file_state {
	GB_KEPT,     /* at most its lines moved */
	GB_EDITED,   /* its directives may have changed */
	GB_DISPLACED /* its includes may lead elsewhere */
} gb_file_state;

typedef struct gb_live_file {
	gb_scanned_blob blob;         /* `scan` is NULL until the present content is loaded */
	gb_oid content;               /* the blob to scan; zero if there is none to read */
	gb_counted_includes includes; /* for reuse; empty if conditions are evaluated */
	gb_edge *edges;
	uint32_t edge_count;
	uint32_t flags; /* GB_NODE_ */
	uint32_t size;
	uint32_t users;        /* the edges that enter it */
	uint32_t source_users; /* those of them that leave sources and are no embeds */
	/* Scratch, while one file's edges are made: of its includes of this one, */
	uint32_t best_include; /* the one that stands for all, */
	uint32_t common_flags; /* and the GB_EDGE_ flags that all have */
	gb_entry pending;
	uint8_t reading; /* a gb_path_reading; set once it has been in the tree */
	bool is_pending;
	bool will_be_source; /* what `is_source` becomes when its edges are made again */
	bool is_source;
	bool is_given_as_source;
	bool in_graph;
	bool is_data;      /* it is in the graph only because it is embedded, and so is not read */
	bool doubtful;     /* one of its includes is */
	bool lacks_import; /* one of its imports may lead to an unreadable unit */
	bool listed_as_included_only;
	bool reached; /* scratch, while the included-only files are reviewed */
	bool dirty;
	gb_file_state state;
	uint32_t past; /* 1 + its place in `past`, or 0 if this update has not touched it */
} gb_live_file;

/* What a file was before this update. */
typedef struct gb_past_file {
	uint32_t node;
	bool in_graph;
	uint32_t flags;
	uint32_t size;
	bool replaced; /* otherwise it still has its edges, and the next two are not set */
	gb_edge *edges;
	uint32_t edge_count;
} gb_past_file;

/* A file to look at when a path comes or goes. */
typedef struct gb_watcher {
	const gb_search_path *search; /* set only with `is_placed` */
	uint32_t node;
	uint32_t is_placed;
	uint64_t folders; /* its gb_placed_folders(), or all bits without a `search` */
} gb_watcher;

typedef GB_ARRAY(gb_watcher) gb_watchers;

typedef struct gb_key_watchers {
	gb_watchers close;
	gb_watchers sheltered; /* whose `wide_key` it is */
} gb_key_watchers;

/* Set the first three and the resolver's two, and start the rest at zero. */
typedef struct gb_live_files {
	gb_repo *repo;
	const gb_source_options *options;
	gb_scan_cache *cache;
	bool reads_on_demand;
	gb_index index;
	gb_resolver resolver;
	gb_modules modules;
	GB_ARRAY(gb_live_file) files; /* by node */
	gb_table link_targets;        /* of symbolic links */

	/* The includers to resolve again when a path comes or goes. None is ever removed. */
	GB_ARRAY(gb_key_watchers) watchers; /* by the index's key */
	gb_watchers watchers_of_all;
	gb_table watches; /* the pairs of key and watcher, against repeats */

	gb_ids pending;
	gb_ids dirty;
	GB_ARRAY(gb_past_file) past;
} gb_live_files;

void gb_live_files_release(gb_live_files *live);
int gb_live_files_intern(uint32_t *node, gb_live_files *live, const char *name);

/* Makes the entry pending. */
int gb_live_files_put(gb_live_files *live, uint32_t node, const gb_entry *entry);
/* Moves the pending entries into the index, and marks dirty the files that they can affect. */
int gb_live_files_apply_pending(gb_live_files *live, gb_error *err);

/* Makes sure that the file has its `blob`. */
int gb_live_files_load(gb_live_files *live, uint32_t node, gb_error *err);
int gb_live_files_mark_dirty(gb_live_files *live, uint32_t node, gb_file_state state);

/*
 * Resolves, and has the includer displaced whenever the answer may change. May move the files.
 * `file` is GB_NONE for a named module or an embed, and `node` too for a line that makes no edge.
 */
int gb_live_files_resolve(gb_resolution *out, gb_live_files *live, const gb_include *include);

/* Call before a file changes. *out lasts until the next call. */
int gb_live_files_remember_past(gb_past_file **out, gb_live_files *live, uint32_t node);

/* Appends the files that differ from their past, unless `out` is NULL, and forgets the past. */
int gb_live_files_end_update(gb_ids *out, gb_live_files *live);

static inline gb_live_file *gb_live_file_at(const gb_live_files *live, uint32_t node)
{
	return &live->files.items[node];
}

static inline const char *gb_live_file_name(const gb_live_files *live, uint32_t node)
{
	return gb_index_name(&live->index, node);
}

#endif
