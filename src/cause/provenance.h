/* Which sources a commit's documentation was generated from. */
#ifndef GB_CAUSE_PROVENANCE_H
#define GB_CAUSE_PROVENANCE_H

#include "git/commit.h"

typedef struct gb_provenance {
	gb_commit *sources; /* NULL if they are not found */
	gb_oid absent;      /* a commit that the message names and the repository lacks; or zero */
} gb_provenance;

/* The commit or tag that the message of `docs` names, or `docs` itself if it holds sources. */
int gb_provenance_of(gb_provenance *out, gb_repo *repo, gb_commit *docs, gb_error *err);

/*
 * The newest commit at or before `docs` that changed an include or directory graph, or that is a
 * deploy of another commit. NULL if `docs` is NULL.
 */
int gb_last_regeneration(gb_commit **out, gb_repo *repo, gb_commit *docs, gb_error *err);

/* The commit of the tag that a component of `folder` is named after, or NULL. */
int gb_release_of_folder(gb_commit **out, gb_repo *repo, const char *folder, gb_error *err);

int gb_is_ancestor(bool *out, gb_repo *repo, gb_commit *ancestor, gb_commit *descendant,
                   gb_error *err);

/* The sources of the last regeneration at or before `docs`. NULL if either is not known. */
int gb_generated_from(gb_commit **out, gb_repo *repo, gb_commit *docs, gb_error *err);

#endif
