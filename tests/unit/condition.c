/* #if and macro expansion, with gcc as the oracle. */
#include "support/harness.h"

#include "source/preprocess/condition.h"

static const char *const definitions[] = {"ONE 1",
                                          "EMPTY",
                                          "SUM 1 + 2",
                                          "SELF SELF + 1",
                                          "PING PONG",
                                          "PONG PING + 2",
                                          "ID(x) x",
                                          "ALIAS ID",
                                          "NONE() 7",
                                          "TWICE(x) (x) * 2",
                                          "PASTE(a, b) a ## b",
                                          "CAT(a, b) PASTE(a, b)",
                                          "HAS_1 5",
                                          "VERSION(a, b, c) ((a << 16) | (b << 8) | (c))",
                                          "FIRST(a, ...) a",
                                          "THIRD(a, b, c, ...) c",
                                          "COUNT(...) THIRD(__VA_ARGS__, 2, 1, 0)",
                                          "REST(a, more...) more",
                                          "GNU(a, ...) COUNT(a, ## __VA_ARGS__)",
                                          "OPT(a, ...) a __VA_OPT__(+ (10))",
                                          "KNOWS defined(ONE)",
                                          "APPLY(f, x) f(x)",
                                          "HOLE_1 0,",
                                          "SECOND(a, b, ...) b",
                                          "PICK(x) SECOND(x 1, 0)",
                                          "ENABLED(x) PICK(CAT(HOLE_, x))",
                                          "THREE(a, b, c) a ## b ## c"};

static const char *const expressions[] = {"SUM * 3 == 7",
                                          "SELF == 1",
                                          "PING == 2",
                                          "PONG == 2",
                                          "ID(ID(3)) == 3",
                                          "ALIAS(4) == 4",
                                          "ID",
                                          "NONE() == 7",
                                          "TWICE(SUM) == 6",
                                          "PASTE(1, 2) == 12",
                                          "PASTE(HAS_, ONE)",
                                          "CAT(HAS_, ONE) == 5",
                                          "PASTE(, 3) == 3",
                                          "PASTE(3, ) == 3",
                                          "THREE(1, , 2) == 12",
                                          "1 + THREE(, , 2) == 3",
                                          "VERSION(5, 15, 2) == 0x050f02",
                                          "FIRST(3) == 3",
                                          "FIRST((1, 2), 3) == 2",
                                          "COUNT(a) == 1",
                                          "COUNT(a, b) == 2",
                                          "REST(1, 2) == 2",
                                          "GNU(a) == 1",
                                          "GNU(a, b) == 2",
                                          "OPT(1) == 1",
                                          "OPT(1, x) == 11",
                                          "KNOWS",
                                          "defined EMPTY && !defined(NOPE)",
                                          "EMPTY 1",
                                          "APPLY(TWICE, 4) == 8",
                                          "ENABLED(ONE)",
                                          "ENABLED(NOPE)",
                                          "'a' == 97",
                                          "'\\n' == 10",
                                          "'\\x41' == '\\101'",
                                          "L'a' == 97",
                                          "'ab' == 0x6162",
                                          "0b101 == 05",
                                          "1'000 == 1000",
                                          "-1 < 0u",
                                          "0xFFFFFFFFFFFFFFFF > 0",
                                          "10ULL / 3 == 3",
                                          "-7 / 2 == -3",
                                          "-7 % 2 == -1",
                                          "-8 >> 1 == -4",
                                          "0 && 1 / 0",
                                          "1 || 1 % 0",
                                          "1 ? 2 : 1 / 0",
                                          "0 ? 1 : 0 ? 1 : 0",
                                          "1 ? 0 ? 1 : 0 : 1",
                                          "(1 ? -1 : 0u) > 0",
                                          "true and not false",
                                          "(6 bitand 3) not_eq (compl 0 xor -3)"};

static void define(gb_macros *macros, const char *definition)
{
	uint32_t symbol;

	assert_ok(gb_macros_symbol(&symbol, macros, definition), NULL);
	gb_macros_set(macros, symbol, definition + gb_identifier_size(definition), false);
}

static gb_truth evaluate(const char *expression, gb_macros *macros)
{
	const gb_environment environment = {.macros = macros};
	gb_evaluator evaluator = {0};
	gb_truth truth;

	assert_ok(gb_evaluate(&truth, &evaluator, expression, macros != NULL ? &environment : NULL),
	          NULL);
	gb_evaluator_release(&evaluator);
	return truth;
}

