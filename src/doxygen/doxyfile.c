#include "doxygen/doxyfile.h"

#include "util/text.h"

#include <ctype.h>
#include <string.h>

/* A file that is being read. An @INCLUDE puts another on top of it. */
typedef struct open_file {
	const char *name;
	const char *next;
	const char *end;
	uint32_t line;
} open_file;

typedef struct parser {
	gb_doxyfile *out;
	const gb_doxyfile_source *source;
	GB_ARRAY(open_file) files;
	unsigned includes;
	gb_buf statement;
	gb_buf word;
} parser;

static bool is_blank(char byte)
{
	return isspace((unsigned char)byte) || byte == '\0';
}

static const char *skip_blanks(const char *text)
{
	while (*text != '\0' && is_blank(*text))
		text++;
	return text;
}

static int push_file(parser *state, const char *name, const char *bytes, size_t size)
{
	gb_buf storage = {0};
	open_file file = {0};
	int rc;

	GB_STEP(gb_text_decode(&bytes, &size, &storage));
	GB_STEP(GB_ALLOCATED(file.name = gb_arena_strdup(&state->out->strings, name)));
	GB_STEP(GB_ALLOCATED(file.next = gb_arena_copy(&state->out->strings, bytes, size)));
	file.end = file.next + size;
	rc = GB_PUSH(&state->files, file);
done:
	gb_buf_release(&storage);
	return rc;
}

/* Appends the next line without its ending and its trailing blanks. */
static void take_line(gb_buf *out, open_file *file)
{
	const size_t start = out->size;

	for (; file->next < file->end && *file->next != '\n' && *file->next != '\r'; file->next++)
		gb_buf_putc(out, (char)(*file->next != '\0' ? *file->next : ' '));
	if (file->next < file->end && *file->next == '\r')
		file->next++;
	if (file->next < file->end && *file->next == '\n')
		file->next++;
	while (out->size > start && is_blank(out->data[out->size - 1]))
		gb_buf_truncate(out, out->size - 1);
	file->line++;
}

/* A line and its continuations. A comment has none. */
static int take_statement(gb_buf *out, open_file *file)
{
	gb_buf_truncate(out, 0);
	take_line(out, file);
	if (*skip_blanks(gb_buf_text(out)) == '#')
		return gb_buf_status(out);
	while (out->size > 0 && out->data[out->size - 1] == '\\') {
		out->data[out->size - 1] = ' ';
		take_line(out, file);
	}
	return gb_buf_status(out);
}

/* Whether the quote after this backslash ends a Windows path rather than being escaped. */
static bool closes_path(const char *backslash, const gb_buf *word)
{
	return is_blank(backslash[2]) && strchr(gb_buf_text(word), '"') == NULL;
}

/* Reads one word and gives what follows it. */
static const char *take_word(gb_buf *word, const char *text, bool commas)
{
	bool quoted = false;

	gb_buf_truncate(word, 0);
	for (; *text != '\0'; text++) {
		if (text[0] == '\\' && text[1] == '"' && !(quoted && closes_path(text, word)))
			gb_buf_putc(word, *++text);
		else if (quoted ? *text == '"' : is_blank(*text) || (commas && *text == ','))
			return text + 1;
		else if (*text == '"')
			quoted = true;
		else if (!quoted && *text == '#')
			return "";
		else
			gb_buf_putc(word, *text);
	}
	return text;
}

static int add_words(gb_strings *words, parser *state, const char *text, bool commas)
{
	while (*text != '\0') {
		const char *copy;

		text = take_word(&state->word, text, commas);
		GB_TRY(gb_buf_status(&state->word));
		if (state->word.size == 0)
			continue;
		GB_TRY(GB_ALLOCATED(copy = gb_arena_strdup(&state->out->strings, state->word.data)));
		GB_TRY(GB_PUSH(words, copy));
	}
	return GB_OK;
}

static int assign(parser *state, const char *name, const char *value, bool append)
{
	gb_doxyfile *out = state->out;
	uint32_t id;

	GB_TRY(GB_RESERVE(&out->values, out->values.count + 1));
	GB_TRY(gb_table_add_string(&id, &out->names, name));
	GB_TRY(GB_RESIZE(&out->values, gb_table_count(&out->names)));
	if (!append)
		out->values.items[id].count = 0;
	return add_words(&out->values.items[id], state, value, strcmp(name, "PREDEFINED") != 0);
}

