#include "doxygen/annotation.h"

#include "util/text.h"

#include <string.h>

static bool is_space(char byte)
{
	return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

static bool is_quote(char byte)
{
	return byte == '"' || byte == '\'';
}

static bool ends_name(char byte)
{
	return byte <= '>' && (is_space(byte) || is_quote(byte) || byte == '/' || byte >= '<');
}

static const char *skip_space(const char *at, const char *end)
{
	while (at < end && is_space(*at))
		at++;
	return at;
}

static const char *skip_name(const char *at, const char *end)
{
	while (at < end && !ends_name(*at))
		at++;
	return at;
}

static const char *skip_past(const char *at, const char *end, const char *closing)
{
	const char *found = memmem(at, (size_t)(end - at), closing, strlen(closing));

	return found != NULL ? found + strlen(closing) : end;
}

bool gb_markup_next_attribute(gb_markup_attribute *out, const char *from, const char *end)
{
	const char *at;

	out->start = from;
	out->name = skip_space(from, end);
	out->name_end = skip_name(out->name, end);
	at = skip_space(out->name_end, end);
	if (out->name == out->name_end || at == end || *at != '=')
		return false;
	at = skip_space(at + 1, end);
	if (at == end || !is_quote(*at))
		return false;
	out->value = at + 1;
	out->value_end = memchr(out->value, *at, (size_t)(end - out->value));
	return out->value_end != NULL;
}

static void read_tag(gb_markup_tag *out, const char *start, const char *end)
{
	const bool closes = start + 1 < end && start[1] == '/';
	gb_markup_attribute attribute;

	out->start = start;
	out->name = start + 1 + closes;
	out->attributes_end = out->name_end = skip_name(out->name, end);
	while (gb_markup_next_attribute(&attribute, out->attributes_end, end))
		out->attributes_end = attribute.value_end + 1;
	out->end = out->attributes_end;
	while (out->end < end && *out->end++ != '>')
		;
	if (closes)
		out->type = GB_TAG_END;
	else
		out->type = out->end - start > 2 && out->end[-2] == '/' ? GB_TAG_EMPTY : GB_TAG_START;
}

bool gb_markup_next_tag(gb_markup_tag *out, const char *from, const char *end)
{
	while (from < end && (from = memchr(from, '<', (size_t)(end - from))) != NULL) {
		if (from + 1 == end || (from[1] != '!' && from[1] != '?')) {
			read_tag(out, from, end);
			return true;
		}
		if (gb_span_starts_with(from, end, "<!--"))
			from = skip_past(from + 4, end, "-->");
		else
			from = skip_past(from, end, gb_span_starts_with(from, end, "<![CDATA[") ? "]]>" : ">");
	}
	return false;
}

static bool is_named(const char *start, const char *end, const char *name)
{
	for (; start < end && *name != '\0' && *start == *name; start++)
		name++;
	return start == end && *name == '\0';
}

bool gb_markup_attribute_is(const gb_markup_attribute *attribute, const char *name)
{
	return is_named(attribute->name, attribute->name_end, name);
}

bool gb_markup_find_attribute(gb_markup_attribute *out, const gb_markup_tag *tag, const char *name)
{
	for (const char *at = tag->name_end; gb_markup_next_attribute(out, at, tag->attributes_end);
	     at = out->value_end + 1) {
		if (gb_markup_attribute_is(out, name))
			return true;
	}
	return false;
}

bool gb_markup_tag_is(const gb_markup_tag *tag, const char *name)
{
	return is_named(tag->name, tag->name_end, name);
}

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

/* Keeps the line breaks, which a formatter may have put into what was added. */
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

int gb_annotation_original(gb_buf *out, const char *bytes, size_t size)
{
	gb_buf decoded = {0};
	gb_buf stripped = {0};
	int rc;

	GB_STEP(gb_text_decode(&bytes, &size, &decoded));
	GB_STEP(gb_annotation_strip(&bytes, &size, &stripped));
	gb_buf_truncate(out, 0);
	gb_buf_add(out, bytes, size);
	rc = gb_buf_status(out);
done:
	gb_buf_release(&decoded);
	gb_buf_release(&stripped);
	return rc;
}
