#include "commands/review/review.h"

#include "commands/review/judge.h"
#include "commands/review/pairing.h"
#include "commands/review/presence.h"
#include "commands/review/twins.h"
#include "util/runtime.h"

enum {
	COMMIT_BATCH = 256 /* neighbours share their trees */
};

/* The side that describes a graph: the new one if it can be read. */
static const gb_doxygen_graph *main_graph(const gb_pair *pair)
{
	const gb_doxygen_graph *before = pair->generated[GB_OLD];
	const gb_doxygen_graph *after = pair->generated[GB_NEW];

	return after == NULL || (before != NULL && !gb_doxygen_graph_is_read(after) &&
	                         gb_doxygen_graph_is_read(before))
	           ? before
	           : after;
}

static bool is_wanted(const gb_site_review *self, const gb_pair *pair, const gb_pathspec *paths)
{
	bool included = false;

	if (paths == NULL || gb_pathspec_is_empty(paths))
		return true;
	for (gb_side side = GB_OLD; side <= GB_NEW; side++) {
		for (gb_file_role role = 0; pair->generated[side] != NULL && role <= GB_FILE_MD5; role++) {
			const char *name = role == GB_FILE_MD5
			                       ? pair->generated[side]->subject
			                       : gb_site_path(self->sites[side], pair->graphs[side], role);

			if (name != NULL && gb_patterns_match(&paths->exclude, name))
				return false;
			included |= name != NULL && gb_pathspec_matches(paths, name);
		}
	}
	return included;
}

/* Notes each file of the pair that differs and cannot be read. Sets *broken if it may be a graph.
 */
static int note_skipped(bool *broken, gb_site_review *self, const gb_pair *pair, gb_side side,
                        gb_error *err)
{
	for (gb_file_role role = 0; pair->generated[side] != NULL && role <= GB_FILE_PICTURE; role++) {
		const char *path = gb_site_path(self->sites[side], pair->graphs[side], role);
		const size_t count = self->review->skipped.count;
		const gb_graph_file *parsed;
		bool same = false;

		if (path != NULL && pair->generated[gb_other_side(side)] != NULL)
			GB_TRY(gb_same_file(&same, self, pair, role, err));
		if (path == NULL || (same && gb_doxygen_graph_is_read(pair->generated[side])))
			continue;
		GB_TRY(gb_site_graph_file(&parsed, self->sites[side], pair->graphs[side], role, err));
		if (parsed == NULL && path == gb_site_main_path(self->sites[side], pair->graphs[side]))
			parsed = pair->generated[side]->file;
		if (parsed == NULL || parsed->state == GB_GRAPH_FILE_READ)
			continue;
		*broken |= parsed == pair->generated[side]->file || role < GB_FILE_MAP;
		if (count == 0 || strcmp(self->review->skipped.items[count - 1].path, path) != 0)
			GB_TRY(GB_PUSH(&self->review->skipped, (gb_review_skipped){path, parsed->problem}));
	}
	return GB_OK;
}

/* An icon or a linker map is skipped, but it is not a graph that might have changed. */
static bool is_graph(const gb_pair *pair)
{
	const gb_doxygen_graph *generated = main_graph(pair);

	return generated->kind != GB_DOXYGEN_OTHER || generated->file->state != GB_GRAPH_FILE_FOREIGN;
}

static gb_review_side side_of(const gb_site_review *self, const gb_pair *pair, gb_side side)
{
	const uint32_t graph = pair->graphs[side];

	return (gb_review_side){self->sites[side], graph,
	                        graph != GB_NONE ? gb_site_main_path(self->sites[side], graph) : NULL};
}

static void note_graphviz(gb_review_versions *versions, const gb_pair *pair)
{
	const char *before =
	    pair->generated[GB_OLD] != NULL ? pair->generated[GB_OLD]->file->graphviz : "";
	const char *after =
	    pair->generated[GB_NEW] != NULL ? pair->generated[GB_NEW]->file->graphviz : "";

	if (before[0] != '\0' && after[0] != '\0' && strcmp(versions->before, versions->after) == 0)
		*versions = (gb_review_versions){before, after};
}

static bool is_partial(const gb_doxygen_graph *generated)
{
	return generated != NULL && gb_doxygen_graph_is_read(generated) &&
	       (!generated->edges_known || generated->nameless > 0);
}

