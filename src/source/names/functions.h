/*
 * Finds a function in any revision by the name that a call graph gives it. A function is the same
 * while its qualified name is, whichever file holds it, and overloads are one function.
 */
#ifndef GB_SOURCE_NAMES_FUNCTIONS_H
#define GB_SOURCE_NAMES_FUNCTIONS_H

#include "git/commit.h"
#include "source/names/names.h"
#include "util/buf.h"

typedef struct gb_function_index gb_function_index;

/* Where files that pass `is_preferred` have a name, the others' namesakes are not found. */
int gb_function_index_new(gb_function_index **out, gb_repo *repo,
                          bool (*is_preferred)(const void *context, const char *path),
                          const void *context);
void gb_function_index_free(gb_function_index *index);

/* Notes which files of a loaded commit have which names. It costs what differs from the last. */
int gb_function_index_learn(gb_function_index *index, const gb_commit *commit, gb_error *err);

/* The names of a file; NULL if the commit has no such source. */
int gb_function_index_file(const gb_names **out, gb_function_index *index, const gb_commit *commit,
                           const char *path, gb_error *err);

/* A name without spaces, template arguments and unnamed namespaces. Start one at {0}. */
typedef struct gb_plain_name {
	gb_buf text;
	size_t own; /* where its last part starts */
	bool is_operator;
} gb_plain_name;

int gb_plain_name_set(gb_plain_name *out, const char *name);

static inline const char *gb_own_name(const gb_plain_name *name)
{
	return gb_buf_text(&name->text) + name->own;
}

/* False for an operator and a destructor. */
bool gb_is_called_by_name(const gb_plain_name *function);

/* Whether the text of a file lacks the last part of the name, even in its comments and strings. */
int gb_function_index_lacks(bool *out, gb_function_index *index, const gb_commit *commit,
                            const char *path, const gb_plain_name *name, gb_error *err);

typedef enum gb_sought {
	GB_SEEK_BODIES,
	GB_SEEK_FUNCTIONS, /* defined or only declared */
	GB_SEEK_CLASSES    /* defined */
} gb_sought;

typedef struct gb_function_query {
	const gb_plain_name *name;
	gb_sought sought;
	/* Without this, either name may lack outer scopes if none fits whole. */
	bool needs_whole_name;
} gb_function_query;

typedef struct gb_found_function {
	const char *path; /* lasts as long as the index, and so do the others */
	const gb_names *names;
	const gb_declaration *declaration;
} gb_found_function;

typedef struct gb_found_functions {
	GB_ARRAY(gb_found_function) list; /* by path and line */
	bool has_whole_name;
	bool is_partial; /* the name stands in a part of a file that could not be read */
} gb_found_functions;

/*
 * Replaces the content of `out`. It looks in the files that had the name in any commit that was
 * learnt, so the answer is complete only if `commit` is one of those.
 */
int gb_function_index_find(gb_found_functions *out, gb_function_index *index,
                           const gb_commit *commit, gb_function_query query, gb_error *err);

/* Whether one of those files differs between the commit and its first parent, which it must have.
 */
int gb_function_index_touches(bool *out, gb_function_index *index, gb_commit *commit,
                              const gb_plain_name *name, gb_error *err);

typedef enum gb_naming_fit {
	GB_NAMES_OTHER,
	GB_NAMES_NAMESAKE, /* with other qualifiers, which may be an alias or a derived class */
	GB_NAMES_IT
} gb_naming_fit;

gb_naming_fit gb_mention_fit(const gb_mention *mention, const gb_plain_name *function);
/* Whether its declaration or body has that name, or a namesake. */
bool gb_function_mentions(const gb_found_function *function, const gb_plain_name *name);

#endif
