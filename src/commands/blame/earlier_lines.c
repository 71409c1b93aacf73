/*
 * A line goes to the first of these that the earlier version has:
 *
 * 1. the line that draws the same node or edge, wherever the layout has put it;
 * 2. of the lines that its change replaced, the one that it most resembles;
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

/* The lines between two runs of unchanged ones, counted from 0, and the requests among them. */
typedef struct hunk {
	gb_line_range before;
	gb_line_range after;
	batch asked;
} hunk;

static bool is_asked(const void *context, uint32_t offset)
{
	const hunk *change = context;
	const uint32_t line = change->after.start + offset + 1;
	size_t at;

	GB_BISECT(at, change->asked.count, change->asked.items[at].line < line);
	return at < change->asked.count && change->asked.items[at].line == line;
}

static gb_object text_of(const gb_lines *lines, gb_line_range range)
{
	return (gb_object){.data = gb_line_text(lines, range.start),
	                   .size =
	                       lines->starts[range.start + range.count] - lines->starts[range.start]};
}

/* Only the hunk is searched: comparing whole texts would take longer than the blame. */
static int answer_in_hunk(const hunk *change, const gb_lines *before, const gb_lines *after)
{
	const gb_object texts[] = {text_of(before, change->before), text_of(after, change->after)};
	gb_match ends[] = {{0, 0, 0}, {change->after.count, change->before.count, INT32_MAX}};
	gb_matches alike = {0};
	int rc = GB_OK;

	if (change->before.count > 0)
		rc = gb_match_alike(&alike, &(const gb_text_pair){&texts[0], &texts[1], false},
		                    &(const gb_matches){ends, 2, 2}, is_asked, change);
	for (size_t i = 0; i < change->asked.count; i++) {
		const uint32_t offset = change->asked.items[i].line - 1 - change->after.start;
		uint32_t line = GB_MIN(offset + 1, change->before.count);
		size_t at;

		GB_BISECT(at, alike.count, alike.items[at].line + alike.items[at].count <= offset);
		if (at < alike.count && alike.items[at].line <= offset)
			line = alike.items[at].old_line + (offset - alike.items[at].line) + 1;
		*change->asked.items[i].answer = GB_MAX(change->before.start + line, 1U);
	}
	GB_RELEASE(&alike);
	return rc;
}

static int answer_in_texts(batch asked, const gb_matches *unchanged, const gb_lines *before,
                           const gb_lines *after)
{
	const request *next = asked.items;
	const request *end = asked.items + asked.count;

	for (const gb_match *same = unchanged->items; next < end; same++) {
		const uint32_t start = same->line + same->count;
		const uint32_t old_start = same->old_line + same->count;
		hunk change;

		/* The last run has no end. */
		for (; next < end && next->line <= start; next++)
			*next->answer = same->old_line + (next->line - same->line);
		if (next == end || next->line > same[1].line)
			continue;
		change = (hunk){
		    {old_start, same[1].old_line - old_start}, {start, same[1].line - start}, {next, 0}};
		for (; next < end && next->line <= same[1].line; next++)
			change.asked.count++;
		GB_TRY(answer_in_hunk(&change, before, after));
	}
	return GB_OK;
}

static int answer_by_text(batch asked, gb_error *err)
{
	gb_object texts[2] = {{0}};
	gb_lines lines[2] = {{0}};
	gb_matches unchanged = {0};
	int rc;

	GB_STEP(read_version(&texts[0], &asked.items[0].region->previous, err));
	GB_STEP(read_version(&texts[1], &asked.items[0].region->source, err));
	if (texts[0].size == 0 || texts[1].size == 0)
		goto done;
	for (size_t i = 0; i < 2; i++)
		GB_STEP(gb_lines_split(&lines[i], texts[i].data, texts[i].size));
	GB_STEP(
	    gb_match_unchanged(&unchanged, &(const gb_text_pair){&texts[0], &texts[1], false}, err));
	rc = answer_in_texts(asked, &unchanged, &lines[0], &lines[1]);
done:
	for (size_t i = 0; i < 2; i++) {
		gb_object_release(&texts[i]);
		gb_lines_release(&lines[i]);
	}
	GB_RELEASE(&unchanged);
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
