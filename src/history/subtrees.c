/*
 * Between a subtree's commit and its host's lies the host's whole history, so tracing each file
 * would read all of it. Where that is long, the files are paired by what the two ends hold:
 *
 *     A - ... - B - M       vendor/z/z.h in M is z.h in S2 if it has that content, or if M changed
 *                  /        it and the two are alike.
 *         S1 --- S2
 */
#include "history/subtrees.h"

#include "history/focus/pairs.h"

enum {
	LONGEST_TRACED_HISTORY = 1000 /* in first parents */
};

static bool share_few_names(const gb_timeline *timeline, const gb_commit *a, const gb_commit *b)
{
	size_t in_a = 0;
	size_t in_b = 0;
	size_t in_both = 0;

	for (uint32_t node = 0; node < gb_timeline_node_count(timeline); node++) {
		const bool a_has = gb_timeline_version(timeline, a, node) != NULL;
		const bool b_has = gb_timeline_version(timeline, b, node) != NULL;

		in_a += a_has;
		in_b += b_has;
		in_both += a_has && b_has;
	}
	return in_both * 4 < GB_MAX(in_a, in_b);
}

/*
 * Returns 1 if the lines of first parents are long and never meet. The newer one steps first, so
 * once one has ended, the other is older than that root and is followed only against wrong clocks.
 */
static int are_far_apart(gb_repo *repo, gb_commit *a, gb_commit *b, gb_error *err)
{
	gb_table passed = {0};
	size_t alone = 0;
	int rc;

	while ((a != NULL || b != NULL) && alone <= LONGEST_TRACED_HISTORY) {
		gb_commit **newer = b == NULL || (a != NULL && a->time >= b->time) ? &a : &b;
		uint32_t id;

		if (gb_table_find(&passed, &(*newer)->index, sizeof(uint32_t)) != GB_NONE)
			break;
		GB_STEP(gb_table_add(&id, &passed, &(*newer)->index, sizeof(uint32_t)));
		alone += a == NULL || b == NULL;
		*newer = gb_first_parent(*newer);
		if (*newer != NULL)
			GB_STEP(gb_commit_load(*newer, repo, err));
	}
	rc = alone > LONGEST_TRACED_HISTORY ||
	     (a == NULL && b == NULL && gb_table_count(&passed) > LONGEST_TRACED_HISTORY);
done:
	gb_table_release(&passed);
	return rc;
}

int gb_subtree_and_host(const gb_timeline *timeline, gb_commit *a, gb_commit *b, gb_error *err)
{
	const int is_far = are_far_apart(gb_timeline_repo(timeline), a, b, err);

	return is_far == 1 ? share_few_names(timeline, a, b) : is_far;
}

static int list_candidates(gb_pairing *out, const gb_timeline *timeline,
                           const gb_commit *old_commit, const gb_commit *new_commit)
{
	const gb_commit *host = new_commit->parent_count > 1 && new_commit->parents[1] == old_commit
	                            ? new_commit->parents[0]
	                            : new_commit;
	gb_table blobs = {0};
	uint32_t id;
	int rc = GB_OK;

	for (uint32_t node = 0; node < gb_timeline_node_count(timeline); node++) {
		const gb_version *file = gb_timeline_version(timeline, old_commit, node);

		if (file == NULL || gb_timeline_version(timeline, new_commit, node) != NULL)
			continue;
		GB_STEP(gb_table_add(&id, &blobs, &file->blob, sizeof file->blob));
		GB_STEP(gb_offer_file(&out->deleted, timeline, node, file));
	}
	for (uint32_t node = 0; node < gb_timeline_node_count(timeline); node++) {
		const gb_version *file = gb_timeline_version(timeline, new_commit, node);

		if (file != NULL && gb_timeline_version(timeline, old_commit, node) == NULL &&
		    (file != gb_timeline_version(timeline, host, node) ||
		     gb_table_find(&blobs, &file->blob, sizeof file->blob) != GB_NONE))
			GB_STEP(gb_offer_file(&out->added, timeline, node, file));
	}
done:
	gb_table_release(&blobs);
	return rc;
}

int gb_subtree_map(gb_file_map *out, gb_timeline *timeline, gb_commit *old_commit,
                   gb_commit *new_commit, gb_error *err)
{
	gb_pairing pairing = {0};
	int rc = gb_subtree_and_host(timeline, old_commit, new_commit, err);

	if (rc <= 0)
		return rc;
	GB_STEP(list_candidates(&pairing, timeline, old_commit, new_commit));
	GB_STEP(gb_timeline_solve(&pairing, timeline, old_commit, new_commit, err));
	GB_STEP(gb_timeline_keep_map(out, timeline, &pairing, &(gb_ids){0}));
	rc = 1;
done:
	gb_pairing_release(&pairing);
	return rc;
}
