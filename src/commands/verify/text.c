#include "commands/verify/output.h"

#include "cause/output.h"
#include "git/worktree.h"
#include "output/commit.h"
#include "util/text.h"

typedef struct limits {
	size_t commits;
	size_t graphs;
	size_t lines; /* below each */
} limits;

static const limits screen = {8, 8, 4};
static const limits none = {SIZE_MAX, SIZE_MAX, SIZE_MAX};

static void write_more(const gb_writer *writer, const char *indent, size_t count, size_t shown,
                       const char *noun)
{
	if (count > shown)
		gb_write_line(writer, GB_STYLE_FAINT, "%s... and %s more %s%s", indent,
		              gb_format_count(count - shown).text, noun, gb_plural(count - shown));
}

static void write_site(const gb_writer *writer, const gb_verified_site *site)
{
	const char *folder = *site->folder != '\0' ? site->folder : ".";

	if (site->stale > 0)
		gb_write(writer, GB_STYLE_REMOVED, "%s: %s stale graph%s, %s checked", folder,
		         gb_format_count(site->stale).text, gb_plural(site->stale),
		         gb_format_count(site->checked).text);
	else
		gb_write(writer, GB_STYLE_ADDED, "%s: no stale graph, %s checked", folder,
		         gb_format_count(site->checked).text);
	gb_write_line(
	    writer, GB_STYLE_PLAIN, " against %s (%s, %sDoxygen %s)",
	    gb_commit_is_pending(writer->repo, site->sources) ? "the uncommitted sources"
	                                                      : gb_oid_short(&site->sources->id).text,
	    site->doxyfile != NULL ? site->doxyfile : "no Doxyfile",
	    site->version_is_assumed ? "assuming " : "", gb_doxygen_version_format(site->version).text);
	if (site->later_sources != NULL)
		gb_write_line(writer, GB_STYLE_NOTICE,
		              "  These sources are older than %s, which the graphs were generated from.",
		              gb_oid_short(&site->later_sources->id).text);
}

static void write_summary(const gb_writer *writer, const gb_verification *result)
{
	for (size_t i = 0; i < result->sites.count; i++)
		write_site(writer, &result->sites.items[i]);
	if (result->sites.count == 0)
		gb_write_line(writer, GB_STYLE_PLAIN, "No include or directory graph to check.");
	if (result->unchecked > 0)
		gb_write_line(writer, GB_STYLE_FAINT,
		              "%s unchecked: class, call and other graphs cannot be rebuilt from includes",
		              gb_format_count(result->unchecked).text);
	if (result->unreadable > 0)
		gb_write_line(writer, GB_STYLE_NOTICE, "%s could not be compared: see the warnings",
		              gb_format_count(result->unreadable).text);
}

typedef GB_ARRAY(const gb_cause *) cause_list;

/* Oldest commit first, and uncredited causes last. */
static int compare_causes(const void *left, const void *right)
{
	const gb_cause *a = *(const gb_cause *const *)left;
	const gb_cause *b = *(const gb_cause *const *)right;
	const gb_commit *x = a->include.commit;
	const gb_commit *y = b->include.commit;
	int order;

	if (x != y && (x == NULL || y == NULL))
		return x == NULL ? 1 : -1;
	if (x != y)
		return x->time != y->time ? GB_COMPARE(x->time, y->time)
		                          : memcmp(&x->id, &y->id, sizeof x->id);
	order = gb_compare_dependencies(&a->include, &b->include);
	return order != 0 ? order : GB_COMPARE(a->removed, b->removed);
}

static int list_causes(cause_list *out, const gb_verification *result)
{
	size_t kept = 0;

	for (size_t i = 0; i < result->stale.count; i++) {
		const gb_causes *causes = &result->stale.items[i].causes;

		for (size_t j = 0; j < causes->count; j++)
			GB_TRY(GB_PUSH(out, &causes->items[j]));
	}
	GB_SORT(out, compare_causes);
	for (size_t i = 0; i < out->count; i++) {
		if (kept == 0 || compare_causes(&out->items[kept - 1], &out->items[i]) != 0)
			out->items[kept++] = out->items[i];
	}
	out->count = kept;
	return GB_OK;
}

static int write_commit_causes(const gb_writer *writer, const gb_cause *const *causes, size_t count,
                               const limits *most, gb_error *err)
{
	gb_buf_puts(writer->out, "  ");
	if (causes[0]->include.commit != NULL)
		GB_TRY(gb_write_commit(writer, causes[0]->include.commit, true, err));
	else
		gb_write(writer, GB_STYLE_FAINT, "commit not known");
	gb_buf_putc(writer->out, '\n');
	for (size_t i = 0; i < count && i < most->lines; i++) {
		gb_buf_puts(writer->out, "    ");
		gb_write_cause(writer, causes[i]);
		gb_buf_putc(writer->out, '\n');
	}
	write_more(writer, "    ", count, most->lines, "include");
	return GB_OK;
}

