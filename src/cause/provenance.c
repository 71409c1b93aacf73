#include "cause/provenance.h"

#include "doxygen/names.h"
#include "doxygen/site.h"
#include "git/worktree.h"
#include "source/language.h"
#include "util/path.h"

#include <ctype.h>

enum {
	SHORTEST_ID = 7,
	LEAST_SHARE = 4, /* a commit with sources has at least one in so many of the drawn files */
	LEAST_GIVEN_SHARE = 10, /* the same for a commit that was given, which may be years away */
	MOST_WORDS = 200        /* of a message that are looked up */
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

	return type != NULL && !type->shared;
}

/* The base names of a tree's sources, and of the sources that its pages and graphs are about. */
typedef struct census {
	gb_table sources;
	gb_table subjects;
	GB_ARRAY(gb_oid) submodules;
	gb_buf stem;
	gb_buf name;
} census;

/* Where the name of the file that a page or graph is about ends, or NULL. */
static const char *end_of_subject(const char *name)
{
	static const char *const suffixes[] = {"__dep__incl", "__incl", "_source"};
	const char *dot = strrchr(name, '.');
	bool is_page;

	if (dot == NULL || strstr(name, "_8") == NULL)
		return NULL;
	is_page = strcmp(dot, ".html") == 0 || strcmp(dot, ".xhtml") == 0;
	for (size_t i = 0; i < GB_COUNT_OF(suffixes) - !is_page; i++) {
		const size_t size = strlen(suffixes[i]);

		if ((size_t)(dot - name) >= size && memcmp(dot - size, suffixes[i], size) == 0)
			return dot - size;
	}
	return is_page ? dot : NULL;
}

static int count_file(void *context, const char *path, const gb_entry *before,
                      const gb_entry *after, gb_error *err)
{
	census *self = context;
	const char *name = gb_path_basename(path);
	const char *end = end_of_subject(name);
	uint32_t id;

	(void)before;
	(void)err;
	if (after->kind == GB_ENTRY_SUBMODULE)
		return GB_PUSH(&self->submodules, after->id);
	if (is_source_path(path))
		return gb_table_add_string(&id, &self->sources, name) < 0 ? GB_ENOMEM : GB_OK;
	if (end == NULL)
		return GB_OK;
	gb_buf_truncate(&self->stem, 0);
	gb_buf_truncate(&self->name, 0);
	gb_buf_add(&self->stem, name, (size_t)(end - name));
	gb_page_name_decode(&self->name, gb_buf_text(&self->stem));
	name = gb_path_basename(gb_buf_text(&self->name));
	if (is_source_path(name))
		GB_TRY(gb_table_add_string(&id, &self->subjects, name));
	return self->stem.failed ? GB_ENOMEM : gb_buf_status(&self->name);
}

static int take_census(census *out, const gb_commit *commit, const char *folder, gb_error *err)
{
	gb_reader *reader = gb_repo_reader(commit->repo, 0);
	gb_entry tree;

	GB_TRY(gb_tree_find(&tree, reader, &commit->tree, folder, err));
	return gb_tree_diff(reader, NULL, &tree.id,
	                    &(gb_tree_visitor){.visit = count_file, .context = out}, err);
}

static void release_census(census *self)
{
	gb_table_release(&self->sources);
	gb_table_release(&self->subjects);
	GB_RELEASE(&self->submodules);
	gb_buf_release(&self->stem);
	gb_buf_release(&self->name);
}

static uint32_t count_held(const census *tree, const census *site)
{
	uint32_t held = 0;

	for (uint32_t id = 0; id < gb_table_count(&site->subjects); id++)
		held += gb_table_find_string(&tree->sources, gb_table_key(&site->subjects, id)) != GB_NONE;
	return held;
}

/*
 * A branch of pages can have a few sources too, such as a theme's examples, but not those drawn.
 * Where most of a tree's own sources are drawn, its submodules may well hold the rest.
 */
static bool holds_subjects(const census *tree, const census *site, uint32_t share)
{
	const uint32_t held = count_held(tree, site);

	if (tree->submodules.count > 0 && held > 1 && 2 * held > gb_table_count(&tree->sources))
		share = LEAST_GIVEN_SHARE;
	return gb_table_count(&tree->sources) > 0 && held * share >= gb_table_count(&site->subjects);
}

static gb_repo *repo_of_sources(const gb_commit *docs, const gb_cause_options *options)
{
	return options != NULL && options->repo != NULL ? options->repo : docs->repo;
}

