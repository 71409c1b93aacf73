#include "git/index.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	gb_buf answer = {0};
	gb_attributes attributes;
	gb_index_entry entry;
	gb_records listing;
	gb_error err;

	gb_buf_add(&answer, data, size);
	listing = gb_records_of(&answer);
	while (gb_index_next(&entry, &listing, &err) > 0)
		if (*entry.path == '\0' || listing.at > listing.end)
			abort();
	listing = gb_records_of(&answer);
	while (gb_attributes_next(&attributes, &listing, &err) == GB_OK)
		if (attributes.ident > listing.end)
			abort();
	gb_buf_release(&answer);
	return 0;
}
