#include "commands/review/outline.h"

#include "commands/review/ranking.h"
#include "util/text.h"

#include <string.h>

enum {
	FEW_CHANGES = 30, /* up to so many, none is left out */
	SCREEN_ROWS = 24, /* shared among the sections */
	LONG_ROWS = 50,   /* otherwise a section has so many for each of its shares */
	MOST_CAUSES = 2,
	COUNTS = GB_RELATIONS,
	UNSEEN
};

static const struct {
	size_t key; /* a relation, COUNTS or UNSEEN */
	const char *title;
	size_t shares; /* of the room */
} section_kinds[GB_REVIEW_SECTIONS] = {
    {GB_RELATION_INCLUDE, "Includes", 4},
    {UNSEEN, "Includes that the sources show and the maps cannot", 4},
    {GB_RELATION_DIRECTORY, "Directory dependencies", 2},
    {GB_RELATION_BASE, "Base classes", 1},
    {GB_RELATION_MEMBER, "Member types", 1},
    {GB_RELATION_TEMPLATE, "Template instances", 1},
    {GB_RELATION_CALL, "Calls", 1},
    {GB_RELATION_OTHER, "Edges of other graphs", 2},
    {COUNTS, "Includes between directories", 3}};

static const char *const reason_words[GB_REASONS] = {
    [GB_REASON_REDRAWN] = "drawn otherwise",
    [GB_REASON_TOOL] = "tool version",
    [GB_REASON_LABEL] = "label",
    [GB_REASON_TOOLTIP] = "tooltip",
    [GB_REASON_LAYOUT] = "layout",
    [GB_REASON_RENUMBERING] = "renumbering",
    [GB_REASON_FORMATTING] = "formatting",
    [GB_REASON_UNREADABLE] = "unreadable",
    [GB_REASON_TRUNCATED] = "may be truncated",
    [GB_REASON_NODE_LIMIT] = "perhaps dropped at the node limit",
    [GB_REASON_MAP_ONLY] = "a map that does not show everything",
    [GB_REASON_UNCONFIRMED] = "an edge that the other side may hide"};

typedef struct share {
	size_t count;
	const char *word;
} share;

static int compare_shares(const void *left, const void *right)
{
	const share *a = left;
	const share *b = right;

	return a->count != b->count ? GB_COMPARE(b->count, a->count) : strcmp(a->word, b->word);
}

static void put_shares(gb_buf *out, const gb_review *review, gb_review_status status)
{
	const bool by_reason = status == GB_REVIEW_NOISE || status == GB_REVIEW_UNKNOWN;
	share shares[GB_REASONS + GB_DOXYGEN_KINDS] = {{0}};
	size_t count = 0;

	for (size_t i = 0; i < review->graphs.count; i++) {
		const gb_review_graph *graph = &review->graphs.items[i];
		const char *word =
		    by_reason ? reason_words[graph->reason] : gb_doxygen_graph_kind_name(graph->kind);
		size_t at = 0;

		if (graph->status != status)
			continue;
		while (at < count && shares[at].word != word)
			at++;
		count += at == count;
		shares[at] = (share){shares[at].count + 1, word};
	}
	gb_sort(shares, count, sizeof *shares, compare_shares);
	for (size_t i = 0; i < count; i++)
		gb_buf_printf(out, "%s%s (%s)", i > 0 ? ", " : "", shares[i].word,
		              gb_format_count(shares[i].count).text);
}

static void put_headline(gb_buf *out, const gb_review *review, const gb_review_view *view)
{
	const size_t total = review->graphs.count;
	const size_t noise = review->totals[GB_REVIEW_NOISE];

	if (total == 0) {
		gb_buf_printf(out, "No graph differs between %s and %s", view->before, view->after);
		return;
	}
	gb_buf_printf(out, "%s graph%s between %s and %s", gb_format_count(total).text,
	              total == 1 ? " differs" : "s differ", view->before, view->after);
	if (noise == total)
		gb_buf_puts(out, ": only noise");
	else if (noise > 0)
		gb_buf_printf(out, ": %zu%% noise", GB_MAX(noise * 100 / total, 1));
}

static void put_tool(gb_buf *out, const char *tool, gb_review_versions versions)
{
	if (strcmp(versions.before, versions.after) != 0)
		gb_buf_printf(out, "%s%s changed from %s to %s", out->size > 0 ? ", and " : "", tool,
		              versions.before, versions.after);
}

