/*
 * An answer is touched by the includes that it shows: those of a tree, of a route or a cut, of a
 * violation, or that came or went. It is also touched by those that may mean a file that it looks
 * for, and `why` without a route, `drift` and `report` by all that the files in question reach.
 *
 * The folder to suggest is the one in which most would be found. Of equals it is the one that the
 * guesses chose, and then the one nearest to the path that was asked about.
 */
#include "output/doubts.h"

#include "graph/reach.h"
#include "graph/rollup.h"
#include "util/text.h"

#include <ctype.h>
#include <string.h>

enum {
	/* Each lookup lists a whole revision, which a long history cannot afford for every commit. */
	MOST_REVISIONS = 4
};

void gb_doubts_release(gb_doubts *doubts)
{
	gb_table_release(&doubts->folders);
	gb_table_release(&doubts->edges);
	GB_RELEASE(&doubts->votes);
	GB_RELEASE(&doubts->suspects);
	gb_buf_release(&doubts->scratch);
}

/* Leaves the key of an edge in `scratch`. */
static int make_key(gb_doubts *doubts, const char *from, const char *to, bool bracketed)
{
	gb_buf_truncate(&doubts->scratch, 0);
	gb_buf_add(&doubts->scratch, from, strlen(from) + 1);
	gb_buf_puts(&doubts->scratch, bracketed ? "<" : "");
	gb_buf_puts(&doubts->scratch, to);
	gb_buf_puts(&doubts->scratch, bracketed ? ">" : "");
	return gb_buf_status(&doubts->scratch);
}

static int make_include_key(gb_doubts *doubts, const gb_unresolved *include)
{
	return include->chosen != NULL ? make_key(doubts, include->file, include->chosen, false)
	                               : make_key(doubts, include->file, include->spelling, true);
}

static int add_suspect(gb_doubts *doubts, bool guessed, const gb_commit *commit)
{
	uint32_t id;

	GB_TRY(gb_table_add(&id, &doubts->edges, doubts->scratch.data, doubts->scratch.size));
	if (id < doubts->suspects.count)
		return GB_OK;
	return GB_PUSH(&doubts->suspects,
	               (gb_suspect_edge){.commit = commit, .guessed = guessed, .open = true});
}

int gb_doubts_note(gb_doubts *doubts, const gb_dependency *edges, size_t count,
                   const gb_commit *commit)
{
	for (size_t i = 0; i < count; i++) {
		/* An ambiguous include leads to its <spelling>. */
		if (edges[i].count > 0 || (!edges[i].guessed && edges[i].to[0] != '<'))
			continue;
		GB_TRY(make_key(doubts, edges[i].from, edges[i].to, false));
		GB_TRY(add_suspect(doubts, edges[i].guessed, commit));
	}
	return GB_OK;
}

int gb_doubts_note_include(gb_doubts *doubts, const gb_unresolved *include, const gb_commit *commit)
{
	GB_TRY(make_include_key(doubts, include));
	return add_suspect(doubts, include->chosen != NULL, commit);
}

int gb_doubts_note_delta(gb_doubts *doubts, const gb_delta *delta, gb_range ends)
{
	GB_TRY(gb_doubts_note(doubts, delta->added.items, delta->added.count, ends.tip));
	return gb_doubts_note(doubts, delta->removed.items, delta->removed.count, ends.base);
}

int gb_doubts_note_behind(gb_doubts *doubts, const gb_dependencies *files,
                          const gb_dependencies *directories, uint32_t depth,
                          const gb_commit *commit)
{
	gb_buf from = {0};
	gb_buf to = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < files->count; i++) {
		const gb_dependency *edge = &files->items[i];

		if (!edge->guessed)
			continue;
		gb_rollup_directory(&from, edge->from, depth);
		gb_rollup_directory(&to, edge->to, depth);
		GB_STEP(from.failed || to.failed ? GB_ENOMEM : GB_OK);
		for (size_t k = 0; k < directories->count; k++) {
			if (strcmp(directories->items[k].from, from.data) == 0 &&
			    strcmp(directories->items[k].to, to.data) == 0)
				GB_STEP(gb_doubts_note(doubts, edge, 1, commit));
		}
	}
