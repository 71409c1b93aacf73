/* How every output says why an include is left alone. */
#ifndef GB_TRIM_WORDING_H
#define GB_TRIM_WORDING_H

#include "output/document.h"
#include "output/json.h"
#include "trim/removal.h"

/* Adds the doubt of a removal that has one to the last block, without a full stop. */
void gb_doc_trim_doubt(gb_document *doc, const gb_removal *removal);
/* One word for it, as JSON has it. */
const char *gb_trim_doubt_word(gb_trim_doubt doubt);
/* Sets "doubt" to a word for it, and "doubt_file" and "doubt_name" where it has them. */
void gb_json_set_trim_doubt(gb_json *json, json_t *object, const gb_removal *removal);

#endif
