/*
 * Resolving an include as a compiler would and, since its flags are mostly unknown, by the end of
 * the path. For `#include "util/log.h"` in lib/net/a.c, the first of these that exists wins:
 *
 * 1. lib/net/util/log.h, beside the includer (not for <util/log.h>);
 * 2. DIR/util/log.h, for each directory of the database's command and then of the options;
 * 3. util/log.h, at the root;
 * 4. the nearest path that ends in /util/log.h.
 *
 * If there is none, all four are tried again without regard to case. In step 4, lib/util/log.h
 * beats tools/util/log.h because it shares lib/ with the includer. From app/main.c the two are
 * equally near, so the include is ambiguous and its edge goes to <util/log.h>. A system header such
 * as <time.h> skips step 4, so that it does not land on some compat/time.h.
 */
#include "source/language.h"
#include "source/preprocess/scan.h"
#include "source/resolve.h"
#include "util/array.h"
#include "util/path.h"
#include "util/text.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <strings.h>

/* How likely a path is to be the one meant. The fields are in the order of importance. */
typedef struct nearness_rank {
	bool excluded; /* the caller's to set */
	size_t shared; /* the length of the folder that it shares with the includer */
	unsigned unlikeliness;
	size_t depth;
	bool is_foreign; /* among vendored code, examples or tests that the includer is not part of */
} nearness_rank;

static bool starts_with_any(const char *path, const char *const *names, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (strncasecmp(path, names[i], strlen(names[i])) == 0)
			return true;
	return false;
}

/* Whether the folder that `path` starts with is one that holds other projects. */
static bool is_vendor_folder(const char *path)
{
	static const char *const names[] = {"3rdparty/", "deps/",        "extern/",      "external/",
	                                    "vendor/",   "third-party/", "third_party/", "thirdparty/"};

	return starts_with_any(path, names, GB_COUNT_OF(names));
}

/* Whether it is one whose code uses the project, and that nothing else builds on. */
static bool is_client_folder(const char *path)
{
	static const char *const names[] = {"bench/",    "benchmark/", "benchmarks/", "demo/",
	                                    "demos/",    "doc/",       "docs/",       "example/",
	                                    "examples/", "fuzz/",      "fuzzers/",    "sample/",
	                                    "samples/",  "test/",      "tests/"};

	return starts_with_any(path, names, GB_COUNT_OF(names));
}

/*
 * Notes whether a build would hardly search the folders from `at` to `end`: they lead into another
 * project, into examples or tests, or past `include` to where only a longer spelling is meant to
 * go.
 */
static void weigh_folders(nearness_rank *out, const char *at, const char *end)
{
	bool is_past_root = false;

	for (; at < end; at = strchr(at, '/') + 1) {
		out->is_foreign |= is_vendor_folder(at) || is_client_folder(at);
		is_past_root |= gb_starts_with(at, "include/") && strchr(at, '/') + 1 < end;
	}
	out->unlikeliness = (unsigned)out->is_foreign + is_past_root;
}

/* Lying in the same vendor folder does not make two projects near. */
/* The last `spelled_size` bytes of `path` are what the include spells. */
static nearness_rank nearness_of(const char *includer, const char *path, size_t spelled_size)
{
	const char *folder = path;
	nearness_rank out = {0};

	for (size_t at = 0; path[at] != '\0' && path[at] == includer[at]; at++) {
		if (path[at] == '/') {
			out.shared = is_vendor_folder(folder) ? out.shared : at + 1;
			folder = path + at + 1;
		}
	}
	for (const char *at = path; *at != '\0'; at++)
		out.depth += *at == '/';
	weigh_folders(&out, path + out.shared, path + strlen(path) - spelled_size);
	return out;
}

/* Below 0 if `a` is the nearer. */
static int compare_nearness(const nearness_rank *a, const nearness_rank *b)
{
	if (a->excluded != b->excluded)
		return GB_COMPARE(a->excluded, b->excluded);
	if (a->shared != b->shared)
		return GB_COMPARE(b->shared, a->shared);
	if (a->unlikeliness != b->unlikeliness)
		return GB_COMPARE(a->unlikeliness, b->unlikeliness);
	return GB_COMPARE(a->depth, b->depth);
}

/* One pass over the places where an include may be. */
typedef struct lookup {
	gb_resolver *resolver;
	const gb_include *include;
	const char *includer;
	gb_resolution *result;
	bool any_case;
	bool in_submodule;
	nearness_rank best; /* of the candidates so far */
} lookup;

static bool is_over(const lookup *self)
{
	return self->result->file != GB_NONE || self->result->ambiguous || self->in_submodule;
}

static const gb_ids *bucket_of(const lookup *self)
{
	return &self->resolver->index->buckets.items[self->result->key].nodes;
}

