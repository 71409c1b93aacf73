/* What the files behind the public headers share. */
#ifndef GB_API_INTERNAL_H
#define GB_API_INTERNAL_H

#include "git/config.h"
#include "graphblame/graphblame.h"
#include "source/sources.h"

struct gb_repository {
	gb_repo *repo;
	gb_config config;
	void (*warning_handler)(void *context, const char *message);
	void *warning_context;
};

/* Resolves the revision, NULL being HEAD. */
int gb_api_resolve(gb_commit **out, gb_repository *repository, const char *revision, gb_error *err);
/* Each call has its own, since a Doxyfile is read as of `newest`. */
int gb_api_open_sources(gb_sources **out, gb_repository *repository, gb_commit *newest,
                        gb_error *err);
/* Returns `rc`. Callers outside expect a message for running out of memory too. */
int gb_api_result(int rc, gb_error *err);

#endif
