#include "source/live_graph/build_files.h"

#include "source/database.h"
#include "util/path.h"
#include "util/text.h"

/* Where a spelling leads from one folder. */
typedef struct gb_build_place {
	const char *path;    /* in the repository, whether or not a revision has it; or NULL */
	const char *folder;  /* real, and set if the file is not in it but linked from it */
	gb_build_file *file; /* or NULL */
	bool is_plain;       /* `path` is in a repository folder under the spelling's name */
} place;

static const gb_build_folder *build_of(const gb_build_files *self)
{
	return gb_database_build_folder(self->live->options->database);
}

static int find_file(gb_build_file **out, gb_build_files *self, const char *real)
{
	uint32_t id;

	GB_TRY(gb_table_add_string(&id, &self->reals, real));
	if (id == self->files.count) {
		GB_TRY(GB_ALLOCATED(*out = gb_arena_alloc(&self->arena, 1, sizeof **out)));
		(*out)->real = gb_table_key(&self->reals, id);
		(*out)->is_wrapper = gb_starts_with(gb_path_basename(real), "cmake_pch");
		GB_TRY(GB_ALLOCATED((*out)->folder =
		                        gb_arena_copy(&self->arena, real, gb_path_directory_size(real))));
		GB_TRY(GB_PUSH(&self->files, *out));
	}
	*out = self->files.items[id];
	return GB_OK;
}

int gb_build_files_load(gb_build_file **out, gb_build_files *self, const char *real)
{
	static const gb_scan empty;
	const gb_scan *scan = &empty;
	gb_error ignored;
	int rc;

	GB_TRY(find_file(out, self, real));
	if ((*out)->scan != NULL)
		return GB_OK;
	GB_TRY(rc = gb_build_file_read(&self->text, real));
	rc = rc == 0 ? GB_ENOTFOUND
	             : gb_scan_bytes(&scan, &self->scanner, gb_buf_text(&self->text), self->text.size,
	                             (gb_scan_options){.everything = true}, &ignored);
	if (rc == GB_ENOMEM)
		return rc;
	(*out)->is_unreadable = rc < 0 || scan->obstacle != 0;
	(*out)->scan = rc < 0 ? &empty : gb_arena_copy(&self->arena, scan, self->scanner.record.size);
	return GB_ALLOCATED((*out)->scan);
}

static int explore(place *out, gb_build_files *self, const char *folder, const char *spelling)
{
	const gb_build_folder *build = build_of(self);
	const char *inner =
	    gb_arena_copy(&self->arena, spelling, (size_t)(gb_path_basename(spelling) - spelling));
	const char *real;

	GB_TRY(GB_ALLOCATED(inner));
	GB_TRY(gb_build_folder_follow(&self->text, build, folder, spelling));
	if (!gb_build_folder_covers(build, gb_buf_text(&self->text)))
		return GB_OK;
	GB_TRY(GB_ALLOCATED(real = gb_arena_strdup(&self->arena, gb_buf_text(&self->text))));
	out->path = gb_build_folder_repository_path(build, real);
	out->is_plain = gb_path_is_within(real, folder) && gb_ends_with(real, spelling);
	if (gb_build_folder_holds(build, real))
		GB_TRY(find_file(&out->file, self, real));
	GB_TRY(gb_build_folder_follow(&self->text, build, folder, inner));
	if (self->text.size == gb_path_directory_size(real) &&
	    gb_starts_with(real, gb_buf_text(&self->text)))
		return GB_OK;
	return GB_ALLOCATED(out->folder = gb_arena_strdup(&self->arena, gb_buf_text(&self->text)));
}

