/* Seeded histories of includes, with moves, namesakes, conditions, merges and wrong clocks. */
#ifndef GB_TESTS_RANDOM_INCLUDES_H
#define GB_TESTS_RANDOM_INCLUDES_H

#include "util/buf.h"

#include <stdint.h>

/* Makes a bare repository at `path` whose HEAD is the last of `commit_count` commits. */
void test_make_include_history(const char *path, uint64_t seed, uint32_t commit_count);
/* The same with links, submodules, templates, and names that differ only in case. */
void test_make_untidy_history(const char *path, uint64_t seed, uint32_t commit_count);

/* Makes a bare repository here. `write_change` appends one command of git fast-import. */
void test_make_line_of_commits(unsigned count, void (*write_change)(gb_buf *out, uint64_t *seed));

#endif
