#include "history/log.h"

#include "git/range_iterator.h"
#include "history/credit.h"
#include "history/directories.h"
#include "history/identity.h"
#include "history/internal.h"
#include "history/selection.h"
#include "util/buf.h"

#include <regex.h>
#include <string.h>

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

	gb_range_iterator commits;
	gb_commits window;
	size_t too_old_in_a_row;
	uint32_t merge_count;
	GB_ARRAY(regex_t) authors;
	gb_selection selection;

	GB_ARRAY(gb_aliases) aliases; /* by commit index, from the children that were examined */
	gb_aliases here;              /* those of the commit in hand */
	gb_aliases before;            /* what they are in one of its parents */
	gb_node_set reached;
	gb_graph *graphs[2]; /* that lend the entry's cycles their names */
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

static int fill_window(walk *self, size_t size, gb_error *err)
{
	const uint32_t most_merges = self->options->followed_merges;
	const bool skips_branches = most_merges > 0 && self->merge_count >= most_merges;

	self->window.count = 0;
	while (self->window.count < size && self->too_old_in_a_row < SINCE_MARGIN) {
		gb_commit *commit;
		bool wanted;

		GB_TRY(gb_range_iterator_next(&commit, &self->commits, err));
		if (commit == NULL)
			break;
		self->too_old_in_a_row = is_too_old(self, commit) ? self->too_old_in_a_row + 1 : 0;
		if (skips_branches)
			GB_TRY(gb_timeline_skip_branches(self->timeline, commit));
		GB_TRY(is_wanted(&wanted, self, commit, err));
		if (wanted || (gb_selection_follows(&self->selection) && !is_too_old(self, commit)))
			GB_TRY(GB_PUSH(&self->window, commit));
		if (commit->parent_count > 1 && ++self->merge_count == most_merges &&
		    self->window.count > 0)
			break;
	}
	return GB_OK;
}

static int follow_files(walk *self, gb_commit *commit, uint32_t parent_number, gb_error *err)
{
	const gb_commit_record *record = gb_timeline_record_of(self->timeline, commit);
	const gb_file_change *changes = record->changes;
	const size_t count = record->change_count;

	/* Files may swap names, so all the old aliases go before any new one comes. */
	for (size_t pass = 0; pass < 2; pass++) {
		for (size_t i = 0; i < count; i++) {
			uint32_t node = changes[i].new_node;
			const char *name = node != GB_NONE ? gb_timeline_name(self->timeline, node) : NULL;

			if (name == NULL || !gb_selection_has_node(&self->selection, &self->here, name))
				continue;
			GB_TRY(gb_identity_in_parent(&node, self->timeline, commit, parent_number, err));
			if (pass == 0 && node != changes[i].new_node)
				gb_aliases_drop(&self->before, name);
			else if (pass == 1 && node != GB_NONE)
				GB_TRY(gb_selection_follow(&self->before, &self->selection, &self->here, name,
				                           gb_timeline_name(self->timeline, node)));
		}
	}
	return GB_OK;
}

/* A later parent may know a directory that the merge renamed by either name. */
static int follow_directories(walk *self, uint32_t parent_number)
{
	const gb_renames *renames = &self->entry.delta.renamed;

	for (size_t i = 0; i < renames->count && parent_number == 0; i++)
		gb_aliases_drop(&self->before, renames->items[i].to);
	for (size_t i = 0; i < renames->count; i++)
		GB_TRY(gb_selection_follow(&self->before, &self->selection, &self->here,
		                           renames->items[i].to, renames->items[i].from));
	return GB_OK;
}

static int add_aliases(gb_aliases *out, const gb_selection *selection, const gb_aliases *aliases)
{
	if (out->count == 0 && aliases->count > 0) {
		GB_TRY(GB_RESIZE(out, aliases->count));
		memcpy(out->items, aliases->items, aliases->count * sizeof *aliases->items);
		return GB_OK;
	}
	for (size_t i = 0; i < aliases->count; i++)
		GB_TRY(gb_selection_follow(out, selection, aliases, aliases->items[i].name,
		                           aliases->items[i].name));
	return GB_OK;
}

/* Hands the aliases on to the parents, and leaves the first parent's in `before`. */
static int follow_selection(walk *self, gb_commit *commit, gb_error *err)
{
	GB_TRY(GB_RESIZE(&self->aliases, gb_commit_count(self->repo)));
	GB_RELEASE(&self->here);
	self->here = self->aliases.items[commit->index];
	self->aliases.items[commit->index] = (gb_aliases){0};
	for (uint32_t i = gb_followed_parents(commit, self->options->first_parent); i-- > 0;) {
		self->before.count = 0;
		GB_TRY(add_aliases(&self->before, &self->selection, &self->here));
		GB_TRY(self->options->directories ? follow_directories(self, i)
		                                  : follow_files(self, commit, i, err));
		GB_TRY(add_aliases(&self->aliases.items[commit->parents[i]->index], &self->selection,
		                   &self->before));
	}
	return GB_OK;
}

