/* The input is tried as a compilation database and as one command or response file. */
#include "target.h"

#include "source/database.h"
#include "util/buf.h"

static void try_command(const char *command, gb_quoting quoting)
{
	gb_command_line line = {0};
	gb_strings words = {0};
	gb_arena arena = {0};

	if (gb_command_split(&words, &arena, command, quoting) < 0 ||
	    gb_command_parse(&line, &arena, &words) < 0)
		abort();
	GB_RELEASE(&line.flags);
	GB_RELEASE(&words);
	gb_arena_release(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	gb_database *database = NULL;
	gb_table paths = {0};
	gb_buf text = {0};
	gb_error err;

	gb_buf_add(&text, data, size);
	for (gb_quoting quoting = GB_QUOTING_SHELL; quoting <= GB_QUOTING_WINDOWS; quoting++)
		try_command(gb_buf_text(&text), quoting);
	if (gb_table_intern(&paths, "src/a.c") != NULL &&
	    gb_database_parse(&database, gb_buf_text(&text), size, &paths, &err) == GB_OK &&
	    gb_database_nearest(database, "b.c")->search == NULL)
		abort();
	gb_database_free(database);
	gb_table_release(&paths);
	gb_buf_release(&text);
	return 0;
}
