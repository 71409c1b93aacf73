#include "output/changes/text.h"
#include "commands/log/output.h"
#include "output/changes/digest.h"
#include "output/commit.h"
#include "util/text.h"

enum {
	INDENT = 4,
	MOST_LINES = 40, /* of a commit that is shown whole */
	CUT_LINES = 16,  /* of a larger one */
	MOST_SWEEPS = 3,
	LEAST_SWEEP = 5, /* files with the same change */
	MOST_RENAMES = 10,
	MOST_CYCLES = 5
};

typedef struct log_text {
	gb_text_layout layout;
	const gb_timeline *timeline;
	bool directories;
	bool all;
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

static void write_cycle(const gb_writer *writer, const gb_log_cycle *cycle)
{
	gb_buf_repeat(writer->out, ' ', INDENT);
	gb_write(writer, cycle->made ? GB_STYLE_REMOVED : GB_STYLE_ADDED,
	         cycle->made ? "makes a cycle:" : "breaks a cycle:");
	for (size_t i = 0; i < cycle->nodes.count; i++)
		gb_write(writer, GB_STYLE_PLAIN, " %s ->", cycle->nodes.items[i]);
	gb_write_line(writer, GB_STYLE_PLAIN, " %s", cycle->nodes.items[0]);
}

static void write_rest(const log_text *self, size_t first_group)
{
	const size_t files = self->groups.count - first_group;
	size_t added = 0;
	size_t removed = 0;

	for (size_t i = first_group; i < self->groups.count; i++) {
		added += self->groups.items[i].added_count;
		removed += self->groups.items[i].removed_count;
	}
	if (files > 0)
		gb_write_line(self->layout.writer, GB_STYLE_FAINT,
		              "%*sand %s added, %s removed in %s more %s (--all lists them)", INDENT, "",
		              gb_format_count(added).text, gb_format_count(removed).text,
		              gb_format_count(files).text,
		              self->directories ? (files == 1 ? "directory" : "directories")
		                                : (files == 1 ? "file" : "files"));
}

static void write_sweeps(const gb_writer *writer, const gb_tally *targets, bool added)
{
	for (size_t i = 0; i < GB_MIN(targets->rows.count, MOST_SWEEPS); i++) {
		const gb_tally_row *row = &targets->rows.items[i];

		if (row->files < LEAST_SWEEP)
			break;
		gb_write(writer, GB_STYLE_FAINT, "%*sin all, %s files:", INDENT, "",
		         gb_format_count(row->files).text);
		gb_write_line(writer, added ? GB_STYLE_ADDED : GB_STYLE_REMOVED, " %c %s",
		              added ? '+' : '-', row->name);
	}
}

static int write_large_commit(log_text *self, gb_error *err)
{
	gb_digest digest = {0};
	size_t i = 0;
	int rc = GB_OK;

	for (size_t lines = 0; i < self->groups.count && lines < CUT_LINES; i++) {
		GB_STEP(gb_write_group(&self->layout, &self->groups.items[i], GB_DIGEST_EDGES, err));
		lines += 1 + GB_MIN(gb_group_size(&self->groups.items[i]), GB_DIGEST_EDGES);
	}
	write_rest(self, i);
	if (self->directories)
		goto done;
	GB_STEP(gb_digest_make(&digest, &self->groups, NULL));
	write_sweeps(self->layout.writer, &digest.gained, true);
	write_sweeps(self->layout.writer, &digest.dropped, false);
done:
	gb_digest_release(&digest);
	return rc;
}

static int write_edges(log_text *self, gb_error *err)
{
	const gb_delta *delta = &self->entry->delta;

	GB_TRY(gb_groups_make(&self->groups, delta, (gb_counterparts){find_counterpart, self}));
	if (!self->all && self->groups.count + delta->added.count + delta->removed.count > MOST_LINES)
		return write_large_commit(self, err);
	for (size_t i = 0; i < self->groups.count; i++)
		GB_TRY(gb_write_group(&self->layout, &self->groups.items[i], SIZE_MAX, err));
	return GB_OK;
}

static int write_entry(void *context, const gb_log_entry *entry, gb_error *err)
{
	log_text *self = context;
	const gb_writer *writer = self->layout.writer;
	const size_t cycles = self->all ? SIZE_MAX : MOST_CYCLES;

	if (self->entry != NULL)
		gb_buf_putc(writer->out, '\n');
	self->entry = entry;
	GB_TRY(gb_write_commit(writer, entry->commit, true, err));
	gb_buf_putc(writer->out, '\n');
	if (entry->commit->boundary)
		gb_write_line(writer, GB_STYLE_NOTICE,
		              "%*sthe clone is cut here, so this and older changes are unknown", INDENT,
		              "");
	for (size_t i = 0; i < GB_MIN(entry->cycles.count, cycles); i++)
		write_cycle(writer, &entry->cycles.items[i]);
	gb_write_more(&self->layout, entry->cycles.count, cycles);
	GB_TRY(write_edges(self, err));
	GB_TRY(gb_write_renames(&self->layout, &entry->delta.renamed,
	                        self->all ? SIZE_MAX : MOST_RENAMES));
	gb_write_unknown(&self->layout, &entry->delta.unknown);
	return gb_buf_status(writer->out);
}

int gb_write_log_text(const gb_writer *writer, gb_timeline *timeline, const gb_log_options *options,
                      bool all, gb_error *err)
{
	log_text self = {.layout = {.writer = writer, .indent = INDENT},
	                 .timeline = timeline,
	                 .directories = options->directories,
	                 .all = all};
	const int rc = gb_log_walk(timeline, options, write_entry, &self, err);

	GB_RELEASE(&self.groups);
	return rc;
}
