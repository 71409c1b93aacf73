#include "doxygen/settings.h"

#include "doxygen/working_directory.h"
#include "util/path.h"
#include "util/text.h"

#include <strings.h>

GB_PRINTF(4, 5)
static int add_warning(gb_strings *list, gb_doxygen_settings *settings, const char *name,
                       const char *format, ...)
{
	gb_buf text = {0};
	va_list arguments;
	const char *message;

	gb_buf_printf(&text, "%s: %s: ", settings->path, name);
	va_start(arguments, format);
	gb_buf_vprintf(&text, format, arguments);
	va_end(arguments);
	message = gb_arena_take(&settings->doxyfile.strings, &text);
	GB_TRY(GB_ALLOCATED(message));
	return GB_PUSH(list, message);
}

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

static int warn_of_location(gb_doxygen_settings *settings, const char *name, const char *word,
                            const char *guess)
{
	size_t size;
	const char *fault = gb_find_placeholder(&size, word) != NULL ? "has a placeholder"
	                                                             : "is outside the repository";

	if (guess == NULL)
		return add_warning(&settings->warnings, settings, name, "'%s' %s and is left out", word,
		                   fault);
	return add_warning(&settings->warnings, settings, name, "'%s' %s; taking it as '%s'", word,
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

		if (location != GB_LOCATION_EXACT &&
		    (locator->checkout == NULL || !gb_is_documentation_path(words->items[i])))
			GB_STEP(warn_of_location(settings, name, words->items[i], found));
		if (found != NULL)
			GB_STEP(keep(out, settings, &path));
		else if (out == &settings->inputs.paths && gb_starts_with(words->items[i], ".."))
			settings->has_outside_input |= !gb_is_documentation_path(words->items[i]);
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

		settings->has_outside_input |= kind == GB_ENTRY_SUBMODULE;
		if (kind == GB_ENTRY_ABSENT || kind == GB_ENTRY_SUBMODULE)
			GB_TRY(add_warning(&settings->warnings, settings, "INPUT", "'%s' is %s",
			                   paths->items[i],
			                   kind == GB_ENTRY_ABSENT ? "not in this revision"
			                                           : "a submodule, which is not read"));
	}
	if (paths->count > 0)
		return GB_OK;
	GB_TRY(add_warning(&settings->warnings, settings, "INPUT",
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
	if (locator->checkout != NULL && kept == 0)
		settings->root_name = locator->checkout + strspn(locator->checkout, "./");
	if (words_of(settings, "STRIP_FROM_PATH")->count == 0)
		GB_TRY(GB_PUSH(prefixes, settings->working_directory));
	for (size_t i = 0; i < settings->inputs.paths.count && settings->full_path_names; i++) {
		const char *input = settings->inputs.paths.items[i];

		if (!is_stripped(settings, input) && !gb_is_documentation_path(input))
			return add_warning(&settings->look_warnings, settings, "STRIP_FROM_PATH",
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
	if ((*word == '/' || word[1] == ':') &&
	    (settings->inputs.root == NULL || !gb_path_is_within(word, settings->inputs.root)))
		return add_warning(&settings->warnings, settings, name,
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

static int read_paths(gb_doxygen_settings *settings, gb_locator locator, bool exclude_symlinks)
{
	gb_inputs *inputs = &settings->inputs;

	inputs->root = locator.root;
	GB_TRY(read_patterns(&inputs->patterns, settings, "FILE_PATTERNS"));
	if (inputs->patterns.count == 0)
		GB_TRY(gb_inputs_add_default_patterns(inputs, settings->version));
	if (locator.working_directory == NULL)
		GB_TRY(gb_choose_working_directory(settings, locator));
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

static const char *first_word(const gb_doxygen_settings *settings, const char *name)
{
	const gb_strings *words = gb_doxyfile_words(&settings->doxyfile, name);

	return words->count > 0 ? words->items[0] : NULL;
}

static int warn_of_value(gb_doxygen_settings *settings, const char *name, const char *expected)
{
	return add_warning(&settings->warnings, settings, name,
	                   "'%s' is not %s, so the default applies", first_word(settings, name),
	                   expected);
}

/* Leaves *out alone unless the setting has a proper value. */
static int read_flag(bool *out, gb_doxygen_settings *settings, const char *name)
{
	static const char *const spellings[] = {"no", "yes", "false", "true", "0", "1", "none", "all"};
	/* When this one learnt SYSTEM, it forgot the other spellings. */
	const bool is_choice =
	    strcmp(name, "CASE_SENSE_NAMES") == 0 && settings->version >= GB_DOXYGEN(1, 9, 5);
	const char *word = first_word(settings, name);

	if (word == NULL || strcasecmp(word, "SYSTEM") == 0)
		return GB_OK;
	for (size_t i = 0; i < (is_choice ? 2 : GB_COUNT_OF(spellings)); i++) {
		if (words_of(settings, name)->count == 1 && strcasecmp(word, spellings[i]) == 0) {
			*out = i % 2 == 1;
			return GB_OK;
		}
	}
	return warn_of_value(settings, name, "a lone YES or NO");
}

static int read_number(uint32_t *out, gb_doxygen_settings *settings, const char *name,
                       uint32_t least, uint32_t most)
{
	const char *word = first_word(settings, name);
	uint64_t value;

	if (word == NULL)
		return GB_OK;
	if (!gb_parse_count(&value, word) || value < least || value > most)
		return warn_of_value(settings, name, "a number in Doxygen's range");
	*out = (uint32_t)value;
	return GB_OK;
}

typedef struct flag_setting {
	const char *name;
	bool *value;
} flag_setting;

static int read_flags(gb_doxygen_settings *settings)
{
	const flag_setting flags[] = {
	    {"RECURSIVE", &settings->inputs.recursive},
	    {"ENABLE_PREPROCESSING", &settings->preprocessing},
	    {"MACRO_EXPANSION", &settings->macro_expansion},
	    {"SEARCH_INCLUDES", &settings->search_includes},
	    {"ALLOW_UNICODE_NAMES", &settings->naming.keep_unicode},
	    {"CREATE_SUBDIRS", &settings->naming.subdirectories},
	    {"SHORT_NAMES", &settings->short_names},
	    {"FULL_PATH_NAMES", &settings->full_path_names},
	    {"EXTRACT_ALL", &settings->extract_all},
	    {"SHOW_FILES", &settings->show_files},
	    {"HIDE_UNDOC_RELATIONS", &settings->hide_undocumented},
	    {"SOURCE_BROWSER", &settings->source_browser},
	    {"VERBATIM_HEADERS", &settings->verbatim_headers},
	    {"JAVADOC_AUTOBRIEF", &settings->javadoc_autobrief},
	    {"QT_AUTOBRIEF", &settings->qt_autobrief},
	    {"INCLUDE_GRAPH", &settings->include_graphs},
	    {"INCLUDED_BY_GRAPH", &settings->included_by_graphs},
	    {"DIRECTORY_GRAPH", &settings->directory_graphs},
	    {"CLANG_ASSISTED_PARSING", &settings->uses_clang},
	};
	bool case_sensitive = true;

	for (size_t i = 0; i < GB_COUNT_OF(flags); i++)
		GB_TRY(read_flag(flags[i].value, settings, flags[i].name));
	GB_TRY(read_flag(&case_sensitive, settings, "CASE_SENSE_NAMES"));
	settings->has_filter = first_word(settings, "INPUT_FILTER") != NULL ||
	                       first_word(settings, "FILTER_PATTERNS") != NULL;
	settings->naming.fold_case = !case_sensitive;
	settings->inputs.fold_case = !case_sensitive;
	return GB_OK;
}

static int read_class_settings(gb_doxygen_settings *settings)
{
	gb_class_settings *classes = &settings->classes;
	const char *style = first_word(settings, "CLASS_GRAPH");
	bool extract_private = false;
	bool extract_local = true;
	const flag_setting flags[] = {{"EXTRACT_PRIVATE", &extract_private},
	                              {"EXTRACT_LOCAL_CLASSES", &extract_local},
	                              {"EXTRACT_ANON_NSPACES", &classes->names_unnamed},
	                              {"BUILTIN_STL_SUPPORT", &classes->knows_std},
	                              {"TYPEDEF_HIDES_STRUCT", &classes->typedef_hides_struct},
	                              {"HIDE_UNDOC_CLASSES", &settings->hide_undocumented_classes},
	                              {"HIDE_SCOPE_NAMES", &settings->hide_scope_names},
	                              {"INLINE_INHERITED_MEMB", &settings->inherited_members},
	                              {"TEMPLATE_RELATIONS", &settings->template_relations},
	                              {"UML_LOOK", &settings->uml_look},
	                              {"COLLABORATION_GRAPH", &settings->collaboration_graphs},
	                              {"GRAPHICAL_HIERARCHY", &settings->hierarchy_graphs}};

	for (size_t i = 0; i < GB_COUNT_OF(flags); i++)
		GB_TRY(read_flag(flags[i].value, settings, flags[i].name));
	if (style != NULL && (strcasecmp(style, "TEXT") == 0 || strcasecmp(style, "BUILTIN") == 0))
		settings->class_graphs = false;
	else if (style != NULL && strcasecmp(style, "GRAPH") != 0)
		GB_TRY(read_flag(&settings->class_graphs, settings, "CLASS_GRAPH"));
	settings->hide_undocumented_classes &= !settings->extract_all;
	classes->hides_private = !extract_private;
	classes->hides_local = !extract_local;
	classes->hides_undocumented = settings->hide_undocumented_classes;
	classes->shows_any_type = !settings->hide_undocumented;
	return read_words(&classes->excluded, settings, "EXCLUDE_SYMBOLS");
}

static int read_numbers(gb_doxygen_settings *settings)
{
	GB_TRY(read_number(&settings->max_nodes, settings, "DOT_GRAPH_MAX_NODES", 0, 10000));
	GB_TRY(read_number(&settings->max_depth, settings, "MAX_DOT_GRAPH_DEPTH", 0, 1000));
	if (settings->max_nodes == 0)
		settings->max_nodes = 50;
	if (settings->version >= GB_DOXYGEN(1, 9, 1))
		GB_TRY(read_number(&settings->wrap_threshold, settings, "DOT_WRAP_THRESHOLD", 0, 1000));
	if (settings->version >= GB_DOXYGEN(1, 9, 3))
		GB_TRY(read_number(&settings->directory_depth, settings, "DIR_GRAPH_MAX_DEPTH", 1, 25));
	if (settings->version >= GB_DOXYGEN(1, 9, 4))
		GB_TRY(read_number(&settings->naming.subdirectory_level, settings, "CREATE_SUBDIRS_LEVEL",
		                   0, 8));
	return GB_OK;
}

static int read_extension(gb_doxygen_settings *settings)
{
	const char *word = first_word(settings, "HTML_FILE_EXTENSION");
	size_t size;

	if (word != NULL && gb_find_placeholder(&size, word) != NULL)
		return warn_of_value(settings, "HTML_FILE_EXTENSION", "an extension");
	if (word != NULL)
		settings->html_extension = word;
	return GB_OK;
}

static int read_font(gb_doxygen_settings *settings)
{
	const gb_strings *attributes = gb_doxyfile_words(&settings->doxyfile, "DOT_COMMON_ATTR");
	gb_arena *strings = &settings->doxyfile.strings;

	settings->font_name = first_word(settings, "DOT_FONTNAME");
	GB_TRY(read_number(&settings->font_size, settings, "DOT_FONTSIZE", 4, 24));
	for (size_t i = 0; i < attributes->count; i++) {
		const char *name = strstr(attributes->items[i], "fontname=");
		const char *size = strstr(attributes->items[i], "fontsize=");

		if (name != NULL) {
			name += strlen("fontname=");
			name += *name == '"';
			settings->font_name = gb_arena_copy(strings, name, strcspn(name, ",\""));
			GB_TRY(GB_ALLOCATED(settings->font_name));
		}
		if (size != NULL)
			settings->font_size = (uint32_t)(strtoul(size + strlen("fontsize="), NULL, 10) % 100);
	}
	return GB_OK;
}

/* A setting that is not honoured, unless it has its usual value. */
typedef struct ignored_setting {
	const char *name;
	const char *usual; /* or NULL */
	const char *consequence;
} ignored_setting;

static int warn_of_ignored(gb_strings *list, gb_doxygen_settings *settings,
                           const ignored_setting *ignored)
{
	for (; ignored->name != NULL; ignored++) {
		const char *word = first_word(settings, ignored->name);

		if (word != NULL && (ignored->usual == NULL || strcasecmp(word, ignored->usual) != 0))
			GB_TRY(add_warning(list, settings, ignored->name, "'%s' is not honoured: %s", word,
			                   ignored->consequence));
	}
	return GB_OK;
}

static int warn_of_all_ignored(gb_doxygen_settings *settings)
{
	static const ignored_setting of_graphs[] = {
	    {"INPUT_FILTER", NULL, "filters are never run, so files are read as they are"},
	    {"FILTER_PATTERNS", NULL, "filters are never run, so files are read as they are"},
	    {"TAGFILES", NULL, "files of other projects are left unresolved"},
	    {0}};
	static const ignored_setting of_look[] = {
	    {"SHORT_NAMES", "NO", "files and links get Doxygen's long names"},
	    {"UML_LOOK", "NO", "classes are plain boxes, without their members"},
	    {"INTERACTIVE_SVG", "NO", "the pictures are plain SVG, without zoom"},
	    {"DOT_NODE_ATTR", "shape=box,height=0.2,width=0.4", "nodes have the default look"},
	    {"DOT_EDGE_ATTR", "labelfontname=Helvetica,labelfontsize=10",
	     "edges have the default look"},
	    {"HTML_COLORSTYLE_HUE", "220", "directories have the default colours"},
	    {"HTML_COLORSTYLE_SAT", "100", "directories have the default colours"},
	    {"HTML_COLORSTYLE_GAMMA", "80", "directories have the default colours"},
	    {0}};

	GB_TRY(warn_of_ignored(&settings->warnings, settings, of_graphs));
	return warn_of_ignored(&settings->look_warnings, settings, of_look);
}

static void set_defaults(gb_doxygen_settings *settings, gb_doxygen_version version)
{
	settings->working_directory = settings->root_name = "";
	settings->version = version != 0 ? version : GB_DOXYGEN_NEWEST;
	settings->naming = (gb_naming){.version = settings->version, .subdirectory_level = 8};
	settings->html_extension = ".html";
	settings->preprocessing = settings->search_includes = true;
	settings->full_path_names = settings->show_files = true;
	settings->hide_undocumented = settings->verbatim_headers = true;
	settings->include_graphs = settings->included_by_graphs = settings->directory_graphs = true;
	settings->class_graphs = settings->collaboration_graphs = settings->hierarchy_graphs = true;
	settings->max_nodes = 50;
	settings->directory_depth = 1;
	settings->wrap_threshold = 17;
}

int gb_doxygen_settings_default(gb_doxygen_settings *out, gb_doxygen_version version)
{
	set_defaults(out, version);
	out->extract_all = true;
	out->inputs.recursive = true;
	GB_TRY(GB_PUSH(&out->inputs.paths, ""));
	return gb_inputs_add_default_patterns(&out->inputs, out->version);
}

int gb_doxygen_settings_read(gb_doxygen_settings *settings, gb_locator locator,
                             gb_doxygen_version version)
{
	gb_doxyfile *doxyfile = &settings->doxyfile;
	bool exclude_symlinks = false;

	set_defaults(settings, version != 0 ? version : doxyfile->version);
	settings->path = locator.doxyfile;
	for (size_t i = 0; i < doxyfile->problems.count; i++)
		GB_TRY(GB_PUSH(&settings->warnings, doxyfile->problems.items[i]));
	GB_TRY(read_flags(settings));
	GB_TRY(read_flag(&exclude_symlinks, settings, "EXCLUDE_SYMLINKS"));
	GB_TRY(read_class_settings(settings));
	GB_TRY(read_numbers(settings));
	GB_TRY(read_extension(settings));
	GB_TRY(read_font(settings));
	GB_TRY(read_paths(settings, locator, exclude_symlinks));
	return warn_of_all_ignored(settings);
}

void gb_doxygen_settings_release(gb_doxygen_settings *settings)
{
	gb_inputs_release(&settings->inputs);
	GB_RELEASE(&settings->include_path);
	GB_RELEASE(&settings->predefined);
	GB_RELEASE(&settings->classes.excluded);
	GB_RELEASE(&settings->enabled_sections);
	GB_RELEASE(&settings->strip_from_path);
	GB_RELEASE(&settings->strip_from_inc_path);
	GB_RELEASE(&settings->warnings);
	GB_RELEASE(&settings->look_warnings);
	gb_doxyfile_release(&settings->doxyfile);
}

const char *gb_below_root(const gb_doxygen_settings *settings, const char *display)
{
	const size_t size = strlen(settings->root_name);

	if (size == 0 || !gb_path_is_within(display, settings->root_name))
		return display;
	return display + size + (display[size] == '/');
}

const char *gb_strip_from_path(const gb_doxygen_settings *settings, const char *path)
{
	size_t longest = 0;

	for (size_t i = 0; i < settings->strip_from_path.count; i++) {
		const char *prefix = settings->strip_from_path.items[i];
		const size_t size = strlen(prefix);

		if (size > 0 && strncmp(path, prefix, size) == 0 && path[size] == '/')
			longest = GB_MAX(longest, size + 1);
	}
	return path + longest;
}

const char *gb_path_of_display(gb_buf *storage, const gb_doxygen_settings *settings,
                               const char *display, bool (*exists)(const void *, const char *),
                               const void *context)
{
	if (*settings->root_name != '\0' && exists(context, gb_below_root(settings, display)))
		return gb_below_root(settings, display);
	for (size_t i = 0; i < settings->strip_from_path.count; i++) {
		const char *prefix = settings->strip_from_path.items[i];

		if (*display != '/' && gb_path_join(storage, prefix, strlen(prefix), display) &&
		    exists(context, gb_buf_text(storage)))
			return gb_buf_text(storage);
	}
	if (exists(context, display))
		return display;
	if (*display != '/' && display[strcspn(display, ":/")] != ':')
		return NULL;
	for (const char *slash = strchr(display, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
		if (slash[1] != '\0' && exists(context, slash + 1))
			return slash + 1;
	}
	return NULL;
}
