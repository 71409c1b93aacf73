#include "source/preprocess/program.h"

#include "source/preprocess/lexer.h"
#include "util/text.h"

/* An #if whose #endif is still to come. */
typedef struct open_if {
	uint32_t first; /* its instruction */
	uint32_t last;  /* that of its latest branch */
	bool matters;
} open_if;

typedef struct maker {
	gb_program *program;
	gb_macros *macros;
	GB_ARRAY(open_if) open_ifs;
} maker;

static bool is_branch(const gb_instruction *instruction)
{
	return instruction->kind == GB_DIRECTIVE_IF || instruction->kind == GB_DIRECTIVE_ELIF;
}

static bool reads_macros(const gb_instruction *instruction)
{
	return is_branch(instruction) || (instruction->kind == GB_DIRECTIVE_INCLUDE &&
	                                  (instruction->flags & GB_INCLUDE_COMPUTED) != 0);
}

static int add_effect(maker *self, const gb_instruction *instruction)
{
	if (self->open_ifs.count > 0)
		self->open_ifs.items[self->open_ifs.count - 1].matters = true;
	return GB_PUSH(&self->program->instructions, *instruction);
}

static bool defines_guard(const gb_scan *scan, const gb_instruction *define, const char *name)
{
	return define->directive == 1 && scan->directives[0].kind == GB_DIRECTIVE_IF &&
	       strcmp(gb_scan_text(scan, &scan->directives[0]), name) == 0 &&
	       (define->text[0] == '\0' || strcmp(define->text, " 1") == 0);
}

static int add_definition(maker *self, gb_instruction *instruction)
{
	const gb_table *names = &self->macros->names;

	GB_TRY(gb_macros_symbol(&instruction->symbol, self->macros, instruction->text));
	if (gb_macros_omit(self->macros, instruction->symbol))
		return GB_PUSH(&self->program->omitted, instruction->symbol);
	instruction->text += names->entries.items[instruction->symbol].size;
	if (instruction->kind == GB_DIRECTIVE_DEFINE &&
	    defines_guard(self->program->scan, instruction, gb_table_key(names, instruction->symbol)))
		instruction->flags = GB_DEFINE_OF_GUARD;
	return add_effect(self, instruction);
}

static int add_branch(maker *self, const gb_instruction *instruction)
{
	gb_program *program = self->program;
	const uint32_t at = (uint32_t)program->instructions.count;
	open_if *top;

	if (instruction->kind == GB_DIRECTIVE_IF) {
		GB_TRY(GB_PUSH(&self->open_ifs, (open_if){at, at, false}));
		return GB_PUSH(&program->instructions, *instruction);
	}
	if (self->open_ifs.count == 0)
		return GB_EINVALID;
	top = &self->open_ifs.items[self->open_ifs.count - 1];
	program->instructions.items[top->last].next = at;
	top->last = at;
	if (instruction->kind == GB_DIRECTIVE_ELIF)
		return GB_PUSH(&program->instructions, *instruction);
	self->open_ifs.count--;
	if (top->matters)
		return add_effect(self, instruction);
	program->instructions.count = top->first;
	return GB_OK;
}

static int add_directive(maker *self, uint32_t at)
{
	const gb_scan *scan = self->program->scan;
	const gb_directive *directive = &scan->directives[at];
	gb_instruction instruction = {.kind = directive->kind,
	                              .flags = directive->flags,
	                              .directive = at,
	                              .symbol = GB_NONE,
	                              .text = gb_scan_text(scan, directive)};

	if (gb_directive_sets_macro(directive->kind))
		return add_definition(self, &instruction);
	if (is_branch(&instruction) || directive->kind == GB_DIRECTIVE_ENDIF)
		return add_branch(self, &instruction);
	return add_effect(self, &instruction);
}

/* A run would consult them too, but would then have to be repeated. Returns the last symbol. */
static uint32_t consult_names(gb_macros *macros, const char *text)
{
	uint32_t symbol = GB_NONE;

	while (*text != '\0') {
		const size_t size = gb_identifier_size(text);

		if (size > 0)
			symbol = gb_macros_consult(macros, text, size);
		text += GB_MAX(size, 1);
	}
	return symbol;
}

static bool tests_by_name(const gb_instruction *instruction)
{
	const char *text = instruction->text;

	return is_branch(instruction) && instruction->flags != 0 &&
	       text[gb_identifier_size(text)] == '\0' && !gb_starts_with(text, "__has_include");
}

static void consult_tested_macros(gb_program *program, gb_macros *macros)
{
	for (uint32_t at = 0; at < program->instructions.count; at++) {
		gb_instruction *instruction = &program->instructions.items[at];
		uint32_t symbol = GB_NONE;

		if (reads_macros(instruction))
			program->tests_end = at + 1;
		if (reads_macros(instruction) || instruction->kind == GB_DIRECTIVE_DEFINE)
			symbol = consult_names(macros, instruction->text);
		if (tests_by_name(instruction))
			instruction->symbol = symbol;
	}
}

static uint32_t find_guard(const gb_program *program)
{
	const gb_instruction *first = program->instructions.items;

	return program->instructions.count > 0 && first->kind == GB_DIRECTIVE_IF &&
	               (first->flags & GB_IF_UNDEFINED) != 0 &&
	               first->next == program->instructions.count - 1
	           ? first->symbol
	           : GB_NONE;
}

static int make_once(maker *self)
{
	gb_program *program = self->program;

	program->instructions.count = program->omitted.count = program->tests_end = 0;
	program->misses = self->macros->misses;
	for (uint32_t at = 0; at < program->scan->count; at++)
		GB_TRY(add_directive(self, at));
	consult_tested_macros(program, self->macros);
	program->guard = find_guard(program);
	return self->macros->failed ? GB_ENOMEM : GB_OK;
}

int gb_program_make(gb_program *out, const gb_scan *scan, gb_macros *macros)
{
	maker self = {.program = out, .macros = macros};
	int rc;

	*out = (gb_program){.scan = scan};
	/* The usual guard would otherwise cost a second attempt, and every other program a check. */
	if (scan->count > 0 && (scan->directives[0].flags & GB_IF_GUARD) != 0 &&
	    scan->directives[0].kind == GB_DIRECTIVE_IF)
		consult_names(macros, gb_scan_text(scan, &scan->directives[0]));
	for (unsigned attempt = 1;; attempt++) {
		rc = make_once(&self);
		if (rc < 0 || gb_program_is_complete(out, macros))
			break;
		gb_macros_count_attempt(macros, attempt);
	}
	GB_RELEASE(&self.open_ifs);
	return rc;
}

bool gb_program_is_complete(gb_program *program, const gb_macros *macros)
{
	for (size_t i = 0; program->misses != macros->misses && i < program->omitted.count; i++)
		if (gb_macros_matters(macros, program->omitted.items[i]))
			return false;
	program->misses = macros->misses;
	return true;
}

bool gb_programs_agree(const gb_program *a, const gb_program *b)
{
	if (a->instructions.count != b->instructions.count || a->scan->obstacle != b->scan->obstacle)
		return false;
	for (size_t i = 0; i < a->instructions.count; i++) {
		const gb_instruction *left = &a->instructions.items[i];
		const gb_instruction *right = &b->instructions.items[i];

		if (left->kind != right->kind || left->flags != right->flags ||
		    left->symbol != right->symbol || strcmp(left->text, right->text) != 0)
			return false;
	}
	return true;
}

void gb_program_release(gb_program *program)
{
	GB_RELEASE(&program->instructions);
	GB_RELEASE(&program->omitted);
	program->scan = NULL;
}
