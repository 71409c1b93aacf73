#include "commands/calibrate/compiler.h"

#include "source/flags.h"
#include "source/macro_kinds.h"
#include "util/path.h"
#include "util/process.h"
#include "util/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define ABSENT "graphblame_absent_"
#define NEEDS "calibrate needs a compiler that takes GCC's options, such as g++ or clang++"

/* What would write a file or change the form of the output. The first take the next word too. */
#define DROPPED_WITH_VALUE "-o -x -MF -MT -MQ -MJ"
#define DROPPED                                                                                    \
	"-o[!bp]* -xc* -M -M[MDGPFTQJ]* -Wp,-M* -c -S -E -P -C -CC -d[MDNIU] -H -save-temps* "         \
	"-fsyntax-only -fdirectives-only -frewrite-includes -fuse-line-directives"

static const char *line_end(const char *line)
{
	return line + strcspn(line, "\n");
}

static const char *next_line(const char *line)
{
	line = line_end(line);
	return line + (*line == '\n');
}

/* Runs the command with `extra`, which ends with NULL, on `input`. */
static int run(gb_process *out, const gb_compiler *self, gb_weighed_as language,
               const char *const *extra, const char *input, gb_error *err)
{
	const gb_strings *words = &self->words[language];
	gb_strings arguments = {0};
	int rc;

	for (size_t i = 0; i < words->count; i++)
		GB_STEP(GB_PUSH(&arguments, words->items[i]));
	do
		GB_STEP(GB_PUSH(&arguments, *extra));
	while (*extra++ != NULL);
	*out = (gb_process){.arguments = arguments.items,
	                    .environment = self->environment.items,
	                    .input = input,
	                    .input_size = strlen(input)};
	rc = gb_process_run(out, err);
done:
	GB_RELEASE(&arguments);
	return rc;
}

/* A -std goes only to its own language. */
static int choose_words(gb_strings *out, const gb_strings *words, gb_weighed_as language)
{
	for (size_t i = 0; i < words->count; i++) {
		const char *word = words->items[i];
		const char *next = i + 1 < words->count ? words->items[i + 1] : "";
		const char *standard = strcmp(word, "--std") == 0             ? next
		                       : gb_list_fits("-std=* --std=*", word) ? word
		                                                              : NULL;

		if (standard != NULL && (strstr(standard, "++") != NULL) != (language == GB_WEIGHED_AS_CXX))
			i += standard == next;
		else if (i > 0 && gb_list_fits(DROPPED_WITH_VALUE, word))
			i++;
		else if (i == 0 || !gb_list_fits(DROPPED, word))
			GB_TRY(GB_PUSH(out, word));
	}
	return GB_OK;
}

/* An empty or relative item of a search variable would make the current folder count. */
static int keep_absolute(gb_compiler *self, const char *variable)
{
	const char *at = getenv(variable);
	gb_buf setting = {0};
	const char *kept;
	char separator = '=';

	gb_buf_puts(&setting, variable);
	while (at != NULL && *at != '\0') {
		const size_t size = strcspn(at, ":");

		if (*at == '/') {
			gb_buf_printf(&setting, "%c%.*s", separator, (int)size, at);
			separator = ':';
		}
		at += size + (at[size] == ':');
	}
	GB_TRY(GB_ALLOCATED(kept = gb_arena_take(&self->facts.strings, &setting)));
	return GB_PUSH(&self->environment, kept);
}

static int set_environment(gb_compiler *self)
{
	static const char *const changes[] = {"LC_ALL=C", "DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES",
	                                      NULL};

	/* GCC looks for itself on the PATH, and for its parts beside what it finds. */
	GB_TRY(keep_absolute(self, "PATH"));
	GB_TRY(keep_absolute(self, "COMPILER_PATH"));
	GB_TRY(keep_absolute(self, "CPATH"));
	GB_TRY(keep_absolute(self, "C_INCLUDE_PATH"));
	GB_TRY(keep_absolute(self, "CPLUS_INCLUDE_PATH"));
	for (size_t i = 0; i < GB_COUNT_OF(changes); i++)
		GB_TRY(GB_PUSH(&self->environment, changes[i]));
	return GB_OK;
}

