/* Where shapes stand in their files, what they mean, and finding a graph in another site. */
#include "doxygen/site.h"

#include "support/harness.h"

static const gb_runtime runtime = {.jobs = 2};

static gb_graph_file *read_text(gb_graph_file_format format, const char *text)
{
	gb_graph_file *drawing;

	assert_int_equal(gb_graph_file_read(&drawing, format, text, strlen(text)), GB_OK);
	assert_null(drawing->problem);
	return drawing;
}

static void assert_range(const char *expected, const char *text, uint32_t start, uint32_t end)
{
	assert_int_equal(end - start, strlen(expected));
	assert_memory_equal(text + start, expected, end - start);
}

static void places_pass_over_what_only_looks_like_a_tag(void **state)
{
	static const char svg[] = "<!DOCTYPE svg [<!-- <g> --><!ELEMENT g ANY>]>\n"
	                          "<svg><script><![CDATA[ <g class=\"node\"> ]]></script><?pi <g> ?>\n"
	                          "<!-- a -->\n"
	                          "<g class=\"node\"\n"
	                          "   x='/>'><title>a</title><a href=\"x?a&amp;b\"/>\n"
	                          "</g ></svg>";
	gb_graph_file *drawing = read_text(GB_GRAPH_FILE_SVG, svg);
	const gb_place place = drawing->shapes.items[0].place;

	(void)state;
	assert_int_equal(drawing->shapes.count, 1);
	assert_string_equal(drawing->shapes.items[0].href, "x?a&b");
	assert_int_equal(place.first_line, 3);
	assert_int_equal(place.last_line, 6);
	assert_range("<g class=\"node\"\n   x='/>'", svg, place.start, place.tag_end);
	assert_string_equal(svg + place.end, "</svg>");
	gb_graph_file_free(drawing);
}

static void lines_are_exact_in_a_long_file(void **state)
{
	gb_buf map = {0};
	gb_graph_file *drawing;

	(void)state;
	gb_buf_puts(&map, "<map id=\"a\">");
	gb_buf_repeat(&map, '\n', 300000);
	gb_buf_puts(&map, "<area id=\"node1\"/></map>");
	drawing = read_text(GB_GRAPH_FILE_MAP, map.data);
	assert_int_equal(drawing->shapes.items[0].place.first_line, 300001);
	gb_graph_file_free(drawing);
	gb_buf_release(&map);
}

static void a_dot_node_stands_where_it_is_declared(void **state)
{
	static const char dot[] =
	    "digraph {\n  a -> b\n    [style=dashed];\n  b [label=\"x\\ly\"];\n}\n";
	gb_graph_file *drawing = read_text(GB_GRAPH_FILE_DOT, dot);
	const gb_shape *shapes = drawing->shapes.items;

	(void)state;
	assert_int_equal(shapes[0].place.first_line, 0);
	assert_string_equal(shapes[1].label, "xy");
	assert_range("b [label=\"x\\ly\"];", dot, shapes[1].place.start, shapes[1].place.end);
	assert_int_equal(shapes[2].place.first_line, 2);
	assert_int_equal(shapes[2].place.last_line, 3);
	gb_graph_file_free(drawing);
}

static gb_site *open_sample(gb_site_cache *cache, const char *folder)
{
	gb_buf path = {0};
	gb_site *site;
	gb_error err;

	gb_buf_printf(&path, "%s/tests/data/doxygen/%s", getenv("GRAPHBLAME_SOURCE_DIR"), folder);
	assert_ok(gb_site_open_on_disk(&site, cache, path.data, &err), &err);
	gb_buf_release(&path);
	return site;
}

static const gb_doxygen_graph *diagram_of(gb_site *site, const char *stem)
{
	const gb_doxygen_graph *diagram;
	gb_error err;

	assert_int_not_equal(gb_site_find_stem(site, stem), GB_NONE);
	assert_ok(gb_site_graph(&diagram, site, gb_site_find_stem(site, stem), &err), &err);
	return diagram;
}

