#include "cli/prepare.h"

#include "cli/options.h"
#include "cli/shared_options.h"
#include "util/path.h"

#include <strings.h>
#include <unistd.h>

static const cli_option keys_without_option[] = {
    {.value_name = "FORMAT", .config_key = "output.format"},
    {.value_name = "STYLE", .config_key = GB_KEY_LINK_STYLE},
    {.value_name = "URL", .config_key = GB_KEY_LINK_URL}};

static int list_known(cli_option_list *out, cli_invocation *call)
{
	const cli_command *const *commands = call->commands.items;
	const size_t count = call->commands.count;

	for (size_t i = 0; i < GB_COUNT_OF(keys_without_option); i++)
		GB_TRY(GB_PUSH(out, keys_without_option[i]));
	for (size_t i = 0; i < count; i++)
		GB_TRY(cli_options_of(out, &call->session.arena, commands[i]));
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
			return check_value(&known->items[i], setting, call->session.config.origin, err);
	gb_error_format(err, "%s: unknown key '%s.%s%s%s'; correct or remove it",
	                call->session.config.origin, setting->section,
	                nested ? setting->subsection : "", nested ? "." : "", setting->name);
	if (call->command->strict_config)
		return GB_EINVALID;
	gb_warn(&call->session.runtime, "%s", err->message);
	return GB_OK;
}

int cli_check_config(cli_invocation *call, gb_error *err)
{
	cli_option_list known = {0};
	int rc = list_known(&known, call);

	for (size_t i = 0; rc == GB_OK && i < call->session.config.settings.count; i++)
		rc = check_setting(call, &known, &call->session.config.settings.items[i], err);
	GB_RELEASE(&known);
	return rc;
}

static int open_session(cli_invocation *call, gb_error *err)
{
	const int rc = gb_session_open(&call->session, NULL, err);

	if (!call->command->repository_optional || (rc != GB_ENOTFOUND && rc != GB_EUNSUPPORTED))
		GB_TRY(rc);
	call->writer.repo = call->session.repo;
	GB_TRY(gb_session_read_config(&call->session, cli_value(call, "config"), err));
	GB_TRY(cli_check_config(call, err));
	return cli_read_source_options(call, err);
}

static int choose_jobs(cli_invocation *call, gb_error *err)
{
	uint32_t jobs = 0;

	GB_TRY(cli_number(&jobs, call, "jobs", err));
	if (jobs > 0)
		gb_session_set_jobs(&call->session, jobs);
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
	const cli_command *command = call->command;
	const char *configured = gb_config_value(&call->session.config, "output.format");
	const char *asked = cli_value(call, "format");
	const char *choices;

	if (asked == NULL && call->output_path != NULL)
		asked = format_of_suffix(call->output_path);
	/* One default serves all commands, so a command that lacks it keeps its own. */
	if (configured != NULL)
		cli_select_format(call, configured);
	if (asked == NULL || cli_select_format(call, asked))
		return GB_OK;
	GB_TRY(GB_ALLOCATED(choices = cli_format_choices(&call->session.arena, command)));
	return GB_FAIL(err, GB_EINVALID, "%s cannot write %s; its formats are %s", command->name, asked,
	               choices);
}

static int prepare_format(cli_invocation *call, gb_error *err)
{
	const cli_format *format;

	GB_TRY(choose_format(call, err));
	format = cli_format_at(call->command, call->format);
	if ((format->traits & CLI_BINARY) != 0 && call->output_path == NULL && isatty(STDOUT_FILENO))
		return GB_FAIL(err, GB_EINVALID, "a terminal cannot show %s; give -o FILE", format->name);
	if ((format->traits & CLI_LINKS) != 0)
		return gb_session_links(&call->writer.links, &call->session, err);
	return GB_OK;
}

static int choose_color(cli_invocation *call, gb_error *err)
{
	const char *when = cli_flag(call, "no-color") ? "never" : cli_value(call, "color");
	const char *no_color = getenv("NO_COLOR");
	const char *terminal = getenv("TERM");
	bool wanted = true;

	if (when == NULL && no_color != NULL && *no_color != '\0')
		when = "never";
	if (when == NULL && call->session.repo != NULL)
		GB_TRY(gb_repo_setting(&when, call->session.repo, "color.ui", err));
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

	call->output_path = cli_value(call, "output");
	if (call->command->output == CLI_OUTPUT_FOLDER && call->output_path == NULL)
		return CLI_FAIL_USAGE(call, err, "%s needs a folder to write into: -o DIR",
		                      call->command->name);
	if (call->command->group != CLI_GROUP_HELP)
		GB_TRY(open_session(call, err));
	GB_TRY(choose_jobs(call, err));
	if (call->command->formats.count > 0)
		GB_TRY(prepare_format(call, err));
	return choose_color(call, err);
}
