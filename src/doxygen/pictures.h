#include "doxygen/plan.h"
