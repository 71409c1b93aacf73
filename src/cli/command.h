/*
 * A command is data and one function. Each src/cli/cmd_NAME.c defines `cli_NAME_command`, and the
 * build lists them. Parsing, help, the manual and the completions all come from this data.
 */
#ifndef GB_CLI_COMMAND_H
#define GB_CLI_COMMAND_H

#include "git/config.h"
#include "output/writer.h"

typedef struct cli_option {
	const char *name; /* without dashes; NULL ends a list */
	char letter;      /* or 0 */
	const char *
	    value_name; /* "DIR", or choices such as "files|dirs", which are checked; NULL for a flag */
	const char *help;       /* lower case, no full stop */
	const char *config_key; /* "section.name" in .graphblame that gives the default; or NULL */
} cli_option;

typedef GB_ARRAY(cli_option) cli_option_list;

typedef struct cli_example {
	const char *arguments; /* what follows "graphblame "; NULL ends a list */
	const char *purpose;
} cli_example;

typedef enum cli_group {
	CLI_GROUP_GENERATED, /* committed graph files */
	CLI_GROUP_SOURCES,   /* graphs from the sources */
	CLI_GROUP_AUDIT,
	CLI_GROUP_HELP
} cli_group;

typedef enum cli_output {
	CLI_OUTPUT_FILE,  /* -o names a file, whose suffix may pick the format */
	CLI_OUTPUT_FOLDER /* -o names a folder, which the command writes itself */
} cli_output;

typedef struct cli_invocation cli_invocation;

typedef struct cli_command {
	const char *name;
	cli_group group;
	unsigned position;       /* within the group */
	const char *summary;     /* lower case, no full stop */
	const char *usage;       /* what follows the name; one form a line */
	const char *description; /* sentences; "\n\n" parts paragraphs, and help wraps them */
	const char *formats; /* "text|json": the first is the default; NULL if there is no --format */
	const cli_option
	    *options[5]; /* lists, beside --format, -o, --config, --color, --jobs and --no-pager */
	const cli_example *examples;
	cli_output output;
	bool repository_optional; /* then `repo` is NULL outside one */
	bool strict_config;       /* an unknown key in .graphblame is an error, not a warning */
	/* GB_OK, CLI_FINDINGS or a negative code. What it left in `writer.out` is printed unless it
	 * failed. */
	int (*run)(cli_invocation *call, gb_error *err);
} cli_command;

enum {
	CLI_FINDINGS = 1
};

typedef struct cli_given_option {
	const cli_option *option;
	const char *value;
} cli_given_option;

struct cli_invocation {
	const cli_command *command;
	cli_option_list accepted;
	GB_ARRAY(cli_given_option) given;
	gb_strings arguments;
	size_t separator; /* how many arguments stand before `--`; SIZE_MAX if there is none */

	gb_repo *repo;
	const char *prefix; /* the current folder as a repository path */
	gb_config config;
	gb_runtime runtime;
	gb_arena arena; /* freed after the command */

	const char *format; /* one of the command's formats */
	const char
	    *output_path; /* of -o, or NULL. A command that makes it a folder sets this to NULL. */
	gb_writer writer;
};

/* Every command, in the order of the help. */
size_t cli_commands(const cli_command *const **out);
int cli_find_command(const cli_command **out, const char *name, gb_error *err);

#endif
