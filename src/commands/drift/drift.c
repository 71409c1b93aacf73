#include "commands/drift/drift.h"

#include "commands/drift/costly.h"
#include "commands/drift/cures.h"
#include "commands/drift/jumps.h"
#include "commands/drift/survey.h"
#include "history/weight.h"
#include "source/sources.h"
#include "util/portable.h"
#include "util/runtime.h"

#include <string.h>

enum {
	YEAR_SECONDS = 365 * 24 * 60 * 60,
	LONG_LINE = 100 /* commits */
};

static int list_line(gb_drift *drift, gb_repo *repo, gb_range range, gb_error *err)
{
	gb_commits steps = {0};
	gb_commit *start;
	int rc;

	GB_STEP(gb_range_commits(&steps, repo, range, true, err));
	start = gb_steps_put_in_order(&steps, range);
	if (start != NULL)
		GB_STEP(GB_PUSH(&drift->line, start));
	for (size_t i = 0; i < steps.count; i++)
		GB_STEP(GB_PUSH(&drift->line, steps.items[i]));
	drift->length = steps.count;
done:
	GB_RELEASE(&steps);
	return rc;
}

static bool is_news(const gb_drift *drift, const gb_drift_point *point, size_t position)
{
	const gb_drift_point *last = &drift->trend.items[drift->trend.count - 1];

	return position + 1 == drift->line.count || point->weight != last->weight ||
	       memcmp(&point->totals, &last->totals, sizeof last->totals) != 0 ||
	       (drift->jumps.count > 0 &&
	        drift->jumps.items[drift->jumps.count - 1].position == position);
}

static int add_points(gb_drift *drift, const gb_weight_walk *weights, size_t position)
{
	gb_drift_point point = {.commit = drift->line.items[position],
	                        .totals = weights->tracker->totals,
	                        .weight = gb_weigher_total(weights->weigher),
	                        .weighed = gb_weigher_counted(weights->weigher)};

	for (size_t i = 0; i < drift->releases.list.count; i++) {
		const gb_release *release = &drift->releases.list.items[i];

		if (drift->releases.line.items[release->slot] == point.commit) {
			point.release = release;
			GB_TRY(GB_PUSH(&drift->trend, point));
		}
	}
	if (point.release != NULL || (drift->trend.count > 0 && !is_news(drift, &point, position)))
		return GB_OK;
	return GB_PUSH(&drift->trend, point);
}

/* The trend starts at a root commit, so that is no step. */
static int add_step(gb_drift *drift, gb_weight_walk *weights, size_t position)
{
	gb_step step = {.commit = drift->line.items[position], .position = position};
	int rc;

	GB_STEP(gb_weight_walk_step(position > 0 ? &step.change : NULL, weights));
	if (gb_weight_growth(&step.change) != 0) {
		GB_STEP(GB_PUSH(&drift->steps, step));
		return GB_OK;
	}
done:
	gb_weight_change_release(&step.change);
	return rc;
}

/* The weights along a part of the line. Start one at {0}. */
typedef struct measurement {
	gb_tracker tracker;
	gb_weight_walk weights;
} measurement;

static void release_measurement(measurement *self)
{
	gb_weight_walk_release(&self->weights);
	gb_tracker_release(&self->tracker);
	*self = (measurement){0};
}

static int start_measuring(measurement *out, const gb_drift *drift, gb_timeline *timeline,
                           gb_range range, const gb_pathspec *paths, unsigned sections,
                           gb_error *err)
{
	GB_TRY(gb_tracker_start(&out->tracker, timeline, range, paths,
	                        (sections & GB_DRIFT_OF_REACH) != 0, err));
	return gb_weight_walk_start(&out->weights, &out->tracker, drift->graph, paths);
}

/*
 * The branches of most merges are needed for their renames. Read after the line, each takes a jump
 * through history, and most objects are unpacked twice.
 */
static int visit_branches_too(gb_timeline *timeline, gb_range range, gb_error *err)
{
	gb_commits commits = {0};
	int rc;

	GB_STEP(gb_range_commits(&commits, gb_timeline_repo(timeline), range, false, err));
	rc = gb_timeline_visit(timeline, commits.items, commits.count, false, err);
done:
	GB_RELEASE(&commits);
	return rc;
}

