/*
 * The HTTP side of `serve`. It has one thread and reads nothing of the repository, so it can fork
 * workers at any time and is never busy for long.
 */
#ifndef GB_SERVE_SERVER_H
#define GB_SERVE_SERVER_H

#include "serve/routes/route.h"

typedef struct gb_server gb_server;

/*
 * Listens on loopback; port 0 picks a free one. It borrows `settings`. Until it is freed, Ctrl-C,
 * SIGTERM and a hang-up only end gb_server_run(). Free `out` also after a failure.
 */
int gb_server_open(gb_server **out, const gb_serve_settings *settings, uint16_t port,
                   gb_error *err);
/* "http://127.0.0.1:PORT" */
const char *gb_server_origin(const gb_server *server);
int gb_server_run(gb_server *server, gb_error *err);
void gb_server_free(gb_server *server);

#endif
