#include "commands/drift/output.h"

#include "commands/drift/cures.h"
#include "output/edge.h"
#include "output/weight.h"
#include "util/text.h"

#include <inttypes.h>
#include <stdio.h>

enum {
	FIGURE_WIDTH = 8,
	SHARE_WIDTH = 6,
	DETAIL_INDENT = 12,
	LONGEST_LOOP_SHOWN = 8,

	/* The summary has so many for the steps and the costly includes together. */
	SHARED_LINES = 21,
	LINES_OF_SAVINGS = 5,
	UNWEIGHED_WIDTH = 40 /* of the two names that the summary has room for */
};

typedef struct page {
	gb_document doc;
	const gb_drift *drift;
	gb_drift_wanted wanted;
	uint64_t total; /* the weight at the end */
	bool has_cure;  /* an include that can go was shown */
} page;

/* In brief, the lesser lists have `brief` entries. */
static size_t room(const page *self, size_t brief, size_t total)
{
	return GB_MIN(total, self->wanted.is_brief ? brief : self->wanted.top);
}

/* The summary cuts what makes the last line too wide; with --top or --section all is whole. */
static void fit(page *self)
{
	if (self->wanted.is_brief)
		gb_doc_fit(&self->doc);
}

static void add_heading(page *self, const char *title, size_t shown, size_t total,
                        const char *legend)
{
	gb_doc_heading(&self->doc, 2, "%s", title);
	if (shown < total)
		gb_doc_add(&self->doc, GB_STYLE_PLAIN, ", %zu of %zu", shown, total);
	if (legend != NULL)
		gb_doc_add(&self->doc, GB_STYLE_FAINT, " (%s)", legend);
}

static void add_right(gb_document *doc, size_t width, gb_style style, const char *text)
{
	gb_doc_pad(doc, width - GB_MIN(gb_text_width(text), width));
	gb_doc_add(doc, style, "%s", text);
}

static void begin_entry(page *self, gb_style style, const char *figure)
{
	gb_doc_begin(&self->doc, (gb_block){.kind = GB_BLOCK_ITEM, .level = 2});
	add_right(&self->doc, FIGURE_WIDTH, style, figure);
	gb_doc_pad(&self->doc, 2);
}

static void begin_detail(page *self)
{
	gb_doc_begin(&self->doc, (gb_block){.kind = GB_BLOCK_ITEM, .level = DETAIL_INDENT});
}

static void add_share(page *self, int64_t weight)
{
	add_right(&self->doc, SHARE_WIDTH, GB_STYLE_FAINT, gb_format_share(weight, self->total).text);
	gb_doc_pad(&self->doc, 2);
}

static void add_commit(page *self, gb_commit *commit, gb_commit *merge)
{
	if (commit == NULL)
		gb_doc_add(&self->doc, GB_STYLE_NOTICE, "an unknown commit");
	else
		gb_doc_commit(&self->doc, commit, merge,
		              GB_COMMIT_IN_FULL | (self->wanted.is_brief ? GB_COMMIT_BRIEF : 0U));
	fit(self);
}

static uint64_t mean_of(const gb_drift_point *point)
{
	return point->weighed > 0 ? point->weight / point->weighed : 0;
}

