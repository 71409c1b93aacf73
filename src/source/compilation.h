/* One entry of a compilation database, with its paths made relative to the repository. */
#ifndef GB_SOURCE_COMPILATION_H
#define GB_SOURCE_COMPILATION_H

#include "source/build_folder.h"
#include "source/predefined.h"

/* Equal search paths are one object, and so are equal flags. */
typedef struct gb_compilation {
	const char *path;
	size_t ordinal; /* its place in the database */
	gb_language language;
	gb_dialect dialect;
	const gb_search_path *search;
	const char *unity; /* the real path of the build's source that includes `path`; or NULL */
	/*
	 * In order: macros as in gb_predefined, and GB_FLAG_FORCED_INCLUDE with a repository path, the
	 * real path of a file of the build, or else a spelling.
	 */
	const gb_flag *flags;
	size_t flag_count;
} gb_compilation;

/* What the entries of one database share. Start one at {0}. */
typedef struct gb_compilation_store {
	gb_build_folder build;
	gb_table macro_names; /* that some command defines or removes */
	const char *warning;  /* about the first thing that could not be read; or NULL */
	gb_table strings;
	gb_table lists;
	gb_arena arena;
} gb_compilation_store;

/* Set the first two, and start the rest at zero. */
typedef struct gb_entry_reader {
	gb_compilation_store *store;
	bool uses_disk;
	const char *root; /* the repository's root on the database's machine; ends in a slash */
	gb_buf directory; /* of the present entry; absolute, with forward slashes */
	const char *real_directory; /* NULL unless that is on this machine */
	gb_buf path;                /* the last one looked at; absolute */
	const char *real;           /* its real path, if there is a `real_directory` */
	gb_buf given;
	gb_buf text;
	gb_table followed; /* pairs of directory and path, */
	gb_strings reals;  /* and where each leads */
	gb_table tracked_folders;
	GB_ARRAY(const void *) copies; /* numbered by the store's `lists` */
	bool is_windows;
	gb_strings words;
	gb_command_line command;
	gb_arena scratch;
} gb_entry_reader;

/* Starts on an entry: sets `directory`, and `path` and `real` to its file. */
int gb_entry_reader_enter(gb_entry_reader *self, const char *directory, const char *file);
/* The rest needs the root. `checkout` is the working tree, or NULL. */
int gb_entry_reader_set_root(gb_entry_reader *self, const char *root, const char *checkout);
/* Sets `out` to the repository path of what the present entry calls `given`, or to NULL. */
int gb_entry_reader_locate(const char **out, gb_entry_reader *self, const char *given);
/* Notes that `given` was needed from the build folder, and is not to be had. */
int gb_entry_reader_miss(gb_entry_reader *self, const char *given);
/* Reads `words`, or `command` if there are none. Sets `search`, `dialect` and the flags. */
int gb_entry_reader_compile(gb_compilation *out, gb_entry_reader *self, const char *command);
void gb_entry_reader_release(gb_entry_reader *self);

#endif
