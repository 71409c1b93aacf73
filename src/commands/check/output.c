/* Text reads as a compiler's messages do, and Markdown is a comment on a pull request, by rule. */
#include "commands/check/output.h"

#include "git/worktree.h"
#include "output/document.h"
#include "output/edge.h"
#include "source/sources.h"
#include "util/escape.h"
#include "util/text.h"

#include <string.h>

enum {
	OTHER_FILES_SHOWN = 3,
	/* Of one rule, to keep a comment readable. */
	VIOLATIONS_SHOWN = 25,
	/* Of each level, GitHub shows only so many for a step. The rest stay in its log. */
	ANNOTATIONS_SHOWN = 10,
	TIERS = 3
};

#define GUESS_ADVICE                                                                               \
	"this rests on a guessed include, so it does not fail; settle it with -I, "                    \
	"sources.includePath or --compile-commands"

#define UNREAD_ADVICE "`%s` cannot be read in the base, so this may not be new and does not fail"

static size_t count_unread(const gb_check_result *result)
{
	size_t count = 0;

	for (size_t i = 0; i < result->violations.count; i++)
		count += result->violations.items[i].unread != NULL;
	return count;
}

static size_t count_violations(const gb_check_result *result, bool of_warning_rules)
{
	size_t count = 0;

	for (size_t i = 0; i < result->violations.count; i++) {
		const gb_violation *violation = &result->violations.items[i];

		count += of_warning_rules ? violation->rule->warning && !violation->of_exception
		                          : violation->edge.guessed && !violation->rule->warning;
	}
	return count;
}

static int compare_ranks(const void *left, const void *right)
{
	const gb_ranked_violation *a = left;
	const gb_ranked_violation *b = right;

	if (a->tier != b->tier)
		return GB_COMPARE(a->tier, b->tier);
	return a->turn != b->turn ? GB_COMPARE(a->turn, b->turn)
	                          : GB_COMPARE(a->violation, b->violation);
}

int gb_rank_violations(gb_ranking *out, const gb_check_result *result, size_t taken)
{
	size_t turns[TIERS] = {0};

	for (size_t i = 0; i < result->violations.count; i++) {
		const gb_violation *violation = &result->violations.items[i];
		const bool is_doubtful = violation->edge.guessed || violation->unread != NULL;
		const unsigned tier = is_doubtful ? 2 : gb_violation_is_warning(violation);

		if (result->violations.count <= taken || (i > 0 && violation[-1].rule != violation->rule))
			memset(turns, 0, sizeof turns);
		GB_TRY(GB_PUSH(out, (gb_ranked_violation){violation, tier, turns[tier]++}));
	}
	GB_SORT(out, compare_ranks);
	return GB_OK;
}

/* A route tells the kinds of its own hops. */
static gb_remarks marks_of(const gb_violation *violation)
{
	gb_dependency edge = violation->edge;

	if (violation->route.count > 0 ||
	    strstr(violation->message, gb_words_of(edge.kind)->noun) != NULL)
		edge.kind = GB_KIND_INCLUDE;
	return gb_edge_marks(&edge);
}

/* "2 new violations since 1a2b3c4d (5 older, 1 excused)" */
static void add_summary(gb_document *doc, const gb_check_result *result)
{
	const size_t count = result->violations.count;
	const gb_commit *base = result->range.base;
	const struct {
		size_t count;
		const char *name;
	} remarks[] = {{count_violations(result, true), "with severity warning"},
	               {count_violations(result, false), "guessed"},
	               {count_unread(result), "perhaps not new"},
	               {result->older_count, "older"},
	               {result->excused_count, "excused"}};
	const bool has_stale =
	    result->rules->fail_stale_exceptions && result->unused_exceptions.count > 0;
	bool opened = false;

	gb_doc_begin(doc, gb_doc_is_text(doc) ? (gb_block){.kind = GB_BLOCK_PARAGRAPH}
	                                      : (gb_block){.kind = GB_BLOCK_HEADING, .level = 3});
	gb_doc_add(doc, GB_STYLE_PLAIN, "%s %s%s%s", count > 0 ? gb_format_count(count).text : "No",
	           base != NULL ? "new " : "",
	           result->rules->implied && !has_stale ? "include cycle" : "violation",
	           gb_plural(count));
	if (base != NULL)
		gb_doc_add(doc, GB_STYLE_PLAIN, " since %s", gb_oid_short(&base->id).text);
	for (size_t i = 0; i < GB_COUNT_OF(remarks); i++) {
		if (remarks[i].count == 0)
			continue;
		gb_doc_add(doc, GB_STYLE_PLAIN, "%s%zu %s", opened ? ", " : " (", remarks[i].count,
		           remarks[i].name);
		opened = true;
	}
	if (opened)
		gb_doc_add(doc, GB_STYLE_PLAIN, ")");
}

