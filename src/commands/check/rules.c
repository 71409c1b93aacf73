#include "commands/check/rules.h"

#include "util/table.h"
#include "util/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define KIND(kind) (1U << (kind))
#define ANY_KIND UINT32_MAX

/* The settings that share one name. */
typedef struct section {
	gb_rules *rules;
	const char *name;
	GB_ARRAY(const gb_setting *) settings;
} section;

typedef struct rule_key {
	const char *name;
	uint32_t kinds;  /* of the rules that may have it */
	bool decides;    /* it makes the rule of its one kind */
	bool repeatable; /* its values add up */
	int (*read)(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err);
} rule_key;

/* A key without `=` arrives as "true", which as a pattern would quietly match nothing. */
static int read_patterns(gb_pathspec *out, gb_arena *strings, const char *value, gb_error *err)
{
	if (strcmp(value, "true") == 0 || strcmp(value, "false") == 0)
		return GB_FAIL(err, GB_EINVALID, "expected patterns, such as src/*");
	return gb_patterns_parse(out, strings, value, err);
}

static int refuse_external(const gb_pathspec *patterns, gb_error *err)
{
	for (size_t i = 0; i < patterns->include.count; i++)
		if (*patterns->include.items[i] == '<')
			return GB_FAIL(err, GB_EINVALID, "expected paths in the repository, not %s",
			               patterns->include.items[i]);
	return GB_OK;
}

static int read_paths(gb_pathspec *out, gb_arena *strings, const char *value, gb_error *err)
{
	GB_TRY(read_patterns(out, strings, value, err));
	return refuse_external(out, err);
}

static int read_from(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	return read_paths(&rule->from, strings, value, err);
}

static int read_forbid(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	return read_patterns(&rule->targets, strings, value, err);
}

static int read_fresh(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	return read_paths(&rule->targets, strings, strcmp(value, "true") == 0 ? "*" : value, err);
}

static int read_allowed(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	for (const char *rest = value; rest != NULL;) {
		const char *part;
		gb_pattern pattern;

		GB_TRY(GB_ALLOCATED(part = gb_next_part(strings, &rest, ',')));
		if (strcmp(part, "standard") == 0)
			rule->allows_standard = true;
		else if (gb_pattern_parse(&pattern, part, err) == GB_OK &&
		         pattern.plain[strspn(pattern.plain, " \t")] == '<')
			GB_TRY(gb_patterns_parse(&rule->targets, strings, part, err));
		else
			return GB_FAIL(err, GB_EINVALID, "expected 'standard' or a <header>, not '%s'", part);
	}
	return GB_OK;
}

static int read_layer(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	const size_t above = rule->layers.count;
	const uint32_t level = above > 0 ? rule->layers.items[above - 1].level + 1 : 0;

	for (const char *rest = value; rest != NULL;) {
		gb_layer *layer;

		GB_TRY(GB_PUSH(&rule->layers, (gb_layer){.level = level}));
		layer = &rule->layers.items[rule->layers.count - 1];
		GB_TRY(GB_ALLOCATED(layer->name = gb_next_part(strings, &rest, '|')));
		GB_TRY(read_patterns(&layer->files, strings, layer->name, err));
		if (layer->files.include.count == 0)
			return GB_FAIL(err, GB_EINVALID, "a layer needs a pattern without '!'");
	}
	return GB_OK;
}

static int read_companions(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	for (const char *rest = value; rest != NULL;) {
		const char *suffix;

		GB_TRY(GB_ALLOCATED(suffix = gb_next_part(strings, &rest, ',')));
		suffix += *suffix == '*' ? 1 : 0;
		if (strchr(suffix, '.') == NULL || strpbrk(suffix, "/*? ") != NULL)
			return GB_FAIL(err, GB_EINVALID, "expected endings of names, such as .inl, -inl.h");
		GB_TRY(GB_PUSH(&rule->companions, suffix));
	}
	return GB_OK;
}

static int read_true(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	bool wanted;

	(void)strings;
	if (!gb_parse_boolean(&wanted, value) || !wanted)
		return GB_FAIL(err, GB_EINVALID, "expected true; to allow %s, remove the rule",
		               rule->kind == GB_RULE_ACYCLIC ? "cycles" : "unused includes");
	return GB_OK;
}

static int read_transitive(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	(void)strings;
	if (!gb_parse_boolean(&rule->transitive, value))
		return GB_FAIL(err, GB_EINVALID, "expected true or false");
	return GB_OK;
}

