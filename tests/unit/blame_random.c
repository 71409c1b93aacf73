/*
 * Line blame against real `git blame`, byte for byte in --porcelain, on seeded random histories
 * with merges, octopus merges, renames, copies, links, repetitive text and wrong clocks.
 * BLAME_SEEDS sets how many.
 */
#include "support/harness.h"

#include <stdio.h>
#include <string.h>

enum {
	COMMITS = 30,
	PATHS = 12,
	MOST_LINES = 200,
	MOST_PARENTS = 4,
	LINE_SIZE = 100
};

typedef struct file {
	bool present;
	bool link;
	bool crlf;
	uint32_t count;
	char lines[MOST_LINES][LINE_SIZE];
} file;

typedef struct history {
	uint64_t seed;
	file trees[COMMITS][PATHS];
	gb_buf stream;
} history;

static uint32_t pick(history *made, uint32_t bound)
{
	return test_random(&made->seed, bound);
}

static void make_line(history *made, char *line)
{
	static const char *const common[] = {"",          "",           "}",        "\t}",
	                                     "\treturn;", "\tif (x) {", "\t\ty++;", "/* note */"};
	static const char *const words[] = {"alpha", "Beta", "gamma", "delta_value", "count", "x"};
	const uint32_t kind = pick(made, 10);
	const char *first = words[pick(made, GB_COUNT_OF(words))];
	const char *second = words[pick(made, GB_COUNT_OF(words))];
	const uint32_t number = pick(made, 40);

	if (kind < 5)
		snprintf(line, LINE_SIZE, "%s", common[pick(made, GB_COUNT_OF(common))]);
	else if (kind < 9)
		snprintf(line, LINE_SIZE, "%.*s%s = %s(%u);", (int)kind - 5, "\t\t\t", first, second,
		         number);
	else
		snprintf(line, LINE_SIZE, "void %s_%-56s(int n%u)", first, second, number);
}

static void insert_line(file *text, uint32_t at, const char *line)
{
	char copy[LINE_SIZE];

	if (text->count == MOST_LINES)
		return;
	memcpy(copy, line, strlen(line) + 1);
	memmove(text->lines + at + 1, text->lines + at, (size_t)(text->count++ - at) * LINE_SIZE);
	memcpy(text->lines[at], copy, LINE_SIZE);
}

static void remove_line(file *text, uint32_t at)
{
	memmove(text->lines + at, text->lines + at + 1, (size_t)(--text->count - at) * LINE_SIZE);
}

/* What a formatter does: indent, change case, split a line or join two. */
static void reformat_line(history *made, file *text, uint32_t at)
{
	char *line = text->lines[at];
	const size_t size = strlen(line);
	const uint32_t way = pick(made, 4);

	if (way == 0 && size + 2 < LINE_SIZE) {
		memmove(line + 1, line, size + 1);
		line[0] = ' ';
	} else if (way == 1 && size > 0 && line[size / 2] >= 'a' && line[size / 2] <= 'z') {
		line[size / 2] -= 'a' - 'A';
	} else if (way == 2) {
		insert_line(text, at + 1, line + size / 2);
		line[size / 2] = '\0';
	} else if (at + 1 < text->count && size + strlen(text->lines[at + 1]) < LINE_SIZE) {
		memcpy(line + size, text->lines[at + 1], strlen(text->lines[at + 1]) + 1);
		remove_line(text, at + 1);
	}
}

static void edit(history *made, file *text)
{
	const uint32_t way = pick(made, 4);
	const uint32_t from = pick(made, text->count + 1);
	uint32_t at = pick(made, text->count + 1);
	char line[LINE_SIZE];

	for (uint32_t left = 1 + pick(made, way == 3 ? 30 : 6); left > 0 && at <= text->count; left--) {
		make_line(made, line);
		if (way == 0)
			insert_line(text, at++, line);
		else if (way == 1 && from + left < text->count)
			insert_line(text, at, text->lines[from + left]);
		else if (way == 2 && at < text->count)
			remove_line(text, at);
		else if (way == 3 && at < text->count)
			reformat_line(made, text, at++);
	}
}

static void create(history *made, file *text)
{
	text->present = true;
	text->link = false;
	text->crlf = pick(made, 8) == 0;
	text->count = pick(made, 3) == 0 ? pick(made, 12) : pick(made, 160);
	for (uint32_t i = 0; i < text->count; i++)
		make_line(made, text->lines[i]);
}

/* A copy that is left in place makes rivals for a later rename. */
static void move_file(history *made, file *tree, file *from)
{
	for (uint32_t copies = 1 + pick(made, 3); copies > 0; copies--) {
		file *to = &tree[pick(made, PATHS)];

		if (to->present)
			continue;
		*to = *from;
		for (uint32_t edits = pick(made, 4); edits > 0; edits--)
			edit(made, to);
	}
	from->present = pick(made, 4) == 0;
}

