#include "support/harness.h"

#include "util/file.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void test_require_ok(int rc, const gb_error *err, const char *call)
{
	if (rc >= 0)
		return;
	fail_msg("%s failed with %d: %s", call, rc, err != NULL ? gb_error_text(err, rc) : "");
	abort(); /* not reached; it tells static analysis so */
}

int test_enter_scratch(void **state)
{
	const char *parent = getenv("TMPDIR");
	gb_buf path = {0};

	gb_buf_printf(&path, "%s/graphblame-test-XXXXXX", parent != NULL ? parent : "/tmp");
	*state = path.data;
	if (path.data == NULL || mkdtemp(path.data) == NULL || chdir(path.data) != 0)
		return -1;
	setenv("HOME", path.data, 1);
	setenv("XDG_CONFIG_HOME", path.data, 1);
	setenv("GIT_CONFIG_NOSYSTEM", "1", 1);
	setenv("GIT_AUTHOR_NAME", "Ada Author", 1);
	setenv("GIT_AUTHOR_EMAIL", "ada@example.org", 1);
	setenv("GIT_COMMITTER_NAME", "Cy Committer", 1);
	setenv("GIT_COMMITTER_EMAIL", "cy@example.org", 1);
	return 0;
}

int test_leave_scratch(void **state)
{
	const int rc = chdir("/");

	test_run(NULL, "rm -rf '%s'", (const char *)*state);
	free(*state);
	return rc;
}

void test_run(gb_buf *out, const char *format, ...)
{
	gb_buf command = {0};
	va_list arguments;
	char chunk[4096];
	FILE *pipe;

	va_start(arguments, format);
	gb_buf_vprintf(&command, format, arguments);
	va_end(arguments);
	pipe = popen(gb_buf_text(&command), "r");
	assert_ok(GB_ALLOCATED(pipe), NULL);
	if (out != NULL)
		gb_buf_truncate(out, 0);
	while (!feof(pipe) && !ferror(pipe)) {
		const size_t count = fread(chunk, 1, sizeof chunk, pipe);

		if (out != NULL)
			gb_buf_add(out, chunk, count);
	}
	if (pclose(pipe) != 0)
		fail_msg("command failed: %s", gb_buf_text(&command));
	gb_buf_release(&command);
}

void test_write_file(const char *path, const void *bytes, size_t size)
{
	gb_folder here;
	gb_error err;

	assert_ok(gb_folder_open(&here, ".", &err), &err);
	assert_ok(gb_folder_write(&here, path, bytes, size, &err), &err);
	gb_folder_close(&here);
}

gb_repo *test_open_repo(const char *path, unsigned jobs)
{
	const gb_runtime runtime = {.jobs = jobs};
	gb_repo *repo;
	gb_error err;

	assert_ok(gb_repo_discover(&repo, path, &runtime, &err), &err);
	return repo;
}

uint32_t test_random(uint64_t *seed, uint32_t bound)
{
	*seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
	return (uint32_t)((*seed >> 32) * bound >> 32);
}
