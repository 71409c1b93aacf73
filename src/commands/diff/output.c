/*
 * Text groups the edges by file, and Markdown lists all that were added and then all that were
 * removed. Of a large difference, both give the same digest.
 */
#include "commands/diff/output.h"

#include "git/worktree.h"
#include "output/changes.h"
#include "output/edge.h"
#include "output/weight.h"
#include "util/text.h"

#include <string.h>

enum {
	LONGEST_FULL_LIST = 200
};

static const char *find_counterpart(const void *context, const char *name, bool from_old_side)
{
	const gb_diff_result *difference = context;
	const gb_graph *graph = from_old_side ? difference->old_graph : difference->new_graph;
	const gb_graph *other = from_old_side ? difference->new_graph : difference->old_graph;
	const uint32_t *across =
	    from_old_side ? difference->diff.new_of_old : difference->diff.old_of_new;
	const uint32_t node = across[gb_graph_find(graph, name)];

	return node != GB_NONE ? gb_graph_name(other, node) : NULL;
}

/* Worth saying only where some of the changes may be committed. */
static const char *in_place_of_commit(const gb_writer *writer, const gb_diff_result *difference)
{
	const gb_commit *tip = difference->files.new_commit;

	return difference->credited && difference->gap == GB_GAP_NONE &&
	               gb_commit_is_pending(writer->repo, tip) && tip->parent_count > 0 &&
	               tip->parents[0] != difference->files.old_commit
	           ? GB_NOT_COMMITTED
	           : NULL;
}

/* The commit behind every one of several edges, or NULL. */
static gb_commit *sole_commit(const gb_graph_diff *diff)
{
	const gb_group all = {.added = diff->delta.added.items,
	                      .added_count = diff->delta.added.count,
	                      .removed = diff->delta.removed.items,
	                      .removed_count = diff->delta.removed.count};

	if (gb_group_size(&all) < 2 || diff->recounted.count > 0)
		return NULL;
	for (size_t i = 1; i < gb_group_size(&all); i++) {
		if (gb_group_edge(&all, i)->commit != gb_group_edge(&all, 0)->commit)
			return NULL;
	}
	return gb_group_edge(&all, 0)->commit;
}

static bool is_digested(const gb_diff_view *view)
{
	const gb_delta *delta = &view->difference->diff.delta;

	return !view->all && !view->difference->directories &&
	       delta->added.count + delta->removed.count + delta->renamed.count > LONGEST_FULL_LIST;
}

/* Text has only an empty line where Markdown has a heading. */
static void begin_section(gb_document *doc, const char *title, size_t count)
{
	if (count > 0 && gb_doc_is_text(doc))
		gb_doc_gap(doc);
	else if (count > 0)
		gb_doc_heading(doc, 3, "%s", title);
}

static void add_headline(gb_document *doc, const gb_diff_view *view)
{
	const gb_diff_result *difference = view->difference;
	const gb_delta *delta = &difference->diff.delta;
	const size_t renamed = delta->renamed.count;
	const char *kind = difference->directories ? "directory " : difference->classes ? "class " : "";

	if (!gb_doc_is_text(doc))
		gb_doc_heading(doc, 2, "Dependency changes");
	gb_doc_paragraph(doc, GB_STYLE_HEADING, "`%s`", view->title);
	if (!gb_diff_has_changes(difference))
		gb_doc_add(doc, GB_STYLE_PLAIN, ": no %s%sdependency changed",
		           delta->unknown.count > 0 ? "known " : "", kind);
	else
		gb_doc_add(doc, GB_STYLE_PLAIN, ": %zu %s%s added, %zu removed", delta->added.count, kind,
		           delta->added.count == 1 ? "dependency" : "dependencies", delta->removed.count);
	if (difference->diff.recounted.count > 0)
		gb_doc_add(doc, GB_STYLE_PLAIN, ", %zu with another count",
		           difference->diff.recounted.count);
	if (renamed > 0 && difference->directories)
		gb_doc_add(doc, GB_STYLE_PLAIN, "; %zu director%s renamed", renamed,
		           renamed == 1 ? "y" : "ies");
	else if (renamed > 0)
		gb_doc_add(doc, GB_STYLE_PLAIN, "; %zu %s renamed", renamed,
		           gb_nodes_noun(difference->classes, renamed));
	if (!gb_doc_is_text(doc))
		gb_doc_add(doc, GB_STYLE_PLAIN, ".");
}

