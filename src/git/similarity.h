/*
 * How similar two files are, measured as git does when it looks for renames. A file is cut into
 * spans that end at a newline or after 64 bytes; the score is the share of the larger file that
 * lies in spans common to both, in any order. The lines "one two six" (12 bytes with their
 * newlines) and "two one seven ten" (18) share 8 bytes: 44%, too little for a rename. Any thread
 * may call this.
 */
#ifndef GB_GIT_SIMILARITY_H
#define GB_GIT_SIMILARITY_H

#include "util/array.h"

enum {
	GB_SCORE_FULL = 60000,
	GB_SCORE_RENAME = GB_SCORE_FULL / 2, /* the least for a rename */
	GB_SCORE_NAMESAKE =
	    GB_SCORE_FULL * 3 / 4, /* the only source with that base name wins at once */
};

typedef struct gb_hashed_span {
	uint32_t hash;
	uint32_t bytes; /* in all spans with this hash */
} gb_hashed_span;

/* {0} is the signature of an empty file, which scores 0 against anything. */
typedef struct gb_signature {
	gb_hashed_span *spans; /* by hash */
	uint32_t span_count;
	uint32_t size; /* of the file */
} gb_signature;

/* `size` is at most GB_MAX_FILE_SIZE. Does not borrow from `bytes`. */
int gb_signature_make(gb_signature *out, const char *bytes, size_t size);
void gb_signature_release(gb_signature *signature);

/* False if one is more than twice the other: such files score 0 and need not be read. */
bool gb_sizes_comparable(size_t a, size_t b);

/* 0 to GB_SCORE_FULL. */
uint32_t gb_similarity(const gb_signature *a, const gb_signature *b);

/* Many sources, arranged so that scoring a file costs only the spans that it shares with them. */
typedef struct gb_similarity_index {
	struct gb_posting *postings; /* grouped by bucket */
	uint32_t *bucket_start;
	uint32_t bucket_mask;
	uint32_t *sizes;
	size_t source_count;
} gb_similarity_index;

/* Does not borrow from `sources`. */
int gb_similarity_index_build(gb_similarity_index *out, const gb_signature *sources, size_t count);
/* Sets scores[i] to gb_similarity(&sources[i], target) for every source. */
void gb_similarity_index_score(uint32_t *scores, const gb_similarity_index *index,
                               const gb_signature *target);
void gb_similarity_index_release(gb_similarity_index *index);

#endif
