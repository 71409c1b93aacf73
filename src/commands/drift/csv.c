/* Quoted as RFC 4180 has it.  */
#include "commands/drift/output.h"

#include "commands/drift/cures.h"
#include "output/commit.h"
#include "output/edge.h"
#include "trim/wording.h"
#include "util/escape.h"

#include <inttypes.h>
#include <string.h>

static bool starts_formula(const char *text)
{
	text += strspn(text, " ");
	return *text != '\0' && strchr("=+-@", *text) != NULL;
}

/* Text that a spreadsheet would take for a formula gets an apostrophe before it. */
static void put_csv_cell(gb_buf *out, const char *text)
{
	gb_buf shown = {0};
	bool quoted;

	/* This also spells out the tabs and line breaks that could start a cell or a row. */
	gb_put_terminal(&shown, text);
	out->failed |= shown.failed;
	text = gb_buf_text(&shown);
	quoted = strpbrk(text, ",;\"") != NULL;
	gb_buf_repeat(out, '"', quoted);
	gb_buf_repeat(out, '\'', starts_formula(text));
	for (; *text != '\0'; text++)
		gb_buf_repeat(out, *text, *text == '"' ? 2 : 1);
	gb_buf_repeat(out, '"', quoted);
	gb_buf_release(&shown);
}

typedef enum column {
	SECTION,
	RANK,
	COMMIT,
	DATE,
	AUTHOR,
	SUBJECT,
	BOUNDARY,
	FILE_NAME,
	LINE,
	INCLUDE,
	CHANGE,
	ORIGIN,
	BEFORE,
	AFTER,
	SOURCES,
	BYTES,
	FILES,
	EDGES,
	CYCLES,
	RELEASE,
	PLACEMENT,
	RELATION,
	GUESSED,
	WEIGHT,
	EXISTING,
	CHANGES,
	CURE,
	SAVES,
	ADDITIONS,
	DOUBT,
	COLUMN_COUNT
} column;

enum {
	WITH_INCLUDE = GB_DRIFT_JUMPS | GB_DRIFT_EDGES | GB_DRIFT_CYCLES | GB_DRIFT_STEPS,
	OF_FILES = GB_DRIFT_REBUILDS | GB_DRIFT_UNITS,
	WITH_COMMIT = GB_DRIFT_EVERYTHING & ~OF_FILES
};

static const struct {
	const char *name;
	unsigned sections;
} columns[COLUMN_COUNT] = {
    [SECTION] = {"section", GB_DRIFT_EVERYTHING},
    [RANK] = {"rank", GB_DRIFT_EVERYTHING},
    [COMMIT] = {"commit", WITH_COMMIT},
    [DATE] = {"date", WITH_COMMIT},
    [AUTHOR] = {"author", WITH_COMMIT},
    [SUBJECT] = {"subject", WITH_COMMIT},
    [BOUNDARY] = {"boundary", WITH_COMMIT},
    [FILE_NAME] = {"file", WITH_INCLUDE | GB_DRIFT_HEADERS | OF_FILES},
    [LINE] = {"line", WITH_INCLUDE},
    [INCLUDE] = {"include", WITH_INCLUDE},
    [CHANGE] = {"change", GB_DRIFT_JUMPS | GB_DRIFT_CYCLES},
    [ORIGIN] = {"origin", GB_DRIFT_JUMPS | GB_DRIFT_STEPS},
    [BEFORE] = {"before", GB_DRIFT_JUMPS | GB_DRIFT_HEADERS},
    [AFTER] = {"after", GB_DRIFT_JUMPS | GB_DRIFT_HEADERS},
    [SOURCES] = {"sources", WITH_COMMIT & ~(GB_DRIFT_CYCLES | GB_DRIFT_STEPS)},
    [BYTES] = {"bytes", GB_DRIFT_TREND | GB_DRIFT_EDGES},
    [FILES] = {"files", GB_DRIFT_TREND | GB_DRIFT_CYCLES},
    [EDGES] = {"edges", GB_DRIFT_TREND},
    [CYCLES] = {"cycles", GB_DRIFT_TREND},
    [RELEASE] = {"release", GB_DRIFT_TREND},
    [PLACEMENT] = {"placement", GB_DRIFT_TREND},
    [RELATION] = {"relation", WITH_INCLUDE},
    [GUESSED] = {"guessed", WITH_INCLUDE},
    [WEIGHT] = {"weight", GB_DRIFT_TREND | GB_DRIFT_EDGES | GB_DRIFT_STEPS | OF_FILES},
    [EXISTING] = {"existing", GB_DRIFT_STEPS},
    [CHANGES] = {"changes", GB_DRIFT_REBUILDS},
    [CURE] = {"cure", GB_DRIFT_EDGES},
    [SAVES] = {"saves", GB_DRIFT_EDGES},
    [ADDITIONS] = {"additions", GB_DRIFT_EDGES},
    [DOUBT] = {"doubt", GB_DRIFT_EDGES}};

