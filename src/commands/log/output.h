/* The results of `log`. Each walks the log and writes it as it goes, noting its edges in `doubts`.
 */
#ifndef GB_COMMANDS_LOG_OUTPUT_H
#define GB_COMMANDS_LOG_OUTPUT_H

#include "history/log.h"
#include "output/doubts.h"
#include "output/writer.h"

/* Unless `all` is set, a large commit shows only the first of its changes. */
int gb_write_log_text(const gb_writer *writer, gb_doubts *doubts, gb_timeline *timeline,
                      const gb_log_options *options, bool all, gb_error *err);
int gb_write_log_json(const gb_writer *writer, gb_doubts *doubts, gb_timeline *timeline,
                      const gb_log_options *options, gb_error *err);

#endif
