#include "api/internal.h"
#include "git/revision.h"
#include "util/runtime.h"

const char *gb_version_string(void)
{
	return GB_VERSION;
}

int gb_api_result(gb_repository *repository, int rc, gb_error *err)
{
	if (rc < 0 && repository != NULL)
		gb_session_close_view(&repository->session);

	if (rc == GB_ENOMEM)
		gb_error_format(err, "%s", gb_error_text(err, rc));
	return GB_MIN(rc, GB_OK);
}

static void pass_warning_on(void *listener, const char *message)
{
	const gb_repository *repository = listener;

	if (repository->warning_handler != NULL)
		repository->warning_handler(repository->warning_context, message);
}

int gb_repository_open(gb_repository **out, const char *path, const char *config_path,
                       gb_error *err)
{
	int rc;

	GB_STEP(GB_ALLOCATED(*out = calloc(1, sizeof **out)));
	(*out)->session.runtime =
	    (gb_runtime){.jobs = gb_available_cores(), .warn = pass_warning_on, .listener = *out};
	GB_STEP(gb_session_open(&(*out)->session, path, err));
	rc = gb_session_read_config(&(*out)->session, config_path, err);
done:
	if (rc < 0) {
		gb_repository_free(*out);
		*out = NULL;
	}
	return gb_api_result(NULL, rc, err);
}

void gb_repository_free(gb_repository *repository)
{
	if (repository == NULL)
		return;
	gb_source_view_drop(repository->other_view);
	gb_session_release(&repository->session);
	free(repository);
}

void gb_repository_set_jobs(gb_repository *repository, unsigned jobs)
{
	gb_session_set_jobs(&repository->session, jobs);
}

void gb_repository_on_warning(gb_repository *repository,
                              void (*handler)(void *context, const char *message), void *context)
{
	repository->warning_handler = handler;
	repository->warning_context = context;
}

int gb_api_resolve(gb_commit **out, gb_repository *repository, const char *revision, gb_error *err)
{
	return gb_revision_resolve(out, repository->session.repo, revision != NULL ? revision : "HEAD",
	                           err);
}

int gb_api_describe(gb_commit *commit, gb_repo *repo, gb_error *err)
{
	return commit != NULL ? gb_commit_describe(commit, repo, err) : GB_OK;
}

int gb_api_describe_edges(const gb_dependencies *edges, gb_repo *repo, gb_error *err)
{
	for (size_t i = 0; i < edges->count; i++)
		GB_TRY(gb_api_describe(edges->items[i].commit, repo, err));
	return GB_OK;
}

const char *gb_commit_id(char out[GB_COMMIT_ID_SIZE], const gb_commit *commit)
{
	return memcpy(out, gb_oid_hex(&commit->id).text, sizeof(gb_oid_text));
}

const char *gb_commit_author(const gb_commit *commit)
{
	return commit->details->author.name;
}

const char *gb_commit_email(const gb_commit *commit)
{
	return commit->details->author.email;
}

const char *gb_commit_subject(const gb_commit *commit)
{
	return commit->details->subject;
}

int64_t gb_commit_time(const gb_commit *commit)
{
	return commit->details->author.date.seconds;
}

bool gb_commit_is_boundary(const gb_commit *commit)
{
	return commit->boundary;
}
