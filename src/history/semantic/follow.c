/*
 * The walk of blame by meaning. It goes from the blamed commit to older ones, and hands each fact
 * to the first parent whose version of the graph shows it too. A fact that no parent takes is dated
 * at the commit where it stands.
 *
 * A graph may be unable to show a fact: it is truncated there, unreadable, or a map without edges.
 * Then the fact goes on as hidden, until an older version shows it or rules it out.
 *
 *   commit   its graph of a.h                  the fact "b.h -> c.h"
 *   D        a.h -> b.h -> c.h, laid out anew  shown
 *   C        a.h -> b.h -> c.h                 shown
 *   B        a.h -> b.h, which is truncated    hidden
 *   A        a.h -> b.h -> c.h                 shown: it dates from A
 *
 * Had A drawn b.h whole and without that edge, the answer would be "C or older".
 *
 * Groups are kept by folder, so a commit that leaves the folder alone costs two tree look-ups.
 */
#include "history/semantic/follow.h"

gb_fact_group gb_fact_group_start(gb_file_role role, gb_graph_version version)
{
	version.held->holders++;
	return (gb_fact_group){.role = role, .version = version};
}

static void release_group(gb_fact_group *group)
{
	gb_held_site_drop(group->version.held);
	GB_RELEASE(&group->facts);
	*group = (gb_fact_group){0};
}

void gb_fact_groups_release(gb_fact_groups *groups)
{
	for (size_t i = 0; i < groups->count; i++)
		release_group(&groups->items[i]);
	GB_RELEASE(groups);
}

static gb_file_role role_in(const gb_fact_group *group, const gb_graph_version *version)
{
	const gb_site *site = version->held->site;
	gb_file_role role = group->role;

	if (gb_site_path(site, version->graph, role) == NULL)
		gb_site_find_path(&role, site, gb_site_main_path(site, version->graph));
	return role;
}

static const char *path_in(const gb_fact_group *group, const gb_graph_version *version)
{
	return gb_site_path(version->held->site, version->graph, role_in(group, version));
}

/* The fact's node or edge in `earlier`, or GB_NONE. */
static uint32_t find_element(const gb_graph_fact *fact, const gb_doxygen_graph *earlier,
                             const gb_doxygen_graph *generated, const gb_ids *nodes)
{
	const gb_edge *edge;

	if (!gb_doxygen_graph_is_read(earlier))
		return GB_NONE;
	if (fact->type == GB_FACT_GRAPH)
		return fact->element;
	if (fact->type == GB_FACT_NODE)
		return nodes->items[fact->element];
	edge = &generated->graph->edges.items[fact->element];
	edge = gb_graph_find_edge(earlier->graph, nodes->items[edge->from], nodes->items[edge->to]);
	return edge != NULL ? (uint32_t)(edge - earlier->graph->edges.items) : GB_NONE;
}

static int move_shown_facts(gb_fact_group *to, gb_fact_group *from, const gb_ids *nodes)
{
	const gb_doxygen_graph *earlier = to->version.generated;
	size_t kept = 0;

	for (size_t i = 0; i < from->facts.count; i++) {
		const gb_graph_fact fact = from->facts.items[i];
		uint32_t element = find_element(&fact, earlier, from->version.generated, nodes);

		if (element != GB_NONE && fact.type == GB_FACT_COUNT) {
			const uint32_t count = earlier->graph->edges.items[element].count;

			if (count == fact.meaning->edge.count) {
				fact.meaning->old_count = 0;
			} else {
				element = GB_NONE;
				if (fact.meaning->old_count == 0)
					fact.meaning->old_count = count;
			}
		}
		if (element != GB_NONE)
			GB_TRY(GB_PUSH(&to->facts, (gb_graph_fact){fact.type, element, fact.meaning}));
		else
			from->facts.items[kept++] = fact;
	}
	from->facts.count = kept;
	return GB_OK;
}

static bool may_hide(const gb_graph_fact *fact, const gb_doxygen_graph *earlier,
                     const gb_doxygen_graph *generated, const gb_ids *nodes)
{
	if (!gb_doxygen_graph_is_read(earlier))
		return true;
	if (find_element(fact, earlier, generated, nodes) != GB_NONE)
		return false;
	return fact->type == GB_FACT_NODE
	           ? gb_doxygen_graph_may_hide_node(earlier, generated, fact->element)
	           : gb_doxygen_graph_may_hide_edge(earlier, generated, fact->element);
}

static int move_hidden_facts(gb_fact_group *to, gb_fact_group *from,
                             const gb_doxygen_graph *earlier, const gb_ids *nodes)
{
	size_t kept = 0;

	for (size_t i = 0; i < from->facts.count; i++) {
		const gb_graph_fact fact = from->facts.items[i];

		if (may_hide(&fact, earlier, from->version.generated, nodes))
			GB_TRY(GB_PUSH(&to->facts, fact));
		else
			from->facts.items[kept++] = fact;
	}
	from->facts.count = kept;
	return GB_OK;
}

