/*
 * DOT text. libcgraph cannot serve here: it keeps no line numbers and is not thread-safe.
 *
 * Subgraphs nest on a stack of scopes. A statement that holds one, such as `a -> {b c} -> d`, waits
 * in the enclosing scope until the subgraph closes.
 */
#include "doxygen/read/formats.h"

#include "util/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* A punctuation mark is its own character. */
enum {
	TOKEN_END = 256,
	TOKEN_ERROR,
	TOKEN_WORD, /* a name or number without quotes, so perhaps a keyword */
	TOKEN_STRING,
	TOKEN_HTML,
	TOKEN_ARROW
};

/* Start at {.text, .line = 1}, and release `value`. */
typedef struct lexer {
	gb_slice text;
	size_t offset;
	uint32_t line;

	int token;
	gb_buf value; /* without quotes; of backslashes, only \" and a spliced line are undone */
	uint32_t token_start;
	uint32_t token_line;
	uint32_t previous_end;
	uint32_t previous_line;
} lexer;

/* The byte at this distance ahead, or -1 past the end. */
static int peek(const lexer *self, size_t ahead)
{
	const size_t at = self->offset + ahead;

	return at < self->text.size ? (unsigned char)self->text.bytes[at] : -1;
}

static char take(lexer *self)
{
	const char byte = self->text.bytes[self->offset++];

	self->line += byte == '\n';
	return byte;
}

static void skip_block_comment(lexer *self)
{
	self->offset += 2;
	while (peek(self, 0) >= 0 && (peek(self, 0) != '*' || peek(self, 1) != '/'))
		take(self);
	self->offset = GB_MIN(self->offset + 2, self->text.size);
}

static void skip_space(lexer *self)
{
	for (int byte; (byte = peek(self, 0)) >= 0;) {
		if (isspace(byte))
			take(self);
		else if (byte == '/' && peek(self, 1) == '*')
			skip_block_comment(self);
		else if (byte == '#' || (byte == '/' && peek(self, 1) == '/'))
			while (peek(self, 0) >= 0 && peek(self, 0) != '\n' && peek(self, 0) != '\r')
				take(self);
		else
			return;
	}
}

static void scan_escape(lexer *self)
{
	take(self);
	if (peek(self, 0) == '\r' && peek(self, 1) == '\n')
		take(self);
	if (peek(self, 0) == '\n') {
		take(self);
		return;
	}
	if (peek(self, 0) != '"')
		gb_buf_putc(&self->value, '\\');
	if (peek(self, 0) >= 0)
		gb_buf_putc(&self->value, take(self));
}

/* Moves to the opening quote of a string that `+` joins to this one, if there is one. */
static bool continues(lexer *self)
{
	const size_t offset = self->offset;
	const uint32_t line = self->line;

	skip_space(self);
	if (peek(self, 0) == '+') {
		take(self);
		skip_space(self);
		if (peek(self, 0) == '"')
			return true;
	}
	self->offset = offset;
	self->line = line;
	return false;
}

static int scan_string(lexer *self)
{
	do {
		take(self);
		while (peek(self, 0) != '"') {
			if (peek(self, 0) < 0)
				return TOKEN_END;
			if (peek(self, 0) == '\\')
				scan_escape(self);
			else
				gb_buf_putc(&self->value, take(self));
		}
		take(self);
	} while (continues(self));
	return TOKEN_STRING;
}

static int scan_html(lexer *self)
{
	take(self);
	for (size_t depth = 1; peek(self, 0) >= 0;) {
		const char byte = take(self);

		depth += byte == '<';
		if (byte == '>' && --depth == 0)
			return TOKEN_HTML;
		gb_buf_putc(&self->value, byte);
	}
	return TOKEN_END;
}

static bool is_word_byte(int byte)
{
	return byte >= 0x80 || (byte >= 0 && (isalnum(byte) || byte == '_' || byte == '.'));
}

