/*
 * The reader's steps:
 *
 *     tokens.c        text to tokens; those outside directives are also copied to `code`
 *     bodies.c        lets that pass over the bodies of functions, where only types are wanted
 *     brackets.c      pairs the brackets, so that each later step passes a group in one move
 *     scopes.c        goes through the statements of namespaces and classes, never into a function
 *     declarators.c   finds the names and types in one statement
 *     mentions.c      lists the names among the tokens that no declaration has claimed
 */
#ifndef GB_SOURCE_NAMES_INTERNAL_H
#define GB_SOURCE_NAMES_INTERNAL_H

#include "source/names/reader.h"
#include "source/preprocess/condition.h"
#include "source/preprocess/scan.h"
#include "util/table.h"

/* The kind of a punctuator of one byte is that byte. */
enum {
	T_END = 0, /* of the text or of a directive */
	T_LITERAL = 128,
	T_SCOPE, /* :: */
	T_ARROW,
	T_ELLIPSIS,
	T_PASTE,
	T_AND,
	T_OR,
	T_OTHER_OPERATOR,
	T_NAME, /* from here on, words */
	T_BUILT_IN_TYPE,
	T_QUALIFIER,
	T_TYPEOF,
	T_ATTRIBUTE,
	T_STATEMENT, /* a keyword that only functions hold */
	T_STATIC_ASSERT,
	T_STRUCT,
	T_UNION,
	T_ENUM,
	T_TYPEDEF,
	T_EXTERN,
	T_STATIC,
	T_INLINE,
	T_OPERATOR,
	T_NOEXCEPT,
	T_CLASS, /* from here on, keywords that may be names in C */
	T_SPECIFIER,
	T_VIRTUAL,
	T_FRIEND,
	T_TYPENAME,
	T_NAMESPACE,
	T_USING,
	T_TEMPLATE,
	T_REQUIRES,
	T_ACCESS,
	T_TRY,
	T_CATCH
};

/* The low bits of a token's flags are those of its mention. */
enum {
	MENTION_FLAGS = 0xFF,
	STARTS_LINE = 1U << 8,
	SPACED = 1U << 9,
	AFTER_DOCUMENTATION = 1U << 10,
	BEFORE_DOCUMENTATION = 1U << 11,
	HIDDEN = 1U << 12,
	STARTS_ALTERNATIVE = 1U << 13, /* the first of an #else or #elif */
	AFTER_GAP = 1U << 14,          /* a branch before it is left out of the code */
	AFTER_INCLUDE = 1U << 15,
	PASSED_OVER = 1U << 23, /* a brace whose content is not among the tokens */
	IN_PRAGMA = 1U << 19,   /* or in an #undef */
	UNMENTIONED = 1U << 16
};

typedef struct token {
	const char *text;
	uint32_t size;
	uint32_t line;
	uint32_t branch;
	uint32_t last;  /* of the group that it opens; else its own index */
	uint32_t place; /* its index among all tokens */
	uint32_t flags : 24;
	uint32_t kind : 8;
} token;

typedef GB_ARRAY(token) token_list;

/* What stands before the declarators of a statement. Positions are in the code. */
typedef struct statement {
	uint32_t start;
	uint32_t parent;
	uint32_t flags;
	uint32_t defined; /* the class or enum that the statement defines, or GB_NONE */
	const char *parameters;
	const char *type; /* NULL until it is known */
	bool is_typedef;
	bool is_extern;
} statement;

typedef struct scope {
	statement outer; /* goes on after the closing brace */
	uint32_t last;
	uint32_t declaration; /* GB_NONE for `extern "C"` */
	uint32_t parent;      /* of what it holds */
	uint32_t access;
	const char *own_name; /* of a class, without its qualifiers */
} scope;

struct gb_name_reader {
	gb_names_depth depth;
	gb_id_map keywords;
	uint32_t keyword_sizes[256]; /* by their first byte, a bit for each */
	bool is_word_byte[256];
	gb_table texts;
	gb_scanner scanner;
	gb_evaluator evaluator;
	gb_buf decoded;
	gb_buf text;
	token_list tokens; /* both lists begin with one T_END and end with several */
	token_list code;
	gb_ids open_brackets;
	GB_ARRAY(struct open_branch) open_branches;
	GB_ARRAY(scope) scopes;
	/* Until the last step, a declaration's range of mentions is its first and last token. */
	GB_ARRAY(gb_declaration) macros;
	size_t placed_macros;
	GB_ARRAY(gb_declaration) declarations;
	GB_ARRAY(gb_mention) mentions;
	GB_ARRAY(gb_name_branch) branches;
	bool passes_bodies;
	bool needs_bodies; /* the content of one that was passed over turned out to count */
	bool is_partial;
	bool failed; /* out of memory */
};

