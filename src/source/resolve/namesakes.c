/*
 * These are never taken, and if nothing else fits, the include is ambiguous:
 *
 *   - a header among tests, fixtures, examples or benchmarks, for an includer that is none of those
 *   - one in arch/arm/ or board/a/, for an includer in arch/x86/ or board/b/
 *   - a host's header outside its include, common and util folders, for a vendored project that
 *     spells no folder, unless it asks for settings such as lwipopts.h
 *   - the config.h of a vendored project or a board, for an includer outside it
 *
 * Among the others these rules decide in turn. For "a.h" in net/src/main.c, the winner:
 *
 *   is not excluded
 *   is in no vendor, test or example folder        lib/util/a.h      before  deps/zip/a.h
 *   is not below include/ in an unspelled folder   lib/core/a.h      before  include/api/a.h
 *   is in an include folder                        core/include/a.h  before  common/a.h
 *   is in a neighbouring src, lib, common or util  common/a.h        before  net/old/a.h
 *   shares more folders with the includer          net/gui/a.h       before  tools/a.h
 *   repeats one of the includer's folders          plugins/net/a.h   before  plugins/cli/a.h
 *   is less deep, outside include folders          gui/a.h           before  gui/old/a.h
 *
 * A header that each application, board or architecture supplies is ambiguous for shared code,
 * whatever its rank: <asm/io.h>, a name that ends in config.h, conf.h, cfg.h or opts.h, or one that
 * several folders of boards/, ports/ and the like hold.
 */
#include "source/resolve/namesakes.h"
#include "source/language.h"
#include "util/path.h"
#include "util/text.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

/* The way from the includer to the folder that would have to be searched for a namesake. */
typedef struct route {
	size_t shared;       /* the length of the folder that they share, with its slash */
	unsigned parent;     /* the kind of that folder */
	unsigned kinds;      /* of all folders from there down, */
	unsigned last;       /* and of the last of them */
	unsigned steps;      /* how many those are */
	bool passes_include; /* to where only a longer spelling is meant to go */
	bool is_sideways;    /* from one folder of `parent` into another that is not common */
	bool mirrors;        /* as tests/net/ does src/net/ */
} route;

/* The fields from `excluded` to `depth` rank it, in the order of importance. */
typedef struct gb_namesake {
	uint32_t file;
	bool excluded;
	bool is_barred; /* no build would give it to this includer */
	bool is_within_project;
	unsigned unlikeliness;
	unsigned openness; /* 2 in an include folder, 1 in a neighbouring src or common */
	size_t closeness;
	bool mirrors;
	size_t depth;
	bool is_template;
	bool is_variant; /* a board's, a platform's or an application's */
	bool is_rival;   /* as good as any other, if each application has its own */
} namesake;

typedef struct gb_known_choice {
	gb_choice choice;
	bool is_valid;
	uint32_t version; /* of the bucket */
	uint64_t folder_digest;
	uint32_t list;
} known_choice;

typedef struct contest {
	gb_namesakes *memory;
	gb_index *index;
	const gb_namesake_query *query;
	gb_choice *result;
	const char *includer;
	size_t project_size;
	size_t tail_size;
	bool is_client; /* the includer is a test or an example */
	bool is_standard;
	bool is_system;
	bool is_architectural; /* as <asm/io.h> */
	bool is_settings;      /* as lwipopts.h */
	bool is_plain_config;  /* config.h, which says nothing of whose it is */
} contest;

static bool seems_client(const char *path)
{
	static const char *const words[] = {"test", "example", "sample", "demo", "bench",
	                                    "fuzz", "mock",    "doc/",   "docs/"};

	for (size_t i = 0; i < GB_COUNT_OF(words); i++)
		if (strcasestr(path, words[i]) != NULL)
			return true;
	return false;
}

