/* From the paths that graphs display, stripped or of another machine, back to the repository's. */
#ifndef GB_DOXYGEN_DISPLAY_PATHS_H
#define GB_DOXYGEN_DISPLAY_PATHS_H

#include "doxygen/settings.h"

/* The first reading of `display` that `exists` accepts, or NULL. It may point into `storage`. */
const char *gb_path_of_display(gb_buf *storage, const gb_doxygen_settings *settings,
                               const char *display, bool (*exists)(const void *, const char *),
                               const void *context);

#endif
