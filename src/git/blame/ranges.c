/*
 * The arguments of -L:
 *
 *   START,END     START is N, /regex/ or ^/regex/; END is N, +N, -N or /regex/; either may be empty
 *   :regex        the function whose first line matches; also ^:regex
 *
 * A search starts after the range before it, or with ^ at the top. Lines count from 1.
 */
#include "git/blame.h"

#include "util/text.h"

#include <ctype.h>
#include <regex.h>

typedef struct range_parser {
	const gb_lines *lines;
	const char *at;
	uint32_t search_from;
	gb_buf pattern;
} range_parser;

/* Copies the pattern up to an unescaped `delimiter`, and says whether there is one. */
static bool read_pattern(range_parser *parser, char delimiter)
{
	const char *start = parser->at;

	while (*parser->at != '\0' && *parser->at != delimiter)
		parser->at += parser->at[0] == '\\' && parser->at[1] != '\0' ? 2 : 1;
	gb_buf_truncate(&parser->pattern, 0);
	gb_buf_add(&parser->pattern, start, (size_t)(parser->at - start));
	return *parser->at == delimiter;
}

/* The rule that git has for files without a diff driver. */
static bool starts_function(const gb_lines *lines, uint32_t line)
{
	const char first = *gb_line_text(lines, line - 1);

	return isalpha((uint8_t)first) || first == '_' || first == '$';
}

/* The first line from `line` on in which a match starts, or 0. */
static uint32_t next_match(const gb_lines *lines, const regex_t *regex, uint32_t line)
{
	regmatch_t match;

	if (line > lines->count || regexec(regex, gb_line_text(lines, line - 1), 1, &match, 0) != 0)
		return 0;
	return gb_line_at(lines, lines->starts[line - 1] + (size_t)match.rm_so) + 1;
}

static int search(uint32_t *out, range_parser *parser, uint32_t from, bool for_function,
                  gb_error *err)
{
	regex_t regex;
	char reason[128];
	int status;

	GB_TRY(gb_buf_status(&parser->pattern));
	status = regcomp(&regex, gb_buf_text(&parser->pattern), REG_NEWLINE);
	if (status != 0) {
		regerror(status, &regex, reason, sizeof reason);
		return GB_FAIL(err, GB_EINVALID, "bad regular expression: %s", reason);
	}
	*out = next_match(parser->lines, &regex, from);
	while (for_function && *out != 0 &&
	       (*out > parser->lines->count || !starts_function(parser->lines, *out)))
		*out = next_match(parser->lines, &regex, *out + 1);
	regfree(&regex);
	if (*out == 0)
		return GB_FAIL(err, GB_EINVALID, "no %s matches from line %u on; check the pattern",
		               for_function ? "function" : "line", from);
	return GB_OK;
}

static int refuse_syntax(gb_error *err)
{
	return GB_FAIL(err, GB_EINVALID,
	               "not a range; write one such as 10,20 or 10,+5 or /start/,/end/ or :function");
}

static int read_number(uint32_t *out, range_parser *parser, gb_error *err)
{
	char *end;
	unsigned long long number;

	if (!isdigit((uint8_t)*parser->at))
		return refuse_syntax(err);
	number = strtoull(parser->at, &end, 10);
	parser->at = end;
	*out = (uint32_t)GB_MIN(number, (unsigned long long)INT32_MAX);
	return number > 0 ? GB_OK : GB_FAIL(err, GB_EINVALID, "lines count from 1");
}

/* A number or /regex/. Leaves *out alone if there is neither. */
static int read_place(uint32_t *out, range_parser *parser, uint32_t from, gb_error *err)
{
	if (*parser->at == '\0' || *parser->at == ',')
		return GB_OK;
	if (*parser->at != '/')
		return read_number(out, parser, err);
	parser->at++;
	if (!read_pattern(parser, '/'))
		return refuse_syntax(err);
	parser->at++;
	return search(out, parser, from, false, err);
}

