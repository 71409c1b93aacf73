#include "commands/review/findings.h"

/* Sets *id to the number of what the key holds. Returns 1 if that is new. */
static int number_key(uint32_t *id, gb_table *table, gb_buf *key)
{
	const int rc = key->failed ? GB_ENOMEM : gb_table_add(id, table, key->data, key->size);

	gb_buf_truncate(key, 0);
	return rc;
}

static void put_names(gb_buf *key, const char *first, const char *second)
{
	gb_buf_add(key, first, strlen(first) + 1);
	gb_buf_add(key, second, strlen(second) + 1);
}

/* Copies the names: they belong to one site's facts, which are freed before the review. */
static int keep_names(gb_review *review, const char **first, const char **second)
{
	if (*first != NULL)
		GB_TRY(GB_ALLOCATED(*first = gb_arena_strdup(&review->arena, *first)));
	return GB_ALLOCATED(*second = gb_arena_strdup(&review->arena, *second));
}

int gb_add_change(gb_review *review, gb_review_graph *graph, gb_review_change change)
{
	const uint32_t numbers[] = {change.relation, change.verdict, change.old_count,
	                            change.edge.count};
	uint32_t id;

	put_names(&review->keys.key, change.edge.from, change.edge.to);
	gb_buf_add(&review->keys.key, numbers, sizeof numbers);
	GB_TRY(number_key(&id, &review->keys.changes, &review->keys.key));
	if (id == review->changes.count) {
		GB_TRY(keep_names(review, &change.edge.from, &change.edge.to));
		GB_TRY(GB_PUSH(&review->changes, change));
	}
	return GB_PUSH(&graph->changes, id);
}

int gb_add_doubt(gb_review *review, gb_review_doubt doubt)
{
	uint32_t id;

	put_names(&review->keys.key, doubt.edge.from, doubt.edge.to);
	gb_buf_putc(&review->keys.key, (char)doubt.relation);
	GB_TRY(number_key(&id, &review->keys.doubts, &review->keys.key));
	if (id < review->doubts.count)
		return GB_OK;
	GB_TRY(keep_names(review, &doubt.edge.from, &doubt.edge.to));
	return GB_PUSH(&review->doubts, doubt);
}

int gb_add_rename(gb_review *review, gb_review_rename rename)
{
	uint32_t id;

	put_names(&review->keys.key, rename.from, rename.to);
	GB_TRY(number_key(&id, &review->keys.renames, &review->keys.key));
	if (id < review->renames.count)
		return GB_OK;
	GB_TRY(keep_names(review, &rename.from, &rename.to));
	return GB_PUSH(&review->renames, rename);
}

int gb_add_reach(gb_review *review, gb_review_reach reach)
{
	uint32_t id;

	put_names(&review->keys.key, reach.node != NULL ? reach.node : "", reach.removed ? "-" : "+");
	GB_TRY(number_key(&id, &review->keys.reaches, &review->keys.key));
	if (id == review->reaches.count) {
		GB_TRY(keep_names(review, &reach.node, &reach.subject));
		GB_TRY(GB_PUSH(&review->reaches, reach));
	}
	review->reaches.items[id].graphs++;
	return GB_OK;
}

static int compare_changes(const void *left, const void *right)
{
	const gb_review_change *a = left;
	const gb_review_change *b = right;
	const int order = gb_compare_dependencies(&a->edge, &b->edge);

	if (a->relation != b->relation)
		return GB_COMPARE(a->relation, b->relation);
	return order != 0 ? order : GB_COMPARE(a->graphs, b->graphs);
}

static int compare_doubts(const void *left, const void *right)
{
	const gb_review_doubt *a = left;
	const gb_review_doubt *b = right;

	return a->relation != b->relation ? GB_COMPARE(a->relation, b->relation)
	                                  : gb_compare_dependencies(&a->edge, &b->edge);
}

static int compare_renames(const void *left, const void *right)
{
	const gb_review_rename *a = left;
	const gb_review_rename *b = right;
	const int order = strcmp(a->from, b->from);

	if (a->family != b->family)
		return GB_COMPARE(a->family, b->family);
	return order != 0 ? order : strcmp(a->to, b->to);
}

static int compare_reaches(const void *left, const void *right)
{
	const gb_review_reach *a = left;
	const gb_review_reach *b = right;
	const int order = a->node == NULL || b->node == NULL
	                      ? GB_COMPARE(a->node == NULL, b->node == NULL)
	                      : strcmp(a->node, b->node);

	return order != 0 ? order : GB_COMPARE(a->removed, b->removed);
}

static int compare_graphs(const void *left, const void *right)
{
	const gb_review_graph *a = left;
	const gb_review_graph *b = right;
	const int order = strcmp(a->after.path != NULL ? a->after.path : a->before.path,
	                         b->after.path != NULL ? b->after.path : b->before.path);

	return order != 0 ? order : GB_COMPARE(a->after.path == NULL, b->after.path == NULL);
}

/* Leaves each change once in the graph's list, under its new number, and counts the graph for it.
 */
static void renumber(gb_review *review, gb_ids *changes, const uint32_t *new_index)
{
	size_t kept = 0;

	for (size_t i = 0; i < changes->count; i++)
		changes->items[i] = new_index[changes->items[i]];
	GB_SORT(changes, gb_compare_ids);
	for (size_t i = 0; i < changes->count; i++) {
		if (kept > 0 && changes->items[kept - 1] == changes->items[i])
			continue;
		changes->items[kept++] = changes->items[i];
		review->changes.items[changes->items[i]].graphs++;
	}
	changes->count = kept;
}

