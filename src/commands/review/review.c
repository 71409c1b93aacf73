#include "commands/review/review.h"

#include "commands/review/internal.h"
#include "doxygen/version.h"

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
	for (gb_file_role role = 0; pair->generated[side] != NULL && role <= GB_FILE_MAP; role++) {
		const char *path = gb_site_path(self->sites[side], pair->graphs[side], role);
		const size_t count = self->review->skipped.count;
		const gb_graph_file *parsed;
		bool same = false;

		if (path != NULL && pair->generated[gb_other_side(side)] != NULL)
			GB_TRY(gb_same_file(&same, self, pair, role, err));
		if (path == NULL || (same && gb_doxygen_graph_is_read(pair->generated[side])))
			continue;
		GB_TRY(gb_site_drawing(&parsed, self->sites[side], pair->graphs[side], role, err));
		if (parsed->state == GB_GRAPH_FILE_READ)
			continue;
		*broken |= parsed == pair->generated[side]->drawing || role < GB_FILE_MAP;
		if (count == 0 || strcmp(self->review->skipped.items[count - 1].path, path) != 0)
			GB_TRY(GB_PUSH(&self->review->skipped, (gb_review_skipped){path, parsed->problem}));
	}
	return GB_OK;
}

/* An icon or a linker map is skipped, but it is not a graph that might have changed. */
static bool is_graph(const gb_pair *pair)
{
	const gb_doxygen_graph *generated = main_graph(pair);

	return generated->kind != GB_DOXYGEN_OTHER ||
	       generated->drawing->state != GB_GRAPH_FILE_FOREIGN;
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
	    pair->generated[GB_OLD] != NULL ? pair->generated[GB_OLD]->drawing->graphviz : "";
	const char *after =
	    pair->generated[GB_NEW] != NULL ? pair->generated[GB_NEW]->drawing->graphviz : "";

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

		if (gb_doxygen_graph_is_read(generated) && !gb_pair_is_alike(&self->pairs.items[i]))
			GB_TRY(gb_facts_load(self, gb_doxygen_graph_family(generated->kind), err));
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

static int review_all_sites(gb_review *review, gb_repo *repo, const gb_review_input inputs[2],
                            const gb_pathspec *paths, gb_error *err)
{
	gb_finding_keys keys = {0};
	int rc = GB_OK;

	for (size_t i = 0; rc >= 0 && i < review->sites.count; i += 2) {
		gb_site *const *sites = review->sites.items + i;
		const size_t known = review->graphs.count;
		gb_site_review self = {.review = review,
		                       .keys = &keys,
		                       .repo = repo,
		                       .commits = {inputs[GB_OLD].commit, inputs[GB_NEW].commit},
		                       .sites = {sites[GB_OLD], sites[GB_NEW]}};

		self.folder_moved = strcmp(folder_below(sites[GB_OLD], inputs[GB_OLD]),
		                           folder_below(sites[GB_NEW], inputs[GB_NEW])) != 0;
		rc = review_sites(&self, paths, err);
		if (gb_site_count(sites[GB_OLD]) == 0 && review->graphs.count > known)
			review->new_folder = gb_site_folder(sites[GB_NEW]);
		for (gb_family family = 0; family < GB_FAMILIES; family++)
			gb_facts_release(&self.facts[family]);
		GB_RELEASE(&self.pairs);
	}
	gb_table_release(&keys.changes);
	gb_table_release(&keys.doubts);
	gb_table_release(&keys.renames);
	gb_table_release(&keys.reaches);
	gb_buf_release(&keys.key);
	return rc;
}

int gb_review_run(gb_review **out, gb_site_cache *cache, gb_review_input before,
                  gb_review_input after, const gb_pathspec *paths, gb_error *err)
{
	const gb_review_input inputs[2] = {before, after};
	gb_review *review = calloc(1, sizeof *review);
	int rc;

	GB_STEP(GB_ALLOCATED(review));
	review->doxygen = review->graphviz = (gb_review_versions){"", ""};
	GB_STEP(gb_review_open_sites(review, cache, inputs, err));
	GB_STEP(review_all_sites(review, gb_site_cache_repo(cache), inputs, paths, err));
	GB_STEP(gb_finish_findings(review));
done:
	if (rc < 0)
		gb_review_free(review);
	*out = rc < 0 ? NULL : review;
	return rc;
}

void gb_review_free(gb_review *review)
{
	if (review == NULL)
		return;
	for (size_t i = 0; i < review->graphs.count; i++)
		GB_RELEASE(&review->graphs.items[i].changes);
	for (size_t i = 0; i < review->changes.count; i++)
		GB_RELEASE(&review->changes.items[i].causes);
	for (size_t i = 0; i < review->sites.count; i++)
		gb_site_free(review->sites.items[i]);
	GB_RELEASE(&review->graphs);
	GB_RELEASE(&review->changes);
	GB_RELEASE(&review->unseen);
	GB_RELEASE(&review->doubts);
	GB_RELEASE(&review->renames);
	GB_RELEASE(&review->reaches);
	GB_RELEASE(&review->skipped);
	GB_RELEASE(&review->sites);
	gb_arena_release(&review->arena);
	free(review);
}

bool gb_review_has_findings(const gb_review *review)
{
	return review->changes.count > 0 || review->unseen.count > 0 ||
	       review->totals[GB_REVIEW_CHANGED] > 0 || review->totals[GB_REVIEW_ADDED] > 0 ||
	       review->totals[GB_REVIEW_REMOVED] > 0;
}

const char *gb_review_status_name(gb_review_status status)
{
	static const char *const names[GB_REVIEW_STATUSES] = {"noise", "changed", "added", "removed",
	                                                      "unknown"};

	return names[status];
}

const char *gb_review_reason_name(gb_review_reason reason)
{
	static const char *const names[GB_REASONS] = {
	    [GB_REASON_REDRAWN] = "redrawn",       [GB_REASON_TOOL] = "tool-version",
	    [GB_REASON_LABEL] = "label",           [GB_REASON_TOOLTIP] = "tooltip",
	    [GB_REASON_LAYOUT] = "layout",         [GB_REASON_RENUMBERING] = "renumbering",
	    [GB_REASON_FORMATTING] = "formatting", [GB_REASON_UNREADABLE] = "unreadable",
	    [GB_REASON_TRUNCATED] = "truncated",   [GB_REASON_NODE_LIMIT] = "node-limit",
	    [GB_REASON_MAP_ONLY] = "map-only",     [GB_REASON_UNCONFIRMED] = "unconfirmed"};

	return names[reason];
}

const char *gb_review_verdict_name(gb_review_verdict verdict)
{
	return verdict == GB_VERDICT_ADDED     ? "added"
	       : verdict == GB_VERDICT_REMOVED ? "removed"
	                                       : "count";
}
