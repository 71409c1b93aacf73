/*
 * A header that is not self-contained leaves some needs *open*. Each becomes a need of the files
 * that include it, at the line of that include, and stays open there unless an earlier line surely
 * meets it:
 *
 *     a.c:  #include "size.h"     needed before line 2, for b.h
 *           #include "b.h"        b.h names size_type, and includes nothing
 *
 * So every need can be judged within one file, whichever unit reads it.
 */
#include "trim/needs.h"

#include "source/macro_kinds.h"
#include "trim/uses.h"
#include "util/text.h"

#include <stddef.h>

/* Macros by which a standard library makes itself known, through any of its headers. */
#define LIBRARY_MACROS                                                                             \
	"__GLIBC* _GLIBCXX* _LIBCPP* __cpp_lib* _POSIX* _XOPEN* __BYTE_ORDER __*_ENDIAN __WORDSIZE "   \
	"__UCLIBC* _MSVC_STL* _CPPLIB* __BIONIC* __MINGW*_* __NEWLIB* __USE_* _SC_*"

/* The fewest outside headers that a unit has read at a file: all, and those not of C or POSIX. */
typedef struct least_read {
	uint32_t at_start[2];
	uint32_t at_end[2];
} least_read;

struct gb_needs {
	least_read *least_read; /* by file */
	gb_symbols *symbols;
	const gb_trim_project *project;
	gb_file_needs *files;
	gb_uses uses;
	gb_reading all;  /* of the file in hand */
	gb_reading firm; /* likewise */
	gb_table met;    /* number its needs */
	gb_table open;
	gb_ids outside; /* the outside headers that it reads */
	uint32_t file;
};

/* A header of C++ proper; C's headers and their twins let through none of its names. */
static bool is_cxx_only(const gb_trim_project *project, uint32_t standard)
{
	const gb_standard_header *header = &project->standard.headers.items[standard];

	return header->origin == GB_HEADER_OF_CXX && header->twin == GB_NONE;
}

static void keep_least(uint32_t least[2], const uint32_t counts[2])
{
	least[0] = GB_MIN(least[0], counts[0]);
	least[1] = GB_MIN(least[1], counts[1]);
}

/* Reads a unit as the preprocessor would. `stack` has pairs of a file and its next edge. */
static int read_unit(gb_needs *self, gb_node_set *seen, gb_ids *stack, uint32_t unit)
{
	const gb_components *components = &self->project->components;
	uint32_t counts[2] = {0};

	gb_node_set_clear(seen);
	for (uint32_t next = unit; next != GB_NONE || stack->count > 0;) {
		const gb_trim_file *file;
		uint32_t *top;

		if (next != GB_NONE && !seen->has.items[next]) {
			file = &self->project->files[next];
			gb_node_set_add(seen, next);
			keep_least(self->least_read[next].at_start, counts);
			counts[0] += file->is_outside;
			counts[1] += file->is_outside &&
			             (file->standard == GB_NONE || is_cxx_only(self->project, file->standard));
			GB_TRY(GB_PUSH(stack, next));
			GB_TRY(GB_PUSH(stack, 0));
		}
		if (stack->count == 0)
			break;
		top = &stack->items[stack->count - 2];
		file = &self->project->files[top[0]];
		next = top[1] < file->edges.count ? file->edges.items[top[1]++].to : GB_NONE;
		/* Within a cycle, some of what the file reads may be yet to come. */
		if (next == GB_NONE && gb_component_size(components, components->of_node[top[0]]) == 1)
			keep_least(self->least_read[top[0]].at_end, counts);
		stack->count -= next == GB_NONE ? 2 : 0;
	}
	return GB_OK;
}

static int count_least_read(gb_needs *self)
{
	const gb_graph *graph = self->project->graph;
	gb_node_set seen = {0};
	gb_ids stack = {0};
	int rc;

	GB_TRY(
	    GB_ALLOCATED(self->least_read = gb_calloc(gb_graph_size(graph), sizeof *self->least_read)));
	memset(self->least_read, 0xFF, gb_graph_size(graph) * sizeof *self->least_read);
	GB_STEP(gb_node_set_reserve(&seen, gb_graph_size(graph)));
	for (uint32_t unit = 0; unit < gb_graph_size(graph); unit++)
		if (gb_graph_has_flag(graph, unit, GB_NODE_UNIT))
			GB_STEP(read_unit(self, &seen, &stack, unit));
done:
	gb_node_set_release(&seen);
	GB_RELEASE(&stack);
	return rc;
}

