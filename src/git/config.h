/* `.graphblame`: a file in git-config syntax, as a list of settings in file order. */
#ifndef GB_GIT_CONFIG_H
#define GB_GIT_CONFIG_H

#include "git/commit.h"
#include "util/arena.h"

#define GB_CONFIG_NAME ".graphblame"

typedef struct gb_setting {
	const char *section;    /* lower case */
	const char *subsection; /* NULL if there is none */
	const char *name;       /* lower case */
	const char *value;      /* "true" for a name that stands alone */
} gb_setting;

typedef struct gb_config {
	const char *origin; /* where it was read, for messages; NULL if there is no file */
	bool committed;     /* it was read from a commit, not from disk */
	GB_ARRAY(gb_setting) settings;
	GB_ARRAY(gb_setting) sections; /* also those without a key; `name` and `value` mean nothing */
	gb_arena strings;
} gb_config;

/* Reads a file on disk, which must exist. */
int gb_config_read_file(gb_config *out, const char *path, gb_error *err);
/* Reads the `.graphblame` of a loaded commit, which messages call `revision`. None is no error. */
int gb_config_read_commit(gb_config *out, gb_repo *repo, const gb_commit *commit,
                          const char *revision, gb_error *err);
/* Reads the working tree's `.graphblame` or, if there is none on disk, HEAD's. None is no error. */
int gb_config_read_default(gb_config *out, gb_repo *repo, gb_error *err);
void gb_config_release(gb_config *config);

/* Whether the setting is `key`, given as "section.name" in any case. */
bool gb_setting_is(const gb_setting *setting, const char *key);
/* The last value of "section.name", or NULL. */
const char *gb_config_value(const gb_config *config, const char *key);
/* Reads true, yes, on, 1 and their opposites as git does; false if `value` is none of them. */
bool gb_parse_boolean(bool *out, const char *value);

#endif
