/* The writers of `why`. */
#ifndef GB_OUTPUT_WHY_H
#define GB_OUTPUT_WHY_H

#include "audit/why.h"
#include "output/writer.h"

int gb_write_why_text(const gb_writer *writer, const gb_why *why, gb_error *err);
int gb_write_why_json(const gb_writer *writer, const gb_why *why, gb_error *err);

#endif
