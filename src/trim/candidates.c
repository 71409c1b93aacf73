#include "trim/candidates.h"

#include "source/language.h"
#include "source/macro_kinds.h"
#include "source/resolve/namesakes.h"
#include "util/path.h"

#include <string.h>
#include <strings.h>

enum {
	/* A header with declarations is an umbrella if it leaves so many, and two in three, unused. */
	UMBRELLA_OWN_HEADERS = 5,
	UMBRELLA_INCLUDES = 8,
	MARKED_UMBRELLA_HEADERS = 3 /* will do if its name, place or use speaks for it */
};

static bool is_own_name(const gb_need *need, uint32_t file)
{
	return need->origin == file && need->kind <= GB_NEED_STANDARD &&
	       (need->flags & GB_NEED_UNNAMED) == 0;
}

/* A header that merely has the name too, as <stdio.h> has size_t, is not used by it. */
static bool is_home_of(const gb_trim_project *project, uint32_t header, const gb_need *need)
{
	const uint32_t standard = project->files[header].standard;
	uint32_t home;

	if (need->standard == GB_NONE || need->provider != GB_NONE)
		return need->provider == header;
	home = project->standard.names.items[need->standard].headers.items[0];
	return standard != GB_NONE &&
	       (home == standard || project->standard.headers.items[home].twin == standard ||
	        ((need->flags & GB_NEED_DECLARED) != 0 &&
	         strcmp(gb_trim_name(project, header), "<iosfwd>") == 0));
}

static bool names_something_of(const gb_trim_project *project, const gb_file_needs *needs,
                               uint32_t file, uint32_t header)
{
	for (size_t i = 0; i < needs->met.count; i++)
		if (is_own_name(&needs->met.items[i], file) &&
		    is_home_of(project, header, &needs->met.items[i]))
			return true;
	return false;
}

static size_t stem_size(const char *path)
{
	return strcspn(gb_path_basename(path), ".");
}

static bool is_named_like_umbrella(const char *path)
{
	const char *name = gb_path_basename(path);
	const size_t size = stem_size(path);

	return gb_list_fits(
	           "all.* *_all.* pch.* *_pch.* [sS]td[aA]fx.* [pP]recomp* common.* includes.*",
	           name) ||
	       ((size_t)(name - path) > size && strncasecmp(name - size - 1, name, size) == 0 &&
	        (name - size - 1 == path || name[-(ptrdiff_t)size - 2] == '/'));
}

/* 0 for nothing but switches and forward declarations, 1 with macros, 2 with more. */
static int own_content(const gb_trim_file *file)
{
	size_t macros = 0;
	size_t switches = file->preamble.guard != NULL;

	for (uint32_t i = 0; i < file->names->declaration_count; i++) {
		const gb_declaration *one = &file->names->declarations[i];
		const bool is_forward = (one->kind == GB_DECLARED_CLASS || one->kind == GB_DECLARED_ENUM) &&
		                        (one->flags & GB_DECLARED_DEFINITION) == 0;

		macros += one->kind == GB_DECLARED_MACRO;
		if (!is_forward && one->kind != GB_DECLARED_MACRO && one->kind != GB_DECLARED_NAMESPACE &&
		    one->kind != GB_DECLARED_USING_NAMESPACE)
			return 2;
	}
	for (const char *const *name = file->preamble.switches; name != NULL && *name != NULL; name++)
		switches++;
	return macros > switches;
}

/* Whether a file includes the header only for what that includes. */
static int is_used_as_umbrella(gb_trim_candidates *self, uint32_t node)
{
	const gb_trim_project *project = self->symbols->project;
	const gb_trim_file *file = &project->files[node];
	const char *path = gb_trim_name(project, node);

	if (gb_list_fits("*[fF]wd.*", path) ||
	    (gb_list_fits("include/*", path) && gb_path_directory_size(path) <= strlen("include/")))
		return true;
	for (size_t i = 0; i < file->includers.count; i++) {
		const uint32_t user = file->includers.items[i];
		const gb_file_needs *needs;

		GB_TRY(gb_needs_of(&needs, self->needs, user));
		self->needs_all_files |= needs->is_incomplete;
		for (size_t j = 0; j < file->edges.count && !names_something_of(project, needs, user, node);
		     j++) {
			const uint32_t header = file->edges.items[j].to;
			const gb_trim_edge *own = gb_trim_find_edge(project, user, header);

			if (!project->files[header].is_outside && (own == NULL || own->is_added) &&
			    names_something_of(project, needs, user, header))
				return true;
		}
	}
	return false;
}

