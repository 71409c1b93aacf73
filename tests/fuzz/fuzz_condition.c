/* Each line is an #if expression or, after a `#`, a definition. Evaluating leaves no trace. */
#include "target.h"

#include "source/preprocess/condition.h"

static int has_include(gb_truth *out, void *context, const char *name, unsigned flags)
{
	(void)context;
	*out = gb_truth_of((strlen(name) + flags) % 2 == 0);
	return GB_OK;
}

static void read_line(gb_macros *macros, gb_evaluator *evaluator, const char *line)
{
	const gb_environment environment = {.macros = macros, .has_include = has_include};
	gb_truth first;
	gb_truth second;
	uint32_t symbol;

	if (line[0] == '#') {
		if (gb_macros_symbol(&symbol, macros, line + 1) == GB_OK)
			gb_macros_set(macros, symbol, line + 1 + gb_identifier_size(line + 1), line[1] == 'U');
		return;
	}
	if (gb_evaluate(&first, evaluator, line, NULL) < 0 ||
	    gb_evaluate(&first, evaluator, line, &environment) < 0 ||
	    gb_evaluate(&second, evaluator, line, &environment) < 0 || first != second)
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	gb_macros macros = {0};
	gb_evaluator evaluator = {0};
	gb_buf text = {0};

	gb_buf_add(&text, data, size);
	for (char *rest = text.data; rest != NULL;)
		read_line(&macros, &evaluator, strsep(&rest, "\n"));
	gb_evaluator_release(&evaluator);
	gb_macros_release(&macros);
	gb_buf_release(&text);
	return 0;
}