static int scan_token(lexer *self)
{
	const int byte = peek(self, 0);

	if (byte < 0)
		return TOKEN_END;
	if (byte == '"')
		return scan_string(self);
	if (byte == '<')
		return scan_html(self);
	if (byte == '-' && (peek(self, 1) == '>' || peek(self, 1) == '-')) {
		self->offset += 2;
		return TOKEN_ARROW;
	}
	if (byte == '-' || is_word_byte(byte)) {
		do
			gb_buf_putc(&self->value, take(self));
		while (is_word_byte(peek(self, 0)));
		return TOKEN_WORD;
	}
	take(self);
	return byte != 0 && strchr("{}[]=;,:", byte) != NULL ? byte : TOKEN_ERROR;
}

static void advance(lexer *tokens)
{
	tokens->previous_end = (uint32_t)tokens->offset;
	tokens->previous_line = tokens->line;
	skip_space(tokens);
	tokens->token_start = (uint32_t)tokens->offset;
	tokens->token_line = tokens->line;
	gb_buf_truncate(&tokens->value, 0);
	tokens->token = scan_token(tokens);
}

static void put_html(gb_buf *out, const char *at, const char *line_break)
{
	while (*at != '\0' && strncasecmp(at, "<HR", strlen("<HR")) != 0) {
		if (*at == '\n' || *at == '\r') {
			at++;
		} else if (*at != '<') {
			at = gb_put_entity_or_byte(out, at);
		} else {
			if (strncasecmp(at, "<BR", strlen("<BR")) == 0)
				gb_buf_puts(out, line_break);
			at += strcspn(at, ">");
			at += *at != '\0';
		}
	}
}

/* The text that Graphviz draws. Of a record or table, such as a UML box, only the first part. */
static void put_label(gb_buf *out, const char *value, bool is_html, const char *line_break)
{
	const bool is_record = value[0] == '{' && gb_ends_with(value, "}");
	const char *at = value + is_record;

	if (is_html) {
		put_html(out, value, line_break);
		return;
	}
	while (*at != '\0' && !(is_record && (*at == '|' || *at == '}'))) {
		if (at[0] != '\\' || at[1] == '\0') {
			at = gb_put_entity_or_byte(out, at);
			continue;
		}
		if (strchr("lnr", at[1]) != NULL)
			gb_buf_puts(out, line_break);
		else
			gb_buf_putc(out, at[1]);
		at += 2;
	}
}

/* A run of `mentions`: the nodes at one end of an arrow. */
typedef struct operand {
	size_t start;
	size_t end;
} operand;

typedef struct scope {
	uint32_t cluster; /* its shape, or GB_NONE */
	size_t first_mention;
	uint32_t default_flags[2]; /* of nodes and of edges */

	/* The statement in progress. */
	gb_place place;
	operand last;
	bool after_arrow;
	gb_ids edges;
} scope;

typedef struct dot_reader {
	gb_graph_file *file;
	lexer tokens;
	GB_ARRAY(scope) scopes;
	gb_id_map nodes; /* the shape of each name */
	gb_ids mentions;
	gb_buf word;
	gb_buf text;
	gb_buf valid_text;
} dot_reader;

static scope *top(const dot_reader *self)
{
	return &self->scopes.items[self->scopes.count - 1];
}

static gb_shape *shape_at(const dot_reader *self, uint32_t index)
{
	return &self->file->shapes.items[index];
}

static bool is_rejected(const dot_reader *self)
{
	return self->file->state != GB_GRAPH_FILE_READ;
}

static int reject_token(dot_reader *self)
{
	if (self->tokens.token == TOKEN_END)
		return gb_graph_file_reject(self->file, GB_GRAPH_FILE_BROKEN,
		                            "ill-formed DOT: the file is cut off");
	return gb_graph_file_reject(self->file, GB_GRAPH_FILE_BROKEN,
	                            "ill-formed DOT: a syntax error in line %u",
	                            self->tokens.token_line);
}

static bool accept(dot_reader *self, int token)
{
	if (self->tokens.token != token)
		return false;
	advance(&self->tokens);
	return true;
}

