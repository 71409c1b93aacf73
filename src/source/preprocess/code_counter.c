#include "source/preprocess/code_counter.h"

#include <string.h>

typedef struct gb_counted_if {
	bool outer_dead[GB_WEIGHED_LANGUAGES];
	bool taken[GB_WEIGHED_LANGUAGES]; /* an earlier branch surely was */
} counted_if;

/* What a macro's `kind` holds here. */
enum {
	UNASKED,
	ABSENT,
	OPEN
};

static int define_all(gb_macros *macros, const gb_strings *definitions)
{
	for (size_t i = 0; i < definitions->count; i++) {
		const char *text = definitions->items[i];
		uint32_t symbol;

		GB_TRY(gb_macros_symbol(&symbol, macros, text));
		gb_macros_set(macros, symbol, text + gb_identifier_size(text), false);
	}
	return GB_OK;
}

int gb_code_counter_new(gb_code_counter **out,
                        const gb_strings predefined[static GB_WEIGHED_LANGUAGES],
                        const gb_strings *given, gb_absence_test is_absent)
{
	gb_code_counter *counter = calloc(1, sizeof *counter);
	int rc;

	GB_STEP(GB_ALLOCATED(counter));
	for (size_t as = 0; as < GB_WEIGHED_LANGUAGES; as++) {
		counter->known[as].is_absent = is_absent;
		gb_macros_start_run(&counter->known[as].macros);
		GB_STEP(define_all(&counter->known[as].macros, &predefined[as]));
		GB_STEP(define_all(&counter->known[as].macros, given));
	}
	*out = counter;
	counter = NULL;
done:
	gb_code_counter_free(counter);
	return rc;
}

void gb_code_counter_free(gb_code_counter *counter)
{
	if (counter == NULL)
		return;
	for (size_t as = 0; as < GB_WEIGHED_LANGUAGES; as++) {
		gb_macros_release(&counter->known[as].macros);
		gb_id_map_release(&counter->known[as].truths);
	}
	gb_evaluator_release(&counter->evaluator);
	GB_RELEASE(&counter->open_ifs);
	free(counter);
}

void gb_code_counter_start(gb_code_counter *counter)
{
	counter->open_ifs.count = 0;
	counter->size = (gb_code_size){{0}};
	memset(counter->dead, 0, sizeof counter->dead);
}

void gb_code_counter_add(gb_code_counter *counter, size_t bytes)
{
	for (size_t as = 0; as < GB_WEIGHED_LANGUAGES; as++)
		counter->size.as[as] += counter->dead[as] ? 0 : (uint32_t)bytes;
}

int gb_code_counter_open(gb_code_counter *counter)
{
	counted_if opened = {0};

	memcpy(opened.outer_dead, counter->dead, sizeof counter->dead);
	return GB_PUSH(&counter->open_ifs, opened);
}

static bool may_be_defined(void *context, uint32_t symbol)
{
	gb_known_macros *known = context;
	gb_macros *macros = &known->macros;

	if (macros->symbols.items[symbol].kind == UNASKED) {
		const bool is_absent = known->is_absent(gb_table_key(&macros->names, symbol), macros);

		macros->symbols.items[symbol].kind = is_absent ? ABSENT : OPEN;
	}
	return macros->symbols.items[symbol].kind == OPEN;
}

/* The known macros never change, and every version of a file repeats its conditions. */
static int evaluate(gb_truth *out, gb_code_counter *counter, gb_known_macros *known,
                    const char *text, const gb_environment *environment)
{
	const size_t size = strlen(text);
	const uint32_t remembered = gb_id_map_get(&known->truths, text, size);

	if (remembered != GB_NONE) {
		*out = (gb_truth)remembered;
		return GB_OK;
	}
	GB_TRY(gb_evaluate(out, &counter->evaluator, text, environment));
	return gb_id_map_put(&known->truths, text, size, (uint32_t)*out);
}

static int judge(gb_truth *out, gb_code_counter *counter, gb_known_macros *known,
                 gb_counted_condition condition)
{
	const gb_environment *environment = &(const gb_environment){
	    .macros = &known->macros, .may_be_defined = may_be_defined, .context = known};

	*out = condition.truth;
	if (*out != GB_UNSURE)
		return GB_OK;
	if (!condition.tests_name)
		return evaluate(out, counter, known, condition.text, environment);
	*out = gb_is_defined(environment, condition.text, strlen(condition.text));
	*out = condition.negated ? gb_truth_not(*out) : *out;
	return GB_OK;
}

int gb_code_counter_branch(gb_code_counter *counter, gb_counted_condition condition)
{
	counted_if *top = &counter->open_ifs.items[counter->open_ifs.count - 1];

	for (size_t as = 0; as < GB_WEIGHED_LANGUAGES; as++) {
		gb_truth truth = GB_FALSE;

		if (!top->outer_dead[as] && !top->taken[as])
			GB_TRY(judge(&truth, counter, &counter->known[as], condition));
		if (counter->known[as].macros.failed)
			return GB_ENOMEM;
		top->taken[as] |= truth == GB_TRUE;
		counter->dead[as] = truth == GB_FALSE;
	}
	return GB_OK;
}

void gb_code_counter_close(gb_code_counter *counter)
{
	memcpy(counter->dead, counter->open_ifs.items[--counter->open_ifs.count].outer_dead,
	       sizeof counter->dead);
}
