/* A remote's URL, read from the configuration itself. */
#include "git/internal.h"
#include "util/text.h"

typedef struct remote_search {
	gb_buf url;
	bool is_origin;
	gb_buf base;       /* of the url.BASE.insteadOf that fits best */
	size_t alias_size; /* how much of the URL it replaces */
} remote_search;

/* The length of NAME in "section.NAME.key", or 0 for another setting. */
static size_t subsection_size(const git_config_entry *entry, const char *section, const char *key)
{
	const size_t size = strlen(entry->name);
	const size_t around = strlen(section) + strlen(key);

	return entry->value != NULL && size > around && gb_starts_with(entry->name, section) &&
	               gb_ends_with(entry->name, key)
	           ? size - around
	           : 0;
}

static int note_url(const git_config_entry *entry, void *context)
{
	remote_search *search = context;
	const bool is_origin = strcmp(entry->name, "remote.origin.url") == 0;

	if (subsection_size(entry, "remote.", ".url") > 0 &&
	    (search->url.size == 0 || (is_origin && !search->is_origin))) {
		gb_buf_truncate(&search->url, 0);
		gb_buf_puts(&search->url, entry->value);
		search->is_origin = is_origin;
	}
	return gb_buf_status(&search->url);
}

static int note_alias(const git_config_entry *entry, void *context)
{
	remote_search *search = context;
	const size_t size = subsection_size(entry, "url.", ".insteadof");

	if (size > 0 && strlen(entry->value) > search->alias_size &&
	    gb_starts_with(gb_buf_text(&search->url), entry->value)) {
		gb_buf_truncate(&search->base, 0);
		gb_buf_add(&search->base, entry->name + strlen("url."), size);
		search->alias_size = strlen(entry->value);
	}
	return gb_buf_status(&search->base);
}

int gb_compat_remote_url(const char **out, gb_arena *strings, git_config *settings, gb_error *err)
{
	remote_search search = {0};
	int rc = GB_OK;

	*out = NULL;
	if (git_config_foreach(settings, note_url, &search) < 0 ||
	    git_config_foreach(settings, note_alias, &search) < 0)
		rc = GB_FAIL_GIT(err, "cannot list the remotes");
	else if (search.url.size > 0)
		rc = GB_ALLOCATED(*out = gb_arena_printf(strings, "%s%s", gb_buf_text(&search.base),
		                                         search.url.data + search.alias_size));
	gb_buf_release(&search.url);
	gb_buf_release(&search.base);
	return rc;
}
