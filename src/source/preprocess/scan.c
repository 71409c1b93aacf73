#include "source/preprocess/scan.h"

#include "source/preprocess/code_counter.h"
#include "source/preprocess/condition.h"
#include "source/preprocess/doxygen_reading.h"
#include "source/preprocess/lexer.h"
#include "source/preprocess/module_line.h"
#include "util/text.h"

#include <string.h>

typedef struct gb_open_if {
	gb_truth outer;  /* whether the #if itself is reached */
	gb_truth taken;  /* whether an earlier branch was taken */
	bool doubted;    /* the present branch counts among the `doubts` */
	uint32_t branch; /* the directive of the present branch, or GB_NONE if it is not kept */
} open_if;

/* An outermost #ifndef, which may turn out to be the include guard. */
typedef struct guard_candidate {
	bool open;
	bool first;   /* it is the first directive of the file */
	bool defined; /* its macro is defined inside it */
	bool bare;    /* and that at once, without a value */
	uint32_t ordinal;
	uint32_t closing_ordinal;
	size_t begin; /* the directives of its first branch */
	size_t end;
	uint32_t opener; /* or GB_NONE if it is not kept */
} guard_candidate;

typedef struct scan_state {
	gb_scanner *scanner;
	gb_lexer lexer;
	gb_code_counter *counter; /* or NULL */
	const char *bytes;
	const char *first_code; /* NULL until it is asked for */
	unsigned doxygen_version;
	bool everything;
	bool has_modules; /* a line so far was surely one of C++ modules */
	bool has_prose;   /* a line so far started with `#` and was no directive */
	uint32_t flags;
	uint32_t ordinal; /* of the present directive, from 1; pragmas have none */
	gb_truth live;
	uint32_t doubts; /* how many open branches, the outermost apart, may or may not be taken */
	guard_candidate guard;
} scan_state;

/* Marks, until the scan ends, the includes that only the outermost #if makes conditional. */
enum {
	ONLY_OUTERMOST = 1U << 15
};

static int add_directive(scan_state *state, gb_directive_kind kind, unsigned flags,
                         const char *text)
{
	gb_scanner *scanner = state->scanner;
	const gb_directive directive = {
	    .kind = (uint16_t)kind, .flags = (uint16_t)flags, .text = (uint32_t)scanner->texts.size};

	gb_buf_add(&scanner->texts, text, strlen(text) + 1);
	return GB_PUSH(&scanner->directives, directive);
}

/* Its name is in `scanner->text`. */
static int add_include(scan_state *state, unsigned flags, gb_error *err)
{
	gb_scanner *scanner = state->scanner;

	if (state->live == GB_FALSE)
		return GB_OK;
	if (scanner->text.size > GB_MAX_INCLUDE_SIZE)
		return GB_FAIL(err, GB_ELIMIT, "line %u: the name in an %s is longer than %d bytes",
		               gb_lexer_line(&state->lexer),
		               (flags & GB_INCLUDE_MODULE) != 0 ? "import" : "#include",
		               GB_MAX_INCLUDE_SIZE);
	if (state->live == GB_UNSURE)
		flags |= GB_INCLUDE_CONDITIONAL | (state->doubts == 0 ? ONLY_OUTERMOST : 0);
	for (unsigned as = 0; state->counter != NULL && !state->everything && as < GB_WEIGHED_LANGUAGES;
	     as++)
		flags |= state->counter->dead[as] ? (unsigned)GB_INCLUDE_DEAD_IN_C << as : 0;
	if ((flags & GB_INCLUDE_DECLARED) != 0)
		state->flags |= GB_SCAN_DECLARING;
	GB_TRY(add_directive(state, GB_DIRECTIVE_INCLUDE, flags, gb_buf_text(&scanner->text)));
	scanner->directives.items[scanner->directives.count - 1].line = gb_lexer_line(&state->lexer);
	return GB_OK;
}

