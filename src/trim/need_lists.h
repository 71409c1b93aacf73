/* Gathers one file's needs. Of those that differ in line and name alone, the earliest stays. */
#ifndef GB_TRIM_NEED_LISTS_H
#define GB_TRIM_NEED_LISTS_H

#include "trim/needs.h"

/* Start one at {0}. One serves many files in turn. */
typedef struct gb_need_lists {
	gb_table numbers; /* of the open needs of all files */

	gb_file_needs *out;
	uint32_t file;
	gb_need_list met;
	gb_need_list open;
	gb_ids last_met; /* by provider; one that is left from another file fits no need of that one */
	gb_ids earlier;  /* by met need: the one before it with the same provider, or GB_NONE */
	gb_id_map standard; /* the met needs that have no provider */
	gb_table open_keys;
} gb_need_lists;

int gb_need_lists_start(gb_need_lists *self, gb_file_needs *out, uint32_t file, size_t file_count);
int gb_need_lists_add_met(gb_need_lists *self, gb_need need);
int gb_need_lists_add_open(gb_need_lists *self, gb_need need);
/* Whether the file itself names something of the provider, and surely reads that in time. */
bool gb_need_lists_has_name_of(const gb_need_lists *self, uint32_t provider);
/* Replaces the lists of `out`. */
int gb_need_lists_finish(gb_need_lists *self, const gb_components *components);
void gb_need_lists_release(gb_need_lists *self);

#endif
