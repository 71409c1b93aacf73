#include "source/toolchain.h"

#include "assets.h"
#include "source/preprocess/lexer.h"
#include "source/preprocess/obstacle.h"
#include "source/preprocess/token.h"
#include "util/text.h"

#include <jansson.h>
#include <string.h>

#define CURE "make it again with 'graphblame calibrate'"
#define DAMAGED(err, format, ...)                                                                  \
	GB_FAIL((err), GB_EINVALID, "it is damaged: " format "; " CURE, __VA_ARGS__)

enum {
	MOST_PAIRS =
	    1 << 26 /* of a header and a file that it brings: ranges make them cheap to state */
};

const char *gb_toolchain_language(gb_weighed_as language)
{
	return language == GB_WEIGHED_AS_C ? "c" : "c++";
}

/* Files that the same headers have brought so far. */
typedef struct file_group {
	uint32_t header;   /* the last that brought some of them, */
	uint32_t moved_to; /* and where those went */
	uint32_t part;
} file_group;

typedef struct language_reader {
	const char *key;
	gb_outside_headers *out;
	gb_ids sizes;    /* by file */
	gb_ids group_of; /* by file */
	GB_ARRAY(file_group) groups;
	size_t pairs;
} language_reader;

static int read_macros(gb_toolchain *out, gb_weighed_as language, const json_t *macros,
                       gb_error *err)
{
	for (size_t i = 0; i < json_array_size(macros); i++) {
		const char *text = json_string_value(json_array_get(macros, i));
		const size_t size = text != NULL ? gb_identifier_size(text) : 0;

		if (size == 0 || gb_is_digit(text[0]) || strchr(" (", text[size]) == NULL)
			return DAMAGED(err, "macro %zu of \"%s\" has no name", i,
			               gb_toolchain_language(language));
		GB_TRY(GB_ALLOCATED(text = gb_arena_strdup(&out->strings, text)));
		GB_TRY(GB_PUSH(&out->macros[language], text));
	}
	return GB_OK;
}

static int read_files(language_reader *self, const json_t *files, gb_error *err)
{
	uint64_t total = 0;

	for (size_t i = 0; i < json_array_size(files); i++) {
		const json_t *file = json_array_get(files, i);
		const json_int_t size = json_integer_value(json_array_get(file, 1));

		if (!json_is_string(json_array_get(file, 0)) || size <= 0)
			return DAMAGED(err, "file %zu of \"%s\" is not [NAME, BYTES]", i, self->key);
		if ((total += (uint64_t)size) > UINT32_MAX)
			return DAMAGED(err, "the files of \"%s\" weigh more than 4 GiB", self->key);
		GB_TRY(GB_PUSH(&self->sizes, (uint32_t)size));
	}
	GB_TRY(GB_RESIZE(&self->group_of, self->sizes.count));
	return GB_PUSH(&self->groups, (file_group){GB_NONE, GB_NONE, GB_NONE});
}

/* GB_NONE if there is none. */
static uint32_t read_number(const char **at)
{
	const char *start = *at;
	uint32_t number = 0;

	for (; gb_is_digit(**at) && *at - start < 9; ++*at)
		number = number * 10 + (uint32_t)(**at - '0');
	return *at > start ? number : GB_NONE;
}

/* Reads ascending numbers such as "0-4 7". Returns 1 if they are well formed. */
static int read_ranges(gb_ids *out, const char *at, size_t limit)
{
	while (*at != '\0') {
		const uint32_t first = read_number(&at);
		uint32_t last = first;

		if (*at == '-') {
			at++;
			last = read_number(&at);
		}
		if (first > last || last >= limit || (*at != ' ' && *at != '\0') ||
		    (out->count > 0 && first <= out->items[out->count - 1]))
			return 0;
		GB_TRY(GB_RESERVE(out, out->count + (last - first) + 1));
		for (uint32_t file = first; file <= last; file++)
			out->items[out->count++] = file;
		at += *at == ' ';
	}
	return 1;
}

/* Takes a file that `header` brings apart from those of its group that it does not. */
static int split_off(language_reader *self, uint32_t file, uint32_t header)
{
	uint32_t *group = &self->group_of.items[file];

	if (self->groups.items[*group].header != header) {
		self->groups.items[*group].header = header;
		self->groups.items[*group].moved_to = (uint32_t)self->groups.count;
		GB_TRY(GB_PUSH(&self->groups, (file_group){GB_NONE, GB_NONE, GB_NONE}));
	}
	*group = self->groups.items[*group].moved_to;
	return GB_OK;
}

