#include "target.h"
#include "util/date.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup(size > 0 ? (const char *)data : "", size);
	int64_t start;
	int64_t end;

	if (text != NULL && gb_date_parse(&start, text, 1714521600, false) &&
	    (!gb_date_parse(&end, text, 1714521600, true) || end < start - 1))
		abort();
	free(text);
	return 0;
}
