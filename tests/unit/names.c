/* What the reader of names finds in C and C++ as people write them. */
#include "support/harness.h"

#include "source/names/functions.h"
#include "source/names/reader.h"

#include <string.h>

static int open_reader(void **state)
{
	return gb_name_reader_new((gb_name_reader **)state, GB_NAMES_OF_EVERYTHING);
}

static int close_reader(void **state)
{
	gb_name_reader_free(*state);
	return 0;
}

static gb_names read_text(void **state, const char *text)
{
	gb_names names;

	assert_int_equal(GB_OK, gb_names_read(&names, *state, text, strlen(text)));
	return names;
}

/* For each declaration: a dot for each scope, the kind's letter, the name, and `=` before a type.
 */
static void assert_declares(void **state, const char *text, const char *expected)
{
	const gb_names names = read_text(state, text);
	gb_buf found = {0};

	for (uint32_t i = 0; i < names.declaration_count; i++) {
		const gb_declaration *one = &names.declarations[i];

		gb_buf_puts(&found, i > 0 ? "; " : "");
		for (uint32_t parent = one->parent; parent != GB_NONE;
		     parent = names.declarations[parent].parent)
			gb_buf_putc(&found, '.');
		gb_buf_printf(&found, "%c %s%s%s%s", "NCBEeAUuFVM"[one->kind], one -> name,
		              one -> signature, one -> type[0] != '\0' ? "=" : "", one->type);
	}
	gb_buf_puts(&found, names.is_partial ? " (partial)" : "");
	assert_string_equal(expected, gb_buf_text(&found));
	gb_buf_release(&found);
}

static void assert_mentions(void **state, const char *text, uint32_t flags, const char *expected)
{
	const gb_names names = read_text(state, text);
	gb_buf found = {0};

	for (uint32_t i = 0; i < names.mention_count; i++)
		if ((names.mentions[i].flags & flags) == flags)
			gb_buf_printf(&found, "%s%s", found.size > 0 ? " " : "", names.mentions[i].name);
	assert_string_equal(expected, gb_buf_text(&found));
	gb_buf_release(&found);
}