done:
	gb_buf_release(&from);
	gb_buf_release(&to);
	return rc;
}

int gb_doubts_note_reach(gb_doubts *doubts, const gb_graph *graph, const gb_ids *starts,
                         const gb_commit *commit)
{
	gb_reach reach = {0};
	int rc;

	GB_STEP(gb_reach_init(&reach, graph));
	gb_reach_run(&reach, starts->items, starts->count, GB_FORWARD);
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_dependency edge = gb_graph_dependency(graph, &graph->edges.items[i]);

		if (gb_reach_has(&reach, graph->edges.items[i].from))
			GB_STEP(gb_doubts_note(doubts, &edge, 1, commit));
	}
done:
	gb_reach_release(&reach);
	return rc;
}

/* The size of the folder in which `spelling` names `path`, without its slash; or SIZE_MAX. */
static size_t search_folder_size(const char *path, const char *spelling)
{
	size_t at = strlen(path);

	while (gb_starts_with(spelling, "./"))
		spelling += 2;
	for (size_t left = strlen(spelling); left-- > 0;) {
		const int wanted = spelling[left] == '\\' ? '/' : tolower((uint8_t)spelling[left]);

		if (at == 0 || tolower((uint8_t)path[--at]) != wanted)
			return SIZE_MAX;
	}
	if (at == 0)
		return 0;
	return path[at - 1] == '/' ? at - 1 : SIZE_MAX;
}

static int vote(gb_doubts *doubts, const char *path, const char *spelling, gb_folder_votes votes)
{
	const size_t size = search_folder_size(path, spelling);
	uint32_t id;

	if (size == SIZE_MAX)
		return GB_OK;
	GB_TRY(gb_table_add(&id, &doubts->folders, path, size));
	GB_TRY(GB_RESIZE(&doubts->votes, gb_table_count(&doubts->folders)));
	doubts->votes.items[id].settled += votes.settled;
	doubts->votes.items[id].chosen += votes.chosen;
	return GB_OK;
}

/* For `alike` includes with this spelling and these candidates, which may be thousands. */
static int count_include(gb_doubts *doubts, const gb_unresolved *include, size_t alike)
{
	if (include->reason != GB_UNRESOLVED_GUESSED && include->reason != GB_UNRESOLVED_AMBIGUOUS)
		return GB_OK;
	++*(include->reason == GB_UNRESOLVED_GUESSED ? &doubts->guessed : &doubts->ambiguous);
	for (size_t i = 0; alike > 0 && i < include->candidate_count; i++)
		GB_TRY(vote(doubts, include->candidates[i], include->spelling,
		            (gb_folder_votes){.settled = alike}));
	return include->chosen != NULL
	           ? vote(doubts, include->chosen, include->spelling, (gb_folder_votes){.chosen = 1})
	           : GB_OK;
}

int gb_doubts_count(gb_doubts *doubts, const gb_unresolved *include)
{
	return count_include(doubts, include, 1);
}

/* Leaves in `scratch` the last component of a path or spelling, in lower case. */
static int fold_last_name(gb_doubts *doubts, const char *name, size_t size)
{
	size_t start = size;

	while (start > 0 && name[start - 1] != '/' && name[start - 1] != '\\')
		start--;
	gb_buf_truncate(&doubts->scratch, 0);
	for (; start < size; start++)
		gb_buf_putc(&doubts->scratch, (char)tolower((uint8_t)name[start]));
	return gb_buf_status(&doubts->scratch);
}

