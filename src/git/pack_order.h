/*
 * The order in which many objects are read quickest. A pack stores most objects as deltas of one
 * that lies before them, and libgit2 keeps the bases that it met on the way to an object, but not
 * that object. So from the back of the pack each is unpacked once, and from the front twice. In any
 * other order the small cache has lost the base, and a whole chain is unpacked for each object.
 *
 * libgit2 does not say where an object lies, so that is looked up in the packs' index files. It is
 * only a hint: objects are still found and read by libgit2.
 */
#ifndef GB_GIT_PACK_ORDER_H
#define GB_GIT_PACK_ORDER_H

#include "git/repo.h"

typedef GB_ARRAY(gb_oid) gb_oids;

/*
 * Read objects by rising rank. It is 0 for one in no pack. Any thread may ask, once the
 * repository's own has called a function of this file.
 */
uint64_t gb_object_rank(gb_repo *repo, const gb_oid *id);

/*
 * Whether the versions of each path are better read together, and by rank only among themselves.
 * git makes them deltas of each other, but may store them far apart. git fast-import does neither.
 */
bool gb_packs_go_by_path(gb_repo *repo);

/* These three are about the largest pack. The offset is 0 for an object that is not in it. */
uint64_t gb_pack_offset(gb_repo *repo, const gb_oid *id);
size_t gb_pack_object_count(gb_repo *repo);
/* Appends the commits that start in these bytes, in their order there. Deltas may be left out. */
int gb_pack_list_commits(gb_oids *out, gb_repo *repo, uint64_t start, size_t size);

/* Where the bytes of an index file of version 2 put the object; 0 if they do not say. */
uint64_t gb_pack_index_find(const uint8_t *bytes, size_t size, const gb_oid *id);

#endif