static bool accept_keyword(dot_reader *self, const char *keyword)
{
	return strcasecmp(gb_buf_text(&self->tokens.value), keyword) == 0 && accept(self, TOKEN_WORD);
}

static bool at_name(const dot_reader *self)
{
	return self->tokens.token >= TOKEN_WORD && self->tokens.token <= TOKEN_HTML;
}

/* Moves a name into `word`, which is left empty if there is none. */
static bool accept_name(dot_reader *self)
{
	gb_buf_truncate(&self->word, 0);
	if (!at_name(self))
		return false;
	gb_utf8_repair(&self->word, gb_buf_text(&self->tokens.value), self->tokens.value.size);
	advance(&self->tokens);
	return true;
}

static int keep_word(const char **out, dot_reader *self)
{
	return GB_ALLOCATED(*out = gb_arena_strdup(&self->file->strings, gb_buf_text(&self->word)));
}

/* Keeps the present token as the text that it draws. */
static int keep_value(const char **out, dot_reader *self, const char *line_break)
{
	const char *value = gb_buf_text(&self->tokens.value);

	gb_buf_truncate(&self->text, 0);
	gb_buf_truncate(&self->valid_text, 0);
	if (strcmp(value, "\\N") != 0)
		put_label(&self->text, value, self->tokens.token == TOKEN_HTML, line_break);
	gb_utf8_repair(&self->valid_text, gb_buf_text(&self->text), self->text.size);
	*out = gb_arena_strdup(&self->file->strings, gb_buf_text(&self->valid_text));
	return GB_ALLOCATED(*out);
}

/* The key is in `word` and the value is the present token. */
static int set_attribute(dot_reader *self, gb_shape *shape)
{
	const char *key = gb_buf_text(&self->word);
	const gb_slice value = {gb_buf_text(&self->tokens.value), self->tokens.value.size};
	const gb_slice none = {"", 0};

	if (strcmp(key, "label") == 0 || strcmp(key, "headlabel") == 0)
		return keep_value(&shape->label, self, shape->type == GB_SHAPE_EDGE ? "\n" : "");
	if (strcmp(key, "URL") == 0 || strcmp(key, "href") == 0 || strcmp(key, "headhref") == 0)
		return keep_value(&shape->href, self, "");
	if (strcmp(key, "tooltip") == 0)
		return keep_value(&shape->tooltip, self, " ");
	if (strcmp(key, "id") == 0)
		return keep_value(&shape->id, self, "");
	if (strcmp(key, "fillcolor") == 0)
		shape->flags |= gb_flags_of_colours(value, none);
	else if (strcmp(key, "color") == 0)
		shape->flags |= gb_flags_of_colours(none, value);
	else if (strcmp(key, "dir") == 0 && gb_slice_is(value, "back"))
		shape->flags |= GB_SHAPE_BACK;
	else if (strcmp(key, "style") == 0 && strstr(value.bytes, "dashed") != NULL)
		shape->flags |= GB_SHAPE_DASHED;
	return GB_OK;
}

/* What follows `key =`. */
static int read_value(dot_reader *self, gb_shape *shape)
{
	if (!at_name(self))
		return reject_token(self);
	GB_TRY(set_attribute(self, shape));
	advance(&self->tokens);
	return GB_OK;
}

static int read_attributes(dot_reader *self, gb_shape *shape)
{
	while (accept(self, '[')) {
		while (!is_rejected(self) && !accept(self, ']')) {
			if (!accept_name(self))
				return reject_token(self);
			if (accept(self, '='))
				GB_TRY(read_value(self, shape));
			if (!accept(self, ','))
				accept(self, ';');
		}
	}
	return GB_OK;
}

static int add_shape(uint32_t *index, dot_reader *self, gb_shape_type type)
{
	gb_shape *shape;

	*index = (uint32_t)self->file->shapes.count;
	GB_TRY(gb_graph_file_add_shape(&shape, self->file, type));
	if (type != GB_SHAPE_CLUSTER)
		shape->flags = top(self)->default_flags[type == GB_SHAPE_EDGE];
	return GB_OK;
}

