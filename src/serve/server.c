#include "serve/server.h"

#include "serve/dispatcher.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#define SCHEME "http://"

enum {
	MOST_CONNECTIONS = 128,
	MOST_REQUEST_BYTES = 32 << 10,
	IDLE_SECONDS = 30,
	DEFAULT_HTTP_PORT = 80
};

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t is_stopping;

struct gb_server {
	struct MHD_Daemon *daemon;
	int listener; /* the daemon's */
	gb_dispatcher *dispatcher;
	char origins[2][sizeof SCHEME "127.0.0.1:65535"];
	sigset_t earlier_mask;
};

/* One request, from its first line to the end of its response. */
typedef struct exchange {
	struct MHD_Connection *connection;
	const char *origin; /* NULL until its headers are accepted */
	bool has_nul;
	gb_response response; /* with status 0 until it is known */
} exchange;

static void *begin_exchange(void *server, const char *target, struct MHD_Connection *connection)
{
	exchange *self = malloc(sizeof *self);

	(void)server;
	/* Once it is decoded, a NUL would cut the path short unseen. */
	if (self != NULL)
		*self = (exchange){.connection = connection,
		                   .has_nul = target != NULL && strstr(target, "%00") != NULL};
	return self;
}

static void end_exchange(void *server, struct MHD_Connection *connection, void **context,
                         enum MHD_RequestTerminationCode reason)
{
	exchange *self = *context;

	(void)server;
	(void)connection;
	(void)reason;
	if (self != NULL)
		gb_response_release(&self->response);
	free(self);
	*context = NULL;
}

static enum MHD_Result respond(exchange *self)
{
	gb_response *response = &self->response;
	struct MHD_Response *reply = MHD_create_response_from_buffer(
	    response->body.size, response->body.data, MHD_RESPMEM_MUST_FREE);
	enum MHD_Result result = MHD_YES;

	if (reply == NULL)
		return MHD_NO;
	response->body = (gb_buf){0};
	for (const char *name = gb_buf_text(&response->headers); *name != '\0' && result == MHD_YES;) {
		const char *value = name + strlen(name) + 1;

		result = MHD_add_response_header(reply, name, value);
		name = value + strlen(value) + 1;
	}
	if (result == MHD_YES && !response->headers.failed)
		result = MHD_queue_response(self->connection, response->status, reply);
	else
		result = MHD_NO;
	MHD_destroy_response(reply);
	return result;
}

static enum MHD_Result refuse(exchange *self, uint32_t status, const char *message)
{
	gb_response_fail(&self->response, status, message, NULL);
	if (status == MHD_HTTP_METHOD_NOT_ALLOWED)
		gb_response_set(&self->response, "Allow", "GET, HEAD");
	return respond(self);
}

static const char *header(const exchange *self, const char *name)
{
	const char *value = MHD_lookup_connection_value(self->connection, MHD_HEADER_KIND, name);

	return value != NULL ? value : "";
}

static enum MHD_Result check_headers(exchange *self, const gb_server *server, const char *method,
                                     const char *path)
{
	const char *length = header(self, "Content-Length");

	/* Any other name may be one that a web site has pointed at this machine. */
	for (size_t i = 0; i < GB_COUNT_OF(server->origins); i++) {
		if (strcasecmp(header(self, "Host"), server->origins[i] + strlen(SCHEME)) == 0)
			self->origin = server->origins[i];
	}
	if (self->origin == NULL)
		return refuse(self, MHD_HTTP_FORBIDDEN,
		              "this server answers only as 127.0.0.1 or localhost, with its own port");
	if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
		return refuse(self, MHD_HTTP_METHOD_NOT_ALLOWED, "this server answers only GET and HEAD");
	if (length[strspn(length, "0")] != '\0' || *header(self, "Transfer-Encoding") != '\0')
		return refuse(self, MHD_HTTP_BAD_REQUEST, "a request may not have a body");
	if (*path != '/' || self->has_nul)
		return refuse(self, MHD_HTTP_BAD_REQUEST, "the address is malformed");
	return MHD_YES;
}

