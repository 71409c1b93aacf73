#include "history/directory_trail.h"

#include "graph/rollup.h"
#include "history/internal.h"
#include "history/moves.h"
#include "util/path.h"

#include <string.h>

static bool is_top_level(const char *directory)
{
	return strcmp(directory, ".") == 0;
}

const char *gb_trail_prefix(gb_directory_trail trail)
{
	return is_top_level(trail.then) ? "" : trail.then;
}

static bool takes_in_subdirectories(const gb_directory_tracker *tracker, const char *directory)
{
	return (tracker->subgraph->subject != NULL || tracker->subgraph->folded) &&
	       !is_top_level(directory);
}

static bool is_inside(gb_directory_tracker *tracker, const char *directory, const char *file)
{
	if (takes_in_subdirectories(tracker, directory))
		return gb_path_is_within(file, directory);
	gb_rollup_directory(&tracker->scratch, file, tracker->subgraph->depth);
	return strcmp(gb_buf_text(&tracker->scratch), directory) == 0;
}

bool gb_trail_holds(gb_directory_tracker *tracker, gb_directory_trail trail, const char *file)
{
	gb_buf *path = &tracker->scratch;

	if (!gb_path_is_within(file, gb_trail_prefix(trail)) || !is_inside(tracker, trail.then, file))
		return false;
	if (!takes_in_subdirectories(tracker, trail.then))
		return true;
	/* A subdirectory that is a node itself keeps its files. */
	gb_buf_truncate(path, 0);
	gb_buf_printf(path, "%s%s", trail.now, file + strlen(trail.then));
	do
		gb_buf_truncate(path, gb_path_directory_size(gb_buf_text(path)));
	while (path->size > strlen(trail.now) &&
	       gb_graph_find(tracker->subgraph->graph, path->data) == GB_NONE);
	return path->size <= strlen(trail.now);
}

static bool exists_in(gb_directory_tracker *tracker, const char *directory, const gb_commit *commit)
{
	const gb_timeline *timeline = tracker->timeline;

	for (uint32_t node = 0; node < gb_timeline_node_count(timeline); node++)
		if (is_inside(tracker, directory, gb_timeline_name(timeline, node)) &&
		    gb_timeline_version(timeline, commit, node) != NULL)
			return true;
	return false;
}

/* Counts the old directory that stands to the old file as `directory` does to the new one. */
static int count_arrival(gb_moves *sources, gb_directory_tracker *tracker, const char *directory,
                         gb_rename rename)
{
	gb_buf *source = &tracker->scratch;

	if (takes_in_subdirectories(tracker, directory)) {
		gb_buf_truncate(source, 0);
		gb_buf_puts(source, rename.from);
		for (const char *at = rename.to + strlen(directory); *at != '\0'; at++)
			if (*at == '/')
				gb_buf_truncate(source, gb_path_directory_size(gb_buf_text(source)));
		gb_buf_puts(source, source->size == 0 ? "." : "");
	} else {
		gb_rollup_directory(source, rename.from, tracker->subgraph->depth);
	}
	GB_TRY(gb_buf_status(source));
	return gb_moves_count(NULL, sources, source->data, source->size, "", 0);
}

/* Sets *out to the place that most of the arrivals came from, if most that left it came here. */
static int find_source(const char **out, gb_directory_tracker *tracker, const char *directory,
                       const gb_renames *renames)
{
	gb_moves sources = {0};
	uint32_t arrived = 0;
	uint32_t left = 0;
	int rc = GB_OK;

	*out = NULL;
	for (size_t i = 0; i < renames->count; i++) {
		if (!is_inside(tracker, directory, renames->items[i].to))
			continue;
		arrived++;
		GB_STEP(count_arrival(&sources, tracker, directory, renames->items[i]));
	}
	gb_moves_sort(&sources);
	for (size_t i = 0; i < renames->count && arrived > 0; i++)
		left += is_inside(tracker, sources.list.items[0].from, renames->items[i].from);
	if (arrived > 0 && sources.list.items[0].files > GB_MAX(arrived, left) / 2)
		rc = GB_ALLOCATED(*out = gb_table_intern(&tracker->names, sources.list.items[0].from));
done:
	gb_moves_release(&sources);
	return rc;
}

int gb_trail_follow(gb_directory_trail *trail, gb_directory_tracker *tracker, gb_commit *commit,
                    uint32_t parent_number, gb_error *err)
{
	gb_node_renames renames;
	gb_delta named = {0};
	const char *source;
	int rc;

	GB_STEP(gb_timeline_renames(&renames, tracker->timeline, commit, parent_number, err));
	GB_STEP(gb_timeline_name_changes(&named, tracker->timeline, commit, &(gb_edge_changes){0},
	                                 &renames));
	GB_STEP(find_source(&source, tracker, trail->then, &named.renamed));
	if (source != NULL && !exists_in(tracker, trail->then, commit->parents[parent_number]) &&
	    !exists_in(tracker, source, commit))
		trail->then = source;
done:
	gb_delta_release(&named);
	return rc;
}

void gb_directory_tracker_release(gb_directory_tracker *tracker)
{
	gb_buf_release(&tracker->scratch);
	gb_table_release(&tracker->names);
}
