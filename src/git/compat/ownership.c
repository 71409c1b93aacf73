/* Whether another user's repository may be read, by git's rules for safe.directory. */
#include "git/compat/settings.h"
#include "git/internal.h"
#include "util/path.h"
#include "util/text.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct verdict {
	const char *folder;
	bool trusted;
} verdict;

bool gb_compat_is_ours(const char *path)
{
	const char *sudo = geteuid() == 0 ? getenv("SUDO_UID") : NULL;
	struct stat status;
	uint64_t caller;

	return lstat(path, &status) == 0 &&
	       (status.st_uid == geteuid() ||
	        (sudo != NULL && gb_parse_count(&caller, sudo) && status.st_uid == caller));
}

/* Takes one value of safe.directory, with `~` expanded. */
static void judge(verdict *self, const char *value)
{
	const bool below = gb_ends_with(value, "/*");
	char *named;
	char *real;

	if (*value == '\0' || strcmp(value, "*") == 0 || strcmp(value, "/*") == 0) {
		self->trusted = *value != '\0';
		return;
	}
	if (*value != '/' && strcmp(value, ".") != 0)
		return;
	named = strndup(value, strlen(value) - below);
	real = named != NULL ? realpath(named, NULL) : NULL;
	if (real != NULL && gb_path_is_within(self->folder, real))
		self->trusted |= below == (strcmp(self->folder, real) != 0);
	free(real);
	free(named);
}

static int judge_entry(const git_config_entry *entry, void *self)
{
	git_buf path = {0};

	if (git_config_parse_path(&path, entry->value != NULL ? entry->value : "") == 0)
		judge(self, path.ptr);
	git_buf_dispose(&path);
	return 0;
}

/* Only git can expand %(prefix). Neither way reads the repository's own configuration. */
int gb_compat_is_trusted(bool *out, const char *folder, gb_error *err)
{
	static const char *const arguments[] = {"config",         "-z", "--type=path", "--get-all",
	                                        "safe.directory", NULL};
	verdict self = {folder, false};
	git_config *settings = NULL;
	gb_process git = {0};
	int rc = gb_git_ask(&git, NULL, arguments, err);

	if (rc == GB_OK && git.status <= 1) {
		for (size_t at = 0; at < git.output.size; at += strlen(git.output.data + at) + 1)
			judge(&self, git.output.data + at);
	} else {
		GB_STEP(gb_settings_load(&settings, NULL, err));
		git_config_get_multivar_foreach(settings, "safe.directory", NULL, judge_entry, &self);
	}
done:
	*out = self.trusted;
	git_config_free(settings);
	gb_process_release(&git);
	return rc;
}
