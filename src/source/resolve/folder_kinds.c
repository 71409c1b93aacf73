#include "source/resolve/folder_kinds.h"

#include "source/language.h"
#include "util/array.h"
#include "util/word_set.h"

#include <pthread.h>
#include <string.h>

static gb_word_set folder_names;

static void list_folder_names(void)
{
	static const struct {
		unsigned kind;
		const char *names;
	} kinds[] = {
	    {GB_OF_SOURCES, " src source sources lib private "},
	    {GB_OF_VENDOR,
	     " 3rdparty 3rd_party 3rd-party deps dependencies extern external externals"
	     " submodules subprojects third-party third_party thirdparty vendor vendored "},
	    {GB_OF_TESTS,
	     " bench benchmark benchmarks doc docs fakes fixture fixtures fuzz fuzzers mock mocks"
	     " stubs test testdata tests testsuite unittest unittests "},
	    {GB_OF_EXAMPLES, " demo demos example examples sample samples "},
	    {GB_OF_HARDWARE, " arch board boards bsp "},
	    {GB_OF_VARIANTS,
	     " app applications apps msvc platform platforms port portable ports projects soc"
	     " target targets variants win32 windows "},
	    {GB_OF_COMMON, " common shared util utils "},
	    {GB_OF_BUILD, " build build-aux builds cmake config templates "}};

	for (size_t i = 0; i < GB_COUNT_OF(kinds); i++)
		gb_word_set_add(&folder_names, kinds[i].names, kinds[i].kind);
	gb_word_set_add(&folder_names, "include inc includes headers public", GB_OF_INCLUDE);
}

unsigned gb_folder_kind(const char *name, size_t size)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	unsigned kind;

	pthread_once(&once, list_folder_names);
	kind = gb_word_set_marks(&folder_names, name, size);
	return kind != GB_OF_INCLUDE || gb_include_folder_number(name, size) >= 0 ? kind : 0;
}

unsigned gb_first_folder_kind(const char *path)
{
	const size_t size = strcspn(path, "/");

	return path[size] == '/' ? gb_folder_kind(path, size) : 0;
}

size_t gb_vendored_project_size(const char *path)
{
	size_t size = 0;

	for (const char *at = path, *slash; (slash = strchr(at, '/')) != NULL; at = slash + 1) {
		if (gb_first_folder_kind(at) == GB_OF_VENDOR) {
			const char *next = strchr(slash + 1, '/');

			size = (size_t)((next != NULL ? next : slash) - path);
		}
	}
	return size;
}

bool gb_path_is_auxiliary(const char *path)
{
	for (const char *slash; (slash = strchr(path, '/')) != NULL; path = slash + 1)
		if ((gb_first_folder_kind(path) & (GB_OF_VENDOR | GB_OF_TESTS | GB_OF_EXAMPLES)) != 0)
			return true;
	return false;
}

bool gb_is_template_place(const char *folders, size_t size)
{
	const unsigned kind = gb_first_folder_kind(folders);

	return size == 0 || kind == GB_OF_BUILD ||
	       ((kind & (GB_OF_INCLUDE | GB_OF_SOURCES)) != 0 && strcspn(folders, "/") + 1 == size);
}
