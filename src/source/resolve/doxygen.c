/*
 * Resolving an include as Doxygen does. It asks two separate questions: which input file the edge
 * leads to, and which file its preprocessor opens for the macros. Only the second tells quotes from
 * angle brackets. So `#include <b.h>` in src/a.c has an edge to src/b.h, but before Doxygen 1.11 it
 * gets that file's macros only if the include path or the working directory has it.
 */
#include "source/preprocess/scan.h"
#include "source/resolve.h"
#include "util/path.h"

#include <strings.h>

enum {
	OPENS_BY_NAME_SINCE = 11100,
	PREFERS_STRIPPED_SINCE = 11700
};

/* A link to a file is a file of its own to Doxygen, so `name` may differ from `content`. */
typedef struct found_file {
	uint32_t name;
	uint32_t content;
} found_file;

typedef struct disk_search {
	gb_resolver *resolver;
	gb_resolution *result;
	found_file found;
} disk_search;

static int look_in(disk_search *self, const char *directory, size_t size)
{
	gb_index *index = self->resolver->index;
	gb_buf *path = &self->resolver->path;
	gb_path_target found_at;
	uint32_t name;

	if (self->found.content != GB_NONE ||
	    !gb_path_join(path, directory, size, self->resolver->spelling.data))
		return GB_OK;
	GB_TRY(gb_buf_status(path));
	GB_TRY(gb_index_locate(&found_at, index, gb_buf_text(path)));
	name =
	    index->detours.count > 0 ? gb_table_find(&index->names, path->data, path->size) : GB_NONE;
	if (name == GB_NONE || index->paths.items[name].entry.kind != GB_ENTRY_SYMLINK)
		name = found_at.file;
	self->found = (found_file){found_at.file != GB_NONE ? name : GB_NONE, found_at.file};
	self->result->watches_all |= found_at.via_link;
	return GB_OK;
}

static int look_in_include_path(disk_search *self)
{
	const gb_strings *directories = &self->resolver->options->include_path;

	for (size_t i = 0; i < directories->count; i++)
		GB_TRY(look_in(self, directories->items[i], strlen(directories->items[i])));
	return GB_OK;
}

static int is_input(gb_resolution *result, gb_resolver *resolver, uint32_t node)
{
	const gb_doxygen_dialect *dialect = &resolver->options->doxygen;
	const char *name = gb_index_name(resolver->index, node);
	gb_indexed_path *path = &resolver->index->paths.items[node];
	gb_path_target found_at;

	GB_TRY(gb_index_locate(&found_at, resolver->index, name));
	result->watches_all |= found_at.via_link;
	if (!path->input_is_known)
		path->is_input = dialect->is_input(dialect->context, name);
	path->input_is_known = true;
	return found_at.file != GB_NONE && !resolver->index->paths.items[found_at.file].excluded &&
	       path->is_input;
}

static const char *stripped(const gb_resolver *resolver, const char *path)
{
	const gb_strings *prefixes = &resolver->options->doxygen.strip_from_inc_path;
	const char *rest = path;

	for (size_t i = 0; i < prefixes->count; i++) {
		const size_t size = strlen(prefixes->items[i]);

		if (size > 0 && gb_path_is_within(path, prefixes->items[i]) && path[size] == '/')
			rest = GB_MAX(rest, path + size + 1);
	}
	return rest;
}

/* The folders need not begin on a boundary: "foo/a.h" fits myfoo/a.h. */
static bool folders_fit(const char *path, const char *spelling)
{
	const size_t have = (size_t)(gb_path_basename(path) - path);
	const size_t wanted = (size_t)(gb_path_basename(spelling) - spelling);

	return have >= wanted && strncmp(path + have - wanted, spelling, wanted) == 0;
}

static int list_namesakes(gb_resolution *result, gb_resolver *resolver)
{
	const gb_ids *bucket = gb_index_namesakes(resolver->index, result->key, resolver->tail.data);
	const char *name = gb_path_basename(resolver->tail.data);

	resolver->candidates.count = 0;
	for (size_t i = 0; i < bucket->count; i++) {
		const char *path = gb_index_name(resolver->index, bucket->items[i]);
		int input;

		if ((resolver->options->doxygen.ignore_case ? strcasecmp : strcmp)(gb_path_basename(path),
		                                                                   name) != 0)
			continue;
		GB_TRY(input = is_input(result, resolver, bucket->items[i]));
		if (input == 1)
			GB_TRY(GB_PUSH(&resolver->candidates, bucket->items[i]));
	}
	return GB_OK;
}

