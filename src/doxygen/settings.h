/* What a Doxyfile means for the graphs, with its paths in the repository. */
#ifndef GB_DOXYGEN_SETTINGS_H
#define GB_DOXYGEN_SETTINGS_H

#include "doxygen/doxyfile.h"
#include "doxygen/inputs.h"
#include "doxygen/names.h"
#include "graph/class_graphs.h"

typedef struct gb_doxygen_settings {
	const char *path; /* of the Doxyfile; NULL if these are the defaults */
	const char *working_directory;
	const char *root_name;  /* "", or the directory that Doxygen takes the repository's root for */
	bool has_outside_input; /* in a sibling checkout or a submodule, which is not read */
	gb_doxygen_version version;

	gb_inputs inputs;
	gb_strings include_path;
	gb_strings predefined;
	gb_strings strip_from_path;
	gb_strings strip_from_inc_path;
	gb_strings enabled_sections;
	bool preprocessing;
	bool macro_expansion;
	bool search_includes;
	bool has_filter; /* so Doxygen reads other text than the sources have */
	bool uses_clang;

	gb_naming naming;
	const char *html_extension;
	bool short_names; /* not honoured: such names are a running count */
	bool full_path_names;
	bool extract_all;
	bool show_files;
	bool hide_undocumented;
	bool source_browser;
	bool verbatim_headers;
	bool javadoc_autobrief;
	bool qt_autobrief;

	gb_class_settings classes;
	bool hide_undocumented_classes; /* graphs leave out the classes without a page */
	bool hide_scope_names;
	bool inherited_members;
	bool template_relations;
	bool uml_look;

	bool class_graphs;
	bool collaboration_graphs;
	bool hierarchy_graphs;
	bool include_graphs;
	bool included_by_graphs;
	bool directory_graphs;
	uint32_t max_nodes;
	uint32_t max_depth; /* 0 for no limit */
	uint32_t directory_depth;
	uint32_t wrap_threshold;
	const char *font_name; /* NULL and 0 for the default */
	uint32_t font_size;

	gb_strings warnings;      /* settings that are not honoured and may change a graph */
	gb_strings look_warnings; /* those that change only how a graph looks */
	gb_doxyfile doxyfile;     /* owns the strings */
} gb_doxygen_settings;

/* Doxygen's defaults, except that every file of the tree is an input and counts as documented. */
int gb_doxygen_settings_default(gb_doxygen_settings *out, gb_doxygen_version version);

/*
 * Interprets `settings->doxyfile`, which the caller has parsed into {0}. Where `version` is 0 the
 * Doxyfile's own is taken. Where the locator has no working directory, the one from which the
 * Doxyfile's paths make most sense is taken. Borrows the locator's strings.
 */
int gb_doxygen_settings_read(gb_doxygen_settings *settings, gb_locator locator,
                             gb_doxygen_version version);
void gb_doxygen_settings_release(gb_doxygen_settings *settings);

/* A path that a graph displays, without the `root_name` that it may start with. */
const char *gb_below_root(const gb_doxygen_settings *settings, const char *display);

/* What STRIP_FROM_PATH leaves of a path; all of it if no prefix applies. */
const char *gb_strip_from_path(const gb_doxygen_settings *settings, const char *path);

/*
 * The inverse: the repository path behind a path that a graph displays, stripped or absolute.
 * Gives the first candidate that `exists` accepts, or NULL. It may point into `storage`,
 * which an absolute path does not need.
 */
const char *gb_path_of_display(gb_buf *storage, const gb_doxygen_settings *settings,
                               const char *display, bool (*exists)(const void *, const char *),
                               const void *context);

#endif