static int read_include(scan_state *state, unsigned flags, gb_error *err)
{
	gb_buf *name = &state->scanner->text;
	const char opener = gb_lexer_header_name(name, &state->lexer);

	if (state->live == GB_FALSE)
		return GB_OK;
	if (opener == 0)
		gb_lexer_rest(name, &state->lexer);
	else if (state->lexer.sections != NULL)
		gb_doxygen_read_header_name(name);
	if (name->size == 0 || (opener == 0 && !gb_is_identifier_byte(name->data[0])))
		return GB_OK;
	if (opener != 0)
		state->flags |= GB_SCAN_INCLUDING;
	flags |= opener == '<' ? GB_INCLUDE_ANGLED : opener == 0 ? GB_INCLUDE_COMPUTED : 0;
	return add_include(state, flags, err);
}

/* Whether code precedes the line and nothing shows that the file knows of modules. */
static bool may_be_older_code(scan_state *state)
{
	if (state->has_modules)
		return false;
	if (state->first_code == NULL)
		state->first_code =
		    gb_first_token(state->bytes, (size_t)(state->lexer.end - state->bytes), true);
	return state->first_code < state->lexer.mark;
}

static int read_import(scan_state *state, gb_module_line line, gb_error *err)
{
	gb_scanner *scanner = state->scanner;
	gb_buf *name = &scanner->text;
	const unsigned flags = GB_INCLUDE_MODULE | (line.opener == 0     ? GB_INCLUDE_NAMED
	                                            : line.opener == '<' ? GB_INCLUDE_ANGLED
	                                                                 : 0U);

	if (line.opener == 0 && gb_buf_text(name)[0] == ':') {
		/* Outside a module it is a label. */
		if (scanner->module_name.size == 0)
			return GB_OK;
		gb_buf_truncate(&scanner->word, 0);
		gb_buf_printf(&scanner->word, "%s%s", scanner->module_name.data, name->data);
		gb_buf_truncate(name, 0);
		gb_buf_add(name, scanner->word.data, scanner->word.size);
	}
	if (line.opener == 0 && !line.is_exported && strchr(gb_buf_text(name), '.') == NULL &&
	    strcmp(gb_buf_text(name), "std") != 0 && may_be_older_code(state))
		return add_include(state, flags | GB_INCLUDE_TENTATIVE, err);
	state->has_modules = true;
	return add_include(state, flags, err);
}

/* Only `module;` may precede a module's declaration, but some compilers allow includes too. */
static int read_module(scan_state *state, gb_module_line line, gb_error *err)
{
	gb_scanner *scanner = state->scanner;
	const char *name = gb_buf_text(&scanner->text);
	const size_t size = strcspn(name, ":");
	unsigned flags = GB_INCLUDE_MODULE | GB_INCLUDE_NAMED;

	if (!line.is_exported && may_be_older_code(state))
		return GB_OK;
	if (line.is_exported || name[size] == ':')
		flags |= GB_INCLUDE_DECLARED;
	else if (!state->has_modules && (state->flags & GB_SCAN_INCLUDING) != 0)
		flags |= GB_INCLUDE_TENTATIVE;
	state->has_modules |= size == 0 || (flags & GB_INCLUDE_TENTATIVE) == 0;
	if (size == 0 || state->live == GB_FALSE)
		return GB_OK;
	gb_buf_truncate(&scanner->module_name, 0);
	gb_buf_add(&scanner->module_name, name, size);
	return add_include(state, flags, err);
}

/* The standard wants one to a line, but Clang and MSVC have taken several. */
static int read_module_lines(scan_state *state, gb_error *err)
{
	gb_scanner *scanner = state->scanner;
	gb_module_line line;

	while (gb_module_line_read(&line, &scanner->text, &scanner->word, &state->lexer))
		if (line.opener != 0 || state->lexer.sections == NULL)
			GB_TRY((line.is_import ? read_import : read_module)(state, line, err));
	return gb_buf_status(&scanner->word);
}

/* Leaves the condition in `scanner->text`, and says what it is whatever the macros are. */
static int read_condition(gb_truth *out, unsigned *flags, scan_state *state)
{
	gb_scanner *scanner = state->scanner;
	const char *text;

	*out = GB_UNSURE;
	if (*flags != 0) {
		gb_lexer_word(&scanner->text, &state->lexer);
		return GB_OK;
	}
	gb_lexer_rest(&scanner->text, &state->lexer);
	if (gb_reduce_to_ifndef(&scanner->text)) {
		*flags = GB_IF_UNDEFINED;
		return GB_OK;
	}
	if (state->lexer.sections != NULL)
		gb_doxygen_read_condition(&scanner->text, state->doxygen_version);
	text = gb_buf_text(&scanner->text);
	if (scanner->evaluator == NULL)
		GB_TRY(GB_ALLOCATED(scanner->evaluator = calloc(1, sizeof *scanner->evaluator)));
	return gb_evaluate(out, scanner->evaluator, text, NULL);
}

