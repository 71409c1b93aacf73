#include "commands/drift/output.h"

#include "output/commit.h"
#include "output/edge.h"
#include "output/json.h"
#include "util/text.h"

#include <inttypes.h>

enum {
	LONGEST_LOOP_SHOWN = 8
};

typedef struct page {
	const gb_writer *writer;
	const gb_drift *drift;
	size_t top;
	bool is_cut; /* some list has more than was shown */
	gb_error *err;
} page;

static void end_line(const page *self)
{
	gb_buf_putc(self->writer->out, '\n');
}

static void write_heading(page *self, const char *title, size_t shown, size_t total,
                          const char *legend)
{
	end_line(self);
	gb_write(self->writer, GB_STYLE_HEADING, "%s", title);
	if (shown < total)
		gb_write(self->writer, GB_STYLE_PLAIN, ", %zu of %s", shown, gb_format_count(total).text);
	if (legend != NULL)
		gb_write(self->writer, GB_STYLE_FAINT, " (%s)", legend);
	end_line(self);
	self->is_cut |= shown < total;
}

static int write_commit_line(const page *self, const char *before, gb_commit *commit)
{
	gb_write(self->writer, GB_STYLE_PLAIN, "%s", before);
	if (commit != NULL)
		GB_TRY(gb_write_commit(self->writer, commit, true, self->err));
	else
		gb_write(self->writer, GB_STYLE_NOTICE, "an unknown commit");
	end_line(self);
	return GB_OK;
}

static int write_summary(const page *self)
{
	const gb_drift *drift = self->drift;

	gb_write_line(self->writer, GB_STYLE_HEADING, "Drift over %s commit%s along first parents",
	              gb_format_count(drift->steps).text, gb_plural(drift->steps));
	GB_TRY(write_commit_line(self, "  from ", drift->line.items[0]));
	return write_commit_line(self, "  to   ", drift->tip);
}

