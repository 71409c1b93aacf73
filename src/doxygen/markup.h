#include "doxygen/annotation.h"
