/* git's --porcelain and --line-porcelain. Several files follow each other as from a loop over git.
 */
#include "commands/blame/output.h"

#include "util/escape.h"

#include <inttypes.h>

typedef struct commit_state {
	const char *path;
	bool several_paths; /* then every region names its file */
	bool described;
} commit_state;

typedef struct porcelain {
	gb_buf *out;
	const gb_porcelain_options *options;
	gb_table commits; /* of the present file; numbers `states` */
	GB_ARRAY(commit_state) states;
} porcelain;

static void put_bytes(const porcelain *self, const char *bytes, size_t size)
{
	if (self->options->escape)
		gb_escape(self->out, GB_ESCAPE_TERMINAL_LINE, bytes, size);
	else
		gb_buf_add(self->out, bytes, size);
}

static void put_text(const porcelain *self, const char *text)
{
	put_bytes(self, text, strlen(text));
}

static void put_path_line(const porcelain *self, const char *path)
{
	gb_buf quoted = {0};

	gb_put_git_path(&quoted, "", path, self->options->quote_path);
	put_text(self, gb_buf_text(&quoted));
	gb_buf_putc(self->out, '\n');
	self->out->failed |= quoted.failed;
	gb_buf_release(&quoted);
}

static void put_person(const porcelain *self, const char *role, const gb_person *person)
{
	gb_buf_printf(self->out, "%s ", role);
	put_text(self, person->name);
	gb_buf_printf(self->out, "\n%s-mail <", role);
	put_text(self, person->email);
	gb_buf_printf(self->out, ">\n%s-time %" PRId64 "\n%s-tz %s\n", role, person->date.seconds, role,
	              gb_date_format(person->date, GB_DATE_ZONE).text);
}

/* The first line that is not blank; the subject would be the whole first paragraph. */
static void put_summary(const porcelain *self, const gb_commit *commit)
{
	const char *line = commit->details->message;
	size_t blank;

	while (blank = strspn(line, " \t\r"), line[blank] == '\n')
		line += blank + 1;
	gb_buf_puts(self->out, "summary ");
	if (line[blank] != '\0')
		put_bytes(self, line, strcspn(line, "\n"));
	else
		gb_buf_printf(self->out, "(%s)", gb_oid_hex(&commit->id).text);
	gb_buf_putc(self->out, '\n');
}

static void put_details(porcelain *self, const gb_blame_region *region)
{
	const gb_commit *commit = region->source.commit;
	commit_state *state =
	    &self->states.items[gb_table_find(&self->commits, &commit->index, sizeof commit->index)];
	const bool describe = !state->described || self->options->every_line;

	state->described = true;
	if (describe) {
		put_person(self, "author", &commit->details->author);
		put_person(self, "committer", &commit->details->committer);
		put_summary(self, commit);
		if (commit->boundary || (commit->parent_count == 0 && !self->options->show_root))
			gb_buf_puts(self->out, "boundary\n");
	}
	if (!describe && !state->several_paths)
		return;
	if (region->previous.commit != NULL) {
		gb_buf_printf(self->out, "previous %s ", gb_oid_hex(&region->previous.commit->id).text);
		put_path_line(self, region->previous.path);
	}
	gb_buf_puts(self->out, "filename ");
	put_path_line(self, region->source.path);
}

/* Readers of this format pass over keys that they do not know. */
static void put_meaning(const porcelain *self, const gb_meaning *meaning)
{
	gb_buf_puts(self->out, "meaning ");
	gb_put_terminal(self->out, meaning->text);
	gb_buf_printf(self->out, "\nsince %s\n", gb_oid_hex(&meaning->since.source.commit->id).text);
	if (meaning->changed.or_older)
		gb_buf_puts(self->out, "or-older\n");
}

static void put_region(porcelain *self, const gb_lines *lines, const gb_blame_region *region,
                       const gb_meaning *meaning)
{
	const gb_oid_text id = gb_oid_hex(&region->source.commit->id);
	const uint32_t marks = region->flags & self->options->marks;

	for (uint32_t i = 0; i < region->count; i++) {
		const uint32_t line = region->start + i;

		gb_buf_printf(self->out, "%s %u %u", id.text, region->line + i, line);
		if (i == 0)
			gb_buf_printf(self->out, " %u", region->count);
		gb_buf_putc(self->out, '\n');
		if (i == 0 || self->options->every_line) {
			if (meaning != NULL)
				put_meaning(self, meaning);
			put_details(self, region);
		}
		if ((marks & GB_BLAME_UNMATCHED) != 0)
			gb_buf_puts(self->out, "unblamable\n");
		if ((marks & GB_BLAME_GUESSED) != 0)
			gb_buf_puts(self->out, "ignored\n");
		gb_buf_putc(self->out, '\t');
		put_bytes(self, gb_line_text(lines, line - 1), gb_line_size(lines, line - 1));
		gb_buf_putc(self->out, '\n');
	}
}

static int note_commits(porcelain *self, const gb_blame_regions *regions)
{
	for (size_t i = 0; i < regions->count; i++) {
		const gb_blame_source *source = &regions->items[i].source;
		uint32_t number;

		GB_TRY(gb_table_add(&number, &self->commits, &source->commit->index, sizeof(uint32_t)));
		if (number == self->states.count)
			GB_TRY(GB_PUSH(&self->states, (commit_state){.path = source->path}));
		else if (strcmp(self->states.items[number].path, source->path) != 0)
			self->states.items[number].several_paths = true;
	}
	return GB_OK;
}

static int put_file(porcelain *self, const gb_authorship *blame, size_t index)
{
	const gb_blame_regions *regions = gb_shown_regions(blame, index);
	const gb_semantic_file *file = gb_authorship_meanings(blame, index);

	if (regions == NULL)
		return GB_OK;
	GB_TRY(note_commits(self, regions));
	for (size_t i = 0; i < regions->count; i++)
		put_region(self, &blame->lines.files.items[index].lines, &regions->items[i],
		           file != NULL ? &file->meanings.items[file->region_meanings.items[i]] : NULL);
	return GB_OK;
}

int gb_write_blame_porcelain(const gb_writer *writer, const gb_authorship *blame,
                             const gb_porcelain_options *options)
{
	int rc = GB_OK;

	for (size_t i = 0; i < blame->lines.files.count && rc == GB_OK; i++) {
		porcelain self = {.out = writer->out, .options = options};

		rc = put_file(&self, blame, i);
		gb_table_release(&self.commits);
		GB_RELEASE(&self.states);
	}
	return rc;
}
