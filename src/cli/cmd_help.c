#include "assets.h"
#include "cli/help.h"
#include "cli/options.h"
#include "cli/shared_options.h"

/* One manual in two markups. */

/* Each pair stands before and after its text. */
typedef struct markup {
	const char *preamble;
	const char *section[2];
	const char *command[2];
	const char *paragraph[2];
	const char *code_block[2];
	const char *options_start;
	const char *term[2];
	const char *definition[2];
	void (*escape)(gb_buf *out, const char *text, size_t size, bool is_code);
} markup;

static void escape_roff(gb_buf *out, const char *text, size_t size, bool is_code)
{
	(void)is_code;
	for (size_t i = 0; i < size; i++) {
		if (text[i] == '.' && (i == 0 || text[i - 1] == '\n'))
			gb_buf_puts(out, "\\&.");
		else if (text[i] == '-')
			gb_buf_puts(out, "\\-");
		else if (text[i] == '\\')
			gb_buf_puts(out, "\\e");
		else if (text[i] == '\'')
			gb_buf_puts(out, "\\(aq");
		else
			gb_buf_putc(out, text[i]);
	}
}

static void escape_markdown(gb_buf *out, const char *text, size_t size, bool is_code)
{
	for (size_t i = 0; i < size; i++) {
		if (!is_code && strchr("<*\\[", text[i]) != NULL)
			gb_buf_putc(out, '\\');
		gb_buf_putc(out, text[i]);
	}
}

static const markup roff = {.preamble =
                                ".TH GRAPHBLAME 1 \"\" \"graphblame " GB_VERSION
                                "\"\n.nh\n.ad l\n.SH NAME\ngraphblame \\- " CLI_TAGLINE "\n",
                            .section = {".SH ", "\n"},
                            .command = {".SS ", "\n"},
                            .paragraph = {".PP\n", "\n"},
                            .code_block = {".PP\n.RS 4\n.EX\n", ".EE\n.RE\n"},
                            .options_start = "",
                            .term = {".TP\n\\fB", "\\fR\n"},
                            .definition = {"", "\n"},
                            .escape = escape_roff};

static const markup markdown = {
    .preamble = "# Commands\n\n<!-- Written by: graphblame help --format markdown -->\n",
    .section = {"\n## ", "\n"},
    .command = {"\n### ", "\n"},
    .paragraph = {"\n", "\n"},
    .code_block = {"\n```sh\n", "```\n"},
    .options_start = "\n",
    .term = {"- `", "`: "},
    .definition = {"", "\n"},
    .escape = escape_markdown};

static void put_text(gb_buf *out, const markup *style, const char *const around[2],
                     const char *text)
{
	gb_buf_puts(out, around[0]);
	style->escape(out, text, strlen(text), around == style->term);
	gb_buf_puts(out, around[1]);
}

static void put_command_lines(gb_buf *out, const markup *style, const char *name, const char *lines)
{
	do {
		const size_t size = strcspn(lines, "\n");

		gb_buf_printf(out, "graphblame %s%s", name, *name != '\0' ? " " : "");
		style->escape(out, lines, size, true);
		gb_buf_putc(out, '\n');
		lines += size + (lines[size] != '\0');
	} while (*lines != '\0');
}

static void put_usage(gb_buf *out, const markup *style, const char *name, const char *usage)
{
	gb_buf_puts(out, style->code_block[0]);
	put_command_lines(out, style, name, usage);
	gb_buf_puts(out, style->code_block[1]);
}

static void put_option(gb_buf *out, const markup *style, const cli_option *option)
{
	gb_buf text = {0};

	cli_put_option_spelling(&text, option);
	put_text(out, style, style->term, gb_buf_text(&text));
	gb_buf_truncate(&text, 0);
	gb_buf_puts(&text, option->help);
	if (option->config_key != NULL)
		gb_buf_printf(&text, " (config: %s)", option->config_key);
	put_text(out, style, style->definition, gb_buf_text(&text));
	out->failed |= text.failed;
	gb_buf_release(&text);
}

static bool is_source_option(const cli_option *option)
{
	for (const cli_option *shared = cli_source_options; shared->name != NULL; shared++)
		if (strcmp(shared->help, option->help) == 0)
			return true;
	return false;
}

static void put_option_section(gb_buf *out, const markup *style, const char *title,
                               const cli_option *options)
{
	put_text(out, style, style->section, title);
	gb_buf_puts(out, style->options_start);
	for (const cli_option *option = options; option->name != NULL; option++)
		put_option(out, style, option);
}

static int put_command(cli_invocation *call, const markup *style, const cli_command *command)
{
	gb_buf *out = call->writer.out;
	cli_option_list options = {0};
	const int rc = cli_own_options_of(&options, &call->session.arena, command);
	bool reads_sources = false;

	put_text(out, style, style->command, command->name);
	put_usage(out, style, command->name, command->usage);
	put_text(out, style, style->paragraph, command->description);
	gb_buf_puts(out, style->options_start);
	for (size_t i = 0; i < options.count; i++) {
		if (is_source_option(&options.items[i]))
			reads_sources = true;
		else
			put_option(out, style, &options.items[i]);
	}
	if (reads_sources)
		put_text(out, style, style->paragraph, "It also takes the options for reading sources.");
	gb_buf_puts(out, style->code_block[0]);
	for (const cli_example *example = command->examples; example->arguments != NULL; example++) {
		gb_buf_puts(out, "# ");
		style->escape(out, example->purpose, strlen(example->purpose), true);
		gb_buf_putc(out, '\n');
		put_command_lines(out, style, "", example->arguments);
	}
	gb_buf_puts(out, style->code_block[1]);
	GB_RELEASE(&options);
	return rc;
}

