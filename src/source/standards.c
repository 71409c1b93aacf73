#include "source/standards.h"

#include "source/macro_kinds.h"

#include <stdio.h>
#include <string.h>

/* The patterns are for what follows "c", "gnu", "c++" or "gnu++". What is not listed is newer. */
static const gb_list_rule cxx_standards[] = {
    {"98 03 ansi", "199711L"},    {"11 0x", "201103L"},
    {"14 1y", "201402L"},         {"17 1z", "201703L"},
    {"20 2a", "202002L"},         {"23 23preview", "202302L"},
    {"2b", "202100L" GB_OR_MORE}, {"latest", "202004L" GB_OR_MORE},
    {"*", "202400L" GB_OR_MORE}};

static const gb_list_rule c_standards[] = {
    {"89 90 ansi *:1990", NULL},        {"*:199409", "199409L"},
    {"99 9x *:1999 *:199x", "199901L"}, {"11 1x *:2011", "201112L"},
    {"17 18 *:2017 *:2018", "201710L"}, {"2x latest", "202000L" GB_OR_MORE},
    {"23 *:2024", "202311L"},           {"*", "202400L" GB_OR_MORE}};

/* The standard that brought each feature, and the least value that it has from then on. */
static const struct {
	long standard;
	const char *name;
	const char *value;
} cxx_features[] = {{201103, "__cpp_constexpr", "200704L"},
                    {201103, "__cpp_decltype", "200707L"},
                    {201103, "__cpp_lambdas", "200907L"},
                    {201103, "__cpp_rvalue_references", "200610L"},
                    {201103, "__cpp_static_assert", "200410L"},
                    {201103, "__cpp_variadic_templates", "200704L"},
                    {201402, "__cpp_constexpr", "201304L"},
                    {201402, "__cpp_generic_lambdas", "201304L"},
                    {201402, "__cpp_variable_templates", "201304L"},
                    {201703, "__cpp_constexpr", "201603L"},
                    {201703, "__cpp_deduction_guides", "201606L"},
                    {201703, "__cpp_fold_expressions", "201603L"},
                    {201703, "__cpp_if_constexpr", "201606L"},
                    {201703, "__cpp_inline_variables", "201606L"},
                    {201703, "__cpp_structured_bindings", "201606L"},
                    {202002, "__cpp_char8_t", "201811L"},
                    {202002, "__cpp_concepts", "201907L"},
                    {202002, "__cpp_constinit", "201907L"},
                    {202002, "__cpp_impl_three_way_comparison", "201907L"}};

static int add_valued(gb_predefined *out, const char *name, const char *value, const char *suffix)
{
	char text[64];

	snprintf(text, sizeof text, "%s %s%s", name, value, suffix);
	return gb_predefine_list(out, text);
}

static int remove_macro(gb_predefined *out, const char *name)
{
	char text[64];

	snprintf(text, sizeof text, "!%s", name);
	return gb_predefine_list(out, text);
}

static int add_cxx(gb_predefined *out, const gb_dialect *dialect, const char *year)
{
	const char *value = gb_list_choose(
	    cxx_standards, dialect->early_cxx23 && gb_list_fits("23", year) ? "2b" : year);
	const long standard = strtol(value, NULL, 10);

	GB_TRY(add_valued(out, "__cplusplus", dialect->old_cplusplus ? "199711L" : value, ""));
	if (dialect->microsoft)
		GB_TRY(add_valued(out, "_MSVC_LANG", value, ""));
	for (size_t i = GB_COUNT_OF(cxx_features); dialect->standard != NULL && i-- > 0;)
		if (standard < cxx_features[i].standard && !dialect->extended)
			GB_TRY(remove_macro(out, cxx_features[i].name));
	for (size_t i = 0; i < GB_COUNT_OF(cxx_features) && standard >= cxx_features[i].standard; i++)
		GB_TRY(add_valued(out, cxx_features[i].name, cxx_features[i].value, GB_OR_MORE));
	if (!dialect->is_known)
		return GB_OK;
	GB_TRY(gb_predefine_list(out, !dialect->exceptions
	                                  ? "!__cpp_exceptions;!__EXCEPTIONS;!_CPPUNWIND"
	                              : dialect->microsoft ? "__cpp_exceptions 199711L;_CPPUNWIND"
	                                                   : "__cpp_exceptions 199711L;__EXCEPTIONS"));
	return gb_predefine_list(out, !dialect->rtti       ? "!__cpp_rtti;!__GXX_RTTI;!_CPPRTTI"
	                              : dialect->microsoft ? "__cpp_rtti 199711L;_CPPRTTI"
	                                                   : "__cpp_rtti 199711L;__GXX_RTTI");
}

bool gb_standard_suits(const char *standard, bool is_c)
{
	return standard != NULL &&
	       (strcmp(standard, "ansi") == 0 || (strstr(standard, "++") != NULL) != is_c);
}

int gb_predefine_language(gb_predefined *out, gb_language language, const gb_dialect *dialect)
{
	const bool is_c = language == GB_LANGUAGE_C || language == GB_LANGUAGE_OBJC;
	const char *year = dialect->defaults_to_cxx14 && !is_c ? "14" : "17";
	const char *given = dialect->standard;
	const char *version;

	if (gb_standard_suits(given, is_c))
		year = given + (gb_list_fits("gnu*", given) ? 3 : given[0] == 'c') +
		       (gb_list_fits("c++* gnu++*", given) ? 2 : 0);
	GB_TRY(gb_predefine_list(out, "__STDC__"));
	if (language == GB_LANGUAGE_ASSEMBLY)
		return gb_predefine_list(out, "__ASSEMBLER__");
	if (language == GB_LANGUAGE_OBJC || language == GB_LANGUAGE_OBJCXX)
		GB_TRY(gb_predefine_list(out, "__OBJC__"));
	if (language == GB_LANGUAGE_CUDA)
		GB_TRY(gb_predefine_list(out, "__CUDACC__"));
	if (!is_c)
		return add_cxx(out, dialect, year);
	version = gb_list_choose(c_standards, year);
	return version != NULL ? add_valued(out, "__STDC_VERSION__", version, "") : GB_OK;
}
