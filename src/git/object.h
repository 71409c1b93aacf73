#include "git/repo.h"
