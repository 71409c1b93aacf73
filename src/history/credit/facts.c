/*
 * The rules of origins.c and removals.c for a fact that no timeline holds. The walk goes back from
 * the tip, one fact and one commit at a time, and asks the fact about each parent.
 */
#include "git/range_iterator.h"
#include "history/credit.h"

/* Sets *out to the first parent that has the fact, or to NULL. Returns what the parents have. */
static int find_parent_with(gb_commit **out, const gb_fact *fact, gb_commit *commit, gb_error *err)
{
	int best = GB_ABSENT;

	for (uint32_t i = 0; i < commit->parent_count; i++) {
		bool differs = true;
		int presence = GB_PRESENT;

		GB_TRY(gb_commit_parent(out, commit, i, commit->repo, err));
		if (i == 0)
			GB_TRY(fact->may_differ(&differs, fact->context, commit, err));
		if (differs)
			GB_TRY(presence = fact->holds(fact->context, *out, true, err));
		if (presence == GB_PRESENT)
			return GB_PRESENT;
		best = presence == GB_UNKNOWABLE ? presence : best;
	}
	*out = NULL;
	return best;
}

int gb_credit_fact_origin(gb_commit **out, const gb_fact *fact, gb_commit *tip, gb_error *err)
{
	int before = GB_ABSENT;

	for (*out = NULL; tip != NULL;) {
		*out = tip;
		GB_TRY(before = find_parent_with(&tip, fact, *out, err));
	}
	*out = before == GB_UNKNOWABLE ? NULL : *out;
	return GB_OK;
}

/* Clears *branch, which lacks the fact, unless it had the fact where it left `other`. */
static int keep_if_it_removed(gb_commit **branch, const gb_fact *fact, gb_commit *other,
                              gb_error *err)
{
	gb_commit *base;
	const int rc = gb_merge_base(&base, other->repo, *branch, other, err);
	int presence = GB_ABSENT;

	if (rc != GB_ENOTFOUND)
		GB_TRY(presence = rc < 0 ? rc : fact->holds(fact->context, base, true, err));
	*branch = presence == GB_PRESENT ? *branch : NULL;
	return GB_OK;
}

/*
 * Of a commit that lacks the fact, finds the parent whose history removed it and a parent that has
 * it. Either may be NULL.
 */
static int sort_parents(gb_commit **lacking, gb_commit **having, const gb_fact *fact,
                        gb_landing *range, gb_commit *commit, gb_error *err)
{
	bool differs = true;

	*lacking = *having = NULL;
	if (commit->parent_count == 1)
		GB_TRY(fact->may_differ(&differs, fact->context, commit, err));
	for (uint32_t i = 0; i < commit->parent_count; i++) {
		gb_commit *parent;
		int presence = GB_ABSENT;
		uint32_t rank;

		GB_TRY(gb_commit_parent(&parent, commit, i, commit->repo, err));
		GB_TRY(gb_landing_rank(&rank, range, parent, err));
		if (differs)
			GB_TRY(presence = fact->holds(fact->context, parent, false, err));
		if (presence == GB_PRESENT && *having == NULL)
			*having = parent;
		else if (presence != GB_PRESENT && *lacking == NULL && rank > 0)
			*lacking = parent;
	}
	return *having != NULL && *lacking != NULL ? keep_if_it_removed(lacking, fact, *having, err)
	                                           : GB_OK;
}

int gb_credit_fact_removal(gb_commit **out, const gb_fact *fact, gb_landing *range, gb_error *err)
{
	gb_commit *having = NULL;
	int presence;

	/* A commit that seemed to remove the fact may have moved it to where nobody had looked yet. */
	do {
		gb_commit *next = range->range.tip;

		do {
			*out = next;
			GB_TRY(sort_parents(&next, &having, fact, range, *out, err));
		} while (next != NULL);
		GB_TRY(presence = fact->holds(fact->context, *out, false, err));
		if (presence == GB_PRESENT)
			break;
		GB_TRY(presence = fact->holds(fact->context, *out, true, err));
	} while (presence == GB_PRESENT);
	*out = having != NULL && presence == GB_ABSENT ? *out : NULL;
	return GB_OK;
}
