#include "cause/output.h"

#include "output/edge.h"

#include <stdio.h>

void gb_write_cause(const gb_writer *writer, const gb_cause *cause)
{
	gb_write(writer, cause->removed ? GB_STYLE_REMOVED : GB_STYLE_ADDED, "%c ",
	         cause->removed ? '-' : '+');
	gb_write(writer, GB_STYLE_PLAIN, "%s:%u -> %s", gb_dependency_file(&cause->include),
	         cause->include.line, cause->include.to);
}

void gb_doc_cause(gb_document *doc, unsigned indent, const gb_cause *cause)
{
	const gb_dependency *include = &cause->include;

	if (!gb_doc_is_text(doc) && include->file != NULL) {
		gb_doc_item(doc, indent, GB_STYLE_PLAIN, "in line %u of `%s`, `%s` %s %s `%s`",
		            include->line, include->file, include->from,
		            cause->removed ? "no longer" : "now", gb_words_of(include->kind)->does,
		            include->to);
		return;
	}
	if (!gb_doc_is_text(doc)) {
		gb_doc_item(doc, indent, GB_STYLE_PLAIN, "line %u of `%s` %s %s `%s`", include->line,
		            include->from, cause->removed ? "no longer" : "now",
		            gb_words_of(include->kind)->does, include->to);
		return;
	}
	gb_doc_signed_item(doc, indent, cause->removed ? '-' : '+');
	gb_doc_add(doc, GB_STYLE_PLAIN, "%s:%u -> %s", gb_dependency_file(include), include->line,
	           include->to);
}

json_t *gb_json_causes(gb_json *json, const gb_causes *causes)
{
	json_t *list = json_array();

	for (size_t i = 0; i < causes->count; i++) {
		const gb_cause *cause = &causes->items[i];
		json_t *edge = gb_json_append(json, list, gb_json_edge(json, &cause->include));

		gb_json_set(json, edge, "change", gb_json_text(cause->removed ? "removed" : "added"));
		if (cause->is_dated)
			gb_json_set(json, edge, "sources_guessed", json_true());
	}
	return list;
}

void gb_doc_dated_sources(gb_document *doc, const gb_provenance *before, const gb_provenance *after)
{
	const bool has_before = before->dated_on != NULL;
	const bool has_after = after != NULL && after->dated_on != NULL;
	const gb_provenance *first = has_before ? before : after;

	if (!has_before && !has_after)
		return;
	gb_doc_paragraph(doc, GB_STYLE_NOTICE,
	                 "The sources are a guess: `%s` as it was on the date of ", first->dated_on);
	gb_doc_add(doc, GB_STYLE_NOTICE, "%s deploy (",
	           after == NULL             ? "the"
	           : has_before && has_after ? "each"
	           : has_before              ? "the old"
	                                     : "the new");
	gb_doc_commit(doc, first->sources, NULL, 0);
	if (has_before && has_after) {
		gb_doc_add(doc, GB_STYLE_NOTICE, ", ");
		gb_doc_commit(doc, after->sources, NULL, 0);
	}
	gb_doc_add(doc, GB_STYLE_NOTICE, ").");
}

void gb_json_sources(gb_json *json, json_t *object, const char *key,
                     const gb_provenance *provenance)
{
	char guess_key[64];

	gb_json_set(json, object, key, gb_json_commit(json, provenance->sources));
	snprintf(guess_key, sizeof guess_key, "%s_guessed_from", key);
	if (provenance->dated_on != NULL)
		gb_json_set(json, object, guess_key, gb_json_text(provenance->dated_on));
}