static int review_pair(gb_site_review *self, const gb_pair *pair, gb_error *err)
{
	gb_review *review = self->review;
	const gb_doxygen_graph *generated = main_graph(pair);
	bool broken = false;

	GB_TRY(note_skipped(&broken, self, pair, GB_NEW, err));
	GB_TRY(note_skipped(&broken, self, pair, GB_OLD, err));
	if (!is_graph(pair))
		return GB_OK;
	note_graphviz(&review->graphviz, pair);
	GB_TRY(GB_PUSH(&review->graphs,
	               (gb_review_graph){.kind = generated->kind,
	                                 .title = generated->title[0] != '\0' ? generated->title
	                                                                      : generated->subject,
	                                 .subject = generated->subject,
	                                 .is_partial = is_partial(pair->generated[GB_OLD]) ||
	                                               is_partial(pair->generated[GB_NEW]),
	                                 .before = side_of(self, pair, GB_OLD),
	                                 .after = side_of(self, pair, GB_NEW)}));
	return gb_judge_pair(&review->graphs.items[review->graphs.count - 1], self, pair, broken, err);
}

static bool is_recent(const char *doxygen)
{
	gb_doxygen_version version = 0;

	return gb_doxygen_version_parse(&version, doxygen) != NULL && version >= GB_DOXYGEN(1, 14, 0);
}

static int note_doxygen(gb_site_review *self, gb_error *err)
{
	gb_review_versions *known = &self->review->doxygen;
	gb_review_versions versions;

	GB_TRY(gb_site_doxygen_version(&versions.before, self->sites[GB_OLD], err));
	GB_TRY(gb_site_doxygen_version(&versions.after, self->sites[GB_NEW], err));
	self->recent_doxygen = is_recent(versions.before) || is_recent(versions.after);
	if (versions.before[0] == '\0' || versions.after[0] == '\0')
		return GB_OK;
	self->doxygen_changed = strcmp(versions.before, versions.after) != 0;
	if (strcmp(known->before, known->after) == 0)
		*known = versions;
	return GB_OK;
}

static int preload_differing_files(gb_site_review *self, gb_side side, gb_error *err)
{
	gb_ids graphs = {0};
	int rc;

	for (size_t i = 0; i < self->pairs.count; i++)
		if (self->pairs.items[i].generated[side] != NULL)
			GB_STEP(GB_PUSH(&graphs, self->pairs.items[i].graphs[side]));
	rc = gb_site_preload_files(self->sites[side], &graphs, err);
done:
	GB_RELEASE(&graphs);
	return rc;
}

static int review_sites(gb_site_review *self, const gb_pathspec *paths, gb_error *err)
{
	GB_TRY(gb_pair_graphs(self, err));
	if (self->pairs.count == 0)
		return GB_OK;
	GB_TRY(note_doxygen(self, err));
	GB_TRY(preload_differing_files(self, GB_OLD, err));
	GB_TRY(preload_differing_files(self, GB_NEW, err));
	for (size_t i = 0; i < self->pairs.count; i++) {
		const gb_doxygen_graph *generated = main_graph(&self->pairs.items[i]);
		const gb_family family = gb_doxygen_graph_family(generated->kind);

		if (self->facts[family].loaded || !gb_doxygen_graph_is_read(generated) ||
		    generated->leftover || gb_pair_is_alike(&self->pairs.items[i]))
			continue;
		GB_TRY(gb_facts_load(self, family, err));
		if (family != GB_FAMILY_OTHER)
			GB_TRY(gb_facts_find_renames(self, &self->facts[family]));
	}
	GB_TRY(gb_pair_moved_graphs(self));
	gb_note_missing_graphs(self);
	for (size_t i = 0; i < self->pairs.count; i++)
		if (is_wanted(self, &self->pairs.items[i], paths))
			GB_TRY(review_pair(self, &self->pairs.items[i], err));
	return GB_OK;
}

static const char *folder_below(const gb_site *site, gb_review_input input)
{
	const char *folder = gb_site_folder(site) + (input.folder != NULL ? strlen(input.folder) : 0);

	return folder + (folder[0] == '/');
}

/* Which graphs to review; at {0}, all. */
typedef struct selection {
	const gb_pathspec *paths;
	const char *only;
	bool paths_only;
} selection;

