#include "doxygen/display_paths.h"

#include "util/path.h"

const char *gb_path_of_display(gb_buf *storage, const gb_doxygen_settings *settings,
                               const char *display, bool (*exists)(const void *, const char *),
                               const void *context)
{
	for (size_t i = 0; i < settings->strip_from_path.count; i++) {
		const char *prefix = settings->strip_from_path.items[i];

		if (*display != '/' && gb_path_join(storage, prefix, strlen(prefix), display) &&
		    exists(context, gb_buf_text(storage)))
			return gb_buf_text(storage);
	}
	if (exists(context, display))
		return display;
	if (*display != '/' && display[strcspn(display, ":/")] != ':')
		return NULL;
	for (const char *slash = strchr(display, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
		if (slash[1] != '\0' && exists(context, slash + 1))
			return slash + 1;
	}
	return NULL;
}
