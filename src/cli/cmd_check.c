#include "cli/arguments.h"
#include "cli/options.h"
#include "cli/prepare.h"
#include "cli/shared_options.h"
#include "commands/check/output.h"
#include "commands/check/suggest/suggest.h"
#include "git/tree.h"
#include "git/worktree.h"
#include "session/paths.h"
#include "session/worktree.h"
#include "source/sources.h"
#include "util/file.h"
#include "util/text.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define KEY_FAIL_STALE "check.failStaleExceptions"

/* The files on disk stand at the end of the range, so only its base may be named. */
static int extend_to_worktree(gb_range *range, cli_invocation *call, gb_error *err)
{
	const cli_revision *given = &call->revisions[0];
	gb_commit *base = given->is_range ? range->base : range->tip;

	if (given->is_range && !gb_ends_with(given->spelling, ".."))
		return CLI_FAIL_USAGE(
		    call, err, "--worktree stands in place of the end of '%s'; give only BASE or BASE...",
		    given->spelling);
	GB_TRY(gb_session_worktree(&range->tip, &call->session, err));
	return gb_merge_base(&range->base, call->session.repo, base, range->tip, err);
}

static int resolve_range(gb_range *out, cli_invocation *call, gb_error *err)
{
	const cli_revision *given = &call->revisions[0];

	if (call->arguments.count > 1 || call->separator < call->arguments.count)
		return CLI_FAIL_USAGE(call, err, "check takes one revision or BASE...REV, and no paths");
	if (call->arguments.count > 0 && cli_flag(call, "staged"))
		return CLI_FAIL_USAGE(call, err, "--staged compares with HEAD and takes no revision");
	/* To git this is HEAD...HEAD, which always passes. In CI it is an unset variable. */
	if (call->arguments.count > 0 && gb_starts_with(call->arguments.items[0], ".."))
		return CLI_FAIL_USAGE(call, err, "'%s' names no base", call->arguments.items[0]);
	GB_TRY(cli_read_revisions(call, err));
	*out = given->range;
	if (cli_flag(call, "worktree"))
		return call->revision_count > 0 ? extend_to_worktree(out, call, err) : GB_OK;
	if (out->base != NULL)
		GB_TRY(gb_merge_base(&out->base, call->session.repo, out->base, out->tip, err));
	return GB_OK;
}

static bool wants_nothing(void *context, const char *path)
{
	(void)context, (void)path;
	return false;
}

static int resolve_staged(gb_range *out, cli_invocation *call, gb_error *err)
{
	if (cli_flag(call, "worktree"))
		return CLI_FAIL_USAGE(call, err, "give --staged or --worktree, not both");
	GB_TRY(gb_pending_commit(&out->tip, call->session.repo, GB_PENDING_STAGED, wants_nothing, NULL,
	                         err));
	return gb_commit_parent(&out->base, out->tip, 0, call->session.repo, err);
}

/*
 * With no config on disk or in HEAD, as for the first push to a bare repository or a branch that
 * deletes the file, it is that of the revision or else of its base.
 */
static int find_config(cli_invocation *call, gb_range range, gb_error *err)
{
	const gb_commit *ends[] = {range.tip, range.base};
	gb_config *config = &call->session.config;
	gb_repo *repo = call->session.repo;

	if (config->origin != NULL)
		return GB_OK;
	for (size_t i = 0; i < GB_COUNT_OF(ends) && ends[i] != NULL && config->origin == NULL; i++)
		GB_TRY(gb_config_read_commit(
		    config, repo, ends[i],
		    gb_commit_is_pending(repo, ends[i]) ? "" : gb_oid_short(&ends[i]->id).text, err));
	return cli_check_config(call, err);
}

