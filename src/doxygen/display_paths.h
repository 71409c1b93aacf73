#include "doxygen/settings.h"
