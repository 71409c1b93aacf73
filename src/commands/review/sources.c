/* What the sources of two documentation commits add to their graphs. They are never required. */
#include "cause/generated_from.h"
#include "commands/review/internal.h"
#include "session/doxygen_setup.h"

enum {
	DEFAULT_NODE_LIMIT = 50
};

int gb_review_find_sources(gb_site_review *self)
{
	for (gb_side side = GB_OLD; side <= GB_NEW && !self->has_sought_sources; side++) {
		gb_error ignored = {0};

		if (gb_site_count(self->sites[GB_OLD]) > 0 &&
		    gb_generated_from(&self->sources[side], self->repo, self->commits[side], &ignored) ==
		        GB_ENOMEM)
			return GB_ENOMEM;
	}
	self->has_sought_sources = true;
	return self->sources[GB_OLD] != NULL && self->sources[GB_NEW] != NULL;
}

/* Leaves *out alone if there is no Doxyfile, or it limits the depth too. */
static int read_node_limit(uint32_t *out, const gb_site_review *self, gb_side side)
{
	gb_doxygen_setup setup = {0};
	gb_doxygen_request request = {0};
	gb_error ignored = {0};
	int rc;

	GB_STEP(gb_doxygen_setup_start(&setup, self->repo, self->sources[side], &ignored));
	GB_STEP(gb_doxygen_setup_find(&request.doxyfile, &setup, gb_site_folder(self->sites[side]),
	                              &ignored));
	if (request.doxyfile == NULL)
		goto done;
	GB_STEP(gb_doxygen_setup_read(&setup, &request, &ignored));
	if (setup.settings.max_depth == 0)
		*out = setup.settings.max_nodes;
done:
	gb_doxygen_setup_release(&setup);
	return rc == GB_ENOMEM ? rc : GB_OK;
}

static bool has_truncated_graph(const gb_site_facts *site)
{
	for (size_t i = 0; i < site->graphs.count; i++)
		if (gb_doxygen_graph_is_truncated(site->graphs.items[i]))
			return true;
	return false;
}

int gb_facts_raise_limit(gb_site_review *self, gb_facts *facts)
{
	int known;

	if (facts->family == GB_FAMILY_DIRECTORIES || facts->least_limit >= DEFAULT_NODE_LIMIT ||
	    has_truncated_graph(&facts->sides[GB_OLD]) || has_truncated_graph(&facts->sides[GB_NEW]))
		return GB_OK;
	GB_TRY(known = gb_review_find_sources(self));
	for (gb_side side = GB_OLD; known && side <= GB_NEW; side++)
		if (self->node_limits[side] == 0)
			GB_TRY(read_node_limit(&self->node_limits[side], self, side));
	facts->least_limit =
	    GB_MAX(facts->least_limit, GB_MIN(self->node_limits[GB_OLD], self->node_limits[GB_NEW]));
	return GB_OK;
}
