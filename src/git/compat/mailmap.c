/* The parser of .mailmap files. */
#include "git/internal.h"
#include "util/file.h"
#include "util/text.h"

#include <sys/stat.h>

/* NULL for a part that is left out. */
typedef struct person {
	const char *name;
	const char *email;
} person;

struct gb_mailmap {
	gb_table keys; /* numbers `proper` */
	GB_ARRAY(person) proper;
	gb_arena strings;
	gb_buf key;
};

/* The address, then a line feed and the name if there is one, in lower case. */
static int make_key(gb_mailmap *map, person who)
{
	gb_buf_truncate(&map->key, 0);
	gb_buf_puts(&map->key, who.email);
	if (who.name != NULL)
		gb_buf_printf(&map->key, "\n%s", who.name);
	for (size_t i = 0; i < map->key.size; i++) {
		if (map->key.data[i] >= 'A' && map->key.data[i] <= 'Z')
			map->key.data[i] += 'a' - 'A';
	}
	return gb_buf_status(&map->key);
}

/* Cuts "Name <address>" out of the line in place, and gives what follows it; or NULL. */
static char *cut_person(person *out, char *line)
{
	char *open = strchr(line, '<');
	char *close = open != NULL ? strchr(open, '>') : NULL;
	char *name_end = open;

	if (close == NULL)
		return NULL;
	line += strspn(line, " \t\r");
	while (name_end > line && strchr(" \t\r", name_end[-1]) != NULL)
		name_end--;
	*out = (person){name_end > line ? line : NULL, open + 1};
	*name_end = *close = '\0';
	return close + 1;
}

static int add_line(gb_mailmap *map, char *line)
{
	person proper;
	person written;
	person *entry;
	uint32_t number;
	char *rest = line[0] != '#' ? cut_person(&proper, line) : NULL;

	if (rest == NULL || *proper.email == '\0')
		return GB_OK;
	if (cut_person(&written, rest) == NULL) {
		written = (person){NULL, proper.email};
		proper.email = NULL;
	}
	GB_TRY(make_key(map, written));
	GB_TRY(gb_table_add_string(&number, &map->keys, gb_buf_text(&map->key)));
	GB_TRY(GB_RESIZE(&map->proper, gb_table_count(&map->keys)));
	entry = &map->proper.items[number];
	/* Lines for a bare address add up; one for a name and an address replaces the last. */
	if (proper.name != NULL || written.name != NULL)
		entry->name = proper.name;
	if (proper.email != NULL)
		entry->email = proper.email;
	return GB_OK;
}

static int add_text(gb_mailmap *map, const char *bytes, size_t size)
{
	gb_buf decoded = {0};
	gb_buf valid = {0};
	char *text;
	char *rest;
	int rc;

	GB_STEP(gb_text_decode(&bytes, &size, &decoded));
	gb_utf8_repair(&valid, bytes, size);
	GB_STEP(gb_buf_status(&valid));
	GB_STEP(GB_ALLOCATED(text = gb_arena_strdup(&map->strings, gb_buf_text(&valid))));
	for (char *line = strtok_r(text, "\n", &rest); line != NULL; line = strtok_r(NULL, "\n", &rest))
		GB_STEP(add_line(map, line));
done:
	gb_buf_release(&decoded);
	gb_buf_release(&valid);
	return rc;
}

static int add_file(gb_mailmap *map, const char *path, gb_error *err)
{
	gb_buf text = {0};
	int rc = gb_file_read(&text, path, err);

	if (rc == GB_OK)
		rc = add_text(map, gb_buf_text(&text), text.size);
	gb_buf_release(&text);
	return rc == GB_ENOTFOUND ? GB_OK : rc;
}

/* A link there could lead anywhere on the machine, so git does not follow it either. */
static int add_checked_out(gb_mailmap *map, const char *workdir, gb_error *err)
{
	const char *path = gb_arena_printf(&map->strings, "%s.mailmap", workdir);
	struct stat status;

	GB_TRY(GB_ALLOCATED(path));
	return lstat(path, &status) == 0 && S_ISREG(status.st_mode) ? add_file(map, path, err) : GB_OK;
}

static int add_blob(gb_mailmap *map, gb_repo *repo, const char *spelling)
{
	git_blob *blob = NULL;
	gb_error ignored;
	git_oid storage;
	gb_oid id;
	int rc = GB_OK;

	if (gb_compat_find_object(&id, repo, spelling, &ignored) == GB_OK &&
	    git_blob_lookup(&blob, repo->git, gb_to_git_oid(&storage, &id)) == 0)
		rc = add_text(map, git_blob_rawcontent(blob), (size_t)git_blob_rawsize(blob));
	git_blob_free(blob);
	return rc;
}

static int add_configured_file(gb_mailmap *map, git_repository *git, git_config *settings,
                               gb_error *err)
{
	const char *workdir = git_repository_workdir(git);
	git_buf given = {0};
	const char *path;

	if (git_config_get_path(&given, settings, "mailmap.file") < 0)
		return GB_OK;
	path = gb_arena_printf(&map->strings, "%s%s",
	                       workdir != NULL && given.ptr[0] != '/' ? workdir : "", given.ptr);
	git_buf_dispose(&given);
	GB_TRY(GB_ALLOCATED(path));
	return add_file(map, path, err);
}

int gb_mailmap_load(gb_mailmap **out, gb_repo *repo, gb_error *err)
{
	const char *workdir = git_repository_workdir(repo->git);
	gb_mailmap *map = calloc(1, sizeof *map);
	const char *blob;
	int rc;

	*out = NULL;
	GB_TRY(GB_ALLOCATED(map));
	if (git_config_get_string(&blob, repo->settings, "mailmap.blob") < 0)
		blob = NULL;
	if (workdir != NULL)
		GB_STEP(add_checked_out(map, workdir, err));
	if (blob != NULL || workdir == NULL)
		GB_STEP(add_blob(map, repo, blob != NULL ? blob : "HEAD:.mailmap"));
	GB_STEP(add_configured_file(map, repo->git, repo->settings, err));
	*out = map;
	map = NULL;
done:
	gb_mailmap_free(map);
	return rc;
}

void gb_mailmap_free(gb_mailmap *map)
{
	if (map == NULL)
		return;
	gb_table_release(&map->keys);
	GB_RELEASE(&map->proper);
	gb_arena_release(&map->strings);
	gb_buf_release(&map->key);
	free(map);
}

int gb_mailmap_resolve(const char **name, const char **email, gb_mailmap *map)
{
	uint32_t number;
	person proper;

	GB_TRY(make_key(map, (person){*name, *email}));
	number = gb_table_find_string(&map->keys, gb_buf_text(&map->key));
	if (number == GB_NONE)
		number = gb_table_find(&map->keys, gb_buf_text(&map->key), strlen(*email));
	if (number == GB_NONE)
		return GB_OK;
	proper = map->proper.items[number];
	*name = proper.name != NULL ? proper.name : *name;
	*email = proper.email != NULL ? proper.email : *email;
	return GB_OK;
}
