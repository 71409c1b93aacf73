#include "cli/doxygen_options.h"

#include "cli/arguments.h"
#include "cli/options.h"

static int read_path(const char **out, cli_invocation *call, const char *name, gb_error *err)
{
	*out = cli_value(call, name);
	return cli_given(call, name) ? cli_repository_path(out, call, *out, err) : GB_OK;
}

int cli_read_doxygen_request(gb_doxygen_request *out, cli_invocation *call, gb_error *err)
{
	*out = (gb_doxygen_request){0};
	GB_TRY(gb_doxygen_request_version(out, cli_value(call, "doxygen-version"), err));
	GB_TRY(read_path(&out->doxyfile, call, "doxyfile", err));
	return read_path(&out->working_directory, call, "doxygen-dir", err);
}
