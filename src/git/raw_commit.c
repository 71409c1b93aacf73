#include "git/raw_commit.h"

enum {
	PARENT_LINE_SIZE = sizeof "parent " + GB_OID_HEX_SIZE
};

static void skip(gb_raw_text *text, size_t count)
{
	text->bytes += count;
	text->size -= count;
}

static bool take_prefix(gb_raw_text *text, const char *prefix)
{
	const size_t size = strlen(prefix);

	if (text->size < size || memcmp(text->bytes, prefix, size) != 0)
		return false;
	skip(text, size);
	return true;
}

/* Takes what stands before `separator`, or all, and drops the separator. */
static gb_raw_text take_until(gb_raw_text *text, char separator)
{
	const char *found = text->size > 0 ? memchr(text->bytes, separator, text->size) : NULL;
	const gb_raw_text taken = {text->bytes,
	                           found != NULL ? (size_t)(found - text->bytes) : text->size};

	skip(text, taken.size + (found != NULL));
	return taken;
}

static int64_t take_number(gb_raw_text *text)
{
	int64_t number = 0;

	for (; text->size > 0 && *text->bytes >= '0' && *text->bytes <= '9'; skip(text, 1))
		if (number < INT64_MAX / 100)
			number = number * 10 + (*text->bytes - '0');
	return number;
}

static void skip_spaces(gb_raw_text *text)
{
	while (take_prefix(text, " "))
		continue;
}

static gb_raw_person parse_person(gb_raw_text line)
{
	gb_raw_person person = {.name = take_until(&line, '<')};
	int64_t zone;
	int sign;

	while (person.name.size > 0 && person.name.bytes[person.name.size - 1] == ' ')
		person.name.size--;
	person.email = take_until(&line, '>');
	while (line.size > 0 && memchr(line.bytes, '>', line.size) != NULL)
		take_until(&line, '>');
	skip_spaces(&line);
	person.date.seconds = take_number(&line);
	skip_spaces(&line);
	sign = take_prefix(&line, "-") ? -1 : take_prefix(&line, "+") ? 1 : 0;
	zone = take_number(&line);
	if (zone <= 9999)
		person.date.offset_minutes = sign * (int32_t)(zone / 100 * 60 + zone % 100);
	return person;
}

static bool take_id_line(gb_oid *out, gb_raw_text *text)
{
	if (text->size <= GB_OID_HEX_SIZE || !gb_oid_parse(out, text->bytes))
		return false;
	skip(text, GB_OID_HEX_SIZE);
	return take_prefix(text, "\n");
}

bool gb_raw_commit_parse(gb_raw_commit *out, const char *bytes, size_t size)
{
	gb_raw_text rest = {bytes, size};
	gb_raw_text line;
	gb_oid parent;

	*out = (gb_raw_commit){0};
	if (!take_prefix(&rest, "tree ") || !take_id_line(&out->tree, &rest))
		return false;
	out->parent_lines = rest.bytes;
	for (; take_prefix(&rest, "parent "); out->parent_count++)
		if (!take_id_line(&parent, &rest))
			return false;
	while ((line = take_until(&rest, '\n')).size > 0) {
		if (out->author.name.bytes == NULL && take_prefix(&line, "author "))
			out->author = parse_person(line);
		else if (out->committer.name.bytes == NULL && take_prefix(&line, "committer "))
			out->committer = parse_person(line);
		else if (take_prefix(&line, "encoding "))
			out->encoding = line;
	}
	out->message = rest;
	return true;
}

gb_oid gb_raw_commit_parent(const gb_raw_commit *commit, uint32_t number)
{
	gb_oid id = {{0}};

	gb_oid_parse(&id, commit->parent_lines + (size_t)number * PARENT_LINE_SIZE + strlen("parent "));
	return id;
}
