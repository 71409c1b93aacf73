/* A review for a reader: the summary, renames, the changes by section, and what is left unclear. */
#include "commands/review/output.h"

#include "cause/output.h"
#include "commands/review/pages_output.h"
#include "commands/review/ranking.h"
#include "commands/review/summary.h"
#include "commands/textconv/output.h"
#include "output/edge.h"
#include "util/text.h"

#include <string.h>

enum {
	MOST_CAUSES = 2
};

typedef struct review_writer {
	gb_document doc;
	const gb_review *review;
	const gb_review_view *view;
	const uint32_t *shown_in; /* by change, the graph whose picture shows it; NULL but in HTML */
	bool has_shown_causes;
} review_writer;

/* The heading of a list, which starts folded if it is long and is dropped if it is empty. */
static void begin_list(gb_document *doc, const char *title, size_t rows)
{
	gb_doc_begin(doc,
	             (gb_block){.kind = GB_BLOCK_HEADING,
	                        .level = doc->format == GB_AS_HTML ? 2 : 4,
	                        .fold = rows > GB_REVIEW_SHORT_LIST ? GB_FOLD_CLOSED : GB_FOLD_OPEN,
	                        .optional = true});
	gb_doc_add(doc, GB_STYLE_HEADING, "%s", title);
}

/* Returns how many of the `count` rows to show. */
static size_t begin_short_list(review_writer *self, const char *title, size_t count, size_t most)
{
	const size_t shown = self->view->all ? count : GB_MIN(count, most);

	begin_list(&self->doc, title, shown);
	if (!gb_doc_is_text(&self->doc))
		gb_doc_add(&self->doc, GB_STYLE_PLAIN, ": %zu", count);
	return shown;
}

static void end_list(gb_document *doc, size_t count, size_t shown)
{
	if (gb_doc_more(doc, 2, count, shown) && gb_doc_is_text(doc))
		gb_doc_add(doc, GB_STYLE_FAINT, " (--all lists them)");
}

/* What stands between a name and the words about it. */
static const char *separator(const gb_document *doc)
{
	return gb_doc_is_text(doc) ? "  " : ": ";
}

void gb_review_add_edge(gb_document *doc, const gb_review_change *change, bool counts_graphs)
{
	const gb_style colors[] = {GB_STYLE_ADDED, GB_STYLE_REMOVED, GB_STYLE_PLAIN};
	const gb_style facts = gb_doc_is_text(doc) ? GB_STYLE_PLAIN : GB_STYLE_FAINT;
	const gb_dependency *edge = &change->edge;
	const char *next = separator(doc);

	gb_doc_signed_item(doc, 2, "+-~"[change->verdict]);
	gb_doc_add(doc, gb_doc_is_text(doc) ? colors[change->verdict] : GB_STYLE_PLAIN, "`%s` -> `%s`",
	           edge->from, edge->to);
	gb_doc_add(doc, facts, "%s", gb_edge_marks(edge).text);
	if (change->verdict == GB_VERDICT_COUNT)
		gb_doc_add(doc, facts, "%s%u to %u", next, change->old_count, edge->count);
	else if (edge->count > 0)
		gb_doc_add(doc, facts, "%s%u include%s", next, edge->count, gb_plural(edge->count));
	else if (edge->line > 0)
		gb_doc_add(doc, facts, "%sline %u", next, edge->line);
	if (change->verdict == GB_VERDICT_COUNT || edge->count > 0 || edge->line > 0)
		next = ", ";
	if (counts_graphs && change->graphs > 0)
		gb_doc_add(doc, facts, "%sin %zu graph%s", next, (size_t)change->graphs,
		           gb_plural(change->graphs));
}

/* The commit behind a line. A page dates it, and leads to the line in the sources. */
static void add_credit(gb_document *doc, const gb_dependency *line, const gb_commit *sources)
{
	if (doc->format != GB_AS_HTML || line->commit == NULL) {
		gb_doc_credit(doc, line->commit);
		return;
	}
	gb_doc_add(doc, GB_STYLE_PLAIN, " (");
	gb_doc_commit(doc, line->commit, NULL, GB_COMMIT_AUTHOR | GB_COMMIT_DATED);
	if (doc->writer->links != NULL && sources != NULL && sources->repo == doc->writer->repo) {
		gb_doc_add(doc, GB_STYLE_PLAIN, "; ");
		gb_doc_add(doc, GB_STYLE_PLAIN, "source");
		gb_doc_link(doc, (gb_link){.kind = GB_LINK_BLAME,
		                           .commit = &sources->id,
		                           .path = gb_dependency_file(line),
		                           .line = line->line});
	}
	gb_doc_add(doc, GB_STYLE_PLAIN, ")");
}

