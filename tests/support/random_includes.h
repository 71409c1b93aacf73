/* Seeded histories of includes, with moves, namesakes, conditions, merges and wrong clocks. */
#ifndef GB_TESTS_RANDOM_INCLUDES_H
#define GB_TESTS_RANDOM_INCLUDES_H

#include <stdint.h>

/* Makes a bare repository at `path` whose HEAD is the last of `commit_count` commits. */
void test_make_include_history(const char *path, uint64_t seed, uint32_t commit_count);

#endif
