#include "history/semantic/meanings.h"

#include "util/path.h"

typedef struct meaning_reader {
	gb_semantic_file *file;
	const gb_doxygen_graph *generated;
	gb_table *strings;
	gb_table base_names;
	gb_ids name_counts; /* by base name: how many nodes have it */
	gb_buf text;
} meaning_reader;

static bool is_named_by_path(const gb_doxygen_graph *generated, uint32_t node)
{
	const gb_family family = gb_doxygen_graph_family(generated->kind);

	return (family == GB_FAMILY_DIRECTORIES || family == GB_FAMILY_FILES) &&
	       gb_graph_name(generated->graph, node)[0] != '<';
}

static int count_base_names(meaning_reader *self)
{
	const gb_graph *graph = self->generated->graph;

	GB_TRY(GB_RESIZE(&self->name_counts, gb_graph_size(graph)));
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		uint32_t name;

		GB_TRY(gb_table_add_string(&name, &self->base_names,
		                           gb_path_basename(gb_graph_name(graph, node))));
		self->name_counts.items[name]++;
	}
	return GB_OK;
}

/* A path's base name, unless another node of the graph has it too. */
static const char *short_name(const meaning_reader *self, uint32_t node)
{
	const char *name = gb_graph_name(self->generated->graph, node);
	const uint32_t base = gb_table_find_string(&self->base_names, gb_path_basename(name));

	return is_named_by_path(self->generated, node) && self->name_counts.items[base] == 1
	           ? gb_path_basename(name)
	           : name;
}

static int keep(const char **text, gb_table *strings)
{
	return *text == NULL ? GB_OK : GB_ALLOCATED(*text = gb_table_intern(strings, *text));
}

/* Takes the text from the describer, and copies the names. */
static int add_meaning(meaning_reader *self, gb_meaning meaning)
{
	GB_TRY(gb_buf_status(&self->text));
	meaning.text = gb_buf_text(&self->text);
	GB_TRY(keep(&meaning.text, self->strings));
	GB_TRY(keep(&meaning.name, self->strings));
	GB_TRY(keep(&meaning.edge.from, self->strings));
	GB_TRY(keep(&meaning.edge.to, self->strings));
	gb_buf_truncate(&self->text, 0);
	return GB_PUSH(&self->file->meanings, meaning);
}

static int add_graph_meanings(meaning_reader *self)
{
	const gb_graph *graph = self->generated->graph;

	gb_buf_puts(&self->text, "(the graph)");
	GB_TRY(add_meaning(self,
	                   (gb_meaning){.type = GB_MEANING_GRAPH, .name = self->generated->subject}));
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		gb_buf_puts(&self->text, short_name(self, node));
		GB_TRY(add_meaning(
		    self, (gb_meaning){.type = GB_MEANING_NODE, .name = gb_graph_name(graph, node)}));
	}
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];
		const gb_dependency named = {.from = gb_graph_name(graph, edge->from),
		                             .to = gb_graph_name(graph, edge->to),
		                             .count = edge->count};

		gb_buf_printf(&self->text, "%s -> %s", short_name(self, edge->from),
		              short_name(self, edge->to));
		if (edge->count > 0)
			gb_buf_printf(&self->text, " (%u)", edge->count);
		GB_TRY(add_meaning(self, (gb_meaning){.type = GB_MEANING_EDGE, .edge = named}));
	}
	return GB_OK;
}

/* What it stands for is at least as old as its line. */
static int add_unnamed(meaning_reader *self, const gb_shape *shape, const gb_blame_file *lines)
{
	const gb_blame_region *region =
	    gb_blame_newest_region(&lines->regions, shape->place.first_line, shape->place.last_line);
	gb_meaning meaning = {.type = GB_MEANING_UNNAMED};

	if (region != NULL)
		meaning.since = meaning.changed = (gb_first_seen){
		    .source = region->source,
		    .previous = region->previous,
		    .line = region->line + GB_MAX(shape->place.first_line, region->start) - region->start,
		    .or_older = region->previous.commit != NULL};
	gb_buf_puts(&self->text, shape->type == GB_SHAPE_NODE ? "(unnamed node)" : "(unnamed edge)");
	return add_meaning(self, meaning);
}

