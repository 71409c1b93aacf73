/*
 * git's configuration. No version of libgit2 reads `git -c`, GIT_CONFIG_COUNT or `hasconfig:`, or
 * knows where the installed git keeps its system file, and 1.5 also lacks GIT_CONFIG_GLOBAL and
 * config.worktree. So git lists the settings, and libgit2 is given them as one file.
 */
#ifndef GB_GIT_COMPAT_SETTINGS_H
#define GB_GIT_COMPAT_SETTINGS_H

#include "git/repo.h"
#include "util/buf.h"

struct git_config;

/* The settings of `repo` or, for NULL, those that no repository can change. */
int gb_settings_load(struct git_config **out, gb_repo *repo, gb_error *err);
/* Only the repository's own files, which say what kind of repository it is. */
int gb_settings_load_local(struct git_config **out, const gb_repo *repo, gb_error *err);

typedef struct gb_listed_settings {
	gb_buf files; /* both in git-config syntax */
	gb_buf command;
	bool has_local;
} gb_listed_settings;

/* Reads the output of `git config --list --show-scope -z`, which a NUL must follow. */
int gb_settings_parse_list(gb_listed_settings *out, const char *list, size_t size);

#endif
