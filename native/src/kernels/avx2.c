#ifdef __x86_64__
#include <immintrin.h>
#include <math.h>

#include "internal.h"

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2,popcnt"))), apply_to = function)
#else
#pragma GCC target("avx2,bmi,bmi2,popcnt")
#endif
#define LANES 8
#define KERNELS tg_avx2
#define KERNELS_NAME "avx2"
#include "all.h"
#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
