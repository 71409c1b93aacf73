#include "git/compat/settings.h"

#include "git/internal.h"
#include "util/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"

static void put_quoted(gb_buf *out, const char *text, size_t size)
{
	gb_buf_putc(out, '"');
	for (size_t i = 0; i < size; i++) {
		if (text[i] == '"' || text[i] == '\\' || text[i] == '\n')
			gb_buf_putc(out, '\\');
		gb_buf_add(out, text[i] == '\n' ? "n" : &text[i], 1);
	}
	gb_buf_putc(out, '"');
}

/* Includes are left out, since what they brought follows them. */
static void put_setting(gb_buf *out, const char *key, size_t size, const char *value)
{
	const size_t section = strspn(key, NAME_CHARACTERS);
	size_t name = size;

	while (name > 0 && key[name - 1] != '.')
		name--;
	if (section == 0 || section >= name || key[section] != '.' || name == size ||
	    name + strspn(key + name, NAME_CHARACTERS) != size ||
	    strncasecmp(key, "include", strlen("include")) == 0)
		return;
	gb_buf_printf(out, "[%.*s", (int)section, key);
	if (name > section + 1) {
		gb_buf_putc(out, ' ');
		put_quoted(out, key + section + 1, name - section - 2);
	}
	gb_buf_printf(out, "]\n%.*s", (int)(size - name), key + name);
	if (value != NULL) {
		gb_buf_putc(out, '=');
		put_quoted(out, value, strlen(value));
	}
	gb_buf_putc(out, '\n');
}

int gb_settings_parse_list(gb_listed_settings *out, const char *list, size_t size)
{
	for (size_t at = 0; at < size && at + strlen(list + at) + 1 < size;) {
		const char *scope = list + at;
		const char *key = scope + strlen(scope) + 1;
		const size_t key_size = strcspn(key, "\n");

		out->has_local |= strcmp(scope, "local") == 0;
		put_setting(strcmp(scope, "command") == 0 ? &out->command : &out->files, key, key_size,
		            key[key_size] != '\0' ? key + key_size + 1 : NULL);
		at = (size_t)(key - list) + strlen(key) + 1;
	}
	GB_TRY(gb_buf_status(&out->files));
	return gb_buf_status(&out->command);
}

static int put_entry(const git_config_entry *entry, void *out)
{
	put_setting(out, entry->name, strlen(entry->name), entry->value);
	return 0;
}

/* A file that is absent or closed to us has no settings. */
static int add_file(gb_buf *out, const gb_repo *repo, const char *folder, const char *name,
                    gb_error *err)
{
	git_config *file = NULL;
	gb_buf path = {0};
	int rc;

	gb_buf_printf(&path, "%s%s", folder, name);
	GB_STEP(gb_buf_status(&path));
	if (access(gb_buf_text(&path), R_OK) == 0 &&
	    (git_config_new(&file) < 0 ||
	     git_config_add_file_ondisk(file, path.data, GIT_CONFIG_LEVEL_LOCAL,
	                                repo != NULL ? repo->git : NULL, 0) < 0 ||
	     git_config_foreach(file, put_entry, out) < 0))
		rc = GB_FAIL_GIT(err, "cannot read git's configuration");
done:
	git_config_free(file);
	gb_buf_release(&path);
	return rc;
}

static int add_user_files(gb_buf *out, const gb_repo *repo, gb_error *err)
{
	const char *system = getenv("GIT_CONFIG_SYSTEM");
	const char *global = getenv("GIT_CONFIG_GLOBAL");
	const char *xdg = getenv("XDG_CONFIG_HOME");
	const char *home = getenv("HOME");

	if (!gb_git_variable_is_true("GIT_CONFIG_NOSYSTEM"))
		GB_TRY(add_file(out, repo, "", system != NULL ? system : "/etc/gitconfig", err));
	if (global != NULL)
		return add_file(out, repo, "", global, err);
	if (xdg != NULL && *xdg != '\0')
		GB_TRY(add_file(out, repo, xdg, "/git/config", err));
	else if (home != NULL)
		GB_TRY(add_file(out, repo, home, "/.config/git/config", err));
	return home != NULL ? add_file(out, repo, home, "/.gitconfig", err) : GB_OK;
}

static int add_local_files(gb_buf *out, const gb_repo *repo, gb_error *err)
{
	GB_TRY(add_file(out, repo, git_repository_commondir(repo->git), "config", err));
	return repo->has_worktree_config
	           ? add_file(out, repo, git_repository_path(repo->git), "config.worktree", err)
	           : GB_OK;
}

static int add_counted_variables(gb_buf *out, gb_error *err)
{
	const char *text = getenv("GIT_CONFIG_COUNT");
	uint64_t count = 0;

	if (text != NULL && *text != '\0' && !gb_parse_count(&count, text))
		return GB_FAIL(err, GB_EINVALID, "GIT_CONFIG_COUNT is '%s', not a number", text);
	for (uint64_t i = 0; i < count; i++) {
		char name[64];
		const char *key;
		const char *value;

		snprintf(name, sizeof name, "GIT_CONFIG_KEY_%" PRIu64, i);
		key = getenv(name);
		snprintf(name, sizeof name, "GIT_CONFIG_VALUE_%" PRIu64, i);
		value = getenv(name);
		if (key == NULL || value == NULL)
			return GB_FAIL(err, GB_EINVALID,
			               "GIT_CONFIG_COUNT is %s, but pair %" PRIu64 " is not set", text, i);
		put_setting(out, key, strlen(key), value);
	}
	return GB_OK;
}

/* GB_ENOTFOUND without a git, or with one older than 2.26, which cannot show scopes. */
static int ask_git(gb_listed_settings *out, const gb_repo *repo, gb_error *err)
{
	static const char *const arguments[] = {"config", "--list", "--show-scope", "-z", NULL};
	gb_process git = {0};
	const char *complaint;
	int rc;

	GB_STEP(gb_git_ask(&git, repo, arguments, err));
	if (git.status == 0)
		rc = gb_settings_parse_list(out, gb_buf_text(&git.output), git.output.size);
	else if ((complaint = gb_git_complaint(&git, "fatal: ")) != NULL)
		rc = GB_FAIL(err, GB_EGIT, "cannot read git's configuration: %s", complaint);
	else
		rc = GB_ENOTFOUND;
done:
	gb_process_release(&git);
	return rc;
}

int gb_settings_load(git_config **out, gb_repo *repo, gb_error *err)
{
	gb_listed_settings listed = {0};
	int rc = ask_git(&listed, repo, err);

	if (rc == GB_ENOTFOUND) {
		GB_STEP(add_user_files(&listed.files, repo, err));
		rc = add_counted_variables(&listed.command, err);
	}
	GB_STEP(rc);
	/* A git that is older than one of the repository's extensions acts as if outside it. */
	if (repo != NULL && !(repo->git_can_read = listed.has_local))
		GB_STEP(add_local_files(&listed.files, repo, err));
	GB_STEP(gb_buf_status(&listed.command));
	gb_buf_puts(&listed.files, gb_buf_text(&listed.command));
	rc = gb_compat_open_config(out, &listed.files, "git's configuration", err);
done:
	gb_buf_release(&listed.files);
	gb_buf_release(&listed.command);
	return rc;
}

int gb_settings_load_local(git_config **out, const gb_repo *repo, gb_error *err)
{
	gb_buf text = {0};
	int rc = add_local_files(&text, repo, err);

	if (rc == GB_OK)
		rc = gb_compat_open_config(out, &text, "git's configuration", err);
	gb_buf_release(&text);
	return rc;
}
