/* A compilation database (compile_commands.json), with its paths made relative to the repository.
 */
#ifndef GB_SOURCE_DATABASE_H
#define GB_SOURCE_DATABASE_H

#include "source/flags.h"
#include "util/table.h"

typedef struct gb_database gb_database;

/* One entry. Equal search paths are one object. */
typedef struct gb_compilation {
	const char *path;
	size_t ordinal; /* its place in the file */
	gb_language language;
	const char *standard; /* or NULL */
	const gb_search_path *search;
	/*
	 * In order: GB_FLAG_DEFINE with the text of a #define, GB_FLAG_UNDEFINE, and
	 * GB_FLAG_FORCED_INCLUDE with a repository path or else a spelling.
	 */
	const gb_flag *flags;
	size_t flag_count;
} gb_compilation;

/*
 * `paths` holds the files of a revision. The database may come from any machine: the folder that
 * stands for the repository's root is the one under which most of its files are found.
 * GB_EINVALID if it is malformed or none are.
 */
int gb_database_parse(gb_database **out, const char *bytes, size_t size, const gb_table *paths,
                      gb_error *err);
void gb_database_free(gb_database *database);

/* The entries for a file. Returns their count. */
size_t gb_database_find(const gb_compilation **out, const gb_database *database, const char *path);
/* The entry whose flags suit a file that has none: the one whose path is most alike. */
const gb_compilation *gb_database_nearest(const gb_database *database, const char *path);
/* Whether any entry defines or removes this macro. */
bool gb_database_sets_macro(const gb_database *database, const char *name, size_t size);
/* The first `@file` among the arguments, which are not read; or NULL. */
const char *gb_database_response_file(const gb_database *database);

#endif
