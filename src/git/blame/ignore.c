/* The commits that blame looks past. */
#include "git/blame.h"

#include "git/revision.h"
#include "util/text.h"

#include <ctype.h>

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
