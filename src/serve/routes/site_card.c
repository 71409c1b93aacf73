#include "serve/routes/site_card.h"

#include "commands/blame/output.h"
#include "output/edge.h"
#include "util/text.h"

#define ARROW "\u2192"

/* "Ada Author, 2024-01-03: 1a2b3c4 Split the parser" */
static void write_credit(const gb_writer *writer, gb_commit *commit, bool or_older)
{
	gb_html(writer, "<p class=\"credit\"><b>%s</b>, <span class=\"nowrap\">%s%s</span>: ",
	        commit->details->author.name, gb_commit_date(commit, GB_DATE_DAY).text,
	        or_older ? " or earlier" : "");
	gb_put_commit(writer, GB_AS_HTML, (gb_commit_label){.commit = commit});
	gb_html(writer, " %s</p>", commit->details->subject);
}

static void write_cause(const gb_writer *writer, const gb_cause *cause, const gb_cause *above)
{
	gb_commit *commit = cause->include.commit;

	gb_html(writer, "<li>");
	if (commit != NULL && (above == NULL || above->include.commit != commit))
		write_credit(writer, commit, false);
	gb_html(writer, "<p class=\"source\" title=\"%s " ARROW " %s\">",
	        gb_dependency_file(&cause->include), cause->include.to);
	gb_html_cause(writer, cause, true);
	gb_html(writer, "%s</p></li>\n", commit == NULL ? ", by an unknown commit" : "");
}

static void write_causes(const gb_writer *writer, const char *heading, const gb_causes *causes)
{
	if (causes->count == 0)
		return;
	gb_html(writer, "<h3>%s</h3><ul class=\"items\">\n", heading);
	for (size_t i = 0; i < causes->count; i++) {
		if (i == GB_SHOWN_CAUSES)
			gb_html(writer, "</ul><details><summary>and %zu more</summary><ul class=\"items\">\n",
			        causes->count - i);
		write_cause(writer, &causes->items[i], i > 0 ? &causes->items[i - 1] : NULL);
	}
	gb_html(writer, causes->count > GB_SHOWN_CAUSES ? "</ul></details>\n" : "</ul>\n");
}

static void write_title(const gb_writer *writer, const gb_meaning *meaning)
{
	const char *arrow = meaning->type == GB_MEANING_EDGE ? strstr(meaning->text, " -> ") : NULL;

	if (arrow == NULL) {
		gb_html(writer, "%s", meaning->type == GB_MEANING_GRAPH ? "This graph" : meaning->text);
		return;
	}
	gb_escape(writer->out, GB_ESCAPE_XML, meaning->text, (size_t)(arrow - meaning->text));
	gb_html(writer, " " ARROW " %s", arrow + strlen(" -> "));
}

static void write_full_names(const gb_writer *writer, const gb_meaning *meaning)
{
	const gb_dependency *edge = &meaning->edge;

	if (meaning->type == GB_MEANING_EDGE) {
		if (!gb_starts_with(meaning->text, edge->from) || strstr(meaning->text, edge->to) == NULL)
			gb_html(writer, "<p class=\"faint more\">%s " ARROW " %s</p>\n", edge->from, edge->to);
	} else if (meaning->name != NULL && strcmp(meaning->name, meaning->text) != 0) {
		gb_html(writer, "<p class=\"faint more\">%s</p>\n", meaning->name);
	}
}

static void write_history(const gb_writer *writer, const gb_meaning *meaning,
                          const gb_causes *causes)
{
	const gb_first_seen *changed = &meaning->changed;
	const gb_first_seen *since = &meaning->since;
	const bool is_by_cause = causes->count == 1 && !changed->or_older &&
	                         causes->items[0].include.commit == changed->source.commit;

	if (is_by_cause && since->source.commit == changed->source.commit && !since->or_older) {
		gb_html(writer, "<p class=\"same\">That commit also put it in the documentation.</p>");
		return;
	}
	if (since->source.commit != changed->source.commit) {
		if (meaning->old_count > 0)
			gb_html(writer,
			        is_by_cause ? "<p class=\"same\">That took the count from %u to %u.</p>"
			                    : "<h3>The count went from %u to %u in</h3>",
			        meaning->old_count, meaning->edge.count);
		else
			gb_html(writer, "<h3>Last changed in</h3>");
		if (!is_by_cause || meaning->old_count == 0)
			write_credit(writer, changed->source.commit, changed->or_older);
	}
	gb_html(writer, "<h3>In the documentation since</h3>");
	write_credit(writer, since->source.commit, since->or_older);
}

