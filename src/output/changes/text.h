/* The terminal text that `diff` and `log` share. */
#ifndef GB_OUTPUT_CHANGES_TEXT_H
#define GB_OUTPUT_CHANGES_TEXT_H

#include "output/changes/groups.h"
#include "output/writer.h"

typedef struct gb_text_layout {
	const gb_writer *writer;
	int indent;
	bool with_commits;
	const char *no_commit; /* what to say in the place of a commit that is NULL; or NULL */
} gb_text_layout;

/* The file's name, then a line for each of its first `most` edges. */
int gb_write_group(const gb_text_layout *layout, const gb_group *group, size_t most, gb_error *err);

/* A line for each rename. Past `most` of them, moves are folded and the largest are shown. */
int gb_write_renames(const gb_text_layout *layout, const gb_renames *renames, size_t most);

void gb_write_unknown(const gb_text_layout *layout, const gb_strings *unknown);

/* "and N more", if `count` is above `shown`. */
void gb_write_more(const gb_text_layout *layout, size_t count, size_t shown);

#endif