static void leave_branch(scan_state *state)
{
	gb_scanner *scanner = state->scanner;
	const size_t depth = scanner->open_ifs.count;
	const open_if *top = &scanner->open_ifs.items[depth - 1];

	if (top->branch != GB_NONE)
		scanner->directives.items[top->branch].next = (uint32_t)scanner->directives.count;
	state->doubts -= top->doubted;
	if (depth == 1 && state->guard.open) {
		state->guard.open = false;
		state->guard.end = scanner->directives.count;
	}
}

static int enter_branch(scan_state *state, gb_directive_kind kind, unsigned flags, gb_truth truth)
{
	gb_scanner *scanner = state->scanner;
	const size_t depth = scanner->open_ifs.count;
	open_if *top = &scanner->open_ifs.items[depth - 1];
	const gb_truth branch = gb_truth_and(truth, gb_truth_not(top->taken));

	top->taken = gb_truth_or(top->taken, truth);
	top->doubted = depth > 1 && branch == GB_UNSURE;
	state->doubts += top->doubted;
	state->live = gb_truth_and(top->outer, branch);
	if (state->counter != NULL)
		GB_TRY(gb_code_counter_branch(
		    state->counter, (gb_counted_condition){truth, gb_buf_text(&scanner->text), flags != 0,
		                                           flags == GB_IF_UNDEFINED}));
	if (!state->everything || top->outer == GB_FALSE)
		return GB_OK;
	top->branch = (uint32_t)scanner->directives.count;
	return add_directive(state, kind, flags,
	                     truth == GB_UNSURE ? gb_buf_text(&scanner->text)
	                     : truth == GB_TRUE ? "1"
	                                        : "0");
}

/* A guard wraps the file. If directives lie before or after it, its #define must be `bare`. */
static void judge_guard(scan_state *state, bool last)
{
	const guard_candidate *guard = &state->guard;
	gb_directive *directives = state->scanner->directives.items;

	if (guard->defined && ((guard->first && last) || ((guard->first || last) && guard->bare))) {
		for (size_t i = guard->begin; i < guard->end; i++)
			if ((directives[i].flags & ONLY_OUTERMOST) != 0)
				directives[i].flags &= (uint16_t)~GB_INCLUDE_CONDITIONAL;
		state->flags |= GB_SCAN_GUARDED;
		if (guard->opener != GB_NONE)
			directives[guard->opener].flags |= GB_IF_GUARD;
	}
	state->guard = (guard_candidate){0};
}

static void consider_guard(scan_state *state, unsigned flags)
{
	gb_scanner *scanner = state->scanner;

	judge_guard(state, false);
	if (flags != GB_IF_UNDEFINED)
		return;
	state->guard = (guard_candidate){.open = true,
	                                 .first = state->ordinal == 1,
	                                 .ordinal = state->ordinal,
	                                 .begin = scanner->directives.count,
	                                 .opener = scanner->open_ifs.items[0].branch};
	gb_buf_truncate(&scanner->guard_name, 0);
	gb_buf_add(&scanner->guard_name, scanner->text.data, scanner->text.size);
}

static int read_if(scan_state *state, unsigned flags, gb_error *err)
{
	gb_scanner *scanner = state->scanner;
	gb_truth truth;

	if (scanner->open_ifs.count == GB_MAX_IF_DEPTH)
		return GB_FAIL(err, GB_ELIMIT, "line %u: #if nesting is deeper than the limit of %d",
		               gb_lexer_line(&state->lexer), GB_MAX_IF_DEPTH);
	GB_TRY(read_condition(&truth, &flags, state));
	GB_TRY(GB_PUSH(&scanner->open_ifs, (open_if){.outer = state->live, .branch = GB_NONE}));
	if (state->counter != NULL)
		GB_TRY(gb_code_counter_open(state->counter));
	GB_TRY(enter_branch(state, GB_DIRECTIVE_IF, flags, truth));
	if (scanner->open_ifs.count == 1)
		consider_guard(state, flags);
	return GB_OK;
}