static int warn_of_config(gb_check_result *result, const cli_invocation *call)
{
	const char *origin = call->session.config.origin;

	if (*call->session.prefix != '\0' && !cli_given(call, "config") &&
	    access(GB_CONFIG_NAME, F_OK) == 0)
		GB_TRY(gb_check_warn(result,
		                     "%s/" GB_CONFIG_NAME
		                     " is not read, as it is not at the root; name it with --config",
		                     call->session.prefix));
	if (!result->rules->implied)
		return GB_OK;
	if (origin != NULL)
		return gb_check_warn(result, "%s has no rule, so only include cycles are checked", origin);
	return gb_check_warn(
	    result,
	    "there is no " GB_CONFIG_NAME
	    ", so only include cycles are checked; 'graphblame check --suggest' prints a first one");
}

static bool has_rule(const gb_rules *rules, const char *name)
{
	for (size_t i = 0; i < rules->rules.count; i++)
		if (strcmp(rules->rules.items[i].name, name) == 0)
			return true;
	return false;
}

/* A change may pass only because it drops the rule that it breaks. */
static int warn_of_dropped_rules(gb_check_result *result, const cli_invocation *call)
{
	gb_config config = {0};
	gb_rules old = {0};
	gb_error ignored;
	int rc = GB_OK;

	if (result->range.base == NULL || cli_given(call, "config"))
		return GB_OK;
	if (gb_config_read_commit(&config, call->session.repo, result->range.base, "", &ignored) < 0 ||
	    gb_rules_parse(&old, &config, &ignored) < 0 || old.implied)
		goto done;
	for (size_t i = 0; i < old.rules.count; i++)
		if (!has_rule(result->rules, old.rules.items[i].name))
			GB_STEP(gb_check_warn(result,
			                      "[rule \"%s\"] of the base is not in %s, and was not checked",
			                      old.rules.items[i].name, call->session.config.origin));
done:
	gb_rules_release(&old);
	gb_config_release(&config);
	return rc;
}

static bool is_any_path(const char *path)
{
	(void)path;
	return true;
}

static int warn_of_empty_range(gb_check_result *result, const cli_invocation *call, gb_error *err)
{
	const gb_range range = result->range;
	bool differs;

	if (range.base == range.tip)
		return gb_check_warn(result, "'%s' holds no commit, so nothing in it can be new",
		                     call->revisions[0].spelling);
	if (range.base == NULL || !gb_commit_is_pending(call->session.repo, range.tip))
		return GB_OK;
	GB_TRY(gb_trees_differ_in(&differs, gb_repo_reader(call->session.repo, 0), &range.base->tree,
	                          &range.tip->tree, is_any_path, err));
	if (differs)
		return GB_OK;
	return gb_check_warn(
	    result,
	    cli_flag(call, "staged")
	        ? "nothing is staged, so nothing can be new; --worktree checks the files on disk"
	        : "the sources on disk are those of the base, so nothing can be new");
}

typedef struct edit_filter {
	const gb_source_options *options;
	gb_graph *graph;
} edit_filter;

static bool is_source(void *context, const char *path)
{
	const edit_filter *filter = context;

	return gb_graph_find(filter->graph, path) != GB_NONE ||
	       (!gb_path_is_excluded(filter->options, path) &&
	        gb_path_is_scanned(filter->options, path));
}

/* The rules come from disk, so it is easy to think that the sources do too. */
static int warn_of_edits(gb_check_result *result, const cli_invocation *call, gb_sources *sources,
                         gb_error *err)
{
	edit_filter filter = {gb_sources_options(sources), NULL};
	gb_repo *repo = call->session.repo;
	gb_strings edits = {0};
	gb_commit *head;
	gb_error problem;
	int rc;

	if (gb_repo_workdir(repo) == NULL || gb_revision_resolve(&head, repo, "HEAD", &problem) < 0 ||
	    head != result->range.tip)
		return GB_OK;
	GB_STEP(gb_sources_graph(&filter.graph, sources, head, err));
	rc = gb_worktree_edits(&edits, repo, is_source, &filter, &problem);
	if (rc < 0)
		rc = gb_check_warn(result, "HEAD was checked, and the working tree may differ: %s",
		                   gb_error_text(&problem, rc));
	else if (edits.count > 0)
		rc = gb_check_warn(result,
		                   "HEAD was checked, not the uncommitted changes to %zu source file%s "
		                   "(%s%s); --worktree checks the files on disk",
		                   edits.count, gb_plural(edits.count), edits.items[0],
		                   edits.count > 1 ? " and others" : "");
done:
	gb_graph_free(filter.graph);
	GB_RELEASE(&edits);
	return rc;
}

