/* Writing a calibration in the stored form that source/toolchain.h reads. */
#ifndef GB_COMMANDS_CALIBRATE_PROFILE_H
#define GB_COMMANDS_CALIBRATE_PROFILE_H

#include "commands/calibrate/calibrate.h"

int gb_write_profile(gb_buf *out, const gb_calibration *calibration);

#endif