static int write_causes(const gb_writer *writer, const gb_verification *result, const limits *most,
                        gb_error *err)
{
	cause_list causes = {0};
	size_t commits = 0;
	int rc;

	GB_STEP(list_causes(&causes, result));
	if (causes.count > 0) {
		gb_buf_putc(writer->out, '\n');
		gb_write_line(writer, GB_STYLE_HEADING,
		              "Includes that the sources have (+) or lack (-), unlike the graphs");
	}
	for (size_t start = 0, end = 0; start < causes.count; start = end) {
		while (end < causes.count &&
		       causes.items[end]->include.commit == causes.items[start]->include.commit)
			end++;
		if (commits++ < most->commits)
			GB_STEP(write_commit_causes(writer, causes.items + start, end - start, most, err));
	}
	write_more(writer, "  ", commits, most->commits, "commit");
done:
	GB_RELEASE(&causes);
	return rc;
}

static void write_edge(const gb_writer *writer, const gb_dependency *missing,
                       const gb_dependency *extra)
{
	const gb_dependency *edge = missing != NULL ? missing : extra;

	if (missing != NULL && extra != NULL)
		gb_write(writer, GB_STYLE_NOTICE, "    count    ");
	else
		gb_write(writer, missing != NULL ? GB_STYLE_ADDED : GB_STYLE_REMOVED, "    %-9s",
		         missing != NULL ? "missing" : "extra");
	gb_write(writer, GB_STYLE_PLAIN, "%s -> %s", edge->from, edge->to);
	if (missing != NULL && extra != NULL)
		gb_write(writer, GB_STYLE_PLAIN, " is %u, drawn as %u", missing->count, extra->count);
	else if (edge->count > 0)
		gb_write(writer, GB_STYLE_PLAIN, " (%u)", edge->count);
	if (edge->commit != NULL)
		gb_write(writer, GB_STYLE_COMMIT, "  %s%s", edge->commit->boundary ? "^" : "",
		         gb_oid_short(&edge->commit->id).text);
	gb_buf_putc(writer->out, '\n');
}

static void write_graph(const gb_writer *writer, const gb_stale_graph *stale, const limits *most)
{
	size_t lines = 0;

	gb_write(writer, GB_STYLE_PLAIN, "  %s", stale->path);
	gb_write_line(writer, GB_STYLE_FAINT, " (%s%s%s)", stale->subject,
	              stale->reason != NULL ? " " : "", stale->reason != NULL ? stale->reason : "");
	for (size_t i = 0; i < stale->missing.count; i++) {
		const gb_dependency *edge = &stale->missing.items[i];

		if (lines++ < most->lines)
			write_edge(writer, edge, gb_find_same_edge(&stale->extra, edge));
	}
	for (size_t i = 0; i < stale->extra.count; i++) {
		const gb_dependency *edge = &stale->extra.items[i];

		if (gb_find_same_edge(&stale->missing, edge) == NULL && lines++ < most->lines)
			write_edge(writer, NULL, edge);
	}
	write_more(writer, "    ", lines, most->lines, "edge");
}

static void write_graphs(const gb_writer *writer, const gb_verification *result,
                         gb_staleness staleness, const limits *most)
{
	static const char *const headings[] = {
	    [GB_STALE_EDGES] = "Graphs that differ from the sources",
	    [GB_STALE_OBSOLETE] = "Graphs that Doxygen no longer writes; delete them",
	    [GB_STALE_ABSENT] = "Graphs that Doxygen writes and that are not committed"};
	size_t count = 0;

	for (size_t i = 0; i < result->stale.count; i++) {
		if (result->stale.items[i].staleness != staleness)
			continue;
		if (count == 0) {
			gb_buf_putc(writer->out, '\n');
			gb_write_line(writer, GB_STYLE_HEADING, "%s", headings[staleness]);
		}
		if (count++ < most->graphs)
			write_graph(writer, &result->stale.items[i], most);
	}
	if (count > most->graphs)
		gb_write_line(writer, GB_STYLE_FAINT, "  ... and %s more; --all lists everything",
		              gb_format_count(count - most->graphs).text);
}

int gb_write_verification(const gb_writer *writer, const gb_verification *result, bool all,
                          gb_error *err)
{
	const limits *most = all ? &none : &screen;

	write_summary(writer, result);
	GB_TRY(write_causes(writer, result, most, err));
	write_graphs(writer, result, GB_STALE_EDGES, most);
	write_graphs(writer, result, GB_STALE_ABSENT, most);
	write_graphs(writer, result, GB_STALE_OBSOLETE, most);
	return GB_OK;
}
