/* Completion scripts: the commands' data as shell variables, then the logic from the assets. */
#include "assets.h"
#include "cli/help.h"
#include "cli/options.h"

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

static int put_tables(gb_buf *out)
{
	const cli_command *const *commands;
	const size_t count = cli_commands(&commands);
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
		GB_STEP(cli_options_of(&options, commands[i]));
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

int cli_write_bash_completion(gb_buf *out)
{
	GB_TRY(put_tables(out));
	gb_buf_puts(out, gb_asset_completion_bash);
	return GB_OK;
}

int cli_write_zsh_completion(gb_buf *out)
{
	gb_buf_puts(
	    out,
	    "#compdef graphblame git-graphblame\nlocal -a _graphblame_commands _graphblame_options\n");
	GB_TRY(put_tables(out));
	gb_buf_puts(out, gb_asset_completion_zsh);
	return GB_OK;
}
