/*
 * /+site/REV/PATH: a committed Doxygen site. A browser's window gets a frame of our own, which
 * holds the site in a sandbox (site_content.h) and asks route_site_cards.c for the blame of what is
 * pointed at. So no page or picture waits for history, and the site's scripts never see it.
 */
#include "assets.h"
#include "serve/routes/site_content.h"
#include "serve/routes/site_search.h"
#include "serve/routes/site_short_names.h"
#include "serve/routes/site_target.h"
#include "util/path.h"
#include "util/text.h"

static const gb_asset frame_assets[] = {
    {"site.css", gb_asset_site_css}, {"site_frame.js", gb_asset_site_frame_js}, {NULL, NULL}};

static void write_bar(gb_route_call *call, const gb_route_place *place, const char *site)
{
	const gb_oid_text id = gb_oid_hex(&place->commit->id);
	const char *address = gb_route_address(call, GB_SITE_PREFIX, place->revision, "");
	const char *page = gb_route_address(call, GB_SITE_PREFIX, place->revision, place->path);
	const char *folder = gb_site_folder_address(call, GB_SITE_PREFIX, place->revision, site);

	if (call->response->body.failed)
		return;
	gb_html(&call->writer,
	        "<div id=\"site-bar\" data-content=\"%s\" data-address=\"%s\" data-folder=\"%s\" "
	        "data-page=\"%s\" data-cards=\"%s\" data-revisions=\"%s\" data-commit=\"%s\">\n"
	        "<span id=\"invitation\" class=\"faint\" hidden>Point at a box or an arrow</span>\n"
	        "<nav id=\"switch\" aria-label=\"Revisions\"></nav>\n</div>\n",
	        gb_site_content_address(call, place->commit), address, folder + strlen(address),
	        page + strlen(address), gb_route_address(call, GB_SITE_CARDS_PREFIX, id.text, ""),
	        gb_route_address(call, GB_SITE_SWITCH_PREFIX, place->revision, site), id.text);
}

static void write_site(gb_route_call *call, const gb_route_place *place, const char *site)
{
	const gb_writer *writer = &call->writer;

	gb_html(writer, "<p id=\"refused\" class=\"note notice\" role=\"status\" hidden>A script of "
	                "this site tried "
	                "to open an address outside it, and was stopped.</p>\n");
	if (place->entry.kind == GB_ENTRY_FILE)
		gb_html(writer,
		        "<iframe id=\"site\" title=\"Documentation\" sandbox=\"allow-scripts\"></iframe>\n"
		        "<noscript><p class=\"note notice\">This view needs JavaScript.</p></noscript>\n");
	else
		gb_html(
		    writer,
		    "<div id=\"absent\"><h1>This page is not in this revision</h1>\n"
		    "<p role=\"alert\">The site of %s has no %s<code>%s</code>.</p>\n"
		    "<p>Choose another revision above, or open <a href=\"%s\">the site's first page</a>."
		    "</p></div>\n",
		    place->revision,
		    gb_request_value(call->request, "like") != NULL ? "page on the subject of " : "",
		    place->path, gb_site_folder_address(call, GB_SITE_PREFIX, place->revision, site));
	gb_html(
	    writer,
	    "<aside id=\"card\" role=\"dialog\" aria-label=\"Who caused it\" tabindex=\"-1\" hidden>"
	    "<button id=\"card-close\" class=\"more\" aria-label=\"Close\">&times;</button>"
	    "<div id=\"card-body\" aria-live=\"polite\"></div><p class=\"hint faint\">Click or press "
	    "Enter for links.</p></aside>\n");
}

