/*
 * A page is compared with the one of the same name. But SHORT_NAMES numbers the pages anew, a
 * second config.h renames the page of the first, and a site may move. So a numbered page, and one
 * that a side lacks, is loose: it is paired by its title, and among namesakes with the one most
 * like it.
 *
 * Old numbers stay if a deploy deletes nothing. Such a leftover does not differ, but may be what a
 * new page is compared with. For the same reason, a numbered page is only removed once no page has
 * its title.
 */
#include "commands/review/pages.h"

#include "doxygen/page_text.h"
#include "git/pack_order.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>
#include <xxhash.h>

enum {
	BATCH = 4,
	SKETCH_SIZE = 32,
	MOST_NAMESAKES = 500 /* that a page is measured against */
};

/* One side of a file. */
typedef struct loose_page {
	const gb_review_file *file;
	size_t side;
	const char *title;
	const char *problem;
	uint16_t sketch[SKETCH_SIZE]; /* sums of its lines' hashes: few differ if few lines do */
	bool is_paired;
} loose_page;

/* The two sides of a page; either file may be NULL. */
typedef struct page_pair {
	uint64_t rank; /* in which it is read quickest */
	const gb_review_file *files[2];
	bool is_judged;
	gb_reviewed_page result;
} page_pair;

typedef struct workspace {
	gb_buf bytes[2];
	gb_page_text texts[2];
} workspace;

typedef struct reviewer {
	gb_page_review *review;
	gb_review_files files;
	const gb_pathspec *paths;
	GB_ARRAY(loose_page) loose;
	GB_ARRAY(page_pair) pairs;
	gb_buf path;
	workspace workspaces[GB_MAX_JOBS];
} reviewer;

static int open_page(reviewer *self, const gb_review_file *file, size_t side, unsigned worker)
{
	workspace *space = &self->workspaces[worker];
	gb_error unreadable;
	const int rc =
	    gb_review_file_read(&space->bytes[side], &self->files, side, file, worker, &unreadable);

	GB_TRY(rc == GB_ENOMEM ? rc : GB_OK);
	GB_TRY(gb_page_text_open(&space->texts[side], gb_buf_text(&space->bytes[side]),
	                         space->bytes[side].size));
	if (rc < 0)
		space->texts[side].problem = rc == GB_ELIMIT ? "a file past the limit of 64 MiB"
		                                             : "a file that is missing or cannot be read";
	return GB_OK;
}

static int keep_title(const char **out, gb_arena *strings, const gb_page_text *page)
{
	gb_page_text title = {.body = page->title};
	int rc = gb_page_text_parse(&title, false);

	if (rc >= 0)
		rc = GB_ALLOCATED(*out = gb_arena_copy(strings, gb_buf_text(&title.lines),
		                                       strcspn(gb_buf_text(&title.lines), "\n")));
	gb_buf_release(&title.lines);
	return rc;
}

static int describe_loose(void *context, size_t index, unsigned worker, gb_error *err)
{
	reviewer *self = context;
	loose_page *page = &self->loose.items[index];
	gb_page_text *text = &self->workspaces[worker].texts[page->side];

	(void)err;
	GB_TRY(open_page(self, page->file, page->side, worker));
	page->problem = text->problem;
	return keep_title(&page->title, &self->review->strings[worker], text);
}

/* Only namesakes need it, so it is made on demand. */
static int sketch_loose(reviewer *self, loose_page *page, unsigned worker)
{
	gb_page_text *text = &self->workspaces[worker].texts[page->side];

	GB_TRY(open_page(self, page->file, page->side, worker));
	GB_TRY(gb_page_text_simplify(text));
	GB_TRY(gb_page_text_parse(text, true));
	for (const char *at = gb_buf_text(&text->lines); *at != '\0'; at++) {
		const size_t size = strcspn(at, "\n");
		const uint64_t hash = XXH3_64bits(at, size);

		page->sketch[hash % SKETCH_SIZE] += (uint16_t)(hash >> 32);
		at += size;
	}
	return GB_OK;
}

static bool is_namesake(const reviewer *self, size_t a, size_t b)
{
	return a < self->loose.count && b < self->loose.count &&
	       strcmp(self->loose.items[a].title, self->loose.items[b].title) == 0;
}

static int sketch_if_ambiguous(void *context, size_t index, unsigned worker, gb_error *err)
{
	reviewer *self = context;
	const bool is_one_of_three = is_namesake(self, index - 2, index) ||
	                             is_namesake(self, index - 1, index + 1) ||
	                             is_namesake(self, index, index + 2);

	(void)err;
	return is_one_of_three ? sketch_loose(self, &self->loose.items[index], worker) : GB_OK;
}

