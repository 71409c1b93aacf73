#include "cli/help.h"
#include "cli/options.h"
#include "cli/prepare.h"
#include "cli/terminal.h"
#include "output/comment.h"
#include "output/runner.h"
#include "util/file.h"
#include "util/portable.h"
#include "util/text.h"

#include <signal.h>
#include <unistd.h>

enum {
	EXIT_ERROR = 2
};

typedef struct program {
	cli_invocation call;
	cli_terminal terminal;
	gb_buf result;
	bool use_pager;
} program;

/* Takes what stands before the command. */
static int take_global_options(program *self, char ***rest, gb_error *err)
{
	for (; **rest != NULL; ++*rest) {
		const char *word = **rest;

		if (strcmp(word, "--no-pager") == 0 || strcmp(word, "-P") == 0) {
			self->use_pager = false;
		} else if (gb_starts_with(word, "-C")) {
			const char *folder = word[2] != '\0' ? word + 2 : *++*rest;

			if (folder == NULL)
				return GB_FAIL(err, GB_EINVALID, "-C needs a folder; see 'graphblame --help'");
			if (*folder != '\0' && chdir(folder) != 0)
				return GB_FAIL_ERRNO(err, "cannot enter the folder '%s'", folder);
		} else {
			break;
		}
	}
	return GB_OK;
}

static int warn_of_doubts(cli_invocation *call, gb_error *err)
{
	gb_buf line = {0};
	const int rc = gb_doubts_text(&line, &call->doubts, *call->session.prefix == '\0', err);

	if (rc == GB_OK)
		gb_warn(&call->session.runtime, "%s", line.data);
	gb_buf_release(&line);
	return rc;
}

static int fit_comment(cli_invocation *call, size_t room)
{
	const char *advice = "`--format json` has everything.";

	if (call->writer.out->size <= room || cli_flag(call, "all"))
		return GB_OK;
	for (size_t i = 0; i < call->accepted.count; i++) {
		if (strcmp(call->accepted.items[i].name, "all") == 0)
			advice = "`--all` gives everything.";
	}
	gb_warn(&call->session.runtime, "the Markdown is shortened to fit a comment; %.*s",
	        (int)strlen(advice) - 1, advice);
	return gb_fit_comment(call->writer.out, room, advice);
}

/* Markdown is read far from the terminal, so it tells of doubts itself, whatever else is cut. */
static int finish_markdown(cli_invocation *call, gb_error *err)
{
	gb_buf *out = call->writer.out;
	gb_buf doubts = {0};
	gb_document page = {.writer = &(const gb_writer){.out = &doubts}, .format = GB_AS_MARKDOWN};
	int rc;

	if (gb_doubts_exist(&call->doubts))
		gb_doc_doubts(&page, &call->doubts, true);
	GB_STEP(gb_doc_finish(&page, GB_OK, err));
	gb_disarm_runner_commands(&doubts, "markdown");
	GB_STEP(gb_fit_comment(&doubts, GB_COMMENT_SIZE / 8, ""));
	GB_STEP(fit_comment(call, GB_COMMENT_SIZE - doubts.size - 1));
	gb_buf_repeat(out, '\n', doubts.size > 0 && out->size > 0 && !gb_ends_with(out->data, "\n\n"));
	gb_buf_puts(out, gb_buf_text(&doubts));
done:
	gb_buf_release(&doubts);
	return rc;
}

/* A command that made a folder of -o prints a summary, whatever the format of the files. */
static const char *result_format(const cli_invocation *call)
{
	const char *name = call->command->formats.count > 0 ? cli_format_name(call) : "text";
	const bool is_summary = cli_value(call, "output") != NULL && call->output_path == NULL;

	return is_summary && strcmp(name, "json") != 0 ? "text" : name;
}

static int finish_result(cli_invocation *call, gb_error *err)
{
	const char *format = result_format(call);

	if (call->paths.include.count > 0)
		call->doubts.subject = call->paths.include.items[0];
	/* It sees to that itself, since what is no graph must pass through it unchanged. */
	if (strcmp(call->command->name, "textconv") != 0)
		gb_disarm_runner_commands(call->writer.out, format);
	if (strcmp(format, "markdown") == 0)
		return finish_markdown(call, err);
	return gb_doubts_exist(&call->doubts) ? warn_of_doubts(call, err) : GB_OK;
}

static int run_command(program *self, char **words, gb_error *err)
{
	cli_invocation *call = &self->call;
	int status;

	GB_TRY(cli_find_command(&call->command, call, words[0], err));
	GB_TRY(cli_parse(call, words + 1, err));
	self->use_pager &= !cli_flag(call, "no-pager");
	if (cli_flag(call, "help"))
		return cli_write_command_help(call, call->command);
	GB_TRY(cli_prepare(call, err));
	GB_TRY(status = call->command->run(call, err));
	if (call->command->group != CLI_GROUP_HELP)
		GB_TRY(finish_result(call, err));
	return status;
}

static int produce(program *self, char **words, gb_error *err)
{
	GB_TRY(take_global_options(self, &words, err));
	if (*words == NULL)
		return GB_FAIL(err, GB_EINVALID, "no command given; see 'graphblame --help'");
	if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0)
		cli_write_overview(&self->call);
	else if (strcmp(*words, "--version") == 0)
		gb_buf_puts(&self->result, "graphblame " GB_VERSION "\n");
	else
		return run_command(self, words, err);
	return GB_OK;
}

static int deliver(program *self, gb_error *err)
{
	const cli_invocation *call = &self->call;

	GB_TRY(gb_buf_status(&self->result));
	if (call->session.repo != NULL && gb_repo_boundary_described(call->session.repo))
		gb_warn(&call->session.runtime,
		        "history is cut off in this shallow clone, so what is credited to "
		        "its boundary may be older; deepen it with: git fetch --unshallow");
	if (call->output_path != NULL && call->command->output == CLI_OUTPUT_FILE)
		return gb_file_write(call->output_path, self->result.data, self->result.size, err);
	return cli_print_result(&self->result, call->session.repo, self->use_pager, err);
}

/* The session holds only memory, and to free that piece by piece takes a twentieth of a run. */
static void release_program(program *self)
{
	GB_RELEASE(&self->call.accepted);
	GB_RELEASE(&self->call.given);
	GB_RELEASE(&self->call.arguments);
	gb_pathspec_release(&self->call.paths);
	gb_doubts_release(&self->call.doubts);
	gb_buf_release(&self->result);
}

int main(int argc, char **argv)
{
	static program self = {.use_pager = true}; /* so that a leak checker still reaches it */
	gb_error err = {{0}};
	int status;
	int rc;

	gb_tune_allocator();
	/* Both become errors of the write, which can then be cleaned up after. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	self.call.commands = cli_commands();
	self.call.session.runtime = cli_terminal_runtime(&self.terminal);
	self.call.writer.out = &self.result;
	status = produce(&self, argv + (argc > 0), &err);
	cli_end_progress(&self.terminal);
	rc = status < 0 ? status : deliver(&self, &err);
	if (rc < 0 && *gb_error_text(&err, rc) != '\0')
		cli_print_message(&self.terminal, "", gb_error_text(&err, rc));
	release_program(&self);
	return rc < 0 ? EXIT_ERROR : status;
}
