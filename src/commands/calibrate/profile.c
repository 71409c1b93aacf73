/*
 * Most files put out the same bytes whichever header brings them. One that does not, such as
 * stddef.h, which hands out single types, is stored as layers: the least that it gives, and then
 * what each larger reading adds. So a union of headers counts its largest reading once.
 */
#include "commands/calibrate/profile.h"

#include "util/text.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>

/* Readings that differ by less than both are one layer, which keeps the parts few. */
enum {
	SLACK_BYTES = 64,
	SLACK_DIVISOR = 50
};

typedef struct layer {
	uint32_t file;
	uint32_t least; /* the smallest reading that has it */
	uint32_t size;
} layer;

typedef struct language_writer {
	gb_buf *out;
	const gb_calibration *calibration;
	gb_weighed_as language;
	gb_table paths;            /* in the order in which the headers bring them */
	GB_ARRAY(gb_ids) readings; /* by file: its bytes under each header */
	GB_ARRAY(layer) layers;    /* by file */
	gb_ids first_layers;       /* by file */
} language_writer;

static void put_string(gb_buf *out, const char *text)
{
	gb_buf repaired = {0};
	json_t *string;
	char *quoted;

	gb_utf8_repair(&repaired, text, strlen(text));
	string = json_string(gb_buf_text(&repaired));
	quoted = json_dumps(string, JSON_ENCODE_ANY);
	out->failed |= repaired.failed || quoted == NULL;
	gb_buf_puts(out, quoted != NULL ? quoted : "");
	free(quoted);
	json_decref(string);
	gb_buf_release(&repaired);
}

static void start_item(gb_buf *out, size_t index)
{
	gb_buf_puts(out, index > 0 ? ",\n\t\t\t" : "\n\t\t\t");
}

static int collect_readings(language_writer *self, const gb_id_map *files)
{
	for (uint32_t i = 0; i < files->values.count; i++) {
		uint32_t file;

		if (files->values.items[i] == 0)
			continue;
		GB_TRY(gb_table_add_string(&file, &self->paths, gb_table_key(&files->keys, i)));
		GB_TRY(GB_RESIZE(&self->readings, gb_table_count(&self->paths)));
		GB_TRY(GB_PUSH(&self->readings.items[file], files->values.items[i]));
	}
	return GB_OK;
}

/* Each layer brings the file up to the median of the readings that end in it. */
static int add_layers(language_writer *self, uint32_t file)
{
	gb_ids *readings = &self->readings.items[file];
	uint32_t below = 0;

	GB_SORT(readings, gb_compare_ids);
	GB_TRY(GB_PUSH(&self->first_layers, (uint32_t)self->layers.count));
	for (size_t first = 0, end = 0; first < readings->count; first = end) {
		const uint32_t least = readings->items[first];
		uint32_t median;

		while (end < readings->count &&
		       readings->items[end] - least <= GB_MAX(SLACK_BYTES, least / SLACK_DIVISOR))
			end++;
		median = readings->items[(first + end) / 2];
		GB_TRY(GB_PUSH(&self->layers, (layer){file, least, median - below}));
		below = median;
	}
	return GB_OK;
}

static int list_layers(gb_ids *out, const language_writer *self, const gb_id_map *files)
{
	for (uint32_t i = 0; i < files->values.count; i++) {
		const uint32_t file = gb_table_find_string(&self->paths, gb_table_key(&files->keys, i));

		if (file == GB_NONE)
			continue;
		for (uint32_t at = self->first_layers.items[file];
		     at < self->layers.count && self->layers.items[at].file == file &&
		     self->layers.items[at].least <= files->values.items[i];
		     at++)
			GB_TRY(GB_PUSH(out, at));
	}
	GB_SORT(out, gb_compare_ids);
	return GB_OK;
}

