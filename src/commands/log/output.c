#include "commands/log/output.h"

#include "output/changes.h"
#include "output/edge.h"

enum {
	INDENT = 4,
	MOST_LINES = 40, /* of a commit that is shown whole */
	CUT_LINES = 16,  /* of a larger one */
	MOST_SWEEPS = 3,
	LEAST_SWEEP = 5, /* files with the same change */
	MOST_RENAMES = 10,
	MOST_CYCLES = 5,
	MOST_MERGES = 25 /* whose branches are read, which can take longer than all the rest */
};

/* Passes each entry on to a writer. */
typedef struct noting_walk {
	gb_doubts *doubts;
	gb_timeline *timeline;
	const gb_log_options *options;
	gb_log_visitor write;
	void *writer;
} noting_walk;

static int note_directories(const noting_walk *self, const gb_log_entry *entry, gb_range ends)
{
	const uint32_t depth = self->options->depth;
	gb_delta files = {0};
	int rc;

	GB_STEP(gb_timeline_delta(&files, self->timeline, entry->commit));
	GB_STEP(
	    gb_doubts_note_behind(self->doubts, &files.added, &entry->delta.added, depth, ends.tip));
	rc = gb_doubts_note_behind(self->doubts, &files.removed, &entry->delta.removed, depth,
	                           ends.base);
done:
	gb_delta_release(&files);
	return rc;
}

static int note_entry(void *context, const gb_log_entry *entry, gb_error *err)
{
	const noting_walk *self = context;
	const gb_range ends = {.base = gb_first_parent(entry->commit), .tip = entry->commit};

	if (!entry->commit->boundary)
		GB_TRY(self->options->directories
		           ? note_directories(self, entry, ends)
		           : gb_doubts_note_delta(self->doubts, &entry->delta, ends));
	return self->write(self->writer, entry, err);
}

static int walk(noting_walk self, gb_error *err)
{
	return gb_log_walk(self.timeline, self.options, note_entry, &self, err);
}

typedef struct log_text {
	gb_document doc;
	const gb_timeline *timeline;
	bool directories;
	bool all;
	bool has_skipped_branches;
	const gb_log_entry *entry;
	gb_groups groups;
} log_text;

static const char *find_counterpart(const void *context, const char *name, bool from_old_side)
{
	const log_text *self = context;

	return self->directories
	           ? name
	           : gb_timeline_counterpart(self->timeline, self->entry->commit, name, from_old_side);
}

static void add_cycle(gb_document *doc, const gb_log_cycle *cycle, const gb_commit *shown)
{
	gb_doc_item(doc, INDENT, cycle->made ? GB_STYLE_REMOVED : GB_STYLE_ADDED,
	            cycle->made ? "makes a cycle:" : "breaks a cycle:");
	gb_doc_add(doc, GB_STYLE_PLAIN, " `%s`", cycle->nodes.items[0]);
	for (size_t i = 1; i <= cycle->nodes.count; i++)
		gb_doc_add(doc, GB_STYLE_PLAIN, " -> `%s`",
		           cycle->nodes.items[i < cycle->nodes.count ? i : 0]);
	gb_doc_credit(doc, cycle->commit != shown ? cycle->commit : NULL);
}

static void add_rest(log_text *self, size_t first_group)
{
	const size_t files = self->groups.count - first_group;
	size_t added = 0;
	size_t removed = 0;

	for (size_t i = first_group; i < self->groups.count; i++) {
		added += self->groups.items[i].added_count;
		removed += self->groups.items[i].removed_count;
	}
	if (files > 0)
		gb_doc_item(
		    &self->doc, INDENT, GB_STYLE_FAINT,
		    "and %zu added, %zu removed in %zu more %s (--all lists them)", added, removed, files,
		    self->directories ? (files == 1 ? "directory" : "directories")
		                      : gb_nodes_noun(gb_timeline_is_of_classes(self->timeline), files));
}

/* A sweep is the same include added to, or removed from, many files. */
static void add_sweeps(log_text *self, const gb_tally *targets, bool added)
{
	gb_document *doc = &self->doc;

	for (size_t i = 0; i < GB_MIN(targets->rows.count, MOST_SWEEPS); i++) {
		const gb_tally_row *row = &targets->rows.items[i];

		if (row->files < LEAST_SWEEP)
			break;
		gb_doc_item(doc, INDENT, GB_STYLE_FAINT, "in all, %zu %s:", row->files,
		            gb_nodes_noun(gb_timeline_is_of_classes(self->timeline), row->files));
		gb_doc_add(doc, added ? GB_STYLE_ADDED : GB_STYLE_REMOVED, " %s `%s`", added ? "+" : "-",
		           row->name);
	}
}

static int add_edges(log_text *self, const gb_change_list *list)
{
	const gb_delta *delta = &self->entry->delta;
	gb_digest digest;
	size_t shown = 0;
	bool whole;
	int rc;

	GB_TRY(gb_groups_make(&self->groups, delta, (gb_counterparts){find_counterpart, self}));
	whole =
	    self->all || self->groups.count + delta->added.count + delta->removed.count <= MOST_LINES;
	for (size_t lines = 0; shown < self->groups.count && (whole || lines < CUT_LINES); shown++) {
		gb_list_group(list, &self->groups.items[shown], whole ? SIZE_MAX : GB_DIGEST_EDGES);
		lines += 1 + GB_MIN(gb_group_size(&self->groups.items[shown]), GB_DIGEST_EDGES);
	}
	add_rest(self, shown);
	if (whole || self->directories)
		return GB_OK;
	rc = gb_digest_make(&digest, &self->groups, NULL);
	add_sweeps(self, &digest.gained, true);
	add_sweeps(self, &digest.dropped, false);
	gb_digest_release(&digest);
	return rc;
}