static void keep_credited_to(gb_dependencies *edges, const gb_commit *commit)
{
	size_t kept = 0;

	for (size_t i = 0; i < edges->count; i++) {
		if (edges->items[i].commit == commit)
			edges->items[kept++] = edges->items[i];
	}
	edges->count = kept;
}

/* Whether a later parent has the name too or, with `unchanged`, the very same file. */
static bool is_from_a_branch(const walk *self, const gb_commit *merge, const char *name,
                             bool unchanged)
{
	const gb_timeline *timeline = self->timeline;
	const uint32_t node = gb_timeline_find(timeline, name);

	for (uint32_t i = 1; i < merge->parent_count; i++) {
		const gb_version *file = gb_timeline_version(timeline, merge->parents[i], node);

		if (self->options->directories
		        ? !unchanged &&
		              gb_directory_exists(timeline, merge->parents[i],
		                                  (gb_grouping){.depth = self->options->depth}, name)
		    : unchanged ? file == gb_timeline_version(timeline, merge, node)
		                : file != NULL)
			return true;
	}
	return false;
}

static void keep_merges_own(walk *self, const gb_commit *merge)
{
	gb_delta *delta = &self->entry.delta;
	size_t kept = 0;

	keep_credited_to(&delta->added, merge);
	keep_credited_to(&delta->removed, merge);
	for (size_t i = 0; i < delta->renamed.count; i++) {
		if (!is_from_a_branch(self, merge, delta->renamed.items[i].to, false))
			delta->renamed.items[kept++] = delta->renamed.items[i];
	}
	delta->renamed.count = kept;
	kept = 0;
	for (size_t i = 0; i < delta->unknown.count; i++) {
		if (self->options->directories
		        ? !gb_delta_is_empty(delta)
		        : !is_from_a_branch(self, merge, delta->unknown.items[i], true))
			delta->unknown.items[kept++] = delta->unknown.items[i];
	}
	delta->unknown.count = kept;
}

/* Beside the commits of its branches, a merge shows only what is credited to itself. */
static int credit_merge(walk *self, gb_commit *merge, gb_error *err)
{
	const gb_log_options *options = self->options;
	gb_credit_options credit = {.directories = options->directories, .depth = options->depth};

	if (!options->first_parent)
		credit.within = (gb_range){merge->parents[0], merge, GB_RANGE_ALONE};
	GB_TRY(gb_credit_delta(&self->entry.delta, self->timeline,
	                       (gb_range){.base = merge->parents[0], .tip = merge}, &credit, err));
	if (!options->first_parent)
		keep_merges_own(self, merge);
	return GB_OK;
}

/* An edge can lie on a cycle only if its file is behind it. Gives NULL if none is. */
static int files_behind(gb_graph **out, walk *self, const gb_commit *commit,
                        const gb_dependencies *edges)
{
	const gb_timeline *timeline = self->timeline;
	const gb_graph_at graph = {.timeline = timeline, .commit = commit};
	const bool *reached;

	GB_TRY(gb_node_set_reserve(&self->reached, gb_timeline_node_count(timeline)));
	gb_node_set_clear(&self->reached);
	reached = self->reached.has.items;
	for (size_t i = 0; i < edges->count; i++) {
		if (timeline->tracks.items[gb_timeline_find(timeline, edges->items[i].from)].included)
			gb_node_set_add(&self->reached, gb_timeline_find(timeline, edges->items[i].to));
	}
	gb_node_set_spread(&self->reached, graph);
	for (size_t i = 0; i < edges->count && self->reached.count > 0; i++) {
		if (reached[gb_timeline_find(timeline, edges->items[i].from)] &&
		    reached[gb_timeline_find(timeline, edges->items[i].to)])
			return gb_node_set_graph(out, &self->reached, graph);
	}
	return GB_OK;
}

static int add_cycle(gb_log_entry *entry, const gb_dependencies *loop, bool made)
{
	GB_TRY(GB_PUSH(&entry->cycles, (gb_log_cycle){.made = made, .commit = loop->items[0].commit}));
	for (size_t i = 0; i < loop->count; i++)
		GB_TRY(GB_PUSH(&entry->cycles.items[entry->cycles.count - 1].nodes, loop->items[i].from));
	return GB_OK;
}

typedef struct listed_edges {
	const gb_graph *graph;
	const gb_dependencies *edges;
} listed_edges;

static bool is_listed(void *context, const gb_edge *edge)
{
	const listed_edges *self = context;
	const gb_dependency named = gb_graph_dependency(self->graph, edge);

	return gb_dependencies_find(self->edges, named.from, named.to) != NULL;
}

