#include "git/repo.h"

#include "git/internal.h"
#include "util/path.h"
#include "util/text.h"

#include <git2/sys/repository.h>

static int name_after_folder(gb_repo *repo)
{
	static const char *const endings[] = {"/", "/.git", ".git"};
	const char *workdir = gb_repo_workdir(repo);
	char *folder =
	    gb_arena_strdup(&repo->arena, workdir != NULL ? workdir : git_repository_path(repo->git));

	GB_TRY(GB_ALLOCATED(folder));
	for (size_t i = 0; i < GB_COUNT_OF(endings); i++)
		if (gb_ends_with(folder, endings[i]))
			folder[strlen(folder) - strlen(endings[i])] = '\0';
	repo->name = gb_path_basename(folder);
	return GB_OK;
}

int gb_repo_discover(gb_repo **out, const char *path, const gb_runtime *runtime, gb_error *err)
{
	gb_repo *repo = calloc(1, sizeof *repo);
	int rc;

	*out = NULL;
	GB_TRY(GB_ALLOCATED(repo));
	repo->runtime = *runtime;
	gb_repo_set_jobs(repo, runtime->jobs);
	for (size_t i = 0; i < GB_MAX_JOBS; i++)
		repo->readers[i].repo = repo;
	GB_STEP(gb_git_open(&repo->git, path, err));
	if (git_repository_config_snapshot(&repo->settings, repo->git) < 0)
		GB_STEP(GB_FAIL_GIT(err, "cannot read git's configuration"));
	repo->objects_path =
	    gb_arena_printf(&repo->arena, "%sobjects", git_repository_commondir(repo->git));
	GB_STEP(GB_ALLOCATED(repo->objects_path));
	GB_STEP(gb_reader_open(&repo->readers[0], err));
	git_repository_set_odb(repo->git, repo->readers[0].odb);
	GB_STEP(name_after_folder(repo));
	GB_STEP(gb_rewrites_load(repo, err));
	*out = repo;
	repo = NULL;
done:
	gb_repo_free(repo);
	return rc;
}

void gb_repo_free(gb_repo *repo)
{
	if (repo == NULL)
		return;
	for (size_t i = 0; i < GB_MAX_JOBS; i++)
		gb_reader_close(&repo->readers[i]);
	gb_table_release(&repo->commit_ids);
	GB_RELEASE(&repo->commits);
	gb_table_release(&repo->grafted_ids);
	GB_RELEASE(&repo->grafts);
	gb_table_release(&repo->replaced_ids);
	GB_RELEASE(&repo->replacements);
	gb_table_release(&repo->memory_ids);
	GB_RELEASE(&repo->memory_objects);
	gb_arena_release(&repo->arena);
	gb_mailmap_free(repo->mailmap);
	git_config_free(repo->settings);
	git_repository_free(repo->git);
	free(repo);
}

const gb_runtime *gb_repo_runtime(const gb_repo *repo)
{
	return &repo->runtime;
}

void gb_repo_set_jobs(gb_repo *repo, unsigned jobs)
{
	repo->runtime.jobs = GB_MIN(GB_MAX(jobs, 1), GB_MAX_JOBS);
}

const char *gb_repo_workdir(const gb_repo *repo)
{
	return git_repository_workdir(repo->git);
}

const char *gb_repo_name(const gb_repo *repo)
{
	return repo->name;
}

bool gb_repo_is_shallow(const gb_repo *repo)
{
	return repo->shallow;
}

bool gb_repo_boundary_described(const gb_repo *repo)
{
	return repo->boundary_described;
}

int gb_repo_settings(gb_strings *out, gb_repo *repo, const char *key, gb_error *err)
{
	git_config_iterator *iterator;
	git_config_entry *entry;
	int rc = GB_OK;

	if (git_config_multivar_iterator_new(&iterator, repo->settings, key, NULL) < 0)
		return GB_FAIL_GIT(err, "cannot read the git setting %s", key);
	while (git_config_next(&entry, iterator) == 0) {
		const char *value =
		    gb_arena_strdup(&repo->arena, entry->value != NULL ? entry->value : "true");

		GB_STEP(GB_ALLOCATED(value));
		GB_STEP(GB_PUSH(out, value));
	}
done:
	git_config_iterator_free(iterator);
	return rc;
}

int gb_repo_setting(const char **out, gb_repo *repo, const char *key, gb_error *err)
{
	gb_strings values = {0};
	const int rc = gb_repo_settings(&values, repo, key, err);

	*out = values.count > 0 ? values.items[values.count - 1] : NULL;
	GB_RELEASE(&values);
	return rc;
}
