/* libgit2's settings for the whole process, and its messages. */
#include "git/internal.h"

#include <pthread.h>
#include <sys/resource.h>

/* Those that leave objects as they are. */
static const char *extensions[] = {"noop",          "noop-v1",           "compatobjectformat",
                                   "objectformat",  "partialclone",      "preciousobjects",
                                   "refstorage",    "relativeworktrees", "submodulepathconfig",
                                   "worktreeconfig"};

void gb_error_add_git_cause(gb_error *err)
{
	const git_error *cause = git_error_last();
	const gb_error context = *err;

	if (cause != NULL && cause->klass != GIT_ERROR_NONE)
		gb_error_format(err, "%s: %s", context.message, cause->message);
}

bool gb_compat_knows_extension(const char *name)
{
	for (size_t i = 0; i < GB_COUNT_OF(extensions); i++)
		if (strcmp(name, extensions[i]) == 0)
			return true;
	return false;
}

/* All versions keep every pack open unless told otherwise, and skip one that they cannot open. */
static void limit_open_packs(void)
{
	struct rlimit files;

	if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur != RLIM_INFINITY)
		git_libgit2_opts(GIT_OPT_SET_MWINDOW_FILE_LIMIT, (size_t)files.rlim_cur / 2);
}

static void configure_libgit2(void)
{
	git_libgit2_init();
	/* Hashing every object again would double the time; zlib's checksum still finds damage. */
	git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
	git_libgit2_opts(GIT_OPT_ENABLE_CACHING, 0);
	git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions, GB_COUNT_OF(extensions));
	limit_open_packs();
}

void gb_git_start(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, configure_libgit2);
}

bool gb_git_variable_is_true(const char *name)
{
	const char *text = getenv(name);
	int value;

	return text != NULL && git_config_parse_bool(&value, text) == 0 && value != 0;
}
