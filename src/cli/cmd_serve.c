#include "cli/options.h"
#include "cli/shared_options.h"
#include "cli/terminal.h"
#include "serve/server.h"

#include <sys/random.h>
#include <unistd.h>

enum {
	DEFAULT_PORT = 8417
};

static const cli_option options[] = {
    {"port", 0, "N", "listen on this port; 0 picks a free one (default: 8417)", NULL},
    {"docs", 0, "REV", "the branch whose committed graphs the report shows, such as gh-pages",
     NULL},
    {"title", 0, "NAME", "call the project this (default: the repository's folder)", NULL},
    {"sources", 0, "REV", "look for causes in this history of the sources", NULL},
    CLI_SOURCES_REPO_OPTION,
    {0}};

static const cli_example examples[] = {
    {"serve", "then open the address that it prints"},
    {"serve --port 0 -I include", "on any free port, with an include path"},
    {"serve --sources-repo ../project", "in a repository that holds only the pages"},
    {0}};

static int read_settings(gb_serve_settings *out, cli_invocation *call, gb_error *err)
{
	gb_session *session = &call->session;
	gb_range docs;
	gb_oid key;

	if (call->arguments.count > 0)
		return CLI_FAIL_USAGE(call, err, "serve takes no revision or path; choose in the browser");
	*out = (gb_serve_settings){
	    .session = session, .title = cli_value(call, "title"), .docs = cli_value(call, "docs")};
	if (getentropy(key.bytes, sizeof key.bytes) != 0)
		return GB_FAIL(err, GB_EIO, "the system gives no random bytes, which the sandbox needs");
	out->key = gb_oid_hex(&key);
	if (out->title == NULL)
		out->title = gb_repo_name(session->repo);
	if (out->docs != NULL)
		GB_TRY(gb_range_resolve(&docs, session->repo, out->docs, err));
	GB_TRY(cli_read_cause_options(&out->causes, call, err));
	out->sources = cli_value(call, "sources");
	out->source_forge = call->writer.source_links;
	return gb_session_links(&out->forge, session, err);
}

static int run(cli_invocation *call, gb_error *err)
{
	gb_serve_settings settings;
	gb_server *server = NULL;
	uint32_t port = DEFAULT_PORT;
	int rc;

	GB_TRY(read_settings(&settings, call, err));
	GB_TRY(cli_number(&port, call, "port", err));
	if (port > UINT16_MAX)
		return CLI_FAIL_USAGE(call, err, "--port takes a number up to %u", UINT16_MAX);
	/* Its thread must be gone before the server forks. */
	cli_end_progress(call->session.runtime.listener);
	GB_STEP(gb_server_open(&server, &settings, (uint16_t)port, err));
	gb_write_line(&call->writer, GB_STYLE_PLAIN, "%s", gb_server_origin(server));
	gb_write_line(&call->writer, GB_STYLE_FAINT, "Open it in a browser. Ctrl-C stops the server.");
	GB_STEP(cli_print_result(call->writer.out, NULL, false, err));
	gb_buf_truncate(call->writer.out, 0);
	rc = gb_server_run(server, err);
done:
	gb_server_free(server);
	return rc;
}

const cli_command cli_serve_command = {
    .name = "serve",
    .group = CLI_GROUP_AUDIT,
    .position = 9,
    .summary = "browse any revision, with its blame, in a web browser",
    .usage = "[--port N]",
    .description =
        "Starts a web server for this repository, and prints its address. It shows the committed "
        "documentation of any revision with blame inside each graph, the blame and the changes of "
        "any file, graphs rebuilt from the sources, and the report without its limits.\n\n"
        "Only this machine can reach it. It reads from git's objects, writes nothing, and shows "
        "new commits without a restart. Ctrl-C stops it.",
    .options = {options, cli_source_options},
    .examples = examples,
    .output = CLI_OUTPUT_NONE,
    .run = run};
