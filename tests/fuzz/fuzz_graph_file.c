/* Reads the input under the name of every format and kind, and checks the places it reports. */
#include "doxygen/annotation.h"
#include "doxygen/site.h"
#include "target.h"
#include "util/text.h"

static void require(bool condition)
{
	if (!condition)
		abort();
}

static void check_mark(const gb_shape_mark *mark, const gb_doxygen_graph *diagram, const char *text,
                       size_t size)
{
	const gb_place *place = &mark->shape->place;

	require(mark->node == GB_NONE || mark->node < gb_graph_size(diagram->graph));
	require(mark->edge == GB_NONE || mark->edge < diagram->graph->edges.count);
	require(place->first_line <= place->last_line && place->start <= place->end &&
	        place->end <= size);
	if (diagram->file->format == GB_GRAPH_FILE_DOT)
		return;
	require(place->start < place->tag_end && place->tag_end < place->end);
	require(text[place->start] == '<' && text[place->end - 1] == '>');
	require(text[place->tag_end] == '>' || text[place->tag_end] == '/');
}

static void check_marks(gb_site *site, const char *name, const gb_doxygen_graph *diagram,
                        const char *text, size_t size)
{
	gb_shape_marks marks = {0};
	gb_buf decoded = {0};
	gb_buf plain = {0};
	gb_file_role role;
	gb_error err;

	require(gb_site_find_path(&role, site, name) == 0);
	require(gb_site_marks(&marks, site, 0, role, &err) >= 0);
	require(gb_text_decode(&text, &size, &decoded) >= 0);
	if (role != GB_FILE_DOT)
		require(gb_annotation_strip(&text, &size, &plain) >= 0);
	for (size_t i = 0; i < marks.count; i++)
		check_mark(&marks.items[i], diagram, text, size);
	GB_RELEASE(&marks);
	gb_buf_release(&decoded);
	gb_buf_release(&plain);
}

static void check_outlines(gb_graph_file_format format, const char *text, size_t size)
{
	gb_graph_file *file;

	require(gb_graph_file_read_outlines(&file, format, text, size) >= 0);
	for (size_t i = 0; i < file->shapes.count; i++)
		require(file->shapes.items[i].outline != NULL);
	gb_graph_file_free(file);
}

/* Returns whether the input is of this format. */
static bool read_as(gb_site_cache *cache, const char *name, const char *text, size_t size)
{
	const gb_doxygen_graph *diagram;
	gb_site *site;
	gb_error err;
	bool is_read;

	require(gb_site_open_file(&site, cache, name, text, size, &err) >= 0);
	require(gb_site_graph(&diagram, site, 0, &err) >= 0);
	is_read = gb_doxygen_graph_is_read(diagram);
	require(is_read == (diagram->file->problem == NULL));
	require(is_read == (gb_doxygen_graph_pairing_score(diagram, diagram) > 0));
	for (uint32_t edge = 0; edge < diagram->graph->edges.count; edge++)
		require(gb_doxygen_graph_match_edge(diagram, diagram, edge) ==
		        &diagram->graph->edges.items[edge]);
	check_marks(site, name, diagram, text, size);
	gb_site_free(site);
	return is_read;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const extensions[] = {"svg", "map", "dot"};
	static const char *const stems[] = {"a00042",
	                                    "a_8h__incl",
	                                    "a_8h__dep__incl",
	                                    "dir_d422163b96683743ed3963d4aac17747_dep",
	                                    "classa_1_1_b__inherit__graph",
	                                    "classa_1_1_b__coll__graph",
	                                    "inherit_graph_1",
	                                    "classa_1_1_b_a0_icgraph"};
	const gb_runtime runtime = {.jobs = 1};
	gb_site_cache *cache;
	gb_buf name = {0};

	require(gb_site_cache_new(&cache, NULL, &runtime) >= 0);
	for (size_t i = 0; i < GB_COUNT_OF(extensions); i++) {
		for (size_t j = 0; j < GB_COUNT_OF(stems); j++) {
			gb_buf_truncate(&name, 0);
			gb_buf_printf(&name, "%s.%s", stems[j], extensions[i]);
			if (!read_as(cache, gb_buf_text(&name), size > 0 ? (const char *)data : "", size))
				break;
		}
	}
	check_outlines(GB_GRAPH_FILE_SVG, size > 0 ? (const char *)data : "", size);
	check_outlines(GB_GRAPH_FILE_MAP, size > 0 ? (const char *)data : "", size);
	gb_buf_release(&name);
	gb_site_cache_free(cache);
	return 0;
}
