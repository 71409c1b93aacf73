#include "source/language.h"

#include "util/array.h"
#include "util/path.h"

#include <string.h>
#include <strings.h>

/* `C` and `S` differ from their lower case; the others are compared without regard to it. */
static const gb_file_type types[] = {
    {"c", GB_LANGUAGE_C, true, false},       {"h", GB_LANGUAGE_C, false, false},
    {"cpp", GB_LANGUAGE_CXX, true, false},   {"hpp", GB_LANGUAGE_CXX, false, false},
    {"cc", GB_LANGUAGE_CXX, true, false},    {"hh", GB_LANGUAGE_CXX, false, false},
    {"cxx", GB_LANGUAGE_CXX, true, false},   {"hxx", GB_LANGUAGE_CXX, false, false},
    {"c++", GB_LANGUAGE_CXX, true, false},   {"h++", GB_LANGUAGE_CXX, false, false},
    {"C", GB_LANGUAGE_CXX, true, false},     {"inl", GB_LANGUAGE_CXX, false, false},
    {"cppm", GB_LANGUAGE_CXX, true, false},  {"ipp", GB_LANGUAGE_CXX, false, false},
    {"ixx", GB_LANGUAGE_CXX, true, false},   {"tpp", GB_LANGUAGE_CXX, false, false},
    {"ino", GB_LANGUAGE_CXX, true, false},   {"tcc", GB_LANGUAGE_CXX, false, false},
    {"txx", GB_LANGUAGE_CXX, false, false},  {"cu", GB_LANGUAGE_CUDA, true, false},
    {"cuh", GB_LANGUAGE_CUDA, false, false}, {"hip", GB_LANGUAGE_CXX, true, true},
    {"m", GB_LANGUAGE_OBJC, true, true},     {"mm", GB_LANGUAGE_OBJCXX, true, true},
    {"S", GB_LANGUAGE_ASSEMBLY, true, true}, {"inc", GB_LANGUAGE_C, false, true},
    {"def", GB_LANGUAGE_C, false, true},     {"cl", GB_LANGUAGE_C, false, true}};

const gb_file_type *gb_file_type_of(const char *path)
{
	const char *extension = gb_path_extension(path);
	const bool exact = extension[0] != '\0' && extension[1] == '\0' && extension[0] != 'H';

	for (size_t i = 0; i < GB_COUNT_OF(types); i++)
		if ((types[i].extension[0] | 0x20) == (extension[0] | 0x20) &&
		    (exact ? strcmp : strcasecmp)(types[i].extension, extension) == 0)
			return &types[i];
	return NULL;
}

bool gb_is_header_path(const char *path)
{
	const gb_file_type *type = gb_file_type_of(path);

	return type != NULL && !type->unit && !type->shared;
}

static bool has_extension(const char *path, const char *const *extensions, size_t count)
{
	const char *extension = gb_path_extension(path);

	for (size_t i = 0; i < count; i++)
		if (strcasecmp(extension, extensions[i]) == 0)
			return true;
	return false;
}

bool gb_is_artifact_path(const char *path)
{
	static const char *const extensions[] = {
	    "o",   "obj", "a",    "lib", "so",  "dll", "dylib", "exe", "pdb",  "gch", "pyc",
	    "jar", "zip", "gz",   "xz",  "bz2", "zst", "tar",   "png", "jpg",  "gif", "jpeg",
	    "ico", "pdf", "html", "svg", "map", "md5", "mp4",   "ttf", "woff", "log", "xhtml"};

	return has_extension(path, extensions, GB_COUNT_OF(extensions));
}

/* Doxygen takes .inc for PHP, and has no parser for .cu, .cl, .tpp or .tcc. */
bool gb_doxygen_preprocesses(const char *path)
{
	static const char *const extensions[] = {
	    "c",  "h",   "cpp", "hpp", "cc",  "hh",   "cxx",  "hxx", "c++",  "h++",
	    "ii", "ixx", "ipp", "i++", "inl", "cppm", "cxxm", "ccm", "c++m", "m",
	    "mm", "idl", "ddl", "odl", "l",   "cs",   "ice",  "dox", "txt"};

	return has_extension(path, extensions, GB_COUNT_OF(extensions));
}
