/*
 * For each need on a lost file, a file gets an include: of that file if it can stand alone and
 * every configuration read it, and else of the nearest such file on the route to it. A standard
 * name gets its own header whenever an outside header is lost, since any of those may have let it
 * through.
 */
#include "trim/mending.h"

#include "source/macro_kinds.h"
#include "source/resolve/namesakes.h"

#include <string.h>

static const gb_standard_header *standard_of(const gb_losses *self, uint32_t node)
{
	return &self->project->standard.headers.items[gb_losses_file(self, node)->standard];
}

/* Of <cstdio> and <stdio.h>, the one that suits the name, the file and the project's habit. */
static uint32_t spelled_for(const gb_losses *self, uint32_t header, uint32_t file,
                            const gb_need *need)
{
	const gb_standard_header *standard = standard_of(self, header);
	const uint32_t *in_start = self->project->graph->in_start;
	uint32_t twin;
	uint32_t of_c;
	uint32_t of_cxx;

	if (standard->twin == GB_NONE || strstr(need->name, "::") != NULL)
		return header;
	twin = self->project->standard_nodes.items[standard->twin];
	of_c = standard->origin == GB_HEADER_OF_CXX ? twin : header;
	of_cxx = of_c == twin ? header : twin;
	if (!self->symbols->files[file].is_cxx ||
	    in_start[of_cxx + 1] - in_start[of_cxx] < in_start[of_c + 1] - in_start[of_c])
		return of_c;
	for (size_t i = 0; i < self->project->standard.names.items[need->standard].headers.count; i++)
		if (self->project->standard.names.items[need->standard].headers.items[i] ==
		    gb_losses_file(self, of_cxx)->standard)
			return of_cxx;
	return of_c;
}

/* Whether every configuration of the file has the header, even one that does not use the name. */
static bool can_add_anywhere(const gb_losses *self, uint32_t header, uint32_t file,
                             const gb_need *need)
{
	const gb_standard_header *standard = standard_of(self, header);

	if (gb_losses_file(self, file)->is_nested)
		return false;
	if ((need->flags & (GB_NEED_POSSIBLE | GB_NEED_CONDITIONAL)) == 0)
		return true;
	if (standard->origin != GB_HEADER_OF_CXX)
		return standard->origin == GB_HEADER_OF_C && standard->year <= 1999;
	return self->symbols->files[file].is_cxx && standard->year <= 2011 &&
	       !gb_list_fits("<thread> <mutex> <future> <condition_variable>",
	                     gb_trim_name(self->project, header));
}

/* Whether an include that was added to the header of the need has met it since. */
static bool is_met_at_origin(const gb_losses *self, const gb_need *need)
{
	const gb_ids *headers = &self->project->standard.names.items[need->standard].headers;
	const gb_trim_file *origin = gb_losses_file(self, need->origin);

	for (size_t i = 0; i < origin->edges.count; i++) {
		const gb_trim_edge *edge = &origin->edges.items[i];

		if (!edge->is_added || !edge->is_firm ||
		    gb_losses_file(self, edge->to)->standard == GB_NONE)
			continue;
		if ((need->flags & GB_NEED_DECLARED) != 0 &&
		    strcmp(gb_trim_name(self->project, edge->to), "<iosfwd>") == 0)
			return true;
		for (size_t j = 0; j < headers->count; j++)
			if (headers->items[j] == gb_losses_file(self, edge->to)->standard)
				return true;
	}
	return false;
}

static uint32_t home_of(const gb_losses *self, const gb_need *need)
{
	if ((need->flags & GB_NEED_DECLARED) != 0)
		return gb_graph_find(self->project->graph, "<iosfwd>");
	return self->project->standard_nodes
	    .items[self->project->standard.names.items[need->standard].headers.items[0]];
}

/* Gives a header that is not self-contained the standard header that it lacks. False if it cannot.
 */
