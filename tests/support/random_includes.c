#include "support/random_includes.h"

#include "support/harness.h"

#include <string.h>

enum {
	FILE_COUNT = 14,
	INCLUDE_COUNT = 3,
	BRANCH_COUNT = 3
};

static const char *const directories[] = {"", "a/", "b/", "a/x/", "b/x/", "inc/"};
static const char *const names[] = {"p.h", "q.h", "r.h", "s.hpp", "t.tbl", "m.c", "n.cpp"};

typedef struct include {
	uint32_t form; /* 0 for none */
	uint32_t directory;
	uint32_t name;
} include;

typedef struct file {
	bool present;
	bool defines;
	uint32_t identity; /* makes its text unlike any other's */
	uint32_t directory;
	uint32_t name;
	include includes[INCLUDE_COUNT];
} file;

typedef struct branch {
	uint32_t mark; /* of its newest commit; 0 before the first */
	file files[FILE_COUNT];
} branch;

static include random_include(uint64_t *seed)
{
	include result = {.form = test_random(seed, 7)};

	result.directory = test_random(seed, GB_COUNT_OF(directories));
	result.name = test_random(seed, GB_COUNT_OF(names) - 2);
	return result;
}

static void create(file *out, uint64_t *seed)
{
	*out = (file){.present = true, .identity = test_random(seed, UINT32_MAX)};
	out->directory = test_random(seed, GB_COUNT_OF(directories));
	out->name = test_random(seed, GB_COUNT_OF(names));
	for (size_t i = 0; i < INCLUDE_COUNT; i++)
		out->includes[i] = random_include(seed);
}

static void move_directory(branch *state, uint32_t from, uint32_t to)
{
	for (size_t i = 0; i < FILE_COUNT; i++) {
		if (state->files[i].directory == from)
			state->files[i].directory = to;
	}
}

static void change(branch *state, uint64_t *seed)
{
	file *victim = &state->files[test_random(seed, FILE_COUNT)];
	const uint32_t kind = test_random(seed, 12);
	const uint32_t slot = test_random(seed, INCLUDE_COUNT);

	if (!victim->present)
		create(victim, seed);
	else if (kind == 0)
		victim->present = false;
	else if (kind == 1)
		victim->name = test_random(seed, GB_COUNT_OF(names));
	else if (kind == 2)
		move_directory(state, victim->directory, test_random(seed, GB_COUNT_OF(directories)));
	else if (kind == 3)
		victim->defines = !victim->defines;
	else if (kind < 6)
		victim->directory = test_random(seed, GB_COUNT_OF(directories));
	else
		victim->includes[slot] = random_include(seed);
}

static void put_include(gb_buf *out, include line)
{
	const char *directory = directories[line.directory];
	const char *name = names[line.name];

	if (line.form == 1 || line.form == 2)
		gb_buf_printf(out, "#include \"%s\"\n", name);
	else if (line.form == 3)
		gb_buf_printf(out, "#include \"%s%s\"\n", directory, name);
	else if (line.form == 4)
		gb_buf_printf(out, "#include <%s>\n", name);
	else if (line.form == 5)
		gb_buf_printf(out, "#ifdef FEATURE\n#include \"%s\"\n#endif\n", name);
	else if (line.form == 6)
		gb_buf_printf(out, "#include <%s>\n", line.name % 2 == 0 ? "vector" : "map");
}

static void put_file(gb_buf *out, const file *source)
{
	gb_buf_printf(out, "M 100644 inline %s%s\ndata <<END\n", directories[source->directory],
	              names[source->name]);
	if (source->defines)
		gb_buf_puts(out, "#define FEATURE\n");
	for (size_t i = 0; i < INCLUDE_COUNT; i++)
		put_include(out, source->includes[i]);
	for (int line = 0; line < 8; line++)
		gb_buf_printf(out, "int variable_%u_%d;\n", source->identity, line);
	gb_buf_puts(out, "END\n");
}

