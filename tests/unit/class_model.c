#include "graph/class_names.h"
#include "source/classes/model.h"
#include "source/names/reader.h"
#include "support/harness.h"

#include <stdio.h>
#include <string.h>

enum {
	FILES = 5,
	STEPS = 600
};

typedef struct parsed {
	gb_name_reader *reader;
	gb_names names;
} parsed;

static const gb_source_options defaults;

static void parse(parsed *out, const char *text)
{
	assert_int_equal(gb_name_reader_new(&out->reader, GB_NAMES_OF_TYPES), GB_OK);
	assert_int_equal(gb_names_read(&out->names, out->reader, text, strlen(text)), GB_OK);
}

static void describe_class(gb_buf *out, const gb_class_model *model, uint32_t node)
{
	const gb_class known = gb_class_model_get(model, node);

	if (!known.exists)
		return;
	gb_buf_printf(out, "%s in %s:%u", known.label, known.file != NULL ? known.file : "",
	              known.line);
	for (size_t i = 0; i < known.edge_count; i++)
		gb_buf_printf(out, ", %s %s:%u",
		              known.edges[i].spelling != NULL ? known.edges[i].spelling : "is",
		              gb_class_model_get(model, known.edges[i].to).name, known.edges[i].line);
}

static void assert_class(const gb_class_model *model, const char *name, const char *expected)
{
	gb_buf text = {0};

	assert_int_not_equal(gb_class_model_find(model, name), GB_NONE);
	describe_class(&text, model, gb_class_model_find(model, name));
	assert_string_equal(gb_buf_text(&text), expected);
	gb_buf_release(&text);
}

static void names_resolve_through_scopes_aliases_and_templates(void **state)
{
	gb_class_model *model;
	gb_ids changed = {0};
	parsed file;

	(void)state;
	parse(&file,
	      "namespace a { struct K {}; using Alias = K; template <class T> struct B : T {}; }\n"
	      "using namespace a;\n"
	      "struct D : Alias, std::exception { using Alias::Alias; };\n"
	      "struct E { B<K> y, x; std::vector<D> v; void (*f)(D); };\n"
	      "template <class T> struct Endless { Endless<T *> next; };\n");
	assert_int_equal(gb_class_model_new(&model, &defaults), GB_OK);
	assert_int_equal(gb_class_model_put(model, "a.h", &file.names), GB_OK);
	assert_int_equal(gb_class_model_update(&changed, model), GB_OK);
	assert_class(model, "D", "D in a.h:3, is a::K:3, is std::exception:3");
	assert_class(model, "E", "E in a.h:4, x, y a::B< a::K >:4");
	assert_class(model, "a::B< a::K >", "a::B< a::K > in a.h:1, is a::K:1");
	assert_class(model, "a::B< T >", "a::B< T > in a.h:1, is T:1");
	GB_RELEASE(&changed);
	gb_class_model_free(model);
	gb_name_reader_free(file.reader);
}

#define CHOOSE(seed, list) ((list)[test_random((seed), GB_COUNT_OF(list))])

/* The same seed with another `edit` gives the same names, with other lines and members. */
static void write_random_file(parsed *out, uint64_t *seed, uint32_t edit)
{
	static const char *const scopes[] = {"", "namespace a {", "namespace b {", "namespace {",
	                                     "namespace a::b {"};
	static const char *const used[] = {"a", "b", "a::b", "c"};
	static const char *const words[] = {"A", "B", "C", "D"};
	static const char *const types[] = {"A",    "B",    "C",    "D",    "a::A",    "b::B",   "T",
	                                    "C<A>", "D<B>", "D<T>", "A::B", "a::C<D>", "Outside"};
	gb_buf text = {0};

	gb_buf_repeat(&text, '\n', edit);
	for (uint32_t count = test_random(seed, 5); count > 0; count--) {
		const char *scope = CHOOSE(seed, scopes);
		const char *word = CHOOSE(seed, words);
		const char *type = CHOOSE(seed, types);
		const uint32_t form = test_random(seed, 8);

		gb_buf_puts(&text, scope);
		if (form == 0)
			gb_buf_printf(&text, "using namespace %s;", CHOOSE(seed, used));
		else if (form == 1)
			gb_buf_printf(&text, "using %s = %s;", word, type);
		else if (form == 2)
			gb_buf_printf(&text, "using a::%s;", word);
		else if (form == 7)
			gb_buf_printf(&text, "namespace c { struct %s {}; }", word);
		else
			gb_buf_printf(&text, "%s struct %s : %s {\n struct B {}; %s m; };",
			              form == 3 ? "template <class T>" : "", word, type,
			              types[(test_random(seed, 99) + edit) % GB_COUNT_OF(types)]);
		gb_buf_puts(&text, *scope != '\0' ? "}\n" : "\n");
	}
	parse(out, gb_buf_text(&text));
	gb_buf_release(&text);
}

