#include "commands/notes/writer.h"

void gb_notes_begin_section(gb_notes_writer *self, const char *heading, const char *advice)
{
	gb_doc_section(&self->doc, 3, "%s", heading);
	if (advice == NULL)
		return;
	gb_doc_begin(&self->doc, (gb_block){.kind = GB_BLOCK_PARAGRAPH, .optional = true});
	SAY(self, "%s", advice);
}

void gb_notes_begin_bullet(gb_notes_writer *self)
{
	gb_doc_begin(&self->doc, (gb_block){.kind = GB_BLOCK_BULLET});
}

size_t gb_notes_limit(const gb_notes_writer *self, size_t count, size_t most)
{
	return self->all || count <= most + 1 ? count : most;
}

void gb_notes_put_ends_of(gb_notes_writer *self, const gb_strings *names, size_t skipped,
                          size_t most)
{
	const size_t shown = gb_notes_limit(self, names->count, most);

	for (size_t i = 0; i < GB_MIN(shown, names->count); i++)
		SAY(self, "%s`%s`",
		    i == 0                  ? ""
		    : i + 1 == names->count ? " and "
		                            : ", ",
		    names->items[i] + skipped);
	if (shown < names->count)
		SAY(self, " and %zu more", names->count - shown);
}

void gb_notes_put_names(gb_notes_writer *self, const gb_strings *names, size_t most)
{
	gb_notes_put_ends_of(self, names, 0, most);
}

void gb_notes_put_credit(gb_notes_writer *self, gb_commit *commit)
{
	if (commit == NULL)
		return;
	SAY(self, " (");
	gb_doc_commit(&self->doc, commit, NULL, GB_COMMIT_AUTHOR);
	SAY(self, ")");
}

void gb_notes_put_more(gb_notes_writer *self, size_t count, size_t shown)
{
	if (count <= shown)
		return;
	gb_notes_begin_bullet(self);
	SAY(self, "and %zu more", count - shown);
}