static void add_verdict(page *self)
{
	const gb_drift *drift = self->drift;
	const gb_drift_point *first = &drift->trend.items[drift->baseline];
	const gb_drift_point *last = &drift->trend.items[drift->trend.count - 1];
	const char *unit = drift->weighs_headers ? "header" : "unit";
	gb_document *doc = &self->doc;

	if (drift->length == 0)
		gb_doc_paragraph(doc, GB_STYLE_HEADING, "The range holds no commit, so the weight ");
	else if (drift->is_last_year)
		gb_doc_paragraph(doc, GB_STYLE_HEADING, "In the year to %s, the weight ",
		                 gb_commit_date(last->commit, GB_DATE_DAY).text);
	else
		gb_doc_paragraph(doc, GB_STYLE_HEADING, "From %s to %s, the weight ",
		                 gb_commit_date(first->commit, GB_DATE_DAY).text,
		                 gb_commit_date(last->commit, GB_DATE_DAY).text);
	gb_doc_weight_move(doc, first->weight, last->weight);
	gb_doc_add(doc, GB_STYLE_PLAIN, ".");
	gb_doc_paragraph(doc, GB_STYLE_PLAIN, "The mean weight of a %s ", unit);
	gb_doc_weight_move(doc, mean_of(first), mean_of(last));
	gb_doc_add(doc, GB_STYLE_PLAIN, "; %zu %s%s", (size_t)last->weighed, unit,
	           gb_plural(last->weighed));
	if (first->weighed != last->weighed)
		gb_doc_add(doc, GB_STYLE_PLAIN, ", %zu before", (size_t)first->weighed);
	gb_doc_add(doc, GB_STYLE_PLAIN, ".");
	if (drift->line.items[0]->boundary)
		gb_doc_paragraph(
		    doc, GB_STYLE_NOTICE,
		    "What came before the shallow boundary %s is unknown; run `git fetch --unshallow`.",
		    gb_oid_short(&drift->line.items[0]->id).text);
	if (drift->weighs_headers)
		gb_doc_paragraph(
		    doc, GB_STYLE_NOTICE,
		    "These paths hold no translation unit, so each header is weighed by itself.");
	else if (last->weighed == 0)
		gb_doc_paragraph(
		    doc, GB_STYLE_NOTICE,
		    "There is no translation unit; `drift -- FOLDER` weighs a folder's headers.");
}

static void add_existing(page *self, const gb_weight_change *change)
{
	const char *unit = self->drift->weighs_headers ? "header" : "unit";
	const bool rose = gb_weight_growth(change) > 0;
	const uint32_t others = rose ? change->units_added : change->units_removed;

	gb_doc_item(&self->doc, DETAIL_INDENT, GB_STYLE_PLAIN, "%s on existing %ss",
	            change->existing == gb_weight_growth(change) ? "all"
	            : change->existing == 0                      ? "none"
	                                    : gb_format_growth(change->existing).text,
	            unit);
	if (others > 0)
		gb_doc_add(&self->doc, GB_STYLE_PLAIN, ", %zu %s%s %s", (size_t)others, unit,
		           gb_plural(others), rose ? "added" : "deleted");
}

static bool cause_needs_own_line(const page *self, const gb_weight_change *change)
{
	page trial = {.doc = {.writer = self->doc.writer}, .drift = self->drift};
	bool is_wide;

	add_existing(&trial, change);
	gb_doc_weight_cause(&trial.doc, change);
	is_wide = gb_doc_excess(&trial.doc) > 0;
	gb_doc_discard(&trial.doc);
	return self->wanted.is_brief && is_wide;
}

/* A merge stands back behind the commit of its branch that did most. */
static void add_step(page *self, const gb_step *step)
{
	const gb_weight_change *change = &step->change;
	const int64_t growth = gb_weight_growth(change);
	gb_commit *author = change->include.commit != NULL ? change->include.commit : step->commit;
	const bool did_most = imaxabs(change->explained) > imaxabs(growth) / 2;
	const bool is_wrapped = cause_needs_own_line(self, change);

	begin_entry(self, growth > 0 ? GB_STYLE_REMOVED : GB_STYLE_ADDED,
	            gb_format_growth(growth).text);
	add_share(self, growth);
	add_commit(self, did_most ? author : step->commit, step->commit);
	add_existing(self, change);
	if (is_wrapped)
		begin_detail(self);
	gb_doc_weight_cause(&self->doc, change);
	fit(self);
	if (!did_most && author != step->commit) {
		if (self->wanted.is_brief) {
			gb_doc_item(&self->doc, DETAIL_INDENT, GB_STYLE_PLAIN, "that was ");
			add_commit(self, author, NULL);
		} else {
			gb_doc_credit(&self->doc, author);
		}
	}
	if (gb_weight_is_doubtful(change)) {
		begin_detail(self);
		gb_doc_weight_doubts(&self->doc, change);
		fit(self);
	}
}

