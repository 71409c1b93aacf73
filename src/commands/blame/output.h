/* Writers of blame. With meanings, all but the page show those instead of the lines' commits. */
#ifndef GB_COMMANDS_BLAME_OUTPUT_H
#define GB_COMMANDS_BLAME_OUTPUT_H

#include "commands/blame/authorship.h"
#include "output/writer.h"

/* git's blame.markIgnoredLines and blame.markUnblamableLines: the region flags to mark. */
int gb_write_blame_text(const gb_writer *writer, const gb_authorship *blame, uint32_t marked_flags);
int gb_write_blame_json(const gb_writer *writer, const gb_authorship *blame, gb_error *err);
/* Of the first file. */
int gb_write_blame_gitiles_json(const gb_writer *writer, const gb_authorship *blame);

typedef struct gb_porcelain_options {
	bool every_line; /* --line-porcelain */
	bool escape;     /* for a terminal; otherwise the bytes are git's */
	bool show_root;  /* git's blame.showRoot */
	bool quote_path; /* git's core.quotePath */
} gb_porcelain_options;

int gb_write_blame_porcelain(const gb_writer *writer, const gb_authorship *blame,
                             const gb_porcelain_options *options);

/* One page that stands alone, with every file. */
int gb_write_blame_html(const gb_writer *writer, const gb_authorship *blame, gb_error *err);

#endif