/* A source that includes other sources sets the scene for them all. */
static bool gathers_units(const gb_trim_project *project, const gb_trim_file *file)
{
	size_t count = 0;

	for (size_t i = 0; i < file->edges.count; i++) {
		const gb_file_type *type = gb_file_type_of(gb_trim_name(project, file->edges.items[i].to));

		count += type != NULL && type->unit;
	}
	return count > 1;
}

static int is_umbrella(gb_trim_candidates *self, uint32_t node)
{
	const gb_trim_project *project = self->symbols->project;
	const gb_trim_file *file = &project->files[node];
	const gb_file_needs *needs;
	size_t all[2] = {0}; /* by whether they are outside */
	size_t unused[2] = {0};
	int found;

	GB_TRY(GB_RESIZE(&self->umbrellas, gb_graph_size(project->graph)));
	if (file->is_outside || gb_graph_has_flag(project->graph, node, GB_NODE_UNIT) ||
	    self->umbrellas.items[node] != 0)
		return self->umbrellas.items[node] > 0;
	GB_TRY(gb_needs_of(&needs, self->needs, node));
	self->needs_all_files |= needs->is_incomplete;
	for (size_t i = 0; i < file->edges.count; i++) {
		const gb_trim_edge *edge = &file->edges.items[i];
		const bool is_outside = project->files[edge->to].is_outside;

		all[is_outside] += !edge->is_added;
		unused[is_outside] +=
		    !edge->is_added && !names_something_of(project, needs, node, edge->to);
	}
	found = unused[0] + unused[1] >
	            (own_content(file) == 0 ? 0U
	             : own_content(file) == 1 || is_named_like_umbrella(gb_trim_name(project, node))
	                 ? 1U
	                 : SIZE_MAX) ||
	        (unused[0] >= UMBRELLA_OWN_HEADERS && unused[0] * 3 >= all[0] * 2) ||
	        (unused[0] + unused[1] >= UMBRELLA_INCLUDES &&
	         (unused[0] + unused[1]) * 3 >= (all[0] + all[1]) * 2);
	if (found == 0 && unused[0] >= MARKED_UMBRELLA_HEADERS && unused[0] * 3 >= all[0] * 2)
		GB_TRY(found = is_used_as_umbrella(self, node));
	self->umbrellas.items[node] = found > 0 ? 1 : -1;
	return found;
}

/* What an umbrella leads to, and what a header exports, is used through it. */
static int is_used_through(gb_trim_candidates *self, const gb_file_needs *needs, uint32_t file,
                           uint32_t header)
{
	const gb_trim_project *project = self->symbols->project;
	const gb_trim_file *included = &project->files[header];
	int umbrella;

	GB_TRY(umbrella = is_umbrella(self, header));
	for (size_t i = 0; i < included->edges.count; i++) {
		const gb_trim_edge *edge = &included->edges.items[i];

		if (((edge->include != NULL && edge->include->is_kept) ||
		     (project->files[edge->to].preamble.flags & GB_PREAMBLE_PRIVATE) != 0) &&
		    names_something_of(project, needs, file, edge->to))
			return true;
	}
	if (umbrella == 0)
		return false;
	GB_TRY(gb_reading_find(&self->reading, project,
	                       (gb_reading_query){.file = header, .is_original = true}));
	for (size_t i = 0; i < needs->met.count; i++) {
		const gb_need *need = &needs->met.items[i];

		if (is_own_name(need, file) && need->provider != GB_NONE &&
		    gb_reading_line(&self->reading, need->provider) != GB_NONE)
			return true;
	}
	for (size_t i = 0; i < included->edges.count; i++)
		if (names_something_of(project, needs, file, included->edges.items[i].to))
			return true;
	return false;
}

