#include "git/commit.h"

#include "git/internal.h"
#include "util/text.h"

enum {
	PARENT_LINE_SIZE = sizeof "parent " + GB_OID_HEX_SIZE
};

static void skip(gb_raw_text *text, size_t count)
{
	text->bytes += count;
	text->size -= count;
}

static bool read_prefix(gb_raw_text *text, const char *prefix)
{
	const size_t size = strlen(prefix);

	if (text->size < size || memcmp(text->bytes, prefix, size) != 0)
		return false;
	skip(text, size);
	return true;
}

/* Gives what stands before `separator`, or all, and drops the separator. */
static gb_raw_text read_until(gb_raw_text *text, char separator)
{
	const char *found = text->size > 0 ? memchr(text->bytes, separator, text->size) : NULL;
	const gb_raw_text before = {text->bytes,
	                            found != NULL ? (size_t)(found - text->bytes) : text->size};

	skip(text, before.size + (found != NULL));
	return before;
}

static int64_t read_number(gb_raw_text *text)
{
	int64_t number = 0;

	for (; text->size > 0 && *text->bytes >= '0' && *text->bytes <= '9'; skip(text, 1))
		if (number < INT64_MAX / 100)
			number = number * 10 + (*text->bytes - '0');
	return number;
}

static void skip_spaces(gb_raw_text *text)
{
	while (read_prefix(text, " "))
		continue;
}

static gb_raw_person parse_person(gb_raw_text line)
{
	gb_raw_person person = {.name = read_until(&line, '<')};
	int64_t zone;
	int sign;

	while (person.name.size > 0 && person.name.bytes[person.name.size - 1] == ' ')
		person.name.size--;
	person.email = read_until(&line, '>');
	while (line.size > 0 && memchr(line.bytes, '>', line.size) != NULL)
		read_until(&line, '>');
	skip_spaces(&line);
	person.date.seconds = read_number(&line);
	skip_spaces(&line);
	sign = read_prefix(&line, "-") ? -1 : read_prefix(&line, "+") ? 1 : 0;
	zone = read_number(&line);
	if (zone <= 9999)
		person.date.offset_minutes = sign * (int32_t)(zone / 100 * 60 + zone % 100);
	return person;
}

static bool read_id_line(gb_oid *out, gb_raw_text *text)
{
	if (text->size <= GB_OID_HEX_SIZE || !gb_oid_parse(out, text->bytes))
		return false;
	skip(text, GB_OID_HEX_SIZE);
	return read_prefix(text, "\n");
}

bool gb_raw_commit_parse(gb_raw_commit *out, const char *bytes, size_t size)
{
	gb_raw_text rest = {bytes, size};
	gb_raw_text line;
	gb_oid parent;

	*out = (gb_raw_commit){0};
	if (!read_prefix(&rest, "tree ") || !read_id_line(&out->tree, &rest))
		return false;
	out->parent_lines = rest.bytes;
	for (; read_prefix(&rest, "parent "); out->parent_count++)
		if (!read_id_line(&parent, &rest))
			return false;
	while ((line = read_until(&rest, '\n')).size > 0) {
		if (out->author.name.bytes == NULL && read_prefix(&line, "author "))
			out->author = parse_person(line);
		else if (out->committer.name.bytes == NULL && read_prefix(&line, "committer "))
			out->committer = parse_person(line);
		else if (read_prefix(&line, "encoding "))
			out->encoding = line;
	}
	out->message = rest;
	return true;
}

gb_oid gb_raw_commit_parent(const gb_raw_commit *commit, uint32_t number)
{
	gb_oid id = {{0}};

	gb_oid_parse(&id, commit->parent_lines + (size_t)number * PARENT_LINE_SIZE + strlen("parent "));
	return id;
}

static int intern(gb_commit **out, gb_repo *repo, const gb_oid *id)
{
	uint32_t index = gb_table_find(&repo->commit_ids, id, sizeof *id);

	if (index != GB_NONE) {
		*out = repo->commits.items[index];
		return GB_OK;
	}
	GB_TRY(GB_ALLOCATED(*out = gb_arena_alloc(&repo->arena, 1, sizeof **out)));
	GB_TRY(GB_RESERVE(&repo->commits, repo->commits.count + 1));
	GB_TRY(gb_table_add(&index, &repo->commit_ids, id, sizeof *id));
	**out = (gb_commit){.id = *id, .repo = repo, .index = index};
	return GB_PUSH(&repo->commits, *out);
}