static int review_all_sites(gb_review *review, gb_repo *repo, const gb_review_input inputs[2],
                            selection wanted, gb_error *err)
{
	int rc = GB_OK;

	for (size_t i = 0; rc >= 0 && i < review->sites.count; i += 2) {
		gb_site *const *sites = review->sites.items + i;
		const size_t known = review->graphs.count;
		gb_site_review self = {.review = review,
		                       .repo = repo,
		                       .commits = {inputs[GB_OLD].commit, inputs[GB_NEW].commit},
		                       .options = inputs[GB_NEW].options,
		                       .sites = {sites[GB_OLD], sites[GB_NEW]},
		                       .only = wanted.only,
		                       .paths_only = wanted.paths_only};

		self.folder_moved = strcmp(folder_below(sites[GB_OLD], inputs[GB_OLD]),
		                           folder_below(sites[GB_NEW], inputs[GB_NEW])) != 0;
		rc = review_sites(&self, wanted.paths, err);
		if (gb_site_count(sites[GB_OLD]) == 0 && review->graphs.count > known)
			review->new_folder = gb_site_folder(sites[GB_NEW]);
		for (gb_family family = 0; family < GB_FAMILIES; family++)
			gb_facts_release(&self.facts[family]);
		GB_RELEASE(&self.pairs);
		gb_table_release(&self.near);
	}
	return rc;
}

typedef struct comparison {
	gb_review *review;
	gb_repo *repo;
	const gb_review_input *inputs;
	selection wanted;
} comparison;

static int compare(void *context, gb_error *err)
{
	const comparison *self = context;

	GB_TRY(review_all_sites(self->review, self->repo, self->inputs, self->wanted, err));
	return gb_finish_findings(self->review);
}

/* A class has a graph only while it has an edge, so an edge came or went with such a graph. */
static bool has_class_graph_alone(const gb_site *site, const gb_site *other)
{
	for (uint32_t graph = 0; gb_site_count(other) > 0 && graph < gb_site_count(site); graph++) {
		if (gb_doxygen_graph_family(gb_site_named_kind(site, graph)) == GB_FAMILY_CLASSES &&
		    gb_site_find_stem(other, gb_site_stem(site, graph)) == GB_NONE)
			return true;
	}
	return false;
}

static bool expects_class_causes(const comparison *self)
{
	const gb_cause_options *options = self->inputs[GB_NEW].options;
	gb_site *const *sites = self->review->sites.items;

	if (options == NULL || options->finder == NULL || self->inputs[GB_OLD].commit == NULL ||
	    self->wanted.paths_only || self->wanted.only != NULL ||
	    (self->wanted.paths != NULL && !gb_pathspec_is_empty(self->wanted.paths)))
		return false;
	for (size_t i = 0; i < self->review->sites.count; i++) {
		if (has_class_graph_alone(sites[i], sites[i ^ 1]))
			return true;
	}
	return false;
}

static int run(gb_review **out, gb_site_cache *cache, const gb_review_input inputs[2],
               selection wanted, gb_error *err)
{
	gb_review *review = calloc(1, sizeof *review);
	comparison work = {review, gb_site_cache_repo(cache), inputs, wanted};
	const gb_range docs = {.base = inputs[GB_OLD].commit, .tip = inputs[GB_NEW].commit};
	int rc;

	GB_STEP(GB_ALLOCATED(review));
	review->doxygen = review->graphviz = (gb_review_versions){"", ""};
	review->commit = inputs[GB_NEW].commit;
	GB_STEP(gb_review_open_sites(review, cache, inputs, wanted.only, err));
	rc = expects_class_causes(&work)
	         ? gb_cause_read_classes_during(inputs[GB_NEW].options->finder, &docs, 1,
	                                        (gb_cause_job){compare, &work, false}, err)
	         : compare(&work, err);
done:
	if (rc < 0)
		gb_review_free(review);
	*out = rc < 0 ? NULL : review;
	return rc;
}

int gb_review_run(gb_review **out, gb_site_cache *cache, gb_review_input before,
                  gb_review_input after, const gb_pathspec *paths, gb_error *err)
{
	return run(out, cache, (const gb_review_input[]){before, after}, (selection){.paths = paths},
	           err);
}

int gb_review_paths(gb_review **out, gb_site_cache *cache, gb_review_input before,
                    gb_review_input after, gb_error *err)
{
	return run(out, cache, (const gb_review_input[]){before, after},
	           (selection){.paths_only = true}, err);
}

