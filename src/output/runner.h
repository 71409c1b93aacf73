/*
 * CI runners take orders from a job's output: GitHub's from a line that starts with `::`, and
 * GitHub's, Azure's and TeamCity's from `##[`, `##vso[` and `##teamcity[` anywhere in a line.
 * Only finished text shows where a line starts and what two names form together.
 */
#ifndef GB_OUTPUT_RUNNER_H
#define GB_OUTPUT_RUNNER_H

#include "util/buf.h"

/* Respells each such command as the format of that name allows. Byte-exact formats stay. */
void gb_disarm_runner_commands(gb_buf *text, const char *format);

#endif
