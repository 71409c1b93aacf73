#include "cli/options.h"

#include "util/text.h"

static const cli_option common_options[] = {
    {"config", 0, "FILE", "read this file instead of .graphblame", NULL},
    {"color", 0, "auto|always|never", "when to colour text; alone it means always", "output.color"},
    {"no-color", 0, NULL, "the same as --color=never", NULL},
    {"jobs", 'j', "N", "use N cores instead of all", "core.jobs"},
    {"no-pager", 0, NULL, "do not page the output", NULL},
    {"help", 'h', NULL, "show the command's help", NULL},
    {0}};

const cli_option *cli_common_options(void)
{
	return common_options;
}

static int add_list(cli_option_list *out, const cli_option *options)
{
	for (; options != NULL && options->name != NULL; options++)
		GB_TRY(GB_PUSH(out, *options));
	return GB_OK;
}

const cli_format *cli_format_at(const cli_command *command, size_t row)
{
	return (const void *)((const char *)command->formats.rows + row * command->formats.row_size);
}

const char *cli_format_name(const cli_invocation *call)
{
	return cli_format_at(call->command, call->format)->name;
}

bool cli_select_format(cli_invocation *call, const char *name)
{
	for (size_t row = 0; row < call->command->formats.count; row++) {
		if (strcmp(cli_format_at(call->command, row)->name, name) == 0) {
			call->format = row;
			return true;
		}
	}
	return false;
}

const char *cli_format_choices(gb_arena *arena, const cli_command *command)
{
	gb_buf choices = {0};

	for (size_t row = 0; row < command->formats.count; row++)
		gb_buf_printf(&choices, "%s%s", row > 0 ? "|" : "", cli_format_at(command, row)->name);
	return gb_arena_take(arena, &choices);
}

static cli_option output_option_of(const cli_command *command)
{
	if (command->output == CLI_OUTPUT_FOLDER)
		return (cli_option){"output", 'o', "DIR", "write into the folder DIR", NULL};
	if (command->formats.count == 0)
		return (cli_option){"output", 'o', "FILE", "write to FILE", NULL};
	return (cli_option){"output", 'o', "FILE", "write to FILE, in the format that its suffix names",
	                    NULL};
}

int cli_own_options_of(cli_option_list *out, gb_arena *arena, const cli_command *command)
{
	for (size_t i = 0; i < GB_COUNT_OF(command->options); i++)
		GB_TRY(add_list(out, command->options[i]));
	if (command->formats.count > 0) {
		const char *choices = cli_format_choices(arena, command);

		GB_TRY(GB_ALLOCATED(choices));
		GB_TRY(
		    GB_PUSH(out, (cli_option){"format", 0, choices,
		                              "the form of the output; the first is the default", NULL}));
	}
	return command->output != CLI_OUTPUT_NONE ? GB_PUSH(out, output_option_of(command)) : GB_OK;
}

int cli_options_of(cli_option_list *out, gb_arena *arena, const cli_command *command)
{
	GB_TRY(cli_own_options_of(out, arena, command));
	return add_list(out, common_options);
}

static const char *config_key_of(const cli_invocation *call, const char *name)
{
	for (size_t i = 0; i < call->accepted.count; i++)
		if (strcmp(call->accepted.items[i].name, name) == 0)
			return call->accepted.items[i].config_key;
	return NULL;
}

static const cli_given_option *last_given(const cli_invocation *call, const char *name)
{
	for (size_t i = call->given.count; i-- > 0;)
		if (strcmp(call->given.items[i].option->name, name) == 0)
			return &call->given.items[i];
	return NULL;
}

bool cli_given(const cli_invocation *call, const char *name)
{
	return last_given(call, name) != NULL;
}

const char *cli_value(const cli_invocation *call, const char *name)
{
	const cli_given_option *given = last_given(call, name);
	const char *key = config_key_of(call, name);

	if (given != NULL)
		return given->value;
	return key != NULL ? gb_config_value(&call->session.config, key) : NULL;
}

bool cli_flag(const cli_invocation *call, const char *name)
{
	const char *value = cli_value(call, name);
	bool set = false;

	return cli_given(call, name) || (value != NULL && gb_parse_boolean(&set, value) && set);
}

bool cli_value_is(const cli_invocation *call, const char *name, const char *value)
{
	const char *present = cli_value(call, name);

	return present != NULL && strcmp(present, value) == 0;
}

int cli_number(uint32_t *out, const cli_invocation *call, const char *name, gb_error *err)
{
	const char *value = cli_value(call, name);
	uint64_t number;

	if (value == NULL)
		return GB_OK;
	if (gb_parse_count(&number, value) && number <= UINT32_MAX) {
		*out = (uint32_t)number;
		return GB_OK;
	}
	if (cli_given(call, name))
		return CLI_FAIL_USAGE(call, err, "--%s takes a whole number, not '%s'", name, value);
	return GB_FAIL(err, GB_EINVALID, "%s: %s takes a whole number, not '%s'",
	               call->session.config.origin, config_key_of(call, name), value);
}

