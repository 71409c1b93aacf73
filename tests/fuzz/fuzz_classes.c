/* Any bytes give classes whose edges lead to classes that exist, and that go with their file. */
#include "target.h"

#include "source/classes/model.h"
#include "source/names/class_macros.h"
#include "source/names/reader.h"

static void update(gb_class_model *model, const gb_names *names)
{
	gb_ids changed = {0};

	if (gb_class_model_put(model, "a.h", names) < 0 || gb_class_model_update(&changed, model) < 0)
		abort();
	GB_RELEASE(&changed);
	for (uint32_t node = 0; node < gb_class_model_size(model); node++) {
		const gb_class known = gb_class_model_get(model, node);

		if (known.exists && names == NULL)
			abort();
		for (size_t i = 0; i < known.edge_count; i++)
			if (!gb_class_model_get(model, known.edges[i].to).exists)
				abort();
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const gb_source_options options;
	const char *bytes = size > 0 ? (const char *)data : "";
	gb_buf expanded = {0};
	gb_name_reader *reader;
	gb_class_model *model;
	gb_names names;

	if (gb_expand_class_macros(&expanded, bytes, size) < 0 ||
	    gb_name_reader_new(&reader, GB_NAMES_OF_TYPES) < 0 ||
	    gb_names_read(&names, reader, expanded.size > 0 ? expanded.data : bytes,
	                  expanded.size > 0 ? expanded.size : size) < 0 ||
	    gb_class_model_new(&model, &options) < 0)
		abort();
	update(model, &names);
	update(model, NULL);
	gb_class_model_free(model);
	gb_name_reader_free(reader);
	gb_buf_release(&expanded);
	return 0;
}
