/*
 * A line goes to the first of these that the earlier version has:
 *
 * 1. the line that draws the same node or edge, wherever the layout has put it;
 * 2. the line that it most resembles, as for a commit that blame ignores;
 * 3. the line at its place within the change, or else the one before the change.
 */
#include "commands/blame/earlier_lines.h"

#include "git/blame/match.h"

typedef struct request {
	const gb_blame_region *region;
	uint32_t line;             /* in the region's source */
	const gb_meaning *meaning; /* that the line draws, or NULL */
	uint32_t offset;           /* among the lines that draw it */
	uint32_t *answer;
} request;

typedef GB_ARRAY(request) requests;

/* The requests about one commit's change of one file, in the order of their lines. */
typedef struct batch {
	const request *items;
	size_t count;
} batch;

static int compare_versions(const gb_blame_source *a, const gb_blame_source *b)
{
	if (a->commit->time != b->commit->time)
		return GB_COMPARE(b->commit->time, a->commit->time);
	return a->commit != b->commit ? GB_COMPARE(a->commit->index, b->commit->index)
	                              : strcmp(a->path, b->path);
}

static int compare_changes(const request *a, const request *b)
{
	const int order = compare_versions(&a->region->source, &b->region->source);

	return order != 0 ? order : compare_versions(&a->region->previous, &b->region->previous);
}

static int compare_requests(const void *left, const void *right)
{
	const request *a = left;
	const request *b = right;
	const int order = compare_changes(a, b);

	return order != 0 ? order : GB_COMPARE(a->line, b->line);
}

static const gb_place *find_place(const gb_shape_marks *marks, const gb_graph *graph,
                                  const gb_meaning *meaning)
{
	const gb_edge *edge = NULL;
	uint32_t node = GB_NONE;

	if (meaning->type == GB_MEANING_NODE)
		node = gb_graph_find(graph, meaning->name);
	if (meaning->type == GB_MEANING_EDGE)
		edge = gb_graph_find_edge(graph, gb_graph_find(graph, meaning->edge.from),
		                          gb_graph_find(graph, meaning->edge.to));
	if (meaning->type == GB_MEANING_EDGE && edge == NULL)
		edge = gb_graph_find_edge(graph, gb_graph_find(graph, meaning->from_then),
		                          gb_graph_find(graph, meaning->to_then));
	for (size_t i = 0; i < marks->count; i++) {
		const gb_shape_mark *mark = &marks->items[i];

		if (edge != NULL ? mark->edge == (uint32_t)(edge - graph->edges.items)
		                 : node != GB_NONE && mark->node == node && mark->edge == GB_NONE)
			return &mark->shape->place;
	}
	return NULL;
}

static int answer_by_meaning(batch asked, gb_site_cache *cache, gb_error *err)
{
	const gb_blame_source *previous = &asked.items[0].region->previous;
	char *folder = strndup(previous->path, gb_site_folder_size(previous->path));
	const gb_doxygen_graph *generated;
	gb_shape_marks marks = {0};
	gb_site *site = NULL;
	gb_file_role role;
	uint32_t graph;
	int rc;

	GB_STEP(GB_ALLOCATED(folder));
	GB_STEP(gb_site_open(&site, cache, &previous->commit->tree, folder, err));
	graph = gb_site_find_path(&role, site, previous->path);
	if (graph == GB_NONE)
		goto done;
	GB_STEP(gb_site_graph(&generated, site, graph, err));
	GB_STEP(gb_site_marks(&marks, site, graph, role, err));
	for (size_t i = 0; i < asked.count && marks.count > 0; i++) {
		const request *one = &asked.items[i];
		const gb_place *place =
		    one->meaning != NULL ? find_place(&marks, generated->graph, one->meaning) : NULL;

		if (place != NULL)
			*one->answer = GB_MIN(place->first_line + one->offset, place->last_line);
	}
done:
	GB_RELEASE(&marks);
	gb_site_free(site);
	free(folder);
	return rc;
}

static int read_version(gb_object *out, const gb_blame_source *version, gb_error *err)
{
	gb_reader *reader = gb_repo_reader(version->commit->repo, 0);
	gb_entry entry;

	GB_TRY(gb_tree_find(&entry, reader, &version->commit->tree, version->path, err));
	if (entry.kind != GB_ENTRY_FILE && entry.kind != GB_ENTRY_SYMLINK)
		return GB_OK;
	return gb_object_read(out, reader, &entry.id, GB_OBJECT_BLOB, version->path, err);
}

static bool is_asked(const void *context, uint32_t line)
{
	const batch *asked = context;
	size_t at;

	GB_BISECT(at, asked->count, asked->items[at].line <= line);
	return at < asked->count && asked->items[at].line == line + 1;
}

