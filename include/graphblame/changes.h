/* How dependencies changed: between two revisions, or commit by commit. */
#ifndef GRAPHBLAME_CHANGES_H
#define GRAPHBLAME_CHANGES_H

#include "graphblame/snapshot.h"

typedef struct gb_changes gb_changes;

/* The edges added and removed, each with its commit. An edge that follows a rename is neither. */
GB_API int gb_repository_diff(gb_changes **out, gb_repository *repository, const char *old_revision,
                              const char *new_revision, gb_error *err);
GB_API void gb_changes_free(gb_changes *changes);

/* Return true to go on. `changes` lasts for the call. Do not use the repository meanwhile. */
typedef bool (*gb_log_callback)(void *context, const gb_commit *commit, const gb_changes *changes);

/*
 * Calls back for each commit of `range` that changed dependencies, newest first. The range is REV,
 * A..B, A...B, REV^!, REV^@ or REV^-N, as `git rev-list` reads it. A merge has what no parent had
 * or, with `first_parent`, all that it brought.
 */
GB_API int gb_repository_log(gb_repository *repository, const char *range, bool first_parent,
                             gb_log_callback callback, void *context, gb_error *err);

/* Added edges have the new names, and removed edges the old ones. All lists count from 0. */
GB_API size_t gb_changes_added_count(const gb_changes *changes);
GB_API const gb_dependency *gb_changes_added(const gb_changes *changes, size_t index);
GB_API size_t gb_changes_removed_count(const gb_changes *changes);
GB_API const gb_dependency *gb_changes_removed(const gb_changes *changes, size_t index);
GB_API size_t gb_changes_renamed_count(const gb_changes *changes);
GB_API const char *gb_changes_renamed_from(const gb_changes *changes, size_t index);
GB_API const char *gb_changes_renamed_to(const gb_changes *changes, size_t index);
/* Files that could not be scanned on one side, so that their changes are not all listed. */
GB_API size_t gb_changes_unknown_count(const gb_changes *changes);
GB_API const char *gb_changes_unknown(const gb_changes *changes, size_t index);

#endif
