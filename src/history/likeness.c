#include "history/likeness.h"

#include "util/path.h"
#include "util/text.h"

#include <ctype.h>
#include <string.h>

enum {
	ALIKE_NAMES = GB_SCORE_FULL * 3 / 5,
	/* Renaming a class rewrites most lines of its header, so alike names need less common code. */
	LEAST_CODE_OF_ALIKE_NAMES = GB_SCORE_FULL / 5,
	NAME_WEIGHT_DIVISOR = 3,
	LONGEST_GUARD = 512,
	LONGEST_NAME = 255
};

static const char *past_comment(const char *at, const char *end)
{
	const char *found = memmem(at, (size_t)(end - at), "*/", 2);

	return found != NULL ? found + 2 : end;
}

static const char *end_of_line(const char *at, const char *end)
{
	while (at < end && *at != '\n' && *at != '\r')
		at++;
	return at;
}

/* Also steps over an include guard, which some projects put above the licence. */
static const char *skip_opening_comments(const char *at, const char *end)
{
	const char *code = at;

	while (at < end) {
		if (isspace((unsigned char)*at))
			at++;
		else if (gb_span_starts_with(at, end, "/*"))
			at = code = past_comment(at + 2, end);
		else if (gb_span_starts_with(at, end, "//"))
			at = code = end_of_line(at, end);
		else if (at - code < LONGEST_GUARD && (gb_span_starts_with(at, end, "#pragma once") ||
		                                       gb_span_starts_with(at, end, "#ifndef") ||
		                                       gb_span_starts_with(at, end, "#define")))
			at = end_of_line(at, end);
		else
			break;
	}
	while (code < end && isspace((unsigned char)*code))
		code++;
	return code;
}

int gb_likeness_make(gb_likeness *out, const char *path, const char *bytes, size_t size)
{
	gb_buf storage = {0};
	const char *code;
	int rc;

	*out = (gb_likeness){.path = path};
	GB_STEP(gb_text_decode(&bytes, &size, &storage));
	code = skip_opening_comments(bytes, bytes + size);
	GB_STEP(gb_signature_make(&out->whole, bytes, size));
	GB_STEP(gb_signature_make(&out->code, code, size - (size_t)(code - bytes)));
done:
	gb_buf_release(&storage);
	return rc;
}

static const char *past_lines(const char *at, const char *end, uint32_t count)
{
	for (; count > 0 && at < end; count--) {
		at = end_of_line(at, end);
		at += gb_span_starts_with(at, end, "\r\n") ? 2 : at < end;
	}
	return at;
}

static size_t word_size(const char *at, const char *end)
{
	size_t size = 0;

	while (at + size < end && (isalnum((unsigned char)at[size]) || at[size] == '_'))
		size++;
	return size;
}

/* A line for each declaration, without spaces and without what every class has. */
static void put_declarations(gb_buf *out, const char *at, const char *end, const char *name)
{
	const size_t name_size = word_size(name, name + strlen(name));

	for (size_t size; at < end; at += size) {
		const bool starts_line = out->size == 0 || out->data[out->size - 1] == '\n';

		size = GB_MAX(word_size(at, end), 1);
		if (size == name_size && memcmp(at, name, size) == 0)
			gb_buf_putc(out, '@');
		else if (gb_span_starts_with(at, end, "/*"))
			size = (size_t)(past_comment(at + 2, end) - at);
		else if (gb_span_starts_with(at, end, "//"))
			size = (size_t)(end_of_line(at, end) - at);
		else if (gb_span_starts_with(at, end, "public:") ||
		         gb_span_starts_with(at, end, "protected:") ||
		         gb_span_starts_with(at, end, "private:"))
			size++;
		else if (*at == ';' || *at == '{' || *at == '}')
			gb_buf_repeat(out, '\n', !starts_line);
		else if (!isspace((unsigned char)*at))
			gb_buf_add(out, at, size);
	}
}

