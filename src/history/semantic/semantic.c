#include "history/semantic.h"

#include "history/semantic/fact_group.h"
#include "history/semantic/meanings.h"

/* Where a blamed file stands among the sites. */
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
		return gb_site_file_id(&file->picture, version->held->site, version->graph, roles[i], err);
	}
	return GB_OK;
}

static int add_facts(gb_fact_group *group, gb_semantic_file *file)
{
	const gb_graph *graph = group->version.generated->graph;
	gb_meaning *meaning = file->meanings.items;

	GB_TRY(GB_PUSH(&group->facts, (gb_fact){GB_FACT_GRAPH, 0, meaning}));
	meaning++;
	for (uint32_t node = 0; node < gb_graph_size(graph); node++, meaning++)
		GB_TRY(GB_PUSH(&group->facts, (gb_fact){GB_FACT_NODE, node, meaning}));
	for (uint32_t edge = 0; edge < graph->edges.count; edge++, meaning++) {
		GB_TRY(GB_PUSH(&group->facts, (gb_fact){GB_FACT_EDGE, edge, meaning}));
		if (meaning->edge.count > 0)
			GB_TRY(GB_PUSH(&group->facts, (gb_fact){GB_FACT_COUNT, edge, meaning}));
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
	GB_STEP(gb_meanings_read(file, version.generated, &marks, &start->lines->files.items[index],
	                         &start->blame->strings));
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
		file->is_furniture =
		    gb_graph_file_format_of(&file->format, path) && !gb_site_is_graph_file(path);
		file->problem =
		    file->is_furniture ? "an icon or the legend of Doxygen" : "not a graph file";
		return GB_OK;
	}
	version.held = start->sites.items[place.site];
	GB_TRY(gb_site_drawing(&parsed, version.held->site, place.graph, place.role, err));
	GB_TRY(gb_site_diagram(&version.generated, version.held->site, place.graph, err));
	if (parsed->state == GB_GRAPH_FILE_READ && !gb_doxygen_graph_is_read(version.generated))
		parsed = version.generated->drawing;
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

static int finish_file(gb_semantic_file *file, const gb_blame_file *lines, gb_repo *repo,
                       gb_error *err)
{
	for (size_t i = 0; i < file->meanings.count; i++) {
		const gb_meaning *meaning = &file->meanings.items[i];

		if (meaning->type == GB_MEANING_UNNAMED)
			continue;
		GB_TRY(gb_commit_describe(meaning->changed.source.commit, repo, err));
		GB_TRY(gb_commit_describe(meaning->since.source.commit, repo, err));
	}
	return file->problem == NULL ? gb_meanings_cover(file, lines) : GB_OK;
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

int gb_semantic_blame_run(gb_semantic_blame *out, const gb_blame *lines,
                          const gb_semantic_options *options, gb_error *err)
{
	blame_start start = {.blame = out, .lines = lines};
	int rc;

	*out = (gb_semantic_blame){0};
	GB_TRY(gb_site_cache_new(&start.cache, lines->repo, gb_repo_runtime(lines->repo)));
	rc = start_files(&start, err);
	drop_sites(&start);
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
		GB_RELEASE(&file->shapes);
		GB_RELEASE(&file->regions);
		GB_RELEASE(&file->region_meanings);
	}
	GB_RELEASE(&blame->files);
	gb_table_release(&blame->strings);
}