static int add_shape(meaning_reader *self, const gb_shape_mark *mark, const gb_blame_file *lines)
{
	gb_meant_shape shape = {.place = mark->shape->place, .box = mark->shape->box};

	if (mark->edge != GB_NONE) {
		shape.meaning = 1 + gb_graph_size(self->generated->graph) + mark->edge;
	} else if (mark->node != GB_NONE) {
		shape.meaning = 1 + mark->node;
	} else if (mark->shape->type != GB_SHAPE_CLUSTER) {
		shape.meaning = (uint32_t)self->file->meanings.count;
		GB_TRY(add_unnamed(self, mark->shape, lines));
	}
	return GB_PUSH(&self->file->shapes, shape);
}

int gb_meanings_read(gb_semantic_file *file, const gb_doxygen_graph *generated,
                     const gb_shape_marks *marks, const gb_blame_file *lines, gb_table *strings)
{
	meaning_reader self = {.file = file, .generated = generated, .strings = strings};
	int rc;

	GB_STEP(count_base_names(&self));
	GB_STEP(add_graph_meanings(&self));
	for (size_t i = 0; i < marks->count; i++)
		GB_STEP(add_shape(&self, &marks->items[i], lines));
done:
	gb_table_release(&self.base_names);
	GB_RELEASE(&self.name_counts);
	gb_buf_release(&self.text);
	return rc;
}

/* A line that draws several things, as in a minified file, goes to the one that changed last. */
static void assign_lines(uint32_t *meaning_of_line, const gb_semantic_file *file, uint32_t count)
{
	for (size_t i = 0; i < file->shapes.count; i++) {
		const gb_meant_shape *shape = &file->shapes.items[i];
		const gb_commit *commit = file->meanings.items[shape->meaning].changed.source.commit;

		for (uint32_t line = shape->place.first_line;
		     commit != NULL && line <= GB_MIN(shape->place.last_line, count); line++) {
			const gb_meaning *rival = &file->meanings.items[meaning_of_line[line]];

			if (meaning_of_line[line] == 0 || commit->time > rival->changed.source.commit->time)
				meaning_of_line[line] = shape->meaning;
		}
	}
}

static int cover_range(gb_semantic_file *file, const uint32_t *meaning_of_line, gb_line_range range)
{
	for (uint32_t line = range.start; line < range.start + range.count; line++) {
		const gb_first_seen *changed = &file->meanings.items[meaning_of_line[line]].changed;
		const gb_blame_region region = {.start = line,
		                                .count = 1,
		                                .line = changed->line,
		                                .source = changed->source,
		                                .previous = changed->previous};

		if (line > range.start && meaning_of_line[line] == meaning_of_line[line - 1]) {
			file->regions.items[file->regions.count - 1].count++;
			continue;
		}
		GB_TRY(GB_PUSH(&file->regions, region));
		GB_TRY(GB_PUSH(&file->region_meanings, meaning_of_line[line]));
	}
	return GB_OK;
}

int gb_meanings_cover(gb_semantic_file *file, const gb_blame_file *lines)
{
	uint32_t *meaning_of_line = gb_calloc((size_t)lines->lines.count + 1, sizeof(uint32_t));
	int rc = GB_OK;

	GB_TRY(GB_ALLOCATED(meaning_of_line));
	assign_lines(meaning_of_line, file, lines->lines.count);
	for (size_t i = 0; i < lines->wanted.count && rc == GB_OK; i++)
		rc = cover_range(file, meaning_of_line, lines->wanted.items[i]);
	free(meaning_of_line);
	return rc;
}
