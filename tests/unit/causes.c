/* A finder keeps its work from one question to the next; here each is also put to a new one. */
#include "cause/cause.h"

#include "doxygen/site.h"
#include "git/object_cache.h"
#include "git/revision.h"
#include "source/sources.h"
#include "support/harness.h"
#include "support/random_includes.h"

enum {
	COMMITS = 60,
	FILES = 8,
	CLASSES = 5,
	QUESTIONS = 80
};

static void write_change(gb_buf *out, uint64_t *seed)
{
	static const char *const inputs[] = {"a", "b", "a b", "."};
	const uint32_t file = test_random(seed, FILES);
	const uint32_t action = test_random(seed, 8);
	const char folder = (char)('a' + test_random(seed, 2));

	gb_buf_printf(out, "M 100644 inline html/f%u_8h__incl.map\ndata <<END\n<map id=\"%u\"/>\nEND\n",
	              file, test_random(seed, 1000));
	if (action == 0)
		gb_buf_printf(out,
		              "M 100644 inline Doxyfile\ndata <<END\nPROJECT_NUMBER = %u\nINPUT = %s\n"
		              "RECURSIVE = YES\nPREDEFINED = M%u\nEND\n",
		              file, inputs[test_random(seed, GB_COUNT_OF(inputs))], test_random(seed, 2));
	gb_buf_printf(out, "D %c/f%u.h\n", folder == 'a' ? 'b' : 'a', file);
	gb_buf_printf(out, "M 100644 inline %c/f%u.h\ndata <<END\nint f%u(void);\n", folder, file,
	              file);
	for (uint32_t i = 0; i < 3; i++)
		gb_buf_printf(out, "#ifndef M%u\n#include \"f%u.h\"\n#endif\n", i,
		              test_random(seed, FILES));
	gb_buf_puts(out, "END\n");
}

static gb_repo *make_history(gb_commits *commits, void (*write)(gb_buf *, uint64_t *))
{
	gb_error err = {0};
	gb_commit *tip;
	gb_repo *repo;

	test_make_line_of_commits(COMMITS, write);
	repo = test_open_repo(".", 2);
	assert_ok(gb_revision_resolve(&tip, repo, "main", &err), &err);
	assert_ok(gb_range_commits(commits, repo, (gb_range){.tip = tip}, true, &err), &err);
	return repo;
}

static size_t describe_causes(gb_buf *out, gb_cause_finder *finder, const gb_cause_query *query)
{
	gb_causes causes = {0};
	gb_error err = {0};
	size_t count;

	assert_ok(gb_cause_find(&causes, finder, query, &err), &err);
	assert_false(gb_cause_finder_has_given_up(finder));
	gb_buf_truncate(out, 0);
	for (size_t i = 0; i < causes.count; i++) {
		const gb_dependency *include = &causes.items[i].include;

		gb_buf_printf(out, "%d %s:%u %s %p\n", causes.items[i].removed, include->from,
		              include->line, include->to, (void *)include->commit);
	}
	count = causes.count;
	GB_RELEASE(&causes);
	return count;
}

static void test_earlier_questions_change_no_answer(void **state)
{
	gb_commits commits = {0};
	gb_repo *repo = make_history(&commits, write_change);
	gb_buf answers[2] = {{0}};
	gb_cause_finder *kept;
	uint64_t seed = 1;
	size_t count = 0;

	(void)state;
	assert_int_equal(gb_cause_finder_new(&kept, repo, &(gb_cause_options){0}), GB_OK);
	for (int i = 0; i < QUESTIONS; i++) {
		const uint32_t newer = test_random(&seed, (uint32_t)commits.count);
		const uint32_t older = newer + 1 + test_random(&seed, 12);
		const gb_cause_query query = {
		    .old_docs = older < commits.count && i % 3 != 0 ? commits.items[older] : NULL,
		    .new_docs = commits.items[newer],
		    .kind = GB_CAUSE_OF_ANYTHING};
		gb_cause_finder *fresh;

		assert_int_equal(gb_cause_finder_new(&fresh, repo, &(gb_cause_options){0}), GB_OK);
		count += describe_causes(&answers[0], kept, &query);
		describe_causes(&answers[1], fresh, &query);
		assert_string_equal(gb_buf_text(&answers[0]), gb_buf_text(&answers[1]));
		gb_cause_finder_free(fresh);
	}
	assert_true(count > QUESTIONS);
	gb_cause_finder_free(kept);
	gb_buf_release(&answers[0]);
	gb_buf_release(&answers[1]);
	GB_RELEASE(&commits);
	gb_repo_free(repo);
}

static void write_class_change(gb_buf *out, uint64_t *seed)
{
	const uint32_t file = test_random(seed, FILES);

	if (test_random(seed, 4) > 0)
		gb_buf_printf(
		    out,
		    "M 100644 inline html/classC%u__coll__graph.map\ndata <<END\n<map id=\"%u\"/>\nEND\n",
		    file, test_random(seed, 1000));
	gb_buf_printf(out, "M 100644 inline f%u.h\ndata <<END\n#include \"f%u.h\"\n", file,
	              (file + 1) % FILES);
	gb_buf_printf(out, "struct C%u : C%u {\n", test_random(seed, CLASSES),
	              test_random(seed, CLASSES));
	gb_buf_printf(out, "\tC%u *member;\n\tint of_file_%u;\n};\nEND\n", test_random(seed, CLASSES),
	              file);
}

typedef struct other_question {
	gb_cause_finder *finder;
	gb_cause_query query;
	gb_buf answer;
} other_question;