static bool are_readable(const gb_page_text texts[2])
{
	return texts[0].problem == NULL && texts[1].problem == NULL;
}

static int compare_bodies(gb_excerpt *out, gb_arena *strings, gb_page_text texts[2])
{
	const bool any_version = strcmp(texts[0].doxygen, texts[1].doxygen) != 0;

	*out = (gb_excerpt){0};
	if (strcmp(gb_buf_text(&texts[0].body), gb_buf_text(&texts[1].body)) == 0)
		return GB_OK;
	for (size_t side = 0; side < 2; side++)
		GB_TRY(gb_page_text_parse(&texts[side], any_version));
	GB_TRY(
	    gb_excerpt_make(out, strings, (const gb_buf *const[]){&texts[0].lines, &texts[1].lines}));
	/* Versions of Doxygen sort members differently. */
	out->only_moved &= !any_version;
	return GB_OK;
}

/* The parts that differ show most changes. Only the whole pages show that nothing moved. */
static int compare_texts(gb_excerpt *out, gb_arena *strings, gb_page_text texts[2])
{
	int same;

	GB_TRY(same = gb_page_text_simplify_differences(texts));
	if (same)
		return GB_OK;
	GB_TRY(compare_bodies(out, strings, texts));
	if (out->counts[0] + out->counts[1] > 0 && are_readable(texts))
		return GB_OK;
	for (size_t side = 0; side < 2; side++) {
		texts[side].problem = NULL;
		GB_TRY(gb_page_text_simplify(&texts[side]));
	}
	return compare_bodies(out, strings, texts);
}

static int judge_pair(void *context, size_t index, unsigned worker, gb_error *err)
{
	reviewer *self = context;
	page_pair *pair = &self->pairs.items[index];
	gb_page_text *texts = self->workspaces[worker].texts;
	gb_arena *strings = &self->review->strings[worker];
	gb_reviewed_page *result = &pair->result;

	(void)err;
	if (worker == 0)
		gb_progress(self->files.runtime, "Comparing pages", index, self->pairs.count);
	if (pair->is_judged)
		return GB_OK;
	for (size_t side = 0; side < 2; side++)
		GB_TRY(open_page(self, pair->files[side], side, worker));
	if (are_readable(texts))
		GB_TRY(compare_texts(&result->excerpt, strings, texts));
	if (!are_readable(texts))
		*result = (gb_reviewed_page){.status = GB_REVIEW_UNKNOWN,
		                             .problem = texts[texts[1].problem != NULL].problem};
	else if (result->excerpt.only_moved ||
	         result->excerpt.counts[0] + result->excerpt.counts[1] > 0)
		result->status = GB_REVIEW_CHANGED;
	else
		return GB_OK;
	return keep_title(&result->title, strings, &texts[texts[1].title.size > 0]);
}

/* They say nothing about the project, and come, go and change with Doxygen's version. */
static bool is_doxygens_own(const char *name)
{
	const char *base = gb_path_basename(name);

	return gb_starts_with(base, "graph_legend.") || gb_starts_with(base, "doxygen_crawl.");
}

/* Returns 1 if the paths pick the file on either side. */
static int is_picked(reviewer *self, const gb_review_file *file)
{
	if (file == NULL || self->paths == NULL || gb_pathspec_is_empty(self->paths))
		return file != NULL;
	for (size_t side = 0; side < 2; side++) {
		GB_TRY(gb_review_file_path(&self->path, &self->files, side, file->name));
		if (gb_patterns_match(&self->paths->exclude, self->path.data))
			return 0;
		if (gb_pathspec_matches(self->paths, self->path.data))
			return 1;
	}
	return 0;
}

static int add_pair(reviewer *self, page_pair pair)
{
	int picked;

	GB_TRY(picked = is_picked(self, pair.files[pair.files[1] != NULL]));
	return picked ? GB_PUSH(&self->pairs, pair) : GB_OK;
}

