/*
 * Whole trees that moved: many names that differ between the sites by the same leading folders.
 * If those are absolute and hold most names, only the place of the build changed.
 */
#include "commands/review/internal.h"
#include "util/path.h"
#include "util/text.h"

enum {
	MOST_MOVES = 32
};

typedef struct move_votes {
	gb_table base_names;
	gb_ids names;      /* two for each base name: the name on each side, GB_NONE or SEVERAL */
	gb_table prefixes; /* the old and the new, each with its NUL */
	gb_ids votes;
	gb_buf text;
} move_votes;

#define SEVERAL (GB_NONE - 1)

static int note_base_name(move_votes *self, const gb_facts *facts, gb_side side, uint32_t name)
{
	uint32_t id;
	uint32_t *holder;

	GB_TRY(gb_table_add_string(&id, &self->base_names,
	                           gb_path_basename(gb_table_key(&facts->names, name))));
	while (self->names.count < 2 * ((size_t)id + 1))
		GB_TRY(GB_PUSH(&self->names, GB_NONE));
	holder = &self->names.items[2 * (size_t)id + side];
	*holder = *holder == GB_NONE ? name : SEVERAL;
	return GB_OK;
}

/* For what is left of two paths without the components that they end in alike. */
static int vote(move_votes *self, const char *before, const char *after)
{
	const size_t shared = gb_path_shared_end_size(before, after);
	const size_t sizes[2] = {strlen(before) - shared, strlen(after) - shared};
	uint32_t id;

	gb_buf_truncate(&self->text, 0);
	gb_buf_printf(&self->text, "%.*s%c%.*s", (int)sizes[0], before, '\0', (int)sizes[1], after);
	GB_TRY(gb_buf_status(&self->text));
	GB_TRY(gb_table_add(&id, &self->prefixes, self->text.data, self->text.size));
	GB_TRY(GB_RESIZE(&self->votes, gb_table_count(&self->prefixes)));
	self->votes.items[id]++;
	return GB_OK;
}

static int count_votes(move_votes *self, const gb_facts *facts)
{
	for (gb_side side = GB_OLD; side <= GB_NEW; side++)
		for (uint32_t name = 0; name < gb_table_count(&facts->names); name++)
			if (gb_facts_is_unmatched(facts, side, name) &&
			    !gb_facts_node(facts, side, name)->guessed)
				GB_TRY(note_base_name(self, facts, side, name));
	for (size_t i = 0; i < self->names.count; i += 2) {
		const uint32_t *names = &self->names.items[i];

		if (names[GB_OLD] < SEVERAL && names[GB_NEW] < SEVERAL)
			GB_TRY(vote(self, gb_table_key(&facts->names, names[GB_OLD]),
			            gb_table_key(&facts->names, names[GB_NEW])));
	}
	return GB_OK;
}

/* The name that `name` has after the move, or GB_NONE. Both prefixes are "" or end in a slash. */
static uint32_t moved_name(const gb_facts *facts, uint32_t name, const char *from, const char *to,
                           gb_buf *text)
{
	const char *path = gb_table_key(&facts->names, name);
	const size_t size = strlen(from);

	if (size > 0 && strlen(path) == size - 1 && gb_starts_with(from, path))
		return to[0] != '\0' ? gb_table_find(&facts->names, to, strlen(to) - 1) : GB_NONE;
	if (!gb_starts_with(path, from))
		return GB_NONE;
	gb_buf_truncate(text, 0);
	gb_buf_printf(text, "%s%s", to, path + size);
	return gb_table_find_string(&facts->names, gb_buf_text(text));
}

static void apply_move(gb_facts *facts, const char *from, gb_buf *text, bool is_build_folder)
{
	const char *to = from + strlen(from) + 1;

	for (uint32_t name = 0; name < gb_table_count(&facts->names); name++) {
		const uint32_t twin = gb_facts_is_unmatched(facts, GB_OLD, name)
		                          ? moved_name(facts, name, from, to, text)
		                          : GB_NONE;

		if (twin == GB_NONE || !gb_facts_is_unmatched(facts, GB_NEW, twin))
			continue;
		gb_facts_join(facts, name, twin);
		gb_facts_node(facts, GB_OLD, name)->built_elsewhere =
		    is_build_folder && (from[0] == '/' || to[0] == '/');
		gb_facts_node(facts, GB_NEW, twin)->built_elsewhere =
		    gb_facts_node(facts, GB_OLD, name)->built_elsewhere;
	}
}

