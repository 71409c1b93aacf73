#include "git/config.h"

#include "git/internal.h"
#include "git/revision.h"
#include "git/tree.h"
#include "util/file.h"
#include "util/text.h"

#include <stdio.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

#define DEFAULT_NAME ".graphblame"
#define END_OF_SECTION "graphblame-end-of-section"

static int add_setting(const git_config_entry *entry, void *context)
{
	gb_config *config = context;
	char *section = gb_arena_strdup(&config->strings, entry->name);
	gb_setting setting = {.section = "", .name = section};
	char *dot;

	setting.value = gb_arena_strdup(&config->strings, entry->value != NULL ? entry->value : "true");
	if (section == NULL || setting.value == NULL)
		return GB_ENOMEM;
	if ((dot = strrchr(section, '.')) != NULL) {
		*dot = '\0';
		setting.section = section;
		setting.name = dot + 1;
	}
	if ((dot = strchr(section, '.')) != NULL) {
		*dot = '\0';
		setting.subsection = dot + 1;
	}
	return strcmp(setting.name, END_OF_SECTION) == 0 ? GB_PUSH(&config->sections, setting)
	                                                 : GB_PUSH(&config->settings, setting);
}

/* libgit2 would follow [include] to any file of the machine, at the word of the repository. */
static bool has_include_section(const char *text, size_t size)
{
	bool in_header_line = false;
	bool at_line_start = true;

	for (size_t at = 0; at < size; at++) {
		in_header_line = text[at] != '\n' && (in_header_line || (at_line_start && text[at] == '['));
		at_line_start = text[at] == '\n' || (at_line_start && (uint8_t)text[at] <= ' ');
		if (in_header_line && size - at >= strlen("[include") &&
		    strncasecmp(text + at, "[include", strlen("[include")) == 0)
			return true;
	}
	return false;
}

static FILE *open_nameless_file(void)
{
#ifdef MFD_CLOEXEC
	const int descriptor = memfd_create("config", MFD_CLOEXEC);

	if (descriptor >= 0)
		return fdopen(descriptor, "w+");
#endif
	return tmpfile();
}

static int explain_syntax_error(const char *origin, const char *scratch_path, gb_error *err)
{
	const git_error *last = git_error_last();
	const char *cause = last != NULL ? last->message : "";
	const char *path = strstr(cause, scratch_path);

	if (path == NULL)
		return GB_FAIL(err, GB_EINVALID, "%s is not in git-config syntax: %s", origin, cause);
	return GB_FAIL(err, GB_EINVALID, "%s: %.*sline %s", origin, (int)(path - cause), cause,
	               path + strlen(scratch_path) + 1);
}

/* libgit2 would take a file with lone carriage returns for one line, perhaps one comment. */
static int decode_lines(gb_buf *out, const char *text, size_t size)
{
	gb_buf storage = {0};
	const int rc = gb_text_decode(&text, &size, &storage);

	for (size_t at = 0; rc == GB_OK && at < size; at++) {
		if (text[at] != '\r')
			gb_buf_putc(out, text[at]);
		else if (at + 1 == size || text[at + 1] != '\n')
			gb_buf_putc(out, '\n');
	}
	gb_buf_release(&storage);
	return rc < 0 ? rc : gb_buf_status(out);
}

/* libgit2 lists only keys, so a section without any is seen only if it is given one. */
static int mark_sections(gb_buf *out, const char *text)
{
	bool in_section = false;
	bool continued = false;

	for (const char *line = text; *line != '\0';) {
		const size_t size = strcspn(line, "\n");

		if (!continued && line[strspn(line, " \t")] == '[') {
			gb_buf_puts(out, in_section ? END_OF_SECTION "\n" : "");
			in_section = true;
		}
		continued = size > 0 && line[size - 1] == '\\';
		gb_buf_add(out, line, size);
		gb_buf_putc(out, '\n');
		line += size + (line[size] == '\n');
	}
	gb_buf_puts(out, in_section && !continued ? END_OF_SECTION "\n" : "");
	return gb_buf_status(out);
}

