#include "source/resolve.h"
#include "util/path.h"
#include "util/text.h"

static int normalize(gb_resolver *resolver, const char *spelling)
{
	gb_buf *text = &resolver->spelling;
	const char *rest;

	gb_buf_truncate(text, 0);
	gb_buf_puts(text, spelling);
	GB_TRY(gb_buf_status(text));
	gb_forward_slashes(text->data);
	rest = gb_buf_text(text);
	while (gb_starts_with(rest, "../") || gb_starts_with(rest, "./"))
		rest = strchr(rest, '/') + 1;
	if (!gb_path_join(&resolver->tail, "", 0, rest))
		gb_path_join(&resolver->tail, "", 0, gb_path_basename(rest));
	return gb_buf_status(&resolver->tail);
}

static int name_external(uint32_t *out, gb_resolver *resolver, const char *spelling)
{
	gb_buf *name = &resolver->path;

	gb_buf_truncate(name, 0);
	gb_buf_putc(name, '<');
	gb_buf_puts(name, spelling);
	gb_buf_putc(name, '>');
	GB_TRY(gb_buf_status(name));
	return gb_index_intern(out, resolver->index, name->data);
}

int gb_resolve(gb_resolution *out, gb_resolver *resolver, const gb_include *include)
{
	const bool doxygens = gb_source_options_are_doxygens(resolver->options);

	*out = (gb_resolution){.node = GB_NONE, .file = GB_NONE, .key = GB_NONE};
	GB_TRY(normalize(resolver, include->spelling));
	if (resolver->tail.size > 0 && resolver->spelling.data[0] != '/')
		GB_TRY((doxygens ? gb_resolve_like_doxygen : gb_resolve_like_compiler)(out, resolver,
		                                                                       include));
	if (out->node != GB_NONE)
		return GB_OK;
	return name_external(&out->node, resolver,
	                     doxygens ? include->spelling : gb_buf_text(&resolver->spelling));
}

static bool is_plain_search(const gb_search_path *search, uint32_t searched)
{
	return search != NULL && search->on_disk == NULL && search->standard == NULL &&
	       search->count >= searched;
}

bool gb_searches_agree(const gb_search_path *a, const gb_search_path *b, uint32_t searched)
{
	if (!is_plain_search(a, searched) || !is_plain_search(b, searched) ||
	    (searched > 0 && a->quote_count != b->quote_count))
		return a == b;
	for (uint32_t i = 0; i < searched; i++)
		if (a->directories[i] != b->directories[i])
			return false;
	return true;
}

void gb_resolver_release(gb_resolver *resolver)
{
	GB_RELEASE(&resolver->candidates);
	gb_namesakes_release(&resolver->namesakes);
	gb_table_release(&resolver->above_shelters);
	gb_table_release(&resolver->questions);
	GB_RELEASE(&resolver->answers);
	gb_buf_release(&resolver->spelling);
	gb_buf_release(&resolver->tail);
	gb_buf_release(&resolver->path);
}
