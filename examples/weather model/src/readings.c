#include "weather.h"

const int readings[DAYS] = {4, -3, 12, 5, 2, 3, 1, 2};
