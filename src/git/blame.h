/*
 * Line blame of many files in one walk through history, with the answers of `git blame` in its
 * default configuration. Open the files, narrow them to some lines if wanted, then run.
 */
#ifndef GB_GIT_BLAME_H
#define GB_GIT_BLAME_H

#include "git/commit.h"
#include "git/tree.h"
#include "graph/pattern.h"
#include "util/lines.h"
#include "util/table.h"

/* A file as of a commit. */
typedef struct gb_blame_source {
	gb_commit *commit;
	const char *path;
} gb_blame_source;

enum {
	GB_BLAME_GUESSED = 1U << 0,   /* matched by likeness across an ignored commit */
	GB_BLAME_UNMATCHED = 1U << 1, /* changed by an ignored commit, and no old line is similar */
};

/* Neighbouring lines that were neighbours in their source too. Lines count from 1. */
typedef struct gb_blame_region {
	uint32_t start;
	uint32_t count;
	uint32_t line; /* where `start` stands in the source */
	uint32_t flags;
	gb_blame_source source;
	gb_blame_source previous; /* the file before that commit; NULLs if the commit added it */
} gb_blame_region;

typedef GB_ARRAY(gb_blame_region) gb_blame_regions;

typedef struct gb_line_range {
	uint32_t start; /* from 1 */
	uint32_t count;
} gb_line_range;

typedef GB_ARRAY(gb_line_range) gb_line_ranges;

typedef struct gb_blame_file {
	const char *path;
	gb_entry entry;
	gb_object content;
	gb_lines lines;
	bool is_left_out;         /* of the run, which then gives it no regions */
	gb_line_ranges wanted;    /* ascending and apart */
	gb_blame_regions regions; /* ascending; they cover `wanted` */
} gb_blame_file;

typedef struct gb_blame {
	gb_repo *repo;
	gb_commit *commit;
	GB_ARRAY(gb_blame_file) files; /* by path */
	gb_table paths;                /* holds every path above, so that pointers can be compared */
} gb_blame;

/*
 * Reads the files that `paths` select in `commit`: a file stands for itself, a folder for the
 * .map, .svg and .dot files below it, and a pattern for all that it matches. A path that selects
 * nothing is GB_ENOTFOUND. A binary file is GB_EINVALID if it was named, and else is left out
 * with a warning. Release `out` also after a failure.
 */
int gb_blame_open(gb_blame *out, gb_repo *repo, gb_commit *commit, const gb_pathspec *paths,
                  gb_error *err);
void gb_blame_release(gb_blame *blame);
/* NULL if it is not among the files. */
const gb_blame_file *gb_blame_find_file(const gb_blame *blame, const char *path);

/* Narrows a file to the lines that arguments of git's -L name. Its text is followed by a NUL. */
int gb_blame_narrow(gb_blame_file *file, const gb_strings *ranges, gb_error *err);

typedef struct gb_blame_options {
	bool ignore_whitespace;
	bool first_parent;
	gb_table ignored; /* ids of commits whose changes go to earlier lines where possible */
} gb_blame_options;

/* Both add to options->ignored. A list has one full id a line, and comments from `#` on. */
int gb_blame_ignore_revision(gb_blame_options *options, gb_repo *repo, const char *spelling,
                             gb_error *err);
int gb_blame_ignore_list(gb_blame_options *options, gb_repo *repo, const char *bytes, size_t size,
                         gb_error *err);

/* Fills in the regions of every file, and describes the commits of their sources. */
int gb_blame_run(gb_blame *blame, const gb_blame_options *options, gb_error *err);

/* Of the regions that hold a line from `first` to `last`, the one with the newest commit; or NULL.
 */
const gb_blame_region *gb_blame_newest_region(const gb_blame_regions *regions, uint32_t first,
                                              uint32_t last);

/* The region that holds `line`, or NULL. */
static inline const gb_blame_region *gb_blame_region_at(const gb_blame_regions *regions,
                                                        uint32_t line)
{
	return gb_blame_newest_region(regions, line, line);
}

/* Sorts regions and joins those that continue each other. */
void gb_blame_regions_join(gb_blame_regions *regions);

#endif
