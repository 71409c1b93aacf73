/*
 * Public names that left one header for another, which a default build of the first does not get.
 * A name has left when its file has no declaration of it any more, and has arrived where a file
 * gained one. So only the files that changed are read, until a name seems to have moved.
 */
#include "commands/notes/public_names.h"

#include "util/path.h"

#include <string.h>

typedef struct finder {
	gb_notes *notes;
	gb_release_side *before;
	gb_release_side *after;
	gb_notes_readers *readers;
	/* The public header that gained a declaration; under no signature, that gained in number. */
	gb_id_map arrivals;
	gb_ids names;
} finder;

/* Users include a path, whichever file has it. */
static uint32_t counterpart(const gb_release_side *side, uint32_t node)
{
	const uint32_t at_path = gb_graph_find(side->other->graph, gb_graph_name(side->graph, node));

	return at_path != GB_NONE ? at_path : side->twin[node];
}

static bool is_edited(const gb_release_side *side, uint32_t node)
{
	const uint32_t other = gb_side_ships(side, node) ? counterpart(side, node) : GB_NONE;

	return gb_side_ships(side, node) && !gb_graph_has_flag(side->graph, node, GB_NODE_UNIT) &&
	       (other == GB_NONE || !gb_oid_equal(&side->blobs[node], &side->other->blobs[other]));
}

/* The file itself, or the nearest public header that includes it; or GB_NONE. */
static uint32_t public_header_of(gb_release_side *side, uint32_t node)
{
	if (gb_side_is_public(side, node))
		return node;
	gb_reach_run(&side->reach, &node, 1, GB_BACKWARD);
	for (uint32_t i = 0; i < side->reach.count; i++)
		if (gb_side_is_public(side, side->reach.nodes[i]))
			return side->reach.nodes[i];
	return GB_NONE;
}

static int read_both(const gb_file_names *out[static 2], finder *self, gb_release_side *side,
                     uint32_t node, gb_error *err)
{
	static const gb_file_names none = {0};
	const uint32_t other = counterpart(side, node);

	out[1] = &none;
	GB_TRY(gb_public_names_of(&out[0], &self->readers->names, side, node, err));
	return other == GB_NONE
	           ? GB_OK
	           : gb_public_names_of(&out[1], &self->readers->names,
	                                side->is_old ? self->after : self->before, other, err);
}

/* Of two headers, the more included one is taken. */
static int note_arrival(finder *self, gb_public_declaration key, uint32_t header)
{
	uint32_t id;

	GB_TRY(gb_table_add(&id, &self->arrivals.keys, &key, sizeof key));
	if (id == self->arrivals.values.count)
		return GB_PUSH(&self->arrivals.values, header);
	if (gb_side_includers(self->after, header) >
	    gb_side_includers(self->after, self->arrivals.values.items[id]))
		self->arrivals.values.items[id] = header;
	return GB_OK;
}

static bool has_declaration(const gb_file_names *file, gb_public_declaration wanted)
{
	const gb_public_declaration *items = file->declarations.items;
	size_t at;

	GB_BISECT(at, file->declarations.count,
	          items[at].name != wanted.name ? items[at].name < wanted.name
	                                        : items[at].signature < wanted.signature);
	return at < file->declarations.count && items[at].name == wanted.name &&
	       items[at].signature == wanted.signature;
}

static int note_arrivals(finder *self, uint32_t node, gb_error *err)
{
	const gb_file_names *files[2];
	uint32_t header = GB_NONE;

	GB_TRY(read_both(files, self, self->after, node, err));
	for (size_t i = 0; i < files[0]->declarations.count; i++) {
		const gb_public_declaration item = files[0]->declarations.items[i];

		if (has_declaration(files[1], item))
			continue;
		header = header != GB_NONE ? header : public_header_of(self->after, node);
		if (header == GB_NONE)
			break;
		GB_TRY(note_arrival(self, item, header));
		if (gb_file_names_count(files[0], item.name) > gb_file_names_count(files[1], item.name))
			GB_TRY(note_arrival(self, (gb_public_declaration){item.name, GB_NONE}, header));
	}
	return GB_OK;
}

/* The header that got one of the file's declarations of the name, or else some other; or GB_NONE.
 */
static uint32_t destination_of(const finder *self, const gb_file_names *file, uint32_t name)
{
	const gb_public_declaration *items = file->declarations.items;
	uint32_t found = GB_NONE;
	size_t at;

	GB_BISECT(at, file->declarations.count, items[at].name < name);
	for (; at < file->declarations.count && items[at].name == name && found == GB_NONE; at++)
		found = gb_id_map_get(&self->arrivals, (const char *)&items[at], sizeof *items);
	return found != GB_NONE ? found
	                        : gb_id_map_get(&self->arrivals,
	                                        (const char *)&(gb_public_declaration){name, GB_NONE},
	                                        sizeof *items);
}

/* Where a file could not be read in full, any mention of the name may be its declaration. */
static bool may_declare(const gb_names *names, const char *name)
{
	for (uint32_t i = 0; names->is_partial && i < names->mention_count; i++)
		if ((names->mentions[i].flags & GB_MENTION_MEMBER) == 0 &&
		    strcmp(names->mentions[i].name, gb_unqualified(name)) == 0)
			return true;
	return names->is_partial && names->declaration_count == 0;
}

