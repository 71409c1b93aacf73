/* /+review/REV: what that commit changed in the committed documentation. */
#include "commands/review/output.h"
#include "serve/routes/blaming.h"
#include "util/text.h"

enum {
	MOST_PICTURES = 40, /* the others follow as the reader comes to them */
	/* With more, so do the site's pages, which then take several times as long as its graphs. */
	MOST_GRAPHS_WITH_PAGES = 300
};

static int write_page(gb_route_call *call, const gb_route_place *place, gb_commit *parent,
                      const gb_review *review, gb_error *err)
{
	const gb_oid_text after = gb_oid_short(&place->commit->id);
	const gb_oid_text before =
	    parent != NULL ? gb_oid_short(&parent->id) : (gb_oid_text){"nothing"};
	const gb_review_input inputs[2] = {{.commit = parent}, {.commit = place->commit}};
	gb_page_review pages = {0};
	gb_review_page page = {.view = {.before = before.text, .after = after.text, .all = true},
	                       .most_pictures = MOST_PICTURES,
	                       .links_the_rest = true};
	const char *first = gb_request_value(call->request, "pictures");
	uint64_t number = 0;
	int rc;

	if (first != NULL && (!gb_parse_count(&number, first) || number > UINT32_MAX))
		return GB_FAIL(err, GB_EINVALID, "'pictures' must be a count, such as 40");
	page.first_picture = (size_t)number;
	GB_STEP(GB_ALLOCATED(page.page.trail = gb_route_trail(call, place)));
	if ((review->graphs.count <= MOST_GRAPHS_WITH_PAGES && first == NULL) ||
	    gb_request_value(call->request, "pages") != NULL) {
		GB_STEP(gb_page_review_run(&pages, call->session->repo, &call->session->runtime, inputs,
		                           &(const gb_pathspec){0}, err));
		page.view.pages = &pages;
	}
	rc = gb_write_review_html(&call->writer, review, &page, err);
done:
	gb_page_review_release(&pages);
	return rc;
}

static int answer(gb_route_call *call, gb_error *err)
{
	gb_repo *repo = call->session->repo;
	gb_site_cache *cache = NULL;
	gb_cause_finder *finder;
	gb_review *review = NULL;
	gb_route_place place;
	gb_commit *parent;
	int rc;

	GB_TRY(gb_route_locate(&place, call, err));
	if (place.path[0] != '\0')
		return GB_FAIL(err, GB_ENOTFOUND, "a review is of a whole commit; leave out '%s'",
		               place.path);
	if (place.commit->boundary)
		return GB_FAIL(
		    err, GB_ENOTFOUND,
		    "the parent of %s is cut off in this shallow clone; run 'git fetch --deepen=1'",
		    place.revision);
	if (call->pool == GB_POOL_QUICK)
		return gb_route_pass(call, GB_POOL_BLAME);
	GB_STEP(gb_commit_parent(&parent, place.commit, 0, repo, err));
	GB_STEP(gb_site_cache_new(&cache, repo, &call->session->runtime));
	GB_STEP(gb_route_cause_finder(&finder, call));
	GB_STEP(gb_review_commit(&review, cache, finder, place.commit, NULL, err));
	rc = write_page(call, &place, parent, review, err);
done:
	gb_review_free(review);
	gb_site_cache_free(cache);
	return rc;
}

const gb_web_route gb_review_route = {.prefix = "/+review/", .answer = answer};
