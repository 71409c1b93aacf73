#include "util/path.h"

#include <string.h>

const char *gb_path_basename(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash != NULL ? slash + 1 : path;
}

size_t gb_path_directory_size(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash != NULL ? (size_t)(slash - path) : 0;
}

const char *gb_path_extension(const char *path)
{
	const char *dot = strrchr(gb_path_basename(path), '.');

	return dot != NULL ? dot + 1 : "";
}

bool gb_path_is_within(const char *path, const char *directory)
{
	const size_t size = strlen(directory);

	return size == 0 ||
	       (strncmp(path, directory, size) == 0 && (path[size] == '\0' || path[size] == '/'));
}

bool gb_path_join(gb_buf *out, const char *base, size_t base_size, const char *relative)
{
	gb_buf_truncate(out, 0);
	gb_buf_add(out, base, base_size);
	while (*relative != '\0') {
		const size_t size = strcspn(relative, "/");

		if (size == 2 && relative[0] == '.' && relative[1] == '.') {
			if (out->size == 0)
				return false;
			gb_buf_truncate(out, gb_path_directory_size(out->data));
		} else if (size > 1 || (size == 1 && relative[0] != '.')) {
			if (out->size > 0)
				gb_buf_putc(out, '/');
			gb_buf_add(out, relative, size);
		}
		relative += size + (relative[size] == '/');
	}
	return true;
}
