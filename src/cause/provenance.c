#include "cause/provenance.h"

#include "doxygen/names.h"
#include "doxygen/site.h"
#include "git/revision.h"
#include "git/worktree.h"
#include "source/language.h"
#include "util/path.h"

#include <ctype.h>

enum {
	SHORTEST_ID = 7,
	LEAST_SHARE = 4, /* a commit with sources has at least one in so many of the drawn files */
	MOST_WORDS = 200 /* of a message that are looked up */
};

static const char word_bytes[] =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ._-+";

/* A spelling that names no commit gives NULL. */
static int try_revision(gb_commit **out, gb_repo *repo, const char *prefix, const char *word,
                        size_t size, gb_error *err)
{
	gb_buf spelling = {0};
	int rc;

	gb_buf_puts(&spelling, prefix);
	gb_buf_add(&spelling, word, size);
	rc = spelling.failed ? GB_ENOMEM : gb_revision_resolve(out, repo, spelling.data, err);
	gb_buf_release(&spelling);
	if (rc < 0)
		*out = NULL;
	return rc == GB_ENOMEM ? rc : GB_OK;
}

static int try_tag(gb_commit **out, gb_repo *repo, const char *word, size_t size, gb_error *err)
{
	*out = NULL;
	if (strcspn(word, "0123456789") >= size || strspn(word, word_bytes) < size)
		return GB_OK;
	GB_TRY(try_revision(out, repo, "refs/tags/", word, size, err));
	if (*out == NULL && memchr(word, '.', size) != NULL)
		GB_TRY(try_revision(out, repo, "refs/tags/v", word, size, err));
	return GB_OK;
}

static bool is_id(const char *word, size_t size)
{
	return size >= SHORTEST_ID && size <= GB_OID_HEX_SIZE &&
	       strspn(word, "0123456789abcdef") >= size;
}

/* The first id in [text, end) that names a commit; failing that, and if asked, the first tag. */
static int find_named(gb_provenance *out, gb_repo *repo, const char *text, const char *end,
                      bool tags_too, gb_error *err)
{
	gb_commit *tagged = NULL;

	for (unsigned words = 0; out->sources == NULL && words < MOST_WORDS; words++) {
		size_t size;

		text += strcspn(text, word_bytes);
		if (text >= end)
			break;
		for (size = strspn(text, word_bytes); size > 1 && !isalnum((unsigned char)text[size - 1]);)
			size--;
		if (is_id(text, size))
			GB_TRY(try_revision(&out->sources, repo, "", text, size, err));
		else if (tags_too && tagged == NULL)
			GB_TRY(try_tag(&tagged, repo, text, size, err));
		if (out->sources == NULL && size == GB_OID_HEX_SIZE && is_id(text, size))
			gb_oid_parse(&out->absent, text);
		text += size;
	}
	if (out->sources == NULL)
		out->sources = tagged;
	return GB_OK;
}

static bool is_source_path(const char *path)
{
	const gb_file_type *type = gb_file_type_of(path);

	return gb_is_header_path(path) || (type != NULL && type->unit && !type->shared);
}

/* The base names of a tree's sources, and of the files that its include graphs are about. */
typedef struct census {
	gb_table sources;
	gb_table subjects;
	gb_buf stem;
	gb_buf name;
} census;

static int count_file(void *context, const char *path, const gb_entry *before,
                      const gb_entry *after, gb_error *err)
{
	census *self = context;
	const char *name = gb_path_basename(path);
	const char *suffix = strstr(name, "__dep__incl.");
	uint32_t id;

	(void)before;
	(void)after;
	(void)err;
	if (is_source_path(path))
		return gb_table_add_string(&id, &self->sources, name) < 0 ? GB_ENOMEM : GB_OK;
	if (suffix == NULL && (suffix = strstr(name, "__incl.")) == NULL)
		return GB_OK;
	gb_buf_truncate(&self->stem, 0);
	gb_buf_truncate(&self->name, 0);
	gb_buf_add(&self->stem, name, (size_t)(suffix - name));
	gb_page_name_decode(&self->name, gb_buf_text(&self->stem));
	GB_TRY(gb_table_add_string(&id, &self->subjects, gb_path_basename(gb_buf_text(&self->name))));
	return self->stem.failed ? GB_ENOMEM : gb_buf_status(&self->name);
}

