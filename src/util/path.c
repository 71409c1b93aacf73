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

static bool starts_component(const char *path, size_t at)
{
	return at == 0 || path[at - 1] == '/';
}

bool gb_path_ends_with(const char *path, size_t size, const char *end, size_t end_size)
{
	return end_size <= size && memcmp(path + size - end_size, end, end_size) == 0 &&
	       starts_component(path, size - end_size);
}

size_t gb_path_shared_end_size(const char *a, const char *b)
{
	const size_t a_size = strlen(a);
	const size_t b_size = strlen(b);
	size_t shared = 0;

	for (size_t size = 1; size <= a_size && size <= b_size && a[a_size - size] == b[b_size - size];
	     size++)
		if (starts_component(a, a_size - size) && starts_component(b, b_size - size))
			shared = size;
	return shared;
}

bool gb_path_is_spelled(const char *path, const char *external)
{
	const size_t size = strlen(external);

	return size > 2 && *external == '<' && *path != '<' &&
	       gb_path_ends_with(path, strlen(path), external + 1, size - 2);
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

void gb_forward_slashes(char *path)
{
	while (path != NULL && (path = strchr(path, '\\')) != NULL)
		*path = '/';
}
