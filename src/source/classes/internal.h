/*
 * Each qualified name is a symbol, with what the files declare under it. A class's symbol owns what
 * resolving it yields: its own node, and the instances and outside classes that it leads to.
 * Several owners can yield one node, and the first by name decides its edges, as in Doxygen.
 *
 * An owner is noted as a reader of each symbol that it looks at, found or not. A change of a symbol
 * has its readers resolved again. A `using namespace` is a reader too: it is resolved before the
 * classes, and if its target changes, so does the scope that it stands in.
 */
#ifndef GB_SOURCE_CLASSES_INTERNAL_H
#define GB_SOURCE_CLASSES_INTERNAL_H

#include "source/classes/model.h"
#include "source/classes/spelling.h"
#include "source/names/reader.h"
#include "source/preprocess/condition.h"

typedef struct gb_class_symbol gb_class_symbol;
typedef GB_ARRAY(gb_class_symbol *) gb_class_symbols;

typedef struct gb_class_file {
	const char *path;
	const gb_names *names;
	const uint8_t *branches; /* a gb_truth for each: whether it is taken */
	bool is_header;
	gb_class_symbol *scope;    /* has the `using` lines that stand outside any namespace */
	gb_class_symbols declared; /* where it has entries */
	gb_class_symbols counted;  /* where it adds to `count` */
} gb_class_file;

/* A class, alias, enum or using-declaration. */
typedef struct gb_class_symbol_entry {
	const gb_class_file *file;
	const gb_declaration *declaration;
} gb_class_symbol_entry;

struct gb_class_symbol {
	gb_class_symbol *parent;
	const char *word;
	const char *name; /* qualified; made on demand */
	GB_ARRAY(gb_class_symbol_entry)
	entries;                     /* classes first, then those of headers, then by path */
	uint32_t count;              /* how often it is opened as a namespace, or is a directive */
	gb_class_symbols directives; /* `using namespace` in it; the word is the target; sorted */
	gb_class_symbol *stands_in;  /* of a directive */
	gb_class_symbol *used;       /* the namespace that a directive names, or NULL */
	gb_class_symbols readers;
	gb_ids yields;
	uint64_t visit;
	uint64_t outline; /* a digest of what a lookup can learn from the entries */
	uint32_t depth;
	bool has_instances; /* then readers depend on its body too */
	bool is_due;
	bool is_busy; /* it is an alias that is being followed */
};

typedef struct gb_class_yield {
	const gb_class_symbol *owner;
	gb_class value;
} gb_class_yield;

typedef struct gb_class_node {
	gb_class value;
	GB_ARRAY(gb_class_yield) yields;
	bool is_due;
} gb_class_node;

/* Running out of memory sets `failed`; the work goes on with stand-ins, and is then given up. */
struct gb_class_model {
	const gb_source_options *options;
	bool failed;
	gb_arena arena;
	gb_table texts; /* and other bytes, so that equal things have equal addresses */
	gb_buf scratch;

	gb_table paths;
	GB_ARRAY(gb_class_file *) files;
	gb_macros macros;
	gb_evaluator evaluator;
	gb_strings defines;
	uint32_t private_flags; /* of declarations; some Doxyfiles define `protected` as `private` */
	gb_name_reader *standard_reader;
	gb_names standard; /* the classes of std, as the file "" */

	gb_table symbol_keys;
	gb_class_symbols symbols;
	gb_class_symbol root;
	gb_class_symbol headers; /* the scope of all headers' `using` lines */
	gb_class_symbol words; /* its child has a `count` once anything was declared under that word */
	gb_class_symbol nowhere;
	gb_table readings;
	gb_class_symbols due;
	gb_class_symbol *reader;
	uint64_t visit;
	uint32_t steps; /* left for the present lookup */

	gb_table node_names;
	gb_id_map labels;
	GB_ARRAY(gb_class_node) nodes;
	gb_ids due_nodes;
};

#define GB_MODEL_PUSH(model, array, ...) ((model)->failed |= GB_PUSH((array), __VA_ARGS__) < 0)

/* symbols.c */

const char *gb_model_text(gb_class_model *model, const char *text, size_t size);
/* Interns the text in Doxygen's spelling, and releases it. */
const char *gb_model_take(gb_class_model *model, gb_buf *text);
const char *gb_model_spell(gb_class_model *model, const char *text, size_t size);

/* `word` is interned. */
gb_class_symbol *gb_class_symbol_child(gb_class_model *model, gb_class_symbol *parent,
                                       const char *word);
const char *gb_class_symbol_name(gb_class_model *model, gb_class_symbol *symbol);
void gb_class_symbol_make_due(gb_class_model *model, gb_class_symbol *symbol);
void gb_class_symbol_changed(gb_class_model *model, gb_class_symbol *symbol);
void gb_class_symbol_read(gb_class_model *model, gb_class_symbol *symbol);
bool gb_class_symbol_is_class(const gb_class_symbol *symbol);
void gb_directive_resolve(gb_class_model *model, gb_class_symbol *directive);

typedef struct gb_lookup_place {
	gb_class_symbol *scope;
	const gb_class_file *file;
} gb_lookup_place;

typedef struct gb_lookup_result {
	gb_class_symbol *named;  /* what the name itself stands for, or NULL */
	gb_class_symbol *target; /* the class behind any aliases, or NULL */
	bool is_alias;
} gb_lookup_result;

/* Ignores template arguments. */
gb_lookup_result gb_class_symbol_look_up(gb_class_model *model, gb_lookup_place place,
                                         const char *name);

/* declare.c */

/* Replaces what the file declares. */
void gb_class_file_declare(gb_class_model *model, gb_class_file *file, const gb_names *names);
gb_truth gb_class_file_has(const gb_class_model *model, const gb_class_file *file,
                           const gb_declaration *declaration);

/* relations.c */

/* Adds what the class yields to the nodes. */
void gb_class_resolve(gb_class_model *model, gb_class_symbol *owner);
void gb_class_node_make_due(gb_class_model *model, uint32_t node);

#endif
