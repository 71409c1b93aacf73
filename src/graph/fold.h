#include "graph/rollup.h"
