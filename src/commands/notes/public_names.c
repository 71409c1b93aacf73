#include "commands/notes/public_names.h"

#include <ctype.h>
#include <string.h>

enum {
	DEEPEST_NAMESPACE = 16
};

void gb_public_names_release(gb_public_names *self)
{
	for (size_t side = 0; side < 2; side++) {
		for (size_t i = 0; i < self->files[side].count; i++)
			GB_RELEASE(&self->files[side].items[i].declarations);
		GB_RELEASE(&self->files[side]);
	}
	gb_name_store_free(self->store);
	gb_table_release(&self->spellings);
	gb_table_release(&self->signatures);
	GB_RELEASE(&self->is_macro);
	gb_id_map_release(&self->opened);
	gb_buf_release(&self->text);
}

static bool is_readable(const gb_release_side *side, uint32_t node)
{
	return !gb_graph_has_flag(side->graph, node, GB_NODE_EXTERNAL | GB_NODE_UNKNOWN) &&
	       !gb_oid_is_zero(&side->blobs[node]);
}

int gb_public_names_announce(gb_public_names *self, const gb_release_side *side, uint32_t node)
{
	if (!is_readable(side, node))
		return GB_OK;
	return gb_name_store_announce(self->store, gb_graph_name(side->graph, node),
	                              &side->blobs[node]);
}

int gb_public_names_raw(const gb_names **out, gb_public_names *self, const gb_release_side *side,
                        uint32_t node, gb_error *err)
{
	static const gb_names unknown = {.is_partial = true};

	*out = &unknown;
	if (!is_readable(side, node))
		return GB_OK;
	return gb_name_store_get(out, self->store, gb_graph_name(side->graph, node), &side->blobs[node],
	                         err);
}

static int intern(uint32_t *out, gb_public_names *self, const char *spelling, bool is_macro)
{
	GB_TRY(gb_table_add_string(out, &self->spellings, spelling));
	return *out == self->is_macro.count ? GB_PUSH(&self->is_macro, is_macro) : GB_OK;
}

/* Keywords are no mentions, so this is the first word of its kind. v2 is taken to be inline. */
static bool may_be_namespace(const gb_mention *word)
{
	const char *name = word->name;

	if ((word->flags & (GB_MENTION_CALLED | GB_MENTION_IN_ATTRIBUTE)) != 0 || name[0] == '_' ||
	    (name[0] == 'v' && isdigit((unsigned char)name[1])))
		return false;
	while (*name != '\0' && !islower((unsigned char)*name))
		name++;
	return *name != '\0';
}

/* The namespace that the file's first definition of the macro opens: "" for none, or NULL. */
static const char *namespace_in(const gb_names *names, const char *macro)
{
	for (uint32_t i = 0; i < names->declaration_count; i++) {
		const gb_declaration *found = &names->declarations[i];
		const gb_mention *body = names->mentions + found->first_mention;

		if (found->kind != GB_DECLARED_MACRO || strcmp(found->name, macro) != 0)
			continue;
		for (uint32_t k = 0; k < found->mention_count && found->signature[0] == '\0'; k++)
			if (may_be_namespace(&body[k]))
				return body[k].name;
		return "";
	}
	return NULL;
}

/* Looks for a macro such as FMT_BEGIN_NAMESPACE in what the file reaches. */
static int namespace_of(const char **out, gb_public_names *self, gb_release_side *side,
                        uint32_t node, const char *macro, gb_error *err)
{
	uint32_t id = gb_id_map_get(&self->opened, macro, strlen(macro));

	if (id == GB_NONE) {
		const char *found = NULL;

		gb_reach_run(&side->reach, &node, 1, GB_FORWARD);
		for (uint32_t i = 0; i < side->reach.count && found == NULL; i++) {
			const gb_names *names;

			GB_TRY(gb_public_names_raw(&names, self, side, side->reach.nodes[i], err));
			found = namespace_in(names, macro);
		}
		GB_TRY(intern(&id, self, found != NULL ? found : "", false));
		if (found != NULL)
			GB_TRY(gb_id_map_put(&self->opened, macro, strlen(macro), id));
	}
	*out = gb_table_key(&self->spellings, id);
	return GB_OK;
}

/* The namespaces that macros have opened up to some line. */
typedef struct macro_scopes {
	const char *names[DEEPEST_NAMESPACE];
	size_t count;
	uint32_t next_mention;
} macro_scopes;

static int follow_macros(macro_scopes *scopes, gb_public_names *self, gb_release_side *side,
                         uint32_t node, const gb_names *names, uint32_t line, gb_error *err)
{
	for (; scopes->next_mention < names->mention_count &&
	       names->mentions[scopes->next_mention].line < line;
	     scopes->next_mention++) {
		const gb_mention *mention = &names->mentions[scopes->next_mention];

		if ((mention->flags & (GB_MENTION_IN_MACRO | GB_MENTION_IN_CONDITION | GB_MENTION_DEAD)) !=
		        0 ||
		    strstr(mention->name, "NAMESPACE") == NULL)
			continue;
		if (strstr(mention->name, "END") != NULL && scopes->count > 0)
			scopes->count--;
		else if (strstr(mention->name, "BEGIN") != NULL && scopes->count < DEEPEST_NAMESPACE)
			GB_TRY(namespace_of(&scopes->names[scopes->count++], self, side, node, mention->name,
			                    err));
	}
	return GB_OK;
}

static bool is_hidden(const char *name)
{
	for (size_t size; *name != '\0'; name += size + (name[size] != '\0')) {
		size = strcspn(name, "_");
		if (gb_is_internal_word(name, size))
			return true;
	}
	return false;
}

