/* The [rule "NAME"] and [exception "NAME"] sections of `.graphblame`; see docs/releases.md. */
#ifndef GB_COMMANDS_CHECK_RULES_H
#define GB_COMMANDS_CHECK_RULES_H

#include "commands/check/folders.h"
#include "git/config.h"
#include "graph/pattern.h"
#include "session/doxygen_setup.h"

/* One key of the section decides the kind. */
typedef enum gb_rule_kind {
	GB_RULE_FORBID,      /* forbid */
	GB_RULE_LAYERS,      /* layer */
	GB_RULE_ACYCLIC,     /* acyclic */
	GB_RULE_EXTERNAL,    /* allowExternal */
	GB_RULE_BUDGET,      /* maxReach, maxBytes, maxGrowth, maxWeight, maxWeightGrowth */
	GB_RULE_FRESH,       /* fresh */
	GB_RULE_FOLDERS,     /* acyclicFolders */
	GB_RULE_INDEPENDENT, /* independent */
	GB_RULE_UNUSED       /* noUnusedIncludes */
} gb_rule_kind;

/* A part of one `layer` line. Parts that `|` separates have the same level. */
typedef struct gb_layer {
	const char *name; /* as written */
	uint32_t level;   /* 0 is the top */
	gb_pathspec files;
} gb_layer;

#define GB_NO_LIMIT UINT64_MAX

typedef struct gb_growth {
	uint64_t limit; /* a share is in hundredths of a percent */
	bool is_share;
} gb_growth;

typedef struct gb_budget {
	uint64_t reach; /* repository files */
	uint64_t bytes;
	uint64_t weight;
	gb_growth growth;        /* of the reach */
	gb_growth weight_growth; /* of the project's weight */
	uint64_t floor;          /* a growth up to this is always allowed */
} gb_budget;

static inline bool gb_budget_is_for_files(const gb_budget *budget)
{
	return (budget->reach & budget->bytes & budget->weight & budget->growth.limit) != GB_NO_LIMIT;
}

bool gb_grew_too_much(gb_growth growth, uint64_t floor, uint64_t before, uint64_t after);
/* Appends ", and may grow by 10% or 5". */
void gb_put_growth(gb_buf *out, gb_growth growth, uint64_t floor, bool in_bytes);

typedef struct gb_rule {
	const char *name;
	gb_rule_kind kind;
	const char *reason; /* or NULL */
	bool warning;       /* its violations are shown and do not fail the check */
	gb_pathspec from;
	gb_pathspec targets;  /* what `forbid`, `allowExternal` or `fresh` lists */
	bool allows_standard; /* `allowExternal` lists the word "standard" */
	bool transitive;
	GB_ARRAY(gb_layer) layers;
	gb_strings companions;    /* suffixes of files that may include their header back */
	gb_folder_choice folders; /* of `acyclicFolders` or `independent` */
	gb_budget budget;
	const char *doxyfile; /* or NULL */
} gb_rule;

typedef struct gb_exception {
	const char *name;
	const gb_rule *rule;
	const char *reason;
	gb_pathspec from;
	gb_pathspec to; /* if empty, anything */
} gb_exception;

typedef struct gb_rules {
	GB_ARRAY(gb_rule) rules; /* in file order */
	GB_ARRAY(gb_exception) exceptions;
	bool implied;               /* the config has no rule, so the only one is "no-cycles" */
	gb_doxygen_request doxygen; /* for `fresh` rules; {0} until the caller sets it */
	bool weighs;                /* some rule needs sources that were opened for weighing */
	bool fail_stale_exceptions; /* false until the caller sets it */
	const gb_config *config;
	gb_arena strings;
} gb_rules;

/*
 * Any key or value that it does not know is GB_EINVALID. Borrows from `config`.
 * Release `out` also after a failure.
 */
int gb_rules_parse(gb_rules *out, const gb_config *config, gb_error *err);
void gb_rules_release(gb_rules *rules);

/* What a kind of rule asks for, as a sentence without its full stop. */
const char *gb_rule_kind_summary(gb_rule_kind kind);

/* What a rule makes of a name. */
typedef struct gb_rule_role {
	bool subject; /* the rule restricts it */
	bool target;  /* depending on it may be forbidden */
	const gb_layer *layer;
	const char *sibling; /* the name, if its first `sibling_size` bytes are an independent folder */
	size_t sibling_size;
} gb_rule_role;

gb_rule_role gb_rule_role_of(const gb_rule *rule, const char *name);
bool gb_rule_roles_clash(gb_rule_role from, gb_rule_role to);
/* Whether it is against some pairs of repository files, whatever else includes what. */
bool gb_rule_forbids_files(const gb_rule *rule);
/* Whether such a rule, or allowExternal, is against the first depending on the second. */
bool gb_rule_forbids(const gb_rule *rule, const char *from, const char *to);

#endif
