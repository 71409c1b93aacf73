/* Labels, and pictures through the real Graphviz. */
#include "support/harness.h"

#include "draw/age.h"
#include "draw/dot.h"
#include "draw/render.h"
#include "util/escape.h"
#include "util/file.h"

#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <string.h>

static void assert_wrapped(const char *text, const char *expected)
{
	gb_buf out = {0};

	gb_label_wrap(&out, text, GB_DEFAULT_WRAP_WIDTH);
	assert_string_equal(gb_buf_text(&out), expected);
	gb_buf_release(&out);
}

static void labels_wrap_where_doxygen_wraps_them(void **state)
{
	(void)state;
	assert_wrapped("src/backends/cl/ClBackend.cpp", "src/backends/cl/ClBackend.cpp");
	assert_wrapped("src/backends/cl/ClLayerSupport.cpp", "src/backends/cl/ClLayerSupport.cpp");
	assert_wrapped("src/backends/cl/workloads/ClSubtractionWorkload.hpp",
	               "src/backends/cl/workloads\n/ClSubtractionWorkload.hpp");
	assert_wrapped("CompressedAdjacencyMatrix-Storage.hpp",
	               "CompressedAdjacencyMatrix\n-Storage.hpp");
	assert_wrapped("a\nb\033", "a\\x0ab\\x1b");
}

static xmlDocPtr parse(const gb_buf *image)
{
	xmlDocPtr document =
	    xmlReadMemory(image->data, (int)image->size, "image", NULL, XML_PARSE_NONET);

	if (document == NULL)
		fail_msg("ill-formed:\n%s", gb_buf_text(image));
	return document;
}

/* The text of all that the path selects, joined. */
static void assert_selects(const gb_buf *image, const char *path, const char *expected)
{
	xmlDocPtr document = parse(image);
	xmlXPathContextPtr context = xmlXPathNewContext(document);
	xmlXPathObjectPtr found = xmlXPathEvalExpression((const xmlChar *)path, context);
	gb_buf joined = {0};

	for (int i = 0; found->nodesetval != NULL && i < found->nodesetval->nodeNr; i++) {
		xmlChar *content = xmlNodeGetContent(found->nodesetval->nodeTab[i]);

		gb_buf_puts(&joined, (const char *)content);
		xmlFree(content);
	}
	assert_string_equal(gb_buf_text(&joined), expected);
	gb_buf_release(&joined);
	xmlXPathFreeObject(found);
	xmlXPathFreeContext(context);
	xmlFreeDoc(document);
}

static void add_box(gb_layout_input *picture, const char *label, gb_anchor anchor)
{
	uint32_t index;

	assert_int_equal(
	    gb_layout_add_node(&index, picture, (gb_layout_node){.label = label, .anchor = anchor}),
	    GB_OK);
}

static void random_text(gb_buf *out, uint64_t *seed)
{
	static const char *const pieces[] = {"\\",
	                                     "\\N",
	                                     "\\l",
	                                     "\\n",
	                                     "\"",
	                                     "'",
	                                     "<b>",
	                                     "</text>",
	                                     "&",
	                                     "&amp;",
	                                     "&foo;",
	                                     "&#1;",
	                                     "|",
	                                     "{",
	                                     "}",
	                                     "--",
	                                     "]]>",
	                                     "\001",
	                                     "\n",
	                                     "\xFF",
	                                     "\xC3\xB6",
	                                     "Word",
	                                     "\342\201\2460.",
	                                     "a/b"};

	gb_buf_truncate(out, 0);
	for (uint32_t count = 1 + test_random(seed, 8); count > 0; count--)
		gb_buf_puts(out, pieces[test_random(seed, GB_COUNT_OF(pieces))]);
}

typedef struct expectation {
	gb_strings texts;
	gb_arena arena;
} expectation;

static int check_text(void *context, const gb_rendering *rendering, gb_error *err)
{
	const char *text = ((expectation *)context)->texts.items[rendering->index];
	const gb_buf *svg = &rendering->images[GB_IMAGE_SVG];
	const gb_buf *map = &rendering->images[GB_IMAGE_MAP];

	(void)err;
	if (rendering->failure != NULL)
		fail_msg("%s: %s", text, rendering->failure);
	assert_selects(svg, "//*[@class='node']//*[local-name()='text']", text);
	assert_selects(svg, "//*[@class='graph']/*[local-name()='title']", text);
	assert_selects(svg, "//@*[local-name()='href']", text);
	assert_selects(map, "/map/@id", text);
	assert_selects(map, "//area/@href", text);
	if (strstr(text, "\\x0a") == NULL)
		assert_selects(map, "//area/@title", text);
	return GB_OK;
}