static int write_manual(cli_invocation *call, const markup *style)
{
	gb_buf *out = call->writer.out;
	const cli_command *const *commands = call->commands.items;
	const size_t count = call->commands.count;

	gb_buf_puts(out, style->preamble);
	put_text(out, style, style->section, "Synopsis");
	put_usage(out, style, "", CLI_GLOBAL_USAGE "\n--version");
	put_text(out, style, style->paragraph, CLI_INTRODUCTION);
	put_option_section(out, style, "Options of every command", cli_common_options());
	put_option_section(out, style, "Options for reading sources", cli_source_options);
	put_text(out, style, style->section, "Commands");
	for (size_t i = 0; i < count; i++)
		GB_TRY(put_command(call, style, commands[i]));
	return GB_OK;
}

static int write_man_page(cli_invocation *call)
{
	return write_manual(call, &roff);
}

static int write_markdown_manual(cli_invocation *call)
{
	return write_manual(call, &markdown);
}

/* Completion scripts: the commands' data as shell variables, then the logic from the assets. */

static void put_quoted(gb_buf *out, const char *text)
{
	gb_buf_putc(out, '\'');
	for (; *text != '\0'; text++) {
		if (*text == '\'')
			gb_buf_puts(out, "'\\''");
		else
			gb_buf_putc(out, *text);
	}
	gb_buf_putc(out, '\'');
}

/* One word: "COMMAND<tab>SPELLING<tab>VALUE<tab>HELP", with "-" for a flag's value. */
static void put_row(gb_buf *out, const char *command, const char *dashes, const char *name,
                    const cli_option *option)
{
	gb_buf_printf(out, "\t'%s\t%s%s\t%s\t'", command, dashes, name,
	              option->value_name != NULL ? option->value_name : "-");
	put_quoted(out, option->help);
	gb_buf_putc(out, '\n');
}

static int put_tables(cli_invocation *call)
{
	gb_buf *out = call->writer.out;
	const cli_command *const *commands = call->commands.items;
	const size_t count = call->commands.count;
	cli_option_list options = {0};
	int rc = GB_OK;

	gb_buf_puts(out, "_graphblame_commands=(\n");
	for (size_t i = 0; i < count; i++) {
		gb_buf_printf(out, "\t%s:", commands[i]->name);
		put_quoted(out, commands[i]->summary);
		gb_buf_putc(out, '\n');
	}
	gb_buf_puts(out, ")\n_graphblame_options=(\n");
	for (size_t i = 0; i < count; i++) {
		options.count = 0;
		GB_STEP(cli_options_of(&options, &call->session.arena, commands[i]));
		for (size_t k = 0; k < options.count; k++) {
			const cli_option *option = &options.items[k];

			put_row(out, commands[i]->name, "--", option->name, option);
			if (option->letter != 0)
				put_row(out, commands[i]->name, "-", (const char[]){option->letter, '\0'}, option);
		}
	}
	gb_buf_puts(out, ")\n");
done:
	GB_RELEASE(&options);
	return rc;
}

static int write_bash_completion(cli_invocation *call)
{
	GB_TRY(put_tables(call));
	gb_buf_puts(call->writer.out, gb_asset_completion_bash);
	return GB_OK;
}

static int write_zsh_completion(cli_invocation *call)
{
	gb_buf_puts(
	    call->writer.out,
	    "#compdef graphblame git-graphblame\nlocal -a _graphblame_commands _graphblame_options\n");
	GB_TRY(put_tables(call));
	gb_buf_puts(call->writer.out, gb_asset_completion_zsh);
	return GB_OK;
}

static int write_overview(cli_invocation *call)
{
	cli_write_overview(call);
	return GB_OK;
}

static const struct {
	cli_format format;
	int (*write)(cli_invocation *call);
} formats[] = {{{"text", 0}, write_overview},
               {{"man", 0}, write_man_page},
               {{"markdown", 0}, write_markdown_manual},
               {{"bash", 0}, write_bash_completion},
               {{"zsh", 0}, write_zsh_completion}};

static int run(cli_invocation *call, gb_error *err)
{
	const cli_command *command;

	if (call->arguments.count == 0)
		return formats[call->format].write(call);
	if (call->arguments.count > 1 || formats[call->format].write != write_overview)
		return CLI_FAIL_USAGE(call, err, "help takes one command, and only as text");
	GB_TRY(cli_find_command(&command, call, call->arguments.items[0], err));
	return cli_write_command_help(call, command);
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
    .formats = CLI_FORMATS(formats),
    .examples = examples,
    .run = run};