typedef struct table {
	const gb_writer *writer;
	unsigned sections;
	gb_buf cells[COLUMN_COUNT];
} table;

static void set_text(table *self, column where, const char *text)
{
	put_csv_cell(&self->cells[where], text);
}

static void set_number(table *self, column where, uint64_t number)
{
	gb_buf_printf(&self->cells[where], "%" PRId64, (int64_t)number);
}

static void end_row(table *self)
{
	gb_buf *out = self->writer->out;

	for (size_t i = 0; i < COLUMN_COUNT; i++) {
		if ((columns[i].sections & self->sections) != 0) {
			gb_buf_repeat(out, ',', i > 0);
			gb_buf_puts(out, gb_buf_text(&self->cells[i]));
		}
		out->failed |= self->cells[i].failed;
		gb_buf_truncate(&self->cells[i], 0);
	}
	gb_buf_putc(out, '\n');
}

static int begin_row(table *self, const char *section, size_t index, gb_commit *commit,
                     gb_error *err)
{
	set_text(self, SECTION, section);
	set_number(self, RANK, index + 1);
	if (commit == NULL)
		return GB_OK;
	GB_TRY(gb_commit_describe(commit, self->writer->repo, err));
	set_text(self, COMMIT, gb_oid_hex(&commit->id).text);
	set_text(self, DATE, gb_commit_date(commit, GB_DATE_ISO).text);
	set_text(self, AUTHOR, commit->details->author.name);
	set_text(self, SUBJECT, commit->details->subject);
	set_text(self, BOUNDARY, commit->boundary ? "true" : "");
	return GB_OK;
}

static void set_reach(table *self, const gb_reach_change *reach)
{
	set_text(self, FILE_NAME, reach->file);
	set_number(self, BEFORE, reach->before);
	set_number(self, AFTER, reach->after);
	set_number(self, SOURCES, reach->sources);
}

static void set_include(table *self, const gb_dependency *include)
{
	set_number(self, LINE, include->line);
	set_text(self, INCLUDE, include->to);
	set_text(self, RELATION,
	         include->kind != GB_KIND_INCLUDE ? gb_words_of(include->kind)->noun : "");
	set_text(self, GUESSED, include->guessed ? "true" : "");
}

static void set_origin(table *self, const gb_dependency *include)
{
	if (include->commit != NULL)
		set_text(self, ORIGIN, gb_oid_hex(&include->commit->id).text);
}

static int write_steps(table *self, const gb_drift *drift, gb_error *err)
{
	for (size_t i = 0; i < drift->steps.count; i++) {
		const gb_weight_change *change = &drift->steps.items[i].change;

		GB_TRY(begin_row(self, "steps", i, drift->steps.items[i].commit, err));
		set_number(self, WEIGHT, (uint64_t)gb_weight_growth(change));
		set_number(self, EXISTING, (uint64_t)change->existing);
		if (change->include.from != NULL) {
			set_text(self, FILE_NAME, change->include.from);
			set_include(self, &change->include);
			set_origin(self, &change->include);
		} else if (change->edited != NULL) {
			set_text(self, FILE_NAME, change->edited);
		}
		end_row(self);
	}
	return GB_OK;
}

static int write_files(table *self, const gb_drift *drift, gb_error *err)
{
	for (size_t i = 0; (self->sections & GB_DRIFT_REBUILDS) != 0 && i < drift->rebuilds.count;
	     i++) {
		GB_TRY(begin_row(self, "rebuilds", i, NULL, err));
		set_text(self, FILE_NAME, drift->rebuilds.items[i].file);
		set_number(self, WEIGHT, drift->rebuilds.items[i].weight);
		set_number(self, CHANGES, drift->rebuilds.items[i].changes);
		end_row(self);
	}
	for (size_t i = 0; (self->sections & GB_DRIFT_UNITS) != 0 && i < drift->units.count; i++) {
		GB_TRY(begin_row(self, "units", i, NULL, err));
		set_text(self, FILE_NAME, drift->units.items[i].file);
		set_number(self, WEIGHT, drift->units.items[i].weight);
		end_row(self);
	}
	return GB_OK;
}

