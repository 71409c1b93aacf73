#include "output/changes/text.h"

#include "output/changes/digest.h"
#include "output/commit.h"
#include "util/text.h"
#include "util/width.h"

#include <stdio.h>

enum {
	WIDEST_TARGET = 60 /* that others are aligned with */
};

static const char *remark_on(char storage[48], const gb_dependency *edge)
{
	if (edge->count == 0)
		return edge->conditional ? " (conditional)" : "";
	snprintf(storage, 48, " (%s)", gb_format_count(edge->count).text);
	return storage;
}

static size_t target_width(const gb_dependency *edge)
{
	char storage[48];

	return gb_text_width(edge->to) + strlen(remark_on(storage, edge));
}

static void write_heading(const gb_text_layout *layout, const gb_group *group)
{
	const gb_writer *writer = layout->writer;

	gb_buf_repeat(writer->out, ' ', (size_t)layout->indent);
	gb_write(writer, GB_STYLE_HEADING, "%s", group->name);
	if (group->fate != GB_FATE_KEPT)
		gb_write(writer, GB_STYLE_FAINT, group->fate == GB_FATE_NEW ? " (new)" : " (deleted)");
	if (group->dependants > 0)
		gb_write(writer, GB_STYLE_FAINT, " (reached by %s file%s)",
		         gb_format_count(group->dependants).text, gb_plural(group->dependants));
	if (group->old_name != NULL)
		gb_write(writer, GB_STYLE_FAINT, " (was %s)", group->old_name);
	gb_buf_putc(writer->out, '\n');
}

static int write_edge(const gb_text_layout *layout, const gb_dependency *edge, bool added,
                      size_t width, gb_error *err)
{
	const gb_writer *writer = layout->writer;
	char storage[48];

	gb_buf_repeat(writer->out, ' ', (size_t)layout->indent + 2);
	gb_write(writer, added ? GB_STYLE_ADDED : GB_STYLE_REMOVED, "%c %s%s", added ? '+' : '-',
	         edge->to, remark_on(storage, edge));
	if (layout->with_commits && (edge->commit != NULL || layout->no_commit != NULL)) {
		gb_buf_repeat(writer->out, ' ', 2 + width - GB_MIN(width, target_width(edge)));
		if (edge->commit != NULL)
			GB_TRY(gb_write_commit(writer, edge->commit, false, err));
		else
			gb_write(writer, GB_STYLE_FAINT, "%s", layout->no_commit);
	}
	gb_buf_putc(writer->out, '\n');
	return GB_OK;
}

void gb_write_more(const gb_text_layout *layout, size_t count, size_t shown)
{
	if (count > shown)
		gb_write_line(layout->writer, GB_STYLE_FAINT, "%*sand %s more", layout->indent, "",
		              gb_format_count(count - shown).text);
}

int gb_write_group(const gb_text_layout *layout, const gb_group *group, size_t most, gb_error *err)
{
	const gb_group shown = gb_group_cut(*group, most);
	size_t width = 0;

	write_heading(layout, group);
	for (size_t i = 0; i < gb_group_size(&shown) && layout->with_commits; i++) {
		const size_t own = target_width(gb_group_edge(&shown, i));

		width = own <= WIDEST_TARGET ? GB_MAX(width, own) : width;
	}
	for (size_t i = 0; i < gb_group_size(&shown); i++)
		GB_TRY(write_edge(layout, gb_group_edge(&shown, i), i < shown.added_count, width, err));
	gb_write_more(&(gb_text_layout){.writer = layout->writer, .indent = layout->indent + 2},
	              gb_group_size(group), gb_group_size(&shown));
	return GB_OK;
}

static void write_move(const gb_text_layout *layout, gb_directory_move move)
{
	const char *rest = move.files > 1 ? "*" : "";

	gb_buf_repeat(layout->writer->out, ' ', (size_t)layout->indent);
	gb_write(layout->writer, GB_STYLE_NOTICE, "renamed");
	gb_write(layout->writer, GB_STYLE_PLAIN, " %s%s => %s%s", move.from, rest, move.to, rest);
	if (move.files > 1)
		gb_write(layout->writer, GB_STYLE_FAINT, " (%s)", gb_format_count(move.files).text);
	gb_buf_putc(layout->writer->out, '\n');
}

int gb_write_renames(const gb_text_layout *layout, const gb_renames *renames, size_t most)
{
	gb_rename_summary summary = {0};
	const int rc = gb_summarise_renames(&summary, renames, most);

	for (size_t i = 0; i < summary.moves.list.count; i++)
		write_move(layout, summary.moves.list.items[i]);
	gb_write_more(layout, renames->count, summary.shown);
	gb_moves_release(&summary.moves);
	return rc;
}

void gb_write_unknown(const gb_text_layout *layout, const gb_strings *unknown)
{
	for (size_t i = 0; i < unknown->count; i++)
		gb_write_line(layout->writer, GB_STYLE_NOTICE,
		              "%*s%s: not all of it could be read, so its changes are unknown",
		              layout->indent, "", unknown->items[i]);
}
