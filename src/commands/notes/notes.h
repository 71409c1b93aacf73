/* What changed between two releases for those who build against the public headers. */
#ifndef GB_COMMANDS_NOTES_NOTES_H
#define GB_COMMANDS_NOTES_NOTES_H

#include "graph/pattern.h"
#include "graph/weigher.h"
#include "history/compare.h"
#include "session/public_headers.h"

/*
 * Every list has the most important first, and headers are ordered by how much they are included.
 * A *minor* item is true but of no use to most readers. Names are the new ones unless marked.
 */

typedef enum gb_loss_kind {
	GB_LOSS_CERTAIN,         /* a default build got it, and does not now */
	GB_LOSS_STILL_ARRIVES,   /* the same, but other standard headers bring it */
	GB_LOSS_WAS_CONDITIONAL, /* only other configurations got it, and none does now */
	GB_LOSS_NOW_CONDITIONAL  /* a default build got it, and whether it does now is unknown */
} gb_loss_kind;

/* An include that public headers no longer provide, through one edge that is gone. */
typedef struct gb_loss {
	const char *include;
	gb_dependency cause; /* under the old names */
	const char *culprit; /* the file that the cause leaves */
	gb_loss_kind kind;
	bool direct;    /* `include` is the target of the cause */
	bool is_opt_in; /* other configurations still get it */
	bool minor;     /* no public header, or <stdint.h> where <cstdint> took its place */
	gb_strings headers;
} gb_loss;

/* The losses of one kind that one commit caused by dropping one include, in any number of files. */
typedef struct gb_breakage {
	gb_loss_kind kind;
	const char *dropped;
	bool dropped_is_lost; /* else it is private or gone, and cannot be included instead */
	gb_commit *commit;    /* or NULL */
	bool is_opt_in;
	bool loses_public;   /* a public header is among those lost */
	gb_strings culprits; /* those among `headers` */
	const char *through; /* one that is not, or NULL */
	gb_strings lost;     /* starting with `dropped`, if that is */
	gb_strings headers;
	gb_strings names; /* a few well-known ones that are lost */
	uint64_t reach;   /* the headers, and their includers */
	uint32_t number;  /* settles ties */
} gb_breakage;

/* A name that a public header declared, and that now takes another. */
typedef struct gb_moved_name {
	const char *name;
	const char *from; /* under the old name */
	const char *to;
	uint32_t includers; /* of `from` */
	bool is_macro;
} gb_moved_name;

/* A public header that is no longer where it was. */
typedef struct gb_move {
	const char *from;
	const char *to; /* NULL if it is gone */
	bool still_public;
} gb_move;

/* The moves that put the same start of the path in the place of another, or all removals. */
typedef struct gb_moved_headers {
	gb_move first;
	size_t kept_size;   /* of the end that the first header's two paths share */
	gb_strings headers; /* under the old names */
} gb_moved_headers;

/* A private header that public ones did not need before. */
typedef struct gb_exposure {
	const char *include;
	gb_dependency cause; /* what is new on the way to it from the first of `headers` */
	bool minor;          /* public headers needed others from its top directory before */
	gb_strings headers;
} gb_exposure;

/* An external header that the project began or ceased to include. */
typedef struct gb_external {
	gb_dependency edge; /* one include of it; conditional only if all are */
	bool is_public;     /* a public header reaches it */
	bool is_system;
	bool minor; /* no header, or of a library that both releases use */
} gb_external;

/* A public header whose includes, or those of what it reaches, changed with its weight. */
typedef struct gb_header_weight {
	const char *header;
	gb_weight_change change; /* as if it were the only unit */
	bool is_explained;       /* else `change` has only the two weights */
} gb_header_weight;

/* In bytes of the repository. Only JSON has these. */
typedef struct gb_cost_change {
	const char *header;
	uint64_t old_files, new_files;
	uint64_t old_bytes, new_bytes;
} gb_cost_change;

/* What came or what went; the latter under the old names. */
typedef struct gb_added_or_removed {
	GB_ARRAY(gb_external) externals;
	gb_dependencies directories;
	size_t public_directory_count; /* the first so many leave public files */

	gb_loops cycles; /* each starts with the edge that made or broke it */
} gb_added_or_removed;

typedef struct gb_notes {
	gb_comparison comparison; /* lends the names */
	gb_strings idle_patterns; /* public patterns that match no header of either release */
	GB_ARRAY(gb_loss) losses;
	GB_ARRAY(gb_breakage) breakages;
	GB_ARRAY(gb_moved_name) moved_names; /* those of two headers stand together */
	GB_ARRAY(gb_move) moves;             /* by name */
	GB_ARRAY(gb_moved_headers) moved_headers;
	GB_ARRAY(gb_exposure) exposures;
	gb_added_or_removed added;
	gb_added_or_removed removed;
	gb_weight_change weight; /* of the project */
	bool is_rewired;         /* some include came or went */
	GB_ARRAY(gb_header_weight) weights;
	GB_ARRAY(gb_cost_change) costs;
	gb_arena strings;
} gb_notes;

typedef struct gb_notes_options {
	gb_public_headers *public_headers;
	bool all; /* breakages cover minor losses too */
} gb_notes_options;

/* The sources must have been opened for weighing. Release `out` also after a failure. */
int gb_notes_make(gb_notes *out, gb_timeline *timeline, gb_commit *old_commit,
                  gb_commit *new_commit, const gb_notes_options *options, gb_error *err);
void gb_notes_release(gb_notes *notes);

#endif
