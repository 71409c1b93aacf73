#include "output/changes.h"

#include "graph/reach.h"
#include "graph/rollup.h"
#include "history/moves.h"
#include "output/edge.h"
#include "output/weight.h"
#include "util/text.h"

#include <string.h>

enum {
	WIDEST_TARGET = 60 /* that others are aligned with */
};

static size_t run_length(const gb_dependencies *edges, size_t start)
{
	size_t end = start + 1;

	while (end < edges->count && strcmp(edges->items[end].from, edges->items[start].from) == 0)
		end++;
	return end - start;
}

static gb_group group_of_run(const gb_dependency *edges, size_t count, bool removed,
                             gb_counterparts counterparts)
{
	const char *other = counterparts.find(counterparts.context, edges->from, removed);
	gb_group group = {.name = removed && other != NULL ? other : edges->from};

	if (other == NULL)
		group.fate = removed ? GB_FATE_DELETED : GB_FATE_NEW;
	else if (strcmp(other, edges->from) != 0)
		group.old_name = removed ? edges->from : other;
	*(removed ? &group.removed : &group.added) = edges;
	*(removed ? &group.removed_count : &group.added_count) = count;
	return group;
}

static int add_runs(gb_groups *out, const gb_dependencies *edges, bool removed,
                    gb_counterparts counterparts)
{
	for (size_t start = 0, count; start < edges->count; start += count) {
		count = run_length(edges, start);
		GB_TRY(GB_PUSH(out, group_of_run(&edges->items[start], count, removed, counterparts)));
	}
	return GB_OK;
}

static int compare_groups(const void *left, const void *right)
{
	const gb_group *a = left;
	const gb_group *b = right;
	const int order = a->fate != b->fate ? GB_COMPARE(a->fate, b->fate) : strcmp(a->name, b->name);

	return order != 0 ? order : GB_COMPARE(a->removed_count, b->removed_count);
}

int gb_groups_make(gb_groups *out, const gb_delta *delta, gb_counterparts counterparts)
{
	size_t kept = 0;

	out->count = 0;
	GB_TRY(add_runs(out, &delta->added, false, counterparts));
	GB_TRY(add_runs(out, &delta->removed, true, counterparts));
	GB_SORT(out, compare_groups);
	for (size_t i = 0; i < out->count; i++) {
		const gb_group next = out->items[i];

		if (kept > 0 && strcmp(out->items[kept - 1].name, next.name) == 0) {
			out->items[kept - 1].removed = next.removed;
			out->items[kept - 1].removed_count = next.removed_count;
		} else {
			out->items[kept++] = next;
		}
	}
	out->count = kept;
	return GB_OK;
}

/* The group with `most` edges at most. Each sign keeps its half where it has that many. */
static gb_group cut_group(gb_group group, size_t most)
{
	const size_t added = GB_MIN(group.added_count, most - GB_MIN(group.removed_count, most / 2));

	group.removed_count = GB_MIN(group.removed_count, most - added);
	group.added_count = added;
	return group;
}

static int count(gb_tally *tally, const char *name, size_t edges)
{
	uint32_t id;

	GB_TRY(gb_table_add_string(&id, &tally->names, name));
	if (id == tally->rows.count)
		GB_TRY(GB_PUSH(&tally->rows, (gb_tally_row){gb_table_key(&tally->names, id), 0}));
	tally->rows.items[id].files++;
	tally->files++;
	tally->edges += edges;
	return GB_OK;
}

static int count_group(gb_digest *digest, const gb_group *group, gb_buf *directory)
{
	if (group->fate != GB_FATE_KEPT) {
		gb_rollup_directory(directory, gb_dependency_file(gb_group_edge(group, 0)), 0);
		GB_TRY(gb_buf_status(directory));
		return count(group->fate == GB_FATE_NEW ? &digest->new_files : &digest->deleted_files,
		             directory->data, gb_group_size(group));
	}
	for (size_t i = 0; i < gb_group_size(group); i++)
		GB_TRY(count(i < group->added_count ? &digest->gained : &digest->dropped,
		             gb_group_edge(group, i)->to, 1));
	return GB_PUSH(&digest->kept, *group);
}

static int compare_rows(const void *left, const void *right)
{
	const gb_tally_row *a = left;
	const gb_tally_row *b = right;

	return a->files != b->files ? GB_COMPARE(b->files, a->files) : strcmp(a->name, b->name);
}