static int follow_line(measurement *out, gb_drift *drift, gb_timeline *timeline, gb_range range,
                       const gb_pathspec *paths, unsigned sections, gb_error *err)
{
	gb_repo *repo = gb_timeline_repo(timeline);

	if (drift->length >= LONG_LINE)
		GB_TRY(visit_branches_too(timeline, range, err));
	GB_TRY(start_measuring(out, drift, timeline, range, paths, sections, err));
	if ((sections & GB_DRIFT_TREND) != 0)
		GB_TRY(gb_releases_list(&drift->releases, repo, range, (gb_release_options){0}, err));
	out->weights.counts_rebuilds = (sections & GB_DRIFT_REBUILDS) != 0;
	for (size_t position = 0; position < drift->line.count; position++) {
		gb_progress(gb_repo_runtime(repo), "measuring commits", position, drift->line.count);
		if (out->tracker.walk.commit != drift->line.items[position]) {
			GB_TRY(gb_tracker_next(&out->tracker));
			GB_TRY(add_step(drift, &out->weights, position));
			if ((sections & (GB_DRIFT_JUMPS | GB_DRIFT_TREND)) != 0)
				GB_TRY(gb_jumps_add(drift, &out->tracker, position));
		}
		GB_TRY(add_points(drift, &out->weights, position));
	}
	return GB_OK;
}

static bool is_a_year_old(const gb_drift *drift, const gb_commit *commit)
{
	return commit->time <= drift->tip->time - YEAR_SECONDS;
}

/* The trend gets only the tip and the commit that the verdict compares it with. */
static int measure_ends(measurement *out, gb_drift *drift, gb_timeline *timeline, gb_range range,
                        const gb_pathspec *paths, bool has_verdict, gb_error *err)
{
	gb_commit *const *line = drift->line.items;
	const size_t last = drift->line.count - 1;
	measurement before = {0};
	size_t first = 0;
	int rc;

	GB_TRY(start_measuring(out, drift, timeline, (gb_range){.base = range.tip, .tip = range.tip},
	                       paths, 0, err));
	while (range.base == NULL && first < last && is_a_year_old(drift, line[first]) &&
	       is_a_year_old(drift, line[first + 1]))
		first++;
	if (has_verdict && first < last) {
		GB_STEP(start_measuring(&before, drift, timeline,
		                        (gb_range){.base = line[first], .tip = line[first]}, paths, 0,
		                        err));
		GB_STEP(add_points(drift, &before.weights, first));
	}
	rc = add_points(drift, &out->weights, last);
done:
	release_measurement(&before);
	return rc;
}

/* A point stands until the next, so the last one that is a year old has that day's figures. */
static void choose_baseline(gb_drift *drift, gb_range range)
{
	for (size_t i = 0; range.base == NULL && i < drift->trend.count; i++) {
		if (!is_a_year_old(drift, drift->trend.items[i].commit))
			break;
		drift->baseline = i;
		drift->is_last_year = true;
	}
}

static int compare_steps(const void *left, const void *right)
{
	const gb_step *a = left;
	const gb_step *b = right;
	const int order = GB_COMPARE(gb_weight_growth(&b->change), gb_weight_growth(&a->change));

	return order != 0 ? order : GB_COMPARE(b->position, a->position);
}

static int credit_steps(gb_drift *drift, gb_timeline *timeline, size_t top, gb_error *err)
{
	for (size_t i = 0; i < drift->steps.count; i++) {
		gb_step *step = &drift->steps.items[i];

		if (i < top || drift->steps.count - i <= top)
			GB_TRY(gb_weight_change_credit(
			    &step->change, timeline,
			    (gb_range){.base = gb_first_parent(step->commit), .tip = step->commit}, err));
	}
	return GB_OK;
}

/*
 * Judging takes about as much memory as a long history, so it is over before that is read. It needs
 * the sources' own live graph, with which the timeline then goes on.
 */
static int judge_tip(gb_drift *drift, gb_timeline *timeline, const gb_pathspec *paths,
                     gb_drift_wanted wanted, gb_error *err)
{
	GB_TRY(gb_sources_graph(&drift->graph, gb_timeline_sources(timeline), drift->tip, err));
	GB_TRY(gb_drift_find_costly(drift, timeline, paths, err));
	GB_TRY(gb_drift_find_cures(drift, timeline,
	                           wanted.is_brief ? GB_DRIFT_BRIEF_ENTRIES : wanted.top, err));
	gb_return_free_memory();
	return gb_timeline_take_over(timeline, drift->tip);
}

