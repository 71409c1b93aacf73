/*
 * /+site-switch/REV/FOLDER: the piece of a site's frame that leads to other revisions of the site.
 * Each link has the site's address as data-site, to which the frame adds the present page.
 */
#include "git/branches.h"
#include "git/file_log.h"
#include "output/commit.h"
#include "serve/routes/listed_refs.h"
#include "serve/routes/site_search.h"
#include "serve/routes/site_target.h"

typedef struct site_switch {
	gb_route_call *call;
	gb_route_place place;
	gb_listed_refs refs; /* that have the site */
} site_switch;

/* Those before `first` stay in any case. */
static int keep_refs_with_site(gb_tags *refs, size_t first, const site_switch *self, gb_error *err)
{
	size_t kept = first;

	for (size_t i = first; i < refs->count; i++) {
		gb_site_target found;
		const int rc =
		    gb_site_target_find(&found, self->call, refs->items[i].commit, self->place.path, err);

		if (rc == GB_ENOTFOUND)
			continue;
		GB_TRY(rc);
		if (found.site != NULL && strcmp(found.site, found.path) == 0)
			refs->items[kept++] = refs->items[i];
	}
	refs->count = kept;
	return GB_OK;
}

static int start_log(gb_file_log *out, const site_switch *self, gb_commit *tip, gb_error *err)
{
	gb_path_version version = {.commit = tip, .path = self->place.path};

	GB_TRY(
	    gb_tree_find(&version.entry, gb_repo_reader(tip->repo, 0), &tip->tree, version.path, err));
	return gb_file_log_start(out, version);
}

/* The commit that made the site as it is, and the one before that; which may be NULL. */
static int find_previous(gb_commit **present, gb_commit **previous, const site_switch *self,
                         gb_error *err)
{
	gb_file_log log = {0};
	gb_path_version version;
	int rc;

	GB_STEP(start_log(&log, self, self->place.commit, err));
	GB_STEP(gb_file_log_next(&version, &log, err));
	*present = version.commit;
	GB_STEP(gb_file_log_next(&version, &log, err));
	*previous = version.entry.kind == GB_ENTRY_TREE ? version.commit : NULL;
done:
	gb_file_log_release(&log);
	return rc;
}

/* Leaves *out alone unless the site's log from `tip` has `present`, and a newer version. */
static int find_next_toward(gb_commit **out, const site_switch *self, const gb_commit *present,
                            gb_commit *tip, gb_error *err)
{
	gb_file_log log = {0};
	gb_path_version version = {0};
	gb_commit *newer = NULL;
	int rc;

	GB_STEP(start_log(&log, self, tip, err));
	do {
		if (version.entry.kind == GB_ENTRY_TREE)
			newer = version.commit;
		GB_STEP(gb_file_log_next(&version, &log, err));
	} while (version.commit != NULL && version.commit != present &&
	         version.commit->time >= present->time);
	if (version.commit == present)
		*out = newer;
done:
	gb_file_log_release(&log);
	return rc;
}

static int find_next(gb_commit **out, const site_switch *self, gb_commit *present, gb_error *err)
{
	gb_onward_refs onward;
	gb_commit *tip;
	int rc;

	GB_STEP(gb_onward_refs_start(&onward, present, err));
	/* Each may cost a walk through all history, and there can be thousands. */
	GB_STEP(keep_refs_with_site(&onward.refs, onward.first_tag, self, err));
	while (*out == NULL) {
		GB_STEP(gb_onward_refs_next(&tip, &onward, err));
		if (tip == NULL)
			break;
		GB_STEP(find_next_toward(out, self, present, tip, err));
	}
done:
	GB_RELEASE(&onward.refs);
	return rc;
}

static void begin_link(const site_switch *self, const char *revision, const char *folder)
{
	const char *address = gb_site_folder_address(self->call, GB_SITE_PREFIX, revision, folder);

	gb_html(&self->call->writer, "<a href=\"%s\" data-site=\"%s\"", address, address);
}

static int write_step(const site_switch *self, gb_commit *commit, const char *relation,
                      const char *label, gb_error *err)
{
	const gb_writer *writer = &self->call->writer;

	if (commit == NULL) {
		gb_html(writer, "<span class=\"step\">%s</span>\n", label);
		return GB_OK;
	}
	GB_TRY(gb_commit_describe(commit, writer->repo, err));
	begin_link(self, gb_oid_hex(&commit->id).text, self->place.path);
	gb_html(writer, " class=\"step\" rel=\"%s\" title=\"%s %s: %s\">%s</a>\n", relation,
	        gb_commit_date(commit, GB_DATE_DAY).text, commit->details->author.name,
	        commit->details->subject, label);
	return GB_OK;
}