/* keywords.c */
int gb_keywords_fill(gb_name_reader *reader);
/* Returns the kind of a word, and adds to its flags. */
unsigned gb_keywords_classify(unsigned *flags, const gb_name_reader *reader, const char *word,
                              size_t size);

/* tokens.c */
int gb_read_tokens(gb_name_reader *reader, const char *bytes, size_t size, const gb_scan *scan);

/*
 * bodies.c. The partner of an opening brace; NULL unless all between them is balanced, and has no
 * directive and no documentation.
 */
const char *gb_end_of_plain_body(const char *brace, const char *end);

/* brackets.c. With `by_indent`, a closing brace also closes what is indented further. */
int gb_pair_brackets(bool *balanced, token_list *list, gb_ids *stack, bool by_indent);

/* syntax.c. These take and return positions in the code, and never pass its end. */
static inline uint32_t past(const token *code, uint32_t at)
{
	return code[at].last + 1;
}

static inline bool is_word(const token *word, const char *text)
{
	return word->size == strlen(text) && memcmp(word->text, text, word->size) == 0;
}

static inline bool ends_statement(const token *at)
{
	return at->kind == ';' || at->kind == '}' || at->kind == T_END;
}

/* Call it before relying on what follows a token that may be a brace. */
static inline void enter_token(gb_name_reader *reader, const token *at)
{
	reader->needs_bodies |= (at->flags & PASSED_OVER) != 0;
}

bool gb_looks_like_macro(const token *word);
bool gb_word_contains(const token *word, const char *part);
/* Each of these returns `at` if no such thing stands there. */
uint32_t gb_past_attributes(const token *code, uint32_t at);
uint32_t gb_past_requires(const token *code, uint32_t at);
/* A name with its qualifiers and template arguments. *own is where its last part starts. */
uint32_t gb_past_name(uint32_t *own, const token *code, uint32_t at);
/* The `;`, `}` or, if so asked, `,` that ends what stands at `at`. */
uint32_t gb_find_end(const token *code, uint32_t at, bool at_comma);
/* Whether the token opens an #else to the branch in which `start` stands. */
bool gb_replaces(const gb_name_reader *reader, uint32_t at, uint32_t start);

/* Appends tokens to the reader's text. */
void gb_spell(gb_name_reader *reader, const token *from, const token *to);
/* Returns a lasting copy of the reader's text, and empties that. */
const char *gb_take_text(gb_name_reader *reader);
const char *gb_text_of(gb_name_reader *reader, uint32_t from, uint32_t to);

/* Adds a declaration of the statement, named by the tokens from `name` up to `name_end`. */
gb_declaration *gb_declare(gb_name_reader *reader, const statement *within, gb_declared_kind kind,
                           uint32_t name, uint32_t name_end);
void gb_end_declaration(gb_name_reader *reader, gb_declaration *declaration, uint32_t last);
/* Adds the macros that are defined before a token. */
void gb_place_macros(gb_name_reader *reader, uint32_t place);
void gb_flag_token(gb_name_reader *reader, uint32_t at, unsigned flags);
void gb_mark_partial(gb_name_reader *reader, uint32_t declaration);

/* declarators.c. Reads from `at` on, and returns where the next statement starts. */
uint32_t gb_read_declarators(gb_name_reader *reader, statement *within, uint32_t at);
/* The brace of a definition in the style of `f(a, b) int a; char *b; {`, or 0. */
uint32_t gb_find_old_body(const token *code, uint32_t open);
/* Notes what a keyword such as `static` says; false for any other token. */
bool gb_read_specifier(statement *within, const token *word);

/* scopes.c */
int gb_read_scopes(gb_name_reader *reader);

/* mentions.c */
int gb_read_mentions(gb_name_reader *reader);

#endif