int gb_review_commit(gb_review **out, gb_site_cache *cache, gb_cause_finder *finder,
                     gb_commit *commit, const char *only, gb_error *err)
{
	const gb_cause_options *options = finder != NULL ? gb_cause_finder_options(finder) : NULL;
	gb_review_input inputs[2] = {{.options = options}, {.commit = commit, .options = options}};

	*out = NULL;
	GB_TRY(gb_commit_parent(&inputs[GB_OLD].commit, commit, 0, gb_site_cache_repo(cache), err));
	GB_TRY(run(out, cache, inputs, (selection){.only = only}, err));
	if (finder == NULL || inputs[GB_OLD].commit == NULL)
		return GB_OK;
	return gb_review_find_causes(*out, finder, inputs[GB_OLD].commit, commit, false, err);
}

int gb_review_has_graphs(bool *out, gb_site_cache *cache, gb_review_input input,
                         const gb_pathspec *paths, gb_error *err)
{
	gb_review *all;

	*out = false;
	if (input.commit != NULL && input.folder == NULL && gb_pathspec_is_empty(paths))
		GB_TRY(gb_trees_differ_in(out, gb_repo_reader(gb_site_cache_repo(cache), 0), NULL,
		                          &input.commit->tree, gb_is_doxygen_graph_path, err));
	if (*out)
		return GB_OK;
	/* No file name is Doxygen's, so read the files: a review against nothing lists each graph. */
	GB_TRY(gb_review_run(&all, cache, (gb_review_input){0}, input, paths, err));
	*out = all->graphs.count > 0;
	gb_review_free(all);
	return GB_OK;
}

typedef struct regeneration_search {
	gb_repo *repo;
	gb_commits commits;
	bool *found; /* by those */
} regeneration_search;

static int look_for_graphs(void *context, size_t index, unsigned worker, gb_error *err)
{
	const regeneration_search *self = context;
	const gb_commit *commit = self->commits.items[index];
	const gb_commit *parent = gb_first_parent(commit);

	if (commit->boundary)
		return GB_OK;
	return gb_trees_differ_in(&self->found[index], gb_repo_reader(self->repo, worker),
	                          parent != NULL ? &parent->tree : NULL, &commit->tree,
	                          gb_is_doxygen_graph_path, err);
}

int gb_review_regenerations(gb_commits *out, gb_repo *repo, gb_range range, gb_error *err)
{
	regeneration_search self = {.repo = repo};
	gb_commit *parent;
	int rc;

	GB_STEP(gb_range_commits(&self.commits, repo, range, true, err));
	for (size_t i = 0; i < self.commits.count; i++)
		GB_STEP(gb_commit_parent(&parent, self.commits.items[i], 0, repo, err));
	GB_STEP(GB_ALLOCATED(self.found = gb_calloc(self.commits.count, sizeof *self.found)));
	GB_STEP(gb_parallel_for(self.commits.count, COMMIT_BATCH, gb_repo_runtime(repo)->jobs,
	                        look_for_graphs, &self, err));
	for (size_t i = 0; i < self.commits.count; i++)
		if (self.found[i])
			GB_STEP(GB_PUSH(out, self.commits.items[i]));
done:
	free(self.found);
	GB_RELEASE(&self.commits);
	return rc;
}

/*
 * Whether most causes point the way that the count went. If not, the count changed through the
 * settings or through uncommitted files, and the includes only moved.
 */
static bool point_the_same_way(const gb_review_change *change)
{
	const bool fell = gb_review_change_fell(change);
	size_t agreeing = 0;

	for (size_t i = 0; i < change->causes.count; i++)
		agreeing += change->causes.items[i].removed == fell;
	return 2 * agreeing > change->causes.count;
}

static int find_cause(gb_review_change *change, gb_cause_finder *finder, gb_cause_query query,
                      gb_error *err)
{
	const gb_dependency *first;

	if (!gb_cause_kind_of(&query.kind, change->relation))
		return GB_OK;
	query.from = change->edge.from;
	query.to = change->edge.to;
	query.removed = change->verdict == GB_VERDICT_REMOVED;
	query.came_or_went = change->relation == GB_RELATION_DIRECTORY &&
	                     (query.removed || change->verdict == GB_VERDICT_ADDED);
	query.asks_was_there = true;
	GB_TRY(gb_cause_find(&change->causes, finder, &query, err));
	if (gb_sources_agree(&change->causes))
		return GB_OK;
	if (change->relation == GB_RELATION_DIRECTORY && !point_the_same_way(change))
		change->causes.count = 0;
	if (change->causes.count > 0 && change->causes.items[0].directory_commit != NULL) {
		change->edge.commit = change->causes.items[0].directory_commit;
		return GB_OK;
	}
	if (change->causes.count != 1)
		return GB_OK;
	first = &change->causes.items[0].include;
	change->edge.commit = first->commit;
	change->edge.line = change->relation != GB_RELATION_DIRECTORY ? first->line : 0;
	change->edge.file = first->file;
	return GB_OK;
}

