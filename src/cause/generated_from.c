#include "cause/generated_from.h"

#include "cause/provenance.h"

int gb_generated_from(gb_commit **out, gb_repo *repo, gb_commit *docs, gb_error *err)
{
	gb_provenance provenance;
	gb_commit *regeneration;

	*out = NULL;
	if (docs == NULL)
		return GB_OK;
	GB_TRY(gb_last_regeneration(&regeneration, repo, docs, err));
	GB_TRY(gb_provenance_of(&provenance, repo, regeneration, err));
	*out = provenance.sources;
	return GB_OK;
}
