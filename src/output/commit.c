#include "output/commit.h"

#include "git/worktree.h"
#include "output/html.h"
#include "util/text.h"

#include <string.h>

enum {
	BRIEF_WIDTH = 58, /* of the author and the subject */
	SHORTEST_SUBJECT = 12
};

gb_oid_text gb_gitiles_id(const gb_commit *commit)
{
	gb_oid_text id = gb_oid_hex(&commit->id);

	id.text[7] = '\0';
	return id;
}

gb_date_text gb_commit_date(const gb_commit *commit, gb_date_style style)
{
	return gb_date_format(commit->details->author.date, style);
}

gb_writer gb_writer_for_commit(const gb_writer *writer, const gb_commit *commit)
{
	gb_writer out = *writer;

	if (writer->repo != NULL && commit->repo != writer->repo) {
		out.repo = commit->repo;
		out.links = writer->source_links;
	}
	return out;
}

static void put_id(const gb_writer *writer, gb_text_format format, const gb_commit *commit,
                   unsigned flags)
{
	const gb_oid_text id =
	    (flags & GB_COMMIT_GITILES) != 0 ? gb_gitiles_id(commit) : gb_oid_short(&commit->id);
	const char *caret = commit->boundary && (flags & GB_COMMIT_CARET) != 0 ? "^" : "";
	const gb_link link = {.kind = GB_LINK_COMMIT, .commit = &commit->id};
	const gb_writer at_home = gb_writer_for_commit(writer, commit);
	gb_buf *out = writer->out;

	if (format == GB_AS_TEXT) {
		gb_write(writer, GB_STYLE_COMMIT, "%s%s", caret, id.text);
	} else if (format == GB_AS_HTML) {
		gb_html(writer, "<code class=\"commit\" title=\"%s\">%s", commit->details->subject, caret);
		gb_html_link(&at_home, link, id.text);
		gb_html(writer, "</code>");
	} else if (at_home.links != NULL) {
		gb_buf_printf(out, "%s[%s](", caret, id.text);
		gb_put_link(out, at_home.links, link);
		gb_buf_putc(out, ')');
	} else {
		gb_buf_printf(out, "%s%s", caret, id.text);
	}
}

static void put_boundary_note(const gb_writer *writer, gb_text_format format)
{
	if (format == GB_AS_TEXT)
		gb_write(writer, GB_STYLE_NOTICE, " (or older: shallow boundary)");
	else if (format == GB_AS_MARKDOWN)
		gb_buf_puts(writer->out, ", or older: shallow boundary");
	else
		gb_html(writer, " <span class=\"badge notice\" title=\"This shallow clone ends here; "
		                "git fetch --unshallow gets the rest\">or older</span>");
}

static void put_subject(gb_buf *out, gb_text_format format, gb_commit_label label)
{
	const gb_commit_details *details = label.commit->details;
	const char *subject = details->subject;
	const size_t usual =
	    GB_MIN(gb_text_width(subject),
	           BRIEF_WIDTH - GB_MIN(gb_text_width(details->author.name), (size_t)BRIEF_WIDTH / 2));
	const size_t room = GB_MAX(usual, label.excess + SHORTEST_SUBJECT) - label.excess;
	gb_buf cut = {0};
	uint32_t character;

	if ((label.flags & GB_COMMIT_BRIEF) == 0 || gb_text_width(subject) <= room) {
		gb_put_escaped(out, format, subject);
		return;
	}
	for (size_t size; *subject != '\0' && cut.size < 4 * room && !cut.failed &&
	                  gb_text_width(gb_buf_text(&cut)) + 3 < room;
	     subject += size) {
		size = gb_utf8_next(&character, subject, strnlen(subject, 4));
		gb_buf_add(&cut, subject, size);
	}
	gb_buf_puts(&cut, "...");
	gb_put_escaped(out, format, gb_buf_text(&cut));
	out->failed |= cut.failed;
	gb_buf_release(&cut);
}

void gb_put_commit(const gb_writer *writer, gb_text_format format, gb_commit_label label)
{
	const gb_commit *commit = label.commit;
	const char *author = commit->details->author.name;
	gb_buf *out = writer->out;

	if (writer->repo != NULL && gb_commit_is_pending(writer->repo, commit)) {
		gb_buf_puts(out, GB_NOT_COMMITTED);
		return;
	}
	put_id(writer, format, commit, label.flags);
	if ((label.flags & GB_COMMIT_AUTHOR) != 0) {
		if (format == GB_AS_TEXT)
			gb_buf_printf(out, " %s ", gb_commit_date(commit, GB_DATE_DAY).text);
		else if (*author != '\0')
			gb_buf_puts(out, " by ");
		gb_put_escaped(out, format, author);
		if (format != GB_AS_TEXT && (label.flags & GB_COMMIT_DATED) != 0)
			gb_buf_printf(out, ", %s", gb_commit_date(commit, GB_DATE_DAY).text);
	}
	if (commit->boundary && (label.flags & (GB_COMMIT_CARET | GB_COMMIT_AS_PLACE)) == 0)
		put_boundary_note(writer, format);
	if ((label.flags & GB_COMMIT_SUBJECT) != 0) {
		gb_buf_puts(out, ": ");
		put_subject(out, format, label);
	}
	if (label.merge != NULL && label.merge != commit) {
		gb_buf_puts(out, ", merged in ");
		put_id(writer, format, label.merge, label.flags);
	}
}

int gb_commit_label_load(gb_commit_label label, gb_repo *repo, gb_error *err)
{
	GB_TRY(gb_commit_describe(label.commit, repo, err));
	return label.merge != NULL ? gb_commit_describe(label.merge, repo, err) : GB_OK;
}

int gb_write_commit(const gb_writer *writer, gb_commit *commit, bool with_subject, gb_error *err)
{
	GB_TRY(gb_commit_describe(commit, writer->repo, err));
	gb_put_commit(
	    writer, GB_AS_TEXT,
	    (gb_commit_label){commit, with_subject ? GB_COMMIT_IN_FULL : GB_COMMIT_AUTHOR, NULL, 0});
	return GB_OK;
}

int gb_html_commit(const gb_writer *writer, gb_commit *commit, gb_error *err)
{
	GB_TRY(gb_commit_describe(commit, writer->repo, err));
	gb_put_commit(writer, GB_AS_HTML, (gb_commit_label){.commit = commit});
	return GB_OK;
}
