#include "session/worktree.h"

#include "git/worktree.h"
#include "source/language.h"
#include "source/options.h"

/* A rule may check committed graphs in a folder that is left out of the sources. */
static bool is_wanted(void *options, const char *path)
{
	return gb_is_artifact_path(path) || !gb_path_is_excluded(options, path);
}

/* The sources are opened only afterwards, so that their settings see new folders too. */
int gb_session_worktree(gb_commit **out, gb_session *session, gb_error *err)
{
	gb_source_options options = {0};
	int rc;

	if (gb_repo_workdir(session->repo) == NULL)
		return GB_FAIL(
		    err, GB_EINVALID,
		    "a bare repository has no working tree; name a revision in place of --worktree");
	for (size_t i = 0; i < session->config.settings.count; i++) {
		const gb_setting *setting = &session->config.settings.items[i];

		if (gb_setting_is(setting, GB_KEY_EXCLUDE) && setting->value != NULL)
			GB_STEP(GB_PUSH(&options.excludes, setting->value));
	}
	for (size_t i = 0; i < session->given.excludes.count; i++)
		GB_STEP(GB_PUSH(&options.excludes, session->given.excludes.items[i]));
	if (session->given.reads_excluded)
		options.excludes.count = 0;
	rc = gb_pending_commit(out, session->repo, GB_PENDING_WORKTREE, is_wanted, &options, err);
done:
	gb_source_options_release(&options);
	return rc;
}

/* Whether HEAD has the edge, or may have it in a file that cannot be read. */
static bool may_be_committed(const gb_timeline *timeline, const gb_commit *tip,
                             const gb_dependency *edge)
{
	const char *from = gb_timeline_counterpart(timeline, tip, edge->from, false);
	const char *to = gb_timeline_counterpart(timeline, tip, edge->to, false);
	const gb_version *file;
	const gb_arc *arc;

	if (from == NULL)
		return false;
	file = gb_timeline_version(timeline, tip->parents[0], gb_timeline_find(timeline, from));
	arc = gb_version_find_arc(file, gb_timeline_find(timeline, to != NULL ? to : edge->to));
	return gb_version_is_unknown(file) || gb_arc_is(arc, edge->kind);
}

bool gb_is_uncommitted(const gb_dependency *edge, const gb_timeline *timeline, const gb_commit *tip)
{
	return edge->commit == NULL && gb_commit_is_pending(gb_timeline_repo(timeline), tip) &&
	       (edge->count > 0 || tip->parent_count == 0 || !may_be_committed(timeline, tip, edge));
}

void gb_credit_uncommitted(gb_dependencies *edges, const gb_timeline *timeline, gb_commit *tip)
{
	for (size_t i = 0; i < edges->count; i++) {
		if (gb_is_uncommitted(&edges->items[i], timeline, tip))
			edges->items[i].commit = tip;
	}
}
