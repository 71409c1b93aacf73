#include "commands/graph/series_output.h"

#include "commands/graph/step.h"
#include "output/commit.h"
#include "util/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define INDEX_NAME "index.html"

static int keep_images(void *context, const gb_rendering *rendering, gb_error *err)
{
	gb_series *series = context;
	gb_frame *frame = &series->frames.items[rendering->index];

	(void)err;
	if (rendering->failure != NULL)
		return GB_ALLOCATED(frame->failure = gb_arena_strdup(&series->arena, rendering->failure));
	for (size_t i = 0; i < GB_IMAGE_FORMAT_COUNT; i++) {
		const gb_buf *image = &rendering->images[i];

		frame->image_sizes[i] = image->size;
		GB_TRY(GB_ALLOCATED(frame->images[i] =
		                        gb_arena_copy(&series->arena, gb_buf_text(image), image->size)));
	}
	return GB_OK;
}

static int describe_change(gb_frame *frame, gb_series *series, const gb_series_step *step,
                           gb_error *err)
{
	gb_buf html = {0};
	gb_writer writer = *series->writer;
	int rc;

	writer.out = &html;
	frame->added = step->diff->delta.added.count;
	frame->removed = step->diff->delta.removed.count;
	frame->changed = step->diff->delta.renamed.count + step->diff->recounted.count;
	rc = gb_write_step_changes(&writer, step, err);
	if (rc == GB_OK)
		rc = GB_ALLOCATED(frame->changes = gb_arena_strdup(&series->arena, gb_buf_text(&html)));
	gb_buf_release(&html);
	return rc;
}

static int add_frame(void *context, const gb_series_step *step, gb_error *err)
{
	gb_series *series = context;
	gb_frame frame = {.station = step->station, .nodes = step->after->graph->nodes.count};
	const unsigned formats = GB_IMAGE_BIT(GB_IMAGE_SVG) | GB_IMAGE_BIT(GB_IMAGE_MAP) |
	                         (series->png ? GB_IMAGE_BIT(GB_IMAGE_PNG) : 0);

	if (step->before != NULL)
		GB_TRY(describe_change(&frame, series, step, err));
	GB_TRY(GB_PUSH(&series->frames, frame));
	return gb_submit_step_picture(series->renderer, formats, step, series->max_nodes,
	                              series->writer, err);
}

/* 007-1a2b3c4d, or 007-v1.2 when stepping by tags: they sort from old to new. */
static int name_frame(gb_series *series, size_t index, bool by_tags)
{
	const size_t count = series->frames.count - 1;
	const int digits = snprintf(NULL, 0, "%03zu", count);
	gb_frame *frame = &series->frames.items[index];
	const gb_oid_text id = gb_oid_short(&frame->station.commit->id);
	char *name =
	    gb_arena_printf(&series->arena, "%0*zu-%.100s", digits, count - index,
	                    by_tags && frame->station.tag != NULL ? frame->station.tag : id.text);

	GB_TRY(GB_ALLOCATED(frame->name = name));
	for (; *name != '\0'; name++) {
		if (!isalnum((uint8_t)*name) && *name != '.' && *name != '-')
			*name = '_';
	}
	return GB_OK;
}

int gb_series_draw(gb_series *series, gb_timeline *timeline, gb_series_query *evolution,
                   gb_error *err)
{
	const gb_renderer_options options = {.jobs = gb_repo_runtime(series->writer->repo)->jobs,
	                                     .time_limit = series->time_limit,
	                                     .deliver = keep_images,
	                                     .context = series};

	evolution->visit = add_frame;
	evolution->context = series;
	GB_TRY(gb_renderer_new(&series->renderer, &options));
	GB_TRY(gb_series_walk(timeline, evolution, err));
	GB_TRY(gb_renderer_finish(series->renderer, err));
	for (size_t i = 0; i + 1 < series->frames.count; i++)
		GB_TRY(name_frame(series, i, evolution->by_tags));
	return GB_OK;
}

int gb_series_check_folder(const char *path, gb_error *err)
{
	gb_buf name = {0};
	gb_buf page = {0};
	gb_error ignored;
	int rc;

	gb_buf_printf(&name, "%s/" INDEX_NAME, path);
	rc = gb_buf_status(&name);
	if (rc == GB_OK && gb_file_read(&page, name.data, &ignored) == GB_OK &&
	    strstr(gb_buf_text(&page), GB_SERIES_MARK) == NULL)
		rc = GB_FAIL(err, GB_EINVALID,
		             "'%s' is another page and would be lost; give -o a new folder", name.data);
	gb_buf_release(&name);
	gb_buf_release(&page);
	return rc;
}

static int write_frame(const gb_frame *frame, const gb_folder *folder, gb_error *err)
{
	gb_buf name = {0};
	int rc = GB_OK;

	for (unsigned format = 0; format < GB_IMAGE_FORMAT_COUNT; format++) {
		if (frame->image_sizes[format] == 0)
			continue;
		gb_buf_truncate(&name, 0);
		gb_buf_printf(&name, "%s.%s", frame->name, gb_image_suffix((gb_image_format)format));
		GB_STEP(gb_buf_status(&name));
		GB_STEP(gb_folder_write(folder, name.data, frame->images[format],
		                        frame->image_sizes[format], err));
	}
done:
	gb_buf_release(&name);
	return rc;
}

int gb_series_write(const gb_series *series, const gb_query *query, const gb_folder *folder,
                    gb_error *err)
{
	gb_buf page = {0};
	gb_writer writer = *series->writer;
	int rc;

	writer.out = &page;
	GB_STEP(gb_write_series_index(&writer, series, query, err));
	for (size_t i = 0; i + 1 < series->frames.count; i++)
		GB_STEP(write_frame(&series->frames.items[i], folder, err));
	rc = gb_folder_write(folder, INDEX_NAME, page.data, page.size, err);
done:
	gb_buf_release(&page);
	return rc;
}

int gb_write_series_text(const gb_series *series, const char *folder, gb_error *err)
{
	const gb_writer *writer = series->writer;
	const size_t count = series->frames.count - 1;
	gb_commit *start = series->frames.items[count].station.commit;

	if (count == 0)
		gb_write(writer, GB_STYLE_PLAIN, "Nothing in %s changed this graph", series->range_name);
	else
		gb_write(writer, GB_STYLE_PLAIN, "%s revision%s in %s changed this graph",
		         gb_format_count(count).text, gb_plural(count), series->range_name);
	gb_write_line(writer, GB_STYLE_PLAIN, "; see %s%s" INDEX_NAME, folder,
	              gb_ends_with(folder, "/") ? "" : "/");
	if (start == NULL || !start->boundary)
		return GB_OK;
	gb_write(writer, GB_STYLE_PLAIN, "It starts from ");
	GB_TRY(gb_write_commit(writer, start, false, err));
	gb_buf_putc(writer->out, '\n');
	return GB_OK;
}

void gb_series_release(gb_series *series)
{
	gb_renderer_free(series->renderer);
	GB_RELEASE(&series->frames);
	gb_arena_release(&series->arena);
}
