/*
 * What git knows of a working tree, asked of git itself: libgit2 reads few of the index's formats,
 * and differs on what is ignored. git is kept from writing, fetching and running other programs.
 */
#ifndef GB_GIT_INDEX_H
#define GB_GIT_INDEX_H

#include "git/repo.h"
#include "util/buf.h"

/* What a file on disk looked like. The index cuts the size and the seconds to 32 bits. */
typedef struct gb_file_stamp {
	uint64_t modified_ns;
	uint64_t changed_ns;
	uint32_t size;
} gb_file_stamp;

typedef struct gb_index_entry {
	const char *path; /* ends in a slash for a folder that a sparse index holds whole */
	uint32_t mode;
	gb_oid id;
	gb_file_stamp stamp; /* when the file had `id`; zero if that is not known */
	bool conflicted;
	bool intent_to_add;
	bool skip_worktree;
	bool assume_unchanged;
} gb_index_entry;

/* The index that git would use, which in a hook may be a temporary one. */
int gb_index_path(const char **out, gb_repo *repo);

/* Each replaces `out` with git's answer. This one is for gb_index_next(). */
int gb_index_list(gb_buf *out, gb_repo *repo, gb_error *err);
/* Paths that end in NUL. Another repository is one path with a final slash. */
int gb_index_list_untracked(gb_buf *out, gb_repo *repo, gb_error *err);
/* For gb_attributes_next(), in the order of `paths`, each of which ends in NUL. */
int gb_index_list_attributes(gb_buf *out, gb_repo *repo, const gb_buf *paths, gb_error *err);

/* The rest of an answer. A NUL must stand at `end`. */
typedef struct gb_records {
	const char *at;
	const char *end;
} gb_records;

static inline gb_records gb_records_of(const gb_buf *answer)
{
	return (gb_records){gb_buf_text(answer), gb_buf_text(answer) + answer->size};
}

/* The text up to the next NUL, or NULL at the end. */
const char *gb_records_next(gb_records *listing);

/* 1 at an entry, 0 at the end, GB_EGIT if the answer is malformed. */
int gb_index_next(gb_index_entry *out, gb_records *listing, gb_error *err);

/* The attributes that change a file on its way in: "set", "unset", "unspecified" or a value. */
typedef struct gb_attributes {
	const char *filter;
	const char *encoding;
	const char *text;
	const char *crlf;
	const char *eol;
	const char *ident;
} gb_attributes;

int gb_attributes_next(gb_attributes *out, gb_records *listing, gb_error *err);

/* Whether a boolean of git's configuration is on. */
bool gb_git_flag(const gb_repo *repo, const char *key, bool otherwise);

#endif
