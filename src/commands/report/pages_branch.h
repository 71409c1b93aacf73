/* The branch on which a repository publishes its pages. */
#ifndef GB_COMMANDS_REPORT_PAGES_BRANCH_H
#define GB_COMMANDS_REPORT_PAGES_BRANCH_H

#include "git/revision.h"

/* Gives {0} if there is none. */
int gb_report_find_pages_branch(gb_tag *out, gb_repo *repo, gb_error *err);

#endif