/* In brief the lines are counted, and taken from *lines. */
static size_t room_for_steps(const page *self, const gb_step *first, ptrdiff_t stride, size_t total,
                             size_t *lines)
{
	size_t shown = 0;

	if (!self->wanted.is_brief)
		return GB_MIN(total, self->wanted.top);
	for (; shown < GB_MIN(total, self->wanted.top); shown++) {
		page trial = {
		    .doc = {.writer = self->doc.writer}, .drift = self->drift, .wanted = self->wanted};
		size_t used;

		add_step(&trial, &first[stride * (ptrdiff_t)shown]);
		used = trial.doc.blocks.count;
		gb_doc_discard(&trial.doc);
		if (used > *lines)
			break;
		*lines -= used;
	}
	return shown;
}

static void add_steps(page *self, size_t lines)
{
	const gb_drift *drift = self->drift;
	const size_t count = drift->steps.count;
	const char *scope = drift->is_last_year ? "of all time; shares are of the weight now"
	                                        : "shares are of the weight at the end";
	size_t spare = LINES_OF_SAVINGS;
	size_t savings = 0;
	size_t rises;
	size_t shown;

	GB_BISECT(rises, count, gb_weight_growth(&drift->steps.items[rises].change) > 0);
	if (rises < count)
		savings = room_for_steps(self, &drift->steps.items[count - 1], -1, count - rises, &spare);
	lines -= LINES_OF_SAVINGS - spare;
	shown = room_for_steps(self, drift->steps.items, 1, rises, &lines);
	add_heading(self, rises > 0 ? "Commits that added most" : "No commit added weight", shown,
	            rises, rises > 0 ? scope : NULL);
	for (size_t i = 0; i < shown; i++)
		add_step(self, &drift->steps.items[i]);
	if (rises < count)
		add_heading(self, "Commits that saved most", savings, count - rises,
		            rises > 0 ? NULL : scope);
	for (size_t i = 0; i < savings; i++)
		add_step(self, &drift->steps.items[count - 1 - i]);
}

static void add_cure(page *self, const gb_costly_edge *first, const gb_costly_edge *best)
{
	const bool can_go = best->cure.verdict == GB_CURE_REMOVE;

	begin_detail(self);
	if (first->next != SIZE_MAX)
		gb_doc_add(&self->doc, GB_STYLE_PLAIN, "`%s:%u` ", best->edge.from, best->edge.line);
	gb_doc_add(&self->doc, can_go ? GB_STYLE_ADDED : GB_STYLE_PLAIN,
	           "%s: ", can_go ? "can go" : "left alone");
	gb_doc_cure_detail(&self->doc, &best->cure);
	fit(self);
	self->has_cure |= can_go;
}

static void add_chain(page *self, const gb_costly_edge *first)
{
	const gb_costly_edge *costly = self->drift->costly.items;
	const gb_costly_edge *best = gb_best_cure(self->drift, first);
	gb_document *doc = &self->doc;

	begin_entry(self, GB_STYLE_PLAIN, gb_format_bytes(first->weight.bytes).text);
	add_share(self, (int64_t)first->weight.bytes);
	gb_doc_add(doc, GB_STYLE_PLAIN, "`%s:%u`", first->edge.from, first->edge.line);
	for (size_t hop = 0, i = (size_t)(first - costly); i != SIZE_MAX; i = costly[i].next, hop++) {
		const gb_dependency *edge = &costly[i].edge;

		if (costly[i].next == SIZE_MAX)
			gb_doc_add(doc, GB_STYLE_PLAIN, " -> `%s`%s", edge->to, gb_edge_marks(edge).text);
		else if (hop == 0 || !self->wanted.is_brief)
			gb_doc_add(doc, GB_STYLE_PLAIN, " -> `%s:%u`%s", edge->to,
			           costly[costly[i].next].edge.line, gb_edge_marks(edge).text);
		else if (hop == 1)
			gb_doc_add(doc, GB_STYLE_FAINT, " -> ...");
	}
	fit(self);
	gb_doc_item(doc, DETAIL_INDENT, GB_STYLE_PLAIN, "%sin %zu unit%s, since ",
	            best->cure.verdict == GB_CURE_USED ? "used; " : "", (size_t)first->weight.units,
	            gb_plural(first->weight.units));
	if (first->since == NULL && self->drift->stops_at_base)
		gb_doc_add(doc, GB_STYLE_PLAIN, "before this range");
	else
		add_commit(self, first->since, NULL);
	if (best->cure.verdict > GB_CURE_USED)
		add_cure(self, first, best);
}