static void end_entry(const site_switch *self, bool is_current, const gb_tag *ref, const char *note)
{
	gb_html(&self->call->writer, is_current ? " aria-current=\"page\"><span>" : "><span>");
	gb_write_ref_names(&self->call->writer, &self->refs, ref);
	gb_html(&self->call->writer, "</span> <span class=\"faint\">%s</span></a>\n", note);
}

static int write_refs(const site_switch *self, const char *heading, const gb_tags *refs,
                      gb_error *err)
{
	if (refs->count > 0)
		gb_html(&self->call->writer, "<h2>%s</h2>\n", heading);
	for (size_t i = refs->count; i-- > 0;) {
		const gb_tag *ref = &refs->items[i];

		GB_TRY(gb_commit_describe(ref->commit, self->call->writer.repo, err));
		begin_link(self, ref->name, self->place.path);
		end_entry(self, ref->commit == self->place.commit, ref,
		          gb_commit_date(ref->commit, GB_DATE_DAY).text);
	}
	return GB_OK;
}

/* Many projects publish each release in a folder of its own. */
static int write_other_sites(const site_switch *self, gb_error *err)
{
	gb_site_search search = {.repo = self->call->session->repo, .budget = GB_SITE_SEARCH_BUDGET};
	gb_found_sites sites = {0};
	const int rc = gb_site_search_run(&sites, &search, self->place.commit, err);

	if (rc >= 0 && sites.count > 1) {
		gb_html(&self->call->writer, "<h2>Sites in this revision</h2>\n");
		for (size_t i = sites.count; i-- > 0;) {
			const char *folder = sites.items[i].folder;

			begin_link(self, self->place.revision, folder);
			end_entry(self, strcmp(folder, self->place.path) == 0, &(const gb_tag){.name = folder},
			          "");
		}
	}
	GB_RELEASE(&sites);
	gb_site_search_release(&search);
	return rc;
}

static int write_switch(const site_switch *self, gb_error *err)
{
	const gb_writer *writer = &self->call->writer;
	gb_commit *present = NULL;
	gb_commit *previous = NULL;
	gb_commit *next = NULL;

	GB_TRY(find_previous(&present, &previous, self, err));
	if (present != NULL)
		GB_TRY(find_next(&next, self, present, err));
	GB_TRY(gb_commit_describe(self->place.commit, writer->repo, err));
	GB_TRY(write_step(self, previous, "prev", "\u2039 Previous", err));
	gb_html(writer,
	        "<details><summary><span class=\"long\">Revision of </span>%s</summary><div "
	        "class=\"menu\">\n",
	        gb_commit_date(self->place.commit, GB_DATE_DAY).text);
	GB_TRY(write_other_sites(self, err));
	GB_TRY(write_refs(self, "Releases and other tags", &self->refs.tags, err));
	GB_TRY(write_refs(self, "Branches", &self->refs.branches, err));
	if (self->refs.tags.count + self->refs.branches.count == 0)
		gb_html(writer, "<h2>No branch or tag has this site</h2>\n");
	gb_html(writer, "</div></details>\n");
	return write_step(self, next, "next", "Next \u203A", err);
}

static int answer(gb_route_call *call, gb_error *err)
{
	site_switch self = {.call = call};
	int rc;

	GB_TRY(gb_route_locate(&self.place, call, err));
	if (self.place.entry.kind != GB_ENTRY_TREE)
		return GB_FAIL(err, GB_ENOTFOUND, "there is no folder '%s' in %s", self.place.path,
		               self.place.revision);
	if (call->pool == GB_POOL_QUICK)
		return gb_route_pass(call, GB_POOL_BLAME);
	GB_STEP(gb_listed_refs_read(&self.refs, call->session->repo, err));
	GB_STEP(keep_refs_with_site(&self.refs.tags, 0, &self, err));
	GB_STEP(keep_refs_with_site(&self.refs.branches, 0, &self, err));
	rc = write_switch(&self, err);
done:
	gb_listed_refs_release(&self.refs);
	return rc;
}

const gb_web_route gb_site_switch_route = {.prefix = GB_SITE_SWITCH_PREFIX, .answer = answer};
