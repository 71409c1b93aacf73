/* The result of `verify`. */
#ifndef GB_COMMANDS_VERIFY_OUTPUT_H
#define GB_COMMANDS_VERIFY_OUTPUT_H

#include "commands/verify/verify.h"
#include "output/writer.h"

/* Without `all`, long lists are cut to fit a screen or two. */
int gb_write_verification(const gb_writer *writer, const gb_verification *result, bool all,
                          gb_error *err);
int gb_write_verification_json(const gb_writer *writer, const gb_verification *result,
                               gb_error *err);

#endif