static void change(history *made, file *tree)
{
	file *text = &tree[pick(made, PATHS)];
	const uint32_t way = pick(made, 40);

	if (!text->present && way < 8)
		create(made, text);
	else if (text->present && way < 30)
		edit(made, text);
	else if (text->present && way < 39)
		move_file(made, tree, text);
	else if (text->present)
		text->link = !text->link;
}

/* Takes the other side's file, or a stretch of its lines, or neither. */
static void merge_file(history *made, file *ours, const file *theirs)
{
	const uint32_t way = pick(made, 3);

	if (way == 0) {
		*ours = *theirs;
	} else if (way == 1 && ours->present && theirs->present) {
		ours->count /= 2;
		for (uint32_t i = theirs->count / 2; i < theirs->count; i++)
			insert_line(ours, ours->count, theirs->lines[i]);
	}
}

static void put_file(gb_buf *stream, const file *text, uint32_t path)
{
	gb_buf_printf(stream, "M %s inline dir%u/file%u.c\ndata <<END\n", text->link ? "120000" : "644",
	              path / 4, path % 4);
	for (uint32_t i = 0; i < text->count; i++)
		gb_buf_printf(stream, "%s%s\n", text->lines[i], text->crlf ? "\r" : "");
	gb_buf_puts(stream, "END\n");
}

static void add_parents(history *made, uint32_t number)
{
	const uint32_t wanted = pick(made, 3) > 0 ? 1 : 2 + pick(made, 4) / 3 * (MOST_PARENTS - 2);
	file *tree = made->trees[number];
	uint32_t taken = 0;

	for (uint32_t i = 0; i < wanted; i++) {
		const uint32_t parent = number - 1 - pick(made, GB_MIN(number, i == 0 ? 3 : 7));

		if (taken & (1U << parent))
			continue;
		taken |= 1U << parent;
		gb_buf_printf(&made->stream, "%s :%u\n", i == 0 ? "from" : "merge", parent + 1);
		for (uint32_t path = 0; path < PATHS; path++) {
			if (i == 0)
				tree[path] = made->trees[parent][path];
			else
				merge_file(made, &tree[path], &made->trees[parent][path]);
		}
	}
}

static void add_commit(history *made, uint32_t number)
{
	const uint32_t time = 1700000000 + 1000 * (pick(made, 5) == 0 ? pick(made, COMMITS) : number);
	file *tree = made->trees[number];

	gb_buf_printf(&made->stream,
	              "commit refs/heads/main\nmark :%u\ncommitter C%u <c@example.org> %u -0330\n"
	              "data <<END\n%s %u\nEND\n",
	              number + 1, number, time, pick(made, 4) == 0 ? "Format" : "Change", number);
	if (number > 0)
		add_parents(made, number);
	for (uint32_t path = 0; path < PATHS && number == 0; path += 3)
		create(made, &tree[path]);
	for (uint32_t changes = pick(made, 10); changes > 0; changes--)
		change(made, tree);
	if (!tree[0].present)
		create(made, &tree[0]);
	gb_buf_puts(&made->stream, "deleteall\n");
	for (uint32_t path = 0; path < PATHS; path++) {
		if (tree[path].present)
			put_file(&made->stream, &tree[path], path);
	}
}

static void make_repository(uint64_t seed)
{
	history *made = calloc(1, sizeof *made);

	assert_non_null(made);
	made->seed = seed;
	for (uint32_t number = 0; number < COMMITS; number++)
		add_commit(made, number);
	test_write_file("stream", made->stream.data, made->stream.size);
	test_run(NULL, "rm -rf .git && git init -q -b main --template= . && git -c "
	               "fastimport.unpackLimit=0 fast-import --quiet "
	               "<stream && git log --format=%%H --grep=Format >ignored");
	gb_buf_release(&made->stream);
	free(made);
}

static void line_blame_equals_git(void **state)
{
	static const char *const options[] = {"", "-w", "--first-parent", "--ignore-revs-file ignored",
	                                      "-w --ignore-revs-file ignored"};
	const char *given = getenv("BLAME_SEEDS");
	const uint64_t seeds = given != NULL ? strtoull(given, NULL, 10) : 12;

	(void)state;
	for (uint64_t seed = 1; seed <= seeds; seed++) {
		make_repository(seed);
		for (size_t i = 0; i < GB_COUNT_OF(options); i++)
			test_run(NULL,
			         "seed=%u; files=$(git ls-tree -r --name-only main); for file in $files; do "
			         "git blame --porcelain %s main -- $file || exit; done >expected && "
			         "\"$GRAPHBLAME\" blame --porcelain --jobs %zu %s main -- $files >actual && "
			         "diff expected actual >&2",
			         (unsigned)seed, options[i], 1 + i % 3, options[i]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {scratch_test(line_blame_equals_git)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
