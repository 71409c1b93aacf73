#include "git/similarity.h"

#include "util/text.h"

#include <string.h>
#include <xxhash.h>

enum {
	SPAN_LIMIT = 64
};

typedef GB_ARRAY(gb_hashed_span) span_list;

typedef struct gb_posting {
	gb_hashed_span span;
	uint32_t source;
} gb_posting;

/*
 * Reads the span at `at` and returns how many bytes of the file it takes. What is left at the end
 * of a file without a newline is no span, as in git before 2.44, and gives 0.
 */
static size_t read_span(gb_hashed_span *out, const char *at, size_t left, bool is_text)
{
	const char *newline = memchr(at, '\n', GB_MIN(left, (size_t)SPAN_LIMIT + 1));
	size_t length = newline != NULL ? (size_t)(newline - at) + 1 : SPAN_LIMIT;
	char without_cr[SPAN_LIMIT];

	if (length > left)
		return 0;
	if (is_text && newline != NULL && length > 1 && newline[-1] == '\r') {
		memcpy(without_cr, at, length - 2);
		without_cr[length - 2] = '\n';
		*out =
		    (gb_hashed_span){(uint32_t)XXH3_64bits(without_cr, length - 1), (uint32_t)length - 1};
		return length;
	}
	length = GB_MIN(length, (size_t)SPAN_LIMIT);
	*out = (gb_hashed_span){(uint32_t)XXH3_64bits(at, length), (uint32_t)length};
	return length;
}

/* A radix sort, a byte a pass: with qsort, sorting took most of the time of a signature. */
static void sort_spans(gb_hashed_span *spans, gb_hashed_span *spare, size_t count)
{
	for (unsigned shift = 0; shift < 32; shift += 8) {
		uint32_t start[257] = {0};
		gb_hashed_span *sorted = spare;

		for (size_t i = 0; i < count; i++)
			start[((spans[i].hash >> shift) & 0xFF) + 1]++;
		for (size_t digit = 1; digit < 256; digit++)
			start[digit] += start[digit - 1];
		for (size_t i = 0; i < count; i++)
			sorted[start[(spans[i].hash >> shift) & 0xFF]++] = spans[i];
		spare = spans;
		spans = sorted;
	}
}

/* Returns how many distinct spans there are. */
static uint32_t merge_equal_spans(gb_hashed_span *out, const gb_hashed_span *sorted, size_t count)
{
	uint32_t distinct = 0;

	for (size_t i = 0; i < count; i++) {
		if (distinct > 0 && out[distinct - 1].hash == sorted[i].hash)
			out[distinct - 1].bytes += sorted[i].bytes;
		else
			out[distinct++] = sorted[i];
	}
	return distinct;
}

int gb_signature_make(gb_signature *out, const char *bytes, size_t size)
{
	const bool is_text = !gb_looks_binary(bytes, size);
	span_list spans = {0};
	gb_hashed_span span;
	size_t length;
	int rc;

	*out = (gb_signature){.size = (uint32_t)size};
	GB_STEP(GB_RESERVE(&spans, size / 32 + 1));
	for (size_t at = 0;
	     at < size && (length = read_span(&span, bytes + at, size - at, is_text)) > 0; at += length)
		GB_STEP(GB_PUSH(&spans, span));
	GB_STEP(GB_ALLOCATED(out->spans = gb_calloc(spans.count, sizeof *out->spans)));
	sort_spans(spans.items, out->spans, spans.count);
	out->span_count = merge_equal_spans(out->spans, spans.items, spans.count);
done:
	GB_RELEASE(&spans);
	return rc;
}

void gb_signature_release(gb_signature *signature)
{
	free(signature->spans);
	*signature = (gb_signature){0};
}

bool gb_sizes_comparable(size_t a, size_t b)
{
	return GB_MAX(a, b) - GB_MIN(a, b) <= GB_MIN(a, b);
}