/* "12 includes added, 19 removed" */
static void add_cause_totals(gb_document *doc, const gb_causes *causes)
{
	size_t removed = 0;
	size_t added;

	for (size_t i = 0; i < causes->count; i++)
		removed += causes->items[i].removed;
	added = causes->count - removed;
	if (added > 0)
		gb_doc_add(doc, GB_STYLE_PLAIN, "%zu include%s added%s", added, gb_plural(added),
		           removed > 0 ? ", " : "");
	if (removed > 0)
		gb_doc_add(doc, GB_STYLE_PLAIN, "%zu %sremoved", removed, added > 0 ? "" : "includes ");
}

/* `path` as seen from `directory`, if it lies below it. */
static const char *short_path(const char *path, const char *directory)
{
	const size_t size = strlen(directory);

	return gb_starts_with(path, directory) && path[size] == '/' ? path + size + 1 : path;
}

/* The includes behind a directory edge. Of many, a page folds all and the others show few. */
static void add_causes(review_writer *self, const gb_review_change *change)
{
	const gb_causes *causes = &change->causes;
	gb_document *doc = &self->doc;
	size_t shown = causes->count;

	if (causes->count > MOST_CAUSES && doc->format == GB_AS_HTML) {
		const bool opens = !self->has_shown_causes && causes->count <= GB_REVIEW_SHORT_LIST;

		self->has_shown_causes |= opens;
		gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_ITEM,
		                             .level = 4,
		                             .fold = opens ? GB_FOLD_OPEN : GB_FOLD_CLOSED});
		add_cause_totals(doc, causes);
	} else if (causes->count > MOST_CAUSES && !self->view->all) {
		shown = 1;
		if (change->verdict == GB_VERDICT_COUNT) {
			gb_doc_add(doc, GB_STYLE_PLAIN, " (");
			add_cause_totals(doc, causes);
			gb_doc_add(doc, GB_STYLE_PLAIN, ")");
			return;
		}
	}
	for (size_t i = 0; i < shown; i++) {
		gb_cause cause = causes->items[i];

		if (gb_doc_is_text(doc)) {
			cause.include.from = short_path(cause.include.from, change->edge.from);
			cause.include.to = short_path(cause.include.to, change->edge.to);
		}
		gb_doc_cause(doc, 6, &cause);
		gb_doc_add(doc, GB_STYLE_PLAIN, "%s", gb_edge_marks(&cause.include).text);
		add_credit(doc, &cause.include, cause.line_commit);
	}
	gb_doc_more(doc, 6, causes->count, shown);
}

/* In text, neighbouring includes of one commit share a line for it. */
static void add_shared_commit(gb_document *doc, const gb_review_section *section, size_t row)
{
	const gb_review_change **rows = section->rows.items;
	gb_commit *commit = rows[row]->edge.commit;
	size_t first = row;

	if (commit == NULL || (row + 1 < section->rows.count && rows[row + 1]->edge.commit == commit))
		return;
	while (first > 0 && rows[first - 1]->edge.commit == commit)
		first--;
	gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_ITEM, .level = 6});
	if (first < row)
		gb_doc_add(doc, GB_STYLE_FAINT, "these %zu: ", row - first + 1);
	gb_doc_commit(doc, commit, NULL, GB_COMMIT_IN_FULL);
}