/* The first line that draws each node, and after those each edge; 0 where none does. */
static int find_lines(gb_ids *out, const gb_fact_group *group, gb_error *err)
{
	const gb_graph_version *version = &group->version;
	const gb_graph *graph = version->generated->graph;
	gb_shape_marks marks = {0};
	int rc;

	GB_STEP(GB_RESIZE(out, graph->nodes.count + graph->edges.count + 1));
	GB_STEP(
	    gb_site_marks(&marks, version->held->site, version->graph, role_in(group, version), err));
	for (size_t i = marks.count; i-- > 0;) {
		const gb_shape_mark *mark = &marks.items[i];

		if (mark->edge != GB_NONE)
			out->items[graph->nodes.count + mark->edge] = mark->shape->place.first_line;
		else if (mark->node != GB_NONE)
			out->items[mark->node] = mark->shape->place.first_line;
	}
done:
	GB_RELEASE(&marks);
	return rc;
}

static int date_fact(const gb_graph_fact *fact, gb_first_seen seen, const gb_graph *graph,
                     const gb_ids *lines, gb_table *strings)
{
	gb_meaning *meaning = fact->meaning;
	const gb_edge *edge;

	if (fact->type != GB_FACT_GRAPH)
		seen.line =
		    lines->items[fact->element + (fact->type == GB_FACT_NODE ? 0 : graph->nodes.count)];
	seen.line = GB_MAX(seen.line, 1);
	if (fact->type != GB_FACT_COUNT)
		meaning->since = seen;
	if (fact->type == GB_FACT_EDGE && meaning->edge.count > 0)
		return GB_OK;
	meaning->changed = seen;
	if (meaning->type != GB_MEANING_EDGE)
		return GB_OK;
	edge = &graph->edges.items[fact->element];
	meaning->from_then = gb_table_intern(strings, gb_graph_name(graph, edge->from));
	meaning->to_then = gb_table_intern(strings, gb_graph_name(graph, edge->to));
	return meaning->from_then != NULL && meaning->to_then != NULL ? GB_OK : GB_ENOMEM;
}

static int date_facts(const gb_fact_group *group, gb_commit *commit, gb_table *strings,
                      gb_error *err)
{
	const bool hidden = group->hidden_before != NULL;
	gb_first_seen seen = {.source.commit = hidden ? group->hidden_before : commit,
	                      .previous = group->previous,
	                      .or_older = hidden};
	gb_ids lines = {0};
	int rc;

	seen.source.path = gb_table_intern(strings, path_in(group, &group->version));
	GB_STEP(GB_ALLOCATED(seen.source.path));
	GB_STEP(find_lines(&lines, group, err));
	for (size_t i = 0; i < group->facts.count; i++)
		GB_STEP(date_fact(&group->facts.items[i], seen, group->version.generated->graph, &lines,
		                  strings));
done:
	GB_RELEASE(&lines);
	return rc;
}

typedef struct folder_groups {
	const char *folder; /* interned */
	gb_fact_groups groups;
} folder_groups;

typedef GB_ARRAY(folder_groups) folder_list;

typedef struct walk {
	gb_repo *repo;
	gb_site_cache *cache;
	gb_table *strings;
	const gb_semantic_options *options;
	gb_commit_queue queue;
	GB_ARRAY(folder_list) waiting; /* by commit; not empty while the commit is in the queue */
} walk;

/* The groups of one folder, on their way from a commit that changed it to its parents. */
typedef struct step {
	walk *history;
	gb_commit *commit;
	folder_groups *here;
	GB_ARRAY(gb_earlier_sites) parents;
	GB_ARRAY(gb_graph_version) versions; /* for each parent, for each group */
	gb_ids nodes;                        /* of the present group, in the present parent */
} step;

static int groups_at(folder_groups **out, walk *history, gb_commit *commit, const char *folder)
{
	folder_list *folders;

	GB_TRY(GB_ALLOCATED(folder = gb_table_intern(history->strings, folder)));
	if (commit->index >= history->waiting.count)
		GB_TRY(GB_RESIZE(&history->waiting, (size_t)commit->index + 1));
	folders = &history->waiting.items[commit->index];
	if (folders->count == 0)
		GB_TRY(gb_commit_queue_push(&history->queue, commit));
	for (size_t i = 0; i < folders->count; i++) {
		*out = &folders->items[i];
		if ((*out)->folder == folder)
			return GB_OK;
	}
	GB_TRY(GB_PUSH(folders, (folder_groups){.folder = folder}));
	*out = &folders->items[folders->count - 1];
	return GB_OK;
}

