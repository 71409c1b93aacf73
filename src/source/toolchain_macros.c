#include "source/toolchain_macros.h"

#include "source/macro_kinds.h"
#include "source/preprocess/lexer.h"
#include "source/preprocess/token.h"
#include "source/standards.h"
#include "util/text.h"

#include <string.h>

/* Patterns for the text of a #define. */
#define OF_DIALECT                                                                                 \
	"__cplusplus* __STDC_VERSION__* __cpp_* __STRICT_ANSI__* __EXCEPTIONS* __GXX_RTTI* "           \
	"__GXX_EXPERIMENTAL_*"
#define PLAIN_NAMES "linux* unix* sun* i386* mips* sparc* powerpc* WIN32* WIN64* WINNT*"

static gb_weighed_as profile_language(gb_language language)
{
	return language == GB_LANGUAGE_CXX || language == GB_LANGUAGE_OBJCXX ||
	               language == GB_LANGUAGE_CUDA
	           ? GB_WEIGHED_AS_CXX
	           : GB_WEIGHED_AS_C;
}

/* Whether the profile agrees with a list of macros. Only plain numbers are compared. */
static bool agrees(const gb_toolchain *toolchain, gb_weighed_as language, const char *macros)
{
	for (char item[64]; macros != NULL && gb_list_next(item, &macros, ";");) {
		const char *defined = gb_toolchain_macro(toolchain, language, item + (item[0] == '!'));
		const char *value = strchr(item, ' ');

		if (item[0] == '?')
			continue;
		if ((defined == NULL) != (item[0] == '!'))
			return false;
		if (value != NULL && defined != NULL && defined[0] == ' ' && gb_is_digit(defined[1]) &&
		    !gb_ends_with(value, GB_OR_MORE) && strcmp(value, defined) != 0)
			return false;
	}
	return true;
}

static int add_all_but(gb_predefined *out, const gb_strings *macros, const char *patterns)
{
	for (size_t i = 0; i < macros->count; i++)
		if (!gb_list_fits(patterns, macros->items[i]))
			GB_TRY(GB_PUSH(&out->flags, (gb_flag){GB_FLAG_DEFINE, macros->items[i]}));
	return GB_OK;
}

/* Only what both languages define alike is sure. */
static int add_open(gb_predefined *out, const gb_toolchain *toolchain)
{
	for (gb_weighed_as language = 0; language < GB_WEIGHED_LANGUAGES; language++) {
		const gb_weighed_as other =
		    language == GB_WEIGHED_AS_C ? GB_WEIGHED_AS_CXX : GB_WEIGHED_AS_C;

		for (size_t i = 0; i < toolchain->macros[language].count; i++) {
			const char *text = toolchain->macros[language].items[i];
			const char *there = gb_toolchain_macro(toolchain, other, text);
			const bool is_sure =
			    toolchain->standards[other] == NULL ||
			    (there != NULL && strcmp(there, text + gb_identifier_size(text)) == 0);

			GB_TRY(GB_PUSH(&out->flags,
			               (gb_flag){is_sure ? GB_FLAG_DEFINE : GB_FLAG_MAY_DEFINE, text}));
		}
	}
	return GB_OK;
}

/* The macros of the language come from the command, and the rest from the profile. */
static int add_other_dialect(gb_predefined *out, const gb_strings *macros, gb_language language,
                             const gb_dialect *dialect)
{
	const bool is_strict = !gb_starts_with(dialect->standard, "gnu");

	GB_TRY(add_all_but(out, macros, is_strict ? OF_DIALECT " " PLAIN_NAMES : OF_DIALECT));
	GB_TRY(gb_predefine_list(out, is_strict ? "__STRICT_ANSI__" : "!__STRICT_ANSI__"));
	return gb_predefine_language(out, language, dialect);
}

static const char *marks_of(gb_language language)
{
	if (language == GB_LANGUAGE_ASSEMBLY)
		return "__ASSEMBLER__;!__STDC_VERSION__";
	if (language == GB_LANGUAGE_OBJC || language == GB_LANGUAGE_OBJCXX)
		return "__OBJC__;?__OBJC2__";
	return language == GB_LANGUAGE_CUDA ? "__CUDACC__;?__NVCC__" : "";
}

int gb_predefine_profile(gb_predefined *out, const gb_toolchain *toolchain, gb_run_language run)
{
	const gb_weighed_as language = profile_language(run.language);
	const gb_strings *macros = &toolchain->macros[language];
	const char *measured = toolchain->standards[language];
	gb_dialect dialect = *run.dialect;
	bool is_other;

	if (measured == NULL || !agrees(toolchain, language, dialect.named_platform))
		return 0;
	if (!gb_standard_suits(dialect.standard, language == GB_WEIGHED_AS_C))
		dialect.standard = measured;
	is_other = strcmp(dialect.standard, measured) != 0 ||
	           (dialect.is_known && language == GB_WEIGHED_AS_CXX &&
	            (dialect.extended || !dialect.exceptions || !dialect.rtti));
	if (run.is_open)
		GB_TRY(add_open(out, toolchain));
	else if (is_other)
		GB_TRY(add_other_dialect(out, macros, run.language, &dialect));
	else
		GB_TRY(add_all_but(out, macros, ""));
	GB_TRY(gb_predefine_list(out, marks_of(run.language)));
	GB_TRY(gb_predefine_list(out, dialect.switched != NULL ? dialect.switched : ""));
	return GB_MARK_PLAIN | (dialect.is_tuned ? 0 : GB_MARK_PROCESSOR) |
	       (is_other ? 0 : GB_MARK_LANGUAGE);
}