/* Grows an expression by replacing each `@` in it. */
static void make_expression(gb_buf *out, uint64_t *seed)
{
	static const char *const forms[] = {
	    "@ + @",     "@ - @",  "@ * @",  "(@ / 3)", "(@ % -5)",   "@ & @",
	    "@ | @",     "@ ^ @",  "@ && @", "@ || @",  "@ < @",      "@ >= @",
	    "@ == @",    "@ != @", "(@)",    "!@",      "((@) >> 3)", "((@) << 2)",
	    "@ ? @ : @", "~@",     "- @",    "@ <= @",  "@ > @",      "TWICE(@)"};
	static const char *const atoms[] = {"0",   "1",   "2",    "7u",   "0x10",        "017",
	                                    "ONE", "SUM", "NOPE", "SELF", "4294967296L", "'a'"};
	gb_buf before = {0};

	gb_buf_truncate(out, 0);
	gb_buf_putc(out, '@');
	for (unsigned rounds = 1 + test_random(seed, 4) + 1; rounds-- > 0;) {
		gb_buf_truncate(&before, 0);
		gb_buf_puts(&before, out->data);
		gb_buf_truncate(out, 0);
		for (size_t i = 0; i < before.size; i++) {
			if (before.data[i] != '@')
				gb_buf_putc(out, before.data[i]);
			else if (rounds > 0)
				gb_buf_puts(out, forms[test_random(seed, GB_COUNT_OF(forms))]);
			else
				gb_buf_puts(out, atoms[test_random(seed, GB_COUNT_OF(atoms))]);
		}
	}
	gb_buf_release(&before);
}

/* gcc stops with the expression if it disagrees. */
static void add_claim(gb_buf *source, const char *expression, gb_macros *macros)
{
	const gb_truth truth = evaluate(expression, macros);

	if (truth == GB_UNSURE)
		fail_msg("not evaluated: %s", expression);
	gb_buf_printf(source, "#if %s\n%s#error %s\n#endif\n", expression,
	              truth == GB_TRUE ? "#else\n" : "", expression);
}

static void evaluates_as_gcc_does(void **state)
{
	gb_macros macros = {0};
	gb_buf source = {0};
	gb_buf expression = {0};
	uint64_t seed = 1;

	(void)state;
	for (size_t i = 0; i < GB_COUNT_OF(definitions); i++) {
		define(&macros, definitions[i]);
		gb_buf_printf(&source, "#define %s\n", definitions[i]);
	}
	for (size_t i = 0; i < GB_COUNT_OF(expressions); i++)
		add_claim(&source, expressions[i], &macros);
	for (unsigned i = 0; i < 3000; i++) {
		make_expression(&expression, &seed);
		add_claim(&source, expression.data, &macros);
	}
	test_write_file("claims.cc", source.data, source.size);
	test_run(NULL, "gcc -w -std=gnu++20 -E claims.cc");
	gb_buf_release(&source);
	gb_buf_release(&expression);
	gb_macros_release(&macros);
}

static void knows_only_what_no_macro_can_change(void **state)
{
	(void)state;
	assert_int_equal(GB_FALSE, evaluate("0 && defined(X)", NULL));
	assert_int_equal(GB_FALSE, evaluate("CHECK(1, (2)) && (1 - 1)", NULL));
	assert_int_equal(GB_TRUE, evaluate("X > 3 || 1", NULL));
	assert_int_equal(GB_UNSURE, evaluate("0 && X || Y", NULL));
	assert_int_equal(GB_UNSURE, evaluate("X == 0", NULL));
}

static void is_unsure_of_what_it_cannot_evaluate(void **state)
{
	static const char *const unsure[] = {"",      "1 +",   "(1",      "1)",      "1 ? 2",
	                                     "1 : 2", "1 / 0", "1.5",     "\"a\"",   "NOPE(1)",
	                                     "ID(",   "1 2",   "defined", "ID(1, 2)"};
	gb_macros macros = {0};

	(void)state;
	define(&macros, "ID(x) x");
	for (size_t i = 0; i < GB_COUNT_OF(unsure); i++)
		assert_int_equal(GB_UNSURE, evaluate(unsure[i], &macros));
	gb_macros_release(&macros);
}

static void survives_depth_and_growth(void **state)
{
	gb_macros macros = {0};
	gb_buf text = {0};

	(void)state;
	gb_buf_repeat(&text, '(', 30000);
	gb_buf_putc(&text, '1');
	gb_buf_repeat(&text, ')', 30000);
	assert_int_equal(GB_TRUE, evaluate(text.data, &macros));
	define(&macros, "D(x) x + x");
	gb_buf_truncate(&text, 0);
	for (unsigned i = 0; i < 60; i++)
		gb_buf_puts(&text, "D(");
	gb_buf_putc(&text, '1');
	gb_buf_repeat(&text, ')', 60);
	assert_int_equal(GB_UNSURE, evaluate(text.data, &macros));
	assert_int_equal(GB_TRUE, evaluate("D(1) == 2", &macros));
	gb_buf_release(&text);
	gb_macros_release(&macros);
}

int main(void)
{
	const struct CMUnitTest tests[] = {scratch_test(evaluates_as_gcc_does),
	                                   cmocka_unit_test(knows_only_what_no_macro_can_change),
	                                   cmocka_unit_test(is_unsure_of_what_it_cannot_evaluate),
	                                   cmocka_unit_test(survives_depth_and_growth)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
