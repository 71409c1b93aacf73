#include "cli/arguments.h"
#include "cli/options.h"
#include "cli/shared_options.h"
#include "commands/notes/output.h"
#include "history/releases.h"

typedef GB_ARRAY(gb_release) section_list;

typedef struct job {
	cli_invocation *call;
	gb_timeline *timeline;
	gb_public_headers public_headers;
	gb_notes_options options;
	bool markdown;
	gb_json json;     /* its root is NULL for the other formats */
	json_t *releases; /* NULL unless it is JSON with --tags */
} job;

/* Reads nothing, OLD, OLD NEW or a range. */
static int resolve_range(gb_range *out, cli_invocation *call, gb_error *err)
{
	const cli_revision *given = call->revisions;

	if (call->arguments.count > 2 || call->separator < call->arguments.count)
		return CLI_FAIL_USAGE(call, err,
		                      "notes takes two revisions at most; paths go after --public");
	GB_TRY(cli_read_revisions(call, err));
	*out = given->range;
	if (given->is_range && out->base == NULL)
		return CLI_FAIL_USAGE(call, err, "'%s' has no parent to compare with", given->spelling);
	if (given->is_range || call->revision_count == 0)
		return GB_OK;
	*out = (gb_range){.base = given[0].range.tip, .tip = given[1].range.tip};
	return call->revision_count == 2
	           ? GB_OK
	           : gb_revision_resolve(&out->tip, call->session.repo, "HEAD", err);
}

static int refuse_untagged(const cli_invocation *call, gb_error *err)
{
	return GB_FAIL(err, GB_ENOTFOUND, "no %stag comes before HEAD; %s",
	               cli_given(call, "match") ? "matching " : "",
	               gb_repo_is_shallow(call->session.repo)
	                   ? "this clone is shallow: run 'git fetch --unshallow --tags'"
	                   : "name the revisions: graphblame notes OLD NEW");
}

/* Lists the releases that get a section, newest first. A tip without a tag is one with no name. */
static int choose_sections(section_list *out, gb_releases *releases, cli_invocation *call,
                           gb_range range, gb_error *err)
{
	const bool all = cli_flag(call, "tags");
	gb_release tip = {.tag.commit = range.tip, .previous.commit = range.base};

	if (range.base != NULL && !all)
		return GB_PUSH(out, tip);
	GB_TRY(gb_releases_list(releases, call->session.repo, range,
	                        (gb_release_options){.match = cli_value(call, "match")}, err));
	for (size_t i = 0; i < releases->list.count; i++) {
		const gb_release *release = &releases->list.items[i];

		if (release->in_range && release->tag.commit == range.tip)
			tip = *release;
		else if (release->in_range)
			tip.previous = release->tag;
	}
	if (!all && tip.tag.name != NULL) {
		gb_warn(&call->session.runtime,
		        "HEAD is %s, so nothing changed since; graphblame notes %s HEAD gives its notes",
		        tip.tag.name, tip.previous.name != NULL ? tip.previous.name : "OLD");
		tip.previous = tip.tag;
	}
	if (tip.previous.commit == NULL)
		return refuse_untagged(call, err);
	if (range.base != range.tip)
		GB_TRY(GB_PUSH(out, tip));
	for (size_t i = releases->list.count; all && i-- > 0;) {
		const gb_release *release = &releases->list.items[i];

		if (release->in_range && release->tag.commit != range.tip &&
		    release->previous.commit != NULL)
			GB_TRY(GB_PUSH(out, *release));
	}
	return GB_OK;
}

static int write_release(job *self, const gb_release *release, const gb_notes *notes, gb_error *err)
{
	const cli_invocation *call = self->call;
	const char *title = release->tag.name != NULL ? release->tag.name : "Unreleased";
	const gb_notes_layout layout = {.markdown = self->markdown,
	                                .all = cli_flag(call, "all"),
	                                .title = cli_flag(call, "tags") ? title : NULL};
	json_t *object = self->json.root;
	json_t *aliases;

	if (object == NULL)
		return gb_write_notes(&call->writer, notes, &layout, err);
	if (self->releases != NULL) {
		object = gb_json_append(&self->json, self->releases, json_object());
		gb_json_set(&self->json, object, "tag", gb_json_text(release->tag.name));
		aliases = gb_json_set(&self->json, object, "aliases", json_array());
		for (size_t i = 0; i < release->alias_count; i++)
			gb_json_append(&self->json, aliases, gb_json_text(release->aliases[i].name));
	}
	gb_json_set_notes(&self->json, object, notes);
	return GB_OK;
}