static void clean_path(gb_buf *out, const gb_compiler *self, const char *path)
{
	gb_path_join(out, self->directory, path[0] == '/' ? 0 : strlen(self->directory), path);
}

/* GCC may name a file by its real path, though its folder was given through a link. */
static int add_folder(gb_compiler *self, gb_weighed_as language, const char *given)
{
	char *real = realpath(given, NULL);
	const char *const forms[] = {given, real};
	int rc = GB_OK;

	for (size_t i = 0; rc == GB_OK && i < GB_COUNT_OF(forms) && forms[i] != NULL; i++) {
		gb_buf path = {0};
		const char *folder;

		clean_path(&path, self, forms[i]);
		folder = gb_arena_take(&self->facts.strings, &path);
		rc = folder != NULL ? GB_PUSH(&self->folders[language], folder) : GB_ENOMEM;
	}
	free(real);
	return rc;
}

/* -v lists them, indented, below "#include <...> search starts here:". */
static int read_folders(gb_compiler *self, gb_weighed_as language, const char *text)
{
	bool is_listing = false;

	for (const char *line = text; *line != '\0'; line = next_line(line)) {
		const char *folder;

		if (*line != ' ')
			is_listing = gb_starts_with(line, "#include ");
		if (*line != ' ' || !is_listing)
			continue;
		folder = gb_arena_copy(&self->facts.strings, line + 1, strcspn(line + 1, "\r\n"));
		GB_TRY(GB_ALLOCATED(folder));
		GB_TRY(add_folder(self, language, folder));
	}
	return GB_OK;
}

/* A profile holds no date and no path of the machine. */
static int read_macros(gb_toolchain *out, gb_weighed_as language, const char *text)
{
	for (const char *line = text; *line != '\0'; line = next_line(line)) {
		size_t size = strcspn(line, "\r\n");
		gb_buf repaired = {0};
		char *macro;
		char *path;

		if (!gb_starts_with(line, "#define "))
			continue;
		while (size > strlen("#define ") && line[size - 1] == ' ')
			size--;
		gb_utf8_repair(&repaired, line + strlen("#define "), size - strlen("#define "));
		GB_TRY(GB_ALLOCATED(macro = gb_arena_take(&out->strings, &repaired)));
		if ((path = strstr(macro, " \"/")) != NULL)
			memcpy(path + 2, "\"", 2);
		if (!gb_list_fits("__DATE__* __TIME__* __TIMESTAMP__* __FILE__* __BASE_FILE__*", macro))
			GB_TRY(GB_PUSH(&out->macros[language], macro));
	}
	GB_SORT(&out->macros[language], gb_compare_strings);
	return GB_OK;
}

static long number_of(const gb_toolchain *facts, gb_weighed_as language, const char *name)
{
	const char *value = gb_toolchain_macro(facts, language, name);

	return value != NULL ? strtol(value, NULL, 10) : 0;
}

/* A draft's number lies between those of two standards. */
static const char *standard_year(const gb_toolchain *facts, gb_weighed_as language)
{
	static const struct {
		long version;
		const char *year;
	} years[GB_WEIGHED_LANGUAGES][7] = {{{199409, "90"},
	                                     {199901, "99"},
	                                     {201112, "11"},
	                                     {201710, "17"},
	                                     {202000, "2x"},
	                                     {202311, "23"},
	                                     {0, "2y"}},
	                                    {{199711, "98"},
	                                     {201103, "11"},
	                                     {201402, "14"},
	                                     {201703, "17"},
	                                     {202002, "20"},
	                                     {202302, "23"},
	                                     {0, "26"}}};
	const long version = number_of(
	    facts, language, language == GB_WEIGHED_AS_C ? "__STDC_VERSION__" : "__cplusplus");
	size_t at = 0;

	while (years[language][at].version != 0 && years[language][at].version < version)
		at++;
	return years[language][at].year;
}

