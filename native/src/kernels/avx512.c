#ifdef __x86_64__
#include <immintrin.h>
#include <math.h>

#include "internal.h"

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,bmi,bmi2,popcnt"))), \
                             apply_to = function)
#else
#pragma GCC target("avx512f,avx512bw,avx512dq,avx512vl,bmi,bmi2,popcnt")
#endif
#define LANES 16
#define KERNELS tg_avx512
#define KERNELS_NAME "avx512"
#include "all.h"
#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
