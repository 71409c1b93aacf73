#include "source/names/preamble.h"

#include "source/preprocess/lexer.h"
#include "util/table.h"
#include "util/text.h"

#include <string.h>

#define IWYU_PRAGMA "IWYU pragma:"

typedef struct reading {
	gb_preamble *out;
	gb_arena *arena;
	gb_lexer lexer;
	gb_include_line *includes;
	uint32_t next_include;
	uint32_t last_setting;
	uint32_t directives; /* read so far */
	int pushes;          /* the pragmas that saved a state and have not restored it */
	bool is_after_code;
	bool is_in_kept_run;
	gb_buf word;
} reading;

static bool is_switch(const char *rest)
{
	return *rest == '\0' || strcmp(rest, " 0") == 0 || strcmp(rest, " 1") == 0;
}

static int read_macros(gb_preamble *out, gb_arena *arena, const gb_scan *scan)
{
	gb_strings switches = {0};
	gb_table defined = {0};
	int rc = GB_OK;

	for (uint32_t i = 0; i < scan->count; i++) {
		const gb_directive *directive = &scan->directives[i];
		const char *text = gb_scan_text(scan, directive);
		const size_t size = gb_identifier_size(text);
		uint32_t id;

		if (directive->kind == GB_DIRECTIVE_IF && (directive->flags & GB_IF_GUARD) != 0)
			GB_STEP(GB_ALLOCATED(out->guard = gb_arena_strdup(arena, text)));
		if (directive->kind != GB_DIRECTIVE_DEFINE)
			continue;
		GB_STEP(gb_table_add(&id, &defined, text, size));
		if (!is_switch(text + size))
			continue;
		GB_STEP(GB_ALLOCATED(text = gb_arena_copy(arena, text, size)));
		if (out->guard == NULL || strcmp(text, out->guard) != 0)
			GB_STEP(GB_PUSH(&switches, text));
	}
	for (uint32_t i = 0; i < scan->count; i++) {
		if (scan->directives[i].kind == GB_DIRECTIVE_UNDEF &&
		    gb_table_find_string(&defined, gb_scan_text(scan, &scan->directives[i])) == GB_NONE)
			out->flags |= GB_PREAMBLE_EFFECT;
	}
	GB_STEP(GB_PUSH(&switches, NULL));
	GB_STEP(GB_ALLOCATED(out->switches = gb_arena_copy(arena, switches.items,
	                                                   switches.count * sizeof *switches.items)));
done:
	GB_RELEASE(&switches);
	gb_table_release(&defined);
	return rc;
}

/* The open branches, each with the number of the first include in it. */
typedef struct open_branch {
	uint32_t first;
	bool is_guard;
} open_branch;

typedef GB_ARRAY(open_branch) open_branches;

static void close_branch(reading *self, open_branch branch)
{
	const uint32_t count = self->out->include_count;

	for (uint32_t i = branch.first; i < count && !branch.is_guard;) {
		gb_include_line *include = &self->includes[i];
		const bool is_nested = include->branch_end != GB_NONE;

		i = is_nested ? include->branch_end : i + 1;
		if (!is_nested) {
			include->branch_begin = branch.first;
			include->branch_end = count;
		}
	}
}

static int copy_directive(reading *self, open_branches *open, const gb_scan *scan,
                          const gb_directive *directive)
{
	gb_preamble *out = self->out;
	const char *spelling;

	if ((directive->kind == GB_DIRECTIVE_ELIF || directive->kind == GB_DIRECTIVE_ENDIF) &&
	    open->count > 0)
		close_branch(self, open->items[--open->count]);
	if (directive->kind == GB_DIRECTIVE_IF || directive->kind == GB_DIRECTIVE_ELIF)
		return GB_PUSH(open,
		               (open_branch){out->include_count, (directive->flags & GB_IF_GUARD) != 0});
	if (directive->kind != GB_DIRECTIVE_INCLUDE)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(spelling = gb_arena_strdup(self->arena, gb_scan_text(scan, directive))));
	self->includes[out->include_count++] = (gb_include_line){.spelling = spelling,
	                                                         .line = directive->line,
	                                                         .last_line = directive->line,
	                                                         .flags = directive->flags,
	                                                         .branch_end = GB_NONE};
	return GB_OK;
}

