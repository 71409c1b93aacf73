#include "source/nearness.h"

#include "util/array.h"
#include "util/text.h"

#include <string.h>
#include <strings.h>

static bool starts_with_any(const char *path, const char *const *names, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (strncasecmp(path, names[i], strlen(names[i])) == 0)
			return true;
	return false;
}

/* Whether the folder that `path` starts with is one that holds other projects. */
static bool is_vendor_folder(const char *path)
{
	static const char *const names[] = {"3rdparty/", "deps/",        "extern/",      "external/",
	                                    "vendor/",   "third-party/", "third_party/", "thirdparty/"};

	return starts_with_any(path, names, GB_COUNT_OF(names));
}

/* Whether it is one whose code uses the project, and that nothing else builds on. */
static bool is_client_folder(const char *path)
{
	static const char *const names[] = {"bench/",    "benchmark/", "benchmarks/", "demo/",
	                                    "demos/",    "doc/",       "docs/",       "example/",
	                                    "examples/", "fuzz/",      "fuzzers/",    "sample/",
	                                    "samples/",  "test/",      "tests/"};

	return starts_with_any(path, names, GB_COUNT_OF(names));
}

/*
 * Notes whether a build would hardly search the folders from `at` to `end`: they lead into another
 * project, into examples or tests, or past `include` to where only a longer spelling is meant to
 * go.
 */
static void weigh_folders(gb_nearness *out, const char *at, const char *end)
{
	bool is_past_root = false;

	for (; at < end; at = strchr(at, '/') + 1) {
		out->is_foreign |= is_vendor_folder(at) || is_client_folder(at);
		is_past_root |= gb_starts_with(at, "include/") && strchr(at, '/') + 1 < end;
	}
	out->unlikeliness = (unsigned)out->is_foreign + is_past_root;
}

/* Two vendored projects are not near for lying side by side. */
gb_nearness gb_nearness_of(const char *includer, const char *path, size_t spelled_size)
{
	const char *folder = path;
	gb_nearness out = {0};

	for (size_t at = 0; path[at] != '\0' && path[at] == includer[at]; at++) {
		if (path[at] == '/') {
			out.shared = is_vendor_folder(folder) ? out.shared : at + 1;
			folder = path + at + 1;
		}
	}
	for (const char *at = path; *at != '\0'; at++)
		out.depth += *at == '/';
	weigh_folders(&out, path + out.shared, path + strlen(path) - spelled_size);
	return out;
}

int gb_compare_nearness(const gb_nearness *a, const gb_nearness *b)
{
	if (a->excluded != b->excluded)
		return GB_COMPARE(a->excluded, b->excluded);
	if (a->shared != b->shared)
		return GB_COMPARE(b->shared, a->shared);
	if (a->unlikeliness != b->unlikeliness)
		return GB_COMPARE(a->unlikeliness, b->unlikeliness);
	return GB_COMPARE(a->depth, b->depth);
}
