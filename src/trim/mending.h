/* Chooses the include that meets a need which a removal leaves unmet. */
#ifndef GB_TRIM_MENDING_H
#define GB_TRIM_MENDING_H

#include "trim/additions.h"

/* Returns 1 if it added an include. Else the need is met, or the removal has a doubt. */
int gb_mend_need(gb_losses *self, const gb_loss_place *at, const gb_need *need);

#endif
