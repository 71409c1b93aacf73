#include "git/range_iterator.h"
#include "history/log/internal.h"
#include "history/selection.h"
#include "util/buf.h"

#include <regex.h>

enum {
	FIRST_WINDOW = 32,
	WINDOW_GROWTH = 4,
	SINCE_MARGIN = 200, /* commits in a row that are too old, against wrong clocks */
	STOP = 1
};

typedef struct walk {
	gb_timeline *timeline;
	gb_repo *repo;
	const gb_log_options *options;
	gb_log_visitor visit;
	void *context;

	gb_range_iterator feed;
	gb_commits window;
	size_t too_old_in_a_row;
	GB_ARRAY(regex_t) authors;
	gb_selection selection;

	gb_edge_changes changes;
	gb_directory_log directories;
	gb_cycle_probe probe;
	gb_log_entry entry;
	uint32_t entry_count;
} walk;

static int compile_authors(walk *self, gb_error *err)
{
	const gb_strings *patterns = &self->options->authors;

	GB_TRY(GB_RESERVE(&self->authors, patterns->count));
	for (; self->authors.count < patterns->count; self->authors.count++) {
		const char *pattern = patterns->items[self->authors.count];
		regex_t *compiled = &self->authors.items[self->authors.count];
		const int code = regcomp(compiled, pattern, REG_NOSUB | REG_ICASE);
		char reason[128];

		if (code == 0)
			continue;
		regerror(code, compiled, reason, sizeof reason);
		return GB_FAIL(err, GB_EINVALID, "the author '%s' is no regular expression: %s", pattern,
		               reason);
	}
	return GB_OK;
}

static int is_by_wanted_author(bool *out, walk *self, gb_commit *commit, gb_error *err)
{
	gb_buf author = {0};
	int rc;

	*out = false;
	GB_STEP(gb_commit_describe(commit, self->repo, err));
	gb_buf_printf(&author, "%s <%s>", commit->details->author.name, commit->details->author.email);
	GB_STEP(gb_buf_status(&author));
	for (size_t i = 0; i < self->authors.count && !*out; i++)
		*out = regexec(&self->authors.items[i], author.data, 0, NULL, 0) == 0;
done:
	gb_buf_release(&author);
	return rc;
}

static bool is_too_old(const walk *self, const gb_commit *commit)
{
	return self->options->since != 0 && commit->time < self->options->since;
}

/* Behind a shallow boundary lie commits of any author and of any earlier time. */
static int is_wanted(bool *out, walk *self, gb_commit *commit, gb_error *err)
{
	*out = !is_too_old(self, commit);
	if (!*out || commit->boundary)
		return GB_OK;
	*out = self->options->until == 0 || commit->time <= self->options->until;
	return *out && self->authors.count > 0 ? is_by_wanted_author(out, self, commit, err) : GB_OK;
}

static bool follows_renames(const walk *self)
{
	return self->options->paths.include.count > 0 || self->options->targets.count > 0;
}

static int fill_window(walk *self, size_t size, gb_error *err)
{
	self->window.count = 0;
	while (self->window.count < size && self->too_old_in_a_row < SINCE_MARGIN) {
		gb_commit *commit;
		bool wanted;

		GB_TRY(gb_range_iterator_next(&commit, &self->feed, err));
		if (commit == NULL)
			break;
		self->too_old_in_a_row = is_too_old(self, commit) ? self->too_old_in_a_row + 1 : 0;
		GB_TRY(is_wanted(&wanted, self, commit, err));
		if (wanted || (follows_renames(self) && !is_too_old(self, commit)))
			GB_TRY(GB_PUSH(&self->window, commit));
	}
	return GB_OK;
}

static int follow_file(walk *self, const gb_commit *commit, uint32_t node, gb_error *err)
{
	const uint32_t parent_count = gb_followed_parents(commit, self->options->first_parent);
	const char *name = gb_timeline_name(self->timeline, node);

	for (uint32_t number = 0; number < parent_count; number++) {
		gb_node_renames renames;

		if (gb_timeline_version(self->timeline, commit->parents[number], node) != NULL ||
		    !gb_selection_would_follow(&self->selection, name))
			continue;
		GB_TRY(gb_timeline_renames(&renames, self->timeline, commit, number, err));
		GB_TRY(
		    gb_selection_follow(&self->selection, name,
		                        gb_timeline_name(self->timeline, gb_renamed_from(&renames, node))));
	}
	return GB_OK;
}

static int find_file_changes(walk *self, gb_commit *commit, gb_error *err)
{
	const gb_commit_record *record = gb_timeline_record_of(self->timeline, commit);
	const bool own_only = commit->parent_count > 1 && !self->options->first_parent;

	for (size_t i = 0; i < record->change_count && follows_renames(self); i++) {
		if (record->changes[i].new_node != GB_NONE)
			GB_TRY(follow_file(self, commit, record->changes[i].new_node, err));
	}
	GB_TRY(gb_timeline_edge_changes(&self->changes, self->timeline, commit));
	if (own_only)
		GB_TRY(gb_merge_own_changes(&self->changes, self->timeline, commit, err));
	GB_TRY(gb_timeline_name_changes(&self->entry.delta, self->timeline, commit, &self->changes,
	                                &record->renames));
	if (own_only)
		gb_merge_own_renames(&self->entry.delta.renamed, self->timeline, commit);
	return GB_OK;
}

