/* The picture of a planned graph, with Doxygen's labels, links and look. */
#include "doxygen/plan/pictures.h"

#include "doxygen/plan.h"
#include "doxygen/plan/directories.h"
#include "util/escape.h"
#include "util/path.h"

static gb_look look_of(gb_doxygen_version version)
{
	if (version >= GB_DOXYGEN(1, 9, 8))
		return GB_LOOK_1_9_8;
	if (version >= GB_DOXYGEN(1, 9, 7))
		return GB_LOOK_1_9_7;
	if (version >= GB_DOXYGEN(1, 9, 5))
		return GB_LOOK_1_9_5;
	return version >= GB_DOXYGEN(1, 9, 3) ? GB_LOOK_1_9_3 : GB_LOOK_CLASSIC;
}

void gb_plan_start_picture(gb_layout_input *picture, const gb_doxygen_settings *settings)
{
	gb_layout_release(picture);
	*picture = (gb_layout_input){.look = look_of(settings->version),
	                             .wrap_width = settings->wrap_threshold,
	                             .font_name = settings->font_name,
	                             .font_size = settings->font_size};
}

int gb_plan_link(gb_anchor *anchor, gb_layout_input *picture, const gb_doxygen_settings *settings,
                 const char *page)
{
	gb_buf url = {0};

	gb_put_url_path(&url, page);
	gb_put_url_path(&url, settings->html_extension);
	anchor->url = gb_arena_take(&picture->strings, &url);
	return GB_ALLOCATED(anchor->url);
}

static int link_to(gb_anchor *anchor, gb_plan_picture *self, const char *page)
{
	return gb_plan_link(anchor, &self->picture, self->plan->settings, page);
}

static int label_file(gb_plan_picture *self, gb_layout_node *node)
{
	const gb_plan *plan = self->plan;
	const gb_plan_file *file = &plan->files[gb_graph_find(plan->drawn, node->name)];

	if (file->display == NULL)
		return GB_OK;
	if (node->role == GB_ROLE_ROOT || self->view.options.backward)
		node->label = file->display;
	if (*file->brief != '\0')
		node->anchor.tooltip = file->brief;
	if (node->role == GB_ROLE_ROOT)
		return GB_OK;
	if (file->page == NULL) {
		node->role = GB_ROLE_EXTERNAL;
		return GB_OK;
	}
	node->anchor.doxygen_page = true;
	return link_to(&node->anchor, self, file->page);
}

static int draw_file_graph(gb_plan_picture *self, const gb_plan_graph *graph)
{
	gb_layout_input *picture = &self->picture;

	GB_TRY(gb_plan_view(&self->view, self->plan, graph, self->no_external));
	GB_TRY(gb_layout_of_visible(picture, &self->view, GB_LABELS_SPELLINGS));
	picture->title = self->plan->files[graph->subject].display;
	for (size_t i = 0; i < picture->nodes.count; i++)
		GB_TRY(label_file(self, &picture->nodes.items[i]));
	return GB_OK;
}

static int label_directory(const char **label, gb_anchor *anchor, gb_plan_picture *self,
                           const char *key)
{
	const gb_plan_directory *directory = gb_plan_directory_of(self->plan, key);

	if (**label != '\0')
		*label = gb_path_basename(directory->path);
	return anchor != NULL ? link_to(anchor, self, directory->page.text) : GB_OK;
}

static int link_edge(gb_plan_picture *self, gb_layout_edge *edge)
{
	const gb_layout_node *nodes = self->picture.nodes.items;
	const char *page =
	    gb_arena_printf(&self->picture.strings, "dir_%06u_%06u",
	                    gb_plan_directory_of(self->plan, nodes[edge->tail].name)->number,
	                    gb_plan_directory_of(self->plan, nodes[edge->head].name)->number);

	GB_TRY(GB_ALLOCATED(page));
	return link_to(&edge->anchor, self, page);
}

/* The innermost cluster that holds the directory, counting from 1. */
static uint32_t cluster_around(const gb_layout_input *picture, const char *key)
{
	uint32_t number = (uint32_t)picture->clusters.count;

	while (!gb_path_is_within(key, picture->clusters.items[number - 1].name))
		number--;
	return number;
}

/* Gives each opened subdirectory a cluster. They come in the order of their paths. */
static int open_subdirectories(gb_plan_picture *self, const char *subject)
{
	gb_layout_input *picture = &self->picture;

	for (size_t i = 0; i < picture->nodes.count; i++) {
		gb_layout_node *node = &picture->nodes.items[i];

		if (node->role != GB_ROLE_SUBDIRECTORY)
			continue;
		node->cluster = cluster_around(picture, node->name);
		if (!gb_plan_opens(self->plan, subject, node->name))
			continue;
		GB_TRY(GB_PUSH(&picture->clusters, (gb_layout_cluster){.id = node->id,
		                                                       .name = node->name,
		                                                       .label = "",
		                                                       .role = GB_ROLE_SUBJECT_DIRECTORY,
		                                                       .parent = node->cluster}));
		node->cluster = (uint32_t)picture->clusters.count;
		node->role = GB_ROLE_SUBJECT_NAME;
	}
	return GB_OK;
}

static int draw_directory_graph(gb_plan_picture *self, uint32_t subject)
{
	const gb_plan *plan = self->plan;
	gb_layout_input *picture = &self->picture;

	GB_TRY(gb_plan_directory_graph(&self->directory_graph, plan, subject));
	GB_TRY(gb_layout_of_directory(picture, self->directory_graph,
	                              gb_directories_path(plan->tree, subject), gb_plan_directory_id));
	GB_TRY(open_subdirectories(self, gb_directories_path(plan->tree, subject)));
	picture->title = plan->directories.items[subject].display;
	for (size_t i = 0; i < picture->nodes.count; i++) {
		gb_layout_node *node = &picture->nodes.items[i];

		GB_TRY(label_directory(&node->label,
		                       node->role != GB_ROLE_SUBJECT_NAME ? &node->anchor : NULL, self,
		                       node->name));
	}
	for (size_t i = 0; i < picture->clusters.count; i++) {
		gb_layout_cluster *cluster = &picture->clusters.items[i];

		GB_TRY(label_directory(&cluster->label, &cluster->anchor, self, cluster->name));
	}
	for (size_t i = 0; i < picture->edges.count; i++)
		GB_TRY(link_edge(self, &picture->edges.items[i]));
	return GB_OK;
}

static void clear(gb_plan_picture *self)
{
	gb_layout_release(&self->picture);
	gb_graph_free(self->directory_graph);
	self->directory_graph = NULL;
}

int gb_plan_draw(gb_plan_picture *self, const gb_plan_graph *graph)
{
	clear(self);
	gb_plan_start_picture(&self->picture, self->plan->settings);
	if (graph->kind == GB_DOXYGEN_DIRECTORY)
		return draw_directory_graph(self, graph->subject);
	return draw_file_graph(self, graph);
}

void gb_plan_picture_release(gb_plan_picture *self)
{
	clear(self);
	gb_visible_release(&self->view);
}
