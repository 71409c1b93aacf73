/*
 * The last resort for an include that no search folder holds: a choice among all paths that end in
 * its spelling, by what the names of their folders say. namesakes.c has the rules.
 */
#ifndef GB_SOURCE_RESOLVE_NAMESAKES_H
#define GB_SOURCE_RESOLVE_NAMESAKES_H

#include "source/index.h"
#include "source/resolve/folder_kinds.h"

typedef struct gb_namesake_query {
	uint32_t includer;
	const char *tail; /* the spelling without `.` and `..` */
	uint32_t key;     /* of that */
	bool angled;
	bool any_case;
} gb_namesake_query;

typedef struct gb_choice {
	uint32_t file; /* or GB_NONE */
	bool ambiguous;
	bool guessed;
	bool generated;
	bool
	    is_within_project; /* the file or template, and the includer, are in one vendored project */
	/*
	 * Or 0: the length of the includer's folder outside which a new file changes nothing, unless
	 * gb_namesake_may_win() says so.
	 */
	uint16_t scope;
	bool via_link; /* these two tell of every path that was tried, as in gb_path_target */
	bool via_file_link;
} gb_choice;

/* Start one at {0}. It remembers each choice for the other files of the includer's folder. */
typedef struct gb_namesakes {
	gb_table questions;
	GB_ARRAY(struct gb_known_choice) answers; /* numbered by `questions` */
	gb_table lists;                           /* of candidates, which many answers share */
	GB_ARRAY(struct gb_namesake) fitting;
	gb_buf text;
	const char *last_includer; /* a file's includes come together */
	bool last_is_client;
	bool judges_all; /* even those that cannot win, which gives the same answers more slowly */
} gb_namesakes;

/* Replaces the content of `candidates`. */
int gb_namesakes_choose(gb_choice *out, gb_ids *candidates, gb_namesakes *self, gb_index *index,
                        const gb_namesake_query *query);
void gb_namesakes_release(gb_namesakes *self);

/* `above` holds the folders above the scopes of all choices that are in question. */
bool gb_namesake_may_win(const char *path, const gb_table *above);

#endif