static void add_change(review_writer *self, const gb_review_section *section, size_t row)
{
	const gb_review_change *change = section->rows.items[row];
	const uint32_t picture = self->shown_in != NULL && change->graphs > 0
	                             ? self->shown_in[change - self->review->changes.items]
	                             : GB_NONE;
	gb_document *doc = &self->doc;

	gb_review_add_edge(doc, change, !self->view->one_graph);
	if (picture != GB_NONE) {
		gb_doc_add(doc, GB_STYLE_PLAIN, " ");
		gb_doc_add(doc, GB_STYLE_PLAIN, "[picture]");
		gb_doc_link_within(doc, "graph-", picture);
	}
	if (change->relation != GB_RELATION_INCLUDE)
		add_causes(self, change);
	else if (gb_doc_is_text(doc))
		add_shared_commit(doc, section, row);
	else if (doc->format == GB_AS_MARKDOWN || change->causes.count == 0)
		add_credit(doc, &change->edge, change->line_commit);
	else /* One label can stand for several includes, and then the edge has no commit. */
		for (size_t i = 0; i < change->causes.count; i++)
			add_credit(doc, &change->causes.items[i].include, change->causes.items[i].line_commit);
}

/* A page shows the weightiest rows of a long section, and folds the rest. */
static int add_section(review_writer *self, gb_review_section *section)
{
	const size_t open =
	    self->doc.format == GB_AS_HTML && section->rows.count > GB_REVIEW_SHORT_LIST + 2
	        ? GB_REVIEW_SHORT_LIST
	        : section->rows.count;
	const size_t up = section->up;
	const size_t down = section->down;
	gb_document *doc = &self->doc;

	if (up + down == 0)
		return GB_OK;
	GB_TRY(gb_review_section_lead(section, open));
	begin_list(doc, section->title, doc->format == GB_AS_HTML ? 0 : section->rows.count);
	if (!section->of_counts && up > 0)
		gb_doc_add(doc, GB_STYLE_PLAIN, ": %zu added", up);
	else if (up > 0)
		gb_doc_add(doc, GB_STYLE_PLAIN, ": %zu count%s rose", up, gb_plural(up));
	if (section->of_counts && up == 0)
		gb_doc_add(doc, GB_STYLE_PLAIN, ": %zu count%s fell", down, gb_plural(down));
	else if (down > 0)
		gb_doc_add(doc, GB_STYLE_PLAIN, "%s %zu %s", up > 0 ? "," : ":", down,
		           section->of_counts ? "fell" : "removed");
	for (size_t row = 0; row < section->rows.count; row++) {
		if (row == open) {
			gb_doc_begin(doc,
			             (gb_block){.kind = GB_BLOCK_ITEM, .level = 1, .fold = GB_FOLD_CLOSED});
			gb_doc_add(doc, GB_STYLE_PLAIN, "%zu more", section->rows.count - open);
		}
		add_change(self, section, row);
	}
	end_list(doc, up + down, section->rows.count);
	return GB_OK;
}

static void add_renames(review_writer *self)
{
	const gb_review *review = self->review;
	const size_t shown =
	    begin_short_list(self, "Renamed or moved", review->renames.count, GB_REVIEW_SHORT_LIST);

	for (size_t i = 0; i < shown; i++)
		gb_doc_item(&self->doc, 2, GB_STYLE_PLAIN,
		            gb_doc_is_text(&self->doc) ? "%s => %s" : "`%s` is now `%s`",
		            review->renames.items[i].from, review->renames.items[i].to);
	end_list(&self->doc, review->renames.count, shown);
}

typedef enum redrawing {
	NEWLY_DRAWN,
	NO_LONGER_DOCUMENTED,
	NOT_IN_SOURCES
} redrawing;

static redrawing redrawing_of(const gb_review_change *change)
{
	if (change->is_spurious)
		return NOT_IN_SOURCES;
	return gb_review_change_fell(change) ? NO_LONGER_DOCUMENTED : NEWLY_DRAWN;
}

/* Edges that came or went in the documentation only. */
static void add_redrawn(review_writer *self, const char *title, redrawing wanted)
{
	const gb_review *review = self->review;
	size_t count = 0;
	size_t shown;

	for (size_t i = 0; i < review->redrawn.count; i++)
		count += redrawing_of(&review->redrawn.items[i]) == wanted;
	shown = begin_short_list(self, title, count, GB_REVIEW_SHORT_LIST / 2);
	for (size_t i = 0, left = shown; left > 0; i++) {
		if (redrawing_of(&review->redrawn.items[i]) != wanted)
			continue;
		gb_review_add_edge(&self->doc, &review->redrawn.items[i], !self->view->one_graph);
		left--;
	}
	end_list(&self->doc, count, shown);
}

