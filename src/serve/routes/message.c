#include "serve/routes/message.h"

#include <strings.h>

static const char *after(const char *text)
{
	return text + strlen(text) + 1;
}

const char *gb_request_value(const gb_request *request, const char *name)
{
	for (const char *at = request->query; *at != '\0'; at = after(after(at))) {
		if (strcmp(at, name) == 0)
			return after(at);
	}
	return NULL;
}

void gb_response_set(gb_response *response, const char *name, const char *value)
{
	gb_buf *headers = &response->headers;

	for (char *at = headers->data; !headers->failed && at != NULL && *at != '\0';) {
		const size_t size = (size_t)(after(after(at)) - at);

		if (strcasecmp(at, name) == 0) {
			memmove(at, at + size, headers->size - (size_t)(at - headers->data) - size);
			gb_buf_truncate(headers, headers->size - size);
			break;
		}
		at += size;
	}
	if (value == NULL)
		return;
	gb_buf_add(headers, name, strlen(name) + 1);
	gb_buf_add(headers, value, strlen(value) + 1);
}

void gb_response_reset(gb_response *response, uint32_t status)
{
	static const char headers[] = "Content-Type\0text/html; charset=utf-8\0"
	                              "Cache-Control\0no-cache\0"
	                              "Cross-Origin-Resource-Policy\0same-origin\0"
	                              "Referrer-Policy\0no-referrer\0"
	                              "X-Content-Type-Options\0nosniff\0"
	                              "X-Frame-Options\0DENY";

	gb_response_release(response);
	response->status = status;
	gb_buf_add(&response->headers, headers, sizeof headers);
}

void gb_response_fail(gb_response *response, uint32_t status, const char *message,
                      const gb_crumb *ways)
{
	const char *title = status == 404 ? "Not found" : status < 500 ? "Refused" : "Cannot show this";
	const gb_crumb trail[] = {{"Start page", "/"}, {NULL, NULL}};
	const gb_page page = {.title = title, .trail = trail};
	const gb_writer writer = {.out = &response->body};

	gb_response_reset(response, status);
	gb_html_begin(&writer, &page);
	gb_html(&writer,
	        "<h1>%s</h1>\n<p class=\"note notice\">%s: <span role=\"alert\">%s</span>.</p>\n"
	        "<nav class=\"tabs\" aria-label=\"Ways on\">",
	        title, status == 404 ? "The address leads nowhere" : "The page cannot be made",
	        message);
	for (; ways != NULL && ways->label != NULL; ways++)
		gb_html(&writer, "<a href=\"%s\">%s</a>", ways->href, ways->label);
	gb_html(&writer, "<a href=\"/\">All branches, tags and sites</a></nav>\n");
	gb_html_end(&writer, &page);
}

void gb_response_release(gb_response *response)
{
	gb_buf_release(&response->headers);
	gb_buf_release(&response->body);
	*response = (gb_response){0};
}
