#include "source/options.h"

#include "graph/pattern.h"
#include "source/database.h"
#include "source/language.h"
#include "source/toolchain.h"
#include "util/path.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

void gb_source_options_release(gb_source_options *options)
{
	if (options->doxygen.free_context != NULL)
		options->doxygen.free_context(options->doxygen.context);
	GB_RELEASE(&options->doxygen.strip_from_inc_path);
	GB_RELEASE(&options->doxygen.enabled_sections);
	GB_RELEASE(&options->doxygen.classes.excluded);
	GB_RELEASE(&options->include_path);
	GB_RELEASE(&options->excludes);
	GB_RELEASE(&options->defines);
	gb_database_free(options->database);
	if (options->toolchain != NULL)
		gb_toolchain_release(options->toolchain);
	free(options->toolchain);
	gb_arena_release(&options->strings);
	*options = (gb_source_options){0};
}

bool gb_path_is_excluded(const gb_source_options *options, const char *path)
{
	return gb_patterns_match(&options->excludes, path);
}

bool gb_path_is_in_database(const gb_source_options *options, const char *path)
{
	const gb_compilation *entries;

	return options->database != NULL && gb_database_find(&entries, options->database, path) > 0;
}

static bool doxygen_scans(const gb_doxygen_dialect *doxygen, const char *path)
{
	if (doxygen->no_preprocessing || !doxygen->is_input(doxygen->context, path))
		return false;
	return doxygen->is_preprocessed != NULL ? doxygen->is_preprocessed(doxygen->context, path)
	                                        : gb_doxygen_preprocesses(path);
}

bool gb_path_is_scanned(const gb_source_options *options, const char *path)
{
	const bool wanted = gb_source_options_are_doxygens(options)
	                        ? doxygen_scans(&options->doxygen, path)
	                        : gb_file_type_of(path) != NULL ||
	                              gb_path_is_in_database(options, path) ||
	                              (options->reads_inputs && gb_is_generator_input(path));

	return wanted && !options->is_default_build && !gb_path_is_excluded(options, path);
}

/* `words` ends with NULL, and is in lower case. */
static bool is_among(const char *const *words, const char *word, size_t size)
{
	for (; *words != NULL; words++)
		if (**words == (*word | 0x20) && strncasecmp(*words, word, size) == 0 &&
		    (*words)[size] == '\0')
			return true;
	return false;
}

typedef enum place {
	PLACE_NONE, /* the root, or among tests, documents and the like */
	PLACE_ANY,
	PLACE_PUBLIC
} place;

static place place_of(const char *path)
{
	static const char *const public[] = {"include", "includes", "inc", "public", NULL};
	static const char *const others[] = {
	    "bin",      "configs",       "corpora",  "corpus",    "data",    "debian", "doc",
	    "docs",     "documentation", "fixtures", "fuzz",      "scripts", "t",      "test",
	    "testdata", "testing",       "tests",    "testsuite", NULL};
	place found = strchr(path, '/') != NULL ? PLACE_ANY : PLACE_NONE;

	for (const char *slash; (slash = strchr(path, '/')) != NULL; path = slash + 1) {
		const size_t size = (size_t)(slash - path);

		if (is_among(public, path, size))
			return PLACE_PUBLIC;
		if (found != PLACE_NONE && (path[0] == '.' || is_among(others, path, size)))
			found = PLACE_NONE;
	}
	return found;
}

/*
 * A file without a suffix is a header if, after comments, it starts with a directive, `namespace`
 * or `template`. Outside a public folder it must not lie at the root or among tests, documents or
 * scripts. A file over 1 MiB never counts.
 */
bool gb_path_may_be_bare_header(const gb_source_options *options, const char *path)
{
	static const char *const others[] = {
	    "authors",    "build",       "changelog", "changes", "copying", "copyright", "dockerfile",
	    "doxyfile",   "gnumakefile", "install",   "jamfile", "kbuild",  "kconfig",   "licence",
	    "license",    "maintainers", "makefile",  "news",    "notice",  "owners",    "readme",
	    "sconscript", "sconstruct",  "todo",      NULL};
	const char *name = gb_path_basename(path);

	return strchr(name, '.') == NULL && !options->is_default_build &&
	       !gb_source_options_are_doxygens(options) && place_of(path) != PLACE_NONE &&
	       !is_among(others, name, strcspn(name, "-")) && !gb_path_is_excluded(options, path);
}

gb_path_reading gb_path_reading_of(const gb_source_options *options, const char *path)
{
	if (gb_path_is_scanned(options, path))
		return GB_PATH_SCANNED;
	return gb_path_may_be_bare_header(options, path) ? GB_PATH_SAMPLED : GB_PATH_UNREAD;
}

/* Outside a public folder it takes a name like Eigen's, or a guard. */
static bool is_bare_header(const char *path, const gb_scan *scan)
{
	return (scan->flags & GB_SCAN_LIKE_C) != 0 &&
	       ((scan->flags & GB_SCAN_GUARDED) != 0 || place_of(path) == PLACE_PUBLIC ||
	        isupper((unsigned char)gb_path_basename(path)[0]));
}

bool gb_path_may_use_modules(const gb_source_options *options, const char *path)
{
	const gb_file_type *type = gb_file_type_of(path);
	const gb_compilation *entries;
	gb_language language = type != NULL && type->unit ? type->language : GB_LANGUAGE_CXX;

	if (language == GB_LANGUAGE_C && options->database != NULL &&
	    gb_database_find(&entries, options->database, path) > 0)
		language = entries[0].language;
	return language != GB_LANGUAGE_C && language != GB_LANGUAGE_OBJC &&
	       language != GB_LANGUAGE_ASSEMBLY;
}

bool gb_path_is_unit(const gb_source_options *options, const char *path)
{
	const gb_file_type *type = gb_file_type_of(path);

	return options->database != NULL ? gb_path_is_in_database(options, path)
	                                 : type != NULL && type->unit;
}

bool gb_path_is_source(const gb_source_options *options, const char *path, const gb_scan *scan)
{
	const gb_doxygen_dialect *doxygen = &options->doxygen;
	const gb_file_type *type;

	if (doxygen->is_input != NULL)
		return doxygen->is_input(doxygen->context, path);
	if (scan == NULL)
		return false;
	if (gb_path_is_in_database(options, path))
		return true;
	type = gb_file_type_of(path);
	if (type == NULL && options->reads_inputs && gb_is_generator_input(path))
		return (scan->flags & GB_SCAN_INCLUDING) != 0;
	if (type == NULL)
		return is_bare_header(path, scan);
	/* Of a unit that is encrypted or stored elsewhere, the includes cannot be seen. */
	return !type->shared || (scan->flags & GB_SCAN_INCLUDING) != 0 ||
	       (type->unit && scan->obstacle >= GB_OBSTACLE_ABSENT);
}

bool gb_path_is_always_source(const gb_source_options *options, const char *path)
{
	static const gb_scan empty;

	return gb_path_is_scanned(options, path) && gb_path_is_source(options, path, &empty);
}

bool gb_is_header_node(const gb_graph *graph, uint32_t node)
{
	return gb_graph_has_flag(graph, node, GB_NODE_BARE_HEADER) ||
	       (!gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL) &&
	        gb_is_header_path(gb_graph_name(graph, node)));
}
