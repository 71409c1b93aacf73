#include "doxygen/inputs.h"

#include "util/path.h"

#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static int add_one(gb_listing *listing, const char *path, size_t size, const gb_entry *entry)
{
	uint32_t id;

	GB_TRY(gb_table_add(&id, &listing->paths, path, size));
	return id == listing->entries.count ? GB_PUSH(&listing->entries, *entry) : GB_OK;
}

int gb_listing_add(gb_listing *listing, const char *path, const gb_entry *entry)
{
	const gb_entry directory = {.kind = GB_ENTRY_TREE};

	if (gb_table_find(&listing->paths, path, gb_path_directory_size(path)) == GB_NONE) {
		for (size_t size = 0; path[size] != '\0'; size++) {
			if (size == 0 || path[size] == '/')
				GB_TRY(add_one(listing, path, size, &directory));
		}
	}
	return add_one(listing, path, strlen(path), entry);
}

static int add_entry(void *listing, const char *path, const gb_entry *before, const gb_entry *after,
                     gb_error *err)
{
	(void)before;
	(void)err;
	return gb_listing_add(listing, path, after);
}

int gb_listing_read(gb_listing *out, gb_reader *reader, const gb_oid *tree, gb_error *err)
{
	return gb_tree_diff(reader, NULL, tree, &(gb_tree_visitor){.visit = add_entry, .context = out},
	                    err);
}

void gb_listing_release(gb_listing *listing)
{
	gb_table_release(&listing->paths);
	GB_RELEASE(&listing->entries);
}

gb_entry gb_listing_find(const gb_listing *listing, const char *path)
{
	const uint32_t id = gb_table_find_string(&listing->paths, path);

	return id != GB_NONE ? listing->entries.items[id] : (gb_entry){.kind = GB_ENTRY_ABSENT};
}

/* The length of the placeholder that starts here, or 0. */
static size_t placeholder_size(const char *text)
{
	const char *closer;
	size_t size = 1;

	if (text[0] == '$' && (text[1] == '(' || text[1] == '{')) {
		closer = strchr(text, text[1] == '(' ? ')' : '}');
		return closer != NULL ? (size_t)(closer - text) + 1 : strlen(text);
	}
	if (text[0] != '@')
		return 0;
	while (isalnum((unsigned char)text[size]) || text[size] == '_')
		size++;
	return size > 1 && text[size] == '@' ? size + 1 : 0;
}

const char *gb_find_placeholder(size_t *size, const char *word)
{
	for (; *word != '\0'; word++) {
		*size = placeholder_size(word);
		if (*size > 0)
			return word;
	}
	return NULL;
}

static bool is_like_any(const char *text, const char *const *patterns)
{
	for (; *patterns != NULL; patterns++) {
		if (fnmatch(*patterns, text, FNM_CASEFOLD) == 0)
			return true;
	}
	return false;
}

static bool exists_below(gb_buf *out, const gb_locator *locator, const char *base, size_t base_size,
                         const char *relative)
{
	return gb_path_join(out, base, base_size, relative) &&
	       gb_listing_has(locator->listing, gb_buf_text(out));
}

/* The length of the nearest folder above the Doxyfile with a build file to fill in placeholders. */
static size_t build_file_folder_size(gb_buf *scratch, const gb_locator *locator)
{
	size_t size = gb_path_directory_size(locator->doxyfile);

	while (size > 0 && !exists_below(scratch, locator, locator->doxyfile, size, "CMakeLists.txt") &&
	       !exists_below(scratch, locator, locator->doxyfile, size, "Makefile.am")) {
		while (size > 0 && locator->doxyfile[--size] != '/')
			continue;
	}
	return size;
}