static int read_severity(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	(void)strings;
	rule->warning = strcasecmp(value, "warning") == 0;
	if (!rule->warning && strcasecmp(value, "error") != 0)
		return GB_FAIL(err, GB_EINVALID, "expected error or warning");
	return GB_OK;
}

static int read_reason(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	(void)strings, (void)err;
	rule->reason = *value != '\0' ? value : NULL;
	return GB_OK;
}

static int read_doxyfile(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	(void)strings;
	rule->doxyfile = gb_starts_with(value, "./") ? value + 2 : value;
	if (*rule->doxyfile == '\0')
		return GB_FAIL(err, GB_EINVALID, "expected a path in the repository");
	return GB_OK;
}

/* Reads the digits at the start, and gives the unit after them; NULL without digits. */
static const char *read_number(uint64_t *out, const char *value)
{
	const size_t digits = strspn(value, "0123456789");

	if (digits == 0 || digits > 9)
		return NULL;
	*out = strtoull(value, NULL, 10);
	return value + digits + strspn(value + digits, " ");
}

static bool read_count(uint64_t *out, const char *value)
{
	const char *unit = read_number(out, value);

	return unit != NULL && *unit == '\0';
}

static int read_files(uint64_t *out, const char *value, gb_error *err)
{
	if (!read_count(out, value))
		return GB_FAIL(err, GB_EINVALID, "expected a number of files, such as 40");
	return GB_OK;
}

static int read_reach(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	(void)strings;
	return read_files(&rule->budget.reach, value, err);
}

static int read_size(uint64_t *out, const char *value, gb_error *err)
{
	static const struct {
		const char *name;
		uint64_t bytes;
	} units[] = {{"", 1}, {"B", 1}, {"kB", 1000}, {"MB", 1000000}};
	const char *unit = read_number(out, value);

	for (size_t i = 0; unit != NULL && i < GB_COUNT_OF(units); i++) {
		if (strcasecmp(unit, units[i].name) == 0) {
			*out *= units[i].bytes;
			return GB_OK;
		}
	}
	return GB_FAIL(err, GB_EINVALID, "expected a whole number of bytes, kB or MB, such as 500 kB");
}

static int read_bytes(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	(void)strings;
	return read_size(&rule->budget.bytes, value, err);
}

static int read_weight(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	(void)strings;
	return read_size(&rule->budget.weight, value, err);
}

/* A percentage with up to two decimals. */
static bool read_share(gb_growth *out, const char *value)
{
	const char *rest = read_number(&out->limit, value);

	if (rest == NULL)
		return false;
	out->limit *= 100;
	if (rest[0] == '.' && isdigit((unsigned char)rest[1]))
		for (uint64_t place = 10; isdigit((unsigned char)*++rest) && place > 0; place /= 10)
			out->limit += place * (uint64_t)(*rest - '0');
	out->is_share = strcmp(rest + strspn(rest, " "), "%") == 0;
	return out->is_share;
}

static int read_growth(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	(void)strings;
	if (read_share(&rule->budget.growth, value) || read_count(&rule->budget.growth.limit, value))
		return GB_OK;
	return GB_FAIL(err, GB_EINVALID, "expected a number of files or a share, such as 5 or 10%%");
}

static int read_weight_growth(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	gb_growth *growth = &rule->budget.weight_growth;

	(void)strings;
	if (read_share(growth, value) || read_size(&growth->limit, value, err) == GB_OK)
		return GB_OK;
	return GB_FAIL(err, GB_EINVALID, "expected a share or a size, such as 2%% or 500 kB");
}

/* It is read after the other keys, which decide its unit. */
static int read_floor(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	gb_budget *budget = &rule->budget;

	(void)strings;
	if (budget->growth.is_share == budget->weight_growth.is_share ||
	    (budget->growth.limit != GB_NO_LIMIT && budget->weight_growth.limit != GB_NO_LIMIT))
		return GB_FAIL(err, GB_EINVALID,
		               "it goes with either maxGrowth or maxWeightGrowth, in percent");
	return budget->growth.is_share ? read_files(&budget->floor, value, err)
	                               : read_size(&budget->floor, value, err);
}

static int read_named_folders(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	if (strcmp(value, "true") == 0 || strcmp(value, "false") == 0)
		return GB_FAIL(err, GB_EINVALID, "expected patterns, such as plugins/*");
	GB_TRY(gb_folder_choice_parse(&rule->folders, strings, value, err));
	return refuse_external(&rule->folders.patterns, err);
}