/* Whether the commit has the site's subjects, and more than `least` sources. */
static int could_be_sources(bool *out, const gb_commit *commit, const census *site, uint32_t least,
                            gb_error *err)
{
	census tree = {0};
	const int rc = take_census(&tree, commit, "", err);

	*out = holds_subjects(&tree, site, LEAST_SHARE) && gb_table_count(&tree.sources) > least;
	release_census(&tree);
	return rc;
}

/* Leaves `out` without sources if no branch has them at that date. */
static int guess_by_date(gb_provenance *out, const gb_commit *docs, const census *site,
                         uint32_t least, const gb_cause_options *options, gb_error *err)
{
	const bool is_given = options != NULL && options->sources != NULL;
	gb_tags branches = {0};
	int rc;

	GB_STEP(is_given ? GB_PUSH(&branches, (gb_tag){"--sources", options->sources})
	                 : gb_default_branches(&branches, repo_of_sources(docs, options), err));
	for (size_t i = 0; i < branches.count && out->sources == NULL; i++) {
		gb_commit *commit = branches.items[i].commit;
		bool fits = false;

		GB_STEP(gb_commit_go_back(&commit, docs->time, err));
		if (commit->time <= docs->time && commit != docs)
			GB_STEP(could_be_sources(&fits, commit, site, least, err));
		if (fits) {
			out->sources = commit;
			out->dated_on = branches.items[i].name;
		}
	}
done:
	GB_RELEASE(&branches);
	return rc;
}

/* Where no file name tells what the site is about, stray sources are told by being few. */
static int holds_its_sources(bool *out, const gb_commit *docs, const census *site,
                             const gb_cause_options *options, gb_error *err)
{
	gb_provenance larger = {0};

	*out = repo_of_sources(docs, options) == docs->repo && holds_subjects(site, site, LEAST_SHARE);
	if (!*out || gb_table_count(&site->subjects) > 0 || gb_commit_is_pending(docs->repo, docs))
		return GB_OK;
	GB_TRY(guess_by_date(&larger, docs, site, LEAST_SHARE * gb_table_count(&site->sources), NULL,
	                     err));
	*out = larger.sources == NULL;
	return GB_OK;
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
	if (gb_commit_is_pending(docs->repo, docs))
		return GB_OK;
	GB_TRY(gb_commit_describe(docs, docs->repo, err));
	text = holds_sources ? docs->details->subject : docs->details->message;
	GB_TRY(find_named(out, repo, text, text + strlen(text), !holds_sources, err));
	if (out->sources != NULL && repo == docs->repo)
		GB_TRY(gb_is_ancestor(&is_own_past, repo, out->sources, docs, err));
	if (is_own_past)
		out->sources = NULL;
	return GB_OK;
}

/* A repository of pages may have the sources as a submodule. */
static int find_submodule(gb_commit **out, gb_repo *repo, const census *site, gb_error *err)
{
	for (size_t i = 0; i < site->submodules.count && *out == NULL; i++)
		GB_TRY(try_revision(out, repo, "", gb_oid_hex(&site->submodules.items[i]).text,
		                    GB_OID_HEX_SIZE, err));
	return GB_OK;
}

static int find_provenance(gb_provenance *out, gb_commit *docs, bool may_guess,
                           const gb_cause_options *options, gb_error *err)
{
	census site = {0};
	bool holds_sources;
	int rc;

	GB_STEP(take_census(&site, docs, "", err));
	GB_STEP(holds_its_sources(&holds_sources, docs, &site, options, err));
	GB_STEP(read_message(out, repo_of_sources(docs, options), docs, holds_sources, err));
	if (out->sources == NULL && holds_sources)
		out->sources = docs;
	GB_STEP(find_submodule(&out->sources, repo_of_sources(docs, options), &site, err));
	if (out->sources != NULL)
		out->absent = (gb_oid){{0}};
	else if (may_guess)
		rc = guess_by_date(out, docs, &site, 0, options, err);
done:
	release_census(&site);
	return rc;
}

/* With SHORT_NAMES, a graph's name is a running number. */
static bool is_generated_graph(const char *path)
{
	const char *name = gb_path_basename(path);

	return gb_site_is_graph_file(path) && (gb_site_kind_of_path(path) != GB_DOXYGEN_OTHER ||
	                                       (*name == 'a' && strspn(name + 1, "0123456789") == 5));
}

/* The first parent with the same graphs, or NULL. */
static int find_unchanged_parent(gb_commit **out, gb_commit *commit, gb_error *err)
{
	bool differs = true;

	for (uint32_t number = 0; differs; number++) {
		GB_TRY(gb_commit_parent(out, commit, number, commit->repo, err));
		if (*out == NULL)
			break;
		GB_TRY(gb_trees_differ_in(&differs, gb_repo_reader(commit->repo, 0), &(*out)->tree,
		                          &commit->tree, is_generated_graph, err));
	}
	return GB_OK;
}

