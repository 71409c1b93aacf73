/*
 * Which deleted file became which added one. Each is paired at most once, in this order:
 *
 *   1. identical content, the longest common end of the path first;
 *   2. the same base name and nearly the same code;
 *   3. the most alike code, helped by alike names;
 *   4. the same base name and half of the content;
 *   5. the same place in a directory that other files show to have moved.
 *
 * "Code" is what follows the opening comments: in a short header the licence alone is the half
 * that would make git pair two unrelated files.
 *
 * Classes take steps 2 to 5, with their scopes for directories and their bodies for code. A
 * template's instance has no text: it follows its template and its arguments.
 */
#ifndef GB_HISTORY_RENAMES_H
#define GB_HISTORY_RENAMES_H

#include "git/repo.h"

typedef struct gb_candidate {
	const char *path;
	gb_oid blob;
	uint32_t partner;                   /* its index in the other list, or GB_NONE */
	const struct gb_class_place *place; /* of a class in that blob; or NULL */
	bool is_class; /* then `path` is its name; so are all of a pairing, or none */
} gb_candidate;

typedef GB_ARRAY(gb_candidate) gb_candidates;

typedef struct gb_pairing {
	gb_candidates deleted;
	gb_candidates added;
} gb_pairing;

/* Stands for a call from outside any parallel loop, which may then use every core. */
#define GB_ALL_WORKERS GB_NONE

/* Pairs the candidates that have no partner yet. `worker` picks the reader. */
int gb_pairing_solve(gb_pairing *pairing, gb_repo *repo, uint32_t worker, gb_error *err);
void gb_pairing_join(gb_pairing *pairing, uint32_t deleted, uint32_t added);
void gb_pairing_release(gb_pairing *pairing);

static inline bool gb_pairing_is_trivial(const gb_pairing *pairing)
{
	return pairing->deleted.count == 0 || pairing->added.count == 0;
}

#endif