/* The route, the other files, the commit and the rule's reason. */
static void add_details(gb_document *doc, const gb_violation *violation, unsigned indent)
{
	for (size_t i = 0; i < violation->route.count; i++) {
		const gb_dependency *hop = &violation->route.items[i];

		gb_doc_item(doc, indent, GB_STYLE_PLAIN, "`%s:%u` -> `%s`%s", hop->from, hop->line, hop->to,
		            gb_edge_remarks(hop).text);
	}
	for (size_t i = 0; i < GB_MIN(violation->also.count, OTHER_FILES_SHOWN); i++)
		gb_doc_item(doc, indent, GB_STYLE_PLAIN, "also `%s`", violation->also.items[i]);
	gb_doc_more(doc, indent, violation->also.count, OTHER_FILES_SHOWN);
	if (violation->edge.commit != NULL) {
		/* A budget is used up by many commits, so the one named only added the largest part. */
		gb_doc_item(doc, indent, GB_STYLE_PLAIN,
		            violation->rule->kind == GB_RULE_BUDGET ? "largest part from " : "since ");
		gb_doc_commit(doc, violation->edge.commit, NULL, GB_COMMIT_IN_FULL);
	}
	if (violation->edge.guessed)
		gb_doc_item(doc, indent, GB_STYLE_NOTICE, GUESS_ADVICE);
	if (violation->unread != NULL)
		gb_doc_item(doc, indent, GB_STYLE_NOTICE, UNREAD_ADVICE, violation->unread);
	if (violation->rule->reason != NULL && !violation->of_exception)
		gb_doc_item(doc, indent, GB_STYLE_FAINT, "reason: %s", violation->rule->reason);
}

int gb_write_check_text(const gb_writer *writer, const gb_check_result *result, gb_error *err)
{
	gb_document doc = {.writer = writer, .format = GB_AS_TEXT};

	for (size_t i = 0; i < result->violations.count; i++) {
		const gb_violation *violation = &result->violations.items[i];
		const gb_rule *rule = violation->rule;

		gb_doc_item(&doc, 0, GB_STYLE_HEADING, "%s:", violation->file);
		if (violation->edge.line > 0)
			gb_doc_add(&doc, GB_STYLE_HEADING, "%u:", violation->edge.line);
		gb_doc_add(&doc, gb_violation_is_warning(violation) ? GB_STYLE_NOTICE : GB_STYLE_REMOVED,
		           " %s:", gb_violation_severity(violation));
		gb_doc_add(&doc, GB_STYLE_PLAIN, " %s%s [%s]", violation->message, marks_of(violation).text,
		           rule->name);
		add_details(&doc, violation, 4);
	}
	for (size_t i = 0; i < result->notes.count; i++)
		gb_doc_paragraph(&doc, GB_STYLE_FAINT, "note: %s", result->notes.items[i]);
	add_summary(&doc, result);
	return gb_doc_finish(&doc, GB_OK, err);
}

int gb_violation_paragraph(gb_buf *out, gb_repo *repo, const gb_violation *violation, gb_error *err)
{
	const gb_writer plain = {.out = out, .repo = repo};
	gb_document doc = {.writer = &plain, .format = GB_AS_TEXT};

	gb_buf_truncate(out, 0);
	gb_doc_paragraph(&doc, GB_STYLE_PLAIN, "%s %s%s", violation->file, violation->message,
	                 marks_of(violation).text);
	add_details(&doc, violation, 0);
	GB_TRY(gb_doc_finish(&doc, GB_OK, err));
	gb_buf_truncate(out, out->size - 1);
	return GB_OK;
}

static void add_place(gb_document *doc, const gb_commit *tip, const char *file, uint32_t line)
{
	if (line == 0) {
		gb_doc_add(doc, GB_STYLE_PLAIN, "`%s`", file);
		return;
	}
	gb_doc_add(doc, GB_STYLE_PLAIN, "`%s:%u`", file, line);
	if (!gb_commit_is_pending(doc->writer->repo, tip))
		gb_doc_link(
		    doc, (gb_link){.kind = GB_LINK_FILE, .commit = &tip->id, .path = file, .line = line});
}

