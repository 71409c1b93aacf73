#include "doxygen/site.h"
