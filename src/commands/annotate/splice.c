#include "commands/annotate/splice.h"

#include "util/escape.h"
#include "util/text.h"

#include <string.h>

void gb_put_ascii_xml(gb_buf *out, const char *text)
{
	for (size_t left = strlen(text); left > 0;) {
		uint32_t character = 0;
		size_t length = 0;

		while (length < left && (uint8_t)text[length] < 0x80)
			length++;
		if (length == 0)
			length = gb_utf8_next(&character, text, left);
		if (character == GB_INVALID_UTF8 || gb_is_control(character))
			gb_escape(out, GB_ESCAPE_XML, text, length);
		else
			gb_buf_printf(out, "&#%u;", character);
		text += length;
		left -= length;
	}
}

void gb_splice_attribute(gb_splice *splice, const char *name, const char *value)
{
	gb_buf_printf(splice->out, " %s=\"", name);
	gb_put_ascii_xml(splice->out, value);
	gb_buf_putc(splice->out, '"');
}

void gb_splice_copy_to(gb_splice *splice, const char *end)
{
	if (end <= splice->done)
		return;
	gb_buf_add(splice->out, splice->done, (size_t)(end - splice->done));
	splice->done = end;
}

void gb_splice_into_tag(gb_splice *splice, const gb_markup_tag *tag, const char *const *replaced)
{
	gb_markup_attribute attribute;

	for (const char *at = tag->name_end;
	     gb_markup_next_attribute(&attribute, at, tag->attributes_end);
	     at = attribute.value_end + 1) {
		for (const char *const *name = replaced; *name != NULL; name++) {
			if (!gb_markup_attribute_is(&attribute, *name))
				continue;
			gb_splice_copy_to(splice, attribute.name);
			gb_buf_puts(splice->out, GB_ANNOTATION_WAS);
			/* With its colon, the name would claim a namespace that does not exist. */
			for (; splice->done < attribute.name_end; splice->done++)
				gb_buf_putc(splice->out, (char)(*splice->done == ':' ? '.' : *splice->done));
		}
	}
	gb_splice_copy_to(splice, tag->attributes_end);
	gb_splice_attribute(splice, GB_ANNOTATION_MARK, GB_ANNOTATION_VERSION);
}
