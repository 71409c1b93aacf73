#include "source/names/internal.h"

typedef struct keyword_group {
	uint8_t kind;
	bool is_mentioned; /* a header may have to provide it */
	const char *words;
} keyword_group;

static const keyword_group groups[] = {
    {T_BUILT_IN_TYPE, false,
     "void char short int long float double signed unsigned auto _Bool _Complex __int128 __int64 "
     "__signed__"},
    {T_BUILT_IN_TYPE, true, "bool wchar_t char8_t char16_t char32_t concept"},
    {T_QUALIFIER, false, "const volatile __restrict __restrict__ __const __volatile__"},
    {T_QUALIFIER, true, "restrict"},
    {T_TYPEOF, true, "decltype typeof __typeof __typeof__ _Atomic"},
    {T_ATTRIBUTE, true,
     "__attribute__ __attribute __declspec alignas _Alignas asm __asm __asm__ _Pragma __pragma "
     "__extension__ _Noreturn"},
    {T_STATEMENT, false,
     "if else for while do switch case default break continue return goto sizeof"},
    {T_STATIC_ASSERT, true, "static_assert _Static_assert"},
    {T_STRUCT, false, "struct"},
    {T_UNION, false, "union"},
    {T_ENUM, false, "enum"},
    {T_TYPEDEF, false, "typedef"},
    {T_EXTERN, false, "extern"},
    {T_STATIC, false, "static"},
    {T_INLINE, false, "inline __inline __inline__"},
    {T_OPERATOR, false, "operator"},
    {T_NOEXCEPT, false, "noexcept throw"},
    {T_CLASS, false, "class"},
    {T_SPECIFIER, false,
     "explicit mutable register constexpr consteval constinit export _Thread_local __thread"},
    {T_SPECIFIER, true, "thread_local"},
    {T_VIRTUAL, false, "virtual"},
    {T_FRIEND, false, "friend"},
    {T_TYPENAME, false, "typename"},
    {T_NAMESPACE, false, "namespace"},
    {T_USING, false, "using"},
    {T_TEMPLATE, false, "template"},
    {T_REQUIRES, false, "requires"},
    {T_ACCESS, false, "public protected private"},
    {T_TRY, false, "try"},
    {T_CATCH, false, "catch"}};

int gb_keywords_fill(gb_name_reader *reader)
{
	for (size_t byte = 0; byte < GB_COUNT_OF(reader->is_word_byte); byte++)
		reader->is_word_byte[byte] = gb_is_identifier_byte((char)byte);
	for (uint32_t i = 0; i < GB_COUNT_OF(groups); i++) {
		for (const char *word = groups[i].words; *word != '\0';) {
			const size_t size = strcspn(word, " ");

			GB_TRY(gb_id_map_put(&reader->keywords, word, size, i));
			reader->keyword_sizes[(uint8_t)*word] |= 1U << size;
			word += size + (word[size] == ' ');
		}
	}
	return GB_OK;
}

unsigned gb_keywords_classify(unsigned *flags, const gb_name_reader *reader, const char *word,
                              size_t size)
{
	const bool may_be = size < 32 && (reader->keyword_sizes[(uint8_t)*word] >> size & 1U) != 0;
	const uint32_t group = may_be ? gb_id_map_get(&reader->keywords, word, size) : GB_NONE;

	if (group == GB_NONE)
		return T_NAME;
	*flags |= groups[group].is_mentioned ? 0U : UNMENTIONED;
	return groups[group].kind;
}