int gb_needs_new(gb_needs **out, gb_symbols *symbols)
{
	gb_needs *self = *out = calloc(1, sizeof *self);

	GB_TRY(GB_ALLOCATED(self));
	*self = (gb_needs){.symbols = symbols,
	                   .project = symbols->project,
	                   .uses = {.symbols = symbols, .reading = &self->all}};
	GB_TRY(GB_ALLOCATED(self->files =
	                        gb_calloc(gb_graph_size(self->project->graph), sizeof *self->files)));
	return count_least_read(self);
}

void gb_needs_free(gb_needs *needs)
{
	if (needs == NULL)
		return;
	for (uint32_t i = 0; needs->files != NULL && i < gb_graph_size(needs->project->graph); i++) {
		GB_RELEASE(&needs->files[i].met);
		GB_RELEASE(&needs->files[i].open);
	}
	free(needs->files);
	free(needs->least_read);
	gb_uses_release(&needs->uses);
	gb_reading_release(&needs->all);
	gb_reading_release(&needs->firm);
	gb_table_release(&needs->met);
	gb_table_release(&needs->open);
	GB_RELEASE(&needs->outside);
	free(needs);
}

/* Of needs that differ in line and name alone, the earliest stands for all. */
static int add_once(gb_need_list *list, gb_table *known, gb_need need, uint32_t file)
{
	gb_need key = need;
	uint32_t id;

	/* Only for these does it matter which header the need comes from. */
	if (need.standard == GB_NONE && (need.symbol != GB_NONE || need.provider != GB_NONE))
		key.origin = need.origin == file;
	GB_TRY(gb_table_add(&id, known, &key, offsetof(gb_need, line)));
	if (id == list->count)
		return GB_PUSH(list, need);
	if (need.line < list->items[id].line)
		list->items[id] = need;
	return GB_OK;
}

static int add_met(gb_needs *self, gb_need need)
{
	need.symbol = GB_NONE;
	return add_once(&self->files[self->file].met, &self->met, need, self->file);
}

static int add_open(gb_needs *self, gb_need need)
{
	need.provider = GB_NONE;
	if (self->project->files[self->file].includers.count == 0)
		return GB_OK;
	return add_once(&self->files[self->file].open, &self->open, need, self->file);
}

static bool is_firm_before(const gb_needs *self, uint32_t file, uint32_t line)
{
	return gb_reading_line(&self->firm, file) < line;
}

/* What the file reads only later it may still need: a template is instantiated at the end. */
static int need_file(gb_needs *self, gb_need need, uint32_t provider)
{
	const uint32_t line = gb_reading_line(&self->all, provider);
	const bool is_own = need.origin == self->file;

	if (line == GB_NONE || provider == self->file || provider == need.origin ||
	    (need.kind == GB_NEED_TESTED && !is_own &&
	     gb_trim_find_edge(self->project, need.origin, provider) != NULL))
		return GB_OK;
	need.provider = provider;
	if (line < need.line)
		GB_TRY(add_met(self, need));
	if (!is_own || need.kind == GB_NEED_TESTED || is_firm_before(self, provider, need.line))
		return GB_OK;
	need.flags |= GB_NEED_AT_END;
	need.line = GB_NONE - 1;
	return add_met(self, need);
}

/* Whether some unit compiles the file in hand with no more outside headers than it reads itself. */
static bool is_shown_to_suffice(const gb_needs *self, bool of_cxx)
{
	const least_read *least = &self->least_read[self->file];
	uint32_t own = 0;

	for (size_t i = 0; i < self->outside.count; i++) {
		const gb_trim_file *header = &self->project->files[self->outside.items[i]];

		own += is_firm_before(self, self->outside.items[i], GB_NONE) &&
		       (!of_cxx || header->standard == GB_NONE ||
		        is_cxx_only(self->project, header->standard));
	}
	return least->at_start[of_cxx] == 0 || least->at_end[of_cxx] <= own;
}