static void read_spelling(contest *self)
{
	static const char *const settings[] = {"config.", "conf.", "cfg.", "opts."};
	static const char *const architectural[] = {"asm/", "mach/", "machine/"};
	const char *tail = self->query->tail;

	self->tail_size = strlen(tail);
	self->is_standard = gb_is_standard_header(tail, self->tail_size);
	self->is_system = gb_is_system_header(tail, self->tail_size);
	self->is_plain_config = strncasecmp(tail, "config.", strlen("config.")) == 0;
	for (size_t i = 0; i < GB_COUNT_OF(settings); i++)
		self->is_settings |= strchr(tail, '/') == NULL && strcasestr(tail, settings[i]) != NULL;
	for (size_t i = 0; i < GB_COUNT_OF(architectural); i++)
		self->is_architectural |= gb_starts_with(tail, architectural[i]);
}

static bool has_folder(const char *path, const char *name, size_t size)
{
	for (const char *slash; (slash = strchr(path, '/')) != NULL; path = slash + 1)
		if ((size_t)(slash - path) == size && memcmp(path, name, size) == 0)
			return true;
	return false;
}

/* Lying in the same vendor folder does not make two projects near. */
static route route_to(const char *includer, const char *path, size_t root_size)
{
	route out = {0};

	for (size_t at = 0, folder = 0; at < root_size && path[at] == includer[at]; at++) {
		if (path[at] == '/') {
			const unsigned kind = gb_folder_kind(path + folder, at - folder);

			folder = at + 1;
			out.shared = kind == GB_OF_VENDOR ? out.shared : folder;
			out.parent = kind == GB_OF_VENDOR ? out.parent : kind;
		}
	}
	for (size_t at = out.shared, size; at < root_size; at += size + 1) {
		size = strcspn(path + at, "/");
		out.passes_include |= out.last == GB_OF_INCLUDE;
		out.last = gb_folder_kind(path + at, size);
		out.kinds |= out.last;
		out.mirrors |= out.last == 0 && has_folder(includer + out.shared, path + at, size);
		out.steps++;
	}
	out.passes_include &= out.last != GB_OF_INCLUDE;
	out.is_sideways = out.steps > 0 && (out.kinds & (GB_OF_COMMON | GB_OF_VENDOR)) == 0 &&
	                  gb_first_folder_kind(path + out.shared) != GB_OF_INCLUDE &&
	                  strchr(includer + out.shared, '/') != NULL;
	return out;
}

/* A system header's name is taken for the project's only on good grounds. */
static bool fits(const contest *self, const route *way)
{
	const bool is_foreign = (way->kinds & (GB_OF_VENDOR | GB_OF_TESTS | GB_OF_EXAMPLES)) != 0;

	if (self->query->angled && self->is_system)
		return self->is_architectural && way->last == GB_OF_INCLUDE && !is_foreign;
	return !self->is_standard ||
	       (!is_foreign && !way->passes_include && strchr(self->query->tail, '.') != NULL);
}

static bool is_hosts_private(const contest *self, const route *way)
{
	if (way->shared > self->project_size || self->project_size == 0)
		return false;
	if (self->is_settings)
		return self->is_plain_config;
	return (way->kinds & (GB_OF_VENDOR | GB_OF_INCLUDE)) == 0 && way->last != GB_OF_COMMON &&
	       strchr(self->query->tail, '/') == NULL;
}

static bool is_barred(const contest *self, const route *way)
{
	if ((way->kinds & (GB_OF_TESTS | GB_OF_EXAMPLES)) != 0 &&
	    (!self->is_client || self->is_settings))
		return true;
	if (way->is_sideways &&
	    (way->parent == GB_OF_HARDWARE || (way->parent == GB_OF_EXAMPLES && self->is_settings)))
		return true;
	if (self->is_plain_config && ((way->kinds & (GB_OF_VENDOR | GB_OF_HARDWARE)) != 0 ||
	                              (way->passes_include && self->query->angled)))
		return true;
	return is_hosts_private(self, way);
}

/* A top folder such as drivers/ holds strangers, whose private headers a bare name does not mean.
 */