static int find_place(place *out, gb_build_files *self, const char *folder, const char *spelling)
{
	uint32_t id;

	gb_buf_truncate(&self->text, 0);
	gb_buf_add(&self->text, folder, strlen(folder) + 1);
	gb_buf_puts(&self->text, spelling);
	GB_TRY(gb_buf_status(&self->text));
	GB_TRY(gb_table_add(&id, &self->names, self->text.data, self->text.size));
	if (id == self->places.count) {
		*out = (place){0};
		GB_TRY(explore(out, self, folder, spelling));
		GB_TRY(GB_PUSH(&self->places, *out));
	}
	*out = self->places.items[id];
	return GB_OK;
}

/* For a spelling that the repository does not answer. */
static int make_external(gb_resolution *out, gb_build_files *self, const char *spelling)
{
	if (out->file == GB_NONE && out->node != GB_NONE && !out->ambiguous)
		return GB_OK;
	*out = (gb_resolution){.file = GB_NONE, .key = GB_NONE};
	gb_buf_truncate(&self->text, 0);
	gb_buf_printf(&self->text, "<%s>", spelling[0] == '/' ? gb_path_basename(spelling) : spelling);
	GB_TRY(gb_buf_status(&self->text));
	return gb_live_files_intern(&out->node, self->live, self->text.data);
}

/* Returns 1 if the revision has a file there. */
static int take_from_revision(gb_resolution *out, gb_build_files *self, const gb_include *include,
                              const place *at)
{
	static const char *const root[] = {""};
	static const gb_search_path from_root = {.directories = root, .count = 1};
	gb_index *index = &self->live->index;
	gb_path_target target;
	gb_resolution watched;

	if (!at->is_plain || self->is_off_path)
		GB_TRY(gb_live_files_resolve(
		    &watched, self->live,
		    &(gb_include){include->includer, at->path, GB_INCLUDE_ANGLED, &from_root}));
	GB_TRY(gb_index_locate(&target, index, at->path));
	if (target.file == GB_NONE)
		return 0;
	if (index->paths.items[target.file].excluded)
		GB_TRY(make_external(out, self, include->spelling));
	else
		*out = (gb_resolution){.node = target.file, .file = target.file, .key = GB_NONE};
	out->exists = true;
	return 1;
}

/* Returns 1 if the search ends in this folder. */
static int look_in(gb_found_include *out, gb_build_files *self, const gb_include *include,
                   const char *folder)
{
	gb_resolution found = out->resolution;
	place at;
	int rc = 0;

	GB_TRY(find_place(&at, self, folder, include->spelling));
	if (at.path != NULL && at.path[0] != '\0')
		GB_TRY(rc = take_from_revision(&found, self, include, &at));
	if (rc == 1 && found.file == include->includer && (include->flags & GB_INCLUDE_NEXT) != 0)
		return 0;
	if (rc == 0 && at.file == NULL)
		return 0;
	if (rc == 0)
		GB_TRY(make_external(&found, self, include->spelling));
	found.exists = true;
	*out = (gb_found_include){.resolution = found,
	                          .site = {rc == 0 ? at.file : NULL,
	                                   at.folder == NULL && rc == 0 ? at.file->folder : at.folder}};
	return 1;
}

/* Returns 1 if it is found from the includer's folder. */
static int look_beside(gb_found_include *out, gb_build_files *self, const gb_include *include)
{
	const gb_table *checkouts = &build_of(self)->checkouts;
	const char *includer = gb_live_file_name(self->live, include->includer);
	const size_t size =
	    (include->flags & GB_INCLUDE_FORCED) != 0 ? 0 : gb_path_directory_size(includer);
	gb_buf folder = {0};
	int rc = 0;

	if (gb_table_count(checkouts) == 0)
		return 0;
	gb_buf_printf(&folder, "%s%s%.*s", gb_table_key(checkouts, 0), size > 0 ? "/" : "", (int)size,
	              includer);
	GB_STEP(gb_buf_status(&folder));
	rc = look_in(out, self, include, gb_buf_text(&folder));
done:
	gb_buf_release(&folder);
	return rc;
}

