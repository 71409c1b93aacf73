#include "graph/class_names.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

/* Reads a name from its end. */
typedef struct cursor {
	const char *start;
	const char *at;
	unsigned depth; /* of template arguments */
} cursor;

static bool is_word_byte(char byte)
{
	return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

/* The next byte that counts, or 0 at the start. */
static char step_back(cursor *self, bool with_arguments)
{
	while (self->at > self->start) {
		const char byte = *--self->at;
		const bool is_within = self->depth > 0 || byte == '>';

		self->depth += byte == '>';
		self->depth -= byte == '<' && self->depth > 0;
		if (is_within && byte == ':') {
			while (self->at > self->start && is_word_byte(self->at[-1]))
				self->at--;
		} else if (byte != ' ' && (with_arguments || !is_within)) {
			return byte;
		}
	}
	return '\0';
}

static gb_name_fit compare_ends(const char *given, const char *name, bool with_arguments)
{
	cursor a = {given, given + strlen(given), 0};
	cursor b = {name, name + strlen(name), 0};

	for (;;) {
		const char in_a = step_back(&a, with_arguments);
		const char in_b = step_back(&b, with_arguments);

		if (in_a != in_b)
			return (in_a == '\0' && in_b == ':') || (in_a == ':' && in_b == '\0')
			           ? GB_FIT_UNQUALIFIED
			           : GB_FIT_NONE;
		if (in_a == '\0')
			return GB_FIT_WHOLE;
	}
}

gb_name_fit gb_class_name_fit(const char *given, const char *name)
{
	const gb_name_fit fit = compare_ends(given, name, true);

	return fit == GB_FIT_NONE && compare_ends(given, name, false) != GB_FIT_NONE ? GB_FIT_TEMPLATE
	                                                                             : fit;
}

uint32_t gb_class_name_key(const char *name)
{
	cursor self = {name, name + strlen(name), 0};
	uint32_t key = 0;

	for (char byte; (byte = step_back(&self, false)) != '\0' && byte != ':';)
		key = 31 * key + (unsigned char)byte;
	return key;
}