static int locate(gb_path_target *out, lookup *self, const char *path)
{
	GB_TRY(gb_index_locate(out, self->resolver->index, path));
	self->result->watches_all |= out->via_link;
	return GB_OK;
}

/* The first path in byte order that equals `path` but for case, or else `path`. */
static const char *with_real_case(const lookup *self, const char *path)
{
	const gb_ids *bucket = bucket_of(self);
	const char *found = NULL;

	for (size_t i = 0; i < bucket->count; i++) {
		const char *name = gb_index_name(self->resolver->index, bucket->items[i]);

		if (strcasecmp(name, path) == 0 && (found == NULL || strcmp(name, found) < 0))
			found = name;
	}
	return found != NULL ? found : path;
}

/* Returns 1 if the path runs into a submodule. */
static int look_in(lookup *self, const char *directory, size_t directory_size)
{
	gb_buf *path = &self->resolver->path;
	const bool avoids_itself = self->any_case || (self->include->flags & GB_INCLUDE_NEXT) != 0;
	gb_path_target found_at;

	if (is_over(self) ||
	    !gb_path_join(path, directory, directory_size, self->resolver->spelling.data))
		return 0;
	GB_TRY(gb_buf_status(path));
	GB_TRY(locate(&found_at, self,
	              self->any_case ? with_real_case(self, gb_buf_text(path)) : gb_buf_text(path)));
	if (!avoids_itself || found_at.file != self->include->includer)
		self->result->file = found_at.file;
	return found_at.in_submodule;
}

/* A spelling that itself leads into a submodule means a file in there, whatever else is so named.
 */
static int look_from(lookup *self, size_t directory_size)
{
	const int in_submodule = look_in(self, self->includer, directory_size);

	self->in_submodule |= in_submodule == 1 && strchr(self->resolver->tail.data, '/') != NULL;
	return in_submodule;
}

static const char *search_directory(const lookup *self, size_t at)
{
	const gb_search_path *search = self->include->search;
	const gb_strings *common = &self->resolver->options->include_path;
	const size_t own = search != NULL ? search->count : 0;

	if (at < own)
		return search->directories[at];
	return at - own < common->count ? common->items[at - own] : NULL;
}

static size_t first_search_directory(const lookup *self)
{
	const gb_include *include = self->include;
	const bool angled = (include->flags & GB_INCLUDE_ANGLED) != 0;
	size_t first = angled && include->search != NULL ? include->search->quote_count : 0;
	size_t deepest = 0;
	const char *directory;

	/* #include_next goes on after the directory that the includer was found in. */
	for (size_t at = 0; (include->flags & GB_INCLUDE_NEXT) != 0 &&
	                    (directory = search_directory(self, at)) != NULL;
	     at++) {
		if (gb_path_is_within(self->includer, directory) && strlen(directory) > deepest) {
			deepest = strlen(directory);
			first = at + 1;
		}
	}
	return first;
}

/* `path` ends in the spelling. An excluded file is the last resort. */
static int consider(lookup *self, const char *path)
{
	gb_ids *candidates = &self->resolver->candidates;
	nearness_rank nearness = nearness_of(self->includer, path, self->resolver->tail.size);
	gb_path_target found_at;
	int order;

	/* "assert.h" more likely means the standard header than a vendored library's. */
	if (nearness.is_foreign &&
	    gb_is_standard_header(self->resolver->tail.data, self->resolver->tail.size))
		return GB_OK;
	GB_TRY(locate(&found_at, self, path));
	if (found_at.file == GB_NONE || found_at.file == self->include->includer)
		return GB_OK;
	nearness.excluded = self->resolver->index->paths.items[found_at.file].excluded;
	order = candidates->count > 0 ? compare_nearness(&nearness, &self->best) : -1;
	if (order > 0)
		return GB_OK;
	if (order < 0)
		candidates->count = 0;
	self->best = nearness;
	if (candidates->count > 0 && candidates->items[0] == found_at.file)
		return GB_OK;
	return GB_PUSH(candidates, found_at.file);
}

static bool ends_in(const char *path, const char *tail, size_t tail_size, bool any_case)
{
	const size_t size = strlen(path);
	const char *start = path + size - GB_MIN(size, tail_size);

	return size >= tail_size && (start == path || start[-1] == '/') &&
	       (any_case ? strncasecmp : strncmp)(start, tail, tail_size) == 0;
}

/* With a link include/proj to src, "proj/a.h" ends the path include/proj/a.h. */
static int consider_through_link(lookup *self, const char *link)
{
	const char *tail = self->resolver->tail.data;
	gb_buf *path = &self->resolver->path;

	for (const char *slash = tail; (slash = strchr(slash, '/')) != NULL; slash++) {
		if (ends_in(link, tail, (size_t)(slash - tail), false)) {
			gb_path_join(path, link, strlen(link), slash);
			GB_TRY(gb_buf_status(path));
			GB_TRY(consider(self, path->data));
		}
	}
	return GB_OK;
}