static enum MHD_Result add_to_query(void *query, enum MHD_ValueKind kind, const char *name,
                                    const char *value)
{
	(void)kind;
	value = value != NULL ? value : "";
	if (*name != '\0') {
		gb_buf_add(query, name, strlen(name) + 1);
		gb_buf_add(query, value, strlen(value) + 1);
	}
	return MHD_YES;
}

static enum MHD_Result submit(exchange *self, const gb_server *server, const char *path)
{
	gb_request request = {self->origin, header(self, "Sec-Fetch-Dest"), path, NULL};
	gb_buf query = {0};
	int rc;

	MHD_get_connection_values(self->connection, MHD_GET_ARGUMENT_KIND, add_to_query, &query);
	request.query = gb_buf_text(&query);
	GB_STEP(gb_buf_status(&query));
	GB_STEP(gb_dispatcher_submit(server->dispatcher, &request, self));
	MHD_suspend_connection(self->connection);
done:
	gb_buf_release(&query);
	return rc == GB_OK ? MHD_YES : MHD_NO;
}

/* Called when the headers are in, when the request has ended, and when its answer is known. */
static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *body,
                              size_t *body_size, void **context)
{
	exchange *self = *context;

	(void)connection;
	(void)version;
	(void)body;
	*body_size = 0;
	if (self == NULL)
		return MHD_NO;
	if (self->origin == NULL)
		return check_headers(self, server, method, path);
	return self->response.status == 0 ? submit(self, server, path) : respond(self);
}

static void deliver(void *client, gb_response *response)
{
	exchange *self = client;

	self->response = *response;
	*response = (gb_response){0};
	MHD_resume_connection(self->connection);
}

/* A browser that leaves closes its side. So does a script after its request, but it still reads. */
static bool has_left(void *client)
{
	const exchange *self = client;
	const union MHD_ConnectionInfo *info =
	    MHD_get_connection_info(self->connection, MHD_CONNECTION_INFO_CONNECTION_FD);
	char byte;
	const ssize_t count = recv(info->connect_fd, &byte, 1, MSG_PEEK | MSG_DONTWAIT);

	return count < 0 ? errno == ECONNRESET : count == 0 && *header(self, "Sec-Fetch-Dest") != '\0';
}

