/* Gathers losses by cause, so that a reader meets each cause once. */
#include "commands/notes/release_pair.h"

#include <string.h>

/* Names are those of the graphs, so equal names are equal pointers. */
typedef struct breakage_key {
	const void *owner;
	const void *item;
	uintptr_t detail;
} breakage_key;

typedef struct gatherer {
	gb_notes *notes;
	const gb_release_side *after;
	gb_table breakages; /* numbers notes->breakages */
	gb_table members;
} gatherer;

/* Their addresses tell the lists of a breakage apart. */
static const char culprit_list, include_list, header_list;

static int add_once(gatherer *self, gb_strings *list, breakage_key member)
{
	uint32_t id;
	const int is_new = gb_table_add(&id, &self->members, &member, sizeof member);

	return is_new == 1 ? GB_PUSH(list, member.item) : is_new;
}

static bool is_public(const gatherer *self, const char *name)
{
	const uint32_t node = gb_graph_find(self->after->graph, name);

	return node != GB_NONE && gb_side_is_public(self->after, node);
}

static uint32_t includers_of(const gatherer *self, const char *name)
{
	const uint32_t node = gb_graph_find(self->after->graph, name);

	return node != GB_NONE ? gb_side_includers(self->after, node) : 0;
}

static bool is_affected(const gb_loss *loss, const char *header)
{
	for (size_t i = 0; i < loss->headers.count; i++)
		if (loss->headers.items[i] == header)
			return true;
	return false;
}

static int gather_loss(gatherer *self, const gb_loss *loss)
{
	const breakage_key key = {loss->cause.commit, loss->cause.to, loss->kind};
	gb_breakage *breakage;
	uint32_t id;

	GB_TRY(gb_table_add(&id, &self->breakages, &key, sizeof key));
	if (id == self->notes->breakages.count)
		GB_TRY(GB_PUSH(&self->notes->breakages, (gb_breakage){.kind = loss->kind,
		                                                      .dropped = loss->cause.to,
		                                                      .commit = loss->cause.commit,
		                                                      .is_opt_in = true}));
	breakage = &self->notes->breakages.items[id];
	if (loss->direct) {
		breakage->dropped = loss->include;
		breakage->dropped_is_lost = true;
	}
	breakage->is_opt_in &= loss->is_opt_in;
	breakage->loses_public |= is_public(self, loss->include);
	GB_TRY(add_once(self, &breakage->lost, (breakage_key){&include_list, loss->include, id}));
	if (is_affected(loss, loss->culprit))
		GB_TRY(
		    add_once(self, &breakage->culprits, (breakage_key){&culprit_list, loss->culprit, id}));
	else if (breakage->through == NULL)
		breakage->through = loss->culprit;
	for (size_t i = 0; i < loss->headers.count; i++)
		GB_TRY(add_once(self, &breakage->headers,
		                (breakage_key){&header_list, loss->headers.items[i], id}));
	return GB_OK;
}

typedef struct ranked_name {
	const char *name;
	uint64_t rank;
} ranked_name;

static int compare_ranks(const void *left, const void *right)
{
	const ranked_name *a = left;
	const ranked_name *b = right;

	return a->rank != b->rank ? GB_COMPARE(b->rank, a->rank) : strcmp(a->name, b->name);
}

/* Puts `first` first, then public headers, then external ones; each kind by its includers. */
static int rank_names(gb_strings *names, const gatherer *self, const char *first)
{
	ranked_name *ranked = gb_calloc(names->count, sizeof *ranked);

	GB_TRY(GB_ALLOCATED(ranked));
	for (size_t i = 0; i < names->count; i++) {
		const char *name = names->items[i];
		const uint64_t kind = name == first ? 3 : is_public(self, name) ? 2 : *name == '<';

		ranked[i] = (ranked_name){name, kind << 32 | includers_of(self, name)};
	}
	gb_sort(ranked, names->count, sizeof *ranked, compare_ranks);
	for (size_t i = 0; i < names->count; i++)
		names->items[i] = ranked[i].name;
	free(ranked);
	return GB_OK;
}

/* The project's own includes stand in for those of its users. */
static int rank_breakage(gb_breakage *breakage, const gatherer *self)
{
	GB_TRY(rank_names(&breakage->lost, self, breakage->dropped));
	GB_TRY(rank_names(&breakage->culprits, self, NULL));
	GB_TRY(rank_names(&breakage->headers, self, NULL));
	for (size_t i = 0; i < breakage->headers.count; i++)
		breakage->reach += 1 + includers_of(self, breakage->headers.items[i]);
	return GB_OK;
}

static int compare_breakages(const void *left, const void *right)
{
	const gb_breakage *a = left;
	const gb_breakage *b = right;
	int order = GB_COMPARE(a->kind, b->kind);

	order = order != 0 ? order : GB_COMPARE(b->loses_public, a->loses_public);
	order = order != 0 ? order : GB_COMPARE(b->reach, a->reach);
	order = order != 0 ? order : strcmp(a->headers.items[0], b->headers.items[0]);
	order = order != 0 ? order : strcmp(a->dropped, b->dropped);
	return order != 0 ? order : GB_COMPARE(a->number, b->number);
}

int gb_notes_group_losses(gb_notes *notes, const gb_release_side *after, bool all)
{
	gatherer self = {.notes = notes, .after = after};
	int rc = GB_OK;

	for (size_t i = 0; i < notes->losses.count; i++)
		if (all || !notes->losses.items[i].minor)
			GB_STEP(gather_loss(&self, &notes->losses.items[i]));
	for (uint32_t i = 0; i < notes->breakages.count; i++) {
		notes->breakages.items[i].number = i;
		GB_STEP(rank_breakage(&notes->breakages.items[i], &self));
	}
	GB_SORT(&notes->breakages, compare_breakages);
done:
	gb_table_release(&self.breakages);
	gb_table_release(&self.members);
	return rc;
}
