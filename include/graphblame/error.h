/* How libgraphblame reports failure. */
#ifndef GRAPHBLAME_ERROR_H
#define GRAPHBLAME_ERROR_H

/* A function that can fail returns GB_OK or one of the negative codes. */
enum {
	GB_OK = 0,
	GB_ENOMEM = -1,       /* out of memory */
	GB_ENOTFOUND = -2,    /* no such repository, revision or path; never a missing object */
	GB_EINVALID = -3,     /* malformed argument or input */
	GB_EGIT = -4,         /* an object is missing or corrupt */
	GB_EIO = -5,          /* a file cannot be read or written */
	GB_EUNSUPPORTED = -6, /* valid, but beyond graphblame */
	GB_ELIMIT = -7,       /* past a documented limit */
	GB_EDRAW = -8         /* Graphviz failed */
};

#define GB_ERROR_MESSAGE_SIZE 1024

/* Filled in on failure: one line that names the cause and, where there is one, the cure. */
typedef struct gb_error {
	char message[GB_ERROR_MESSAGE_SIZE];
} gb_error;

#endif
