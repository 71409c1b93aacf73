/*
 * A header that is not self-contained leaves some needs *open*. Each becomes a need of the files
 * that include it, at the line of that include, and stays open there unless an earlier line surely
 * meets it:
 *
 *     a.c:  #include "size.h"     needed before line 2, for b.h
 *           #include "b.h"        b.h names size_type, and includes nothing
 *
 * So every need can be judged within one file, whichever unit reads it.
 *
 * Most open needs come again with each later include of a file, and ask for nothing new unless a
 * provider was read in between. Those are passed over.
 */
#include "trim/needs.h"

#include "source/macro_kinds.h"
#include "trim/need_lists.h"
#include "trim/uses.h"
#include "util/text.h"

#include <string.h>

/* Macros by which a standard library makes itself known, through any of its headers. */
#define LIBRARY_MACROS                                                                             \
	"__GLIBC* _GLIBCXX* _LIBCPP* __cpp_lib* _POSIX* _XOPEN* __BYTE_ORDER __*_ENDIAN __WORDSIZE "   \
	"__UCLIBC* _MSVC_STL* _CPPLIB* __BIONIC* __MINGW*_* __NEWLIB* __USE_* _SC_*"

enum {
	PREFETCH_LEAD = 8 /* open needs */
};

/* In that round, an open need asks for nothing new up to that line. */
typedef struct settlement {
	uint32_t round;
	uint32_t line;
} settlement;

typedef struct line_span {
	uint32_t first;
	uint32_t last;
} line_span;

struct gb_needs {
	const gb_least_read *least_read; /* by file */
	gb_symbols *symbols;
	const gb_trim_project *project;
	gb_file_needs *files;
	gb_uses uses;
	gb_reading all;  /* of the file in hand */
	gb_reading firm; /* likewise */
	gb_need_lists lists;
	gb_ids outside;         /* the outside headers that it reads, */
	gb_ids configuring;     /* and the foreign ones among those that configure */
	uint32_t first_foreign; /* the line from which it reads a foreign one, or GB_NONE */
	line_span unknown_names[2][2][2][2]; /* by sort: where another would ask for nothing new */
	GB_ARRAY(settlement) settled;        /* by the numbers of open needs */
	uint32_t file;
	uint32_t round; /* counts the files that have been in hand */
	bool is_plain;
};

int gb_needs_new(gb_needs **out, gb_symbols *symbols, const gb_least_read *least_read)
{
	gb_needs *self = *out = calloc(1, sizeof *self);

	GB_TRY(GB_ALLOCATED(self));
	*self = (gb_needs){.least_read = least_read,
	                   .symbols = symbols,
	                   .project = symbols->project,
	                   .uses = {.symbols = symbols, .reading = &self->all}};
	return GB_ALLOCATED(self->files =
	                        gb_calloc(gb_graph_size(self->project->graph), sizeof *self->files));
}

void gb_needs_take_no_shortcuts(gb_needs *needs)
{
	needs->is_plain = true;
}

void gb_needs_free(gb_needs *needs)
{
	if (needs == NULL)
		return;
	for (uint32_t i = 0; needs->files != NULL && i < gb_graph_size(needs->project->graph); i++) {
		GB_RELEASE(&needs->files[i].met);
		GB_RELEASE(&needs->files[i].open);
		GB_RELEASE(&needs->files[i].numbers);
	}
	free(needs->files);
	gb_uses_release(&needs->uses);
	gb_reading_release(&needs->all);
	gb_reading_release(&needs->firm);
	gb_need_lists_release(&needs->lists);
	GB_RELEASE(&needs->outside);
	GB_RELEASE(&needs->configuring);
	GB_RELEASE(&needs->settled);
	free(needs);
}

static int add_open(gb_needs *self, gb_need need)
{
	return self->project->files[self->file].includers.count > 0
	           ? gb_need_lists_add_open(&self->lists, need)
	           : GB_OK;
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

	if (line >= (is_own ? GB_NONE : need.line) || provider == self->file ||
	    provider == need.origin ||
	    (need.kind == GB_NEED_TESTED && !is_own &&
	     gb_trim_find_edge(self->project, need.origin, provider) != NULL))
		return GB_OK;
	need.provider = provider;
	if (line < need.line)
		GB_TRY(gb_need_lists_add_met(&self->lists, need));
	if (!is_own || need.kind == GB_NEED_TESTED || is_firm_before(self, provider, need.line))
		return GB_OK;
	need.flags |= GB_NEED_AT_END;
	need.line = GB_NONE - 1;
	return gb_need_lists_add_met(&self->lists, need);
}

