/*
 * It runs the preprocessor on the file, with the toolchain's macros and the user's. Any other is
 * unset until a file defines it. Included files are entered once, and only for their macros.
 */
#include "trim/expansion.h"

#include "git/repo.h"
#include "source/preprocess/lexer.h"
#include "source/preprocess/program.h"
#include "source/toolchain.h"

typedef struct gb_expanded_file {
	gb_program program;
	uint64_t run; /* the last that entered it */
	int64_t growth[GB_WEIGHED_LANGUAGES];
	bool is_known[GB_WEIGHED_LANGUAGES];
} expanded_file;

typedef struct gb_expansion_frame {
	uint32_t file;
	uint32_t next;   /* instruction */
	bool is_seeking; /* no branch of the present #if has been taken */
} frame;

static int read_program(gb_expansion *self, uint32_t file, gb_error *err)
{
	const gb_trim_project *project = self->project;
	const gb_scan_options options = {.everything = true, .keeps_code = true, .plain_c = true};
	const gb_buf *record = &self->scanner.record;
	gb_object blob = {0};
	const gb_scan *scan;
	int rc;

	GB_TRY(gb_object_read(&blob, gb_repo_reader(project->repo, 0), &project->files[file].blob,
	                      GB_OBJECT_BLOB, gb_trim_name(project, file), err));
	GB_STEP(gb_scan_bytes(&scan, &self->scanner, blob.data, blob.size, options, err));
	GB_STEP(GB_ALLOCATED(scan = gb_arena_copy(&self->scans, scan, record->size)));
	rc = gb_program_make(&self->files.items[file].program, scan, &self->macros);
done:
	gb_object_release(&blob);
	return rc;
}

static int enter(gb_expansion *self, uint32_t file, gb_error *err)
{
	expanded_file *entered = &self->files.items[file];

	if (entered->run == self->macros.run || gb_oid_is_zero(&self->project->files[file].blob))
		return GB_OK;
	entered->run = self->macros.run;
	if (entered->program.scan == NULL)
		GB_TRY(read_program(self, file, err));
	return GB_PUSH(&self->frames, (frame){.file = file});
}

static int include(gb_expansion *self, uint32_t file, uint32_t line, gb_error *err)
{
	const gb_trim_file *includer = &self->project->files[file];

	for (size_t i = 0; i < includer->edges.count; i++) {
		const gb_trim_edge *edge = &includer->edges.items[i];

		if (edge->line == line && edge->is_weighed && !edge->is_added)
			return enter(self, edge->to, err);
	}
	return GB_OK;
}

/* A condition that cannot be known mostly asks for a feature, which a current compiler has. */
static int is_taken(gb_expansion *self, const gb_instruction *branch)
{
	const gb_environment environment = {.macros = &self->macros};
	gb_truth truth;

	if ((branch->flags & (GB_IF_DEFINED | GB_IF_UNDEFINED)) == 0)
		GB_TRY(gb_evaluate(&truth, &self->evaluator, branch->text, &environment));
	else
		truth = gb_is_defined(&environment, branch->text, strlen(branch->text));
	return truth != ((branch->flags & GB_IF_UNDEFINED) != 0 ? GB_TRUE : GB_FALSE);
}

static int64_t count_non_blanks(const char *text, size_t size)
{
	int64_t count = 0;

	for (size_t i = 0; i < size; i++)
		count += (uint8_t)text[i] > ' ';
	return count;
}

/* Code with a call that an #if divides, or whose expansion runs away, counts as it is written. */
static int expand_code(int64_t *growth, gb_expansion *self, const char *code)
{
	gb_lexer lexer = gb_lexer_start(code, strlen(code), NULL, false);
	gb_buf line = {0};
	gb_buf text = {0};
	gb_tokens tokens = {0};
	gb_arena pasted = {0};
	int rc;

	for (; lexer.at < lexer.end; lexer.at++) {
		gb_lexer_rest(&line, &lexer);
		gb_buf_printf(&text, "%s ", gb_buf_text(&line));
	}
	GB_STEP(gb_buf_status(&line));
	GB_STEP(gb_buf_status(&text));
	GB_STEP(gb_macros_expand(&tokens, &self->macros, gb_buf_text(&text), &pasted));
	*growth -= count_non_blanks(text.data, text.size);
	for (size_t i = 0; i < tokens.count; i++)
		*growth += count_non_blanks(tokens.items[i].text, tokens.items[i].size);
done:
	gb_arena_release(&pasted);
	GB_RELEASE(&tokens);
	gb_buf_release(&text);
	gb_buf_release(&line);
	return rc == GB_ENOMEM ? rc : GB_OK;
}

