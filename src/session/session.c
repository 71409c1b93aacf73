#include "session/session.h"

#include "util/runtime.h"
#include "util/text.h"

struct gb_source_view {
	gb_sources *sources;
	gb_timeline *timeline; /* NULL until asked for */
	gb_commit *newest;
	size_t users;
};

static int find_prefix(gb_session *session)
{
	const char *workdir = gb_repo_workdir(session->repo);
	char *here = workdir != NULL ? realpath(".", NULL) : NULL;

	if (here != NULL && gb_starts_with(here, workdir))
		session->prefix = gb_arena_strdup(&session->arena, here + strlen(workdir));
	free(here);
	return GB_ALLOCATED(session->prefix);
}

int gb_session_open(gb_session *session, const char *path, gb_error *err)
{
	session->prefix = "";
	GB_TRY(gb_repo_discover(&session->repo, path, &session->runtime, err));
	return path == NULL ? find_prefix(session) : GB_OK;
}

int gb_session_read_config(gb_session *session, const char *path, gb_error *err)
{
	session->given.config = &session->config;
	if (path != NULL)
		return gb_config_read_file(&session->config, path, err);
	return session->repo != NULL ? gb_config_read_default(&session->config, session->repo, err)
	                             : GB_OK;
}

void gb_session_set_jobs(gb_session *session, unsigned jobs)
{
	session->runtime.jobs = GB_MIN(GB_MAX(jobs, 1), GB_MAX_JOBS);
	if (session->repo != NULL)
		gb_repo_set_jobs(session->repo, jobs);
}

void gb_session_release(gb_session *session)
{
	gb_session_close_view(session);
	GB_RELEASE(&session->given.include_path);
	GB_RELEASE(&session->given.excludes);
	GB_RELEASE(&session->given.defines);
	gb_config_release(&session->config);
	gb_arena_release(&session->arena);
	gb_repo_free(session->sources_repo);
	gb_repo_free(session->repo);
}

static int open_view(gb_session *session, gb_commit *newest, gb_error *err)
{
	int rc;

	gb_session_close_view(session);
	GB_TRY(GB_ALLOCATED(session->view = malloc(sizeof *session->view)));
	*session->view = (gb_source_view){.newest = newest, .users = 1};
	rc = gb_sources_open(&session->view->sources, session->repo, &session->given, newest, err);
	if (rc < 0)
		gb_session_close_view(session);
	return rc;
}

int gb_session_sources(gb_sources **out, gb_session *session, gb_commit *newest, gb_error *err)
{
	if (session->view == NULL ||
	    (session->view->newest != newest && gb_source_settings_vary_by_commit(&session->given)))
		GB_TRY(open_view(session, newest, err));
	*out = session->view->sources;
	return GB_OK;
}

int gb_session_timeline(gb_timeline **out, gb_session *session, gb_commit *newest, gb_error *err)
{
	gb_sources *sources;

	GB_TRY(gb_session_sources(&sources, session, newest, err));
	if (session->view->timeline == NULL)
		GB_TRY(gb_timeline_new(&session->view->timeline, sources));
	*out = session->view->timeline;
	return GB_OK;
}

gb_source_view *gb_session_hold_view(gb_session *session)
{
	session->view->users++;
	return session->view;
}

void gb_source_view_drop(gb_source_view *view)
{
	if (view == NULL || --view->users > 0)
		return;
	gb_timeline_free(view->timeline);
	gb_sources_free(view->sources);
	free(view);
}

void gb_session_close_view(gb_session *session)
{
	gb_source_view_drop(session->view);
	session->view = NULL;
}

static int choose_links(const gb_links **out, gb_arena *arena, gb_repo *repo,
                        const gb_config *config, gb_error *err)
{
	gb_link_settings settings = {.style = gb_config_value(config, GB_KEY_LINK_STYLE),
	                             .url = gb_config_value(config, GB_KEY_LINK_URL)};
	int rc;

	*out = NULL;
	if (repo == NULL)
		return GB_OK;
	if (settings.url == NULL)
		GB_TRY(gb_repo_remote_url(&settings.remote, repo, err));
	rc = gb_links_choose(out, arena, &settings, err);
	if (rc == GB_EINVALID)
		gb_error_prefix(err, "%s", config->origin);
	return rc;
}

int gb_session_links(const gb_links **out, gb_session *session, gb_error *err)
{
	return choose_links(out, &session->arena, session->repo, &session->config, err);
}

int gb_session_open_sources_repo(const gb_links **links, gb_session *session, const char *path,
                                 gb_error *err)
{
	const char *own = gb_repo_workdir(session->repo);
	const char *other;
	gb_config config = {0};
	int rc = gb_repo_discover(&session->sources_repo, path, &session->runtime, err);

	if (rc == GB_ENOTFOUND)
		return GB_FAIL(err, GB_ENOTFOUND, "no git repository at '%s'; clone the sources there",
		               path);
	GB_TRY(rc);
	/* The search goes upwards, as from the empty folder of a submodule. */
	other = gb_repo_workdir(session->sources_repo);
	if (own != NULL && other != NULL && strcmp(own, other) == 0)
		return GB_FAIL(err, GB_EINVALID,
		               "'%s' belongs to the repository of the pages; give a clone of the sources",
		               path);
	GB_STEP(gb_config_read_default(&config, session->sources_repo, err));
	rc = choose_links(links, &session->arena, session->sources_repo, &config, err);
done:
	gb_config_release(&config);
	return rc;
}