/* `name` is a leading placeholder and `rest` follows it. */
static bool guess_from_placeholder(gb_buf *out, const gb_locator *locator, const char *name,
                                   const char *rest)
{
	static const char *const built[] = {"*binary*", "*build*", "*output*", "*install*", NULL};
	static const char *const local[] = {"*current*", "@srcdir@", "@abs_srcdir@", NULL};
	static const char *const rooted[] = {"*source_dir*", "*srcdir*", "*root*", "*top*", NULL};
	const size_t near = build_file_folder_size(out, locator);
	const bool near_first = is_like_any(name, local);

	if (is_like_any(name, built) || (*rest != '/' && *rest != '\0'))
		return false;
	rest += strspn(rest, "/");
	if (*rest == '\0' && !is_like_any(name, rooted))
		return false;
	return exists_below(out, locator, locator->doxyfile, near_first ? near : 0, rest) ||
	       exists_below(out, locator, locator->doxyfile, near_first ? 0 : near, rest);
}

/* The longest end of an absolute path that the repository has. */
static bool guess_from_end(gb_buf *out, const gb_locator *locator, const char *path)
{
	static const char *const installed[] = {"/usr/include*",  "/usr/local/*",      "/usr/lib*",
	                                        "/opt/*include*", "?:/Program Files*", NULL};

	if (is_like_any(path, installed))
		return false;
	for (path = strchr(path, '/'); path != NULL; path = strchr(path + 1, '/')) {
		if (exists_below(out, locator, "", 0, path + strspn(path, "/")) && out->size > 0)
			return true;
	}
	return false;
}

static gb_location locate_path(gb_buf *out, const gb_locator *locator, const char *path)
{
	const char *base = locator->working_directory;
	size_t size = 0;
	const char *placeholder = gb_find_placeholder(&size, path);
	bool guessed = false;

	if (placeholder == path) {
		char name[64] = "";

		memcpy(name, path, GB_MIN(size, sizeof name - 1));
		guessed = guess_from_placeholder(out, locator, name, path + size);
	} else if (path[0] == '/' || path[0] == '~' ||
	           (isalpha((unsigned char)path[0]) && path[1] == ':')) {
		guessed = guess_from_end(out, locator, path);
	} else if (locator->checkout != NULL) {
		if (placeholder == NULL && gb_path_is_within(path, locator->checkout) &&
		    gb_path_join(out, "", 0, path + strlen(locator->checkout)))
			return GB_LOCATION_EXACT;
	} else if (placeholder == NULL && gb_path_join(out, base, strlen(base), path)) {
		return GB_LOCATION_EXACT;
	}
	return guessed ? GB_LOCATION_GUESSED : GB_LOCATION_UNKNOWN;
}

gb_location gb_locate(gb_buf *out, const gb_locator *locator, const char *word)
{
	gb_buf path = {0};
	gb_location location;

	for (; *word != '\0'; word++)
		gb_buf_putc(&path, (char)(*word == '\\' ? '/' : *word));
	location = locate_path(out, locator, gb_buf_text(&path));
	out->failed |= path.failed;
	gb_buf_release(&path);
	return location;
}

/* Lower is likelier; -1 for a name that is no Doxyfile's. */
static int name_rank(const char *name)
{
	static const char *const ranks[][8] = {
	    {"doxyfile", NULL},
	    {"*.doxyfile", "*.doxy", "doxy*.cfg", "doxy*.conf", "doxy*.config", ".doxygen", NULL},
	    {"*doxyfile.in", "*.doxy.in", "doxy*.cfg.in", "doxy*.conf.in", "doxy*.config.in", NULL},
	    {"doxyfile[._-]*", NULL},
	};

	if (strcasestr(name, "doxy") == NULL)
		return -1;
	for (size_t rank = 0; rank < GB_COUNT_OF(ranks); rank++) {
		if (is_like_any(name, ranks[rank]))
			return (int)rank;
	}
	return -1;
}

/* Lower is nearer. Folders shared with the site count most, then a shallow path. */
static long distance(const char *path, const char *folder)
{
	long shared = 0;
	long depth = 0;
	bool same = true;

	for (size_t i = 0; path[i] != '\0'; i++) {
		if (path[i] == '/') {
			shared += same && (folder[i] == '/' || folder[i] == '\0');
			depth++;
		}
		same = same && path[i] == folder[i];
	}
	return depth - 100 * shared;
}