static int copy_includes(reading *self, const gb_scan *scan)
{
	open_branches open = {0};
	size_t count = 0;
	int rc = GB_OK;

	for (uint32_t i = 0; i < scan->count; i++)
		count += scan->directives[i].kind == GB_DIRECTIVE_INCLUDE;
	GB_TRY(
	    GB_ALLOCATED(self->includes = gb_arena_alloc(self->arena, count, sizeof *self->includes)));
	self->out->includes = self->includes;
	for (uint32_t i = 0; i < scan->count && rc == GB_OK; i++)
		rc = copy_directive(self, &open, scan, &scan->directives[i]);
	GB_RELEASE(&open);
	return rc;
}

/* Acts on the IWYU pragmas in a stretch of text. Returns whether one of them keeps an include. */
static bool read_comments(reading *self, const char *at, const char *end)
{
	bool keeps = false;

	while ((at = memmem(at, (size_t)(end - at), IWYU_PRAGMA, strlen(IWYU_PRAGMA))) != NULL) {
		for (at += strlen(IWYU_PRAGMA); at < end && (*at == ' ' || *at == '\t');)
			at++;
		if (gb_span_starts_with(at, end, "private"))
			self->out->flags |= GB_PREAMBLE_PRIVATE;
		else if (gb_span_starts_with(at, end, "always_keep"))
			self->out->flags |= GB_PREAMBLE_ALWAYS_KEPT;
		else if (gb_span_starts_with(at, end, "begin_"))
			self->is_in_kept_run = true;
		else if (gb_span_starts_with(at, end, "end_"))
			self->is_in_kept_run = false;
		else
			keeps |= gb_span_starts_with(at, end, "keep") ||
			         gb_span_starts_with(at, end, "export") ||
			         gb_span_starts_with(at, end, "associated");
	}
	return keeps;
}

static void read_pragma(reading *self, const char *text)
{
	static const char *const lasting[] = {"pack",     "comment", "warning", "diagnostic", "poison",
	                                      "optimize", "target",  "STDC",    "visibility", "weak"};

	if (strstr(text, "push") != NULL)
		self->pushes++;
	else if (strstr(text, "pop") != NULL)
		self->pushes--;
	else
		for (size_t i = 0; i < GB_COUNT_OF(lasting) && self->pushes == 0; i++)
			self->out->flags |= strstr(text, lasting[i]) != NULL ? GB_PREAMBLE_EFFECT : 0U;
}

/* The line of the lexer's place, which lies at or after the present directive. */
static uint32_t line_at(gb_lexer lexer, const char *place)
{
	lexer.mark = place;
	return gb_lexer_line(&lexer);
}