/* A guard, or the default of a setting: `#ifndef X`, then `#define X 1`. */
static bool is_switch(const gb_names *names, const gb_declaration *macro)
{
	if (macro->signature[0] != '\0')
		return false;
	for (uint32_t at = macro->branch; at != GB_NONE; at = names->branches[at].previous != GB_NONE
	                                                          ? names->branches[at].previous
	                                                          : names->branches[at].outer)
		if (strstr(names->branches[at].condition, macro->name) != NULL)
			return true;
	return macro == names->declarations;
}

static bool is_for_users(const gb_names *names, const gb_declaration *item)
{
	if (item->name[0] == '\0' || item->name[0] == '_' || strchr(item->name, ':') != NULL ||
	    is_hidden(item->name) ||
	    (item->flags & (GB_DECLARED_SPECIALIZATION | GB_DECLARED_OPERATOR | GB_DECLARED_HIDDEN)) !=
	        0)
		return false;
	switch (item->kind) {
	case GB_DECLARED_CLASS:
	case GB_DECLARED_ENUM:
		return (item->flags & GB_DECLARED_DEFINITION) != 0;
	case GB_DECLARED_MACRO:
		return !is_switch(names, item);
	case GB_DECLARED_ALIAS:
	case GB_DECLARED_USING:
	case GB_DECLARED_FUNCTION:
	case GB_DECLARED_VARIABLE:
		return true;
	default:
		return false;
	}
}

/* Sets `self->text`, or returns false if the declaration stands where users do not look. */
static bool qualify(gb_public_names *self, const gb_names *names, const gb_declaration *item,
                    const macro_scopes *scopes)
{
	const char *parts[2 * DEEPEST_NAMESPACE];
	size_t count = 0;

	for (uint32_t at = item->parent; at != GB_NONE && item->kind != GB_DECLARED_MACRO;
	     at = names->declarations[at].parent) {
		const gb_declaration *outer = &names->declarations[at];

		if (outer->kind != GB_DECLARED_NAMESPACE || outer->name[0] == '\0' ||
		    count == DEEPEST_NAMESPACE)
			return false;
		/* What a macro such as ROCKSDB_NAMESPACE stands for is not known. */
		if ((outer->flags & GB_DECLARED_INLINE) == 0 && strstr(outer->name, "NAMESPACE") == NULL)
			parts[count++] = outer->name;
	}
	for (size_t i = scopes->count; item->kind != GB_DECLARED_MACRO && i-- > 0;)
		if (scopes->names[i][0] != '\0')
			parts[count++] = scopes->names[i];
	gb_buf_truncate(&self->text, 0);
	while (count-- > 0) {
		if (is_hidden(parts[count]) || strcmp(parts[count], "std") == 0)
			return false;
		gb_buf_printf(&self->text, "%s::", parts[count]);
	}
	gb_buf_puts(&self->text, item->name);
	return true;
}

static int compare_declarations(const void *left, const void *right)
{
	const gb_public_declaration *a = left;
	const gb_public_declaration *b = right;

	return a->name != b->name ? GB_COMPARE(a->name, b->name)
	                          : GB_COMPARE(a->signature, b->signature);
}

static int read_names(gb_file_names *out, gb_public_names *self, gb_release_side *side,
                      uint32_t node, gb_error *err)
{
	macro_scopes scopes = {0};
	const gb_names *names;

	GB_TRY(gb_public_names_raw(&names, self, side, node, err));
	for (uint32_t i = 0; i < names->declaration_count; i++) {
		const gb_declaration *item = &names->declarations[i];
		gb_public_declaration found;

		if (!is_for_users(names, item))
			continue;
		GB_TRY(follow_macros(&scopes, self, side, node, names, item->line, err));
		if (!qualify(self, names, item, &scopes))
			continue;
		GB_TRY(gb_buf_status(&self->text));
		GB_TRY(intern(&found.name, self, self->text.data, item->kind == GB_DECLARED_MACRO));
		GB_TRY(gb_table_add_string(&found.signature, &self->signatures, item->signature));
		GB_TRY(GB_PUSH(&out->declarations, found));
	}
	GB_SORT(&out->declarations, compare_declarations);
	out->is_read = true;
	return GB_OK;
}

int gb_public_names_of(const gb_file_names **out, gb_public_names *self, gb_release_side *side,
                       uint32_t node, gb_error *err)
{
	gb_file_names *file;

	GB_TRY(GB_RESIZE(&self->files[side->is_old], side->graph->nodes.count));
	*out = file = &self->files[side->is_old].items[node];
	return file->is_read ? GB_OK : read_names(file, self, side, node, err);
}

size_t gb_file_names_count(const gb_file_names *file, uint32_t name)
{
	size_t first;
	size_t end;

	GB_BISECT(first, file->declarations.count, file->declarations.items[first].name < name);
	GB_BISECT(end, file->declarations.count, file->declarations.items[end].name <= name);
	return end - first;
}

int gb_file_names_list(gb_ids *out, const gb_file_names *file)
{
	for (size_t i = 0; i < file->declarations.count; i++)
		if (i == 0 || file->declarations.items[i].name != file->declarations.items[i - 1].name)
			GB_TRY(GB_PUSH(out, file->declarations.items[i].name));
	return GB_OK;
}

int gb_public_names_drop_provided(gb_ids *names, gb_public_names *self, gb_release_side *side,
                                  const gb_reach *reach, gb_error *err)
{
	for (uint32_t i = 0; i < reach->count && names->count > 0; i++) {
		const gb_file_names *file;
		size_t kept = 0;

		GB_TRY(gb_public_names_of(&file, self, side, reach->nodes[i], err));
		for (size_t k = 0; k < names->count; k++)
			if (gb_file_names_count(file, names->items[k]) == 0)
				names->items[kept++] = names->items[k];
		names->count = kept;
	}
	return GB_OK;
}
