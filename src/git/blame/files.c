/* What blame is asked about: the files to read, and the commits to look past. */
#include "git/blame.h"
#include "git/read_order.h"
#include "git/revision.h"
#include "util/path.h"
#include "util/runtime.h"
#include "util/text.h"

#include <ctype.h>
#include <strings.h>

typedef struct selection {
	gb_blame *blame;
	const gb_pathspec *spec;
	gb_table named;       /* files that were given by name */
	gb_pathspec searched; /* the folder or pattern being listed */
	bool only_graphs;
	size_t found;
} selection;

static bool has_graph_suffix(const char *path)
{
	const char *suffix = gb_path_extension(path);

	return strcasecmp(suffix, "map") == 0 || strcasecmp(suffix, "svg") == 0 ||
	       strcasecmp(suffix, "dot") == 0;
}

static int add_file(selection *select, const char *path, const gb_entry *entry)
{
	gb_blame *blame = select->blame;
	uint32_t id;
	int is_new;

	select->found++;
	if (gb_patterns_match(&select->spec->exclude, path))
		return GB_OK;
	GB_TRY(is_new = gb_table_add_string(&id, &blame->paths, path));
	if (!is_new)
		return GB_OK;
	return GB_PUSH(&blame->files,
	               (gb_blame_file){.path = gb_table_key(&blame->paths, id), .entry = *entry});
}

static bool may_hold_match(void *context, const char *directory)
{
	const selection *select = context;

	return gb_pathspec_may_match_below(&select->searched, directory);
}

static int add_if_matched(void *context, const char *path, const gb_entry *before,
                          const gb_entry *after, gb_error *err)
{
	selection *select = context;

	(void)before;
	(void)err;
	if (after->kind != GB_ENTRY_FILE || (select->only_graphs && !has_graph_suffix(path)) ||
	    !gb_pathspec_matches(&select->searched, path))
		return GB_OK;
	return add_file(select, path, after);
}

static int add_matches(selection *select, const char *pattern, bool is_folder, gb_error *err)
{
	const gb_tree_visitor visitor = {may_hold_match, add_if_matched, select};
	const gb_commit *commit = select->blame->commit;

	select->searched.include.count = 0;
	GB_TRY(GB_PUSH(&select->searched.include, pattern));
	select->only_graphs = is_folder;
	select->found = 0;
	GB_TRY(
	    gb_tree_diff(gb_repo_reader(select->blame->repo, 0), NULL, &commit->tree, &visitor, err));
	if (select->found > 0)
		return GB_OK;
	if (!is_folder)
		return GB_FAIL(err, GB_ENOTFOUND,
		               "no file matches '%s' in commit %s; check the pattern and the revision",
		               pattern, gb_oid_short(&commit->id).text);
	return GB_FAIL(err, GB_ENOTFOUND,
	               "no graph files (.map, .svg, .dot) under '%s' in commit %s; name other files "
	               "one by one, or by a pattern such as '*.h'",
	               *pattern != '\0' ? pattern : ".", gb_oid_short(&commit->id).text);
}

static int add_path(selection *select, const char *path, gb_error *err)
{
	const gb_commit *commit = select->blame->commit;
	gb_entry entry;
	uint32_t id;

	GB_TRY(gb_tree_find(&entry, gb_repo_reader(select->blame->repo, 0), &commit->tree, path, err));
	if (entry.kind == GB_ENTRY_SUBMODULE)
		return GB_FAIL(err, GB_EINVALID, "'%s' is a submodule; run graphblame inside it", path);
	if (entry.kind == GB_ENTRY_ABSENT && !gb_pattern_has_wildcard(path))
		return GB_FAIL(err, GB_ENOTFOUND,
		               "no file or folder '%s' in commit %s; check the path, or name a revision "
		               "that has it",
		               path, gb_oid_short(&commit->id).text);
	if (entry.kind == GB_ENTRY_ABSENT || entry.kind == GB_ENTRY_TREE)
		return add_matches(select, path, entry.kind == GB_ENTRY_TREE, err);
	GB_TRY(gb_table_add_string(&id, &select->named, path));
	return add_file(select, path, &entry);
}

static int compare_files(const void *a, const void *b)
{
	return strcmp(((const gb_blame_file *)a)->path, ((const gb_blame_file *)b)->path);
}

const gb_blame_file *gb_blame_find_file(const gb_blame *blame, const char *path)
{
	const gb_blame_file key = {.path = path};

	return bsearch(&key, blame->files.items, blame->files.count, sizeof key, compare_files);
}

/* UTF-16 is full of NULs, and still text. */
static int is_text(const gb_object *content)
{
	const char *bytes = content->data;
	size_t size = content->size;
	gb_buf decoded = {0};
	int rc = gb_text_decode(&bytes, &size, &decoded);

	if (rc == GB_OK)
		rc = !gb_looks_binary(bytes, size);
	gb_buf_release(&decoded);
	return rc;
}

static const gb_oid *file_id(void *context, size_t index)
{
	return &((const gb_blame *)context)->files.items[index].entry.id;
}