static void add_weight(gb_document *doc, const gb_diff_result *difference)
{
	const gb_weight_change *change = &difference->weight;

	if (change->before == change->after && (change->after == 0 || !gb_diff_has_changes(difference)))
		return;
	gb_doc_paragraph(doc, GB_STYLE_PLAIN, "The project's weight ");
	gb_doc_weight_move(doc, change->before, change->after);
	gb_doc_weight_cause(doc, change);
	gb_doc_add(doc, GB_STYLE_PLAIN, gb_weight_is_doubtful(change) ? ". " : ".");
	gb_doc_weight_doubts(doc, change);
}

static void add_rows(gb_document *doc, const gb_tally *tally, bool classes)
{
	for (size_t i = 0; i < GB_MIN(tally->rows.count, GB_DIGEST_ROWS); i++) {
		const gb_tally_row *row = &tally->rows.items[i];

		if (gb_doc_is_text(doc))
			gb_doc_item(doc, 7 - (unsigned)GB_MIN(strlen(gb_format_count(row->files).text), 7),
			            GB_STYLE_PLAIN, "%zu  %s", row->files, row->name);
		else
			gb_doc_item(doc, 0, GB_STYLE_PLAIN, "`%s`: %zu %s", row->name, row->files,
			            gb_nodes_noun(classes, row->files));
	}
	gb_doc_more(doc, gb_doc_is_text(doc) ? 9 : 0, tally->rows.count, GB_DIGEST_ROWS);
}

static void add_targets(gb_document *doc, const char *title, const gb_tally *tally, bool classes)
{
	if (gb_doc_is_text(doc))
		gb_doc_section(doc, 3, "%s, by number of %s:", title, gb_nodes_noun(classes, 0));
	else
		gb_doc_section(doc, 3, "%s", title);
	add_rows(doc, tally, classes);
}

static void add_directories(gb_document *doc, bool are_new, const gb_tally *tally, bool classes)
{
	if (gb_doc_is_text(doc))
		gb_doc_section(doc, 3, "%zu %s %s with %zu dependenc%s, by directory:", tally->files,
		               are_new ? "new" : "deleted", gb_nodes_noun(classes, tally->files),
		               tally->edges, tally->edges == 1 ? "y" : "ies");
	else
		gb_doc_section(doc, 3, are_new ? "New %s" : "Deleted %s", gb_nodes_noun(classes, 0));
	add_rows(doc, tally, classes);
}

static void add_digest(gb_change_list list, const gb_digest *digest, bool classes)
{
	const size_t kept = digest->kept.count;
	const char *reached = classes ? "used" : "included";
	gb_document *doc = list.doc;

	if (gb_doc_is_text(doc))
		gb_doc_section(doc, 3, "%zu existing %s changed, the most widely %s first:", kept,
		               gb_nodes_noun(classes, kept), reached);
	else
		gb_doc_section(doc, 3, "Existing %s, the most widely %s first", gb_nodes_noun(classes, 0),
		               reached);
	list.indent = 2;
	for (size_t i = 0; i < GB_MIN(kept, GB_DIGEST_FILES); i++)
		gb_list_group(&list, &digest->kept.items[i], GB_DIGEST_EDGES);
	gb_doc_more(doc, list.indent, kept, GB_DIGEST_FILES);
	add_targets(doc, classes ? "What they began to use" : "What they began to include",
	            &digest->gained, classes);
	add_targets(doc, classes ? "What they stopped using" : "What they stopped including",
	            &digest->dropped, classes);
	add_directories(doc, true, &digest->new_files, classes);
	add_directories(doc, false, &digest->deleted_files, classes);
}

static void add_groups(const gb_change_list *list, const gb_groups *groups)
{
	for (size_t i = 0; i < groups->count; i++) {
		if (i == 0 || groups->items[i].fate != groups->items[i - 1].fate)
			gb_doc_gap(list->doc);
		gb_list_group(list, &groups->items[i], SIZE_MAX);
	}
}