bool gb_is_vendored_path(const char *path)
{
	static const char *const folders[] = {
	    "*third?party/*", "*thirdparty/*", "*3rdparty/*",     "*vendor/*",           "*external/*",
	    "*extern/*",      "*deps/*",       "*node_modules/*", "*doxygen-awesome*/*", NULL};

	return is_like_any(path, folders);
}

const char *gb_locate_doxyfile(const gb_listing *listing, const char *folder)
{
	const char *best = NULL;
	long best_score = 0;

	for (uint32_t id = 0; id < listing->entries.count; id++) {
		const char *path = gb_table_key(&listing->paths, id);
		const int rank = name_rank(gb_path_basename(path));
		long score;

		if (rank < 0 || listing->entries.items[id].kind != GB_ENTRY_FILE ||
		    (gb_is_vendored_path(path) && distance(path, folder) >= 0))
			continue;
		score = 3 * distance(path, folder) + rank;
		if (best == NULL || score < best_score) {
			best = path;
			best_score = score;
		}
	}
	return best;
}

int gb_inputs_add_default_patterns(gb_inputs *inputs, gb_doxygen_version version)
{
	static const char *const always[] = {
	    "*.h",   "*.cpp",  "*.c",    "*.hpp",   "*.cc",   "*.cxx", "*.c++", "*.hh",       "*.hxx",
	    "*.h++", "*.ii",   "*.ixx",  "*.ipp",   "*.i++",  "*.inl", "*.inc", "*.m",        "*.mm",
	    "*.idl", "*.ddl",  "*.odl",  "*.java",  "*.cs",   "*.d",   "*.md",  "*.markdown", "*.dox",
	    "*.php", "*.php4", "*.php5", "*.phtml", "*.py",   "*.pyw", "*.f",   "*.for",      "*.f90",
	    "*.f95", "*.f03",  "*.f08",  "*.vhd",   "*.vhdl", "*.ucf", "*.qsf", "*.ice"};
	static const struct {
		const char *pattern;
		gb_doxygen_version since;
	} later[] = {{"*.f18", GB_DOXYGEN(1, 8, 18)}, {"*.l", GB_DOXYGEN(1, 9, 2)},
	             {"*.cxxm", GB_DOXYGEN(1, 9, 8)}, {"*.cppm", GB_DOXYGEN(1, 9, 8)},
	             {"*.c++m", GB_DOXYGEN(1, 9, 8)}, {"*.ccm", GB_DOXYGEN(1, 10, 0)}};

	for (size_t i = 0; i < GB_COUNT_OF(always); i++)
		GB_TRY(GB_PUSH(&inputs->patterns, always[i]));
	for (size_t i = 0; i < GB_COUNT_OF(later); i++) {
		if (version >= later[i].since)
			GB_TRY(GB_PUSH(&inputs->patterns, later[i].pattern));
	}
	return GB_OK;
}

void gb_inputs_release(gb_inputs *inputs)
{
	GB_RELEASE(&inputs->paths);
	GB_RELEASE(&inputs->excluded_paths);
	GB_RELEASE(&inputs->patterns);
	GB_RELEASE(&inputs->exclude_patterns);
	GB_RELEASE(&inputs->languages);
}

/* Rules out most of the forty default patterns without matching them. */
static bool could_end_alike(const char *pattern, char last)
{
	const int end = *pattern != '\0' ? (unsigned char)pattern[strlen(pattern) - 1] : 0;

	return !isalnum(end) || tolower(end) == tolower((unsigned char)last);
}

/*
 * The folders above the files differ from one machine to the next, so they count only for a pattern
 * that names the repository's folder and does not take all of it.
 */
static bool matches_with_root(const char *root, const char *pattern, const char *below, int flags)
{
	char absolute[PATH_MAX];

	if (root == NULL || strcasestr(pattern, gb_path_basename(root)) == NULL ||
	    (size_t)snprintf(absolute, sizeof absolute, "%s%s", root, below) >= sizeof absolute ||
	    fnmatch(pattern, absolute, flags) != 0)
		return false;
	absolute[strlen(root) + 1] = '\0';
	return fnmatch(pattern, absolute, flags) != 0;
}

