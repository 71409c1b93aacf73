/*
 * A file G that reads the removed include F -> T does so through one of its own includes, the
 * *carrier*. G has *lost* what T leads to, but for the routes that pass a file which G surely reads
 * no later than the carrier. If it surely reads that file further down, the loss holds only up to
 * that line.
 *
 * For each need on a lost file, G gets an include: of that file if it can stand alone and every
 * configuration read it, and else of the nearest such file on the route to it. A standard name gets
 * its own header whenever an outside header is lost, since any of those may have let it through.
 *
 * Files are mended from F upwards, so what a header gains serves its includers. A file that loses
 * nothing ends the search there.
 */
#include "trim/losses.h"

#include "source/language.h"
#include "source/macro_kinds.h"
#include "source/resolve/namesakes.h"
#include "util/path.h"

#include <string.h>
#include <strings.h>

/* The file in hand, and its include through which the loss comes. */
typedef struct place {
	uint32_t file;
	gb_trim_edge carrier;
	bool is_firm; /* the carrier brought T in every configuration that takes it */
} place;

static gb_trim_file *file_of(const gb_losses *self, uint32_t file)
{
	return &self->project->files[file];
}

static void doubt(gb_losses *self, gb_trim_doubt kind, uint32_t file, const char *name)
{
	if (self->removal->doubt != GB_TRIM_SURE)
		return;
	self->removal->doubt = kind;
	self->removal->doubt_file = gb_trim_name(self->project, file);
	self->removal->doubt_name = name;
}

static int lose(gb_losses *self, const place *at, uint32_t file, uint32_t from)
{
	const uint32_t line = GB_MIN(gb_reading_line(&self->firm, file),
	                             from != GB_NONE ? self->safe_after.items[from] : GB_NONE);

	if (line <= at->carrier.line ||
	    (self->lost.has.items[file] && line <= self->safe_after.items[file]))
		return GB_OK;
	gb_node_set_add(&self->lost, file);
	self->lost.previous.items[file] = from;
	self->safe_after.items[file] = line;
	return GB_PUSH(&self->pending, file);
}

static int find_lost(gb_losses *self, place *at)
{
	GB_TRY(gb_reading_find(
	    &self->firm, self->project,
	    (gb_reading_query){.file = at->file, .is_firm = true, .taken = at->carrier.include}));
	at->is_firm =
	    at->file == self->from ||
	    (self->removed.is_firm && gb_reading_line(&self->firm, self->from) <= at->carrier.line);
	gb_node_set_clear(&self->lost);
	self->pending.count = 0;
	GB_TRY(lose(self, at, self->to, GB_NONE));
	for (size_t next = 0; next < self->pending.count; next++) {
		const uint32_t from = self->pending.items[next];
		const gb_trim_file *file = file_of(self, from);

		for (size_t i = 0; i < file->edges.count; i++)
			if (!file->edges.items[i].is_removed)
				GB_TRY(lose(self, at, file->edges.items[i].to, from));
	}
	return GB_OK;
}

static bool is_lost_at(const gb_losses *self, uint32_t file, uint32_t line)
{
	return self->lost.has.items[file] && self->safe_after.items[file] >= line;
}

static bool is_ordinary_header(const gb_losses *self, uint32_t node)
{
	const gb_trim_file *file = file_of(self, node);

	return (file->preamble.flags & GB_PREAMBLE_GUARDED) != 0 && !file->is_nested &&
	       gb_is_header_node(self->project->graph, node);
}

/* The first line at which a new include is sure to see the macros that configure the system. */
static uint32_t first_free_line(gb_losses *self, uint32_t node, uint32_t before)
{
	const gb_preamble *preamble = &file_of(self, node)->preamble;
	uint32_t line = preamble->setting_line;

	for (uint32_t i = 1; i < self->other.files.count; i++) {
		const uint32_t read = self->other.files.nodes.items[i];

		if (self->symbols->files[read].configures && gb_reading_line(&self->other, read) < before)
			line = GB_MAX(line, gb_reading_line(&self->other, read));
	}
	return gb_preamble_free_line(preamble, line);
}

