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

static const char *read_posix_word(gb_buf *word, const char *at)
{
	char quote = 0;

	for (; *at != '\0' && (quote != 0 || !is_space(*at)); at++) {
		const bool escapes = *at == '\\' && at[1] != '\0' && quote != '\'' &&
		                     (quote == 0 || strchr("\"\\$`", at[1]) != NULL);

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

int gb_command_split(gb_strings *out, gb_arena *arena, const char *command, bool windows)
{
	gb_buf word = {0};
	int rc = GB_OK;

	while (*(command += strspn(command, " \t\r\n")) != '\0') {
		const char *copy;

		gb_buf_truncate(&word, 0);
		command = (windows ? read_windows_word : read_posix_word)(&word, command);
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
                                     {"isystem", GB_FLAG_SYSTEM_DIRECTORY, false},
                                     {"idirafter", GB_FLAG_LATE_DIRECTORY, false},
                                     {"include-pch", GB_FLAG_IRRELEVANT, false},
                                     {"include", GB_FLAG_FORCED_INCLUDE, false},
                                     {"imacros", GB_FLAG_FORCED_INCLUDE, false},
                                     {"-include-directory", GB_FLAG_DIRECTORY, false},
                                     {"-include", GB_FLAG_FORCED_INCLUDE, false},
                                     {"-define-macro", GB_FLAG_DEFINE, false},
                                     {"-undefine-macro", GB_FLAG_UNDEFINE, false},
                                     {"std", GB_FLAG_STANDARD, false},
                                     {"-std", GB_FLAG_STANDARD, false},
                                     {"x", GB_FLAG_LANGUAGE, false},
                                     {"target", GB_FLAG_TARGET, false},
                                     {"-target", GB_FLAG_TARGET, false},
                                     {"arch", GB_FLAG_TARGET, false},
                                     {"FI", GB_FLAG_FORCED_INCLUDE, true},
                                     {"external:I", GB_FLAG_SYSTEM_DIRECTORY, true},
                                     {"imsvc", GB_FLAG_SYSTEM_DIRECTORY, true}};

static const spelling *spelling_of(const char *argument, bool microsoft)
{
	if (argument[0] != '-' && (argument[0] != '/' || !microsoft))
		return NULL;
	if (gb_starts_with(argument, "-stdlib") || gb_starts_with(argument, "/Users/"))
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

	if (argument[0] == '@')
		return GB_PUSH(&out->flags, (gb_flag){GB_FLAG_RESPONSE_FILE, argument + 1});
	if (out->microsoft && argument[0] != '\0' && strcmp(argument + 1, "TP") == 0)
		return GB_PUSH(&out->flags, (gb_flag){GB_FLAG_LANGUAGE, "c++"});
	if (gb_starts_with(argument, "-Wp,") && strchr(argument + strlen("-Wp,"), ',') == NULL)
		argument += strlen("-Wp,");
	known = spelling_of(argument, out->microsoft);
	if (known == NULL)
		return GB_OK;
	value = argument + 1 + strlen(known->name);
	if (*value == '\0' && (*at = skip_forwarders(arguments, *at + 1)) < arguments->count)
		value = arguments->items[*at];
	else if (*value == '=' || (*value == ':' && known->kind == GB_FLAG_STANDARD))
		value++;
	return *value != '\0' ? GB_PUSH(&out->flags, (gb_flag){known->kind, value}) : GB_OK;
}

int gb_command_parse(gb_command_line *out, const gb_strings *arguments)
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
	return GB_OK;
}

const char *gb_command_value(const gb_command_line *command, gb_flag_kind kind)
{
	for (size_t i = command->flags.count; i-- > 0;)
		if (command->flags.items[i].kind == kind)
			return command->flags.items[i].value;
	return NULL;
}

/* A rule applies to a text that contains its `clue`. The last has none, and is the default. */
typedef struct rule {
	const char *clue;
	const char *macros[4];
} rule;

static const rule cxx_standards[] = {
    {"98", {"__cplusplus 199711L"}}, {"03", {"__cplusplus 199711L"}},
    {"11", {"__cplusplus 201103L"}}, {"0x", {"__cplusplus 201103L"}},
    {"14", {"__cplusplus 201402L"}}, {"1y", {"__cplusplus 201402L"}},
    {"20", {"__cplusplus 202002L"}}, {"2a", {"__cplusplus 202002L"}},
    {"+2", {"__cplusplus 202302L"}}, {"latest", {"__cplusplus 202302L"}},
    {NULL, {"__cplusplus 201703L"}}};

static const rule c_standards[] = {{"89", {NULL}},
                                   {"90", {NULL}},
                                   {"99", {"__STDC_VERSION__ 199901L"}},
                                   {"11", {"__STDC_VERSION__ 201112L"}},
                                   {"2x", {"__STDC_VERSION__ 202000L"}},
                                   {"23", {"__STDC_VERSION__ 202311L"}},
                                   {NULL, {"__STDC_VERSION__ 201710L"}}};

static const rule systems[] = {{"mingw", {"_WIN32 1", "__MINGW32__ 1"}},
                               {"windows", {"_WIN32 1"}},
                               {"android", {"__ANDROID__ 1", "__linux__ 1", "__unix__ 1"}},
                               {"apple", {"__APPLE__ 1", "__MACH__ 1"}},
                               {"freebsd", {"__FreeBSD__ 13", "__unix__ 1"}},
                               {"linux", {"__linux__ 1", "__linux 1", "__unix__ 1", "__unix 1"}},
                               {"wasm", {"__wasm__ 1"}},
                               {"none", {NULL}},
                               {"-elf", {NULL}},
                               {NULL, {NULL}}};

static const rule processors[] = {{"x86_64", {"__x86_64__ 1", "__SSE2__ 1"}},
                                  {"i686", {"__i386__ 1"}},
                                  {"aarch64", {"__aarch64__ 1", "__ARM_NEON 1"}},
                                  {"arm64", {"__aarch64__ 1", "__ARM_NEON 1"}},
                                  {"arm", {"__arm__ 1"}},
                                  {"riscv", {"__riscv 1"}},
                                  {NULL, {NULL}}};

static const rule compilers[] = {{"clang", {"__clang__ 1", "__GNUC__ 4", "__GNUC_MINOR__ 2"}},
                                 {NULL, {"__GNUC__ 12", "__GNUC_MINOR__ 0"}}};

static const rule *rule_for(const rule *rules, const char *text)
{
	while (rules->clue != NULL && (text == NULL || strstr(text, rules->clue) == NULL))
		rules++;
	return rules;
}

static int apply(gb_strings *out, const rule *chosen)
{
	for (size_t i = 0; i < GB_COUNT_OF(chosen->macros) && chosen->macros[i] != NULL; i++)
		GB_TRY(GB_PUSH(out, chosen->macros[i]));
	return GB_OK;
}

int gb_predefine_language(gb_strings *out, gb_language language, const char *standard)
{
	const bool is_c = language == GB_LANGUAGE_C || language == GB_LANGUAGE_OBJC;

	GB_TRY(GB_PUSH(out, "__STDC__ 1"));
	if (language == GB_LANGUAGE_ASSEMBLY)
		return GB_PUSH(out, "__ASSEMBLER__ 1");
	if (language == GB_LANGUAGE_OBJC || language == GB_LANGUAGE_OBJCXX)
		GB_TRY(GB_PUSH(out, "__OBJC__ 1"));
	if (language == GB_LANGUAGE_CUDA)
		GB_TRY(GB_PUSH(out, "__CUDACC__ 1"));
	return apply(out, rule_for(is_c ? c_standards : cxx_standards, standard));
}

/* Without a target, the paths show what machine the database was made on. */
static const char *host_system(const gb_command_line *command, const char *directory)
{
	if (directory[0] != '\0' && directory[1] == ':')
		return strstr(command->compiler, "clang") != NULL ? "windows" : "mingw";
	if (gb_starts_with(directory, "/Users/") || strstr(command->compiler, "Xcode") != NULL ||
	    strstr(command->compiler, "CommandLineTools") != NULL)
		return "apple";
	return "linux";
}

int gb_predefine_platform(gb_strings *out, const gb_command_line *command, const char *directory)
{
	const char *program = gb_path_basename(command->compiler);
	const char *given = gb_command_value(command, GB_FLAG_TARGET);
	const char *target = given != NULL ? given : program;
	const rule *system = rule_for(systems, target);

	if (command->microsoft)
		return apply(out, &(const rule){NULL, {"_WIN32 1", "_MSC_VER 1930"}});
	if (system->clue == NULL)
		system = rule_for(systems, host_system(command, directory));
	GB_TRY(apply(out, system));
	GB_TRY(apply(out, rule_for(processors, target)));
	return apply(out, rule_for(compilers, program));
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