static void add_nodes(review_writer *self)
{
	const gb_review *review = self->review;
	const size_t shown = begin_short_list(self, "Nodes that came or went", review->reaches.count,
	                                      GB_REVIEW_SHORT_LIST);
	gb_document *doc = &self->doc;

	for (size_t i = 0; i < shown; i++) {
		const gb_review_reach *reach = &review->reaches.items[i];

		if (gb_doc_is_text(doc))
			gb_doc_signed_item(doc, 2, reach->removed ? '-' : '+');
		else
			gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_ITEM, .level = 2});
		gb_doc_add(doc, GB_STYLE_PLAIN, reach->node != NULL ? "`%s`" : "%s",
		           reach->node != NULL ? reach->node : "an unlinked node");
		gb_doc_pad(doc, 1);
		gb_doc_add(doc, GB_STYLE_PLAIN, " %s the graph of `%s`",
		           reach->removed ? "left" : "entered", reach->subject);
		if (reach->graphs > 1)
			gb_doc_add(doc, GB_STYLE_PLAIN, " and %zu more", (size_t)reach->graphs - 1);
	}
	end_list(doc, review->reaches.count, shown);
}

/* '?' for an unknown graph; '+' or '-' for one that came to or went from an existing site; or 0. */
static char sign_of(const gb_review_graph *graph)
{
	if (graph->status == GB_REVIEW_ADDED && gb_site_count(graph->before.site) > 0)
		return '+';
	if (graph->status == GB_REVIEW_REMOVED && gb_site_count(graph->after.site) > 0)
		return '-';
	return graph->status == GB_REVIEW_UNKNOWN ? '?' : '\0';
}

static bool has_sign(const gb_review_graph *graph, const char *signs)
{
	return sign_of(graph) != '\0' && strchr(signs, sign_of(graph)) != NULL;
}

static void add_graphs(review_writer *self, const char *title, const char *signs, size_t most)
{
	const gb_review *review = self->review;
	gb_document *doc = &self->doc;
	size_t count = 0;
	size_t shown;

	for (size_t i = 0; i < review->graphs.count; i++)
		count += has_sign(&review->graphs.items[i], signs);
	shown = begin_short_list(self, title, count, most);
	for (size_t i = 0, left = shown; left > 0; i++) {
		const gb_review_graph *graph = &review->graphs.items[i];

		if (!has_sign(graph, signs))
			continue;
		gb_doc_signed_item(doc, 2, sign_of(graph));
		gb_doc_add(doc, GB_STYLE_PLAIN, "%s graph of `%s`", gb_doxygen_graph_kind_name(graph->kind),
		           graph->subject[0] != '\0' ? graph->subject : graph->title);
		if (graph->status == GB_REVIEW_UNKNOWN)
			gb_doc_add(doc, GB_STYLE_PLAIN, "%s%s", separator(doc),
			           gb_review_reason_words(graph->reason));
		left--;
	}
	end_list(doc, count, shown);
}

static void add_skipped(review_writer *self)
{
	const gb_review *review = self->review;
	const size_t shown =
	    begin_short_list(self, "Skipped files", review->skipped.count, GB_REVIEW_SHORT_LIST);

	for (size_t i = 0; i < shown; i++)
		gb_doc_item(&self->doc, 2, GB_STYLE_PLAIN, "`%s`: %s", review->skipped.items[i].path,
		            review->skipped.items[i].problem);
	end_list(&self->doc, review->skipped.count, shown);
}

/* Why an edge that one side draws is no change. */
static const char *doubt_text(const gb_review_doubt *doubt)
{
	switch (doubt->reason) {
	case GB_REASON_REDRAWN:
		return doubt->removed ? "only no longer drawn" : "only newly drawn";
	case GB_REASON_UNREADABLE:
		return "the other side's graph is unreadable";
	case GB_REASON_TRUNCATED:
		return "the other side's graph is truncated there";
	case GB_REASON_NODE_LIMIT:
		return "the other side's graph may be past the node limit";
	case GB_REASON_MAP_ONLY:
		return "the other side's map cannot show it";
	default:
		return "no graph of the other side would show it";
	}
}