/* `carrier` may be NULL. Unless `must_be_beside`, it goes among the includes at the top if it can.
 */
static int add(gb_losses *self, uint32_t from, uint32_t to, const gb_need *need,
               const gb_trim_edge *carrier, bool must_be_beside)
{
	const gb_preamble *preamble = &file_of(self, from)->preamble;
	const gb_include_line *beside = carrier != NULL ? carrier->include : NULL;
	const gb_file_type *type = gb_file_type_of(gb_trim_name(self->project, from));
	gb_addition addition = {
	    .edge = {.from = gb_trim_name(self->project, from), .to = gb_trim_name(self->project, to)},
	    .name = need->name,
	    .is_precaution = need->kind > GB_NEED_STANDARD ||
	                     (need->flags & (GB_NEED_POSSIBLE | GB_NEED_UNNAMED)) != 0,
	    .before_line = GB_MIN(from == need->origin ? GB_NONE : need->line, preamble->code_line)};
	gb_trim_edge edge = {.to = to, .is_firm = true, .is_weighed = true, .is_added = true};
	const gb_file_needs *needs;

	/* It must also come before the headers that rely on it. */
	GB_TRY(gb_needs_of(&needs, self->needs, from));
	for (size_t i = 0; i < needs->met.count; i++)
		if (needs->met.items[i].provider == to && needs->met.items[i].origin != from &&
		    (beside == NULL || needs->met.items[i].line > beside->line))
			addition.before_line = GB_MIN(addition.before_line, needs->met.items[i].line);
	GB_TRY(gb_reading_find(&self->other, self->project, (gb_reading_query){.file = from}));
	addition.after_line =
	    first_free_line(self, from, beside != NULL ? beside->line + 1 : addition.before_line);
	if (beside != NULL && (must_be_beside || (carrier->is_firm && !beside->is_after_code)))
		addition.carrier_line = beside->line;
	addition.is_beside =
	    must_be_beside || (addition.carrier_line != 0 && addition.after_line > beside->last_line);
	if (!addition.is_beside && addition.after_line >= addition.before_line)
		doubt(self, GB_TRIM_CONDITIONAL, from, need->name);
	if (type != NULL ? type->language == GB_LANGUAGE_ASSEMBLY
	                 : gb_is_generator_input(addition.edge.from))
		doubt(self, GB_TRIM_UNREAD, from, need->name);
	if ((preamble->flags & GB_PREAMBLE_ODD_LINES) != 0)
		doubt(self, GB_TRIM_UNPATCHABLE, from, NULL);
	edge.line = addition.is_beside ? addition.carrier_line : addition.before_line - 1;
	if (addition.is_beside) {
		edge.include = beside;
		edge.is_firm = carrier->is_firm;
		edge.flags = carrier->flags & (GB_EDGE_DEAD_IN_C | GB_EDGE_DEAD_IN_CXX);
		edge.is_weighed = carrier->is_weighed;
		addition.edge.conditional = !edge.is_firm;
	}
	GB_TRY(GB_PUSH(&self->removal->additions, addition));
	return gb_trim_add_edge(self->project, from, edge);
}

static bool is_private_to(const char *header, const char *user)
{
	static const char *const folders[] = {"/detail/", "/details/", "/internal/", "/impl/"};

	for (size_t i = 0; i < GB_COUNT_OF(folders); i++) {
		const char *folder = strstr(header, folders[i]);

		if (folder != NULL && strncmp(header, user, (size_t)(folder - header) + 1) != 0)
			return true;
	}
	return false;
}

typedef enum fitness {
	UNFIT,
	FITS_ANYWHERE,
	FITS_AFTER_CARRIER /* it relies on something that the file reads before that */
} fitness;

static bool is_provided_for_others(const gb_file_needs *needs, uint32_t file, uint32_t provider)
{
	for (size_t i = 0; i < needs->met.count; i++)
		if (needs->met.items[i].provider == provider && needs->met.items[i].origin != file)
			return true;
	return false;
}

