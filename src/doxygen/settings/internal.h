/* What the two halves of reading settings share: plain values, and paths. */
#ifndef GB_DOXYGEN_SETTINGS_INTERNAL_H
#define GB_DOXYGEN_SETTINGS_INTERNAL_H

#include "doxygen/settings.h"

/* Adds "Doxyfile: NAME: ..." to one of the settings' lists of warnings. */
int gb_settings_warn(gb_strings *list, gb_doxygen_settings *settings, const char *name,
                     const char *format, ...) GB_PRINTF(4, 5);

/* Needs the plain values, and sets the working directory, every path and the patterns. */
int gb_settings_read_paths(gb_doxygen_settings *settings, gb_locator locator,
                           bool exclude_symlinks);

#endif
