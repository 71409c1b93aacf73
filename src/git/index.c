#include "git/index.h"

#include "git/internal.h"
#include "util/process.h"
#include "util/text.h"

enum {
	INTENT_TO_ADD = 1U << 29
};

bool gb_git_flag(const gb_repo *repo, const char *key, bool otherwise)
{
	int value;

	return git_config_get_bool(&value, repo->settings, key) == 0 ? value != 0 : otherwise;
}

int gb_index_path(const char **out, gb_repo *repo)
{
	const char *given = repo->from_environment ? getenv("GIT_INDEX_FILE") : NULL;

	if (given == NULL)
		*out = gb_arena_printf(&repo->arena, "%sindex", git_repository_path(repo->git));
	else
		*out = gb_arena_printf(&repo->arena, "%s%s", given[0] == '/' ? "" : gb_repo_workdir(repo),
		                       given);
	return GB_ALLOCATED(*out);
}

/*
 * Merely to read a sparse index, git may fold or unfold it, and store the trees of what is staged.
 * So the objects become an alternate, and in their place stands a file that passes git's test for a
 * folder, access(X_OK), but can hold nothing. git goes on without the trees.
 */
static int protect_objects(gb_strings *environment, gb_buf *storage, const gb_repo *repo)
{
	gb_buf_puts(storage, "GIT_ALTERNATE_OBJECT_DIRECTORIES=");
	for (uint32_t i = 0; i < gb_table_count(&repo->object_folders); i++) {
		gb_buf_puts(storage, i > 0 ? ":\"" : "\"");
		for (const char *at = gb_table_key(&repo->object_folders, i); *at != '\0'; at++)
			gb_buf_printf(storage, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
		gb_buf_putc(storage, '"');
	}
	GB_TRY(gb_buf_status(storage));
	GB_TRY(GB_PUSH(environment, storage->data));
	return GB_PUSH(environment, "GIT_OBJECT_DIRECTORY=/bin/sh");
}

static int fail_to_list(gb_process *git, const char *what, gb_error *err)
{
	const char *reason = gb_git_complaint(git, "fatal: ");

	return reason != NULL ? GB_FAIL(err, GB_EGIT, "git cannot list %s: %s", what, reason)
	                      : GB_FAIL(err, GB_EGIT, "git cannot list %s: it ends with status %d",
	                                what, git->status);
}

typedef struct question {
	const char *what;
	const char *const *arguments; /* ends with NULL */
	const gb_buf *input;          /* or NULL */
	bool without_index;
} question;

static int ask(gb_buf *out, gb_repo *repo, question asked, gb_error *err)
{
	/* Otherwise git unfolds a sparse index for a file outside the checkout. */
	const char *const start[] = {"-C", gb_repo_workdir(repo), "--work-tree=.", "-c",
	                             "sparse.expectFilesOutsideOfPatterns=true"};
	gb_strings arguments = {0};
	gb_strings environment = {0};
	gb_buf alternates = {0};
	gb_process git = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < GB_COUNT_OF(start); i++)
		GB_STEP(GB_PUSH(&arguments, start[i]));
	for (const char *const *argument = asked.arguments; *argument != NULL; argument++)
		GB_STEP(GB_PUSH(&arguments, *argument));
	GB_STEP(GB_PUSH(&environment, "GIT_FLUSH=0"));
	if (gb_git_flag(repo, "core.sparseCheckout", false))
		GB_STEP(protect_objects(&environment, &alternates, repo));
	if (asked.without_index)
		GB_STEP(GB_PUSH(&environment, "GIT_INDEX_FILE="));
	GB_STEP(GB_PUSH(&arguments, NULL));
	GB_STEP(GB_PUSH(&environment, NULL));
	git = (gb_process){.environment = environment.items,
	                   .input = asked.input != NULL ? asked.input->data : NULL,
	                   .input_size = asked.input != NULL ? asked.input->size : 0};
	rc = gb_git_ask(&git, repo, arguments.items, err);
	if (rc == GB_ENOTFOUND)
		rc = GB_FAIL(err, GB_EUNSUPPORTED,
		             "reading the index or the working tree needs git, which is not on the PATH");
	else if (rc == GB_OK && git.status != 0)
		rc = fail_to_list(&git, asked.what, err);
	gb_buf_release(out);
	*out = git.output;
	git.output = (gb_buf){0};
done:
	gb_process_release(&git);
	gb_buf_release(&alternates);
	GB_RELEASE(&arguments);
	GB_RELEASE(&environment);
	return rc;
}

