#include "doxygen/comments.h"

#include "util/text.h"

#include <ctype.h>
#include <string.h>

static const char blanks[] = " \t\r";

static size_t command_size(const char *text)
{
	size_t size = 1;

	if (*text != '@' && *text != '\\')
		return 0;
	while (isalpha((unsigned char)text[size]))
		size++;
	return size > 1 ? size : 0;
}

static bool is_command(const char *text, const char *name)
{
	const size_t size = strlen(name);

	return command_size(text) == size + 1 && memcmp(text + 1, name, size) == 0;
}

/* The first such command in [text, end), or NULL. One inside a word is an email address. */
static const char *find_command(const char *text, const char *end, const char *name)
{
	for (const char *next = text; next < end; next++) {
		if (is_command(next, name) &&
		    (next == text || !(isalnum((unsigned char)next[-1]) || strchr("\\@`", next[-1]))))
			return next;
	}
	return NULL;
}

static bool is_inline_command(const char *text)
{
	static const char *const names[] = {"a", "b", "c", "e", "em", "p", "n", "ref"};

	for (size_t i = 0; i < GB_COUNT_OF(names); i++) {
		if (is_command(text, names[i]))
			return true;
	}
	return false;
}

/* Appends words, single-spaced, up to a blank line or a command that starts a new section. */
static void put_paragraph(gb_buf *out, const char *text, const char *end, bool one_sentence)
{
	for (text += strspn(text, " \t\r\n"); text < end;) {
		const size_t size = strcspn(text, " \t\r\n");
		const char *after = text + size + strspn(text + size, blanks);

		if (command_size(text) > 0 && !is_inline_command(text))
			return;
		if (command_size(text) == 0) {
			gb_buf_puts(out, out->size > 0 ? " " : "");
			gb_buf_add(out, text, size);
		}
		if ((one_sentence && size > 0 && text[size - 1] == '.') ||
		    (*after == '\n' && after[1 + strspn(after + 1, blanks)] == '\n'))
			return;
		text = after + strspn(after, " \t\r\n");
	}
}

static gb_graph_switch find_switch(const char *text, const char *end, const char *show,
                                   const char *hide)
{
	if (find_command(text, end, hide) != NULL)
		return GB_SWITCH_HIDE;
	return find_command(text, end, show) != NULL ? GB_SWITCH_SHOW : GB_SWITCH_UNSET;
}

/* [text, end) is the part of a comment that belongs to the \file or \dir at `command`. */
static int add_comment(gb_file_comments *comments, const char *text, const char *end,
                       const char *command, bool autobrief)
{
	const char *name =
	    command + command_size(command) + strspn(command + command_size(command), " \t\"");
	const size_t name_size = command_size(name) > 0 ? 0 : strcspn(name, " \t\r\n\"");
	const char *brief = find_command(text, end, "brief");
	gb_file_comment comment = {
	    .is_directory = is_command(command, "dir"),
	    .directory_graph = find_switch(text, end, "directorygraph", "hidedirectorygraph"),
	    .include_graph = find_switch(text, end, "includegraph", "hideincludegraph"),
	    .included_by_graph = find_switch(text, end, "includedbygraph", "hideincludedbygraph")};
	gb_buf words = {0};
	int rc;

	if (brief == NULL)
		brief = find_command(text, end, "short");
	if (brief != NULL)
		put_paragraph(&words, brief + command_size(brief), end, false);
	else if (autobrief)
		put_paragraph(&words, name + name_size, end, true);
	GB_STEP(gb_buf_status(&words));
	GB_STEP(GB_ALLOCATED(comment.name = gb_arena_copy(&comments->strings, name, name_size)));
	GB_STEP(GB_ALLOCATED(comment.brief = gb_arena_strdup(&comments->strings, gb_buf_text(&words))));
	rc = GB_PUSH(&comments->found, comment);
done:
	gb_buf_release(&words);
	return rc;
}

