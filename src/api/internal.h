/* What the files behind the public headers share. */
#ifndef GB_API_INTERNAL_H
#define GB_API_INTERNAL_H

#include "graphblame/graphblame.h"
#include "session/session.h"

struct gb_repository {
	gb_session session;
	void (*warning_handler)(void *context, const char *message);
	void *warning_context;
};

/* Resolves the revision, NULL being HEAD. */
int gb_api_resolve(gb_commit **out, gb_repository *repository, const char *revision, gb_error *err);
/* Ends every call: leaves the repository, if any, fit for the next one, and a message in `err`. */
int gb_api_result(gb_repository *repository, int rc, gb_error *err);

#endif
