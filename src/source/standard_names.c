/* Reads assets/standard_names.txt, which explains its format, and assets/system_names.txt. */
#include "source/standard_names.h"

#include "assets.h"

#include <stdio.h>
#include <string.h>

enum {
	MAX_WORD = 160,
	/* Marks of the files that are no flags of a name. */
	MARK_ALSO = 1U << 16,
	MARK_KNOWN = 1U << 17
};

typedef struct reader {
	gb_standard_names *out;
	gb_ids leading; /* for each name, how many of its headers came without "also:" */
	uint32_t header;
	unsigned marks;
	char prefix[MAX_WORD];
} reader;

static int header_of(uint32_t *out, gb_standard_names *names, const char *spelling)
{
	GB_TRY(gb_table_add_string(out, &names->header_names, spelling));
	if (*out < names->headers.count)
		return GB_OK;
	return GB_PUSH(&names->headers, (gb_standard_header){.twin = GB_NONE});
}

static int add_once(gb_ids *ids, uint32_t id, size_t position)
{
	for (size_t i = 0; i < ids->count; i++)
		if (ids->items[i] == id)
			return 0;
	GB_TRY(GB_PUSH(ids, id));
	memmove(ids->items + position + 1, ids->items + position,
	        (ids->count - 1 - position) * sizeof id);
	ids->items[position] = id;
	return 1;
}

static int give(reader *r, uint32_t header, const char *spelling, bool may_be_known)
{
	gb_standard_names *out = r->out;
	const bool is_extension = (r->marks & GB_STANDARD_EXTENSION) != 0 ||
	                          out->headers.items[header].origin == GB_HEADER_OF_POSIX;
	const bool leads = (r->marks & MARK_ALSO) == 0;
	gb_ids *known = &out->headers.items[header].best_known;
	gb_standard_name *name;
	uint32_t id;
	int added;

	GB_TRY(gb_table_add_string(&id, &out->spellings, spelling));
	if (id == out->names.count) {
		GB_TRY(GB_PUSH(&out->names, (gb_standard_name){.flags = GB_STANDARD_EXTENSION}));
		GB_TRY(GB_PUSH(&r->leading, 0));
	}
	name = &out->names.items[id];
	name->flags |= r->marks & (MARK_ALSO - 1) & ~(unsigned)GB_STANDARD_EXTENSION;
	if (!is_extension)
		name->flags &= ~(unsigned)GB_STANDARD_EXTENSION;
	added = add_once(&name->headers, header, leads ? r->leading.items[id] : name->headers.count);
	GB_TRY(added);
	r->leading.items[id] += leads && added;
	return may_be_known && (r->marks & MARK_KNOWN) != 0 ? add_once(known, id, known->count) : GB_OK;
}

static int add_name(reader *r, const char *word)
{
	const gb_standard_header *header = &r->out->headers.items[r->header];
	const bool has_prefix = r->prefix[0] != '\0';
	char spelling[2 * MAX_WORD];

	(void)stpcpy(stpcpy(spelling, r->prefix), word);
	if (header->origin != GB_HEADER_OF_C)
		return give(r, r->header, spelling, true);
	GB_TRY(give(r, r->header, word, true));
	if (header->twin == GB_NONE)
		return GB_OK;
	GB_TRY(give(r, header->twin, word, !has_prefix));
	return has_prefix ? give(r, header->twin, spelling, true) : GB_OK;
}

/* Adds each name that a word with braces stands for. */
static int add_names(reader *r, const char *word)
{
	size_t total = 1;

	if (strcmp(word, "{}") == 0 || strchr(word, '{') == NULL)
		return add_name(r, word);
	for (size_t number = 0; number < total; number++) {
		char name[MAX_WORD];
		size_t size = 0;
		size_t rest = number;

		total = 1;
		for (const char *at = word; *at != '\0'; at++) {
			const char *close = *at == '{' ? strchr(at, '}') : NULL;
			size_t choices = 1;

			if (close == NULL) {
				name[size++] = *at;
				continue;
			}
			for (const char *c = at; c < close; c++)
				choices += *c == ',';
			for (size_t choice = 0; ++at < close;) {
				if (*at == ',')
					choice++;
				else if (choice == rest % choices)
					name[size++] = *at;
			}
			rest /= choices;
			total *= choices;
		}
		name[size] = '\0';
		GB_TRY(add_name(r, name));
	}
	return GB_OK;
}

static int read_word_of_names(reader *r, const char *word, size_t size)
{
	static const struct {
		const char *word;
		unsigned mark;
	} marks[] = {{"also:", MARK_ALSO},
	             {"known:", MARK_KNOWN},
	             {"posix:", GB_STANDARD_EXTENSION},
	             {"forwarded:", GB_STANDARD_FORWARDED},
	             {"overloaded:", GB_STANDARD_OVERLOADED},
	             {"namespace:", GB_STANDARD_NAMESPACE},
	             {"keyword:", GB_STANDARD_KEYWORD},
	             {"recent:", GB_STANDARD_RECENT}};

	if (word[size - 1] != ':')
		return add_names(r, word);
	for (size_t i = 0; i < GB_COUNT_OF(marks); i++)
		if (strcmp(word, marks[i].word) == 0) {
			r->marks |= marks[i].mark;
			return GB_OK;
		}
	memcpy(r->prefix, word, size + 1);
	return GB_OK;
}

