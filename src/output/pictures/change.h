/* Another name for output/picture.h. */
#include "output/picture.h"