/* For now a header brings files. Its stated weight gives away a merge that shifted their numbers.
 */
static int read_header(language_reader *self, const char *name, const json_t *entry, gb_error *err)
{
	const char *ranges = json_string_value(json_array_get(entry, 1));
	json_int_t weight = 0;
	uint32_t header;
	gb_ids *files;
	int is_sound = 0;

	GB_TRY(gb_table_add_string(&header, &self->out->names, name));
	GB_TRY(GB_PUSH(&self->out->brings, (gb_ids){0}));
	files = &self->out->brings.items[header];
	if (ranges != NULL)
		GB_TRY(is_sound = read_ranges(files, ranges, self->sizes.count));
	if ((self->pairs += files->count) > MOST_PAIRS)
		return GB_FAIL(err, GB_ELIMIT, "its headers bring more than %d files in all", MOST_PAIRS);
	for (size_t i = 0; i < files->count; i++) {
		weight += self->sizes.items[files->items[i]];
		GB_TRY(split_off(self, files->items[i], header));
	}
	if (is_sound == 0 || !json_is_integer(json_array_get(entry, 0)) ||
	    json_integer_value(json_array_get(entry, 0)) != weight)
		return DAMAGED(err, "<%s> in \"%s\" does not fit the list of files", name, self->key);
	return GB_OK;
}

/* Parts are numbered by their first file, so a header's come out ascending. */
static int make_parts(language_reader *self)
{
	gb_outside_headers *out = self->out;

	for (size_t file = 0; file < self->sizes.count; file++) {
		file_group *group = &self->groups.items[self->group_of.items[file]];

		if (group->part == GB_NONE) {
			group->part = (uint32_t)out->sizes.count;
			GB_TRY(GB_PUSH(&out->sizes, 0));
		}
		out->sizes.items[group->part] += self->sizes.items[file];
	}
	for (size_t header = 0; header < out->brings.count; header++) {
		gb_ids *brings = &out->brings.items[header];
		size_t count = 0;

		for (size_t i = 0; i < brings->count; i++) {
			const uint32_t part = self->groups.items[self->group_of.items[brings->items[i]]].part;

			if (count == 0 || part > brings->items[count - 1])
				brings->items[count++] = part;
		}
		brings->count = count;
	}
	return GB_OK;
}

static int read_language(gb_toolchain *out, gb_weighed_as language, json_t *object, gb_error *err)
{
	language_reader self = {gb_toolchain_language(language), .out = &out->outside.as[language]};
	const char *standard = json_string_value(json_object_get(object, "standard"));
	const json_t *macros = json_object_get(object, "macros");
	const json_t *files = json_object_get(object, "files");
	json_t *headers = json_object_get(object, "headers");
	int rc;

	if (standard == NULL || !json_is_array(macros) || !json_is_array(files) ||
	    !json_is_object(headers))
		return DAMAGED(err, "\"%s\" lacks its standard, macros, files or headers", self.key);
	GB_STEP(GB_ALLOCATED(out->standards[language] = gb_arena_strdup(&out->strings, standard)));
	GB_STEP(read_macros(out, language, macros, err));
	GB_STEP(read_files(&self, files, err));
	for (void *at = json_object_iter(headers); at != NULL; at = json_object_iter_next(headers, at))
		GB_STEP(read_header(&self, json_object_iter_key(at), json_object_iter_value(at), err));
	rc = make_parts(&self);
done:
	GB_RELEASE(&self.sizes);
	GB_RELEASE(&self.group_of);
	GB_RELEASE(&self.groups);
	return rc;
}