/* A name that nothing known declares may come from any header whose names are not all known. */
static int need_outside(gb_needs *self, gb_need need)
{
	const bool is_tested = need.kind == GB_NEED_TESTED;
	const bool is_own = need.origin == self->file;
	const bool is_library = need.standard != GB_NONE || gb_starts_with(need.name, "std::") ||
	                        (is_tested && gb_list_fits(LIBRARY_MACROS, need.name));
	const bool may_be_c = !is_tested && (need.flags & GB_NEED_POSSIBLE) != 0;
	bool is_met = is_library;

	if (is_tested && !is_library &&
	    (need.name[0] == '_' && gb_macro_mark(gb_macro_kind(need.name)) != 0))
		return GB_OK;
	for (size_t i = 0; i < self->outside.count; i++) {
		const uint32_t header = self->outside.items[i];
		const gb_trim_file *file = &self->project->files[header];
		const gb_standard_header *standard =
		    file->standard != GB_NONE ? &self->project->standard.headers.items[file->standard]
		                              : NULL;
		gb_need met = need;

		met.standard = GB_NONE;
		met.flags = 0;
		if (standard == NULL
		        ? is_own || !is_tested || is_library || self->symbols->files[header].configures
		        : is_library || (may_be_c && (standard->origin != GB_HEADER_OF_CXX ||
		                                      standard->twin != GB_NONE)))
			GB_TRY(need_file(self, met, header));
		is_met |= standard == NULL && !is_tested && gb_reading_line(&self->all, header) < need.line;
	}
	/* A macro's body is followed where it is used. */
	if (is_met ||
	    (!is_tested && ((need.flags & GB_NEED_UNNAMED) != 0 || is_shown_to_suffice(self, true))))
		return GB_OK;
	need.flags &= ~(uint32_t)GB_NEED_POSSIBLE;
	return add_open(self, need);
}

static int need_standard(gb_needs *self, gb_need need)
{
	const gb_standard_name *name = &self->project->standard.names.items[need.standard];
	bool is_firm = false;
	bool is_read = false;

	for (size_t i = 0; i < name->headers.count; i++) {
		const uint32_t header = self->project->standard_nodes.items[name->headers.items[i]];
		gb_need overload = need;

		is_firm |= is_firm_before(self, header, need.line);
		is_read |= gb_reading_line(&self->all, header) != GB_NONE;
		overload.flags |= GB_NEED_POSSIBLE;
		if (need.kind == GB_NEED_TESTED || (name->flags & GB_STANDARD_OVERLOADED) != 0)
			GB_TRY(need_file(self, overload, header));
	}
	if (need.kind == GB_NEED_TESTED && !is_read)
		GB_TRY(need_outside(self, need));
	if (is_read && !is_firm && need.origin == self->file && (need.flags & GB_NEED_CONDITIONAL) != 0)
		need.flags |= GB_NEED_MET_SOMEHOW;
	if (!is_firm && (need.flags & (GB_NEED_POSSIBLE | GB_NEED_UNNAMED)) == 0 &&
	    (need.kind == GB_NEED_TESTED
	         ? self->outside.count == 0 || !gb_list_fits(LIBRARY_MACROS, need.name)
	         : !is_shown_to_suffice(self, is_cxx_only(self->project, name->headers.items[0]))))
		GB_TRY(add_open(self, need));
	if (need.kind == GB_NEED_TESTED || (!is_read && (need.flags & GB_NEED_POSSIBLE) != 0))
		return GB_OK;
	/* A name in a macro's body may stand before the include that serves it. */
	if (need.origin == self->file && !is_firm)
		need.line = GB_MAX(need.line, self->project->files[self->file].preamble.code_line);
	return add_met(self, need);
}