static void read_directive(reading *self)
{
	gb_preamble *out = self->out;
	gb_lexer *lexer = &self->lexer;
	const uint32_t line = gb_lexer_line(lexer);
	gb_lexer words = *lexer;
	bool is_pragma;
	bool keeps;

	gb_lexer_end_directive(lexer);
	keeps = read_comments(self, lexer->mark, lexer->at);
	while (self->next_include < out->include_count &&
	       self->includes[self->next_include].line < line)
		self->includes[self->next_include++].is_after_code = true;
	if (self->next_include < out->include_count &&
	    self->includes[self->next_include].line == line) {
		gb_include_line *include = &self->includes[self->next_include++];

		include->last_line = line_at(*lexer, lexer->at);
		include->is_after_code = self->is_after_code;
		include->is_kept = keeps || self->is_in_kept_run;
		out->setting_line = self->is_after_code ? out->setting_line : self->last_setting;
		return;
	}
	gb_lexer_word(&self->word, &words);
	is_pragma = strcmp(gb_buf_text(&self->word), "pragma") == 0;
	if (!is_pragma && strcmp(gb_buf_text(&self->word), "define") != 0 &&
	    strcmp(gb_buf_text(&self->word), "undef") != 0)
		return;
	(is_pragma ? gb_lexer_rest : gb_lexer_word)(&self->word, &words);
	if (strcmp(gb_buf_text(&self->word), is_pragma            ? "once"
	                                     : out->guard != NULL ? out->guard
	                                                          : "") == 0) {
		/* `#pragma once` may stand under an #if of its own, which an include must not. */
		if (!self->is_after_code && (!is_pragma || self->directives == 0))
			out->top_line = line_at(*lexer, lexer->at);
		return;
	}
	self->last_setting = line_at(*lexer, lexer->at);
	if (is_pragma)
		read_pragma(self, gb_buf_text(&self->word));
}

/* The end of the comment that opens the file, if an empty line parts it from the first token. */
static uint32_t end_of_opening(const char *bytes, size_t size)
{
	const char *first = gb_first_token(bytes, size, false);
	const gb_lexer lexer = gb_lexer_start(bytes, size, NULL, false);
	uint32_t found = 0;

	for (const char *at = bytes;
	     found == 0 && (at = memchr(at, '\n', (size_t)(first - at))) != NULL; at++) {
		const char *next = at + 1 + (at + 1 < first && at[1] == '\r');

		/* An empty line within a comment leaves that comment open, so the token then moves. */
		if (next < first && *next == '\n' &&
		    gb_first_token(next, size - (size_t)(next - bytes), false) == first)
			found = line_at(lexer, at - (at > bytes && at[-1] == '\r'));
	}
	return found;
}

int gb_preamble_read(gb_preamble *out, gb_arena *arena, gb_scanner *scanner, const char *bytes,
                     size_t size, gb_error *err)
{
	reading self = {.out = out, .arena = arena};
	const gb_scan *scan;
	int rc;

	GB_TRY(gb_scan_bytes(&scan, scanner, bytes, size, (gb_scan_options){.everything = true}, err));
	*out = (gb_preamble){.flags = (scan->flags & GB_SCAN_GUARDED) != 0 ? GB_PREAMBLE_GUARDED : 0U};
	GB_TRY(read_macros(out, arena, scan));
	GB_TRY(copy_includes(&self, scan));
	if (scan->obstacle != GB_OBSTACLE_NONE)
		return GB_OK;
	GB_TRY(gb_text_decode(&bytes, &size, &scanner->decoded));
	out->top_line = end_of_opening(bytes, size);
	self.lexer = gb_lexer_start(bytes, size, NULL, false);
	gb_lexer_count_code(&self.lexer);
	for (const char *from = bytes;; from = self.lexer.at, self.directives++) {
		const bool is_over = gb_lexer_next_directive(&self.lexer) == GB_LINE_NONE;

		read_comments(&self, from, is_over ? self.lexer.end : self.lexer.mark);
		if (is_over)
			break;
		self.is_after_code = self.lexer.code > 0;
		read_directive(&self);
	}
	while (self.next_include < out->include_count)
		self.includes[self.next_include++].is_after_code = true;
	out->flags |= self.pushes != 0 ? GB_PREAMBLE_EFFECT : 0U;
	rc = gb_buf_status(&self.word);
	gb_buf_release(&self.word);
	return rc;
}

const gb_include_line *gb_preamble_include(const gb_preamble *preamble, uint32_t line)
{
	size_t at;

	GB_BISECT(at, preamble->include_count, preamble->includes[at].line < line);
	return at < preamble->include_count && preamble->includes[at].line == line
	           ? &preamble->includes[at]
	           : NULL;
}