static void add_costly_edges(page *self)
{
	const gb_costly_edge *costly = self->drift->costly.items;
	size_t total = 0;
	size_t left;

	for (size_t i = 0; i < self->drift->costly.count; i++)
		total += gb_costly_edge_is_entry(&costly[i]);
	left = room(self, GB_DRIFT_BRIEF_ENTRIES, total);
	if (total > 0)
		add_heading(self, "Costliest includes now", left, total,
		            "weight that comes only through each");
	for (size_t i = 0; left > 0; i++) {
		if (!gb_costly_edge_is_entry(&costly[i]))
			continue;
		add_chain(self, &costly[i]);
		left--;
	}
}

static size_t lines_of_costly_edges(const gb_drift *drift)
{
	size_t lines = 0;

	for (size_t i = 0, entries = 0; i < drift->costly.count && entries < GB_DRIFT_BRIEF_ENTRIES;
	     i++) {
		if (!gb_costly_edge_is_entry(&drift->costly.items[i]))
			continue;
		entries++;
		lines += gb_best_cure(drift, &drift->costly.items[i])->cure.verdict > GB_CURE_USED ? 3 : 2;
	}
	return lines;
}

static void add_rebuilds(page *self)
{
	const gb_rebuild *rebuilds = self->drift->rebuilds.items;
	size_t total;

	GB_BISECT(total, self->drift->rebuilds.count, rebuilds[total].weight > 0);
	if (total > 0)
		add_heading(self, "Costliest headers to change", room(self, GB_DRIFT_BRIEF_ENTRIES, total),
		            total, "weight that their changes had recompiled");
	for (size_t i = 0; i < room(self, GB_DRIFT_BRIEF_ENTRIES, total); i++) {
		begin_entry(self, GB_STYLE_PLAIN, gb_format_bytes(rebuilds[i].weight).text);
		gb_doc_add(&self->doc, GB_STYLE_PLAIN, "`%s`, in %zu change%s", rebuilds[i].file,
		           (size_t)rebuilds[i].changes, gb_plural(rebuilds[i].changes));
		fit(self);
	}
}

static void add_units(page *self)
{
	const gb_unit_weight *units = self->drift->units.items;
	const size_t total = self->drift->units.count;

	if (total > 0)
		add_heading(self, self->drift->weighs_headers ? "Heaviest headers" : "Heaviest units",
		            room(self, GB_DRIFT_BRIEF_ENTRIES, total), total, NULL);
	for (size_t i = 0; i < room(self, GB_DRIFT_BRIEF_ENTRIES, total); i++) {
		begin_entry(self, GB_STYLE_PLAIN, gb_format_bytes(units[i].weight).text);
		gb_doc_add(&self->doc, GB_STYLE_PLAIN, "`%s`", units[i].file);
	}
}

static void add_row(gb_document *doc, gb_style style, const char *const cells[static 5])
{
	for (size_t i = 0; i < 5; i++)
		add_right(doc, 9, style, cells[i]);
}

static void add_point(gb_document *doc, const gb_drift_point *point)
{
	gb_doc_item(doc, 2, GB_STYLE_COMMIT, "%s", gb_oid_short(&point->commit->id).text);
	gb_doc_add(doc, GB_STYLE_PLAIN, " %s", gb_commit_date(point->commit, GB_DATE_DAY).text);
	add_row(doc, GB_STYLE_PLAIN,
	        (const char *const[]){gb_format_count(point->totals.files).text,
	                              gb_format_count(point->totals.units).text,
	                              gb_format_count(point->totals.edges).text,
	                              gb_format_count(point->totals.cycles).text,
	                              gb_format_bytes(point->weight).text});
	if (point->release != NULL)
		gb_doc_add(doc, GB_STYLE_PLAIN, "  %s%s",
		           point->release->placement == GB_PLACED_EXACTLY ? "" : "near ",
		           point->release->tag.name);
}