static size_t closeness_of(const contest *self, const route *way)
{
	const char *rest = self->includer + way->shared;
	const bool is_top = way->shared == strcspn(self->includer, "/") + 1;

	if (is_top && way->is_sideways && strchr(self->query->tail, '/') == NULL &&
	    (gb_first_folder_kind(rest) & (GB_OF_SOURCES | GB_OF_INCLUDE | GB_OF_TESTS)) == 0)
		return 0;
	return way->shared;
}

static namesake judge(const contest *self, const route *way, const char *path)
{
	const bool is_others =
	    way->is_sideways && (way->parent & (GB_OF_EXAMPLES | GB_OF_HARDWARE)) != 0;
	namesake out = {
	    .is_barred = is_barred(self, way),
	    .is_within_project = self->project_size > 0 && way->shared > self->project_size,
	    .unlikeliness =
	        (unsigned)((way->kinds & (GB_OF_VENDOR | GB_OF_TESTS | GB_OF_EXAMPLES)) != 0 ||
	                   is_others) +
	        way->passes_include,
	    .openness = way->last == GB_OF_INCLUDE
	                    ? 2U
	                    : way->steps == 0 || (way->steps == 1 &&
	                                          (way->last & (GB_OF_SOURCES | GB_OF_COMMON)) != 0),
	    .closeness = closeness_of(self, way),
	    .mirrors = way->mirrors,
	    .is_variant = (way->kinds & (GB_OF_HARDWARE | GB_OF_VARIANTS)) != 0 ||
	                  (way->is_sideways && way->parent == GB_OF_VARIANTS),
	    .is_rival =
	        (way->kinds & (GB_OF_VENDOR | GB_OF_TESTS)) == 0 && !way->passes_include && !is_others};

	/* One include folder is as good as another, however deep. */
	for (const char *at = path; *at != '\0' && (way->kinds & GB_OF_INCLUDE) == 0; at++)
		out.depth += *at == '/';
	out.is_within_project &= out.unlikeliness == 0;
	return out;
}

/* Below 0 if `a` is the likelier. */
static int compare_rank(const namesake *a, const namesake *b)
{
	if (a->excluded != b->excluded)
		return GB_COMPARE(a->excluded, b->excluded);
	if (a->is_barred != b->is_barred)
		return GB_COMPARE(a->is_barred, b->is_barred);
	if (a->is_within_project != b->is_within_project)
		return GB_COMPARE(b->is_within_project, a->is_within_project);
	if (a->unlikeliness != b->unlikeliness)
		return GB_COMPARE(a->unlikeliness, b->unlikeliness);
	if (a->openness != b->openness)
		return GB_COMPARE(b->openness, a->openness);
	if (a->closeness != b->closeness)
		return GB_COMPARE(b->closeness, a->closeness);
	if (a->mirrors != b->mirrors)
		return GB_COMPARE(b->mirrors, a->mirrors);
	return GB_COMPARE(a->depth, b->depth);
}

static bool ends_in(const char *path, const char *tail, size_t tail_size, bool any_case)
{
	const size_t size = strlen(path);
	const char *start = path + size - GB_MIN(size, tail_size);

	return size >= tail_size && (start == path || start[-1] == '/') &&
	       (any_case ? strncasecmp : strncmp)(start, tail, tail_size) == 0;
}

/* `template` is what stands for `path`, or GB_NONE. It counts only if the path is not there. */
static int consider(contest *self, const char *path, uint32_t template)
{
	gb_path_target found_at;
	namesake entry;
	route way;

	if (!ends_in(path, self->query->tail, self->tail_size, self->query->any_case))
		return GB_OK;
	way = route_to(self->includer, path, strlen(path) - self->tail_size);
	if (!fits(self, &way))
		return GB_OK;
	GB_TRY(gb_index_locate(&found_at, self->index, path));
	self->result->via_link |= found_at.via_link;
	self->result->via_file_link |= found_at.via_file_link;
	entry = judge(self, &way, path);
	entry.is_template = template != GB_NONE;
	entry.file = entry.is_template ? template : found_at.file;
	if ((found_at.file == GB_NONE) != entry.is_template || entry.file == self->query->includer ||
	    (entry.is_barred && (entry.is_template || (self->is_system && !self->is_architectural))))
		return GB_OK;
	entry.excluded = self->index->paths.items[entry.file].excluded;
	return GB_PUSH(&self->memory->fitting, entry);
}