static void write_links(const gb_writer *writer, const gb_blame *lines, uint32_t line,
                        gb_blame_source changed)
{
	gb_html(writer, "<p class=\"tabs more\">");
	gb_html_link(
	    writer,
	    (gb_link){GB_LINK_BLAME, &lines->commit->id, lines->files.items[0].path, line, NULL},
	    "Blame");
	gb_html_link(writer, (gb_link){GB_LINK_DIFF, &changed.commit->id, changed.path, 0, NULL},
	             "Before and after");
	gb_html(writer, "</p>\n");
}

/* The arrows of a bitmap are hard to point at, or have no areas. */
static void write_drawn_arrows(const gb_writer *writer, const gb_authorship *blame,
                               const char *name)
{
	const gb_semantic_file *file = gb_authorship_meanings(blame, 0);
	size_t count = 0;

	for (uint32_t number = 0; number < file->meanings.count; number++) {
		const gb_meaning *arrow = &file->meanings.items[number];
		const gb_causes *causes = gb_authorship_causes(blame, 0, number);

		/* Names are interned. */
		if (arrow->type != GB_MEANING_EDGE || (arrow->edge.from != name && arrow->edge.to != name))
			continue;
		gb_html(writer, count++ == 0
		                    ? "<div class=\"more\"><h3>Its arrows</h3><ul class=\"items\"><li>"
		                    : "<li>");
		write_title(writer, arrow);
		if (causes->count != 1) {
			gb_html(writer, " <span class=\"faint\">changed in the documentation with</span>");
			write_credit(writer, arrow->changed.source.commit, arrow->changed.or_older);
		}
		gb_html(writer, "</li>\n");
		if (causes->count == 1)
			write_cause(writer, &causes->items[0], NULL);
	}
	if (count > 0)
		gb_html(writer, "</ul></div>\n");
}

/* For a shape of which only the line can be dated; any new layout rewrites that. */
static void write_redrawn(const gb_writer *writer, const char *reason, const gb_blame *lines,
                          uint32_t line)
{
	const gb_blame_region *region = gb_blame_region_at(&lines->files.items[0].regions, line);

	gb_html(writer, "<p>%s, so a real change cannot be told from a new layout.</p>\n", reason);
	if (region == NULL)
		return;
	gb_html(writer, "<h3>Last redrawn in</h3>");
	write_credit(writer, region->source.commit, false);
	write_links(writer, lines, line, region->source);
}

void gb_write_shape_card(const gb_writer *writer, const gb_authorship *blame,
                         const gb_blamed_shape *shape, const char *arrows_address)
{
	const gb_semantic_file *file = gb_authorship_meanings(blame, 0);
	const gb_meaning *meaning = &file->meanings.items[shape->meaning];
	const gb_causes *causes = gb_authorship_causes(blame, 0, shape->meaning);

	if (meaning->type == GB_MEANING_UNNAMED && file->format == GB_GRAPH_FILE_MAP) {
		write_redrawn(writer, "This has no page, and Doxygen's map does not name it", &blame->lines,
		              shape->place.first_line);
		return;
	}
	gb_html(writer, "<h2>");
	write_title(writer, meaning);
	gb_html(writer, "</h2>\n");
	write_full_names(writer, meaning);
	if (meaning->changed.source.commit == NULL || meaning->since.source.commit == NULL)
		return;
	write_links(writer, &blame->lines, shape->place.first_line, meaning->changed.source);
	write_causes(writer, meaning->old_count > 0 ? "Its last change was caused by" : "Caused by",
	             causes);
	if (meaning->type == GB_MEANING_EDGE && causes->count == 0)
		gb_html(writer, "<h3>Caused by</h3><p>No source line was found for it.</p>\n");
	write_history(writer, meaning, causes);
	if (meaning->type != GB_MEANING_NODE || file->format != GB_GRAPH_FILE_MAP)
		return;
	if (arrows_address == NULL)
		write_drawn_arrows(writer, blame, meaning->name);
	else
		gb_html(writer, "<p class=\"faint\" data-arrows=\"%s\">Reading its arrows\u2026</p>\n",
		        arrows_address);
}

