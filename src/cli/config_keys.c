#include "cli/config_keys.h"

#include "cli/options.h"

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

int cli_check_config(const cli_invocation *call, gb_error *err)
{
	cli_option_list known = {0};
	int rc = list_known(&known);

	for (size_t i = 0; rc == GB_OK && i < call->config.settings.count; i++)
		rc = check_setting(call, &known, &call->config.settings.items[i], err);
	GB_RELEASE(&known);
	return rc;
}
