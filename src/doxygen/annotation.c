#include "doxygen/annotation.h"

#include "doxygen/markup.h"

#include <string.h>

typedef struct stripper {
	gb_buf *out;
	const char *done; /* all before this is copied or dropped */
	size_t depth;
	/* The depth inside the open added element or wrapper, or 0. Wrappers do not nest. */
	size_t element_depth;
	size_t wrapper_depth;
} stripper;

static void copy_to(stripper *strip, const char *end)
{
	gb_buf_add(strip->out, strip->done, (size_t)(end - strip->done));
	strip->done = end;
}

/* A formatter may have broken what was added into lines. */
static void drop_to(stripper *strip, const char *end)
{
	for (; strip->done < end; strip->done++) {
		if (*strip->done == '\n')
			gb_buf_putc(strip->out, '\n');
	}
}

static void restore_attributes(stripper *strip, const gb_markup_tag *tag)
{
	const size_t prefix_size = strlen(GB_ANNOTATION_WAS);
	gb_markup_attribute mark;
	gb_markup_attribute kept;

	if (!gb_markup_find_attribute(&mark, tag, GB_ANNOTATION_MARK))
		return;
	for (const char *at = tag->name_end; gb_markup_next_attribute(&kept, at, mark.start);
	     at = kept.value_end + 1) {
		if ((size_t)(kept.name_end - kept.name) > prefix_size &&
		    memcmp(kept.name, GB_ANNOTATION_WAS, prefix_size) == 0) {
			copy_to(strip, kept.name);
			drop_to(strip, kept.name + prefix_size);
			for (; strip->done < kept.name_end; strip->done++)
				gb_buf_putc(strip->out, (char)(*strip->done == '.' ? ':' : *strip->done));
		}
	}
	copy_to(strip, mark.start);
	drop_to(strip, tag->attributes_end);
}

static void drop_tag(stripper *strip, const gb_markup_tag *tag)
{
	copy_to(strip, tag->start);
	drop_to(strip, tag->end);
}

static void open_tag(stripper *strip, const gb_markup_tag *tag)
{
	gb_markup_attribute added;

	strip->depth += tag->type == GB_TAG_START;
	if (strip->element_depth > 0)
		return;
	if (!gb_markup_find_attribute(&added, tag, GB_ANNOTATION_ADDED)) {
		restore_attributes(strip, tag);
		return;
	}
	drop_tag(strip, tag);
	if (tag->type == GB_TAG_START)
		*(*added.value == 'w' ? &strip->wrapper_depth : &strip->element_depth) = strip->depth;
}

static void close_tag(stripper *strip, const gb_markup_tag *tag)
{
	if (strip->depth == 0)
		return;
	if (strip->depth == strip->element_depth) {
		drop_to(strip, tag->end);
		strip->element_depth = 0;
	} else if (strip->depth == strip->wrapper_depth) {
		drop_tag(strip, tag);
		strip->wrapper_depth = 0;
	}
	strip->depth--;
}

int gb_annotation_strip(const char **text, size_t *size, gb_buf *storage)
{
	stripper strip = {.out = storage, .done = *text};
	const char *end;
	gb_markup_tag tag;

	if (*size == 0 || memmem(*text, *size, GB_ANNOTATION_MARK, strlen(GB_ANNOTATION_MARK)) == NULL)
		return GB_OK;
	end = *text + *size;
	gb_buf_truncate(storage, 0);
	for (const char *at = *text; gb_markup_next_tag(&tag, at, end); at = tag.end) {
		if (tag.type == GB_TAG_END)
			close_tag(&strip, &tag);
		else
			open_tag(&strip, &tag);
	}
	copy_to(&strip, end);
	GB_TRY(gb_buf_status(storage));
	*text = gb_buf_text(storage);
	*size = storage->size;
	return GB_OK;
}