static int read_elif(scan_state *state, unsigned flags, gb_error *err)
{
	gb_truth truth;

	(void)err;
	if (state->scanner->open_ifs.count == 0)
		return GB_OK;
	leave_branch(state);
	GB_TRY(read_condition(&truth, &flags, state));
	return enter_branch(state, GB_DIRECTIVE_ELIF, flags, truth);
}

static int read_else(scan_state *state, unsigned flags, gb_error *err)
{
	(void)err;
	if (state->scanner->open_ifs.count == 0)
		return GB_OK;
	leave_branch(state);
	return enter_branch(state, GB_DIRECTIVE_ELIF, flags, GB_TRUE);
}

static int read_endif(scan_state *state, unsigned flags, gb_error *err)
{
	gb_scanner *scanner = state->scanner;
	open_if closed;

	(void)err;
	if (scanner->open_ifs.count == 0)
		return GB_OK;
	leave_branch(state);
	closed = scanner->open_ifs.items[--scanner->open_ifs.count];
	state->live = closed.outer;
	if (state->counter != NULL)
		gb_code_counter_close(state->counter);
	if (scanner->open_ifs.count == 0)
		state->guard.closing_ordinal = state->ordinal;
	return closed.branch != GB_NONE ? add_directive(state, GB_DIRECTIVE_ENDIF, flags, "") : GB_OK;
}

static bool may_define_guard(const scan_state *state)
{
	return state->guard.open && !state->guard.defined && state->scanner->open_ifs.count == 1;
}

static int read_define(scan_state *state, unsigned flags, gb_error *err)
{
	gb_scanner *scanner = state->scanner;
	guard_candidate *guard = &state->guard;
	const bool may_guard = may_define_guard(state);
	const char *text;
	size_t name_size;

	(void)err;
	if (state->live == GB_FALSE || (!state->everything && !may_guard))
		return GB_OK;
	gb_lexer_rest(&scanner->text, &state->lexer);
	text = gb_buf_text(&scanner->text);
	name_size = gb_identifier_size(text);
	if (name_size == 0)
		return GB_OK;
	if (may_guard && name_size == scanner->guard_name.size &&
	    memcmp(text, scanner->guard_name.data, name_size) == 0) {
		guard->defined = true;
		guard->bare = text[name_size] == '\0' && state->ordinal == guard->ordinal + 1;
	}
	return state->everything ? add_directive(state, GB_DIRECTIVE_DEFINE, flags, text) : GB_OK;
}

static int read_undef(scan_state *state, unsigned flags, gb_error *err)
{
	gb_buf *name = &state->scanner->text;

	(void)err;
	if (state->live == GB_FALSE || !state->everything)
		return GB_OK;
	gb_lexer_word(name, &state->lexer);
	return add_directive(state, GB_DIRECTIVE_UNDEF, flags, gb_buf_text(name));
}

static int read_macro_pragma(scan_state *state, gb_directive_kind kind)
{
	gb_buf *text = &state->scanner->text;
	char *name;

	gb_lexer_rest(text, &state->lexer);
	name = text->size > 0 ? strchr(text->data, '"') : NULL;
	if (name == NULL || gb_identifier_size(++name) == 0)
		return GB_OK;
	name[gb_identifier_size(name)] = '\0';
	return add_directive(state, kind, 0, name);
}

static int read_pragma(scan_state *state, unsigned flags, gb_error *err)
{
	gb_buf *word = &state->scanner->text;
	bool is_once;

	(void)err;
	state->ordinal--;
	if (state->live == GB_FALSE)
		return GB_OK;
	gb_lexer_word(word, &state->lexer);
	is_once = strcmp(gb_buf_text(word), "once") == 0;
	state->flags |= is_once ? GB_SCAN_GUARDED : 0U;
	if (!state->everything)
		return GB_OK;
	if (strcmp(gb_buf_text(word), "push_macro") == 0)
		return read_macro_pragma(state, GB_DIRECTIVE_PUSH_MACRO);
	if (strcmp(gb_buf_text(word), "pop_macro") == 0)
		return read_macro_pragma(state, GB_DIRECTIVE_POP_MACRO);
	return is_once ? add_directive(state, GB_DIRECTIVE_ONCE, flags, "") : GB_OK;
}

