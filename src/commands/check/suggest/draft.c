#include "commands/check/suggest/draft.h"

#include "util/escape.h"
#include "util/text.h"

#include <string.h>

enum {
	LINE_WIDTH = 90,
	MOST_FILES_LISTED = 12,
	MOST_FOLDERS_LISTED = 40
};

const char *gb_draft_pattern(gb_draft *draft, const char *path, const char *ending)
{
	const size_t size = strlen(path);
	gb_buf text = {0};

	for (size_t at = 0, length; at < size; at += length) {
		const bool is_outer = at == 0 || at + 1 == size;
		uint32_t character;

		length = gb_utf8_next(&character, path + at, size - at);
		if (character == GB_INVALID_UTF8 || character == '\t' || gb_is_control(character) ||
		    strchr("*?[\\#;\",|<>", path[at]) != NULL || (at == 0 && strchr("!:", *path) != NULL) ||
		    (path[at] == ' ' && (is_outer || path[at + 1] == ' ')))
			gb_buf_repeat(&text, '?', length);
		else
			gb_buf_add(&text, path + at, length);
	}
	gb_buf_puts(&text, ending);
	return gb_arena_take(&draft->strings, &text);
}

static void sort_uniquely(gb_strings *patterns)
{
	size_t kept = 0;

	GB_SORT(patterns, gb_compare_strings);
	for (size_t i = 0; i < patterns->count; i++)
		if (kept == 0 || strcmp(patterns->items[kept - 1], patterns->items[i]) != 0)
			patterns->items[kept++] = patterns->items[i];
	patterns->count = kept;
}

/* How many folders lie above it; `size` gets the length of the last, with its slash. */
static size_t depth_of(size_t *size, const char *pattern)
{
	size_t depth = 0;

	for (size_t i = 0; pattern[i] != '\0'; i++) {
		if (pattern[i] == '/' && pattern[i + 1] != '\0') {
			depth++;
			*size = i + 1;
		}
	}
	return depth;
}

int gb_draft_shorten(gb_strings *patterns, gb_draft *draft, size_t most)
{
	for (sort_uniquely(patterns); patterns->count > most; sort_uniquely(patterns)) {
		size_t deepest = 0;
		size_t size = 0;

		for (size_t i = 0; i < patterns->count; i++)
			deepest = GB_MAX(deepest, depth_of(&size, patterns->items[i]));
		if (deepest == 0)
			break;
		for (const char **item = patterns->items; item < patterns->items + patterns->count; item++)
			if (depth_of(&size, *item) == deepest)
				GB_TRY(GB_ALLOCATED(*item = gb_arena_copy(&draft->strings, *item, size)));
	}
	return GB_OK;
}

int gb_draft_parse(gb_pathspec *out, gb_draft *draft, const gb_strings *patterns, gb_error *err)
{
	for (size_t i = 0; i < patterns->count; i++)
		GB_TRY(gb_patterns_parse(out, &draft->strings, patterns->items[i], err));
	return GB_OK;
}

void gb_draft_item(gb_draft *draft, const char *separator, const char *item)
{
	gb_buf *out = draft->out;
	size_t column = 0;

	while (column < out->size && out->data[out->size - 1 - column] != '\n')
		column++;
	gb_buf_puts(out, separator);
	gb_buf_puts(out, *separator != '\0' && column + strlen(item) > LINE_WIDTH ? " \\\n\t\t" : " ");
	gb_buf_puts(out, item);
}

void gb_draft_list(gb_draft *draft, const char *key, const gb_strings *items)
{
	gb_buf_printf(draft->out, "\t%s =", key);
	for (size_t i = 0; i < items->count; i++)
		gb_draft_item(draft, i > 0 ? "," : "", items->items[i]);
	gb_buf_putc(draft->out, '\n');
}

static void put_value(gb_buf *out, const char *value)
{
	const bool quoted = strpbrk(value, "#; ") != NULL;

	gb_buf_repeat(out, '"', quoted);
	for (; *value != '\0'; value++) {
		if (*value == '\n' || *value == '\t') {
			gb_buf_puts(out, *value == '\n' ? "\\n" : "\\t");
			continue;
		}
		gb_buf_repeat(out, '\\', *value == '"' || *value == '\\');
		gb_buf_putc(out, *value);
	}
	gb_buf_repeat(out, '"', quoted);
}

