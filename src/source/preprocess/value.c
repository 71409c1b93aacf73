#include "source/preprocess/value.h"

#include "util/text.h"

gb_value gb_value_of_truth(gb_truth truth)
{
	return (gb_value){.bits = truth == GB_TRUE, .unsure = truth == GB_UNSURE};
}

gb_truth gb_value_truth(gb_value value)
{
	return value.unsure ? GB_UNSURE : gb_truth_of(value.bits != 0);
}

static const char *read_digits(uint64_t *out, const char *at, const char *end, int base)
{
	for (; at < end && gb_hex_value(*at) >= 0 && gb_hex_value(*at) < base; at++)
		*out = *out * (uint64_t)base + (uint64_t)gb_hex_value(*at);
	return at;
}

static gb_value value_of_number(const char *at, const char *end)
{
	const int marker = end - at > 2 && at[0] == '0' ? at[1] | 0x20 : 0;
	const int base = marker == 'x' ? 16 : marker == 'b' ? 2 : at[0] == '0' ? 8 : 10;
	gb_value value = {0};

	at = read_digits(&value.bits, base == 16 || base == 2 ? at + 2 : at, end, base);
	while (at < end && *at == '\'')
		at = read_digits(&value.bits, at + 1, end, base);
	value.is_unsigned = value.bits > INT64_MAX;
	for (; at < end; at++) {
		if (strchr("uUlLzZ", *at) == NULL)
			return GB_UNSURE_VALUE;
		value.is_unsigned |= (*at | 0x20) == 'u';
	}
	return value;
}

/* Reads what follows a backslash. */
static const char *read_escape(uint64_t *out, const char *at, const char *end)
{
	static const char letters[] = "abefnrtv";
	static const char codes[] = "\a\b\x1B\f\n\r\t\v";
	const char *letter = strchr(letters, *at);

	if (*at == 'x' || *at == 'u' || *at == 'U')
		return read_digits(out, at + 1, end, 16);
	if (*at >= '0' && *at <= '7')
		return read_digits(out, at, end - at > 3 ? at + 3 : end, 8);
	*out = (uint8_t)(letter != NULL ? codes[letter - letters] : *at);
	return at + 1;
}

static gb_value value_of_character(const char *at, const char *end)
{
	const bool plain = *at == '\'';
	gb_value value = {0};
	size_t count = 0;

	for (at = strchr(at, '\'') + 1; at < end - 1; count++) {
		uint64_t code = 0;

		if (*at == '\\')
			at = read_escape(&code, at + 1, end - 1);
		else
			code = (uint8_t)*at++;
		value.bits = value.bits << 8 | code;
	}
	/* Whether char is signed, and how wide wchar_t is, depends on the target. */
	value.unsure = count == 0 || count > 4 || (count == 1 ? plain && value.bits > 0x7F : !plain);
	return value;
}

gb_value gb_value_of_literal(const gb_token *token)
{
	const char *end = token->text + token->size;

	return token->kind == GB_TOKEN_NUMBER ? value_of_number(token->text, end)
	                                      : value_of_character(token->text, end);
}

gb_value gb_value_unary(gb_operator op, gb_value a)
{
	if (op == GB_OP_NOT)
		return gb_value_of_truth(gb_truth_not(gb_value_truth(a)));
	a.bits = op == GB_OP_NEGATE ? 0 - a.bits : op == GB_OP_COMPLEMENT ? ~a.bits : a.bits;
	return a;
}

static bool is_negative(gb_value value)
{
	return !value.is_unsigned && value.bits > INT64_MAX;
}

static uint64_t magnitude(gb_value value)
{
	return is_negative(value) ? 0 - value.bits : value.bits;
}

static uint64_t shift(gb_value a, gb_value distance, bool left)
{
	const uint64_t count = magnitude(distance);
	const uint64_t sign = is_negative(a) ? UINT64_MAX : 0;

	if (left != is_negative(distance))
		return count < 64 ? a.bits << count : 0;
	return count < 64 ? ((a.bits ^ sign) >> count) ^ sign : sign;
}

static uint64_t divide(gb_operator op, gb_value a, gb_value b)
{
	const uint64_t quotient = magnitude(a) / magnitude(b);
	const uint64_t signed_quotient = is_negative(a) != is_negative(b) ? 0 - quotient : quotient;

	return op == GB_OP_DIVIDE ? signed_quotient : a.bits - signed_quotient * b.bits;
}

static gb_value compare(gb_operator op, gb_value a, gb_value b)
{
	const uint64_t bias = a.is_unsigned ? 0 : UINT64_C(1) << 63;
	const int order = GB_COMPARE(a.bits ^ bias, b.bits ^ bias);
	const bool holds = op == GB_OP_EQUAL     ? order == 0
	                   : op == GB_OP_UNEQUAL ? order != 0
	                   : op == GB_OP_LESS    ? order < 0
	                   : op == GB_OP_GREATER ? order > 0
	                   : op == GB_OP_AT_MOST ? order <= 0
	                                         : order >= 0;

	return (gb_value){.bits = holds, .unsure = a.unsure};
}

/* Both operands have the result's type. */
static gb_value calculate(gb_operator op, gb_value a, gb_value b)
{
	switch (op) {
	case GB_OP_BIT_OR:
		a.bits |= b.bits;
		return a;
	case GB_OP_BIT_XOR:
		a.bits ^= b.bits;
		return a;
	case GB_OP_BIT_AND:
		a.bits &= b.bits;
		return a;
	case GB_OP_ADD:
		a.bits += b.bits;
		return a;
	case GB_OP_SUBTRACT:
		a.bits -= b.bits;
		return a;
	case GB_OP_MULTIPLY:
		a.bits *= b.bits;
		return a;
	case GB_OP_DIVIDE:
	case GB_OP_REMAINDER:
		a.unsure |= b.bits == 0;
		a.bits = b.bits != 0 ? divide(op, a, b) : 0;
		return a;
	default:
		return compare(op, a, b);
	}
}

gb_value gb_value_binary(gb_operator op, gb_value a, gb_value b)
{
	if (op == GB_OP_COMMA)
		return b;
	if (op == GB_OP_OR)
		return gb_value_of_truth(gb_truth_or(gb_value_truth(a), gb_value_truth(b)));
	if (op == GB_OP_AND)
		return gb_value_of_truth(gb_truth_and(gb_value_truth(a), gb_value_truth(b)));
	a.unsure |= b.unsure;
	if (op == GB_OP_SHIFT_LEFT || op == GB_OP_SHIFT_RIGHT) {
		a.bits = shift(a, b, op == GB_OP_SHIFT_LEFT);
		return a;
	}
	a.is_unsigned = b.is_unsigned = a.is_unsigned || b.is_unsigned;
	return calculate(op, a, b);
}

gb_value gb_value_choose(gb_value condition, gb_value a, gb_value b)
{
	gb_value chosen = condition.bits != 0 ? a : b;

	chosen.is_unsigned = a.is_unsigned || b.is_unsigned;
	chosen.unsure |= condition.unsure && (a.unsure || b.unsure || a.bits != b.bits);
	return chosen;
}
