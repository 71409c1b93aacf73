#include "commands/review/review.h"

static bool is_doxygen_graph(const char *path)
{
	return gb_site_is_graph_file(path) && gb_site_kind_of_path(path) != GB_DOXYGEN_OTHER;
}

int gb_review_has_graphs(bool *out, gb_site_cache *cache, gb_review_input input,
                         const gb_pathspec *paths, gb_error *err)
{
	gb_review *all;

	*out = false;
	if (input.commit != NULL && input.folder == NULL && gb_pathspec_is_empty(paths))
		GB_TRY(gb_trees_differ_in(out, gb_repo_reader(gb_site_cache_repo(cache), 0), NULL,
		                          &input.commit->tree, is_doxygen_graph, err));
	if (*out)
		return GB_OK;
	/* No name tells, so read them: compared with nothing, each graph is new. */
	GB_TRY(gb_review_run(&all, cache, (gb_review_input){0}, input, paths, err));
	*out = all->graphs.count > 0;
	gb_review_free(all);
	return GB_OK;
}

int gb_review_regenerations(gb_commits *out, gb_repo *repo, gb_range range, gb_error *err)
{
	gb_commits commits = {0};
	int rc;

	GB_STEP(gb_range_commits(&commits, repo, range, true, err));
	for (size_t i = 0; i < commits.count; i++) {
		gb_commit *commit = commits.items[i];
		gb_commit *parent;
		bool found = false;

		GB_STEP(gb_commit_parent(&parent, commit, 0, repo, err));
		if (!commit->boundary)
			GB_STEP(gb_trees_differ_in(&found, gb_repo_reader(repo, 0),
			                           parent != NULL ? &parent->tree : NULL, &commit->tree,
			                           is_doxygen_graph, err));
		if (found)
			GB_STEP(GB_PUSH(out, commit));
	}
done:
	GB_RELEASE(&commits);
	return rc;
}
