/* The options of an invocation, by long name. Each falls back on its key in .graphblame. */
#ifndef GB_CLI_OPTIONS_H
#define GB_CLI_OPTIONS_H

#include "cli/command.h"

/* The options that every command has. */
const cli_option *cli_common_options(void);
/* Appends a command's other options. */
int cli_own_options_of(cli_option_list *out, const cli_command *command);
/* Appends both kinds. */
int cli_options_of(cli_option_list *out, const cli_command *command);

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

bool cli_format_is(const cli_invocation *call, const char *format);
/* Whether the option's `value_name` lists its choices. */
bool cli_has_choices(const cli_option *option);
/* Whether `value` is one of "a|b|c". */
bool cli_is_choice(const char *choices, const char *value);

/* Fails with GB_EINVALID and points to the command's help. */
#define CLI_FAIL_USAGE(call, err, ...)                                                             \
	(gb_error_format((err), __VA_ARGS__), cli_add_help_hint((call), (err)), GB_EINVALID)
void cli_add_help_hint(const cli_invocation *call, gb_error *err);

/* Fills in `accepted`, `given`, `arguments` and `separator` from NULL-terminated `words`. */
int cli_parse(cli_invocation *call, char **words, gb_error *err);

#endif