static int ask_of_includes(void *context, gb_error *err)
{
	other_question *self = context;

	(void)err;
	describe_causes(&self->answer, self->finder, &self->query);
	return GB_OK;
}

static size_t compare_class_causes(gb_cause_finder *const finders[2], gb_range docs)
{
	static const char *const names[CLASSES] = {"C0", "C1", "C2", "C3", "C4"};
	gb_buf answers[2] = {{0}};
	size_t count = 0;

	for (size_t i = 0; i < (size_t)4 * CLASSES * CLASSES; i++) {
		const gb_cause_query query = {.old_docs = docs.base,
		                              .new_docs = docs.tip,
		                              .kind = i % 2 == 0 ? GB_CAUSE_OF_BASE : GB_CAUSE_OF_MEMBER,
		                              .removed = i / 2 % 2 == 0,
		                              .from = names[i / 4 % CLASSES],
		                              .to = names[i / 4 / CLASSES]};

		count += describe_causes(&answers[0], finders[0], &query);
		describe_causes(&answers[1], finders[1], &query);
		assert_string_equal(gb_buf_text(&answers[0]), gb_buf_text(&answers[1]));
	}
	gb_buf_release(&answers[0]);
	gb_buf_release(&answers[1]);
	return count;
}

static void test_classes_that_are_read_ahead_change_no_answer(void **state)
{
	gb_commits commits = {0};
	gb_repo *repo = make_history(&commits, write_class_change);
	gb_error err = {0};
	uint64_t seed = 1;
	size_t count = 0;

	(void)state;
	for (size_t round = 0; round < 24; round++) {
		gb_cause_finder *finders[2];
		gb_range docs[3];
		other_question other;

		for (size_t i = 0; i < GB_COUNT_OF(docs); i++) {
			const uint32_t newer = test_random(&seed, COMMITS);
			const uint32_t older = newer + 1 + (round % 2 == 0 ? 0 : test_random(&seed, 12));

			docs[i] = (gb_range){.base = older < COMMITS ? commits.items[older] : NULL,
			                     .tip = commits.items[newer]};
		}
		for (size_t i = 0; i < 2; i++)
			assert_int_equal(gb_cause_finder_new(&finders[i], repo, &(gb_cause_options){0}), GB_OK);
		other = (other_question){.finder = finders[0],
		                         .query = {.new_docs = docs[0].tip, .kind = GB_CAUSE_OF_ANYTHING}};
		assert_ok(gb_cause_read_classes_during(
		              finders[0], docs, 1 + round % 3,
		              (gb_cause_job){ask_of_includes, &other, round % 2 == 0}, &err),
		          &err);
		assert_true(other.answer.size > 0);
		for (size_t i = 0; i < GB_COUNT_OF(docs); i++)
			count += compare_class_causes(finders, docs[i]);
		count += compare_class_causes(finders, (gb_range){.tip = docs[0].tip});
		gb_buf_release(&other.answer);
		gb_cause_finder_free(finders[0]);
		gb_cause_finder_free(finders[1]);
	}
	assert_true(count > 200);
	GB_RELEASE(&commits);
	gb_repo_free(repo);
}

/* The cache is small enough to be emptied many times. */
static void test_a_cache_and_ignored_pages_change_no_graph(void **state)
{
	gb_commits commits = {0};
	gb_repo *repo = make_history(&commits, write_change);
	gb_object_cache *cache;
	gb_error err = {0};

	(void)state;
	assert_int_equal(gb_object_cache_new(&cache, 8192), GB_OK);
	for (size_t i = 0; i < commits.count; i++) {
		gb_graph *graphs[2];
		gb_graph_diff diff;

		for (size_t quick = 0; quick < 2; quick++) {
			gb_source_options options = {.is_ignored = quick ? gb_is_doxygen_output_path : NULL};
			gb_sources *sources;

			gb_repo_use_cache(repo, quick ? cache : NULL);
			assert_ok(gb_sources_new(&sources, repo, &options), &err);
			assert_ok(gb_sources_graph(&graphs[quick], sources, commits.items[i], &err), &err);
			gb_sources_free(sources);
		}
		assert_ok(gb_graph_diff_make(&diff, graphs[0], graphs[1], NULL), &err);
		assert_true(gb_delta_is_empty(&diff.delta) && graphs[0]->edges.count > 0);
		assert_int_equal(gb_graph_size(graphs[0]), gb_graph_size(graphs[1]));
		gb_graph_diff_release(&diff);
		gb_graph_free(graphs[0]);
		gb_graph_free(graphs[1]);
	}
	gb_repo_use_cache(repo, NULL);
	gb_object_cache_free(cache);
	GB_RELEASE(&commits);
	gb_repo_free(repo);
}

static void test_only_doxygens_names_are_ignored(void **state)
{
	static const char *const generated[] = {"html/a_8h.html", "a_8cpp_source.xhtml",
	                                        "classa_1_1b.js", "classb__coll__graph.svg",
	                                        "inherit_graph_3.md5"};
	static const char *const others[] = {"page.html", "classes.js",    "link.map",
	                                     "utf_8h.h",  "a_8h.html/b.h", "a_8h"};

	(void)state;
	for (size_t i = 0; i < GB_COUNT_OF(generated); i++)
		assert_true(gb_is_doxygen_output_path(generated[i]));
	for (size_t i = 0; i < GB_COUNT_OF(others); i++)
		assert_false(gb_is_doxygen_output_path(others[i]));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    scratch_test(test_earlier_questions_change_no_answer),
	    scratch_test(test_classes_that_are_read_ahead_change_no_answer),
	    scratch_test(test_a_cache_and_ignored_pages_change_no_graph),
	    cmocka_unit_test(test_only_doxygens_names_are_ignored)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
