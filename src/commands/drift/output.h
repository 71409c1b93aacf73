/* The results of `drift`. */
#ifndef GB_COMMANDS_DRIFT_OUTPUT_H
#define GB_COMMANDS_DRIFT_OUTPUT_H

#include "commands/drift/drift.h"
#include "output/doubts.h"
#include "output/writer.h"

enum {
	GB_DRIFT_TREND = 1U << 0,
	GB_DRIFT_JUMPS = 1U << 1,
	GB_DRIFT_HEADERS = 1U << 2,
	GB_DRIFT_EDGES = 1U << 3,
	GB_DRIFT_CYCLES = 1U << 4,
	GB_DRIFT_EVERYTHING = (1U << 5) - 1
};

typedef struct gb_drift_view {
	unsigned sections;
	size_t top; /* how many entries of each list the text shows */
} gb_drift_view;

int gb_write_drift_text(const gb_writer *writer, const gb_drift *drift, gb_drift_view view,
                        gb_error *err);
int gb_write_drift_json(const gb_writer *writer, const gb_drift *drift, gb_drift_view view,
                        gb_error *err);
/* One table, whose first column names the section of each row. */
int gb_write_drift_csv(const gb_writer *writer, const gb_drift *drift, gb_drift_view view,
                       gb_error *err);

/* Notes what the figures rest on: all that the selected files reach at the tip, and the jumps. */
int gb_drift_note_doubts(gb_doubts *doubts, const gb_drift *drift, const gb_pathspec *paths);

#endif
