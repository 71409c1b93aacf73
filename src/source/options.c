#include "source/options.h"

#include "graph/pattern.h"
#include "source/database.h"
#include "source/language.h"

void gb_source_options_release(gb_source_options *options)
{
	if (options->doxygen.free_context != NULL)
		options->doxygen.free_context(options->doxygen.context);
	GB_RELEASE(&options->doxygen.strip_from_inc_path);
	GB_RELEASE(&options->doxygen.enabled_sections);
	GB_RELEASE(&options->include_path);
	GB_RELEASE(&options->excludes);
	GB_RELEASE(&options->defines);
	gb_database_free(options->database);
	gb_arena_release(&options->strings);
	*options = (gb_source_options){0};
}

bool gb_path_is_excluded(const gb_source_options *options, const char *path)
{
	return gb_patterns_match(&options->excludes, path);
}

static bool is_in_database(const gb_source_options *options, const char *path)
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
	                        : gb_file_type_of(path) != NULL || is_in_database(options, path);

	return wanted && !gb_path_is_excluded(options, path);
}

bool gb_path_is_unit(const gb_source_options *options, const char *path)
{
	const gb_file_type *type = gb_file_type_of(path);

	return options->database != NULL ? is_in_database(options, path) : type != NULL && type->unit;
}

bool gb_path_is_source(const gb_source_options *options, const char *path, const gb_scan *scan)
{
	const gb_doxygen_dialect *doxygen = &options->doxygen;
	const gb_file_type *type;

	if (doxygen->is_input != NULL)
		return doxygen->is_input(doxygen->context, path);
	if (scan == NULL)
		return false;
	type = gb_file_type_of(path);
	return (type != NULL && (!type->shared || (scan->flags & GB_SCAN_INCLUDING) != 0)) ||
	       is_in_database(options, path);
}