static void reads_declarations(void **state)
{
	static const char *const cases[][2] = {
	    {"namespace a::b { class API C final : public D<int>, virtual E::F { G *g, h[2]; }; }",
	     "N a; .N b; ..C C; ...B =D<int>; ...B =E::F; ...V g=G*; ...V h=G[2]"},
	    {"class A : public QObject {\nQ_OBJECT\nQ_PROPERTY(int x READ x)\nB b;\npublic "
	     "slots:\nvoid f();\nsignals:\nvoid g();\n};",
	     "C A; .B =QObject; .V b=B; .F f()=void; .F g()=void"},
	    {"BEGIN_NAMESPACE\nclass A;\nEND_EXPORT\nEND_NAMESPACE\n", "C A"},
	    {"#ifdef __cplusplus\nextern \"C\" {\n#endif\nint f(void);\n#ifdef __cplusplus\n}\n#endif",
	     "F f(void)=int"},
	    {"int f(a, b) int a; char *b; { return a; } int c;", "F f(a,b)=int; V c=int"},
	    {"typedef struct { int a : 1, : 2; } T, *P;", "C T; .V a=int; A T=struct T; A P=struct T*"},
	    {"typedef void (CALL *F)(int); int (*g[2])(void); void (*signal(int))(int);",
	     "A F=void(*)(int); V g=int(*[2])(void); F signal(int)=void(*)(int)"},
	    {"API(int) f(void); array(int) a; static int __printf(1, 2) g(char *);",
	     "F f(void)=API(int); V a=array(int); F g(char*)=int"},
	    {"struct A { int x GUARDED_BY(m); HANDLE h; [[no_unique_address]] B b{1}; };",
	     "C A; .V x=int; .V h=HANDLE; .V b=B"},
	    {"A::A() : b(1), c{2} {} A::~A() {} auto l = [](int) { return 1; }; B x(1);",
	     "F A::A(); F A::~A(); V l=auto; V x=B"},
	    {"struct A { bool operator<(A) const; int operator()(); operator B *(); };",
	     "C A; .F operator<(A)const=bool; .F operator()()=int; .F operator B*()"},
	    {"template <class T> requires C<T> && (N > 1) auto f(T) -> T requires D<T> {} int a;",
	     "F f(T)=T; V a=int"},
	    {"template <int N, enable_if_t<N < 3, int> = 0> struct A {}; template <> struct A<1> {};",
	     "C A; C A<1>"},
	    {"using A = B<C>; using d::E; using namespace f; namespace g = f::h;",
	     "A A=B<C>; U E=d::E; u =f; A g=f::h"},
	    {"enum class E : int { A = f(1, 2), B }; enum F : char;", "E E; .e A; .e B; E F"},
	    {"auto s = R\"x(\"}; class A {)x\"; char c = '}'; // }\nint n = 1'000;",
	     "V s=auto; V c=char; V n=int"},
	    {"struct class { int private; struct class *namespace; }; int f(int new);",
	     "C class; .V private=int; .V namespace=struct class*; F f(int new)=int"},
	    {"#define A(x) {\n#define B (x)\nTEST(a, b) { }\nint c;",
	     "M A(x); M B; F TEST(a,b); V c=int"},
	    {"#if 0\nint a;\n#elif B\nint b;\n#else\nint c;\n#endif", "V b=int; V c=int"},
	    {"class A\n#if X\n: B\n#else\n: C\n#endif\n{};", "C A; .B =B; .B =C"},
	    {"void f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n}\n}\nint c;",
	     "F f()=void; V c=int"},
	    {"#if A\nvoid f() {\n#else\nvoid g() {\n#endif\n}\nint c;",
	     "F f()=void; V c=int (partial)"},
	    {"void f() {\n  if (a) {\n}\nint c;", "F f()=void; V c=int (partial)"},
	    {"int a; 1 + 2; int b;", "V a=int; V b=int (partial)"},
	    {"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", " (partial)"}};

	for (size_t i = 0; i < GB_COUNT_OF(cases); i++)
		assert_declares(state, cases[i][0], cases[i][1]);
}

static void knows_flags_lines_and_branches(void **state)
{
	const gb_names names = read_text(
	    state, "#ifndef G\r\n#define G\r\n/** A. */\r\nclass A : B {\r\n#ifdef "
	           "X\r\nprotected:\r\nstatic int a; ///< B.\r\n#else\r\nvoid f() { g(); "
	           "}\r\n#endif\r\n};\r\n/// \\cond\r\nstruct C;\r\n/// \\endcond\r\n#endif\r\n");
	const gb_declaration *all = names.declarations;

	assert_int_equal(6, names.declaration_count);
	assert_int_equal(GB_DECLARED_DEFINITION | GB_DECLARED_DOCUMENTED, all[1].flags);
	assert_int_equal(4, all[1].line);
	assert_int_equal(11, all[1].last_line);
	assert_int_equal(GB_NONE, all[1].branch);
	assert_int_equal(GB_DECLARED_PRIVATE, all[2].flags);
	assert_int_equal(GB_DECLARED_DEFINITION | GB_DECLARED_STATIC | GB_DECLARED_PROTECTED |
	                     GB_DECLARED_DOCUMENTED,
	                 all[3].flags);
	assert_string_equal("defined(X)", names.branches[all[3].branch].condition);
	assert_int_equal(all[3].branch, names.branches[all[4].branch].previous);
	assert_int_equal(1, all[4].mention_count);
	assert_string_equal("g", names.mentions[all[4].first_mention].name);
	assert_int_equal(GB_DECLARED_STRUCT | GB_DECLARED_HIDDEN, all[5].flags);
}

