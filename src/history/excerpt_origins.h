#include "history/credit.h"
