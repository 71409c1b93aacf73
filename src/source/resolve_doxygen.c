/*
 * Doxygen asks two questions apart: which input file the edge leads to, and which file on disk its
 * preprocessor opens for the macros. Quotes and angle brackets behave alike.
 */
#include "source/resolve.h"

#include "util/path.h"

#include <strings.h>

enum {
	OPENS_BY_NAME_SINCE = 11100,
	PREFERS_STRIPPED_SINCE = 11700
};

/* Sets `found` unless it is set. `resolver->path` keeps the name that it was found under. */
static int open_in(gb_resolution *found, gb_resolver *resolver, const char *directory, size_t size)
{
	gb_location location;

	if (found->file != GB_NONE ||
	    !gb_path_join(&resolver->path, directory, size, resolver->spelling.data))
		return GB_OK;
	GB_TRY(gb_buf_status(&resolver->path));
	GB_TRY(gb_index_locate(&location, resolver->index, gb_buf_text(&resolver->path)));
	found->file = location.file;
	found->fragile |= location.via_link;
	return GB_OK;
}

static bool is_input(const gb_resolver *resolver, uint32_t node)
{
	const gb_doxygen_dialect *dialect = &resolver->options->doxygen;

	return !resolver->index->paths.items[node].excluded &&
	       dialect->is_input(dialect->context, gb_index_name(resolver->index, node));
}

/* The folders need not end on a boundary: "foo/a.h" fits myfoo/a.h. */
static bool fits(const gb_resolver *resolver, const char *path, const char *spelling)
{
	const size_t size = strlen(path);
	const size_t wanted = strlen(spelling);
	const size_t folders = (size_t)(gb_path_basename(spelling) - spelling);

	if (size < wanted || strncmp(path + size - wanted, spelling, folders) != 0)
		return false;
	return (resolver->options->doxygen.ignore_case ? strcasecmp : strcmp)(gb_path_basename(path),
	                                                                      spelling + folders) == 0;
}

static bool equals_when_stripped(const gb_resolver *resolver, const char *path,
                                 const char *spelling)
{
	const gb_strings *prefixes = &resolver->options->doxygen.strip_from_inc_path;
	const char *stripped = path;

	for (size_t i = 0; i < prefixes->count; i++) {
		const size_t size = strlen(prefixes->items[i]);

		if (size > 0 && gb_path_is_within(path, prefixes->items[i]) && path[size] == '/')
			stripped = GB_MAX(stripped, path + size + 1);
	}
	return prefixes->count > 0 && strcmp(stripped, spelling) == 0;
}

static int find_by_name(gb_resolution *out, gb_resolver *resolver)
{
	const gb_ids *bucket = &resolver->index->buckets.items[out->key];
	const char *spelling = resolver->spelling.data;
	gb_ids *candidates = &resolver->candidates;
	uint32_t exact = GB_NONE;
	size_t exact_count = 0;

	candidates->count = 0;
	for (size_t i = 0; i < bucket->count; i++) {
		const char *path = gb_index_name(resolver->index, bucket->items[i]);

		if (!fits(resolver, path, spelling) || !is_input(resolver, bucket->items[i]))
			continue;
		GB_TRY(GB_PUSH(candidates, bucket->items[i]));
		if (equals_when_stripped(resolver, path, spelling)) {
			exact = bucket->items[i];
			exact_count++;
		}
	}
	if (candidates->count == 1)
		out->node = candidates->items[0];
	else if (exact_count == 1 && resolver->options->doxygen.version >= PREFERS_STRIPPED_SINCE)
		out->node = exact;
	out->ambiguous = out->node == GB_NONE && candidates->count > 1;
	return GB_OK;
}

int gb_resolve_like_doxygen(gb_resolution *out, gb_resolver *resolver, const gb_include *include)
{
	const gb_source_options *options = resolver->options;
	const char *includer = gb_index_name(resolver->index, include->includer);
	const char *start = options->doxygen.working_directory;

	GB_TRY(gb_index_key(&out->key, resolver->index, resolver->tail.data, 1));
	GB_TRY(open_in(out, resolver, includer, gb_path_directory_size(includer)));
	for (size_t i = 0; i < options->include_path.count && !options->doxygen.no_search_includes; i++)
		GB_TRY(open_in(out, resolver, options->include_path.items[i],
		               strlen(options->include_path.items[i])));
	if (out->file != GB_NONE) {
		out->node = is_input(resolver, out->file) ? out->file : GB_NONE;
	} else {
		GB_TRY(find_by_name(out, resolver));
		GB_TRY(open_in(out, resolver, start, start != NULL ? strlen(start) : 0));
	}
	if (out->file == GB_NONE && options->doxygen.version >= OPENS_BY_NAME_SINCE)
		out->file = out->node;
	if (out->file != GB_NONE && resolver->index->paths.items[out->file].excluded)
		out->file = GB_NONE;
	return GB_OK;
}