/* Whether a header would still find what it leaves to its includers. */
static int fitness_of(gb_losses *self, const place *at, uint32_t header)
{
	const gb_file_needs *needs;
	const gb_file_needs *user;
	fitness found = FITS_ANYWHERE;

	GB_TRY(gb_needs_of(&needs, self->needs, header));
	GB_TRY(gb_needs_of(&user, self->needs, at->file));
	if (needs->open.count > 0)
		GB_TRY(gb_reading_find(&self->other, self->project, (gb_reading_query){.file = header}));
	for (size_t i = 0; i < needs->open.count; i++) {
		const gb_need *need = &needs->open.items[i];
		const gb_symbol *symbol =
		    need->symbol != GB_NONE ? &self->symbols->symbols.items[need->symbol] : NULL;

		for (size_t j = 0;
		     symbol != NULL && need->kind != GB_NEED_OPERATOR && j < symbol->provisions.count;
		     j++) {
			const gb_provision one = symbol->provisions.items[j];

			if (one.role > GB_PROVIDES_FORWARD ||
			    gb_reading_line(&self->other, one.file) != GB_NONE)
				continue;
			if (self->lost.has.items[one.file])
				return UNFIT;
			if (gb_reading_line(&self->firm, one.file) <= at->carrier.line ||
			    is_provided_for_others(user, at->file, one.file))
				found = FITS_AFTER_CARRIER;
		}
		for (uint32_t j = 0; symbol == NULL && need->standard == GB_NONE && j < self->lost.count;
		     j++) {
			const uint32_t lost = self->lost.nodes.items[j];

			if (gb_trim_is_foreign(file_of(self, lost)) &&
			    gb_reading_line(&self->other, lost) == GB_NONE &&
			    (need->kind != GB_NEED_TESTED || self->symbols->files[lost].configures))
				return UNFIT;
		}
		if (symbol == NULL && need->kind == GB_NEED_OUTSIDE)
			found = FITS_AFTER_CARRIER;
	}
	return (int)found;
}

/* Returns a fitness. */
static int can_include(gb_losses *self, const place *at, uint32_t header, const gb_need *need)
{
	const uint32_t via = self->lost.previous.items[header];
	const gb_trim_edge *edge =
	    via != GB_NONE ? gb_trim_find_edge(self->project, via, header) : NULL;

	if (!self->firmly_brought.has.items[header] ||
	    gb_trim_find_edge(self->project, at->file, header) != NULL)
		return UNFIT;
	if (file_of(self, header)->is_outside)
		return need->kind == GB_NEED_STANDARD ? FITS_ANYWHERE : UNFIT;
	if (edge != NULL && ((edge->include != NULL && edge->include->is_kept) ||
	                     (file_of(self, header)->preamble.flags & GB_PREAMBLE_PRIVATE) != 0 ||
	                     is_private_to(gb_trim_name(self->project, header),
	                                   gb_trim_name(self->project, at->file)) ||
	                     gb_list_fits("*[-_.]inl.* *.i[np][lp] *.t[cpx][cpx]",
	                                  gb_path_basename(gb_trim_name(self->project, header)))))
		return UNFIT;
	if (!is_ordinary_header(self, header) || gb_trim_in_one_cycle(self->project, at->file, header))
		return UNFIT;
	return fitness_of(self, at, header);
}

static const gb_standard_header *standard_of(const gb_losses *self, uint32_t node)
{
	return &self->project->standard.headers.items[file_of(self, node)->standard];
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
		    file_of(self, of_cxx)->standard)
			return of_cxx;
	return of_c;
}

