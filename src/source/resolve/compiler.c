/*
 * Resolving an include as a compiler would and, where its flags are unknown, as they most likely
 * are. For `#include "log.h"` in lib/net/a.c, the first of these that exists wins:
 *
 * 1. lib/net/log.h, beside the includer (not for <log.h>);
 * 2. DIR/log.h, for each directory of the database's command and then of the options;
 * 3. lib/net/include/log.h, lib/include/log.h and include/log.h, or on the way a log.h.in;
 * 4. log.h at the root, then lib/net/log.h and lib/log.h;
 * 5. the likeliest other path that ends in /log.h (see namesakes.h).
 *
 * A vendored project goes through 3 to 5 within itself before it turns to its host. If nothing is
 * found, all is tried again without regard to case. A command that is known ends the search at 2.
 *
 * Steps 3 to 5 never take the includer itself. Steps 4 and 5 take no system header in brackets, but
 * for one outside ISO C and C++ at the root, and <asm/...>, <mach/...> or <machine/...> in an
 * include folder. A template counts in a folder at or above the includer, or in its include, src,
 * cmake, config or build; elsewhere it competes as a namesake.
 */
#include "source/database.h"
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
#include <xxhash.h>

typedef struct lookup {
	gb_resolver *resolver;
	const gb_include *include;
	gb_resolution *result;
	const char *includer;
	size_t folder_size; /* of the includer's */
	const char *tail;
	bool has_folder; /* the tail has */
	bool angled;
	bool is_exact; /* the command is known */
	bool any_case;
	bool in_submodule;
	size_t shelter;    /* the scope of the choice */
	bool has_chosen;   /* among namesakes, if only in vain */
	size_t scope;      /* the length of the includer's folder that holds all places tried so far */
	bool watches_name; /* the answer rests on paths that have only the name in common with the tail
	                    */
} lookup;

static bool is_over(const lookup *self)
{
	const gb_resolution *result = self->result;

	return result->file != GB_NONE || result->ambiguous || result->generated || self->in_submodule;
}

static const gb_bucket *bucket_of(const lookup *self, uint32_t key)
{
	return &self->resolver->index->buckets.items[key];
}

static bool has_namesakes(const lookup *self)
{
	const gb_bucket *bucket = bucket_of(self, self->result->key);

	return bucket->nodes.count + bucket->templates.count > 0;
}

static bool is_system(const lookup *self)
{
	return gb_is_system_header(self->tail, self->resolver->tail.size);
}

/* Makes *size that of the folder above, unless it is `top` already. */
static bool climb(size_t *size, const lookup *self, size_t top)
{
	if (*size <= top)
		return false;
	do
		--*size;
	while (*size > 0 && self->includer[*size] != '/');
	return true;
}

static void widen_scope(lookup *self, const char *path)
{
	while (self->scope > 0 && strncmp(path, self->includer, self->scope + 1) != 0)
		climb(&self->scope, self, 0);
}

/* Makes *path the first in byte order that equals it but for case, if there is one. */
static int find_real_case(const char **path, gb_index *index)
{
	const char *found = NULL;
	const gb_ids *namesakes;
	uint32_t key;

	GB_TRY(gb_index_key(&key, index, *path, GB_KEYS_PER_PATH));
	namesakes = gb_index_namesakes(index, key, *path);
	for (size_t i = 0; i < namesakes->count; i++) {
		const char *name = gb_index_name(index, namesakes->items[i]);

		if (strcasecmp(name, *path) == 0 && (found == NULL || strcmp(name, found) < 0))
			found = name;
	}
	*path = found != NULL ? found : *path;
	return GB_OK;
}

/* Of the path in the resolver's buffer. */
static int locate(gb_path_target *out, lookup *self)
{
	const char *path = gb_buf_text(&self->resolver->path);

	GB_TRY(gb_buf_status(&self->resolver->path));
	if (self->any_case)
		GB_TRY(find_real_case(&path, self->resolver->index));
	GB_TRY(gb_index_locate(out, self->resolver->index, path));
	widen_scope(self, out->via_link ? "" : path);
	self->watches_name |= out->via_link;
	self->result->via_link |= out->via_link;
	self->result->watches_all |= out->via_file_link;
	return GB_OK;
}