static uint32_t score_of(uint32_t shared_bytes, uint32_t a_size, uint32_t b_size)
{
	if (shared_bytes == 0 || !gb_sizes_comparable(a_size, b_size))
		return 0;
	return (uint32_t)((uint64_t)shared_bytes * GB_SCORE_FULL / GB_MAX(a_size, b_size));
}

uint32_t gb_similarity(const gb_signature *a, const gb_signature *b)
{
	uint32_t shared = 0;

	if (!gb_sizes_comparable(a->size, b->size))
		return 0;
	for (uint32_t i = 0, j = 0; i < a->span_count && j < b->span_count;) {
		const gb_hashed_span left = a->spans[i];
		const gb_hashed_span right = b->spans[j];

		shared += left.hash == right.hash ? GB_MIN(left.bytes, right.bytes) : 0;
		i += left.hash <= right.hash;
		j += right.hash <= left.hash;
	}
	return score_of(shared, a->size, b->size);
}

/* A counting sort by bucket. Starts are stored one slot late; filling advances each into its own.
 */
static void fill_buckets(gb_similarity_index *index, const gb_signature *sources)
{
	uint32_t *next = index->bucket_start + 1;

	for (size_t source = 0; source < index->source_count; source++) {
		for (uint32_t i = 0; i < sources[source].span_count; i++)
			next[(sources[source].spans[i].hash & index->bucket_mask) + 1]++;
	}
	for (uint32_t bucket = 1; bucket <= index->bucket_mask; bucket++)
		next[bucket] += next[bucket - 1];
	for (uint32_t source = 0; source < index->source_count; source++) {
		index->sizes[source] = sources[source].size;
		for (uint32_t i = 0; i < sources[source].span_count; i++) {
			const gb_hashed_span span = sources[source].spans[i];

			index->postings[next[span.hash & index->bucket_mask]++] = (gb_posting){span, source};
		}
	}
}

int gb_similarity_index_build(gb_similarity_index *out, const gb_signature *sources, size_t count)
{
	size_t posting_count = 0;
	size_t bucket_count = 1;

	*out = (gb_similarity_index){.source_count = count};
	for (size_t i = 0; i < count; i++)
		posting_count += sources[i].span_count;
	if (posting_count > INT32_MAX)
		return GB_ENOMEM;
	while (bucket_count < posting_count)
		bucket_count *= 2;
	out->bucket_mask = (uint32_t)bucket_count - 1;
	out->postings = gb_calloc(posting_count, sizeof *out->postings);
	out->bucket_start = gb_calloc(bucket_count + 2, sizeof *out->bucket_start);
	out->sizes = gb_calloc(count, sizeof *out->sizes);
	if (out->postings == NULL || out->bucket_start == NULL || out->sizes == NULL) {
		gb_similarity_index_release(out);
		return GB_ENOMEM;
	}
	fill_buckets(out, sources);
	return GB_OK;
}

void gb_similarity_index_score(uint32_t *scores, const gb_similarity_index *index,
                               const gb_signature *target)
{
	for (size_t source = 0; source < index->source_count; source++)
		scores[source] = 0;
	for (uint32_t i = 0; i < target->span_count; i++) {
		const gb_hashed_span span = target->spans[i];
		const uint32_t *bucket = index->bucket_start + (span.hash & index->bucket_mask);
		const gb_posting *end = index->postings + bucket[1];

		for (const gb_posting *posting = index->postings + bucket[0]; posting < end; posting++) {
			if (posting->span.hash == span.hash)
				scores[posting->source] += GB_MIN(posting->span.bytes, span.bytes);
		}
	}
	for (size_t source = 0; source < index->source_count; source++)
		scores[source] = score_of(scores[source], index->sizes[source], target->size);
}

void gb_similarity_index_release(gb_similarity_index *index)
{
	free(index->postings);
	free(index->bucket_start);
	free(index->sizes);
	*index = (gb_similarity_index){0};
}
