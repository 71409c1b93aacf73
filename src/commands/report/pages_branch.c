#include "commands/report/pages_branch.h"

#include "util/path.h"

#include <string.h>

#define PAGES_BRANCH "gh-pages"

bool gb_report_is_pages_branch(const char *name)
{
	return strcmp(gb_path_basename(name), PAGES_BRANCH) == 0;
}

int gb_report_find_pages_branch(gb_tag *out, gb_repo *repo, gb_error *err)
{
	gb_tags branches = {0};
	const int rc = gb_branches_list(&branches, repo, err);

	*out = (gb_tag){0};
	/* A local branch comes before those of remotes, and of them the newest. */
	for (size_t i = 0; rc == GB_OK && i < branches.count; i++) {
		if (gb_report_is_pages_branch(branches.items[i].name) &&
		    (out->name == NULL || strcmp(out->name, PAGES_BRANCH) != 0))
			*out = branches.items[i];
	}
	GB_RELEASE(&branches);
	return rc;
}