/* Whether some unit compiles the file in hand with no more outside headers than it reads itself. */
static bool is_shown_to_suffice(const gb_needs *self, bool of_cxx)
{
	const gb_least_read *least = &self->least_read[self->file];
	uint32_t own = 0;

	for (size_t i = 0; i < self->outside.count; i++) {
		const gb_trim_file *header = &self->project->files[self->outside.items[i]];

		own += is_firm_before(self, self->outside.items[i], GB_NONE) &&
		       (!of_cxx || header->standard == GB_NONE ||
		        gb_is_cxx_only(self->project, header->standard));
	}
	return least->at_start[of_cxx] == 0 || least->at_end[of_cxx] <= own;
}

/* The outside headers that may yet become needed for such a name. */
static const gb_ids *headers_to_try(gb_needs *self, const gb_need *need, bool is_library,
                                    bool may_be_c)
{
	static const gb_ids none = {0};
	const bool is_own = need->origin == self->file;
	const bool is_tested = need->kind == GB_NEED_TESTED;
	line_span *settled = &self->unknown_names[is_own][is_tested][is_library][may_be_c];

	if (self->is_plain)
		return &self->outside;
	if (is_tested && !is_own)
		return is_library ? &self->outside : &self->configuring;
	if (settled->first != GB_NONE && settled->first <= need->line && need->line <= settled->last)
		return &none;
	*settled = (line_span){need->line, GB_NONE};
	for (size_t i = 0; i < self->outside.count; i++)
		if (gb_reading_line(&self->all, self->outside.items[i]) >= need->line)
			settled->last =
			    GB_MIN(settled->last, gb_reading_line(&self->all, self->outside.items[i]));
	return &self->outside;
}

/* A name that nothing known declares may come from any header whose names are not all known. */
static int need_outside(gb_needs *self, gb_need need)
{
	const bool is_tested = need.kind == GB_NEED_TESTED;
	const bool is_own = need.origin == self->file;
	const bool is_reserved = is_tested && need.name[0] == '_';
	const bool is_library = need.standard != GB_NONE || gb_starts_with(need.name, "std::") ||
	                        (is_reserved && gb_list_fits(LIBRARY_MACROS, need.name));
	const bool may_be_c = !is_tested && (need.flags & GB_NEED_POSSIBLE) != 0;
	const bool is_met = is_library || (!is_tested && self->first_foreign < need.line);
	const gb_ids *headers;

	if (is_own && is_reserved && !is_library && gb_macro_mark(gb_macro_kind(need.name)) != 0)
		return GB_OK;
	headers = headers_to_try(self, &need, is_library, may_be_c);
	for (size_t i = 0; i < headers->count; i++) {
		const uint32_t header = headers->items[i];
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
	         : !is_shown_to_suffice(self, gb_is_cxx_only(self->project, name->headers.items[0]))))
		GB_TRY(add_open(self, need));
	if (need.kind == GB_NEED_TESTED || (!is_read && (need.flags & GB_NEED_POSSIBLE) != 0))
		return GB_OK;
	/* A name in a macro's body may stand before the include that serves it. */
	if (need.origin == self->file && !is_firm)
		need.line = GB_MAX(need.line, self->project->files[self->file].preamble.code_line);
	return gb_need_lists_add_met(&self->lists, need);
}

static bool serves(gb_provision provision, gb_need_kind kind)
{
	if (kind == GB_NEED_TESTED)
		return provision.is_macro;
	if (kind == GB_NEED_OPERATOR)
		return provision.role == GB_PROVIDES_OPERATOR;
	return provision.role == GB_PROVIDES_NAME ||
	       (provision.role == GB_PROVIDES_FORWARD && kind == GB_NEED_NAMED);
}

/*
 * One provider is enough for a name, but every definition of a macro and every operator counts.
 * Gives the first line from the need's on at which the file reads another provider, or GB_NONE.
 */