static void assert_contains(const gb_class_model *whole, const gb_class_model *part)
{
	for (uint32_t node = 0; node < gb_class_model_size(part); node++) {
		gb_buf text = {0};

		describe_class(&text, part, node);
		if (text.size > 0)
			assert_class(whole, gb_class_model_get(part, node).name, text.data);
		gb_buf_release(&text);
	}
}

static void names_that_fit_have_one_key(void **state)
{
	static const char *const parts[] = {"A", "B", "::", "::", "<", ">", " ", ",", "*"};
	uint64_t seed = 17;
	size_t fitting = 0;

	(void)state;
	for (size_t round = 0; round < 50000; round++) {
		gb_buf names[2] = {{0}};

		for (size_t side = 0; side < 2; side++)
			for (uint32_t count = 1 + test_random(&seed, 6); count > 0; count--)
				gb_buf_puts(&names[side], CHOOSE(&seed, parts));
		if (gb_class_name_fit(names[0].data, names[1].data) != GB_FIT_NONE) {
			assert_int_equal(gb_class_name_key(names[0].data), gb_class_name_key(names[1].data));
			fitting++;
		}
		gb_buf_release(&names[0]);
		gb_buf_release(&names[1]);
	}
	assert_true(fitting > 1000);
}

static void updates_equal_a_fresh_build(void **state)
{
	static const char *const paths[FILES] = {"a.h", "b.h", "c.hpp", "d.cpp", "e.cpp"};
	static parsed versions[STEPS];
	const gb_names *present[FILES] = {0};
	gb_class_model *live;
	gb_ids changed = {0};
	uint64_t seed = 15;
	uint64_t file_seeds[FILES] = {1, 2, 3, 4, 5};

	(void)state;
	assert_int_equal(gb_class_model_new(&live, &defaults), GB_OK);
	for (size_t step = 0; step < STEPS; step++) {
		const uint32_t file = test_random(&seed, FILES);
		gb_class_model *fresh;

		if (test_random(&seed, 3) > 0)
			file_seeds[file] = 1 + test_random(&seed, UINT32_MAX);
		write_random_file(&versions[step], &(uint64_t){file_seeds[file]}, test_random(&seed, 3));
		present[file] = test_random(&seed, 6) > 0 ? &versions[step].names : NULL;
		assert_int_equal(gb_class_model_put(live, paths[file], present[file]), GB_OK);
		if (test_random(&seed, 4) == 0)
			continue;
		assert_int_equal(gb_class_model_update(&changed, live), GB_OK);
		assert_int_equal(gb_class_model_new(&fresh, &defaults), GB_OK);
		for (size_t i = FILES; i-- > 0;)
			assert_int_equal(gb_class_model_put(fresh, paths[i], present[i]), GB_OK);
		assert_int_equal(gb_class_model_update(&changed, fresh), GB_OK);
		assert_contains(live, fresh);
		assert_contains(fresh, live);
		gb_class_model_free(fresh);
	}
	assert_true(gb_class_model_size(live) > 20);
	GB_RELEASE(&changed);
	gb_class_model_free(live);
	for (size_t step = 0; step < STEPS; step++)
		gb_name_reader_free(versions[step].reader);
}

