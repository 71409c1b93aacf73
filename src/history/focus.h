/*
 * For a question about a few files. A *focused* timeline knows each path's blob at each visited
 * commit, which takes only trees, and leaves all else until it is asked:
 *
 *   a file's edges    gb_focus_version()   scans one blob, and resolves it among its namesakes
 *   where to look     gb_focus_touched()   the files whose edges a commit may have changed
 *   renames           gb_focus_follow()    pairs a commit only if an end of the edge may have moved
 *
 * So gb_timeline_version() gives it versions without arcs, of sources and of other files alike. The
 * three calls work on a whole timeline too, so a search that uses them runs on either kind.
 *
 * Some things rest on every other file, such as which file declares a named module, and whether a
 * file that is no source is included at all. There a call fails with GB_EUNFOCUSED, and the search
 * starts again on the whole timeline.
 */
#ifndef GB_HISTORY_FOCUS_H
#define GB_HISTORY_FOCUS_H

#include "history/timeline.h"

enum {
	GB_EUNFOCUSED = -100 /* it has no message, and no command gives it out */
};

/*
 * The timeline on which to ask about that many files: the focused one that `whole` keeps, or
 * `whole` itself if they are too many, or are classes or Doxygen's inputs.
 */
int gb_focus_choose(gb_timeline **out, gb_timeline *whole, size_t file_count);
bool gb_timeline_is_focused(const gb_timeline *timeline);

/* Makes first parents ready for the calls below. */
int gb_focus_read(gb_timeline *timeline, gb_commit *const *commits, size_t count, gb_error *err);
/* How many commits to read next, after that many. */
size_t gb_focus_stride(const gb_timeline *timeline, size_t distance);
bool gb_focus_has_read(const gb_timeline *timeline, const gb_commit *commit);

/* The version with its arcs, or NULL. A file that is no source is read as if it were included. */
int gb_focus_version(const gb_version **out, gb_timeline *timeline, const gb_commit *commit,
                     uint32_t node, gb_error *err);

/*
 * Where conditions are evaluated, that version is *partial*: it has the arcs that a few units take,
 * with their flags in those. The next two calls then tell what is exact.
 */
bool gb_focus_is_partial(const gb_timeline *timeline);
/* Gives a version that has an arc to `to` if, and only if, the graph has that edge. */
int gb_focus_edge(const gb_version **out, gb_timeline *timeline, const gb_commit *commit,
                  uint32_t from, uint32_t to, gb_error *err);
/* Makes the versions show all that this file of the commit reaches, given its skips. */
int gb_focus_start_from(gb_timeline *timeline, const gb_commit *commit, uint32_t node,
                        gb_error *err);

/* Returns 1 if that version of a file is in the graph whatever other files include, else 0. */
int gb_focus_is_certain(const gb_timeline *timeline, uint32_t node, const gb_version *version);

/*
 * Fills `out` with the files that differ from the first parent's, and those of the files asked for
 * so far whose includes may lead elsewhere there. One may be listed twice.
 */
int gb_focus_touched(gb_ids *out, const gb_timeline *timeline, const gb_commit *commit);

/* Returns 0 if the name is known to stand for one file in a commit and its first parent, else 1. */
int gb_focus_may_have_moved(gb_timeline *timeline, gb_commit *commit, uint32_t node, gb_error *err);

/*
 * Makes gb_timeline_file_map() of the commit right for the file `from` and, unless that is GB_NONE,
 * for telling whether its edge to `to` is in the first parent.
 */
int gb_focus_follow(gb_timeline *timeline, gb_commit *commit, uint32_t from, uint32_t to,
                    gb_error *err);

/*
 * Call once the files of two commits have been matched. Fails with GB_EUNFOCUSED if a whole
 * timeline might give this file of the new commit another counterpart.
 */
int gb_focus_vouch(const gb_timeline *timeline, const gb_commit *old_commit,
                   const gb_commit *new_commit, uint32_t node);

#endif
