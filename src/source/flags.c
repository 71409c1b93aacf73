#include "source/flags.h"

#include "util/buf.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>
#include <strings.h>

static bool is_space(char byte)
{
	return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

static const char *read_posix_word(gb_buf *word, const char *at, gb_quoting quoting)
{
	char quote = 0;

	for (; *at != '\0' && (quote != 0 || !is_space(*at)); at++) {
		const bool escapes = *at == '\\' && at[1] != '\0' &&
		                     (quoting == GB_QUOTING_GCC || quote == 0 ||
		                      (quote == '"' && strchr("\"\\$`", at[1]) != NULL));

		if (escapes)
			gb_buf_putc(word, *++at);
		else if (*at == quote)
			quote = 0;
		else if (quote == 0 && (*at == '"' || *at == '\''))
			quote = *at;
		else
			gb_buf_putc(word, *at);
	}
	return at;
}

/* Backslashes are ordinary unless a quote follows them. */
static const char *read_windows_word(gb_buf *word, const char *at)
{
	bool quoted = false;

	while (*at != '\0' && (quoted || !is_space(*at))) {
		const size_t backslashes = strspn(at, "\\");

		if (at[backslashes] == '"') {
			gb_buf_repeat(word, '\\', backslashes / 2);
			gb_buf_repeat(word, '"', backslashes % 2);
			quoted ^= backslashes % 2 == 0;
			at += backslashes + 1;
		} else {
			gb_buf_add(word, at, GB_MAX(backslashes, 1));
			at += GB_MAX(backslashes, 1);
		}
	}
	return at;
}

int gb_command_split(gb_strings *out, gb_arena *arena, const char *command, gb_quoting quoting)
{
	gb_buf word = {0};
	int rc = GB_OK;

	while (*(command += strspn(command, " \t\r\n")) != '\0') {
		const char *copy;

		gb_buf_truncate(&word, 0);
		command = quoting == GB_QUOTING_WINDOWS ? read_windows_word(&word, command)
		                                        : read_posix_word(&word, command, quoting);
		GB_STEP(gb_buf_status(&word));
		GB_STEP(GB_ALLOCATED(copy = gb_arena_strdup(arena, gb_buf_text(&word))));
		GB_STEP(GB_PUSH(out, copy));
	}
done:
	gb_buf_release(&word);
	return rc;
}

static bool is_program(const char *path, const char *name)
{
	const char *base = path + strlen(path);
	const size_t size = strlen(name);

	while (base > path && base[-1] != '/' && base[-1] != '\\')
		base--;
	return strncasecmp(base, name, size) == 0 &&
	       (base[size] == '\0' || strcasecmp(base + size, ".exe") == 0);
}

static bool is_launcher(const char *path)
{
	return is_program(path, "ccache") || is_program(path, "sccache") ||
	       is_program(path, "distcc") || is_program(path, "icecc");
}

/* Without the leading dash or slash. A name stands before any other that it begins with. */
typedef struct spelling {
	const char *name;
	gb_flag_kind kind;
	bool microsoft; /* understood only by cl and its likes */
} spelling;

static const spelling spellings[] = {{"I", GB_FLAG_DIRECTORY, false},
                                     {"D", GB_FLAG_DEFINE, false},
                                     {"U", GB_FLAG_UNDEFINE, false},
                                     {"iquote", GB_FLAG_QUOTE_DIRECTORY, false},
                                     {"isystem-after", GB_FLAG_LATE_DIRECTORY, false},
                                     {"cxx-isystem", GB_FLAG_SYSTEM_DIRECTORY, false},
                                     {"isystem", GB_FLAG_SYSTEM_DIRECTORY, false},
                                     {"idirafter", GB_FLAG_LATE_DIRECTORY, false},
                                     {"iprefix", GB_FLAG_PREFIX, false},
                                     {"iwithprefixbefore", GB_FLAG_PREFIXED_DIRECTORY, false},
                                     {"iwithprefix", GB_FLAG_PREFIXED_SYSTEM_DIRECTORY, false},
                                     {"isysroot", GB_FLAG_HEADER_SYSROOT, false},
                                     {"-sysroot", GB_FLAG_SYSROOT, false},
                                     {"Xlinker", GB_FLAG_IRRELEVANT, false},
                                     {"Xassembler", GB_FLAG_IRRELEVANT, false},
                                     {"mllvm", GB_FLAG_IRRELEVANT, false},
                                     {"include-pch", GB_FLAG_IRRELEVANT, false},
                                     {"include", GB_FLAG_FORCED_INCLUDE, false},
                                     {"imacros", GB_FLAG_FORCED_MACROS, false},
                                     {"-imacros", GB_FLAG_FORCED_MACROS, false},
                                     {"-include-directory-after", GB_FLAG_LATE_DIRECTORY, false},
                                     {"-include-directory", GB_FLAG_DIRECTORY, false},
                                     {"-include", GB_FLAG_FORCED_INCLUDE, false},
                                     {"-define-macro", GB_FLAG_DEFINE, false},
                                     {"-undefine-macro", GB_FLAG_UNDEFINE, false},
                                     {"std", GB_FLAG_STANDARD, false},
                                     {"-std", GB_FLAG_STANDARD, false},
                                     {"x", GB_FLAG_LANGUAGE, false},
                                     {"target", GB_FLAG_TARGET, false},
                                     {"-target", GB_FLAG_TARGET, false},
                                     {"arch", GB_FLAG_ARCHITECTURE, false},
                                     {"FI", GB_FLAG_FORCED_INCLUDE, true},
                                     {"external:I", GB_FLAG_SYSTEM_DIRECTORY, true},
                                     {"imsvc", GB_FLAG_SYSTEM_DIRECTORY, true}};

static const spelling *spelling_of(const char *argument, bool microsoft)
{
	if (argument[0] != '-' && (argument[0] != '/' || !microsoft))
		return NULL;
	if (gb_starts_with(argument, "-stdlib") || gb_starts_with(argument, "/Users/") ||
	    gb_starts_with(argument + 1, "arch:"))
		return NULL;
	for (size_t i = 0; i < GB_COUNT_OF(spellings); i++)
		if ((microsoft || !spellings[i].microsoft) &&
		    gb_starts_with(argument + 1, spellings[i].name))
			return &spellings[i];
	return NULL;
}

/* These only pass the next argument on to a part of the compiler. */
static size_t skip_forwarders(const gb_strings *arguments, size_t at)
{
	while (at < arguments->count && (strcmp(arguments->items[at], "-Xclang") == 0 ||
	                                 strcmp(arguments->items[at], "-Xpreprocessor") == 0))
		at++;
	return at;
}

static int read_flag(gb_command_line *out, const gb_strings *arguments, size_t *at)
{
	const char *argument = arguments->items[*at];
	const spelling *known;
	const char *value;

	if (out->microsoft && argument[0] != '\0' && strcmp(argument + 1, "TP") == 0)
		return GB_PUSH(&out->flags, (gb_flag){GB_FLAG_LANGUAGE, "c++"});
	if (out->microsoft && argument[0] != '\0' && strcmp(argument + 1, "TC") == 0)
		return GB_PUSH(&out->flags, (gb_flag){GB_FLAG_LANGUAGE, "c"});
	known = spelling_of(argument, out->microsoft);
	if (known == NULL)
		return argument[0] == '-' || (argument[0] == '/' && out->microsoft)
		           ? GB_PUSH(&out->flags, (gb_flag){GB_FLAG_OTHER, argument})
		           : GB_OK;
	value = argument + 1 + strlen(known->name);
	if (*value == '\0' && (*at = skip_forwarders(arguments, *at + 1)) < arguments->count)
		value = arguments->items[*at];
	else if ((*value == '=' && (known->name[0] == '-' || known->kind > GB_FLAG_LATE_DIRECTORY)) ||
	         (*value == ':' && known->kind == GB_FLAG_STANDARD))
		value++;
	return *value != '\0' ? GB_PUSH(&out->flags, (gb_flag){known->kind, value}) : GB_OK;
}

/* What -Wp, passes on reaches the preprocessor after the driver's own flags. */
static int read_passed_flags(gb_command_line *out, gb_arena *arena, const gb_strings *arguments)
{
	gb_strings passed = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < arguments->count; i++) {
		char *list;
		char *rest;

		if (!gb_starts_with(arguments->items[i], "-Wp,"))
			continue;
		GB_STEP(GB_ALLOCATED(list = gb_arena_strdup(arena, arguments->items[i] + strlen("-Wp,"))));
		for (const char *word; (word = strtok_r(list, ",", &rest)) != NULL; list = NULL)
			GB_STEP(GB_PUSH(&passed, word));
	}
	for (size_t at = 0; at < passed.count; at++)
		GB_STEP(read_flag(out, &passed, &at));
done:
	GB_RELEASE(&passed);
	return rc;
}

