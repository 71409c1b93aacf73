/* Opening the repository at a path or, for NULL, the one that git would find with its variables. */
#include "git/compat/settings.h"
#include "git/internal.h"

#include "util/path.h"
#include "util/text.h"

#include <git2/sys/repository.h>

/* Absolute paths without a final slash. */
typedef struct place {
	const char *git_dir;
	const char *top; /* the folder whose .git led there, or NULL */
	bool named;      /* by GIT_DIR */
} place;

/* NULL if there is no such file. */
static char *real_path(gb_repo *repo, const char *path)
{
	char *real = realpath(path, NULL);
	char *copy = real != NULL ? gb_arena_strdup(&repo->arena, real) : NULL;

	free(real);
	return copy;
}

static bool leads_to_repository(const char *path, unsigned flags)
{
	return git_repository_open_ext(NULL, path, flags | GIT_REPOSITORY_OPEN_NO_SEARCH, NULL) == 0;
}

/* libgit2 does not tell where its search ended. */
static int find_top(place *where, gb_repo *repo, char *folder)
{
	while (strcmp(folder, where->git_dir) != 0) {
		const char *link = gb_arena_printf(&repo->arena, "%s/.git", folder);

		GB_TRY(GB_ALLOCATED(link));
		if (leads_to_repository(link, GIT_REPOSITORY_OPEN_NO_DOTGIT)) {
			where->top = *folder != '\0' ? folder : "/";
			break;
		}
		if (*folder == '\0')
			break;
		folder[gb_path_directory_size(folder)] = '\0';
	}
	return GB_OK;
}

static int find_repository(place *out, gb_repo *repo, const char *path, gb_error *err)
{
	const char *named = path == NULL ? getenv("GIT_DIR") : NULL;
	const char *start = path != NULL ? path : named != NULL ? named : ".";
	char *absolute = real_path(repo, start);
	git_buf found = {0};
	int code;

	if (named != NULL && (absolute == NULL || !leads_to_repository(absolute, 0)))
		return GB_FAIL(err, GB_EINVALID, "GIT_DIR names '%s', which %s", named,
		               absolute == NULL ? "does not exist" : "is no git repository");
	code = git_repository_discover(&found, start,
	                               gb_git_variable_is_true("GIT_DISCOVERY_ACROSS_FILESYSTEM"),
	                               getenv("GIT_CEILING_DIRECTORIES"));
	if (code == GIT_ENOTFOUND)
		return GB_FAIL(
		    err, GB_ENOTFOUND,
		    "no git repository at or above '%s'; run graphblame inside one, or give -C DIR",
		    absolute != NULL ? absolute : start);
	if (code < 0)
		return GB_FAIL_GIT(err, "cannot open the repository at '%s'", start);
	*out = (place){.git_dir = real_path(repo, found.ptr), .named = named != NULL};
	git_buf_dispose(&found);
	if (absolute == NULL || out->git_dir == NULL)
		return GB_FAIL_ERRNO(err, "cannot open the repository at '%s'", start);
	return out->named ? GB_OK : find_top(out, repo, absolute);
}

/* The folder above a git folder named .git, else NULL. */
static const char *usual_top(gb_repo *repo, const place *where)
{
	const char *above = gb_arena_printf(&repo->arena, "%s/..", where->git_dir);

	return above != NULL && gb_ends_with(where->git_dir, "/.git") ? real_path(repo, above) : NULL;
}

/* As in git, a repository that GIT_DIR names is trusted. */
static int check_owner(gb_repo *repo, const place *where, gb_error *err)
{
	const char *folder = where->top != NULL ? where->top : where->git_dir;
	const char *link = gb_arena_printf(&repo->arena, "%s/.git", folder);
	const char *above;
	bool trusted;

	GB_TRY(GB_ALLOCATED(link));
	if (where->named || (gb_compat_is_ours(folder) && gb_compat_is_ours(where->git_dir) &&
	                     (where->top == NULL || gb_compat_is_ours(link))))
		return GB_OK;
	GB_TRY(gb_compat_is_trusted(&trusted, folder, err));
	if (!trusted && where->top == NULL && (above = usual_top(repo, where)) != NULL)
		GB_TRY(gb_compat_is_trusted(&trusted, above, err));
	return trusted ? GB_OK
	               : GB_FAIL(err, GB_EUNSUPPORTED,
	                         "the repository belongs to another user; if you trust it, run: git "
	                         "config --global --add safe.directory '%s'",
	                         folder);
}

static int refuse_sha256(gb_error *err)
{
	return GB_FAIL(err, GB_EUNSUPPORTED,
	               "SHA-256 repositories are not supported; make a SHA-1 copy with git "
	               "fast-export and git fast-import");
}

static const char *text_of(git_config *settings, const char *key, const char *otherwise)
{
	const char *value;

	return git_config_get_string(&value, settings, key) == 0 ? value : otherwise;
}

static bool is_set(git_config *settings, const char *key)
{
	int value;

	return git_config_get_bool(&value, settings, key) == 0 && value != 0;
}

static int check_extension(const git_config_entry *entry, void *err)
{
	if (!gb_starts_with(entry->name, "extensions.") ||
	    gb_compat_knows_extension(entry->name + strlen("extensions.")))
		return GB_OK;
	return GB_FAIL(err, GB_EUNSUPPORTED, "the repository needs %s, which is not supported",
	               entry->name);
}

