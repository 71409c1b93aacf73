/*
 * A new include goes to the run of includes that has the one most like it, at its sorted place if
 * that run is sorted and at its end otherwise. A file that has none of its sort gets a new run,
 * before or after the others as most files of the project have it.
 */
#include "commands/trim/edits.h"

#include "commands/trim/spelling.h"
#include "source/language.h"
#include "util/path.h"

#include <string.h>
#include <strings.h>

typedef struct placing {
	const gb_trim_project *project;
	const gb_preamble *preamble;
	const gb_addition *addition;
	const char *spelling; /* without its quotes or brackets */
	gb_edit edit;
	bool is_system_first;
} placing;

static gb_include_sort sort_of(const char *spelling, bool is_angled)
{
	if (!is_angled)
		return GB_SORT_QUOTED;
	if (!gb_is_system_header(spelling, strlen(spelling)))
		return GB_SORT_ANGLED;
	return strchr(spelling, '.') != NULL ? GB_SORT_SYSTEM : GB_SORT_STANDARD;
}

static gb_include_sort sort_of_line(const gb_include_line *include)
{
	return sort_of(include->spelling, (include->flags & GB_INCLUDE_ANGLED) != 0);
}

static bool is_system(gb_include_sort sort)
{
	return sort <= GB_SORT_STANDARD;
}

static bool is_at_top(const gb_include_line *include)
{
	return !include->is_after_code &&
	       (include->flags & (GB_INCLUDE_CONDITIONAL | GB_INCLUDE_COMPUTED)) == 0;
}

/* A source's own header comes first, whatever the order of the rest. */
static uint32_t first_sorted(const gb_trim_project *project, uint32_t file)
{
	const gb_preamble *preamble = &project->files[file].preamble;
	const char *name =
	    preamble->include_count > 0 ? gb_path_basename(preamble->includes[0].spelling) : "";

	return *name != '\0' && !is_system(sort_of_line(&preamble->includes[0])) &&
	       strncasecmp(name, gb_path_basename(gb_trim_name(project, file)), strcspn(name, ".")) ==
	           0;
}

static bool puts_system_first(const gb_trim_project *project)
{
	int64_t lead = 0;

	for (uint32_t file = 0; file < gb_graph_size(project->graph); file++) {
		const gb_preamble *preamble = &project->files[file].preamble;
		const uint32_t first = first_sorted(project, file);

		if (first < preamble->include_count)
			lead += is_system(sort_of_line(&preamble->includes[first])) -
			        is_system(sort_of_line(&preamble->includes[preamble->include_count - 1]));
	}
	return lead >= 0;
}

static bool is_allowed(const placing *self, uint32_t line)
{
	return line >= self->addition->after_line && line < self->addition->before_line;
}

static size_t likeness(const placing *self, const gb_include_line *include)
{
	const gb_include_sort sort = sort_of_line(include);
	size_t folders = 0;

	if (!is_at_top(include) || is_system(sort) != is_system(self->edit.sort) ||
	    !(is_allowed(self, include->last_line) || is_allowed(self, include->line - 1)))
		return 0;
	for (size_t i = 0; include->spelling[i] != '\0' && include->spelling[i] == self->spelling[i];
	     i++)
		folders += include->spelling[i] == '/';
	return 1 + (sort == self->edit.sort ? 2U : 0U) + 4 * folders +
	       ((strchr(include->spelling, '/') == NULL) == (strchr(self->spelling, '/') == NULL));
}

static bool continues_run(const gb_include_line *include)
{
	return include[-1].last_line + 1 == include->line && is_at_top(include) &&
	       is_at_top(include - 1) &&
	       is_system(sort_of_line(include)) == is_system(sort_of_line(include - 1)) &&
	       ((include->flags ^ include[-1].flags) & GB_INCLUDE_ANGLED) == 0;
}

static uint32_t place_in_run(const placing *self, const gb_include_line *first,
                             const gb_include_line *last)
{
	int (*const orders[])(const char *, const char *) = {strcmp, strcasecmp};

	for (size_t i = 0; i < GB_COUNT_OF(orders); i++) {
		const gb_include_line *at = first;

		while (at < last && orders[i](at->spelling, at[1].spelling) <= 0)
			at++;
		if (at < last)
			continue;
		for (at = first; at <= last; at++)
			if (orders[i](self->spelling, at->spelling) < 0 && is_allowed(self, at->line - 1))
				return at->line - 1;
		break;
	}
	while (last > first && !is_allowed(self, last->last_line))
		last--;
	return is_allowed(self, last->last_line) ? last->last_line : last->line - 1;
}