static int read_folders(gb_rule *rule, gb_arena *strings, const char *value, gb_error *err)
{
	uint64_t depth;
	bool wanted;

	if (read_count(&depth, value)) {
		wanted = depth > 0;
		rule->folders.depth = (uint32_t)depth;
	} else if (!gb_parse_boolean(&wanted, value) || isdigit((unsigned char)*value)) {
		return read_named_folders(rule, strings, value, err);
	}
	return wanted ? GB_OK
	              : GB_FAIL(err, GB_EINVALID,
	                        "expected true, a depth such as 2, or patterns such as src/*");
}

static const rule_key rule_keys[] = {
    {"forbid", KIND(GB_RULE_FORBID), true, true, read_forbid},
    {"layer", KIND(GB_RULE_LAYERS), true, true, read_layer},
    {"acyclic", KIND(GB_RULE_ACYCLIC), true, false, read_true},
    {"acyclicFolders", KIND(GB_RULE_FOLDERS), true, true, read_folders},
    {"independent", KIND(GB_RULE_INDEPENDENT), true, true, read_named_folders},
    {"allowExternal", KIND(GB_RULE_EXTERNAL), true, true, read_allowed},
    {"maxReach", KIND(GB_RULE_BUDGET), true, false, read_reach},
    {"maxBytes", KIND(GB_RULE_BUDGET), true, false, read_bytes},
    {"maxGrowth", KIND(GB_RULE_BUDGET), true, false, read_growth},
    {"maxWeight", KIND(GB_RULE_BUDGET), true, false, read_weight},
    {"maxWeightGrowth", KIND(GB_RULE_BUDGET), true, false, read_weight_growth},
    {"growthFloor", KIND(GB_RULE_BUDGET), false, false, read_floor},
    {"noUnusedIncludes", KIND(GB_RULE_UNUSED), true, false, read_true},
    {"fresh", KIND(GB_RULE_FRESH), true, true, read_fresh},
    {"from", ~(KIND(GB_RULE_LAYERS) | KIND(GB_RULE_INDEPENDENT) | KIND(GB_RULE_FRESH)), false, true,
     read_from},
    {"transitive",
     KIND(GB_RULE_FORBID) | KIND(GB_RULE_LAYERS) | KIND(GB_RULE_INDEPENDENT) |
         KIND(GB_RULE_EXTERNAL),
     false, false, read_transitive},
    {"companion", KIND(GB_RULE_ACYCLIC), false, true, read_companions},
    {"doxyfile", KIND(GB_RULE_FRESH), false, false, read_doxyfile},
    {"severity", ANY_KIND, false, false, read_severity},
    {"reason", ANY_KIND, false, false, read_reason}};

static int find_key(const rule_key **out, const char *name, gb_error *err)
{
	gb_buf known = {0};

	for (size_t i = 0; i < GB_COUNT_OF(rule_keys); i++) {
		*out = &rule_keys[i];
		if (strcasecmp(rule_keys[i].name, name) == 0)
			return GB_OK;
	}
	for (size_t i = 0; i < GB_COUNT_OF(rule_keys); i++)
		gb_buf_printf(&known, "%s%s", i > 0 ? ", " : "", rule_keys[i].name);
	gb_error_format(err, "unknown key '%s'; the keys are %s", name, gb_buf_text(&known));
	gb_buf_release(&known);
	return GB_EINVALID;
}

static int find_deciding_key(const rule_key **out, const section *source, gb_error *err)
{
	*out = NULL;
	for (size_t i = 0; i < source->settings.count; i++) {
		const rule_key *key;

		GB_TRY(find_key(&key, source->settings.items[i]->name, err));
		if (key->decides && *out == NULL)
			*out = key;
	}
	if (*out == NULL)
		return GB_FAIL(
		    err, GB_EINVALID,
		    "it checks nothing; add forbid, layer, acyclic, acyclicFolders, independent, "
		    "allowExternal, maxReach, maxBytes, maxGrowth, maxWeight, maxWeightGrowth, "
		    "noUnusedIncludes or fresh");
	return GB_OK;
}

static int refuse_repeat(const section *source, size_t index, const char *key, gb_error *err)
{
	for (size_t i = 0; i < index; i++)
		if (strcasecmp(source->settings.items[i]->name, key) == 0)
			return GB_FAIL(err, GB_EINVALID, "'%s' is given twice; do two sections have this name?",
			               key);
	return GB_OK;
}

static int blame_value(int rc, const char *key, const char *value, gb_error *err)
{
	if (rc == GB_EINVALID)
		gb_error_prefix(err, "%s = %s", key, value);
	return rc;
}