int gb_command_parse(gb_command_line *out, gb_arena *arena, const gb_strings *arguments)
{
	size_t at = 0;

	while (at < arguments->count && is_launcher(arguments->items[at]))
		at++;
	out->flags.count = 0;
	out->compiler = at < arguments->count ? arguments->items[at++] : "";
	out->microsoft = is_program(out->compiler, "cl") || is_program(out->compiler, "clang-cl") ||
	                 is_program(out->compiler, "icl") || is_program(out->compiler, "icx-cl");
	for (; at < arguments->count; at++) {
		out->microsoft |= strcmp(arguments->items[at], "--driver-mode=cl") == 0;
		GB_TRY(read_flag(out, arguments, &at));
	}
	return read_passed_flags(out, arena, arguments);
}

const char *gb_command_value(const gb_command_line *command, gb_flag_kind kind)
{
	for (size_t i = command->flags.count; i-- > 0;)
		if (command->flags.items[i].kind == kind)
			return command->flags.items[i].value;
	return NULL;
}

gb_language gb_command_language(const gb_command_line *command, const char *path)
{
	const char *given = gb_command_value(command, GB_FLAG_LANGUAGE);
	const gb_file_type *type = gb_file_type_of(path);
	const gb_language language = type != NULL ? type->language : GB_LANGUAGE_C;

	if (given != NULL && gb_starts_with(given, "objective-c"))
		return strstr(given, "++") != NULL ? GB_LANGUAGE_OBJCXX : GB_LANGUAGE_OBJC;
	if (given != NULL && gb_starts_with(given, "cu"))
		return GB_LANGUAGE_CUDA;
	if (given != NULL && given[0] == 'c')
		return given[1] == '+' ? GB_LANGUAGE_CXX : GB_LANGUAGE_C;
	if (language == GB_LANGUAGE_C && strstr(gb_path_basename(command->compiler), "++") != NULL)
		return GB_LANGUAGE_CXX;
	return language;
}
