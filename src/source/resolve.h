/* Which file an include means. The answer depends only on the present paths of the index. */
#ifndef GB_SOURCE_RESOLVE_H
#define GB_SOURCE_RESOLVE_H

#include "source/flags.h"
#include "source/index.h"
#include "source/options.h"
#include "source/resolve/namesakes.h"

typedef struct gb_include {
	uint32_t includer;
	const char *spelling;
	unsigned flags;               /* GB_INCLUDE_ */
	const gb_search_path *search; /* comes before the options' own; or NULL */
} gb_include;

typedef struct gb_resolution {
	uint32_t node;     /* the edge's end: a file or a <spelling> */
	uint32_t file;     /* whose macros the includer gains, or GB_NONE */
	uint32_t key;      /* the answer holds until a path with this key comes or goes, */
	bool watches_all;  /* or, if this is set, until any path does */
	bool is_sheltered; /* then `key` is scoped; see gb_path_may_unshelter() */
	uint32_t wide_key; /* if so, that of the bare name */
	uint32_t searched; /* how many of the search path's directories it rests on; GB_NONE: on all */
	bool via_link;     /* a path that was tried crosses one */
	bool is_placed; /* it was found in a folder that is searched, and not chosen among namesakes */
	bool ambiguous;
	bool guessed;   /* `node` was chosen among several files that fit */
	bool generated; /* by the build, from a template in the repository; `node` is a <spelling> */
	bool exists;    /* in the repository, if only as an excluded file */
} gb_resolution;

/* It holds while the tree has no detour, and the bucket of its key has that version. */
typedef struct gb_doxygen_answer {
	gb_resolution resolution;
	uint32_t version;
	bool is_kept;
} gb_doxygen_answer;

/* Set `index` and `options`, and start the rest at zero. */
typedef struct gb_resolver {
	gb_index *index;
	const gb_source_options *options;
	gb_ids candidates; /* in no order: the files that fit an ambiguous or guessed answer, or the
	                      templates of a generated one */
	gb_namesakes namesakes;
	gb_table above_shelters;             /* the folders above the scope of any sheltered answer */
	gb_table questions;                  /* to Doxygen: a spelling and a folder */
	GB_ARRAY(gb_doxygen_answer) answers; /* numbered by those */
	gb_buf spelling;                     /* with forward slashes */
	gb_buf tail;                         /* the spelling without `.` and `..` */
	gb_buf path;
} gb_resolver;

int gb_resolve(gb_resolution *out, gb_resolver *resolver, const gb_include *include);

/* Whether the two begin with the same `searched` directories, and so give the same answer. */
bool gb_searches_agree(const gb_search_path *a, const gb_search_path *b, uint32_t searched);

/*
 * For an answer that `is_placed`: whether a path with its key can change it by coming or going.
 */
bool gb_path_may_displace(const gb_resolver *resolver, uint32_t path, uint32_t includer,
                          const gb_search_path *search);
/*
 * A Bloom filter for the same question, since a name like config.h has thousands of such answers:
 * the path can displace one only if that has all the bits of either of the path's two.
 */
uint64_t gb_placed_folders(const gb_resolver *resolver, uint32_t includer,
                           const gb_search_path *search);
void gb_displaced_folders(uint64_t out[2], const gb_resolver *resolver, uint32_t path);

/*
 * A sheltered answer is a namesake so near that few paths outside its scope can change it. This
 * says, for all such answers at once, whether a path that came or went is one of those.
 */
bool gb_path_may_unshelter(const gb_resolver *resolver, uint32_t path);

/* Whether a link or submodule there can meet an include that does not spell its name. */
bool gb_folder_may_be_searched(const gb_resolver *resolver, const char *folder);

void gb_resolver_release(gb_resolver *resolver);

/*
 * The two dialects, for gb_resolve(). For what is external they leave `node` at GB_NONE, and may
 * put a better name for it in `spelling`.
 */
int gb_resolve_like_compiler(gb_resolution *out, gb_resolver *resolver, const gb_include *include);
int gb_resolve_like_doxygen(gb_resolution *out, gb_resolver *resolver, const gb_include *include);

#endif
