/*
 * An unused include is followed back as any edge is, for as long as it stays unused. Reading a
 * whole project at each step would cost too much, so only the words of its two files are compared.
 * A header that only gathers others stands for those too.
 *
 * The include is known to be unused at the tip. So a word that the two files share there means
 * something else in one of them, and is no use in an older commit either.
 */
#include "trim/last_use.h"

#include "git/repo.h"
#include "history/focus.h"
#include "source/names/reader.h"
#include "trim/symbols.h"
#include "util/text.h"

#include <string.h>

/* Sorted, each once. */
typedef struct blob_words {
	gb_ids named;
	gb_ids standard; /* the standard names among them */
	gb_ids declared;
	bool only_gathers;
	bool is_partial;
	bool is_unread;
} blob_words;

typedef struct search {
	gb_timeline *timeline;
	const gb_commit *tip;
	gb_standard_names standard;
	gb_name_reader *reader;
	gb_table words;
	gb_table blobs; /* numbers the next */
	GB_ARRAY(blob_words) of_blob;
	gb_table namesakes; /* triples of an edge, whether it is a standard name, and a word */
	gb_table phrases;   /* of the blob in hand */
	gb_table locals;    /* likewise */
	gb_buf text;
} search;

static int add_word(gb_ids *out, search *self, const char *text, size_t size)
{
	uint32_t word;

	GB_TRY(gb_table_add(&word, &self->words, text, size));
	return size > 0 ? GB_PUSH(out, word) : GB_OK;
}

static int add_phrase(blob_words *out, search *self, const char *text, bool has_more, bool uses_std)
{
	uint32_t name = gb_standard_name_find(&self->standard, text, has_more);

	if (name == GB_NONE && uses_std) {
		gb_buf_truncate(&self->text, 0);
		gb_buf_printf(&self->text, "std::%s", text);
		name = gb_standard_name_find(&self->standard, gb_buf_text(&self->text), has_more);
	}
	if (name != GB_NONE)
		GB_TRY(GB_PUSH(&out->standard, name));
	if (gb_starts_with(text, "std::"))
		return GB_OK;
	for (size_t size; *text != '\0'; text += size + strspn(text + size, ":")) {
		size = strcspn(text, ":");
		GB_TRY(add_word(&out->named, self, text, size));
	}
	return gb_buf_status(&self->text);
}

static int add_mentions(blob_words *out, search *self, const gb_names *names)
{
	bool uses_std = false;
	uint32_t id;

	gb_table_release(&self->phrases);
	gb_table_release(&self->locals);
	for (uint32_t i = 0; i < names->mention_count; i++) {
		uses_std |= strcmp(names->mentions[i].name, "std") == 0;
		if ((names->mentions[i].flags & GB_MENTION_LOCAL) != 0)
			GB_TRY(gb_table_add_string(&id, &self->locals, names->mentions[i].name));
	}
	for (uint32_t i = 0; i < names->mention_count; i++) {
		const gb_mention *one = &names->mentions[i];
		const bool has_more = (one->flags & GB_MENTION_MORE_ARGUMENTS) != 0;
		int is_new;

		if ((one->flags & (GB_MENTION_MEMBER | GB_MENTION_LOCAL)) != 0 ||
		    ((one->flags & GB_MENTION_CALLED) == 0 &&
		     (strcmp(one->name, "new") == 0 ||
		      gb_table_find_string(&self->locals, one->name) != GB_NONE)))
			continue;
		/* With its NUL, the name is another key. */
		GB_TRY(is_new = gb_table_add(&id, &self->phrases, one->name, strlen(one->name) + has_more));
		if (is_new > 0)
			GB_TRY(add_phrase(out, self, one->name + strspn(one->name, ":"), has_more, uses_std));
	}
	return GB_OK;
}

static bool is_forward(const gb_declaration *one)
{
	return (one->kind == GB_DECLARED_CLASS || one->kind == GB_DECLARED_ENUM) &&
	       (one->flags & GB_DECLARED_DEFINITION) == 0;
}

static bool is_about_namespace(const gb_declaration *one)
{
	return one->kind == GB_DECLARED_NAMESPACE || one->kind == GB_DECLARED_USING_NAMESPACE;
}

