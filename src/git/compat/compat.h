/*
 * Workarounds for libgit2. Each says which versions need it, so that it can go once the oldest
 * supported version (1.5) does not. "All" means 1.5 to 1.9.7, the newest that was checked.
 *
 * Two more are part of their callers: git/open.c reads git's variables and finds the working tree,
 * and git/index.c asks git for the index, since no version reads a sparse or split one.
 */
#ifndef GB_GIT_COMPAT_COMPAT_H
#define GB_GIT_COMPAT_COMPAT_H

#include "git/repo.h"
#include "util/buf.h"
#include "util/oid.h"
#include "util/table.h"

#include <git2.h>

/* All versions refuse some extensions that do not change how objects are read. */
bool gb_compat_knows_extension(const char *name);

/*
 * safe.directory. 1.5 knows neither `*` nor a folder's children, and no version takes the setting
 * from `git -c`. `folder` is a real path.
 */
bool gb_compat_is_ours(const char *path);
int gb_compat_is_trusted(bool *out, const char *folder, gb_error *err);

/*
 * The object that a revision's spelling names. After GB_ENOTFOUND the message is only the reason.
 * No version reads reftable or @{push}, and all differ from git on reflogs, dates and searches.
 */
int gb_compat_find_object(gb_oid *out, gb_repo *repo, const char *name, gb_error *err);

typedef struct gb_ref {
	const char *name; /* without the prefix */
	gb_oid id;
} gb_ref;
typedef GB_ARRAY(gb_ref) gb_refs;

/* Appends the refs below `prefix`, which ends in a slash. */
int gb_compat_list_refs(gb_refs *out, gb_arena *names, gb_repo *repo, const char *prefix,
                        gb_error *err);

/* Adds a folder of objects and its alternates. 1.5 loses a relative alternate of an alternate. */
int gb_compat_add_object_folder(gb_table *folders, const char *path);

/*
 * Opens the objects for the reader with that number. All versions need both of its workarounds:
 * threads wait for each other on a shared pack, and a truncated loose object makes a read hang.
 */
int gb_compat_open_objects(git_odb **out, const gb_table *folders, size_t reader, bool is_brief,
                           gb_error *err);
/* Whether `is_brief`, which says that the reader is soon closed, makes a difference. */
bool gb_compat_has_medium_packs(const gb_table *folders);

/* All versions report an object that a partial clone left out like one that is lost. */
bool gb_compat_is_partial_clone(const gb_table *folders);

/* All versions report some failed allocations as errors of zlib or the system. */
bool gb_compat_is_out_of_memory(const git_error *cause);

/*
 * Parses text in git-config syntax. It calls `on_setting` for each setting, then `on_section` for
 * each section with a key that means nothing. They may only fail for lack of memory. Before 1.8
 * only a file can be parsed, and no version lists a section without keys.
 */
typedef struct gb_config_visitor {
	git_config_foreach_cb on_setting;
	git_config_foreach_cb on_section;
	void *context;
} gb_config_visitor;

int gb_compat_parse_config(const gb_config_visitor *visitor, const char *text, size_t size,
                           const char *origin, gb_error *err);
/* The same as a snapshot, for text of our own making: its includes would be followed. */
int gb_compat_open_config(git_config **out, const gb_buf *text, const char *origin, gb_error *err);

/* As gb_repo_remote_url(). In 1.5, git_remote_lookup() leaks when libgit2 is built with PCRE2. */
int gb_compat_remote_url(const char **out, gb_arena *strings, git_config *settings, gb_error *err);

/* Parents that `shallow` or `info/grafts` put in the place of a commit's own. */
typedef struct gb_graft {
	const gb_oid *parents;
	uint32_t parent_count;
	bool shallow;
} gb_graft;

/*
 * The three ways in which a repository overrides its objects. Before 1.7 libgit2 ignores `shallow`
 * and `info/grafts`, and all versions ignore replace refs. Start one at {0}.
 */
typedef struct gb_rewrites {
	gb_table grafted_ids; /* numbers `grafts` */
	GB_ARRAY(gb_graft) grafts;
	gb_table replaced_ids; /* numbers `replacements` */
	GB_ARRAY(gb_oid) replacements;
	bool shallow;
	gb_arena arena;
} gb_rewrites;

int gb_rewrites_load(gb_rewrites *out, gb_repo *repo, gb_error *err);
void gb_rewrites_release(gb_rewrites *rewrites);

/* NULL if the commit keeps its own parents. */
const gb_graft *gb_rewrites_graft(const gb_rewrites *rewrites, const gb_oid *commit);

/* The object to read in the place of `id`, or `id`. */
const gb_oid *gb_rewrites_replacement(const gb_rewrites *rewrites, const gb_oid *id);

/*
 * .mailmap as git reads it. All versions of libgit2's compare names and addresses by case, and 1.5
 * drops a line with anything after its last address, so some people would appear under two names.
 */
typedef struct gb_mailmap gb_mailmap;

/* The working tree's .mailmap, then mailmap.blob (HEAD's in a bare repository), then mailmap.file.
 */
int gb_mailmap_load(gb_mailmap **out, gb_repo *repo, gb_error *err);

/* Accepts NULL. */
void gb_mailmap_free(gb_mailmap *map);

/* Replaces *name and *email where the map has others. Those live as long as the map. */
int gb_mailmap_resolve(const char **name, const char **email, gb_mailmap *map);

#endif
