#include "git/config.h"

#include "git/internal.h"
#include "git/revision.h"
#include "git/tree.h"
#include "util/file.h"
#include "util/path.h"

#include <strings.h>

/* Splits "section.subsection.name". */
static int read_entry(gb_setting *out, gb_arena *strings, const git_config_entry *entry)
{
	char *section = gb_arena_strdup(strings, entry->name);
	char *dot;

	*out = (gb_setting){.section = "", .name = section};
	out->value = gb_arena_strdup(strings, entry->value != NULL ? entry->value : "true");
	if (section == NULL || out->value == NULL)
		return GB_ENOMEM;
	if ((dot = strrchr(section, '.')) != NULL) {
		*dot = '\0';
		out->section = section;
		out->name = dot + 1;
	}
	if ((dot = strchr(section, '.')) != NULL) {
		*dot = '\0';
		out->subsection = dot + 1;
	}
	return GB_OK;
}

static int add_setting(const git_config_entry *entry, void *context)
{
	gb_config *config = context;
	gb_setting setting;

	GB_TRY(read_entry(&setting, &config->strings, entry));
	return GB_PUSH(&config->settings, setting);
}

static int add_section(const git_config_entry *entry, void *context)
{
	gb_config *config = context;
	gb_setting section;

	GB_TRY(read_entry(&section, &config->strings, entry));
	return GB_PUSH(&config->sections, section);
}

static int parse(gb_config *out, const char *text, size_t size, gb_error *err)
{
	const gb_config_visitor visitor = {add_setting, add_section, out};

	return gb_compat_parse_config(&visitor, text, size, out->origin, err);
}

static int read_named_file(gb_config *out, const char *path, const char *origin, gb_error *err)
{
	gb_buf text = {0};
	int rc;

	GB_STEP(gb_file_read(&text, path, err));
	GB_STEP(GB_ALLOCATED(out->origin = gb_arena_strdup(&out->strings, origin)));
	rc = parse(out, gb_buf_text(&text), text.size, err);
done:
	gb_buf_release(&text);
	return rc;
}

int gb_config_read_file(gb_config *out, const char *path, gb_error *err)
{
	*out = (gb_config){0};
	return read_named_file(out, path, path, err);
}

/* A link within the repository is followed, as it would be on disk. */
static int find_entry(gb_entry *out, gb_reader *reader, const gb_commit *commit, gb_error *err)
{
	gb_object link = {0};
	gb_buf path = {0};
	gb_entry target = {0};
	int rc;

	GB_TRY(gb_tree_find(out, reader, &commit->tree, GB_CONFIG_NAME, err));
	if (out->kind != GB_ENTRY_SYMLINK)
		return GB_OK;
	GB_STEP(gb_object_read(&link, reader, &out->id, GB_OBJECT_BLOB, GB_CONFIG_NAME, err));
	if (*link.data != '/' && gb_path_join(&path, "", 0, link.data))
		GB_STEP(gb_tree_find(&target, reader, &commit->tree, gb_buf_text(&path), err));
	if (target.kind == GB_ENTRY_FILE)
		*out = target;
done:
	gb_object_release(&link);
	gb_buf_release(&path);
	return rc;
}

int gb_config_read_commit(gb_config *out, gb_repo *repo, const gb_commit *commit,
                          const char *revision, gb_error *err)
{
	gb_reader *reader = gb_repo_reader(repo, 0);
	gb_object blob;
	gb_entry entry;
	int rc;

	*out = (gb_config){0};
	GB_TRY(find_entry(&entry, reader, commit, err));
	if (entry.kind == GB_ENTRY_ABSENT)
		return GB_OK;
	out->committed = true;
	GB_TRY(
	    GB_ALLOCATED(out->origin = gb_arena_printf(&out->strings, "%s:" GB_CONFIG_NAME, revision)));
	if (entry.kind != GB_ENTRY_FILE)
		return GB_FAIL(err, GB_EINVALID, "%s is not a regular file; give --config FILE",
		               out->origin);
	GB_TRY(gb_object_read(&blob, reader, &entry.id, GB_OBJECT_BLOB, GB_CONFIG_NAME, err));
	rc = parse(out, blob.data, blob.size, err);
	gb_object_release(&blob);
	return rc;
}

int gb_config_read_default(gb_config *out, gb_repo *repo, gb_error *err)
{
	const char *workdir = gb_repo_workdir(repo);
	const char *path;
	gb_commit *head;
	int rc;

	*out = (gb_config){0};
	if (workdir != NULL) {
		GB_TRY(GB_ALLOCATED(path = gb_arena_printf(&out->strings, "%s" GB_CONFIG_NAME, workdir)));
		rc = read_named_file(out, path, GB_CONFIG_NAME, err);
		if (rc != GB_ENOTFOUND)
			return rc;
		gb_config_release(out);
	}
	rc = gb_revision_resolve(&head, repo, "HEAD", err);
	if (rc == GB_OK)
		return gb_config_read_commit(out, repo, head, "HEAD", err);
	/* With a working tree, a broken HEAD is the business of the commands that ask about it. */
	return rc == GB_ENOTFOUND || (workdir != NULL && rc != GB_ENOMEM) ? GB_OK : rc;
}

void gb_config_release(gb_config *config)
{
	GB_RELEASE(&config->settings);
	GB_RELEASE(&config->sections);
	gb_arena_release(&config->strings);
	config->origin = NULL;
}

bool gb_setting_is(const gb_setting *setting, const char *key)
{
	const size_t size = strlen(setting->section);

	return setting->subsection == NULL && strncasecmp(key, setting->section, size) == 0 &&
	       key[size] == '.' && strcasecmp(key + size + 1, setting->name) == 0;
}

const char *gb_config_value(const gb_config *config, const char *key)
{
	for (size_t i = config->settings.count; i-- > 0;)
		if (gb_setting_is(&config->settings.items[i], key))
			return config->settings.items[i].value;
	return NULL;
}

bool gb_parse_boolean(bool *out, const char *value)
{
	int parsed;

	gb_git_start();
	if (git_config_parse_bool(&parsed, value) < 0)
		return false;
	*out = parsed != 0;
	return true;
}
