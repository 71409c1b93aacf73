/* A parallel loop whose items each read one object, in the order of git/pack_order.h. */
#ifndef GB_GIT_READ_ORDER_H
#define GB_GIT_READ_ORDER_H

#include "git/repo.h"

typedef struct gb_reading_loop {
	size_t count;
	const gb_oid *(*object)(void *context, size_t index); /* may give NULL */
	gb_parallel_body body;
	void *context;
} gb_reading_loop;

/* As gb_parallel_for(). For the repository's own thread. */
int gb_parallel_read(gb_repo *repo, const gb_reading_loop *loop, gb_error *err);

#endif
