/*
 * A few names that a reader would recognize for each breakage. Those of a standard header come
 * from a table. Those of the project's are the ones that most of its includers mention.
 */
#include "commands/notes/public_names.h"

#include "util/path.h"

#include <ctype.h>
#include <string.h>

enum {
	NAMES_WANTED = 3,
	INCLUDERS_READ = 12,
	HEADERS_TRIED = 4
};

typedef struct candidate {
	const char *name;
	uint32_t score;
	uint32_t last_includer; /* 1 + the last that mentioned it */
} candidate;

typedef struct chooser {
	gb_notes *notes;
	gb_release_pair *releases;
	gb_notes_readers *readers;
	gb_ids names;
	gb_strings spellings;
	GB_ARRAY(candidate) candidates;
	gb_id_map by_last_part;
} chooser;

/* StrCat is named like str_cat.h. */
static bool is_named_like(const char *name, const char *path)
{
	for (const char *stem = gb_path_basename(path);; name++, stem++) {
		name += strspn(name, "_");
		stem += strspn(stem, "_-");
		if (*name == '\0' || tolower((unsigned char)*name) != tolower((unsigned char)*stem))
			return *name == '\0' && (*stem == '.' || *stem == '\0');
	}
}

static int compare_candidates(const void *left, const void *right)
{
	const candidate *a = left;
	const candidate *b = right;

	return a->score != b->score ? GB_COMPARE(b->score, a->score) : strcmp(a->name, b->name);
}

static int count_mentions(chooser *self, uint32_t includer, gb_error *err)
{
	const gb_names *names;

	GB_TRY(
	    gb_public_names_raw(&names, &self->readers->names, &self->releases->before, includer, err));
	for (uint32_t i = 0; i < names->mention_count; i++) {
		const char *word = gb_unqualified(names->mentions[i].name);
		const uint32_t id = gb_id_map_get(&self->by_last_part, word, strlen(word));

		if (id == GB_NONE || (names->mentions[i].flags & GB_MENTION_MEMBER) != 0 ||
		    self->candidates.items[id].last_includer == includer + 1)
			continue;
		self->candidates.items[id].last_includer = includer + 1;
		self->candidates.items[id].score += 2;
	}
	return GB_OK;
}

static int list_candidates(chooser *self, const char *header)
{
	const gb_public_names *names = &self->readers->names;

	self->candidates.count = 0;
	gb_id_map_release(&self->by_last_part);
	for (uint32_t i = 0; i < self->names.count; i++) {
		const char *name = gb_table_key(&names->spellings, self->names.items[i]);
		const char *word = gb_unqualified(name);
		const uint32_t score = is_named_like(word, header)                   ? 4 * INCLUDERS_READ
		                       : names->is_macro.items[self->names.items[i]] ? 0
		                                                                     : 3;

		GB_TRY(GB_PUSH(&self->candidates, (candidate){name, score, 0}));
		GB_TRY(gb_id_map_put(&self->by_last_part, word, strlen(word), i));
	}
	return GB_OK;
}

static int choose_of_project(chooser *self, const char *header, gb_error *err)
{
	gb_release_side *before = &self->releases->before;
	const gb_graph *graph = before->graph;
	const uint32_t at_path = gb_graph_find(graph, header);
	const uint32_t node =
	    at_path != GB_NONE
	        ? at_path
	        : self->releases->after.twin[gb_graph_find(before->other->graph, header)];
	const uint32_t count = gb_side_includers(before, node);
	const uint32_t read = GB_MIN(count, INCLUDERS_READ);
	const gb_file_names *declared;

	self->names.count = 0;
	GB_TRY(gb_public_names_of(&declared, &self->readers->names, before, node, err));
	GB_TRY(gb_file_names_list(&self->names, declared));
	GB_TRY(gb_public_names_drop_provided(&self->names, &self->readers->names,
	                                     &self->releases->after, &self->readers->now.maybe, err));
	GB_TRY(list_candidates(self, header));
	for (uint64_t i = 0; i < read && self->names.count > 1; i++)
		GB_TRY(count_mentions(
		    self,
		    graph->edges.items[graph->in_edges[graph->in_start[node] + i * count / read]].from,
		    err));
	GB_SORT(&self->candidates, compare_candidates);
	for (size_t i = 0; i < GB_MIN(self->candidates.count, NAMES_WANTED); i++)
		GB_TRY(GB_PUSH(&self->spellings, self->candidates.items[i].name));
	return GB_OK;
}

/* Whether a standard header that is still provided, or still arrives, has the name too. */
static int is_still_declared(bool *out, chooser *self, const char *name)
{
	const gb_standard_names *standard = &self->readers->standard;
	const gb_ids *headers =
	    &standard->names.items[gb_standard_name_find(standard, name, false)].headers;
	gb_header_provision *now = &self->readers->now;

	*out = false;
	for (size_t i = 0; i < headers->count && !*out; i++) {
		const char *header = gb_table_key(&standard->header_names, headers->items[i]);
		const uint32_t node = gb_graph_find(now->side->graph, header);

		*out = node != GB_NONE && gb_reach_has(&now->maybe, node);
		if (!*out)
			GB_TRY(gb_header_provision_brings(out, now, standard, header));
	}
	return GB_OK;
}

static int choose_of_standard(chooser *self, const char *header)
{
	const uint32_t id = gb_table_find_string(&self->readers->standard.header_names, header);
	size_t kept = self->spellings.count;

	if (id != GB_NONE)
		GB_TRY(gb_well_known_names(&self->spellings, &self->readers->standard, id));
	for (size_t i = kept; i < self->spellings.count; i++) {
		bool is_declared;

		GB_TRY(is_still_declared(&is_declared, self, self->spellings.items[i]));
		if (!is_declared)
			self->spellings.items[kept++] = self->spellings.items[i];
	}
	self->spellings.count = kept;
	return GB_OK;
}

static int choose(chooser *self, gb_breakage *breakage, gb_error *err)
{
	const gb_strings *lost = &breakage->lost;

	self->spellings.count = 0;
	GB_TRY(gb_header_provision_run(
	    &self->readers->now, gb_graph_find(self->releases->after.graph, breakage->headers.items[0]),
	    err));
	for (size_t i = 0; i < GB_MIN(lost->count, HEADERS_TRIED) && self->spellings.count == 0; i++)
		GB_TRY(lost->items[i][0] == '<' ? choose_of_standard(self, lost->items[i])
		                                : choose_of_project(self, lost->items[i], err));
	for (size_t i = 0; i < GB_MIN(self->spellings.count, NAMES_WANTED); i++) {
		const char *name = gb_arena_strdup(&self->notes->strings, self->spellings.items[i]);

		GB_TRY(GB_ALLOCATED(name));
		GB_TRY(GB_PUSH(&breakage->names, name));
	}
	return GB_OK;
}

int gb_notes_find_known_names(gb_notes *notes, gb_release_pair *releases, gb_notes_readers *readers,
                              gb_error *err)
{
	chooser self = {.notes = notes, .releases = releases, .readers = readers};
	int rc = GB_OK;

	for (size_t i = 0; i < notes->breakages.count; i++)
		if (notes->breakages.items[i].kind == GB_LOSS_CERTAIN)
			GB_STEP(choose(&self, &notes->breakages.items[i], err));
done:
	GB_RELEASE(&self.names);
	GB_RELEASE(&self.spellings);
	GB_RELEASE(&self.candidates);
	gb_id_map_release(&self.by_last_part);
	return rc;
}