static bool may_hide_includes(const gb_review_graph *graph)
{
	return graph->is_partial && graph->status != GB_REVIEW_NOISE &&
	       gb_doxygen_graph_family(graph->kind) == GB_FAMILY_FILES &&
	       gb_site_count(graph->before.site) > 0 && gb_site_count(graph->after.site) > 0;
}

bool gb_review_graph_hides(const gb_review_graph *graph, const gb_dependency *include)
{
	return may_hide_includes(graph) &&
	       gb_names_path(graph->subject,
	                     graph->kind == GB_DOXYGEN_INCLUDES ? include->from : include->to);
}

static bool is_hidden(const gb_review *review, const gb_ids *maps, const gb_dependency *include)
{
	for (size_t i = 0; i < maps->count; i++) {
		if (gb_review_graph_hides(&review->graphs.items[maps->items[i]], include))
			return true;
	}
	return false;
}

static bool is_reported(const gb_review *review, const gb_dependency *include)
{
	for (size_t i = 0; i < review->changes.count; i++) {
		const gb_review_change *change = &review->changes.items[i];

		for (size_t j = 0; change->relation == GB_RELATION_INCLUDE && j < change->causes.count; j++)
			if (gb_compare_dependencies(&change->causes.items[j].include, include) == 0)
				return true;
	}
	return false;
}

static int compare_edges(const void *left, const void *right)
{
	return gb_compare_dependencies(&((const gb_review_change *)left)->edge,
	                               &((const gb_review_change *)right)->edge);
}

/* A PNG site's maps only hint at a changed include; the sources say which it is. */
static int find_unseen(gb_review *review, gb_cause_finder *finder, gb_cause_query query,
                       gb_error *err)
{
	gb_causes causes = {0};
	gb_ids maps = {0};
	int rc = GB_OK;

	for (uint32_t i = 0; i < review->graphs.count; i++)
		if (may_hide_includes(&review->graphs.items[i]))
			GB_STEP(GB_PUSH(&maps, i));
	query.kind = GB_CAUSE_OF_ANYTHING;
	if (maps.count > 0)
		GB_STEP(gb_cause_find(&causes, finder, &query, err));
	for (size_t i = 0; i < causes.count; i++) {
		const gb_cause *cause = &causes.items[i];

		if (is_hidden(review, &maps, &cause->include) && !is_reported(review, &cause->include))
			GB_STEP(GB_PUSH(&review->unseen,
			                (gb_review_change){.edge = cause->include,
			                                   .line_commit = cause->line_commit,
			                                   .relation = GB_RELATION_INCLUDE,
			                                   .verdict = cause->removed ? GB_VERDICT_REMOVED
			                                                             : GB_VERDICT_ADDED}));
	}
	GB_SORT(&review->unseen, compare_edges);
done:
	GB_RELEASE(&causes);
	GB_RELEASE(&maps);
	return rc;
}

/* Sources that cannot be read have been warned of. */
static int note_sources(gb_review *review, gb_cause_finder *finder, const gb_cause_query *query,
                        gb_error *err)
{
	int rc = gb_cause_finder_sources(&review->sources[GB_OLD], finder, query->old_docs, err);

	if (rc == GB_OK)
		rc = gb_cause_finder_sources(&review->sources[GB_NEW], finder, query->new_docs, err);
	return rc == GB_ENOMEM ? rc : GB_OK;
}

int gb_review_find_causes(gb_review *review, gb_cause_finder *finder, gb_commit *before,
                          gb_commit *after, bool skips_directories, gb_error *err)
{
	const gb_cause_query query = {.old_docs = before,
	                              .new_docs = after,
	                              .doxygen_changed =
	                                  strcmp(review->doxygen.before, review->doxygen.after) != 0};

	for (size_t i = 0; i < review->changes.count; i++)
		if (!skips_directories || review->changes.items[i].relation != GB_RELATION_DIRECTORY)
			GB_TRY(find_cause(&review->changes.items[i], finder, query, err));
	GB_TRY(gb_set_redrawn_apart(review));
	GB_TRY(find_unseen(review, finder, query, err));
	return review->changes.count + review->unseen.count + review->redrawn.count > 0
	           ? note_sources(review, finder, &query, err)
	           : GB_OK;
}
