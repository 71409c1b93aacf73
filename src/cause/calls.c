#include "cause/calls.h"

struct gb_call_explainer {
	const gb_doxygen_setup *setup;
};

int gb_call_explainer_new(gb_call_explainer **out, const gb_doxygen_setup *setup)
{
	GB_TRY(GB_ALLOCATED(*out = gb_calloc(1, sizeof **out)));
	(*out)->setup = setup;
	return GB_OK;
}

void gb_call_explainer_free(gb_call_explainer *explainer)
{
	free(explainer);
}

int gb_explain_call(gb_causes *out, gb_call_explainer *explainer, const gb_source_span *span,
                    const gb_cause_query *query, gb_error *err)
{
	(void)out;
	(void)explainer;
	(void)span;
	(void)query;
	(void)err;
	return GB_OK;
}