static int put_header(const language_writer *self, const char *name, const gb_id_map *files)
{
	gb_ids layers = {0};
	uint64_t weight = 0;
	int rc;

	GB_STEP(list_layers(&layers, self, files));
	for (size_t i = 0; i < layers.count; i++)
		weight += self->layers.items[layers.items[i]].size;
	put_string(self->out, name);
	gb_buf_printf(self->out, ": [%" PRIu64 ", \"", weight);
	for (size_t first = 0, last = 0; first < layers.count; first = ++last) {
		while (last + 1 < layers.count && layers.items[last + 1] == layers.items[last] + 1)
			last++;
		gb_buf_printf(self->out, "%s%" PRIu32, first > 0 ? " " : "", layers.items[first]);
		if (last > first)
			gb_buf_printf(self->out, "-%" PRIu32, layers.items[last]);
	}
	gb_buf_puts(self->out, "\"]");
done:
	GB_RELEASE(&layers);
	return rc;
}

static int put_language(language_writer *self)
{
	const gb_calibration *calibration = self->calibration;
	const gb_compiler *compiler = &calibration->compiler;
	const gb_strings *macros = &compiler->facts.macros[self->language];
	gb_buf *out = self->out;

	gb_buf_printf(out, ",\n\t\"%s\": {\n\t\t\"standard\": \"%s\",\n\t\t\"macros\": [",
	              gb_toolchain_language(self->language), compiler->facts.standards[self->language]);
	for (size_t i = 0; i < macros->count; i++) {
		start_item(out, i);
		put_string(out, macros->items[i]);
	}
	gb_buf_puts(out, "\n\t\t],\n\t\t\"files\": [");
	for (size_t i = 0; i < self->layers.count; i++) {
		const char *path = gb_table_key(&self->paths, self->layers.items[i].file);

		start_item(out, i);
		gb_buf_putc(out, '[');
		put_string(out, gb_compiler_file_name(compiler, self->language, path));
		gb_buf_printf(out, ", %" PRIu32 "]", self->layers.items[i].size);
	}
	gb_buf_puts(out, "\n\t\t],\n\t\t\"headers\": {");
	for (size_t i = 0, count = 0; i < calibration->headers.count; i++) {
		const gb_header_reading *reading = gb_calibration_reading(calibration, i, self->language);

		if (reading->outcome != GB_HEADER_MEASURED)
			continue;
		start_item(out, count++);
		GB_TRY(put_header(self, calibration->headers.items[i].name, &reading->files));
	}
	gb_buf_puts(out, "\n\t\t}\n\t}");
	return GB_OK;
}

static int write_language(gb_buf *out, const gb_calibration *calibration, gb_weighed_as language)
{
	language_writer self = {.out = out, .calibration = calibration, .language = language};
	int rc;

	for (size_t i = 0; i < calibration->headers.count; i++)
		GB_STEP(collect_readings(&self, &gb_calibration_reading(calibration, i, language)->files));
	for (uint32_t file = 0; file < self.readings.count; file++)
		GB_STEP(add_layers(&self, file));
	rc = put_language(&self);
done:
	for (size_t i = 0; i < self.readings.count; i++)
		GB_RELEASE(&self.readings.items[i]);
	GB_RELEASE(&self.readings);
	GB_RELEASE(&self.layers);
	GB_RELEASE(&self.first_layers);
	gb_table_release(&self.paths);
	return rc;
}

int gb_write_profile(gb_buf *out, const gb_calibration *calibration)
{
	const gb_toolchain *facts = &calibration->compiler.facts;

	gb_buf_printf(out, "{\n\t\"" GB_TOOLCHAIN_KEY "\": %d,\n\t\"name\": ", GB_TOOLCHAIN_VERSION);
	put_string(out, facts->name);
	for (gb_weighed_as language = 0; language < GB_WEIGHED_LANGUAGES; language++)
		if (facts->standards[language] != NULL)
			GB_TRY(write_language(out, calibration, language));
	gb_buf_puts(out, "\n}\n");
	return gb_buf_status(out);
}
