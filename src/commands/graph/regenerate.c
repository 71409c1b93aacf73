#include "commands/graph/regenerate.h"

#include "doxygen/site.h"
#include "draw/render.h"
#include "output/json.h"
#include "output/picture.h"
#include "session/doxygen_classes.h"
#include "util/file.h"
#include "util/text.h"

typedef struct regeneration {
	gb_regeneration *out;
	const gb_regenerate_options *options;
	const gb_runtime *runtime;
	gb_plan plan;
	gb_name_store *names;
	gb_doxygen_classes classes;
	GB_ARRAY(const gb_plan_graph *) chosen;
	gb_folder folder;
} regeneration;

static bool is_of_classes(const gb_plan_graph *graph)
{
	return gb_doxygen_graph_family(graph->kind) == GB_FAMILY_CLASSES;
}

static const char *subject_of(const regeneration *self, const gb_plan_graph *graph)
{
	return is_of_classes(graph) ? gb_class_plan_subject(&self->classes.plan, graph)
	                            : gb_plan_subject_path(&self->plan, graph);
}

/* A class is asked for by its name, or by the file that defines it. */
static bool is_asked_for(const regeneration *self, const gb_plan_graph *graph)
{
	const gb_regenerate_options *options = self->options;
	const gb_graph *classes = self->classes.plan.graph;
	const char *subject = subject_of(self, graph);
	const uint32_t node = is_of_classes(graph) ? gb_graph_find(classes, subject) : GB_NONE;
	const char *file = node != GB_NONE ? classes->nodes.items[node].file : NULL;

	if (options->kinds != 0 && (options->kinds & (1U << graph->kind)) == 0)
		return false;
	return options->subjects == NULL ||
	       gb_pathspec_matches(options->subjects, file != NULL ? file : subject) ||
	       (file != NULL && options->subjects->include.count > 0 &&
	        gb_pathspec_matches(options->subjects, subject));
}

static gb_image_format picture_format(const regeneration *self)
{
	return self->options->png ? GB_IMAGE_PNG : GB_IMAGE_SVG;
}

static int write_image(regeneration *self, const gb_rendering *rendering, gb_image_format format,
                       gb_error *err)
{
	const gb_buf *image = &rendering->images[format];
	const char *name =
	    gb_arena_printf(&self->plan.strings, "%s.%s", rendering->name, gb_image_suffix(format));

	GB_TRY(GB_ALLOCATED(name));
	return gb_folder_write(&self->folder, name, image->data, image->size, err);
}

static int deliver(void *context, const gb_rendering *rendering, gb_error *err)
{
	regeneration *self = context;
	const gb_plan_graph *graph = self->chosen.items[rendering->index];

	gb_progress(self->runtime, "drawing graphs", rendering->index + 1, self->chosen.count);
	if (rendering->failure != NULL) {
		gb_warn(self->runtime, "cannot draw %s, the %s graph of '%s': %s", graph->name,
		        gb_doxygen_graph_kind_name(graph->kind), subject_of(self, graph),
		        rendering->failure);
		self->out->failed++;
		return GB_OK;
	}
	GB_TRY(write_image(self, rendering, picture_format(self), err));
	self->out->written[graph->kind]++;
	return write_image(self, rendering, GB_IMAGE_MAP, err);
}

static int choose_graphs(regeneration *self, const gb_plan_graph *graphs, size_t count)
{
	const gb_regenerate_options *options = self->options;

	for (size_t i = 0; i < count; i++) {
		const gb_plan_graph *graph = &graphs[i];

		if (!is_asked_for(self, graph))
			continue;
		if (graph->switched_off && options->kinds == 0)
			self->out->switched_off++;
		else if (graph->too_big)
			self->out->too_big++;
		else
			GB_TRY(GB_PUSH(&self->chosen, graph));
	}
	return GB_OK;
}

