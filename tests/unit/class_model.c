#include "source/classes/model.h"
#include "source/names/reader.h"
#include "support/harness.h"

#include <stdio.h>
#include <string.h>

enum {
	FILES = 5,
	STEPS = 150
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

static void write_random_file(parsed *out, uint64_t *seed)
{
	static const char *const scopes[] = {"", "namespace a {", "namespace b {", "namespace {"};
	static const char *const words[] = {"A", "B", "C", "D"};
	static const char *const types[] = {"A",    "B",    "C",    "D",    "a::A",    "b::B",   "T",
	                                    "C<A>", "D<B>", "D<T>", "A::B", "a::C<D>", "Outside"};
	gb_buf text = {0};

	for (uint32_t count = test_random(seed, 5); count > 0; count--) {
		const char *scope = CHOOSE(seed, scopes);
		const char *word = CHOOSE(seed, words);
		const char *type = CHOOSE(seed, types);
		const uint32_t form = test_random(seed, 7);

		gb_buf_puts(&text, scope);
		if (form == 0)
			gb_buf_printf(&text, "using namespace %c;", "ab"[test_random(seed, 2)]);
		else if (form == 1)
			gb_buf_printf(&text, "using %s = %s;", word, type);
		else if (form == 2)
			gb_buf_printf(&text, "using a::%s;", word);
		else
			gb_buf_printf(&text, "%s struct %s : %s {\n struct B {}; %s m; };",
			              form == 3 ? "template <class T>" : "", word, type, CHOOSE(seed, types));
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

static void updates_equal_a_fresh_build(void **state)
{
	static const char *const paths[FILES] = {"a.h", "b.h", "c.hpp", "d.cpp", "e.cpp"};
	static parsed versions[STEPS];
	const gb_names *present[FILES] = {0};
	gb_class_model *live;
	gb_ids changed = {0};
	uint64_t seed = 15;

	(void)state;
	assert_int_equal(gb_class_model_new(&live, &defaults), GB_OK);
	for (size_t step = 0; step < STEPS; step++) {
		const uint32_t file = test_random(&seed, FILES);
		gb_class_model *fresh;

		write_random_file(&versions[step], &seed);
		present[file] = test_random(&seed, 6) > 0 ? &versions[step].names : NULL;
		assert_int_equal(gb_class_model_put(live, paths[file], present[file]), GB_OK);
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

int main(void)
{
	const struct CMUnitTest tests[] = {
	    cmocka_unit_test(names_resolve_through_scopes_aliases_and_templates),
	    cmocka_unit_test(updates_equal_a_fresh_build)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
