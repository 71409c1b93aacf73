/* Gathers losses by cause, so that a reader meets each cause once. */
#include "audit/notes/editions.h"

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

static int add_once(gatherer *self, gb_strings *list, uint32_t breakage, const char *role,
                    const char *name)
{
	const breakage_key key = {role, name, breakage};
	uint32_t id;
	const int is_new = gb_table_add(&id, &self->members, &key, sizeof key);

	return is_new == 1 ? GB_PUSH(list, name) : is_new;
}

static int add_loss(gatherer *self, const gb_loss *loss)
{
	const breakage_key key = {loss->cause.commit, loss->cause.to, loss->kind};
	gb_breakage *breakage;
	uint32_t id;

	GB_TRY(gb_table_add(&id, &self->breakages, &key, sizeof key));
	if (id == self->notes->breakages.count)
		GB_TRY(GB_PUSH(&self->notes->breakages, (gb_breakage){.kind = loss->kind,
		                                                      .dropped = loss->cause.to,
		                                                      .commit = loss->cause.commit}));
	breakage = &self->notes->breakages.items[id];
	GB_TRY(add_once(self, &breakage->culprits, id, "culprit", loss->culprit));
	GB_TRY(add_once(self, &breakage->includes, id, "include", loss->include));
	for (size_t i = 0; i < loss->headers.count; i++)
		GB_TRY(add_once(self, &breakage->headers, id, "header", loss->headers.items[i]));
	return GB_OK;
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

int gb_notes_group_losses(gb_notes *notes, bool with_minor)
{
	gatherer self = {.notes = notes};
	int rc = GB_OK;

	for (size_t i = 0; i < notes->losses.count; i++)
		if (with_minor || !notes->losses.items[i].minor)
			GB_STEP(add_loss(&self, &notes->losses.items[i]));
	GB_SORT(&notes->breakages, compare_breakages);
done:
	gb_table_release(&self.breakages);
	gb_table_release(&self.members);
	return rc;
}
