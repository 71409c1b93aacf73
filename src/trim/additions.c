#include "trim/additions.h"

#include "source/language.h"
#include "source/macro_kinds.h"
#include "util/path.h"

#include <string.h>

void gb_losses_doubt(gb_losses *self, gb_trim_doubt kind, uint32_t file, const char *name)
{
	if (self->removal->doubt != GB_TRIM_SURE)
		return;
	self->removal->doubt = kind;
	self->removal->doubt_file = gb_trim_name(self->project, file);
	self->removal->doubt_name = name;
}

void gb_losses_check_route(gb_losses *self, uint32_t header)
{
	uint32_t wrapped = self->wrapped;

	if (gb_losses_file(self, header)->is_outside || !gb_losses_file(self, header)->is_below_wrapped)
		return;
	for (uint32_t i = 0; header != GB_NONE && i < self->lost.count; i++) {
		const uint32_t via = self->lost.previous.items[header];
		const gb_trim_edge *edge =
		    via != GB_NONE ? gb_trim_find_edge(self->project, via, header) : &self->removed;

		wrapped = gb_trim_is_wrapped(self->project, edge) ? header : wrapped;
		header = via;
	}
	if (wrapped != GB_NONE)
		gb_losses_doubt(self, GB_TRIM_WRAPPED, wrapped, NULL);
}

bool gb_is_ordinary_header(const gb_losses *self, uint32_t node)
{
	const gb_trim_file *file = gb_losses_file(self, node);

	return (file->preamble.flags & GB_PREAMBLE_GUARDED) != 0 && !file->is_nested &&
	       gb_is_header_node(self->project->graph, node);
}

/* The first line at which a new include is sure to see the macros that configure the system. */
static uint32_t first_free_line(gb_losses *self, uint32_t node, uint32_t before)
{
	const gb_preamble *preamble = &gb_losses_file(self, node)->preamble;
	uint32_t line = preamble->setting_line;

	for (uint32_t i = 1; i < self->other.files.count; i++) {
		const uint32_t read = self->other.files.nodes.items[i];

		if (self->symbols->files[read].configures && gb_reading_line(&self->other, read) < before)
			line = GB_MAX(line, gb_reading_line(&self->other, read));
	}
	return gb_preamble_free_line(preamble, line);
}

