#include "cause/query.h"

bool gb_cause_kind_of(gb_cause_kind *out, gb_relation relation)
{
	static const gb_cause_kind kinds[GB_RELATIONS] = {[GB_RELATION_DIRECTORY] =
	                                                      GB_CAUSE_OF_DIRECTORY,
	                                                  [GB_RELATION_INCLUDE] = GB_CAUSE_OF_INCLUDE,
	                                                  [GB_RELATION_BASE] = GB_CAUSE_OF_BASE,
	                                                  [GB_RELATION_MEMBER] = GB_CAUSE_OF_MEMBER,
	                                                  [GB_RELATION_CALL] = GB_CAUSE_OF_CALL};

	*out = kinds[relation];
	return relation != GB_RELATION_TEMPLATE && relation != GB_RELATION_OTHER;
}
