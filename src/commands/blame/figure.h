/* The picture on a blame page. Its boxes and arrows lead to the lines that draw them. */
#ifndef GB_COMMANDS_BLAME_FIGURE_H
#define GB_COMMANDS_BLAME_FIGURE_H

#include "commands/blame/output.h"

/* The file has meanings and a picture. */
int gb_write_blame_figure(const gb_writer *writer, const gb_blame_section *section, gb_error *err);

#endif
