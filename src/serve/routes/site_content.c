#include "serve/routes/site_content.h"

#include "assets.h"
#include "commands/annotate/copy.h"
#include "doxygen/annotation.h"
#include "doxygen/site/file_names.h"
#include "serve/routes/blaming.h"
#include "serve/routes/site_target.h"
#include "util/path.h"
#include "util/text.h"

#include <strings.h>

#define POLICY "Content-Security-Policy"
#define NOTHING_ELSE "default-src 'none'; connect-src 'none'; form-action 'none'; base-uri 'none'"

const char *gb_site_content_address(gb_route_call *call, const gb_commit *commit)
{
	const char *address = gb_arena_printf(&call->arena, GB_SITE_PREFIX ".%s/%s/",
	                                      call->settings->key.text, gb_oid_hex(&commit->id).text);

	call->response->body.failed |= address == NULL;
	return address != NULL ? address : "";
}

bool gb_site_take_key(gb_route_call *call)
{
	const char *key = call->settings->key.text;
	const size_t size = strlen(key);
	unsigned difference = 0;

	if (call->rest[0] != '.' || strcspn(call->rest + 1, "/") != size || call->rest[size + 1] != '/')
		return false;
	/* In a time that does not tell how much of a guess was right. */
	for (size_t i = 0; i < size; i++)
		difference |= (unsigned)(call->rest[i + 1] ^ key[i]);
	if (difference == 0)
		call->rest += size + 2;
	return difference == 0;
}

static bool is_svg(const char *path)
{
	return strcasecmp(gb_path_extension(path), "svg") == 0;
}

/* Doxygen's .xhtml is HTML too, and unlike XML that survives a faulty comment. */
static const char *type_of(const char *path, const gb_object *content)
{
	static const char *const types[][2] = {{"css", "text/css; charset=utf-8"},
	                                       {"js", "text/javascript; charset=utf-8"},
	                                       {"svg", "image/svg+xml"},
	                                       {"png", "image/png"},
	                                       {"gif", "image/gif"},
	                                       {"jpg", "image/jpeg"},
	                                       {"jpeg", "image/jpeg"},
	                                       {"webp", "image/webp"},
	                                       {"ico", "image/x-icon"},
	                                       {"woff", "font/woff"},
	                                       {"woff2", "font/woff2"},
	                                       {"ttf", "font/ttf"},
	                                       {"otf", "font/otf"}};

	if (gb_is_page_path(path))
		return "text/html; charset=utf-8";
	for (size_t i = 0; i < GB_COUNT_OF(types); i++)
		if (strcasecmp(gb_path_extension(path), types[i][0]) == 0)
			return types[i][1];
	return gb_looks_binary(content->data, content->size) ? "application/octet-stream"
	                                                     : "text/plain; charset=utf-8";
}

void gb_site_open_to_sandbox(gb_route_call *call, const gb_commit *commit)
{
	gb_response *response = call->response;
	const char *own = gb_arena_printf(&call->arena, "%s%s", call->request->origin,
	                                  gb_site_content_address(call, commit));
	const char *policy =
	    own == NULL
	        ? NULL
	        : gb_arena_printf(
	              &call->arena,
	              "sandbox allow-scripts; " NOTHING_ELSE "; worker-src 'none'; "
	              "script-src %s 'unsafe-inline' 'unsafe-eval'; style-src %s 'unsafe-inline'; "
	              "img-src %s data:; font-src %s data:; frame-src %s",
	              own, own, own, own, own);

	response->headers.failed |= policy == NULL;
	gb_response_set(response, POLICY, policy);
	/* These two are for the connections that the policy does not govern. */
	gb_response_set(response, "Connection-Allowlist", "(response-origin);webrtc=block");
	gb_response_set(response, "X-DNS-Prefetch-Control", "off");
	gb_response_set(response, "Cross-Origin-Resource-Policy", "cross-origin");
	gb_response_set(response, "X-Frame-Options", NULL);
	gb_response_set(response, "Cache-Control", "private, max-age=86400, immutable");
	/* A window must not be given what was kept for a frame. */
	gb_response_set(response, "Vary", "Sec-Fetch-Dest");
}

int gb_site_send_script(gb_route_call *call, const gb_commit *commit)
{
	gb_site_open_to_sandbox(call, commit);
	gb_response_set(call->response, "Content-Type", "text/javascript; charset=utf-8");
	gb_buf_puts(&call->response->body, gb_asset_site_inside_js);
	return GB_OK;
}

/* Before the first element that could run or load anything; NULL in an SVG without content. */
static const char *place_for_script(const char *text, const char *end, bool in_svg)
{
	gb_markup_tag tag;

	for (const char *at = text; gb_markup_next_tag(&tag, at, end); at = tag.end) {
		if (in_svg)
			return tag.type == GB_TAG_START ? tag.end : NULL;
		if (!gb_markup_tag_is(&tag, "html") && !gb_markup_tag_is(&tag, "head"))
			return tag.start;
	}
	return in_svg ? NULL : end;
}

static int put_with_script(gb_route_call *call, const gb_route_place *place,
                           const gb_object *content, bool in_svg)
{
	const char *text = content->data;
	size_t size = content->size;
	gb_buf decoded = {0};
	gb_buf joined = {0};
	const char *at;
	int rc;

	GB_STEP(gb_text_decode(&text, &size, &decoded));
	at = place_for_script(text, text + size, in_svg);
	if (at != NULL) {
		gb_buf_add(&joined, text, (size_t)(at - text));
		gb_buf_printf(&joined, "<script %s=\"%s?inside\"></script>", in_svg ? "href" : "src",
		              gb_site_content_address(call, place->commit));
		size -= (size_t)(at - text);
		text = at;
	}
	gb_buf_add(&joined, text, size);
	GB_STEP(gb_buf_status(&joined));
	gb_text_encode_like(&call->response->body, gb_buf_text(&joined), joined.size, content->data,
	                    content->size);
done:
	gb_buf_release(&decoded);
	gb_buf_release(&joined);
	return rc;
}