/* The last match that starts at or before `line`, or NULL. Both count from 0. */
static const gb_match *match_before(const gb_matches *matches, uint32_t line)
{
	size_t at;

	GB_BISECT(at, matches->count, matches->items[at].line <= line);
	return at > 0 ? &matches->items[at - 1] : NULL;
}

static uint32_t best_line(const gb_matches *unchanged, const gb_matches *alike, uint32_t line)
{
	const gb_match *like = match_before(alike, line);
	const gb_match *same = match_before(unchanged, line);
	const uint32_t in_place = same->old_line + (line - same->line) + 1;

	if (line - same->line < same->count)
		return in_place;
	if (like != NULL && line - like->line < like->count)
		return like->old_line + (line - like->line) + 1;
	return GB_MAX(GB_MIN(in_place, same[1].old_line), 1U);
}

static int answer_by_text(batch asked, gb_error *err)
{
	gb_object before = {0};
	gb_object after = {0};
	const gb_text_pair texts = {&before, &after, false};
	gb_matches unchanged = {0};
	gb_matches alike = {0};
	int rc;

	GB_STEP(read_version(&before, &asked.items[0].region->previous, err));
	GB_STEP(read_version(&after, &asked.items[0].region->source, err));
	if (before.size == 0 || after.size == 0)
		goto done;
	GB_STEP(gb_match_unchanged(&unchanged, &texts, err));
	GB_STEP(gb_match_alike(&alike, &texts, &unchanged, is_asked, &asked));
	for (size_t i = 0; i < asked.count; i++)
		*asked.items[i].answer = best_line(&unchanged, &alike, asked.items[i].line - 1);
done:
	gb_object_release(&before);
	gb_object_release(&after);
	GB_RELEASE(&unchanged);
	GB_RELEASE(&alike);
	return rc;
}

static int answer(batch asked, gb_site_cache *cache, gb_error *err)
{
	GB_TRY(answer_by_text(asked, err));
	for (size_t i = 0; i < asked.count; i++) {
		if (asked.items[i].meaning != NULL)
			return answer_by_meaning(asked, cache, err);
	}
	return GB_OK;
}

static request ask(const gb_blame_region *region, uint32_t line, const gb_semantic_file *meanings)
{
	const gb_blame_region *meant =
	    meanings != NULL ? gb_blame_region_at(&meanings->regions, line) : NULL;
	const uint32_t number =
	    meant != NULL ? meanings->region_meanings.items[meant - meanings->regions.items] : 0;

	return (request){.region = region,
	                 .line = region->line + (line - region->start),
	                 .meaning = number != 0 ? &meanings->meanings.items[number] : NULL,
	                 .offset = number != 0 ? line - meant->start : 0};
}

static int list_requests(requests *out, gb_earlier_lines *answers, const gb_blame_file *file,
                         const gb_semantic_file *meanings)
{
	GB_TRY(GB_RESIZE(&answers->by_line, (size_t)file->lines.count + 1));
	for (size_t i = 0; i < file->regions.count; i++) {
		const gb_blame_region *region = &file->regions.items[i];

		for (uint32_t k = 0; k < region->count && region->previous.commit != NULL; k++) {
			GB_TRY(GB_PUSH(out, ask(region, region->start + k, meanings)));
			out->items[out->count - 1].answer = &answers->by_line.items[region->start + k];
		}
	}
	GB_TRY(GB_RESIZE(&answers->by_meaning, meanings != NULL ? meanings->regions.count : 0));
	for (size_t i = 0; meanings != NULL && i < meanings->regions.count; i++) {
		const gb_blame_region *region = &meanings->regions.items[i];

		if (region->previous.commit == NULL)
			continue;
		GB_TRY(GB_PUSH(out, ask(region, region->start, meanings)));
		out->items[out->count - 1].answer = &answers->by_meaning.items[i];
	}
	return GB_OK;
}

int gb_earlier_lines_find(gb_earlier_lines *out, const gb_authorship *blame, size_t file,
                          gb_error *err)
{
	gb_repo *repo = blame->lines.repo;
	gb_site_cache *cache = NULL;
	requests asked = {0};
	int rc;

	*out = (gb_earlier_lines){0};
	GB_STEP(list_requests(&asked, out, &blame->lines.files.items[file],
	                      gb_authorship_meanings(blame, file)));
	GB_STEP(gb_site_cache_new(&cache, repo, gb_repo_runtime(repo)));
	GB_SORT(&asked, compare_requests);
	for (size_t start = 0, end = 0; start < asked.count; start = end) {
		while (end < asked.count && compare_changes(&asked.items[start], &asked.items[end]) == 0)
			end++;
		GB_STEP(answer((batch){&asked.items[start], end - start}, cache, err));
	}
done:
	gb_site_cache_free(cache);
	GB_RELEASE(&asked);
	return rc;
}

void gb_earlier_lines_release(gb_earlier_lines *lines)
{
	GB_RELEASE(&lines->by_line);
	GB_RELEASE(&lines->by_meaning);
}