static int step(int64_t *growth, gb_expansion *self, gb_error *err)
{
	frame *top = &self->frames.items[self->frames.count - 1];
	const gb_program *program = &self->files.items[top->file].program;
	const gb_instruction *at;
	int taken = false;

	if (top->next == program->instructions.count) {
		self->frames.count--;
		return GB_OK;
	}
	at = &program->instructions.items[top->next++];
	switch (at->kind) {
	case GB_DIRECTIVE_IF:
	case GB_DIRECTIVE_ELIF:
		top->is_seeking |= at->kind == GB_DIRECTIVE_IF;
		if (top->is_seeking)
			GB_TRY(taken = is_taken(self, at));
		top->is_seeking &= taken == 0;
		top->next = taken > 0 ? top->next : at->next;
		break;
	case GB_DIRECTIVE_ENDIF:
		top->is_seeking = false;
		break;
	case GB_DIRECTIVE_DEFINE:
	case GB_DIRECTIVE_UNDEF:
		gb_macros_set(&self->macros, at->symbol, at->kind == GB_DIRECTIVE_DEFINE ? at->text : NULL,
		              false);
		break;
	case GB_DIRECTIVE_PUSH_MACRO:
		gb_macros_push(&self->macros, at->symbol);
		break;
	case GB_DIRECTIVE_POP_MACRO:
		gb_macros_pop(&self->macros, at->symbol);
		break;
	case GB_DIRECTIVE_INCLUDE:
		return include(self, top->file, program->scan->directives[at->directive].line, err);
	case GB_DIRECTIVE_CODE:
		return self->frames.count == 1 ? expand_code(growth, self, at->text) : GB_OK;
	default:
		break;
	}
	return GB_OK;
}

/* `text` is that of a #define, or NULL for want of memory. */
static int define(gb_macros *macros, const char *text)
{
	uint32_t symbol;

	GB_TRY(GB_ALLOCATED(text));
	GB_TRY(gb_macros_symbol(&symbol, macros, text));
	gb_macros_set(macros, symbol, text + gb_identifier_size(text), false);
	return GB_OK;
}

/* No profile has these. Their size is what matters, and every library's `assert` is much alike. */
static int define_standard(gb_macros *macros, gb_arena *texts, const char *path)
{
	uint32_t no_debug;

	GB_TRY(define(macros, gb_arena_printf(texts, "__FILE__ \"%s\"", path)));
	GB_TRY(define(macros, "__LINE__ 100"));
	GB_TRY(gb_macros_symbol(&no_debug, macros, "NDEBUG"));
	if (gb_macros_defined(macros, no_debug) == GB_TRUE)
		return define(macros, "assert(e) (static_cast<void>(0))");
	return define(macros, "assert(e) (static_cast<bool>(e) ? void(0) : __assert_fail(#e, __FILE__, "
	                      "__LINE__, __PRETTY_FUNCTION__))");
}

static int run(int64_t *growth, gb_expansion *self, uint32_t file, gb_weighed_as language,
               gb_error *err)
{
	const gb_strings *predefined = &self->options->toolchain->macros[language];
	const gb_strings *given = &self->options->defines;
	gb_arena texts = {0};
	int rc;

	self->macros.all_matter = true;
	gb_macros_start_run(&self->macros);
	for (size_t i = 0; i < predefined->count; i++)
		GB_STEP(define(&self->macros, predefined->items[i]));
	for (size_t i = 0; i < given->count; i++)
		GB_STEP(define(&self->macros, gb_macro_from_option(&texts, given->items[i])));
	GB_STEP(define_standard(&self->macros, &texts, gb_trim_name(self->project, file)));
	GB_STEP(enter(self, file, err));
	while (self->frames.count > 0)
		GB_STEP(step(growth, self, err));
	rc = self->macros.failed ? GB_ENOMEM : GB_OK;
done:
	gb_arena_release(&texts);
	return rc;
}

int gb_expansion_growth(int64_t *out, gb_expansion *self, uint32_t file, gb_weighed_as language,
                        gb_error *err)
{
	expanded_file *expanded;

	GB_TRY(GB_RESIZE(&self->files, gb_graph_size(self->project->graph)));
	expanded = &self->files.items[file];
	if (!expanded->is_known[language] && !self->project->files[file].is_outside)
		GB_TRY(run(&expanded->growth[language], self, file, language, err));
	expanded->is_known[language] = true;
	*out = expanded->growth[language];
	return GB_OK;
}

void gb_expansion_release(gb_expansion *self)
{
	for (size_t i = 0; i < self->files.count; i++)
		gb_program_release(&self->files.items[i].program);
	GB_RELEASE(&self->files);
	GB_RELEASE(&self->frames);
	gb_macros_release(&self->macros);
	gb_evaluator_release(&self->evaluator);
	gb_scanner_release(&self->scanner);
	gb_arena_release(&self->scans);
}
