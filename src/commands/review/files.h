/* Every file that differs between the two sides of a review, and what part of a site it is. */
#ifndef GB_COMMANDS_REVIEW_FILES_H
#define GB_COMMANDS_REVIEW_FILES_H

#include "commands/review/findings.h"

typedef enum gb_site_part {
	GB_PART_PAGE,
	GB_PART_GRAPH,
	GB_PART_SEARCH,
	GB_PART_SCRIPT, /* the navigation tree and the menus too */
	GB_PART_STYLE,
	GB_PART_IMAGE,
	GB_PART_OTHER,
	GB_PART_OUTSIDE, /* of every site */
	GB_PARTS
} gb_site_part;

/* Of each pair, the first is the old side's. */
typedef struct gb_review_file {
	const char *name; /* from the folder of the side */
	gb_entry entries[2];
	uint32_t site; /* the same for the files of one site */
	gb_site_part part;
	bool differs;
} gb_review_file;

/* Start one with the first three members set. */
typedef struct gb_review_files {
	gb_repo *repo; /* NULL if both sides are on disk */
	const gb_runtime *runtime;
	gb_review_input inputs[2];

	GB_ARRAY(gb_review_file) list; /* also some that do not differ: every numbered page */
	gb_table names;
} gb_review_files;

int gb_review_files_list(gb_review_files *files, gb_error *err);
void gb_review_files_release(gb_review_files *files);

/* Whether the name is one of SHORT_NAMES, whose number may stand for another page next time. */
bool gb_is_numbered_page(const char *name);
/* Whether the name is that of a list of classes, files or members. Many share a title. */
bool gb_is_index_page(const char *name);

/* Replaces `out` with the path of a file on one side, as results have it. */
int gb_review_file_path(gb_buf *out, const gb_review_files *files, size_t side, const char *name);
/* Replaces `out` with the file's content. Any worker of a parallel loop may call it. */
int gb_review_file_read(gb_buf *out, const gb_review_files *files, size_t side,
                        const gb_review_file *file, unsigned worker, gb_error *err);

#endif