static int draw_graphs(regeneration *self, gb_error *err)
{
	const gb_renderer_options options = {self->runtime->jobs, self->options->time_limit, deliver,
	                                     self};
	const unsigned formats = GB_IMAGE_BIT(picture_format(self)) | GB_IMAGE_BIT(GB_IMAGE_MAP);
	gb_plan_picture artist = {.plan = &self->plan, .no_external = self->options->no_external};
	gb_class_view view = {0};
	gb_renderer *renderer = NULL;
	int rc;

	GB_STEP(gb_folder_open(&self->folder, self->options->folder, err));
	GB_STEP(gb_renderer_new(&renderer, &options));
	for (size_t i = 0; i < self->chosen.count; i++) {
		const gb_plan_graph *graph = self->chosen.items[i];

		if (is_of_classes(graph)) {
			GB_STEP(gb_class_plan_draw(&artist.picture, &view, &self->classes.plan, graph));
		} else {
			GB_STEP(gb_plan_draw(&artist, graph));
			GB_STEP(gb_caption_relations(&artist.picture));
		}
		GB_STEP(gb_renderer_submit(renderer, &artist.picture, formats, graph->name, err));
	}
	rc = gb_renderer_finish(renderer, err);
done:
	gb_renderer_free(renderer);
	gb_plan_picture_release(&artist);
	gb_class_view_release(&view);
	gb_folder_close(&self->folder);
	return rc;
}

/* Says where the result will not be what the user's Doxygen site has. */
static void warn_of_differences(const regeneration *self, const gb_doxygen_setup *setup)
{
	const gb_doxygen_settings *settings = &setup->settings;
	const gb_strings *format = gb_doxyfile_words(&settings->doxyfile, "DOT_IMAGE_FORMAT");
	const char *unused = settings->path == NULL ? gb_locate_doxyfile(&setup->listing, "") : NULL;

	gb_doxygen_warn(self->runtime, &settings->warnings);
	gb_doxygen_warn(self->runtime, &settings->look_warnings);
	if (format->count > 0 && strncmp(format->items[0], "svg", 3) != 0 && !self->options->png)
		gb_warn(self->runtime, "%s: DOT_IMAGE_FORMAT: the site shows '%s', but SVG is written%s",
		        settings->path, format->items[0],
		        strncmp(format->items[0], "png", 3) == 0 ? "; --format png writes PNG" : "");
	if (unused != NULL)
		gb_warn(self->runtime, "'%s' is not read; to follow it, add --doxyfile %s", unused, unused);
}

static void override_limits(gb_doxygen_settings *settings, const gb_regenerate_options *options)
{
	if (options->max_nodes != GB_NONE)
		settings->max_nodes = options->max_nodes != 0 ? options->max_nodes : UINT32_MAX;
	if (options->depth != GB_NONE)
		settings->max_depth = options->depth;
}

static int fail_for_lack_of_graphs(const regeneration *self, gb_error *err)
{
	const gb_oid_text commit = gb_oid_short(&self->options->commit->id);
	const gb_doxygen_settings *settings = self->plan.settings;
	const size_t count = self->plan.graphs.count + self->classes.plan.graphs.count;

	if (count > 0)
		return GB_FAIL(err, GB_ENOTFOUND, "none of the %zu graphs of %s has that path and kind",
		               count, commit.text);
	if (settings->path == NULL)
		return GB_FAIL(err, GB_ENOTFOUND, "no graph to draw: %s has no C or C++ includes",
		               commit.text);
	return GB_FAIL(err, GB_ENOTFOUND,
	               "no graph to draw: run in '%s', '%s' selects no documented file with includes; "
	               "check INPUT, RECURSIVE and EXTRACT_ALL, or give --doxygen-dir",
	               *settings->working_directory != '\0' ? settings->working_directory : ".",
	               settings->path);
}

/* The names are read only if a class graph is wanted. */
static int choose_class_graphs(regeneration *self, const gb_doxygen_setup *setup, gb_error *err)
{
	const unsigned class_kinds = 1U << GB_DOXYGEN_INHERITANCE | 1U << GB_DOXYGEN_COLLABORATION;
	const gb_doxygen_settings *settings = &setup->settings;

	if (self->options->kinds != 0 ? (self->options->kinds & class_kinds) == 0
	                              : !settings->class_graphs && !settings->collaboration_graphs &&
	                                    !settings->hierarchy_graphs)
		return GB_OK;
	GB_TRY(gb_name_store_new(&self->names, setup->repo, GB_NAMES_OF_TYPES));
	GB_TRY(gb_doxygen_classes_read(&self->classes, setup, self->names, &setup->listing, err));
	return choose_graphs(self, self->classes.plan.graphs.items, self->classes.plan.graphs.count);
}