static int find_by_name(uint32_t *out, gb_resolution *result, gb_resolver *resolver)
{
	const gb_doxygen_dialect *dialect = &resolver->options->doxygen;
	const char *spelling = resolver->tail.data;
	gb_ids *candidates = &resolver->candidates;
	size_t kept = 0;

	*out = GB_NONE;
	candidates->count = 0;
	if (gb_path_join(&resolver->path, "", 0, resolver->spelling.data))
		GB_TRY(list_namesakes(result, resolver));
	for (size_t i = 0; i < candidates->count; i++) {
		const uint32_t node = candidates->items[i];
		const char *whole = gb_index_name(resolver->index, node);
		const char *path = candidates->count > 1 ? stripped(resolver, whole) : whole;

		if (!folders_fit(path, spelling))
			continue;
		candidates->items[kept++] = node;
		if (dialect->version >= PREFERS_STRIPPED_SINCE && dialect->strip_from_inc_path.count > 0 &&
		    strlen(path) == resolver->tail.size &&
		    (*out == GB_NONE || strcmp(whole, gb_index_name(resolver->index, *out)) < 0))
			*out = node;
	}
	candidates->count = kept;
	if (kept == 1)
		*out = candidates->items[0];
	return GB_OK;
}

static int find_edge_end(gb_resolution *out, gb_resolver *resolver, const char *includer)
{
	disk_search search = {resolver, out, {GB_NONE, GB_NONE}};
	int input;

	GB_TRY(look_in(&search, includer, gb_path_directory_size(includer)));
	if (!resolver->options->doxygen.no_search_includes)
		GB_TRY(look_in_include_path(&search));
	if (search.found.name == GB_NONE) {
		GB_TRY(find_by_name(&out->node, out, resolver));
		out->ambiguous = out->node == GB_NONE && resolver->candidates.count > 1;
		return GB_OK;
	}
	GB_TRY(input = is_input(out, resolver, search.found.name));
	out->node = input == 1 ? search.found.name : GB_NONE;
	return GB_OK;
}

static int find_opened(gb_resolution *out, gb_resolver *resolver, const char *includer, bool angled)
{
	const gb_doxygen_dialect *dialect = &resolver->options->doxygen;
	const char *start = dialect->working_directory != NULL ? dialect->working_directory : "";
	disk_search search = {resolver, out, {GB_NONE, GB_NONE}};

	if (!angled)
		GB_TRY(look_in(&search, includer, gb_path_directory_size(includer)));
	GB_TRY(look_in(&search, start, strlen(start)));
	GB_TRY(look_in_include_path(&search));
	if (search.found.content == GB_NONE && dialect->version >= OPENS_BY_NAME_SINCE)
		return find_by_name(&out->file, out, resolver);
	if (search.found.content != GB_NONE &&
	    !resolver->index->paths.items[search.found.content].excluded)
		out->file = search.found.name;
	return GB_OK;
}

/* The files of a folder repeat each other's includes, and are read again after every edit. */
static int recall(gb_doxygen_answer **out, gb_resolver *resolver, const char *includer, bool angled)
{
	gb_buf *question = &resolver->path;
	uint32_t id;

	gb_buf_truncate(question, 0);
	gb_buf_putc(question, angled ? '<' : '"');
	gb_buf_add(question, resolver->spelling.data, resolver->spelling.size + 1);
	gb_buf_add(question, includer, gb_path_directory_size(includer));
	GB_TRY(gb_buf_status(question));
	GB_TRY(GB_RESIZE(&resolver->answers, (size_t)gb_table_count(&resolver->questions) + 1));
	GB_TRY(gb_table_add(&id, &resolver->questions, question->data, question->size));
	*out = &resolver->answers.items[id];
	return GB_OK;
}

int gb_resolve_like_doxygen(gb_resolution *out, gb_resolver *resolver, const gb_include *include)
{
	const gb_index *index = resolver->index;
	const char *includer = gb_index_name(index, include->includer);
	const bool angled = (include->flags & GB_INCLUDE_ANGLED) != 0;
	gb_doxygen_answer *known;

	GB_TRY(recall(&known, resolver, includer, angled));
	if (known->is_kept && index->detours.count == 0 &&
	    known->version == index->buckets.items[known->resolution.key].version) {
		*out = known->resolution;
		return GB_OK;
	}
	GB_TRY(gb_index_key(&out->key, resolver->index, resolver->tail.data, 1));
	GB_TRY(find_opened(out, resolver, includer, angled));
	GB_TRY(find_edge_end(out, resolver, includer));
	*known = (gb_doxygen_answer){*out, index->buckets.items[out->key].version,
	                             index->detours.count == 0 && !out->ambiguous};
	return GB_OK;
}