static int mark_cycles(walk *self, bool made, gb_error *err)
{
	const gb_log_options *options = self->options;
	gb_commit *commit = self->entry.commit;
	const gb_commit *holder = made ? commit : gb_first_parent(commit);
	listed_edges listed = {.edges = made ? &self->entry.delta.added : &self->entry.delta.removed};
	gb_cycle_query query = {
	    .range = {.base = gb_first_parent(commit), .tip = commit},
	    .removed = !made,
	    .changed = {is_listed, &listed},
	    .options = {.directories = options->directories, .depth = options->depth}};
	gb_graph **graph = &self->graphs[made];
	gb_loops loops = {0};
	int rc;

	if (listed.edges->count == 0)
		return GB_OK;
	GB_TRY(options->directories
	           ? gb_directories_behind(graph, self->timeline, holder, options->depth, listed.edges)
	           : files_behind(graph, self, holder, listed.edges));
	if (*graph == NULL)
		return GB_OK;
	query.graph = listed.graph = *graph;
	GB_STEP(gb_credit_cycles(&loops, &query, self->timeline, err));
	for (size_t i = 0; i < loops.count; i++)
		GB_STEP(add_cycle(&self->entry, &loops.items[i], made));
done:
	gb_loops_release(&loops);
	return rc;
}

static void clear_cycles(walk *self)
{
	for (size_t i = 0; i < self->entry.cycles.count; i++)
		GB_RELEASE(&self->entry.cycles.items[i].nodes);
	self->entry.cycles.count = 0;
	for (size_t i = 0; i < GB_COUNT_OF(self->graphs); i++) {
		gb_graph_free(self->graphs[i]);
		self->graphs[i] = NULL;
	}
}

static int deliver(walk *self, gb_error *err)
{
	const int rc = self->visit(self->context, &self->entry, err);

	clear_cycles(self);
	return rc == GB_OK && ++self->entry_count == self->options->limit ? STOP : rc;
}

static bool has_nothing(const gb_delta *delta)
{
	return gb_delta_is_empty(delta) && delta->unknown.count == 0;
}

/* Positive once the walk is to stop. */
static int examine(walk *self, gb_commit *commit, gb_error *err)
{
	gb_delta *delta = &self->entry.delta;
	bool wanted;

	self->entry.commit = commit;
	self->entry.branches_unread =
	    commit->parent_count > 1 && gb_timeline_is_step(self->timeline, commit->parents[0], commit);
	if (commit->boundary) {
		gb_delta_release(delta);
		return deliver(self, err);
	}
	GB_TRY(self->options->directories
	           ? gb_directory_delta(delta, self->timeline, commit, self->options->depth, err)
	           : gb_timeline_delta(delta, self->timeline, commit));
	if (gb_selection_follows(&self->selection))
		GB_TRY(follow_selection(self, commit, err));
	gb_selection_apply(&self->selection, &self->before, &self->here, delta);
	if (has_nothing(delta))
		return GB_OK;
	GB_TRY(is_wanted(&wanted, self, commit, err));
	if (wanted && commit->parent_count > 1)
		GB_TRY(credit_merge(self, commit, err));
	if (!wanted || has_nothing(delta))
		return GB_OK;
	if (self->options->mark_cycles) {
		GB_TRY(mark_cycles(self, true, err));
		GB_TRY(mark_cycles(self, false, err));
	}
	return deliver(self, err);
}

static int examine_window(walk *self, gb_error *err)
{
	int rc = GB_OK;

	GB_TRY(gb_history_read(self->timeline, self->window.items, self->window.count,
	                       self->options->first_parent, err));

	for (size_t i = 0; i < self->window.count && rc == GB_OK; i++) {
		gb_progress(gb_repo_runtime(self->repo), "listing changes", i, self->window.count);
		rc = examine(self, self->window.items[i], err);
	}
	return rc;
}

/* Window by window, most objects would be unpacked twice. */
static int visit_whole_line(walk *self, gb_error *err)
{
	int rc;

	GB_TRY(gb_range_commits(&self->window, self->repo, self->options->range, true, err));
	self->timeline->pairs_merges = true;
	rc = gb_timeline_visit(self->timeline, self->window.items, self->window.count, true, err);
	self->timeline->pairs_merges = false;
	return rc;
}

static int run_walk(walk *self, gb_error *err)
{
	const gb_log_options *options = self->options;
	const bool may_stop = options->stops_early || options->limit > 0;
	size_t size = may_stop ? FIRST_WINDOW : SIZE_MAX;
	int rc = GB_OK;

	GB_TRY(compile_authors(self, err));
	if (options->followed_merges > 0)
		GB_TRY(visit_whole_line(self, err));
	GB_TRY(gb_range_iterator_start(&self->commits, self->repo, options->range,
	                               options->first_parent, may_stop || options->since != 0, err));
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
	             .selection = {.paths = options->paths, .targets = options->targets}};
	const int rc = run_walk(&self, err);

	for (size_t i = 0; i < self.authors.count; i++)
		regfree(&self.authors.items[i]);
	GB_RELEASE(&self.authors);
	gb_range_iterator_release(&self.commits);
	GB_RELEASE(&self.window);
	for (size_t i = 0; i < self.aliases.count; i++)
		GB_RELEASE(&self.aliases.items[i]);
	GB_RELEASE(&self.aliases);
	GB_RELEASE(&self.here);
	GB_RELEASE(&self.before);
	gb_node_set_release(&self.reached);
	clear_cycles(&self);
	GB_RELEASE(&self.entry.cycles);
	gb_delta_release(&self.entry.delta);
	return rc;
}
