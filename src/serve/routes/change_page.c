#include "serve/routes/change_page.h"

#include "commands/blame/output.h"
#include "commands/review/output.h"
#include "doxygen/site/file_names.h"
#include "git/blame/match.h"
#include "git/file_log.h"
#include "serve/routes/blaming.h"
#include "serve/routes/commit_page.h"
#include "serve/routes/object_page.h"

enum {
	CONTEXT = 3,
	FEWEST_FOLDED = 6
};

typedef struct side {
	gb_path_version version;
	gb_shown_file file;
	gb_shown_text text;
} side;

typedef struct change {
	gb_route_call *call;
	const gb_route_place *place;
	side before;
	side after;
	gb_table paths;
	gb_matches unchanged;
} change;

/* Lines count from 0 here, and GB_NONE stands for none. */
static void write_row(const change *self, uint32_t old_line, uint32_t line)
{
	const gb_writer *writer = &self->call->writer;

	if (line == GB_NONE) {
		gb_html(writer,
		        "<tr class=\"removed\"><td class=\"line old\">%u</td><td class=\"line\"></td>"
		        "<td class=\"text\">",
		        old_line + 1);
		gb_put_shown_line(writer->out, GB_ESCAPE_XML, &self->before.text, old_line + 1);
		gb_html(writer, "</td></tr>\n");
		return;
	}
	if (old_line == GB_NONE)
		gb_html(writer, "<tr id=\"%u\" class=\"added\"><td class=\"line old\"></td>", line + 1);
	else
		gb_html(writer, "<tr id=\"%u\"><td class=\"line old\">%u</td>", line + 1, old_line + 1);
	gb_write_line_cells(writer, "", &self->after.text, line + 1);
}

/* All lines are on the page, so that each has its anchor. Those far from a change are folded. */
static void write_unchanged(const change *self, gb_match same, bool is_first, bool is_last)
{
	const gb_writer *writer = &self->call->writer;
	const uint32_t above = is_first ? 0 : CONTEXT;
	const uint32_t below = is_last ? 0 : CONTEXT;
	const bool folds = same.count >= above + below + FEWEST_FOLDED;

	for (uint32_t i = 0; i < same.count; i++) {
		if (folds && i == above)
			gb_html(writer,
			        "</tbody><tbody class=\"fold\" id=\"u%u\" data-what=\"unchanged lines\">\n",
			        same.line + i + 1);
		write_row(self, same.old_line + i, same.line + i);
		if (folds && i + 1 + below == same.count)
			gb_html(writer, "</tbody><tbody>\n");
	}
}

/* The diff is of the decoded texts, which are what the page shows. */
static int match_lines(change *self, gb_error *err)
{
	side *sides[] = {&self->before, &self->after};
	gb_object texts[] = {self->before.file.content, self->after.file.content};
	gb_match *last;

	for (size_t i = 0; i < 2; i++) {
		const gb_lines *lines = &sides[i]->text.lines;

		GB_TRY(gb_shown_text_read(&sides[i]->text, &texts[i]));
		texts[i] = (gb_object){.data = lines->text, .size = lines->starts[lines->count]};
	}
	GB_TRY(gb_match_unchanged(&self->unchanged, &(gb_text_pair){&texts[0], &texts[1], false}, err));
	last = &self->unchanged.items[self->unchanged.count - 1];
	last->count = self->after.text.lines.count - last->line;
	return GB_OK;
}

static int write_lines(change *self, gb_error *err)
{
	const gb_writer *writer = &self->call->writer;
	uint32_t old_line = 0;
	uint32_t line = 0;
	uint32_t kept = 0;

	GB_TRY(match_lines(self, err));
	for (size_t i = 0; i < self->unchanged.count; i++)
		kept += self->unchanged.items[i].count;
	gb_html(writer,
	        "<h2 id=\"lines\">Lines <span class=\"badge added\">%u added</span> "
	        "<span class=\"badge removed\">%u removed</span></h2>\n"
	        "<table class=\"blame diff\" aria-labelledby=\"lines\"><tbody>\n",
	        self->after.text.lines.count - kept, self->before.text.lines.count - kept);
	for (size_t i = 0; i < self->unchanged.count; i++) {
		const gb_match same = self->unchanged.items[i];

		for (; old_line < same.old_line; old_line++)
			write_row(self, old_line, GB_NONE);
		for (; line < same.line; line++)
			write_row(self, GB_NONE, line);
		write_unchanged(self, same, i == 0, i + 1 == self->unchanged.count);
		old_line += same.count;
		line += same.count;
	}
	gb_html(writer, "</tbody></table>\n");
	return GB_OK;
}

/* Returns whether it wrote something. The lines stand without it. */
static int write_graph(const change *self, gb_error *err)
{
	gb_route_call *call = self->call;
	gb_repo *repo = call->writer.repo;
	const size_t start = call->writer.out->size;
	gb_site_cache *cache;
	gb_cause_finder *finder;
	int rc;

	GB_TRY(gb_route_cause_finder(&finder, call));
	GB_TRY(gb_site_cache_new(&cache, repo, gb_repo_runtime(repo)));
	rc = gb_write_graph_file_change(&call->writer, cache, finder, self->place->commit,
	                                self->place->path, err);
	gb_site_cache_free(cache);
	if (rc < 0 && rc != GB_ENOMEM) {
		gb_buf_truncate(call->writer.out, start);
		gb_html(&call->writer, "<p class=\"note notice\">The graphs cannot be compared: %s.</p>\n",
		        gb_error_text(err, rc));
		return false;
	}
	return rc < 0 ? rc : call->writer.out->size > start;
}

