/* A forked copy of this process, and a socket to it. Start one only while no other thread runs. */
#ifndef GB_UTIL_CHILD_H
#define GB_UTIL_CHILD_H

#include "util/buf.h"

#include <sys/types.h>

typedef struct gb_child {
	pid_t pid; /* 0 while stopped */
	int socket;
} gb_child;

/*
 * The child calls `run` and ends. It has none of our signal handlers and none of our other sockets.
 * Where the system allows, it is killed when this process ends.
 */
int gb_child_start(gb_child *out, void (*run)(int socket, void *context), void *context,
                   gb_error *err);
/* Appends what has arrived, without waiting. False if the child is gone. */
bool gb_child_receive(gb_buf *out, const gb_child *child);
/* Both give the wait status, and accept a stopped child. The first ends its input and waits. */
int gb_child_finish(gb_child *child);
int gb_child_kill(gb_child *child);

/* False if the other side is gone, or has taken nothing from the parent for ten seconds. */
bool gb_send_all(int socket, const void *bytes, size_t size);
bool gb_receive_all(int socket, void *bytes, size_t size);

#endif