/* Marks all the releases between the ends, or `most` of them evenly spread; returns how many. */
static size_t choose_releases(bool *shown, const gb_drift *drift, size_t most)
{
	size_t total = 0;
	size_t seen = 0;
	size_t chosen = 0;

	for (size_t i = 1; i + 1 < drift->trend.count; i++)
		total += drift->trend.items[i].release != NULL;
	for (size_t i = 1; i + 1 < drift->trend.count; i++) {
		if (drift->trend.items[i].release == NULL)
			continue;
		shown[i] = total <= most || ++seen * (most + 1) >= (chosen + 1) * (total + 1);
		chosen += shown[i];
	}
	return chosen;
}

static void split_widest_gap(bool *shown, size_t count)
{
	size_t widest = 0;
	size_t middle = 0;

	for (size_t previous = 0, i = 1; i < count; i++) {
		if (!shown[i])
			continue;
		if (i - previous > widest) {
			widest = i - previous;
			middle = previous + widest / 2;
		}
		previous = i;
	}
	shown[middle] = true;
}

static int add_trend(page *self)
{
	const size_t count = self->drift->trend.count;
	const size_t rows = GB_MIN(count, GB_MIN(self->wanted.top, count) * 2);
	bool *shown = gb_calloc(count, sizeof *shown);

	GB_TRY(GB_ALLOCATED(shown));
	shown[0] = shown[count - 1] = true;
	if (rows < count) {
		for (size_t row = 2 + choose_releases(shown, self->drift, rows - 2); row < rows; row++)
			split_widest_gap(shown, count);
	}
	add_heading(self, "Trend", rows, count, NULL);
	gb_doc_item(&self->doc, 2, GB_STYLE_FAINT, "commit   date      ");
	add_row(&self->doc, GB_STYLE_FAINT,
	        (const char *const[]){"files", "units", "edges", "cycles", "weight"});
	for (size_t i = 0; i < count; i++) {
		if (shown[i] || rows == count)
			add_point(&self->doc, &self->drift->trend.items[i]);
	}
	free(shown);
	return GB_OK;
}

static void add_headers(page *self, bool grew)
{
	const gb_drifted_header *headers = self->drift->headers.items;
	const size_t count = self->drift->headers.count;
	size_t total;

	GB_BISECT(total, count, gb_reach_growth(&headers[total].reach) > 0);
	total = grew ? total : count - total;
	if (total > 0)
		add_heading(self, grew ? "Headers that reach more files" : "Headers that reach fewer files",
		            room(self, GB_DRIFT_BRIEF_ENTRIES, total), total,
		            grew ? "than at the start, or when they were added" : NULL);
	for (size_t i = 0; i < room(self, GB_DRIFT_BRIEF_ENTRIES, total); i++) {
		const gb_reach_change *reach = &headers[grew ? i : count - 1 - i].reach;
		gb_number_text growth;

		snprintf(growth.text, sizeof growth.text, "%+" PRId64, gb_reach_growth(reach));
		begin_entry(self, grew ? GB_STYLE_REMOVED : GB_STYLE_ADDED, growth.text);
		gb_doc_add(&self->doc, GB_STYLE_PLAIN, "`%s`", reach->file);
		gb_doc_add(&self->doc, GB_STYLE_FAINT, " (%u -> %u, in %zu unit%s)", reach->before,
		           reach->after, (size_t)reach->sources, gb_plural(reach->sources));
	}
}

static void add_cycle(page *self, const gb_drift_cycle *cycle)
{
	const gb_dependencies *loop = &cycle->loop;
	const size_t shown =
	    self->wanted.is_brief ? 1 : GB_MIN(loop->count, (size_t)LONGEST_LOOP_SHOWN);

	gb_doc_item(&self->doc, 2, GB_STYLE_PLAIN, "%zu files, %sclosed by ", cycle->files.count,
	            loop->count < cycle->files.count ? "oldest loop " : "");
	add_commit(self, loop->items[0].commit, NULL);
	for (size_t i = 0; i < shown; i++)
		gb_doc_item(&self->doc, 4, GB_STYLE_PLAIN, "`%s:%u` -> `%s`%s", loop->items[i].from,
		            loop->items[i].line, loop->items[i].to, gb_edge_marks(&loop->items[i]).text);
	if (shown < loop->count)
		gb_doc_add(&self->doc, GB_STYLE_FAINT, ", and back through %zu more", loop->count - shown);
	fit(self);
}

