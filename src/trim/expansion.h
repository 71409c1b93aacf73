/*
 * A weight counts a file's code as it is written. That will do for a project, but one removal may
 * save a single header whose macros stand for much more code, or for none.
 */
#ifndef GB_TRIM_EXPANSION_H
#define GB_TRIM_EXPANSION_H

#include "source/preprocess/condition.h"
#include "trim/project.h"

/* Set the first two, and start the rest at zero. The options must be for weighing. */
typedef struct gb_expansion {
	const gb_trim_project *project;
	const gb_source_options *options;

	GB_ARRAY(struct gb_expanded_file) files;
	GB_ARRAY(struct gb_expansion_frame) frames;
	gb_macros macros;
	gb_evaluator evaluator;
	gb_scanner scanner;
	gb_arena scans;
} gb_expansion;

/*
 * The bytes that macros add to the file's own code when it is compiled by itself, as it was before
 * any change. It may be negative. Of the macros of outside headers, it knows only `assert`.
 */
int gb_expansion_growth(int64_t *out, gb_expansion *self, uint32_t file, gb_weighed_as language,
                        gb_error *err);
void gb_expansion_release(gb_expansion *self);

#endif
