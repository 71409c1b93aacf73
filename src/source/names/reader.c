#include "source/names/internal.h"

#include "source/preprocess/obstacle.h"
#include "util/text.h"

enum {
	LARGEST_FILE = 16 << 20 /* larger ones are generated data, whose tokens would fill the memory */
};

int gb_name_reader_new(gb_name_reader **out, gb_names_depth depth)
{
	GB_TRY(GB_ALLOCATED(*out = gb_calloc(1, sizeof **out)));
	(*out)->depth = depth;
	return gb_keywords_fill(*out);
}

void gb_name_reader_free(gb_name_reader *reader)
{
	if (reader == NULL)
		return;
	gb_id_map_release(&reader->keywords);
	gb_table_release(&reader->texts);
	gb_scanner_release(&reader->scanner);
	gb_evaluator_release(&reader->evaluator);
	gb_buf_release(&reader->decoded);
	gb_buf_release(&reader->text);
	GB_RELEASE(&reader->tokens);
	GB_RELEASE(&reader->code);
	GB_RELEASE(&reader->open_brackets);
	GB_RELEASE(&reader->open_branches);
	GB_RELEASE(&reader->scopes);
	GB_RELEASE(&reader->macros);
	GB_RELEASE(&reader->declarations);
	GB_RELEASE(&reader->mentions);
	GB_RELEASE(&reader->branches);
	free(reader);
}

static void clear(gb_name_reader *reader)
{
	reader->tokens.count = reader->code.count = reader->open_branches.count = 0;
	reader->scopes.count = reader->macros.count = reader->placed_macros = 0;
	reader->declarations.count = reader->mentions.count = reader->branches.count = 0;
	reader->is_partial = reader->needs_bodies = false;
}

static int read_declarations(gb_name_reader *reader, const char *bytes, size_t size,
                             const gb_scan *scan, bool passes_bodies)
{
	bool is_balanced;

	clear(reader);
	reader->passes_bodies = passes_bodies;
	GB_TRY(gb_read_tokens(reader, bytes, size, scan));
	GB_TRY(gb_pair_brackets(&is_balanced, &reader->code, &reader->open_brackets, false));
	if (!is_balanced) {
		reader->is_partial = true;
		reader->needs_bodies = passes_bodies;
		for (size_t i = 0; i < reader->tokens.count; i++)
			reader->tokens.items[i].flags |= GB_MENTION_UNREAD;
		GB_TRY(gb_pair_brackets(&is_balanced, &reader->code, &reader->open_brackets, true));
	}
	return gb_read_scopes(reader);
}

/* Text without conditions has no include guard, and needs no scan. Most units are such. */
static bool is_plain_text(const char *bytes, size_t size)
{
	const char *end = bytes + size;

	if (gb_obstacle_of(bytes, size) != GB_OBSTACLE_NONE || gb_looks_binary(bytes, size))
		return false;
	for (const char *at = bytes; (at = memchr(at, '#', (size_t)(end - at))) != NULL; at++)
		if (!gb_span_starts_with(at, end, "#include") && !gb_span_starts_with(at, end, "#define"))
			return false;
	return true;
}

int gb_names_read(gb_names *out, gb_name_reader *reader, const char *bytes, size_t size)
{
	static const gb_scan no_directives;
	const gb_scan *scan = &no_directives;
	const char *const raw = bytes;
	const size_t raw_size = size;
	gb_error ignored;
	int rc = GB_OK;

	*out = (gb_names){.is_partial = true};
	if (size > LARGEST_FILE)
		return GB_OK;
	GB_TRY(gb_text_decode(&bytes, &size, &reader->decoded));
	/* The scanner knows the include guards, and what is no source text. */
	if (!is_plain_text(bytes, size))
		rc = gb_scan_bytes(&scan, &reader->scanner, raw, raw_size,
		                   (gb_scan_options){.everything = true, .plain_c = true}, &ignored);
	if (rc < 0 || scan->obstacle != GB_OBSTACLE_NONE)
		return rc == GB_ENOMEM ? rc : GB_OK;
	GB_TRY(read_declarations(reader, bytes, size, scan, reader->depth == GB_NAMES_OF_TYPES));
	if (reader->needs_bodies)
		GB_TRY(read_declarations(reader, bytes, size, scan, false));
	GB_TRY(gb_read_mentions(reader));
	*out = (gb_names){.declarations = reader->declarations.items,
	                  .mentions = reader->mentions.items,
	                  .branches = reader->branches.items,
	                  .declaration_count = (uint32_t)reader->declarations.count,
	                  .mention_count = (uint32_t)reader->mentions.count,
	                  .branch_count = (uint32_t)reader->branches.count,
	                  .is_partial = reader->is_partial};
	return reader->failed ? GB_ENOMEM : GB_OK;
}

static const void *copy_list(gb_arena *arena, const void *items, size_t count, size_t item_size)
{
	return gb_arena_copy(arena, count > 0 ? items : "", count * item_size);
}

int gb_names_copy(const gb_names **out, gb_arena *arena, gb_names names)
{
	GB_TRY(GB_ALLOCATED(names.declarations =
	                        copy_list(arena, names.declarations, names.declaration_count,
	                                  sizeof *names.declarations)));
	GB_TRY(GB_ALLOCATED(names.mentions = copy_list(arena, names.mentions, names.mention_count,
	                                               sizeof *names.mentions)));
	GB_TRY(GB_ALLOCATED(names.branches = copy_list(arena, names.branches, names.branch_count,
	                                               sizeof *names.branches)));
	return GB_ALLOCATED(*out = gb_arena_copy(arena, &names, sizeof names));
}