static void add_linked_violation(gb_document *doc, const gb_commit *tip,
                                 const gb_violation *violation)
{
	const gb_dependencies *route = &violation->route;
	const gb_strings *also = &violation->also;

	gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_ITEM});
	add_place(doc, tip, violation->file, violation->edge.line);
	gb_doc_add(doc, GB_STYLE_PLAIN, " %s%s", violation->message, marks_of(violation).text);
	gb_doc_credit(doc, violation->edge.commit);
	if (violation->rule->kind == GB_RULE_FOLDERS) {
		/* One include of such a cycle need not start where the last one ends. */
		for (size_t i = 0; i < route->count; i++) {
			gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_ITEM, .level = 2});
			add_place(doc, tip, route->items[i].from, route->items[i].line);
			gb_doc_add(doc, GB_STYLE_PLAIN, " -> `%s`%s", route->items[i].to,
			           gb_edge_marks(&route->items[i]).text);
		}
	} else if (route->count > 0) {
		gb_doc_item(doc, 2, GB_STYLE_PLAIN, "Route: ");
		for (size_t i = 0; i < route->count; i++) {
			add_place(doc, tip, route->items[i].from, route->items[i].line);
			gb_doc_add(doc, GB_STYLE_PLAIN, "%s -> ", gb_edge_marks(&route->items[i]).text);
		}
		gb_doc_add(doc, GB_STYLE_PLAIN, "`%s`", route->items[route->count - 1].to);
	}
	if (violation->edge.guessed)
		gb_doc_item(doc, 2, GB_STYLE_PLAIN, "Warning: " GUESS_ADVICE);
	if (violation->unread != NULL)
		gb_doc_item(doc, 2, GB_STYLE_PLAIN, "Warning: " UNREAD_ADVICE, violation->unread);
	if (also->count > 0)
		gb_doc_item(doc, 2, GB_STYLE_PLAIN, "Also: `%s`", also->items[0]);
	for (size_t i = 1; i < GB_MIN(also->count, OTHER_FILES_SHOWN); i++)
		gb_doc_add(doc, GB_STYLE_PLAIN, ", `%s`", also->items[i]);
	if (also->count > OTHER_FILES_SHOWN)
		gb_doc_add(doc, GB_STYLE_PLAIN, " and %zu more", also->count - OTHER_FILES_SHOWN);
}

/* Returns whether it left some out. */
static bool add_rule(gb_document *doc, const gb_commit *tip, const gb_ranking *ranking,
                     const gb_rule *rule)
{
	size_t count = 0;

	gb_doc_section(doc, 4, "%s%s", rule->name, rule->warning ? " (warning)" : "");
	if (rule->reason != NULL) {
		gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_PARAGRAPH, .optional = true});
		gb_doc_add(doc, GB_STYLE_PLAIN, "Reason: %s", rule->reason);
	}
	for (size_t i = 0; i < ranking->count; i++) {
		if (ranking->items[i].violation->rule == rule && count++ < VIOLATIONS_SHOWN)
			add_linked_violation(doc, tip, ranking->items[i].violation);
	}
	return gb_doc_more(doc, 0, count, VIOLATIONS_SHOWN);
}

int gb_write_check_markdown(const gb_writer *writer, const gb_check_result *result, gb_error *err)
{
	gb_document doc = {.writer = writer, .format = GB_AS_MARKDOWN};
	bool *listed = gb_calloc(result->rules->rules.count, sizeof *listed);
	gb_ranking ranking = {0};
	bool is_cut = false;
	int rc;

	GB_STEP(GB_ALLOCATED(listed));
	GB_STEP(gb_rank_violations(&ranking, result, SIZE_MAX));
	add_summary(&doc, result);
	for (size_t i = 0; i < ranking.count; i++) {
		const gb_rule *rule = ranking.items[i].violation->rule;

		if (!listed[rule - result->rules->rules.items])
			is_cut |= add_rule(&doc, result->range.tip, &ranking, rule);
		listed[rule - result->rules->rules.items] = true;
	}
	gb_doc_section(&doc, 4, "Warnings");
	for (size_t i = 0; i < result->warnings.count; i++)
		gb_doc_item(&doc, 0, GB_STYLE_PLAIN, "%s", result->warnings.items[i]);
	gb_doc_section(&doc, 4, "Notes");
	for (size_t i = 0; i < result->notes.count; i++)
		gb_doc_item(&doc, 0, GB_STYLE_PLAIN, "%s", result->notes.items[i]);
	if (is_cut)
		gb_doc_paragraph(&doc, GB_STYLE_PLAIN, "`--format text` lists every violation.");
done:
	free(listed);
	GB_RELEASE(&ranking);
	return gb_doc_finish(&doc, rc, err);
}

/* The runner undoes percent-encoding of the characters that would end a message or a property. */
static void put_encoded(gb_buf *out, const char *text, const char *special)
{
	for (; *text != '\0'; text++) {
		if (strchr(special, *text) != NULL)
			gb_buf_printf(out, "%%%02X", (unsigned)*text);
		else
			gb_buf_putc(out, *text);
	}
}

