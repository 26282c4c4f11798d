// The name by which path/heap.h includes the array helpers.
#include "geometry/arrays.h"
