/* The releases of a range: which tags they are, what they are called, and in what order. */
#ifndef GB_HISTORY_RELEASES_H
#define GB_HISTORY_RELEASES_H

#include "git/revision.h"

/* How a release got its position on the line, which is the range's first parents. */
typedef enum gb_placement {
	GB_PLACED_EXACTLY, /* its commit is on the line */
	GB_PLACED_AT_FORK, /* at the newest commit of the line that it contains */
	GB_PLACED_BY_DATE  /* it shares no history with the line */
} gb_placement;

/* From the most to the least notable. */
typedef enum gb_release_kind {
	GB_RELEASE_FEATURE, /* the first of its series, such as v1.8.0 */
	GB_RELEASE_PATCH,   /* v1.8.1 */
	GB_RELEASE_PREVIEW  /* v1.9.0-rc1, or a tag without a version */
} gb_release_kind;

typedef struct gb_release {
	gb_tag tag;
	const gb_tag *aliases; /* the commit's other tags */
	size_t alias_count;
	gb_release_kind kind;
	size_t position;
	size_t slot; /* the position, or a later one if the version before it stands there */
	gb_placement placement;
	bool in_range; /* false for the base of the range, and for what comes before the base */
	/* The nearest before it that existed when it was made, else the base without a name. */
	gb_tag previous;
} gb_release;

typedef struct gb_releases {
	gb_commits line; /* oldest first */
	bool has_start;  /* the first of the line is not in the range: the range starts from it */
	GB_ARRAY(gb_release) list; /* in version order, oldest first; a tagged tip is the last */
	gb_tags tags;              /* holds the aliases */
} gb_releases;

typedef struct gb_release_options {
	const char *match; /* a glob for the tags that count, or NULL for all */
	bool quiet;        /* no warning about the tags that are left out */
} gb_release_options;

/* Release `out` also after a failure. */
int gb_releases_list(gb_releases *out, gb_repo *repo, gb_range range, gb_release_options options,
                     gb_error *err);
/*
 * Every tagged commit of any branch, named and ordered likewise. It reads no history, so there is
 * no line, and a release's slot is its date.
 */
int gb_releases_list_all(gb_releases *out, gb_repo *repo, gb_error *err);
void gb_releases_release(gb_releases *releases);

/* Warns that `tags` are left out, with `reason` and their names. Does nothing if there are none. */
int gb_warn_left_out(const gb_runtime *runtime, const gb_strings *tags, const char *reason);

/* As JSON has it: "exact", "fork" or "date". */
const char *gb_placement_name(gb_placement placement);

#endif