/* #include_next goes on after the deepest search folder that holds the includer. */
static size_t first_folder(const gb_build_files *self, const gb_include *include,
                           const gb_search_path *search, gb_include_site site)
{
	const char *includer = gb_live_file_name(self->live, include->includer);
	size_t first = (include->flags & GB_INCLUDE_ANGLED) != 0 ? search->quote_count : 0;
	size_t deepest = 0;

	for (size_t i = 0; (include->flags & GB_INCLUDE_NEXT) != 0 && i < search->count; i++) {
		const char *real = search->directories[i];
		const char *path = gb_build_folder_repository_path(build_of(self), real);

		if (strlen(real) > deepest &&
		    (site.folder != NULL ? gb_path_is_within(site.folder, real)
		                         : path != NULL && gb_path_is_within(includer, path))) {
			deepest = strlen(real);
			first = i + 1;
		}
	}
	return first;
}

static int look_everywhere(gb_found_include *out, gb_build_files *self, const gb_include *include,
                           const gb_search_path *search, gb_include_site site)
{
	int rc = 0;

	self->is_off_path = site.folder != NULL;
	if (include->spelling[0] == '/') {
		GB_TRY(make_external(&out->resolution, self, include->spelling));
		return look_in(out, self, include, "");
	}
	if ((include->flags & (GB_INCLUDE_ANGLED | GB_INCLUDE_NEXT)) == 0)
		rc = site.folder != NULL ? look_in(out, self, include, site.folder)
		                         : look_beside(out, self, include);
	for (size_t i = first_folder(self, include, search, site); rc == 0 && i < search->count; i++)
		rc = look_in(out, self, include, search->directories[i]);
	return rc;
}

static bool seems_generated(const gb_include *include, const gb_resolution *resolution)
{
	const char *spelling = include->spelling;

	if ((include->flags & GB_INCLUDE_ANGLED) != 0 && !resolution->generated &&
	    strcasestr(gb_path_basename(spelling), "config") == NULL)
		return false;
	return !gb_is_system_header(spelling, strlen(spelling));
}

/* The plain resolver comes first. It names what is external, and watches the spelling. */
int gb_build_files_resolve(gb_found_include *out, gb_build_files *self, const gb_include *include,
                           gb_include_site site)
{
	gb_include asked = *include;
	const gb_search_path *on_disk;

	*out = (gb_found_include){0};
	if (asked.search != NULL && asked.search->standard != NULL &&
	    gb_is_standard_header(asked.spelling, strlen(asked.spelling)))
		asked.search = asked.search->standard;
	on_disk = asked.search != NULL ? asked.search->on_disk : NULL;
	asked.flags |= site.file != NULL ? GB_INCLUDE_ANGLED : 0U;
	/* No node is named after a folder of this machine. */
	if (((asked.flags & GB_INCLUDE_FORCED) != 0 || site.file != NULL) && asked.spelling[0] == '/')
		asked.spelling = gb_path_basename(asked.spelling);
	GB_TRY(gb_live_files_resolve(&out->resolution, self->live, &asked));
	out->seems_generated = include->search != NULL && out->resolution.file == GB_NONE &&
	                       seems_generated(include, &out->resolution);
	if (on_disk == NULL || out->resolution.node == GB_NONE ||
	    (include->flags & (GB_INCLUDE_MODULE | GB_INCLUDE_EMBED)) != 0)
		return GB_OK;
	return look_everywhere(out, self, include, on_disk, site);
}

void gb_build_files_release(gb_build_files *self)
{
	for (size_t i = 0; i < self->files.count; i++) {
		gb_program_release(&self->files.items[i]->program);
		GB_RELEASE(&self->files.items[i]->lent);
	}
	gb_table_release(&self->names);
	gb_table_release(&self->reals);
	GB_RELEASE(&self->places);
	GB_RELEASE(&self->files);
	gb_scanner_release(&self->scanner);
	gb_buf_release(&self->text);
	gb_arena_release(&self->arena);
}
