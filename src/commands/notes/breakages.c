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

/* The breakage that has certain losses for the same cause, or GB_NONE. */
static uint32_t find_certain(const gatherer *self, const gb_loss *loss)
{
	const breakage_key key = {loss->cause.commit, loss->cause.to, GB_LOSS_CERTAIN};
	const uint32_t id = gb_table_find(&self->breakages, &key, sizeof key);
	const breakage_key member = {&culprit_list, loss->culprit, id};

	return gb_table_find(&self->members, &member, sizeof member) != GB_NONE ? id : GB_NONE;
}

static int add_loss(gatherer *self, const gb_loss *loss, bool all)
{
	const breakage_key key = {loss->cause.commit, loss->cause.to, loss->kind};
	uint32_t id = all || loss->kind == GB_LOSS_CERTAIN ? GB_NONE : find_certain(self, loss);
	gb_breakage *breakage;

	if (id != GB_NONE)
		return loss->direct ? GB_OK
		                    : add_once(self, &self->notes->breakages.items[id].conditional,
		                               (breakage_key){&include_list, loss->include, id});
	GB_TRY(gb_table_add(&id, &self->breakages, &key, sizeof key));
	if (id == self->notes->breakages.count)
		GB_TRY(GB_PUSH(&self->notes->breakages, (gb_breakage){.kind = loss->kind,
		                                                      .dropped = loss->cause.to,
		                                                      .commit = loss->cause.commit}));
	breakage = &self->notes->breakages.items[id];
	if (loss->direct) {
		breakage->dropped = loss->include;
		breakage->dropped_is_lost = true;
	} else {
		GB_TRY(
		    add_once(self, &breakage->includes, (breakage_key){&include_list, loss->include, id}));
	}
	GB_TRY(add_once(self, &breakage->culprits, (breakage_key){&culprit_list, loss->culprit, id}));
	for (size_t i = 0; i < loss->headers.count; i++)
		GB_TRY(add_once(self, &breakage->headers,
		                (breakage_key){&header_list, loss->headers.items[i], id}));
	return GB_OK;
}

/* Standard headers are what code most often gets without asking. */
static void put_externals_first(gb_strings *names)
{
	size_t externals = 0;

	for (size_t i = 0; i < names->count; i++) {
		const char *name = names->items[i];

		if (*name != '<')
			continue;
		memmove(names->items + externals + 1, names->items + externals,
		        (i - externals) * sizeof name);
		names->items[externals++] = name;
	}
}

static int compare_breakages(const void *left, const void *right)
{
	const gb_breakage *a = left;
	const gb_breakage *b = right;
	int order = GB_COMPARE(a->kind, b->kind);

	order = order != 0 ? order : GB_COMPARE(b->headers.count, a->headers.count);
	order = order != 0 ? order : strcmp(a->culprits.items[0], b->culprits.items[0]);
	return order != 0 ? order : strcmp(a->dropped, b->dropped);
}

int gb_notes_group_losses(gb_notes *notes, bool all)
{
	gatherer self = {.notes = notes};
	int rc = GB_OK;

	for (size_t i = 0; i < notes->losses.count; i++)
		if (all || !notes->losses.items[i].minor)
			GB_STEP(add_loss(&self, &notes->losses.items[i], all));
	for (size_t i = 0; i < notes->breakages.count; i++)
		put_externals_first(&notes->breakages.items[i].includes);
	GB_SORT(&notes->breakages, compare_breakages);
done:
	gb_table_release(&self.breakages);
	gb_table_release(&self.members);
	return rc;
}
