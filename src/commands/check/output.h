/* The writers of `check`. */
#ifndef GB_COMMANDS_CHECK_OUTPUT_H
#define GB_COMMANDS_CHECK_OUTPUT_H

#include "commands/check/check.h"
#include "output/writer.h"

/* Leaves the warnings out: they belong on standard error. */
int gb_write_check_text(const gb_writer *writer, const gb_check_result *result, gb_error *err);
int gb_write_check_json(const gb_writer *writer, const gb_check_result *result, gb_error *err);
int gb_write_check_markdown(const gb_writer *writer, const gb_check_result *result, gb_error *err);
int gb_write_check_sarif(const gb_writer *writer, const gb_check_result *result, gb_error *err);
/* GitHub Actions' workflow commands, which become annotations. */
int gb_write_check_github(const gb_writer *writer, const gb_check_result *result, gb_error *err);

#endif