static int read_profile(gb_toolchain *out, const json_t *root, gb_error *err)
{
	const json_int_t version = json_integer_value(json_object_get(root, GB_TOOLCHAIN_KEY));
	const char *name = json_string_value(json_object_get(root, "name"));

	if (version < 1 && json_object_get(root, GB_TOOLCHAIN_KEY) != NULL)
		return DAMAGED(err, "\"%s\" is no version number", GB_TOOLCHAIN_KEY);
	if (version < 1)
		return GB_FAIL(err, GB_EINVALID,
		               "it is JSON of another kind; 'graphblame calibrate' makes a profile");
	if (version > GB_TOOLCHAIN_VERSION)
		return GB_FAIL(err, GB_EUNSUPPORTED,
		               "its format has version %lld, and this release reads up to %d; upgrade "
		               "graphblame, or " CURE,
		               (long long)version, GB_TOOLCHAIN_VERSION);
	for (gb_weighed_as language = 0; language < GB_WEIGHED_LANGUAGES; language++) {
		json_t *object = json_object_get(root, gb_toolchain_language(language));

		if (object != NULL)
			GB_TRY(read_language(out, language, object, err));
	}
	if (name == NULL)
		return DAMAGED(err, "it has no %s", "name");
	if (out->standards[GB_WEIGHED_AS_C] == NULL && out->standards[GB_WEIGHED_AS_CXX] == NULL)
		return DAMAGED(err, "it has no %s", "language");
	return GB_ALLOCATED(out->name = gb_arena_strdup(&out->strings, name));
}

/* Jansson's own message would quote the file, which a repository's settings may have named. */
static int refuse_text(const char *text, size_t size, const json_error_t *syntax, gb_error *err)
{
	static const char marker[] = "\n<<<<<<< ";
	const gb_obstacle obstacle = gb_obstacle_of(text, size);

	if (json_error_code(syntax) == json_error_out_of_memory)
		return GB_ENOMEM;
	if (size == 0)
		return GB_FAIL(err, GB_EINVALID, "it is empty; " CURE);
	if (obstacle != GB_OBSTACLE_NONE)
		return GB_FAIL(err, GB_EINVALID, "it is %s; check out its content, or " CURE,
		               gb_obstacle_name(obstacle));
	if (gb_span_starts_with(text, text + size, marker + 1) ||
	    memmem(text, size, marker, strlen(marker)) != NULL)
		return GB_FAIL(err, GB_EINVALID, "it has the markers of a merge conflict; " CURE);
	if (json_error_code(syntax) == json_error_premature_end_of_input)
		return DAMAGED(err, "it breaks off at line %d", syntax->line);
	if (json_error_code(syntax) == json_error_duplicate_key)
		return DAMAGED(err, "line %d repeats a key", syntax->line);
	return DAMAGED(err, "line %d is not JSON", syntax->line);
}

int gb_toolchain_parse(gb_toolchain *out, const char *bytes, size_t size, gb_error *err)
{
	gb_buf decoded = {0};
	json_t *root = NULL;
	json_error_t syntax;
	int rc;

	*out = (gb_toolchain){0};
	GB_STEP(gb_text_decode(&bytes, &size, &decoded));
	if (size == 0)
		bytes = "";
	root = json_loadb(bytes, size, JSON_REJECT_DUPLICATES, &syntax);
	rc = root != NULL ? read_profile(out, root, err) : refuse_text(bytes, size, &syntax, err);
done:
	json_decref(root);
	gb_buf_release(&decoded);
	return rc;
}

int gb_toolchain_built_in(gb_toolchain *out, gb_error *err)
{
	GB_TRY(gb_toolchain_parse(out, gb_asset_toolchain_json, strlen(gb_asset_toolchain_json), err));
	out->is_built_in = true;
	return GB_OK;
}

void gb_toolchain_release(gb_toolchain *toolchain)
{
	for (gb_weighed_as language = 0; language < GB_WEIGHED_LANGUAGES; language++) {
		gb_outside_headers *headers = &toolchain->outside.as[language];

		for (size_t i = 0; i < headers->brings.count; i++)
			GB_RELEASE(&headers->brings.items[i]);
		GB_RELEASE(&headers->brings);
		GB_RELEASE(&headers->sizes);
		gb_table_release(&headers->names);
		GB_RELEASE(&toolchain->macros[language]);
	}
	gb_arena_release(&toolchain->strings);
	*toolchain = (gb_toolchain){0};
}

const char *gb_toolchain_macro(const gb_toolchain *toolchain, gb_weighed_as language,
                               const char *name)
{
	const gb_strings *macros = &toolchain->macros[language];
	const size_t size = gb_identifier_size(name);

	for (size_t i = 0; i < macros->count; i++)
		if (strncmp(macros->items[i], name, size) == 0 &&
		    gb_identifier_size(macros->items[i]) == size)
			return macros->items[i] + size;
	return NULL;
}
