#include "git/commit.h"