static int add_edges(dot_reader *self, operand tails, operand heads)
{
	for (size_t tail = tails.start; tail < tails.end && heads.start < heads.end; tail++) {
		for (size_t head = heads.start; head < heads.end; head++) {
			uint32_t edge;

			if (is_rejected(self))
				return GB_OK;
			GB_TRY(add_shape(&edge, self, GB_SHAPE_EDGE));
			GB_TRY(GB_PUSH(&top(self)->edges, edge));
			shape_at(self, edge)->tail = self->mentions.items[tail];
			shape_at(self, edge)->head = self->mentions.items[head];
		}
	}
	return GB_OK;
}

static gb_place place_of_statement(dot_reader *self)
{
	gb_place place = top(self)->place;

	accept(self, ';');
	place.end = self->tokens.previous_end;
	place.last_line = self->tokens.previous_line;
	return place;
}

static int end_edge_statement(dot_reader *self)
{
	gb_ids *edges = &top(self)->edges;
	gb_shape model = GB_BLANK_SHAPE(GB_SHAPE_EDGE);

	model.flags = top(self)->default_flags[1];
	GB_TRY(read_attributes(self, &model));
	model.place = place_of_statement(self);
	for (size_t i = 0; i < edges->count; i++) {
		gb_shape *edge = shape_at(self, edges->items[i]);

		model.tail = edge->tail;
		model.head = edge->head;
		*edge = model;
	}
	edges->count = 0;
	return GB_OK;
}

/* A node's place is its first declaration. One that only edges mention has no place. */
static int end_node_statement(dot_reader *self, gb_shape *node)
{
	gb_place place;

	GB_TRY(read_attributes(self, node));
	place = place_of_statement(self);
	if (node->place.first_line == 0)
		node->place = place;
	return GB_OK;
}

/* Goes on with the statement after a node, or after a subgraph if `node` is GB_NONE. */
static int end_operand(dot_reader *self, size_t first_mention, uint32_t node)
{
	scope *here = top(self);
	const operand nodes = {first_mention, self->mentions.count};
	const bool is_head = here->after_arrow;

	if (is_head)
		GB_TRY(add_edges(self, here->last, nodes));
	here->last = nodes;
	here->after_arrow = accept(self, TOKEN_ARROW);
	if (here->after_arrow)
		return GB_OK;
	return is_head || node == GB_NONE ? end_edge_statement(self)
	                                  : end_node_statement(self, shape_at(self, node));
}

/* Its name is in `word`. */
static int read_node(dot_reader *self)
{
	const char *name = gb_buf_text(&self->word);
	uint32_t node = gb_id_map_get(&self->nodes, name, strlen(name));

	if (node == GB_NONE) {
		GB_TRY(add_shape(&node, self, GB_SHAPE_NODE));
		GB_TRY(keep_word(&shape_at(self, node)->name, self));
		GB_TRY(gb_id_map_put(&self->nodes, name, strlen(name), node));
	}
	GB_TRY(GB_PUSH(&self->mentions, node));
	while (accept(self, ':'))
		if (!accept_name(self))
			return reject_token(self);
	return end_operand(self, self->mentions.count - 1, node);
}

/* Its name, if any, is in `word`. */
static int open_scope(dot_reader *self)
{
	scope inner = {.cluster = GB_NONE, .first_mention = self->mentions.count};

	if (!accept(self, '{'))
		return reject_token(self);
	if (self->scopes.count >= GB_MAX_NESTING)
		return gb_graph_file_reject(self->file, GB_GRAPH_FILE_BROKEN,
		                            "DOT with subgraphs nested past the limit of %d",
		                            GB_MAX_NESTING);
	if (self->scopes.count > 0) {
		memcpy(inner.default_flags, top(self)->default_flags, sizeof inner.default_flags);
		if (gb_starts_with(gb_buf_text(&self->word), "cluster")) {
			GB_TRY(add_shape(&inner.cluster, self, GB_SHAPE_CLUSTER));
			GB_TRY(keep_word(&shape_at(self, inner.cluster)->name, self));
			shape_at(self, inner.cluster)->place = place_of_statement(self);
		}
	}
	return GB_PUSH(&self->scopes, inner);
}