/* Those with edges, on the side that has fewer: the folders above a build have none. */
static uint32_t count_paths(const gb_facts *facts)
{
	uint32_t counts[2] = {0};

	for (gb_side side = GB_OLD; side <= GB_NEW; side++) {
		for (uint32_t name = 0; name < gb_table_count(&facts->names); name++) {
			const gb_node_facts *node = gb_facts_node(facts, side, name);

			counts[side] += !node->external && (node->has_edges[0] || node->has_edges[1]);
		}
	}
	return GB_MIN(counts[GB_OLD], counts[GB_NEW]);
}

int gb_facts_find_moves(gb_facts *facts)
{
	move_votes self = {0};
	int rc;

	GB_STEP(count_votes(&self, facts));
	for (int round = 0; round < MOST_MOVES && self.votes.count > 0; round++) {
		uint32_t best = 0;

		for (uint32_t i = 1; i < self.votes.count; i++)
			best = self.votes.items[i] > self.votes.items[best] ? i : best;
		if (self.votes.items[best] < 2)
			break;
		apply_move(facts, gb_table_key(&self.prefixes, best), &self.text,
		           round == 0 && 2 * self.votes.items[best] > count_paths(facts));
		GB_STEP(gb_buf_status(&self.text));
		self.votes.items[best] = 0;
	}
done:
	gb_table_release(&self.base_names);
	gb_table_release(&self.prefixes);
	GB_RELEASE(&self.names);
	GB_RELEASE(&self.votes);
	gb_buf_release(&self.text);
	return rc;
}

/* The graph that the new site has of the subject of an old one, if it only lies elsewhere now. */
static const gb_doxygen_graph *graph_after_move(const gb_site_review *self,
                                                const gb_doxygen_graph *generated)
{
	const gb_facts *facts = &self->facts[gb_doxygen_graph_family(generated->kind)];
	const gb_doxygen_graph *moved;

	if (generated->root == GB_NONE || facts->family > GB_FAMILY_FILES)
		return NULL;
	moved =
	    gb_facts_node(
	        facts, GB_NEW,
	        gb_facts_node(facts, GB_OLD, gb_facts_name(facts, generated, generated->root))->twin)
	        ->own[gb_kind_shows_users(generated->kind)];
	return moved != NULL && strcmp(gb_path_basename(moved->subject),
	                               gb_path_basename(generated->subject)) == 0
	           ? moved
	           : NULL;
}

int gb_pair_moved_graphs(gb_site_review *self)
{
	gb_pair *pairs = self->pairs.items;
	gb_table new_graphs = {0};
	gb_ids added = {0};
	size_t kept = 0;
	int rc = GB_OK;

	/* The graphs of the new site come first. */
	for (size_t i = 0; i < self->pairs.count; i++) {
		const gb_doxygen_graph *moved = pairs[i].generated[GB_NEW] == NULL
		                                    ? graph_after_move(self, pairs[i].generated[GB_OLD])
		                                    : NULL;
		uint32_t id = gb_table_find(&new_graphs, (const void *)&moved, sizeof moved);

		if (id < added.count && pairs[added.items[id]].generated[GB_OLD] == NULL) {
			pairs[added.items[id]].generated[GB_OLD] = pairs[i].generated[GB_OLD];
			pairs[added.items[id]].graphs[GB_OLD] = pairs[i].graphs[GB_OLD];
			continue;
		}
		if (pairs[i].generated[GB_OLD] == NULL) {
			GB_STEP(gb_table_add(&id, &new_graphs, (const void *)&pairs[i].generated[GB_NEW],
			                     sizeof moved));
			GB_STEP(GB_PUSH(&added, (uint32_t)kept));
		}
		pairs[kept++] = pairs[i];
	}
	self->pairs.count = kept;
done:
	gb_table_release(&new_graphs);
	GB_RELEASE(&added);
	return rc;
}