static bool serves(const gb_needs *self, gb_provision provision, gb_need_kind kind)
{
	if (kind == GB_NEED_TESTED)
		return gb_provided(self->symbols, provision)->kind == GB_DECLARED_MACRO;
	if (kind == GB_NEED_OPERATOR)
		return provision.role == GB_PROVIDES_OPERATOR;
	return provision.role == GB_PROVIDES_NAME ||
	       (provision.role == GB_PROVIDES_FORWARD && kind == GB_NEED_NAMED);
}

/* One provider is enough for a name, but every definition of a macro and every operator counts. */
static int open_symbol(gb_needs *self, gb_need need)
{
	const gb_symbol *symbol = &self->symbols->symbols.items[need.symbol];
	const bool wants_all = need.kind == GB_NEED_TESTED || need.kind == GB_NEED_OPERATOR;
	bool has_firm = false;
	bool has_other = false;
	size_t alternatives = 0;

	for (size_t i = 0; i < symbol->provisions.count; i++) {
		const gb_provision provision = symbol->provisions.items[i];
		bool is_firm;

		/* Of the namesakes that it does not read, one says all. */
		if ((has_other && !self->all.files.has.items[provision.file]) ||
		    !serves(self, provision, need.kind))
			continue;
		is_firm = is_firm_before(self, provision.file, need.line);
		alternatives += gb_reading_line(&self->all, provision.file) < need.line &&
		                !gb_trim_in_one_cycle(self->project, self->file, provision.file);
		has_firm |= is_firm;
		has_other |= !is_firm;
		if (need.origin != self->file)
			GB_TRY(need_file(self, need, provision.file));
	}
	/* A name under an #if goes with an include under one, and so do several that offer it. */
	has_firm |= need.origin == self->file &&
	            alternatives > ((gb_use_of(&self->uses, need.symbol)->ways & GB_USE_ALWAYS) != 0);
	return has_other && (wants_all || !has_firm) ? add_open(self, need) : GB_OK;
}

static int inherit(gb_needs *self, const gb_trim_edge *edge)
{
	const gb_need_list *open = &self->files[edge->to].open;

	for (size_t i = 0; edge->to != self->file && i < open->count; i++) {
		gb_need need = open->items[i];

		need.line = edge->line;
		need.flags |= edge->is_firm || need.standard == GB_NONE ? 0U : GB_NEED_CONDITIONAL;
		if (need.origin == self->file)
			continue;
		if (need.standard != GB_NONE)
			GB_TRY(need_standard(self, need));
		else if (need.symbol != GB_NONE)
			GB_TRY(open_symbol(self, need));
		else if (need.kind != GB_NEED_TESTED || !is_firm_before(self, need.origin, need.line))
			GB_TRY(need_outside(self, need));
	}
	return GB_OK;
}

static bool is_needed_by_name(const gb_needs *self, uint32_t provider)
{
	const gb_need key = {GB_NEED_NAMED, provider, GB_NONE, GB_NONE, true, 0, 0, 0, NULL};

	return gb_table_find(&self->met, &key, offsetof(gb_need, line)) != GB_NONE;
}

/* Of the files that only declare a type or open a namespace, one that is needed anyway will do. */
static int need_forward(gb_needs *self, gb_need need)
{
	const gb_symbol *symbol = &self->symbols->symbols.items[need.symbol];
	uint32_t first = GB_NONE;

	for (size_t i = 0; i < symbol->provisions.count; i++) {
		const gb_provision one = symbol->provisions.items[i];

		if (one.role > GB_PROVIDES_FORWARD || one.file == self->file ||
		    !is_firm_before(self, one.file, need.line))
			continue;
		if (is_needed_by_name(self, one.file))
			return GB_OK;
		if (first == GB_NONE || is_firm_before(self, one.file, gb_reading_line(&self->firm, first)))
			first = one.file;
	}
	for (size_t i = 0; first == GB_NONE && i < symbol->provisions.count; i++)
		if (symbol->provisions.items[i].role == GB_PROVIDES_FORWARD)
			GB_TRY(need_file(self, need, symbol->provisions.items[i].file));
	return first != GB_NONE ? need_file(self, need, first) : GB_OK;
}