static int sort_file(reviewer *self, const gb_review_file *file)
{
	const bool has[] = {file->entries[0].kind == GB_ENTRY_FILE,
	                    file->entries[1].kind == GB_ENTRY_FILE};
	const bool is_numbered = gb_is_numbered_page(file->name);
	int picked;

	GB_TRY(picked = is_picked(self, file));
	self->review->files[file->part] += picked && file->differs;
	if (file->part != GB_PART_PAGE || (!file->differs && !is_numbered))
		return GB_OK;
	if (is_doxygens_own(file->name))
		return add_pair(self, (page_pair){.files = {file, file}, .is_judged = true});
	if (has[0] && has[1] && !is_numbered)
		return add_pair(self, (page_pair){.files = {file, file}});
	for (size_t side = 0; side < (file->differs ? 2U : 1U); side++)
		if (has[side])
			GB_TRY(GB_PUSH(&self->loose, (loose_page){.file = file, .side = side}));
	return GB_OK;
}

/* By title; the old side first. */
static int compare_loose(const void *left, const void *right)
{
	const loose_page *a = left;
	const loose_page *b = right;
	const int order = strcmp(a->title, b->title);

	if (order != 0)
		return order;
	return a->side != b->side ? GB_COMPARE(a->side, b->side) : strcmp(a->file->name, b->file->name);
}

static size_t shared_sums(const loose_page *a, const loose_page *b)
{
	size_t count = 0;

	for (size_t i = 0; i < SKETCH_SIZE; i++)
		count += a->sketch[i] == b->sketch[i];
	return count;
}

/* The likeliest earlier form of `page` among the `count` old pages with its title; or NULL. */
static loose_page *find_partner(const loose_page *page, loose_page *old, size_t count,
                                bool same_text)
{
	const bool has_own_title = page->title[0] != '\0' && !gb_is_index_page(page->file->name);
	loose_page *best = NULL;
	size_t best_score = 0;

	for (size_t i = 0, tried = 0; i < count && tried < MOST_NAMESAKES; i++) {
		const bool same_site = old[i].file->site == page->file->site;
		size_t score;

		if (old[i].is_paired || old[i].problem != NULL || (!old[i].file->differs && !same_site))
			continue;
		if (!has_own_title &&
		    strcmp(gb_path_basename(old[i].file->name), gb_path_basename(page->file->name)) != 0)
			continue;
		tried++;
		score = shared_sums(page, &old[i]);
		if (same_text && score < SKETCH_SIZE)
			continue;
		score = 1 + 8 * score + 4 * (size_t)same_site + 2 * (size_t)(old[i].file == page->file) +
		        old[i].file->differs;
		if (score > best_score) {
			best = &old[i];
			best_score = score;
		}
	}
	return best;
}

static int add_unpaired(reviewer *self, const loose_page *page, gb_review_status status)
{
	page_pair pair = {.is_judged = true,
	                  .result = {.status = page->problem != NULL ? GB_REVIEW_UNKNOWN : status,
	                             .title = page->title,
	                             .problem = page->problem}};

	pair.files[page->side] = page->file;
	return add_pair(self, pair);
}

static int pair_namesakes(reviewer *self, loose_page *pages, size_t count)
{
	size_t old_count = 0;
	bool stays = false;

	while (old_count < count && pages[old_count].side == 0)
		old_count++;
	for (size_t pass = 0; pass < 2; pass++) {
		for (size_t i = old_count; i < count; i++) {
			loose_page *partner = pages[i].is_paired || pages[i].problem != NULL
			                          ? NULL
			                          : find_partner(&pages[i], pages, old_count, pass == 0);

			if (partner == NULL)
				continue;
			partner->is_paired = pages[i].is_paired = true;
			GB_TRY(add_pair(self, (page_pair){.files = {partner->file, pages[i].file}}));
		}
	}
	for (size_t i = 0; i < count; i++)
		stays |=
		    gb_is_numbered_page(pages[i].file->name) && (i >= old_count || !pages[i].file->differs);
	for (size_t i = 0; i < count; i++) {
		const bool is_deleted = pages[i].file->entries[1].kind != GB_ENTRY_FILE;

		if (pages[i].is_paired || !pages[i].file->differs)
			continue;
		if (i >= old_count)
			GB_TRY(add_unpaired(self, &pages[i], GB_REVIEW_ADDED));
		else if (!stays || is_deleted)
			GB_TRY(add_unpaired(self, &pages[i], stays ? GB_REVIEW_NOISE : GB_REVIEW_REMOVED));
	}
	return GB_OK;
}

/* Of a file that cannot be read on one side, the other side is neither added nor removed. */
static int pair_unreadable(reviewer *self)
{
	for (size_t i = 0; i + 1 < self->loose.count; i++) {
		loose_page *pages = &self->loose.items[i];

		if (pages[0].file != pages[1].file ||
		    (pages[0].problem == NULL && pages[1].problem == NULL))
			continue;
		pages[0].is_paired = pages[1].is_paired = true;
		GB_TRY(add_pair(self, (page_pair){.files = {pages->file, pages->file}}));
	}
	return GB_OK;
}