/* Spares most answers the lookup: no file that the timeline met is called like <vector>. */
static int clear_strangers(gb_doubts *doubts, const gb_timeline *timeline)
{
	gb_table names = {0};
	uint32_t id;
	int rc = GB_OK;

	for (uint32_t node = 0; node < gb_timeline_node_count(timeline); node++) {
		const char *name = gb_timeline_name(timeline, node);

		if (gb_timeline_is_external(timeline, node))
			continue;
		GB_STEP(fold_last_name(doubts, name, strlen(name)));
		GB_STEP(gb_table_add_string(&id, &names, gb_buf_text(&doubts->scratch)));
	}
	for (uint32_t i = 0; gb_table_count(&names) > 0 && i < doubts->suspects.count; i++) {
		const char *from = gb_table_key(&doubts->edges, i);
		const char *to = from + strlen(from) + 1;

		if (doubts->suspects.items[i].guessed || !gb_ends_with(to, ">"))
			continue;
		GB_STEP(fold_last_name(doubts, to + 1, strlen(to) - 2));
		doubts->suspects.items[i].open =
		    gb_table_find_string(&names, gb_buf_text(&doubts->scratch)) != GB_NONE;
	}
done:
	gb_table_release(&names);
	return GB_MIN(rc, GB_OK);
}

static int compare_questions(const void *left, const void *right)
{
	const gb_unresolved *a = left;
	const gb_unresolved *b = right;

	if (a->candidates != b->candidates)
		return GB_COMPARE((uintptr_t)a->candidates, (uintptr_t)b->candidates);
	return a->reason != b->reason ? GB_COMPARE(a->reason, b->reason)
	                              : strcmp(a->spelling, b->spelling);
}

/* Counts the includes of the list that are open suspects, and leaves only those in it. */
static int count_noted(gb_doubts *doubts, gb_unresolved_list *list)
{
	gb_unresolved *includes = list->includes.items;
	size_t kept = 0;

	for (size_t i = 0; i < list->includes.count; i++) {
		uint32_t id;

		GB_TRY(make_include_key(doubts, &includes[i]));
		id = gb_table_find(&doubts->edges, doubts->scratch.data, doubts->scratch.size);
		if (id == GB_NONE || !doubts->suspects.items[id].open)
			continue;
		doubts->suspects.items[id].found = true;
		includes[kept++] = includes[i];
	}
	list->includes.count = kept;
	GB_SORT(&list->includes, compare_questions);
	for (size_t i = 0, first = 0; i < kept; i++) {
		const bool is_last =
		    i + 1 == kept || compare_questions(&includes[i], &includes[i + 1]) != 0;

		GB_TRY(count_include(doubts, &includes[i], is_last ? i + 1 - first : 0));
		first = is_last ? i + 1 : first;
	}
	return GB_OK;
}

/* Closes the suspects of that commit, and those of others that are in doubt there too. */
static int look_up(gb_doubts *doubts, gb_timeline *timeline, const gb_commit *commit, gb_error *err)
{
	gb_unresolved_list list = {0};
	int rc;

	GB_STEP(gb_timeline_unresolved(&list, timeline, commit, err));
	GB_STEP(count_noted(doubts, &list));
	for (size_t i = 0; i < doubts->suspects.count; i++) {
		gb_suspect_edge *suspect = &doubts->suspects.items[i];

		suspect->open &= !suspect->found && suspect->commit != commit;
	}
done:
	gb_unresolved_list_release(&list);
	return rc;
}

int gb_doubts_resolve(gb_doubts *doubts, gb_timeline *timeline, gb_error *err)
{
	size_t revisions = 0;

	if (doubts->suspects.count > 0)
		GB_TRY(clear_strangers(doubts, timeline));
	for (size_t i = 0; i < doubts->suspects.count; i++) {
		const gb_suspect_edge *suspect = &doubts->suspects.items[i];

		if (suspect->open && revisions++ < MOST_REVISIONS)
			GB_TRY(look_up(doubts, timeline, suspect->commit, err));
	}
	for (size_t i = 0; i < doubts->suspects.count; i++) {
		const gb_suspect_edge *suspect = &doubts->suspects.items[i];

		doubts->guessed += suspect->guessed && !suspect->found;
		doubts->is_partial |= suspect->open && !suspect->guessed;
	}
	return GB_OK;
}

