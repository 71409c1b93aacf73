/* Each line is a setting: `section|subsection|name=value`. libgit2 parses the file's own syntax. */
#include "commands/check/rules.h"
#include "graph/pattern.h"
#include "target.h"

#include <string.h>

static int read_settings(gb_config *out, const uint8_t *data, size_t size)
{
	char *rest;

	GB_TRY(GB_ALLOCATED(rest = gb_arena_copy(&out->strings, data, size)));
	for (char *line; (line = strsep(&rest, "\n")) != NULL;) {
		gb_setting setting;

		setting.section = strsep(&line, "|");
		setting.subsection = strsep(&line, "|");
		setting.name = strsep(&line, "=");
		setting.value = line != NULL ? line : "true";
		if (setting.name != NULL)
			GB_TRY(GB_PUSH(&out->settings, setting));
	}
	return GB_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	gb_config config = {0};
	gb_rules rules = {0};
	gb_error err;

	if (read_settings(&config, data, size) == GB_OK &&
	    gb_rules_parse(&rules, &config, &err) == GB_OK) {
		if (rules.rules.count == 0)
			abort();
		/* No rule restricts an external header, which includes nothing. */
		for (size_t i = 0; i < rules.rules.count; i++)
			if (gb_patterns_select(&rules.rules.items[i].from, "<vector>"))
				abort();
		/* A file's folder is the start of its name. */
		for (size_t i = 0; i < rules.rules.count; i++) {
			const char *path = "src/a/b.h";
			const size_t folder =
			    gb_named_folder_size(&rules.rules.items[i].folders.patterns, path);

			if (folder != 0 && path[folder] != '/' && path[folder] != '\0')
				abort();
		}
	}
	gb_rules_release(&rules);
	gb_config_release(&config);
	return 0;
}