static void put_footnote(gb_buf *out, const gb_review *review)
{
	size_t unknown = 0;
	size_t known;

	for (size_t i = 0; i < review->doubts.count; i++)
		unknown += review->doubts.items[i].reason != GB_REASON_REDRAWN;
	known = review->doubts.count - unknown;
	if (review->doubts.count == 0)
		return;
	gb_buf_printf(out, "Not counted: %s edge%s drawn on one side only",
	              gb_format_count(review->doubts.count).text, gb_plural(review->doubts.count));
	if (known > 0 && unknown > 0)
		gb_buf_printf(out, "; %s exist%s on both, and the rest may", gb_format_count(known).text,
		              known == 1 ? "s" : "");
	else
		gb_buf_puts(out, known > 0 ? ", but existing on both" : ", which the other may hide");
}

static bool belongs_to(const gb_review_change *change, size_t key)
{
	return change->verdict == GB_VERDICT_COUNT ? key == COUNTS : key == change->relation;
}

static void put_totals(gb_buf *out, const size_t counts[2], size_t key)
{
	if (counts[0] > 0 && key == COUNTS)
		gb_buf_printf(out, "%s count%s rose", gb_format_count(counts[0]).text,
		              gb_plural(counts[0]));
	else if (counts[0] > 0)
		gb_buf_printf(out, "%s added", gb_format_count(counts[0]).text);
	if (counts[1] > 0)
		gb_buf_printf(out, "%s%s %s%s", counts[0] > 0 ? ", " : "", gb_format_count(counts[1]).text,
		              key != COUNTS || counts[0] > 0 ? ""
		              : counts[1] == 1               ? "count "
		                                             : "counts ",
		              key == COUNTS ? "fell" : "removed");
}

static int fill_section(gb_review_section *section, const gb_review *review, size_t index, bool all)
{
	const size_t key = section_kinds[index].key;
	const gb_review_change *changes = key == UNSEEN ? review->unseen.items : review->changes.items;
	const size_t count = key == UNSEEN ? review->unseen.count : review->changes.count;
	size_t totals[2] = {0};

	section->title = section_kinds[index].title;
	for (size_t i = 0; i < count; i++) {
		if (key != UNSEEN && !belongs_to(&changes[i], key))
			continue;
		section->count++;
		totals[changes[i].verdict == GB_VERDICT_REMOVED || gb_review_growth(&changes[i]) < 0]++;
		if (all || key != COUNTS || !gb_review_is_sum_of_others(review, i))
			GB_TRY(GB_PUSH(&section->rows, &changes[i]));
	}
	put_totals(&section->totals, totals, key);
	return gb_buf_status(&section->totals);
}

/* Deals the rows in rounds, so that what a short section leaves goes to the others. */
static void share_screen(size_t room[GB_REVIEW_SECTIONS], const gb_review_section *sections)
{
	size_t dealt = 0;

	for (size_t round = 1; round <= SCREEN_ROWS && dealt < SCREEN_ROWS; round++) {
		dealt = 0;
		for (size_t i = 0; i < GB_REVIEW_SECTIONS; i++) {
			room[i] = GB_MIN(sections[i].rows.count, round * section_kinds[i].shares);
			dealt += room[i];
		}
	}
}

static int shorten_sections(gb_review_section *sections, bool one_screen)
{
	size_t room[GB_REVIEW_SECTIONS];

	share_screen(room, sections);
	for (size_t i = 0; i < GB_REVIEW_SECTIONS; i++) {
		gb_review_section *section = &sections[i];
		const size_t shares = section_kinds[i].shares;

		GB_TRY(gb_review_keep_weightiest(section, one_screen   ? room[i]
		                                          : shares > 1 ? shares * LONG_ROWS
		                                                       : GB_REVIEW_SHORT_LIST));
	}
	return GB_OK;
}