static const struct {
	cli_format format;
	int (*write)(const gb_writer *writer, const gb_check_result *result, gb_error *err);
} formats[] = {{{"text", 0}, gb_write_check_text},
               {{"json", 0}, gb_write_check_json},
               {{"markdown", CLI_LINKS}, gb_write_check_markdown},
               {{"sarif", 0}, gb_write_check_sarif},
               {{"github", 0}, gb_write_check_github}};

static int check(cli_invocation *call, gb_range range, gb_error *err)
{
	gb_check_result result = {0};
	gb_timeline *timeline;
	gb_rules rules;
	int rc;

	GB_STEP(gb_rules_parse(&rules, &call->session.config, err));
	GB_STEP(cli_read_doxygen_request(&rules.doxygen, call, err));
	rules.fail_stale_exceptions = cli_flag(call, "fail-stale-exceptions");
	call->session.given.weighs = rules.weighs;
	GB_STEP(gb_session_timeline(&timeline, &call->session, range.tip, err));
	GB_STEP(gb_check(&result, timeline, &rules, range, err));
	GB_STEP(warn_of_config(&result, call));
	GB_STEP(warn_of_dropped_rules(&result, call));
	GB_STEP(warn_of_empty_range(&result, call, err));
	GB_STEP(warn_of_edits(&result, call, gb_timeline_sources(timeline), err));
	for (size_t i = 0; i < result.warnings.count; i++)
		gb_warn(&call->session.runtime, "%s", result.warnings.items[i]);
	GB_STEP(gb_check_count_doubts(&call->doubts, &result, timeline, err));
	GB_STEP(formats[call->format].write(&call->writer, &result, err));
	rc = result.error_count > 0 ? CLI_FINDINGS : GB_OK;
done:
	gb_check_result_release(&result);
	gb_rules_release(&rules);
	return rc;
}

/* As the options spell it, since the config's reader gives names in lower case. */
static int carry(gb_config *out, const char *key, const char *value)
{
	const char *dot = strchr(key, '.');
	gb_setting setting = {.name = dot + 1, .value = *value != '\0' ? value : "."};

	GB_TRY(GB_ALLOCATED(setting.section = gb_arena_copy(&out->strings, key, (size_t)(dot - key))));
	return GB_PUSH(&out->settings, setting);
}

static int carry_all(gb_config *out, const char *key, const gb_strings *values)
{
	for (size_t i = 0; i < values->count; i++)
		GB_TRY(carry(out, key, values->items[i]));
	return GB_OK;
}

/* The config names a file on disk from the root. Accepts NULL. */
static int carry_file(gb_config *out, cli_invocation *call, const char *key, const char *given)
{
	const char *prefix = call->session.prefix;
	const char *path;
	gb_error ignored;

	if (given == NULL)
		return GB_OK;
	if (gb_repo_workdir(call->session.repo) != NULL &&
	    gb_session_path(&path, &call->session, given, &ignored) == GB_OK)
		return carry(out, key, path);
	if (*given != '/' && *prefix != '\0')
		GB_TRY(GB_ALLOCATED(given = gb_arena_printf(&out->strings, "%s/%s", prefix, given)));
	return carry(out, key, given);
}

static bool is_replaced(const gb_source_settings *given, const gb_setting *setting)
{
	if (gb_setting_is(setting, GB_KEY_COMPILE_COMMANDS) || gb_setting_is(setting, GB_KEY_DOXYFILE))
		return given->compile_commands != NULL || given->doxyfile != NULL;
	return given->toolchain != NULL && gb_setting_is(setting, GB_KEY_TOOLCHAIN);
}