static void add_cycles(page *self)
{
	const size_t total = self->drift->cycles.count;
	const size_t now = (size_t)self->drift->trend.items[self->drift->trend.count - 1].totals.cycles;

	if (now == 0)
		add_heading(self, "No cycles now", 0, 0, NULL);
	else if (self->drift->stops_at_base)
		add_heading(self,
		            total > 0 ? "Cycles closed in this range" : "No cycle was closed in this range",
		            room(self, 1, total), total, NULL);
	else
		add_heading(self, "Cycles now", room(self, 1, total), total, NULL);
	if (total < now)
		gb_doc_add(&self->doc, GB_STYLE_FAINT, " (%zu older; --section cycles lists all)",
		           now - total);
	for (size_t i = 0; i < room(self, 1, total); i++)
		add_cycle(self, &self->drift->cycles.items[i]);
}

static size_t room_for_unweighed(const page *self)
{
	const gb_strings *names = &self->drift->unweighed;
	const bool has_room =
	    names->count > 1 &&
	    gb_text_width(names->items[0]) + gb_text_width(names->items[1]) <= UNWEIGHED_WIDTH;

	return room(self, has_room ? 2 : 1, names->count);
}

static void add_footnotes(page *self)
{
	const gb_drift *drift = self->drift;
	gb_document *doc = &self->doc;

	gb_doc_gap(doc);
	gb_doc_paragraph(doc, GB_STYLE_FAINT, "Weight is the preprocessed bytes, estimated for %s.",
	                 drift->toolchain);
	if (drift->unweighed.count > 0) {
		gb_doc_paragraph(doc, GB_STYLE_NOTICE, "Unweighed: ");
		gb_doc_some_names(doc, &drift->unweighed, room_for_unweighed(self));
		gb_doc_add(doc, GB_STYLE_NOTICE, "; see `graphblame help calibrate`.");
		fit(self);
	}
	if (drift->unread.count > 0) {
		gb_doc_paragraph(
		    doc, GB_STYLE_NOTICE, "Not counted: the includes of %zu unread file%s, such as `%s`",
		    drift->unread.count, gb_plural(drift->unread.count), drift->unread.items[0]);
		fit(self);
	}
	if (self->wanted.is_brief)
		gb_doc_paragraph(doc, GB_STYLE_FAINT,
		                 "--top N and --section show more; --since DATE picks recent commits%s.",
		                 self->has_cure ? "; trim gives the patch" : "");
}

int gb_write_drift_text(const gb_writer *writer, const gb_drift *drift, gb_drift_wanted wanted,
                        gb_error *err)
{
	const unsigned sections = wanted.sections;
	page self = {.doc = {.writer = writer, .format = GB_AS_TEXT},
	             .drift = drift,
	             .wanted = wanted,
	             .total = drift->trend.items[drift->trend.count - 1].weight};
	int rc = GB_OK;

	if (!gb_drift_has_files(drift)) {
		gb_doc_paragraph(&self.doc, GB_STYLE_NOTICE,
		                 "No C or C++ files to measure; is this the right branch and path?");
		return gb_doc_finish(&self.doc, rc, err);
	}
	add_verdict(&self);
	if ((sections & GB_DRIFT_STEPS) != 0)
		add_steps(&self, SHARED_LINES - lines_of_costly_edges(drift));
	if ((sections & GB_DRIFT_EDGES) != 0)
		add_costly_edges(&self);
	if ((sections & GB_DRIFT_REBUILDS) != 0)
		add_rebuilds(&self);
	if ((sections & GB_DRIFT_UNITS) != 0)
		add_units(&self);
	if ((sections & GB_DRIFT_HEADERS) != 0) {
		add_headers(&self, true);
		add_headers(&self, false);
	}
	if ((sections & GB_DRIFT_CYCLES) != 0)
		add_cycles(&self);
	if ((sections & GB_DRIFT_TREND) != 0)
		rc = add_trend(&self);
	add_footnotes(&self);
	return gb_doc_finish(&self.doc, rc, err);
}