/* libgit2 1.5 parses only what has a path. */
static int read_text(gb_config *out, const gb_buf *text, gb_error *err)
{
	const char *origin = out->origin;
	git_config *parsed = NULL;
	FILE *scratch = open_nameless_file();
	char path[32];
	int rc = GB_OK;

	if (scratch == NULL || !gb_write_all(fileno(scratch), gb_buf_text(text), text->size) ||
	    lseek(fileno(scratch), 0, SEEK_SET) != 0)
		GB_STEP(GB_FAIL_ERRNO(err, "cannot make a scratch copy of %s", origin));
	snprintf(path, sizeof path, "/dev/fd/%d", fileno(scratch));
	/* To libgit2 a missing file is an empty one. */
	if (access(path, R_OK) != 0)
		GB_STEP(GB_FAIL_ERRNO(err, "cannot read %s through %s", origin, path));
	gb_git_start();
	if (git_config_open_ondisk(&parsed, path) < 0)
		GB_STEP(explain_syntax_error(origin, path, err));
	rc = git_config_foreach(parsed, add_setting, out) < 0 ? GB_ENOMEM : GB_OK;
done:
	git_config_free(parsed);
	if (scratch != NULL)
		fclose(scratch);
	return rc;
}

/* The settings, and any syntax error with its line, come from the text as it was written. */
static int read_sections(gb_config *out, const char *text, gb_error *err)
{
	const size_t setting_count = out->settings.count;
	gb_buf marked = {0};
	int rc;

	GB_STEP(mark_sections(&marked, text));
	rc = read_text(out, &marked, err);
	out->settings.count = setting_count;
done:
	gb_buf_release(&marked);
	return rc;
}

static int parse(gb_config *out, const char *text, size_t size, gb_error *err)
{
	gb_buf decoded = {0};
	int rc;

	GB_STEP(decode_lines(&decoded, text, size));
	text = gb_buf_text(&decoded);
	if (has_include_section(text, decoded.size))
		GB_STEP(GB_FAIL(err, GB_EUNSUPPORTED,
		                "%s: [include] is not followed; put those settings in this file",
		                out->origin));
	if (gb_looks_binary(text, decoded.size))
		GB_STEP(GB_FAIL(err, GB_EINVALID, "%s is not text; save it as UTF-8", out->origin));
	GB_STEP(read_text(out, &decoded, err));
	rc = read_sections(out, text, err);
done:
	gb_buf_release(&decoded);
	return rc;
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

static int read_from_head(gb_config *out, gb_repo *repo, gb_error *err)
{
	gb_reader *reader = gb_repo_reader(repo, 0);
	gb_object blob;
	gb_commit *head;
	gb_entry entry;
	int rc;

	GB_TRY(gb_revision_resolve(&head, repo, "HEAD", err));
	GB_TRY(gb_tree_find(&entry, reader, &head->tree, DEFAULT_NAME, err));
	if (entry.kind == GB_ENTRY_ABSENT)
		return GB_OK;
	out->origin = "HEAD:" DEFAULT_NAME;
	if (entry.kind != GB_ENTRY_FILE)
		return GB_FAIL(err, GB_EINVALID, "%s is not a regular file; give --config FILE",
		               out->origin);
	GB_TRY(gb_object_read(&blob, reader, &entry.id, GB_OBJECT_BLOB, DEFAULT_NAME, err));
	rc = parse(out, blob.data, blob.size, err);
	gb_object_release(&blob);
	return rc;
}

int gb_config_read_default(gb_config *out, gb_repo *repo, gb_error *err)
{
	const char *workdir = gb_repo_workdir(repo);
	const char *path;
	int rc;

	*out = (gb_config){0};
	if (workdir == NULL) {
		rc = read_from_head(out, repo, err);
	} else {
		GB_TRY(GB_ALLOCATED(path = gb_arena_printf(&out->strings, "%s" DEFAULT_NAME, workdir)));
		rc = read_named_file(out, path, DEFAULT_NAME, err);
	}
	return rc == GB_ENOTFOUND ? GB_OK : rc;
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
