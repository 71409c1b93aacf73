/* Addresses of commits and files on the site that hosts the repository. */
#ifndef GB_OUTPUT_LINKS_H
#define GB_OUTPUT_LINKS_H

#include "util/arena.h"
#include "util/buf.h"
#include "util/oid.h"

typedef enum gb_forge {
	GB_FORGE_GITILES,
	GB_FORGE_GITHUB,
	GB_FORGE_GITLAB,
	GB_FORGE_GITEA,
	GB_FORGE_CGIT
} gb_forge;

typedef struct gb_links {
	gb_forge forge;
	const char *url; /* of the repository's page: http or https, no credentials, no last slash */
} gb_links;

/* Any of them may be NULL. */
typedef struct gb_link_settings {
	const char *style;  /* links.style: a forge's name, or "none" */
	const char *url;    /* links.url */
	const char *remote; /* a remote's URL, from which the other two are guessed */
} gb_link_settings;

/* Gives NULL if no forge is known. The result lives in `arena`. */
int gb_links_choose(const gb_links **out, gb_arena *arena, const gb_link_settings *settings,
                    gb_error *err);

typedef enum gb_link_kind {
	GB_LINK_COMMIT,
	GB_LINK_DIFF, /* what the commit did to the file */
	GB_LINK_FILE,
	GB_LINK_BLAME,
	GB_LINK_LOG
} gb_link_kind;

typedef struct gb_link {
	gb_link_kind kind;
	const gb_oid *commit;
	const char *path;    /* in that commit; unused for GB_LINK_COMMIT */
	uint32_t line;       /* for a file or its blame; or 0 */
	const gb_oid *child; /* NULL, or a commit whose first parent is `commit`: Gitiles has CHILD^ */
} gb_link;

/*
 * Appends the URL. It has no space, quote, bracket or ampersand, so it can stand as it is in an
 * attribute or in Markdown.
 */
void gb_put_link(gb_buf *out, const gb_links *links, gb_link link);

#endif