static int compare_by_dependants(const void *left, const void *right)
{
	const gb_group *a = left;
	const gb_group *b = right;

	return a->dependants != b->dependants ? GB_COMPARE(b->dependants, a->dependants)
	                                      : strcmp(a->name, b->name);
}

static int rank_by_dependants(gb_groups *groups, const gb_graph *graph)
{
	gb_ids ones = {0};
	uint64_t *reaching = NULL;
	int rc = GB_OK;

	if (groups->count == 0 || graph == NULL)
		return GB_OK;
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		GB_STEP(GB_PUSH(&ones, 1));
	GB_STEP(gb_reach_sums(&reaching, graph, GB_BACKWARD, ones.items));
	for (size_t i = 0; i < groups->count; i++)
		groups->items[i].dependants = reaching[gb_graph_find(graph, groups->items[i].name)] - 1;
	GB_SORT(groups, compare_by_dependants);
done:
	free(reaching);
	GB_RELEASE(&ones);
	return rc;
}

int gb_digest_make(gb_digest *out, const gb_groups *groups, const gb_graph *new_graph)
{
	gb_buf directory = {0};
	int rc;

	*out = (gb_digest){0};
	for (size_t i = 0; i < groups->count; i++)
		GB_STEP(count_group(out, &groups->items[i], &directory));
	GB_STEP(rank_by_dependants(&out->kept, new_graph));
	GB_SORT(&out->gained.rows, compare_rows);
	GB_SORT(&out->dropped.rows, compare_rows);
	GB_SORT(&out->new_files.rows, compare_rows);
	GB_SORT(&out->deleted_files.rows, compare_rows);
done:
	gb_buf_release(&directory);
	return rc;
}

void gb_digest_release(gb_digest *digest)
{
	gb_tally *tallies[] = {&digest->gained, &digest->dropped, &digest->new_files,
	                       &digest->deleted_files};

	for (size_t i = 0; i < GB_COUNT_OF(tallies); i++) {
		GB_RELEASE(&tallies[i]->rows);
		gb_table_release(&tallies[i]->names);
	}
	GB_RELEASE(&digest->kept);
}

/* Gives the `most` largest moves. */
static int fold_renames(gb_moves *out, const gb_renames *renames, size_t most)
{
	const bool folded = renames->count > most;
	gb_moves prefixes = {0};
	gb_ids prefix_of = {0};
	int rc;

	GB_STEP(GB_RESIZE(&prefix_of, renames->count));
	for (size_t i = 0; i < renames->count; i++)
		GB_STEP(gb_moves_count_rename(&prefix_of.items[i], &prefixes, renames->items[i]));
	for (size_t i = 0; i < renames->count; i++) {
		const uint32_t prefix = folded ? prefix_of.items[i] : GB_NONE;
		gb_directory_move move = {renames->items[i].from, renames->items[i].to, 1};

		if (prefix != GB_NONE && prefixes.list.items[prefix].files > 1)
			move = prefixes.list.items[prefix];
		GB_STEP(gb_moves_count(NULL, out, move.from, strlen(move.from), move.to, strlen(move.to)));
	}
	gb_moves_sort(out);
	out->list.count = GB_MIN(out->list.count, most);

done:
	gb_moves_release(&prefixes);
	GB_RELEASE(&prefix_of);
	return rc;
}

void gb_doc_edge_remark(gb_document *doc, gb_style style, const gb_dependency *edge)
{
	if (edge->count > 0)
		gb_doc_add(doc, style, " (%zu)", (size_t)edge->count);
	gb_doc_add(doc, style, "%s", gb_edge_remarks(edge).text);
}

/* Of the target with its remarks. */
static size_t target_width(const gb_dependency *edge)
{
	const size_t count =
	    edge->count > 0 ? strlen(" ()") + strlen(gb_format_count(edge->count).text) : 0;

	return gb_text_width(edge->to) + count + strlen(gb_edge_remarks(edge).text);
}

static void list_edge(const gb_change_list *list, const gb_dependency *edge, bool added,
                      size_t width)
{
	const gb_style style = added ? GB_STYLE_ADDED : GB_STYLE_REMOVED;

	gb_doc_signed_item(list->doc, list->indent + 2, added ? '+' : '-');
	gb_doc_add(list->doc, style, "`%s`", edge->to);
	gb_doc_edge_remark(list->doc, style, edge);
	if (edge->commit != NULL ? edge->commit != list->named : list->no_commit != NULL) {
		gb_doc_pad(list->doc, width - GB_MIN(width, target_width(edge)));
		if (edge->commit != NULL)
			gb_doc_credit(list->doc, edge->commit);
		else
			gb_doc_add(list->doc, GB_STYLE_FAINT, "  %s", list->no_commit);
	}
	gb_doc_weight_mark(list->doc, list->weight, edge);
}