/* Whether the file spells a member of a class that it sees only declared. */
static bool spells_hidden_member(gb_needs *self, const gb_symbol *type)
{
	bool found = false;

	for (size_t i = 0; i < type->provisions.count; i++) {
		const gb_provision owner = type->provisions.items[i];
		const gb_names *names = self->project->files[owner.file].names;
		const uint32_t last_line = gb_provided(self->symbols, owner)->last_line;

		if (owner.role != GB_PROVIDES_NAME ||
		    gb_provided(self->symbols, owner)->kind != GB_DECLARED_CLASS)
			continue;
		if (is_firm_before(self, owner.file, GB_NONE))
			return false;
		for (uint32_t at = owner.declaration + 1;
		     !found && at < names->declaration_count && names->declarations[at].line <= last_line;
		     at++) {
			const uint32_t member =
			    gb_table_find_string(&self->symbols->names, names->declarations[at].name);

			found = member < self->uses.of_symbol.count &&
			        (gb_use_of(&self->uses, member)->ways & GB_USE_SELECTED) != 0;
		}
	}
	return found;
}

static int review_symbol(gb_needs *self, uint32_t id)
{
	const gb_symbol *symbol = &self->symbols->symbols.items[id];
	const gb_symbol_use use = *gb_use_of(&self->uses, id);
	const bool is_header = self->project->files[self->file].includers.count > 0;
	gb_need need = {GB_NEED_NAMED,
	                GB_NONE,
	                GB_NONE,
	                id,
	                self->file,
	                0,
	                use.line,
	                use.line,
	                gb_table_key(&self->symbols->names, id)};
	const bool is_named =
	    (use.ways & (GB_USE_NAMED | GB_USE_TYPE | GB_USE_PASTED)) == (GB_USE_NAMED | GB_USE_TYPE);

	if (strcmp(need.name, "std") == 0)
		return GB_OK;
	if (is_named && !use.is_own_top)
		GB_TRY(need_forward(self, need));
	if (!is_header || (need.name[0] == '_' && gb_is_built_in_word(need.name)))
		return GB_OK;
	if (is_named && !use.is_own_top && !use.is_local &&
	    (symbol->is_type || use.is_read_top || !(use.is_own || use.is_read || use.may_be_local)))
		GB_TRY(open_symbol(self, need));
	need.kind = GB_NEED_IMPLIED;
	if ((use.ways & GB_USE_TYPE) != 0 && spells_hidden_member(self, symbol))
		GB_TRY(add_open(self, need));
	need.kind = GB_NEED_OPERATOR;
	if (is_named && symbol->is_type && !use.is_own_top)
		GB_TRY(open_symbol(self, need));
	need.kind = GB_NEED_TESTED;
	if ((use.ways & GB_USE_TESTED) != 0)
		return open_symbol(self, need);
	/* A macro that an includer defines first changes what the header says. */
	need.flags = GB_NEED_RENAMED;
	return (use.ways & GB_USE_SPELLED) != 0 && symbol->is_macro && symbol->is_code
	           ? open_symbol(self, need)
	           : GB_OK;
}

/* What is taken for a guard may be a default value, which an earlier header overrides. */
static int open_guard(gb_needs *self)
{
	const char *guard = self->project->files[self->file].preamble.guard;
	const uint32_t id =
	    guard != NULL ? gb_table_find_string(&self->symbols->names, guard) : GB_NONE;

	if (id == GB_NONE || self->symbols->symbols.items[id].provisions.count < 2)
		return GB_OK;
	return add_open(self,
	                (gb_need){GB_NEED_TESTED, GB_NONE, GB_NONE, id, self->file, 0, 1, 1, guard});
}

static int compare_needs(const void *left, const void *right)
{
	const gb_need *a = left;
	const gb_need *b = right;
	int order = GB_COMPARE(a->kind, b->kind);

	order = order != 0 ? order : GB_COMPARE(b->symbol, a->symbol);
	order = order != 0 ? order : GB_COMPARE(a->line, b->line);
	return order != 0 ? order : memcmp(a, b, offsetof(gb_need, line));
}