/* With a link include/proj to src, "proj/a.h" ends the path include/proj/a.h. */
static int consider_through_link(contest *self, const char *link)
{
	const char *tail = self->query->tail;
	gb_buf *path = &self->memory->text;

	for (const char *slash = tail; (slash = strchr(slash, '/')) != NULL; slash++) {
		if (ends_in(link, tail, (size_t)(slash - tail), false)) {
			gb_path_join(path, link, strlen(link), slash);
			GB_TRY(gb_buf_status(path));
			GB_TRY(consider(self, path->data, GB_NONE));
		}
	}
	return GB_OK;
}

/* The length of the folder that the two paths share, with its slash. */
static size_t shared_size(const char *a, const char *b)
{
	size_t size = 0;

	for (size_t at = 0; a[at] == b[at] && a[at] != '\0'; at++)
		size = a[at] == '/' ? at + 1 : size;
	return size;
}

/* Whether a file that is called like a bare spelling has no `openness`, and is not that near. */
static bool is_remote(const contest *self, uint32_t file, size_t nearest)
{
	const gb_table_entry *name = &self->index->names.entries.items[file];
	const char *path = gb_index_name(self->index, file);
	const size_t shared = shared_size(self->includer, path);
	const size_t end = name->size - GB_MIN(name->size, self->tail_size);
	size_t start = end - (end > 0);
	unsigned kind;

	if (shared >= nearest || shared == end || strcmp(path + end, self->query->tail) != 0 ||
	    self->index->paths.items[file].entry.kind != GB_ENTRY_FILE)
		return false;
	while (start > 0 && path[start - 1] != '/')
		start--;
	kind = gb_folder_kind(path + start, end - 1 - start);
	return kind != GB_OF_INCLUDE &&
	       (start > shared || (kind & (GB_OF_SOURCES | GB_OF_COMMON)) == 0);
}

/* Remote files are listed as the unlikeliest, without being judged. With `nearest` 0 none is. */
static int gather(contest *self, size_t nearest)
{
	const gb_index *index = self->index;
	const gb_ids *files = gb_index_namesakes(index, self->query->key, self->query->tail);
	const gb_ids *templates = &index->buckets.items[self->query->key].templates;
	gb_buf *product = &self->memory->text;

	self->memory->fitting.count = 0;
	for (size_t i = 0; i < files->count; i++) {
		const uint32_t file = files->items[i];

		GB_TRY(nearest > 0 && is_remote(self, file, nearest)
		           ? GB_PUSH(&self->memory->fitting,
		                     (namesake){.file = file,
		                                .excluded = index->paths.items[file].excluded,
		                                .is_barred = true,
		                                .unlikeliness = UINT_MAX})
		           : consider(self, gb_index_name(index, file), GB_NONE));
	}
	for (size_t i = 0; i < templates->count; i++) {
		gb_is_template_path(product, gb_index_name(index, templates->items[i]));
		GB_TRY(gb_buf_status(product));
		GB_TRY(consider(self, product->data, templates->items[i]));
	}
	for (size_t i = 0; i < index->folder_links.count; i++)
		GB_TRY(consider_through_link(self, gb_index_name(index, index->folder_links.items[i])));
	return GB_OK;
}

/* Of equals a template comes first, and then a variant, so that the bucket's order cannot matter.
 */
