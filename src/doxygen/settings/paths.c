#include "doxygen/settings/internal.h"

#include "util/path.h"

static const gb_strings *words_of(const gb_doxygen_settings *settings, const char *name)
{
	return gb_doxyfile_words(&settings->doxyfile, name);
}

static int keep(gb_strings *out, gb_doxygen_settings *settings, const gb_buf *text)
{
	const char *copy;

	GB_TRY(gb_buf_status(text));
	GB_TRY(GB_ALLOCATED(copy = gb_arena_strdup(&settings->doxyfile.strings, gb_buf_text(text))));
	return GB_PUSH(out, copy);
}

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

/* How well a working directory fits: each relative path that exists counts, and code breaks ties.
 */
static size_t fit_of(gb_buf *path, const gb_doxygen_settings *settings, const gb_locator *locator)
{
	static const char *const names[] = {"INPUT",        "EXCLUDE",     "INCLUDE_PATH",
	                                    "EXAMPLE_PATH", "IMAGE_PATH",  "HTML_HEADER",
	                                    "HTML_FOOTER",  "LAYOUT_FILE", "HTML_EXTRA_STYLESHEET",
	                                    "PROJECT_LOGO", "@INCLUDE"};
	const gb_listing *listing = locator->listing;
	bool has_code = words_of(settings, "INPUT")->count == 0 &&
	                holds_code(settings, listing, locator->working_directory);
	size_t found = 0;

	for (size_t i = 0; i < GB_COUNT_OF(names); i++) {
		const gb_strings *words = words_of(settings, names[i]);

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

/* The Doxyfile's folder, the folders above it, and a build folder beside or below it. */
static int list_candidates(gb_strings *out, gb_doxygen_settings *settings)
{
	gb_buf folder = {0};
	int rc;

	gb_buf_puts(&folder, settings->path);
	do {
		gb_buf_truncate(&folder, gb_path_directory_size(gb_buf_text(&folder)));
		GB_STEP(keep(out, settings, &folder));
	} while (folder.size > 0);
	GB_STEP(GB_PUSH(out, "build"));
	gb_path_join(&folder, out->items[0], strlen(out->items[0]), "build");
	rc = keep(out, settings, &folder);
done:
	gb_buf_release(&folder);
	return rc;
}

/* With no evidence at all, as in a template for CMake, it is the root. */
static int choose_working_directory(gb_doxygen_settings *settings, gb_locator locator)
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

static int warn_of_location(gb_doxygen_settings *settings, const char *name, const char *word,
                            const char *guess)
{
	size_t size;
	const char *fault = gb_find_placeholder(&size, word) != NULL ? "has a placeholder"
	                                                             : "is outside the repository";

	if (guess == NULL)
		return gb_settings_warn(&settings->warnings, settings, name, "'%s' %s and is left out",
		                        word, fault);
	return gb_settings_warn(&settings->warnings, settings, name, "'%s' %s; taking it as '%s'", word,
	                        fault, *guess != '\0' ? guess : ".");
}

static int read_path_list(gb_strings *out, gb_doxygen_settings *settings, const gb_locator *locator,
                          const char *name)
{
	const gb_strings *words = words_of(settings, name);
	gb_buf path = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < words->count; i++) {
		const gb_location location = gb_locate(&path, locator, words->items[i]);
		const char *found = location != GB_LOCATION_UNKNOWN ? gb_buf_text(&path) : NULL;

		if (location != GB_LOCATION_EXACT)
			GB_STEP(warn_of_location(settings, name, words->items[i], found));
		if (found != NULL)
			GB_STEP(keep(out, settings, &path));
	}
done:
	gb_buf_release(&path);
	return rc;
}

static int read_input(gb_doxygen_settings *settings, const gb_locator *locator)
{
	gb_strings *paths = &settings->inputs.paths;

	if (words_of(settings, "INPUT")->count == 0)
		return GB_PUSH(paths, settings->working_directory);
	GB_TRY(read_path_list(paths, settings, locator, "INPUT"));
	for (size_t i = 0; i < paths->count; i++) {
		const gb_entry_kind kind = gb_listing_find(locator->listing, paths->items[i]).kind;

		if (kind == GB_ENTRY_ABSENT || kind == GB_ENTRY_SUBMODULE)
			GB_TRY(gb_settings_warn(&settings->warnings, settings, "INPUT", "'%s' is %s",
			                        paths->items[i],
			                        kind == GB_ENTRY_ABSENT ? "not in this revision"
			                                                : "a submodule, which is not read"));
	}
	if (paths->count > 0)
		return GB_OK;
	GB_TRY(gb_settings_warn(&settings->warnings, settings, "INPUT",
	                        "nothing of it is left, so the whole repository is read"));
	return GB_PUSH(paths, "");
}

static bool is_stripped(const gb_doxygen_settings *settings, const char *path)
{
	for (size_t i = 0; i < settings->strip_from_path.count; i++) {
		if (gb_path_is_within(path, settings->strip_from_path.items[i]))
			return true;
	}
	return false;
}

/* An entry that names no folder strips nothing. */
static int read_stripping(gb_doxygen_settings *settings, const gb_locator *locator)
{
	gb_strings *prefixes = &settings->strip_from_path;
	size_t kept = 0;

	GB_TRY(read_path_list(prefixes, settings, locator, "STRIP_FROM_PATH"));
	for (size_t i = 0; i < prefixes->count; i++) {
		if (gb_listing_find(locator->listing, prefixes->items[i]).kind == GB_ENTRY_TREE)
			prefixes->items[kept++] = prefixes->items[i];
	}
	prefixes->count = kept;
	if (words_of(settings, "STRIP_FROM_PATH")->count == 0)
		GB_TRY(GB_PUSH(prefixes, settings->working_directory));
	for (size_t i = 0; i < settings->inputs.paths.count && settings->full_path_names; i++) {
		const char *input = settings->inputs.paths.items[i];

		if (!is_stripped(settings, input) && !gb_is_documentation_path(input))
			return gb_settings_warn(
			    &settings->look_warnings, settings, "STRIP_FROM_PATH",
			    "it does not cover '%s', so Doxygen shows paths of its machine; "
			    "these graphs show paths of the repository",
			    *input != '\0' ? input : ".");
	}
	return GB_OK;
}

/* A leading placeholder becomes `*`, which matches whatever folder it stood for. */
static int read_pattern(gb_buf *out, gb_doxygen_settings *settings, const char *name,
                        const char *word)
{
	size_t size = 0;
	const char *placeholder = gb_find_placeholder(&size, word);
	const char *rest = placeholder != NULL ? placeholder + size : word;

	gb_buf_truncate(out, 0);
	if (placeholder != NULL && (placeholder != word || *rest != '/'))
		return warn_of_location(settings, name, word, NULL);
	gb_buf_puts(out, placeholder != NULL ? "*" : "");
	for (; *rest != '\0'; rest++)
		gb_buf_putc(out, (char)(*rest == '\\' ? '/' : *rest));
	if (placeholder != NULL)
		return warn_of_location(settings, name, word, gb_buf_text(out));
	if (*word == '/' || word[1] == ':')
		return gb_settings_warn(&settings->warnings, settings, name,
		                        "'%s' is a path on some machine; start it with '*/'", word);
	return GB_OK;
}

static int read_patterns(gb_strings *out, gb_doxygen_settings *settings, const char *name)
{
	const gb_strings *words = words_of(settings, name);
	gb_buf pattern = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < words->count; i++) {
		GB_STEP(read_pattern(&pattern, settings, name, words->items[i]));
		if (pattern.size > 0)
			GB_STEP(keep(out, settings, &pattern));
	}
done:
	gb_buf_release(&pattern);
	return rc;
}