void gb_draft_settings(gb_draft *draft, const gb_config *config)
{
	const char *section = "";

	for (size_t i = 0; i < config->settings.count; i++) {
		const gb_setting *setting = &config->settings.items[i];

		if (strcmp(setting->section, section) != 0)
			gb_buf_printf(draft->out, "\n[%s]\n", setting->section);
		section = setting->section;
		gb_buf_printf(draft->out, "\t%s = ", setting->name);
		put_value(draft->out, setting->value);
		gb_buf_putc(draft->out, '\n');
	}
}

/* A pattern with a negation would take files from the others of a list, so it stands alone. */
static const char *if_alone(const char *pattern)
{
	return strchr(pattern, ',') != NULL ? pattern : "";
}

static int compare_kinds(const gb_tolerated *a, const gb_tolerated *b)
{
	const int order = strcmp(if_alone(a->from), if_alone(b->from));

	return order != 0 ? order : strcmp(if_alone(a->to), if_alone(b->to));
}

static int compare_tolerated(const void *left, const void *right)
{
	const gb_tolerated *a = left;
	const gb_tolerated *b = right;
	int order = compare_kinds(a, b);

	order = order != 0 ? order : strcmp(a->from, b->from);
	return order != 0 ? order : gb_compare_dependencies(&a->include, &b->include);
}

typedef struct exception_run {
	gb_draft *draft;
	const char *rule;
	gb_tolerated_list *list;
} exception_run;

static int write_exception(exception_run *self, size_t first, size_t end, gb_error *err)
{
	gb_tolerated *items = self->list->items;
	gb_strings ends[2] = {{0}, {0}};
	gb_pathspec specs[2] = {{{0}, {0}}, {{0}, {0}}};
	bool is_needed = false;
	int rc = GB_OK;

	for (size_t i = first; i < end; i++) {
		GB_STEP(GB_PUSH(&ends[0], items[i].from));
		GB_STEP(GB_PUSH(&ends[1], items[i].to));
	}
	for (size_t i = 0; i < 2; i++) {
		GB_STEP(gb_draft_shorten(&ends[i], self->draft,
		                         gb_ends_with(items[first].to, "/") ? MOST_FOLDERS_LISTED
		                                                            : MOST_FILES_LISTED));
		GB_STEP(gb_draft_parse(&specs[i], self->draft, &ends[i], err));
	}
	for (size_t i = 0; i < self->list->count; i++) {
		if (!items[i].covered && gb_patterns_select(&specs[0], items[i].include.from) &&
		    gb_patterns_select(&specs[1], items[i].include.to))
			is_needed = items[i].covered = true;
	}
	if (!is_needed)
		goto done;
	gb_buf_printf(self->draft->out, "[exception \"%s-%zu\"]\n\trule = %s\n", self->rule,
	              ++self->draft->exceptions, self->rule);
	gb_draft_list(self->draft, "from", &ends[0]);
	gb_draft_list(self->draft, "to", &ends[1]);
	gb_buf_puts(self->draft->out, "\treason = older than the rule\n");
done:
	for (size_t i = 0; i < 2; i++) {
		GB_RELEASE(&ends[i]);
		gb_pathspec_release(&specs[i]);
	}
	return rc;
}

int gb_draft_exceptions(gb_draft *draft, const char *rule, gb_tolerated_list *list, size_t most,
                        gb_error *err)
{
	exception_run self = {draft, rule, list};
	const gb_tolerated *items = list->items;
	size_t starts = 0;
	size_t each;

	draft->exceptions = 0;
	GB_SORT(list, compare_tolerated);
	for (size_t i = 0; i < list->count; i++)
		starts += i == 0 || strcmp(items[i].from, items[i - 1].from) != 0;
	each = (starts + most - 1) / most;
	for (size_t first = 0, end = 0; first < list->count; first = end) {
		const size_t room = *if_alone(items[first].to) != '\0' ? SIZE_MAX : each;

		for (starts = 0; end < list->count && compare_kinds(&items[first], &items[end]) == 0;
		     end++) {
			if ((end == first || strcmp(items[end].from, items[end - 1].from) != 0) &&
			    starts++ == room)
				break;
		}
		GB_TRY(write_exception(&self, first, end, err));
	}
	return GB_OK;
}
