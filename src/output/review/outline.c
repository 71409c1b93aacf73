#include "output/review/outline.h"

#include "util/path.h"
#include "util/text.h"

#include <string.h>

enum {
	SCREEN = 30,           /* up to so many changes, none is left out */
	MOST_ROWS = 100,       /* in a section */
	MOST_SYMBOL_ROWS = 15, /* in a section of classes or functions */
	MOST_SUBJECT_ROWS = 5, /* of those that only came or went with their file or class */
	MOST_CAUSES = 2,
	COUNTS = GB_RELATIONS
};

static const struct {
	size_t key; /* a relation, or COUNTS */
	const char *title;
	const char *subjects;
} section_kinds[GB_REVIEW_SECTIONS] = {
    {GB_RELATION_INCLUDE, "Includes", "files"},
    {GB_RELATION_DIRECTORY, "Directory dependencies", "directories"},
    {GB_RELATION_BASE, "Base classes", "classes"},
    {GB_RELATION_MEMBER, "Member types", "classes"},
    {GB_RELATION_TEMPLATE, "Template instances", "classes"},
    {GB_RELATION_CALL, "Calls", "functions"},
    {GB_RELATION_OTHER, "Edges of other graphs", "nodes"},
    {COUNTS, "Includes between directories", "directories"}};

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
	share shares[GB_REASONS + GB_DIAGRAM_KINDS] = {{0}};
	size_t count = 0;

	for (size_t i = 0; i < review->graphs.count; i++) {
		const gb_review_graph *graph = &review->graphs.items[i];
		const char *word =
		    by_reason ? reason_words[graph->reason] : gb_diagram_kind_name(graph->kind);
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

static int64_t growth(const gb_review_change *change)
{
	return change->verdict == GB_VERDICT_REMOVED ? -(int64_t)change->edge.count
	                                             : (int64_t)change->edge.count - change->old_count;
}

/* A directory's count takes in its subdirectories', so it may only repeat what theirs say. */
static bool is_sum_of_others(const gb_review *review, size_t index)
{
	const gb_review_change *parent = &review->changes.items[index];
	const char *counted = NULL;
	int64_t sum = 0;

	for (size_t i = index + 1; i < review->changes.count; i++) {
		const gb_review_change *child = &review->changes.items[i];

		if (child->relation != GB_RELATION_DIRECTORY ||
		    !gb_starts_with(child->edge.from, parent->edge.from))
			break;
		if (strcmp(child->edge.to, parent->edge.to) != 0 ||
		    strcmp(child->edge.from, parent->edge.from) == 0 ||
		    !gb_path_is_within(child->edge.from, parent->edge.from) ||
		    (counted != NULL && gb_path_is_within(child->edge.from, counted)))
			continue;
		counted = child->edge.from;
		sum += growth(child);
	}
	return sum == growth(parent);
}

static bool belongs_to(const gb_review_change *change, size_t key)
{
	return change->verdict == GB_VERDICT_COUNT ? key == COUNTS : key == change->relation;
}

static void put_totals(gb_buf *out, const gb_review *review, size_t key)
{
	size_t counts[2] = {0};

	for (size_t i = 0; i < review->changes.count; i++)
		if (belongs_to(&review->changes.items[i], key))
			counts[key == COUNTS ? growth(&review->changes.items[i]) < 0
			                     : review->changes.items[i].verdict == GB_VERDICT_REMOVED]++;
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

/* Adds up to `most` rows, and sets *left to how many more there are. */
static int add_rows(size_t *left, gb_review_section *section, const gb_review *review, size_t key,
                    bool with_subject, size_t most, size_t *sums)
{
	*left = 0;
	for (size_t i = 0; i < review->changes.count; i++) {
		const gb_review_change *change = &review->changes.items[i];

		if (!belongs_to(change, key) || change->with_subject != with_subject)
			continue;
		section->count++;
		if (sums != NULL && is_sum_of_others(review, i))
			++*sums;
		else if (most == 0)
			++*left;
		else {
			GB_TRY(GB_PUSH(&section->rows, change));
			most--;
		}
	}
	return GB_OK;
}

static void put_left_out(gb_buf *out, size_t count, const char *which, const char *subjects)
{
	if (count > 0)
		gb_buf_printf(out, "%s%s more%s%s", out->size > 0 ? ", and " : "",
		              gb_format_count(count).text, which, subjects);
}

static int fill_section(gb_review_section *section, const gb_review *review, size_t index, bool all)
{
	const size_t key = section_kinds[index].key;
	const bool is_path =
	    key == COUNTS || key == GB_RELATION_INCLUDE || key == GB_RELATION_DIRECTORY;
	size_t left[2];
	size_t sums = 0;

	section->title = section_kinds[index].title;
	put_totals(&section->totals, review, key);
	GB_TRY(add_rows(&left[0], section, review, key, false,
	                all       ? SIZE_MAX
	                : is_path ? MOST_ROWS
	                          : MOST_SYMBOL_ROWS,
	                key == COUNTS && !all ? &sums : NULL));
	GB_TRY(
	    add_rows(&left[1], section, review, key, true, all ? SIZE_MAX : MOST_SUBJECT_ROWS, NULL));
	put_left_out(&section->left_out, left[0], "", "");
	put_left_out(&section->left_out, left[1], " of new or deleted ", section_kinds[index].subjects);
	put_left_out(&section->left_out, sums, " that only add up those of subdirectories", "");
	return section->totals.failed || section->left_out.failed ? GB_ENOMEM : GB_OK;
}

int gb_review_outline_make(gb_review_outline *out, const gb_review *review,
                           const gb_review_view *view)
{
	*out = (gb_review_outline){.short_list = view->all ? SIZE_MAX : GB_REVIEW_SHORT_LIST};
	put_headline(&out->headline, review, view);
	put_tool(&out->tools, "Doxygen", review->doxygen);
	put_tool(&out->tools, "Graphviz", review->graphviz);
	put_footnote(&out->footnote, review);
	for (gb_review_status status = 0; status < GB_REVIEW_STATUSES; status++) {
		put_shares(&out->details[status], review, status);
		GB_TRY(gb_buf_status(&out->details[status]));
	}
	for (size_t i = 0; i < GB_REVIEW_SECTIONS; i++)
		GB_TRY(fill_section(&out->sections[i], review, i,
		                    view->all || review->changes.count <= SCREEN));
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
		gb_buf_release(&outline->sections[i].left_out);
		GB_RELEASE(&outline->sections[i].rows);
	}
}

char gb_review_sign(const gb_review_change *change)
{
	return "+-~"[change->verdict];
}

void gb_review_put_facts(gb_buf *out, const gb_review_change *change)
{
	if (change->verdict == GB_VERDICT_COUNT)
		gb_buf_printf(out, "%u to %u, ", change->old_count, change->edge.count);
	else if (change->edge.count > 0)
		gb_buf_printf(out, "%u include%s, ", change->edge.count, gb_plural(change->edge.count));
	else if (change->edge.line > 0)
		gb_buf_printf(out, "line %u, ", change->edge.line);
	gb_buf_printf(out, "in %s graph%s", gb_format_count(change->graphs).text,
	              gb_plural(change->graphs));
}

void gb_review_put_reach(gb_buf *out, const gb_review_reach *reach)
{
	gb_buf_printf(out, "%s the graph of %s", reach->removed ? "left" : "entered", reach->subject);
	if (reach->graphs > 1)
		gb_buf_printf(out, " and %s more", gb_format_count(reach->graphs - 1).text);
}

const char *gb_review_reason_text(gb_review_reason reason)
{
	return reason_words[reason];
}

const char *gb_review_short_path(const char *path, const char *directory)
{
	const size_t size = strlen(directory);

	return gb_starts_with(path, directory) && path[size] == '/' ? path + size + 1 : path;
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

bool gb_review_sums_up_causes(const gb_review_change *change, const gb_review_view *view)
{
	return change->verdict == GB_VERDICT_COUNT &&
	       change->causes.count > gb_review_causes_shown(change, view);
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
