/* What a commit did to the files of a folder, against its first parent. */
#ifndef GB_SERVE_ROUTES_CHANGED_FILES_H
#define GB_SERVE_ROUTES_CHANGED_FILES_H

#include "git/commit.h"
#include "git/tree.h"
#include "util/table.h"

typedef struct gb_changed_file {
	const char *path;
	gb_entry before;
	gb_entry after;
	const char *renamed_from; /* or NULL */
	const char *renamed_to;   /* of one that left the folder; or NULL */
} gb_changed_file;

typedef struct gb_changed_files {
	GB_ARRAY(gb_changed_file) files; /* in tree order, so a folder's files stand together */
	gb_table paths;                  /* numbered likewise */
	gb_table removed;                /* the ids of what was removed */
	size_t unread;                   /* how many files a search for renames with edits may read */
} gb_changed_files;

/* Of the whole tree, from the trees alone. Release `out` also after a failure. */
int gb_changed_files_list(gb_changed_files *out, gb_commit *commit, gb_error *err);
/* Makes one file of each rename, and leaves those in `folder`. */
int gb_changed_files_narrow(gb_changed_files *list, gb_commit *commit, const char *folder,
                            bool with_edits, gb_error *err);
void gb_changed_files_release(gb_changed_files *list);

#endif
