#include "git/compat/settings.h"
#include "target.h"

#include <stdlib.h>
#include <string.h>

/* Whatever git lists, no value can start a line, and so an include, of its own. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	gb_listed_settings listed = {0};
	gb_buf list = {0};

	gb_buf_add(&list, data, size);
	if (gb_settings_parse_list(&listed, gb_buf_text(&list), list.size) == GB_OK &&
	    strstr(gb_buf_text(&listed.files), "\n[include") != NULL)
		abort();
	gb_buf_release(&listed.files);
	gb_buf_release(&listed.command);
	gb_buf_release(&list);
	return 0;
}
