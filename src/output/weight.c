#include "output/weight.h"

#include "output/edge.h"
#include "util/text.h"

#include <inttypes.h>
#include <stdio.h>

gb_number_text gb_format_growth(int64_t bytes)
{
	gb_number_text out;

	snprintf(out.text, sizeof out.text, "%c%.16s", bytes < 0 ? '-' : '+',
	         gb_format_bytes((uint64_t)imaxabs(bytes)).text);
	return out;
}

gb_number_text gb_format_share(int64_t part, uint64_t whole)
{
	const double share = whole > 0 ? 100.0 * (double)imaxabs(part) / (double)whole : 0;
	gb_number_text out = {""};

	if (share >= 0.005)
		snprintf(out.text, sizeof out.text, "%.*f%%", share < 0.095 ? 2 : share < 9.95, share);
	else if (whole > 0)
		snprintf(out.text, sizeof out.text, "%s%%", part != 0 ? "<0.01" : "0");
	return out;
}

void gb_doc_weight_move(gb_document *doc, uint64_t before, uint64_t after)
{
	const int64_t growth = (int64_t)(after - before);

	if (growth == 0) {
		gb_doc_add(doc, GB_STYLE_PLAIN, "stayed at %s", gb_format_bytes(after).text);
		return;
	}
	gb_doc_add(doc, growth > 0 ? GB_STYLE_REMOVED : GB_STYLE_ADDED, "%s %s",
	           growth > 0 ? "rose" : "fell", gb_format_bytes((uint64_t)imaxabs(growth)).text);
	if (before > 0)
		gb_doc_add(doc, GB_STYLE_PLAIN, " (%s)", gb_format_share(growth, before).text);
	gb_doc_add(doc, GB_STYLE_PLAIN, " to %s", gb_format_bytes(after).text);
}

void gb_doc_weight_cause(gb_document *doc, const gb_weight_change *change)
{
	const char *lead = gb_doc_line_is_empty(doc) ? "" : "; ";
	const gb_dependency *include = &change->include;
	const int64_t growth = gb_weight_growth(change);

	if (include->from != NULL)
		gb_doc_add(doc, GB_STYLE_PLAIN, "%s`%s:%u` %s includes `%s`%s", lead, include->from,
		           include->line, growth > 0 ? "now" : "no longer", include->to,
		           gb_guess_remark(include));
	else if (change->edited != NULL)
		gb_doc_add(doc, GB_STYLE_PLAIN, "%s`%s` %s", lead, change->edited,
		           growth > 0 ? "grew" : "shrank");
	if (change->alike > 0)
		gb_doc_add(doc, GB_STYLE_PLAIN, ", like %zu more file%s", (size_t)change->alike,
		           gb_plural(change->alike));
	if (change->explained != 0 && imaxabs(change->explained) < imaxabs(growth) / 4 * 3)
		gb_doc_add(doc, GB_STYLE_FAINT, " (%s of it)",
		           gb_format_share(change->explained, (uint64_t)imaxabs(growth)).text);
}

void gb_doc_weight_mark(gb_document *doc, const gb_weight_change *change, const gb_dependency *edge)
{
	if (change != NULL && change->include.from != NULL &&
	    gb_compare_dependencies(&change->include, edge) == 0)
		gb_doc_add(doc, GB_STYLE_NOTICE, "%s(%s most weight)", gb_doc_is_text(doc) ? "  " : " ",
		           gb_weight_growth(change) > 0 ? "adds" : "saves");
}

void gb_doc_some_names(gb_document *doc, const gb_strings *names, size_t most)
{
	const size_t shown = GB_MIN(names->count, most);

	for (size_t i = 0; i < shown; i++)
		gb_doc_add(doc, GB_STYLE_NOTICE, "%s`%s`",
		           i == 0                  ? ""
		           : i + 1 == names->count ? " and "
		                                   : ", ",
		           names->items[i]);
	if (shown < names->count)
		gb_doc_add(doc, GB_STYLE_NOTICE, " and %zu more", names->count - shown);
}

/* Those whose unknown weight went the other way. */
static const gb_strings *opposed(const gb_weight_change *change)
{
	return gb_weight_growth(change) > 0 ? &change->unweighed_lost : &change->unweighed_gained;
}

bool gb_weight_is_doubtful(const gb_weight_change *change)
{
	return opposed(change)->count > 0 || change->unread != NULL;
}

void gb_doc_weight_doubts(gb_document *doc, const gb_weight_change *change)
{
	if (opposed(change)->count > 0) {
		gb_doc_add(doc, GB_STYLE_NOTICE, "%s files now read the unweighed ",
		           gb_weight_growth(change) > 0 ? "Fewer" : "More");
		gb_doc_some_names(doc, opposed(change), 1);
		gb_doc_add(doc, GB_STYLE_NOTICE, ".%s", change->unread != NULL ? " " : "");
	}
	if (change->unread != NULL)
		gb_doc_add(doc, GB_STYLE_NOTICE,
		           "`%s` cannot be read on one side, and has no weight there.", change->unread);
}

void gb_json_set_weight_cause(gb_json *json, json_t *object, const gb_weight_change *change)
{
	gb_json_set(json, object, "existing", json_integer(change->existing));
	gb_json_set(json, object, "units_added", gb_json_count(change->units_added));
	gb_json_set(json, object, "units_removed", gb_json_count(change->units_removed));
	gb_json_set(json, object, "include",
	            change->include.from != NULL ? gb_json_edge(json, &change->include) : json_null());
	gb_json_set(json, object, "edited", gb_json_text(change->edited));
	gb_json_set(json, object, "explained", json_integer(change->explained));
	if (change->unweighed_gained.count > 0)
		gb_json_set(json, object, "unweighed_gained",
		            gb_json_texts(json, &change->unweighed_gained));
	if (change->unweighed_lost.count > 0)
		gb_json_set(json, object, "unweighed_lost", gb_json_texts(json, &change->unweighed_lost));
	if (change->unread != NULL)
		gb_json_set(json, object, "unknown", gb_json_text(change->unread));
}