void gb_write_line_card(const gb_writer *writer, const gb_blame *lines, uint32_t line)
{
	write_redrawn(writer, "No .map file of this picture is committed", lines, line);
}

bool gb_map_lacks_arrows(const gb_semantic_file *file)
{
	for (size_t i = 0; i < file->shapes.count; i++)
		if (file->meanings.items[file->shapes.items[i].meaning].type == GB_MEANING_EDGE)
			return false;
	return file->format == GB_GRAPH_FILE_MAP && file->kind != GB_DOXYGEN_OTHER;
}

/* An SVG or a .dot file beside the map may tell which arrows there are. Names are interned. */
static bool may_be_drawn(const gb_semantic_file *file, const gb_cause_query *query)
{
	bool is_known = false;

	for (size_t i = 0; i < file->meanings.count; i++) {
		const gb_meaning *arrow = &file->meanings.items[i];

		if (arrow->type != GB_MEANING_EDGE)
			continue;
		if (arrow->edge.from == query->from && arrow->edge.to == query->to)
			return true;
		is_known = true;
	}
	return !is_known;
}

/* Keeps only what the sources still have: the finder also knows of edges that are gone. */
static int add_arrow(gb_causes *out, gb_cause_finder *finder, const gb_cause_query *query,
                     const gb_commit *sources, gb_error *err)
{
	const size_t known = out->count;

	GB_TRY(gb_cause_find(out, finder, query, err));
	out->count = known + (out->count > known && out->items[known].line_commit == sources);
	if (out->count == known || out->items[known].include.commit == NULL)
		return GB_OK;
	return gb_commit_describe(out->items[known].include.commit, query->new_docs->repo, err);
}

static int add_arrows_between(gb_causes *out, gb_cause_finder *finder, gb_cause_query query,
                              const gb_commit *sources, gb_error *err)
{
	GB_TRY(add_arrow(out, finder, &query, sources, err));
	if (query.kind != GB_CAUSE_OF_MEMBER)
		return GB_OK;
	query.kind = GB_CAUSE_OF_BASE;
	return add_arrow(out, finder, &query, sources, err);
}

int gb_write_source_arrows(const gb_writer *writer, gb_cause_finder *finder,
                           const gb_authorship *blame, uint32_t node, gb_error *err)
{
	const gb_semantic_file *file = gb_authorship_meanings(blame, 0);
	gb_cause_query query = {.new_docs = blame->lines.commit,
	                        .kind = gb_cause_kind_of_graph(file->kind)};
	const char *name = file->meanings.items[node].name;
	const size_t count = file->meanings.count;
	gb_provenance origin = {0};
	gb_causes arrows = {0};
	int rc = GB_OK;

	if (finder != NULL)
		GB_TRY(gb_cause_finder_sources(&origin, finder, query.new_docs, err));
	for (size_t i = 0; origin.sources != NULL && i < 2 * count; i++) {
		const bool leads_here = i < count;
		const gb_meaning *other = &file->meanings.items[leads_here ? i : i - count];

		query.from = leads_here ? other->name : name;
		query.to = leads_here ? name : other->name;
		if (other->type == GB_MEANING_NODE && other->name != name && may_be_drawn(file, &query))
			GB_STEP(add_arrows_between(&arrows, finder, query, origin.sources, err));
	}
	write_causes(writer, "Its arrows, as the sources have them", &arrows);
	if (arrows.count == 0)
		write_drawn_arrows(writer, blame, name);
done:
	GB_RELEASE(&arrows);
	return rc;
}
