/* What one header of one release provides: in any configuration, and in a default build. */
#ifndef GB_COMMANDS_NOTES_PROVISION_H
#define GB_COMMANDS_NOTES_PROVISION_H

#include "commands/notes/release_pair.h"
#include "source/live_graph/default_build.h"
#include "source/sources.h"
#include "source/standard_names.h"

typedef struct gb_header_provision {
	/* Each starts with the header. */
	gb_reach ever;
	gb_reach maybe; /* also where the preprocessor cannot know whether a default build does */
	gb_reach sure;

	const gb_release_side *side;
	gb_sources *sources;
	gb_reach doubtful;       /* the files that reach a condition */
	gb_default_build *build; /* NULL until one of those is asked about */
	bool is_walked;
	gb_weighed_as language;
	int64_t lead_of_c;
	uint32_t stamp;     /* of the header in hand */
	uint32_t *taken[2]; /* by edge: the last stamp that took it at all, and that surely did */
	gb_ids starts;
	uint32_t part_stamp; /* `stamp`, once `parts` is marked */
	gb_ids parts;        /* by part of the toolchain: the last stamp that brought it */
} gb_header_provision;

/* `out` must not move. Release it also after a failure. */
int gb_header_provision_open(gb_header_provision *out, const gb_release_side *side,
                             gb_sources *sources);
void gb_header_provision_release(gb_header_provision *self);

int gb_header_provision_run(gb_header_provision *self, uint32_t header, gb_error *err);

/* Whether macros may decide what the file provides. */
bool gb_header_provision_has_conditions(const gb_header_provision *self, uint32_t file);

/* Whether the standard or the toolchain brings the standard header with those that it provides. */
int gb_header_provision_brings(bool *out, gb_header_provision *self,
                               const gb_standard_names *standard, const char *header);

#endif
