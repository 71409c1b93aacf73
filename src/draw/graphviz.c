#include "draw/graphviz.h"

#include <gvc.h>
#include <string.h>

enum {
	MOST_LEAKED_GRAPHS = 200
};

#ifdef GB_GRAPHVIZ_SIZE_T
typedef size_t image_size;
#else
typedef unsigned image_size;
#endif

/* One context serves the process, because each new one leaks. Graphviz's callback has no context.
 */
static GVC_t *context;
static Agraph_t *graph;
static unsigned leaked_graphs;
static gb_buf messages;

static int collect(char *message) /* NOLINT(readability-non-const-parameter): Graphviz's type */
{
	gb_buf_puts(&messages, message);
	return 0;
}

static int fail(gb_error *err)
{
	const char *all = gb_buf_text(&messages);
	const char *error = strstr(all, "Error: ");
	const char *text = error != NULL ? error + strlen("Error: ") : all;

	return GB_FAIL(err, GB_EDRAW, "Graphviz failed: %.*s", (int)strcspn(text, "\n"), text);
}

static int render(gb_buf *image, gb_image_format format, gb_error *err)
{
	static const char *const names[] = {
	    [GB_IMAGE_SVG] = "svg", [GB_IMAGE_MAP] = "cmapx", [GB_IMAGE_PNG] = "png"};
	image_size size = 0;
	char *data = NULL;

	if (gvRenderData(context, graph, names[format], &data, &size) != 0 || size == 0)
		return fail(err);
	gb_buf_add(image, data, size);
	gvFreeRenderData(data);
	return gb_buf_status(image);
}

int gb_graphviz_render(gb_buf images[GB_IMAGE_FORMAT_COUNT], const char *dot, unsigned formats,
                       gb_error *err)
{
	int rc = GB_OK;

	agseterrf(collect);
	if (context == NULL)
		GB_TRY(GB_ALLOCATED(context = gvContext()));
	gb_buf_truncate(&messages, 0);
	agreseterrors();
	graph = agmemread(dot);
	if (graph == NULL)
		return fail(err);
	if (gvLayout(context, graph, "dot") != 0)
		rc = fail(err);
	for (unsigned format = 0; format < GB_IMAGE_FORMAT_COUNT && rc == GB_OK; format++) {
		if ((formats & GB_IMAGE_BIT(format)) != 0)
			rc = render(&images[format], (gb_image_format)format, err);
	}
	/* A lost edge or a bad label is reported, and the calls still succeed. */
	if (rc == GB_OK && agerrors() >= AGERR)
		rc = fail(err);
	return rc;
}

bool gb_graphviz_tidy(void)
{
	/* Graphviz 2.43 frees some edges between clusters twice. */
	if (agfstsubg(graph) != NULL)
		return ++leaked_graphs < MOST_LEAKED_GRAPHS;
	gvFreeLayout(context, graph);
	agclose(graph);
	return true;
}