/* x.h is the header of x.c, and also of x_test.c and x-inl.h. */
static bool is_own_header(const char *source, const char *header)
{
	const char *name = gb_path_basename(source);
	const size_t size = stem_size(header);

	return header[0] != '<' && strncasecmp(name, gb_path_basename(header), size) == 0 &&
	       gb_list_fits(".* [-_]inl.* [-_]impl.* [-_]test.* _unittest.* Test.* Tests.*",
	                    name + size);
}

static bool is_repeated(const gb_trim_project *project, const gb_trim_file *file,
                        const gb_trim_edge *edge)
{
	for (uint32_t i = 0; i < file->preamble.include_count; i++) {
		const gb_include_line *other = &file->preamble.includes[i];
		bool has_edge = false;

		for (size_t j = 0; j < file->edges.count; j++)
			has_edge |= file->edges.items[j].include == other && !file->edges.items[j].is_added;
		if (other != edge->include &&
		    (strcmp(other->spelling, edge->include->spelling) == 0 ||
		     (!has_edge && strcmp(gb_path_basename(other->spelling),
		                          gb_path_basename(gb_trim_name(project, edge->to))) == 0)))
			return true;
	}
	return false;
}

static bool is_guessed(const gb_trim_file *file, const gb_trim_edge *edge)
{
	for (size_t i = 0; i < file->edges.count; i++)
		if (file->edges.items[i].line == edge->line &&
		    (file->edges.items[i].flags & GB_EDGE_GUESSED) != 0)
			return true;
	return false;
}

/* The one outside header of a file that has names from nowhere is plainly used. */
static bool is_only_explanation(const gb_trim_project *project, const gb_file_needs *needs,
                                uint32_t file, uint32_t header)
{
	bool found = false;

	for (size_t i = 0; i < needs->met.count; i++) {
		const gb_need *need = &needs->met.items[i];

		if (need->kind != GB_NEED_OUTSIDE || need->origin != file ||
		    !gb_trim_is_foreign(&project->files[need->provider]) ||
		    gb_trim_find_edge(project, file, need->provider) == NULL)
			continue;
		if (need->provider != header)
			return false;
		found = true;
	}
	return found;
}

/* Whether a header ends in one that builds on it, as x.h does in the bodies of its templates. */
static int is_continued_by(gb_trim_candidates *self, uint32_t from, const gb_trim_edge *edge)
{
	const gb_file_needs *needs;

	if (!edge->include->is_after_code || self->symbols->project->files[from].includers.count == 0)
		return false;
	GB_TRY(gb_needs_of(&needs, self->needs, edge->to));
	for (size_t i = 0; i < needs->open.count; i++) {
		const uint32_t id = needs->open.items[i].symbol;
		const gb_symbol *symbol = id != GB_NONE ? &self->symbols->symbols.items[id] : NULL;

		for (size_t j = 0; symbol != NULL && j < symbol->provisions.count; j++)
			if (symbol->provisions.items[j].file == from &&
			    symbol->provisions.items[j].role == GB_PROVIDES_NAME)
				return true;
	}
	return false;
}