static void add_edges(const gb_change_list *list, const char *title, const gb_dependencies *edges)
{
	gb_document *doc = list->doc;

	begin_section(doc, title, edges->count);
	for (size_t i = 0; i < edges->count; i++) {
		gb_doc_item(doc, 0, GB_STYLE_PLAIN, "`%s` -> `%s`", edges->items[i].from,
		            edges->items[i].to);
		gb_doc_edge_remark(doc, GB_STYLE_PLAIN, &edges->items[i]);
		gb_doc_credit(doc, edges->items[i].commit);
		gb_doc_weight_mark(doc, list->weight, &edges->items[i]);
	}
}

static void add_recounts(gb_document *doc, const gb_recounts *recounts)
{
	begin_section(doc, "Counts", recounts->count);
	for (size_t i = 0; i < recounts->count; i++) {
		const gb_dependency *edge = &recounts->items[i].edge;
		const size_t before = recounts->items[i].old_count;

		if (!gb_doc_is_text(doc)) {
			gb_doc_item(doc, 0, GB_STYLE_PLAIN, "`%s` -> `%s` (%zu), was %zu", edge->from, edge->to,
			            (size_t)edge->count, before);
			continue;
		}
		if (i == 0 || strcmp(edge->from, recounts->items[i - 1].edge.from) != 0)
			gb_doc_item(doc, 0, GB_STYLE_HEADING, "%s", edge->from);
		gb_doc_item(doc, 2, GB_STYLE_PLAIN, "~ %s (%zu => %zu)", edge->to, before,
		            (size_t)edge->count);
	}
}

static void add_notes(const gb_change_list *list, const gb_diff_view *view)
{
	const gb_diff_result *difference = view->difference;
	const gb_strings *unknown = &difference->diff.delta.unknown;
	gb_document *doc = list->doc;

	if (difference->gap != GB_GAP_NONE || is_digested(view))
		gb_doc_gap(doc);
	begin_section(doc, "Unknown, because not all of it could be read", unknown->count);
	gb_list_unknown(list, unknown);
	if (difference->gap == GB_GAP_DIVERGED)
		gb_doc_paragraph(
		    doc, GB_STYLE_NOTICE,
		    "An edge with no commit differs because of commits that only the old revision has.");
	else if (difference->gap == GB_GAP_SHALLOW)
		gb_doc_paragraph(doc, GB_STYLE_NOTICE,
		                 "An edge with no commit changed behind the shallow boundary; run git "
		                 "fetch --unshallow.");
	if (gb_doc_is_text(doc) && view->has_paths && !gb_diff_has_changes(difference))
		gb_doc_paragraph(
		    doc, GB_STYLE_FAINT,
		    difference->classes
		        ? "Only the bases and members of those classes were compared; --to CLASS picks "
		          "their users."
		        : "Only includes in those paths were compared; --to PATH picks includes of them.");
	if (is_digested(view))
		gb_doc_paragraph(
		    doc, GB_STYLE_FAINT,
		    gb_doc_is_text(doc)
		        ? "This is a digest. --all lists every change; -- PATH and --to PATTERN pick some."
		        : "This is a digest: `graphblame diff --all` lists every change.");
}