static int add_problem(parser *state, const char *text, const char *complaint)
{
	const open_file *file = &state->files.items[state->files.count - 1];
	const char *message = gb_arena_printf(&state->out->strings, "%s:%u: '%.80s' %s", file->name,
	                                      file->line, text, complaint);

	GB_TRY(GB_ALLOCATED(message));
	return GB_PUSH(&state->out->problems, message);
}

static int include_file(parser *state, gb_error *err)
{
	const gb_doxyfile_source *source = state->source;
	const gb_strings *words = gb_doxyfile_words(state->out, "@INCLUDE");
	gb_buf content = {0};
	int rc;

	if (words->count == 0)
		return GB_OK;
	if (++state->includes > GB_DOXYFILE_MAX_INCLUDES)
		return GB_FAIL(err, GB_ELIMIT,
		               "'%s' has more than %d @INCLUDEs; check whether '%s' includes itself",
		               source->name, GB_DOXYFILE_MAX_INCLUDES, words->items[0]);
	rc = source->include(&content, source->context, words->items[0],
	                     gb_doxyfile_words(state->out, "@INCLUDE_PATH"), err);
	if (rc == GB_ENOTFOUND)
		rc = add_problem(state, words->items[0], "is an @INCLUDE that the repository lacks");
	else if (rc >= 0)
		rc = push_file(state, words->items[0], gb_buf_text(&content), content.size);
	gb_buf_release(&content);
	return rc;
}

static void read_comment(gb_doxyfile *out, const char *comment)
{
	static const char *const openings[] = {"Doxyfile", "Difference with default Doxyfile"};

	for (size_t i = 0; i < GB_COUNT_OF(openings) && out->version == 0; i++) {
		if (gb_starts_with(comment, openings[i]))
			gb_doxygen_version_parse(&out->version, skip_blanks(comment + strlen(openings[i])));
	}
}

static int read_statement(parser *state, gb_error *err)
{
	const char *text = skip_blanks(gb_buf_text(&state->statement));
	const char *name_end = text + (*text == '@');
	const char *sign;
	bool append;

	if (*text == '#')
		read_comment(state->out, skip_blanks(text + 1));
	if (*text == '#' || *text == '\0')
		return GB_OK;
	while (isalnum((unsigned char)*name_end) || *name_end == '_')
		name_end++;
	sign = skip_blanks(name_end);
	append = *sign == '+';
	if (name_end == text || sign[append] != '=')
		return add_problem(state, text, "is not a setting");
	state->statement.data[name_end - state->statement.data] = '\0';
	GB_TRY(assign(state, text, sign + append + 1, append));
	return strcmp(text, "@INCLUDE") == 0 ? include_file(state, err) : GB_OK;
}

int gb_doxyfile_parse(gb_doxyfile *out, const gb_doxyfile_source *source, gb_error *err)
{
	parser state = {.out = out, .source = source};
	int rc;

	GB_STEP(push_file(&state, source->name, source->bytes, source->size));
	while (state.files.count > 0) {
		open_file *file = &state.files.items[state.files.count - 1];

		if (file->next == file->end) {
			state.files.count--;
			continue;
		}
		GB_STEP(take_statement(&state.statement, file));
		GB_STEP(read_statement(&state, err));
	}
done:
	GB_RELEASE(&state.files);
	gb_buf_release(&state.statement);
	gb_buf_release(&state.word);
	return rc;
}

void gb_doxyfile_release(gb_doxyfile *doxyfile)
{
	for (size_t i = 0; i < doxyfile->values.count; i++)
		GB_RELEASE(&doxyfile->values.items[i]);
	GB_RELEASE(&doxyfile->values);
	GB_RELEASE(&doxyfile->problems);
	gb_table_release(&doxyfile->names);
	gb_arena_release(&doxyfile->strings);
}

const gb_strings *gb_doxyfile_words(const gb_doxyfile *doxyfile, const char *name)
{
	static const gb_strings none = {0};
	const uint32_t id = gb_table_find_string(&doxyfile->names, name);

	return id != GB_NONE ? &doxyfile->values.items[id] : &none;
}
