/* Grafts, the cut of a shallow clone, and replace refs. */
#include "git/internal.h"
#include "util/file.h"

#define REPLACE_REFS "refs/replace/"

enum {
	LONGEST_REPLACEMENT_CHAIN = 5
};

/* A line is a commit's id, then those of its parents. */
static int add_graft(gb_rewrites *out, const char *line, size_t size, bool shallow)
{
	const size_t stride = GB_OID_HEX_SIZE + 1;
	const size_t id_count = (size + 1) / stride;
	gb_oid *ids = gb_arena_alloc(&out->arena, id_count + 1, sizeof *ids);
	uint32_t number;

	GB_TRY(GB_ALLOCATED(ids));
	for (size_t i = 0; i < GB_MAX(id_count, 1); i++)
		if (!gb_oid_parse(&ids[i], line + i * stride))
			return GB_EINVALID;
	GB_TRY(gb_table_add(&number, &out->grafted_ids, ids, sizeof *ids));
	GB_TRY(GB_RESIZE(&out->grafts, gb_table_count(&out->grafted_ids)));
	out->grafts.items[number] = (gb_graft){ids + 1, (uint32_t)id_count - 1, shallow};
	out->shallow |= shallow;
	return GB_OK;
}

static int load_grafts(gb_rewrites *out, gb_repo *repo, bool shallow, gb_error *err)
{
	const char *named =
	    repo->from_environment ? getenv(shallow ? "GIT_SHALLOW_FILE" : "GIT_GRAFT_FILE") : NULL;
	const char *path =
	    named != NULL ? named
	                  : gb_arena_printf(&out->arena, "%s%s", git_repository_commondir(repo->git),
	                                    shallow ? "shallow" : "info/grafts");
	gb_buf text = {0};
	int rc;

	GB_TRY(GB_ALLOCATED(path));
	GB_STEP(gb_file_read(&text, path, err));
	for (const char *line = gb_buf_text(&text); *(line += strspn(line, "\r\n")) != '\0';) {
		const size_t size = strcspn(line, "\r\n");

		if (*line != '#')
			GB_STEP(add_graft(out, line, size, shallow));
		line += size;
	}
done:
	gb_buf_release(&text);
	if (rc == GB_EINVALID)
		return GB_FAIL(err, GB_EGIT, "'%s' has a line that is not a list of commit ids", path);
	return rc == GB_ENOTFOUND ? GB_OK : rc;
}

static int add_replacement(gb_rewrites *out, const gb_ref *ref)
{
	gb_oid replaced;
	uint32_t number;

	if (!gb_oid_parse(&replaced, ref->name))
		return GB_OK;
	GB_TRY(gb_table_add(&number, &out->replaced_ids, &replaced, sizeof replaced));
	GB_TRY(GB_RESIZE(&out->replacements, gb_table_count(&out->replaced_ids)));
	out->replacements.items[number] = ref->id;
	return GB_OK;
}

int gb_rewrites_load(gb_rewrites *out, gb_repo *repo, gb_error *err)
{
	gb_refs refs = {0};
	int replace;
	int rc;

	GB_STEP(load_grafts(out, repo, false, err));
	GB_STEP(load_grafts(out, repo, true, err));
	if (git_config_get_bool(&replace, repo->settings, "core.usereplacerefs") < 0)
		replace = 1;
	if (replace && getenv("GIT_NO_REPLACE_OBJECTS") == NULL)
		GB_STEP(gb_compat_list_refs(&refs, &repo->arena, repo, REPLACE_REFS, err));
	for (size_t i = 0; i < refs.count; i++)
		GB_STEP(add_replacement(out, &refs.items[i]));
done:
	GB_RELEASE(&refs);
	return rc;
}

void gb_rewrites_release(gb_rewrites *rewrites)
{
	gb_table_release(&rewrites->grafted_ids);
	GB_RELEASE(&rewrites->grafts);
	gb_table_release(&rewrites->replaced_ids);
	GB_RELEASE(&rewrites->replacements);
	gb_arena_release(&rewrites->arena);
}

const gb_graft *gb_rewrites_graft(const gb_rewrites *rewrites, const gb_oid *commit)
{
	const uint32_t number = gb_table_find(&rewrites->grafted_ids, commit, sizeof *commit);

	return number != GB_NONE ? &rewrites->grafts.items[number] : NULL;
}

const gb_oid *gb_rewrites_replacement(const gb_rewrites *rewrites, const gb_oid *id)
{
	for (int step = 0; step < LONGEST_REPLACEMENT_CHAIN; step++) {
		const uint32_t number = gb_table_find(&rewrites->replaced_ids, id, sizeof *id);

		if (number == GB_NONE)
			break;
		id = &rewrites->replacements.items[number];
	}
	return id;
}