static int read_end(uint32_t *last, range_parser *parser, uint32_t first, gb_error *err)
{
	const char sign = *parser->at;
	uint32_t count;

	if (sign != '+' && sign != '-')
		return read_place(last, parser, first + 1, err);
	parser->at++;
	GB_TRY(read_number(&count, parser, err));
	if (sign == '+')
		*last = first + count - 1;
	else
		*last = count <= first ? first - count + 1 : 1;
	return GB_OK;
}

static int read_function(uint32_t *first, uint32_t *last, range_parser *parser, gb_error *err)
{
	parser->at++;
	if (read_pattern(parser, ':') || parser->pattern.size == 0)
		return refuse_syntax(err);
	GB_TRY(search(first, parser, parser->search_from, true, err));
	for (*last = *first;
	     *last < parser->lines->count && !starts_function(parser->lines, *last + 1);)
		++*last;
	return GB_OK;
}

/* 0 stands for an end that is left out. */
static int read_ends(uint32_t *first, uint32_t *last, range_parser *parser, gb_error *err)
{
	if (*parser->at == '^') {
		parser->search_from = 1;
		parser->at++;
	}
	if (*parser->at == ':')
		return read_function(first, last, parser, err);
	parser->at += *parser->at == '+';
	GB_TRY(read_place(first, parser, parser->search_from, err));
	if (*parser->at == ',') {
		parser->at++;
		GB_TRY(read_end(last, parser, *first, err));
	}
	return *parser->at == '\0' ? GB_OK : refuse_syntax(err);
}

static int add_range(gb_line_ranges *ranges, range_parser *parser, gb_error *err)
{
	const uint32_t line_count = parser->lines->count;
	uint32_t first = 0;
	uint32_t last = 0;
	uint32_t start;
	uint32_t end;

	GB_TRY(read_ends(&first, &last, parser, err));
	start = last > 0 ? GB_MIN(first, last) : first;
	end = last > 0 ? GB_MIN(GB_MAX(first, last), line_count) : line_count;
	if (start > line_count || (line_count == 0 && last > 0))
		return GB_FAIL(err, GB_EINVALID, "the file has only %u line%s", line_count,
		               gb_plural(line_count));
	start = GB_MAX(start, 1);
	parser->search_from = end + 1;
	return start <= end ? GB_PUSH(ranges, (gb_line_range){start, end - start + 1}) : GB_OK;
}

static int compare_ranges(const void *a, const void *b)
{
	return GB_COMPARE(((const gb_line_range *)a)->start, ((const gb_line_range *)b)->start);
}

static void join_ranges(gb_line_ranges *ranges)
{
	size_t kept = 0;

	GB_SORT(ranges, compare_ranges);
	for (size_t i = 0; i < ranges->count; i++) {
		const gb_line_range next = ranges->items[i];
		gb_line_range *last = &ranges->items[kept > 0 ? kept - 1 : 0];

		if (kept > 0 && next.start <= last->start + last->count)
			last->count = GB_MAX(last->count, next.start + next.count - last->start);
		else
			ranges->items[kept++] = next;
	}
	ranges->count = kept;
}

int gb_blame_narrow(gb_blame_file *file, const gb_strings *ranges, gb_error *err)
{
	range_parser parser = {.lines = &file->lines, .search_from = 1};
	int rc = GB_OK;

	if (ranges->count > 0)
		file->wanted.count = 0;
	for (size_t i = 0; i < ranges->count && rc == GB_OK; i++) {
		parser.at = ranges->items[i];
		rc = add_range(&file->wanted, &parser, err);
		if (rc == GB_EINVALID)
			gb_error_prefix(err, "-L '%s' in '%s'", ranges->items[i], file->path);
	}
	join_ranges(&file->wanted);
	gb_buf_release(&parser.pattern);
	return rc;
}
