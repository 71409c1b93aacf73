#include "source/sources.h"