/* How many directories the folder shares with the subject. */
static size_t nearness(const gb_doubts *doubts, uint32_t folder)
{
	const char *path = gb_table_key(&doubts->folders, folder);
	const char *subject = doubts->subject != NULL ? doubts->subject : "";
	size_t shared = 0;

	for (; *path != '\0' && *path == *subject; path++, subject++)
		shared += *path == '/';
	return shared + (strchr("/", *path) != NULL && strchr("/", *subject) != NULL);
}

static bool is_better(const gb_doubts *doubts, uint32_t folder, uint32_t other)
{
	const gb_folder_votes *a = &doubts->votes.items[folder];
	const gb_folder_votes *b = &doubts->votes.items[other];

	if (a->settled != b->settled)
		return a->settled > b->settled;
	if (a->chosen != b->chosen)
		return a->chosen > b->chosen;
	if (nearness(doubts, folder) != nearness(doubts, other))
		return nearness(doubts, folder) > nearness(doubts, other);
	return strcmp(gb_table_key(&doubts->folders, folder), gb_table_key(&doubts->folders, other)) <
	       0;
}

/* As one word of a shell, which -I reads as this folder and nothing else. */
static void put_folder(gb_buf *out, const char *folder, bool from_root)
{
	bool quoted = false;

	for (const char *at = folder; *at != '\0'; at++)
		quoted |= !isalnum((uint8_t)*at) && strchr("/._+-", *at) == NULL;
	gb_buf_repeat(out, '\'', quoted);
	if (!from_root)
		gb_buf_puts(out, ":/");
	else if (*folder == '\0')
		gb_buf_putc(out, '.');
	if (*folder != '\0' && strchr(":!^-", *folder) != NULL)
		gb_buf_puts(out, "./");
	for (; *folder != '\0'; folder++) {
		if (*folder == '\'')
			gb_buf_puts(out, "'\\''");
		else
			gb_buf_putc(out, *folder);
	}
	gb_buf_repeat(out, '\'', quoted);
}

static void add_cure(gb_document *doc, const gb_doubts *doubts, bool from_root)
{
	gb_buf folder = {0};
	uint32_t best = 0;

	for (uint32_t i = 1; i < doubts->votes.count; i++)
		best = is_better(doubts, i, best) ? i : best;
	put_folder(&folder, gb_table_key(&doubts->folders, best), from_root);
	gb_doc_add(doc, GB_STYLE_NOTICE, "; `-I %s` would settle %zu", gb_buf_text(&folder),
	           doubts->votes.items[best].settled);
	if (folder.failed)
		doc->rc = GB_ENOMEM;
	gb_buf_release(&folder);
}

void gb_doc_doubts(gb_document *doc, const gb_doubts *doubts, bool from_root)
{
	const size_t first = doubts->guessed > 0 ? doubts->guessed : doubts->ambiguous;

	gb_doc_paragraph(doc, GB_STYLE_NOTICE, "%zu include%s in this answer %s %s", first,
	                 gb_plural(first), first == 1 ? "is" : "are",
	                 doubts->guessed > 0 ? "guessed" : "ambiguous");
	if (doubts->guessed > 0 && doubts->ambiguous > 0)
		gb_doc_add(doc, GB_STYLE_NOTICE, " and %zu ambiguous", doubts->ambiguous);
	if (doubts->is_partial)
		gb_doc_add(doc, GB_STYLE_NOTICE, ", and older ones may be ambiguous");
	if (doubts->votes.count > 0)
		add_cure(doc, doubts, from_root);
	gb_doc_add(doc, GB_STYLE_NOTICE, " (`graph --unresolved` lists %s)",
	           doubts->guessed + doubts->ambiguous == 1 ? "it" : "them");
}

int gb_doubts_text(gb_buf *out, const gb_doubts *doubts, bool from_root, gb_error *err)
{
	const gb_writer plain = {.out = out};
	gb_document doc = {.writer = &plain, .format = GB_AS_TEXT};

	gb_buf_truncate(out, 0);
	gb_doc_doubts(&doc, doubts, from_root);
	GB_TRY(gb_doc_finish(&doc, GB_OK, err));
	GB_TRY(gb_buf_status(out));
	gb_buf_truncate(out, out->size - 1);
	return GB_OK;
}
