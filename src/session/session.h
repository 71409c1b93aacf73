/*
 * What the command line and the C API work on: a repository with its settings, and the sources and
 * the timeline, which are opened when first asked for and then shared.
 */
#ifndef GB_SESSION_SESSION_H
#define GB_SESSION_SESSION_H

#include "history/timeline.h"
#include "output/links.h"
#include "session/source_settings.h"

#define GB_KEY_LINK_STYLE "links.style"
#define GB_KEY_LINK_URL "links.url"

/* The sources as seen with one set of options, and their history. */
typedef struct gb_source_view gb_source_view;

/* Start one at {0} with a runtime. Release it also after a failure. */
typedef struct gb_session {
	gb_runtime runtime;
	gb_repo *repo;         /* NULL until opened */
	gb_repo *sources_repo; /* NULL unless the documentation's sources are in another one */
	const char *prefix;    /* the repository path at which the user's paths start */
	gb_config config;
	gb_source_settings given; /* what goes before the config; fill it before asking for sources */
	gb_arena arena;           /* for whatever should last as long as the session */
	gb_source_view *view;
} gb_session;

/*
 * Opens the repository at or above `path`. With NULL it is the one that git would use here, GIT_DIR
 * included, and the user's paths start at the current folder.
 */
int gb_session_open(gb_session *session, const char *path, gb_error *err);
/* Reads the file at `path` or, for NULL, the repository's .graphblame. */
int gb_session_read_config(gb_session *session, const char *path, gb_error *err);
void gb_session_set_jobs(gb_session *session, unsigned jobs);
void gb_session_release(gb_session *session);

/*
 * `newest` is the newest revision that will be asked about. A Doxyfile or a compilation database is
 * read as of it, so with either, asking for another revision closes what was given before.
 */
int gb_session_sources(gb_sources **out, gb_session *session, gb_commit *newest, gb_error *err);
int gb_session_timeline(gb_timeline **out, gb_session *session, gb_commit *newest, gb_error *err);

/* Keeps the sources and the timeline last given open until the view is dropped. */
gb_source_view *gb_session_hold_view(gb_session *session);
void gb_source_view_drop(gb_source_view *view);
/* Makes the next question open them anew, as it must after a failure half-way through a walk. */
void gb_session_close_view(gb_session *session);

/* The forge that [links] names, or else the remote's; NULL if none is known. */
int gb_session_links(const gb_links **out, gb_session *session, gb_error *err);

/* Opens `sources_repo`, and gives its forge likewise. */
int gb_session_open_sources_repo(const gb_links **links, gb_session *session, const char *path,
                                 gb_error *err);

#endif