/* Empties `group`. It will be looked for in the folder of `site`. */
static int send_group(walk *history, gb_commit *commit, const gb_site *site, gb_fact_group *group)
{
	folder_groups *here;
	int rc = GB_OK;

	if (group->facts.count == 0)
		goto done;
	GB_STEP(groups_at(&here, history, commit, gb_site_folder(site)));
	GB_STEP(GB_PUSH(&here->groups, *group));
	*group = (gb_fact_group){0};
done:
	release_group(group);
	return rc;
}

static int send_folder(walk *history, gb_commit *commit, folder_groups *from)
{
	folder_groups *to;

	GB_TRY(groups_at(&to, history, commit, from->folder));
	if (to->groups.count < from->groups.count) {
		const gb_fact_groups larger = from->groups;

		from->groups = to->groups;
		to->groups = larger;
	}
	for (; from->groups.count > 0; from->groups.count--)
		GB_TRY(GB_PUSH(&to->groups, from->groups.items[from->groups.count - 1]));
	return GB_OK;
}

static gb_graph_version *version_in(const step *self, size_t parent, size_t group)
{
	return &self->versions.items[parent * self->here->groups.count + group];
}

/* Finds the groups whose files the parent has unchanged, and reads the others' on all threads. */
static int match_files(step *self, size_t parent, gb_error *err)
{
	gb_earlier_sites *earlier = &self->parents.items[parent];
	gb_ids changed = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < self->here->groups.count; i++) {
		const gb_fact_group *group = &self->here->groups.items[i];
		uint32_t namesake;
		bool identical;

		if (group->facts.count == 0)
			continue;
		GB_STEP(gb_earlier_is_identical(&identical, &namesake, earlier, &group->version, err));
		if (identical)
			*version_in(self, parent, i) = group->version;
		else if (namesake != GB_NONE)
			GB_STEP(GB_PUSH(&changed, namesake));
	}
	GB_STEP(gb_site_preload(earlier->same->site, &changed, err));
done:
	GB_RELEASE(&changed);
	return rc;
}

static int note_previous(step *self, gb_fact_group *group, size_t parent,
                         const gb_graph_version *version)
{
	if (group->previous.commit != NULL)
		return GB_OK;
	group->previous.commit = self->commit->parents[parent];
	group->previous.path = gb_table_intern(self->history->strings, path_in(group, version));
	return GB_ALLOCATED(group->previous.path);
}

static int match_nodes(step *self, size_t parent, size_t index, gb_error *err)
{
	return gb_earlier_match_nodes(&self->nodes, &self->parents.items[parent],
	                              version_in(self, parent, index),
	                              self->here->groups.items[index].version.generated, err);
}

static int pass_shown(step *self, size_t parent, size_t index, gb_error *err)
{
	gb_fact_group *group = &self->here->groups.items[index];
	gb_graph_version *version = version_in(self, parent, index);
	gb_fact_group next;
	int rc;

	if (group->facts.count > 0 && version->held == NULL)
		GB_TRY(
		    gb_earlier_find(version, &self->parents.items[parent], group->version.generated, err));
	if (version->held == NULL)
		return GB_OK;
	GB_TRY(match_nodes(self, parent, index, err));
	next = gb_fact_group_start(group->role, *version);
	GB_STEP(move_shown_facts(&next, group, &self->nodes));
	if (group->facts.count > 0)
		GB_STEP(note_previous(self, group, parent, version));
	GB_STEP(send_group(self->history, self->commit->parents[parent], version->held->site, &next));
done:
	release_group(&next);
	return rc;
}

static int pass_hidden(step *self, size_t parent, size_t index, gb_error *err)
{
	gb_fact_group *group = &self->here->groups.items[index];
	const gb_graph_version *version = version_in(self, parent, index);
	gb_fact_group next;
	int rc;

	if (group->facts.count == 0 || version->held == NULL)
		return GB_OK;
	GB_TRY(match_nodes(self, parent, index, err));
	next = gb_fact_group_start(group->role, group->version);
	next.hidden_before = group->hidden_before != NULL ? group->hidden_before : self->commit;
	next.previous = group->previous;
	GB_STEP(move_hidden_facts(&next, group, version->generated, &self->nodes));
	GB_STEP(send_group(self->history, self->commit->parents[parent], version->held->site, &next));
done:
	release_group(&next);
	return rc;
}

static int pass_to_parent(step *self, uint32_t parent, gb_error *err)
{
	const gb_earlier_sites earlier = {.repo = self->history->repo,
	                                  .cache = self->history->cache,
	                                  .options = self->history->options,
	                                  .commit = self->commit,
	                                  .parent = self->commit->parents[parent],
	                                  .folder = self->here->folder};

	GB_TRY(GB_PUSH(&self->parents, earlier));
	GB_TRY(gb_earlier_sites_open(&self->parents.items[parent], err));
	GB_TRY(match_files(self, parent, err));
	for (size_t i = 0; i < self->here->groups.count; i++)
		GB_TRY(pass_shown(self, parent, i, err));
	return GB_OK;
}

