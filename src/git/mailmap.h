/*
 * .mailmap as git reads it. libgit2's own minds the case of names and addresses and drops a line
 * with anything after its last address, so it credits some people under two names.
 */
#ifndef GB_GIT_MAILMAP_H
#define GB_GIT_MAILMAP_H

#include "git/repo.h"

typedef struct gb_mailmap gb_mailmap;

/* The working tree's .mailmap, then mailmap.blob (HEAD's in a bare repository), then mailmap.file.
 */
int gb_mailmap_load(gb_mailmap **out, gb_repo *repo, gb_error *err);
/* Accepts NULL. */
void gb_mailmap_free(gb_mailmap *map);

/* Replaces *name and *email where the map has others. Those live as long as the map. */
int gb_mailmap_resolve(const char **name, const char **email, gb_mailmap *map);

#endif
