#include "cli/prepare.h"

#include "cli/options.h"
#include "util/parallel.h"
#include "util/path.h"

#include <strings.h>
#include <unistd.h>

static const cli_option keys_without_option[] = {
    {.value_name = "FORMAT", .config_key = "output.format"},
    {.value_name = "STYLE", .config_key = "links.style"},
    {.value_name = "URL", .config_key = "links.url"}};

static int list_known(cli_option_list *out)
{
	const cli_command *const *commands;
	const size_t count = cli_commands(&commands);

	for (size_t i = 0; i < GB_COUNT_OF(keys_without_option); i++)
		GB_TRY(GB_PUSH(out, keys_without_option[i]));
	for (size_t i = 0; i < count; i++)
		GB_TRY(cli_options_of(out, commands[i]));
	return GB_OK;
}

static int check_value(const cli_option *option, const gb_setting *setting, const char *origin,
                       gb_error *err)
{
	bool ignored;

	if (option->value_name == NULL
	        ? gb_parse_boolean(&ignored, setting->value)
	        : !cli_has_choices(option) || cli_is_choice(option->value_name, setting->value))
		return GB_OK;
	return GB_FAIL(err, GB_EINVALID, "%s: %s takes %s, not '%s'", origin, option->config_key,
	               option->value_name != NULL ? option->value_name : "true or false",
	               setting->value);
}

static int check_setting(const cli_invocation *call, const cli_option_list *known,
                         const gb_setting *setting, gb_error *err)
{
	const bool nested = setting->subsection != NULL;

	if (strcmp(setting->section, "rule") == 0 || strcmp(setting->section, "exception") == 0)
		return GB_OK;
	for (size_t i = 0; i < known->count; i++)
		if (known->items[i].config_key != NULL &&
		    gb_setting_is(setting, known->items[i].config_key))
			return check_value(&known->items[i], setting, call->config.origin, err);
	gb_error_format(err, "%s: unknown key '%s.%s%s%s'; correct or remove it", call->config.origin,
	                setting->section, nested ? setting->subsection : "", nested ? "." : "",
	                setting->name);
	if (call->command->strict_config)
		return GB_EINVALID;
	gb_warn(&call->runtime, "%s", err->message);
	return GB_OK;
}

static int cli_check_config(const cli_invocation *call, gb_error *err)
{
	cli_option_list known = {0};
	int rc = list_known(&known);

	for (size_t i = 0; rc == GB_OK && i < call->config.settings.count; i++)
		rc = check_setting(call, &known, &call->config.settings.items[i], err);
	GB_RELEASE(&known);
	return rc;
}

static int find_prefix(cli_invocation *call)
{
	const char *workdir = gb_repo_workdir(call->repo);
	char *here = workdir != NULL ? realpath(".", NULL) : NULL;

	if (here != NULL && strncmp(here, workdir, strlen(workdir)) == 0)
		call->prefix = gb_arena_strdup(&call->arena, here + strlen(workdir));
	free(here);
	return GB_ALLOCATED(call->prefix);
}

static int open_repository(cli_invocation *call, gb_error *err)
{
	const int rc = gb_repo_discover(&call->repo, ".", &call->runtime, err);

	if (rc < 0)
		return call->command->repository_optional && (rc == GB_ENOTFOUND || rc == GB_EUNSUPPORTED)
		           ? GB_OK
		           : rc;
	call->writer.repo = call->repo;
	return find_prefix(call);
}

static int read_config(cli_invocation *call, gb_error *err)
{
	if (cli_given(call, "config"))
		GB_TRY(gb_config_read_file(&call->config, cli_value(call, "config"), err));
	else if (call->repo != NULL)
		GB_TRY(gb_config_read_default(&call->config, call->repo, err));
	return cli_check_config(call, err);
}