/* Leaves a binary file without `lines`. */
static int read_file(void *context, size_t index, unsigned worker, gb_error *err)
{
	gb_blame *blame = context;
	gb_blame_file *file = &blame->files.items[index];
	int readable;

	GB_TRY(gb_object_read(&file->content, gb_repo_reader(blame->repo, worker), &file->entry.id,
	                      GB_OBJECT_BLOB, file->path, err));
	GB_TRY(readable = is_text(&file->content));
	if (!readable) {
		gb_object_release(&file->content);
		return GB_OK;
	}
	GB_TRY(gb_lines_split(&file->lines, file->content.data, file->content.size));
	if (file->lines.count == 0)
		return GB_OK;
	return GB_PUSH(&file->wanted, (gb_line_range){1, file->lines.count});
}

static int drop_binary_files(gb_blame *blame, const gb_table *named, gb_error *err)
{
	const char *example = NULL;
	size_t kept = 0;

	for (size_t i = 0; i < blame->files.count; i++) {
		const gb_blame_file *file = &blame->files.items[i];

		if (file->lines.starts == NULL &&
		    (blame->files.count == 1 || gb_table_find_string(named, file->path) != GB_NONE))
			return GB_FAIL(err, GB_EINVALID,
			               "'%s' is a binary file and has no lines; git log shows who changed it",
			               file->path);
	}
	for (size_t i = 0; i < blame->files.count; i++) {
		if (blame->files.items[i].lines.starts != NULL)
			blame->files.items[kept++] = blame->files.items[i];
		else if (example == NULL)
			example = blame->files.items[i].path;
	}
	if (example != NULL)
		gb_warn(gb_repo_runtime(blame->repo), "left out %zu binary file%s, such as '%s'",
		        blame->files.count - kept, gb_plural(blame->files.count - kept), example);
	blame->files.count = kept;
	if (kept == 0)
		return GB_FAIL(err, GB_ENOTFOUND, "every file is excluded or binary; name a text file");
	return GB_OK;
}

int gb_blame_open(gb_blame *out, gb_repo *repo, gb_commit *commit, const gb_pathspec *paths,
                  gb_error *err)
{
	selection select = {.blame = out, .spec = paths};
	int rc;

	*out = (gb_blame){.repo = repo, .commit = commit};
	if (paths->include.count == 0)
		GB_STEP(add_path(&select, "", err));
	for (size_t i = 0; i < paths->include.count; i++)
		GB_STEP(add_path(&select, paths->include.items[i], err));
	GB_SORT(&out->files, compare_files);
	GB_STEP(
	    gb_parallel_read(repo, &(gb_reading_loop){out->files.count, file_id, read_file, out}, err));
	GB_STEP(drop_binary_files(out, &select.named, err));
done:
	gb_table_release(&select.named);
	gb_pathspec_release(&select.searched);
	return rc;
}

void gb_blame_release(gb_blame *blame)
{
	for (size_t i = 0; i < blame->files.count; i++) {
		gb_blame_file *file = &blame->files.items[i];

		gb_object_release(&file->content);
		gb_lines_release(&file->lines);
		GB_RELEASE(&file->wanted);
		GB_RELEASE(&file->regions);
	}
	GB_RELEASE(&blame->files);
	gb_table_release(&blame->paths);
}

int gb_blame_ignore_revision(gb_blame_options *options, gb_repo *repo, const char *spelling,
                             gb_error *err)
{
	gb_commit *commit;
	uint32_t number;

	GB_TRY(gb_revision_resolve(&commit, repo, spelling, err));
	GB_TRY(gb_table_add(&number, &options->ignored, &commit->id, sizeof commit->id));
	return GB_OK;
}

static int ignore_line(gb_blame_options *options, gb_repo *repo, const gb_lines *lines,
                       uint32_t line, gb_error *err)
{
	const char *start = gb_line_text(lines, line);
	const char *comment = memchr(start, '#', gb_line_size(lines, line));
	const char *end = comment != NULL ? comment : start + gb_line_size(lines, line);
	gb_error unknown;
	gb_oid id;

	while (start < end && isspace((uint8_t)*start))
		start++;
	while (start < end && isspace((uint8_t)end[-1]))
		end--;
	if (start == end)
		return GB_OK;
	if (end - start != GB_OID_HEX_SIZE || !gb_oid_parse(&id, start))
		return GB_FAIL(err, GB_EINVALID,
		               "line %u is not a commit id; write all 40 digits, as git rev-parse prints "
		               "them",
		               line + 1);
	/* Such lists outlive rebases and serve shallow clones, so git passes over unknown ids too. */
	if (gb_blame_ignore_revision(options, repo, gb_oid_hex(&id).text, &unknown) == GB_ENOMEM)
		return GB_ENOMEM;
	return GB_OK;
}

int gb_blame_ignore_list(gb_blame_options *options, gb_repo *repo, const char *bytes, size_t size,
                         gb_error *err)
{
	gb_buf decoded = {0};
	gb_lines lines = {0};
	int rc;

	GB_STEP(gb_text_decode(&bytes, &size, &decoded));
	GB_STEP(gb_lines_split(&lines, bytes, size));
	for (uint32_t line = 0; line < lines.count; line++)
		GB_STEP(ignore_line(options, repo, &lines, line, err));
done:
	gb_lines_release(&lines);
	gb_buf_release(&decoded);
	return rc;
}
