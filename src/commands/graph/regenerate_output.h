/* Another name for regenerate.h. */
#include "commands/graph/regenerate.h"
