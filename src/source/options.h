/* Which files make the graph, how their includes resolve and how their conditions are read. */
#ifndef GB_SOURCE_OPTIONS_H
#define GB_SOURCE_OPTIONS_H

#include "graph/class_graphs.h"
#include "source/preprocess/scan.h"
#include "util/arena.h"
#include "util/array.h"

struct gb_database;
struct gb_toolchain;

/* A node's flag, beside those of graph/graph.h: a header without a suffix, such as Eigen/Core. */
enum {
	GB_NODE_BARE_HEADER = 1U << 7
};

/* Doxygen's way. The nodes are its input files, each preprocessed on its own. */
typedef struct gb_doxygen_dialect {
	/* Whether Doxygen reads the file, in any language. NULL selects graphblame's own dialect. */
	bool (*is_input)(const void *context, const char *path);
	/* Whether it runs the preprocessor on that input; NULL decides by Doxygen's extensions. */
	bool (*is_preprocessed)(const void *context, const char *path);
	void *context;
	void (*free_context)(void *context); /* or NULL */

	unsigned version;               /* 1.9.4 is 10904 */
	const char *working_directory;  /* where Doxygen is started; NULL is the root */
	gb_strings strip_from_inc_path; /* repository paths */
	gb_strings enabled_sections; /* ENABLED_SECTIONS: what other \cond sections hold is skipped */
	bool expands_macros;         /* MACRO_EXPANSION = YES, which `#include NAME` needs */
	bool ignore_case;            /* CASE_SENSE_NAMES = NO */
	bool no_search_includes;     /* SEARCH_INCLUDES = NO */
	bool no_preprocessing;       /* ENABLE_PREPROCESSING = NO */
	gb_class_settings classes;
} gb_doxygen_dialect;

/* {0} is the default. Strings are borrowed, from `strings` or from something that lasts longer. */
typedef struct gb_source_options {
	gb_strings include_path;      /* repository paths; "" is the root */
	gb_strings excludes;          /* patterns, as in graph/pattern.h */
	gb_strings defines;           /* NAME, NAME=VALUE, NAME:=VALUE or NAME(a,b)=VALUE */
	struct gb_database *database; /* a compilation database, owned; or NULL */
	/* The profile that the user named or, if `weighs`, the built-in one; owned; else NULL. */
	struct gb_toolchain *toolchain;
	bool weighs;      /* nodes get their `code`, which takes a reading of each file to its end */
	bool classes;     /* the nodes are classes, and the edges their bases and member types */
	bool omits_skips; /* nobody will ask what a unit reaches */
	bool shares_no_walks; /* the slow way to the same graph; see live_graph/sharing.c */
	/* For live_graph/default_build.h: no file is read until a walk enters it. */
	bool is_default_build;
	bool headers_are_cxx; /* in that build, those whose names do not say */
	bool reads_inputs; /* grammars and templates that a build makes sources from are sources too */
	/* Or NULL. Such a file counts as absent from every tree. Any thread may ask. */
	bool (*is_ignored)(const char *path);
	gb_doxygen_dialect doxygen;
	gb_arena strings;
} gb_source_options;

static inline bool gb_source_options_are_doxygens(const gb_source_options *options)
{
	return options->doxygen.is_input != NULL;
}

/* Whether conditions are evaluated; otherwise every branch counts that is not plainly dead. */
static inline bool gb_source_options_evaluate(const gb_source_options *options)
{
	return options->defines.count > 0 || options->database != NULL || options->is_default_build ||
	       gb_source_options_are_doxygens(options);
}

void gb_source_options_release(gb_source_options *options);

/* Any thread may ask these. */
bool gb_path_is_excluded(const gb_source_options *options, const char *path);

/* Whether a file of this name is scanned even if nothing includes it. */
bool gb_path_is_scanned(const gb_source_options *options, const char *path);

/* Whether a file without a suffix, such as Eigen/Core, lies where its content is worth a look. */
bool gb_path_may_be_bare_header(const gb_source_options *options, const char *path);

/* Which of those two holds. */
typedef enum gb_path_reading {
	GB_PATH_UNREAD, /* unless something includes it */
	GB_PATH_SAMPLED,
	GB_PATH_SCANNED
} gb_path_reading;

gb_path_reading gb_path_reading_of(const gb_source_options *options, const char *path);

/* Whether `import` and `module` can be keywords in the file. */
bool gb_path_may_use_modules(const gb_source_options *options, const char *path);

/* Whether the compilation database, if there is one, lists the file. */
bool gb_path_is_in_database(const gb_source_options *options, const char *path);

/* Whether the file is a translation unit. */
bool gb_path_is_unit(const gb_source_options *options, const char *path);

/* Whether the file is a node even if nothing includes it. `scan` is NULL if it was not scanned. */
bool gb_path_is_source(const gb_source_options *options, const char *path, const gb_scan *scan);

/* Whether it is one by its name alone. */
bool gb_path_is_always_source(const gb_source_options *options, const char *path);

/* A header of the project, by its suffix or, lacking one, by its content. */
bool gb_is_header_node(const gb_graph *graph, uint32_t node);

#endif
