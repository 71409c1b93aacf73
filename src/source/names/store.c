#include "source/names/store.h"

#include "git/read_order.h"
#include "source/names/class_macros.h"
#include "source/names/reader.h"
#include "util/runtime.h"
#include "util/table.h"

#include <pthread.h>
#include <string.h>
#include <xxhash.h>

typedef struct request {
	const char *path;
	uint32_t blob;
} request;

struct gb_name_store {
	gb_repo *repo;
	gb_names_depth depth;
	bool expands_classes;
	gb_table ids;
	GB_ARRAY(const gb_names *) blobs; /* numbered by `ids`; NULL until read */
	gb_table paths;
	GB_ARRAY(request) requests;
	gb_name_reader *readers[GB_MAX_JOBS]; /* made when first needed; they own the texts */
	pthread_mutex_t lock;                 /* for the rest */
	gb_table digests;
	GB_ARRAY(const gb_names *) distinct; /* numbered by `digests` */
	gb_arena arena;
};

int gb_name_store_new(gb_name_store **out, gb_repo *repo, gb_names_depth depth)
{
	GB_TRY(GB_ALLOCATED(*out = gb_calloc(1, sizeof **out)));
	(*out)->repo = repo;
	(*out)->depth = depth;
	pthread_mutex_init(&(*out)->lock, NULL);
	return GB_OK;
}

void gb_name_store_free(gb_name_store *store)
{
	if (store == NULL)
		return;
	for (size_t i = 0; i < GB_MAX_JOBS; i++)
		gb_name_reader_free(store->readers[i]);
	gb_table_release(&store->ids);
	gb_table_release(&store->paths);
	gb_table_release(&store->digests);
	GB_RELEASE(&store->blobs);
	GB_RELEASE(&store->requests);
	GB_RELEASE(&store->distinct);
	gb_arena_release(&store->arena);
	pthread_mutex_destroy(&store->lock);
	free(store);
}

void gb_name_store_expand_classes(gb_name_store *store)
{
	store->expands_classes = true;
}

static void add_text(gb_buf *out, const char *text)
{
	gb_buf_add(out, text, strlen(text) + 1);
}

#define ADD_NUMBERS(out, ...)                                                                      \
	gb_buf_add((out), (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}))

static int digest_of(XXH128_hash_t *out, const gb_names *names)
{
	gb_buf all = {0};
	int rc;

	ADD_NUMBERS(&all, names->declaration_count, names->mention_count, names->is_partial);
	for (uint32_t i = 0; i < names->declaration_count; i++) {
		const gb_declaration *one = &names->declarations[i];

		add_text(&all, one->name);
		add_text(&all, one->type);
		add_text(&all, one->parameters);
		add_text(&all, one->signature);
		ADD_NUMBERS(&all, one->kind, one->flags, one->parent, one->line, one->last_line,
		            one->branch, one->first_mention, one->mention_count);
	}
	for (uint32_t i = 0; i < names->mention_count; i++) {
		add_text(&all, names->mentions[i].name);
		ADD_NUMBERS(&all, names->mentions[i].flags, names->mentions[i].line,
		            names->mentions[i].branch);
	}
	for (uint32_t i = 0; i < names->branch_count; i++) {
		add_text(&all, names->branches[i].condition);
		ADD_NUMBERS(&all, names->branches[i].outer, names->branches[i].previous);
	}
	*out = XXH3_128bits(all.data, all.size);
	rc = gb_buf_status(&all);
	gb_buf_release(&all);
	return rc;
}

static int keep(const gb_names **out, gb_name_store *store, gb_names names, XXH128_hash_t digest)
{
	uint32_t id = gb_table_find(&store->digests, &digest, sizeof digest);

	if (id != GB_NONE) {
		*out = store->distinct.items[id];
		return GB_OK;
	}
	GB_TRY(gb_names_copy(out, &store->arena, names));
	GB_TRY(GB_PUSH(&store->distinct, *out));
	return gb_table_add(&id, &store->digests, &digest, sizeof digest);
}

static int read_blob(gb_name_store *store, request wanted, unsigned worker, gb_error *err)
{
	static const gb_names absent = {.is_partial = true};
	gb_reader *reader = gb_repo_reader(store->repo, worker);
	const gb_oid *id = (const gb_oid *)gb_table_key(&store->ids, wanted.blob);
	gb_object object = {0};
	gb_buf expanded = {0};
	XXH128_hash_t digest;
	gb_names names;
	int rc;

	if (store->readers[worker] == NULL)
		GB_TRY(gb_name_reader_new(&store->readers[worker], store->depth));
	rc = gb_object_read(&object, reader, id, GB_OBJECT_BLOB, wanted.path, err);
	if (rc == GB_EGIT && gb_blob_is_too_large_for_clone(reader, id)) {
		store->blobs.items[wanted.blob] = &absent;
		return GB_OK;
	}
	GB_STEP(rc);
	if (store->expands_classes)
		GB_STEP(gb_expand_class_macros(&expanded, object.data, object.size));
	GB_STEP(gb_names_read(&names, store->readers[worker],
	                      expanded.size > 0 ? expanded.data : object.data,
	                      expanded.size > 0 ? expanded.size : object.size));
	GB_STEP(digest_of(&digest, &names));
	pthread_mutex_lock(&store->lock);
	rc = keep(&store->blobs.items[wanted.blob], store, names, digest);
	pthread_mutex_unlock(&store->lock);
done:
	gb_buf_release(&expanded);
	gb_object_release(&object);
	return GB_MIN(rc, GB_OK);
}

/* Returns 1 if the blob is new. */
static int number_blob(uint32_t *out, gb_name_store *store, const gb_oid *blob)
{
	const int added = gb_table_add(out, &store->ids, blob, sizeof *blob);

	if (added == 1)
		GB_TRY(GB_PUSH(&store->blobs, NULL));
	return added;
}

int gb_name_store_announce(gb_name_store *store, const char *path, const gb_oid *blob)
{
	request wanted;
	const int added = number_blob(&wanted.blob, store, blob);

	if (added <= 0)
		return added;
	GB_TRY(GB_ALLOCATED(wanted.path = gb_table_intern(&store->paths, path)));
	return GB_PUSH(&store->requests, wanted);
}

static const gb_oid *requested_blob(void *context, size_t index)
{
	const gb_name_store *store = context;

	return (const gb_oid *)gb_table_key(&store->ids, store->requests.items[index].blob);
}

static int serve_request(void *context, size_t index, unsigned worker, gb_error *err)
{
	gb_name_store *store = context;
	const request wanted = store->requests.items[index];

	if (store->blobs.items[wanted.blob] != NULL)
		return GB_OK;
	return read_blob(store, wanted, worker, err) == GB_ENOMEM ? GB_ENOMEM : GB_OK;
}

int gb_name_store_read_ahead(gb_name_store *store, gb_error *err)
{
	int rc;

	if (store->requests.count == 0)
		return GB_OK;
	rc = gb_parallel_read(
	    store->repo,
	    &(gb_reading_loop){store->requests.count, requested_blob, serve_request, store}, err);
	GB_RELEASE(&store->requests);
	gb_table_release(&store->paths);
	return rc;
}

int gb_name_store_get(const gb_names **out, gb_name_store *store, const char *path,
                      const gb_oid *blob, gb_error *err)
{
	request wanted = {.path = path};

	GB_TRY(number_blob(&wanted.blob, store, blob));
	if (store->blobs.items[wanted.blob] == NULL)
		GB_TRY(read_blob(store, wanted, 0, err));
	*out = store->blobs.items[wanted.blob];
	return GB_OK;
}