/* A folder that is known to be searched. Returns 1 if the path runs into a submodule. */
static int look_in(lookup *self, const char *directory, size_t size)
{
	const bool avoids_itself = self->any_case || (self->include->flags & GB_INCLUDE_NEXT) != 0;
	gb_path_target found_at;

	if (is_over(self) ||
	    !gb_path_join(&self->resolver->path, directory, size, self->resolver->spelling.data))
		return 0;
	GB_TRY(locate(&found_at, self));
	if (!avoids_itself || found_at.file != self->include->includer)
		self->result->file = found_at.file;
	return found_at.in_submodule;
}

/* A spelling that itself leads into a submodule means a file in there, whatever else is so named.
 */
static int look_from(lookup *self, size_t size)
{
	const int in_submodule = look_in(self, self->includer, size);

	self->in_submodule |= in_submodule == 1 && self->has_folder;
	return in_submodule;
}

/* One of the includer's folders, or else its `child`, that may well be searched. */
static int try_folder(gb_path_target *out, lookup *self, size_t size, const char *child)
{
	gb_buf *path = &self->resolver->path;

	gb_path_join(path, self->includer, size, child);
	if (path->size > 0)
		gb_buf_putc(path, '/');
	gb_buf_puts(path, self->tail);
	GB_TRY(locate(out, self));
	if (out->file == self->include->includer)
		out->file = GB_NONE;
	return GB_OK;
}

static int take_from(lookup *self, size_t size, const char *child)
{
	gb_path_target found_at;

	if (is_over(self))
		return GB_OK;
	GB_TRY(try_folder(&found_at, self, size, child));
	self->result->file = found_at.file;
	self->in_submodule = found_at.in_submodule && size == 0 && child[0] == '\0' && self->has_folder;
	return GB_OK;
}

static const char *search_directory(const lookup *self, size_t at)
{
	const gb_search_path *search = self->include->search;
	const gb_strings *common = &self->resolver->options->include_path;
	const size_t own = search != NULL ? search->count : 0;

	self->result->searched = at < own ? GB_MAX(self->result->searched, (uint32_t)at + 1) : GB_NONE;
	if (at < own)
		return search->directories[at];
	return at - own < common->count ? common->items[at - own] : NULL;
}

