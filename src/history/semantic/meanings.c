/*
 * The two ends of blame by meaning: from a file's shapes to the facts that follow.c dates, and from
 * the dated facts back to the file's lines.
 */
#include "history/semantic.h"

#include "history/semantic/follow.h"
#include "util/path.h"

typedef struct meaning_reader {
	gb_semantic_file *file;
	const gb_doxygen_graph *generated;
	gb_table *strings;
	gb_table base_names;
	gb_ids name_counts; /* by base name: how many nodes have it */
	gb_buf text;
} meaning_reader;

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
	const bool is_path =
	    gb_family_has_paths(gb_doxygen_graph_family(self->generated->kind)) && name[0] != '<';

	return is_path && self->name_counts.items[base] == 1 ? gb_path_basename(name) : name;
}

static int intern(const char **text, gb_table *strings)
{
	return *text == NULL ? GB_OK : GB_ALLOCATED(*text = gb_table_intern(strings, *text));
}

/* Uses up `text`, and copies the names. */
static int add_meaning(meaning_reader *self, gb_meaning meaning)
{
	GB_TRY(gb_buf_status(&self->text));
	meaning.text = gb_buf_text(&self->text);
	GB_TRY(intern(&meaning.text, self->strings));
	GB_TRY(intern(&meaning.name, self->strings));
	GB_TRY(intern(&meaning.edge.from, self->strings));
	GB_TRY(intern(&meaning.edge.to, self->strings));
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

static uint32_t meaning_of_mark(const gb_shape_mark *mark, const gb_doxygen_graph *generated)
{
	if (mark->edge != GB_NONE)
		return 1 + gb_graph_size(generated->graph) + mark->edge;
	return mark->node != GB_NONE ? 1 + mark->node : 0;
}

static int add_shape(meaning_reader *self, const gb_shape_mark *mark)
{
	gb_blamed_shape shape = {.place = mark->shape->place, .box = mark->shape->box};

	shape.meaning = meaning_of_mark(mark, self->generated);
	if (shape.meaning == 0 && mark->shape->type != GB_SHAPE_CLUSTER) {
		shape.meaning = (uint32_t)self->file->meanings.count;
		gb_buf_puts(&self->text,
		            mark->shape->type == GB_SHAPE_NODE ? "(unnamed node)" : "(unnamed edge)");
		GB_TRY(add_meaning(self, (gb_meaning){.type = GB_MEANING_UNNAMED}));
	}
	return GB_PUSH(&self->file->shapes, shape);
}

static int read_meanings(gb_semantic_file *file, const gb_doxygen_graph *generated,
                         const gb_shape_marks *marks, gb_table *strings)
{
	meaning_reader self = {.file = file, .generated = generated, .strings = strings};
	int rc;

	GB_STEP(count_base_names(&self));
	GB_STEP(add_graph_meanings(&self));
	for (size_t i = 0; i < marks->count; i++)
		GB_STEP(add_shape(&self, &marks->items[i]));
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
		const gb_blamed_shape *shape = &file->shapes.items[i];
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

static int make_regions(gb_semantic_file *file, const gb_blame_file *lines)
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

/* Which site and graph a blamed file belongs to. */
typedef struct file_location {
	uint32_t site; /* GB_NONE if its name is no graph's */
	uint32_t graph;
	gb_file_role role;
} file_location;

typedef struct blame_start {
	gb_semantic_blame *blame;
	const gb_blame *lines;
	gb_site_cache *cache;
	gb_table folders; /* numbers `sites` and `graphs` */
	gb_held_sites sites;
	GB_ARRAY(gb_ids) graphs;
	GB_ARRAY(file_location) locations; /* by file */
	gb_fact_groups groups;
} blame_start;

const char *gb_meaning_type_name(gb_meaning_type type)
{
	static const char *const names[] = {"graph", "node", "edge", "unnamed"};

	return names[type];
}

static int locate_file(file_location *out, blame_start *start, const char *path, gb_error *err)
{
	int is_new;

	*out = (file_location){.site = GB_NONE, .graph = GB_NONE};
	if (!gb_site_is_graph_file(path))
		return GB_OK;
	GB_TRY(is_new = gb_table_add(&out->site, &start->folders, path, gb_site_folder_size(path)));
	if (is_new) {
		GB_TRY(GB_PUSH(&start->sites, NULL));
		GB_TRY(GB_PUSH(&start->graphs, (gb_ids){0}));
		GB_TRY(gb_held_site_open(&start->sites.items[out->site], start->cache, start->lines->commit,
		                         gb_table_key(&start->folders, out->site), err));
	}
	out->graph = gb_site_find_path(&out->role, start->sites.items[out->site]->site, path);
	return out->graph != GB_NONE ? GB_PUSH(&start->graphs.items[out->site], out->graph) : GB_OK;
}

static int mark_picture(gb_semantic_file *file, const gb_graph_version *version, gb_file_role role,
                        gb_error *err)
{
	gb_shape_marks marks = {0};
	int rc;

	GB_STEP(gb_site_marks(&marks, version->held->site, version->graph, role, err));
	for (size_t i = 0; i < marks.count; i++)
		GB_STEP(
		    GB_PUSH(&file->picture_meanings, meaning_of_mark(&marks.items[i], version->generated)));
done:
	GB_RELEASE(&marks);
	return rc;
}

/* The plain SVG comes first: an interactive one is blank without its scripts. */
static int find_picture(gb_semantic_file *file, const gb_graph_version *version, gb_table *strings,
                        gb_error *err)
{
	static const gb_file_role roles[] = {GB_FILE_PLAIN_SVG, GB_FILE_SVG, GB_FILE_PICTURE};

	for (size_t i = 0; i < GB_COUNT_OF(roles); i++) {
		const char *path = gb_site_path(version->held->site, version->graph, roles[i]);

		if (path == NULL)
			continue;
		GB_TRY(GB_ALLOCATED(file->picture_path = gb_table_intern(strings, path)));
		if (roles[i] != GB_FILE_PICTURE)
			GB_TRY(mark_picture(file, version, roles[i], err));
		return gb_site_file_id(&file->picture, version->held->site, version->graph, roles[i], err);
	}
	return GB_OK;
}

static int add_facts(gb_fact_group *group, gb_semantic_file *file)
{
	const gb_graph *graph = group->version.generated->graph;
	gb_meaning *meaning = file->meanings.items;

	GB_TRY(GB_PUSH(&group->facts, (gb_graph_fact){GB_FACT_GRAPH, 0, meaning}));
	meaning++;
	for (uint32_t node = 0; node < gb_graph_size(graph); node++, meaning++)
		GB_TRY(GB_PUSH(&group->facts, (gb_graph_fact){GB_FACT_NODE, node, meaning}));
	for (uint32_t edge = 0; edge < graph->edges.count; edge++, meaning++) {
		GB_TRY(GB_PUSH(&group->facts, (gb_graph_fact){GB_FACT_EDGE, edge, meaning}));
		if (meaning->edge.count > 0)
			GB_TRY(GB_PUSH(&group->facts, (gb_graph_fact){GB_FACT_COUNT, edge, meaning}));
	}
	return GB_OK;
}

static int start_group(blame_start *start, size_t index, gb_graph_version version, gb_error *err)
{
	gb_semantic_file *file = &start->blame->files.items[index];
	const gb_file_role role = start->locations.items[index].role;
	gb_shape_marks marks = {0};
	int rc;

	file->kind = version.generated->kind;
	GB_STEP(find_picture(file, &version, &start->blame->strings, err));
	GB_STEP(gb_site_marks(&marks, version.held->site, version.graph, role, err));
	GB_STEP(read_meanings(file, version.generated, &marks, &start->blame->strings));
	GB_STEP(GB_PUSH(&start->groups, gb_fact_group_start(role, version)));
	GB_STEP(add_facts(&start->groups.items[start->groups.count - 1], file));
done:
	GB_RELEASE(&marks);
	return rc;
}

static int start_file(blame_start *start, size_t index, gb_error *err)
{
	gb_semantic_file *file = &start->blame->files.items[index];
	const char *path = start->lines->files.items[index].path;
	const file_location place = start->locations.items[index];
	gb_graph_version version = {.graph = place.graph};
	const gb_graph_file *parsed;

	if (place.graph == GB_NONE) {
		file->is_doxygen_asset =
		    gb_graph_file_format_of(&file->format, path) && !gb_site_is_graph_file(path);
		file->problem =
		    file->is_doxygen_asset ? "an icon or the legend of Doxygen" : "not a graph file";
		return GB_OK;
	}
	version.held = start->sites.items[place.site];
	GB_TRY(gb_site_graph_file(&parsed, version.held->site, place.graph, place.role, err));
	GB_TRY(gb_site_graph(&version.generated, version.held->site, place.graph, err));
	if (parsed->state == GB_GRAPH_FILE_READ && !gb_doxygen_graph_is_read(version.generated))
		parsed = version.generated->file;
	if (parsed->state != GB_GRAPH_FILE_READ)
		return GB_ALLOCATED(file->problem =
		                        gb_table_intern(&start->blame->strings, parsed->problem));
	file->format = parsed->format;
	return start_group(start, index, version, err);
}

static int start_files(blame_start *start, gb_error *err)
{
	const size_t count = start->lines->files.count;

	GB_TRY(GB_RESIZE(&start->blame->files, count));
	GB_TRY(GB_RESIZE(&start->locations, count));
	for (size_t i = 0; i < count; i++)
		GB_TRY(
		    locate_file(&start->locations.items[i], start, start->lines->files.items[i].path, err));
	for (size_t i = 0; i < start->sites.count; i++)
		GB_TRY(gb_site_preload_files(start->sites.items[i]->site, &start->graphs.items[i], err));
	for (size_t i = 0; i < count; i++)
		GB_TRY(start_file(start, i, err));
	return GB_OK;
}

/* They come last among the meanings. */
static bool has_unnamed_shapes(const gb_semantic_file *file)
{
	return file->meanings.count > 0 &&
	       file->meanings.items[file->meanings.count - 1].type == GB_MEANING_UNNAMED;
}

/* A shape without a name cannot be followed, so it gets the date of its lines, "or older". */
static void date_unnamed_shapes(gb_semantic_file *file, const gb_blame_file *lines)
{
	for (size_t i = 0; i < file->shapes.count; i++) {
		const gb_place place = file->shapes.items[i].place;
		gb_meaning *meaning = &file->meanings.items[file->shapes.items[i].meaning];
		const gb_blame_region *region =
		    meaning->type == GB_MEANING_UNNAMED
		        ? gb_blame_newest_region(&lines->regions, place.first_line, place.last_line)
		        : NULL;

		if (region != NULL)
			meaning->since = meaning->changed = (gb_first_seen){
			    .source = region->source,
			    .previous = region->previous,
			    .line = region->line + GB_MAX(place.first_line, region->start) - region->start,
			    .or_older = region->previous.commit != NULL};
	}
}

static int finish_file(gb_semantic_file *file, const gb_blame_file *lines, gb_repo *repo,
                       gb_error *err)
{
	date_unnamed_shapes(file, lines);
	for (size_t i = 0; i < file->meanings.count; i++) {
		const gb_meaning *meaning = &file->meanings.items[i];

		if (meaning->type == GB_MEANING_UNNAMED)
			continue;
		GB_TRY(gb_commit_describe(meaning->changed.source.commit, repo, err));
		GB_TRY(gb_commit_describe(meaning->since.source.commit, repo, err));
	}
	return file->problem == NULL ? make_regions(file, lines) : GB_OK;
}

/* From here on only groups hold sites, so each closes once the walk has passed it. */
static void drop_sites(blame_start *start)
{
	for (size_t i = 0; i < start->sites.count; i++)
		gb_held_site_drop(start->sites.items[i]);
	for (size_t i = 0; i < start->graphs.count; i++)
		GB_RELEASE(&start->graphs.items[i]);
	GB_RELEASE(&start->sites);
	GB_RELEASE(&start->graphs);
	GB_RELEASE(&start->locations);
	gb_table_release(&start->folders);
}

int gb_semantic_blame_run(gb_semantic_blame *out, gb_blame *lines,
                          const gb_semantic_options *options, gb_error *err)
{
	blame_start start = {.blame = out, .lines = lines};
	int rc;

	*out = (gb_semantic_blame){0};
	GB_TRY(gb_site_cache_new(&start.cache, lines->repo, gb_repo_runtime(lines->repo)));
	rc = start_files(&start, err);
	drop_sites(&start);
	if (rc == GB_OK && options->line_options != NULL) {
		for (size_t i = 0; i < out->files.count; i++)
			lines->files.items[i].is_left_out = !has_unnamed_shapes(&out->files.items[i]);
		rc = gb_blame_run(lines, options->line_options, err);
	}
	if (rc == GB_OK)
		rc = gb_fact_groups_follow(&start.groups, start.cache, lines, options, &out->strings, err);
	for (size_t i = 0; i < out->files.count && rc == GB_OK; i++)
		rc = finish_file(&out->files.items[i], &lines->files.items[i], lines->repo, err);
	gb_fact_groups_release(&start.groups);
	gb_site_cache_free(start.cache);
	return rc;
}

void gb_semantic_blame_release(gb_semantic_blame *blame)
{
	for (size_t i = 0; i < blame->files.count; i++) {
		gb_semantic_file *file = &blame->files.items[i];

		GB_RELEASE(&file->meanings);
		GB_RELEASE(&file->picture_meanings);
		GB_RELEASE(&file->shapes);
		GB_RELEASE(&file->regions);
		GB_RELEASE(&file->region_meanings);
	}
	GB_RELEASE(&blame->files);
	gb_table_release(&blame->strings);
}
