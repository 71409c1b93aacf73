#include "cause/edge_events.h"

#include "history/log.h"
#include "source/sources.h"
#include "util/path.h"

typedef enum event_kind {
	EVENT_ADDED,
	EVENT_REMOVED,
	EVENT_MOVED /* `from` is the new name, and so is `to` */
} event_kind;

typedef struct event {
	gb_dependency edge;
	event_kind kind;
	uint32_t older; /* the next event with the same key, or GB_NONE */
} event;

struct gb_edge_events {
	gb_sources *sources;
	gb_timeline *timeline;
	GB_ARRAY(event) events; /* newest first */
	gb_renames renames;
	gb_ids files; /* by node: a disjoint-set forest, in which all names of a file share a root */
	gb_table keys;
	gb_ids newest; /* by key */
};

static int add_edges(gb_edge_events *self, const gb_dependencies *edges, event_kind kind,
                     gb_commit *commit)
{
	for (size_t i = 0; i < edges->count; i++) {
		GB_TRY(GB_PUSH(&self->events, (event){edges->items[i], kind, GB_NONE}));
		self->events.items[self->events.count - 1].edge.commit = commit;
	}
	return GB_OK;
}

static int add_entry(void *context, const gb_log_entry *entry, gb_error *err)
{
	gb_edge_events *self = context;

	(void)err;
	GB_TRY(add_edges(self, &entry->delta.added, EVENT_ADDED, entry->commit));
	GB_TRY(add_edges(self, &entry->delta.removed, EVENT_REMOVED, entry->commit));
	for (size_t i = 0; i < entry->delta.renamed.count; i++) {
		const gb_rename *rename = &entry->delta.renamed.items[i];
		const gb_dependency moved = {.from = rename->to, .to = rename->to, .commit = entry->commit};

		GB_TRY(GB_PUSH(&self->renames, *rename));
		GB_TRY(GB_PUSH(&self->events, (event){moved, EVENT_MOVED, GB_NONE}));
	}
	return GB_OK;
}

/* GB_NONE for a name that this history has never had. */
static uint32_t file_of(const gb_edge_events *self, const char *name)
{
	uint32_t *parents = self->files.items;
	uint32_t node = gb_timeline_find(self->timeline, name);

	if (node >= self->files.count)
		return GB_NONE;
	for (; parents[node] != node; node = parents[node])
		parents[node] = parents[parents[node]];
	return node;
}

static int join_names(gb_edge_events *self)
{
	for (uint32_t node = 0; node < gb_timeline_node_count(self->timeline); node++)
		GB_TRY(GB_PUSH(&self->files, node));
	for (size_t i = 0; i < self->renames.count; i++) {
		const uint32_t before = file_of(self, self->renames.items[i].from);
		const uint32_t after = file_of(self, self->renames.items[i].to);

		if (before != GB_NONE && after != GB_NONE)
			self->files.items[before] = after;
	}
	return GB_OK;
}

typedef struct event_key {
	uint32_t file;
	uint32_t kind;
} event_key;

static event_key key_of(const gb_edge_events *self, const char *from, event_kind kind)
{
	return (event_key){
	    kind == EVENT_MOVED ? gb_timeline_find(self->timeline, from) : file_of(self, from), kind};
}

static int index_events(gb_edge_events *self)
{
	for (size_t i = self->events.count; i-- > 0;) {
		event *item = &self->events.items[i];
		const event_key key = key_of(self, item->edge.from, item->kind);
		uint32_t id;

		GB_TRY(gb_table_add(&id, &self->keys, &key, sizeof key));
		if (id == self->newest.count)
			GB_TRY(GB_PUSH(&self->newest, GB_NONE));
		item->older = self->newest.items[id];
		self->newest.items[id] = (uint32_t)i;
	}
	return GB_OK;
}

int gb_edge_events_read(gb_edge_events **out, gb_repo *repo, gb_commit *tip, gb_error *err)
{
	gb_edge_events *self = gb_calloc(1, sizeof *self);
	int rc;

	*out = NULL;
	GB_TRY(GB_ALLOCATED(self));
	GB_STEP(gb_sources_new(&self->sources, repo, NULL));
	GB_STEP(gb_timeline_new(&self->timeline, self->sources));
	GB_STEP(gb_log_walk(self->timeline, &(gb_log_options){.range.tip = tip}, add_entry, self, err));
	GB_STEP(join_names(self));
	GB_STEP(index_events(self));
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
	GB_RELEASE(&events->renames);
	GB_RELEASE(&events->files);
	GB_RELEASE(&events->newest);
	gb_table_release(&events->keys);
	gb_timeline_free(events->timeline);
	gb_sources_free(events->sources);
	free(events);
}

static bool leads_to(const gb_edge_events *self, const event *item, const char *to)
{
	return file_of(self, item->edge.to) == file_of(self, to) ||
	       gb_path_is_spelled(item->edge.to, to) || gb_path_is_spelled(to, item->edge.to);
}

static const gb_dependency *find_nearest(const gb_edge_events *self, const char *from,
                                         const char *to, event_kind kind, int64_t time)
{
	const event_key key = key_of(self, from, kind);
	const uint32_t id = gb_table_find(&self->keys, &key, sizeof key);
	const gb_dependency *found = NULL;

	for (uint32_t next = id != GB_NONE ? self->newest.items[id] : GB_NONE;
	     next != GB_NONE && (found == NULL || found->commit->time > time);
	     next = self->events.items[next].older) {
		if (leads_to(self, &self->events.items[next], to))
			found = &self->events.items[next].edge;
	}
	return found;
}

bool gb_edge_events_know(const gb_edge_events *events, const char *name)
{
	return file_of(events, name) != GB_NONE;
}

const gb_dependency *gb_edge_events_find(const gb_edge_events *events, const char *from,
                                         const char *to, bool removed, int64_t time)
{
	return find_nearest(events, from, to, removed ? EVENT_REMOVED : EVENT_ADDED, time);
}

gb_commit *gb_edge_events_find_move(const gb_edge_events *events, const char *path, int64_t time)
{
	const gb_dependency *move = find_nearest(events, path, path, EVENT_MOVED, time);

	return move != NULL ? move->commit : NULL;
}
