#include "history/semantic/release_folder.h"

#include <ctype.h>
#include <string.h>

typedef struct component {
	const char *text;
	size_t size;
} component;

/* The one component in which two paths differ, if there is just one. */
static bool find_difference(component *in_a, component *in_b, const char *a, const char *b)
{
	size_t start = 0;

	for (size_t i = 0; a[i] == b[i] && a[i] != '\0'; i++) {
		if (a[i] == '/')
			start = i + 1;
	}
	*in_a = (component){a + start, strcspn(a + start, "/")};
	*in_b = (component){b + start, strcspn(b + start, "/")};
	return strcmp(a, b) != 0 && strcmp(in_a->text + in_a->size, in_b->text + in_b->size) == 0;
}

static bool is_moving_name(component name)
{
	static const char *const names[] = {"latest",  "stable",  "current", "dev",  "devel",
	                                    "develop", "nightly", "master",  "main", "trunk"};

	for (size_t i = 0; i < GB_COUNT_OF(names); i++) {
		if (strlen(names[i]) == name.size && memcmp(names[i], name.text, name.size) == 0)
			return true;
	}
	return false;
}

/* Splits "lib-v1.2" into "lib-" and "1.2". False if there is no number. */
static bool split_version(component *product, component *version, component name)
{
	const size_t start = strcspn(name.text, "0123456789/");

	*product = (component){name.text, start};
	product->size -= start > 0 && tolower((uint8_t)name.text[start - 1]) == 'v';
	*version = (component){name.text + start, name.size - start};
	return version->size > 0;
}

/* Numbers compare by value, and 2.0-rc1 comes before 2.0, which comes before 2.0.1. */
static int compare_versions(component a, component b)
{
	const char *left = a.text;
	const char *right = b.text;

	while (left < a.text + a.size && right < b.text + b.size) {
		char *left_end = (char *)left + 1;
		char *right_end = (char *)right + 1;
		int order = GB_COMPARE(*left, *right);

		if (isdigit((uint8_t)*left) && isdigit((uint8_t)*right)) {
			const unsigned long long left_number = strtoull(left, &left_end, 10);
			const unsigned long long right_number = strtoull(right, &right_end, 10);

			order = GB_COMPARE(left_number, right_number);
		} else if (order != 0 && (*left == '.' || *right == '.')) {
			order = *left == '.' ? 1 : -1;
		}
		if (order != 0)
			return order;
		left = left_end;
		right = right_end;
	}
	if (left < a.text + a.size)
		return *left == '.' ? 1 : -1;
	if (right < b.text + b.size)
		return *right == '.' ? -1 : 1;
	return 0;
}

/* Gives the version of `earlier` if `own` can follow it. */
static bool precedes(component *version, component earlier, component own)
{
	component product;
	component own_product;
	component own_version;

	if (!split_version(&product, version, earlier))
		return false;
	if (is_moving_name(own))
		return true;
	return split_version(&own_product, &own_version, own) && product.size == own_product.size &&
	       memcmp(product.text, own_product.text, product.size) == 0 &&
	       compare_versions(*version, own_version) < 0;
}

const char *gb_previous_release_folder(const gb_table *folders, const char *folder)
{
	const char *best = NULL;
	const char *moving = NULL;
	component best_version = {0};

	for (uint32_t i = 0; i < gb_table_count(folders); i++) {
		const char *other = gb_table_key(folders, i);
		component own;
		component theirs;
		component product;
		component version;

		if (!find_difference(&own, &theirs, folder, other))
			continue;
		if (precedes(&version, theirs, own) &&
		    (best == NULL || compare_versions(version, best_version) > 0)) {
			best = other;
			best_version = version;
		}
		/* A first release is a copy of what has been published as `latest`. */
		if (moving == NULL && is_moving_name(theirs) &&
		    (is_moving_name(own) || split_version(&product, &version, own)))
			moving = other;
	}
	return best != NULL ? best : moving;
}
