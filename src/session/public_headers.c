#include "session/public_headers.h"

#include "git/tree.h"
#include "source/names/preamble.h"
#include "source/options.h"
#include "source/resolve/namesakes.h"
#include "util/path.h"

#include <string.h>
#include <strings.h>

#define DEFAULT_DIRECTORY "include"

bool gb_pattern_matches_a_header(const char *pattern, const gb_graph *graph)
{
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		if (gb_pattern_matches(pattern, gb_graph_name(graph, node)) &&
		    gb_is_header_node(graph, node))
			return true;
	return false;
}

bool gb_is_internal_word(const char *word, size_t size)
{
	static const char *const words[] = {"internal", "internals", "detail", "details", "impl"};

	for (size_t i = 0; i < GB_COUNT_OF(words); i++)
		if (strlen(words[i]) == size && strncasecmp(words[i], word, size) == 0)
			return true;
	return false;
}

/* Counts the folders with such a name, and a file such as impl.h or map_internal.h. */
static unsigned count_internal_words(const char *path)
{
	unsigned count = 0;
	size_t start;
	size_t end;

	for (const char *slash; (slash = strchr(path, '/')) != NULL; path = slash + 1)
		count += gb_is_internal_word(path, (size_t)(slash - path));
	end = strrchr(path, '.') != NULL ? (size_t)(strrchr(path, '.') - path) : strlen(path);
	for (start = end; start > 0 && strchr("_-.*", path[start - 1]) == NULL;)
		start--;
	return count + gb_is_internal_word(path + start, end - start);
}

/* A pattern that spells the internal words of a path asks for it all the same. */
static bool is_internal_path(const gb_strings *patterns, const char *path)
{
	const unsigned count = count_internal_words(path);

	for (size_t i = 0; count > 0 && i < patterns->count; i++)
		if (count_internal_words(patterns->items[i]) >= count &&
		    gb_pattern_matches(patterns->items[i], path))
			return false;
	return count > 0;
}

typedef struct pragma_search {
	gb_public_headers *headers;
	gb_visibility *visibilities;
	const gb_graph *graph;
	gb_reader *reader;
	gb_scanner scanner;
} pragma_search;

static bool mentions_iwyu(const gb_object *blob)
{
	for (const char *at = blob->data; at < blob->data + blob->size; at += strlen(at) + 1)
		if (strstr(at, "IWYU") != NULL)
			return true;
	return false;
}

static int read_pragma(pragma_search *self, const char *path, const gb_oid *id, gb_error *err)
{
	gb_object blob = {0};
	gb_arena arena = {0};
	gb_preamble preamble = {0};
	int rc;

	GB_STEP(gb_blob_read_small(&blob, self->reader, id, path, err));
	if (mentions_iwyu(&blob))
		GB_STEP(gb_preamble_read(&preamble, &arena, &self->scanner, blob.data, blob.size, err));
	rc = gb_id_map_put(&self->headers->blobs, (const char *)id, sizeof *id,
	                   (preamble.flags & GB_PREAMBLE_PRIVATE) != 0);
done:
	gb_arena_release(&arena);
	gb_object_release(&blob);
	return rc;
}

static bool is_named(const gb_strings *patterns, const char *path)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (strcmp(patterns->items[i], path) == 0)
			return true;
	return false;
}

static int heed_pragma(void *context, const char *path, const gb_entry *before,
                       const gb_entry *after, gb_error *err)
{
	pragma_search *self = context;
	const gb_id_map *blobs = &self->headers->blobs;
	const uint32_t node = gb_graph_find(self->graph, path);

	(void)before;
	if (node == GB_NONE || self->visibilities[node] != GB_VISIBILITY_PUBLIC ||
	    gb_graph_has_flag(self->graph, node, GB_NODE_UNKNOWN) ||
	    is_named(&self->headers->patterns.include, path))
		return GB_OK;
	if (gb_id_map_get(blobs, (const char *)&after->id, sizeof after->id) == GB_NONE)
		GB_TRY(read_pragma(self, path, &after->id, err));
	if (gb_id_map_get(blobs, (const char *)&after->id, sizeof after->id) == 1)
		self->visibilities[node] = GB_VISIBILITY_INTERNAL;
	return GB_OK;
}

int gb_visibilities_find(gb_visibility **out, gb_public_headers *headers, gb_repo *repo,
                         const gb_commit *commit, const gb_graph *graph, gb_error *err)
{
	const gb_pathspec *patterns = &headers->patterns;
	const char *directory =
	    gb_pattern_matches_a_header(DEFAULT_DIRECTORY, graph) ? DEFAULT_DIRECTORY : "";
	const bool takes_all = gb_pathspec_is_empty(patterns) && directory[0] == '\0';
	pragma_search search = {.headers = headers, .graph = graph, .reader = gb_repo_reader(repo, 0)};
	int rc = GB_OK;

	GB_TRY(GB_ALLOCATED(*out = search.visibilities = gb_calloc(graph->nodes.count, sizeof **out)));
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		const char *name = gb_graph_name(graph, node);

		if (!gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL) &&
		    (gb_pathspec_is_empty(patterns) ? gb_path_is_within(name, directory)
		                                    : gb_pathspec_matches(patterns, name)))
			(*out)[node] = gb_is_header_node(graph, node) &&
			                       !is_internal_path(&patterns->include, name) &&
			                       !(takes_all && gb_path_is_auxiliary(name))
			                   ? GB_VISIBILITY_PUBLIC
			                   : GB_VISIBILITY_INTERNAL;
	}
	if (commit != NULL)
		rc = gb_tree_diff(search.reader, NULL, &commit->tree,
		                  &(gb_tree_visitor){.visit = heed_pragma, .context = &search}, err);
	gb_scanner_release(&search.scanner);
	return rc;
}

void gb_public_headers_release(gb_public_headers *headers)
{
	gb_pathspec_release(&headers->patterns);
	gb_id_map_release(&headers->blobs);
}