static gb_trim_doubt doubt_by_itself(uint32_t *about, const gb_symbols *symbols, uint32_t from,
                                     const gb_trim_edge *edge)
{
	const gb_trim_project *project = symbols->project;
	const gb_trim_file *file = &project->files[from];
	const gb_trim_file *header = &project->files[edge->to];
	const gb_file_type *type = gb_file_type_of(gb_trim_name(project, from));
	const bool is_unit = type != NULL && type->unit;

	*about = edge->to;
	if (edge->include->is_kept || (header->preamble.flags & GB_PREAMBLE_ALWAYS_KEPT) != 0)
		return GB_TRIM_MARKED;
	if (edge->include->is_asked_for)
		return GB_TRIM_COMMENTED;
	if (is_guessed(file, edge))
		return GB_TRIM_GUESSED;
	if (gb_trim_is_foreign(header))
		return GB_TRIM_OUTSIDE;
	if (is_own_header(gb_trim_name(project, from), gb_trim_name(project, edge->to)))
		return GB_TRIM_OWN_HEADER;
	if (!header->is_outside && !gb_stands_alone(symbols, edge->to))
		return GB_TRIM_FRAGMENT;
	/* Each reading of it looks at NDEBUG anew. */
	if (edge->include->is_wrapped &&
	    gb_list_fits("<assert.h> <cassert>", gb_trim_name(project, edge->to)))
		return GB_TRIM_WRAPPED;
	if (gb_list_fits("<version> <ciso646> <iso646.h>", gb_trim_name(project, edge->to)))
		return GB_TRIM_EFFECT;
	if (gb_trim_in_one_cycle(project, from, edge->to))
		return GB_TRIM_CYCLE;
	if (is_repeated(project, file, edge))
		return GB_TRIM_REPEATED;
	*about = from;
	if (gathers_units(project, file))
		return GB_TRIM_UMBRELLA;
	if (gb_vendored_project_size(gb_trim_name(project, from)) > 0 ||
	    gb_list_fits("*[a-z]-[0-9]*.[0-9]*/* */bundled/*", gb_trim_name(project, from)))
		return GB_TRIM_VENDORED;
	if ((file->preamble.flags & GB_PREAMBLE_ODD_LINES) != 0)
		return GB_TRIM_UNPATCHABLE;
	if (type != NULL && type->language != GB_LANGUAGE_C && type->language != GB_LANGUAGE_CXX)
		return GB_TRIM_UNREAD;
	return file->is_nested || (!is_unit && !gb_is_header_node(project->graph, from))
	           ? GB_TRIM_FRAGMENT
	           : GB_TRIM_SURE;
}

/* Whether the files that include either end have no say in the doubt, nor in one before it. */
static bool is_lasting(gb_trim_doubt doubt)
{
	return doubt == GB_TRIM_MARKED || doubt == GB_TRIM_GUESSED || doubt == GB_TRIM_OUTSIDE ||
	       doubt == GB_TRIM_OWN_HEADER;
}

int gb_trim_candidates_examine(gb_trim_candidates *self, gb_removal *out, uint32_t from,
                               const gb_trim_edge *edge)
{
	const gb_trim_project *project = self->symbols->project;
	const unsigned special =
	    GB_INCLUDE_NEXT | GB_INCLUDE_COMPUTED | GB_INCLUDE_MODULE | GB_INCLUDE_EMBED;
	const gb_file_needs *needs;
	uint32_t about;
	int found;

	if (edge->is_added || !edge->is_weighed || edge->include == NULL ||
	    (edge->include->flags & special) != 0)
		return 0;
	GB_TRY(gb_needs_of(&needs, self->needs, from));
	if (names_something_of(project, needs, from, edge->to) ||
	    is_only_explanation(project, needs, from, edge->to))
		return 0;
	GB_TRY(found = is_used_through(self, needs, from, edge->to));
	if (found > 0)
		return 0;
	self->needs_all_files |= needs->is_incomplete;
	out->doubt = doubt_by_itself(&about, self->symbols, from, edge);
	GB_TRY(found = is_continued_by(self, from, edge));
	if (found > 0 && out->doubt == GB_TRIM_SURE) {
		out->doubt = GB_TRIM_FRAGMENT;
		about = edge->to;
	}
	GB_TRY(found = is_umbrella(self, from));
	self->needs_all_files |= found == 0 && !is_lasting(out->doubt);
	if (found > 0 && out->doubt != GB_TRIM_MARKED) {
		out->doubt = GB_TRIM_UMBRELLA;
		about = from;
	}
	out->doubt_file = out->doubt != GB_TRIM_SURE ? gb_trim_name(project, about) : NULL;
	return 1;
}

void gb_trim_candidates_release(gb_trim_candidates *self)
{
	gb_reading_release(&self->reading);
	GB_RELEASE(&self->umbrellas);
}
