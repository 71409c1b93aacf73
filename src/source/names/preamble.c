#include "source/names/preamble.h"

#include "source/preprocess/lexer.h"
#include "util/path.h"
#include "util/table.h"
#include "util/text.h"

#include <string.h>
#include <strings.h>

#define IWYU_PRAGMA "IWYU pragma:"

typedef struct reading {
	gb_preamble *out;
	gb_arena *arena;
	gb_lexer lexer;
	gb_include_line *includes;
	uint32_t next_include;
	uint32_t last_setting;
	gb_ids free_lines;
	uint32_t depth; /* of the open #if lines */
	uint32_t guard_depth;
	const char *guard;  /* NULL if there is none, or it leaves some code out */
	bool has_bare_code; /* outside every #if */
	bool has_once;
	int64_t braces;   /* that are open */
	bool is_in_block; /* that a macro such as BEGIN_DECLS opened */
	int pushes;       /* the pragmas that saved a state and have not restored it */
	bool is_after_code;
	bool is_in_kept_run;
	gb_buf word;
} reading;

static bool is_switch(const char *rest)
{
	return *rest == '\0' || strcmp(rest, " 0") == 0 || strcmp(rest, " 1") == 0;
}

static int note_named_file(gb_strings *files, gb_arena *arena, const char *rest)
{
	const char *name = gb_path_basename(rest);

	if (!gb_starts_with(rest, " \"") && !gb_starts_with(rest, " <"))
		return GB_OK;
	name += name == rest ? 2 : 0;
	GB_TRY(GB_ALLOCATED(name = gb_arena_copy(arena, name, strcspn(name, "\">"))));
	return GB_PUSH(files, name);
}

static int copy_list(const char *const **out, gb_arena *arena, gb_strings *list)
{
	GB_TRY(GB_PUSH(list, NULL));
	return GB_ALLOCATED(*out =
	                        gb_arena_copy(arena, list->items, list->count * sizeof *list->items));
}

static int read_macros(gb_preamble *out, gb_arena *arena, const gb_scan *scan)
{
	gb_strings switches = {0};
	gb_strings files = {0};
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
		GB_STEP(note_named_file(&files, arena, text + size));
		if (!is_switch(text + size))
			continue;
		GB_STEP(GB_ALLOCATED(text = gb_arena_copy(arena, text, size)));
		if (out->guard == NULL || strcmp(text, out->guard) != 0)
			GB_STEP(GB_PUSH(&switches, text));
	}
	for (uint32_t i = 0; i < scan->count; i++) {
		if (scan->directives[i].kind != GB_DIRECTIVE_UNDEF)
			continue;
		out->flags |= GB_PREAMBLE_UNDEFINES;
		if (gb_table_find_string(&defined, gb_scan_text(scan, &scan->directives[i])) == GB_NONE)
			out->flags |= GB_PREAMBLE_EFFECT;
	}
	GB_STEP(copy_list(&out->switches, arena, &switches));
	GB_STEP(copy_list(&out->named_files, arena, &files));
done:
	GB_RELEASE(&files);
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

/* Marks the includes that follow an #undef, a #define that has one, or `#define private`. */
static int mark_wrapped(reading *self, const gb_scan *scan)
{
	gb_table macros = {0};
	gb_ids includes_before = {0}; /* by macro */
	uint32_t first_wrapped = GB_NONE;
	uint32_t count = 0;
	int rc = GB_OK;

	for (uint32_t i = 0, id; i < scan->count; i++) {
		const gb_directive *directive = &scan->directives[i];
		const char *text = gb_scan_text(scan, directive);

		count += directive->kind == GB_DIRECTIVE_INCLUDE;
		if (directive->kind != GB_DIRECTIVE_DEFINE && directive->kind != GB_DIRECTIVE_UNDEF)
			continue;
		if (count == self->out->include_count && (self->out->flags & GB_PREAMBLE_UNDEFINES) == 0)
			break;
		GB_STEP(gb_table_add(&id, &macros, text, gb_identifier_size(text)));
		if (id == includes_before.count)
			GB_STEP(GB_PUSH(&includes_before, count));
		if (directive->kind == GB_DIRECTIVE_UNDEF || gb_starts_with(text, "private ") ||
		    gb_starts_with(text, "protected "))
			first_wrapped = GB_MIN(first_wrapped, includes_before.items[id]);
	}
	for (uint32_t i = first_wrapped; i < count; i++)
		self->includes[i].is_wrapped = true;
done:
	gb_table_release(&macros);
	GB_RELEASE(&includes_before);
	return rc;
}

