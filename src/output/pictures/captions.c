#include "output/pictures/captions.h"

#include "output/commit.h"
#include "util/escape.h"

/* Moves the text into the picture. */
static int keep(const char **out, gb_layout_input *picture, gb_buf *text)
{
	*out = gb_arena_take(&picture->strings, text);
	return GB_ALLOCATED(*out);
}

int gb_caption_link(const char **out, gb_layout_input *picture, const gb_writer *writer,
                    gb_link link)
{
	gb_buf url = {0};

	if (writer->links == NULL)
		return GB_OK;
	gb_put_link(&url, writer->links, link);
	return keep(out, picture, &url);
}

int gb_caption_add(const char **tooltip, gb_layout_input *picture, const char *format, ...)
{
	gb_buf line = {0};
	gb_buf text = {0};
	va_list arguments;

	va_start(arguments, format);
	gb_buf_vprintf(&line, format, arguments);
	va_end(arguments);
	if (*tooltip != NULL)
		gb_buf_printf(&text, "%s\n", *tooltip);
	gb_put_terminal(&text, gb_buf_text(&line));
	text.failed |= line.failed;
	gb_buf_release(&line);
	return keep(tooltip, picture, &text);
}

const char *gb_arrow_from(const gb_layout_input *picture, const gb_layout_edge *arrow)
{
	return picture->nodes.items[arrow->back ? arrow->head : arrow->tail].name;
}

const char *gb_arrow_to(const gb_layout_input *picture, const gb_layout_edge *arrow)
{
	return picture->nodes.items[arrow->back ? arrow->tail : arrow->head].name;
}

int gb_caption_edge(gb_layout_edge *arrow, gb_layout_input *picture)
{
	const char *from = gb_arrow_from(picture, arrow);
	const char *to = gb_arrow_to(picture, arrow);

	arrow->anchor.tooltip = NULL;
	if (arrow->count != NULL)
		return gb_caption_add(&arrow->anchor.tooltip, picture, "%s -> %s (%s)", from, to,
		                      arrow->count);
	return gb_caption_add(&arrow->anchor.tooltip, picture, "%s -> %s", from, to);
}

int gb_caption_commit(gb_anchor *anchor, gb_layout_input *picture, const gb_writer *writer,
                      const char *verb, gb_commit *commit, gb_error *err)
{
	gb_buf text = {0};
	int rc;

	GB_STEP(
	    gb_write_commit(&(const gb_writer){.out = &text, .repo = writer->repo}, commit, true, err));
	GB_STEP(gb_buf_status(&text));
	GB_STEP(gb_caption_add(&anchor->tooltip, picture, "%s %s", verb, gb_buf_text(&text)));
	rc = gb_caption_link(&anchor->url, picture, writer,
	                     (gb_link){.kind = GB_LINK_COMMIT, .commit = &commit->id});
done:
	gb_buf_release(&text);
	return rc;
}

int gb_caption_legend(gb_layout_input *picture, const char *format, ...)
{
	gb_legend_entry entry = {0};
	gb_buf text = {0};
	va_list arguments;

	va_start(arguments, format);
	gb_buf_vprintf(&text, format, arguments);
	va_end(arguments);
	GB_TRY(keep(&entry.text, picture, &text));
	return GB_PUSH(&picture->legend, entry);
}
