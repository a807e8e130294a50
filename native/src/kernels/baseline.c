#define LANES 4
#define KERNELS tg_baseline
#define KERNELS_NAME "baseline"
#include "all.h"
