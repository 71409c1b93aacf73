#include "commands/graph/regenerate_output.h"

#include "output/json.h"
#include "util/text.h"

void gb_write_regeneration(const gb_writer *writer, const gb_regeneration *result,
                           const char *folder)
{
	const size_t includes = result->written[GB_DOXYGEN_INCLUDES];
	const size_t included_by = result->written[GB_DOXYGEN_INCLUDED_BY];
	const size_t directories = result->written[GB_DOXYGEN_DIRECTORY];
	const size_t total = includes + included_by + directories;

	gb_write_line(writer, GB_STYLE_PLAIN,
	              "Wrote %s graph%s to %s, as Doxygen %s would: %s include, %s included-by, "
	              "%s directory",
	              gb_format_count(total).text, gb_plural(total), folder,
	              gb_doxygen_version_format(result->version).text, gb_format_count(includes).text,
	              gb_format_count(included_by).text, gb_format_count(directories).text);
	if (result->switched_off > 0)
		gb_write_line(writer, GB_STYLE_NOTICE,
		              "Left out %s that the Doxyfile switches off; --kind writes a kind anyway",
		              gb_format_count(result->switched_off).text);
	if (result->too_big > 0)
		gb_write_line(writer, GB_STYLE_NOTICE,
		              "Left out %s whose file alone has more neighbours than fit; see --max-nodes",
		              gb_format_count(result->too_big).text);
}

int gb_write_regeneration_json(const gb_writer *writer, const gb_regeneration *result,
                               gb_error *err)
{
	static const gb_doxygen_graph_kind kinds[] = {GB_DOXYGEN_INCLUDES, GB_DOXYGEN_INCLUDED_BY,
	                                              GB_DOXYGEN_DIRECTORY};
	gb_json json;
	json_t *written;

	gb_json_start(&json, writer);
	gb_json_set(&json, json.root, "doxygen_version",
	            gb_json_text(gb_doxygen_version_format(result->version).text));
	written = gb_json_set(&json, json.root, "written", json_object());
	for (size_t i = 0; i < GB_COUNT_OF(kinds); i++)
		gb_json_set(&json, written, gb_doxygen_graph_kind_name(kinds[i]),
		            gb_json_count(result->written[kinds[i]]));
	gb_json_set(&json, json.root, "switched_off", gb_json_count(result->switched_off));
	gb_json_set(&json, json.root, "too_big", gb_json_count(result->too_big));
	return gb_json_finish(&json, err);
}
