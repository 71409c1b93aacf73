/* The page of one graph at one revision, as `serve` shows it. */
#ifndef GB_COMMANDS_GRAPH_PAGE_H
#define GB_COMMANDS_GRAPH_PAGE_H

#include "commands/graph/address.h"
#include "output/html.h"
#include "session/session.h"

typedef struct gb_graph_page {
	gb_session *files;
	gb_session *classes; /* on the same repository, with `given.classes` */
	gb_commit *commit;
	gb_graph_address address;
	bool is_directory; /* the path is one */
	const gb_crumb *trail;
} gb_graph_page;

/*
 * If the address has a step and a commit lies that way, this writes nothing and appends that
 * commit's address to `moved_to`.
 */
int gb_write_graph_page(const gb_writer *writer, gb_buf *moved_to, const gb_graph_page *page,
                        gb_error *err);

#endif