static void put_value(gb_buf *out, const char *text, const char *special)
{
	gb_buf shown = {0};

	gb_put_terminal(&shown, text);
	out->failed |= shown.failed;
	put_encoded(out, gb_buf_text(&shown), special);
	gb_buf_release(&shown);
}

static int write_annotation(const gb_writer *writer, const gb_violation *violation, gb_error *err)
{
	gb_buf *out = writer->out;
	gb_buf paragraph = {0};
	const int rc = gb_violation_paragraph(&paragraph, writer->repo, violation, err);

	gb_buf_printf(out, "::%s file=", gb_violation_severity(violation));
	put_value(out, violation->file, "%:,");
	if (violation->edge.line > 0)
		gb_buf_printf(out, ",line=%u", violation->edge.line);
	gb_buf_puts(out, ",title=");
	put_value(out, violation->rule->name, "%:,");
	gb_buf_puts(out, "::");
	put_encoded(out, gb_buf_text(&paragraph), "%\n");
	gb_buf_putc(out, '\n');
	gb_buf_release(&paragraph);
	return rc;
}

static void put_remarks(gb_buf *out, const char *level, const gb_strings *remarks)
{
	for (size_t i = 0; i < remarks->count; i++) {
		gb_buf_printf(out, "::%s title=graphblame::", level);
		put_value(out, remarks->items[i], "%");
		gb_buf_putc(out, '\n');
	}
}

static void put_overflow_notice(gb_buf *out, size_t count, const char *level)
{
	if (count > ANNOTATIONS_SHOWN)
		gb_buf_printf(out,
		              "::notice title=graphblame::GitHub shows %d of %s %ss and leaves out %s; "
		              "this step's log has them all\n",
		              ANNOTATIONS_SHOWN, gb_format_count(count).text, level,
		              gb_format_count(count - ANNOTATIONS_SHOWN).text);
}

int gb_write_check_github(const gb_writer *writer, const gb_check_result *result, gb_error *err)
{
	gb_document doc = {.writer = writer, .format = GB_AS_TEXT};
	gb_ranking ranking = {0};
	size_t errors = 0;
	size_t next = 0;
	int rc;

	GB_STEP(gb_rank_violations(&ranking, result, ANNOTATIONS_SHOWN));
	/* A warning may tell of a rule that checks nothing, so it comes before any rule's second turn.
	 */
	for (; next < ranking.count && (ranking.items[next].tier == 0 || ranking.items[next].turn == 0);
	     next++) {
		errors += ranking.items[next].tier == 0;
		GB_STEP(write_annotation(writer, ranking.items[next].violation, err));
	}
	put_remarks(writer->out, "warning", &result->warnings);
	for (; next < ranking.count; next++)
		GB_STEP(write_annotation(writer, ranking.items[next].violation, err));
	put_remarks(writer->out, "notice", &result->notes);
	put_overflow_notice(writer->out, errors, "error");
	put_overflow_notice(writer->out, ranking.count - errors + result->warnings.count, "warning");
	add_summary(&doc, result);
done:
	GB_RELEASE(&ranking);
	return gb_doc_finish(&doc, rc, err);
}

static bool may_be_forbidden(const gb_rules *rules, const gb_unresolved *include)
{
	for (size_t i = 0; i < rules->rules.count; i++) {
		const gb_rule *rule = &rules->rules.items[i];

		if (!gb_rule_forbids_files(rule))
			continue;
		for (size_t k = 0; k < include->candidate_count; k++) {
			if (gb_rule_forbids(rule, include->file, include->candidates[k]))
				return true;
		}
	}
	return false;
}

int gb_check_count_doubts(gb_doubts *doubts, const gb_check_result *result, gb_timeline *timeline,
                          gb_error *err)
{
	const gb_commit *tip = result->range.tip;
	gb_unresolved_list list = {0};
	int rc;

	for (size_t i = 0; i < result->violations.count; i++) {
		const gb_violation *violation = &result->violations.items[i];

		if (violation->route.count > 0)
			GB_TRY(gb_doubts_note(doubts, violation->route.items, violation->route.count, tip));
		else if (violation->rule->kind != GB_RULE_FRESH && !violation->of_exception)
			GB_TRY(gb_doubts_note(doubts, &violation->edge, 1, tip));
	}
	/* Such an include has a warning. */
	if (result->warnings.count > 0)
		GB_STEP(gb_timeline_unresolved(&list, timeline, tip, err));
	for (size_t i = 0; i < list.includes.count; i++) {
		if (may_be_forbidden(result->rules, &list.includes.items[i]))
			GB_STEP(gb_doubts_note_include(doubts, &list.includes.items[i], tip));
	}
	rc = gb_doubts_resolve(doubts, timeline, err);
done:
	gb_unresolved_list_release(&list);
	return rc;
}