static int read_raw(gb_raw_commit *raw, gb_object *object, const gb_commit *commit, gb_repo *repo,
                    gb_error *err)
{
	GB_TRY(
	    gb_object_read(object, gb_repo_reader(repo, 0), &commit->id, GB_OBJECT_COMMIT, NULL, err));
	if (!gb_raw_commit_parse(raw, object->data, object->size))
		return GB_FAIL(err, GB_EGIT, "commit %s is corrupt; run git fsck",
		               gb_oid_hex(&commit->id).text);
	return GB_OK;
}

/* `parents` is NULL unless they are parsed already. */
static int fill(gb_commit *commit, gb_repo *repo, const gb_raw_commit *raw, const gb_oid *parents)
{
	const gb_graft *graft = gb_rewrites_graft(&repo->rewrites, &commit->id);

	commit->tree = raw->tree;
	commit->time = raw->committer.date.seconds;
	/* git also lists a true root as shallow when the depth ends exactly there. */
	commit->boundary = graft != NULL && graft->shallow && raw->parent_count > 0;
	commit->parent_count = graft != NULL ? graft->parent_count : raw->parent_count;
	commit->parents = gb_arena_alloc(&repo->arena, commit->parent_count, sizeof *commit->parents);
	GB_TRY(GB_ALLOCATED(commit->parents));
	if (graft != NULL)
		parents = graft->parents;
	for (uint32_t i = 0; i < commit->parent_count; i++) {
		const gb_oid id = parents != NULL ? parents[i] : gb_raw_commit_parent(raw, i);

		GB_TRY(intern(&commit->parents[i], repo, &id));
	}
	commit->loaded = true;
	return GB_OK;
}

int gb_commit_load(gb_commit *commit, gb_repo *repo, gb_error *err)
{
	gb_object object = {0};
	gb_raw_commit raw;
	uint32_t number;
	int rc;

	if (commit->loaded)
		return GB_OK;
	number = gb_table_find(&repo->commits_ahead.ids, &commit->id, sizeof commit->id);
	if (number != GB_NONE) {
		const gb_commit_ahead *ahead = &repo->commits_ahead.commits.items[number];

		raw = (gb_raw_commit){.tree = ahead->tree,
		                      .parent_count = ahead->parent_count,
		                      .committer.date.seconds = ahead->time};
		return fill(commit, repo, &raw, ahead->parents);
	}
	rc = read_raw(&raw, &object, commit, repo, err);
	if (rc == GB_OK)
		rc = fill(commit, repo, &raw, NULL);
	gb_object_release(&object);
	return rc;
}

int gb_commit_lookup(gb_commit **out, gb_repo *repo, const gb_oid *id, gb_error *err)
{
	GB_TRY(intern(out, repo, id));
	return gb_commit_load(*out, repo, err);
}

int gb_commit_parent(gb_commit **out, gb_commit *commit, uint32_t number, gb_repo *repo,
                     gb_error *err)
{
	GB_TRY(gb_commit_load(commit, repo, err));
	*out = number < commit->parent_count ? commit->parents[number] : NULL;
	return *out != NULL ? gb_commit_load(*out, repo, err) : GB_OK;
}

int gb_commit_go_back(gb_commit **commit, int64_t time, gb_error *err)
{
	while ((*commit)->time > time && (*commit)->parent_count > 0) {
		*commit = (*commit)->parents[0];
		GB_TRY(gb_commit_load(*commit, (*commit)->repo, err));
	}
	return GB_OK;
}

uint32_t gb_commit_count(const gb_repo *repo)
{
	return (uint32_t)repo->commits.count;
}

