/* Opening the repository at a path or, for NULL, the one that git would find with its variables. */
#include "git/internal.h"

#include "util/buf.h"
#include "util/text.h"

#include <pthread.h>
#include <unistd.h>

void gb_error_add_git_cause(gb_error *err)
{
	const git_error *cause = git_error_last();
	const gb_error context = *err;

	if (cause != NULL && cause->klass != GIT_ERROR_NONE)
		gb_error_format(err, "%s: %s", context.message, cause->message);
}

static void configure_libgit2(void)
{
	static const char *extensions[] = {"partialclone", "worktreeconfig", "preciousobjects"};

	git_libgit2_init();
	/* Hashing every object again would double the time; zlib's checksum still finds damage. */
	git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
	git_libgit2_opts(GIT_OPT_ENABLE_CACHING, 0);
	git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions, GB_COUNT_OF(extensions));
	if (getenv("GIT_CONFIG_NOSYSTEM") != NULL)
		git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, GIT_CONFIG_LEVEL_SYSTEM, "");
}

void gb_git_start(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, configure_libgit2);
}

static int refuse_other_owner(const char *path, gb_error *err)
{
	git_buf found = {0};
	char *folder = git_repository_discover(&found, path, 0, NULL) == 0 ? strdup(found.ptr)
	                                                                   : realpath(path, NULL);

	git_buf_dispose(&found);
	GB_TRY(GB_ALLOCATED(folder));
	if (gb_ends_with(folder, "/.git/"))
		folder[strlen(folder) - strlen("/.git/")] = '\0';
	else if (gb_ends_with(folder, "/"))
		folder[strlen(folder) - 1] = '\0';
	gb_error_format(err,
	                "the repository belongs to another user; if you trust it, run: git config "
	                "--global --add safe.directory '%s'",
	                folder);
	free(folder);
	return GB_EUNSUPPORTED;
}

static int explain_refusal(int code, const char *path, gb_error *err)
{
	const git_error *last = git_error_last();
	const char *cause = last != NULL ? last->message : "";
	char *absolute;

	if (code == GIT_EOWNER || strstr(cause, "safe.directory") != NULL)
		return refuse_other_owner(path, err);
	if (strstr(cause, "objectformat") != NULL || strstr(cause, "sha256") != NULL)
		return GB_FAIL(err, GB_EUNSUPPORTED,
		               "SHA-256 repositories are not supported; make a SHA-1 copy with git "
		               "fast-export and git fast-import");
	if (strstr(cause, "refstorage") != NULL)
		return GB_FAIL(err, GB_EUNSUPPORTED,
		               "repositories that keep refs in reftable format are not supported; use a "
		               "clone made with --ref-format=files");
	if (code != GIT_ENOTFOUND)
		return GB_FAIL_GIT(err, "cannot open the repository at '%s'", path);
	absolute = realpath(path, NULL);
	gb_error_format(err,
	                "no git repository at or above '%s'; run graphblame inside one, or give -C DIR",
	                absolute != NULL ? absolute : path);
	free(absolute);
	return GB_ENOTFOUND;
}

/* libgit2 takes the folder above a repository without a config file for its working tree. */
static bool has_false_workdir(git_repository *git)
{
	gb_buf config_path = {0};
	bool lacks_config;

	if (git_repository_is_bare(git) || gb_ends_with(git_repository_commondir(git), "/.git/"))
		return false;
	gb_buf_printf(&config_path, "%sconfig", git_repository_commondir(git));
	lacks_config = access(gb_buf_text(&config_path), F_OK) != 0;
	gb_buf_release(&config_path);
	return lacks_config && !git_repository_is_worktree(git);
}

static bool configures_worktree(git_repository *git)
{
	git_config *settings = NULL;
	const char *value;
	const bool found = git_repository_config_snapshot(&settings, git) == 0 &&
	                   git_config_get_string(&value, settings, "core.worktree") == 0;

	git_config_free(settings);
	return found;
}

static int drop_false_workdir(git_repository **git, const char *path, gb_error *err)
{
	git_repository *bare;

	if (!has_false_workdir(*git))
		return GB_OK;
	if (git_repository_open_bare(&bare, git_repository_path(*git)) < 0)
		return GB_FAIL_GIT(err, "cannot open the repository at '%s'", path);
	git_repository_free(*git);
	*git = bare;
	return GB_OK;
}

/* libgit2 1.5 refuses GIT_WORK_TREE. GIT_DIR alone makes the current folder the working tree. */
static int take_workdir_from_environment(git_repository *git, gb_error *err)
{
	const char *workdir = getenv("GIT_WORK_TREE");

	if (workdir == NULL && getenv("GIT_DIR") != NULL && !git_repository_is_bare(git) &&
	    !configures_worktree(git))
		workdir = ".";
	if (workdir != NULL && git_repository_set_workdir(git, workdir, 0) < 0)
		return GB_FAIL_GIT(err, "cannot use '%s' as the working tree", workdir);
	return GB_OK;
}

int gb_git_open(git_repository **out, const char *path, gb_error *err)
{
	const char *git_dir = path == NULL ? getenv("GIT_DIR") : NULL;
	const char *start = path != NULL ? path : git_dir != NULL ? git_dir : ".";
	int code;

	gb_git_start();
	code = git_repository_open_ext(out, start, git_dir != NULL ? GIT_REPOSITORY_OPEN_NO_SEARCH : 0,
	                               getenv("GIT_CEILING_DIRECTORIES"));
	if (code == GIT_ENOTFOUND && git_dir != NULL && access(git_dir, F_OK) != 0)
		return GB_FAIL(err, GB_EINVALID, "GIT_DIR names '%s', which does not exist", git_dir);
	if (code < 0)
		return explain_refusal(code, start, err);
	GB_TRY(drop_false_workdir(out, start, err));
	return path == NULL ? take_workdir_from_environment(*out, err) : GB_OK;
}
