#include "source/names/class_macros.h"

#include "source/preprocess/macros.h"
#include "source/preprocess/scan.h"

enum {
	LONGEST_CALL = 4096,
	MOST_GROWTH = 4 << 20
};

typedef struct expander {
	gb_macros macros;
	gb_table makers; /* the names of the macros that define a class */
	gb_tokens tokens;
	gb_arena arena;
	gb_buf call;
} expander;

static bool defines_class(const char *text)
{
	return text[gb_identifier_size(text)] == '(' && strchr(text, '{') != NULL &&
	       (strstr(text, " class ") != NULL || strstr(text, " struct ") != NULL);
}

static int read_macros(expander *self, const gb_scan *scan)
{
	gb_macros_start_run(&self->macros);
	for (uint32_t i = 0; i < scan->count; i++) {
		const char *text;
		uint32_t id;

		if (scan->directives[i].kind != GB_DIRECTIVE_DEFINE)
			continue;
		text = gb_scan_text(scan, &scan->directives[i]);
		GB_TRY(gb_macros_symbol(&id, &self->macros, text));
		gb_macros_set(&self->macros, id, text + gb_identifier_size(text), false);
		if (defines_class(text))
			GB_TRY(gb_table_add(&id, &self->makers, text, gb_identifier_size(text)));
	}
	return GB_OK;
}

/* The size of the call that the text starts with, or 0. */
static size_t call_size(const expander *self, const char *text, size_t size)
{
	size_t at = 0;

	size = GB_MIN(size, LONGEST_CALL);
	while (at < size && gb_is_identifier_byte(text[at]))
		at++;
	if (at == size || text[at] != '(' || gb_table_find(&self->makers, text, at) == GB_NONE)
		return 0;
	for (size_t depth = 0; at < size && text[at] != '\0' && text[at] != '#'; at++) {
		depth += text[at] == '(';
		if (text[at] == ')' && --depth == 0)
			return at + 1;
	}
	return 0;
}

/* A call that cannot be expanded stays. */
static int put_call(gb_buf *out, expander *self, const char *text, size_t size)
{
	size_t lines = 0;
	int rc;

	gb_buf_truncate(&self->call, 0);
	for (size_t i = 0; i < size; i++) {
		lines += text[i] == '\n';
		gb_buf_putc(&self->call, (char)((unsigned char)text[i] < ' ' ? ' ' : text[i]));
	}
	GB_TRY(gb_buf_status(&self->call));
	self->tokens.count = 0;
	rc = strchr(self->call.data, '/') == NULL
	         ? gb_macros_expand(&self->tokens, &self->macros, self->call.data, &self->arena)
	         : GB_EINVALID;
	if (rc < 0) {
		gb_buf_add(out, text, size);
		return rc == GB_ENOMEM ? rc : GB_OK;
	}
	for (size_t i = 0; i < self->tokens.count; i++) {
		gb_buf_repeat(out, ' ', self->tokens.items[i].spaced);
		gb_buf_add(out, self->tokens.items[i].text, self->tokens.items[i].size);
	}
	gb_buf_repeat(out, '\n', lines);
	return GB_OK;
}

static int put_lines(gb_buf *out, expander *self, const char *at, size_t size)
{
	const char *end = at + size;

	for (bool is_continued = false; at < end;) {
		const char *start = at;
		const char *stop;
		size_t call;

		while (at < end && (*at == ' ' || *at == '\t'))
			at++;
		gb_buf_add(out, start, (size_t)(at - start));
		call = is_continued || out->size > size + MOST_GROWTH
		           ? 0
		           : call_size(self, at, (size_t)(end - at));
		if (call > 0)
			GB_TRY(put_call(out, self, at, call));
		at += call;
		stop = memchr(at, '\n', (size_t)(end - at));
		stop = stop != NULL ? stop + 1 : end;
		is_continued = memchr(at, '\\', (size_t)(stop - at)) != NULL;
		gb_buf_add(out, at, (size_t)(stop - at));
		at = stop;
	}
	return gb_buf_status(out);
}

int gb_expand_class_macros(gb_buf *out, const char *bytes, size_t size)
{
	gb_scanner scanner = {0};
	expander self = {0};
	const gb_scan *scan;
	gb_error ignored;
	int rc = gb_scan_bytes(&scan, &scanner, bytes, size,
	                       (gb_scan_options){.everything = true, .plain_c = true}, &ignored);

	if (rc >= 0)
		rc = read_macros(&self, scan);
	if (rc >= 0 && gb_table_count(&self.makers) > 0)
		rc = put_lines(out, &self, bytes, size);
	gb_macros_release(&self.macros);
	gb_table_release(&self.makers);
	GB_RELEASE(&self.tokens);
	gb_arena_release(&self.arena);
	gb_buf_release(&self.call);
	gb_scanner_release(&scanner);
	return rc == GB_ENOMEM ? rc : GB_OK;
}
