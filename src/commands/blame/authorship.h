/* All that is known of who made some files as they are: by line, by meaning, and by cause. */
#ifndef GB_COMMANDS_BLAME_AUTHORSHIP_H
#define GB_COMMANDS_BLAME_AUTHORSHIP_H

#include "cause/cause.h"
#include "history/semantic.h"

/* Start one at {0}, open and run `lines`, then add what else is wanted. */
typedef struct gb_authorship {
	gb_blame lines;
	/* Set it in place of running `lines` if only meanings are shown. They blame what they need. */
	const gb_blame_options *line_options;
	gb_semantic_blame semantic; /* without files unless meanings were added */

	gb_cause_finder *finder; /* set it to lend one, which must outlive this */
	bool owns_finder;
	gb_table changes; /* numbers `causes`: many graphs show one change */
	GB_ARRAY(gb_causes) causes;
	GB_ARRAY(gb_ids) change_of_meaning; /* by file; GB_NONE where there is no cause */
} gb_authorship;

/* Warns of the files that are no readable graphs, if there are several files. */
int gb_authorship_add_meanings(gb_authorship *authorship, bool first_parent,
                               const gb_cause_options *origin, gb_error *err);
/* Finds the includes behind the last change of each node and edge of include and directory graphs.
 */
int gb_authorship_add_causes(gb_authorship *authorship, const gb_cause_options *options,
                             gb_error *err);
void gb_authorship_release(gb_authorship *authorship);

/* What is asked of the edges of such a graph. A collaboration graph has bases too. */
gb_cause_kind gb_cause_kind_of_graph(gb_doxygen_graph_kind kind);

/* NULL if the file has no meanings. */
const gb_semantic_file *gb_authorship_meanings(const gb_authorship *authorship, size_t file);
/* Never NULL. Their commits are described. */
const gb_causes *gb_authorship_causes(const gb_authorship *authorship, size_t file,
                                      uint32_t meaning);

#endif
