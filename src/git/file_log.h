/*
 * The commits that changed one file or folder, as `git log` lists them.
 *
 * Renames are those of line blame, not of history/identity.h. A file's log must hold every commit
 * that its blame names, and [diff] must show the version that [blame^] opens. The timeline also
 * knows only sources, and would have to read all of them.
 */
#ifndef GB_GIT_FILE_LOG_H
#define GB_GIT_FILE_LOG_H

#include "git/commit.h"
#include "git/tree.h"
#include "util/table.h"

/* A path as of a commit. */
typedef struct gb_path_version {
	gb_commit *commit;
	const char *path;
	gb_entry entry; /* may be absent */
} gb_path_version;

/*
 * The same file in a parent. If the commit adds the path, that is the file from which blame takes
 * it to be renamed, if there is one. `paths` holds such a path.
 */
int gb_path_version_before(gb_path_version *out, const gb_path_version *version, uint32_t parent,
                           gb_table *paths, gb_error *err);

typedef struct gb_file_log {
	gb_commit_queue queue;
	GB_ARRAY(gb_path_version) versions; /* by commit; set once it was queued */
	gb_table paths;
} gb_file_log;

/* Borrows the path; "" has every commit. Release `out` also after a failure. */
int gb_file_log_start(gb_file_log *out, gb_path_version tip);
/* Newest first. Gives no commit at the end. */
int gb_file_log_next(gb_path_version *out, gb_file_log *log, gb_error *err);
void gb_file_log_release(gb_file_log *log);

#endif
