#include "commands/check/suggest/suggest.h"

#include "commands/check/suggest/draft.h"
#include "git/tree.h"
#include "util/text.h"

enum {
	MOST_BINARIES = 5
};

static bool is_binary(gb_repo *repo, const gb_commit *commit, const char *path)
{
	gb_reader *reader = gb_repo_reader(repo, 0);
	gb_object blob = {0};
	gb_error ignored;
	gb_entry entry;
	const bool binary =
	    gb_tree_find(&entry, reader, &commit->tree, path, &ignored) == GB_OK &&
	    entry.kind == GB_ENTRY_FILE &&
	    gb_object_read(&blob, reader, &entry.id, GB_OBJECT_BLOB, path, &ignored) == GB_OK &&
	    gb_looks_binary(blob.data, blob.size);

	gb_object_release(&blob);
	return binary;
}

int gb_suggest_binaries(gb_strings *out, gb_arena *strings, gb_sources *sources,
                        const gb_commit *commit, gb_error *err)
{
	gb_draft draft = {0};
	gb_graph *files;
	int rc = GB_OK;

	GB_TRY(gb_sources_graph(&files, sources, commit, err));
	for (uint32_t node = 0; node < gb_graph_size(files) && out->count <= MOST_BINARIES; node++) {
		const char *name = gb_graph_name(files, node);

		if (!gb_graph_has_flag(files, node, GB_NODE_UNKNOWN) ||
		    !is_binary(gb_sources_repo(sources), commit, name))
			continue;
		GB_STEP(GB_ALLOCATED(name = gb_draft_pattern(&draft, name, "")));
		GB_STEP(GB_ALLOCATED(name = gb_arena_strdup(strings, name)));
		GB_STEP(GB_PUSH(out, name));
	}
	out->count = out->count > MOST_BINARIES ? 0 : out->count;
done:
	gb_arena_release(&draft.strings);
	gb_graph_free(files);
	return rc;
}
