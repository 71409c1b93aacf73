/*
 * The weight of a changing graph, and what is behind each change of it. A *slot* stands for one
 * file or outside header for good: a renamed file keeps its slot, and a new file gets a new one.
 */
#ifndef GB_GRAPH_WEIGHER_H
#define GB_GRAPH_WEIGHER_H

#include "graph/diff.h"
#include "graph/weight.h"

typedef struct gb_weigher gb_weigher;

/* Borrows `outside`. See gb_own_language() for `lead_of_c`. */
int gb_weigher_new(gb_weigher **out, const gb_outside_weights *outside, int64_t lead_of_c);
void gb_weigher_free(gb_weigher *weigher);
int gb_weigher_add_slot(uint32_t *out, gb_weigher *weigher);

/* Notes an edge of the node that is put next. */
int gb_weigher_add_edge(gb_weigher *weigher, uint32_t to_slot, uint32_t flags);
/*
 * Sets what a slot holds, or empties it if `node` is NULL. It borrows the name. `slots` gives the
 * slot of each node that the skips name. The total is that of the files that are `counted`.
 */
int gb_weigher_put(gb_weigher *weigher, uint32_t slot, const gb_node *node, const uint32_t *slots,
                   bool counted);
/* Ends a step. The rest answers as of the last one. */
int gb_weigher_update(gb_weigher *weigher);

uint64_t gb_weigher_total(const gb_weigher *weigher);
uint32_t gb_weigher_counted(const gb_weigher *weigher);
/* Of a unit or a counted file. */
uint64_t gb_weigher_weight(const gb_weigher *weigher, uint32_t slot);
/* How many fewer counted files of that language read the slot than before the step. */
int64_t gb_weigher_readers_lost(const gb_weigher *weigher, uint32_t slot, gb_weighed_as language);
/* Adds to each of `out` the weight of the units, counted or not, that read that one of `slots`. */
int gb_weigher_rebuilt(uint64_t *out, gb_weigher *weigher, const uint32_t *slots, size_t count);
/* Appends, sorted, the outside headers that a counted file reads and the toolchain lacks. */
int gb_weigher_unweighed(gb_strings *out, const gb_weigher *weigher);

/* What a step did to the total. Borrows its names. */
typedef struct gb_weight_change {
	uint64_t before;
	uint64_t after;
	int64_t existing; /* the part that fell on units which were there before and after */
	uint32_t units_added;
	uint32_t units_removed;
	/*
	 * The include that explains most: an added one if the weight rose, and a removed one, under the
	 * old names, if it fell. `from` is NULL if none does. The weigher sets only the two names.
	 */
	gb_dependency include;
	uint32_t alike;     /* how many other files gained or lost an include of the same target */
	const char *edited; /* the file whose own code explains more than any include; or NULL */
	int64_t explained;  /* by those includes, or by that file; an estimate for includes */
	/* The unweighed headers that more units read than before, and those that fewer read. */
	gb_strings unweighed_gained;
	gb_strings unweighed_lost;
	const char *unread; /* a file that changed and cannot be read on one side; or NULL */
} gb_weight_change;

static inline int64_t gb_weight_growth(const gb_weight_change *change)
{
	return (int64_t)(change->after - change->before);
}

/* Release `out` also after a failure. */
int gb_weigher_explain(gb_weight_change *out, gb_weigher *weigher);
void gb_weight_change_release(gb_weight_change *change);

#endif
