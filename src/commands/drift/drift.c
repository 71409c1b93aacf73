#include "commands/drift/drift.h"

#include "commands/drift/cures.h"
#include "commands/drift/jumps.h"
#include "commands/drift/survey.h"
#include "history/weight.h"
#include "source/sources.h"
#include "util/runtime.h"

#include <string.h>

enum {
	YEAR_SECONDS = 365 * 24 * 60 * 60
};

static int list_line(gb_drift *drift, const gb_forward_walk *walk)
{
	if (walk->commit != NULL)
		GB_TRY(GB_PUSH(&drift->line, walk->commit));
	for (size_t i = 0; i < walk->commits.count; i++)
		GB_TRY(GB_PUSH(&drift->line, walk->commits.items[i]));
	drift->length = walk->commits.count;
	return GB_OK;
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
	if (point.release != NULL || (position > 0 && !is_news(drift, &point, position)))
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

static int follow_line(gb_drift *drift, gb_tracker *tracker, gb_weight_walk *weights,
                       unsigned sections, gb_error *err)
{
	gb_repo *repo = gb_timeline_repo(tracker->walk.timeline);

	for (size_t position = 0; position < drift->line.count; position++) {
		gb_progress(gb_repo_runtime(repo), "measuring commits", position, drift->line.count);
		if (tracker->walk.commit != drift->line.items[position]) {
			GB_TRY(gb_tracker_next(tracker));
			GB_TRY(add_step(drift, weights, position));
			if ((sections & (GB_DRIFT_JUMPS | GB_DRIFT_TREND)) != 0)
				GB_TRY(gb_jumps_add(drift, tracker, position));
		}
		GB_TRY(add_points(drift, weights, position));
	}
	for (size_t i = 0; i < drift->trend.count; i++)
		GB_TRY(gb_commit_describe(drift->trend.items[i].commit, repo, err));
	return GB_OK;
}

/* A point stands until the next, so the last one that is a year old has that day's figures. */
static void choose_baseline(gb_drift *drift, gb_range range)
{
	for (size_t i = 0; range.base == NULL && i < drift->trend.count; i++) {
		if (drift->trend.items[i].commit->time > drift->tip->time - YEAR_SECONDS)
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

int gb_drift_measure(gb_drift *out, gb_timeline *timeline, gb_range range, const gb_pathspec *paths,
                     gb_drift_wanted wanted, gb_error *err)
{
	gb_tracker tracker;
	gb_weight_walk weights = {0};
	int rc;

	*out = (gb_drift){.tip = range.tip,
	                  .stops_at_base = wanted.is_brief && range.base != NULL,
	                  .toolchain = gb_sources_toolchain_name(gb_timeline_sources(timeline))};
	GB_STEP(gb_tracker_start(&tracker, timeline, range, paths, err));
	GB_STEP(list_line(out, &tracker.walk));
	GB_STEP(gb_timeline_graph(&out->graph, timeline, out->line.items[out->line.count - 1]));
	GB_STEP(gb_weight_walk_start(&weights, &tracker, out->graph, paths));
	out->weighs_headers = weights.weighs_headers;
	if ((wanted.sections & GB_DRIFT_TREND) != 0)
		GB_STEP(gb_releases_list(&out->releases, gb_timeline_repo(timeline), range,
		                         (gb_release_options){0}, err));
	GB_STEP(follow_line(out, &tracker, &weights, wanted.sections, err));
	choose_baseline(out, range);
	GB_SORT(&out->steps, compare_steps);

	GB_STEP(gb_drift_survey(out, &tracker, &weights, wanted, err));
	if ((wanted.sections & GB_DRIFT_STEPS) != 0)
		GB_STEP(credit_steps(out, timeline, wanted.top, err));
	if ((wanted.sections & GB_DRIFT_JUMPS) != 0)
		GB_STEP(gb_jumps_finish(out, timeline, err));
	rc = gb_drift_find_cures(out, timeline, wanted.is_brief ? GB_DRIFT_BRIEF_ENTRIES : wanted.top,
	                         err);
done:
	gb_weight_walk_release(&weights);
	gb_tracker_release(&tracker);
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