int gb_last_regeneration(gb_commit **out, gb_commit *docs, const gb_cause_options *options,
                         gb_error *err)
{
	for (*out = docs; docs != NULL; *out = docs != NULL ? docs : *out) {
		gb_provenance named;

		GB_TRY(read_message(&named, repo_of_sources(docs, options), docs, true, err));
		if (named.sources != NULL)
			break;
		GB_TRY(find_unchanged_parent(&docs, docs, err));
	}
	return GB_OK;
}

int gb_generated_from(gb_provenance *out, gb_commit *docs, const gb_cause_options *options,
                      gb_error *err)
{
	gb_commit *regeneration;

	*out = (gb_provenance){0};
	GB_TRY(gb_last_regeneration(&regeneration, docs, options, err));
	return regeneration != NULL ? find_provenance(out, regeneration, true, options, err) : GB_OK;
}

int gb_release_of_folder(gb_commit **out, gb_commit *docs, const char *folder,
                         const gb_cause_options *options, gb_error *err)
{
	*out = NULL;
	while (*folder != '\0' && *out == NULL) {
		const size_t size = strcspn(folder, "/");

		GB_TRY(try_tag(out, repo_of_sources(docs, options), folder, size, err));
		folder += size + (folder[size] == '/');
	}
	return GB_OK;
}

static int refuse_strangers(const gb_commit *sources, const gb_commit *docs, const char *folder,
                            gb_error *err)
{
	census site = {0};
	census tree = {0};
	int rc;

	GB_STEP(take_census(&site, docs, folder, err));
	GB_STEP(take_census(&tree, sources, "", err));
	/* A site's only file may well have been renamed. */
	if (gb_table_count(&site.subjects) > 1 && !holds_subjects(&tree, &site, LEAST_GIVEN_SHARE))
		rc = GB_FAIL(err, GB_ENOTFOUND,
		             "%s does not hold the files that the graphs are about, such as "
		             "%s; " GB_NAME_THE_SOURCES,
		             gb_oid_short(&sources->id).text, gb_table_key(&site.subjects, 0));
done:
	release_census(&site);
	release_census(&tree);
	return rc;
}

int gb_drop_foreign_doxyfile(gb_doxygen_setup *setup, const gb_commit *docs, const char *folder,
                             gb_doxygen_version version, gb_error *err)
{
	census site = {0};
	census tree = {0};
	census input = {0};
	int rc;

	GB_STEP(take_census(&site, docs, folder, err));
	for (uint32_t id = 0; id < setup->listing.entries.count; id++) {
		const char *path = gb_table_key(&setup->listing.paths, id);
		uint32_t name;

		if (!is_source_path(path))
			continue;
		GB_STEP(gb_table_add_string(&name, &tree.sources, gb_path_basename(path)));
		if (gb_inputs_find(&setup->settings.inputs, path) != GB_NONE)
			GB_STEP(gb_table_add_string(&name, &input.sources, gb_path_basename(path)));
	}
	rc = GB_OK;
	if (gb_table_count(&input.sources) == 0 || count_held(&tree, &site) < 2 ||
	    count_held(&input, &site) * LEAST_GIVEN_SHARE >= count_held(&tree, &site))
		goto done;
	gb_warn(gb_repo_runtime(setup->repo),
	        "'%s' is not used, since it reads other files than those that the site is about",
	        setup->settings.path);
	gb_doxygen_settings_release(&setup->settings);
	setup->settings = (gb_doxygen_settings){0};
	rc = gb_doxygen_settings_default(&setup->settings, version);
done:
	release_census(&site);
	release_census(&tree);
	release_census(&input);
	return rc;
}

int gb_sources_of_site(gb_provenance *out, gb_commit *docs, const char *folder,
                       const gb_cause_options *options, gb_error *err)
{
	*out = (gb_provenance){.sources = options != NULL ? options->sources : NULL};
	if (out->sources != NULL)
		return refuse_strangers(out->sources, docs, folder, err);
	GB_TRY(gb_release_of_folder(&out->sources, docs, folder, options, err));
	if (out->sources == NULL)
		GB_TRY(find_provenance(out, docs, false, options, err));
	if (out->sources == NULL && gb_oid_is_zero(&out->absent))
		GB_TRY(gb_generated_from(out, docs, options, err));
	/* Fetching the named commit gives a sure answer, so no guess stands in for it. */
	if (!gb_oid_is_zero(&out->absent))
		*out = (gb_provenance){.absent = out->absent};
	return GB_OK;
}
