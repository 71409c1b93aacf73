/* Any bytes give well-formed lists, whose types do not depend on how much else is read. */
#include "target.h"

#include "source/names/reader.h"

#include <string.h>

static void check_lists(const gb_names *names)
{
	for (uint32_t i = 0; i < names->declaration_count; i++) {
		const gb_declaration *one = &names->declarations[i];

		if ((one->parent != GB_NONE && one->parent >= i) || one->line == 0 ||
		    one->last_line < one->line ||
		    (one->branch != GB_NONE && one->branch >= names->branch_count) ||
		    (uint64_t)one->first_mention + one->mention_count > names->mention_count ||
		    one->type == NULL || one->parameters == NULL || one->signature == NULL)
			abort();
	}
	for (uint32_t i = 0; i < names->mention_count; i++)
		if (names->mentions[i].name[0] == '\0' ||
		    (i > 0 && names->mentions[i].line < names->mentions[i - 1].line))
			abort();
	for (uint32_t i = 0; i < names->branch_count; i++)
		if (names->branches[i].outer + 1 > i || names->branches[i].previous + 1 > i)
			abort();
}

static void check_same_types(const gb_names *types, const gb_names *everything)
{
	uint32_t found = 0;

	for (uint32_t i = 0; i < everything->declaration_count; i++) {
		const gb_declaration *one = &everything->declarations[i];

		if (one->kind == GB_DECLARED_FUNCTION)
			continue;
		if (found == types->declaration_count ||
		    strcmp(types->declarations[found].name, one->name) != 0 ||
		    strcmp(types->declarations[found].type, one->type) != 0)
			abort();
		found++;
	}
	if (found != types->declaration_count)
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	gb_name_reader *readers[2];
	gb_names names[2];

	for (gb_names_depth depth = GB_NAMES_OF_TYPES; depth <= GB_NAMES_OF_EVERYTHING; depth++) {
		if (gb_name_reader_new(&readers[depth], depth) < 0 ||
		    gb_names_read(&names[depth], readers[depth], size > 0 ? (const char *)data : "", size) <
		        0)
			abort();
		check_lists(&names[depth]);
	}
	check_same_types(&names[GB_NAMES_OF_TYPES], &names[GB_NAMES_OF_EVERYTHING]);
	gb_name_reader_free(readers[0]);
	gb_name_reader_free(readers[1]);
	return 0;
}