/* Writes some files as links to files or folders, as submodules, as templates or in upper case. */
static void put_untidy_file(gb_buf *out, const file *source)
{
	static const char *const folders[] = {"a", "b/x", "inc", "../a", "x"};
	const char *directory = directories[source->directory];
	const char *name = names[source->name];
	const include target = source->includes[0];
	const char *up = source->directory == 0           ? ""
	                 : strchr(directory, 'x') != NULL ? "../../"
	                                                  : "../";

	switch (source->identity % 16) {
	case 0:
	case 1:
		gb_buf_printf(out, "M 120000 inline %s%s\ndata %zu\n%s%s%s\n", directory, name,
		              strlen(up) + strlen(directories[target.directory]) +
		                  strlen(names[target.name]),
		              up, directories[target.directory], names[target.name]);
		break;
	case 2:
		gb_buf_printf(out, "M 120000 inline %sinclude\ndata %zu\n%s\n", directory,
		              strlen(folders[target.name]), folders[target.name]);
		break;
	case 3:
		gb_buf_printf(out, "M 160000 %040u %sb\n", 1 + target.form,
		              source->directory > 0 ? directory : "a/");
		break;
	case 4:
		gb_buf_printf(out, "M 100644 inline %s%s.in\ndata 0\n", directory, name);
		break;
	case 5:
		gb_buf_printf(out, "M 100644 inline %sQ.H\ndata <<END\nint q_%u;\nEND\n", directory,
		              source->identity);
		break;
	default:
		put_file(out, source);
	}
}

static void merge_into(gb_buf *out, branch *state, const branch *other, uint64_t *seed)
{
	if (other->mark == 0 || other->mark == state->mark || state->mark == 0)
		return;
	gb_buf_printf(out, "merge :%u\n", other->mark);
	for (size_t i = 0; i < FILE_COUNT; i++) {
		if (test_random(seed, 2) == 0)
			state->files[i] = other->files[i];
	}
}

static void put_commit(gb_buf *out, branch *branches, uint32_t number, uint32_t mark,
                       void (*put)(gb_buf *, const file *), uint64_t *seed)
{
	branch *state = &branches[number];
	const uint32_t skew = test_random(seed, 10) == 0 ? 1000 : 0;
	const uint32_t merges = test_random(seed, 8);

	gb_buf_printf(out, "commit refs/heads/b%u\nmark :%u\n", number, mark);
	gb_buf_printf(out, "committer Cy <cy@example.org> %u +0000\ndata 0\n",
	              1700000000 + mark * 100 - skew);
	if (state->mark > 0)
		gb_buf_printf(out, "from :%u\n", state->mark);
	if (merges < 3)
		merge_into(out, state, &branches[(number + 1 + merges % 2) % BRANCH_COUNT], seed);
	if (merges == 0 && branches[1].mark != branches[2].mark && number == 0)
		merge_into(out, state, &branches[2], seed);
	for (uint32_t i = state->mark == 0 ? FILE_COUNT : test_random(seed, 4); i > 0; i--)
		change(state, seed);
	gb_buf_puts(out, "deleteall\n");
	for (size_t i = 0; i < FILE_COUNT; i++) {
		if (state->files[i].present)
			put(out, &state->files[i]);
	}
	state->mark = mark;
}

static void make_history(const char *path, uint64_t seed, uint32_t commit_count,
                         void (*put)(gb_buf *, const file *))
{
	branch branches[BRANCH_COUNT] = {0};
	gb_buf stream = {0};

	for (uint32_t mark = 1; mark <= commit_count; mark++) {
		const uint32_t number = mark < commit_count ? test_random(&seed, BRANCH_COUNT) : 0;

		if (number > 0 && branches[0].mark > 0 && test_random(&seed, 4) == 0)
			branches[number] = branches[0];
		put_commit(&stream, branches, number, mark, put, &seed);
	}
	assert_int_equal(gb_buf_status(&stream), GB_OK);
	test_write_file("stream", stream.data, stream.size);
	test_run(NULL,
	         "git init -q --bare --template= -b b0 %s && "
	         "git -C %s -c fastimport.unpackLimit=0 fast-import --quiet <stream",
	         path, path);
	gb_buf_release(&stream);
}

void test_make_include_history(const char *path, uint64_t seed, uint32_t commit_count)
{
	make_history(path, seed, commit_count, put_file);
}

void test_make_untidy_history(const char *path, uint64_t seed, uint32_t commit_count)
{
	make_history(path, seed, commit_count, put_untidy_file);
}

void test_make_line_of_commits(unsigned count, void (*write_change)(gb_buf *out, uint64_t *seed))
{
	uint64_t seed = 1;
	gb_buf stream = {0};

	for (unsigned i = 0; i < count; i++) {
		gb_buf_printf(&stream,
		              "commit refs/heads/main\ncommitter C <c@example.org> %u +0000\ndata 0\n",
		              i + 1);
		for (uint32_t left = 1 + test_random(&seed, 3); left > 0; left--)
			write_change(&stream, &seed);
	}
	test_write_file("stream", stream.data, stream.size);
	test_run(NULL, "git init -q --bare -b main . && git fast-import --quiet <stream");
	gb_buf_release(&stream);
}
