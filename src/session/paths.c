#include "session/paths.h"

#include "git/tree.h"
#include "util/path.h"
#include "util/text.h"

#include <strings.h>
#include <unistd.h>

enum {
	MOST_SUGGESTIONS = 3
};

/* The part of an absolute path below the working tree, or NULL. */
static const char *below_workdir(gb_session *session, const char *absolute)
{
	const char *workdir = session->repo != NULL ? gb_repo_workdir(session->repo) : NULL;
	char *head = workdir != NULL ? gb_arena_strdup(&session->arena, absolute) : NULL;

	/* The way to the working tree may pass through links, but links inside it are not followed. */
	for (size_t end = 1; head != NULL && end <= strlen(absolute); end++) {
		char *real;
		bool is_workdir;

		if (absolute[end] != '/' && absolute[end] != '\0')
			continue;
		head[end] = '\0';
		real = realpath(head, NULL);
		head[end] = absolute[end];
		is_workdir =
		    real != NULL && strlen(real) + 1 == strlen(workdir) && gb_starts_with(workdir, real);
		free(real);
		if (is_workdir)
			return absolute + end;
	}
	return NULL;
}

static int join_path(const char **out, gb_session *session, const char *base, const char *given,
                     gb_error *err)
{
	const char *relative = given[0] == '/' ? below_workdir(session, given) : given;
	gb_buf path = {0};
	int rc;

	if (relative == NULL ||
	    !gb_path_join(&path, base, given[0] == '/' ? 0 : strlen(base), relative))
		GB_STEP(GB_FAIL(err, GB_EINVALID, "'%s' is outside the repository; give a path inside it",
		                given));
	GB_STEP(gb_buf_status(&path));
	rc = GB_ALLOCATED(*out = gb_arena_strdup(&session->arena, gb_buf_text(&path)));
done:
	gb_buf_release(&path);
	return rc;
}

int gb_session_path(const char **out, gb_session *session, const char *given, gb_error *err)
{
	gb_pattern pattern = {.plain = given};

	if (given[0] == ':')
		GB_TRY(gb_pattern_parse(&pattern, given, err));
	if (pattern.negated)
		return GB_FAIL(err, GB_EUNSUPPORTED, "'%s' is a negation; give a path here", given);
	return join_path(out, session, pattern.from_root ? "" : session->prefix, pattern.plain, err);
}

int gb_session_root_path(const char **out, gb_session *session, const char *given, gb_error *err)
{
	return join_path(out, session, "", given + strspn(given, "/"), err);
}

static bool is_in_head(gb_session *session, const char *given)
{
	gb_commit *head;
	const char *path;
	gb_entry entry;
	gb_error ignored;

	return gb_session_path(&path, session, given, &ignored) == GB_OK &&
	       gb_revision_resolve(&head, session->repo, "HEAD", &ignored) == GB_OK &&
	       gb_tree_find(&entry, gb_repo_reader(session->repo, 0), &head->tree, path, &ignored) ==
	           GB_OK &&
	       entry.kind != GB_ENTRY_ABSENT;
}

bool gb_session_may_be_search(gb_session *session, const char *word)
{
	return gb_starts_with(word, ":/") && word[2] != '\0' &&
	       (!gb_pattern_has_wildcard(word) || strstr(word, ".*") != NULL) &&
	       !is_in_head(session, word);
}

bool gb_session_has_odd_name(gb_session *session, const char *given)
{
	const char *name = given + (gb_starts_with(given, ":/") ? 2 : 0);
	const char *first;

	if (*name == '\0' || strchr("!^<", *name) == NULL)
		return false;
	first = gb_arena_printf(&session->arena, "%s./%.*s", name > given ? ":/" : "",
	                        (int)strcspn(name, "/"), name);
	return first != NULL && is_in_head(session, first);
}

int gb_session_pattern(gb_pattern *out, gb_session *session, const char *given, gb_error *err)
{
	if (gb_session_has_odd_name(session, given)) {
		*out = (gb_pattern){.plain = given + (*given == ':' ? 2 : 0), .from_root = *given == ':'};
	} else {
		GB_TRY(gb_pattern_parse(out, given, err));
		/* <vector> is the same from any folder. */
		if (out->plain[0] == '<' && gb_ends_with(out->plain, ">"))
			return GB_OK;
	}
	/* In `:!/home/me/project/x` the slash starts an absolute path. */
	if ((gb_starts_with(given, ":!/") || gb_starts_with(given, ":^/")) &&
	    below_workdir(session, given + 2) != NULL)
		out->plain = given + 2;
	return join_path(&out->plain, session, out->from_root ? "" : session->prefix, out->plain, err);
}

bool gb_session_is_evident_path(gb_session *session, const char *word)
{
	return word[0] == ':' || word[0] == '!' || gb_pattern_has_wildcard(word) ||
	       (gb_repo_workdir(session->repo) != NULL && access(word, F_OK) == 0) ||
	       is_in_head(session, word);
}

typedef struct path_search {
	gb_pathspec wanted;
	bool found;
} path_search;

static bool may_hold_match(void *context, const char *directory)
{
	const path_search *search = context;

	return !search->found && gb_pathspec_may_match_below(&search->wanted, directory);
}