static int write_trend(table *self, const gb_drift *drift, gb_error *err)
{
	for (size_t i = 0; i < drift->trend.count; i++) {
		const gb_drift_point *point = &drift->trend.items[i];

		GB_TRY(begin_row(self, "trend", i, point->commit, err));
		set_number(self, FILES, point->totals.files);
		set_number(self, SOURCES, point->totals.units);
		set_number(self, EDGES, point->totals.edges);
		set_number(self, CYCLES, point->totals.cycles);
		set_number(self, BYTES, point->totals.bytes);
		set_number(self, WEIGHT, point->weight);
		if (point->release != NULL) {
			set_text(self, RELEASE, point->release->tag.name);
			set_text(self, PLACEMENT, gb_placement_name(point->release->placement));
		}
		end_row(self);
	}
	return GB_OK;
}

static int write_jumps(table *self, const gb_drift *drift, gb_error *err)
{
	for (size_t i = 0; i < drift->jumps.count; i++) {
		const gb_jump *jump = &drift->jumps.items[i];

		GB_TRY(begin_row(self, "jumps", i, jump->commit, err));
		set_reach(self, &jump->reach);
		set_include(self, &jump->include);
		set_text(self, CHANGE, gb_jump_cause_name(jump->change));
		set_origin(self, &jump->include);
		end_row(self);
	}
	return GB_OK;
}

static int write_headers(table *self, const gb_drift *drift, gb_error *err)
{
	for (size_t i = 0; i < drift->headers.count; i++) {
		GB_TRY(begin_row(self, "headers", i, drift->headers.items[i].since, err));
		set_reach(self, &drift->headers.items[i].reach);
		end_row(self);
	}
	return GB_OK;
}

static void set_cure(table *self, const gb_cure *cure)
{
	if (cure->verdict != GB_CURE_UNKNOWN)
		set_text(self, CURE, gb_cure_name(cure->verdict));
	if (cure->verdict == GB_CURE_LEFT_ALONE)
		set_text(self, DOUBT, gb_trim_doubt_word(cure->removal.doubt));
	if (cure->verdict != GB_CURE_REMOVE)
		return;
	set_number(self, SAVES, (uint64_t)cure->removal.weight);
	set_number(self, ADDITIONS, cure->additions);
}

static int write_costly_edges(table *self, const gb_drift *drift, gb_error *err)
{
	for (size_t i = 0; i < drift->costly.count; i++) {
		const gb_costly_edge *costly = &drift->costly.items[i];

		GB_TRY(begin_row(self, "edges", i, costly->edge.commit, err));
		set_text(self, FILE_NAME, costly->edge.from);
		set_include(self, &costly->edge);
		set_number(self, SOURCES, costly->cost.units);
		set_number(self, BYTES, costly->cost.bytes);
		set_number(self, WEIGHT, costly->weight.bytes);
		set_cure(self, &costly->cure);
		end_row(self);
	}
	return GB_OK;
}

static int write_cycle(table *self, const gb_drift_cycle *cycle, size_t index, gb_error *err)
{
	for (size_t i = 0; i < cycle->loop.count; i++) {
		GB_TRY(begin_row(self, "cycles", index, cycle->loop.items[i].commit, err));
		set_text(self, FILE_NAME, cycle->loop.items[i].from);
		set_include(self, &cycle->loop.items[i]);
		set_text(self, CHANGE, i == 0 ? "closed" : "");
		set_number(self, FILES, cycle->files.count);
		end_row(self);
	}
	return GB_OK;
}

int gb_write_drift_csv(const gb_writer *writer, const gb_drift *drift, gb_drift_wanted wanted,
                       gb_error *err)
{
	table self = {.writer = writer, .sections = wanted.sections};
	int rc = GB_OK;

	for (size_t i = 0; i < COLUMN_COUNT; i++)
		set_text(&self, (column)i, columns[i].name);
	end_row(&self);
	if ((wanted.sections & GB_DRIFT_JUMPS) != 0)
		GB_STEP(write_jumps(&self, drift, err));
	if ((wanted.sections & GB_DRIFT_HEADERS) != 0)
		GB_STEP(write_headers(&self, drift, err));
	if ((wanted.sections & GB_DRIFT_EDGES) != 0)
		GB_STEP(write_costly_edges(&self, drift, err));
	for (size_t i = 0; (wanted.sections & GB_DRIFT_CYCLES) != 0 && i < drift->cycles.count; i++)
		GB_STEP(write_cycle(&self, &drift->cycles.items[i], i, err));
	if ((wanted.sections & GB_DRIFT_TREND) != 0)
		GB_STEP(write_trend(&self, drift, err));
	if ((wanted.sections & GB_DRIFT_STEPS) != 0)
		GB_STEP(write_steps(&self, drift, err));
	rc = write_files(&self, drift, err);
done:
	for (size_t i = 0; i < COLUMN_COUNT; i++)
		gb_buf_release(&self.cells[i]);
	return rc;
}
