#include "cli/review_sides.h"

#include "cli/arguments.h"
#include "cli/options.h"
#include "util/path.h"
#include "util/text.h"

#include <sys/stat.h>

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

	return call->repo != NULL &&
	       gb_revision_resolve(&commit, call->repo, word, &ignored) != GB_ENOTFOUND;
}

static bool names_folder(cli_invocation *call, const char *word)
{
	return is_folder_on_disk(word) ? !is_revision(call, word)
	                               : call->repo != NULL && path_colon(word) != NULL;
}

/* A site's `latest` is often a link to the folder of a release. */
static int follow_link(gb_review_input *input, cli_invocation *call, gb_error *err)
{
	gb_reader *reader = gb_repo_reader(call->repo, 0);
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
		GB_STEP(GB_ALLOCATED(input->folder = gb_arena_strdup(&call->arena, gb_buf_text(&target))));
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
	    colon != NULL ? gb_arena_copy(&call->arena, word, (size_t)(colon - word)) : word;
	const char *path = colon != NULL ? colon + 1 : "";
	const bool relative = gb_starts_with(path, "./") || gb_starts_with(path, "../");

	GB_TRY(GB_ALLOCATED(revision));
	GB_TRY(gb_revision_resolve(&out->commit, call->repo, revision, err));
	GB_TRY(GB_ALLOCATED(path = gb_arena_printf(&call->arena, "%s%s", relative ? "" : ":/", path)));
	GB_TRY(cli_repository_path(&out->folder, call, path, err));
	return follow_link(out, call, err);
}

static int read_folder(gb_review_input *out, cli_invocation *call, const char *word, gb_error *err)
{
	if (is_folder_on_disk(word) && !is_revision(call, word)) {
		*out = (gb_review_input){.folder = word};
		return GB_OK;
	}
	if (call->repo == NULL)
		return GB_FAIL(
		    err, GB_ENOTFOUND,
		    "'%s' is not a folder, and this is not a git repository; give two folders, or use -C",
		    word);
	return read_tree_folder(out, call, word, err);
}

static int read_folders(cli_review_sides *out, cli_invocation *call, gb_error *err)
{
	for (size_t side = 0; side < 2; side++) {
		out->labels[side] = call->arguments.items[side];
		GB_TRY(read_folder(&out->inputs[side], call, out->labels[side], err));
	}
	for (size_t i = 2; i < call->arguments.count; i++) {
		const char *path = call->arguments.items[i];

		if (gb_starts_with(path, ":!"))
			GB_TRY(GB_PUSH(&out->paths.exclude, path + strlen(":!")));
		else
			GB_TRY(GB_PUSH(&out->paths.include, path));
	}
	return GB_OK;
}

static int label_commit(const char **out, cli_invocation *call, const gb_commit *commit)
{
	return GB_ALLOCATED(*out = commit != NULL
	                               ? gb_arena_strdup(&call->arena, gb_oid_short(&commit->id).text)
	                               : "nothing");
}

/* One revision stands for what it changed since its first parent. */
static int read_one_revision(cli_review_sides *out, cli_invocation *call, const char *spelling,
                             gb_error *err)
{
	gb_range range;

	GB_TRY(gb_range_resolve(&range, call->repo, spelling, err));
	if (range.base == NULL && range.tip->boundary)
		return GB_FAIL(
		    err, GB_EGIT,
		    "the parent of %s is cut off in this shallow clone; run 'git fetch --deepen=1'",
		    gb_oid_short(&range.tip->id).text);
	if (range.base == NULL)
		GB_TRY(gb_commit_parent(&range.base, range.tip, 0, call->repo, err));
	out->inputs[0].commit = range.base;
	out->inputs[1].commit = range.tip;
	GB_TRY(label_commit(&out->labels[0], call, range.base));
	return label_commit(&out->labels[1], call, range.tip);
}

int cli_read_review_sides(cli_review_sides *out, cli_invocation *call, gb_error *err)
{
	const size_t words = GB_MIN(call->arguments.count, call->separator);
	const char *const *word = call->arguments.items;
	cli_arguments arguments;

	*out = (cli_review_sides){0};
	/* `review REV FOLDER` is a revision and a path, as it is in git. */
	if (words >= 2 && (call->repo == NULL || names_folder(call, word[0]) ||
	                   (path_colon(word[1]) != NULL && !is_folder_on_disk(word[1]))))
		return read_folders(out, call, err);
	if (call->repo == NULL)
		return GB_FAIL(err, GB_ENOTFOUND,
		               "this is not a git repository; run review inside one, or give two folders");
	if (words == 1 && path_colon(word[0]) != NULL && !is_folder_on_disk(word[0]))
		return CLI_FAIL_USAGE(call, err,
		                      "'%s' is a folder, so give a second one to compare it with", word[0]);
	GB_TRY(cli_split_arguments(&arguments, call, 2, err));
	out->paths = arguments.paths;
	if (arguments.revision_count < 2)
		return read_one_revision(
		    out, call, arguments.revision_count == 1 ? arguments.revisions[0] : "HEAD", err);
	for (size_t side = 0; side < 2; side++) {
		out->labels[side] = arguments.revisions[side];
		GB_TRY(gb_revision_resolve(&out->inputs[side].commit, call->repo, out->labels[side], err));
	}
	return GB_OK;
}
