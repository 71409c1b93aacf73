/* Sites that keep a copy of the documentation for each release: v1.2/, v1.3/, latest/. */
#ifndef GB_HISTORY_SEMANTIC_RELEASE_FOLDER_H
#define GB_HISTORY_SEMANTIC_RELEASE_FOLDER_H

#include "util/table.h"

/*
 * Which of `folders` the new `folder` continues, or NULL. Their paths differ in one component. For
 * a version that is the highest lower one, and for a name such as `latest` the highest of all.
 */
const char *gb_previous_release_folder(const gb_table *folders, const char *folder);

#endif
