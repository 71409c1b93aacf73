#include "commands/calibrate/calibrate.h"

enum {
	NAMES_PER_LINE = 600 /* bytes; a message holds no more than GB_ERROR_MESSAGE_SIZE */
};

typedef struct measuring {
	gb_calibration *out;
	const gb_runtime *runtime;
	bool *is_absent[GB_WEIGHED_LANGUAGES]; /* by header; NULL for a language that the compiler lacks
	                                        */
} measuring;

static int measure(void *context, size_t index, unsigned worker, gb_error *err)
{
	const measuring *self = context;
	const gb_compiler *compiler = &self->out->compiler;
	const gb_wanted_header *header = &self->out->headers.items[index];
	gb_header_reading *readings = &self->out->readings[index * GB_WEIGHED_LANGUAGES];

	if (worker == 0)
		gb_progress(self->runtime, "measuring headers", index, self->out->headers.count);
	for (gb_weighed_as language = 0; language < GB_WEIGHED_LANGUAGES; language++)
		if (self->is_absent[language] != NULL &&
		    (header->is_included || !self->is_absent[language][index]) &&
		    (header->suits_c || language != GB_WEIGHED_AS_C))
			GB_TRY(gb_compiler_read(&readings[language], compiler, language, header->name, err));
	return GB_OK;
}

/* Spares a run for each header of another system. */
static int find_absent(measuring *self, gb_error *err)
{
	const gb_calibration *out = self->out;
	gb_strings names = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < out->headers.count; i++)
		GB_STEP(GB_PUSH(&names, out->headers.items[i].name));
	for (gb_weighed_as language = 0; language < GB_WEIGHED_LANGUAGES; language++) {
		if (out->compiler.facts.standards[language] == NULL)
			continue;
		GB_STEP(GB_ALLOCATED(self->is_absent[language] = gb_calloc(names.count, sizeof(bool))));
		GB_STEP(gb_compiler_find_absent(self->is_absent[language], &out->compiler, language, &names,
		                                err));
	}
done:
	GB_RELEASE(&names);
	return rc;
}

int gb_calibrate(gb_calibration *out, const char *command, const gb_graph *graph,
                 const gb_runtime *runtime, gb_error *err)
{
	measuring self = {.out = out, .runtime = runtime};
	int rc;

	*out = (gb_calibration){0};
	GB_STEP(gb_compiler_open(&out->compiler, command, err));
	GB_STEP(gb_wanted_headers_list(&out->headers, &out->compiler.facts.strings, graph));
	GB_STEP(GB_ALLOCATED(out->readings = gb_calloc(out->headers.count * GB_WEIGHED_LANGUAGES,
	                                               sizeof *out->readings)));
	GB_STEP(find_absent(&self, err));
	rc = gb_parallel_for(out->headers.count, 1, runtime->jobs, measure, &self, err);
done:
	free(self.is_absent[GB_WEIGHED_AS_C]);
	free(self.is_absent[GB_WEIGHED_AS_CXX]);
	return rc;
}

void gb_calibration_release(gb_calibration *calibration)
{
	const size_t count = calibration->headers.count * GB_WEIGHED_LANGUAGES;

	for (size_t i = 0; calibration->readings != NULL && i < count; i++)
		gb_id_map_release(&calibration->readings[i].files);
	free(calibration->readings);
	GB_RELEASE(&calibration->headers);
	gb_compiler_release(&calibration->compiler);
}

/* The better of its outcomes in the two languages. */
static gb_header_outcome outcome_of(const gb_calibration *calibration, size_t header)
{
	return GB_MAX(gb_calibration_reading(calibration, header, GB_WEIGHED_AS_C)->outcome,
	              gb_calibration_reading(calibration, header, GB_WEIGHED_AS_CXX)->outcome);
}

static bool is_left(const gb_calibration *self, size_t header, gb_header_outcome outcome)
{
	return self->headers.items[header].is_included && outcome_of(self, header) == outcome;
}

static int warn_of(const gb_calibration *self, gb_header_outcome outcome, const char *cause,
                   const char *cure, const gb_runtime *runtime)
{
	gb_buf names = {0};
	size_t count = 0;
	size_t lines = 0;
	int rc;

	for (size_t i = 0; i < self->headers.count; i++)
		count += is_left(self, i, outcome);
	for (size_t i = 0, named = 0; named < count; i++) {
		if (!is_left(self, i, outcome))
			continue;
		gb_buf_printf(&names, "%s<%.200s>", names.size > 0 ? ", " : "",
		              self->headers.items[i].name);
		if (++named < count && names.size < NAMES_PER_LINE)
			continue;
		if (lines++ == 0)
			gb_warn(runtime, "%zu header%s unweighed, %s: %s; %s", count,
			        count == 1 ? " stays" : "s stay", cause, gb_buf_text(&names), cure);
		else
			gb_warn(runtime, "more of those: %s", gb_buf_text(&names));
		gb_buf_truncate(&names, 0);
	}
	rc = gb_buf_status(&names);
	gb_buf_release(&names);
	return rc;
}

int gb_calibration_warn(const gb_calibration *calibration, const gb_runtime *runtime)
{
	if (calibration->compiler.facts.standards[GB_WEIGHED_AS_CXX] == NULL)
		gb_warn(runtime, "this compiler has no C++ installed, so the profile holds only C");
	GB_TRY(warn_of(calibration, GB_HEADER_MISSING, "not found by the compiler",
	               "for a library, name its folder: --compiler 'c++ -I DIR'", runtime));
	GB_TRY(warn_of(calibration, GB_HEADER_FAILS, "failing when included alone",
	               "a -I, -D or -std in --compiler may help", runtime));
	return warn_of(calibration, GB_HEADER_REFUSED, "not given to the compiler",
	               "a name must not be absolute, climb with .. or hold odd characters", runtime);
}