static const char *complaint_in(const char *errors)
{
	const char *line = strstr(errors, "error:");

	while (line != NULL && line > errors && line[-1] != '\n')
		line--;
	return line != NULL ? line : errors;
}

/* Leaves the language out if that part of GCC is not installed. */
static int ask_macros(gb_compiler *self, gb_weighed_as language, gb_error *err)
{
	const char *key = gb_toolchain_language(language);
	const char *const extra[] = {"-w", "-E", "-dM", "-v", "-x", key, "-", NULL};
	gb_toolchain *facts = &self->facts;
	gb_process process = {0};
	const char *complaint;
	int rc;

	GB_STEP(run(&process, self, language, extra, "", err));
	complaint = complaint_in(gb_buf_text(&process.errors));
	if (process.status != 0 && language == GB_WEIGHED_AS_CXX &&
	    (strstr(complaint, "cannot execute") != NULL || strstr(complaint, "not installed") != NULL))
		goto done;
	if (process.status != 0)
		GB_STEP(GB_FAIL(err, GB_EINVALID, "'%s' cannot preprocess %s (status %d): %.*s",
		                self->words[language].items[0], language == GB_WEIGHED_AS_C ? "C" : "C++",
		                process.status, (int)strcspn(complaint, "\r\n"), complaint));
	GB_STEP(read_macros(facts, language, gb_buf_text(&process.output)));
	if (facts->macros[language].count == 0)
		GB_STEP(GB_FAIL(err, GB_EUNSUPPORTED, "'%s' lists no macros; " NEEDS,
		                self->words[language].items[0]));
	GB_STEP(read_folders(self, language, gb_buf_text(&process.errors)));
	rc = GB_ALLOCATED(facts->standards[language] = gb_arena_printf(
	                      &facts->strings, "%s%s%s",
	                      gb_toolchain_macro(facts, language, "__STRICT_ANSI__") ? "c" : "gnu",
	                      key + 1, standard_year(facts, language)));
done:
	gb_process_release(&process);
	return rc;
}

static int ask_name(gb_compiler *self, gb_error *err)
{
	static const char *const extra[] = {"-dumpmachine", NULL};
	const gb_weighed_as c = GB_WEIGHED_AS_C;
	gb_toolchain *facts = &self->facts;
	const bool is_clang = number_of(facts, c, "__clang__") != 0;
	gb_process process = {0};
	gb_buf name = {0};
	int rc;

	GB_STEP(run(&process, self, c, extra, "", err));
	if (is_clang || number_of(facts, c, "__GNUC__") != 0)
		gb_buf_printf(
		    &name, "%s %ld.%ld.%ld", is_clang ? "Clang" : "GCC",
		    number_of(facts, c, is_clang ? "__clang_major__" : "__GNUC__"),
		    number_of(facts, c, is_clang ? "__clang_minor__" : "__GNUC_MINOR__"),
		    number_of(facts, c, is_clang ? "__clang_patchlevel__" : "__GNUC_PATCHLEVEL__"));
	else
		gb_buf_puts(&name, gb_path_basename(self->words[c].items[0]));
	if (process.status == 0 && process.output.size > 0)
		gb_buf_printf(&name, ", %.*s", (int)strcspn(process.output.data, " /\r\n"),
		              process.output.data);
	gb_buf_printf(&name, ", C%s", standard_year(facts, c));
	if (facts->standards[GB_WEIGHED_AS_CXX] != NULL)
		gb_buf_printf(&name, " and C++%s", standard_year(facts, GB_WEIGHED_AS_CXX));
	rc = GB_ALLOCATED(facts->name = gb_arena_take(&facts->strings, &name));
done:
	gb_process_release(&process);
	return rc;
}

