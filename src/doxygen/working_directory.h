/* Where Doxygen was started, which a Doxyfile's paths depend on and do not record. */
#ifndef GB_DOXYGEN_WORKING_DIRECTORY_H
#define GB_DOXYGEN_WORKING_DIRECTORY_H

#include "doxygen/settings.h"

/* Sets `working_directory` to the folder from which the paths make most sense, if any do. */
int gb_choose_working_directory(gb_doxygen_settings *settings, gb_locator locator);

#endif