static int write_frame(gb_route_call *call, const gb_route_place *place, const char *site)
{
	gb_route_place folder = *place;
	gb_page page = {.title = gb_path_basename(place->path), .assets = frame_assets, .wide = true};
	/* This holds also when a script of the site moves its own frame. */
	const char *policy = gb_arena_printf(&call->arena, "frame-src %s%s", call->request->origin,
	                                     gb_site_content_address(call, place->commit));

	folder.path = site;
	GB_TRY(GB_ALLOCATED(policy));
	GB_TRY(GB_ALLOCATED(page.trail = gb_route_trail(call, &folder)));
	gb_response_set(call->response, "Content-Security-Policy", policy);
	if (place->entry.kind != GB_ENTRY_FILE)
		call->response->status = 404;
	gb_html_begin(&call->writer, &page);
	write_bar(call, place, site);
	write_site(call, place, site);
	gb_html_end(&call->writer, &page);
	return GB_OK;
}

/* The newest site below a folder that is in none. */
static int lead_to_site(gb_route_call *call, const gb_route_place *place, gb_error *err)
{
	gb_site_search search = {.repo = call->session->repo, .budget = GB_SITE_SEARCH_BUDGET};
	gb_found_sites sites = {0};
	int rc;

	GB_STEP(gb_site_search_run(&sites, &search, place->commit, err));
	while (sites.count > 0 && !gb_path_is_within(sites.items[sites.count - 1].folder, place->path))
		sites.count--;
	if (sites.count == 0)
		GB_STEP(GB_FAIL(err, GB_ENOTFOUND, "there is no Doxygen site in '%s/%s'", place->revision,
		                place->path));
	rc = gb_route_redirect(call, gb_site_folder_address(call, GB_SITE_PREFIX, place->revision,
	                                                    sites.items[sites.count - 1].folder));
done:
	GB_RELEASE(&sites);
	gb_site_search_release(&search);
	return rc;
}

/* Relative links need the file's own address. NULL if the request has that already. */
static int find_better_path(const char **out, gb_route_call *call, const gb_route_place *place,
                            const gb_site_target *found)
{
	*out = strcmp(found->path, place->path) != 0 ? found->path : NULL;
	if (found->index == NULL || found->site == NULL)
		return GB_OK;
	return GB_ALLOCATED(*out = gb_arena_printf(&call->arena, "%s%s%s", found->path,
	                                           *found->path != '\0' ? "/" : "", found->index));
}

static int answer_sandbox(gb_route_call *call, gb_route_place *place, gb_error *err)
{
	const char *prefix =
	    gb_arena_printf(&call->arena, GB_SITE_PREFIX ".%s/", call->settings->key.text);
	gb_site_target found;
	const char *better;
	int rc;

	GB_TRY(GB_ALLOCATED(prefix));
	if (*place->path == '\0' && gb_request_value(call->request, "inside") != NULL)
		return gb_site_send_script(call, place->commit);
	rc = gb_site_target_find(&found, call, place->commit, place->path, err);
	if (rc == GB_ENOTFOUND)
		found = (gb_site_target){.path = place->path};
	else
		GB_TRY(rc);
	GB_TRY(find_better_path(&better, call, place, &found));
	place->entry = found.site != NULL ? found.entry : (gb_entry){0};
	if (better == NULL)
		return gb_site_send_framed(call, place, err);
	GB_TRY(gb_route_redirect(call, gb_route_address(call, prefix, place->revision, better)));
	gb_site_open_to_sandbox(call, place->commit);
	return GB_OK;
}

/* A page has dozens of files, so this takes the one spelling that needs no refs. */
static int locate_by_id(gb_route_place *out, gb_route_call *call, gb_error *err)
{
	gb_oid id;

	if (!gb_oid_parse(&id, call->rest) || call->rest[GB_OID_HEX_SIZE] != '/')
		return GB_FAIL(err, GB_ENOTFOUND, "the address names no commit");
	*out = (gb_route_place){.revision = gb_arena_copy(&call->arena, call->rest, GB_OID_HEX_SIZE),
	                        .path = call->rest + GB_OID_HEX_SIZE + 1};
	GB_TRY(GB_ALLOCATED(out->revision));
	if (gb_commit_lookup(&out->commit, call->session->repo, &id, err) < 0)
		return GB_FAIL(err, GB_ENOTFOUND, "there is no commit %s", out->revision);
	return GB_OK;
}