static int write_entry(void *context, const gb_log_entry *entry, gb_error *err)
{
	log_text *self = context;
	gb_document *doc = &self->doc;
	/* So the edges of a merge name the commits that did the work, and other edges name none. */
	const gb_change_list list = {.doc = doc, .indent = INDENT, .named = entry->commit};
	const size_t cycles = self->all ? SIZE_MAX : MOST_CYCLES;

	(void)err;
	self->entry = entry;
	if (entry->branches_unread && !self->has_skipped_branches) {
		gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_HEADING, .level = 2});
		gb_doc_add(doc, GB_STYLE_NOTICE,
		           "From here on, merges do not name the commits of their branches, and their "
		           "renames are guessed; --all or a range reads those too.");
	}
	self->has_skipped_branches |= entry->branches_unread;
	gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_HEADING, .level = 3});
	gb_doc_commit(doc, entry->commit, NULL, GB_COMMIT_IN_FULL);
	if (entry->commit->boundary)
		gb_doc_item(doc, INDENT, GB_STYLE_NOTICE,
		            "the clone is cut here, so this and older changes are unknown");
	for (size_t i = 0; i < GB_MIN(entry->cycles.count, cycles); i++)
		add_cycle(doc, &entry->cycles.items[i], entry->commit);
	gb_doc_more(doc, INDENT, entry->cycles.count, cycles);
	GB_TRY(add_edges(self, &list));
	GB_TRY(gb_list_renames(&list, &entry->delta.renamed, self->all ? SIZE_MAX : MOST_RENAMES));
	gb_list_unknown(&list, &entry->delta.unknown);
	gb_doc_flush(doc);
	return doc->rc < 0;
}

static bool is_whole_line(const gb_log_options *options)
{
	return options->first_parent && gb_range_is_revision(options->range) &&
	       gb_pathspec_is_empty(&options->paths) && options->targets.count == 0 &&
	       options->authors.count == 0 && options->since == 0 && options->until == 0 &&
	       options->limit == 0;
}

int gb_write_log_text(const gb_writer *writer, gb_doubts *doubts, gb_timeline *timeline,
                      const gb_log_options *options, bool all, gb_error *err)
{
	log_text self = {.doc = {.writer = writer, .format = GB_AS_TEXT},
	                 .timeline = timeline,
	                 .directories = options->directories,
	                 .all = all};
	gb_log_options cut = *options;
	int rc;

	if (!all && is_whole_line(options))
		cut.followed_merges = MOST_MERGES;
	rc = walk((noting_walk){doubts, timeline, &cut, write_entry, &self}, err);

	GB_RELEASE(&self.groups);
	return gb_doc_finish(&self.doc, rc, err);
}

static void set_cycles(gb_json *json, json_t *change, const gb_log_entry *entry)
{
	json_t *cycles = gb_json_set(json, change, "cycles", json_array());

	for (size_t i = 0; i < entry->cycles.count; i++) {
		const gb_log_cycle *mark = &entry->cycles.items[i];
		json_t *cycle = gb_json_append(json, cycles, json_object());

		gb_json_set(json, cycle, "change", gb_json_text(mark->made ? "added" : "removed"));
		gb_json_set(json, cycle, "commit", gb_json_commit(json, mark->commit));
		gb_json_set(json, cycle, "nodes", gb_json_texts(json, &mark->nodes));
	}
}

/* An edge names the commit that did the work. Where the entry only merged that, it is named too. */
static void set_merges(gb_json *json, json_t *array, const gb_dependencies *edges, gb_commit *merge)
{
	for (size_t i = 0; i < edges->count; i++) {
		if (edges->items[i].commit != NULL && edges->items[i].commit != merge)
			gb_json_set(json, json_array_get(array, i), "merge", gb_json_commit(json, merge));
	}
}

static int add_entry(void *context, const gb_log_entry *entry, gb_error *err)
{
	gb_json *json = context;
	json_t *change = gb_json_append(json, json_object_get(json->root, "changes"), json_object());

	(void)err;
	gb_json_set(json, change, "commit", gb_json_commit(json, entry->commit));
	if (entry->commit->boundary)
		gb_json_set(json, change, "boundary", json_true());
	gb_json_set_delta(json, change, &entry->delta);
	set_merges(json, json_object_get(change, "added"), &entry->delta.added, entry->commit);
	set_merges(json, json_object_get(change, "removed"), &entry->delta.removed, entry->commit);
	if (entry->cycles.count > 0)
		set_cycles(json, change, entry);
	return json->rc < 0;
}

int gb_write_log_json(const gb_writer *writer, gb_doubts *doubts, gb_timeline *timeline,
                      const gb_log_options *options, gb_error *err)
{
	gb_json json;
	int rc;

	gb_json_start(&json, writer);
	gb_json_set(&json, json.root, "changes", json_array());
	rc = walk((noting_walk){doubts, timeline, options, add_entry, &json}, err);
	if (rc < 0) {
		json.rc = rc;
		json.err = *err;
	}
	return gb_json_finish(&json, err);
}
