#include "cli/source_options.h"

#include "cli/arguments.h"
#include "cli/options.h"
#include "session/source_settings.h"

#include <string.h>

const cli_option cli_source_options[] = {
    {"include-path", 'I', "DIR", "look for includes in this folder; may be repeated",
     GB_KEY_INCLUDE_PATH},
    {"define", 'D', "NAME[=VALUE]", "define a macro and evaluate #if; may be repeated",
     GB_KEY_DEFINE},
    {"exclude", 0, "GLOB", "leave these files out, unread; may be repeated", GB_KEY_EXCLUDE},
    {"compile-commands", 0, "FILE", "take each file's flags from this compile_commands.json",
     GB_KEY_COMPILE_COMMANDS},
    {"doxyfile", 0, "PATH", "see the sources as Doxygen does with this Doxyfile of the revision",
     GB_KEY_DOXYFILE},
    {0}};

/* A compiler's flags can be pasted, system folders included: those only hold external headers. */
static int add_include_path(gb_strings *out, cli_invocation *call, const char *given, gb_error *err)
{
	const char *path;
	const int rc = cli_repository_path(&path, call, given, err);

	if (rc == GB_EINVALID)
		gb_warn(&call->runtime, "ignoring -I %s, which is outside the repository", given);
	return rc == GB_EINVALID ? GB_OK : rc < 0 ? rc : GB_PUSH(out, path);
}

static int read_option(gb_source_settings *out, cli_invocation *call, const cli_given_option *given,
                       gb_error *err)
{
	const char *name = given->option->name;
	const char *pattern;

	if (strcmp(name, "include-path") == 0)
		return add_include_path(&out->include_path, call, given->value, err);
	if (strcmp(name, "define") == 0)
		return GB_PUSH(&out->defines, given->value);
	if (strcmp(name, "doxyfile") == 0)
		return cli_repository_path(&out->doxyfile, call, given->value, err);
	if (strcmp(name, "compile-commands") == 0)
		out->compile_commands = given->value;
	if (strcmp(name, "exclude") != 0)
		return GB_OK;
	/* A pattern that starts with a star is meant for the whole project, from any folder. */
	pattern =
	    given->value[0] == '*' ? gb_arena_printf(&call->arena, ":/%s", given->value) : given->value;
	GB_TRY(GB_ALLOCATED(pattern));
	GB_TRY(cli_repository_path(&pattern, call, pattern, err));
	return GB_PUSH(&out->excludes, pattern[0] != '\0' ? pattern : ".");
}

static int read_settings(gb_source_settings *out, cli_invocation *call, gb_error *err)
{
	*out = (gb_source_settings){.config = &call->config};
	for (size_t i = 0; i < call->given.count; i++)
		GB_TRY(read_option(out, call, &call->given.items[i], err));
	return GB_OK;
}

static void release_settings(gb_source_settings *settings)
{
	GB_RELEASE(&settings->include_path);
	GB_RELEASE(&settings->excludes);
	GB_RELEASE(&settings->defines);
}

int cli_open_sources(gb_sources **out, cli_invocation *call, gb_commit *commit, gb_error *err)
{
	gb_source_settings settings;
	int rc = read_settings(&settings, call, err);

	*out = NULL;
	if (rc >= 0)
		rc = gb_sources_open(out, call->repo, &settings, commit, err);
	release_settings(&settings);
	return rc;
}

int cli_read_source_options(gb_source_options *out, cli_invocation *call, gb_commit *commit,
                            gb_error *err)
{
	gb_source_settings settings;
	int rc = read_settings(&settings, call, err);

	*out = (gb_source_options){0};
	if (rc >= 0)
		rc = gb_source_settings_read(out, call->repo, &settings, commit, err);
	if (rc < 0)
		gb_source_options_release(out);
	release_settings(&settings);
	return rc;
}