static int meet_symbol(uint32_t *next_line, gb_needs *self, gb_need need)
{
	const gb_symbol *symbol = &self->symbols->symbols.items[need.symbol];
	const bool wants_all = need.kind == GB_NEED_TESTED || need.kind == GB_NEED_OPERATOR;
	bool has_firm = false;
	bool has_other = false;
	size_t alternatives = 0;

	*next_line = GB_NONE;
	for (size_t i = 0; i < symbol->provisions.count; i++) {
		const gb_provision provision = symbol->provisions.items[i];
		const uint32_t line = gb_reading_line(&self->all, provision.file);
		bool is_firm;

		/* Of the namesakes that it does not read, one says all. */
		if ((has_other && line == GB_NONE) || !serves(provision, need.kind))
			continue;
		if (line >= need.line)
			*next_line = GB_MIN(*next_line, line);
		is_firm = is_firm_before(self, provision.file, need.line);
		alternatives += line < need.line && need.origin == self->file &&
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

static int open_symbol(gb_needs *self, gb_need need)
{
	uint32_t next_line;

	return meet_symbol(&next_line, self, need);
}

/* Most time would go to waiting for memory: first for a symbol, and then for its provisions. */
static void prefetch_symbols(const gb_needs *self, const gb_need_list *open, size_t at)
{
	const gb_symbol *symbols = self->symbols->symbols.items;
	const size_t near = at + PREFETCH_LEAD;
	const size_t far = near + PREFETCH_LEAD;

	if (far < open->count && open->items[far].symbol != GB_NONE)
		__builtin_prefetch(&symbols[open->items[far].symbol]);
	if (near < open->count && open->items[near].symbol != GB_NONE)
		__builtin_prefetch(symbols[open->items[near].symbol].provisions.items);
}

static int inherit(gb_needs *self, const gb_trim_edge *edge)
{
	const gb_file_needs *header = &self->files[edge->to];

	GB_TRY(GB_RESIZE(&self->settled, gb_table_count(&self->lists.numbers)));
	for (size_t i = 0; edge->to != self->file && i < header->open.count; i++) {
		settlement *settled = &self->settled.items[header->numbers.items[i]];
		gb_need need;

		prefetch_symbols(self, &header->open, i);
		if (settled->round == self->round && edge->line <= settled->line)
			continue;
		need = header->open.items[i];
		need.line = edge->line;
		need.flags |= edge->is_firm || need.standard == GB_NONE ? 0U : GB_NEED_CONDITIONAL;
		if (need.origin == self->file)
			continue;
		if (need.standard != GB_NONE)
			GB_TRY(need_standard(self, need));
		else if (need.symbol != GB_NONE)
			GB_TRY(meet_symbol(&settled->line, self, need));
		else if (need.kind != GB_NEED_TESTED || !is_firm_before(self, need.origin, need.line))
			GB_TRY(need_outside(self, need));
		if (need.symbol != GB_NONE && !self->is_plain)
			settled->round = self->round;
	}
	return GB_OK;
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
		if (gb_need_lists_has_name_of(&self->lists, one.file))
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
			const uint32_t member = gb_symbol_named_by(self->symbols, owner.file, at);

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

static int start_file(gb_needs *self, uint32_t file)
{
	gb_file_needs *out = &self->files[file];

	self->file = file;
	self->round++;
	self->outside.count = self->configuring.count = 0;
	self->first_foreign = GB_NONE;
	memset(self->unknown_names, 0xFF, sizeof self->unknown_names);
	GB_TRY(gb_need_lists_start(&self->lists, out, file, gb_graph_size(self->project->graph)));
	GB_TRY(gb_reading_find(&self->all, self->project,
	                       (gb_reading_query){.file = file, .is_original = true}));
	GB_TRY(gb_reading_find(&self->firm, self->project,
	                       (gb_reading_query){.file = file, .is_firm = true, .is_original = true}));
	for (uint32_t i = 0; i < self->all.files.count; i++) {
		const uint32_t read = self->all.files.nodes.items[i];

		if (self->project->files[read].is_outside)
			GB_TRY(GB_PUSH(&self->outside, read));
		if (!gb_trim_is_foreign(&self->project->files[read]))
			continue;
		out->reads_foreign = true;
		self->first_foreign = GB_MIN(self->first_foreign, gb_reading_line(&self->all, read));
		if (self->symbols->files[read].configures)
			GB_TRY(GB_PUSH(&self->configuring, read));
	}
	return gb_uses_find(&self->uses, file);
}

static int find_needs(gb_needs *self, uint32_t file)
{
	const gb_trim_file *source = &self->project->files[file];
	const gb_uses *uses = &self->uses;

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
	GB_TRY(gb_need_lists_finish(&self->lists, &self->project->components));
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

/* What a known file reads is known too. */
static bool reads_only_known(const gb_needs *self, uint32_t file)
{
	const gb_trim_file *source = &self->project->files[file];

	for (size_t i = 0; i < source->edges.count; i++)
		if (!source->edges.items[i].is_added && !self->files[source->edges.items[i].to].is_known)
			return false;
	return true;
}

int gb_needs_of(const gb_file_needs **out, gb_needs *needs, uint32_t file)
{
	const gb_components *components = &needs->project->components;
	gb_ids order = {0};
	int rc;

	*out = &needs->files[file];
	if ((*out)->is_known)
		return GB_OK;
	if (!needs->is_plain && reads_only_known(needs, file))
		return find_component(needs, components->of_node[file]);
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
