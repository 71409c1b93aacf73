/* The three ways in which a repository overrides its own objects. */
#include "git/config.h"
#include "git/internal.h"
#include "util/file.h"

#define REPLACE_REFS "refs/replace/"

/* A line is a commit's id, then those of its parents. */
static int add_graft(gb_repo *repo, const char *line, size_t size, bool shallow)
{
	const size_t stride = GB_OID_HEX_SIZE + 1;
	const size_t id_count = (size + 1) / stride;
	gb_oid *ids = gb_arena_alloc(&repo->arena, id_count + 1, sizeof *ids);
	uint32_t number;

	GB_TRY(GB_ALLOCATED(ids));
	for (size_t i = 0; i < GB_MAX(id_count, 1); i++)
		if (!gb_oid_parse(&ids[i], line + i * stride))
			return GB_EINVALID;
	GB_TRY(gb_table_add(&number, &repo->grafted_ids, ids, sizeof *ids));
	GB_TRY(GB_RESIZE(&repo->grafts, gb_table_count(&repo->grafted_ids)));
	repo->grafts.items[number] = (gb_graft){ids + 1, (uint32_t)id_count - 1, shallow};
	repo->shallow |= shallow;
	return GB_OK;
}

static int load_grafts(gb_repo *repo, const char *name, bool shallow, gb_error *err)
{
	const char *path =
	    gb_arena_printf(&repo->arena, "%s%s", git_repository_commondir(repo->git), name);
	gb_buf text = {0};
	int rc;

	GB_TRY(GB_ALLOCATED(path));
	GB_STEP(gb_file_read(&text, path, err));
	for (const char *line = gb_buf_text(&text); *(line += strspn(line, "\r\n")) != '\0';) {
		const size_t size = strcspn(line, "\r\n");

		if (*line != '#')
			GB_STEP(add_graft(repo, line, size, shallow));
		line += size;
	}
done:
	gb_buf_release(&text);
	if (rc == GB_EINVALID)
		return GB_FAIL(err, GB_EGIT, "'%s' has a line that is not a list of commit ids", path);
	return rc == GB_ENOTFOUND ? GB_OK : rc;
}

static int add_replacement(const char *name, void *context)
{
	gb_repo *repo = context;
	git_oid target;
	gb_oid replaced;
	uint32_t number;

	if (!gb_oid_parse(&replaced, name + strlen(REPLACE_REFS)) ||
	    git_reference_name_to_id(&target, repo->git, name) < 0)
		return 0;
	GB_TRY(gb_table_add(&number, &repo->replaced_ids, &replaced, sizeof replaced));
	GB_TRY(GB_RESIZE(&repo->replacements, gb_table_count(&repo->replaced_ids)));
	repo->replacements.items[number] = gb_from_git_oid(&target);
	return 0;
}

int gb_rewrites_load(gb_repo *repo, gb_error *err)
{
	bool replace = true;
	const char *setting;

	GB_TRY(load_grafts(repo, "info/grafts", false, err));
	GB_TRY(load_grafts(repo, "shallow", true, err));
	GB_TRY(gb_repo_setting(&setting, repo, "core.usereplacerefs", err));
	if (setting != NULL)
		gb_parse_boolean(&replace, setting);
	if (replace && getenv("GIT_NO_REPLACE_OBJECTS") == NULL &&
	    git_reference_foreach_glob(repo->git, REPLACE_REFS "*", add_replacement, repo) < 0)
		return GB_FAIL_GIT(err, "cannot read the refs");
	return GB_OK;
}