/* Whether every configuration of the file has the header, even one that does not use the name. */
static bool can_add_anywhere(const gb_losses *self, uint32_t header, uint32_t file,
                             const gb_need *need)
{
	const gb_standard_header *standard = standard_of(self, header);

	if (file_of(self, file)->is_nested)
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
	const gb_trim_file *origin = file_of(self, need->origin);

	for (size_t i = 0; i < origin->edges.count; i++) {
		const gb_trim_edge *edge = &origin->edges.items[i];

		if (!edge->is_added || !edge->is_firm || file_of(self, edge->to)->standard == GB_NONE)
			continue;
		if ((need->flags & GB_NEED_DECLARED) != 0 &&
		    strcmp(gb_trim_name(self->project, edge->to), "<iosfwd>") == 0)
			return true;
		for (size_t j = 0; j < headers->count; j++)
			if (headers->items[j] == file_of(self, edge->to)->standard)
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

	if (!is_ordinary_header(self, need->origin) ||
	    !can_add_anywhere(self, header, need->origin, need) ||
	    gb_vendored_project_size(gb_trim_name(self->project, need->origin)) > 0 ||
	    gb_trim_find_edge(self->project, need->origin, header) != NULL)
		return false;
	GB_TRY(add(self, need->origin, header, need, NULL, false));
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
static int mend_standard_names_of(gb_losses *self, const place *at, uint32_t header)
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
		if (mended == 0 && !is_met_in(self, &self->firm, need, at->carrier.line))
			doubt(self, GB_TRIM_RELIED_ON, need->origin, need->name);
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

	if ((need->flags & GB_NEED_UNNAMED) != 0)
		return need->origin_line == 0 ? GB_TRIM_PASTED : GB_TRIM_INCOMPLETE;
	return need->origin != file && need->kind <= GB_NEED_IMPLIED ? GB_TRIM_RELIED_ON
	                                                             : doubts[need->kind];
}

static void give_up(gb_losses *self, const place *at, const gb_need *need, uint32_t provider)
{
	const gb_trim_doubt kind = doubt_of(need, at->file);

	if (at->file == self->from && kind == GB_TRIM_CONDITIONAL)
		self->is_used = true;
	doubt(self, kind, kind == GB_TRIM_OUTSIDE || kind == GB_TRIM_OPERATOR ? provider : need->origin,
	      need->name);
}

/* Returns 1 if it added an include. */
static int mend_by_route(gb_losses *self, const place *at, const gb_need *need, uint32_t provider)
{
	const bool is_doubtful =
	    need->kind == GB_NEED_TESTED ||
	    (at->file == self->from && doubt_of(need, at->file) != GB_TRIM_CONDITIONAL);

	for (uint32_t header = provider;
	     at->is_firm && !is_doubtful && at->carrier.include != NULL && header != GB_NONE;
	     header = self->lost.previous.items[header]) {
		int can;

		GB_TRY(can = can_include(self, at, header, need));
		if (can == UNFIT)
			continue;
		GB_TRY(add(self, at->file, header, need, &at->carrier,
		           can == FITS_AFTER_CARRIER || !at->carrier.is_firm ||
		               at->carrier.include->is_after_code));
		GB_TRY(mend_standard_names_of(self, at, header));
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
		if (is_lost_at(self, self->project->standard_nodes.items[headers->items[i]], need->line))
			return self->project->standard_nodes.items[headers->items[i]];
	return is_lost_at(self, home_of(self, need), need->line) ? home_of(self, need) : GB_NONE;
}

static bool may_have_let_through(const gb_losses *self, const gb_need *need)
{
	const gb_standard_header *home = standard_of(self, home_of(self, need));

	if ((need->flags & (GB_NEED_POSSIBLE | GB_NEED_MET_SOMEHOW)) != 0)
		return false;
	for (uint32_t i = 0; i < self->lost.count; i++) {
		const uint32_t lost = self->lost.nodes.items[i];

		if (file_of(self, lost)->is_outside && is_lost_at(self, lost, need->line) &&
		    (home->origin != GB_HEADER_OF_CXX || file_of(self, lost)->standard == GB_NONE ||
		     standard_of(self, lost)->origin == GB_HEADER_OF_CXX))
			return true;
	}
	return false;
}

static int mend_standard(gb_losses *self, const place *at, const gb_need *need)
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
		GB_TRY(add(self, at->file, header, need, &at->carrier, false));
		return 1;
	}
	if (source != GB_NONE)
		return mend_by_route(self, at, need, source);
	doubt(self, is_own ? GB_TRIM_CONDITIONAL : GB_TRIM_RELIED_ON, need->origin, need->name);
	return 0;
}