static int send_absence(gb_route_call *call, const gb_route_place *place)
{
	gb_buf page = {0};
	int rc;

	call->response->status = 404;
	gb_html(&(const gb_writer){.out = &page},
	        "<!DOCTYPE html>\n<title>Not found</title>\n<p style=\"font: 15px sans-serif\">"
	        "The documentation of this revision has no '%s'.</p>\n",
	        place->path);
	GB_STEP(gb_buf_status(&page));
	rc = put_with_script(call, place, &(const gb_object){page.data, page.size, NULL}, false);
done:
	gb_buf_release(&page);
	return rc;
}

static int read_content(gb_object *out, gb_route_call *call, const gb_route_place *place,
                        gb_error *err)
{
	GB_TRY(gb_object_read(out, gb_repo_reader(call->session->repo, 0), &place->entry.id,
	                      GB_OBJECT_BLOB, place->path, err));
	gb_response_set(call->response, "Content-Type", type_of(place->path, out));
	return GB_OK;
}

int gb_site_send_framed(gb_route_call *call, const gb_route_place *place, gb_error *err)
{
	const char *destination = call->request->destination;
	gb_object content;
	int rc = GB_OK;

	gb_site_open_to_sandbox(call, place->commit);
	if (place->entry.kind != GB_ENTRY_FILE)
		return send_absence(call, place);
	GB_TRY(read_content(&content, call, place, err));
	/* Browsers take a font from another origin only if it may be read. */
	if (gb_starts_with(type_of(place->path, &content), "font/"))
		gb_response_set(call->response, "Access-Control-Allow-Origin", "null");
	if (gb_ends_with(destination, "frame") && (is_svg(place->path) || gb_is_page_path(place->path)))
		rc = put_with_script(call, place, &content, is_svg(place->path));
	else
		gb_buf_add(&call->response->body, content.data, content.size);
	gb_object_release(&content);
	return rc;
}

/* NULL if the blame cannot be found: the file is still worth having. */
static const gb_authorship *try_blame(gb_route_call *call, const gb_route_place *place,
                                      const char *path)
{
	const gb_kept_blame *kept;
	gb_error ignored;

	return gb_route_blame(&kept, call, place->commit, path, GB_BLAME_CAUSES, &ignored) >= 0
	           ? &kept->blame
	           : NULL;
}

static int put_annotated_picture(gb_buf *out, gb_route_call *call, const gb_route_place *place,
                                 const gb_mapped_picture *picture)
{
	const gb_object part = {picture->start, (size_t)(picture->end - picture->start), NULL};
	const gb_authorship *blame = try_blame(call, place, gb_buf_text(&picture->map_path));
	gb_inlining_page page = {0};
	int rc = GB_OK;

	if (blame != NULL)
		GB_STEP(gb_inlined_areas_find(&page, blame, picture, part.data));
	rc = gb_put_annotated_page(out, blame, &page, &part);
done:
	GB_RELEASE(&page.areas);
	return rc;
}

/* One map after the other, since a worker's blame is that of one file. */
static int send_page(gb_route_call *call, const gb_route_place *place, const gb_object *content)
{
	gb_mapped_picture picture = {0};
	gb_buf text = {0};
	gb_buf page = {0};
	const char *at;
	const char *end;
	int rc;

	GB_STEP(gb_annotation_original(&text, content->data, content->size));
	at = gb_buf_text(&text);
	end = at + text.size;
	for (; gb_next_mapped_picture(&picture, place->path, at, end); at = picture.end) {
		if (call->pool == GB_POOL_QUICK) {
			rc = gb_route_pass(call, GB_POOL_BLAME);
			goto done;
		}
		gb_buf_add(&page, at, (size_t)(picture.start - at));
		GB_STEP(put_annotated_picture(&page, call, place, &picture));
	}
	gb_buf_add(&page, at, (size_t)(end - at));
	GB_STEP(gb_buf_status(&page));
	gb_text_encode_like(&call->response->body, gb_buf_text(&page), page.size, content->data,
	                    content->size);
done:
	gb_buf_release(&picture.map_path);
	gb_buf_release(&text);
	gb_buf_release(&page);
	return rc;
}

int gb_site_send_annotated(gb_route_call *call, const gb_route_place *place, gb_error *err)
{
	const bool is_graph = gb_site_is_graph_file(place->path);
	const gb_authorship *blame;
	gb_object content;
	int rc = GB_OK;

	if (is_graph && call->pool == GB_POOL_QUICK)
		return gb_route_pass(call, GB_POOL_BLAME);
	gb_response_set(call->response, POLICY,
	                "sandbox; " NOTHING_ELSE "; style-src 'unsafe-inline'; img-src data:");
	GB_TRY(read_content(&content, call, place, err));
	if (gb_is_page_path(place->path))
		rc = send_page(call, place, &content);
	else if (is_graph && (blame = try_blame(call, place, place->path)) != NULL)
		rc = gb_put_annotated_copy(&call->response->body, blame, 0, NULL);
	else
		gb_buf_add(&call->response->body, content.data, content.size);
	gb_object_release(&content);
	return rc;
}
