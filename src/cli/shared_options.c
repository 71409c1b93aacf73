#include "cli/shared_options.h"

#include "cli/arguments.h"
#include "cli/options.h"
#include "util/date.h"

#include <time.h>

const cli_option cli_source_options[] = {
    {"include-path", 'I', "DIR", "look for includes in this folder; may be repeated",
     GB_KEY_INCLUDE_PATH},
    {"define", 'D', "NAME[=VALUE]", "define a macro and evaluate #if; may be repeated",
     GB_KEY_DEFINE},
    {"exclude", 0, "GLOB", "leave these files out, unread; may be repeated", GB_KEY_EXCLUDE},
    {"compile-commands", 0, "FILE", "take each file's flags from this compile_commands.json",
     GB_KEY_COMPILE_COMMANDS},
    {"doxyfile", 0, "[REV:]PATH", "see the sources as Doxygen does with this Doxyfile",
     GB_KEY_DOXYFILE},
    {"toolchain", 0, "FILE", "take weights and macros from this profile, which calibrate writes",
     GB_KEY_TOOLCHAIN},
    {0}};

/* A compiler's flags can be pasted, system folders included: those only hold external headers. */
static int add_include_path(gb_strings *out, cli_invocation *call, const char *given, gb_error *err)
{
	const char *path;
	const int rc = gb_session_path(&path, &call->session, given, err);

	if (rc == GB_EINVALID)
		gb_warn(&call->session.runtime, "ignoring -I %s, which is outside the repository", given);
	return rc == GB_EINVALID ? GB_OK : rc < 0 ? rc : GB_PUSH(out, path);
}

/* As in git, the path of REV:PATH starts at the root. */
static int read_doxyfile(const char **out, cli_invocation *call, gb_error *err)
{
	*out = cli_value(call, "doxyfile");
	return *out != NULL && strchr(*out, ':') != NULL ? GB_OK
	                                                 : cli_path_value(out, call, "doxyfile", err);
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
		return read_doxyfile(&out->doxyfile, call, err);
	if (strcmp(name, "compile-commands") == 0)
		out->compile_commands = given->value;
	if (strcmp(name, "toolchain") == 0)
		out->toolchain = given->value;
	if (strcmp(name, "exclude") != 0)
		return GB_OK;
	/* A pattern that starts with a star is meant for the whole project, from any folder. */
	GB_TRY(given->value[0] == '*'
	           ? gb_session_root_path(&pattern, &call->session, given->value, err)
	           : gb_session_path(&pattern, &call->session, given->value, err));
	return GB_PUSH(&out->excludes, pattern[0] != '\0' ? pattern : ".");
}

int cli_read_source_options(cli_invocation *call, gb_error *err)
{
	bool takes_them = false;

	for (size_t i = 0; i < GB_COUNT_OF(call->command->options); i++)
		takes_them |= call->command->options[i] == cli_source_options;
	for (size_t i = 0; takes_them && i < call->given.count; i++)
		GB_TRY(read_option(&call->session.given, call, &call->given.items[i], err));
	return GB_OK;
}

const cli_option cli_doxygen_options[] = {
    {"doxygen-version", 0, "VERSION", "follow this Doxygen's rules, names and look",
     GB_KEY_DOXYGEN_VERSION},
    {"doxygen-dir", 0, "DIR", "the folder that Doxygen is run in, if the guess is wrong",
     GB_KEY_DOXYGEN_DIRECTORY},
    {0}};

int cli_read_doxygen_request(gb_doxygen_request *out, cli_invocation *call, gb_error *err)
{
	*out = (gb_doxygen_request){0};
	GB_TRY(gb_doxygen_request_version(out, cli_value(call, "doxygen-version"), err));
	GB_TRY(read_doxyfile(&out->doxyfile, call, err));
	return cli_path_value(&out->working_directory, call, "doxygen-dir", err);
}

int cli_read_cause_options(gb_cause_options *out, cli_invocation *call, gb_error *err)
{
	gb_session *session = &call->session;
	const char *folder = cli_value(call, "sources-repo");
	const char *revision = cli_value(call, "sources");

	if (folder != NULL && session->sources_repo == NULL)
		GB_TRY(gb_session_open_sources_repo(&call->writer.source_links, session, folder, err));
	*out = (gb_cause_options){.repo = session->sources_repo};
	if (revision != NULL)
		GB_TRY(gb_revision_resolve(&out->sources, folder != NULL ? out->repo : session->repo,
		                           revision, err));
	return read_doxyfile(&out->doxyfile, call, err);
}

const cli_option cli_change_options[] = {
    {"kind", 0, "includes|dirs|classes", "edges between files, their directories, or classes",
     NULL},
    {"depth", 0, "N", "with --kind dirs, cut each directory to its first N components", NULL},
    {"to", 0, "PATTERN", "only edges into a matching file, folder or <header>; may be repeated",
     NULL},
    {"all", 0, NULL, "leave nothing out of a large change or a long history", NULL},
    {0}};

int cli_read_targets(gb_strings *out, cli_invocation *call, gb_error *err)
{
	gb_pattern pattern;

	GB_TRY(cli_values(out, call, "to"));
	for (size_t i = 0; i < out->count; i++) {
		const char **value = &out->items[i];

		GB_TRY(gb_pattern_parse(&pattern, *value, err));
		if (**value == '!' && gb_session_has_odd_name(&call->session, *value))
			GB_TRY(GB_ALLOCATED(*value = gb_arena_printf(&call->session.arena, "\\%s", *value)));
	}
	return GB_OK;
}

int cli_read_kind(bool *directories, uint32_t *depth, cli_invocation *call, gb_error *err)
{
	call->session.given.classes = cli_value_is(call, "kind", "classes");
	*directories = cli_value_is(call, "kind", "dirs");
	if (cli_given(call, "depth") && !*directories)
		return CLI_FAIL_USAGE(call, err, "--depth goes with --kind dirs");
	return cli_number(depth, call, "depth", err);
}

const cli_option cli_date_options[] = {
    {"since", 0, "DATE", "only commits since 2024-05-01, '3 weeks ago' or the like", NULL},
    {"until", 0, "DATE", "only commits until then", NULL},
    {0}};

static int read_time(int64_t *out, cli_invocation *call, const char *name, gb_error *err)
{
	const char *text = cli_value(call, name);

	if (text != NULL && !gb_date_parse(out, text, time(NULL), strcmp(name, "until") == 0))
		return CLI_FAIL_USAGE(call, err,
		                      "--%s takes a date such as 2024-05-01 or '3 weeks ago', not '%s'",
		                      name, text);
	return GB_OK;
}

int cli_read_dates(int64_t *since, int64_t *until, cli_invocation *call, gb_error *err)
{
	*since = *until = 0;
	GB_TRY(read_time(since, call, "since", err));
	return read_time(until, call, "until", err);
}

int cli_narrow_to_dates(gb_range *range, cli_invocation *call, gb_error *err)
{
	int64_t since;
	int64_t until;
	int rc;

	GB_TRY(cli_read_dates(&since, &until, call, err));
	rc = since != 0 || until != 0
	         ? gb_line_within_dates(range, call->session.repo, since, until, err)
	         : GB_OK;
	return rc == GB_ENOTFOUND
	           ? GB_FAIL(err, GB_EINVALID, "no commit of the range is as old as --until '%s'",
	                     cli_value(call, "until"))
	           : rc;
}
