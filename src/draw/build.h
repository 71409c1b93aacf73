#include "draw/layout_input.h"
