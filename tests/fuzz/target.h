/* The entry point of a fuzz target. It calls abort() when a property does not hold. */
#ifndef GB_TESTS_FUZZ_TARGET_H
#define GB_TESTS_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