int gb_likeness_of_class(gb_likeness *out, const char *path, const char *bytes, size_t size,
                         uint32_t first_line, uint32_t last_line)
{
	gb_buf storage = {0};
	gb_buf text = {0};
	const char *start;
	size_t head;
	int rc;

	*out = (gb_likeness){.path = path, .is_class = true};
	GB_STEP(gb_text_decode(&bytes, &size, &storage));
	start = past_lines(bytes, bytes + size, first_line - 1);
	put_declarations(
	    &text, start,
	    past_lines(start, bytes + size, GB_MAX(last_line, first_line) - first_line + 1),
	    gb_path_basename(path));
	GB_STEP(gb_buf_status(&text));
	head = strcspn(gb_buf_text(&text), "\n") + 1;
	head = head < text.size ? head : 0;
	GB_STEP(gb_signature_make(&out->whole, gb_buf_text(&text), text.size));
	GB_STEP(gb_signature_make(&out->code, gb_buf_text(&text) + head, text.size - head));
done:
	gb_buf_release(&storage);
	gb_buf_release(&text);
	return rc;
}

void gb_likeness_release(gb_likeness *likeness)
{
	gb_signature_release(&likeness->whole);
	gb_signature_release(&likeness->code);
}

/* The letters and digits of the base name before its extension, in lower case. */
static size_t fold_stem(char out[LONGEST_NAME], const char *path)
{
	const char *name = gb_path_basename(path);
	const char *end = name + strlen(name) - strlen(gb_path_extension(name));
	size_t size = 0;

	for (; name < end && size < LONGEST_NAME; name++) {
		if (!ispunct((unsigned char)*name))
			out[size++] = (char)tolower((unsigned char)*name);
	}
	return size;
}

/* The share of two stems that is their common start and end: 0 to GB_SCORE_FULL. */
static uint32_t score_names(const char *before, const char *after)
{
	char a[LONGEST_NAME];
	char b[LONGEST_NAME];
	const size_t a_size = fold_stem(a, before);
	const size_t b_size = fold_stem(b, after);
	const size_t shorter = GB_MIN(a_size, b_size);
	size_t start = 0;
	size_t end = 0;

	if (shorter == 0)
		return 0;
	while (start < shorter && a[start] == b[start])
		start++;
	while (start + end < shorter && a[a_size - end - 1] == b[b_size - end - 1])
		end++;
	return (uint32_t)(2 * (start + end) * GB_SCORE_FULL / (a_size + b_size));
}

/* The size of the first word of a name in CamelCase or with underscores. */
static size_t name_part_size(const char *name)
{
	size_t size = 1;

	while (islower((unsigned char)name[size]) || isdigit((unsigned char)name[size]))
		size++;
	return size;
}

/* The share of the words of a name that the other has too. Sibling classes differ by one. */
static uint32_t score_words(const char *name, const char *other)
{
	size_t shared = 0;

	for (const char *at = name; *at != '\0'; at += name_part_size(at)) {
		if (name_part_size(at) > 1 && memmem(other, strlen(other), at, name_part_size(at)) != NULL)
			shared += name_part_size(at);
	}
	return shared > 0 ? (uint32_t)(2 * GB_MIN(shared, strlen(other)) * GB_SCORE_FULL /
	                               (strlen(name) + strlen(other)))
	                  : 0;
}

uint32_t gb_likeness_rank(const gb_likeness *before, const gb_likeness *after)
{
	const uint32_t code = gb_similarity(&before->code, &after->code);
	const uint32_t names = score_names(before->path, after->path);
	const uint32_t words = before->is_class ? score_words(gb_path_basename(before->path),
	                                                      gb_path_basename(after->path))
	                                        : 0;
	const uint32_t rank = 1 + code + (names + 2 * words) / NAME_WEIGHT_DIVISOR;
	const bool namesakes =
	    strcmp(gb_path_basename(before->path), gb_path_basename(after->path)) == 0;

	if (code >= GB_SCORE_RENAME)
		return rank;
	if (!namesakes && (names < ALIKE_NAMES || code < LEAST_CODE_OF_ALIKE_NAMES))
		return 0;
	return gb_similarity(&before->whole, &after->whole) >= GB_SCORE_RENAME ? rank : 0;
}