static int close_scope(dot_reader *self)
{
	const size_t first_mention = top(self)->first_mention;

	GB_RELEASE(&top(self)->edges);
	self->scopes.count--;
	return self->scopes.count > 0 ? end_operand(self, first_mention, GB_NONE) : GB_OK;
}

static int read_defaults(dot_reader *self, gb_shape_type type)
{
	gb_shape defaults = {.type = type};

	GB_TRY(read_attributes(self, &defaults));
	top(self)->default_flags[type == GB_SHAPE_EDGE] |= defaults.flags;
	return GB_OK;
}

static int read_statement(dot_reader *self)
{
	scope *here = top(self);
	gb_shape unused = {0};
	gb_shape *cluster = here->cluster != GB_NONE ? shape_at(self, here->cluster) : &unused;

	if (!here->after_arrow) {
		here->place =
		    (gb_place){.first_line = self->tokens.token_line, .start = self->tokens.token_start};
		if (accept(self, ';') || accept(self, ','))
			return GB_OK;
		if (accept(self, '}'))
			return close_scope(self);
		if (accept_keyword(self, "graph"))
			return read_attributes(self, cluster);
		if (accept_keyword(self, "node"))
			return read_defaults(self, GB_SHAPE_NODE);
		if (accept_keyword(self, "edge"))
			return read_defaults(self, GB_SHAPE_EDGE);
	}
	if (accept_keyword(self, "subgraph") || self->tokens.token == '{') {
		accept_name(self);
		return open_scope(self);
	}
	if (!accept_name(self))
		return reject_token(self);
	return accept(self, '=') ? read_value(self, cluster) : read_node(self);
}

/* Gives the ids that Graphviz would, so that a map can be joined to its DOT text. */
static int number_shapes(gb_graph_file *file)
{
	static const char *const words[] = {
	    [GB_SHAPE_NODE] = "node", [GB_SHAPE_EDGE] = "edge", [GB_SHAPE_CLUSTER] = "clust"};
	unsigned counts[GB_COUNT_OF(words)] = {0};

	for (size_t i = 0; i < file->shapes.count; i++) {
		gb_shape *shape = &file->shapes.items[i];
		const unsigned number = ++counts[shape->type];

		if (shape->id[0] == '\0')
			GB_TRY(GB_ALLOCATED(
			    shape->id = gb_arena_printf(&file->strings, "%s%u", words[shape->type], number)));
	}
	return GB_OK;
}

static int read_graph(dot_reader *self)
{
	advance(&self->tokens);
	accept_keyword(self, "strict");
	self->file->undirected = accept_keyword(self, "graph");
	if (!self->file->undirected && !accept_keyword(self, "digraph"))
		return gb_graph_file_reject(self->file, GB_GRAPH_FILE_FOREIGN, "not a Graphviz graph");
	if (at_name(self))
		GB_TRY(keep_value(&self->file->title, self, ""));
	accept_name(self);
	GB_TRY(open_scope(self));
	while (self->scopes.count > 0 && !is_rejected(self))
		GB_TRY(read_statement(self));
	if (self->tokens.value.failed || self->word.failed || self->text.failed ||
	    self->valid_text.failed)
		return GB_ENOMEM;
	return is_rejected(self) ? GB_OK : number_shapes(self->file);
}

int gb_read_dot(gb_graph_file *file, gb_slice text)
{
	dot_reader self = {.file = file, .tokens = {.text = text, .line = 1}};
	const int rc = read_graph(&self);

	for (size_t i = 0; i < self.scopes.count; i++)
		GB_RELEASE(&self.scopes.items[i].edges);
	GB_RELEASE(&self.scopes);
	GB_RELEASE(&self.mentions);
	gb_id_map_release(&self.nodes);
	gb_buf_release(&self.tokens.value);
	gb_buf_release(&self.word);
	gb_buf_release(&self.text);
	gb_buf_release(&self.valid_text);
	return rc;
}
