#include "doxygen/settings/internal.h"

#include "git/config.h"
#include "util/text.h"

#include <strings.h>

int gb_settings_warn(gb_strings *list, gb_doxygen_settings *settings, const char *name,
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

static const char *first_word(const gb_doxygen_settings *settings, const char *name)
{
	const gb_strings *words = gb_doxyfile_words(&settings->doxyfile, name);

	return words->count > 0 ? words->items[0] : NULL;
}

static int warn_of_value(gb_doxygen_settings *settings, const char *name, const char *expected)
{
	return gb_settings_warn(&settings->warnings, settings, name,
	                        "'%s' is not %s, so the default applies", first_word(settings, name),
	                        expected);
}

/* Leaves *out alone unless the setting has a proper value. */
static int read_flag(bool *out, gb_doxygen_settings *settings, const char *name)
{
	const char *word = first_word(settings, name);
	bool value;

	if (word == NULL || strcasecmp(word, "SYSTEM") == 0)
		return GB_OK;
	if (!gb_parse_boolean(&value, word))
		return warn_of_value(settings, name, "YES or NO");
	*out = value;
	return GB_OK;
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

static int read_flags(gb_doxygen_settings *settings)
{
	const struct {
		const char *name;
		bool *value;
	} flags[] = {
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
	};
	bool case_sensitive = true;

	for (size_t i = 0; i < GB_COUNT_OF(flags); i++)
		GB_TRY(read_flag(flags[i].value, settings, flags[i].name));
	GB_TRY(read_flag(&case_sensitive, settings, "CASE_SENSE_NAMES"));
	settings->naming.fold_case = !case_sensitive;
	settings->inputs.fold_case = !case_sensitive;
	return GB_OK;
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
			GB_TRY(gb_settings_warn(list, settings, ignored->name, "'%s' is not honoured: %s", word,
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
	settings->working_directory = "";
	settings->version = version != 0 ? version : GB_DOXYGEN_NEWEST;
	settings->naming = (gb_naming){.version = settings->version, .subdirectory_level = 8};
	settings->html_extension = ".html";
	settings->preprocessing = settings->search_includes = true;
	settings->full_path_names = settings->show_files = true;
	settings->hide_undocumented = settings->verbatim_headers = true;
	settings->include_graphs = settings->included_by_graphs = settings->directory_graphs = true;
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
	GB_TRY(read_numbers(settings));
	GB_TRY(read_extension(settings));
	GB_TRY(read_font(settings));
	GB_TRY(gb_settings_read_paths(settings, locator, exclude_symlinks));
	return warn_of_all_ignored(settings);
}

void gb_doxygen_settings_release(gb_doxygen_settings *settings)
{
	gb_inputs_release(&settings->inputs);
	GB_RELEASE(&settings->include_path);
	GB_RELEASE(&settings->predefined);
	GB_RELEASE(&settings->enabled_sections);
	GB_RELEASE(&settings->strip_from_path);
	GB_RELEASE(&settings->strip_from_inc_path);
	GB_RELEASE(&settings->warnings);
	GB_RELEASE(&settings->look_warnings);
	gb_doxyfile_release(&settings->doxyfile);
}
