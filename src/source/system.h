#include "source/language.h"