static int mend_origin(gb_losses *self, const gb_need *need)
{
	const uint32_t header = spelled_for(self, home_of(self, need), need->origin, need);

	if (!gb_is_ordinary_header(self, need->origin) ||
	    !can_add_anywhere(self, header, need->origin, need) ||
	    gb_vendored_project_size(gb_trim_name(self->project, need->origin)) > 0 ||
	    gb_trim_find_edge(self->project, need->origin, header) != NULL)
		return false;
	GB_TRY(gb_losses_add(self, need->origin, header, need, NULL, false));
	return true;
}

static bool is_met_in(const gb_losses *self, const gb_reading *reading, const gb_need *need,
                      uint32_t line)
{
	const gb_ids *headers = &self->project->standard.names.items[need->standard].headers;

	for (size_t i = 0; i < headers->count; i++)
		if (gb_reading_line(reading, self->project->standard_nodes.items[headers->items[i]]) < line)
			return true;
	return gb_reading_line(reading, home_of(self, need)) < line || is_met_at_origin(self, need);
}

/* A header that is now included directly no longer follows what T included before it. */
static int mend_standard_names_of(gb_losses *self, uint32_t header)
{
	const gb_file_needs *needs;

	GB_TRY(gb_needs_of(&needs, self->needs, header));
	for (size_t i = 0; i < needs->open.count; i++) {
		const gb_need *need = &needs->open.items[i];
		int mended;

		if (need->kind != GB_NEED_STANDARD || (need->flags & GB_NEED_MET_SOMEHOW) != 0 ||
		    is_met_at_origin(self, need))
			continue;
		GB_TRY(mended = mend_origin(self, need));
		if (mended == 0)
			gb_losses_doubt(self, GB_TRIM_RELIED_ON, need->origin, need->name);
	}
	return GB_OK;
}

static gb_trim_doubt doubt_of(const gb_need *need, uint32_t file)
{
	static const gb_trim_doubt doubts[] = {
	    [GB_NEED_NAMED] = GB_TRIM_CONDITIONAL,  [GB_NEED_STANDARD] = GB_TRIM_CONDITIONAL,
	    [GB_NEED_IMPLIED] = GB_TRIM_INCOMPLETE, [GB_NEED_OPERATOR] = GB_TRIM_OPERATOR,
	    [GB_NEED_PASTED] = GB_TRIM_PASTED,      [GB_NEED_OUTSIDE] = GB_TRIM_OUTSIDE,
	    [GB_NEED_TESTED] = GB_TRIM_TESTED};

	if ((need->flags & GB_NEED_RENAMED) != 0)
		return GB_TRIM_RELIED_ON;
	if ((need->flags & GB_NEED_UNNAMED) != 0)
		return need->origin_line == 0 ? GB_TRIM_PASTED : GB_TRIM_INCOMPLETE;
	return need->origin != file && need->kind <= GB_NEED_IMPLIED ? GB_TRIM_RELIED_ON
	                                                             : doubts[need->kind];
}

static void give_up(gb_losses *self, const gb_loss_place *at, const gb_need *need,
                    uint32_t provider)
{
	const gb_trim_doubt kind = doubt_of(need, at->file);

	if (at->file == self->from && kind == GB_TRIM_CONDITIONAL)
		self->is_used = true;
	gb_losses_doubt(self, kind,
	                kind == GB_TRIM_OUTSIDE || kind == GB_TRIM_OPERATOR ? provider : need->origin,
	                need->name);
}