static void any_text_stays_text(void **state)
{
	expectation expected = {0};
	const gb_renderer_options options = {.jobs = 2, .deliver = check_text, .context = &expected};
	gb_buf text = {0};
	gb_buf shown = {0};
	gb_renderer *renderer;
	uint64_t seed = 1;
	gb_error err;

	(void)state;
	assert_ok(gb_renderer_new(&renderer, &options), &err);
	for (int i = 0; i < 300; i++) {
		gb_layout_input picture = {.look = i % 2 == 0 ? GB_LOOK_CLASSIC : GB_LOOK_1_9_8};

		random_text(&text, &seed);
		gb_buf_truncate(&shown, 0);
		gb_put_terminal(&shown, text.data);
		assert_ok(GB_PUSH(&expected.texts, gb_arena_strdup(&expected.arena, shown.data)), &err);
		picture.title = text.data;
		add_box(&picture, text.data, (gb_anchor){.url = text.data, .tooltip = text.data});
		assert_ok(GB_PUSH(&picture.legend, (gb_legend_entry){.text = text.data}), &err);
		assert_ok(gb_renderer_submit(renderer, &picture,
		                             GB_IMAGE_BIT(GB_IMAGE_SVG) | GB_IMAGE_BIT(GB_IMAGE_MAP), "",
		                             &err),
		          &err);
		gb_layout_release(&picture);
	}
	assert_ok(gb_renderer_finish(renderer, &err), &err);
	gb_renderer_free(renderer);
	GB_RELEASE(&expected.texts);
	gb_arena_release(&expected.arena);
	gb_buf_release(&text);
	gb_buf_release(&shown);
}

static void dot_text_gives_well_formed_images_with_the_dot_program(void **state)
{
	gb_layout_input picture = {.title = "a&foo;\\"};
	gb_buf text = {0};
	gb_buf out = {0};
	uint64_t seed = 2;
	gb_error err;

	(void)state;
	for (int i = 0; i < 100; i++) {
		const char *copy;

		random_text(&text, &seed);
		copy = gb_arena_strdup(&picture.strings, text.data);
		add_box(&picture, copy, (gb_anchor){.tooltip = copy});
	}
	assert_ok(gb_layout_write_dot(&out, &picture, NULL), &err);
	test_write_file("in.dot", out.data, out.size);
	test_run(NULL, "dot -Tsvg -o out.svg -Tcmapx -o out.map in.dot");
	assert_ok(gb_file_read(&out, "out.svg", &err), &err);
	assert_selects(&out, "(//*[@class='node'])[100]/@id", "node100");
	assert_ok(gb_file_read(&out, "out.map", &err), &err);
	assert_selects(&out, "//area[100]/@id", "node100");
	gb_layout_release(&picture);
	gb_buf_release(&text);
	gb_buf_release(&out);
}

static void links_differ_between_svg_and_map(void **state)
{
	gb_layout_input picture = {0};
	gb_buf svg = {0};
	gb_buf map = {0};
	gb_error err;

	(void)state;
	add_box(&picture, "a", (gb_anchor){.url = "a.html", .doxygen_page = true});
	add_box(&picture, "b", (gb_anchor){.url = "b.html", .map_only = true});
	assert_ok(gb_layout_render(&svg, &picture, GB_IMAGE_SVG, 0, &err), &err);
	assert_ok(gb_layout_render(&map, &picture, GB_IMAGE_MAP, 0, &err), &err);
	assert_selects(&svg, "//@*[local-name()='href']", "a.html");
	assert_selects(&svg, "//*[@id='a_node1']//@target", "_top");
	assert_selects(&map, "//@href", "$a.htmlb.html");
	gb_layout_release(&picture);
	gb_buf_release(&svg);
	gb_buf_release(&map);
}

static void an_endless_label_is_shortened(void **state)
{
	gb_layout_input picture = {0};
	gb_buf label = {0};
	gb_buf svg = {0};
	gb_error err;

	(void)state;
	gb_buf_repeat(&label, 'w', 100000);
	add_box(&picture, label.data, (gb_anchor){0});
	assert_ok(gb_layout_render(&svg, &picture, GB_IMAGE_SVG, 0, &err), &err);
	assert_non_null(strstr(svg.data, "www...</text>"));
	gb_layout_release(&picture);
	gb_buf_release(&label);
	gb_buf_release(&svg);
}

static void age_bands_share_the_days(void **state)
{
	enum {
		DAY = 86400
	};
	gb_date dates[20];
	gb_age_scale scale;

	(void)state;
	for (int64_t i = 0; i < 20; i++)
		dates[i] = (gb_date){.seconds = (19 - i) / 2 * DAY + i};
	gb_age_scale_make(&scale, dates, 20);
	assert_int_equal(scale.count, 5);
	assert_string_equal(scale.bands[0].text, "1970-01-01 to 1970-01-02");
	assert_string_equal(scale.bands[4].text, "1970-01-09 to 1970-01-10");
	assert_string_equal(gb_age_color(&scale, (gb_date){2 * DAY - 1, 0}), scale.bands[0].color);
	assert_string_equal(gb_age_color(&scale, (gb_date){2 * DAY - 1, 60}), scale.bands[1].color);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    cmocka_unit_test(labels_wrap_where_doxygen_wraps_them),
	    cmocka_unit_test(any_text_stays_text),
	    scratch_test(dot_text_gives_well_formed_images_with_the_dot_program),
	    cmocka_unit_test(links_differ_between_svg_and_map),
	    cmocka_unit_test(an_endless_label_is_shortened),
	    cmocka_unit_test(age_bands_share_the_days)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