static size_t first_search_directory(const lookup *self)
{
	const gb_include *include = self->include;
	size_t first = self->angled && include->search != NULL ? include->search->quote_count : 0;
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

/* Takes the template if it stands for the tail in a place that serves the includer's folder of that
 * size. */
static int consider_template(lookup *self, uint32_t template, size_t size)
{
	gb_resolver *resolver = self->resolver;
	const gb_buf *product = &resolver->path;
	const size_t start = size > 0 ? size + 1 : 0;
	const char *name = gb_index_name(resolver->index, template);
	gb_path_target found_at;
	size_t folders;

	if (strncmp(name, self->includer, start) != 0)
		return GB_OK;
	gb_is_template_path(&resolver->path, name);
	GB_TRY(gb_buf_status(product));
	if (!gb_path_ends_with(product->data + start, product->size - start, self->tail,
	                       resolver->tail.size))
		return GB_OK;
	folders = product->size - start - resolver->tail.size;
	if (!gb_is_template_place(name + start, folders) ||
	    (self->angled && is_system(self) &&
	     (folders == 0 || gb_include_folder_number(name + start, folders - 1) < 0)))
		return GB_OK;
	GB_TRY(locate(&found_at, self));
	if (found_at.file != GB_NONE)
		return GB_OK;
	self->result->generated = true;
	return GB_PUSH(&resolver->candidates, template);
}

static bool may_be_generated(const lookup *self)
{
	return !is_over(self) && !self->any_case &&
	       bucket_of(self, self->result->key)->templates.count > 0;
}

static int look_for_templates(lookup *self, size_t size)
{
	uint32_t key = self->result->key;

	if (!may_be_generated(self))
		return GB_OK;
	if (!self->has_folder)
		GB_TRY(gb_index_scoped_key(&key, self->resolver->index, self->includer, size, self->tail));
	self->resolver->candidates.count = 0;
	for (size_t i = 0; i < bucket_of(self, key)->templates.count; i++)
		GB_TRY(consider_template(self, bucket_of(self, key)->templates.items[i], size));
	return GB_OK;
}

/* A build that searched a folder with a time.h or `version` of its own would hardly compile. */
static int look_in_root(lookup *self, size_t size)
{
	if (is_over(self) || ((self->angled || strchr(self->tail, '.') == NULL) &&
	                      gb_is_standard_header(self->tail, self->resolver->tail.size)))
		return GB_OK;
	return take_from(self, size, "");
}

/* `folders` has a bit for each of gb_include_folders. Only `include` is surer than the root. */
static int look_in_children(lookup *self, size_t size, uint32_t folders)
{
	for (unsigned i = 0; folders >> i != 0; i++) {
		if ((folders >> i & 1) == 0)
			continue;
		if (size == 0 && strcasecmp(gb_include_folders[i], "include") != 0 &&
		    gb_vendored_project_size(self->includer) == 0)
			GB_TRY(look_in_root(self, 0));
		GB_TRY(take_from(self, size, gb_include_folders[i]));
	}
	return GB_OK;
}

/* From the includer's folder of that size up to `top`. A template yields to a file that is as near.
 */
static int look_in_include_folders(lookup *self, size_t size, size_t top, bool takes_templates)
{
	const bool climbs = gb_starts_with(self->resolver->spelling.data, "../");

	do {
		const uint32_t folders =
		    climbs ? 0 : gb_index_include_folders(self->resolver->index, self->includer, size);
		gb_path_target found_at;

		self->scope = GB_MIN(self->scope, size);
		GB_TRY(look_in_children(self, size, folders));
		if (takes_templates && may_be_generated(self)) {
			GB_TRY(try_folder(&found_at, self, size, ""));
			takes_templates = found_at.file == GB_NONE;
		}
		if (takes_templates)
			GB_TRY(look_for_templates(self, size));
	} while (!is_over(self) && climb(&size, self, top));
	return GB_OK;
}

static int look_in_folders_above(lookup *self, size_t top)
{
	if (is_over(self) || ((self->angled || strchr(self->tail, '.') == NULL) && is_system(self)))
		return GB_OK;
	for (size_t size = self->folder_size; size > top && !is_over(self); climb(&size, self, top))
		GB_TRY(take_from(self, size, ""));
	return GB_OK;
}

static int choose_namesake(lookup *self, bool within_project)
{
	gb_resolver *resolver = self->resolver;
	gb_resolution *result = self->result;
	const gb_namesake_query query = {self->include->includer, self->tail, result->key, self->angled,
	                                 self->any_case};
	gb_choice choice;

	self->has_chosen |= !is_over(self);
	if (is_over(self) || (!has_namesakes(self) && resolver->index->folder_links.count == 0))
		return GB_OK;
	GB_TRY(gb_namesakes_choose(&choice, &resolver->candidates, &resolver->namesakes,
	                           resolver->index, &query));
	self->scope = 0;
	self->watches_name |= choice.via_link;
	result->via_link |= choice.via_link;
	result->watches_all |= choice.via_file_link;
	if (within_project && !choice.is_within_project)
		return GB_OK;
	self->shelter = choice.scope;
	result->file = choice.file;
	result->ambiguous = choice.ambiguous;
	result->guessed = choice.guessed;
	result->generated = choice.generated;
	return GB_OK;
}

static int look_in_likely_places(lookup *self)
{
	const size_t project = gb_vendored_project_size(self->includer);
	size_t host = project;

	/* <Python.h> is not the project's python.h. */
	if (self->any_case && self->angled && !self->has_folder)
		return look_in_root(self, 0);
	GB_TRY(look_in_include_folders(self, self->folder_size, project, true));
	GB_TRY(look_in_root(self, project));
	GB_TRY(look_in_folders_above(self, project));
	if (!is_over(self) && climb(&host, self, 0)) {
		GB_TRY(choose_namesake(self, true));
		GB_TRY(look_in_include_folders(self, host, 0, false));
		if (self->has_folder)
			GB_TRY(look_in_root(self, 0));
	}
	return choose_namesake(self, false);
}

static int look_everywhere(lookup *self)
{
	const unsigned flags = self->include->flags;
	const char *directory;

	if ((flags & GB_INCLUDE_FORCED) != 0)
		GB_TRY(look_from(self, 0));
	else if ((flags & (GB_INCLUDE_ANGLED | GB_INCLUDE_NEXT)) == 0)
		GB_TRY(look_from(self, self->folder_size));
	/* The options' directories are the host's, and do not hide what a vendored project generates.
	 */
	if (may_be_generated(self) && !self->is_exact && gb_vendored_project_size(self->includer) > 0 &&
	    !self->angled)
		GB_TRY(look_for_templates(self, self->folder_size));
	for (size_t at = first_search_directory(self);
	     !is_over(self) && (directory = search_directory(self, at)) != NULL; at++)
		GB_TRY(look_in(self, directory, strlen(directory)));
	/* MSVC reads /FI as a line of the source. */
	if ((flags & GB_INCLUDE_FORCED) != 0)
		GB_TRY(look_from(self, self->folder_size));
	return is_over(self) || self->is_exact ? GB_OK : look_in_likely_places(self);
}

static bool is_built_without_case(const lookup *self)
{
	const gb_compilation *entry =
	    gb_database_nearest(self->resolver->options->database, self->includer);

	for (size_t i = 0; entry != NULL && i < entry->flag_count; i++)
		if (entry->flags[i].kind == GB_FLAG_DEFINE &&
		    (gb_starts_with(entry->flags[i].value, "_WIN32") ||
		     gb_starts_with(entry->flags[i].value, "__APPLE__")))
			return true;
	return false;
}

/* Case is forgiven as Windows and macOS do, but <version> is never a file named VERSION. */
static bool forgives_case(const lookup *self)
{
	return has_namesakes(self) && gb_path_extension(self->tail)[0] != '\0' && !is_system(self) &&
	       (!self->is_exact || is_built_without_case(self));
}

/* With a known command a template changes no edge, but still explains one. */
static int explain_by_template(lookup *self)
{
	gb_resolution *result = self->result;

	if (!may_be_generated(self))
		return GB_OK;
	GB_TRY(look_in_likely_places(self));
	result->file = GB_NONE;
	result->ambiguous = result->guessed = self->in_submodule = false;
	return GB_OK;
}

/* A build may write its product to another folder: "proj/version.h" from cmake/version.h.in. */
static int look_for_moved_template(lookup *self)
{
	size_t size = self->folder_size;
	gb_resolver *resolver = self->resolver;

	if (is_over(self) || !self->has_folder || self->angled)
		return GB_OK;
	self->watches_name = true;
	self->has_folder = false;
	gb_path_join(&resolver->tail, "", 0, gb_path_basename(resolver->spelling.data));
	self->tail = gb_buf_text(&resolver->tail);
	GB_TRY(gb_index_key(&self->result->key, resolver->index, self->tail, 1));
	do
		GB_TRY(look_for_templates(self, size));
	while (may_be_generated(self) && climb(&size, self, gb_vendored_project_size(self->includer)));
	return GB_OK;
}

/* All that was tried is then called like the spelling, and lies where it seems to. */
static bool is_plain(const lookup *self)
{
	return !self->has_folder && !self->any_case && !self->result->via_link &&
	       strcmp(self->resolver->spelling.data, self->tail) == 0;
}

static int take_shelter(lookup *self)
{
	gb_resolution *result = self->result;
	uint32_t id;

	for (size_t size = self->shelter; climb(&size, self, 0);)
		GB_TRY(gb_table_add(&id, &self->resolver->above_shelters, self->includer, size));
	result->is_sheltered = true;
	result->wide_key = result->key;
	return gb_index_scoped_key(&result->key, self->resolver->index, self->includer, self->shelter,
	                           self->tail);
}

/* The key of the tail will do, but for a common name a narrower one is alerted far less often. */
static int choose_key(lookup *self)
{
	gb_index *index = self->resolver->index;

	if (self->watches_name)
		return gb_index_key(&self->result->key, index, self->tail, 1);
	if (self->shelter > 0 && self->include->search == NULL && is_plain(self))
		return take_shelter(self);
	if (self->has_folder || self->any_case || self->scope == 0 || !is_over(self))
		return GB_OK;
	return gb_index_scoped_key(&self->result->key, index, self->includer, self->scope, self->tail);
}

int gb_resolve_like_compiler(gb_resolution *out, gb_resolver *resolver, const gb_include *include)
{
	gb_index *index = resolver->index;
	lookup self = {.resolver = resolver,
	               .include = include,
	               .result = out,
	               .includer = gb_index_name(index, include->includer),
	               .tail = resolver->tail.data,
	               .has_folder = strchr(resolver->tail.data, '/') != NULL,
	               .angled = (include->flags & GB_INCLUDE_ANGLED) != 0};

	/* Embeds have search directories of their own. */
	self.is_exact = (include->flags & (GB_INCLUDE_EXACT | GB_INCLUDE_EMBED)) == GB_INCLUDE_EXACT;
	self.scope = self.folder_size = gb_path_directory_size(self.includer);
	GB_TRY(gb_index_key(&out->key, index, self.tail, GB_KEYS_PER_PATH));
	if (has_namesakes(&self) || (self.has_folder && index->detours.count > 0))
		GB_TRY(look_everywhere(&self));
	if (self.is_exact)
		GB_TRY(explain_by_template(&self));
	self.any_case = !is_over(&self) && forgives_case(&self);
	if (self.any_case)
		GB_TRY(look_everywhere(&self));
	GB_TRY(look_for_moved_template(&self));
	GB_TRY(choose_key(&self));
	if (self.in_submodule) {
		gb_buf_truncate(&resolver->spelling, 0);
		gb_buf_puts(&resolver->spelling, resolver->path.data);
	}
	out->exists = out->file != GB_NONE;
	out->is_placed = out->exists && !self.has_chosen && is_plain(&self);
	if (out->exists && index->paths.items[out->file].excluded)
		out->file = GB_NONE;
	out->node = out->file;
	return GB_OK;
}

static bool lies_in_one_of(const char *path, const char *const *directories, size_t count)
{
	const size_t size = gb_path_directory_size(path);

	for (size_t i = 0; i < count; i++)
		if (strncmp(directories[i], path, size) == 0 && directories[i][size] == '\0')
			return true;
	return false;
}

/* A template counts from further away than a file, and the file that it stands for hides it. */
static bool matters_anywhere(const gb_resolver *resolver, uint32_t node)
{
	const gb_strings *common = &resolver->options->include_path;
	const gb_indexed_path *path = &resolver->index->paths.items[node];

	return path->is_template || resolver->index->buckets.items[path->keys[0]].templates.count > 0 ||
	       lies_in_one_of(gb_index_name(resolver->index, node), common->items, common->count);
}

bool gb_path_may_displace(const gb_resolver *resolver, uint32_t path, uint32_t includer,
                          const gb_search_path *search)
{
	const char *name = gb_index_name(resolver->index, path);
	const char *from = gb_index_name(resolver->index, includer);
	const char *rest = name;
	size_t size;

	for (size_t at = 0; name[at] == from[at] && name[at] != '\0'; at++)
		rest = name[at] == '/' ? name + at + 1 : rest;
	size = gb_path_directory_size(rest);
	return size == 0 || gb_include_folder_number(rest, size) >= 0 ||
	       matters_anywhere(resolver, path) ||
	       (search != NULL && lies_in_one_of(name, search->directories, search->count));
}

static uint64_t folder_bits(const char *name, size_t size)
{
	const uint64_t hash = XXH3_64bits(name, size);

	return UINT64_C(1) << hash % 64 | UINT64_C(1) << hash / 64 % 64;
}

uint64_t gb_placed_folders(const gb_resolver *resolver, uint32_t includer,
                           const gb_search_path *search)
{
	const char *name = gb_index_name(resolver->index, includer);
	uint64_t bits = 0;

	for (size_t size = 0; name[size] != '\0'; size++)
		bits |= size == 0 || name[size] == '/' ? folder_bits(name, size) : 0;
	for (size_t i = 0; i < search->count && bits != UINT64_MAX; i++)
		bits |= folder_bits(search->directories[i], strlen(search->directories[i]));
	return bits;
}

void gb_displaced_folders(uint64_t out[2], const gb_resolver *resolver, uint32_t path)
{
	const char *name = gb_index_name(resolver->index, path);
	const size_t size = gb_path_directory_size(name);
	size_t start = size;

	while (start > 0 && name[start - 1] != '/')
		start--;
	out[0] = out[1] = matters_anywhere(resolver, path) ? 0 : folder_bits(name, size);
	if (gb_include_folder_number(name + start, size - start) >= 0)
		out[1] = folder_bits(name, start - (start > 0));
}

bool gb_path_may_unshelter(const gb_resolver *resolver, uint32_t path)
{
	return resolver->index->paths.items[path].entry.kind != GB_ENTRY_FILE ||
	       matters_anywhere(resolver, path) ||
	       gb_namesake_may_win(gb_index_name(resolver->index, path), &resolver->above_shelters);
}

bool gb_folder_may_be_searched(const gb_resolver *resolver, const char *folder)
{
	const gb_strings *common = &resolver->options->include_path;
	const char *name = gb_path_basename(folder);

	for (size_t i = 0; i < common->count; i++)
		if (gb_path_is_within(common->items[i], folder))
			return true;
	return gb_include_folder_number(name, strlen(name)) >= 0;
}
