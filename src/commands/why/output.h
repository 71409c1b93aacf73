/* The writers of `why`. */
#ifndef GB_COMMANDS_WHY_OUTPUT_H
#define GB_COMMANDS_WHY_OUTPUT_H

#include "commands/why/why.h"
#include "output/writer.h"

int gb_write_why_text(const gb_writer *writer, const gb_why *why, gb_error *err);
int gb_write_why_json(const gb_writer *writer, const gb_why *why, gb_error *err);

#endif
