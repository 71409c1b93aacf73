/* What the pictures of all kinds of planned graph share. */
#ifndef GB_DOXYGEN_PLAN_PICTURES_H
#define GB_DOXYGEN_PLAN_PICTURES_H

#include "doxygen/settings.h"
#include "draw/layout_input.h"

/* Empties the picture, and gives it the look and the font. */
void gb_plan_start_picture(gb_layout_input *picture, const gb_doxygen_settings *settings);
int gb_plan_link(gb_anchor *anchor, gb_layout_input *picture, const gb_doxygen_settings *settings,
                 const char *page);

#endif
