#include "commands/graph/address.h"

#include "graph/rollup.h"
#include "output/html.h"
#include "util/escape.h"

#include <string.h>

static void put_value(gb_buf *out, char *separator, const char *name, const char *value)
{
	if (value == NULL)
		return;
	gb_buf_printf(out, "%c%s=", *separator, name);
	gb_put_url_value(out, value);
	*separator = '&';
}

static void put_number(gb_buf *out, char *separator, const char *name, uint32_t value)
{
	if (value == GB_NONE)
		return;
	put_value(out, separator, name, "");
	gb_buf_printf(out, "%u", value);
}

void gb_put_graph_address(gb_buf *out, const gb_graph_address *address)
{
	char separator = '?';

	gb_buf_puts(out, GB_GRAPH_PREFIX);
	gb_put_url_path(out, address->revision);
	gb_buf_putc(out, '/');
	gb_put_url_path(out, address->path);
	put_value(out, &separator, "class", address->class_name);
	put_value(out, &separator, "kind", address->kind);
	put_number(out, &separator, "depth", address->depth);
	put_number(out, &separator, "nodes", address->nodes);
	put_value(out, &separator, "from", address->from);
	put_value(out, &separator, "to", address->to);
	put_value(out, &separator, "step", address->step);
	if (address->from != NULL)
		gb_buf_puts(out, "#includes");
}

void gb_html_graph_link(const gb_writer *writer, const gb_graph_address *address,
                        const char *attributes, const char *label)
{
	gb_buf url = {0};

	gb_put_graph_address(&url, address);
	gb_buf_printf(writer->out, "<a%s", attributes);
	gb_html(writer, " href=\"%s\">%s</a>", gb_buf_text(&url), label);
	writer->out->failed |= url.failed;
	gb_buf_release(&url);
}

gb_graph_address gb_graph_address_of(const gb_graph_address *here, gb_query_kind kind,
                                     const char *name, const char *file)
{
	gb_graph_address there = {
	    .revision = here->revision, .path = name, .depth = here->depth, .nodes = GB_NONE};

	if (gb_query_is_of_classes(kind)) {
		there.path = file != NULL ? file : "";
		there.class_name = name;
		there.kind = gb_query_kind_name(kind);
	} else if (kind == GB_QUERY_DIRECTORIES) {
		there.path = strcmp(name, GB_ROOT_DIRECTORY) == 0 ? "" : name;
		there.depth = GB_NONE;
	} else if (kind == GB_QUERY_INCLUDED_BY) {
		there.kind = gb_query_kind_name(kind);
	}
	return there;
}
