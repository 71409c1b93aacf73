#include "cli/arguments.h"
#include "cli/command.h"
#include "cli/options.h"
#include "cli/shared_options.h"
#include "commands/review/output.h"
#include "commands/review/review.h"
#include "util/path.h"
#include "util/text.h"

#include <sys/stat.h>

typedef struct review_sides {
	gb_review_input inputs[2]; /* old, new */
	const char *labels[2];
} review_sides;

static bool is_folder_on_disk(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* The colon of REV:PATH; not that of `:/text`, nor one inside the braces of `@{...}`. */
static const char *path_colon(const char *word)
{
	size_t depth = 0;

	for (const char *at = word; *at != '\0'; at++) {
		depth += *at == '{';
		depth -= *at == '}' && depth > 0;
		if (*at == ':' && depth == 0)
			return at > word ? at : NULL;
	}
	return NULL;
}

static bool is_revision(cli_invocation *call, const char *word)
{
	gb_error ignored;
	gb_commit *commit;

	return call->session.repo != NULL &&
	       gb_revision_resolve(&commit, call->session.repo, word, &ignored) != GB_ENOTFOUND;
}

static bool names_folder(cli_invocation *call, const char *word)
{
	return is_folder_on_disk(word) ? !is_revision(call, word)
	                               : call->session.repo != NULL && path_colon(word) != NULL;
}

/* A site's `latest` is often a link to the folder of a release. */
static int follow_link(gb_review_input *input, cli_invocation *call, gb_error *err)
{
	gb_reader *reader = gb_repo_reader(call->session.repo, 0);
	gb_object link = {0};
	gb_buf target = {0};
	gb_entry entry;
	int rc;

	GB_STEP(gb_tree_find(&entry, reader, &input->commit->tree, input->folder, err));
	if (entry.kind != GB_ENTRY_SYMLINK)
		goto done;
	GB_STEP(gb_object_read(&link, reader, &entry.id, GB_OBJECT_BLOB, input->folder, err));
	if (link.data[0] != '/' &&
	    gb_path_join(&target, input->folder, gb_path_directory_size(input->folder), link.data))
		GB_STEP(GB_ALLOCATED(input->folder =
		                         gb_arena_strdup(&call->session.arena, gb_buf_text(&target))));
done:
	gb_object_release(&link);
	gb_buf_release(&target);
	return rc;
}

/* As in git, the path is from the root unless it starts with ./ or ../. */
static int read_tree_folder(gb_review_input *out, cli_invocation *call, const char *word,
                            gb_error *err)
{
	const char *colon = path_colon(word);
	const char *revision =
	    colon != NULL ? gb_arena_copy(&call->session.arena, word, (size_t)(colon - word)) : word;
	const char *path = colon != NULL ? colon + 1 : "";
	const bool relative = gb_starts_with(path, "./") || gb_starts_with(path, "../");

	GB_TRY(GB_ALLOCATED(revision));
	GB_TRY(gb_revision_resolve(&out->commit, call->session.repo, revision, err));
	GB_TRY(relative ? gb_session_path(&out->folder, &call->session, path, err)
	                : gb_session_root_path(&out->folder, &call->session, path, err));
	return follow_link(out, call, err);
}

static int read_folder(gb_review_input *out, cli_invocation *call, const char *word, gb_error *err)
{
	if (is_folder_on_disk(word) && !is_revision(call, word)) {
		*out = (gb_review_input){.folder = word};
		return GB_OK;
	}
	if (call->session.repo == NULL)
		return GB_FAIL(
		    err, GB_ENOTFOUND,
		    "'%s' is not a folder, and this is not a git repository; give two folders, or use -C",
		    word);
	return read_tree_folder(out, call, word, err);
}

static int read_folders(review_sides *out, cli_invocation *call, gb_error *err)
{
	for (size_t side = 0; side < 2; side++) {
		out->labels[side] = call->arguments.items[side];
		GB_TRY(read_folder(&out->inputs[side], call, out->labels[side], err));
	}
	for (size_t i = 2; i < call->arguments.count; i++) {
		gb_pattern pattern;

		GB_TRY(gb_pattern_parse(&pattern, call->arguments.items[i], err));
		GB_TRY(gb_pathspec_add(&call->paths, pattern));
	}
	return GB_OK;
}

static int label_commit(const char **out, cli_invocation *call, const gb_commit *commit)
{
	return GB_ALLOCATED(*out = commit != NULL ? gb_arena_strdup(&call->session.arena,
	                                                            gb_oid_short(&commit->id).text)
	                                          : "nothing");
}

/* One revision stands for what it changed since its first parent. */
static int read_one_revision(review_sides *out, cli_invocation *call, gb_error *err)
{
	gb_range range = call->revisions[0].range;

	if (range.base == NULL && range.tip->boundary)
		return GB_FAIL(
		    err, GB_EGIT,
		    "the parent of %s is cut off in this shallow clone; run 'git fetch --deepen=1'",
		    gb_oid_short(&range.tip->id).text);
	if (range.base == NULL)
		GB_TRY(gb_commit_parent(&range.base, range.tip, 0, call->session.repo, err));
	out->inputs[0].commit = range.base;
	out->inputs[1].commit = range.tip;
	GB_TRY(label_commit(&out->labels[0], call, range.base));
	return label_commit(&out->labels[1], call, range.tip);
}

static int read_sides(review_sides *out, cli_invocation *call, gb_error *err)
{
	const size_t words = GB_MIN(call->arguments.count, call->separator);
	const char *const *word = call->arguments.items;

	*out = (review_sides){0};
	/* `review REV FOLDER` is a revision and a path, as it is in git. */
	if (words >= 2 && (call->session.repo == NULL || names_folder(call, word[0]) ||
	                   (path_colon(word[1]) != NULL && !is_folder_on_disk(word[1]))))
		return read_folders(out, call, err);
	if (call->session.repo == NULL)
		return GB_FAIL(err, GB_ENOTFOUND,
		               "this is not a git repository; run review inside one, or give two folders");
	if (words == 1 && path_colon(word[0]) != NULL && !is_folder_on_disk(word[0]))
		return CLI_FAIL_USAGE(call, err,
		                      "'%s' is a folder, so give a second one to compare it with", word[0]);
	GB_TRY(cli_read_arguments(call, err));
	if (call->revision_count < 2)
		return read_one_revision(out, call, err);
	for (size_t side = 0; side < 2; side++) {
		out->labels[side] = call->revisions[side].spelling;
		out->inputs[side].commit = call->revisions[side].range.tip;
	}
	return GB_OK;
}

enum {
	MOST_WARNINGS = 10,
	MOST_TRACED_UNASKED = 30,
	MOST_PICTURES = 40
};

static const cli_option options[] = {
    {"all", 0, NULL, "list every change and cause, and the edges that were not counted", NULL},
    {"exit-code", 0, NULL, "exit with 1 if a graph really changed, or differs and cannot be read",
     NULL},
    {"sources", 0, "REV", "look for the causes in this revision's history", NULL},
    CLI_SOURCES_REPO_OPTION,
    {"no-sources", 0, NULL, "do not look for causes", NULL},
    {"no-pages", 0, NULL, "compare only the graphs, which is quicker on a large site", NULL},
    {"doxyfile", 0, "[REV:]PATH", "read the sources as this Doxyfile describes them",
     "sources.doxyfile"},
    {0}};

static void warn_of_skipped(const cli_invocation *call, const gb_review *review)
{
	const size_t count = review->skipped.count;
	const size_t shown = cli_flag(call, "all") ? count : GB_MIN(count, MOST_WARNINGS);

	for (size_t i = 0; i < shown; i++)
		gb_warn(&call->session.runtime, "skipped '%s': %s", review->skipped.items[i].path,
		        review->skipped.items[i].problem);
	if (count > shown)
		gb_warn(&call->session.runtime, "skipped %zu more file%s; --all names them", count - shown,
		        gb_plural(count - shown));
}

static int has_path(bool *out, const cli_invocation *call, gb_review_input input, const char *path,
                    gb_error *err)
{
	gb_entry entry = {0};

	if (input.commit != NULL && input.folder == NULL)
		GB_TRY(gb_tree_find(&entry, gb_repo_reader(call->session.repo, 0), &input.commit->tree,
		                    path, err));
	*out = entry.kind != GB_ENTRY_ABSENT;
	return GB_OK;
}

/* A mistyped path or the wrong branch must not look like a regeneration without changes. */
static int question_emptiness(const cli_invocation *call, gb_site_cache *cache,
                              const review_sides *sides, gb_error *err)
{
	const gb_strings *paths = &call->paths.include;
	bool found = false;

	for (size_t side = 2; side-- > 0 && !found;)
		GB_TRY(gb_review_has_graphs(&found, cache, sides->inputs[side], &call->paths, err));
	if (found)
		return GB_OK;
	for (size_t i = 0; i < 2 * paths->count && !found; i++)
		GB_TRY(has_path(&found, call, sides->inputs[i % 2], paths->items[i / 2], err));
	if (paths->count > 0 && !found)
		return GB_FAIL(err, GB_ENOTFOUND,
		               "'%s' matches no file or graph in %s or %s; check its spelling",
		               paths->items[0], sides->labels[0], sides->labels[1]);
	gb_warn(&call->session.runtime,
	        "neither side has generated graphs%s; name the revisions or folders that have them, "
	        "such as gh-pages",
	        paths->count > 0 ? " for these paths" : "");
	return GB_OK;
}

/* Causes are found between the sources of two commits. */
static bool can_have_causes(const cli_invocation *call, const gb_review_input inputs[2])
{
	return inputs[0].commit != NULL && inputs[1].commit != NULL &&
	       inputs[0].commit != inputs[1].commit && !cli_flag(call, "no-sources");
}

/*
 * Resolving the includes takes several times as long as reviewing a site that has no include
 * graphs, and for a whole release it gives more lines than anyone reads. So that waits to be asked
 * for.
 */
static bool are_directories_deferred(const cli_invocation *call, const gb_review *review)
{
	size_t counts[GB_RELATIONS] = {0};

	for (size_t i = 0; i < review->changes.count; i++)
		counts[review->changes.items[i].relation]++;
	return counts[GB_RELATION_INCLUDE] == 0 &&
	       counts[GB_RELATION_DIRECTORY] > MOST_TRACED_UNASKED && !cli_flag(call, "all") &&
	       !cli_given(call, "sources") && !cli_given(call, "sources-repo") &&
	       !cli_given(call, "doxyfile");
}

/* GB_ENOTFOUND if neither `docs` nor the sources have the Doxyfile that was named. */
static int find_doxyfile(const gb_cause_options *wanted, gb_commit *docs, gb_commit *sources,
                         gb_error *err)
{
	gb_doxygen_request request = {.doxyfile = wanted->doxyfile};
	gb_doxygen_setup setup;
	int rc = gb_doxygen_setup_start(&setup, sources->repo, sources, err);

	if (rc == GB_OK)
		rc = gb_doxygen_setup_choose(&request, &setup, docs, "", err);
	gb_doxygen_setup_release(&setup);
	return rc;
}

/* The finder looks for another where a revision lacks it, which would hide a typing error. */
static int check_doxyfile(gb_cause_finder *finder, const gb_cause_options *wanted,
                          const gb_review_input inputs[2], gb_error *err)
{
	int rc = wanted->sources != NULL ? find_doxyfile(wanted, inputs[1].commit, wanted->sources, err)
	                                 : GB_ENOTFOUND;

	for (size_t side = 2; side-- > 0 && rc == GB_ENOTFOUND;) {
		gb_commit *docs = inputs[side].commit;
		gb_provenance found;

		GB_TRY(gb_cause_finder_sources(&found, finder, docs, err));
		rc = find_doxyfile(wanted, docs, found.sources != NULL ? found.sources : docs, err);
	}
	if (rc != GB_ENOTFOUND)
		return rc;
	return GB_FAIL(
	    err, GB_ENOTFOUND,
	    "no Doxyfile '%s' in the sources of either side; check the path, or give --sources",
	    wanted->doxyfile);
}

static int open_finder(gb_cause_finder **out, gb_cause_options *wanted, cli_invocation *call,
                       gb_review_input inputs[2], gb_error *err)
{
	const char *option = cli_given(call, "sources") ? "sources" : "sources-repo";

	if (!can_have_causes(call, inputs) && cli_given(call, option))
		return CLI_FAIL_USAGE(call, err,
		                      "--%s needs the graphs of two different commits, and no --no-sources",
		                      option);
	if (!can_have_causes(call, inputs))
		return GB_OK;
	GB_TRY(cli_read_cause_options(wanted, call, err));
	inputs[0].options = inputs[1].options = wanted;
	GB_TRY(gb_cause_finder_new(out, call->session.repo, wanted));
	wanted->finder = *out;
	return cli_given(call, "doxyfile") ? check_doxyfile(*out, wanted, inputs, err) : GB_OK;
}

static bool is_wholly_untraced(const gb_review *review)
{
	bool wanted = false;

	for (size_t i = 0; i < review->changes.count; i++) {
		const gb_review_change *change = &review->changes.items[i];

		if (change->causes.count > 0)
			return false;
		wanted |= gb_cause_kind_of(&(gb_cause_kind){0}, change->relation);
	}
	return wanted && review->redrawn.count == 0;
}

/* Where that names no cause, *hint says how to get them. */
static int trace(const char **hint, const cli_invocation *call, gb_review *review,
                 gb_cause_finder *finder, const gb_review_input inputs[2], gb_error *err)
{
	const bool is_deferred = are_directories_deferred(call, review);

	GB_TRY(gb_review_find_causes(review, finder, inputs[0].commit, inputs[1].commit, is_deferred,
	                             err));
	if (is_deferred) {
		*hint = "--all or --sources REV traces the directory changes to their #include lines.";
		return GB_OK;
	}
	if (!is_wholly_untraced(review))
		return GB_OK;
	if (gb_repo_is_shallow(call->session.repo))
		*hint = "No cause was found in this shallow clone; deepen it with: git fetch --unshallow";
	else if (cli_given(call, "sources"))
		*hint = "No cause was found in the history of --sources.";
	else if (review->sources[1].sources == NULL)
		*hint = "The sources were not found; " GB_NAME_THE_SOURCES ".";
	else
		*hint = "No cause was found; --sources REV names the history of the sources.";
	return GB_OK;
}

static int write_html(const gb_writer *writer, const gb_review *review, const gb_review_view *view,
                      gb_error *err)
{
	const gb_review_page page = {.view = *view,
	                             .most_pictures = view->all ? SIZE_MAX : MOST_PICTURES};

	return gb_write_review_html(writer, review, &page, err);
}

static const struct {
	cli_format format;
	int (*write)(const gb_writer *writer, const gb_review *review, const gb_review_view *view,
	             gb_error *err);
} formats[] = {{{"text", 0}, gb_write_review_text},
               {{"json", 0}, gb_write_review_json},
               {{"markdown", CLI_LINKS}, gb_write_review_markdown},
               {{"html", CLI_LINKS}, write_html}};

static int run(cli_invocation *call, gb_error *err)
{
	review_sides sides = {0};
	gb_site_cache *cache = NULL;
	gb_review *review = NULL;
	gb_cause_options origin;
	gb_cause_finder *finder = NULL;
	gb_page_review pages = {0};
	gb_review_view view;
	int rc;

	GB_STEP(read_sides(&sides, call, err));
	GB_STEP(open_finder(&finder, &origin, call, sides.inputs, err));
	GB_STEP(gb_site_cache_new(&cache, call->session.repo, &call->session.runtime));
	GB_STEP(gb_review_run(&review, cache, sides.inputs[0], sides.inputs[1], &call->paths, err));
	if (!cli_flag(call, "no-pages"))
		GB_STEP(gb_page_review_run(&pages, call->session.repo, &call->session.runtime, sides.inputs,
		                           &call->paths, err));
	if (review->graphs.count == 0 && review->skipped.count == 0 &&
	    gb_page_review_count(&pages) == 0)
		GB_STEP(question_emptiness(call, cache, &sides, err));
	view = (gb_review_view){
	    .before = sides.labels[0],
	    .after = sides.labels[1],
	    .all = cli_flag(call, "all"),
	    .pages = cli_flag(call, "no-pages") ? NULL : &pages,
	    .one_screen =
	        formats[call->format].write == gb_write_review_text && !cli_given(call, "sources"),
	};
	if (finder != NULL)
		GB_STEP(trace(&view.hint, call, review, finder, sides.inputs, err));
	warn_of_skipped(call, review);
	GB_STEP(formats[call->format].write(&call->writer, review, &view, err));
	rc = cli_flag(call, "exit-code") && gb_review_has_findings(review) ? CLI_FINDINGS : GB_OK;
done:
	gb_page_review_release(&pages);
	gb_review_free(review);
	gb_cause_finder_free(finder);
	gb_site_cache_free(cache);
	return rc;
}

const cli_command cli_review_command = {
    .name = "review",
    .group = CLI_GROUP_GENERATED,
    .position = 3,
    .summary = "show what a regeneration of the graphs really changed",
    .usage = "[[OLD] NEW] [-- PATH...]\nREV:FOLDER REV:FOLDER\nFOLDER FOLDER",
    .description =
        "Reads the .svg, .map and .dot graphs that differ, and says how many are noise and why. "
        "Then it lists each real change once, with the number of graphs that show it. With one "
        "revision, it compares that commit with its first parent. A PATH picks graphs by their "
        "files or by what they are about.\n\n"
        "An edge counts as added or removed only if the other side would have had to draw it. A "
        "graph that is truncated, unreadable or a map without edges is unknown, not changed.\n\n"
        "The HTML pages are sorted into noise and changed text, which is listed with an excerpt. "
        "They do not affect --exit-code.\n\n"
        "Changes are traced to their source line and commit. The sources are taken from the commit "
        "that the message names, or else from the reviewed commit. If that has none, they are "
        "guessed: the default branch, or --sources, as it was on that date.",
    .formats = CLI_FORMATS(formats),
    .options = {options},
    .examples =
        (const cli_example[]){
            {"review gh-pages", "review the newest commit of a documentation branch"},
            {"review --sources main v1.0 v1.1",
             "compare two releases, and name the commit behind each change"},
            {"review gh-pages:v1.0 gh-pages:v1.1", "compare two folders of one revision"},
            {"review --format markdown --exit-code old/html new/html",
             "compare two folders on disk, for a pull request"},
            {0}},
    .revisions = CLI_TWO_ENDS,
    .repository_optional = true,
    .run = run};