static int read_command(gb_compiler *self, const char *command, gb_error *err)
{
	gb_command_line line = {0};
	gb_strings words = {0};
	int rc;

	GB_STEP(gb_command_split(&words, &self->facts.strings, command, GB_QUOTING_SHELL));
	if (words.count == 0 || words.items[0][0] == '\0' || words.items[0][0] == '-')
		GB_STEP(GB_FAIL(err, GB_EINVALID, "'%s' does not start with a compiler; write 'c++ FLAGS'",
		                command));
	GB_STEP(gb_command_parse(&line, &self->facts.strings, &words));
	if (line.microsoft)
		GB_STEP(
		    GB_FAIL(err, GB_EUNSUPPORTED, "'%s' takes Microsoft's options; " NEEDS, line.compiler));
	for (gb_weighed_as language = 0; language < GB_WEIGHED_LANGUAGES; language++)
		GB_STEP(choose_words(&self->words[language], &words, language));
done:
	GB_RELEASE(&line.flags);
	GB_RELEASE(&words);
	return rc;
}

int gb_compiler_open(gb_compiler *out, const char *command, gb_error *err)
{
	char *directory = realpath(".", NULL);

	*out = (gb_compiler){0};
	out->directory = gb_arena_strdup(&out->facts.strings, directory != NULL ? directory + 1 : "");
	free(directory);
	GB_TRY(GB_ALLOCATED(out->directory));
	GB_TRY(read_command(out, command, err));
	GB_TRY(set_environment(out));
	for (gb_weighed_as language = 0; language < GB_WEIGHED_LANGUAGES; language++)
		GB_TRY(ask_macros(out, language, err));
	return ask_name(out, err);
}

void gb_compiler_release(gb_compiler *compiler)
{
	for (gb_weighed_as language = 0; language < GB_WEIGHED_LANGUAGES; language++) {
		GB_RELEASE(&compiler->words[language]);
		GB_RELEASE(&compiler->folders[language]);
	}
	GB_RELEASE(&compiler->environment);
	gb_toolchain_release(&compiler->facts);
}

/* The name comes from a repository. It must stay within the search folders and the #include. */
static bool may_be_included(const char *name)
{
	const char *end = name + strlen(name);

	for (const char *at = name; at < end;) {
		uint32_t character;

		if ((at == name || at[-1] == '/') &&
		    (*at == '/' || gb_starts_with(at, "../") || strcmp(at, "..") == 0))
			return false;
		at += gb_utf8_next(&character, at, (size_t)(end - at));
		if (character == GB_INVALID_UTF8 ||
		    (character < 0xA0 && !(character < 0x80 && isalnum((int)character)) &&
		     strchr("_-+./@~=, ", (int)character) == NULL))
			return false;
	}
	return name < end;
}

/*
 * Reads a line marker, `# 12 "path" 1 3`. Returns its first flag, which is '1' on entering a file
 * and '2' on returning to one; ' ' if it has none; 0 for any other line.
 */
static int read_marker(gb_buf *path, const char *line, const char *end)
{
	const char *at = line + 2;

	if (!gb_starts_with(line, "# ") || !isdigit((unsigned char)*at))
		return 0;
	at += strspn(at, "0123456789 ");
	gb_buf_truncate(path, 0);
	for (at += *at == '"'; at < end && *at != '"'; at++) {
		at += *at == '\\' && at + 1 < end;
		gb_buf_putc(path, *at);
	}
	return end - at >= 3 ? (unsigned char)at[2] : ' ';
}

static int count_bytes(gb_id_map *out, const gb_compiler *self, const gb_buf *output)
{
	const char *const last = gb_buf_text(output) + output->size;
	gb_ids open = {0};
	gb_buf given = {0};
	gb_buf path = {0};
	int rc = GB_OK;

	for (const char *line = gb_buf_text(output), *end; line < last; line = end + (end < last)) {
		const int flag = read_marker(&given, line, end = line_end(line));

		if (flag == '1') {
			clean_path(&path, self, gb_buf_text(&given));
			GB_STEP(given.failed ? GB_ENOMEM : gb_buf_status(&path));
			GB_STEP(gb_id_map_put(out, gb_buf_text(&path), path.size, 0));
			GB_STEP(GB_PUSH(&open, gb_table_find_string(&out->keys, gb_buf_text(&path))));
		} else if (flag == '2' && open.count > 0) {
			open.count--;
		} else if (flag == 0 && open.count > 0) {
			uint32_t *bytes = &out->values.items[open.items[open.count - 1]];

			for (const char *at = line; at < end; at++)
				*bytes += *at != ' ' && (*at < '\t' || *at > '\r');
		}
	}
done:
	GB_RELEASE(&open);
	gb_buf_release(&given);
	gb_buf_release(&path);
	return rc;
}

