/* Any bytes give a well-formed record, whose includes do not depend on how much else is kept. */
#include "target.h"

#include "source/macro_kinds.h"
#include "source/preprocess/code_counter.h"
#include "source/preprocess/scan.h"

#include <string.h>

static void require(bool fact)
{
	if (!fact)
		abort();
}

static void check_branches(const gb_scan *scan)
{
	size_t depth = 0;

	for (uint32_t i = 0; i < scan->count; i++) {
		const gb_directive *directive = &scan->directives[i];

		depth += directive->kind == GB_DIRECTIVE_IF;
		if (directive->kind == GB_DIRECTIVE_IF || directive->kind == GB_DIRECTIVE_ELIF) {
			require(depth > 0 && directive->next > i && directive->next < scan->count);
			require(scan->directives[directive->next].kind == GB_DIRECTIVE_ELIF ||
			        scan->directives[directive->next].kind == GB_DIRECTIVE_ENDIF);
		}
		if (directive->kind == GB_DIRECTIVE_ENDIF)
			require(depth-- > 0);
	}
	require(depth == 0);
}

static void check_same_includes(const gb_scan *brief, const gb_scan *full)
{
	uint32_t found = 0;

	for (uint32_t i = 0; i < full->count; i++) {
		const gb_directive *include = &full->directives[i];

		if (include->kind != GB_DIRECTIVE_INCLUDE)
			continue;
		require(found < brief->count && brief->directives[found].line == include->line &&
		        brief->directives[found].flags == include->flags);
		require(strcmp(gb_scan_text(brief, &brief->directives[found++]),
		               gb_scan_text(full, include)) == 0);
	}
	require(found == brief->count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const gb_strings no_sections = {0};
	const gb_strings no_macros[GB_WEIGHED_LANGUAGES] = {{0}};
	gb_scan_options options[] = {
	    {0},
	    {.everything = true},
	    {.everything = true, .sections = &no_sections, .doxygen_version = 11800},
	    {.everything = true, .keeps_code = true, .plain_c = true}};
	gb_scanner scanners[GB_COUNT_OF(options)] = {0};
	const gb_scan *scans[GB_COUNT_OF(options)] = {NULL};
	gb_error err;

	require(gb_code_counter_new(&options[1].counter, no_macros, no_macros,
	                            gb_macro_is_platform_mark) == GB_OK);
	for (size_t i = 0; i < GB_COUNT_OF(options); i++)
		if (gb_scan_bytes(&scans[i], &scanners[i], size > 0 ? (const char *)data : "", size,
		                  options[i], &err) == GB_OK)
			check_branches(scans[i]);
	if (scans[0] != NULL && scans[1] != NULL)
		check_same_includes(scans[0], scans[1]);
	for (size_t i = 0; i < GB_COUNT_OF(options); i++)
		gb_scanner_release(&scanners[i]);
	gb_code_counter_free(options[1].counter);
	return 0;
}
