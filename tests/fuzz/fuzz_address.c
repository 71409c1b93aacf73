/*
 * The input is a request to `serve`, as libmicrohttpd decodes it. Its lines are the path, the
 * header Sec-Fetch-Dest, and the names and values of the query in turn. No request may be the
 * server's failure, lead a browser to another host, or put its own markup into a page or a header.
 */
#include "target.h"

#include "serve/routes/router.h"
#include "util/process.h"
#include "util/text.h"

#include <stdio.h>

/* In no file of the repository, and in some inputs of the corpus. */
#define MARKUP "<\"'"

static const char set_up[] =
    "set -e; cd \"$1\"; git init -q -b main; mkdir -p src/lib docs\n"
    "commit() { git add -A; git -c user.name=Ada -c user.email=a@example.org commit -qm \"$1\"; }\n"
    "echo 'class Base {};' >src/lib/old.h; echo '#include \"lib/old.h\"' >src/a.cpp\n"
    "ln -s src/a.cpp link; : >docs/doxygen.css; echo '<html><body></body></html>' "
    ">docs/index.html\n"
    "map() { echo \"<map id='a' name='a'><area id='node1' shape='rect' href='\\$$1_8h.html' "
    "coords='1,2,3,4'/></map>\" >docs/a_8cpp__incl.map; }\n"
    "map old; commit first; git tag v1; git mv src/lib/old.h src/lib/new.h\n"
    "echo '#include \"lib/new.h\"\nclass Derived : Base {};' >src/a.cpp\n"
    "map new; commit second; git branch topic/x\n";

static char folder[256];
/* As if each pool had one worker. */
static gb_session sessions[GB_POOL_COUNT];
static gb_router routers[GB_POOL_COUNT];

static void run_script(const char *script)
{
	gb_process process = {
	    .arguments = (const char *const[]){"sh", "-c", script, "sh", folder, NULL},
	    .environment = (const char *const[]){"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
	                                         "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", NULL}};
	gb_error err;

	if (gb_process_run(&process, &err) < 0 || process.status != 0)
		abort();
	gb_process_release(&process);
}

static void remove_repository(void)
{
	for (size_t i = 0; i < GB_POOL_COUNT; i++) {
		gb_router_release(&routers[i]);
		gb_session_release(&sessions[i]);
	}
	run_script("rm -rf \"$1\"");
}

static void make_repository(void)
{
	const char *temporary = getenv("TMPDIR");
	gb_error err;

	snprintf(folder, sizeof folder, "%s/graphblame-XXXXXX", temporary != NULL ? temporary : "/tmp");
	if (mkdtemp(folder) == NULL || atexit(remove_repository) != 0)
		abort();
	run_script(set_up);
	for (size_t i = 0; i < GB_POOL_COUNT; i++) {
		gb_session_set_jobs(&sessions[i], 1);
		if (gb_session_open(&sessions[i], folder, &err) < 0 ||
		    gb_session_read_config(&sessions[i], NULL, &err) < 0)
			abort();
		routers[i].settings =
		    (gb_serve_settings){.session = &sessions[i], .title = "project", .key = {"key"}};
	}
}

static void check_response(const gb_response *response)
{
	const char *body = gb_buf_text(&response->body);
	bool is_page = false;

	for (const char *name = gb_buf_text(&response->headers); *name != '\0';) {
		const char *value = name + strlen(name) + 1;

		if (strpbrk(value, "\r\n") != NULL ||
		    (strcmp(name, "Location") == 0 && (*value != '/' || strspn(value, "/\\") != 1)))
			abort();
		is_page |= strcmp(name, "Content-Type") == 0 && gb_starts_with(value, "text/html");
		name = value + strlen(value) + 1;
	}
	if (response->status >= 500 || (is_page && strstr(body, MARKUP) != NULL)) {
		fputs(body, stderr);
		abort();
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	gb_request request = {.origin = "http://127.0.0.1:1"};
	gb_pool pool = GB_POOL_QUICK;
	gb_response response = {0};
	char *lines;

	if (size == 0 || data[0] != '/')
		return 0;
	if (*folder == '\0')
		make_repository();
	/* With room for the ends of the parts that it lacks. */
	if ((lines = calloc(size + 3, 1)) == NULL)
		abort();
	for (size_t i = 0; i < size; i++)
		lines[i] = (char)(data[i] != '\n' ? data[i] : 0);
	request.path = lines;
	request.destination = request.path + strlen(request.path) + 1;
	request.query = request.destination + strlen(request.destination) + 1;
	gb_router_answer(&response, &pool, &routers[pool], &request);
	if (pool != GB_POOL_QUICK)
		gb_router_answer(&response, &pool, &routers[pool], &request);
	check_response(&response);
	gb_response_release(&response);
	free(lines);
	return 0;
}