int gb_compiler_find_absent(bool *is_absent, const gb_compiler *compiler, gb_weighed_as language,
                            const gb_strings *headers, gb_error *err)
{
	const char *const extra[] = {"-w", "-E", "-x", gb_toolchain_language(language), "-", NULL};
	gb_process process = {0};
	gb_buf input = {0};
	int rc;

	/* Before version 10, GCC expands macros in the name. */
	gb_buf_puts(&input, "#undef linux\n");
	for (size_t i = 0; i < headers->count; i++)
		if (may_be_included(headers->items[i]))
			gb_buf_printf(&input, "#if !__has_include(<%s>)\n" ABSENT "%zu\n#endif\n",
			              headers->items[i], i);
	GB_STEP(gb_buf_status(&input));
	GB_STEP(run(&process, compiler, language, extra, input.data, err));
	for (const char *line = gb_buf_text(&process.output); process.status == 0 && *line != '\0';
	     line = next_line(line)) {
		const size_t index =
		    gb_starts_with(line, ABSENT) ? strtoul(line + strlen(ABSENT), NULL, 10) : SIZE_MAX;

		if (index < headers->count)
			is_absent[index] = true;
	}
done:
	gb_process_release(&process);
	gb_buf_release(&input);
	return rc;
}

/* The complaint is about our own line, not about something that the header includes. */
static bool is_missing(const char *errors)
{
	const char *complaint = complaint_in(errors);

	return gb_starts_with(complaint, "<stdin>:") || gb_starts_with(complaint, "-:");
}

int gb_compiler_read(gb_header_reading *out, const gb_compiler *compiler, gb_weighed_as language,
                     const char *header, gb_error *err)
{
	const char *const extra[] = {"-w", "-E", "-x", gb_toolchain_language(language), "-", NULL};
	gb_process process = {0};
	gb_buf input = {0};
	int rc;

	out->outcome = GB_HEADER_REFUSED;
	if (!may_be_included(header))
		return GB_OK;
	/* Only the quoted form would look in the current folder. */
	gb_buf_printf(&input, "#include <%s>\n", header);
	GB_STEP(gb_buf_status(&input));
	GB_STEP(run(&process, compiler, language, extra, input.data, err));
	if (process.status > 128)
		GB_STEP(GB_FAIL(err, GB_EIO, "the compiler died of signal %d while it read <%s>",
		                process.status - 128, header));
	if (process.status != 0) {
		out->outcome =
		    is_missing(gb_buf_text(&process.errors)) ? GB_HEADER_MISSING : GB_HEADER_FAILS;
		goto done;
	}
	out->outcome = GB_HEADER_MEASURED;
	GB_STEP(count_bytes(&out->files, compiler, &process.output));
	if (out->files.values.count == 0)
		rc = GB_FAIL(err, GB_EUNSUPPORTED, "'%s' does not mark where files start; " NEEDS,
		             compiler->words[language].items[0]);
done:
	gb_process_release(&process);
	gb_buf_release(&input);
	return rc;
}

const char *gb_compiler_file_name(const gb_compiler *compiler, gb_weighed_as language,
                                  const char *path)
{
	const gb_strings *folders = &compiler->folders[language];
	size_t longest = 0;

	for (size_t i = 0; i < folders->count; i++)
		if (gb_path_is_within(path, folders->items[i]) && strcmp(path, folders->items[i]) != 0)
			longest = GB_MAX(longest, strlen(folders->items[i]));
	return longest > 0 ? path + longest + 1 : gb_path_basename(path);
}
