/* What a pending commit holds for a file on disk whose content cannot be known, and why not. */
#ifndef GB_GIT_UNKNOWN_H
#define GB_GIT_UNKNOWN_H

#define GB_UNKNOWN_CONVERTED "graphblame: unknown, converted\n"
#define GB_UNKNOWN_CONVERTED_REASON                                                                \
	"perhaps edited, behind a git filter or encoding that is not applied (git add applies it)"

#define GB_UNKNOWN_UNREADABLE "graphblame: unknown, unreadable\n"
#define GB_UNKNOWN_UNREADABLE_REASON "unreadable or too large on disk"

#endif