static int pair_loose(reviewer *self, gb_error *err)
{
	const unsigned jobs = self->files.runtime->jobs;
	bool any_differs = false;

	for (size_t i = 0; i < self->loose.count; i++)
		any_differs |= self->loose.items[i].file->differs;
	if (!any_differs)
		return GB_OK;
	GB_TRY(gb_parallel_for(self->loose.count, BATCH, jobs, describe_loose, self, err));
	GB_TRY(pair_unreadable(self));
	GB_SORT(&self->loose, compare_loose);
	GB_TRY(gb_parallel_for(self->loose.count, BATCH, jobs, sketch_if_ambiguous, self, err));
	for (size_t first = 0, end = 0; first < self->loose.count; first = end) {
		while (is_namesake(self, first, end))
			end++;
		GB_TRY(pair_namesakes(self, self->loose.items + first, end - first));
	}
	return GB_OK;
}

static int compare_ranks(const void *left, const void *right)
{
	const page_pair *a = left;
	const page_pair *b = right;

	return GB_COMPARE(a->rank, b->rank);
}

static void put_in_pack_order(reviewer *self)
{
	for (size_t i = 0; self->files.repo != NULL && i < self->pairs.count; i++) {
		page_pair *pair = &self->pairs.items[i];

		if (pair->files[1] != NULL)
			pair->rank = gb_object_rank(self->files.repo, &pair->files[1]->entries[1].id);
	}
	GB_SORT(&self->pairs, compare_ranks);
}

static int keep_result(reviewer *self, const page_pair *pair)
{
	gb_reviewed_page page = pair->result;

	self->review->totals[page.status]++;
	if (page.status == GB_REVIEW_NOISE)
		return GB_OK;
	for (size_t side = 0; side < 2; side++) {
		if (pair->files[side] == NULL)
			continue;
		GB_TRY(gb_review_file_path(&self->path, &self->files, side, pair->files[side]->name));
		GB_TRY(GB_ALLOCATED(page.path = gb_arena_strdup(self->review->strings, self->path.data)));
		if (side == 0)
			page.old_path = page.path;
	}
	return GB_PUSH(&self->review->pages, page);
}

static int compare_pages(const void *left, const void *right)
{
	const gb_reviewed_page *a = left;
	const gb_reviewed_page *b = right;
	const int order = strcmp(a->path, b->path);

	return order != 0 ? order : GB_COMPARE(a->status, b->status);
}

int gb_page_review_run(gb_page_review *out, gb_repo *repo, const gb_runtime *runtime,
                       const gb_review_input inputs[2], const gb_pathspec *paths, gb_error *err)
{
	reviewer self = {.review = out,
	                 .files = {.repo = repo, .runtime = runtime, .inputs = {inputs[0], inputs[1]}},
	                 .paths = paths};
	int rc;

	GB_STEP(gb_review_files_list(&self.files, err));
	for (size_t i = 0; i < self.files.list.count; i++)
		GB_STEP(sort_file(&self, &self.files.list.items[i]));
	GB_STEP(pair_loose(&self, err));
	put_in_pack_order(&self);
	GB_STEP(gb_parallel_for(self.pairs.count, BATCH, runtime->jobs, judge_pair, &self, err));
	for (size_t i = 0; i < self.pairs.count; i++)
		GB_STEP(keep_result(&self, &self.pairs.items[i]));
	GB_SORT(&out->pages, compare_pages);
done:
	for (size_t i = 0; i < 2 * (size_t)GB_MAX_JOBS; i++) {
		gb_buf_release(&self.workspaces[i / 2].bytes[i % 2]);
		gb_page_text_release(&self.workspaces[i / 2].texts[i % 2]);
	}
	gb_review_files_release(&self.files);
	GB_RELEASE(&self.loose);
	GB_RELEASE(&self.pairs);
	gb_buf_release(&self.path);
	return rc;
}

void gb_page_review_release(gb_page_review *review)
{
	GB_RELEASE(&review->pages);
	for (size_t i = 0; i < GB_MAX_JOBS; i++)
		gb_arena_release(&review->strings[i]);
}

size_t gb_page_review_count(const gb_page_review *review)
{
	size_t count = 0;

	for (gb_review_status status = 0; status < GB_REVIEW_STATUSES; status++)
		count += review->totals[status];
	return count;
}