int gb_review_outline_make(gb_review_outline *out, const gb_review *review,
                           const gb_review_view *view)
{
	const bool whole = view->all || review->changes.count + review->unseen.count <= FEW_CHANGES;

	*out = (gb_review_outline){
	    .review = review, .view = view, .short_list = view->all ? SIZE_MAX : GB_REVIEW_SHORT_LIST};
	put_headline(&out->headline, review, view);
	put_tool(&out->tools, "Doxygen", review->doxygen);
	put_tool(&out->tools, "Graphviz", review->graphviz);
	put_footnote(&out->footnote, review);
	for (gb_review_status status = 0; status < GB_REVIEW_STATUSES; status++) {
		put_shares(&out->details[status], review, status);
		GB_TRY(gb_buf_status(&out->details[status]));
	}
	for (size_t i = 0; i < GB_REVIEW_SECTIONS; i++)
		GB_TRY(fill_section(&out->sections[i], review, i, whole));
	if (!whole)
		GB_TRY(shorten_sections(out->sections, view->one_screen));
	GB_TRY(gb_review_list_remarks(out, review, view->all));
	return out->headline.failed || out->tools.failed || out->footnote.failed ? GB_ENOMEM : GB_OK;
}

void gb_review_outline_release(gb_review_outline *outline)
{
	gb_buf_release(&outline->headline);
	gb_buf_release(&outline->tools);
	gb_buf_release(&outline->footnote);
	for (gb_review_status status = 0; status < GB_REVIEW_STATUSES; status++)
		gb_buf_release(&outline->details[status]);
	for (size_t i = 0; i < GB_REVIEW_SECTIONS; i++) {
		gb_buf_release(&outline->sections[i].totals);
		GB_RELEASE(&outline->sections[i].rows);
	}
	for (size_t i = 0; i < GB_REVIEW_LISTS; i++)
		GB_RELEASE(&outline->lists[i].rows);
}

int gb_review_outline_write(const gb_writer *writer, const gb_review *review,
                            const gb_review_view *view,
                            int (*write)(const gb_writer *, const gb_review_outline *, gb_error *),
                            gb_error *err)
{
	gb_review_outline outline;
	int rc = gb_review_outline_make(&outline, review, view);

	if (rc == GB_OK)
		rc = write(writer, &outline, err);
	gb_review_outline_release(&outline);
	return rc < 0 ? rc : gb_buf_status(writer->out);
}

char gb_review_sign(const gb_review_change *change)
{
	return "+-~"[change->verdict];
}

void gb_review_put_facts(gb_buf *out, const gb_review_change *change)
{
	if (change->graphs == 0) {
		gb_buf_printf(out, "line %u", change->edge.line);
		return;
	}
	if (change->verdict == GB_VERDICT_COUNT)
		gb_buf_printf(out, "%u to %u, ", change->old_count, change->edge.count);
	else if (change->edge.count > 0)
		gb_buf_printf(out, "%u include%s, ", change->edge.count, gb_plural(change->edge.count));
	else if (change->edge.line > 0)
		gb_buf_printf(out, "line %u, ", change->edge.line);
	gb_buf_printf(out, "in %s graph%s", gb_format_count(change->graphs).text,
	              gb_plural(change->graphs));
}

const char *gb_review_reason_text(gb_review_reason reason)
{
	return reason_words[reason];
}

const char *gb_review_doubt_text(const gb_review_doubt *doubt)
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

size_t gb_review_causes_shown(const gb_review_change *change, const gb_review_view *view)
{
	if (change->relation == GB_RELATION_INCLUDE)
		return 0;
	if (view->all || change->causes.count <= MOST_CAUSES)
		return change->causes.count;
	return change->verdict == GB_VERDICT_COUNT ? 0 : 1;
}

void gb_review_put_summary(gb_buf *out, const gb_review_change *change, const gb_review_view *view)
{
	if (change->verdict != GB_VERDICT_COUNT ||
	    change->causes.count == gb_review_causes_shown(change, view))
		return;
	gb_buf_puts(out, " (");
	gb_review_put_causes(out, change);
	gb_buf_putc(out, ')');
}

void gb_review_put_causes(gb_buf *out, const gb_review_change *change)
{
	size_t removed = 0;
	size_t added;

	for (size_t i = 0; i < change->causes.count; i++)
		removed += change->causes.items[i].removed;
	added = change->causes.count - removed;
	if (added > 0)
		gb_buf_printf(out, "%zu include%s added%s", added, gb_plural(added),
		              removed > 0 ? ", " : "");
	if (removed > 0)
		gb_buf_printf(out, "%zu %sremoved", removed, added > 0 ? "" : "includes ");
}
