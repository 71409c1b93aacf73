#include "cli/help.h"

#include "cli/options.h"
#include "util/text.h"

enum {
	WIDTH = 90,
	OPTION_COLUMN = 28
};

int cli_find_command(const cli_command **out, const cli_invocation *call, const char *name,
                     gb_error *err)
{
	for (size_t i = 0; i < call->commands.count; i++) {
		*out = call->commands.items[i];
		if (strcmp((*out)->name, name) == 0)
			return GB_OK;
	}
	*out = NULL;
	return GB_FAIL(err, GB_EINVALID, "unknown %s '%s'; see 'graphblame --help'",
	               name[0] == '-' ? "option" : "command", name);
}

void cli_write_overview(const cli_invocation *call)
{
	static const char *const headings[] = {[CLI_GROUP_GENERATED] = "Committed Doxygen graphs",
	                                       [CLI_GROUP_SOURCES] =
	                                           "Include graphs, rebuilt from any revision",
	                                       [CLI_GROUP_AUDIT] = "Releases and CI",
	                                       [CLI_GROUP_HELP] = "Help"};
	const cli_command *const *commands = call->commands.items;
	const size_t count = call->commands.count;
	gb_buf *out = call->writer.out;

	gb_buf_puts(out, "graphblame: " CLI_TAGLINE "\n\nusage: graphblame " CLI_GLOBAL_USAGE "\n");
	for (size_t i = 0; i < count; i++) {
		if (i == 0 || commands[i]->group != commands[i - 1]->group)
			gb_buf_printf(out, "\n%s:\n", headings[commands[i]->group]);
		gb_buf_printf(out, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
	}
	gb_buf_putc(out, '\n');
	gb_put_wrapped(out, WIDTH,
	               CLI_INTRODUCTION "\n\n'graphblame COMMAND --help' has options and examples.", 0);
}

void cli_put_option_spelling(gb_buf *out, const cli_option *option)
{
	if (option->letter != 0)
		gb_buf_printf(out, "-%c, ", option->letter);
	gb_buf_printf(out, "--%s", option->name);
	if (option->value_name != NULL)
		gb_buf_printf(out, " %s", option->value_name);
}

static void put_option(gb_buf *out, const cli_option *option)
{
	size_t line_start = out->size;

	gb_buf_puts(out, "  ");
	cli_put_option_spelling(out, option);
	if (out->size - line_start + 2 > OPTION_COLUMN) {
		gb_buf_putc(out, '\n');
		line_start = out->size;
	}
	gb_buf_repeat(out, ' ', OPTION_COLUMN - GB_MIN(out->size - line_start, OPTION_COLUMN));
	gb_put_wrapped(out, WIDTH, option->help, OPTION_COLUMN);
}

int cli_write_command_help(cli_invocation *call, const cli_command *command)
{
	gb_buf *out = call->writer.out;
	cli_option_list options = {0};
	const int rc = cli_options_of(&options, &call->session.arena, command);

	for (const char *form = command->usage; form != NULL;) {
		const size_t size = strcspn(form, "\n");

		gb_buf_printf(out, "%s graphblame %s %.*s\n",
		              form == command->usage ? "usage:" : "   or:", command->name, (int)size, form);
		form = form[size] != '\0' ? form + size + 1 : NULL;
	}
	gb_buf_putc(out, '\n');
	gb_put_wrapped(out, WIDTH, command->description, 0);
	gb_buf_puts(out, "\nOptions:\n");
	for (size_t i = 0; i < options.count; i++)
		put_option(out, &options.items[i]);
	gb_buf_puts(out, "\nExamples:\n");
	for (const cli_example *example = command->examples; example->arguments != NULL; example++) {
		gb_buf_printf(out, "  graphblame %s\n      ", example->arguments);
		gb_put_wrapped(out, WIDTH, example->purpose, 6);
	}
	GB_RELEASE(&options);
	return rc;
}