static bool is_named_for(const gb_losses *self, const char *macro, uint32_t header)
{
	return gb_trim_is_foreign(file_of(self, header)) &&
	       strncasecmp(gb_trim_name(self->project, header) + 1, macro, strcspn(macro, "_")) == 0;
}

/* A file that sets ZSTD_X and then includes <zstd.h> affects only those who need that library. */
static bool may_reach_library(const gb_losses *self, const gb_file_needs *needs, uint32_t lost)
{
	const char *macro = self->symbols->files[lost].loose_switch;
	const gb_trim_file *file = file_of(self, lost);
	bool is_for_itself = false;

	for (size_t i = 0; i < file->edges.count; i++)
		is_for_itself |= is_named_for(self, macro, file->edges.items[i].to);
	for (size_t i = 0; is_for_itself && i < needs->met.count; i++)
		if (needs->met.items[i].provider != GB_NONE &&
		    !self->lost.has.items[needs->met.items[i].provider] &&
		    is_named_for(self, macro, needs->met.items[i].provider))
			return true;
	return !is_for_itself;
}

static void check_effects(gb_losses *self, const place *at, const gb_file_needs *needs)
{
	if (self->lost.count > 0 && gb_oid_is_zero(&file_of(self, at->file)->blob))
		doubt(self, GB_TRIM_UNREAD, at->file, NULL);
	for (uint32_t i = 0; i < self->lost.count; i++) {
		const uint32_t lost = self->lost.nodes.items[i];
		const gb_file_traits *traits = &self->symbols->files[lost];

		if (traits->effect != GB_TRIM_SURE)
			doubt(self, traits->effect, lost, traits->effect_name);
		else if (traits->loose_switch != NULL && needs->reads_foreign &&
		         may_reach_library(self, needs, lost))
			doubt(self, GB_TRIM_EFFECT, lost, traits->loose_switch);
	}
}

/* Returns whether anything stays lost. */
static int mend(gb_losses *self, place at)
{
	const gb_file_needs *needs;

	GB_TRY(find_lost(self, &at));
	if (self->lost.count == 0)
		return false;
	GB_TRY(gb_needs_of(&needs, self->needs, at.file));
	for (size_t i = 0; i < needs->met.count && !self->is_used; i++) {
		const gb_need *need = &needs->met.items[i];
		int added = 1;

		/* Another route may need another include. */
		while (added > 0 && need->line > at.carrier.line &&
		       self->removal->additions.count < GB_MOST_ADDITIONS) {
			const size_t before = self->removal->additions.count;

			if (need->provider == GB_NONE)
				GB_TRY(added = mend_standard(self, &at, need));
			else
				GB_TRY(added = is_lost_at(self, need->provider, need->line)
				                   ? mend_by_route(self, &at, need, need->provider)
				                   : 0);
			if (self->removal->additions.count > before)
				GB_TRY(find_lost(self, &at));
		}
	}
	check_effects(self, &at, needs);
	return self->lost.count > 0;
}

static int queue_includers(gb_losses *self, uint32_t file)
{
	const gb_ids *includers = &file_of(self, file)->includers;

	gb_node_set_add(&self->affected, file);
	for (size_t i = 0; i < includers->count; i++) {
		if (self->queued.has.items[includers->items[i]])
			continue;
		gb_node_set_add(&self->queued, includers->items[i]);
		GB_TRY(GB_PUSH(&self->queue, includers->items[i]));
	}
	return GB_OK;
}