static int carry_configured(gb_config *out, const cli_invocation *call, bool of_sources)
{
	for (size_t i = 0; i < call->session.config.settings.count; i++) {
		gb_setting setting = call->session.config.settings.items[i];

		if (setting.subsection != NULL || is_replaced(&call->session.given, &setting) ||
		    (strcmp(setting.section, "sources") == 0) != of_sources)
			continue;
		for (size_t k = 0; k < call->accepted.count; k++) {
			const char *key = call->accepted.items[k].config_key;

			if (key != NULL && gb_setting_is(&setting, key))
				setting.name = strchr(key, '.') + 1;
		}
		GB_TRY(GB_PUSH(&out->settings, setting));
	}
	return GB_OK;
}

/* The options and the config's settings, in the order in which they applied to this run. */
static int carry_settings(gb_config *out, cli_invocation *call)
{
	const gb_source_settings *given = &call->session.given;

	GB_TRY(carry_all(out, GB_KEY_INCLUDE_PATH, &given->include_path));
	GB_TRY(carry_configured(out, call, true));
	GB_TRY(carry_all(out, GB_KEY_DEFINE, &given->defines));
	GB_TRY(carry_all(out, GB_KEY_EXCLUDE, &given->excludes));
	GB_TRY(carry_file(out, call, GB_KEY_COMPILE_COMMANDS, given->compile_commands));
	GB_TRY(carry_file(out, call, GB_KEY_TOOLCHAIN, given->toolchain));
	if (given->doxyfile != NULL)
		GB_TRY(carry(out, GB_KEY_DOXYFILE, given->doxyfile));
	GB_TRY(carry_configured(out, call, false));
	return cli_given(call, "fail-stale-exceptions") ? carry(out, KEY_FAIL_STALE, "true") : GB_OK;
}

/* Whether the output has all that `other` sets: no rule, and only settings of the config in use. */
static bool is_carried(const gb_config *other, const gb_config *config)
{
	if (other->settings.count != config->settings.count)
		return false;
	for (size_t i = 0; i < other->sections.count; i++)
		if (other->sections.items[i].subsection != NULL)
			return false;
	for (size_t i = 0; i < other->settings.count; i++)
		if (strcmp(other->settings.items[i].name, config->settings.items[i].name) != 0 ||
		    strcmp(other->settings.items[i].value, config->settings.items[i].value) != 0)
			return false;
	return true;
}

