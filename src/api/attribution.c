#include "api/internal.h"
#include "git/blame.h"

struct gb_attribution {
	gb_blame blame;
};

int gb_repository_blame(gb_attribution **out, gb_repository *repository, const char *revision,
                        const char *path, gb_error *err)
{
	const gb_pathspec paths = {.include = {.items = &path, .count = 1}};
	const gb_blame_options options = {0};
	gb_commit *commit;
	int rc;

	GB_STEP(GB_ALLOCATED(*out = calloc(1, sizeof **out)));
	GB_STEP(gb_api_resolve(&commit, repository, revision, err));
	GB_STEP(gb_blame_open(&(*out)->blame, repository->session.repo, commit, &paths, err));
	rc = gb_blame_run(&(*out)->blame, &options, err);
done:
	if (rc < 0) {
		gb_attribution_free(*out);
		*out = NULL;
	}
	return gb_api_result(repository, rc, err);
}

void gb_attribution_free(gb_attribution *attribution)
{
	if (attribution != NULL)
		gb_blame_release(&attribution->blame);
	free(attribution);
}

size_t gb_attribution_file_count(const gb_attribution *attribution)
{
	return attribution->blame.files.count;
}

const char *gb_attribution_path(const gb_attribution *attribution, size_t file)
{
	return file < attribution->blame.files.count ? attribution->blame.files.items[file].path : NULL;
}

size_t gb_attribution_line_count(const gb_attribution *attribution, size_t file)
{
	return file < attribution->blame.files.count ? attribution->blame.files.items[file].lines.count
	                                             : 0;
}

static const gb_blame_region *region_of(const gb_attribution *attribution, size_t file, size_t line)
{
	if (line == 0 || line > gb_attribution_line_count(attribution, file))
		return NULL;
	return gb_blame_region_at(&attribution->blame.files.items[file].regions, (uint32_t)line);
}

const gb_commit *gb_attribution_commit(const gb_attribution *attribution, size_t file, size_t line)
{
	const gb_blame_region *region = region_of(attribution, file, line);

	return region != NULL ? region->source.commit : NULL;
}

const char *gb_attribution_origin_path(const gb_attribution *attribution, size_t file, size_t line)
{
	const gb_blame_region *region = region_of(attribution, file, line);

	return region != NULL ? region->source.path : NULL;
}

size_t gb_attribution_origin_line(const gb_attribution *attribution, size_t file, size_t line)
{
	const gb_blame_region *region = region_of(attribution, file, line);

	return region != NULL ? line - region->start + region->line : 0;
}