/* A git without sparse indexes lacks the option too. */
static const char *sparse_option(const gb_repo *repo)
{
	return gb_git_flag(repo, "index.sparse", false) ? "--sparse" : NULL;
}

/* Unlike `status` and `diff-files`, this looks at no file, so it never runs a filter. */
int gb_index_list(gb_buf *out, gb_repo *repo, gb_error *err)
{
	const char *const arguments[] = {"ls-files",          "-z", "-v", "--stage", "--debug",
	                                 sparse_option(repo), NULL};

	return ask(out, repo, (question){.what = "the index", .arguments = arguments}, err);
}

int gb_index_list_untracked(gb_buf *out, gb_repo *repo, gb_error *err)
{
	const char *const arguments[] = {"ls-files",          "-z", "--others", "--exclude-standard",
	                                 sparse_option(repo), NULL};

	return ask(out, repo, (question){.what = "untracked files", .arguments = arguments}, err);
}

/* A cone has the .gitattributes of its files on disk, so a sparse index need not be unfolded. */
int gb_index_list_attributes(gb_buf *out, gb_repo *repo, const gb_buf *paths, gb_error *err)
{
	static const char *const arguments[] = {
	    "check-attr", "-z",   "--stdin", "filter", "working-tree-encoding",
	    "text",       "crlf", "eol",     "ident",  NULL};
	const bool is_cone = gb_git_flag(repo, "core.sparseCheckoutCone", false);

	return ask(out, repo,
	           (question){"attributes", arguments, paths, is_cone && sparse_option(repo) != NULL},
	           err);
}

const char *gb_records_next(gb_records *listing)
{
	const char *text = listing->at;

	if (text == listing->end)
		return NULL;
	listing->at += strlen(text);
	listing->at += listing->at < listing->end;
	return text;
}

static uint64_t read_time(const char *text)
{
	char *rest;
	const uint64_t seconds = (uint32_t)strtoul(text, &rest, 10);

	return seconds * 1000000000 + (*rest == ':' ? (uint32_t)strtoul(rest + 1, NULL, 10) : 0);
}

/* The lines of --debug have "NAME: VALUE" between tabs. A name that is missing only costs time. */
static void read_details(gb_index_entry *out, gb_records *listing)
{
	const char *at = listing->at;

	while (*at == ' ' || *at == '\t') {
		at += strspn(at, " \t");
		if (gb_starts_with(at, "mtime:"))
			out->stamp.modified_ns = read_time(at + strlen("mtime:"));
		else if (gb_starts_with(at, "ctime:"))
			out->stamp.changed_ns = read_time(at + strlen("ctime:"));
		else if (gb_starts_with(at, "size:"))
			out->stamp.size = (uint32_t)strtoul(at + strlen("size:"), NULL, 10);
		else if (gb_starts_with(at, "flags:"))
			out->intent_to_add = (strtoull(at + strlen("flags:"), NULL, 16) & INTENT_TO_ADD) != 0;
		at += strcspn(at, "\t\n");
		at += *at == '\n';
	}
	listing->at = at;
}

/* "TAG MODE ID STAGE\tPATH" */
int gb_index_next(gb_index_entry *out, gb_records *listing, gb_error *err)
{
	const char *line = gb_records_next(listing);
	const size_t id_start = strlen("H 100644 ");
	const size_t stage = id_start + GB_OID_HEX_SIZE + 1;

	*out = (gb_index_entry){0};
	if (line == NULL)
		return 0;
	if (strlen(line) <= stage + 2 || line[stage + 1] != '\t' ||
	    !gb_oid_parse(&out->id, line + id_start))
		return GB_FAIL(err, GB_EGIT, "git lists the index in an unknown form");
	out->path = line + stage + 2;
	out->mode = (uint32_t)strtoul(line + 1, NULL, 8);
	out->conflicted = line[stage] != '0';
	out->skip_worktree = line[0] == 'S' || line[0] == 's';
	out->assume_unchanged = line[0] == 'h' || line[0] == 's';
	read_details(out, listing);
	return 1;
}

int gb_attributes_next(gb_attributes *out, gb_records *listing, gb_error *err)
{
	const char **const values[] = {&out->filter, &out->encoding, &out->text,
	                               &out->crlf,   &out->eol,      &out->ident};

	for (size_t i = 0; i < GB_COUNT_OF(values); i++) {
		gb_records_next(listing); /* the path */
		gb_records_next(listing); /* the attribute */
		*values[i] = gb_records_next(listing);
		if (*values[i] == NULL)
			return GB_FAIL(err, GB_EGIT, "git lists attributes in an unknown form");
	}
	return GB_OK;
}