static void add_doubts(review_writer *self)
{
	const gb_review *review = self->review;
	const size_t count = review->doubts.count;
	gb_document *doc = &self->doc;
	size_t known = 0;

	if (count == 0)
		return;
	for (size_t i = 0; i < count; i++)
		known += review->doubts.items[i].reason == GB_REASON_REDRAWN;
	gb_doc_gap(doc);
	gb_doc_paragraph(doc, GB_STYLE_FAINT, "Not counted: %zu edge%s drawn on one side only", count,
	                 gb_plural(count));
	if (known > 0 && known < count)
		gb_doc_add(doc, GB_STYLE_FAINT, "; %zu exist%s on both, and the rest may", known,
		           known == 1 ? "s" : "");
	else
		gb_doc_add(doc, GB_STYLE_FAINT,
		           known > 0 ? ", but existing on both" : ", which the other may hide");
	gb_doc_add(doc, GB_STYLE_FAINT,
	           !gb_doc_is_text(doc) ? "."
	           : self->view->all    ? ":"
	                                : " (--all lists them)");
	for (size_t i = 0; gb_doc_is_text(doc) && self->view->all && i < count; i++) {
		const gb_review_doubt *doubt = &review->doubts.items[i];

		gb_doc_item(doc, 4, GB_STYLE_FAINT, "%s -> %s%s  %s", doubt->edge.from, doubt->edge.to,
		            gb_relation_note(doubt->relation), doubt_text(doubt));
	}
}

/* On one screen, the pages get the room that the graphs leave. */
static size_t most_pages(const gb_review *review, const gb_review_view *view)
{
	if (view->all)
		return SIZE_MAX;
	return !view->one_screen ? 30 : review->changes.count > GB_REVIEW_SHORT_LIST ? 4 : 10;
}

int gb_write_review(const gb_writer *writer, gb_text_format format, const gb_review *review,
                    const gb_review_view *view, const uint32_t *shown_in, gb_error *err)
{
	review_writer self = {{.writer = writer, .format = format}, review, view, shown_in, false};
	gb_review_section sections[GB_REVIEW_SECTIONS] = {{0}};
	int rc;

	GB_STEP(gb_review_sections_make(sections, review, view));
	if (!view->one_graph)
		GB_STEP(gb_review_add_summary(&self.doc, review, view));
	if (view->contents != NULL) {
		gb_doc_flush(&self.doc);
		gb_buf_puts(writer->out, view->contents);
	}
	gb_doc_dated_sources(&self.doc, &review->sources[0], &review->sources[1]);
	add_renames(&self);
	for (size_t i = 0; i < GB_REVIEW_SECTIONS; i++)
		GB_STEP(add_section(&self, &sections[i]));
	add_redrawn(&self, "Newly drawn, but in the sources before", NEWLY_DRAWN);
	add_redrawn(&self, "No longer documented, but still in the sources", NO_LONGER_DOCUMENTED);
	add_redrawn(&self, "Calls that Doxygen draws on one side, but that the sources of neither make",
	            NOT_IN_SOURCES);
	add_nodes(&self);
	/* Without this list, a review could count graphs and name nothing. */
	if (!view->one_graph && (view->all || review->changes.count + review->renames.count +
	                                              review->unseen.count + review->redrawn.count ==
	                                          0))
		add_graphs(&self, "Graphs that came or went", "+-", GB_REVIEW_SHORT_LIST);
	if (!view->one_graph)
		add_graphs(&self, "Unknown", "?", GB_REVIEW_SHORT_LIST / 2);
	/* In a terminal they have been warnings. */
	if (format != GB_AS_TEXT)
		add_skipped(&self);
	add_doubts(&self);
	if (format == GB_AS_TEXT && view->hint != NULL)
		gb_doc_paragraph(&self.doc, GB_STYLE_FAINT, "%s", view->hint);
	if (view->pages != NULL)
		GB_STEP(gb_doc_add_pages(&self.doc, view->pages, most_pages(review, view)));
done:
	for (size_t i = 0; i < GB_REVIEW_SECTIONS; i++)
		GB_RELEASE(&sections[i].rows);
	return gb_doc_finish(&self.doc, rc, err);
}

int gb_write_review_text(const gb_writer *writer, const gb_review *review,
                         const gb_review_view *view, gb_error *err)
{
	return gb_write_review(writer, GB_AS_TEXT, review, view, NULL, err);
}

int gb_write_review_markdown(const gb_writer *writer, const gb_review *review,
                             const gb_review_view *view, gb_error *err)
{
	return gb_write_review(writer, GB_AS_MARKDOWN, review, view, NULL, err);
}
