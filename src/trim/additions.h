/* The state of one removal, and how a file gets an include within it. */
#ifndef GB_TRIM_ADDITIONS_H
#define GB_TRIM_ADDITIONS_H

#include "trim/needs.h"

/* Set the first four, and start the rest at zero. One serves many removals in turn. */
typedef struct gb_losses {
	const gb_symbols *symbols;
	gb_trim_project *project;
	gb_needs *needs;
	bool weighs_doubtful; /* else a doubt ends the search */

	gb_removal *removal;
	bool is_used;
	uint32_t wrapped; /* a file whose wrapped include the loss has passed, or GB_NONE */
	uint32_t from;
	uint32_t to;
	gb_trim_edge removed;
	gb_node_set affected; /* the files that read less of it, or later */
	gb_node_set queued;   /* `previous` has the place in `queue` of those that still wait */
	gb_ids queue;
	gb_ids waiting; /* a heap of their components */
	gb_reading firm;
	gb_reading read_now; /* all that the file in hand may read */
	gb_reading other;
	gb_node_set lost;  /* what the removed include brought, and may no longer come in time */
	gb_ids safe_after; /* by lost file: the line from which on it comes anyway, or GB_NONE */
	gb_ids pending;
	gb_need_list relied_on; /* by the header that is about to be added */
	gb_ids pinned;          /* a file for each need that the removal pinned */
	gb_node_set firmly_brought;
} gb_losses;

/* The file in hand, and its include through which the loss comes. */
typedef struct gb_loss_place {
	uint32_t file;
	gb_trim_edge carrier;
	bool is_firm; /* the carrier brought the removed header in every configuration that takes it */
} gb_loss_place;

static inline gb_trim_file *gb_losses_file(const gb_losses *self, uint32_t file)
{
	return &self->project->files[file];
}

static inline bool gb_is_lost_at(const gb_losses *self, uint32_t file, uint32_t line)
{
	return self->lost.has.items[file] && self->safe_after.items[file] >= line;
}

/* The first doubt stays. */
void gb_losses_doubt(gb_losses *self, gb_trim_doubt kind, uint32_t file, const char *name);
/* A lost header that is read elsewhere instead may mean something else there. */
void gb_losses_check_route(gb_losses *self, uint32_t header);
bool gb_is_ordinary_header(const gb_losses *self, uint32_t node);
/* `carrier` may be NULL. Unless `must_be_beside`, it goes among the includes at the top if it can.
 */
int gb_losses_add(gb_losses *self, uint32_t from, uint32_t to, const gb_need *need,
                  const gb_trim_edge *carrier, bool must_be_beside);
int gb_losses_pin(gb_losses *self, uint32_t file, gb_need need);
/* Whether the file can include a lost header directly. Fills `relied_on`. */
int gb_losses_can_include(gb_losses *self, const gb_loss_place *at, uint32_t header,
                          const gb_need *need);

#endif