static void write_point(const page *self, const gb_drift_point *point)
{
	const gb_drift_totals *totals = &point->totals;

	gb_write(self->writer, GB_STYLE_COMMIT, "  %s", gb_oid_short(&point->commit->id).text);
	gb_write(self->writer, GB_STYLE_PLAIN, " %s %8s %8s %9s %7s %10s",
	         gb_date_format(point->commit->details->author.date, GB_DATE_DAY).text,
	         gb_format_count(totals->files).text, gb_format_count(totals->units).text,
	         gb_format_count(totals->edges).text, gb_format_count(totals->cycles).text,
	         gb_format_bytes(totals->bytes).text);
	if (point->release != NULL)
		gb_write(self->writer, GB_STYLE_PLAIN, "  %s%s",
		         point->release->placement == GB_PLACED_EXACTLY ? "" : "near ",
		         point->release->tag.name);
	end_line(self);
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

static int write_trend(page *self)
{
	const size_t count = self->drift->trend.count;
	const size_t rows = GB_MIN(count, GB_MIN(self->top, count) * 2);
	bool *shown = gb_calloc(count, sizeof *shown);

	GB_TRY(GB_ALLOCATED(shown));
	shown[0] = shown[count - 1] = true;
	if (rows < count) {
		for (size_t row = 2 + choose_releases(shown, self->drift, rows - 2); row < rows; row++)
			split_widest_gap(shown, count);
	}
	write_heading(self, "Trend", rows, count,
	              "pulled in: the bytes that all translation units read");
	gb_write_line(self->writer, GB_STYLE_FAINT, "  %-19s %8s %8s %9s %7s %10s", "commit", "files",
	              "units", "edges", "cycles", "pulled in");
	for (size_t i = 0; i < count; i++) {
		if (shown[i] || rows == count)
			write_point(self, &self->drift->trend.items[i]);
	}
	free(shown);
	return GB_OK;
}

static void write_reach(const page *self, const gb_reach_change *reach)
{
	const int64_t growth = gb_reach_growth(reach);

	gb_write(self->writer, growth > 0 ? GB_STYLE_REMOVED : GB_STYLE_ADDED, "  %+5" PRId64, growth);
	gb_write(self->writer, GB_STYLE_PLAIN, " x %-5u %s", reach->sources, reach->file);
	gb_write_line(self->writer, GB_STYLE_FAINT, " (%u -> %u)", reach->before, reach->after);
}

static int write_jump(const page *self, const gb_jump *jump, size_t others)
{
	const gb_edge_words *words = gb_words_of(jump->include.kind);
	gb_commit *author = jump->include.commit != NULL ? jump->include.commit : jump->commit;

	write_reach(self, &jump->reach);
	gb_write(self->writer, GB_STYLE_PLAIN, "%16s", "");
	if (jump->change == GB_INCLUDE_ADDED)
		gb_write(self->writer, GB_STYLE_PLAIN, "began to %s", words->noun);
	else if (jump->change == GB_INCLUDE_REMOVED)
		gb_write(self->writer, GB_STYLE_PLAIN, "stopped %s", words->doing);
	else
		gb_write(self->writer, GB_STYLE_PLAIN, "through its %s of", words->noun);
	gb_write(self->writer, GB_STYLE_PLAIN, " %s%s", jump->include.to,
	         gb_guess_remark(&jump->include));
	gb_write_line(self->writer, GB_STYLE_FAINT, " (line %u%s)", jump->include.line,
	              jump->include.conditional ? ", conditional" : "");
	GB_TRY(write_commit_line(self, "                ", author));
	if (author != jump->commit)
		gb_write_line(self->writer, GB_STYLE_FAINT, "%16smerged in %s", "",
		              gb_oid_short(&jump->commit->id).text);
	if (others > 0)
		gb_write_line(self->writer, GB_STYLE_FAINT, "%16sand %zu more file%s in this commit", "",
		              others, gb_plural(others));
	return GB_OK;
}

static bool moves(const gb_reach_change *reach, bool grows)
{
	return grows ? reach->after > reach->before : reach->after < reach->before;
}

/* Savings get half the room. */
static size_t room(const page *self, bool grows, size_t total)
{
	return GB_MIN(total, grows ? self->top : self->top - self->top / 2);
}

/* One jump stands for each commit, or one wide commit would fill the list. */
static int write_jumps(page *self, bool grows)
{
	const gb_jump *jumps = self->drift->jumps.items;
	const size_t count = self->drift->jumps.count;
	size_t *of_commit = gb_calloc(self->drift->line.count, sizeof *of_commit);
	size_t commits = 0;
	size_t left;
	int rc = GB_OK;

	GB_TRY(GB_ALLOCATED(of_commit));
	for (size_t i = 0; i < count; i++)
		commits += moves(&jumps[i].reach, grows) && of_commit[jumps[i].position]++ == 0;
	left = room(self, grows, commits);
	if (commits > 0)
		write_heading(self, grows ? "Costliest jumps" : "Largest savings", left, commits,
		              grows ? "files gained x translation units that reach the file" : NULL);
	else if (grows)
		write_heading(self, "No jumps", 0, 0,
		              "no edit of a file's includes made it reach more files");
	for (size_t i = 0; left > 0; i++) {
		const gb_jump *jump = &jumps[grows ? i : count - 1 - i];

		if (!moves(&jump->reach, grows) || of_commit[jump->position] == 0)
			continue;
		GB_STEP(write_jump(self, jump, of_commit[jump->position] - 1));
		of_commit[jump->position] = 0;
		left--;
	}
done:
	free(of_commit);
	return rc;
}

static void write_headers(page *self, bool grows)
{
	const gb_drifted_header *headers = self->drift->headers.items;
	const size_t count = self->drift->headers.count;
	size_t total = 0;

	for (size_t i = 0; i < count; i++)
		total += moves(&headers[i].reach, grows);
	if (total == 0)
		return;
	write_heading(self, grows ? "Headers that grew" : "Headers that shrank",
	              room(self, grows, total), total,
	              grows ? "files gained since the start or since it was added x units" : NULL);
	for (size_t i = 0; i < room(self, grows, total); i++)
		write_reach(self, &headers[grows ? i : count - 1 - i].reach);
}

static int write_costly_edges(page *self)
{
	const size_t total = self->drift->costly.count;

	if (total > 0)
		write_heading(self, "Costliest includes now", room(self, true, total), total,
		              "bytes that translation units read only through them");
	for (size_t i = 0; i < room(self, true, total); i++) {
		const gb_costly_edge *costly = &self->drift->costly.items[i];

		gb_write_line(self->writer, GB_STYLE_PLAIN, "  %13s %s:%u -> %s%s",
		              gb_format_bytes(costly->cost.bytes).text, costly->edge.from,
		              costly->edge.line, costly->edge.to, gb_edge_marks(&costly->edge).text);
		gb_write(self->writer, GB_STYLE_FAINT, "  %7s unit%-2s ",
		         gb_format_count(costly->cost.units).text, gb_plural(costly->cost.units));
		GB_TRY(write_commit_line(self, "", costly->edge.commit));
	}
	return GB_OK;
}

static int write_cycle(const page *self, const gb_drift_cycle *cycle)
{
	const gb_dependencies *loop = &cycle->loop;

	gb_write(self->writer, GB_STYLE_PLAIN, "  %s files, %s",
	         gb_format_count(cycle->files.count).text,
	         loop->count < cycle->files.count ? "oldest loop " : "");
	GB_TRY(write_commit_line(self, "closed by ", loop->items[0].commit));
	for (size_t i = 0; i < GB_MIN(loop->count, (size_t)LONGEST_LOOP_SHOWN); i++)
		gb_write_line(self->writer, GB_STYLE_PLAIN, "    %s:%u -> %s%s", loop->items[i].from,
		              loop->items[i].line, loop->items[i].to, gb_edge_marks(&loop->items[i]).text);
	if (loop->count > LONGEST_LOOP_SHOWN)
		gb_write_line(self->writer, GB_STYLE_FAINT, "    and back through %s more",
		              gb_format_count(loop->count - LONGEST_LOOP_SHOWN).text);
	return GB_OK;
}

static int write_cycles(page *self)
{
	const size_t total = self->drift->cycles.count;

	write_heading(self, total > 0 ? "Cycles now" : "No cycles now", room(self, true, total), total,
	              NULL);
	for (size_t i = 0; i < room(self, true, total); i++)
		GB_TRY(write_cycle(self, &self->drift->cycles.items[i]));
	return GB_OK;
}

static void write_footnotes(const page *self)
{
	const gb_strings *unread = &self->drift->unread;

	if (unread->count > 0 || self->is_cut)
		end_line(self);
	if (unread->count > 0)
		gb_write_line(self->writer, GB_STYLE_NOTICE,
		              "Not counted: the includes of %s unread file%s, such as %s",
		              gb_format_count(unread->count).text, gb_plural(unread->count),
		              unread->items[0]);
	if (self->is_cut)
		gb_write_line(self->writer, GB_STYLE_FAINT,
		              "--top N shows more; --format json and csv have all.");
}

int gb_write_drift_text(const gb_writer *writer, const gb_drift *drift, gb_drift_view view,
                        gb_error *err)
{
	page self = {.writer = writer, .drift = drift, .top = view.top, .err = err};

	GB_TRY(write_summary(&self));
	if (!gb_drift_has_files(drift)) {
		write_heading(&self, "No C or C++ files to measure", 0, 0,
		              "is this the right branch and path?");
		return GB_OK;
	}
	if ((view.sections & GB_DRIFT_TREND) != 0)
		GB_TRY(write_trend(&self));
	if ((view.sections & GB_DRIFT_JUMPS) != 0) {
		GB_TRY(write_jumps(&self, true));
		GB_TRY(write_jumps(&self, false));
	}
	if ((view.sections & GB_DRIFT_HEADERS) != 0) {
		write_headers(&self, true);
		write_headers(&self, false);
	}
	if ((view.sections & GB_DRIFT_EDGES) != 0)
		GB_TRY(write_costly_edges(&self));
	if ((view.sections & GB_DRIFT_CYCLES) != 0)
		GB_TRY(write_cycles(&self));
	write_footnotes(&self);
	return GB_OK;
}

static json_t *add_list(gb_json *json, const char *key)
{
	return gb_json_set(json, json->root, key, json_array());
}

static void set_count(gb_json *json, json_t *object, const char *key, uint64_t count)
{
	gb_json_set(json, object, key, gb_json_count(count));
}

static void set_reach(gb_json *json, json_t *object, const gb_reach_change *reach)
{
	gb_json_set(json, object, "file", gb_json_text(reach->file));
	set_count(json, object, "before", reach->before);
	set_count(json, object, "after", reach->after);
	set_count(json, object, "sources", reach->sources);
}

static void add_trend(gb_json *json, const gb_drift *drift)
{
	json_t *list = add_list(json, "trend");

	for (size_t i = 0; i < drift->trend.count; i++) {
		const gb_drift_point *point = &drift->trend.items[i];
		json_t *object = gb_json_append(json, list, json_object());

		gb_json_set(json, object, "commit", gb_json_commit(json, point->commit));
		set_count(json, object, "files", point->totals.files);
		set_count(json, object, "sources", point->totals.units);
		set_count(json, object, "edges", point->totals.edges);
		set_count(json, object, "cycles", point->totals.cycles);
		set_count(json, object, "bytes", point->totals.bytes);
		if (point->release == NULL)
			continue;
		gb_json_set(json, object, "release", gb_json_text(point->release->tag.name));
		gb_json_set(json, object, "placement",
		            gb_json_text(gb_placement_name(point->release->placement)));
	}
}

static void add_jumps(gb_json *json, const gb_drift *drift)
{
	json_t *list = add_list(json, "jumps");

	for (size_t i = 0; i < drift->jumps.count; i++) {
		const gb_jump *jump = &drift->jumps.items[i];
		json_t *object = gb_json_append(json, list, json_object());

		gb_json_set(json, object, "commit", gb_json_commit(json, jump->commit));
		set_reach(json, object, &jump->reach);
		gb_json_set(json, object, "cost", json_integer(gb_reach_cost(&jump->reach)));
		gb_json_set(json, object, "include", gb_json_edge(json, &jump->include));
		gb_json_set(json, object, "change", gb_json_text(gb_jump_cause_name(jump->change)));
	}
}

static void add_headers(gb_json *json, const gb_drift *drift)
{
	json_t *list = add_list(json, "headers");

	for (size_t i = 0; i < drift->headers.count; i++) {
		json_t *object = gb_json_append(json, list, json_object());

		set_reach(json, object, &drift->headers.items[i].reach);
		gb_json_set(json, object, "since", gb_json_commit(json, drift->headers.items[i].since));
	}
}

static void add_costly_edges(gb_json *json, const gb_drift *drift)
{
	json_t *list = add_list(json, "edges");

	for (size_t i = 0; i < drift->costly.count; i++) {
		const gb_costly_edge *costly = &drift->costly.items[i];
		json_t *object = gb_json_append(json, list, gb_json_edge(json, &costly->edge));

		set_count(json, object, "bytes", costly->cost.bytes);
		set_count(json, object, "sources", costly->cost.units);
	}
}

static void add_cycles(gb_json *json, const gb_drift *drift)
{
	json_t *list = add_list(json, "cycles");

	for (size_t i = 0; i < drift->cycles.count; i++) {
		const gb_drift_cycle *cycle = &drift->cycles.items[i];
		json_t *object = gb_json_append(json, list, json_object());

		gb_json_set(json, object, "commit", gb_json_commit(json, cycle->loop.items[0].commit));
		gb_json_set(json, object, "files", gb_json_texts(json, &cycle->files));
		gb_json_set(json, object, "loop",
		            gb_json_edges(json, cycle->loop.items, cycle->loop.count));
	}
}

int gb_write_drift_json(const gb_writer *writer, const gb_drift *drift, gb_drift_view view,
                        gb_error *err)
{
	gb_json json;

	gb_json_start(&json, writer);
	gb_json_set(&json, json.root, "base", gb_json_commit(&json, gb_drift_base(drift)));
	gb_json_set(&json, json.root, "tip", gb_json_commit(&json, drift->tip));
	if ((view.sections & GB_DRIFT_TREND) != 0)
		add_trend(&json, drift);
	if ((view.sections & GB_DRIFT_JUMPS) != 0)
		add_jumps(&json, drift);
	if ((view.sections & GB_DRIFT_HEADERS) != 0)
		add_headers(&json, drift);
	if ((view.sections & GB_DRIFT_EDGES) != 0)
		add_costly_edges(&json, drift);
	if ((view.sections & GB_DRIFT_CYCLES) != 0)
		add_cycles(&json, drift);
	gb_json_set(&json, json.root, "unknown", gb_json_texts(&json, &drift->unread));
	return gb_json_finish(&json, err);
}

int gb_drift_note_doubts(gb_doubts *doubts, const gb_drift *drift, const gb_pathspec *paths)
{
	gb_ids starts = {0};
	int rc;

	for (uint32_t node = 0; node < gb_graph_size(drift->graph); node++) {
		if (gb_pathspec_matches(paths, gb_graph_name(drift->graph, node)))
			GB_STEP(GB_PUSH(&starts, node));
	}
	GB_STEP(gb_doubts_note_reach(doubts, drift->graph, &starts, drift->tip));
	for (size_t i = 0; i < drift->jumps.count; i++) {
		const gb_jump *jump = &drift->jumps.items[i];

		if (jump->include.guessed)
			GB_STEP(gb_doubts_note(
			    doubts, &jump->include, 1,
			    jump->change == GB_INCLUDE_REMOVED ? gb_first_parent(jump->commit) : jump->commit));
	}
done:
	GB_RELEASE(&starts);
	return rc;
}
