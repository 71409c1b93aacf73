#include "doxygen/working_directory.h"

#include "util/path.h"

/* Whether the tree has a file below `folder` that FILE_PATTERNS selects and that is not prose. */
static bool holds_code(const gb_doxygen_settings *settings, const gb_listing *listing,
                       const char *folder)
{
	const gb_inputs inputs = {.paths = {&folder, 1, 1},
	                          .patterns = settings->inputs.patterns,
	                          .recursive = settings->inputs.recursive,
	                          .fold_case = settings->inputs.fold_case};

	for (uint32_t id = 0; id < listing->entries.count; id++) {
		const char *path = gb_table_key(&listing->paths, id);

		if (listing->entries.items[id].kind == GB_ENTRY_FILE &&
		    gb_inputs_find(&inputs, path) != GB_NONE && !gb_is_documentation_path(path))
			return true;
	}
	return false;
}

/* How well a working directory fits: 2 for each relative path that exists, 1 for finding code. */
static size_t fit_of(gb_buf *path, const gb_doxygen_settings *settings, const gb_locator *locator)
{
	static const char *const names[] = {"INPUT",        "EXCLUDE",     "INCLUDE_PATH",
	                                    "EXAMPLE_PATH", "IMAGE_PATH",  "HTML_HEADER",
	                                    "HTML_FOOTER",  "LAYOUT_FILE", "HTML_EXTRA_STYLESHEET",
	                                    "PROJECT_LOGO", "@INCLUDE"};
	const gb_listing *listing = locator->listing;
	bool has_code = gb_doxyfile_words(&settings->doxyfile, "INPUT")->count == 0 &&
	                holds_code(settings, listing, locator->working_directory);
	size_t found = 0;

	for (size_t i = 0; i < GB_COUNT_OF(names); i++) {
		const gb_strings *words = gb_doxyfile_words(&settings->doxyfile, names[i]);

		for (size_t j = 0; j < words->count; j++) {
			if (gb_locate(path, locator, words->items[j]) != GB_LOCATION_EXACT ||
			    !gb_listing_has(listing, gb_buf_text(path)))
				continue;
			found++;
			has_code = has_code || (i == 0 && holds_code(settings, listing, gb_buf_text(path)));
		}
	}
	return 2 * found + has_code;
}

/*
 * The Doxyfile's folder, the folders above it, and a build folder beside or below it. The first of
 * equals is taken, and a template is most often filled in and run in the build folder.
 */
static int list_candidates(gb_strings *out, gb_doxygen_settings *settings)
{
	const gb_strings *input = gb_doxyfile_words(&settings->doxyfile, "INPUT");
	gb_arena *strings = &settings->doxyfile.strings;
	const size_t own_size = gb_path_directory_size(settings->path);
	const char *folder = settings->path;
	size_t size;

	if (input->count > 0 && gb_find_placeholder(&size, input->items[0]) != NULL && own_size > 0)
		GB_TRY(GB_PUSH(out, "build"));
	do {
		GB_TRY(
		    GB_ALLOCATED(folder = gb_arena_copy(strings, folder, gb_path_directory_size(folder))));
		GB_TRY(GB_PUSH(out, folder));
	} while (*folder != '\0');
	GB_TRY(GB_PUSH(out, "build"));
	folder =
	    gb_arena_printf(strings, "%.*sbuild", (int)(own_size + (own_size > 0)), settings->path);
	GB_TRY(GB_ALLOCATED(folder));
	return GB_PUSH(out, folder);
}

/* If no candidate fits at all, as with a template for CMake, the root is taken. */
int gb_choose_working_directory(gb_doxygen_settings *settings, gb_locator locator)
{
	gb_strings candidates = {0};
	gb_buf scratch = {0};
	size_t best = 0;
	int rc;

	GB_STEP(list_candidates(&candidates, settings));
	for (size_t i = 0; i < candidates.count; i++) {
		size_t fit;

		locator.working_directory = candidates.items[i];
		fit = fit_of(&scratch, settings, &locator);
		if (fit > best) {
			best = fit;
			settings->working_directory = candidates.items[i];
		}
	}
	rc = gb_buf_status(&scratch);
done:
	GB_RELEASE(&candidates);
	gb_buf_release(&scratch);
	return rc;
}