static int write_diff(const gb_writer *writer, gb_text_format format, const gb_diff_view *view,
                      gb_error *err)
{
	const gb_diff_result *difference = view->difference;
	const gb_delta *delta = &difference->diff.delta;
	gb_commit *sole = format == GB_AS_TEXT ? sole_commit(&difference->diff) : NULL;
	gb_document doc = {.writer = writer, .format = format};
	const gb_change_list list = {
	    .doc = &doc,
	    .named = sole,
	    .weight = &difference->weight,
	    .no_commit = format == GB_AS_TEXT ? in_place_of_commit(writer, difference) : NULL};
	gb_groups groups = {0};
	gb_digest digest = {0};
	int rc;

	add_headline(&doc, view);
	if (sole != NULL) {
		gb_doc_paragraph(&doc, GB_STYLE_PLAIN, "all by ");
		gb_doc_commit(&doc, sole, NULL, GB_COMMIT_IN_FULL);
	}
	add_weight(&doc, difference);
	GB_STEP(gb_groups_make(&groups, delta, (gb_counterparts){find_counterpart, difference}));
	if (is_digested(view)) {
		GB_STEP(gb_digest_make(&digest, &groups, difference->new_graph));
		add_digest(list, &digest, difference->classes);
	} else if (format == GB_AS_TEXT) {
		add_groups(&list, &groups);
	} else {
		add_edges(&list, "Added", &delta->added);
		add_edges(&list, "Removed", &delta->removed);
	}
	add_recounts(&doc, &difference->diff.recounted);
	begin_section(&doc, "Renamed", delta->renamed.count);
	GB_STEP(gb_list_renames(&list, &delta->renamed, is_digested(view) ? GB_DIGEST_ROWS : SIZE_MAX));
	add_notes(&list, view);
done:
	gb_digest_release(&digest);
	GB_RELEASE(&groups);
	return gb_doc_finish(&doc, rc, err);
}

int gb_write_diff_text(const gb_writer *writer, const gb_diff_view *view, gb_error *err)
{
	return write_diff(writer, GB_AS_TEXT, view, err);
}

int gb_write_diff_markdown(const gb_writer *writer, const gb_diff_view *view, gb_error *err)
{
	return write_diff(writer, GB_AS_MARKDOWN, view, err);
}

static void set_recounts(gb_json *json, const gb_recounts *recounts)
{
	json_t *array = gb_json_set(json, json->root, "recounted", json_array());

	for (size_t i = 0; i < recounts->count; i++) {
		json_t *edge = gb_json_append(json, array, gb_json_edge(json, &recounts->items[i].edge));

		gb_json_set(json, edge, "old_count", gb_json_count(recounts->items[i].old_count));
	}
}

static void set_weight(gb_json *json, const gb_weight_change *change)
{
	json_t *weight = gb_json_set(json, json->root, "weight", json_object());

	gb_json_set(json, weight, "old", gb_json_count(change->before));
	gb_json_set(json, weight, "new", gb_json_count(change->after));
	gb_json_set_weight_cause(json, gb_json_set(json, json->root, "weight_change", json_object()),
	                         change);
}

int gb_write_diff_json(const gb_writer *writer, const gb_diff_view *view, gb_error *err)
{
	const gb_diff_result *difference = view->difference;
	gb_json json;

	gb_json_start(&json, writer);
	gb_json_set(&json, json.root, "old", gb_json_commit(&json, difference->files.old_commit));
	gb_json_set(&json, json.root, "new", gb_json_commit(&json, difference->files.new_commit));
	gb_json_set_delta(&json, json.root, &difference->diff.delta);
	if (difference->directories)
		set_recounts(&json, &difference->diff.recounted);
	if (!difference->classes)
		set_weight(&json, &difference->weight);
	if (difference->gap == GB_GAP_SHALLOW)
		gb_json_set(&json, json.root, "boundary", json_true());
	return gb_json_finish(&json, err);
}

int gb_diff_note_doubts(gb_doubts *doubts, const gb_diff_result *difference, uint32_t depth)
{
	const gb_range ends = gb_comparison_range(&difference->files);
	const gb_delta *files = &difference->files.diff.delta;
	const gb_graph_diff *shown = &difference->diff;
	gb_dependencies recounted = {0};
	int rc;

	if (!difference->directories)
		return gb_doubts_note_delta(doubts, &shown->delta, ends);
	for (size_t i = 0; i < shown->recounted.count; i++)
		GB_STEP(GB_PUSH(&recounted, shown->recounted.items[i].edge));
	GB_STEP(gb_doubts_note_behind(doubts, &files->added, &shown->delta.added, depth, ends.tip));
	GB_STEP(gb_doubts_note_behind(doubts, &files->added, &recounted, depth, ends.tip));
	GB_STEP(
	    gb_doubts_note_behind(doubts, &files->removed, &shown->delta.removed, depth, ends.base));
	rc = gb_doubts_note_behind(doubts, &files->removed, &recounted, depth, ends.base);
done:
	GB_RELEASE(&recounted);
	return rc;
}