static int listen_on(int *out, uint16_t *port, gb_error *err)
{
	struct sockaddr_in address = {
	    .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
	socklen_t size = sizeof address;
	const int yes = 1;
	int rc;

	*out = socket(AF_INET, SOCK_STREAM, 0);
	if (*out < 0)
		return GB_FAIL_ERRNO(err, "cannot open a socket");
	if (setsockopt(*out, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
	    fcntl(*out, F_SETFL, O_NONBLOCK) == 0 &&
	    bind(*out, (struct sockaddr *)&address, size) == 0 && listen(*out, SOMAXCONN) == 0 &&
	    getsockname(*out, (struct sockaddr *)&address, &size) == 0) {
		*port = ntohs(address.sin_port);
		return GB_OK;
	}
	rc = errno == EADDRINUSE
	         ? GB_FAIL(err, GB_EIO, "port %u is in use; give another, or --port 0 for a free one",
	                   *port)
	         : GB_FAIL_ERRNO(err, "cannot listen on port %u", *port);
	close(*out);
	return rc;
}

static void note_signal(int number)
{
	(void)number;
	is_stopping = 1;
}

/* They are blocked but for the wait, so that none slips in just before it. */
static void catch_signals(gb_server *server)
{
	const struct sigaction action = {.sa_handler = note_signal};
	struct sigaction earlier;
	sigset_t blocked;

	sigemptyset(&blocked);
	for (size_t i = 0; i < GB_COUNT_OF(stop_signals); i++) {
		sigaddset(&blocked, stop_signals[i]);
		sigaction(stop_signals[i], &action, &earlier);
		/* As under nohup. */
		if (stop_signals[i] == SIGHUP && earlier.sa_handler == SIG_IGN)
			sigaction(SIGHUP, &earlier, NULL);
	}
	sigprocmask(SIG_BLOCK, &blocked, &server->earlier_mask);
}

int gb_server_open(gb_server **out, const gb_serve_settings *settings, uint16_t port, gb_error *err)
{
	static const char *const hosts[] = {"127.0.0.1", "localhost"};
	gb_server *server = *out = calloc(1, sizeof *server);

	GB_TRY(GB_ALLOCATED(server));
	catch_signals(server);
	GB_TRY(
	    gb_dispatcher_new(&server->dispatcher, settings, (gb_dispatcher_hooks){deliver, has_left}));
	GB_TRY(listen_on(&server->listener, &port, err));
	for (size_t i = 0; i < GB_COUNT_OF(hosts); i++) {
		snprintf(server->origins[i], sizeof server->origins[i], SCHEME "%s:%u", hosts[i], port);
		if (port == DEFAULT_HTTP_PORT)
			*strrchr(server->origins[i], ':') = '\0';
	}
	server->daemon = MHD_start_daemon(
	    MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, handle, server, MHD_OPTION_LISTEN_SOCKET,
	    server->listener, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
	    MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)MOST_REQUEST_BYTES,
	    MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_URI_LOG_CALLBACK,
	    begin_exchange, server, MHD_OPTION_NOTIFY_COMPLETED, end_exchange, server, MHD_OPTION_END);
	if (server->daemon == NULL)
		return GB_FAIL(err, GB_EIO, "cannot start the web server");
	return gb_dispatcher_preload(server->dispatcher, server->origins[0]);
}

const char *gb_server_origin(const gb_server *server)
{
	return server->origins[0];
}

static int take_turn(gb_server *server, gb_error *err)
{
	const bool is_full =
	    MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_CURRENT_CONNECTIONS)->num_connections >=
	    MOST_CONNECTIONS;
	fd_set readable;
	fd_set writable;
	fd_set failed;
	int highest = 0;
	MHD_UNSIGNED_LONG_LONG milliseconds = 0;
	struct timespec timeout;
	bool has_timeout;

	FD_ZERO(&readable);
	FD_ZERO(&writable);
	FD_ZERO(&failed);
	/* A resumed connection has no socket that would end the wait. */
	has_timeout = gb_dispatcher_prepare(server->dispatcher, &readable, &highest);
	if (MHD_get_fdset(server->daemon, &readable, &writable, &failed, &highest) != MHD_YES)
		return GB_FAIL(err, GB_ELIMIT, "too many files are open");
	/* One more then waits its turn, where the daemon would take it only to close it. */
	if (is_full)
		FD_CLR(server->listener, &readable);
	has_timeout = has_timeout || MHD_get_timeout(server->daemon, &milliseconds) == MHD_YES;
	timeout = (struct timespec){.tv_sec = (time_t)(milliseconds / 1000),
	                            .tv_nsec = (long)(milliseconds % 1000) * 1000000};
	if (pselect(highest + 1, &readable, &writable, &failed, has_timeout ? &timeout : NULL,
	            &server->earlier_mask) < 0)
		return errno == EINTR ? GB_OK : GB_FAIL_ERRNO(err, "cannot wait for requests");
	gb_dispatcher_collect(server->dispatcher, &readable);
	MHD_run_from_select(server->daemon, &readable, &writable, &failed);
	return GB_OK;
}

int gb_server_run(gb_server *server, gb_error *err)
{
	while (!is_stopping)
		GB_TRY(take_turn(server, err));
	return GB_OK;
}

void gb_server_free(gb_server *server)
{
	if (server == NULL)
		return;
	/* This resumes the waiting connections, without which the daemon cannot stop. */
	gb_dispatcher_free(server->dispatcher);
	if (server->daemon != NULL)
		MHD_stop_daemon(server->daemon);
	sigprocmask(SIG_SETMASK, &server->earlier_mask, NULL);
	free(server);
}
