/* The options of an invocation, by long name. Each falls back on its key in .graphblame. */
#ifndef GB_CLI_OPTIONS_H
#define GB_CLI_OPTIONS_H

#include "cli/command.h"

/* The options that every command has. */
const cli_option *cli_common_options(void);
/* Appends a command's other options. */
int cli_own_options_of(cli_option_list *out, gb_arena *arena, const cli_command *command);
/* Appends both kinds. */
int cli_options_of(cli_option_list *out, gb_arena *arena, const cli_command *command);

/* Whether it stands on the command line. */
bool cli_given(const cli_invocation *call, const char *name);
bool cli_flag(const cli_invocation *call, const char *name);
/* The last value, or NULL. */
const char *cli_value(const cli_invocation *call, const char *name);
bool cli_value_is(const cli_invocation *call, const char *name, const char *value);
/* Leaves *out alone if the option has no value. */
int cli_number(uint32_t *out, const cli_invocation *call, const char *name, gb_error *err);
/* Appends every value: the command line's, then the config's. */
int cli_values(gb_strings *out, const cli_invocation *call, const char *name);

const cli_format *cli_format_at(const cli_command *command, size_t row);
const char *cli_format_name(const cli_invocation *call);
/* Sets call->format. False if the command has no such format. */
bool cli_select_format(cli_invocation *call, const char *name);
/* "text|json", or NULL when out of memory. */
const char *cli_format_choices(gb_arena *arena, const cli_command *command);

/* Whether the option's `value_name` lists its choices. */
bool cli_has_choices(const cli_option *option);
/* Whether `value` is one of "a|b|c". */
bool cli_is_choice(const char *choices, const char *value);

/* Fails with GB_EINVALID and points to the command's help. */
#define CLI_FAIL_USAGE(call, err, ...)                                                             \
	(gb_error_format((err), __VA_ARGS__), cli_add_help_hint((call), (err)), GB_EINVALID)
void cli_add_help_hint(const cli_invocation *call, gb_error *err);

/* `words` ends in NULL. Unlike getopt_long it takes no abbreviations, which a new option can break.
 */
int cli_parse(cli_invocation *call, char **words, gb_error *err);

#endif
