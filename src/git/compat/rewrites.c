/* Grafts, the cut of a shallow clone, and replace refs. */
#include "git/internal.h"
#include "util/file.h"

#define REPLACE_REFS "refs/replace/"

enum {
	LONGEST_REPLACEMENT_CHAIN = 5
};

typedef struct loader {
	gb_rewrites *out;
	git_repository *git;
} loader;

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

static int load_grafts(gb_rewrites *out, git_repository *git, const char *name, bool shallow,
                       gb_error *err)
{
	const char *path = gb_arena_printf(&out->arena, "%s%s", git_repository_commondir(git), name);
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

static int add_replacement(const char *name, void *context)
{
	const loader *load = context;
	gb_rewrites *out = load->out;
	git_oid target;
	gb_oid replaced;
	uint32_t number;

	if (!gb_oid_parse(&replaced, name + strlen(REPLACE_REFS)) ||
	    git_reference_name_to_id(&target, load->git, name) < 0)
		return 0;
	GB_TRY(gb_table_add(&number, &out->replaced_ids, &replaced, sizeof replaced));
	GB_TRY(GB_RESIZE(&out->replacements, gb_table_count(&out->replaced_ids)));
	out->replacements.items[number] = gb_from_git_oid(&target);
	return 0;
}

int gb_rewrites_load(gb_rewrites *out, git_repository *git, git_config *settings, gb_error *err)
{
	int replace;

	GB_TRY(load_grafts(out, git, "info/grafts", false, err));
	GB_TRY(load_grafts(out, git, "shallow", true, err));
	if (git_config_get_bool(&replace, settings, "core.usereplacerefs") < 0)
		replace = 1;
	if (replace && getenv("GIT_NO_REPLACE_OBJECTS") == NULL &&
	    git_reference_foreach_glob(git, REPLACE_REFS "*", add_replacement, &(loader){out, git}) < 0)
		return GB_FAIL_GIT(err, "cannot read the refs");
	return GB_OK;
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