/* Sets `self->names` to those that left the file and arrived somewhere. */
static int list_departures(const gb_file_names **file, finder *self, uint32_t node, gb_error *err)
{
	gb_public_names *names = &self->readers->names;
	const uint32_t now = counterpart(self->before, node);
	const gb_names *raw = &(gb_names){0};
	const gb_file_names *files[2];
	size_t kept = 0;

	self->names.count = 0;
	GB_TRY(read_both(files, self, self->before, node, err));
	*file = files[0];
	if (now != GB_NONE)
		GB_TRY(gb_public_names_raw(&raw, names, self->after, now, err));
	GB_TRY(gb_file_names_list(&self->names, *file));
	for (size_t i = 0; i < self->names.count; i++) {
		const uint32_t name = self->names.items[i];

		if (gb_file_names_count(files[1], name) == 0 &&
		    destination_of(self, *file, name) != GB_NONE &&
		    !may_declare(raw, gb_table_key(&names->spellings, name)))
			self->names.items[kept++] = name;
	}
	self->names.count = kept;
	return GB_OK;
}

/* A macro that each board's or platform's header sets for itself has no one place. */
static int drop_settings(finder *self, uint32_t node, gb_error *err)
{
	gb_public_names *names = &self->readers->names;
	const gb_graph *graph = self->before->graph;
	const char *path = gb_graph_name(graph, node);
	const size_t folder = (size_t)(gb_path_basename(path) - path);
	bool has_macro = false;

	for (size_t i = 0; i < self->names.count; i++)
		has_macro |= names->is_macro.items[self->names.items[i]];
	for (uint32_t other = 0; has_macro && self->names.count > 0 && other < gb_graph_size(graph);
	     other++) {
		const char *name = gb_graph_name(graph, other);
		const gb_file_names *file;
		size_t kept = 0;

		if (other == node || !gb_side_is_public(self->before, other) ||
		    strncmp(name, path, folder) != 0 || strchr(name + folder, '/') != NULL)
			continue;
		GB_TRY(gb_public_names_of(&file, names, self->before, other, err));
		for (size_t i = 0; i < self->names.count; i++)
			if (!names->is_macro.items[self->names.items[i]] ||
			    gb_file_names_count(file, self->names.items[i]) == 0)
				self->names.items[kept++] = self->names.items[i];
		self->names.count = kept;
	}
	return GB_OK;
}

static int note_departures(finder *self, uint32_t node, gb_error *err)
{
	gb_public_names *names = &self->readers->names;
	const gb_file_names *file;
	uint32_t header;
	uint32_t now;

	GB_TRY(list_departures(&file, self, node, err));
	header = self->names.count > 0 ? public_header_of(self->before, node) : GB_NONE;
	if (header == GB_NONE)
		return GB_OK;
	now = counterpart(self->before, header);
	if (now != GB_NONE) {
		GB_TRY(gb_header_provision_run(&self->readers->now, now, err));
		GB_TRY(gb_public_names_drop_provided(&self->names, names, self->after,
		                                     &self->readers->now.maybe, err));
	}
	GB_TRY(drop_settings(self, node, err));
	for (size_t i = 0; i < self->names.count; i++) {
		const uint32_t name = self->names.items[i];
		const uint32_t to = destination_of(self, file, name);
		gb_moved_name moved = {.from = gb_graph_name(self->before->graph, header),
		                       .to = gb_graph_name(self->after->graph, to),
		                       .includers = gb_side_includers(self->before, header),
		                       .is_macro = names->is_macro.items[name]};

		if (to == now)
			continue;
		GB_TRY(GB_ALLOCATED(moved.name = gb_arena_strdup(&self->notes->strings,
		                                                 gb_table_key(&names->spellings, name))));
		GB_TRY(GB_PUSH(&self->notes->moved_names, moved));
	}
	return GB_OK;
}

static int compare_moved_names(const void *left, const void *right)
{
	const gb_moved_name *a = left;
	const gb_moved_name *b = right;
	int order = GB_COMPARE(b->includers, a->includers);

	order = order != 0 ? order : strcmp(a->from, b->from);
	order = order != 0 ? order : strcmp(a->to, b->to);
	order = order != 0 ? order : GB_COMPARE(a->is_macro, b->is_macro);
	order = order != 0 ? order : GB_COMPARE(strlen(a->name), strlen(b->name));
	return order != 0 ? order : strcmp(a->name, b->name);
}

/* Two internal files of one header may both have declared a name. */
static void sort_and_drop_repeats(gb_notes *notes)
{
	gb_moved_name *items = notes->moved_names.items;
	size_t kept = 0;

	GB_SORT(&notes->moved_names, compare_moved_names);
	for (size_t i = 0; i < notes->moved_names.count; i++)
		if (kept == 0 || compare_moved_names(&items[kept - 1], &items[i]) != 0)
			items[kept++] = items[i];
	notes->moved_names.count = kept;
}

static int find(finder *self, gb_error *err)
{
	gb_release_side *sides[] = {self->after, self->before};

	for (size_t i = 0; i < 2; i++)
		for (uint32_t node = 0; node < gb_graph_size(sides[i]->graph); node++)
			if (is_edited(sides[i], node))
				GB_TRY(gb_public_names_announce(&self->readers->names, sides[i], node));
	GB_TRY(gb_name_store_read_ahead(self->readers->names.store, err));
	for (size_t i = 0; i < 2; i++)
		for (uint32_t node = 0; node < gb_graph_size(sides[i]->graph); node++)
			if (is_edited(sides[i], node))
				GB_TRY((sides[i]->is_old ? note_departures : note_arrivals)(self, node, err));
	sort_and_drop_repeats(self->notes);
	return GB_OK;
}

int gb_notes_find_moved_names(gb_notes *notes, gb_release_pair *releases, gb_notes_readers *readers,
                              gb_error *err)
{
	finder self = {
	    .notes = notes, .before = &releases->before, .after = &releases->after, .readers = readers};
	const int rc = find(&self, err);

	gb_id_map_release(&self.arrivals);
	GB_RELEASE(&self.names);
	return rc;
}
