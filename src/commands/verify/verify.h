/* Whether the committed graphs are true to the sources. */
#ifndef GB_COMMANDS_VERIFY_VERIFY_H
#define GB_COMMANDS_VERIFY_VERIFY_H

#include "commands/verify/findings.h"
#include "graph/pattern.h"

typedef struct gb_verify_options {
	gb_commit *docs;               /* may be pending */
	gb_cause_options origin;       /* which sources and Doxyfile */
	const char *working_directory; /* Doxygen's; NULL to work it out */
	gb_doxygen_version version;    /* 0: from the committed output, else from the Doxyfile */
	const gb_pathspec *paths;      /* which graph files; NULL for all */
	const struct gb_source_options *source_options; /* -I, -D and --exclude; or NULL */
} gb_verify_options;

/* GB_ENOTFOUND if there is no committed graph or no source. Release `out` also after a failure. */
int gb_verify(gb_verification *out, gb_repo *repo, const gb_verify_options *options, gb_error *err);

#endif
