/* Runs a fuzz target on every file of a folder, without libFuzzer. */
#include "target.h"

#include "util/array.h"
#include "util/file.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

static bool replay(const char *path)
{
	gb_buf input = {0};
	gb_error err;
	/* An exact copy, so that AddressSanitizer sees a read past the end. */
	uint8_t *exact =
	    gb_file_read(&input, path, &err) == GB_OK ? malloc(GB_MAX(input.size, 1)) : NULL;
	const bool was_read = exact != NULL;

	if (was_read)
		LLVMFuzzerTestOneInput(memcpy(exact, input.data, input.size), input.size);
	free(exact);
	gb_buf_release(&input);
	return was_read;
}

int main(int argc, char **argv)
{
	gb_buf pattern = {0};
	glob_t inputs = {0};
	bool passed;

	gb_buf_printf(&pattern, "%s/*", argc > 1 ? argv[1] : ".");
	passed = glob(gb_buf_text(&pattern), 0, NULL, &inputs) == 0;
	for (size_t i = 0; passed && i < inputs.gl_pathc; i++) {
		puts(inputs.gl_pathv[i]);
		passed = replay(inputs.gl_pathv[i]);
	}
	globfree(&inputs);
	gb_buf_release(&pattern);
	return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
