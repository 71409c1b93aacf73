#include "cli/forge.h"

#include "output/links.h"

int cli_load_links(cli_invocation *call, gb_error *err)
{
	gb_link_settings settings = {.style = gb_config_value(&call->config, "links.style"),
	                             .url = gb_config_value(&call->config, "links.url")};
	int rc;

	if (call->repo != NULL && settings.url == NULL)
		GB_TRY(gb_repo_remote_url(&settings.remote, call->repo, err));
	rc = gb_links_choose(&call->writer.links, &call->arena, &settings, err);
	if (rc == GB_EINVALID)
		gb_error_prefix(err, "%s", call->config.origin);
	return rc;
}
