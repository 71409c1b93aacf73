/* Tells graphs from other files of the same extensions, and hands each to its format's parser. */
#include "doxygen/graph_file.h"

#include "doxygen/annotation.h"
#include "doxygen/read/formats.h"
#include "git/unknown.h"
#include "util/path.h"
#include "util/text.h"

#include <ctype.h>
#include <strings.h>

bool gb_graph_file_format_of(gb_graph_file_format *out, const char *path)
{
	static const struct {
		const char *extension;
		gb_graph_file_format format;
	} formats[] = {{"svg", GB_GRAPH_FILE_SVG},
	               {"map", GB_GRAPH_FILE_MAP},
	               {"cmapx", GB_GRAPH_FILE_MAP},
	               {"dot", GB_GRAPH_FILE_DOT},
	               {"gv", GB_GRAPH_FILE_DOT}};
	const char *extension = gb_path_extension(path);

	for (size_t i = 0; i < GB_COUNT_OF(formats); i++) {
		if ((*extension | ' ') == *formats[i].extension &&
		    strcasecmp(extension, formats[i].extension) == 0) {
			*out = formats[i].format;
			return true;
		}
	}
	return false;
}

static bool starts(gb_slice text, const char *part)
{
	return gb_span_starts_with(text.bytes, text.bytes + text.size, part);
}

static const char *name_of_foreign_map(gb_slice text)
{
	static const char *const linker_marks[] = {"Linker script and memory map",
	                                           "Memory Configuration",
	                                           "Archive member included",
	                                           "Discarded input sections",
	                                           "Publics by Value",
	                                           "Preferred load address",
	                                           "# Object files:",
	                                           "Image Symbol Table",
	                                           "LMA     Size Align Out",
	                                           ".text"};

	if (starts(text, ")]}") || (starts(text, "{") && (gb_slice_has(text, "\"mappings\"") ||
	                                                  gb_slice_has(text, "\"sources\""))))
		return "a source map, not an image map";
	for (size_t i = 0; i < GB_COUNT_OF(linker_marks); i++)
		if (gb_slice_has(text, linker_marks[i]))
			return "a linker map, not an image map";
	if (gb_slice_has(text, "global:") || gb_slice_has(text, "local:"))
		return "a linker version script, not an image map";
	return "not an image map";
}

/* Rejects what its first bytes show to be no graph. */
static int sniff(gb_graph_file *file, gb_slice text)
{
	while (text.size > 0 && isspace((unsigned char)text.bytes[0]))
		text = (gb_slice){text.bytes + 1, text.size - 1};
	if (text.size == 0)
		return gb_graph_file_reject(file, GB_GRAPH_FILE_BROKEN, "an empty file");
	if (starts(text, "version https://git-lfs") || starts(text, "version https://hawser"))
		return gb_graph_file_reject(file, GB_GRAPH_FILE_BROKEN, "a Git LFS pointer");
	if (starts(text, GB_UNKNOWN_CONVERTED))
		return gb_graph_file_reject(file, GB_GRAPH_FILE_BROKEN, GB_UNKNOWN_CONVERTED_REASON);
	if (starts(text, GB_UNKNOWN_UNREADABLE))
		return gb_graph_file_reject(file, GB_GRAPH_FILE_BROKEN, GB_UNKNOWN_UNREADABLE_REASON);
	if (gb_looks_binary(text.bytes, text.size))
		return gb_graph_file_reject(file, GB_GRAPH_FILE_FOREIGN, "a binary file");
	if ((starts(text, "<<<<<<< ") || gb_slice_has(text, "\n<<<<<<< ")) &&
	    gb_slice_has(text, "\n>>>>>>>"))
		return gb_graph_file_reject(file, GB_GRAPH_FILE_BROKEN,
		                            "ill-formed: it has merge-conflict markers");
	if (file->format == GB_GRAPH_FILE_DOT || text.bytes[0] == '<')
		return GB_OK;
	return gb_graph_file_reject(file, GB_GRAPH_FILE_FOREIGN, "%s",
	                            file->format == GB_GRAPH_FILE_MAP ? name_of_foreign_map(text)
	                                                              : "not an SVG");
}

static int parse(gb_graph_file *file, gb_slice text)
{
	GB_TRY(sniff(file, text));
	if (file->state != GB_GRAPH_FILE_READ)
		return GB_OK;
	if (file->format == GB_GRAPH_FILE_DOT)
		return gb_read_dot(file, text);
	return file->format == GB_GRAPH_FILE_SVG ? gb_read_svg(file, text) : gb_read_map(file, text);
}

static int read_file(gb_graph_file **out, gb_graph_file_format format, bool has_outlines,
                     const char *bytes, size_t size)
{
	gb_graph_file *file = calloc(1, sizeof *file);
	gb_buf storage = {0};
	gb_buf plain = {0};
	int rc;

	GB_STEP(GB_ALLOCATED(file));
	*file = (gb_graph_file){.format = format,
	                        .title = "",
	                        .graphviz = "",
	                        .has_outlines = has_outlines,
	                        .transform = ""};
	if (size > GB_MAX_GRAPH_FILE_SIZE) {
		GB_STEP(gb_graph_file_reject(file, GB_GRAPH_FILE_BROKEN, "past the limit of %d MiB",
		                             GB_MAX_GRAPH_FILE_SIZE >> 20));
	} else {
		GB_STEP(gb_text_decode(&bytes, &size, &storage));
		if (format != GB_GRAPH_FILE_DOT && !has_outlines)
			GB_STEP(gb_annotation_strip(&bytes, &size, &plain));
		GB_STEP(parse(file, (gb_slice){bytes, size}));
	}
	if (file->state != GB_GRAPH_FILE_READ)
		GB_RELEASE(&file->shapes);
done:
	gb_buf_release(&storage);
	gb_buf_release(&plain);
	if (rc < 0)
		gb_graph_file_free(file);
	*out = rc < 0 ? NULL : file;
	return rc;
}

int gb_graph_file_read(gb_graph_file **out, gb_graph_file_format format, const char *bytes,
                       size_t size)
{
	return read_file(out, format, false, bytes, size);
}

int gb_graph_file_read_outlines(gb_graph_file **out, gb_graph_file_format format, const char *bytes,
                                size_t size)
{
	return read_file(out, format, true, bytes, size);
}

void gb_graph_file_free(gb_graph_file *file)
{
	if (file == NULL)
		return;
	GB_RELEASE(&file->shapes);
	gb_arena_release(&file->strings);
	free(file);
}
