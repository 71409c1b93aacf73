/* The options of the commands that stand in for Doxygen. */
#ifndef GB_CLI_DOXYGEN_OPTIONS_H
#define GB_CLI_DOXYGEN_OPTIONS_H

#include "cli/command.h"
#include "session/doxygen_setup.h"

/* Entries for a list of options. */
#define CLI_DOXYGEN_VERSION_OPTION                                                                 \
	{                                                                                              \
		"doxygen-version", 0, "VERSION", "follow this Doxygen's rules, names and look",            \
		    GB_KEY_DOXYGEN_VERSION                                                                 \
	}
#define CLI_DOXYGEN_DIR_OPTION                                                                     \
	{                                                                                              \
		"doxygen-dir", 0, "DIR", "the folder that Doxygen is run in, if the guess is wrong",       \
		    GB_KEY_DOXYGEN_DIRECTORY                                                               \
	}

/* Reads those two and --doxyfile. */
int cli_read_doxygen_request(gb_doxygen_request *out, cli_invocation *call, gb_error *err);

#endif
