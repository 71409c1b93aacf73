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
	const char *version = cli_value(call, "doxygen-version");

	*out = (gb_doxygen_request){0};
	if (version != NULL) {
		const char *rest = gb_doxygen_version_parse(&out->version, version);

		if (rest == NULL || (*rest != '\0' && *rest != '.'))
			return CLI_FAIL_USAGE(
			    call, err, "--doxygen-version takes a version such as 1.9.4, not '%s'", version);
	}
	GB_TRY(read_path(&out->doxyfile, call, "doxyfile", err));
	return read_path(&out->working_directory, call, "doxygen-dir", err);
}
