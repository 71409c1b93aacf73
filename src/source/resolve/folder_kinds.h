/* What a folder's name says about its content. */
#ifndef GB_SOURCE_RESOLVE_FOLDER_KINDS_H
#define GB_SOURCE_RESOLVE_FOLDER_KINDS_H

#include <stdbool.h>
#include <stddef.h>

enum {
	GB_OF_VENDOR = 1U << 0,   /* other projects */
	GB_OF_TESTS = 1U << 1,    /* code that nothing else builds on, */
	GB_OF_EXAMPLES = 1U << 2, /* and the same with an application in each folder */
	GB_OF_HARDWARE = 1U << 3, /* folders of which a build takes exactly one */
	GB_OF_VARIANTS = 1U << 4, /* folders of which it takes some, or one such folder */
	GB_OF_COMMON = 1U << 5,   /* code for its neighbours */
	GB_OF_SOURCES = 1U << 6,  /* the body of the component above */
	GB_OF_BUILD = 1U << 7,
	GB_OF_INCLUDE = 1U << 8
};

/* One of those, or 0. */
unsigned gb_folder_kind(const char *name, size_t size);
/* Of the folder that `path` starts with; 0 if it is only a file's name. */
unsigned gb_first_folder_kind(const char *path);

/* The length of the folder of the vendored project that holds `path`, or 0 if there is none. */
size_t gb_vendored_project_size(const char *path);

/* Whether the path lies among tests, examples or vendored projects. */
bool gb_path_is_auxiliary(const char *path);

/* Whether a template whose path goes on like this from some folder serves all of that folder. */
bool gb_is_template_place(const char *folders, size_t size);

#endif
