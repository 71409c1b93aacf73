#include "output/links.h"

#include "util/array.h"
#include "util/digests.h"
#include "util/escape.h"
#include "util/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <strings.h>

/* In a pattern, C is the commit, P the path, and 1 and 2 are the path's SHA-1 and SHA-256. */
static const struct {
	const char *name;
	const char *patterns[GB_LINK_LOG + 1];
	const char *line_anchor;
} forges[] = {
    [GB_FORGE_GITILES] = {"gitiles",
                          {"/+/$C", "/+/$C%5E%21/$P", "/+/$C/$P", "/+blame/$C/$P", "/+log/$C/$P"},
                          "#"},
    [GB_FORGE_GITHUB] = {"github",
                         {"/commit/$C", "/commit/$C#diff-$2", "/blob/$C/$P", "/blame/$C/$P",
                          "/commits/$C/$P"},
                         "#L"},
    [GB_FORGE_GITLAB] = {"gitlab",
                         {"/-/commit/$C", "/-/commit/$C#$1", "/-/blob/$C/$P", "/-/blame/$C/$P",
                          "/-/commits/$C/$P"},
                         "#L"},
    [GB_FORGE_GITEA] = {"gitea",
                        {"/commit/$C", "/commit/$C#diff-$1", "/src/commit/$C/$P",
                         "/blame/commit/$C/$P", "/commits/commit/$C/$P"},
                        "#L"},
    [GB_FORGE_CGIT] = {"cgit",
                       {"/commit/?id=$C", "/diff/$P?id=$C", "/tree/$P?id=$C", "/blame/$P?id=$C",
                        "/log/$P?id=$C"},
                       "#n"},
};

/* A part of a host's name, or of the path after it, that gives the forge away. */
static const struct {
	const char *part;
	gb_forge forge;
} hints[] = {
    {"github", GB_FORGE_GITHUB},
    {"gitlab", GB_FORGE_GITLAB},
    {"salsa.debian.org", GB_FORGE_GITLAB},
    {"invent.kde.org", GB_FORGE_GITLAB},
    {"googlesource.com", GB_FORGE_GITILES},
    {"gitiles", GB_FORGE_GITILES},
    {"gitea", GB_FORGE_GITEA},
    {"forgejo", GB_FORGE_GITEA},
    {"codeberg.org", GB_FORGE_GITEA},
    {"cgit", GB_FORGE_CGIT},
    {"git.kernel.org", GB_FORGE_CGIT},
};

/* The parts of an address that a link may repeat. */
typedef struct address {
	const char *scheme;
	const char *host;
	size_t host_size;
	const char *path;
	size_t path_size;
} address;

static bool has_scheme(const char *url, const char *scheme)
{
	return strncasecmp(url, scheme, strlen(scheme)) == 0;
}

static bool is_web_url(const char *url)
{
	return has_scheme(url, "https://") || has_scheme(url, "http://");
}

/* Reads scheme://[user@]host[:port]/path and [user@]host:path. False for a local path. */
static bool parse_address(address *out, const char *url)
{
	const char *slashes = strstr(url, "://");
	const char *host = slashes != NULL ? slashes + 3 : url;
	/* The last one of all, because a password may hold an unescaped slash or at sign. */
	const char *at_sign = strrchr(host, '@');
	const char *end;

	host = at_sign != NULL ? at_sign + 1 : host;
	end = host + strcspn(host, slashes != NULL ? "/?#" : ":/");
	if (has_scheme(url, "file:") || (slashes == NULL && (*end != ':' || end - host < 2)))
		return false;
	out->scheme = has_scheme(url, "http://") ? "http" : "https";
	out->host = host;
	/* The port of ssh says nothing about the web server's. */
	out->host_size = is_web_url(url) ? (size_t)(end - host) : strcspn(host, ":/?#");
	out->path = end + strspn(end, ":/");
	out->path_size = strcspn(out->path, "?#");
	while (out->path_size > 0 && out->path[out->path_size - 1] == '/')
		out->path_size--;
	return out->host_size > 0;
}

