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
	gb_repo *repo;  /* whose table it is in */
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
/*
 * Moves a loaded commit along its first parents to the newest one up to that time, or to the root.
 * That is what its branch was then: a commit that was merged later was not on it yet.
 */
int gb_commit_go_back(gb_commit **commit, int64_t time, gb_error *err);
/* Loads the commit and sets its `details`. One of another repository gets that one's mailmap. */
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

typedef struct gb_queued_commit {
	gb_commit *commit;
	uint64_t arrival;
} gb_queued_commit;

/* Loaded commits, newest first and otherwise in order of arrival. Start one at {0}. */
typedef struct gb_commit_queue {
	GB_ARRAY(gb_queued_commit) heap;
	uint64_t arrivals;
} gb_commit_queue;

int gb_commit_queue_push(gb_commit_queue *queue, gb_commit *commit);
/* NULL when empty. */
gb_commit *gb_commit_queue_pop(gb_commit_queue *queue);
void gb_commit_queue_release(gb_commit_queue *queue);

/* The bytes of a commit object, taken apart without copying. */
typedef struct gb_raw_text {
	const char *bytes;
	size_t size;
} gb_raw_text;

typedef struct gb_raw_person {
	gb_raw_text name;
	gb_raw_text email;
	gb_date date;
} gb_raw_person;

typedef struct gb_raw_commit {
	gb_oid tree;
	uint32_t parent_count;
	const char *parent_lines;
	gb_raw_person author;
	gb_raw_person committer;
	gb_raw_text encoding;
	gb_raw_text message;
} gb_raw_commit;

/* False if the tree or a parent is malformed. Odd people and dates come out empty, as in git. */
bool gb_raw_commit_parse(gb_raw_commit *out, const char *bytes, size_t size);
gb_oid gb_raw_commit_parent(const gb_raw_commit *commit, uint32_t number);

#endif