static int check_layers(const gb_rule *rule, gb_error *err)
{
	gb_table seen = {0};
	int rc = GB_OK;

	if (rule->layers.count < 2)
		return GB_FAIL(err, GB_EINVALID, "one layer orders nothing; give a 'layer' line for each");
	for (size_t i = 0; i < rule->layers.count; i++) {
		const gb_strings *patterns = &rule->layers.items[i].files.include;

		for (size_t k = 0; k < patterns->count; k++) {
			uint32_t id;

			GB_STEP(gb_table_add_string(&id, &seen, patterns->items[k]));
			if (rc == 0)
				GB_STEP(
				    GB_FAIL(err, GB_EINVALID, "the layers list '%s' twice", patterns->items[k]));
		}
	}
done:
	gb_table_release(&seen);
	return GB_MIN(rc, GB_OK);
}

static int check_whole_rule(const gb_rule *rule, gb_error *err)
{
	const gb_folder_choice *folders = &rule->folders;

	if (rule->kind == GB_RULE_INDEPENDENT &&
	    (folders->patterns.include.count == 0 || folders->with_root))
		return GB_FAIL(err, GB_EINVALID, "'independent' needs the siblings, such as plugins/*");
	if (folders->depth > 0 && gb_folders_are_named(folders))
		return GB_FAIL(err, GB_EINVALID, "give a depth or patterns, not both");
	if (rule->kind == GB_RULE_BUDGET && !gb_pathspec_is_empty(&rule->from) &&
	    !gb_budget_is_for_files(&rule->budget))
		return GB_FAIL(
		    err, GB_EINVALID,
		    "'from' does not go with 'maxWeightGrowth', which is for the whole project; remove it");
	return rule->kind == GB_RULE_LAYERS ? check_layers(rule, err) : GB_OK;
}

static int read_rule(const section *source, gb_error *err)
{
	gb_rules *rules = source->rules;
	const char *floor = NULL;
	const rule_key *deciding;
	gb_rule *rule;

	GB_TRY(find_deciding_key(&deciding, source, err));
	GB_TRY(GB_PUSH(&rules->rules, (gb_rule){.name = source->name,
	                                        .kind = (gb_rule_kind)__builtin_ctz(deciding->kinds),
	                                        .budget = {GB_NO_LIMIT,
	                                                   GB_NO_LIMIT,
	                                                   GB_NO_LIMIT,
	                                                   {GB_NO_LIMIT, false},
	                                                   {GB_NO_LIMIT, false},
	                                                   0}}));
	rule = &rules->rules.items[rules->rules.count - 1];
	for (size_t i = 0; i < source->settings.count; i++) {
		const char *value = source->settings.items[i]->value;
		const rule_key *key;

		GB_TRY(find_key(&key, source->settings.items[i]->name, err));
		if ((key->kinds & KIND(rule->kind)) == 0)
			return GB_FAIL(err, GB_EINVALID, "'%s' does not go with '%s'; %s", key->name,
			               deciding->name,
			               key->decides ? "make it a rule of its own" : "remove it");
		if (!key->repeatable)
			GB_TRY(refuse_repeat(source, i, key->name, err));
		if (key->read == read_floor)
			floor = value;
		else
			GB_TRY(
			    blame_value(key->read(rule, &rules->strings, value, err), key->name, value, err));
	}
	if (floor != NULL)
		GB_TRY(
		    blame_value(read_floor(rule, &rules->strings, floor, err), "growthFloor", floor, err));
	rules->weighs |=
	    rule->budget.weight != GB_NO_LIMIT || rule->budget.weight_growth.limit != GB_NO_LIMIT;
	return check_whole_rule(rule, err);
}

static int find_rule(const gb_rule **out, const gb_rules *rules, const char *name, gb_error *err)
{
	for (size_t i = 0; i < rules->rules.count; i++) {
		*out = &rules->rules.items[i];
		if (strcmp((*out)->name, name) == 0)
			return GB_OK;
	}
	return GB_FAIL(err, GB_EINVALID, "there is no [rule \"%s\"]", name);
}

static int read_exception_key(gb_exception *exception, const section *source, size_t index,
                              gb_error *err)
{
	const char *key = source->settings.items[index]->name;
	const char *value = source->settings.items[index]->value;
	gb_arena *strings = &source->rules->strings;

	if (strcmp(key, "from") == 0)
		return blame_value(read_paths(&exception->from, strings, value, err), key, value, err);
	if (strcmp(key, "to") == 0)
		return blame_value(read_patterns(&exception->to, strings, value, err), key, value, err);
	if (strcmp(key, "rule") != 0 && strcmp(key, "reason") != 0)
		return GB_FAIL(err, GB_EINVALID, "unknown key '%s'; the keys are rule, from, to, reason",
		               key);
	GB_TRY(refuse_repeat(source, index, key, err));
	if (strcmp(key, "rule") == 0)
		return find_rule(&exception->rule, source->rules, value, err);
	exception->reason = *value != '\0' && strcmp(value, "true") != 0 ? value : NULL;
	return GB_OK;
}