static int try_path(void *context, const char *path, const gb_entry *before, const gb_entry *after,
                    gb_error *err)
{
	path_search *search = context;

	(void)before;
	(void)after;
	(void)err;
	search->found = search->found || gb_pathspec_matches(&search->wanted, path);
	return GB_OK;
}

static int search_commit(path_search *search, gb_repo *repo, const gb_commit *commit, gb_error *err)
{
	if (commit == NULL || search->found)
		return GB_OK;
	return gb_tree_diff(gb_repo_reader(repo, 0), NULL, &commit->tree,
	                    &(gb_tree_visitor){may_hold_match, try_path, search}, err);
}

int gb_require_paths_in_history(const gb_timeline *timeline, const gb_pathspec *paths,
                                gb_range range, gb_error *err)
{
	const gb_strings *patterns = &paths->include;

	for (size_t i = 0; i < patterns->count; i++) {
		path_search search = {.wanted.include = {&patterns->items[i], 1, 1}};

		for (uint32_t node = 0; node < gb_timeline_node_count(timeline) && !search.found; node++)
			search.found = gb_pathspec_matches(&search.wanted, gb_timeline_name(timeline, node));
		GB_TRY(search_commit(&search, gb_timeline_repo(timeline), range.tip, err));
		GB_TRY(search_commit(&search, gb_timeline_repo(timeline), range.base, err));
		if (!search.found)
			return GB_FAIL(err, GB_ENOTFOUND,
			               "no file in these revisions matches '%s'; git ls-files lists the paths",
			               patterns->items[i]);
	}
	return GB_OK;
}

/* The size of the start of `name` that ends in the component `wanted`, in any case; or 0. */
static size_t find_component(const char *name, const char *wanted)
{
	const size_t size = strlen(wanted);

	for (const char *at = name;; at++) {
		const size_t component = strcspn(at, "/");

		if (component == size && strncasecmp(at, wanted, size) == 0)
			return (size_t)(at - name) + size;
		at += component;
		if (*at == '\0')
			return 0;
	}
}

static int find_namesakes(gb_table *out, const gb_graph *files, const char *path)
{
	for (uint32_t node = 0; node < gb_graph_size(files); node++) {
		const char *name = gb_graph_name(files, node);
		const size_t size = strlen(name);
		const bool external = gb_graph_has_flag(files, node, GB_NODE_EXTERNAL);
		const size_t found =
		    external ? (size == strlen(path) + 2 && gb_starts_with(name + 1, path) ? size : 0)
		             : find_component(name, gb_path_basename(path));
		uint32_t id;

		if (found > 0)
			GB_TRY(gb_table_add(&id, out, name, found));
	}
	return GB_OK;
}

static int fail_unknown(const char *path, const char *revision, const gb_graph *files,
                        gb_error *err)
{
	gb_table namesakes = {0};
	gb_buf advice = {0};
	uint32_t count;
	int rc;

	GB_STEP(find_namesakes(&namesakes, files, path));
	count = gb_table_count(&namesakes);
	gb_buf_puts(&advice, count > 0 ? "did you mean " : "check the path, or name another revision");
	for (uint32_t i = 0; i < GB_MIN(count, MOST_SUGGESTIONS); i++)
		gb_buf_printf(&advice, "%s'%s'",
		              i == 0           ? ""
		              : i + 1 == count ? " or "
		                               : ", ",
		              gb_table_key(&namesakes, i));
	if (count > MOST_SUGGESTIONS)
		gb_buf_printf(&advice, " or one of %u more", count - MOST_SUGGESTIONS);
	gb_buf_puts(&advice, count > 0 ? "?" : "");
	rc = GB_FAIL(err, GB_ENOTFOUND, "no file or directory '%s' in %s; %s", path, revision,
	             gb_buf_text(&advice));
done:
	gb_table_release(&namesakes);
	gb_buf_release(&advice);
	return rc;
}

int gb_explain_absent_path(const char *path, const gb_graph *files, const gb_sources *sources,
                           const gb_commit *commit, const char *revision, gb_error *err)
{
	gb_entry entry;

	GB_TRY(gb_tree_find(&entry, gb_repo_reader(gb_sources_repo(sources), 0), &commit->tree, path,
	                    err));
	if (entry.kind == GB_ENTRY_ABSENT && path[0] == '<')
		return GB_FAIL(err, GB_ENOTFOUND, "nothing in %s includes an external header '%s'",
		               revision, path);
	if (entry.kind == GB_ENTRY_ABSENT && gb_pattern_has_wildcard(path))
		return GB_FAIL(err, GB_ENOTFOUND, "no source file in %s matches '%s'; check the pattern",
		               revision, path);
	if (entry.kind == GB_ENTRY_ABSENT)
		return fail_unknown(path, revision, files, err);
	if (entry.kind == GB_ENTRY_SUBMODULE)
		return GB_FAIL(err, GB_EINVALID, "'%s' is a submodule; run graphblame inside it", path);
	if (gb_sources_excludes(sources, path))
		return GB_FAIL(err, GB_EINVALID, "'%s' is excluded; check --exclude and .graphblame", path);
	if (entry.kind == GB_ENTRY_TREE)
		return GB_FAIL(err, GB_EINVALID,
		               "'%s' holds no C or C++ file that is read; name another directory", path);
	return GB_FAIL(err, GB_EINVALID,
	               "'%s' is not read as C or C++ and nothing includes it; name a source or header",
	               path);
}