/* A forward declaration is what a header is included for only if it has little else. */
static int add_declarations(blob_words *out, search *self, const gb_names *names)
{
	out->only_gathers = true;
	for (uint32_t i = 0; i < names->declaration_count; i++) {
		const gb_declaration *one = &names->declarations[i];

		out->only_gathers &=
		    is_about_namespace(one) || is_forward(one) || one->kind == GB_DECLARED_MACRO;
	}
	for (uint32_t i = 0; i < names->declaration_count; i++) {
		const gb_declaration *one = &names->declarations[i];
		size_t size;
		const char *word = gb_declared_word(&size, one);

		if (is_about_namespace(one) || !gb_is_top_level(names, one))
			continue;
		if (word == one->name && (out->only_gathers || !is_forward(one)))
			GB_TRY(add_word(&out->declared, self, word, size));
		/* A definition uses its declaration, and a member's body its class. */
		if (word != one->name || one->kind == GB_DECLARED_FUNCTION ||
		    one->kind == GB_DECLARED_VARIABLE)
			GB_TRY(add_phrase(out, self, one->name, false, false));
	}
	return GB_OK;
}

static void sort_once(gb_ids *ids)
{
	size_t kept = 0;

	GB_SORT(ids, gb_compare_ids);
	for (size_t i = 0; i < ids->count; i++)
		if (kept == 0 || ids->items[kept - 1] != ids->items[i])
			ids->items[kept++] = ids->items[i];
	ids->count = kept;
}

static int read_words(blob_words *out, search *self, const gb_version *file, const char *path)
{
	gb_object blob = {0};
	gb_error ignored;
	gb_names names;
	int rc = gb_version_is_unknown(file)
	             ? GB_EGIT
	             : gb_object_read(&blob, gb_repo_reader(gb_timeline_repo(self->timeline), 0),
	                              &file->blob, GB_OBJECT_BLOB, path, &ignored);

	out->is_unread = out->is_partial = rc < 0;
	if (rc < 0)
		return rc == GB_ENOMEM ? rc : GB_OK;
	GB_STEP(gb_names_read(&names, self->reader, blob.data, blob.size));
	GB_STEP(add_mentions(out, self, &names));
	GB_STEP(add_declarations(out, self, &names));
	out->is_partial = names.is_partial;
	sort_once(&out->named);
	sort_once(&out->standard);
	sort_once(&out->declared);
done:
	gb_object_release(&blob);
	return rc;
}

/* `out` borrows its lists. */
static int words_of(blob_words *out, search *self, const gb_version *file, const char *path)
{
	uint32_t id;

	*out = (blob_words){.is_partial = true, .is_unread = true};
	if (file == NULL)
		return GB_OK;
	GB_TRY(gb_table_add(&id, &self->blobs, &file->blob, sizeof file->blob));
	if (id == self->of_blob.count) {
		GB_TRY(GB_PUSH(&self->of_blob, (blob_words){0}));
		GB_TRY(read_words(&self->of_blob.items[id], self, file, path));
	}
	*out = self->of_blob.items[id];
	return GB_OK;
}

/* Of a word that both files have. */
static int is_use(search *self, gb_edge_at edge, bool is_standard, uint32_t word)
{
	const uint32_t key[] = {edge.index, is_standard, word};
	uint32_t id;

	if (edge.commit != self->tip)
		return gb_table_find(&self->namesakes, key, sizeof key) == GB_NONE;
	GB_TRY(gb_table_add(&id, &self->namesakes, key, sizeof key));
	return false;
}

static int uses_standard(search *self, gb_edge_at edge, const blob_words *file, const char *name)
{
	const uint32_t header = gb_table_find_string(&self->standard.header_names, name);
	int found = 0;

	for (size_t i = 0; header != GB_NONE && found == 0 && i < file->standard.count; i++) {
		const gb_standard_name *one = &self->standard.names.items[file->standard.items[i]];
		const uint32_t home = one->headers.items[0];

		if (home == header || self->standard.headers.items[home].twin == header ||
		    ((one->flags & GB_STANDARD_FORWARDED) != 0 && strcmp(name, "<iosfwd>") == 0))
			found = is_use(self, edge, true, file->standard.items[i]);
	}
	return found;
}

static int uses_declared(search *self, gb_edge_at edge, const gb_ids *named, const gb_ids *declared)
{
	int found = 0;

	for (size_t i = 0, k = 0; found == 0 && i < named->count && k < declared->count;) {
		const int order = GB_COMPARE(named->items[i], declared->items[k]);

		if (order == 0)
			found = is_use(self, edge, false, named->items[i]);
		i += order <= 0;
		k += order >= 0;
	}
	return found;
}