static int read_exception(const section *source, gb_error *err)
{
	gb_rules *rules = source->rules;
	gb_exception *exception;

	GB_TRY(GB_PUSH(&rules->exceptions, (gb_exception){.name = source->name}));
	exception = &rules->exceptions.items[rules->exceptions.count - 1];
	for (size_t i = 0; i < source->settings.count; i++)
		GB_TRY(read_exception_key(exception, source, i, err));
	if (exception->rule == NULL)
		return GB_FAIL(err, GB_EINVALID, "it names no rule; add rule = NAME");
	if (gb_pathspec_is_empty(&exception->from) && gb_pathspec_is_empty(&exception->to))
		return GB_FAIL(err, GB_EINVALID, "it would excuse everything; add 'from', 'to' or both");
	if (exception->reason == NULL)
		return GB_FAIL(err, GB_EINVALID, "it gives no reason; add reason = WHY");
	return GB_OK;
}

typedef GB_ARRAY(section) sections;

static int gather_sections(sections *out, gb_rules *rules, const gb_config *config,
                           const char *type, gb_error *err)
{
	const size_t key_count = config->settings.count;
	gb_table names = {0};
	int rc = GB_OK;

	/* The headings come last, and add only the sections that have no key. */
	for (size_t i = 0; i < key_count + config->sections.count; i++) {
		const gb_setting *setting =
		    i < key_count ? &config->settings.items[i] : &config->sections.items[i - key_count];
		uint32_t id;

		if (strcmp(setting->section, type) != 0)
			continue;
		if (setting->subsection == NULL || *setting->subsection == '\0')
			GB_STEP(GB_FAIL(err, GB_EINVALID, "[%s] needs a name: [%s \"NAME\"]", type, type));
		GB_STEP(gb_table_add_string(&id, &names, setting->subsection));
		if (id >= out->count)
			GB_STEP(GB_PUSH(out, (section){rules, setting->subsection, {0}}));
		if (i < key_count)
			GB_STEP(GB_PUSH(&out->items[id].settings, setting));
	}
done:
	gb_table_release(&names);
	return rc;
}

static int read_sections(gb_rules *rules, const gb_config *config, const char *type,
                         int (*read)(const section *, gb_error *), gb_error *err)
{
	sections all = {0};
	int rc = gather_sections(&all, rules, config, type, err);

	for (size_t i = 0; i < all.count; i++) {
		if (rc == GB_OK && (rc = read(&all.items[i], err)) == GB_EINVALID)
			gb_error_prefix(err, "[%s \"%s\"]", type, all.items[i].name);
		GB_RELEASE(&all.items[i].settings);
	}
	GB_RELEASE(&all);
	if (rc == GB_EINVALID && config->origin != NULL)
		gb_error_prefix(err, "%s", config->origin);
	return rc;
}

int gb_rules_parse(gb_rules *out, const gb_config *config, gb_error *err)
{
	*out = (gb_rules){.config = config};
	GB_TRY(read_sections(out, config, "rule", read_rule, err));
	out->implied = out->rules.count == 0;
	if (out->implied)
		GB_TRY(GB_PUSH(&out->rules, (gb_rule){.name = "no-cycles", .kind = GB_RULE_ACYCLIC}));
	return read_sections(out, config, "exception", read_exception, err);
}

void gb_rules_release(gb_rules *rules)
{
	for (size_t i = 0; i < rules->rules.count; i++) {
		gb_rule *rule = &rules->rules.items[i];

		gb_pathspec_release(&rule->from);
		gb_pathspec_release(&rule->targets);
		gb_pathspec_release(&rule->folders.patterns);
		for (size_t k = 0; k < rule->layers.count; k++)
			gb_pathspec_release(&rule->layers.items[k].files);
		GB_RELEASE(&rule->layers);
		GB_RELEASE(&rule->companions);
	}
	for (size_t i = 0; i < rules->exceptions.count; i++) {
		gb_pathspec_release(&rules->exceptions.items[i].from);
		gb_pathspec_release(&rules->exceptions.items[i].to);
	}
	GB_RELEASE(&rules->rules);
	GB_RELEASE(&rules->exceptions);
	gb_arena_release(&rules->strings);
}
