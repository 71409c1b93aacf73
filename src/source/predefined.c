#include "source/predefined.h"

#include "util/path.h"
#include "util/text.h"

#include <string.h>

/* A list of rules ends with one that has no clue, and applies when no other does. */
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