static const namesake *find_best(const gb_namesakes *memory)
{
	const namesake *best = &memory->fitting.items[0];

	for (size_t i = 1; i < memory->fitting.count; i++) {
		const namesake *other = &memory->fitting.items[i];
		const int order = compare_rank(other, best);

		if (order < 0 || (order == 0 && other->is_template * 2 + other->is_variant >
		                                    best->is_template * 2 + best->is_variant))
			best = other;
	}
	return best;
}

/* Whether each application or board has its own, and `best` is no more the includer's than another.
 */
static bool is_supplied_by_each(const contest *self, const namesake *best)
{
	size_t variants = best->is_variant;
	bool is_contested = false;

	for (size_t i = 0; i < self->memory->fitting.count; i++) {
		const namesake *other = &self->memory->fitting.items[i];

		if (other->file == best->file || other->excluded || other->is_template ||
		    (!other->is_rival && other->unlikeliness > best->unlikeliness))
			continue;
		variants += other->is_variant;
		is_contested |= best->is_variant
		                    ? other->closeness >= best->closeness
		                    : other->closeness >= best->closeness && best->openness != 1;
	}
	return is_contested && (self->is_settings || self->is_architectural || variants > 1);
}

/* Whether every file further away is worse than `best` or more open, and cannot contest it. */
static bool stands_alone(const contest *self, const namesake *best)
{
	for (size_t i = 0; i < self->memory->fitting.count; i++)
		if (self->memory->fitting.items[i].file != best->file &&
		    self->memory->fitting.items[i].closeness >= best->closeness)
			return false;
	return best->unlikeliness == 0 && self->project_size == 0 && best->closeness <= UINT16_MAX;
}

/* Most often one file is nearer than all others, and then the remote ones can only be its rivals.
 */
static int gather_as_needed(contest *self)
{
	const gb_ids *files = gb_index_namesakes(self->index, self->query->key, self->query->tail);
	const bool is_plain = !self->is_standard && !self->is_system && self->project_size == 0 &&
	                      strchr(self->query->tail, '/') == NULL && !self->memory->judges_all;
	const namesake *best;
	size_t nearest = 0;

	for (size_t i = 0; is_plain && i < files->count; i++) {
		const size_t shared =
		    shared_size(self->includer, gb_index_name(self->index, files->items[i]));

		nearest = GB_MAX(nearest, shared);
	}
	GB_TRY(gather(self, nearest));
	if (nearest == 0 || self->memory->fitting.count == 0)
		return GB_OK;
	best = find_best(self->memory);
	if (best->closeness == nearest && !best->excluded && !best->is_barred &&
	    stands_alone(self, best))
		return GB_OK;
	return gather(self, 0);
}

static int decide(contest *self, gb_ids *candidates)
{
	const namesake *best = find_best(self->memory);
	gb_choice *out = self->result;
	bool has_others = false;
	bool is_tied = false;

	for (size_t i = 0; i < self->memory->fitting.count; i++) {
		const namesake *other = &self->memory->fitting.items[i];
		const bool is_equal = compare_rank(other, best) == 0;

		if (other->is_template != best->is_template || other->excluded != best->excluded ||
		    (other->is_template && !is_equal))
			continue;
		has_others |= other->file != best->file;
		is_tied |= other->file != best->file && is_equal;
		GB_TRY(GB_PUSH(candidates, other->file));
	}
	out->is_within_project = best->is_within_project;
	out->generated = best->is_template;
	if (best->is_template || (best->excluded && (is_tied || best->is_barred)))
		return GB_OK;
	out->ambiguous =
	    !best->excluded && (is_tied || best->is_barred || is_supplied_by_each(self, best));
	out->guessed = !best->excluded && !out->ambiguous && has_others;
	out->file = out->ambiguous ? GB_NONE : best->file;
	if (out->guessed && best->closeness > 0 && stands_alone(self, best))
		out->scope = (uint16_t)(best->closeness - 1);
	return GB_OK;
}

