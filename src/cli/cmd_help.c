#include "cli/help.h"
#include "cli/options.h"

static int run(cli_invocation *call, gb_error *err)
{
	static const struct {
		const char *format;
		int (*write)(gb_buf *out);
	} manuals[] = {{"man", cli_write_man_page},
	               {"markdown", cli_write_markdown_manual},
	               {"bash", cli_write_bash_completion},
	               {"zsh", cli_write_zsh_completion}};
	const cli_command *command;

	if (call->arguments.count > (cli_format_is(call, "text") ? 1 : 0))
		return CLI_FAIL_USAGE(call, err, "help takes one command, and only as text");
	for (size_t i = 0; i < GB_COUNT_OF(manuals); i++)
		if (cli_format_is(call, manuals[i].format))
			return manuals[i].write(call->writer.out);
	if (call->arguments.count == 0) {
		cli_write_overview(call->writer.out);
		return GB_OK;
	}
	GB_TRY(cli_find_command(&command, call->arguments.items[0], err));
	return cli_write_command_help(call->writer.out, command);
}

static const cli_example examples[] = {
    {"help diff", "the options of diff"},
    {"help --format bash -o graphblame.bash", "completion for bash, to be sourced"},
    {0}};

const cli_command cli_help_command = {
    .name = "help",
    .group = CLI_GROUP_HELP,
    .summary = "help for a command, the manual, or shell completion",
    .usage = "[COMMAND]",
    .description =
        "Shows the list of commands, or one command's help. The other formats cover all "
        "commands: a man page, the same manual in Markdown, and completion for bash and zsh.",
    .formats = "text|man|markdown|bash|zsh",
    .examples = examples,
    .run = run};
