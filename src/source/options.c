#include "source/options.h"

#include "source/database.h"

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
