/*
 * What one source file declares and which names it uses, read without a compiler and without other
 * files. Macros are not expanded. Every #if branch that is not plainly dead is read, and each
 * finding says in which it stands.
 *
 *     namespace a {                 0  NAMESPACE a
 *     class API B : public C<int> { 1  CLASS B, parent 0       2  BASE, type "C<int>", parent 1
 *         D *d;                     3  VARIABLE d, type "D*", parent 1
 *         void f() { g(d->h()); }   4  FUNCTION f, parent 1, which mentions g, d and h
 *     }; }
 */
#ifndef GB_SOURCE_NAMES_NAMES_H
#define GB_SOURCE_NAMES_NAMES_H

#include "util/array.h"

typedef enum gb_declared_kind {
	GB_DECLARED_NAMESPACE, /* `a::b` gives two; an unnamed one has the name "" */
	GB_DECLARED_CLASS, /* also a struct, a union, or a specialization, whose name has its <...> */
	GB_DECLARED_BASE,  /* of its parent; it has a type and no name */
	GB_DECLARED_ENUM,
	GB_DECLARED_ENUMERATOR,
	GB_DECLARED_ALIAS,           /* typedef, `using a = b`, or a namespace alias */
	GB_DECLARED_USING,           /* `using a::b`: the name is b, and the type a::b */
	GB_DECLARED_USING_NAMESPACE, /* the type is the namespace */
	GB_DECLARED_FUNCTION,
	GB_DECLARED_VARIABLE, /* also a data member */
	GB_DECLARED_MACRO
} gb_declared_kind;

enum {
	GB_DECLARED_DEFINITION = 1U << 0, /* it has a body; otherwise it is only declared */
	GB_DECLARED_STATIC = 1U << 1,
	GB_DECLARED_PROTECTED = 1U << 2,
	GB_DECLARED_PRIVATE = 1U << 3,
	GB_DECLARED_VIRTUAL = 1U << 4,
	GB_DECLARED_FRIEND = 1U << 5,
	GB_DECLARED_INLINE = 1U << 6,
	GB_DECLARED_STRUCT = 1U << 7,
	GB_DECLARED_UNION = 1U << 8,
	GB_DECLARED_DOCUMENTED = 1U << 9, /* a Doxygen comment stands before or after it */
	GB_DECLARED_HIDDEN = 1U << 10,    /* within Doxygen's \cond */
	GB_DECLARED_PARTIAL = 1U << 11, /* some of it could not be read, so what it lacks is unknown */
	GB_DECLARED_TEMPLATE = 1U << 12,
	GB_DECLARED_SPECIALIZATION = 1U << 13,
	GB_DECLARED_OPERATOR = 1U << 14,
	GB_DECLARED_SCOPED = 1U << 15, /* an `enum class` */
	GB_DECLARED_CONSTEXPR = 1U << 16,
	GB_DECLARED_EXTERN = 1U << 17
};

/*
 * Texts have no comments, and a space only between two words. None is NULL. A type is without
 * `static`, attributes and export macros: "const struct a*[2]", "void(*)(int)". The struct of
 * `typedef struct {...} a` is named a. A concept is a variable of the type "concept".
 */
typedef struct gb_declaration {
	const char *name; /* as written, so `A::f` for a member that is defined outside its class */
	const char *type; /* of a base, variable or alias, or what a function returns */
	const char *parameters; /* of its template, without the brackets: "class T,int N" */
	const char *signature;  /* of a function or a macro with parameters: "(int a)const" */
	gb_declared_kind kind;
	uint32_t flags;
	uint32_t parent; /* the declaration that it stands in, which comes earlier; or GB_NONE */
	uint32_t line;   /* of its name, or a base's type */
	uint32_t last_line;
	uint32_t branch;        /* or GB_NONE */
	uint32_t first_mention; /* those within it, nested declarations included */
	uint32_t mention_count;
} gb_declaration;

enum {
	GB_MENTION_CALLED = 1U << 0,       /* a parenthesis follows, perhaps after template arguments */
	GB_MENTION_MEMBER = 1U << 1,       /* after `.` or `->` */
	GB_MENTION_IN_CONDITION = 1U << 2, /* of an #if */
	GB_MENTION_IN_MACRO = 1U << 3,     /* in a #define */
	GB_MENTION_PASTED = 1U << 4,       /* beside ## */
	GB_MENTION_MAY_DECLARE = 1U << 5,  /* a macro that stands where a declaration would */
	GB_MENTION_DEAD = 1U << 6,         /* under `#if 0`, which declares nothing and is no branch */
	GB_MENTION_UNREAD = 1U << 7,       /* in a partial file, it may really be declared here */
	GB_MENTION_LOCAL = 1U << 8,        /* it declares a parameter, a local name or a label */
	GB_MENTION_MAYBE_LOCAL = 1U << 9,  /* the same unless it is an operand: `(a * b)` */
	GB_MENTION_IN_ATTRIBUTE = 1U << 10,  /* or in a #pragma or #undef */
	GB_MENTION_MORE_ARGUMENTS = 1U << 11 /* it is called with two or more */
};

/*
 * A name where it is not being declared. Parameters and local variables count as mentions, and so
 * do the keywords that C lacks or has as macros, such as `new` and `bool`. Every other identifier
 * is in the name of a declaration. The operator "<=>" and a braced list that `auto` or a loop
 * takes, "{}", count too.
 */
typedef struct gb_mention {
	const char *name; /* with its qualifiers as written, without template arguments: "std::swap" */
	uint32_t flags;
	uint32_t line;
	uint32_t branch; /* or GB_NONE */
} gb_mention;

/* A branch of an #if that is no include guard. */
typedef struct gb_name_branch {
	const char *condition; /* as an expression: "defined(A)" for #ifdef A, and "1" for #else */
	uint32_t outer;        /* the branch that its #if stands in, or GB_NONE */
	uint32_t previous;     /* the branch before it in the same #if, or GB_NONE */
} gb_name_branch;

/* The lists are in the order of the file. */
typedef struct gb_names {
	const gb_declaration *declarations;
	const gb_mention *mentions;
	const gb_name_branch *branches;
	uint32_t declaration_count;
	uint32_t mention_count;
	uint32_t branch_count;
	bool is_partial; /* some of the file could not be read, so what it lacks is unknown */
} gb_names;

typedef enum gb_names_depth {
	GB_NAMES_OF_TYPES, /* no functions and no mentions: all that class graphs need */
	GB_NAMES_OF_EVERYTHING
} gb_names_depth;

#endif