/* A branch of pages can have a few sources too, such as a theme's examples, but not those drawn. */
static int holds_its_sources(bool *out, gb_repo *repo, const gb_commit *docs, gb_error *err)
{
	census all = {0};
	uint32_t held = 0;
	const int rc = gb_tree_diff(gb_repo_reader(repo, 0), NULL, &docs->tree,
	                            &(gb_tree_visitor){.visit = count_file, .context = &all}, err);

	for (uint32_t id = 0; id < gb_table_count(&all.subjects); id++)
		held += gb_table_find_string(&all.sources, gb_table_key(&all.subjects, id)) != GB_NONE;
	*out = gb_table_count(&all.sources) > 0 && held * LEAST_SHARE >= gb_table_count(&all.subjects);
	gb_table_release(&all.sources);
	gb_table_release(&all.subjects);
	gb_buf_release(&all.stem);
	gb_buf_release(&all.name);
	return rc;
}

int gb_is_ancestor(bool *out, gb_repo *repo, gb_commit *ancestor, gb_commit *descendant,
                   gb_error *err)
{
	gb_commit *base = NULL;
	const int rc = gb_merge_base(&base, repo, ancestor, descendant, err);

	*out = rc == GB_OK && base == ancestor;
	return rc == GB_ENOTFOUND ? GB_OK : rc;
}

/*
 * A commit that holds sources has many reasons to mention another (a revert, a cherry-pick), so
 * there only a subject counts, and only if it names a commit of another branch.
 */
static int read_message(gb_provenance *out, gb_repo *repo, gb_commit *docs, bool holds_sources,
                        gb_error *err)
{
	bool is_own_past = false;
	const char *text;

	*out = (gb_provenance){0};
	if (gb_commit_is_pending(repo, docs))
		return GB_OK;
	GB_TRY(gb_commit_describe(docs, repo, err));
	text = holds_sources ? docs->details->subject : docs->details->message;
	GB_TRY(find_named(out, repo, text, text + strlen(text), !holds_sources, err));
	if (out->sources != NULL)
		GB_TRY(gb_is_ancestor(&is_own_past, repo, out->sources, docs, err));
	if (is_own_past)
		out->sources = NULL;
	return GB_OK;
}

int gb_provenance_of(gb_provenance *out, gb_repo *repo, gb_commit *docs, gb_error *err)
{
	bool holds_sources;

	GB_TRY(holds_its_sources(&holds_sources, repo, docs, err));
	GB_TRY(read_message(out, repo, docs, holds_sources, err));
	if (out->sources == NULL && holds_sources)
		out->sources = docs;
	return GB_OK;
}

/* The first parent with the same graphs, or NULL. */
static int find_unchanged_parent(gb_commit **out, gb_repo *repo, gb_commit *commit, gb_error *err)
{
	bool differs = true;

	for (uint32_t number = 0; differs; number++) {
		GB_TRY(gb_commit_parent(out, commit, number, repo, err));
		if (*out == NULL)
			break;
		GB_TRY(gb_trees_differ_in(&differs, gb_repo_reader(repo, 0), &(*out)->tree, &commit->tree,
		                          gb_is_dependency_graph_path, err));
	}
	return GB_OK;
}

int gb_last_regeneration(gb_commit **out, gb_repo *repo, gb_commit *docs, gb_error *err)
{
	for (*out = docs; docs != NULL; *out = docs != NULL ? docs : *out) {
		gb_provenance named;

		GB_TRY(read_message(&named, repo, docs, true, err));
		if (named.sources != NULL)
			break;
		GB_TRY(find_unchanged_parent(&docs, repo, docs, err));
	}
	return GB_OK;
}

int gb_release_of_folder(gb_commit **out, gb_repo *repo, const char *folder, gb_error *err)
{
	*out = NULL;
	while (*folder != '\0' && *out == NULL) {
		const size_t size = strcspn(folder, "/");

		GB_TRY(try_tag(out, repo, folder, size, err));
		folder += size + (folder[size] == '/');
	}
	return GB_OK;
}

int gb_generated_from(gb_commit **out, gb_repo *repo, gb_commit *docs, gb_error *err)
{
	gb_provenance provenance;
	gb_commit *regeneration;

	*out = NULL;
	if (docs == NULL)
		return GB_OK;
	GB_TRY(gb_last_regeneration(&regeneration, repo, docs, err));
	GB_TRY(gb_provenance_of(&provenance, repo, regeneration, err));
	*out = provenance.sources;
	return GB_OK;
}