int gb_regenerate(gb_regeneration *out, gb_repo *repo, const gb_regenerate_options *options,
                  gb_error *err)
{
	regeneration self = {.out = out, .options = options, .runtime = gb_repo_runtime(repo)};
	gb_doxygen_request request = options->doxygen;
	gb_doxygen_setup setup = {0};
	int rc;

	*out = (gb_regeneration){0};
	GB_STEP(gb_doxygen_setup_start(&setup, repo, options->commit, err));
	if (request.version == 0)
		GB_STEP(gb_committed_version(&request.version, repo, options->commit, &setup.listing, err));
	GB_STEP(gb_doxygen_setup_read(&setup, &request, err));
	out->version = setup.settings.version;
	override_limits(&setup.settings, options);
	warn_of_differences(&self, &setup);
	GB_STEP(request.doxyfile != NULL
	            ? gb_doxygen_setup_open(&setup, options->source_options)
	            : gb_sources_new(&setup.sources, repo, options->source_options));
	GB_STEP(gb_doxygen_setup_plan(&self.plan, &setup, true, err));
	GB_STEP(choose_graphs(&self, self.plan.graphs.items, self.plan.graphs.count));
	GB_STEP(choose_class_graphs(&self, &setup, err));
	if (self.chosen.count + out->switched_off + out->too_big == 0)
		GB_STEP(fail_for_lack_of_graphs(&self, err));
	rc = draw_graphs(&self, err);
done:
	GB_RELEASE(&self.chosen);
	gb_doxygen_classes_release(&self.classes);
	gb_name_store_free(self.names);
	gb_plan_release(&self.plan);
	gb_doxygen_setup_release(&setup);
	return rc;
}

void gb_write_regeneration(const gb_writer *writer, const gb_regeneration *result,
                           const char *folder)
{
	const size_t includes = result->written[GB_DOXYGEN_INCLUDES];
	const size_t included_by = result->written[GB_DOXYGEN_INCLUDED_BY];
	const size_t directories = result->written[GB_DOXYGEN_DIRECTORY];
	const size_t inheritance = result->written[GB_DOXYGEN_INHERITANCE];
	const size_t collaboration = result->written[GB_DOXYGEN_COLLABORATION];
	const size_t trees = result->written[GB_DOXYGEN_HIERARCHY];
	const size_t total = includes + included_by + directories + inheritance + collaboration + trees;
	char classes[160] = "";

	if (inheritance + collaboration + trees > 0)
		snprintf(classes, sizeof classes, ", %s inheritance, %s collaboration, %s hierarchy",
		         gb_format_count(inheritance).text, gb_format_count(collaboration).text,
		         gb_format_count(trees).text);
	gb_write_line(writer, GB_STYLE_PLAIN,
	              "Wrote %s graph%s to %s, as Doxygen %s would: %s include, %s included-by, "
	              "%s directory%s",
	              gb_format_count(total).text, gb_plural(total), folder,
	              gb_doxygen_version_format(result->version).text, gb_format_count(includes).text,
	              gb_format_count(included_by).text, gb_format_count(directories).text, classes);
	if (result->switched_off > 0)
		gb_write_line(writer, GB_STYLE_NOTICE,
		              "Left out %s that the Doxyfile switches off; --kind writes a kind anyway",
		              gb_format_count(result->switched_off).text);
	if (result->too_big > 0)
		gb_write_line(
		    writer, GB_STYLE_NOTICE,
		    "Left out %s whose subject alone has more neighbours than fit; see --max-nodes",
		    gb_format_count(result->too_big).text);
}

int gb_write_regeneration_json(const gb_writer *writer, const gb_regeneration *result,
                               gb_error *err)
{
	static const gb_doxygen_graph_kind kinds[] = {GB_DOXYGEN_INCLUDES,      GB_DOXYGEN_INCLUDED_BY,
	                                              GB_DOXYGEN_DIRECTORY,     GB_DOXYGEN_INHERITANCE,
	                                              GB_DOXYGEN_COLLABORATION, GB_DOXYGEN_HIERARCHY};
	gb_json json;
	json_t *written;

	gb_json_start(&json, writer);
	gb_json_set(&json, json.root, "doxygen_version",
	            gb_json_text(gb_doxygen_version_format(result->version).text));
	written = gb_json_set(&json, json.root, "written", json_object());
	for (size_t i = 0; i < GB_COUNT_OF(kinds); i++)
		gb_json_set(&json, written, gb_doxygen_graph_kind_name(kinds[i]),
		            gb_json_count(result->written[kinds[i]]));
	gb_json_set(&json, json.root, "switched_off", gb_json_count(result->switched_off));
	gb_json_set(&json, json.root, "too_big", gb_json_count(result->too_big));
	return gb_json_finish(&json, err);
}