/* An includer that may itself be among the namesakes cannot share its folder's answer. */
static int find_known(known_choice **out, contest *self)
{
	const gb_namesake_query *query = self->query;
	const char *name = gb_path_basename(self->includer);
	const bool is_namesake = strcasecmp(name, gb_path_basename(query->tail)) == 0 ||
	                         self->index->paths.items[query->includer].is_template;
	gb_namesakes *memory = self->memory;
	uint32_t id;

	gb_buf_truncate(&memory->text, 0);
	gb_buf_putc(&memory->text,
	            (char)('0' + query->angled + query->any_case * 2 + self->is_client * 4));
	gb_buf_add(&memory->text, self->includer,
	           is_namesake ? strlen(self->includer) : (size_t)(name - self->includer));
	gb_buf_putc(&memory->text, '\0');
	gb_buf_puts(&memory->text, query->tail);
	GB_TRY(gb_buf_status(&memory->text));
	GB_TRY(gb_table_add(&id, &memory->questions, memory->text.data, memory->text.size));
	if (id >= memory->answers.count)
		GB_TRY(GB_RESIZE(&memory->answers, (size_t)id + 1));
	*out = &memory->answers.items[id];
	return GB_OK;
}

static bool is_doubtful(const gb_choice *choice)
{
	return choice->ambiguous || choice->guessed || choice->generated;
}

static int recall(gb_ids *candidates, const gb_namesakes *self, const known_choice *known)
{
	const gb_table_entry *list = &self->lists.entries.items[known->list];

	GB_TRY(GB_RESIZE(candidates, list->size / sizeof(uint32_t)));
	memcpy(candidates->items, list->key, list->size);
	return GB_OK;
}

int gb_namesakes_choose(gb_choice *out, gb_ids *candidates, gb_namesakes *self, gb_index *index,
                        const gb_namesake_query *query)
{
	const uint32_t version = index->buckets.items[query->key].version;
	contest state = {.memory = self,
	                 .index = index,
	                 .query = query,
	                 .result = out,
	                 .includer = gb_index_name(index, query->includer)};
	known_choice *known;

	candidates->count = 0;
	if (self->last_includer != state.includer)
		self->last_is_client = seems_client(state.includer);
	self->last_includer = state.includer;
	state.is_client = self->last_is_client;
	GB_TRY(find_known(&known, &state));
	if (known->is_valid && known->version == version &&
	    known->folder_digest == index->folder_digest) {
		*out = known->choice;
		return is_doubtful(out) ? recall(candidates, self, known) : GB_OK;
	}
	*out = (gb_choice){.file = GB_NONE};
	state.project_size = gb_vendored_project_size(state.includer);
	read_spelling(&state);
	GB_TRY(gather_as_needed(&state));
	if (self->fitting.count > 0)
		GB_TRY(decide(&state, candidates));
	if (is_doubtful(out))
		GB_TRY(gb_table_add(&known->list, &self->lists, candidates->items,
		                    candidates->count * sizeof(uint32_t)));
	*known = (known_choice){*out, !out->via_link, version, index->folder_digest, known->list};
	return GB_OK;
}

/* It may if it is open to an includer, as judge() has it. */
bool gb_namesake_may_win(const char *path, const gb_table *above)
{
	const size_t size = gb_path_directory_size(path);
	size_t start = size;
	unsigned kind;

	while (start > 0 && path[start - 1] != '/')
		start--;
	kind = gb_folder_kind(path + start, size - start);
	return kind == GB_OF_INCLUDE || gb_table_find(above, path, size) != GB_NONE ||
	       ((kind & (GB_OF_SOURCES | GB_OF_COMMON)) != 0 &&
	        gb_table_find(above, path, start > 0 ? start - 1 : 0) != GB_NONE);
}

void gb_namesakes_release(gb_namesakes *self)
{
	gb_table_release(&self->questions);
	gb_table_release(&self->lists);
	GB_RELEASE(&self->answers);
	GB_RELEASE(&self->fitting);
	gb_buf_release(&self->text);
}
