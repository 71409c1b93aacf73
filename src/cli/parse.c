#include "cli/parse.h"

#include "cli/options.h"
#include "util/text.h"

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
	if (option->value_name == NULL && value != NULL)
		return CLI_FAIL_USAGE(call, err, "--%s takes no value", option->name);
	if (value == NULL && strcmp(option->name, "color") == 0 &&
	    (**rest == NULL || !cli_is_choice(option->value_name, **rest)))
		value = "always";
	if (option->value_name != NULL && value == NULL) {
		if (**rest == NULL)
			return CLI_FAIL_USAGE(call, err, "--%s needs a value (%s)", option->name,
			                      option->value_name);
		value = *(*rest)++;
	}
	if (value != NULL && cli_has_choices(option) && !cli_is_choice(option->value_name, value))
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
	GB_TRY(cli_options_of(&call->accepted, call->command));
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