static bool guess_forge(gb_forge *out, const address *site)
{
	for (size_t i = 0; i < GB_COUNT_OF(hints); i++) {
		const char *found = strcasestr(site->host, hints[i].part);

		*out = hints[i].forge;
		if (found != NULL && found < site->host + site->host_size)
			return true;
	}
	*out = gb_starts_with(site->path, "cgit") ? GB_FORGE_CGIT : GB_FORGE_GITILES;
	return *out == GB_FORGE_CGIT || strstr(site->path, "plugins/gitiles/") != NULL;
}

/* Takes off what belongs to cloning and not to the repository's page. */
static void trim_clone_address(address *site, gb_forge forge)
{
	if (forge != GB_FORGE_CGIT && site->path_size > 4 &&
	    memcmp(site->path + site->path_size - 4, ".git", 4) == 0)
		site->path_size -= 4;
	if (forge == GB_FORGE_GITILES && site->path_size > 2 && gb_starts_with(site->path, "a/")) {
		site->path += 2;
		site->path_size -= 2;
	}
}

/* Moves from a host that serves only ssh, or from an alias such as github.com-work, to its site. */
static bool find_known_site(address *site)
{
	static const char *const hosts[][2] = {{"github.com", "github.com"},
	                                       {"ssh.github.com", "github.com"},
	                                       {"gitlab.com", "gitlab.com"},
	                                       {"altssh.gitlab.com", "gitlab.com"},
	                                       {"bitbucket.org", "bitbucket.org"},
	                                       {"altssh.bitbucket.org", "bitbucket.org"},
	                                       {"codeberg.org", "codeberg.org"},
	                                       {"ssh.gitlab.freedesktop.org", "gitlab.freedesktop.org"},
	                                       {"ssh.gitlab.gnome.org", "gitlab.gnome.org"}};

	for (size_t i = 0; i < GB_COUNT_OF(hosts); i++) {
		const size_t size = strlen(hosts[i][0]);
		const char *rest;

		if (site->host_size < size || strncasecmp(site->host, hosts[i][0], size) != 0)
			continue;
		rest = site->host + size;
		if (site->host_size == size ||
		    ((*rest == '-' || *rest == '_') && memchr(rest, '.', site->host_size - size) == NULL)) {
			site->host = hosts[i][1];
			site->host_size = strlen(site->host);
			return true;
		}
	}
	return false;
}

/* Whether the host of an address that is not the web's is likely to serve pages too. */
static bool may_serve_pages(const address *site)
{
	/* Hosts for ssh alone, and aliases made from a site's name. */
	static const char *const refused[] = {"ssh[.-]*",
	                                      "*[.-]ssh[.-]*",
	                                      "altssh.*",
	                                      "*github.com",
	                                      "*gitlab.com",
	                                      "*codeberg.org",
	                                      "*bitbucket.org",
	                                      "*github.com[._-]*",
	                                      "*gitlab.com[._-]*",
	                                      "*.com.*[a-z][a-z][a-z]",
	                                      "*.org.*[a-z][a-z][a-z]"};
	char host[256];

	const char *ending;

	/* On that port Gerrit serves ssh, and its pages are elsewhere. */
	if (site->host_size >= sizeof host || gb_starts_with(site->host + site->host_size, ":29418/"))
		return false;
	for (size_t i = 0; i < site->host_size; i++)
		host[i] = (char)tolower((uint8_t)site->host[i]);
	host[site->host_size] = '\0';
	for (size_t i = 0; i < GB_COUNT_OF(refused); i++) {
		if (fnmatch(refused[i], host, 0) == 0)
			return false;
	}
	/* An alias has no domain, or one as in gitlab.example.org-work or github.personal. */
	ending = strrchr(host, '.');
	if (ending == NULL || (strpbrk(ending, "-_") != NULL && !gb_starts_with(ending, ".xn--")))
		return false;
	return ending != strchr(host, '.') ||
	       (strstr(host, "github") == NULL && strstr(host, "gitlab") == NULL);
}

/* Percent-encodes all but what an address that is already encoded may hold. */
static void put_encoded(gb_buf *out, const char *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		if (bytes[i] == '%' || bytes[i] == ':')
			gb_buf_putc(out, bytes[i]);
		else
			gb_escape(out, GB_ESCAPE_URL_PATH, bytes + i, 1);
	}
}

