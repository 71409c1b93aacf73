/* A compilation database (compile_commands.json), with its paths made relative to the repository.
 */
#ifndef GB_SOURCE_DATABASE_H
#define GB_SOURCE_DATABASE_H

#include "source/compilation.h"

typedef struct gb_database gb_database;

/*
 * `paths` holds the files of a revision. The database may come from any machine: the folder that
 * stands for the repository's root is the one under which most of its files are found.
 * GB_EINVALID if it is malformed or none are.
 */
int gb_database_parse(gb_database **out, const char *bytes, size_t size, const gb_table *paths,
                      gb_error *err);
/*
 * The same, with what the build folder on disk holds. The members of a unity source become entries.
 * `checkout` is the working tree, or NULL.
 */
int gb_database_load(gb_database **out, const char *bytes, size_t size, const gb_table *paths,
                     const char *checkout, gb_error *err);
void gb_database_free(gb_database *database);

/* The entries for a file. Returns their count. */
size_t gb_database_find(const gb_compilation **out, const gb_database *database, const char *path);
/* The entry whose flags suit a file that has none: the one whose path is most alike. */
const gb_compilation *gb_database_nearest(const gb_database *database, const char *path);
/* Whether any entry defines or removes this macro. */
bool gb_database_sets_macro(const gb_database *database, const char *name);
/* Whether a file may get an edge that none of its lines spells: by -include, or through the build.
 */
bool gb_database_adds_includes(const gb_database *database);
const gb_build_folder *gb_database_build_folder(const gb_database *database);
/* What could not be read from the build folder, and which units do not count; or NULL. */
const char *gb_database_warning(const gb_database *database);

#endif