static int add_gathered(gb_ids *headers, const gb_version *header, uint32_t file)
{
	for (uint32_t i = 0; i < header->arc_count; i++) {
		bool is_new = header->arcs[i].to != file;

		for (size_t k = 0; is_new && k < headers->count; k++)
			is_new = headers->items[k] != header->arcs[i].to;
		if (is_new)
			GB_TRY(GB_PUSH(headers, header->arcs[i].to));
	}
	return GB_OK;
}

static int is_unused(gb_ids *headers, void *context, gb_edge_at edge, gb_error *err)
{
	search *self = context;
	const gb_version *version;
	blob_words file;
	bool is_known;
	int used = 0;

	GB_TRY(gb_focus_version(&version, edge.timeline, edge.commit, edge.from, err));
	GB_TRY(words_of(&file, self, version, gb_timeline_name(edge.timeline, edge.from)));
	GB_TRY(GB_PUSH(headers, edge.to));
	is_known = !file.is_unread;
	for (size_t i = 0; used == 0 && i < headers->count; i++) {
		const uint32_t node = headers->items[i];
		const char *name = gb_timeline_name(edge.timeline, node);
		blob_words header;

		if (gb_timeline_is_external(edge.timeline, node)) {
			GB_TRY(used = uses_standard(self, edge, &file, name));
			continue;
		}
		GB_TRY(gb_focus_version(&version, edge.timeline, edge.commit, node, err));
		GB_TRY(words_of(&header, self, version, name));
		GB_TRY(used = uses_declared(self, edge, &file.named, &header.declared));
		is_known &= !header.is_partial;
		if (header.only_gathers)
			GB_TRY(add_gathered(headers, version, edge.from));
	}
	if (used > 0)
		return GB_ABSENT;
	return is_known || edge.commit == self->tip ? GB_PRESENT : GB_UNKNOWABLE;
}

int gb_credit_last_uses(const gb_edge_list *edges, gb_timeline *timeline, gb_range range,
                        gb_error *err)
{
	search self = {.timeline = timeline, .tip = range.tip};
	gb_credit_options options = {.holds = is_unused, .context = &self};
	int rc;

	if (edges->count == 0)
		return GB_OK;
	GB_STEP(gb_standard_names_load(&self.standard));
	GB_STEP(gb_name_reader_new(&self.reader, GB_NAMES_OF_EVERYTHING));
	options.names_pending = range.base == NULL;
	options.within = range.base != NULL ? range : (gb_range){0};
	rc = range.base != NULL ? gb_credit_changes(edges, false, timeline, range, &options, err)
	                        : gb_credit_origins(edges, timeline, range.tip, &options, err);
done:
	for (size_t i = 0; i < self.of_blob.count; i++) {
		GB_RELEASE(&self.of_blob.items[i].named);
		GB_RELEASE(&self.of_blob.items[i].standard);
		GB_RELEASE(&self.of_blob.items[i].declared);
	}
	GB_RELEASE(&self.of_blob);
	gb_table_release(&self.words);
	gb_table_release(&self.blobs);
	gb_table_release(&self.namesakes);
	gb_table_release(&self.phrases);
	gb_table_release(&self.locals);
	gb_buf_release(&self.text);
	gb_name_reader_free(self.reader);
	gb_standard_names_release(&self.standard);
	return rc;
}

int gb_credit_unused(gb_removal *removals, size_t count, gb_timeline *timeline, gb_commit *tip,
                     gb_error *err)
{
	gb_edge_list edges = {0};
	int rc;

	for (size_t i = 0; i < count; i++)
		GB_STEP(GB_PUSH(&edges, &removals[i].edge));
	rc = gb_credit_last_uses(&edges, timeline, (gb_range){.tip = tip}, err);
	for (size_t i = 0; i < count; i++) {
		gb_commit *since = removals[i].edge.commit;

		/* Behind the end of a shallow clone, the include may have been used or not. */
		removals[i].unused_since = since != NULL && !since->boundary ? since : NULL;
		removals[i].edge.commit = NULL;
	}
	GB_STEP(rc);
	rc = gb_credit_origins(&edges, timeline, tip, &(gb_credit_options){.names_pending = true}, err);
done:
	GB_RELEASE(&edges);
	return rc;
}