static int read_directive(scan_state *state, gb_error *err)
{
	static const struct {
		char name[16];
		int (*read)(scan_state *state, unsigned flags, gb_error *err);
		unsigned flags;
	} readers[] = {{"include", read_include, 0},
	               {"define", read_define, 0},
	               {"endif", read_endif, 0},
	               {"if", read_if, 0},
	               {"ifdef", read_if, GB_IF_DEFINED},
	               {"ifndef", read_if, GB_IF_UNDEFINED},
	               {"else", read_else, 0},
	               {"elif", read_elif, 0},
	               {"undef", read_undef, 0},
	               {"pragma", read_pragma, 0},
	               {"import", read_include, GB_INCLUDE_IMPORT},
	               {"include_next", read_include, GB_INCLUDE_NEXT},
	               {"embed", read_include, GB_INCLUDE_EMBED},
	               {"elifdef", read_elif, GB_IF_DEFINED},
	               {"elifndef", read_elif, GB_IF_UNDEFINED}};
	gb_buf *word = &state->scanner->text;
	char name[sizeof readers[0].name] = "";

	/* Most directives are such lines, and say nothing. */
	if (!state->everything && !may_define_guard(state) &&
	    gb_span_starts_with(state->lexer.at, state->lexer.end, "define ")) {
		state->lexer.at += strlen("define");
		state->ordinal++;
		return GB_OK;
	}
	gb_lexer_word(word, &state->lexer);
	if (state->lexer.sections != NULL)
		gb_doxygen_read_directive(word, &state->lexer, state->doxygen_version);
	if (word->size > 0 && word->size < sizeof name)
		memcpy(name, word->data, word->size);
	for (size_t i = 0; i < GB_COUNT_OF(readers); i++) {
		if (memcmp(name, readers[i].name, sizeof name) == 0) {
			state->ordinal++;
			return readers[i].read(state, readers[i].flags, err);
		}
	}
	state->has_prose |= state->live != GB_FALSE && strcmp(name, "error") != 0 &&
	                    strcmp(name, "warning") != 0 && strcmp(name, "line") != 0;
	return GB_OK;
}

static int read_lines(scan_state *state, bool keeps_code, gb_error *err)
{
	for (;;) {
		const char *const code = state->lexer.at;
		const gb_line_kind kind = gb_lexer_next_directive(&state->lexer);

		if (state->counter != NULL)
			gb_code_counter_add(state->counter, state->lexer.code);
		state->lexer.code = 0;
		if (keeps_code && state->live != GB_FALSE) {
			const char *const end = kind == GB_LINE_NONE ? state->lexer.end : state->lexer.mark;

			gb_buf_truncate(&state->scanner->text, 0);
			gb_buf_add(&state->scanner->text, code, (size_t)(end - code));
			GB_TRY(add_directive(state, GB_DIRECTIVE_CODE, 0, gb_buf_text(&state->scanner->text)));
		}
		if (kind == GB_LINE_NONE)
			break;
		GB_TRY((kind == GB_LINE_HASH ? read_directive : read_module_lines)(state, err));
		if ((state->counter != NULL || keeps_code) && kind == GB_LINE_HASH)
			gb_lexer_end_directive(&state->lexer);
	}
	while (state->scanner->open_ifs.count > 0)
		GB_TRY(read_endif(state, 0, err));
	judge_guard(state, state->guard.closing_ordinal == state->ordinal);
	return GB_OK;
}

/* Scripts and makefiles start with `#` too, but not with a directive that touches it. */
static bool reads_like_c(const scan_state *state)
{
	static const char *const openings[] = {"#define ",   "#if ",       "#ifdef ",   "#ifndef ",
	                                       "namespace ", "template <", "template<", "extern \"C"};
	const char *end = state->lexer.end;
	const char *first = gb_first_token(state->bytes, (size_t)(end - state->bytes), false);

	if (first == end || (state->has_prose && (state->flags & GB_SCAN_GUARDED) == 0))
		return false;
	for (size_t i = 0; i < GB_COUNT_OF(openings); i++)
		if (gb_span_starts_with(first, end, openings[i]))
			return true;
	return *first == '#' && !gb_span_starts_with(first, end, "#!") &&
	       (state->flags & (GB_SCAN_INCLUDING | GB_SCAN_GUARDED)) != 0;
}