static int make_links(const gb_links **out, gb_arena *arena, gb_forge forge, const address *site)
{
	gb_links *links = gb_arena_alloc(arena, 1, sizeof *links);
	gb_buf url = {0};
	int rc;

	gb_buf_printf(&url, "%s://", site->scheme);
	put_encoded(&url, site->host, site->host_size);
	gb_buf_repeat(&url, '/', site->path_size > 0);
	put_encoded(&url, site->path, site->path_size);
	GB_STEP(gb_buf_status(&url));
	GB_STEP(GB_ALLOCATED(links));
	GB_STEP(GB_ALLOCATED(links->url = gb_arena_strdup(arena, url.data)));
	links->forge = forge;
	*out = links;
done:
	gb_buf_release(&url);
	return rc;
}

static int parse_style(gb_forge *out, const char *style, gb_error *err)
{
	for (size_t i = 0; i < GB_COUNT_OF(forges); i++) {
		*out = (gb_forge)i;
		if (strcasecmp(style, forges[i].name) == 0)
			return GB_OK;
	}
	return GB_FAIL(err, GB_EINVALID,
	               "unknown links.style '%s'; use gitiles, github, gitlab, gitea, cgit or none",
	               style);
}

int gb_links_choose(const gb_links **out, gb_arena *arena, const gb_link_settings *settings,
                    gb_error *err)
{
	const char *url = settings->url != NULL ? settings->url : settings->remote;
	gb_forge forge = GB_FORGE_GITILES;
	address site = {0};
	bool usable;

	*out = NULL;
	if (settings->style != NULL && strcasecmp(settings->style, "none") == 0)
		return GB_OK;
	if (settings->style != NULL)
		GB_TRY(parse_style(&forge, settings->style, err));
	usable = url != NULL && parse_address(&site, url);
	if (settings->url != NULL && (!usable || !is_web_url(url)))
		return GB_FAIL(err, GB_EINVALID,
		               "links.url is not a web address; give the repository's page, such as "
		               "https://example.org/project");
	if (usable && settings->url == NULL && !find_known_site(&site))
		usable = is_web_url(url) || may_serve_pages(&site);
	if (!usable)
		return GB_OK;
	if (settings->style == NULL && !guess_forge(&forge, &site)) {
		if (settings->url == NULL)
			return GB_OK;
		return GB_FAIL(err, GB_EINVALID,
		               "cannot tell what kind of site links.url is; set links.style to gitiles, "
		               "github, gitlab, gitea or cgit");
	}
	if (settings->url == NULL)
		trim_clone_address(&site, forge);
	return make_links(out, arena, forge, &site);
}

static void put_field(gb_buf *out, gb_forge forge, const gb_link *link, char field)
{
	char digest[SHA256_DIGEST_STRING_LENGTH];

	if (field == 'C' && forge == GB_FORGE_GITILES && link->child != NULL)
		gb_buf_printf(out, "%s%%5E", gb_oid_hex(link->child).text);
	else if (field == 'C')
		gb_buf_puts(out, gb_oid_hex(link->commit).text);
	else if (field == 'P')
		gb_put_url_path(out, link->path);
	else if (field == '1')
		gb_buf_puts(out, SHA1Data((const uint8_t *)link->path, strlen(link->path), digest));
	else
		gb_buf_puts(out, SHA256Data((const uint8_t *)link->path, strlen(link->path), digest));
}

void gb_put_link(gb_buf *out, const gb_links *links, gb_link link)
{
	gb_buf_puts(out, links->url);
	for (const char *at = forges[links->forge].patterns[link.kind]; *at != '\0'; at++) {
		if (*at == '$')
			put_field(out, links->forge, &link, *++at);
		else
			gb_buf_putc(out, *at);
	}
	if (link.line > 0 && (link.kind == GB_LINK_FILE || link.kind == GB_LINK_BLAME))
		gb_buf_printf(out, "%s%" PRIu32, forges[links->forge].line_anchor, link.line);
}