/* Returns 1 if it added an include. */
static int mend_by_route(gb_losses *self, const gb_loss_place *at, const gb_need *need,
                         uint32_t provider)
{
	const bool is_doubtful =
	    need->kind == GB_NEED_TESTED || (need->flags & GB_NEED_PINNED) != 0 ||
	    (at->file == self->from && doubt_of(need, at->file) != GB_TRIM_CONDITIONAL);

	for (uint32_t header = provider;
	     at->is_firm && !is_doubtful && at->carrier.include != NULL && header != GB_NONE;
	     header = self->lost.previous.items[header]) {
		int can;

		self->relied_on.count = 0;
		GB_TRY(can = gb_losses_can_include(self, at, header, need));
		if (can == 0)
			continue;
		GB_TRY(gb_losses_add(self, at->file, header, need, &at->carrier,
		                     self->relied_on.count > 0 || !at->carrier.is_firm ||
		                         at->carrier.include->is_after_code));
		for (size_t i = 0; i < self->relied_on.count; i++)
			GB_TRY(gb_losses_pin(self, at->file, self->relied_on.items[i]));
		GB_TRY(mend_standard_names_of(self, header));
		return 1;
	}
	give_up(self, at, need, provider);
	return 0;
}

/* A lost header that has the name, or GB_NONE. */
static uint32_t find_lost_source(const gb_losses *self, const gb_need *need)
{
	const gb_ids *headers = &self->project->standard.names.items[need->standard].headers;

	for (size_t i = 0; i < headers->count; i++)
		if (gb_is_lost_at(self, self->project->standard_nodes.items[headers->items[i]], need->line))
			return self->project->standard_nodes.items[headers->items[i]];
	return gb_is_lost_at(self, home_of(self, need), need->line) ? home_of(self, need) : GB_NONE;
}

static bool may_have_let_through(const gb_losses *self, const gb_need *need)
{
	const gb_standard_header *home = standard_of(self, home_of(self, need));

	if ((need->flags & (GB_NEED_POSSIBLE | GB_NEED_MET_SOMEHOW)) != 0)
		return false;
	for (uint32_t i = 0; i < self->lost.count; i++) {
		const uint32_t lost = self->lost.nodes.items[i];

		if (gb_losses_file(self, lost)->is_outside && gb_is_lost_at(self, lost, need->line) &&
		    (home->origin != GB_HEADER_OF_CXX || gb_losses_file(self, lost)->standard == GB_NONE ||
		     standard_of(self, lost)->origin == GB_HEADER_OF_CXX))
			return true;
	}
	return false;
}

static int mend_standard(gb_losses *self, const gb_loss_place *at, const gb_need *need)
{
	const uint32_t source = find_lost_source(self, need);
	const bool is_own = need->origin == at->file;
	uint32_t header;
	int mended = 0;

	if (is_met_in(self, &self->firm, need, need->line) ||
	    (source == GB_NONE && !may_have_let_through(self, need)))
		return 0;
	if (at->file == self->from && source == self->to &&
	    (!is_own || (need->flags & GB_NEED_UNNAMED) != 0)) {
		give_up(self, at, need, source);
		return 0;
	}
	if (!is_own)
		GB_TRY(mended = mend_origin(self, need));
	if (mended > 0)
		return 1;
	header = spelled_for(self, home_of(self, need), at->file, need);
	if (source != GB_NONE && at->is_firm && !at->carrier.is_firm &&
	    self->firmly_brought.has.items[source])
		return mend_by_route(self, at, need, source);
	if (can_add_anywhere(self, header, at->file, need) &&
	    gb_trim_find_edge(self->project, at->file, header) == NULL) {
		GB_TRY(gb_losses_add(self, at->file, header, need, &at->carrier, false));
		return 1;
	}
	if (source != GB_NONE)
		return mend_by_route(self, at, need, source);
	gb_losses_doubt(self, is_own ? GB_TRIM_CONDITIONAL : GB_TRIM_RELIED_ON, need->origin,
	                need->name);
	return 0;
}

int gb_mend_need(gb_losses *self, const gb_loss_place *at, const gb_need *need)
{
	if (need->provider == GB_NONE)
		return mend_standard(self, at, need);
	if (!gb_is_lost_at(self, need->provider, need->line))
		return 0;
	gb_losses_check_route(self, need->provider);
	return mend_by_route(self, at, need, need->provider);
}
