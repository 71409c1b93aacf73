#include "serve/routes/listed_refs.h"

#include "output/html.h"
#include "util/text.h"

int gb_listed_refs_read(gb_listed_refs *out, gb_repo *repo, gb_error *err)
{
	size_t kept = 0;

	*out = (gb_listed_refs){0};
	GB_TRY(gb_branches_list(&out->branches, repo, err));
	/* origin/HEAD is another name for one of the others. */
	for (size_t i = 0; i < out->branches.count; i++) {
		if (!gb_ends_with(out->branches.items[i].name, "/HEAD"))
			out->branches.items[kept++] = out->branches.items[i];
	}
	out->branches.count = kept;
	GB_TRY(gb_releases_list_all(&out->releases, repo, err));
	for (size_t i = 0; i < out->releases.list.count; i++)
		GB_TRY(GB_PUSH(&out->tags, out->releases.list.items[i].tag));
	return GB_OK;
}

void gb_listed_refs_release(gb_listed_refs *refs)
{
	GB_RELEASE(&refs->branches);
	GB_RELEASE(&refs->tags);
	gb_releases_release(&refs->releases);
}

void gb_write_ref_names(const gb_writer *writer, const gb_listed_refs *refs, const gb_tag *ref)
{
	gb_html(writer, "%s", ref->name);
	for (size_t i = 0; i < refs->releases.list.count; i++) {
		const gb_release *release = &refs->releases.list.items[i];

		/* The same text would be a branch's too. */
		if (release->tag.name != ref->name || release->alias_count == 0)
			continue;
		gb_html(writer, " <small class=\"faint\">also");
		for (size_t k = 0; k < release->alias_count; k++)
			gb_html(writer, "%s %s", k > 0 ? "," : "", release->aliases[k].name);
		gb_html(writer, "</small>");
	}
}
