/*
 * What a build has put on this machine's disk, and how its paths lead back into the repository.
 * A real path is absolute and passes through no link, except those that the repository tracks:
 * where these lead is for a revision to say. It need not exist.
 */
#ifndef GB_SOURCE_BUILD_FOLDER_H
#define GB_SOURCE_BUILD_FOLDER_H

#include "util/buf.h"
#include "util/table.h"

enum {
	GB_MAX_BUILD_FILE_SIZE = 16 << 20
};

/* Start one at {0}. */
typedef struct gb_build_folder {
	gb_table tracked;   /* the repository's paths, whose content never comes from disk */
	gb_table checkouts; /* the real folders that stand for its root */
	gb_table folders;   /* the real folders of the build */
} gb_build_folder;

/* Sets `out` to the real path of `path` as seen from the real folder `base`. */
int gb_build_folder_follow(gb_buf *out, const gb_build_folder *build, const char *base,
                           const char *path);
/* The end of `real` that is a repository path, or NULL if it lies in no checkout. */
const char *gb_build_folder_repository_path(const gb_build_folder *build, const char *real);
/* Whether it lies in a checkout or a folder of the build. */
bool gb_build_folder_covers(const gb_build_folder *build, const char *real);
/* Whether it is a file of the build: there, and neither the repository's nor the toolchain's. */
bool gb_build_folder_holds(const gb_build_folder *build, const char *real);
/* Adds the real folder in which a command ran or, if CMake's cache lies above it, that one. */
int gb_build_folder_add(gb_build_folder *build, const char *real);
void gb_build_folder_release(gb_build_folder *build);

/* Returns 1, or 0 unless it is a regular file of at most GB_MAX_BUILD_FILE_SIZE that can be read.
 */
int gb_build_file_read(gb_buf *out, const char *path);
bool gb_is_folder_on_disk(const char *path);

#endif