static void assert_map_lines(const char *expected, gb_site *site, const char *stem)
{
	const gb_graph *graph = diagram_of(site, stem)->graph;
	gb_shape_marks marks = {0};
	gb_buf text = {0};
	gb_error err;

	assert_ok(gb_site_marks(&marks, site, gb_site_find_stem(site, stem), GB_FILE_MAP, &err), &err);
	for (size_t i = 0; i < marks.count; i++) {
		const gb_shape_mark *mark = &marks.items[i];
		const gb_edge *edge = mark->edge != GB_NONE ? &graph->edges.items[mark->edge] : NULL;

		gb_buf_printf(&text, "%u ", mark->shape->place.first_line);
		if (edge != NULL)
			gb_buf_printf(&text, "%s>%s:%u, ", gb_graph_name(graph, edge->from),
			              gb_graph_name(graph, edge->to), edge->count);
		else
			gb_buf_printf(&text, "%s, ",
			              mark->node != GB_NONE ? gb_graph_name(graph, mark->node) : "-");
	}
	assert_string_equal(gb_buf_text(&text), expected);
	GB_RELEASE(&marks);
	gb_buf_release(&text);
}

static void siblings_supply_what_a_map_lacks(void **state)
{
	static const char app[] = "dir_d422163b96683743ed3963d4aac17747_dep";
	gb_site_cache *cache;
	gb_site *with_svg;
	gb_site *maps_only;

	(void)state;
	assert_int_equal(gb_site_cache_new(&cache, NULL, &runtime), GB_OK);
	with_svg = open_sample(cache, "1.9.1/v1");
	maps_only = open_sample(cache, "1.9.4-png/v1");
	assert_map_lines("2 app, 3 util, 4 app>util:2, 5 core, 6 app>core:3, 7 core>util:1, ", with_svg,
	                 app);
	assert_map_lines("2 util/log.h, 3 <cstdio>, ", with_svg, "log_8h__incl");
	assert_map_lines("2 app, 3 util, 4 app>util:2, 5 core, 6 app>core:3, ", maps_only, app);
	assert_false(diagram_of(maps_only, "main_8cpp__incl")->edges_known);
	gb_site_free(with_svg);
	gb_site_free(maps_only);
	gb_site_cache_free(cache);
}

static void a_graph_is_found_by_its_subject(void **state)
{
	gb_site_cache *cache;
	gb_site *before;
	gb_site *after;
	uint32_t found;
	gb_error err;

	(void)state;
	test_run(NULL, "cp -R \"$GRAPHBLAME_SOURCE_DIR/tests/data/doxygen/1.18.0/v2\" new && cd new && "
	               "for e in svg map; do mv inherit_graph_1.$e inherit_graph_7.$e; "
	               "mv inherit_graph_0.$e inherit_graph_1.$e; done");
	assert_int_equal(gb_site_cache_new(&cache, NULL, &runtime), GB_OK);
	before = open_sample(cache, "1.9.4/v1");
	assert_ok(gb_site_open_on_disk(&after, cache, "new", &err), &err);
	assert_ok(gb_site_counterpart(&found, after, diagram_of(before, "inherit_graph_1"), &err),
	          &err);
	assert_string_equal(gb_site_main_path(after, found), "new/inherit_graph_7.svg");
	assert_ok(gb_site_counterpart(&found, after, diagram_of(before, "log_8h__incl"), &err), &err);
	assert_int_equal(found, GB_NONE);
	gb_site_free(before);
	gb_site_free(after);
	gb_site_cache_free(cache);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    cmocka_unit_test(places_pass_over_what_only_looks_like_a_tag),
	    cmocka_unit_test(lines_are_exact_in_a_long_file),
	    cmocka_unit_test(a_dot_node_stands_where_it_is_declared),
	    cmocka_unit_test(siblings_supply_what_a_map_lacks),
	    scratch_test(a_graph_is_found_by_its_subject)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
