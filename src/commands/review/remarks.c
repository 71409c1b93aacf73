/* The lists of a review that are not of edges. */
#include "commands/review/outline.h"

static int add_remark(gb_review_list *list, gb_review_remark remark, size_t most)
{
	return list->count++ < most ? GB_PUSH(&list->rows, remark) : GB_OK;
}

static int list_nodes(gb_review_list *list, const gb_review *review, size_t most)
{
	list->title = "Nodes that came or went";
	for (size_t i = 0; i < review->reaches.count; i++) {
		const gb_review_reach *reach = &review->reaches.items[i];

		GB_TRY(add_remark(list,
		                  (gb_review_remark){.sign = reach->removed ? '-' : '+',
		                                     .name = reach->node,
		                                     .text = reach->removed ? "left the graph of"
		                                                            : "entered the graph of",
		                                     .subject = reach->subject,
		                                     .others = reach->graphs - 1},
		                  most));
	}
	return GB_OK;
}

static gb_review_remark about_graph(const gb_review_graph *graph, char sign, const char *text)
{
	return (gb_review_remark){.sign = sign,
	                          .kind = gb_doxygen_graph_kind_name(graph->kind),
	                          .name = graph->subject[0] != '\0' ? graph->subject : graph->title,
	                          .text = text};
}

/* Without this, a review could count graphs and name nothing. */
static int list_one_sided(gb_review_list *list, const gb_review *review, size_t most)
{
	list->title = "Graphs that came or went";
	for (size_t i = 0; i < review->graphs.count; i++) {
		const gb_review_graph *graph = &review->graphs.items[i];
		const bool added = graph->status == GB_REVIEW_ADDED;

		if ((added || graph->status == GB_REVIEW_REMOVED) &&
		    gb_site_count(added ? graph->before.site : graph->after.site) > 0)
			GB_TRY(add_remark(list, about_graph(graph, added ? '+' : '-', NULL), most));
	}
	return GB_OK;
}

static int list_unknown(gb_review_list *list, const gb_review *review, size_t most)
{
	list->title = "Unknown";
	for (size_t i = 0; i < review->graphs.count; i++) {
		const gb_review_graph *graph = &review->graphs.items[i];

		if (graph->status == GB_REVIEW_UNKNOWN)
			GB_TRY(add_remark(list, about_graph(graph, '?', gb_review_reason_text(graph->reason)),
			                  most));
	}
	return GB_OK;
}

static int list_skipped(gb_review_list *list, const gb_review *review, size_t most)
{
	list->title = "Skipped files";
	for (size_t i = 0; i < review->skipped.count; i++)
		GB_TRY(add_remark(list,
		                  (gb_review_remark){.sign = '?',
		                                     .name = review->skipped.items[i].path,
		                                     .text = review->skipped.items[i].problem},
		                  most));
	return GB_OK;
}

int gb_review_list_remarks(gb_review_outline *outline, const gb_review *review, bool all)
{
	gb_review_list *lists = outline->lists;
	const size_t few = all ? SIZE_MAX : GB_REVIEW_SHORT_LIST / 2;

	GB_TRY(list_nodes(&lists[GB_REVIEW_LIST_NODES], review, outline->short_list));
	if (all || review->changes.count + review->renames.count + review->unseen.count == 0)
		GB_TRY(list_one_sided(&lists[GB_REVIEW_LIST_GRAPHS], review, outline->short_list));
	GB_TRY(list_unknown(&lists[GB_REVIEW_LIST_UNKNOWN], review, few));
	return list_skipped(&lists[GB_REVIEW_LIST_SKIPPED], review, outline->short_list);
}

const char *gb_review_remark_verb(const gb_review_remark *remark)
{
	if (remark->text != NULL)
		return "";
	return remark->sign == '+' ? "added " : "removed ";
}

void gb_review_put_remark(gb_buf *out, const gb_review_remark *remark, const char *separator,
                          void (*put_name)(gb_buf *, const char *),
                          void (*put_text)(gb_buf *, const char *))
{
	if (remark->kind != NULL)
		gb_buf_printf(out, "%s graph of ", remark->kind);
	if (remark->name != NULL)
		put_name(out, remark->name);
	else
		gb_buf_puts(out, "an unlinked node");
	if (remark->text == NULL)
		return;
	gb_buf_puts(out, separator);
	put_text(out, remark->text);
	if (remark->subject == NULL)
		return;
	gb_buf_putc(out, ' ');
	put_name(out, remark->subject);
	if (remark->others > 0)
		gb_buf_printf(out, " and %s more", gb_format_count(remark->others).text);
}