/* Dating needs the lines of the maps, which the walk has not read. Nearly all are of one site. */
static int preload_dated(const gb_fact_groups *groups, gb_error *err)
{
	gb_site *site = NULL;
	gb_ids graphs = {0};
	int rc;

	for (size_t i = 0; i < groups->count; i++) {
		const gb_fact_group *group = &groups->items[i];

		if (group->facts.count == 0 || group->role != GB_FILE_MAP ||
		    (site != NULL && site != group->version.held->site))
			continue;
		site = group->version.held->site;
		GB_STEP(GB_PUSH(&graphs, group->version.graph));
	}
	rc = graphs.count > 1 ? gb_site_preload_files(site, &graphs, err) : GB_OK;
done:
	GB_RELEASE(&graphs);
	return rc;
}

static int pass_to_parents(step *self, uint32_t parent_count, gb_error *err)
{
	const gb_fact_groups *groups = &self->here->groups;

	GB_TRY(GB_RESIZE(&self->versions, groups->count * parent_count));
	for (uint32_t parent = 0; parent < parent_count; parent++)
		GB_TRY(pass_to_parent(self, parent, err));
	for (size_t i = 0; i < groups->count; i++) {
		for (uint32_t parent = 0; parent < parent_count; parent++)
			GB_TRY(pass_hidden(self, parent, i, err));
	}
	GB_TRY(preload_dated(groups, err));
	for (size_t i = 0; i < groups->count; i++) {
		if (groups->items[i].facts.count > 0)
			GB_TRY(date_facts(&groups->items[i], self->commit, self->history->strings, err));
	}
	return GB_OK;
}

static int is_unchanged(walk *history, const gb_commit *commit, const char *folder, gb_error *err)
{
	gb_reader *reader = gb_repo_reader(history->repo, 0);
	gb_entry now;
	gb_entry before;

	GB_TRY(gb_tree_find(&now, reader, &commit->tree, folder, err));
	GB_TRY(gb_tree_find(&before, reader, &commit->parents[0]->tree, folder, err));
	return gb_oid_equal(&now.id, &before.id);
}

static int visit_folder(walk *history, gb_commit *commit, folder_groups *here, gb_error *err)
{
	const uint32_t parent_count = gb_followed_parents(commit, history->options->first_parent);
	step self = {.history = history, .commit = commit, .here = here};
	int unchanged = false;
	int rc;

	for (uint32_t parent = 0; parent < parent_count; parent++)
		GB_TRY(gb_commit_load(commit->parents[parent], history->repo, err));
	if (parent_count > 0)
		GB_TRY(unchanged = is_unchanged(history, commit, here->folder, err));
	if (unchanged)
		return send_folder(history, commit->parents[0], here);
	rc = pass_to_parents(&self, parent_count, err);
	for (size_t i = 0; i < self.parents.count; i++)
		gb_earlier_sites_release(&self.parents.items[i]);
	GB_RELEASE(&self.parents);
	GB_RELEASE(&self.versions);
	GB_RELEASE(&self.nodes);
	return rc;
}

static void release_folders(folder_list *folders)
{
	for (size_t i = 0; i < folders->count; i++)
		gb_fact_groups_release(&folders->items[i].groups);
	GB_RELEASE(folders);
}

static int visit(walk *history, gb_commit *commit, gb_error *err)
{
	folder_list folders = history->waiting.items[commit->index];
	int rc = GB_OK;

	history->waiting.items[commit->index] = (folder_list){0};
	for (size_t i = 0; i < folders.count && rc == GB_OK; i++)
		rc = visit_folder(history, commit, &folders.items[i], err);
	release_folders(&folders);
	return rc;
}

int gb_fact_groups_follow(gb_fact_groups *groups, gb_site_cache *cache, const gb_blame *lines,
                          const gb_semantic_options *options, gb_table *strings, gb_error *err)
{
	walk history = {.repo = lines->repo, .cache = cache, .strings = strings, .options = options};
	gb_commit *commit;
	int rc = GB_OK;

	for (size_t i = 0; i < groups->count; i++)
		GB_STEP(send_group(&history, lines->commit, groups->items[i].version.held->site,
		                   &groups->items[i]));
	for (size_t visited = 0; (commit = gb_commit_queue_pop(&history.queue)) != NULL; visited++) {
		gb_progress(gb_repo_runtime(lines->repo), "Following graphs", visited, 0);
		GB_STEP(visit(&history, commit, err));
	}
done:
	for (size_t i = 0; i < history.waiting.count; i++)
		release_folders(&history.waiting.items[i]);
	GB_RELEASE(&history.waiting);
	gb_commit_queue_release(&history.queue);
	return rc;
}