int cli_values(gb_strings *out, const cli_invocation *call, const char *name)
{
	const char *key = config_key_of(call, name);

	for (size_t i = 0; i < call->given.count; i++)
		if (strcmp(call->given.items[i].option->name, name) == 0)
			GB_TRY(GB_PUSH(out, call->given.items[i].value));
	for (size_t i = 0; key != NULL && i < call->session.config.settings.count; i++)
		if (gb_setting_is(&call->session.config.settings.items[i], key))
			GB_TRY(GB_PUSH(out, call->session.config.settings.items[i].value));
	return GB_OK;
}

bool cli_has_choices(const cli_option *option)
{
	return option->value_name != NULL && strchr(option->value_name, '|') != NULL &&
	       strpbrk(option->value_name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == NULL;
}

bool cli_is_choice(const char *choices, const char *value)
{
	while (*choices != '\0') {
		const size_t size = strcspn(choices, "|");

		if (size == strlen(value) && strncmp(choices, value, size) == 0)
			return true;
		choices += size + (choices[size] == '|');
	}
	return false;
}

void cli_add_help_hint(const cli_invocation *call, gb_error *err)
{
	const gb_error cause = *err;

	gb_error_format(err, "%s; see 'graphblame %s --help'", cause.message, call->command->name);
}

static const cli_option *find_long(const cli_invocation *call, const char *name, size_t size)
{
	for (size_t i = 0; i < call->accepted.count; i++) {
		const cli_option *option = &call->accepted.items[i];

		if (strlen(option->name) == size && strncmp(option->name, name, size) == 0)
			return option;
	}
	return NULL;
}

static const cli_option *find_short(const cli_invocation *call, char letter)
{
	for (size_t i = 0; i < call->accepted.count; i++)
		if (call->accepted.items[i].letter == letter)
			return &call->accepted.items[i];
	return NULL;
}

/* `value` is what was attached to the option, or NULL. May take the word at **rest. */
static int take_option(cli_invocation *call, const cli_option *option, const char *value,
                       char ***rest, gb_error *err)
{
	if (option->value_name == NULL)
		return value != NULL ? CLI_FAIL_USAGE(call, err, "--%s takes no value", option->name)
		                     : GB_PUSH(&call->given, (cli_given_option){option, NULL});
	if (value == NULL && strcmp(option->name, "color") == 0 &&
	    (**rest == NULL || !cli_is_choice(option->value_name, **rest)))
		value = "always";
	if (value == NULL) {
		if (**rest == NULL)
			return CLI_FAIL_USAGE(call, err, "--%s needs a value (%s)", option->name,
			                      option->value_name);
		value = *(*rest)++;
	}
	if (cli_has_choices(option) && !cli_is_choice(option->value_name, value))
		return CLI_FAIL_USAGE(call, err, "--%s takes %s, not '%s'", option->name,
		                      option->value_name, value);
	return GB_PUSH(&call->given, (cli_given_option){option, value});
}

static int take_long(cli_invocation *call, const char *name, char ***rest, gb_error *err)
{
	const size_t size = strcspn(name, "=");
	const cli_option *option = find_long(call, name, size);

	if (option == NULL)
		return CLI_FAIL_USAGE(call, err, "unknown option '--%.*s'", (int)size, name);
	return take_option(call, option, name[size] == '=' ? name + size + 1 : NULL, rest, err);
}

static int take_short(cli_invocation *call, const char *letters, char ***rest, gb_error *err)
{
	uint64_t number;

	/* As in git log, -5 is -n 5. */
	if (gb_parse_count(&number, letters) && find_short(call, 'n') != NULL)
		return take_option(call, find_short(call, 'n'), letters, rest, err);
	for (const char *letter = letters; *letter != '\0'; letter++) {
		const cli_option *option = find_short(call, *letter);

		if (option == NULL)
			return CLI_FAIL_USAGE(call, err, "unknown option '-%s'", letter);
		if (option->value_name != NULL)
			return take_option(call, option, letter[1] != '\0' ? letter + 1 : NULL, rest, err);
		GB_TRY(take_option(call, option, NULL, rest, err));
	}
	return GB_OK;
}

int cli_parse(cli_invocation *call, char **words, gb_error *err)
{
	GB_TRY(cli_options_of(&call->accepted, &call->session.arena, call->command));
	call->separator = SIZE_MAX;
	while (*words != NULL) {
		const char *word = *words++;

		if (call->separator != SIZE_MAX || word[0] != '-' || word[1] == '\0')
			GB_TRY(GB_PUSH(&call->arguments, word));
		else if (strcmp(word, "--") == 0)
			call->separator = call->arguments.count;
		else if (word[1] == '-')
			GB_TRY(take_long(call, word + 2, &words, err));
		else
			GB_TRY(take_short(call, word + 1, &words, err));
	}
	return GB_OK;
}
