#include "doxygen/inputs.h"

#include "util/path.h"

#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

int gb_inputs_add_default_patterns(gb_inputs *inputs, gb_doxygen_version version)
{
	static const char *const always[] = {
	    "*.h",   "*.cpp",  "*.c",    "*.hpp",   "*.cc",   "*.cxx", "*.c++", "*.hh",       "*.hxx",
	    "*.h++", "*.ii",   "*.ixx",  "*.ipp",   "*.i++",  "*.inl", "*.inc", "*.m",        "*.mm",
	    "*.idl", "*.ddl",  "*.odl",  "*.java",  "*.cs",   "*.d",   "*.md",  "*.markdown", "*.dox",
	    "*.php", "*.php4", "*.php5", "*.phtml", "*.py",   "*.pyw", "*.f",   "*.for",      "*.f90",
	    "*.f95", "*.f03",  "*.f08",  "*.vhd",   "*.vhdl", "*.ucf", "*.qsf", "*.ice"};
	static const struct {
		const char *pattern;
		gb_doxygen_version since;
	} later[] = {{"*.f18", GB_DOXYGEN(1, 8, 18)}, {"*.l", GB_DOXYGEN(1, 9, 2)},
	             {"*.cxxm", GB_DOXYGEN(1, 9, 8)}, {"*.cppm", GB_DOXYGEN(1, 9, 8)},
	             {"*.c++m", GB_DOXYGEN(1, 9, 8)}, {"*.ccm", GB_DOXYGEN(1, 10, 0)}};

	for (size_t i = 0; i < GB_COUNT_OF(always); i++)
		GB_TRY(GB_PUSH(&inputs->patterns, always[i]));
	for (size_t i = 0; i < GB_COUNT_OF(later); i++) {
		if (version >= later[i].since)
			GB_TRY(GB_PUSH(&inputs->patterns, later[i].pattern));
	}
	return GB_OK;
}

void gb_inputs_release(gb_inputs *inputs)
{
	GB_RELEASE(&inputs->paths);
	GB_RELEASE(&inputs->excluded_paths);
	GB_RELEASE(&inputs->patterns);
	GB_RELEASE(&inputs->exclude_patterns);
	GB_RELEASE(&inputs->languages);
}

/* Rules out most of the forty default patterns without matching them. */
static bool could_end_alike(const char *pattern, char last)
{
	const int end = *pattern != '\0' ? (unsigned char)pattern[strlen(pattern) - 1] : 0;

	return !isalnum(end) || tolower(end) == tolower((unsigned char)last);
}

/* Doxygen tries a pattern on the name and on the absolute path; the root stands in for "/". */
static bool matches(const gb_inputs *inputs, const gb_strings *patterns, const char *path,
                    size_t size)
{
	const int flags = FNM_NOESCAPE | (inputs->fold_case ? FNM_CASEFOLD : 0);
	char absolute[PATH_MAX] = {'/'};
	const char *name;

	if (patterns->count == 0 || size + 2 > sizeof absolute)
		return false;
	memcpy(absolute + 1, path, size);
	name = gb_path_basename(absolute);
	for (size_t i = 0; i < patterns->count; i++) {
		const char *pattern = patterns->items[i];

		if (could_end_alike(pattern, absolute[size]) &&
		    (fnmatch(pattern, absolute, flags) == 0 || fnmatch(pattern, name, flags) == 0))
			return true;
	}
	return false;
}

/* Whether a search of `folder` gets as far as the file. It enters no hidden or excluded folder. */
static bool is_reached(const gb_inputs *inputs, const char *folder, const char *path,
                       const gb_strings *exclude_patterns)
{
	const char *name = path + strlen(folder) + (*folder != '\0');

	for (const char *slash = strchr(name, '/'); slash != NULL; slash = strchr(name, '/')) {
		if (!inputs->recursive || *name == '.' ||
		    matches(inputs, exclude_patterns, path, (size_t)(slash - path)))
			return false;
		name = slash + 1;
	}
	return !matches(inputs, exclude_patterns, path, strlen(path)) &&
	       matches(inputs, &inputs->patterns, path, strlen(path));
}

/* The first of `roots` that names the file, or whose search finds it. */
static uint32_t find_root(const gb_inputs *inputs, const gb_strings *roots, const char *path,
                          const gb_strings *exclude_patterns)
{
	for (uint32_t i = 0; i < roots->count; i++) {
		const char *root = roots->items[i];

		if (strcmp(root, path) == 0 ||
		    (gb_path_is_within(path, root) && is_reached(inputs, root, path, exclude_patterns)))
			return i;
	}
	return GB_NONE;
}

uint32_t gb_inputs_find(const gb_inputs *inputs, const char *path)
{
	if (find_root(inputs, &inputs->excluded_paths, path, &(gb_strings){0}) != GB_NONE)
		return GB_NONE;
	return find_root(inputs, &inputs->paths, path, &inputs->exclude_patterns);
}

const char *gb_inputs_mapped_language(const gb_inputs *inputs, const char *path)
{
	const char *extension = gb_path_extension(path);
	const char *language = NULL;
	size_t size;

	if (*extension == '\0')
		extension = "no_extension";
	size = strlen(extension);
	for (size_t i = 0; i < inputs->languages.count; i++) {
		const char *mapping = inputs->languages.items[i];

		mapping += *mapping == '.';
		if (strncasecmp(mapping, extension, size) == 0 && mapping[size] == '=')
			language = mapping + size + 1;
	}
	return language;
}

bool gb_is_documentation_path(const char *path)
{
	static const char *const extensions[] = {"doc", "txt", "dox", "md", "markdown"};

	for (size_t i = 0; i < GB_COUNT_OF(extensions); i++) {
		if (strcmp(gb_path_extension(path), extensions[i]) == 0)
			return true;
	}
	return false;
}
