/*
 * The input is an argument of -L, an old text and a new text, parted by NULs. Ranges and matches
 * must lie inside the texts.
 */
#include "target.h"

#include "git/blame.h"
#include "git/blame/match.h"
#include "util/buf.h"

#include <git2.h>

static bool every_line(const void *context, uint32_t line)
{
	(void)context;
	(void)line;
	return true;
}

static void check_range(gb_lines lines, const char *range)
{
	const gb_strings ranges = {.items = &range, .count = 1};
	gb_blame_file file = {.path = "file", .lines = lines};
	gb_error err;

	/* The C library can take for ever over nested repeats and back references. */
	if (strlen(range) > 16 || strchr(range, '\\') != NULL)
		return;
	if (gb_blame_narrow(&file, &ranges, &err) == GB_OK && file.wanted.count > 0 &&
	    (file.wanted.items[0].start == 0 ||
	     file.wanted.items[0].start + file.wanted.items[0].count > lines.count + 1))
		abort();
	GB_RELEASE(&file.wanted);
}

static void check_matches(const gb_text_pair *texts, uint32_t old_count, uint32_t new_count)
{
	gb_matches unchanged = {0};
	gb_matches alike = {0};
	gb_error err;

	if (gb_match_unchanged(&unchanged, texts, &err) < 0 ||
	    gb_match_alike(&alike, texts, &unchanged, every_line, NULL) < 0)
		abort();
	for (size_t i = 0; i < alike.count; i++) {
		if (alike.items[i].line + alike.items[i].count > new_count ||
		    alike.items[i].old_line + alike.items[i].count > old_count)
			abort();
	}
	GB_RELEASE(&unchanged);
	GB_RELEASE(&alike);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static bool started;
	gb_object texts[2];
	gb_lines lines[2];
	gb_buf input = {0};
	const char *at;

	started = started || git_libgit2_init() > 0;
	gb_buf_add(&input, data, size);
	gb_buf_repeat(&input, '\0', 2);
	at = input.data;
	for (size_t i = 0; i < 2; i++) {
		at += strlen(at) + 1;
		texts[i] = (gb_object){.data = at, .size = strlen(at)};
		if (gb_lines_split(&lines[i], at, texts[i].size) < 0)
			abort();
	}
	check_range(lines[1], input.data);
	check_matches(&(gb_text_pair){&texts[0], &texts[1], size % 2 == 0}, lines[0].count,
	              lines[1].count);
	gb_lines_release(&lines[0]);
	gb_lines_release(&lines[1]);
	gb_buf_release(&input);
	return 0;
}
