/* A Doxyfile, through to its settings. Every @INCLUDE gives what follows the input's first \f. */
#include "doxygen/settings.h"
#include "target.h"

static const char *const paths[] = {"CMakeLists.txt", "docs/Doxyfile", "include/a/a.h",
                                    "src/.git/x.c",   "src/a.c",       "src/test/t.cpp"};

static int include(gb_buf *out, void *context, const char *path, const gb_strings *search_path,
                   gb_error *err)
{
	const gb_doxyfile_source *source = context;
	const char *rest = memchr(source->bytes, '\f', source->size);

	(void)path;
	(void)search_path;
	(void)err;
	if (rest == NULL)
		return GB_ENOTFOUND;
	gb_buf_add(out, rest, source->size - (size_t)(rest - source->bytes));
	return gb_buf_status(out);
}

static void require_inside(const gb_strings *list)
{
	for (size_t i = 0; i < list->count; i++) {
		const char *path = list->items[i];

		if (*path == '/' || strcmp(path, "..") == 0 || strncmp(path, "../", 3) == 0)
			abort();
	}
}

static void use_settings(gb_doxygen_settings *settings)
{
	gb_listing listing = {0};

	for (size_t i = 0; i < GB_COUNT_OF(paths); i++) {
		if (gb_listing_add(&listing, paths[i], &(gb_entry){.kind = GB_ENTRY_FILE}) < 0)
			abort();
	}
	if (gb_doxygen_settings_read(
	        settings,
	        (gb_locator){.listing = &listing, .doxyfile = "docs/Doxyfile", .root = "/home/docs"},
	        0) < 0)
		abort();
	require_inside(&settings->inputs.paths);
	require_inside(&settings->include_path);
	for (size_t i = 0; i < GB_COUNT_OF(paths); i++) {
		const uint32_t input = gb_inputs_find(&settings->inputs, paths[i]);

		if (input != GB_NONE && input >= settings->inputs.paths.count)
			abort();
		gb_inputs_mapped_language(&settings->inputs, paths[i]);
	}
	gb_listing_release(&listing);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	gb_doxyfile_source source = {"Doxyfile", (const char *)data, size, include, &source};
	gb_doxygen_settings settings = {0};
	gb_error err = {0};

	if (gb_doxyfile_parse(&settings.doxyfile, &source, &err) == GB_OK)
		use_settings(&settings);
	gb_doxygen_settings_release(&settings);
	return 0;
}