static int write_releases(job *self, const section_list *releases, gb_error *err)
{
	gb_notes notes = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < releases->count; i++) {
		const gb_release *release = &releases->items[i];

		gb_notes_release(&notes);
		GB_STEP(gb_notes_make(&notes, self->timeline, release->previous.commit, release->tag.commit,
		                      &self->options, err));
		for (size_t k = 0; i == 0 && k < notes.idle_patterns.count; k++)
			gb_warn(&self->call->session.runtime, "the public path '%s' matches no header",
			        notes.idle_patterns.items[k]);
		GB_STEP(write_release(self, release, &notes, err));
		GB_STEP(gb_notes_note_doubts(&self->call->doubts, &notes,
		                             self->options.all || self->json.root != NULL));
	}
	rc = gb_doubts_resolve(&self->call->doubts, self->timeline, err);
done:
	gb_notes_release(&notes);
	return rc;
}

static int write_json(job *self, const section_list *releases, gb_error *err)
{
	gb_json_start(&self->json, &self->call->writer);
	if (cli_flag(self->call, "tags"))
		self->releases = gb_json_set(&self->json, self->json.root, "releases", json_array());
	if (self->json.rc == GB_OK) {
		const int rc = write_releases(self, releases, &self->json.err);

		self->json.rc = GB_MIN(self->json.rc, rc);
	}
	return gb_json_finish(&self->json, err);
}

static int write_markdown(job *self, const section_list *releases, gb_error *err)
{
	self->markdown = true;
	return write_releases(self, releases, err);
}

static const struct {
	cli_format format;
	int (*write)(job *self, const section_list *releases, gb_error *err);
} formats[] = {{{"markdown", CLI_LINKS}, write_markdown},
               {{"text", CLI_LINKS}, write_releases},
               {{"json", CLI_LINKS}, write_json}};

static int run(cli_invocation *call, gb_error *err)
{
	job self = {.call = call, .options = {&self.public_headers, cli_flag(call, "all")}};
	gb_releases releases = {0};
	section_list sections = {0};
	gb_range range = {0};
	int rc;

	GB_STEP(resolve_range(&range, call, err));
	GB_STEP(choose_sections(&sections, &releases, call, range, err));
	GB_STEP(cli_pattern_values(&self.public_headers.patterns, call, "public", err));
	call->session.given.weighs = true;
	GB_STEP(gb_session_timeline(&self.timeline, &call->session, range.tip, err));
	rc = formats[call->format].write(&self, &sections, err);
done:
	gb_public_headers_release(&self.public_headers);
	GB_RELEASE(&sections);
	gb_releases_release(&releases);
	return rc;
}

static const cli_option options[] = {
    {"public", 0, "PATH",
     "the public headers, by default those in include/, or else all; may be repeated",
     "sources.public"},
    {"all", 0, NULL, "cut no list, and include minor changes", NULL},
    {"tags", 0, NULL, "a section for each release, newest first", NULL},
    {"match", 0, "GLOB", "count only the tags that match as releases", NULL},
    {0}};

static const cli_example examples[] = {
    {"notes", "from the latest tag to HEAD"},
    {"notes v1.0 v1.1 --public include/ -o notes.md", "for one release"},
    {"notes --tags --match 'v*' --format text", "for every release"},
    {0}};

const cli_command cli_notes_command = {
    .name = "notes",
    .group = CLI_GROUP_AUDIT,
    .position = 3,
    .summary = "the dependency section of release notes",
    .usage = "[OLD [NEW]] [--public PATH]...",
    .description =
        "Tells those who build against your headers what may break in a default build: includes "
        "that public headers no longer provide, public names that moved, public headers removed or "
        "moved, and public headers that now need a private one. Then come external and directory "
        "dependencies, cycles, and the largest changes in weight: the bytes that the compiler gets "
        "after preprocessing.\n\n"
        "OLD is the latest tag and NEW is HEAD when left out. If nothing changed, it prints "
        "nothing.",
    .formats = CLI_FORMATS(formats),
    .options = {options, cli_source_options},
    .examples = examples,
    .revisions = CLI_TWO_ENDS,
    .run = run};