static int start_file(gb_needs *self, uint32_t file)
{
	gb_file_needs *out = &self->files[file];

	self->file = file;
	out->met.count = out->open.count = self->outside.count = 0;
	gb_table_release(&self->met);
	gb_table_release(&self->open);
	GB_TRY(gb_reading_find(&self->all, self->project,
	                       (gb_reading_query){.file = file, .is_original = true}));
	GB_TRY(gb_reading_find(&self->firm, self->project,
	                       (gb_reading_query){.file = file, .is_firm = true, .is_original = true}));
	for (uint32_t i = 0; i < self->all.files.count; i++) {
		const uint32_t read = self->all.files.nodes.items[i];

		if (self->project->files[read].is_outside)
			GB_TRY(GB_PUSH(&self->outside, read));
		out->reads_foreign |= gb_trim_is_foreign(&self->project->files[read]);
	}
	return gb_uses_find(&self->uses, file);
}

static int find_needs(gb_needs *self, uint32_t file)
{
	const gb_trim_file *source = &self->project->files[file];
	const gb_uses *uses = &self->uses;
	gb_need_list *met = &self->files[file].met;

	GB_TRY(start_file(self, file));
	for (size_t i = 0; i < uses->needs.count; i++) {
		const gb_need need = uses->needs.items[i];

		GB_TRY(need.standard != GB_NONE ? need_standard(self, need)
		                                : need_file(self, need, need.provider));
	}
	for (size_t i = 0; i < uses->unexplained.count; i++)
		GB_TRY(need_outside(self, uses->unexplained.items[i]));
	for (size_t i = 0; i < uses->touched.count; i++)
		GB_TRY(review_symbol(self, uses->touched.items[i]));
	GB_TRY(open_guard(self));
	for (size_t i = 0; i < source->edges.count; i++)
		if (!source->edges.items[i].is_added)
			GB_TRY(inherit(self, &source->edges.items[i]));
	/* The field is free here, and serves the order. */
	for (size_t i = 0; i < met->count; i++)
		met->items[i].symbol = met->items[i].provider != GB_NONE
		                           ? self->project->components.of_node[met->items[i].provider]
		                           : 0;
	GB_SORT(met, compare_needs);
	self->files[file].is_known = true;
	self->files[file].is_incomplete = uses->is_incomplete;
	return GB_OK;
}

/* The files of a cycle hand their open needs round until no new one comes. */
static int find_component(gb_needs *self, uint32_t component)
{
	const gb_components *components = &self->project->components;
	size_t before;
	size_t count = 0;

	do {
		before = count;
		count = 0;
		for (uint32_t i = components->start[component]; i < components->start[component + 1]; i++) {
			GB_TRY(find_needs(self, components->members[i]));
			count += self->files[components->members[i]].open.count;
		}
	} while (count > before && gb_component_size(components, component) > 1);
	return GB_OK;
}

int gb_needs_of(const gb_file_needs **out, gb_needs *needs, uint32_t file)
{
	const gb_components *components = &needs->project->components;
	gb_ids order = {0};
	int rc;

	*out = &needs->files[file];
	if ((*out)->is_known)
		return GB_OK;
	GB_STEP(gb_reading_find(&needs->all, needs->project,
	                        (gb_reading_query){.file = file, .is_original = true}));
	for (uint32_t i = 0; i < needs->all.files.count; i++)
		if (!needs->files[needs->all.files.nodes.items[i]].is_known)
			GB_STEP(GB_PUSH(&order, components->of_node[needs->all.files.nodes.items[i]]));
	GB_SORT(&order, gb_compare_ids);
	for (size_t i = 0; i < order.count; i++)
		if (i == 0 || order.items[i] != order.items[i - 1])
			GB_STEP(find_component(needs, order.items[i]));
done:
	GB_RELEASE(&order);
	return rc;
}

int gb_needs_pin(gb_needs *needs, uint32_t file, gb_need need)
{
	need.flags |= GB_NEED_PINNED;
	return GB_PUSH(&needs->files[file].met, need);
}

void gb_needs_unpin(gb_needs *needs, uint32_t file)
{
	needs->files[file].met.count--;
}
