/* The input is tried as a toolchain profile. */
#include "target.h"

#include "source/toolchain_macros.h"

static void check_parts(const gb_outside_headers *headers)
{
	if (headers->brings.count != gb_table_count(&headers->names))
		abort();
	for (size_t i = 0; i < headers->brings.count; i++) {
		const gb_ids *parts = &headers->brings.items[i];

		for (size_t k = 0; k < parts->count; k++)
			if (parts->items[k] >= headers->sizes.count ||
			    (k > 0 && parts->items[k] <= parts->items[k - 1]))
				abort();
	}
}

static void try_macros(const gb_toolchain *toolchain)
{
	const gb_dialect dialect = {.is_known = true};
	gb_table texts = {0};
	gb_predefined macros = {.texts = &texts};

	for (gb_language language = GB_LANGUAGE_C; language <= GB_LANGUAGE_ASSEMBLY; language++) {
		const gb_run_language run = {language, language == GB_LANGUAGE_C, &dialect};

		if (gb_predefine_profile(&macros, toolchain, run) < 0)
			abort();
	}
	GB_RELEASE(&macros.flags);
	gb_table_release(&texts);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	gb_toolchain toolchain;
	gb_error err;

	if (gb_toolchain_parse(&toolchain, (const char *)data, size, &err) == GB_OK) {
		check_parts(&toolchain.outside.as[GB_WEIGHED_AS_C]);
		check_parts(&toolchain.outside.as[GB_WEIGHED_AS_CXX]);
		try_macros(&toolchain);
	}
	gb_toolchain_release(&toolchain);
	return 0;
}