int gb_finish_findings(gb_review *review)
{
	uint32_t *new_index = gb_calloc(review->changes.count, sizeof *new_index);

	GB_TRY(GB_ALLOCATED(new_index));
	/* Until the graphs are counted, `graphs` carries each change's old index through the sort. */
	for (uint32_t i = 0; i < review->changes.count; i++)
		review->changes.items[i].graphs = i;
	GB_SORT(&review->changes, compare_changes);
	for (uint32_t i = 0; i < review->changes.count; i++) {
		new_index[review->changes.items[i].graphs] = i;
		review->changes.items[i].graphs = 0;
	}
	for (size_t i = 0; i < review->graphs.count; i++) {
		renumber(review, &review->graphs.items[i].changes, new_index);
		review->totals[review->graphs.items[i].status]++;
	}
	free(new_index);
	GB_SORT(&review->graphs, compare_graphs);
	GB_SORT(&review->doubts, compare_doubts);
	GB_SORT(&review->renames, compare_renames);
	GB_SORT(&review->reaches, compare_reaches);
	return GB_OK;
}

bool gb_review_change_fell(const gb_review_change *change)
{
	return change->verdict == GB_VERDICT_REMOVED || change->edge.count < change->old_count;
}

static void keep_numbered(gb_ids *changes, const uint32_t *new_index)
{
	size_t kept = 0;

	for (size_t i = 0; i < changes->count; i++) {
		if (new_index[changes->items[i]] != GB_NONE)
			changes->items[kept++] = new_index[changes->items[i]];
	}
	changes->count = kept;
}

int gb_set_redrawn_apart(gb_review *review)
{
	uint32_t *new_index;
	uint32_t kept = 0;

	GB_TRY(GB_RESERVE(&review->redrawn, review->redrawn.count + review->changes.count));
	GB_TRY(GB_ALLOCATED(new_index = gb_calloc(review->changes.count, sizeof *new_index)));
	for (size_t i = 0; i < review->changes.count; i++) {
		gb_review_change change = review->changes.items[i];

		new_index[i] = gb_sources_agree(&change.causes) ? GB_NONE : kept;
		if (new_index[i] != GB_NONE) {
			review->changes.items[kept++] = change;
			continue;
		}
		change.is_spurious = change.causes.items[0].is_spurious;
		GB_RELEASE(&change.causes);
		review->redrawn.items[review->redrawn.count++] = change;
	}
	review->changes.count = kept;
	for (size_t i = 0; i < review->graphs.count; i++)
		keep_numbered(&review->graphs.items[i].changes, new_index);
	free(new_index);
	return GB_OK;
}

void gb_review_free(gb_review *review)
{
	if (review == NULL)
		return;
	for (size_t i = 0; i < review->graphs.count; i++)
		GB_RELEASE(&review->graphs.items[i].changes);
	for (size_t i = 0; i < review->changes.count; i++)
		GB_RELEASE(&review->changes.items[i].causes);
	for (size_t i = 0; i < review->sites.count; i++)
		gb_site_free(review->sites.items[i]);
	GB_RELEASE(&review->graphs);
	GB_RELEASE(&review->changes);
	GB_RELEASE(&review->unseen);
	GB_RELEASE(&review->redrawn);
	GB_RELEASE(&review->doubts);
	GB_RELEASE(&review->renames);
	GB_RELEASE(&review->reaches);
	GB_RELEASE(&review->skipped);
	GB_RELEASE(&review->sites);
	gb_table_release(&review->keys.changes);
	gb_table_release(&review->keys.doubts);
	gb_table_release(&review->keys.renames);
	gb_table_release(&review->keys.reaches);
	gb_buf_release(&review->keys.key);
	gb_arena_release(&review->arena);
	free(review);
}

bool gb_review_has_findings(const gb_review *review)
{
	for (size_t i = 0; i < review->graphs.count; i++)
		if (review->graphs.items[i].reason == GB_REASON_UNREADABLE)
			return true;
	return review->changes.count > 0 || review->unseen.count > 0 ||
	       review->totals[GB_REVIEW_CHANGED] > 0 || review->totals[GB_REVIEW_ADDED] > 0 ||
	       review->totals[GB_REVIEW_REMOVED] > 0;
}

size_t gb_noise_percent(size_t noise, size_t differing)
{
	return noise > 0 ? GB_MAX(noise * 100 / differing, 1) : 0;
}

const char *gb_review_status_name(gb_review_status status)
{
	static const char *const names[GB_REVIEW_STATUSES] = {"noise", "changed", "added", "removed",
	                                                      "unknown"};

	return names[status];
}

const char *gb_review_reason_name(gb_review_reason reason)
{
	static const char *const names[GB_REASONS] = {
	    [GB_REASON_LEFTOVER] = "leftover",       [GB_REASON_REDRAWN] = "redrawn",
	    [GB_REASON_TOOL] = "tool-version",       [GB_REASON_LABEL] = "label",
	    [GB_REASON_TOOLTIP] = "tooltip",         [GB_REASON_LAYOUT] = "layout",
	    [GB_REASON_RENUMBERING] = "renumbering", [GB_REASON_FORMATTING] = "formatting",
	    [GB_REASON_UNREADABLE] = "unreadable",   [GB_REASON_TRUNCATED] = "truncated",
	    [GB_REASON_NODE_LIMIT] = "node-limit",   [GB_REASON_MAP_ONLY] = "map-only",
	    [GB_REASON_UNCONFIRMED] = "unconfirmed"};

	return names[reason];
}

const char *gb_review_verdict_name(gb_review_verdict verdict)
{
	return verdict == GB_VERDICT_ADDED     ? "added"
	       : verdict == GB_VERDICT_REMOVED ? "removed"
	                                       : "count";
}