void gb_list_group(const gb_change_list *list, const gb_group *group, size_t most)
{
	const gb_group shown = cut_group(*group, most);
	gb_document *doc = list->doc;
	size_t width = 0;

	gb_doc_item(doc, list->indent, GB_STYLE_HEADING, "`%s`", group->name);
	if (group->fate != GB_FATE_KEPT)
		gb_doc_add(doc, GB_STYLE_FAINT, group->fate == GB_FATE_NEW ? " (new)" : " (deleted)");
	if (group->dependants > 0)
		gb_doc_add(doc, GB_STYLE_FAINT,
		           gb_doc_is_text(doc) ? " (reached by %zu %s)" : ", reached by %zu %s",
		           (size_t)group->dependants,
		           gb_nodes_noun(gb_group_edge(group, 0)->file != NULL, group->dependants));
	if (group->old_name != NULL)
		gb_doc_add(doc, GB_STYLE_FAINT, " (was `%s`)", group->old_name);
	for (size_t i = 0; i < gb_group_size(&shown); i++) {
		const size_t own = target_width(gb_group_edge(&shown, i));

		width = own <= WIDEST_TARGET ? GB_MAX(width, own) : width;
	}
	for (size_t i = 0; i < gb_group_size(&shown); i++)
		list_edge(list, gb_group_edge(&shown, i), i < shown.added_count, width);
	gb_doc_more(doc, list->indent + 2, gb_group_size(group), gb_group_size(&shown));
}

static void list_move(const gb_change_list *list, gb_directory_move move)
{
	const char *rest = move.files > 1 ? "*" : "";
	gb_document *doc = list->doc;

	if (gb_doc_is_text(doc)) {
		gb_doc_item(doc, list->indent, GB_STYLE_NOTICE, "renamed");
		gb_doc_add(doc, GB_STYLE_PLAIN, " %s%s => %s%s", move.from, rest, move.to, rest);
	} else {
		gb_doc_item(doc, list->indent, GB_STYLE_PLAIN, "`%s` to `%s`",
		            *move.from != '\0' ? move.from : "./", *move.to != '\0' ? move.to : "./");
	}
	if (move.files > 1)
		gb_doc_add(doc, GB_STYLE_FAINT, gb_doc_is_text(doc) ? " (%zu)" : " (%zu files)",
		           (size_t)move.files);
}

int gb_list_renames(const gb_change_list *list, const gb_renames *renames, size_t most)
{
	gb_moves moves = {0};
	const int rc = fold_renames(&moves, renames, most);
	size_t shown = 0;

	for (size_t i = 0; i < moves.list.count; i++) {
		list_move(list, moves.list.items[i]);
		shown += moves.list.items[i].files;
	}
	gb_doc_more(list->doc, list->indent, renames->count, shown);
	gb_moves_release(&moves);
	return rc;
}

void gb_list_unknown(const gb_change_list *list, const gb_strings *unknown)
{
	for (size_t i = 0; i < unknown->count; i++)
		gb_doc_item(list->doc, list->indent, GB_STYLE_NOTICE,
		            gb_doc_is_text(list->doc)
		                ? "%s: not all of it could be read, so its changes are unknown"
		                : "`%s`",
		            unknown->items[i]);
}

void gb_json_set_delta(gb_json *json, json_t *object, const gb_delta *delta)
{
	json_t *renamed;

	gb_json_set(json, object, "added", gb_json_edges(json, delta->added.items, delta->added.count));
	gb_json_set(json, object, "removed",
	            gb_json_edges(json, delta->removed.items, delta->removed.count));
	renamed = gb_json_set(json, object, "renamed", json_array());
	for (size_t i = 0; i < delta->renamed.count; i++) {
		json_t *rename = gb_json_append(json, renamed, json_object());

		gb_json_set(json, rename, "from", gb_json_text(delta->renamed.items[i].from));
		gb_json_set(json, rename, "to", gb_json_text(delta->renamed.items[i].to));
	}
	if (delta->unknown.count > 0)
		gb_json_set(json, object, "unknown", gb_json_texts(json, &delta->unknown));
}
