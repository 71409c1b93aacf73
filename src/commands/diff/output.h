/* The results of `diff`. */
#ifndef GB_COMMANDS_DIFF_OUTPUT_H
#define GB_COMMANDS_DIFF_OUTPUT_H

#include "commands/diff/diff.h"
#include "output/doubts.h"
#include "output/writer.h"

typedef struct gb_diff_view {
	const gb_diff_result *difference;
	const char *title; /* such as "v1..v2" */
	bool all;          /* every edge also of a large difference, instead of a digest */
	bool has_paths;    /* the user picked files */
} gb_diff_view;

/* Notes the changed edges or, of directories cut to `depth`, the includes behind them. */
int gb_diff_note_doubts(gb_doubts *doubts, const gb_diff_result *difference, uint32_t depth);

int gb_write_diff_text(const gb_writer *writer, const gb_diff_view *view, gb_error *err);
int gb_write_diff_markdown(const gb_writer *writer, const gb_diff_view *view, gb_error *err);
int gb_write_diff_json(const gb_writer *writer, const gb_diff_view *view, gb_error *err);

#endif
