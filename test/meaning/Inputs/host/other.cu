#include "steps.h"
int nextElsewhere() { return next(); }
int pairElsewhere() { return DRAW_PAIR; }