static void write_pictures(const change *self)
{
	gb_html(&self->call->writer, "<div class=\"side-by-side\">");
	gb_write_file_picture(self->call, self->before.version.path, &self->before.file, "Before");
	gb_write_file_picture(self->call, self->after.version.path, &self->after.file, "After");
	gb_html(&self->call->writer, "</div>\n");
}

static void write_verdict(const change *self)
{
	const gb_writer *writer = &self->call->writer;
	const gb_path_version *before = &self->before.version;
	const gb_path_version *after = &self->after.version;

	if (after->commit->boundary)
		gb_html(writer, "As far back as this shallow clone goes: ");
	else if (before->entry.kind == GB_ENTRY_ABSENT || after->entry.kind == GB_ENTRY_ABSENT)
		gb_html(writer, "%s in ", after->entry.kind == GB_ENTRY_ABSENT ? "Removed" : "Added");
	else if (strcmp(before->path, after->path) != 0)
		gb_html(writer, "Renamed from <b>%s</b> in ", before->path);
	else
		gb_html(writer, "%s in ",
		        gb_oid_equal(&before->entry.id, &after->entry.id) ? "Not changed" : "Changed");
}

static int write_heading(const change *self, bool has_graph, gb_error *err)
{
	gb_route_call *call = self->call;
	const gb_path_version *before = &self->before.version;
	const gb_oid *id = &self->place->commit->id;
	const char *view = gb_request_value(call->request, "by");
	const bool by_line = view != NULL && strcmp(view, "line") == 0;

	gb_write_path_heading(call, "Change to", self->place);
	gb_html(&call->writer, "<p class=\"blob\">");
	write_verdict(self);
	GB_TRY(gb_write_commit_line(call, self->place->commit, err));
	if (self->place->commit->parent_count > 1)
		gb_html(&call->writer, ", against its first parent");
	gb_html(&call->writer, "<br>");
	if (self->place->entry.kind == GB_ENTRY_FILE)
		gb_write_served_link(&call->writer,
		                     (gb_link){GB_LINK_BLAME, id, self->place->path, 0, NULL}, by_line,
		                     "[blame]");
	if (before->entry.kind == GB_ENTRY_FILE)
		gb_write_served_link(&call->writer, (gb_link){GB_LINK_BLAME, id, before->path, 0, id},
		                     by_line, "[blame^]");
	GB_TRY(gb_write_views(call, self->place, "/+blame/", err));
	if (has_graph && self->before.file.obstacle == NULL && self->after.file.obstacle == NULL)
		gb_html(&call->writer, " <a id=\"to-line\" href=\"#lines\">[to the lines]</a>");
	gb_html(&call->writer, "</p>\n");
	return GB_OK;
}

static int read_side(side *out, gb_route_call *call, gb_error *err)
{
	GB_TRY(gb_shown_file_read(&out->file, call, out->version.path, &out->version.entry, err));
	/* A link's target is its one line. */
	if (out->version.entry.kind == GB_ENTRY_SYMLINK && out->file.content.data != NULL)
		out->file.obstacle = NULL;
	return GB_OK;
}

static int write_page(change *self, bool has_graph, gb_error *err)
{
	gb_route_call *call = self->call;
	int shows_graph = false;

	GB_TRY(read_side(&self->before, call, err));
	GB_TRY(read_side(&self->after, call, err));
	GB_TRY(gb_object_page_begin(call, self->place, "Change", true));
	GB_TRY(write_heading(self, has_graph, err));
	if (has_graph)
		GB_TRY(shows_graph = write_graph(self, err));
	if (!shows_graph)
		write_pictures(self);
	if (self->after.file.obstacle != NULL)
		gb_write_obstacle(call, self->place, &self->after.file);
	else if (self->before.file.obstacle != NULL)
		gb_html(&call->writer, "<p class=\"note\">Before, this was %s.</p>\n",
		        self->before.file.obstacle);
	else
		GB_TRY(write_lines(self, err));
	gb_object_page_end(call);
	return GB_OK;
}

static void release_side(side *self)
{
	gb_shown_text_release(&self->text);
	gb_object_release(&self->file.content);
}

static bool is_folder_or_absent(const gb_entry *entry)
{
	return entry->kind == GB_ENTRY_TREE || entry->kind == GB_ENTRY_ABSENT;
}

int gb_write_change_page(gb_route_call *call, const gb_route_place *place, gb_error *err)
{
	const bool has_graph = gb_makes_a_graph(place->path);
	change self = {
	    .call = call, .place = place, .after.version = {place->commit, place->path, place->entry}};
	const gb_entry *before = &self.before.version.entry;
	int rc;

	if (has_graph && call->pool == GB_POOL_QUICK)
		return gb_route_pass(call, GB_POOL_BLAME);
	GB_STEP(gb_path_version_before(&self.before.version, &self.after.version, 0, &self.paths, err));
	if (before->kind == GB_ENTRY_ABSENT)
		GB_STEP(gb_route_place_require(place, err));
	rc = is_folder_or_absent(before) && is_folder_or_absent(&place->entry)
	         ? gb_write_commit_page(call, place, err)
	         : write_page(&self, has_graph, err);
done:
	release_side(&self.before);
	release_side(&self.after);
	gb_table_release(&self.paths);
	GB_RELEASE(&self.unchanged);
	return rc;
}