static int choose_jobs(cli_invocation *call, gb_error *err)
{
	uint32_t jobs = 0;

	GB_TRY(cli_number(&jobs, call, "jobs", err));
	if (jobs > 0)
		call->runtime.jobs = GB_MIN(jobs, GB_MAX_JOBS);
	if (call->repo != NULL)
		gb_repo_set_jobs(call->repo, call->runtime.jobs);
	return GB_OK;
}

/* NULL if the suffix promises nothing. Formats that no command writes are here to be refused. */
static const char *format_of_suffix(const char *path)
{
	static const char *const formats[][2] = {
	    {"txt", "text"},        {"json", "json"}, {"md", "markdown"}, {"markdown", "markdown"},
	    {"html", "html"},       {"htm", "html"},  {"svg", "svg"},     {"map", "map"},
	    {"png", "png"},         {"dot", "dot"},   {"gv", "dot"},      {"mmd", "mermaid"},
	    {"mermaid", "mermaid"}, {"csv", "csv"},   {"sarif", "sarif"}, {"pdf", "pdf"},
	    {"jpg", "jpeg"},        {"jpeg", "jpeg"}, {"gif", "gif"},     {"xml", "xml"}};

	for (size_t i = 0; i < GB_COUNT_OF(formats); i++)
		if (strcasecmp(gb_path_extension(path), formats[i][0]) == 0)
			return formats[i][1];
	return NULL;
}

static int choose_format(cli_invocation *call, gb_error *err)
{
	const char *formats = call->command->formats;
	const char *configured = gb_config_value(&call->config, "output.format");

	if (formats == NULL)
		return GB_OK;
	call->format = cli_value(call, "format");
	if (call->format == NULL && call->output_path != NULL &&
	    call->command->output == CLI_OUTPUT_FILE)
		call->format = format_of_suffix(call->output_path);
	if (call->format != NULL && !cli_is_choice(formats, call->format))
		return GB_FAIL(err, GB_EINVALID, "%s cannot write %s; its formats are %s",
		               call->command->name, call->format, formats);
	if (call->format == NULL && configured != NULL && cli_is_choice(formats, configured))
		call->format = configured;
	if (call->format == NULL)
		call->format = gb_arena_copy(&call->arena, formats, strcspn(formats, "|"));
	if (cli_format_is(call, "png") && call->output_path == NULL && isatty(STDOUT_FILENO))
		return GB_FAIL(err, GB_EINVALID, "a terminal cannot show PNG; give -o FILE");
	return GB_ALLOCATED(call->format);
}

static int choose_color(cli_invocation *call, gb_error *err)
{
	const char *when = cli_flag(call, "no-color") ? "never" : cli_value(call, "color");
	const char *no_color = getenv("NO_COLOR");
	const char *terminal = getenv("TERM");
	bool wanted = true;

	if (when == NULL && no_color != NULL && *no_color != '\0')
		when = "never";
	if (when == NULL && call->repo != NULL)
		GB_TRY(gb_repo_setting(&when, call->repo, "color.ui", err));
	if (when != NULL && !gb_parse_boolean(&wanted, when))
		wanted = strcmp(when, "never") != 0;
	call->writer.color = cli_value_is(call, "color", "always") ||
	                     (call->output_path == NULL && isatty(STDOUT_FILENO) && terminal != NULL &&
	                      strcmp(terminal, "dumb") != 0);
	call->writer.color &= wanted;
	return GB_OK;
}

int cli_prepare(cli_invocation *call, gb_error *err)
{
	call->prefix = "";
	call->output_path = cli_value(call, "output");
	if (call->command->output == CLI_OUTPUT_FOLDER && call->output_path == NULL)
		return CLI_FAIL_USAGE(call, err, "%s needs a folder to write into: -o DIR",
		                      call->command->name);
	if (call->command->group != CLI_GROUP_HELP) {
		GB_TRY(open_repository(call, err));
		GB_TRY(read_config(call, err));
	}
	GB_TRY(choose_jobs(call, err));
	GB_TRY(choose_format(call, err));
	return choose_color(call, err);
}
