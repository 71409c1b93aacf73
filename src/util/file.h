/* Files on disk. What is written appears whole or not at all, also on a full disk or Ctrl-C. */
#ifndef GB_UTIL_FILE_H
#define GB_UTIL_FILE_H

#include "util/buf.h"

/* The largest file or object that is read into memory. */
#define GB_MAX_FILE_SIZE ((size_t)256 << 20)

/* Replaces the content of `out`. GB_ENOTFOUND only if there is no such file. */
int gb_file_read(gb_buf *out, const char *path, gb_error *err);

/*
 * For a path that the user named: a link is followed, a replaced file keeps its mode, and a device,
 * a pipe or a descriptor such as /dev/stdout is written directly.
 */
int gb_file_write(const char *path, const void *bytes, size_t size, gb_error *err);

/* False, with errno set, unless every byte was written. */
bool gb_write_all(int descriptor, const void *bytes, size_t size);

/* A folder of results. No name and no link inside it can lead a write outside. */
typedef struct gb_folder {
	const char *path; /* borrowed; NULL while closed, so {0} may be closed */
	int descriptor;
} gb_folder;

/* Makes the folder and its parents as needed. Fails while another run has it open. */
int gb_folder_open(gb_folder *out, const char *path, gb_error *err);
/* `name` may have slashes; its folders are made. Call it while no other thread runs. */
int gb_folder_write(const gb_folder *folder, const char *name, const void *bytes, size_t size,
                    gb_error *err);
void gb_folder_close(gb_folder *folder);

#endif
