/* The results of `drift`. */
#ifndef GB_COMMANDS_DRIFT_OUTPUT_H
#define GB_COMMANDS_DRIFT_OUTPUT_H

#include "commands/drift/drift.h"
#include "output/writer.h"

/* What the text shows on its one screen. */
enum {
	GB_DRIFT_SUMMARY = GB_DRIFT_STEPS | GB_DRIFT_EDGES | GB_DRIFT_REBUILDS | GB_DRIFT_CYCLES
};

int gb_write_drift_text(const gb_writer *writer, const gb_drift *drift, gb_drift_wanted wanted,
                        gb_error *err);
int gb_write_drift_json(const gb_writer *writer, const gb_drift *drift, gb_drift_wanted wanted,
                        gb_error *err);
/* One table, whose first column names the section of each row. */
int gb_write_drift_csv(const gb_writer *writer, const gb_drift *drift, gb_drift_wanted wanted,
                       gb_error *err);

#endif
