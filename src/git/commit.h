/*
 * The commit table. Each commit exists once, for as long as the repository does, so pointers can be
 * compared. Parents follow grafts, replace refs and the cut of a shallow clone.
 */
#ifndef GB_GIT_COMMIT_H
#define GB_GIT_COMMIT_H

#include "git/repo.h"
#include "util/date.h"
#include "util/oid.h"

typedef struct gb_person {
	const char *name; /* UTF-8, after .mailmap; may be empty */
	const char *email;
	gb_date date;
} gb_person;

typedef struct gb_commit_details {
	gb_person author;
	gb_person committer;
	const char *subject;
	const char *message;
} gb_commit_details;

typedef struct gb_commit {
	gb_oid id;
	uint32_t index; /* 0, 1, 2... below gb_commit_count(), for side tables */
	bool loaded;    /* only then are the rest set */
	bool boundary;  /* at the cut of a shallow clone: its parents are unknown, not absent */
	uint32_t parent_count;
	struct gb_commit **parents; /* not necessarily loaded */
	gb_oid tree;
	int64_t time;                     /* the committer's */
	const gb_commit_details *details; /* NULL until described */
} gb_commit;

typedef GB_ARRAY(gb_commit *) gb_commits;

/* Gives a loaded commit. */
int gb_commit_lookup(gb_commit **out, gb_repo *repo, const gb_oid *id, gb_error *err);
int gb_commit_load(gb_commit *commit, gb_repo *repo, gb_error *err);
/* Gives the loaded parent, or NULL if there are not that many. */
int gb_commit_parent(gb_commit **out, gb_commit *commit, uint32_t number, gb_repo *repo,
                     gb_error *err);
/* Loads the commit and sets its `details`. */
int gb_commit_describe(gb_commit *commit, gb_repo *repo, gb_error *err);
uint32_t gb_commit_count(const gb_repo *repo);

static inline gb_commit *gb_first_parent(const gb_commit *commit)
{
	return commit->parent_count > 0 ? commit->parents[0] : NULL;
}

/* How many of a loaded commit's parents a walk goes to. */
static inline uint32_t gb_followed_parents(const gb_commit *commit, bool first_parent)
{
	return first_parent ? GB_MIN(commit->parent_count, 1) : commit->parent_count;
}

#endif
