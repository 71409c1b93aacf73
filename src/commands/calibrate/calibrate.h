/* Measuring a compiler and its headers into a toolchain profile. */
#ifndef GB_COMMANDS_CALIBRATE_CALIBRATE_H
#define GB_COMMANDS_CALIBRATE_CALIBRATE_H

#include "commands/calibrate/compiler.h"
#include "commands/calibrate/headers.h"
#include "util/runtime.h"

typedef struct gb_calibration {
	gb_compiler compiler;
	gb_wanted_headers headers;
	gb_header_reading *readings; /* for each header, one in each language */
} gb_calibration;

/* `graph` is the project's, or NULL. Release `out` also after a failure. */
int gb_calibrate(gb_calibration *out, const char *command, const gb_graph *graph,
                 const gb_runtime *runtime, gb_error *err);
void gb_calibration_release(gb_calibration *calibration);

static inline const gb_header_reading *gb_calibration_reading(const gb_calibration *calibration,
                                                              size_t header, gb_weighed_as language)
{
	return &calibration->readings[header * GB_WEIGHED_LANGUAGES + language];
}

/* Counts and names the project's headers that stay unweighed. */
int gb_calibration_warn(const gb_calibration *calibration, const gb_runtime *runtime);

#endif