static int find_directory_changes(walk *self, gb_commit *commit, gb_error *err)
{
	const gb_renames *renames = &self->entry.delta.renamed;

	GB_TRY(gb_directory_log_changes(&self->entry.delta, &self->directories, commit,
	                                self->options->first_parent, err));
	for (size_t i = 0; i < renames->count; i++)
		GB_TRY(gb_selection_follow(&self->selection, renames->items[i].to, renames->items[i].from));
	return GB_OK;
}

static int mark_cycles(walk *self)
{
	return self->options->directories
	           ? gb_mark_directory_cycles(&self->entry, &self->directories)
	           : gb_mark_file_cycles(&self->entry, &self->probe, self->timeline);
}

static void clear_cycles(gb_log_entry *entry)
{
	for (size_t i = 0; i < entry->cycles.count; i++)
		GB_RELEASE(&entry->cycles.items[i].nodes);
	entry->cycles.count = 0;
}

static int deliver(walk *self, gb_error *err)
{
	const int rc = self->visit(self->context, &self->entry, err);

	clear_cycles(&self->entry);
	return rc == GB_OK && ++self->entry_count == self->options->limit ? STOP : rc;
}

/* Positive once the walk is to stop. */
static int examine(walk *self, gb_commit *commit, gb_error *err)
{
	gb_delta *delta = &self->entry.delta;
	bool wanted;

	self->entry.commit = commit;
	if (commit->boundary) {
		gb_delta_release(delta);
		return deliver(self, err);
	}
	GB_TRY(self->options->directories ? find_directory_changes(self, commit, err)
	                                  : find_file_changes(self, commit, err));
	gb_selection_apply(&self->selection, delta);
	if (gb_delta_is_empty(delta) && delta->unknown.count == 0)
		return GB_OK;
	GB_TRY(is_wanted(&wanted, self, commit, err));
	if (!wanted)
		return GB_OK;
	if (self->options->mark_cycles)
		GB_TRY(mark_cycles(self));
	return deliver(self, err);
}

static int examine_window(walk *self, gb_error *err)
{
	int rc = GB_OK;

	GB_TRY(gb_timeline_visit(self->timeline, self->window.items, self->window.count,
	                         self->options->first_parent, err));
	if (self->options->directories)
		GB_TRY(gb_directory_log_update(&self->directories));
	for (size_t i = 0; i < self->window.count && rc == GB_OK; i++) {
		gb_progress(gb_repo_runtime(self->repo), "listing changes", i, self->window.count);
		rc = examine(self, self->window.items[i], err);
	}
	return rc;
}

static int run_walk(walk *self, gb_error *err)
{
	const gb_log_options *options = self->options;
	const bool may_stop = options->stops_early || options->limit > 0;
	size_t size = may_stop ? FIRST_WINDOW : SIZE_MAX;
	int rc = GB_OK;

	GB_TRY(compile_authors(self, err));
	GB_TRY(options->symmetric
	           ? gb_range_iterator_start_symmetric(&self->feed, self->repo, options->range,
	                                               options->first_parent, err)
	           : gb_range_iterator_start(&self->feed, self->repo, options->range,
	                                     options->first_parent, may_stop || options->since != 0,
	                                     err));
	while (rc == GB_OK) {
		GB_TRY(fill_window(self, size, err));
		if (self->window.count == 0)
			break;
		rc = examine_window(self, err);
		size = GB_MIN(size, SIZE_MAX / WINDOW_GROWTH) * WINDOW_GROWTH;
	}
	return GB_MIN(rc, GB_OK);
}

int gb_log_walk(gb_timeline *timeline, const gb_log_options *options, gb_log_visitor visit,
                void *context, gb_error *err)
{
	walk self = {.timeline = timeline,
	             .repo = gb_timeline_repo(timeline),
	             .options = options,
	             .visit = visit,
	             .context = context,
	             .selection = {.paths = options->paths, .targets = options->targets},
	             .directories = {.timeline = timeline, .depth = options->depth}};
	const int rc = run_walk(&self, err);

	for (size_t i = 0; i < self.authors.count; i++)
		regfree(&self.authors.items[i]);
	GB_RELEASE(&self.authors);
	gb_range_iterator_release(&self.feed);
	GB_RELEASE(&self.window);
	gb_selection_release(&self.selection);
	gb_edge_changes_release(&self.changes);
	gb_directory_log_release(&self.directories);
	gb_cycle_probe_release(&self.probe);
	clear_cycles(&self.entry);
	GB_RELEASE(&self.entry.cycles);
	gb_delta_release(&self.entry.delta);
	return rc;
}