/* Of the files that wait, one that includes none of the others. */
static uint32_t take_lowest(gb_losses *self)
{
	const uint32_t *component = self->project->components.of_node;
	gb_ids *queue = &self->queue;
	size_t best = 0;
	uint32_t file;

	for (size_t i = 1; i < queue->count; i++)
		best = component[queue->items[i]] < component[queue->items[best]] ? i : best;
	file = queue->items[best];
	queue->items[best] = queue->items[--queue->count];
	return file;
}

static int mend_includer(gb_losses *self, uint32_t node)
{
	const gb_trim_file *file = file_of(self, node);
	bool loses = false;
	int64_t done = -1;

	for (size_t i = 0; i < file->edges.count; i++) {
		const gb_trim_edge edge = file->edges.items[i];
		int lost;

		/* Within a cycle, any member may turn out to lead to the removed include. */
		if (edge.is_removed || (int64_t)edge.line < done ||
		    !(self->affected.has.items[edge.to] ||
		      gb_trim_in_one_cycle(self->project, node, edge.to)))
			continue;
		GB_TRY(lost = mend(self, (place){node, edge, false}));
		loses |= lost > 0;
		done = edge.line;
	}
	return loses ? queue_includers(self, node) : GB_OK;
}

static int start(gb_losses *self)
{
	const uint32_t count = gb_graph_size(self->project->graph);
	gb_node_set *const sets[] = {&self->affected, &self->queued, &self->lost,
	                             &self->firmly_brought};
	gb_node_set *brought = &self->firmly_brought;

	for (size_t i = 0; i < GB_COUNT_OF(sets); i++) {
		GB_TRY(gb_node_set_reserve(sets[i], count));
		gb_node_set_clear(sets[i]);
	}
	self->queue.count = 0;
	gb_node_set_add(&self->queued, self->from);
	gb_node_set_add(brought, self->to);
	for (uint32_t next = 0; next < brought->count; next++) {
		const gb_trim_file *file = file_of(self, brought->nodes.items[next]);

		for (size_t i = 0; i < file->edges.count; i++)
			if (file->edges.items[i].is_firm && !file->edges.items[i].is_removed)
				gb_node_set_add(brought, file->edges.items[i].to);
	}
	return GB_RESIZE(&self->safe_after, count);
}

int gb_losses_remove(gb_losses *self, gb_removal *out, uint32_t from, uint32_t to)
{
	gb_trim_edge *edge = gb_trim_find_edge(self->project, from, to);
	int lost;

	edge->is_removed = true;
	self->removal = out;
	self->is_used = false;
	self->from = from;
	self->to = to;
	self->removed = *edge;
	GB_TRY(start(self));
	GB_TRY(lost = mend(self, (place){from, self->removed, true}));
	if (lost > 0)
		GB_TRY(queue_includers(self, from));
	while (self->queue.count > 0 && !self->is_used &&
	       (self->weighs_doubtful || out->doubt == GB_TRIM_SURE))
		GB_TRY(mend_includer(self, take_lowest(self)));
	if (out->additions.count >= GB_MOST_ADDITIONS)
		doubt(self, GB_TRIM_NO_GAIN, from, NULL);
	return !self->is_used;
}

void gb_losses_undo(gb_losses *self)
{
	const gb_graph *graph = self->project->graph;

	for (size_t i = self->removal->additions.count; i-- > 0;) {
		const gb_dependency *edge = &self->removal->additions.items[i].edge;

		gb_trim_drop_edge(self->project, gb_graph_find(graph, edge->from),
		                  gb_graph_find(graph, edge->to));
	}
	gb_trim_find_edge(self->project, self->from, self->to)->is_removed = false;
}

void gb_losses_release(gb_losses *self)
{
	gb_node_set_release(&self->affected);
	gb_node_set_release(&self->queued);
	gb_node_set_release(&self->lost);
	gb_node_set_release(&self->firmly_brought);
	GB_RELEASE(&self->queue);
	GB_RELEASE(&self->pending);
	GB_RELEASE(&self->safe_after);
	gb_reading_release(&self->firm);
	gb_reading_release(&self->other);
}