static const char *find_subject(const char *text, const char *end)
{
	const char *file = find_command(text, end, "file");
	const char *directory = find_command(text, file != NULL ? file : end, "dir");

	return directory != NULL ? directory : file;
}

static int read_block(gb_file_comments *comments, const gb_buf *block, bool autobrief)
{
	const char *text = gb_buf_text(block);
	const char *end = text + block->size;
	const char *command = find_subject(text, end);

	GB_TRY(gb_buf_status(block));
	while (command != NULL) {
		const char *next = find_subject(command + command_size(command), end);

		GB_TRY(add_comment(comments, text, next != NULL ? next : end, command, autobrief));
		text = command = next;
	}
	return GB_OK;
}

/* Takes the text of a block comment, without the stars that start its lines. */
static const char *take_block(gb_buf *out, const char *text)
{
	const char *close = strstr(text - 1, "*/");
	const char *end = close != NULL ? close : text + strlen(text);

	while (text < end) {
		gb_buf_putc(out, *text);
		if (*text++ == '\n')
			text += strspn(text, " \t*");
	}
	return close != NULL ? close + 2 : end;
}

static bool starts_doc_line(const char *text)
{
	return gb_starts_with(text, "//!") || (gb_starts_with(text, "///") && text[3] != '/');
}

static const char *take_lines(gb_buf *out, const char *text)
{
	while (starts_doc_line(text)) {
		const size_t size = strcspn(text, "\n");

		gb_buf_add(out, text + 3, size - 3);
		gb_buf_putc(out, '\n');
		text += size + (text[size] == '\n');
		text += strspn(text, blanks);
	}
	return text;
}

/* Skips a plain comment, a literal, or the code up to the next of those. */
static const char *skip_code(const char *text)
{
	const char *close;

	if (gb_starts_with(text, "//"))
		return text + strcspn(text, "\n");
	if (gb_starts_with(text, "/*"))
		return (close = strstr(text + 2, "*/")) != NULL ? close + 2 : text + strlen(text);
	if (*text != '"' && *text != '\'')
		return text + 1 + strcspn(text + 1, "/\"'");
	for (close = text + 1; *close != *text && *close != '\n' && *close != '\0'; close++)
		close += close[0] == '\\' && close[1] != '\0';
	return close + (*close != '\0');
}

static int scan_text(gb_file_comments *comments, const char *text)
{
	gb_buf block = {0};
	int rc = GB_OK;

	while (*text != '\0' && rc == GB_OK) {
		const bool is_qt = gb_starts_with(text, "/*!");
		const bool is_javadoc = gb_starts_with(text, "/**") && text[3] != '*' && text[3] != '/';

		if (!is_qt && !is_javadoc && !starts_doc_line(text)) {
			text = skip_code(text);
			continue;
		}
		gb_buf_truncate(&block, 0);
		text = is_qt || is_javadoc ? take_block(&block, text + 3) : take_lines(&block, text);
		rc = read_block(comments, &block,
		                is_qt ? comments->qt_autobrief : comments->javadoc_autobrief);
	}
	gb_buf_release(&block);
	return rc;
}

int gb_file_comments_scan(gb_file_comments *comments, const char *bytes, size_t size)
{
	gb_buf storage = {0};
	gb_buf text = {0};
	int rc;

	GB_STEP(gb_text_decode(&bytes, &size, &storage));
	if (memmem(bytes, size, "@file", 5) == NULL && memmem(bytes, size, "\\file", 5) == NULL &&
	    memmem(bytes, size, "directorygraph", strlen("directorygraph")) == NULL)
		goto done;
	gb_buf_add(&text, bytes, size);
	GB_STEP(gb_buf_status(&text));
	rc = scan_text(comments, text.data);
done:
	gb_buf_release(&storage);
	gb_buf_release(&text);
	return rc;
}

void gb_file_comments_release(gb_file_comments *comments)
{
	GB_RELEASE(&comments->found);
	gb_arena_release(&comments->strings);
}
