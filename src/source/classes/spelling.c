#include "source/classes/spelling.h"

#include "source/preprocess/token.h"

static bool is_among(char byte, const char *bytes)
{
	return byte != '\0' && strchr(bytes, byte) != NULL;
}

static bool needs_space(char before, char byte, bool had_space)
{
	const bool after_word = gb_is_identifier_byte(before);

	if (gb_is_identifier_byte(byte))
		return after_word ? had_space : is_among(before, "<,)") || (before == '>' && had_space);
	if (byte == '>')
		return after_word || is_among(before, "*&.>");
	if (byte == '*')
		return !is_among(before, ":*&(/.");
	return byte == '&' && (after_word || before == '>');
}

void gb_type_spell(gb_buf *out, const char *text, size_t size)
{
	char before = '\0';
	size_t plain = 0;

	while (plain < size && (gb_is_identifier_byte(text[plain]) || text[plain] == ':'))
		before = text[plain++];
	gb_buf_add(out, text, plain);
	for (size_t i = plain; i < size; i++) {
		if (text[i] == ' ')
			continue;
		if (before != '\0' && needs_space(before, text[i], text[i - 1] == ' '))
			gb_buf_putc(out, ' ');
		before = text[i];
		gb_buf_putc(out, before);
	}
}

bool gb_type_next_name(gb_type_part *out, const char **at)
{
	const char *text = *at;

	while (*text != '\0' && (!gb_is_identifier_byte(*text) || gb_is_digit(*text)))
		text += gb_is_digit(*text) ? GB_MAX(gb_identifier_size(text), 1) : 1;
	out->start = text;
	while (gb_is_identifier_byte(*text) || *text == ':')
		text++;
	out->size = (size_t)(text - out->start);
	*at = text;
	return out->size > 0;
}

/* How a byte changes the depth of brackets. Within parentheses, < and > are operators. */
typedef struct nesting {
	size_t angles;
	size_t rounds;
} nesting;

static void nest(nesting *depth, char byte)
{
	if (byte == '(')
		depth->rounds++;
	else if (byte == ')' && depth->rounds > 0)
		depth->rounds--;
	else if (byte == '<' && depth->rounds == 0)
		depth->angles++;
	else if (byte == '>' && depth->rounds == 0 && depth->angles > 0)
		depth->angles--;
}

static gb_type_part trimmed(const char *start, const char *end)
{
	while (start < end && *start == ' ')
		start++;
	while (start < end && end[-1] == ' ')
		end--;
	return (gb_type_part){start, (size_t)(end - start)};
}

bool gb_type_next_part(gb_type_part *out, const char **at, const char *separator)
{
	const size_t size = strlen(separator);
	const char *end = *at;
	nesting depth = {0};

	if (*end == '\0')
		return false;
	for (; *end != '\0'; end++) {
		if (*end == *separator && depth.angles + depth.rounds == 0 &&
		    strncmp(end, separator, size) == 0)
			break;
		nest(&depth, *end);
	}
	*out = trimmed(*at, end);
	*at = *end != '\0' ? end + size : end;
	return true;
}

size_t gb_type_arguments_size(const char *text)
{
	nesting depth = {0};
	size_t size = 0;

	if (*text != '<')
		return 0;
	do
		nest(&depth, text[size++]);
	while (text[size] != '\0' && depth.angles > 0);
	return size;
}

const char *gb_type_last_arguments(const char *type)
{
	while (*type != '\0') {
		const size_t size = gb_type_arguments_size(type);

		if (size > 0 && type[size] == '\0')
			break;
		type += GB_MAX(size, 1);
	}
	return type;
}

void gb_template_parameter_read(gb_type_part *name, gb_type_part *fallback, gb_type_part parameter)
{
	const char *stop = parameter.start + parameter.size;
	const char *end = parameter.start;
	const char *start;

	for (nesting depth = {0}; end < stop && (*end != '=' || depth.angles + depth.rounds > 0); end++)
		nest(&depth, *end);
	*fallback = trimmed(end < stop ? end + 1 : stop, stop);
	for (start = end; start > parameter.start && gb_is_identifier_byte(start[-1]);)
		start--;
	*name = trimmed(start > parameter.start && start[-1] != ':' ? start : end, end);
}
