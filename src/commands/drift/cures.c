#include "commands/drift/cures.h"

#include "graph/reach.h"
#include "trim/trim.h"
#include "trim/wording.h"
#include "util/text.h"

enum {
	MOST_FILES_READ = 10000 /* to judge a file can take time in the square of what it reads */
};

static int keep_text(const char **text, gb_drift *drift)
{
	return *text != NULL ? GB_ALLOCATED(*text = gb_arena_strdup(&drift->strings, *text)) : GB_OK;
}

static int judge(gb_costly_edge *costly, gb_drift *drift, gb_trimmer *trimmer, gb_error *err)
{
	gb_cure *cure = &costly->cure;
	gb_removal *removal = &cure->removal;
	int unused;

	if (costly->edge.kind != GB_KIND_INCLUDE)
		return GB_OK;
	GB_TRY(unused = gb_trimmer_judge(removal, trimmer, costly->edge.from, costly->edge.to, err));
	cure->verdict = unused == 0                      ? GB_CURE_USED
	                : removal->doubt == GB_TRIM_SURE ? GB_CURE_REMOVE
	                                                 : GB_CURE_LEFT_ALONE;
	cure->additions = removal->additions.count;
	GB_RELEASE(&removal->additions);
	removal->edge = costly->edge;
	GB_TRY(keep_text(&removal->doubt_file, drift));
	return keep_text(&removal->doubt_name, drift);
}

static bool reads_too_much(gb_reach *reach, const char *file)
{
	const uint32_t node = gb_graph_find(reach->graph, file);

	if (gb_graph_size(reach->graph) <= MOST_FILES_READ || node == GB_NONE)
		return false;
	if (reach->count == 0 || reach->nodes[0] != node)
		gb_reach_run(reach, &node, 1, GB_FORWARD);
	return reach->count > MOST_FILES_READ;
}

int gb_drift_find_cures(gb_drift *drift, gb_timeline *timeline, size_t top, gb_error *err)
{
	const gb_runtime *runtime = gb_repo_runtime(gb_timeline_repo(timeline));
	gb_costly_edge *costly = drift->costly.items;
	gb_trimmer *trimmer = NULL;
	gb_reach reach = {0};
	size_t passed_over = 0;
	int rc;

	if (drift->costly.count == 0)
		return GB_OK;
	GB_STEP(gb_reach_init(&reach, drift->graph));
	for (size_t first = 0, entries = 0; first < drift->costly.count && entries < top; first++) {
		gb_progress(runtime, "judging includes", first, drift->costly.count);
		if (costly[first].continues_chain)
			continue;
		entries++;
		if (reads_too_much(&reach, costly[first].edge.from)) {
			passed_over++;
			continue;
		}
		if (trimmer == NULL)
			GB_STEP(
			    gb_trimmer_open(&trimmer, gb_timeline_sources(timeline), drift->tip, NULL, err));
		for (size_t i = first; i != SIZE_MAX; i = costly[i].next)
			GB_STEP(judge(&costly[i], drift, trimmer, err));
	}
	if (passed_over > 0)
		gb_warn(runtime,
		        "whether %zu costly include%s can go is unknown, as the including file reaches "
		        "over 10,000 others; trim takes the time to tell",
		        passed_over, gb_plural(passed_over));
done:
	gb_reach_release(&reach);
	gb_trimmer_free(trimmer);
	if (rc >= 0 || rc == GB_ENOMEM)
		return rc;
	gb_warn(runtime, "whether the costly includes can go is unknown: %s", gb_error_text(err, rc));
	return GB_OK;
}

const gb_costly_edge *gb_best_cure(const gb_drift *drift, const gb_costly_edge *entry)
{
	const gb_costly_edge *best = entry;

	for (size_t i = entry->next; i != SIZE_MAX; i = drift->costly.items[i].next) {
		const gb_cure *cure = &drift->costly.items[i].cure;

		if (cure->verdict > best->cure.verdict ||
		    (cure->verdict == GB_CURE_REMOVE && cure->removal.weight > best->cure.removal.weight))
			best = &drift->costly.items[i];
	}
	return best;
}

const char *gb_cure_name(gb_cure_verdict verdict)
{
	static const char *const names[] = {
	    [GB_CURE_USED] = "used", [GB_CURE_LEFT_ALONE] = "left-alone", [GB_CURE_REMOVE] = "remove"};

	return names[verdict];
}

void gb_doc_cure_detail(gb_document *doc, const gb_cure *cure)
{
	if (cure->verdict == GB_CURE_LEFT_ALONE)
		gb_doc_trim_doubt(doc, &cure->removal);
	if (cure->verdict != GB_CURE_REMOVE)
		return;
	gb_doc_add(doc, GB_STYLE_PLAIN, "saves %s",
	           gb_format_bytes((uint64_t)cure->removal.weight).text);
	if (cure->additions > 0)
		gb_doc_add(doc, GB_STYLE_PLAIN, " net, with %zu include%s to add", cure->additions,
		           gb_plural(cure->additions));
}