static void describe_types(gb_buf *out, gb_name_reader *reader, const char *start,
                           const gb_buf *text)
{
	gb_names names;

	gb_buf_truncate(out, 0);
	gb_buf_printf(out, "%s %s", start, text->data);
	assert_int_equal(gb_names_read(&names, reader, out->data, out->size), GB_OK);
	gb_buf_truncate(out, 0);
	gb_buf_printf(out, "%s\npartial %d\n", text->data, names.is_partial);
	for (uint32_t i = 0; i < names.declaration_count; i++) {
		const gb_declaration *one = &names.declarations[i];

		gb_buf_printf(out, "%d %s: %s <%s> %x %u-%u %u\n", one->kind, one->name, one->type,
		              one->parameters, one->flags, one->line, one->last_line, one->branch);
	}
}

/*
 * `NAMESPACE(z) {}` looks like a function and is none, so the text is then read with all its
 * bodies. A `#` has it scanned too.
 */
static void passing_over_bodies_changes_no_type(void **state)
{
	static const char *const heads[] = {"void f()",
	                                    "int g(int a) const",
	                                    "struct S : decltype(x)",
	                                    "struct __attribute__((a))",
	                                    "NAMESPACE(n)",
	                                    "namespace a",
	                                    "class C",
	                                    "enum E : T(x)",
	                                    "TEST(a, b)",
	                                    "A::A() : b(1)",
	                                    "template <int N = []()",
	                                    "using U = V<[]()",
	                                    "int v = []()",
	                                    "struct a b X(y)",
	                                    "if (a)",
	                                    ")",
	                                    "x = const"};
	static const char *const parts[] = {"int m;",
	                                    "struct I {};",
	                                    "a < b;",
	                                    "c > d",
	                                    "\n",
	                                    "\r\n",
	                                    "\r",
	                                    "/** doc */",
	                                    "///< doc\n",
	                                    "/* } */",
	                                    "// }\n",
	                                    "\"}\"",
	                                    "'}'",
	                                    "1'000",
	                                    "R\"(\")}\")\"",
	                                    "\n#if A\n",
	                                    "\n#else\n",
	                                    "\n#endif\n",
	                                    "\n#define M 1\n",
	                                    "\n#include \"a.h\"\n",
	                                    "/// \\cond\n",
	                                    "\\\n",
	                                    "x[1]",
	                                    "a / b",
	                                    "(",
	                                    "]",
	                                    "}",
	                                    "{",
	                                    "A, B",
	                                    ";",
	                                    "> struct T {};"};
	gb_name_reader *reader;
	gb_buf found[2] = {{0}};
	gb_buf text = {0};
	uint64_t seed = 1;

	(void)state;
	assert_int_equal(gb_name_reader_new(&reader, GB_NAMES_OF_TYPES), GB_OK);
	for (int round = 0; round < 20000; round++) {
		size_t depth = 0;

		gb_buf_truncate(&text, 0);
		for (uint32_t left = 2 + test_random(&seed, 14); left > 0 || depth > 0; left -= left > 0) {
			const uint32_t action = left > 0 ? test_random(&seed, 4) : 0;

			if (action == 0 && depth > 0) {
				gb_buf_puts(&text, test_random(&seed, 2) == 0 ? "} " : "\n};\n");
				depth--;
			} else if (action <= 1) {
				gb_buf_printf(&text, "%s { ", CHOOSE(&seed, heads));
				depth++;
			} else {
				gb_buf_printf(&text, "%s ", CHOOSE(&seed, parts));
			}
		}
		describe_types(&found[0], reader, "NAMESPACE {}", &text);
		describe_types(&found[1], reader, "/* # */ NAMESPACE(z) {}", &text);
		assert_string_equal(found[0].data, found[1].data);
	}
	gb_name_reader_free(reader);
	gb_buf_release(&found[0]);
	gb_buf_release(&found[1]);
	gb_buf_release(&text);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    cmocka_unit_test(passing_over_bodies_changes_no_type),
	    cmocka_unit_test(names_resolve_through_scopes_aliases_and_templates),
	    cmocka_unit_test(names_that_fit_have_one_key),
	    cmocka_unit_test(updates_equal_a_fresh_build)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
