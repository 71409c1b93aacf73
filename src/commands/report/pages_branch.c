#include "commands/report/pages_branch.h"

#include "util/path.h"

#include <string.h>

/* 0 for any other branch. A local one comes before a remote's, but only of the same name. */
static size_t rank_of(const char *branch)
{
	/* Those of Codeberg, GitLab and GitHub. */
	static const char *const names[] = {"pages", "gl-pages", "gh-pages"};
	const char *name = gb_path_basename(branch);

	for (size_t i = 0; i < GB_COUNT_OF(names); i++) {
		if (strcmp(name, names[i]) == 0)
			return 1 + 2 * i + (name == branch);
	}
	return 0;
}

int gb_report_find_pages_branch(gb_tag *out, gb_repo *repo, gb_error *err)
{
	gb_tags branches = {0};
	const int rc = gb_branches_list(&branches, repo, err);

	*out = (gb_tag){0};
	/* Of equals, the newest. */
	for (size_t i = 0, best = 1; rc == GB_OK && i < branches.count; i++) {
		if (rank_of(branches.items[i].name) >= best) {
			*out = branches.items[i];
			best = rank_of(out->name);
		}
	}
	GB_RELEASE(&branches);
	return rc;
}
