#include "draw/inserts.h"

#include "util/escape.h"

#include <string.h>

/* A token is this, a number and a dot. No label has it: gb_escape() lets no U+2066 through. */
#define TOKEN_START "\xE2\x81\xA6"

void gb_inserts_add(gb_buf *dot, gb_inserts *inserts, gb_insert insert)
{
	insert.text = gb_arena_strdup(&inserts->texts, insert.text);
	gb_buf_printf(dot, TOKEN_START "%zu.", inserts->items.count);
	dot->failed |= insert.text == NULL || GB_PUSH(&inserts->items, insert) < 0;
}

/* A title also stands in a comment, where two hyphens may not meet. */
static void put_text(gb_buf *out, const char *text, gb_insert_kind kind)
{
	for (;;) {
		const size_t size = strcspn(text, kind == GB_INSERT_TITLE ? "-" : "-\n");

		gb_escape(out, GB_ESCAPE_XML, text, size);
		if (text[size] == '\0')
			return;
		gb_buf_puts(out, text[size] == '-' ? "&#45;" : "&#10;");
		text += size + 1;
	}
}

/* `out` ends in the opening of the link's attribute, whose closing quote is still to come. */
static void put_url(gb_buf *out, const gb_insert *insert, bool is_map)
{
	static const char opening[] = "xlink:href=\"";

	if (!is_map && insert->map_only && out->size >= strlen(opening) &&
	    strcmp(out->data + out->size - strlen(opening), opening) == 0) {
		gb_buf_truncate(out, out->size - strlen(opening));
	} else {
		gb_buf_puts(out, is_map && insert->doxygen_page ? "$" : "");
		gb_put_xml(out, insert->text);
		gb_buf_puts(out, is_map ? "" : "\" ");
	}
	/* Otherwise a link in an embedded SVG would open inside the picture's frame. */
	gb_buf_puts(out, is_map ? "" : "target=\"_top");
}

static void put_insert(gb_buf *out, const gb_insert *insert, bool is_map)
{
	if (insert->kind == GB_INSERT_URL)
		put_url(out, insert, is_map);
	else
		put_text(out, insert->text, insert->kind);
}

int gb_inserts_apply(gb_buf *out, const gb_inserts *inserts, const char *image, size_t size,
                     bool is_map)
{
	const size_t start_size = strlen(TOKEN_START);
	const char *end = image + size;
	const char *token;

	while ((token = memmem(image, (size_t)(end - image), TOKEN_START, start_size)) != NULL) {
		size_t number = 0;

		gb_buf_add(out, image, (size_t)(token - image));
		for (image = token + start_size; image < end && *image >= '0' && *image <= '9'; image++)
			number = number * 10 + (size_t)(*image - '0');
		if (image < end && *image == '.' && number < inserts->items.count) {
			put_insert(out, &inserts->items.items[number], is_map);
			image++;
		}
	}
	gb_buf_add(out, image, (size_t)(end - image));
	return gb_buf_status(out);
}

void gb_inserts_release(gb_inserts *inserts)
{
	GB_RELEASE(&inserts->items);
	gb_arena_release(&inserts->texts);
}