static bool may_match_by_suffix(const lookup *self, const char *path)
{
	const gb_buf *tail = &self->resolver->tail;
	const bool has_folder = strchr(tail->data, '/') != NULL;

	if ((self->include->flags & GB_INCLUDE_ANGLED) == 0)
		return true;
	if (self->any_case && !has_folder)
		return false;
	/* In a kernel, <linux/fs.h> is its own include/linux/fs.h and no system header. */
	if (has_folder && path != NULL && gb_starts_with(path, "include/linux/") &&
	    strcmp(path + strlen("include/"), tail->data) == 0)
		return true;
	return !gb_is_system_header(tail->data, tail->size);
}

/* Returns 0 if there is no such place, or if that path and all beyond it are too far away. */
static int consider_at(lookup *self, size_t at)
{
	const gb_resolver *resolver = self->resolver;
	const char *path;

	if (at >= bucket_of(self)->count)
		return 0;
	path = gb_index_name(resolver->index, bucket_of(self)->items[at]);
	if (resolver->candidates.count > 0 && !self->best.excluded &&
	    strncmp(path, self->includer, self->best.shared) != 0)
		return 0;
	if (ends_in(path, resolver->tail.data, resolver->tail.size, self->any_case) &&
	    may_match_by_suffix(self, path))
		GB_TRY(consider(self, path));
	return 1;
}

/* The bucket is sorted, so the search goes outwards from the includer and can stop early. */
static int consider_around(lookup *self, size_t place)
{
	int before = 1;
	int after = 1;

	for (size_t step = 0; before == 1 || after == 1; step++) {
		GB_TRY(after = consider_at(self, place + step));
		GB_TRY(before = step < place ? consider_at(self, place - step - 1) : 0);
	}
	return GB_OK;
}

static int look_by_suffix(lookup *self)
{
	gb_resolver *resolver = self->resolver;
	gb_index *index = resolver->index;
	size_t place;

	resolver->candidates.count = 0;
	GB_TRY(gb_index_place(&place, index, self->result->key, self->includer));
	GB_TRY(consider_around(self, place));
	if (index->folder_links.count > 0 && may_match_by_suffix(self, NULL))
		for (size_t i = 0; i < index->folder_links.count; i++)
			GB_TRY(consider_through_link(self, gb_index_name(index, index->folder_links.items[i])));
	if (resolver->candidates.count == 1)
		self->result->file = resolver->candidates.items[0];
	self->result->ambiguous = resolver->candidates.count > 1 && !self->best.excluded;
	return GB_OK;
}

static int look_everywhere(lookup *self)
{
	const unsigned flags = self->include->flags;
	const char *directory;

	if ((flags & GB_INCLUDE_FORCED) != 0)
		GB_TRY(look_from(self, 0));
	else if ((flags & (GB_INCLUDE_ANGLED | GB_INCLUDE_NEXT)) == 0)
		GB_TRY(look_from(self, gb_path_directory_size(self->includer)));
	for (size_t at = first_search_directory(self);
	     !is_over(self) && (directory = search_directory(self, at)) != NULL; at++)
		GB_TRY(look_in(self, directory, strlen(directory)));
	GB_TRY(look_from(self, 0));
	return is_over(self) ? GB_OK : look_by_suffix(self);
}

/* Case is forgiven as Windows and macOS do, but <version> is never a file named VERSION. */
static bool forgives_case(const lookup *self)
{
	const gb_buf *tail = &self->resolver->tail;

	return bucket_of(self)->count > 0 && gb_path_extension(tail->data)[0] != '\0' &&
	       !gb_is_system_header(tail->data, tail->size);
}

int gb_resolve_like_compiler(gb_resolution *out, gb_resolver *resolver, const gb_include *include)
{
	gb_index *index = resolver->index;
	lookup self = {.resolver = resolver,
	               .include = include,
	               .includer = gb_index_name(index, include->includer),
	               .result = out};

	GB_TRY(gb_index_key(&out->key, index, resolver->tail.data, GB_KEYS_PER_PATH));
	if (bucket_of(&self)->count == 0 &&
	    (index->detours.count == 0 || strchr(resolver->tail.data, '/') == NULL) &&
	    index->folder_links.count == 0)
		return GB_OK;
	GB_TRY(look_everywhere(&self));
	self.any_case = !is_over(&self) && forgives_case(&self);
	if (self.any_case)
		GB_TRY(look_everywhere(&self));
	if (self.in_submodule) {
		gb_buf_truncate(&resolver->spelling, 0);
		gb_buf_puts(&resolver->spelling, resolver->path.data);
	}
	out->exists = out->file != GB_NONE;
	if (out->exists && index->paths.items[out->file].excluded)
		out->file = GB_NONE;
	out->node = out->file;
	return GB_OK;
}
