/*
 * The events are those of the first parents, so an event's time is when it landed. Each file gets a
 * number as the walk goes back, and each name a list of the files that have held it.
 */
#include "cause/edge_events.h"

#include "history/credit.h"
#include "history/identity.h"
#include "util/path.h"

typedef struct event {
	gb_dependency edge; /* with the commit of the line */
	uint32_t target;    /* its file */
	bool removed;
	uint32_t older; /* the next event of the same including file, or GB_NONE */
} event;

/* A name's time with one file. */
typedef struct holder {
	uint32_t file;
	gb_commit *since; /* NULL: from before the first commit */
	bool by_move;
	uint32_t older; /* the next holder of the same name, or GB_NONE */
} holder;

/* Linked through `older`, newest first. */
typedef struct list {
	uint32_t first;
	uint32_t last;
} list;

struct gb_edge_events {
	gb_timeline *timeline;
	GB_ARRAY(event) events;
	GB_ARRAY(list) events_of_file;
	GB_ARRAY(holder) holders;
	GB_ARRAY(list) holders_of_node;
};

static const list empty = {GB_NONE, GB_NONE};

static int add_holder(gb_edge_events *self, uint32_t node, uint32_t file)
{
	list *holders = &self->holders_of_node.items[node];
	const uint32_t index = (uint32_t)self->holders.count;

	GB_TRY(GB_PUSH(&self->holders, (holder){.file = file, .older = GB_NONE}));
	*(holders->last != GB_NONE ? &self->holders.items[holders->last].older : &holders->first) =
	    index;
	holders->last = index;
	return GB_OK;
}

/* Gives the holder of a name where the walk stands. A name that has none gets a new file. */
static int hold(uint32_t *out, gb_edge_events *self, uint32_t node)
{
	const list *holders = &self->holders_of_node.items[node];

	if (holders->last == GB_NONE || self->holders.items[holders->last].since != NULL) {
		GB_TRY(add_holder(self, node, (uint32_t)self->events_of_file.count));
		GB_TRY(GB_PUSH(&self->events_of_file, empty));
	}
	*out = holders->last;
	return GB_OK;
}

static int add_events(gb_edge_events *self, const gb_dependencies *edges, bool removed)
{
	for (size_t i = 0; i < edges->count; i++) {
		const uint32_t index = (uint32_t)self->events.count;
		uint32_t from;
		uint32_t to;
		list *events;

		GB_TRY(hold(&from, self, gb_timeline_find(self->timeline, edges->items[i].from)));
		GB_TRY(hold(&to, self, gb_timeline_find(self->timeline, edges->items[i].to)));
		GB_TRY(GB_PUSH(&self->events,
		               (event){edges->items[i], self->holders.items[to].file, removed, GB_NONE}));
		events = &self->events_of_file.items[self->holders.items[from].file];
		*(events->last != GB_NONE ? &self->events.items[events->last].older : &events->first) =
		    index;
		events->last = index;
	}
	return GB_OK;
}

/* Ends the holders that the commit began, and gives the files that it moved their older names. */
static int step_names_back(gb_edge_events *self, gb_commit *commit)
{
	size_t count;
	const gb_file_change *changes = gb_timeline_changes(&count, self->timeline, commit);
	GB_ARRAY(gb_node_pair) moved = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < count; i++) {
		uint32_t held;

		if (changes[i].after == NULL || changes[i].old_node == changes[i].new_node)
			continue;
		GB_STEP(hold(&held, self, changes[i].new_node));
		self->holders.items[held].since = commit;
		self->holders.items[held].by_move = changes[i].before != NULL;
		if (changes[i].before != NULL)
			GB_STEP(GB_PUSH(&moved,
			                (gb_node_pair){changes[i].old_node, self->holders.items[held].file}));
	}
	for (size_t i = 0; i < moved.count; i++)
		GB_STEP(add_holder(self, moved.items[i].key, moved.items[i].value));
done:
	GB_RELEASE(&moved);
	return rc;
}

static int read_line(gb_edge_events *self, gb_commit *tip, gb_error *err)
{
	gb_commits line = {0};
	gb_delta delta = {0};
	int rc;

	GB_STEP(gb_range_commits(&line, gb_timeline_repo(self->timeline), (gb_range){.tip = tip}, true,
	                         err));
	GB_STEP(gb_history_read(self->timeline, line.items, line.count, true, err));
	while (self->holders_of_node.count < gb_timeline_node_count(self->timeline))
		GB_STEP(GB_PUSH(&self->holders_of_node, empty));
	for (size_t i = 0; i < line.count && !line.items[i]->boundary; i++) {
		GB_STEP(gb_timeline_delta(&delta, self->timeline, line.items[i]));
		GB_STEP(add_events(self, &delta.added, false));
		GB_STEP(step_names_back(self, line.items[i]));
		GB_STEP(add_events(self, &delta.removed, true));
	}
done:
	GB_RELEASE(&line);
	gb_delta_release(&delta);
	return rc;
}

