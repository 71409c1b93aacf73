#include "cli/command.h"

#define CLI_COMMAND(name) extern const cli_command cli_##name##_command;
#include "command_list.inc"
#undef CLI_COMMAND

static int compare_commands(const void *left, const void *right)
{
	const cli_command *a = *(const cli_command *const *)left;
	const cli_command *b = *(const cli_command *const *)right;

	if (a->group != b->group)
		return GB_COMPARE(a->group, b->group);
	return a->position != b->position ? GB_COMPARE(a->position, b->position)
	                                  : strcmp(a->name, b->name);
}

cli_command_list cli_commands(void)
{
#define CLI_COMMAND(name) &cli_##name##_command,
	static const cli_command *commands[] = {
#include "command_list.inc"
	    NULL};
#undef CLI_COMMAND
	const size_t count = GB_COUNT_OF(commands) - 1;

	gb_sort(commands, count, sizeof *commands, compare_commands);
	return (cli_command_list){commands, count};
}
