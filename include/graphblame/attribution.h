/* Line blame, with the answers of `git blame`. */
#ifndef GRAPHBLAME_ATTRIBUTION_H
#define GRAPHBLAME_ATTRIBUTION_H

#include "graphblame/repository.h"

typedef struct gb_attribution gb_attribution;

/*
 * Blames the file at `path` or, for a folder, all graph files below it in one walk through
 * history. GB_ENOTFOUND for an unknown revision or path; GB_EINVALID for a binary file.
 */
GB_API int gb_repository_blame(gb_attribution **out, gb_repository *repository,
                               const char *revision, const char *path, gb_error *err);
GB_API void gb_attribution_free(gb_attribution *attribution);

/* Files count from 0, in order of path. */
GB_API size_t gb_attribution_file_count(const gb_attribution *attribution);
GB_API const char *gb_attribution_path(const gb_attribution *attribution, size_t file);
GB_API size_t gb_attribution_line_count(const gb_attribution *attribution, size_t file);

/* The commit that wrote a line, and the line's path and number there. Lines count from 1. */
GB_API const gb_commit *gb_attribution_commit(const gb_attribution *attribution, size_t file,
                                              size_t line);
GB_API const char *gb_attribution_origin_path(const gb_attribution *attribution, size_t file,
                                              size_t line);
GB_API size_t gb_attribution_origin_line(const gb_attribution *attribution, size_t file,
                                         size_t line);

#endif
