/* The syntax of a Doxyfile: bytes in, the words of each setting out. Nothing is run or opened. */
#ifndef GB_DOXYGEN_DOXYFILE_H
#define GB_DOXYGEN_DOXYFILE_H

#include "doxygen/version.h"
#include "util/buf.h"
#include "util/table.h"

enum {
	GB_DOXYFILE_MAX_INCLUDES = 100 /* @INCLUDE lines followed in all */
};

/* Start one at {0}. */
typedef struct gb_doxyfile {
	gb_doxygen_version version; /* from the "# Doxyfile 1.9.4" line; 0 if there is none */
	gb_table names;
	GB_ARRAY(gb_strings) values; /* by the id of the name */
	gb_strings problems;         /* a message for each line that was skipped */
	gb_arena strings;
} gb_doxyfile;

typedef struct gb_doxyfile_source {
	const char *name; /* for messages */
	const char *bytes;
	size_t size;
	/*
	 * Fills `out` with the file that an @INCLUDE names, given the @INCLUDE_PATH so far.
	 * GB_ENOTFOUND becomes a problem, not a failure.
	 */
	int (*include)(gb_buf *out, void *context, const char *path, const gb_strings *search_path,
	               gb_error *err);
	void *context;
} gb_doxyfile_source;

/* Release `out` also after a failure. */
int gb_doxyfile_parse(gb_doxyfile *out, const gb_doxyfile_source *source, gb_error *err);
void gb_doxyfile_release(gb_doxyfile *doxyfile);

/* The words of a setting, without their quotes. Never NULL; empty if it is blank or not there. */
const gb_strings *gb_doxyfile_words(const gb_doxyfile *doxyfile, const char *name);

#endif