static int read_format(gb_repo *repo, git_config *local, gb_error *err)
{
	const char *refs = text_of(local, "extensions.refstorage", "files");
	int32_t version;

	if (git_config_get_int32(&version, local, "core.repositoryformatversion") < 0)
		version = 0;
	if (version > 1)
		return GB_FAIL(err, GB_EUNSUPPORTED, "repository format %d is not supported", version);
	if (strcmp(text_of(local, "extensions.objectformat", "sha1"), "sha1") != 0)
		return refuse_sha256(err);
	repo->only_git_reads_refs = strcmp(refs, "files") != 0;
	repo->has_worktree_config = is_set(local, "extensions.worktreeconfig");
	return version == 1 ? git_config_foreach(local, check_extension, err) : GB_OK;
}

/* GIT_DIR alone makes the current folder the working tree, but a hook may run in the git folder. */
static const char *implied_workdir(gb_repo *repo, const place *where)
{
	const char *here = where->named ? real_path(repo, ".") : NULL;

	if (here != NULL && strcmp(here, where->git_dir) != 0)
		return here;
	return where->top != NULL ? where->top : usual_top(repo, where);
}

static int choose_workdir(gb_repo *repo, const place *where, git_config *local, gb_error *err)
{
	const bool linked =
	    strcmp(git_repository_path(repo->git), git_repository_commondir(repo->git)) != 0;
	const char *configured =
	    !linked || repo->has_worktree_config ? text_of(local, "core.worktree", NULL) : NULL;
	const char *workdir = repo->from_environment ? getenv("GIT_WORK_TREE") : NULL;

	if (workdir == NULL && !linked && is_set(local, "core.bare"))
		return GB_OK;
	if (workdir == NULL && configured != NULL)
		GB_TRY(GB_ALLOCATED(
		    workdir = gb_arena_printf(&repo->arena, "%s%s",
		                              *configured != '/' ? git_repository_path(repo->git) : "",
		                              configured)));
	if (workdir == NULL)
		workdir = implied_workdir(repo, where);
	if (workdir != NULL && git_repository_set_workdir(repo->git, workdir, 0) < 0)
		return GB_FAIL_GIT(err, "cannot use '%s' as the working tree", workdir);
	return GB_OK;
}

/* Takes one folder off a list in which git C-quotes a name that holds a colon. */
static const char *take_listed_folder(gb_buf *out, const char *at)
{
	static const char letters[] = "abfnrtv";
	const int end = *at == '"' ? *at++ : ':';

	for (; *at != '\0' && *at != end; at++) {
		const bool escaped = end == '"' && *at == '\\' && at[1] != '\0';
		const char *letter = escaped ? strchr(letters, *++at) : NULL;

		if (escaped && strspn(at, "01234567") >= 3) {
			gb_buf_putc(out, (char)((at[0] - '0') << 6 | (at[1] - '0') << 3 | (at[2] - '0')));
			at += 2;
		} else {
			gb_buf_add(out, letter != NULL ? &"\a\b\f\n\r\t\v"[letter - letters] : at, 1);
		}
	}
	at += *at == '"';
	return at + (*at == ':');
}

/* While a push is in quarantine, these variables lead to its objects and to the old ones. */
static int find_objects(gb_repo *repo, gb_error *err)
{
	const char *own = repo->from_environment ? getenv("GIT_OBJECT_DIRECTORY") : NULL;
	const char *list = repo->from_environment ? getenv("GIT_ALTERNATE_OBJECT_DIRECTORIES") : NULL;
	const char *folder;

	if (own == NULL)
		GB_TRY(GB_ALLOCATED(
		    own = gb_arena_printf(&repo->arena, "%sobjects", git_repository_commondir(repo->git))));
	if ((folder = real_path(repo, own)) == NULL)
		return GB_FAIL_ERRNO(err, "cannot open the objects in '%s'", own);
	GB_TRY(gb_compat_add_object_folder(&repo->object_folders, folder));
	while (list != NULL && *list != '\0') {
		gb_buf name = {0};

		list = take_listed_folder(&name, list);
		GB_TRY(GB_ALLOCATED(folder = gb_arena_take(&repo->arena, &name)));
		GB_TRY(gb_compat_add_object_folder(&repo->object_folders, folder));
	}
	return GB_OK;
}

/* Opened as bare, a repository is spared libgit2's own ideas of its owner and working tree. */
static int open_git_folder(gb_repo *repo, const place *where, gb_error *err)
{
	const git_error *cause;

	if (git_repository_open_bare(&repo->git, where->git_dir) == 0)
		return GB_OK;
	cause = git_error_last();
	return cause != NULL && strstr(cause->message, "sha256") != NULL
	           ? refuse_sha256(err)
	           : GB_FAIL_GIT(err, "cannot open the repository at '%s'", where->git_dir);
}

int gb_git_open(gb_repo *repo, const char *path, gb_error *err)
{
	git_config *local = NULL;
	place where;
	int rc;

	gb_git_start();
	repo->from_environment = path == NULL;
	GB_STEP(find_repository(&where, repo, path, err));
	GB_STEP(check_owner(repo, &where, err));
	GB_STEP(open_git_folder(repo, &where, err));
	GB_STEP(gb_settings_load_local(&local, repo, err));
	GB_STEP(read_format(repo, local, err));
	if (repo->has_worktree_config) {
		git_config_free(local);
		local = NULL;
		GB_STEP(gb_settings_load_local(&local, repo, err));
	}
	GB_STEP(choose_workdir(repo, &where, local, err));
	GB_STEP(gb_settings_load(&repo->settings, repo, err));
	git_repository_set_config(repo->git, repo->settings);
	if (repo->only_git_reads_refs && !repo->git_can_read)
		GB_STEP(
		    GB_FAIL(err, GB_EUNSUPPORTED,
		            "refs in reftable format need git 2.45 or later on the PATH; install it, or "
		            "use a clone made with --ref-format=files"));
	rc = find_objects(repo, err);
done:
	git_config_free(local);
	return rc;
}
