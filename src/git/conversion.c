#include "git/conversion.h"

#include "git/config.h"
#include "git/unknown.h"
#include "util/text.h"

#include <strings.h>

static bool is(const char *value, const char *word)
{
	return strcmp(value, word) == 0;
}

static bool has_value(const char *attribute)
{
	return !is(attribute, "set") && !is(attribute, "unset") && !is(attribute, "unspecified") &&
	       !is(attribute, "");
}

/* git passes a file through a filter that is named but not configured. */
static int has_filter(bool *out, gb_repo *repo, const char *name, gb_error *err)
{
	static const char *const commands[] = {"clean", "process"};
	gb_buf key = {0};
	int rc = GB_OK;

	*out = false;
	for (size_t i = 0; i < GB_COUNT_OF(commands) && has_value(name); i++) {
		const char *command;

		gb_buf_truncate(&key, 0);
		gb_buf_printf(&key, "filter.%s.%s", name, commands[i]);
		GB_STEP(gb_buf_status(&key));
		GB_STEP(gb_repo_setting(&command, repo, key.data, err));
		*out |= command != NULL && *command != '\0';
	}
done:
	gb_buf_release(&key);
	return rc;
}

static bool decode(gb_buf *content, const char *encoding)
{
	gb_buf text = {0};
	bool known;

	if (strcasecmp(encoding, "UTF-16LE-BOM") == 0 || strcasecmp(encoding, "UTF-16BE-BOM") == 0)
		encoding = "UTF-16";
	else if (strcasecmp(encoding, "latin-1") == 0)
		encoding = "ISO-8859-1";
	known = gb_utf8_convert(&text, content->data, content->size, encoding);
	gb_buf_release(content);
	*content = text;
	return known;
}

static bool has_crlf(const char *bytes, size_t size)
{
	return size > 0 && memmem(bytes, size, "\r\n", 2) != NULL;
}

/* git's guess for line endings, which is stricter than its guess for diffs. */
static bool is_text(const char *bytes, size_t size)
{
	size_t printable = 0;
	size_t others = 0;

	for (size_t i = 0; i < size; i++) {
		const uint8_t byte = (uint8_t)bytes[i];

		if (byte == '\0' || (byte == '\r' && bytes[i + 1] != '\n'))
			return false;
		if (byte >= ' ' ? byte != 0x7F : strchr("\b\t\033\f", byte) != NULL)
			printable++;
		else if (byte != '\r' && byte != '\n' && (byte != '\032' || i + 1 < size))
			others++;
	}
	return others <= printable / 128;
}

static bool is_stored_with_crlf(gb_repo *repo, const gb_oid *id)
{
	gb_object blob = {0};
	gb_error ignored;
	const bool found =
	    !gb_oid_is_zero(id) &&
	    gb_blob_read_small(&blob, gb_repo_reader(repo, 0), id, NULL, &ignored) >= 0 &&
	    has_crlf(blob.data, blob.size) && is_text(blob.data, blob.size);

	gb_object_release(&blob);
	return found;
}

static int drops_crlf(bool *out, const gb_buf *content, gb_repo *repo,
                      const gb_attributes *attributes, const gb_oid *stored, gb_error *err)
{
	const char *text = is(attributes->text, "unspecified") ? attributes->crlf : attributes->text;
	bool guesses = is(text, "auto");
	const char *setting;

	*out = false;
	if (is(text, "unset") || !has_crlf(content->data, content->size))
		return GB_OK;
	if (!guesses && (is(text, "set") || is(text, "input") || has_value(attributes->eol))) {
		*out = true;
		return GB_OK;
	}
	GB_TRY(gb_repo_setting(&setting, repo, "core.autocrlf", err));
	if (!guesses && setting != NULL && !gb_parse_boolean(&guesses, setting))
		guesses = strcasecmp(setting, "input") == 0;
	*out = guesses && is_text(content->data, content->size) && !is_stored_with_crlf(repo, stored);
	return GB_OK;
}

static void drop_crlf(gb_buf *content)
{
	size_t size = 0;

	for (size_t i = 0; i < content->size; i++)
		if (content->data[i] != '\r' || content->data[i + 1] != '\n')
			content->data[size++] = content->data[i];
	gb_buf_truncate(content, size);
}

/* "$Id: ... $" within one line becomes "$Id$". */
static void drop_idents(gb_buf *content)
{
	char *bytes = content->data;
	size_t size = 0;

	for (size_t i = 0; i < content->size; i++) {
		if (bytes[i] == ':' && size >= 3 && memcmp(bytes + size - 3, "$Id", 3) == 0) {
			const size_t end = i + strcspn(bytes + i, "$\n");

			i = bytes[end] == '$' ? end : i;
		}
		bytes[size++] = bytes[i];
	}
	gb_buf_truncate(content, size);
}

int gb_convert_to_stored(gb_buf *content, gb_repo *repo, const gb_attributes *attributes,
                         const gb_oid *stored, gb_error *err)
{
	bool filtered;
	bool to_lf;

	GB_TRY(has_filter(&filtered, repo, attributes->filter, err));
	if (filtered || (has_value(attributes->encoding) && !decode(content, attributes->encoding))) {
		gb_buf_truncate(content, 0);
		gb_buf_puts(content, GB_UNKNOWN_CONVERTED);
		return gb_buf_status(content);
	}
	GB_TRY(drops_crlf(&to_lf, content, repo, attributes, stored, err));
	if (to_lf)
		drop_crlf(content);
	if (is(attributes->ident, "set"))
		drop_idents(content);
	return gb_buf_status(content);
}
