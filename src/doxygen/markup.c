#include "doxygen/markup.h"

#include "util/text.h"

#include <string.h>

static bool is_one_of(char byte, const char *set)
{
	return byte != '\0' && strchr(set, byte) != NULL;
}

static const char *skip_space(const char *at, const char *end)
{
	while (at < end && is_one_of(*at, " \t\r\n"))
		at++;
	return at;
}

static const char *skip_name(const char *at, const char *end)
{
	while (at < end && !is_one_of(*at, " \t\r\n=/<>\"'"))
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
	if (at == end || !is_one_of(*at, "\"'"))
		return false;
	out->value = at + 1;
	out->value_end = memchr(out->value, *at, (size_t)(end - out->value));
	return out->value_end != NULL;
}

static void read_tag(gb_markup_tag *out, const char *start, const char *end)
{
	const bool closes = gb_span_starts_with(start, end, "</");
	gb_markup_attribute attribute;

	out->start = start;
	out->name = start + 1 + closes;
	out->attributes_end = out->name_end = skip_name(out->name, end);
	while (gb_markup_next_attribute(&attribute, out->attributes_end, end))
		out->attributes_end = attribute.value_end + 1;
	out->end = skip_past(out->attributes_end, end, ">");
	if (closes)
		out->type = GB_TAG_END;
	else
		out->type = out->end - start > 2 && out->end[-2] == '/' ? GB_TAG_EMPTY : GB_TAG_START;
}

bool gb_markup_next_tag(gb_markup_tag *out, const char *from, const char *end)
{
	while (from < end && (from = memchr(from, '<', (size_t)(end - from))) != NULL) {
		if (gb_span_starts_with(from, end, "<!--")) {
			from = skip_past(from + 4, end, "-->");
		} else if (gb_span_starts_with(from, end, "<![CDATA[")) {
			from = skip_past(from, end, "]]>");
		} else if (gb_span_starts_with(from, end, "<!") || gb_span_starts_with(from, end, "<?")) {
			from = skip_past(from, end, ">");
		} else {
			read_tag(out, from, end);
			return true;
		}
	}
	return false;
}

static bool is_named(const char *start, const char *end, const char *name)
{
	return (size_t)(end - start) == strlen(name) && gb_span_starts_with(start, end, name);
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
