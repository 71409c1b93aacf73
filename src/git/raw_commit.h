/* The bytes of a commit object, taken apart without copying. */
#ifndef GB_GIT_RAW_COMMIT_H
#define GB_GIT_RAW_COMMIT_H

#include "util/date.h"
#include "util/oid.h"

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