int gb_losses_add(gb_losses *self, uint32_t from, uint32_t to, const gb_need *need,
                  const gb_trim_edge *carrier, bool must_be_beside)
{
	const gb_preamble *preamble = &gb_losses_file(self, from)->preamble;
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
		if (needs->met.items[i].provider == to &&
		    (needs->met.items[i].origin != from || needs->met.items[i].kind == GB_NEED_TESTED) &&
		    (beside == NULL || needs->met.items[i].line > beside->line))
			addition.before_line = GB_MIN(addition.before_line, needs->met.items[i].line);
	GB_TRY(gb_reading_find(&self->other, self->project, (gb_reading_query){.file = from}));
	addition.after_line =
	    first_free_line(self, from, beside != NULL ? beside->line + 1 : addition.before_line);
	if (beside != NULL && (must_be_beside || (carrier->is_firm && !beside->is_after_code)))
		addition.carrier_line = beside->line;
	addition.is_beside = beside != NULL && addition.carrier_line != 0 &&
	                     (must_be_beside || addition.after_line > beside->last_line);
	if (!addition.is_beside && addition.after_line >= addition.before_line)
		gb_losses_doubt(self, GB_TRIM_CONDITIONAL, from, need->name);
	if (type != NULL ? type->language == GB_LANGUAGE_ASSEMBLY
	                 : gb_is_generator_input(addition.edge.from))
		gb_losses_doubt(self, GB_TRIM_UNREAD, from, need->name);
	if ((preamble->flags & GB_PREAMBLE_ODD_LINES) != 0)
		gb_losses_doubt(self, GB_TRIM_UNPATCHABLE, from, NULL);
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

/* Notes that a header relies on the file in hand for a provider. False if that is lost. */
static int rely_on(gb_losses *self, const gb_loss_place *at, gb_need need, uint32_t provider)
{
	if (provider == at->file || gb_reading_line(&self->other, provider) != GB_NONE)
		return true;
	if (self->lost.has.items[provider])
		return false;
	need.provider = provider;
	need.line = at->carrier.line + 1;
	if (gb_reading_line(&self->read_now, provider) <= at->carrier.line)
		GB_TRY(GB_PUSH(&self->relied_on, need));
	return true;
}

static int rely_on_all(gb_losses *self, const gb_loss_place *at, const gb_need *need)
{
	const gb_symbol *symbol =
	    need->symbol != GB_NONE ? &self->symbols->symbols.items[need->symbol] : NULL;
	const gb_node_set *const sets[] = {&self->lost, &self->read_now.files};
	int fits = true;

	for (size_t i = 0; symbol != NULL && i < symbol->provisions.count && fits > 0; i++)
		if (symbol->provisions.items[i].role <= GB_PROVIDES_FORWARD
		        ? need->kind != GB_NEED_OPERATOR
		        : symbol->provisions.items[i].role == GB_PROVIDES_OPERATOR &&
		              need->kind == GB_NEED_OPERATOR)
			fits = rely_on(self, at, *need, symbol->provisions.items[i].file);
	for (size_t i = 0; symbol == NULL && i < GB_COUNT_OF(sets); i++) {
		for (uint32_t j = 0; j < sets[i]->count && fits > 0; j++) {
			const uint32_t header = sets[i]->nodes.items[j];

			if (need->standard != GB_NONE
			        ? gb_losses_file(self, header)->is_outside
			        : gb_trim_is_foreign(gb_losses_file(self, header)) &&
			              (need->kind != GB_NEED_TESTED || self->symbols->files[header].configures))
				fits = rely_on(self, at, *need, header);
		}
	}
	return fits;
}

/*
 * Whether a header would still find what it leaves to its includers, standard names apart. Fills
 * `relied_on`.
 */
static int finds_its_needs(gb_losses *self, const gb_loss_place *at, uint32_t header)
{
	const gb_file_needs *needs;
	int fits = true;

	GB_TRY(gb_needs_of(&needs, self->needs, header));
	if (needs->open.count == 0)
		return true;
	GB_TRY(gb_reading_find(&self->other, self->project, (gb_reading_query){.file = header}));
	GB_TRY(gb_reading_find(&self->read_now, self->project, (gb_reading_query){.file = at->file}));
	for (size_t i = 0; i < needs->open.count && fits > 0; i++)
		if (needs->open.items[i].kind != GB_NEED_STANDARD)
			fits = rely_on_all(self, at, &needs->open.items[i]);
	return fits;
}

int gb_losses_pin(gb_losses *self, uint32_t file, gb_need need)
{
	GB_TRY(GB_RESERVE(&self->pinned, self->pinned.count + 1));
	GB_TRY(gb_needs_pin(self->needs, file, need));
	return GB_PUSH(&self->pinned, file);
}

static bool lacks_guard(const gb_losses *self, uint32_t node)
{
	const gb_trim_file *file = gb_losses_file(self, node);

	return !file->is_outside && (file->preamble.flags & GB_PREAMBLE_GUARDED) == 0;
}

/* Whether a header without a guard would come both through a new include and by another route. */
static int would_read_twice(gb_losses *self, uint32_t file, uint32_t header)
{
	const gb_trim_file *includer = gb_losses_file(self, file);
	bool is_at_risk = lacks_guard(self, header);

	for (size_t i = 0; i < includer->edges.count; i++)
		is_at_risk |=
		    includer->edges.items[i].is_added && lacks_guard(self, includer->edges.items[i].to);
	if (!is_at_risk)
		return false;
	/* Those who include the file may have routes of their own. */
	if (includer->includers.count > 0 || gb_is_header_node(self->project->graph, file))
		return true;
	GB_TRY(gb_reading_find(&self->other, self->project, (gb_reading_query){.file = header}));
	GB_TRY(gb_reading_find(&self->read_now, self->project, (gb_reading_query){.file = file}));
	for (uint32_t i = 0; i < self->other.files.count; i++)
		if (lacks_guard(self, self->other.files.nodes.items[i]) &&
		    gb_reading_line(&self->read_now, self->other.files.nodes.items[i]) != GB_NONE)
			return true;
	return false;
}

int gb_losses_can_include(gb_losses *self, const gb_loss_place *at, uint32_t header,
                          const gb_need *need)
{
	const uint32_t via = self->lost.previous.items[header];
	const gb_trim_edge *edge =
	    via != GB_NONE ? gb_trim_find_edge(self->project, via, header) : NULL;
	int twice;

	if (!self->firmly_brought.has.items[header] ||
	    gb_trim_find_edge(self->project, at->file, header) != NULL)
		return false;
	if (gb_losses_file(self, header)->is_outside)
		return need->kind == GB_NEED_STANDARD;
	if (edge != NULL &&
	    ((edge->include != NULL && edge->include->is_kept) ||
	     (gb_losses_file(self, header)->preamble.flags & GB_PREAMBLE_PRIVATE) != 0 ||
	     is_private_to(gb_trim_name(self->project, header),
	                   gb_trim_name(self->project, at->file)) ||
	     gb_list_fits("*[-_.]inl.* *.i[np][lp] *.t[cpx][cpx]",
	                  gb_path_basename(gb_trim_name(self->project, header)))))
		return false;
	if (!gb_stands_alone(self->symbols, header) ||
	    !gb_is_header_node(self->project->graph, header) ||
	    gb_trim_in_one_cycle(self->project, at->file, header))
		return false;
	GB_TRY(twice = would_read_twice(self, at->file, header));
	return twice > 0 ? false : finds_its_needs(self, at, header);
}