int gb_drift_measure(gb_drift *out, gb_timeline *timeline, gb_range range, const gb_pathspec *paths,
                     gb_drift_wanted wanted, gb_error *err)
{
	gb_repo *repo = gb_timeline_repo(timeline);
	measurement measured = {0};
	int rc;

	*out = (gb_drift){.tip = range.tip,
	                  .stops_at_base = wanted.is_brief && range.base != NULL,
	                  .toolchain = gb_sources_toolchain_name(gb_timeline_sources(timeline))};
	GB_STEP(list_line(out, repo, range, err));
	if ((wanted.sections & GB_DRIFT_EDGES) != 0)
		GB_STEP(judge_tip(out, timeline, paths, wanted, err));
	GB_STEP(gb_timeline_visit(timeline, &range.tip, 1, true, err));
	if (out->graph == NULL)
		GB_STEP(gb_timeline_graph(&out->graph, timeline, range.tip));
	/* Only the steps tell what the selected files were called at the start. */
	if ((wanted.sections & ~(unsigned)GB_DRIFT_OF_THE_END) == 0 &&
	    (!wanted.has_verdict || gb_pathspec_is_empty(paths)))
		GB_STEP(measure_ends(&measured, out, timeline, range, paths, wanted.has_verdict, err));
	else
		GB_STEP(follow_line(&measured, out, timeline, range, paths, wanted.sections, err));
	out->weighs_headers = measured.weights.weighs_headers;
	for (size_t i = 0; i < out->trend.count; i++)
		GB_STEP(gb_commit_describe(out->trend.items[i].commit, repo, err));
	choose_baseline(out, range);
	GB_SORT(&out->steps, compare_steps);

	GB_STEP(gb_drift_survey(out, &measured.tracker, &measured.weights, wanted, err));
	release_measurement(&measured);
	gb_return_free_memory();
	if ((wanted.sections & GB_DRIFT_STEPS) != 0)
		GB_STEP(credit_steps(out, timeline, wanted.top, err));
	if ((wanted.sections & GB_DRIFT_JUMPS) != 0)
		rc = gb_jumps_finish(out, timeline, err);
done:
	release_measurement(&measured);
	return rc;
}

void gb_drift_release(gb_drift *drift)
{
	for (size_t i = 0; i < drift->cycles.count; i++) {
		GB_RELEASE(&drift->cycles.items[i].files);
		GB_RELEASE(&drift->cycles.items[i].loop);
	}
	for (size_t i = 0; i < drift->steps.count; i++)
		gb_weight_change_release(&drift->steps.items[i].change);
	GB_RELEASE(&drift->steps);
	GB_RELEASE(&drift->units);
	GB_RELEASE(&drift->rebuilds);
	GB_RELEASE(&drift->unweighed);
	GB_RELEASE(&drift->line);
	gb_releases_release(&drift->releases);
	GB_RELEASE(&drift->trend);
	GB_RELEASE(&drift->jumps);
	GB_RELEASE(&drift->headers);
	GB_RELEASE(&drift->costly);
	GB_RELEASE(&drift->cycles);
	GB_RELEASE(&drift->unread);
	gb_arena_release(&drift->strings);
	gb_graph_free(drift->graph);
	drift->graph = NULL;
}

bool gb_drift_has_files(const gb_drift *drift)
{
	for (size_t i = 0; i < drift->trend.count; i++) {
		if (drift->trend.items[i].totals.files > 0)
			return true;
	}
	return false;
}

const char *gb_jump_cause_name(gb_jump_cause change)
{
	static const char *const names[] = {"added", "removed", "kept"};

	return names[change];
}

static int note_guess(gb_doubts *doubts, const gb_dependency *include, gb_commit *commit,
                      bool removed)
{
	return include->guessed
	           ? gb_doubts_note(doubts, include, 1, removed ? gb_first_parent(commit) : commit)
	           : GB_OK;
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

		GB_STEP(
		    note_guess(doubts, &jump->include, jump->commit, jump->change == GB_INCLUDE_REMOVED));
	}
	for (size_t i = 0; i < drift->steps.count; i++) {
		const gb_step *step = &drift->steps.items[i];

		GB_STEP(note_guess(doubts, &step->change.include, step->commit,
		                   gb_weight_growth(&step->change) < 0));
	}
done:
	GB_RELEASE(&starts);
	return rc;
}
