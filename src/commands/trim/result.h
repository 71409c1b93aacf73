/* What `trim` found, and its writers. */
#ifndef GB_COMMANDS_TRIM_RESULT_H
#define GB_COMMANDS_TRIM_RESULT_H

#include "commands/trim/edits.h"
#include "output/writer.h"

typedef struct gb_trim_result {
	const gb_trim_project *project;
	gb_commit *commit;
	gb_trim_plan plan;
	gb_edits edits;
	bool shows_doubtful;
	size_t most_shown; /* removals in the text */
	gb_arena strings;
} gb_trim_result;

int gb_write_trim_text(const gb_writer *writer, const gb_trim_result *result, gb_error *err);
int gb_write_trim_json(const gb_writer *writer, const gb_trim_result *result, gb_error *err);
/* For `git apply`, at the root of the repository. */
int gb_write_trim_patch(const gb_writer *writer, const gb_trim_result *result, gb_error *err);

#endif