int gb_edge_events_read(gb_edge_events **out, gb_timeline *timeline, gb_commit *tip, gb_error *err)
{
	gb_edge_events *self = gb_calloc(1, sizeof *self);
	int rc;

	*out = NULL;
	GB_TRY(GB_ALLOCATED(self));
	self->timeline = timeline;
	GB_STEP(read_line(self, tip, err));
	*out = self;
	self = NULL;
done:
	gb_edge_events_free(self);
	return rc;
}

void gb_edge_events_free(gb_edge_events *events)
{
	if (events == NULL)
		return;
	GB_RELEASE(&events->events);
	GB_RELEASE(&events->events_of_file);
	GB_RELEASE(&events->holders);
	GB_RELEASE(&events->holders_of_node);
	free(events);
}

bool gb_edge_events_know(const gb_edge_events *events, const char *name)
{
	const uint32_t node = gb_timeline_find(events->timeline, name);

	return node < events->holders_of_node.count &&
	       events->holders_of_node.items[node].first != GB_NONE;
}

static const holder *next_holder(const gb_edge_events *self, uint32_t index)
{
	return index != GB_NONE ? &self->holders.items[index] : NULL;
}

/* The newest holder of the name that began by `time`, else its oldest; or NULL. */
static const holder *holder_at(const gb_edge_events *self, const char *name, int64_t time)
{
	const holder *found = NULL;

	if (gb_edge_events_know(self, name))
		found = next_holder(
		    self, self->holders_of_node.items[gb_timeline_find(self->timeline, name)].first);
	while (found != NULL && found->older != GB_NONE && found->since->time > time)
		found = next_holder(self, found->older);
	return found;
}

static bool leads_to(const gb_edge_events *self, const event *item, const char *to, int64_t time)
{
	for (const holder *held = holder_at(self, to, time); held != NULL;
	     held = next_holder(self, held->older)) {
		if (held->file == item->target)
			return true;
	}
	return gb_path_is_spelled(item->edge.to, to) || gb_path_is_spelled(to, item->edge.to);
}

static const event *find_event(const gb_edge_events *self, uint32_t file, const gb_cause *wanted,
                               int64_t time)
{
	const event *found = NULL;

	for (uint32_t next = self->events_of_file.items[file].first;
	     next != GB_NONE && (found == NULL || found->edge.commit->time > time);
	     next = self->events.items[next].older) {
		const event *item = &self->events.items[next];

		if (item->removed == wanted->removed &&
		    gb_flag_of_kind(item->edge.kind) == gb_flag_of_kind(wanted->include.kind) &&
		    leads_to(self, item, wanted->include.to, time))
			found = item;
	}
	return found;
}

int gb_edge_events_find(gb_cause *out, gb_edge_events *events, const gb_cause *wanted, int64_t time,
                        gb_error *err)
{
	const event *found = NULL;
	gb_dependency *edge = &out->include;
	gb_commit *landed;

	*out = (gb_cause){.removed = wanted->removed};
	for (const holder *held = holder_at(events, wanted->include.from, time);
	     held != NULL && found == NULL; held = next_holder(events, held->older))
		found = find_event(events, held->file, wanted, time);
	if (found == NULL)
		return GB_OK;
	*edge = found->edge;
	landed = edge->commit;
	out->line_commit = wanted->removed ? gb_first_parent(landed) : landed;
	return gb_credit_changes(&(gb_edge_list){&edge, 1, 1}, wanted->removed, events->timeline,
	                         (gb_range){.base = gb_first_parent(landed), .tip = landed}, NULL, err);
}

int gb_edge_events_find_move(gb_commit **out, gb_edge_events *events, const char *path,
                             int64_t time, gb_error *err)
{
	const holder *held = holder_at(events, path, time);

	*out = held != NULL && held->by_move ? held->since : NULL;
	return *out != NULL ? gb_identity_named_by(out, events->timeline,
	                                           gb_timeline_find(events->timeline, path), err)
	                    : GB_OK;
}
