#include "history/likeness.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	gb_likeness file;

	if (gb_likeness_make(&file, "a.h", size > 0 ? (const char *)data : "", size) == GB_OK &&
	    file.code.size > file.whole.size)
		abort();
	gb_likeness_release(&file);
	return 0;
}
