#include "util/runtime.h"