static int refuse_overwriting(const cli_invocation *call, gb_error *err)
{
	const char *path = call->output_path;
	struct stat status;
	gb_config old = {0};
	gb_buf text = {0};
	int rc;

	if (path == NULL || stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
		return GB_OK;
	GB_STEP(gb_file_read(&text, path, err));
	if (strpbrk(gb_buf_text(&text), "#;") != NULL || gb_config_read_file(&old, path, err) < 0 ||
	    !is_carried(&old, &call->session.config))
		rc = GB_FAIL(err, GB_EINVALID,
		             "'%s' exists, and what it holds would be lost; give -o another name and "
		             "copy the rules you want, or remove the file first",
		             path);
done:
	gb_config_release(&old);
	gb_buf_release(&text);
	return rc;
}

static int suggest(cli_invocation *call, gb_range range, gb_error *err)
{
	gb_session *session = &call->session;
	gb_config settings = {0};
	gb_strings binaries = {0};
	gb_sources *sources;
	int rc;

	if (range.base != NULL && !cli_flag(call, "staged"))
		return CLI_FAIL_USAGE(call, err, "--suggest takes one revision, not a range");
	if (cli_given(call, "format") && call->format != 0)
		return CLI_FAIL_USAGE(call, err,
		                      "--suggest prints a " GB_CONFIG_NAME ", and no other format");
	GB_TRY(refuse_overwriting(call, err));
	session->given.weighs = true;
	GB_STEP(gb_session_sources(&sources, session, range.tip, err));
	GB_STEP(carry_settings(&settings, call));
	GB_STEP(gb_suggest_binaries(&binaries, &session->arena, sources, range.tip, err));
	for (size_t i = 0; i < binaries.count; i++) {
		GB_STEP(GB_PUSH(&session->given.excludes, binaries.items[i]));
		gb_session_close_view(session);
	}
	GB_STEP(gb_session_sources(&sources, session, range.tip, err));
	rc = gb_suggest_rules(call->writer.out, sources, range.tip, &settings, &binaries, err);
done:
	gb_config_release(&settings);
	GB_RELEASE(&binaries);
	return rc;
}

static int run(cli_invocation *call, gb_error *err)
{
	gb_range range = {0};

	GB_TRY(cli_flag(call, "staged") && call->arguments.count == 0
	           ? resolve_staged(&range, call, err)
	           : resolve_range(&range, call, err));
	GB_TRY(find_config(call, range, err));
	return cli_flag(call, "suggest") ? suggest(call, range, err) : check(call, range, err);
}

static const cli_option options[] = {
    {"staged", 0, NULL, "check what the staged changes introduce, for a pre-commit hook", NULL},
    {"worktree", 0, NULL, "check the files on disk or, with BASE, what they add to it", NULL},
    {"suggest", 0, NULL, "print a first .graphblame, which the revision passes", NULL},
    {"fail-stale-exceptions", 0, NULL, "fail if an exception no longer matches anything",
     KEY_FAIL_STALE},
    {0}};

static const cli_example examples[] = {
    {"check", "every violation in HEAD"},
    {"check --suggest -o .graphblame", "start with rules that today's sources pass"},
    {"check origin/main...HEAD", "only what this branch introduced"},
    {"check --staged", "what the next commit would introduce"},
    {"check --worktree origin/main", "what this branch and your uncommitted edits introduce"},
    {"check --fail-stale-exceptions", "also fail on an exception that is no longer needed"},
    {"check -o graphblame.sarif", "for a code-scanning service"},
    {0}};

const cli_command cli_check_command = {
    .name = "check",
    .group = CLI_GROUP_AUDIT,
    .position = 2,
    .summary = "hold a revision or a branch to the rules, for CI",
    .usage = "[REV | BASE...REV]\n--worktree [BASE]\n--staged\n--suggest [REV]",
    .description =
        "Checks the [rule \"NAME\"] sections of .graphblame, which is read from disk or else from "
        "HEAD or the revision. With no rules it checks for include cycles. A rule is one of these, "
        "and from = PATTERNS limits most to some files:\n\n"
        "forbid = src/, <iostream>: no include of these.\n\n"
        "layer = app, then layer = net | db: no include of a layer above or beside.\n\n"
        "independent = plugins/*: no folder in plugins includes another.\n\n"
        "acyclic = true: no cycle between files.\n\n"
        "acyclicFolders = 2, or acyclicFolders = src/*: no cycle between the folders at that "
        "depth, or "
        "those that match.\n\n"
        "allowExternal = standard, <zlib.h>: no other header from outside.\n\n"
        "maxReach = 40, maxBytes = 500 kB or maxWeight = 2 MB: a budget for each header.\n\n"
        "maxGrowth = 10% with growthFloor = 5: a header's reach may grow by 10% or by 5 files.\n\n"
        "maxWeightGrowth = 2% with growthFloor = 500 kB: likewise for the project's weight.\n\n"
        "noUnusedIncludes = true: a branch neither adds an unused include nor leaves one so.\n\n"
        "fresh = docs/html: the committed graphs match the sources.\n\n"
        "With BASE...REV it reports only what the branch introduced since the merge base, so a "
        "project with old violations can use it at once. Each violation names its file and line "
        "and the commit that made it. One that rests on a guessed include is only a warning.\n\n"
        "The exit status is 1 for violations, and 2 for an unknown key, a malformed rule or a "
        "missing merge base.",
    .formats = CLI_FORMATS(formats),
    .options = {options, cli_doxygen_options, cli_source_options},
    .examples = examples,
    .revisions = CLI_TWO_ENDS,
    .strict_config = true,
    .run = run};
