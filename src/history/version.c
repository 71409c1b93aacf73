#include "history/version.h"

#include "util/array.h"
#include "util/portable.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define SEPARATORS "._-~/"

enum {
	FIRST_YEAR = 1970,
	FIRST_DAY = 19700101
};

static bool is_digit(char c)
{
	return isdigit((unsigned char)c);
}

static size_t word_size(const char *text)
{
	size_t size = 0;

	while (isalpha((unsigned char)text[size]))
		size++;
	return size;
}

static bool is_word(const char *text, size_t size, const char *word)
{
	return size == strlen(word) && strncasecmp(text, word, size) == 0;
}

/* A lone letter needs a number: 3.9b1 is a beta, but 1.1.1b comes after 1.1.1. */
static int stage_of(const char *text)
{
	static const struct {
		const char *word;
		int stage;
	} stages[] = {{"dev", -5}, {"snapshot", -5}, {"nightly", -5}, {"test", -5},      {"alpha", -4},
	              {"a", -4},   {"beta", -3},     {"b", -3},       {"m", -3},         {"pre", -2},
	              {"rc", -1},  {"cr", -1},       {"preview", -2}, {"prerelease", -2}};
	const size_t size = word_size(text);

	for (size_t i = 0; i < GB_COUNT_OF(stages); i++) {
		if (is_word(text, size, stages[i].word) && (size > 1 || is_digit(text[1])))
			return stages[i].stage;
	}
	return 0;
}

/* Digits at the end of a word belong to it, as in bzip2-1.0, unless they go on, as in go1.21. */
static const char *find_numbers(const char *name)
{
	for (const char *word = name; *word != '\0';) {
		const size_t letters = word_size(word);
		const char *digits = word + letters;
		const char *end = digits + strspn(digits, "0123456789");

		if (end > digits && (letters <= 1 || (*end == '.' && is_digit(end[1]))))
			return digits;
		word = end > word ? end : word + 1;
	}
	return NULL;
}

/* The size of `prefix` without the separators and the words for "version" at its end. */
static size_t product_size(const char *prefix, size_t size)
{
	static const char *const fillers[] = {"v", "ver", "version", "r", "rel", "release", "releases"};
	size_t start;

	while (size > 0 && strchr(SEPARATORS, prefix[size - 1]) != NULL)
		size--;
	for (start = size; start > 0 && isalpha((unsigned char)prefix[start - 1]);)
		start--;
	for (size_t i = 0; i < GB_COUNT_OF(fillers); i++) {
		if (is_word(prefix + start, size - start, fillers[i]))
			return product_size(prefix, start);
	}
	return size;
}

gb_tag_version gb_tag_version_parse(const char *name)
{
	gb_tag_version version = {.name = name, .suffix = ""};
	const char *next = find_numbers(name);

	if (next == NULL)
		return version;
	version.prefix_size = product_size(name, (size_t)(next - name));
	while (is_digit(*next) && version.count < GB_COUNT_OF(version.numbers)) {
		char *end;

		version.numbers[version.count++] = strtoull(next, &end, 10);
		next = end + strspn(end, SEPARATORS);
	}
	version.stage = stage_of(next);
	if (version.stage < 0)
		next += word_size(next);
	else if (word_size(name) > 1)
		version.stage = stage_of(name); /* rc-8_18_0-1 */
	version.suffix = next + strspn(next, SEPARATORS);
	return version;
}

int gb_tag_version_compare(const gb_tag_version *a, const gb_tag_version *b)
{
	for (size_t i = 0; i < GB_COUNT_OF(a->numbers); i++) {
		if (a->numbers[i] != b->numbers[i])
			return GB_COMPARE(a->numbers[i], b->numbers[i]);
	}
	return a->stage != b->stage ? GB_COMPARE(a->stage, b->stage)
	                            : gb_compare_numbered(a->suffix, b->suffix);
}

/* No version, a plain one, one that starts with a year, or one that starts with a day. */
static int numbering(const gb_tag_version *version)
{
	return (version->count > 0) + (version->numbers[0] >= FIRST_YEAR) +
	       (version->numbers[0] >= FIRST_DAY);
}

int gb_tag_version_compare_schemes(const gb_tag_version *a, const gb_tag_version *b)
{
	if (numbering(a) != numbering(b))
		return GB_COMPARE(numbering(a), numbering(b));
	if (a->prefix_size != b->prefix_size)
		return GB_COMPARE(a->prefix_size, b->prefix_size);
	return strncasecmp(a->name, b->name, a->prefix_size);
}

bool gb_tag_version_same_series(const gb_tag_version *a, const gb_tag_version *b)
{
	return a->numbers[0] == b->numbers[0] &&
	       (a->numbers[0] >= FIRST_DAY || a->numbers[1] == b->numbers[1]);
}