/* The extension of the pages is a setting, which may differ in the revision switched to. */
static int find_other_extension(const char **out, gb_route_call *call, const gb_route_place *place,
                                gb_error *err)
{
	const char *extension = gb_path_extension(place->path);
	const int size = (int)(strlen(place->path) - strlen(extension));
	const char *path;
	gb_entry entry;

	if (!gb_ends_with(extension, "html"))
		return GB_OK;
	GB_TRY(GB_ALLOCATED(path = gb_arena_printf(&call->arena, "%.*s%s", size, place->path,
	                                           strcmp(extension, "html") == 0 ? "xhtml" : "html")));
	GB_TRY(gb_tree_find(&entry, gb_repo_reader(call->session->repo, 0), &place->commit->tree, path,
	                    err));
	*out = entry.kind == GB_ENTRY_FILE ? path : NULL;
	return GB_OK;
}

/* ?like=REV/PATH names the page that the reader comes from. */
static int lead_to_same_page(gb_route_call *call, gb_route_place *place, const char *site,
                             const char *like, gb_error *err)
{
	gb_route_place other;
	const char *same;

	if (call->pool == GB_POOL_QUICK)
		return gb_route_pass(call, GB_POOL_BLAME);
	call->rest = like;
	GB_TRY(gb_route_locate(&other, call, err));
	GB_TRY(gb_site_find_same_page(&same, call, place, &other, err));
	if (same != NULL)
		return gb_route_redirect(call,
		                         gb_route_address(call, GB_SITE_PREFIX, place->revision, same));
	place->entry = (gb_entry){0};
	return write_frame(call, place, site);
}

static int answer(gb_route_call *call, gb_error *err)
{
	const bool is_window = strcmp(call->request->destination, "document") == 0;
	const char *like = gb_request_value(call->request, "like");
	gb_route_place place;
	gb_site_target found;
	const char *better;

	if (gb_site_take_key(call)) {
		GB_TRY(locate_by_id(&place, call, err));
		/* A link of the site was opened in a new tab. */
		return is_window ? gb_route_redirect(call, gb_route_address(call, GB_SITE_PREFIX,
		                                                            place.revision, place.path))
		                 : answer_sandbox(call, &place, err);
	}
	GB_TRY(gb_route_locate(&place, call, err));
	if (place.is_change)
		return GB_FAIL(err, GB_ENOTFOUND, "a site is that of one revision; leave out the ^!");
	GB_TRY(gb_site_target_find(&found, call, place.commit, place.path, err));
	GB_TRY(find_better_path(&better, call, &place, &found));
	if (better == NULL && like == NULL && is_window && found.entry.kind == GB_ENTRY_ABSENT)
		GB_TRY(find_other_extension(&better, call, &place, err));
	if (better != NULL)
		return gb_route_redirect(call,
		                         gb_route_address(call, GB_SITE_PREFIX, place.revision, better));
	if (found.entry.kind == GB_ENTRY_TREE)
		return found.site == NULL
		           ? lead_to_site(call, &place, err)
		           : gb_route_redirect(call,
		                               gb_route_address(call, "/+/", place.revision, place.path));
	if (like != NULL && found.site != NULL)
		return lead_to_same_page(call, &place, found.site, like, err);
	if (is_window && found.site != NULL)
		return write_frame(call, &place, found.site);
	GB_TRY(gb_route_place_require(&place, err));
	if (found.site == NULL || found.entry.kind != GB_ENTRY_FILE)
		return GB_FAIL(err, GB_ENOTFOUND, "'%s' is no file of a Doxygen site in %s", place.path,
		               place.revision);
	return gb_site_send_annotated(call, &place, err);
}

const gb_web_route gb_site_route = {.prefix = GB_SITE_PREFIX, .answer = answer};