static int read_words(gb_strings *out, gb_doxygen_settings *settings, const char *name)
{
	const gb_strings *words = words_of(settings, name);
	size_t size;

	for (size_t i = 0; i < words->count; i++) {
		if (gb_find_placeholder(&size, words->items[i]) != NULL)
			GB_TRY(warn_of_location(settings, name, words->items[i], NULL));
		else
			GB_TRY(GB_PUSH(out, words->items[i]));
	}
	return GB_OK;
}

static int exclude_links(gb_doxygen_settings *settings, const gb_listing *listing)
{
	for (uint32_t id = 0; id < listing->entries.count; id++) {
		const char *path;

		if (listing->entries.items[id].kind != GB_ENTRY_SYMLINK)
			continue;
		path = gb_arena_strdup(&settings->doxyfile.strings, gb_table_key(&listing->paths, id));
		GB_TRY(GB_ALLOCATED(path));
		GB_TRY(GB_PUSH(&settings->inputs.excluded_paths, path));
	}
	return GB_OK;
}

int gb_settings_read_paths(gb_doxygen_settings *settings, gb_locator locator, bool exclude_symlinks)
{
	gb_inputs *inputs = &settings->inputs;

	GB_TRY(read_patterns(&inputs->patterns, settings, "FILE_PATTERNS"));
	if (inputs->patterns.count == 0)
		GB_TRY(gb_inputs_add_default_patterns(inputs, settings->version));
	if (locator.working_directory == NULL)
		GB_TRY(choose_working_directory(settings, locator));
	else
		settings->working_directory = locator.working_directory;
	locator.working_directory = settings->working_directory;

	GB_TRY(read_input(settings, &locator));
	GB_TRY(read_path_list(&inputs->excluded_paths, settings, &locator, "EXCLUDE"));
	GB_TRY(read_patterns(&inputs->exclude_patterns, settings, "EXCLUDE_PATTERNS"));
	GB_TRY(read_words(&inputs->languages, settings, "EXTENSION_MAPPING"));
	GB_TRY(read_words(&settings->enabled_sections, settings, "ENABLED_SECTIONS"));
	GB_TRY(read_words(&settings->predefined, settings, "PREDEFINED"));
	GB_TRY(read_path_list(&settings->include_path, settings, &locator, "INCLUDE_PATH"));
	GB_TRY(
	    read_path_list(&settings->strip_from_inc_path, settings, &locator, "STRIP_FROM_INC_PATH"));
	GB_TRY(read_stripping(settings, &locator));
	return exclude_symlinks ? exclude_links(settings, locator.listing) : GB_OK;
}