static void place_near(placing *self, const gb_include_line *like, const gb_include_line *start)
{
	const gb_include_line *end = self->preamble->includes + self->preamble->include_count;
	const gb_include_line *first = like;
	const gb_include_line *last = like;

	while (first > start && continues_run(first))
		first--;
	while (last + 1 < end && continues_run(last + 1))
		last++;
	self->edit.model = like;
	self->edit.line = place_in_run(self, first, last);
}

static void place_apart(placing *self, uint32_t first)
{
	const bool goes_first = is_system(self->edit.sort) == self->is_system_first;

	self->edit.line = self->addition->after_line;
	self->edit.starts_group = true;
	for (uint32_t i = 0; i < self->preamble->include_count; i++) {
		const gb_include_line *include = &self->preamble->includes[i];

		if (!is_at_top(include))
			continue;
		if (goes_first && i >= first && is_allowed(self, include->line - 1))
			break;
		if (is_allowed(self, include->last_line))
			self->edit.line = include->last_line;
	}
}

static void place(placing *self)
{
	const gb_preamble *preamble = self->preamble;
	const uint32_t first = first_sorted(self->project, self->edit.file);
	const gb_include_line *like = NULL;

	if (self->addition->is_beside) {
		self->edit.model = gb_preamble_include(preamble, self->addition->carrier_line);
		self->edit.line = self->edit.model->last_line;
		return;
	}
	for (uint32_t i = first; i < preamble->include_count; i++)
		if (likeness(self, &preamble->includes[i]) > (like != NULL ? likeness(self, like) : 0))
			like = &preamble->includes[i];
	if (like != NULL)
		place_near(self, like, &preamble->includes[first]);
	else
		place_apart(self, first);
}

static int compare_edits(const void *left, const void *right)
{
	const gb_edit *a = left;
	const gb_edit *b = right;
	int order = GB_COMPARE(a->file, b->file);

	order = order != 0 ? order : GB_COMPARE(a->line, b->line);
	order = order != 0 ? order : GB_COMPARE(a->spelling != NULL, b->spelling != NULL);
	order = order != 0 ? order : GB_COMPARE(a->starts_group, b->starts_group);
	order = order != 0 ? order : GB_COMPARE(a->sort, b->sort);
	return order != 0 || a->spelling == NULL ? order : strcmp(a->spelling, b->spelling);
}

int gb_edits_make(gb_edits *out, gb_arena *strings, gb_removals *removals,
                  const gb_trim_project *project)
{
	const bool is_system_first = puts_system_first(project);
	gb_reading reading = {0};
	gb_buf text = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < removals->count; i++) {
		const gb_removal *removal = &removals->items[i];
		const uint32_t from = gb_graph_find(project->graph, removal->edge.from);
		const gb_include_line *gone =
		    gb_trim_find_edge(project, from, gb_graph_find(project->graph, removal->edge.to))
		        ->include;

		GB_STEP(GB_PUSH(out, (gb_edit){.file = from,
		                               .line = gone->line,
		                               .last_line = gone->last_line,
		                               .size = gone->size}));
		for (size_t j = 0; j < removal->additions.count; j++) {
			gb_addition *addition = &removal->additions.items[j];
			const uint32_t file = gb_graph_find(project->graph, addition->edge.from);
			placing self = {project,        &project->files[file].preamble,
			                addition,       NULL,
			                {.file = file}, is_system_first};

			GB_STEP(gb_spell_include(&text, &reading, project, file,
			                         gb_graph_find(project->graph, addition->edge.to)));
			GB_STEP(GB_ALLOCATED(self.edit.spelling = addition->spelling =
			                         gb_arena_strdup(strings, text.data)));
			gb_buf_truncate(&text, text.size - 1);
			self.spelling = text.data + 1;
			self.edit.sort = sort_of(self.spelling, text.data[0] == '<');
			place(&self);
			addition->edge.line = self.edit.line + 1;
			GB_STEP(GB_PUSH(out, self.edit));
		}
	}
	GB_SORT(out, compare_edits);
done:
	gb_reading_release(&reading);
	gb_buf_release(&text);
	return rc;
}