static int read_word_of_header(reader *r, const char *word, bool is_first)
{
	gb_standard_header *header;
	uint32_t other = GB_NONE;

	if (is_first)
		return header_of(&r->header, r->out, word);
	if (word[0] == '<')
		GB_TRY(header_of(&other, r->out, word));
	header = &r->out->headers.items[r->header];
	if (other != GB_NONE)
		return GB_PUSH(&header->includes, other);
	if (strcmp(word, "c++") == 0)
		header->origin = GB_HEADER_OF_CXX;
	else if (strcmp(word, "posix") == 0)
		header->origin = GB_HEADER_OF_POSIX;
	else if (strcmp(word, "c") != 0)
		header->year = (unsigned)strtoul(word, NULL, 10);
	return GB_OK;
}

/* Reads the headers' lines, and with `wants_names` the names in place of what those say. */
static int read_text(reader *r, const char *text, bool wants_names, unsigned marks)
{
	for (const char *line = text, *end; *line != '\0'; line = end + (*end != '\0')) {
		end = line + strcspn(line, "\n");
		if (*line != '<' && (*line != '\t' || !wants_names))
			continue;
		r->marks = marks;
		r->prefix[0] = '\0';
		for (const char *at = line + (*line == '\t'); at < end; at += strspn(at, " \r")) {
			const size_t size = GB_MIN(strcspn(at, " \r\n"), MAX_WORD - 1);
			char word[MAX_WORD];

			memcpy(word, at, size);
			word[size] = '\0';
			if (*line == '\t' && size > 0)
				GB_TRY(read_word_of_names(r, word, size));
			else if (at == line || !wants_names)
				GB_TRY(read_word_of_header(r, word, at == line));
			at += size;
		}
	}
	return GB_OK;
}

static void pair_twins(gb_standard_names *names)
{
	for (uint32_t id = 0; id < names->headers.count; id++) {
		const char *name = gb_table_key(&names->header_names, id);
		char spelling[MAX_WORD];
		uint32_t twin;

		(void)snprintf(spelling, sizeof spelling, "<c%.*s>", (int)strcspn(name + 1, "."), name + 1);
		twin = gb_table_find_string(&names->header_names, spelling);
		/* These two give C++'s complex numbers, not C's. */
		if (twin == GB_NONE || strcmp(name, "<complex.h>") == 0 || strcmp(name, "<tgmath.h>") == 0)
			continue;
		names->headers.items[id].twin = twin;
		names->headers.items[twin].twin = id;
	}
}

static int close_includes(gb_standard_names *names)
{
	for (size_t id = 0; id < names->headers.count; id++) {
		gb_ids *all = &names->headers.items[id].includes;

		for (size_t i = 0; i < all->count; i++) {
			const gb_ids *next = &names->headers.items[all->items[i]].includes;

			for (size_t k = 0; k < next->count; k++)
				GB_TRY(add_once(all, next->items[k], all->count));
		}
	}
	return GB_OK;
}

int gb_standard_names_load(gb_standard_names *out)
{
	reader r = {.out = out};
	int rc;

	*out = (gb_standard_names){0};
	GB_STEP(read_text(&r, gb_asset_standard_names_txt, false, 0));
	pair_twins(out);
	GB_STEP(close_includes(out));
	GB_STEP(read_text(&r, gb_asset_standard_names_txt, true, 0));
	GB_STEP(read_text(&r, gb_asset_system_names_txt, true, GB_STANDARD_EXTENSION | MARK_ALSO));
done:
	GB_RELEASE(&r.leading);
	return rc;
}

void gb_standard_names_release(gb_standard_names *names)
{
	for (size_t i = 0; i < names->headers.count; i++) {
		GB_RELEASE(&names->headers.items[i].includes);
		GB_RELEASE(&names->headers.items[i].best_known);
	}
	for (size_t i = 0; i < names->names.count; i++)
		GB_RELEASE(&names->names.items[i].headers);
	GB_RELEASE(&names->headers);
	GB_RELEASE(&names->names);
	gb_table_release(&names->header_names);
	gb_table_release(&names->spellings);
}

uint32_t gb_standard_name_find(const gb_standard_names *names, const char *mention,
                               bool has_more_arguments)
{
	static const char feature_test[] = "__cpp_lib_";
	uint32_t id;

	if (strncmp(mention, "::", 2) == 0)
		mention += 2;
	if (has_more_arguments && strcmp(mention, "std::move") == 0)
		mention = "std::move,";
	else if (has_more_arguments && strcmp(mention, "std::remove") == 0)
		mention = "std::remove,";
	else if (strncmp(mention, feature_test, sizeof feature_test - 1) == 0)
		mention = feature_test;
	id = gb_table_find_string(&names->spellings, mention);
	if (id != GB_NONE || strncmp(mention, "std::", 5) != 0)
		return id;
	for (size_t size = strlen(mention) - 1; size > 5 && id == GB_NONE; size--)
		if (mention[size] == ':' && mention[size + 1] == ':')
			id = gb_table_find(&names->spellings, mention, size);
	if (id != GB_NONE && (names->names.items[id].flags & GB_STANDARD_NAMESPACE) != 0 &&
	    names->names.items[id].headers.count > 1)
		return GB_NONE;
	return id;
}

int gb_well_known_names(gb_strings *out, const gb_standard_names *names, uint32_t header)
{
	const gb_ids *known = &names->headers.items[header].best_known;

	for (size_t i = 0; i < known->count; i++)
		GB_TRY(GB_PUSH(out, gb_table_key(&names->spellings, known->items[i])));
	return GB_OK;
}
