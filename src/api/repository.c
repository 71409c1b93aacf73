#include "api/internal.h"
#include "git/revision.h"
#include "session/source_settings.h"
#include "util/parallel.h"

const char *gb_version_string(void)
{
	return GB_VERSION;
}

int gb_api_result(int rc, gb_error *err)
{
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

static int open_into(gb_repository *repository, const char *path, const char *config_path,
                     gb_error *err)
{
	const gb_runtime runtime = {
	    .jobs = gb_available_cores(), .warn = pass_warning_on, .listener = repository};

	GB_TRY(gb_repo_discover(&repository->repo, path, &runtime, err));
	return config_path != NULL ? gb_config_read_file(&repository->config, config_path, err)
	                           : gb_config_read_default(&repository->config, repository->repo, err);
}

int gb_repository_open(gb_repository **out, const char *path, const char *config_path,
                       gb_error *err)
{
	int rc = GB_ALLOCATED(*out = calloc(1, sizeof **out));

	if (rc == GB_OK)
		rc = open_into(*out, path, config_path, err);
	if (rc < 0) {
		gb_repository_free(*out);
		*out = NULL;
	}
	return gb_api_result(rc, err);
}

void gb_repository_free(gb_repository *repository)
{
	if (repository == NULL)
		return;
	gb_config_release(&repository->config);
	gb_repo_free(repository->repo);
	free(repository);
}

void gb_repository_set_jobs(gb_repository *repository, unsigned jobs)
{
	gb_repo_set_jobs(repository->repo, jobs);
}

void gb_repository_on_warning(gb_repository *repository,
                              void (*handler)(void *context, const char *message), void *context)
{
	repository->warning_handler = handler;
	repository->warning_context = context;
}

int gb_api_resolve(gb_commit **out, gb_repository *repository, const char *revision, gb_error *err)
{
	return gb_revision_resolve(out, repository->repo, revision != NULL ? revision : "HEAD", err);
}

int gb_api_open_sources(gb_sources **out, gb_repository *repository, gb_commit *newest,
                        gb_error *err)
{
	const gb_source_settings settings = {.config = &repository->config};

	return gb_sources_open(out, repository->repo, &settings, newest, err);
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
