/* All that is known of who made some files as they are: by line, by meaning, and by cause. */
#ifndef GB_AUDIT_ATTRIBUTION_H
#define GB_AUDIT_ATTRIBUTION_H

#include "audit/cause.h"
#include "history/semantic.h"

/* Start one at {0}, open and run `lines`, then add what else is wanted. */
typedef struct gb_attribution {
	gb_blame lines;
	gb_semantic_blame semantic; /* without files unless meanings were added */

	gb_cause_finder *finder;
	gb_table changes; /* numbers `causes`: many graphs show one change */
	GB_ARRAY(gb_causes) causes;
	GB_ARRAY(gb_ids) change_of_meaning; /* by file; GB_NONE where there is no cause */
} gb_attribution;

/* Warns of the files that are no readable graphs, if there are several files. */
int gb_attribution_add_meanings(gb_attribution *attribution, bool first_parent, gb_error *err);
/* Finds the includes behind the last change of each node and edge of include and directory graphs.
 */
int gb_attribution_add_causes(gb_attribution *attribution, const gb_cause_options *options,
                              gb_error *err);
void gb_attribution_release(gb_attribution *attribution);

/* NULL if the file has no meanings. */
const gb_semantic_file *gb_attribution_meanings(const gb_attribution *attribution, size_t file);
/* Never NULL. Their commits are described. */
const gb_causes *gb_attribution_causes(const gb_attribution *attribution, size_t file,
                                       uint32_t meaning);

#endif