static int decode(const char **out, gb_repo *repo, gb_raw_text text, const char *encoding)
{
	gb_buf utf8 = {0};

	if (*encoding == '\0' || !gb_utf8_convert(&utf8, text.bytes, text.size, encoding))
		gb_utf8_repair(&utf8, text.bytes, text.size);
	*out = gb_arena_take(&repo->arena, &utf8);
	return GB_ALLOCATED(*out);
}

static int describe_person(gb_person *out, gb_repo *repo, const gb_raw_person *raw,
                           const char *encoding)
{
	GB_TRY(decode(&out->name, repo, raw->name, encoding));
	GB_TRY(decode(&out->email, repo, raw->email, encoding));
	out->date = raw->date;
	return gb_mailmap_resolve(&out->name, &out->email, repo->mailmap);
}

/* The first paragraph on one line, as `git log --format=%s` gives it. */
static int find_subject(const char **out, gb_repo *repo, const char *message)
{
	gb_buf subject = {0};

	while (*message != '\0') {
		const size_t line_size = strcspn(message, "\n");
		size_t size = line_size;

		while (size > 0 && strchr(" \t\r", message[size - 1]) != NULL)
			size--;
		if (size == 0 && subject.size > 0)
			break;
		if (subject.size > 0)
			gb_buf_putc(&subject, ' ');
		gb_buf_add(&subject, message, size);
		message += line_size + (message[line_size] != '\0');
	}
	*out = gb_arena_take(&repo->arena, &subject);
	return GB_ALLOCATED(*out);
}

int gb_commit_describe(gb_commit *commit, gb_repo *repo, gb_error *err)
{
	gb_commit_details *details;
	gb_object object = {0};
	const char *encoding;
	gb_raw_commit raw;
	int rc;

	if (commit->details != NULL)
		return GB_OK;
	repo = commit->repo;
	if (repo->mailmap == NULL)
		GB_TRY(gb_mailmap_load(&repo->mailmap, repo, err));
	GB_TRY(GB_ALLOCATED(details = gb_arena_alloc(&repo->arena, 1, sizeof *details)));
	GB_STEP(read_raw(&raw, &object, commit, repo, err));
	if (!commit->loaded)
		GB_STEP(fill(commit, repo, &raw, NULL));
	GB_STEP(decode(&encoding, repo, raw.encoding, ""));
	GB_STEP(describe_person(&details->author, repo, &raw.author, encoding));
	GB_STEP(describe_person(&details->committer, repo, &raw.committer, encoding));
	GB_STEP(decode(&details->message, repo, raw.message, encoding));
	GB_STEP(find_subject(&details->subject, repo, details->message));
	commit->details = details;
	repo->boundary_described |= commit->boundary;
done:
	gb_object_release(&object);
	return rc;
}

static bool goes_before(gb_queued_commit a, gb_queued_commit b)
{
	return a.commit->time != b.commit->time ? a.commit->time > b.commit->time
	                                        : a.arrival < b.arrival;
}

int gb_commit_queue_push(gb_commit_queue *queue, gb_commit *commit)
{
	const gb_queued_commit added = {commit, queue->arrivals++};
	size_t at = queue->heap.count;

	GB_TRY(GB_PUSH(&queue->heap, added));
	for (; at > 0 && goes_before(added, queue->heap.items[(at - 1) / 2]); at = (at - 1) / 2)
		queue->heap.items[at] = queue->heap.items[(at - 1) / 2];
	queue->heap.items[at] = added;
	return GB_OK;
}

gb_commit *gb_commit_queue_pop(gb_commit_queue *queue)
{
	gb_queued_commit *items = queue->heap.items;
	gb_queued_commit last;
	gb_commit *first;
	size_t at = 0;

	if (queue->heap.count == 0)
		return NULL;
	first = items[0].commit;
	last = items[--queue->heap.count];
	for (size_t child = 1; child < queue->heap.count; child = 2 * at + 1) {
		child += child + 1 < queue->heap.count && goes_before(items[child + 1], items[child]);
		if (!goes_before(items[child], last))
			break;
		items[at] = items[child];
		at = child;
	}
	items[at] = last;
	return first;
}

void gb_commit_queue_release(gb_commit_queue *queue)
{
	GB_RELEASE(&queue->heap);
}
