/*
 * A command is data and one function. Each src/cli/cmd_NAME.c defines `cli_NAME_command`, and the
 * build lists them. Parsing, help, the manual and the completions all come from this data.
 */
#ifndef GB_CLI_COMMAND_H
#define GB_CLI_COMMAND_H

#include "git/revision.h"
#include "graph/pattern.h"
#include "output/doubts.h"
#include "output/writer.h"
#include "session/session.h"

typedef struct cli_option {
	const char *name; /* without dashes; NULL ends a list */
	char letter;      /* or 0 */
	/* "DIR", or choices such as "files|dirs", which are checked; NULL for a flag */
	const char *value_name;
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
	CLI_OUTPUT_FILE,   /* -o names a file, whose suffix may pick the format */
	CLI_OUTPUT_FOLDER, /* -o names a folder, which the command writes itself */
	CLI_OUTPUT_NONE    /* there is no -o */
} cli_output;

/* What a command makes of the revisions among its arguments. */
typedef enum cli_revisions {
	CLI_ONE_REVISION,
	CLI_COMMITS, /* a range, as `git rev-list` reads it */
	CLI_LINE,    /* a range that is followed along first parents, from one end to the other */
	CLI_TWO_ENDS /* one or two revisions, or a range as `git diff` reads it */
} cli_revisions;

enum {
	CLI_LINKS = 1U << 0, /* the format links to the forge */
	CLI_BINARY = 1U << 1
};

typedef struct cli_format {
	const char *name;
	unsigned traits;
} cli_format;

/*
 * Each command has writers of its own type, so its table has rows of its own type too. A row starts
 * with a cli_format, and the first row is the default:
 *
 *     static const struct {
 *         cli_format format;
 *         int (*write)(const gb_writer *writer, const gb_why *why, gb_error *err);
 *     } formats[] = {{{"text", 0}, gb_write_why_text}, {{"json", 0}, gb_write_why_json}};
 *
 * The command gives `.formats = CLI_FORMATS(formats)` and calls `formats[call->format].write`.
 */
typedef struct cli_formats {
	const void *rows;
	size_t count; /* 0 if there is no --format */
	size_t row_size;
} cli_formats;

#define CLI_FORMATS(table)                                                                         \
	{                                                                                              \
		(table), GB_COUNT_OF(table), sizeof *(table)                                               \
	}

typedef struct cli_invocation cli_invocation;

typedef struct cli_command {
	const char *name;
	cli_group group;
	unsigned position;       /* within the group */
	const char *summary;     /* lower case, no full stop */
	const char *usage;       /* what follows the name; one form a line */
	const char *description; /* sentences; "\n\n" parts paragraphs, and help wraps them */
	cli_formats formats;
	const cli_option *options[5]; /* lists, beside those that every command has */
	const cli_example *examples;
	cli_revisions revisions;
	bool bang_is_name; /* a path `!x` is a name, as in git, and no negation */
	cli_output output;
	bool repository_optional; /* then the session has no `repo` outside one */
	bool strict_config;       /* an unknown key in .graphblame is an error, not a warning */
	/* GB_OK, CLI_FINDINGS or a negative code. Unless it fails, `writer.out` is then printed. */
	int (*run)(cli_invocation *call, gb_error *err);
} cli_command;

enum {
	CLI_FINDINGS = 1
};

typedef struct cli_given_option {
	const cli_option *option;
	const char *value;
} cli_given_option;

typedef struct cli_revision {
	const char *spelling;
	gb_range range; /* a single revision is the tip */
	bool is_range;
} cli_revision;

typedef struct cli_command_list {
	const cli_command *const *items;
	size_t count;
} cli_command_list;

struct cli_invocation {
	cli_command_list commands; /* all of them */
	const cli_command *command;

	/* Set by cli_parse(). */
	cli_option_list accepted;
	GB_ARRAY(cli_given_option) given;
	gb_strings arguments;
	size_t separator; /* how many arguments stand before `--`; SIZE_MAX if there is none */

	/* Set by cli_prepare(). */
	gb_session session;
	size_t format;           /* the row of the command's formats */
	const char *output_path; /* of -o, or NULL. A command that makes it a folder clears this. */
	gb_writer writer;

	/* Set by cli_read_arguments(). With no revision, the first is HEAD or the --worktree. */
	cli_revision revisions[2];
	size_t revision_count;
	gb_pathspec paths;

	/* Filled by the command, and told to the user after it. */
	gb_doubts doubts;
};

/* Every command, in the order of the help. */
cli_command_list cli_commands(void);

#endif
