/* Any bytes give includes in order, each within its branch, and ascending places for new ones. */
#include "target.h"

#include "source/names/preamble.h"

static void check(const gb_preamble *preamble)
{
	for (uint32_t i = 0; i < preamble->include_count; i++) {
		const gb_include_line *include = &preamble->includes[i];

		if (include->line == 0 || include->last_line < include->line ||
		    (i > 0 && include->line < include[-1].line) || include->branch_begin > i ||
		    include->branch_end <= i || gb_preamble_include(preamble, include->line) == NULL)
			abort();
	}
	for (uint32_t i = 1; i < preamble->free_line_count; i++)
		if (preamble->free_lines[i] < preamble->free_lines[i - 1])
			abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	gb_scanner scanner = {0};
	gb_arena arena = {0};
	gb_preamble preamble;
	gb_error err;

	if (gb_preamble_read(&preamble, &arena, &scanner, size > 0 ? (const char *)data : "", size,
	                     &err) == GB_OK)
		check(&preamble);
	gb_arena_release(&arena);
	gb_scanner_release(&scanner);
	return 0;
}