static bool asks_to_keep(const char *at, const char *end)
{
	static const char *const phrases[] = {"include-cleaner", "side effect", "side-effect",
	                                      "// keep",         "/* keep",     "not remove",
	                                      "don't remove"};

	for (; at < end; at++)
		for (size_t i = 0; i < GB_COUNT_OF(phrases); i++)
			if ((*at | ' ') == phrases[i][0] && (size_t)(end - at) >= strlen(phrases[i]) &&
			    strncasecmp(at, phrases[i], strlen(phrases[i])) == 0)
				return true;
	return false;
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
	static const char *const lasting[] = {"pack",       "comment",  "warning",         "diagnostic",
	                                      "poison",     "optimize", "target",          "STDC",
	                                      "visibility", "weak",     "redefine_extname"};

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

static bool is_word(const reading *self, const char *word)
{
	return word != NULL && strcmp(gb_buf_text(&self->word), word) == 0;
}

static void place_include(reading *self, uint32_t line, uint32_t last_line, bool keeps)
{
	gb_preamble *out = self->out;

	for (;
	     self->next_include < out->include_count && self->includes[self->next_include].line <= line;
	     self->next_include++) {
		gb_include_line *include = &self->includes[self->next_include];
		const gb_lexer *lexer = &self->lexer;
		const char *end;

		/* One that is no `#` line is an import. */
		include->is_after_code = self->is_after_code || include->line < line;
		if (include->line < line)
			continue;
		end = memchr(lexer->mark, '\n', (size_t)(lexer->end - lexer->mark));
		include->size = (uint32_t)((end != NULL ? end + 1 : lexer->end) - lexer->mark);
		include->last_line = last_line;
		include->flags |= self->guard == NULL && out->guard != NULL && self->depth > 0
		                      ? GB_INCLUDE_CONDITIONAL
		                      : 0U;
		include->is_wrapped |= self->braces != 0 || self->is_in_block || self->pushes > 0;
		include->is_asked_for = asks_to_keep(lexer->mark, lexer->at);
		include->is_kept = keeps || self->is_in_kept_run;
		out->setting_line = self->is_after_code ? out->setting_line : self->last_setting;
	}
}

static int read_directive(reading *self)
{
	gb_lexer *lexer = &self->lexer;
	const uint32_t line = gb_lexer_line(lexer);
	gb_lexer words = *lexer;
	uint32_t last_line;

	gb_lexer_end_directive(lexer);
	last_line = line_at(*lexer, lexer->at);
	place_include(self, line, last_line, read_comments(self, lexer->mark, lexer->at));
	gb_lexer_word(&self->word, &words);
	self->depth += gb_starts_with(gb_buf_text(&self->word), "if");
	self->depth -= is_word(self, "endif") && self->depth > 0;
	if (is_word(self, "error") || is_word(self, "warning"))
		self->out->flags |= GB_PREAMBLE_ACTIVE;
	if (is_word(self, "pragma") || is_word(self, "define") || is_word(self, "undef")) {
		const bool is_pragma = is_word(self, "pragma");

		(is_pragma ? gb_lexer_rest : gb_lexer_word)(&self->word, &words);
		if (!is_word(self, is_pragma ? "once" : self->guard)) {
			self->last_setting = last_line;
		} else if (!self->is_after_code && (!is_pragma || self->next_include == 0)) {
			self->free_lines.count = 0;
			self->guard_depth = is_pragma ? self->guard_depth : self->depth;
		}
		self->has_once |= is_pragma && is_word(self, "once");
		if (is_pragma)
			read_pragma(self, gb_buf_text(&self->word));
	}
	return !self->is_after_code && self->depth == self->guard_depth
	           ? GB_PUSH(&self->free_lines, last_line)
	           : GB_OK;
}

static bool has_lone_return(const char *bytes, size_t size)
{
	for (const char *at = bytes; (at = memchr(at, '\r', size - (size_t)(at - bytes))) != NULL; at++)
		if (at + 1 == bytes + size || at[1] != '\n')
			return true;
	return false;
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

static void follow_blocks(reading *self, const char *start, const char *end)
{
	for (const char *at = start, *next; at < end; at = GB_MAX(next, at + 1)) {
		next = *at != '\0' && strchr("/\\\"'", *at) != NULL ? gb_lexer_skip(at, start, end) : at;
		self->braces += (*at == '{') - (*at == '}');
		if (next > at)
			continue;
		while (next < end && gb_is_identifier_byte(*next))
			next++;
		if (self->braces == 0 && memmem(at, (size_t)(next - at), "BEGIN", strlen("BEGIN")) != NULL)
			self->is_in_block = true;
		else if (memmem(at, (size_t)(next - at), "END", strlen("END")) != NULL)
			self->is_in_block = false;
	}
}

static int read_lines(reading *self, const char *bytes, size_t size)
{
	gb_preamble *out = self->out;

	GB_TRY(GB_PUSH(&self->free_lines, end_of_opening(bytes, size)));
	self->lexer = gb_lexer_start(bytes, size, NULL, false);
	out->code_line = line_at(self->lexer, gb_first_token(bytes, size, true)) +
	                 (gb_first_token(bytes, size, true) == bytes + size);
	gb_lexer_count_code(&self->lexer);
	for (const char *from = bytes;; from = self->lexer.at) {
		const size_t code = self->lexer.code;
		const bool is_over = gb_lexer_next_directive(&self->lexer) == GB_LINE_NONE;

		read_comments(self, from, is_over ? self->lexer.end : self->lexer.mark);
		self->has_bare_code |= self->depth == 0 && self->lexer.code > code;
		if (is_over)
			break;
		if (self->lexer.code > code && self->next_include < out->include_count)
			follow_blocks(self, from, self->lexer.mark);
		self->is_after_code = self->lexer.code > 0;
		GB_TRY(read_directive(self));
	}
	place_include(self, GB_NONE, 0, false);
	out->flags |= self->pushes != 0 ? GB_PREAMBLE_EFFECT : 0U;
	out->flags |= self->lexer.code > 0 ? GB_PREAMBLE_ACTIVE : 0U;
	out->free_line_count = (uint32_t)self->free_lines.count;
	GB_TRY(gb_buf_status(&self->word));
	return GB_ALLOCATED(out->free_lines =
	                        gb_arena_copy(self->arena, self->free_lines.items,
	                                      self->free_lines.count * sizeof *out->free_lines));
}

int gb_preamble_read(gb_preamble *out, gb_arena *arena, gb_scanner *scanner, const char *bytes,
                     size_t size, gb_error *err)
{
	reading self = {.out = out, .arena = arena};
	const char *const end = bytes + size;
	const gb_scan *scan;
	int rc;

	GB_TRY(gb_scan_bytes(&scan, scanner, bytes, size, (gb_scan_options){.everything = true}, err));
	*out = (gb_preamble){.flags = (scan->flags & GB_SCAN_GUARDED) != 0 ? GB_PREAMBLE_GUARDED : 0U};
	GB_TRY(read_macros(out, arena, scan));
	GB_TRY(copy_includes(&self, scan));
	GB_TRY(mark_wrapped(&self, scan));
	if (scan->obstacle != GB_OBSTACLE_NONE)
		return GB_OK;
	GB_TRY(gb_text_decode(&bytes, &size, &scanner->decoded));
	out->flags |= bytes + size != end || has_lone_return(bytes, size) ? GB_PREAMBLE_ODD_LINES : 0U;
	self.guard = out->guard;
	rc = read_lines(&self, bytes, size);
	/* The scanner does not see code, so it takes a lone default value for a guard. */
	if (rc == GB_OK && self.guard != NULL && self.has_bare_code) {
		out->flags &= self.has_once ? ~0U : ~(uint32_t)GB_PREAMBLE_GUARDED;
		self.free_lines.count = 0;
		self = (reading){.out = out,
		                 .arena = arena,
		                 .includes = self.includes,
		                 .free_lines = self.free_lines,
		                 .word = self.word};
		rc = read_lines(&self, bytes, size);
	}
	gb_buf_release(&self.word);
	GB_RELEASE(&self.free_lines);
	return rc;
}

uint32_t gb_preamble_free_line(const gb_preamble *preamble, uint32_t line)
{
	size_t at;

	GB_BISECT(at, preamble->free_line_count, preamble->free_lines[at] < line);
	return at < preamble->free_line_count ? preamble->free_lines[at] : GB_NONE;
}

const gb_include_line *gb_preamble_include(const gb_preamble *preamble, uint32_t line)
{
	size_t at;

	GB_BISECT(at, preamble->include_count, preamble->includes[at].line < line);
	return at < preamble->include_count && preamble->includes[at].line == line
	           ? &preamble->includes[at]
	           : NULL;
}
