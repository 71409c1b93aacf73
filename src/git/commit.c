#include "git/commit.h"

#include "git/internal.h"
#include "git/raw_commit.h"
#include "util/text.h"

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
	**out = (gb_commit){.id = *id, .index = index};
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

static int fill(gb_commit *commit, gb_repo *repo, const gb_raw_commit *raw)
{
	const uint32_t number = gb_table_find(&repo->grafted_ids, &commit->id, sizeof commit->id);
	const gb_graft *graft = number != GB_NONE ? &repo->grafts.items[number] : NULL;

	commit->tree = raw->tree;
	commit->time = raw->committer.date.seconds;
	/* git also lists a true root as shallow when the depth ends exactly there. */
	commit->boundary = graft != NULL && graft->shallow && raw->parent_count > 0;
	commit->parent_count = graft != NULL ? graft->parent_count : raw->parent_count;
	commit->parents = gb_arena_alloc(&repo->arena, commit->parent_count, sizeof *commit->parents);
	GB_TRY(GB_ALLOCATED(commit->parents));
	for (uint32_t i = 0; i < commit->parent_count; i++) {
		const gb_oid id = graft != NULL ? graft->parents[i] : gb_raw_commit_parent(raw, i);

		GB_TRY(intern(&commit->parents[i], repo, &id));
	}
	commit->loaded = true;
	return GB_OK;
}

int gb_commit_load(gb_commit *commit, gb_repo *repo, gb_error *err)
{
	gb_object object = {0};
	gb_raw_commit raw;
	int rc;

	if (commit->loaded)
		return GB_OK;
	rc = read_raw(&raw, &object, commit, repo, err);
	if (rc == GB_OK)
		rc = fill(commit, repo, &raw);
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
	if (repo->mailmap == NULL)
		GB_TRY(gb_mailmap_load(&repo->mailmap, repo, err));
	GB_TRY(GB_ALLOCATED(details = gb_arena_alloc(&repo->arena, 1, sizeof *details)));
	GB_STEP(read_raw(&raw, &object, commit, repo, err));
	if (!commit->loaded)
		GB_STEP(fill(commit, repo, &raw));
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
