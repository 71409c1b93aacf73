/* Parsing git-config syntax from memory, by way of a scratch file. */
#include "git/internal.h"
#include "util/file.h"
#include "util/portable.h"
#include "util/text.h"

#include <limits.h>
#include <stdio.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

#define END_OF_SECTION "graphblame-end-of-section"

/* libgit2 would follow [include], which would let a repository read any file of the machine. */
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

typedef struct scratch_file {
	int descriptor;
	bool has_name;
	char path[PATH_MAX];
} scratch_file;

/* A nameless one needs no writable folder, but also a /dev/fd that FreeBSD seldom has. */
static bool open_scratch_file(scratch_file *out)
{
	const char *folder = getenv("TMPDIR");

#ifdef GB_HAVE_MEMFD_CREATE
	out->descriptor = memfd_create("config", MFD_CLOEXEC);
	snprintf(out->path, sizeof out->path, "/dev/fd/%d", out->descriptor);
	if (out->descriptor >= 0 && access(out->path, R_OK) == 0)
		return true;
	if (out->descriptor >= 0)
		close(out->descriptor);
#endif
	snprintf(out->path, sizeof out->path, "%s/graphblame-XXXXXX",
	         folder != NULL && *folder == '/' ? folder : "/tmp");
	out->descriptor = mkstemp(out->path);
	out->has_name = out->descriptor >= 0;
	return out->has_name;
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

static int visit_if_marker(const git_config_entry *entry, void *context)
{
	const gb_config_visitor *visitor = context;

	return gb_ends_with(entry->name, "." END_OF_SECTION)
	           ? visitor->on_section(entry, visitor->context)
	           : 0;
}

int gb_compat_open_config(git_config **out, const gb_buf *text, const char *origin, gb_error *err)
{
	scratch_file scratch = {.descriptor = -1};
	git_config *parsed = NULL;
	int rc;

	GB_STEP(gb_buf_status(text));
	if (!open_scratch_file(&scratch) ||
	    !gb_write_all(scratch.descriptor, gb_buf_text(text), text->size) ||
	    lseek(scratch.descriptor, 0, SEEK_SET) != 0)
		GB_STEP(GB_FAIL_ERRNO(err, "cannot make a scratch copy of %s", origin));
	gb_git_start();
	if (git_config_open_ondisk(&parsed, scratch.path) < 0)
		GB_STEP(explain_syntax_error(origin, scratch.path, err));
	rc = git_config_snapshot(out, parsed) < 0 ? GB_ENOMEM : GB_OK;
done:
	git_config_free(parsed);
	if (scratch.descriptor >= 0)
		close(scratch.descriptor);
	if (scratch.has_name)
		unlink(scratch.path);
	return rc;
}

static int read_text(git_config_foreach_cb visit, void *context, const gb_buf *text,
                     const char *origin, gb_error *err)
{
	git_config *parsed = NULL;
	int rc = gb_compat_open_config(&parsed, text, origin, err);

	if (rc == GB_OK && git_config_foreach(parsed, visit, context) < 0)
		rc = GB_ENOMEM;
	git_config_free(parsed);
	return rc;
}

/* Settings, and a syntax error with its line, come from the text as written; sections from a copy.
 */
int gb_compat_parse_config(const gb_config_visitor *visitor, const char *text, size_t size,
                           const char *origin, gb_error *err)
{
	gb_buf decoded = {0};
	gb_buf marked = {0};
	int rc;

	GB_STEP(decode_lines(&decoded, text, size));
	text = gb_buf_text(&decoded);
	if (has_include_section(text, decoded.size))
		GB_STEP(GB_FAIL(err, GB_EUNSUPPORTED,
		                "%s: [include] is not followed; put those settings in this file", origin));
	if (gb_looks_binary(text, decoded.size))
		GB_STEP(GB_FAIL(err, GB_EINVALID, "%s is not text; save it as UTF-8", origin));
	GB_STEP(read_text(visitor->on_setting, visitor->context, &decoded, origin, err));
	GB_STEP(mark_sections(&marked, text));
	rc = read_text(visit_if_marker, (void *)visitor, &marked, origin, err);
done:
	gb_buf_release(&marked);
	gb_buf_release(&decoded);
	return rc;
}
