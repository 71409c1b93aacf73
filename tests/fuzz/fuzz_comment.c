/* Whatever the Markdown, it ends up within its room; and no runner's command survives in text. */
#include "target.h"

#include "output/comment.h"
#include "output/runner.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const size_t room = size > 0 ? 300 + (size_t)data[0] * 30 : 300;
	gb_buf text = {0};

	gb_buf_add(&text, data, size);
	gb_disarm_runner_commands(&text, "text");
	if (strstr(gb_buf_text(&text), "##[") != NULL || strstr(gb_buf_text(&text), "\n::") != NULL)
		abort();
	if (gb_fit_comment(&text, room, "More.") == GB_OK && text.size > room)
		abort();
	gb_buf_release(&text);
	return 0;
}