static void lists_every_use(void **state)
{
	const char *code = "#if defined(A) && B\n#define C(x) D##x\n#endif\nbool f(E e) { return "
	                   "e.g(std::h<I>(5ms), \"j\"); }\n#if 0\nk\n#endif\nL(m);\n1 + n;";

	assert_mentions(state, code, 0, "A B D x bool E e e g std::h I ms k L m n");
	assert_mentions(state, code, GB_MENTION_IN_CONDITION, "A B");
	assert_mentions(state, code, GB_MENTION_IN_MACRO | GB_MENTION_PASTED, "D x");
	assert_mentions(state, code, GB_MENTION_CALLED, "g std::h L");
	assert_mentions(state, code, GB_MENTION_MEMBER, "g");
	assert_mentions(state, code, GB_MENTION_DEAD, "k");
	assert_mentions(state, code, GB_MENTION_MAY_DECLARE, "L");
	assert_mentions(state, code, GB_MENTION_UNREAD, "n");
}

/* However the tokens are jumbled, each identifier is mentioned or declared. */
static void loses_no_identifier(void **state)
{
	static const char *const pieces[] = {
	    "(",         ")",    "{",         "}",         "<",         ">",        ";",
	    ",",         "::",   ":",         "=",         "*",         "[",        "]",
	    "class",     "enum", "int",       "typedef",   "using",     "template", "operator",
	    "namespace", "\n",   "\n#if A\n", "\n#else\n", "\n#endif\n"};
	uint64_t seed = 1;

	for (unsigned round = 0; round < 5000; round++) {
		gb_buf text = {0};
		gb_buf found = {0};
		unsigned count = 0;
		gb_names names;

		for (unsigned i = 0; i < 30; i++)
			if (test_random(&seed, 3) == 0)
				gb_buf_printf(&text, "%c%u_ ", "nN"[test_random(&seed, 2)], 100 + count++);
			else
				gb_buf_printf(&text, "%s ", pieces[test_random(&seed, GB_COUNT_OF(pieces))]);
		names = read_text(state, text.data);
		for (uint32_t i = 0; i < names.declaration_count; i++)
			gb_buf_puts(&found, names.declarations[i].name);
		for (uint32_t i = 0; i < names.mention_count; i++)
			gb_buf_puts(&found, names.mentions[i].name);
		for (const char *at = text.data; (at = strchr(at, '1')) != NULL; at += 4) {
			char number[5] = "";

			if (strstr(gb_buf_text(&found), memcpy(number, at, 4)) == NULL)
				fail_msg("%s is lost from: %s", number, text.data);
		}
		gb_buf_release(&text);
		gb_buf_release(&found);
	}
}

static void survives_depth(void **state)
{
	gb_buf text = {0};

	for (unsigned i = 0; i < 50000; i++)
		gb_buf_puts(&text, "struct a{");
	assert_int_equal(50000, read_text(state, text.data).declaration_count);
	gb_buf_release(&text);
}

static void fits_mentions_to_the_names_of_graphs(void **state)
{
	gb_plain_name name = {0};

	(void)state;
	assert_int_equal(GB_OK,
	                 gb_plain_name_set(&name, "a::anonymous_namespace{b.cpp}::C< d::E >::C"));
	assert_string_equal("a::C::C", name.text.data);
	assert_int_equal(GB_NAMES_IT, gb_mention_fit(&(gb_mention){.name = "::a::C"}, &name));
	assert_int_equal(GB_NAMES_NAMESAKE, gb_mention_fit(&(gb_mention){.name = "b::C"}, &name));
	assert_int_equal(GB_NAMES_OTHER, gb_mention_fit(&(gb_mention){.name = "BC"}, &name));
	assert_int_equal(GB_OK, gb_plain_name_set(&name, "A::operator< "));
	assert_string_equal("operator<", gb_own_name(&name));
	assert_false(gb_is_called_by_name(&name));
	gb_buf_release(&name.text);
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(reads_declarations),
	                                   cmocka_unit_test(knows_flags_lines_and_branches),
	                                   cmocka_unit_test(lists_every_use),
	                                   cmocka_unit_test(loses_no_identifier),
	                                   cmocka_unit_test(survives_depth),
	                                   cmocka_unit_test(fits_mentions_to_the_names_of_graphs)};

	return cmocka_run_group_tests(tests, open_reader, close_reader);
}