/* Most patterns are like `*.cpp`. Gives the size of what follows the star in such a one, else 0. */
static size_t plain_ending_size(const char *pattern)
{
	size_t size = 0;

	if (*pattern++ != '*')
		return 0;
	while (pattern[size] == '.' || (pattern[size] >= 'a' && pattern[size] <= 'z'))
		size++;
	return pattern[size] == '\0' ? size : 0;
}

/* Doxygen tries a pattern on the name and on the absolute path. */
static bool matches(const gb_inputs *inputs, const gb_strings *patterns, const char *path,
                    size_t size)
{
	const int flags = FNM_NOESCAPE | (inputs->fold_case ? FNM_CASEFOLD : 0);
	char absolute[PATH_MAX];
	const char *name;

	if (patterns->count == 0 || size + 2 > sizeof absolute)
		return false;
	absolute[0] = '/';
	memcpy(absolute + 1, path, size);
	absolute[size + 1] = '\0';
	name = gb_path_basename(absolute);
	for (size_t i = 0; i < patterns->count; i++) {
		const char *pattern = patterns->items[i];
		size_t ending;

		if (!could_end_alike(pattern, absolute[size]))
			continue;
		ending = plain_ending_size(pattern);
		if (ending > 0 && ending <= size &&
		    (inputs->fold_case ? strcasecmp : strcmp)(pattern + 1, absolute + 1 + size - ending) ==
		        0)
			return true;
		if (ending == 0 &&
		    (fnmatch(pattern, absolute, flags) == 0 || fnmatch(pattern, name, flags) == 0 ||
		     matches_with_root(inputs->root, pattern, absolute, flags)))
			return true;
	}
	return false;
}

/* Whether a search of `folder` gets as far as the file. It enters no hidden or excluded folder. */
static bool is_reached(const gb_inputs *inputs, const char *folder, const char *path,
                       const gb_strings *exclude_patterns)
{
	const char *name = path + strlen(folder) + (*folder != '\0');

	for (const char *slash = strchr(name, '/'); slash != NULL; slash = strchr(name, '/')) {
		if (!inputs->recursive || *name == '.' ||
		    matches(inputs, exclude_patterns, path, (size_t)(slash - path)))
			return false;
		name = slash + 1;
	}
	return !matches(inputs, exclude_patterns, path, strlen(path)) &&
	       matches(inputs, &inputs->patterns, path, strlen(path));
}

/* The first of `roots` that names the file, or whose search finds it. */
static uint32_t find_root(const gb_inputs *inputs, const gb_strings *roots, const char *path,
                          const gb_strings *exclude_patterns)
{
	for (uint32_t i = 0; i < roots->count; i++) {
		const char *root = roots->items[i];

		if (*root != *path && *root != '\0')
			continue;
		if (strcmp(root, path) == 0 ||
		    (gb_path_is_within(path, root) && is_reached(inputs, root, path, exclude_patterns)))
			return i;
	}
	return GB_NONE;
}

uint32_t gb_inputs_find(const gb_inputs *inputs, const char *path)
{
	if (find_root(inputs, &inputs->excluded_paths, path, &(gb_strings){0}) != GB_NONE)
		return GB_NONE;
	return find_root(inputs, &inputs->paths, path, &inputs->exclude_patterns);
}

const char *gb_inputs_mapped_language(const gb_inputs *inputs, const char *path)
{
	const char *extension = gb_path_extension(path);
	const char *language = NULL;
	size_t size;

	if (*extension == '\0')
		extension = "no_extension";
	size = strlen(extension);
	for (size_t i = 0; i < inputs->languages.count; i++) {
		const char *mapping = inputs->languages.items[i];

		mapping += *mapping == '.';
		if (strncasecmp(mapping, extension, size) == 0 && mapping[size] == '=')
			language = mapping + size + 1;
	}
	return language;
}

bool gb_is_documentation_path(const char *path)
{
	static const char *const extensions[] = {"doc", "txt", "dox", "md", "markdown"};

	for (size_t i = 0; i < GB_COUNT_OF(extensions); i++) {
		if (strcmp(gb_path_extension(path), extensions[i]) == 0)
			return true;
	}
	return false;
}
