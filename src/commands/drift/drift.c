#include "commands/drift/drift.h"

#include "commands/drift/tracker.h"

static int list_line(gb_drift *drift, const gb_forward_walk *replay)
{
	if (replay->commit != NULL)
		GB_TRY(GB_PUSH(&drift->line, replay->commit));
	for (size_t i = 0; i < replay->commits.count; i++)
		GB_TRY(GB_PUSH(&drift->line, replay->commits.items[i]));
	drift->steps = replay->commits.count;
	return GB_OK;
}

static int add_points(gb_drift *drift, const gb_drift_totals *totals, size_t position)
{
	gb_drift_point point = {.commit = drift->line.items[position], .totals = *totals};

	for (size_t i = 0; i < drift->releases.list.count; i++) {
		const gb_release *release = &drift->releases.list.items[i];

		if (drift->releases.line.items[release->position] == point.commit) {
			point.release = release;
			GB_TRY(GB_PUSH(&drift->trend, point));
		}
	}
	if (point.release != NULL)
		return GB_OK;
	if (position > 0 && position + 1 < drift->line.count &&
	    (drift->jumps.count == 0 ||
	     drift->jumps.items[drift->jumps.count - 1].position < position) &&
	    memcmp(totals, &drift->trend.items[drift->trend.count - 1].totals, sizeof *totals) == 0)
		return GB_OK;
	return GB_PUSH(&drift->trend, point);
}

static int follow_line(gb_drift *drift, gb_tracker *tracker, gb_error *err)
{
	gb_repo *repo = gb_timeline_repo(tracker->replay.timeline);

	for (size_t position = 0; position < drift->line.count; position++) {
		gb_progress(gb_repo_runtime(repo), "measuring commits", position, drift->line.count);
		if (tracker->replay.commit != drift->line.items[position]) {
			GB_TRY(gb_tracker_next(tracker));
			GB_TRY(gb_drift_add_jumps(drift, tracker, position));
		}
		GB_TRY(add_points(drift, &tracker->totals, position));
	}
	for (size_t i = 0; i < drift->trend.count; i++)
		GB_TRY(gb_commit_describe(drift->trend.items[i].commit, repo, err));
	return GB_OK;
}

/* Growth breaks ties, so that a project without translation units still gets a ranking. */
static int compare_jumps(const void *left, const void *right)
{
	const gb_jump *a = left;
	const gb_jump *b = right;

	if (gb_reach_cost(&a->reach) != gb_reach_cost(&b->reach))
		return GB_COMPARE(gb_reach_cost(&b->reach), gb_reach_cost(&a->reach));
	if (gb_reach_growth(&a->reach) != gb_reach_growth(&b->reach))
		return GB_COMPARE(gb_reach_growth(&b->reach), gb_reach_growth(&a->reach));
	if (a->position != b->position)
		return GB_COMPARE(b->position, a->position);
	return strcmp(a->reach.file, b->reach.file);
}

int gb_drift_measure(gb_drift *out, gb_timeline *timeline, gb_range range, const gb_pathspec *paths,
                     gb_error *err)
{
	gb_tracker tracker;
	int rc;

	*out = (gb_drift){.tip = range.tip};
	GB_STEP(gb_tracker_start(&tracker, timeline, range, paths, err));
	GB_STEP(list_line(out, &tracker.replay));
	GB_STEP(gb_releases_list(&out->releases, gb_timeline_repo(timeline), range,
	                         (gb_release_options){0}, err));
	GB_STEP(follow_line(out, &tracker, err));
	GB_STEP(gb_drift_describe_end(out, &tracker, err));
	GB_STEP(gb_drift_credit_jumps(out, timeline, err));
	GB_SORT(&out->jumps, compare_jumps);
done:
	gb_tracker_release(&tracker);
	return rc;
}

void gb_drift_release(gb_drift *drift)
{
	for (size_t i = 0; i < drift->cycles.count; i++) {
		GB_RELEASE(&drift->cycles.items[i].files);
		GB_RELEASE(&drift->cycles.items[i].loop);
	}
	GB_RELEASE(&drift->line);
	gb_releases_release(&drift->releases);
	GB_RELEASE(&drift->trend);
	GB_RELEASE(&drift->jumps);
	GB_RELEASE(&drift->headers);
	GB_RELEASE(&drift->costly);
	GB_RELEASE(&drift->cycles);
	GB_RELEASE(&drift->unread);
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

const char *gb_include_change_name(gb_jump_cause change)
{
	static const char *const names[] = {"added", "removed", "kept"};

	return names[change];
}