static int write_record(const scan_state *state, gb_obstacle obstacle)
{
	gb_scanner *scanner = state->scanner;
	const gb_scan head = {.count = (uint32_t)scanner->directives.count,
	                      .flags = (uint16_t)state->flags,
	                      .obstacle = (uint16_t)obstacle};

	for (uint32_t i = 0; i < head.count; i++)
		scanner->directives.items[i].flags &= (uint16_t)~ONLY_OUTERMOST;
	gb_buf_truncate(&scanner->record, 0);
	gb_buf_add(&scanner->record, &head, sizeof head);
	gb_buf_add(&scanner->record, scanner->directives.items, head.count * sizeof(gb_directive));
	gb_buf_add(&scanner->record, scanner->texts.data, scanner->texts.size);
	if (scanner->text.failed || scanner->texts.failed || scanner->guard_name.failed ||
	    scanner->module_name.failed)
		return GB_ENOMEM;
	return gb_buf_status(&scanner->record);
}

int gb_scan_bytes(const gb_scan **out, gb_scanner *scanner, const char *bytes, size_t size,
                  gb_scan_options options, gb_error *err)
{
	scan_state state = {.scanner = scanner,
	                    .counter = options.counter,
	                    .doxygen_version = options.doxygen_version,
	                    .everything = options.everything,
	                    .live = GB_TRUE};
	gb_obstacle obstacle;

	GB_TRY(gb_text_decode(&bytes, &size, &scanner->decoded));
	obstacle = gb_obstacle_of(bytes, size);
	scanner->directives.count = 0;
	scanner->open_ifs.count = 0;
	gb_buf_truncate(&scanner->texts, 0);
	gb_buf_truncate(&scanner->module_name, 0);
	state.bytes = bytes;
	state.lexer =
	    gb_lexer_start(bytes, obstacle == GB_OBSTACLE_NONE ? size : 0, options.sections,
	                   !options.plain_c && (options.sections == NULL ||
	                                        options.doxygen_version >= GB_DOXYGEN_IMPORTS_SINCE));
	if (state.counter != NULL) {
		gb_code_counter_start(state.counter);
		gb_lexer_count_code(&state.lexer);
	}
	GB_TRY(read_lines(&state, options.keeps_code, err));
	if (obstacle == GB_OBSTACLE_NONE && state.ordinal == 0 && !state.has_modules &&
	    gb_looks_binary(bytes, size))
		obstacle = GB_OBSTACLE_BINARY;
	if (obstacle == GB_OBSTACLE_NONE && reads_like_c(&state))
		state.flags |= GB_SCAN_LIKE_C;
	GB_TRY(write_record(&state, obstacle));
	*out = (const gb_scan *)scanner->record.data;
	return GB_OK;
}

void gb_scanner_release(gb_scanner *scanner)
{
	if (scanner->evaluator != NULL)
		gb_evaluator_release(scanner->evaluator);
	free(scanner->evaluator);
	GB_RELEASE(&scanner->directives);
	GB_RELEASE(&scanner->open_ifs);
	gb_buf_release(&scanner->record);
	gb_buf_release(&scanner->texts);
	gb_buf_release(&scanner->text);
	gb_buf_release(&scanner->word);
	gb_buf_release(&scanner->guard_name);
	gb_buf_release(&scanner->module_name);
	gb_buf_release(&scanner->decoded);
	*scanner = (gb_scanner){0};
}

bool gb_scans_agree(const gb_scan *a, const gb_scan *b)
{
	if (a == b)
		return true;
	if (a->count != b->count || a->flags != b->flags || a->obstacle != b->obstacle)
		return false;
	for (uint32_t i = 0; i < a->count; i++) {
		const gb_directive *left = &a->directives[i];
		const gb_directive *right = &b->directives[i];

		if (left->kind != right->kind || left->flags != right->flags ||
		    strcmp(gb_scan_text(a, left), gb_scan_text(b, right)) != 0)
			return false;
	}
	return true;
}
