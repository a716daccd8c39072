// A confidence needs the log-sum-exp of a whole row of logits, which in Go costs half a GPU token.
#include <cmath>
#include <cstring>

#include "shim.h"

#if defined(__x86_64__) && defined(__linux__)
#define FOR_EACH_VECTOR_WIDTH __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_VECTOR_WIDTH
#endif

namespace {

constexpr int LANES = 16;
typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));

}  // namespace

FOR_EACH_VECTOR_WIDTH float shim_log_sum_exp(const float *row, int32_t length) {
    const int32_t whole = length - length % LANES;
    const floats zero = {};
    floats x, peaks = zero - INFINITY, sums = zero;
    for (int32_t i = 0; i < whole; i += LANES) {
        memcpy(&x, row + i, sizeof x);
        peaks = x > peaks ? x : peaks;
    }
    float peak = -INFINITY, sum = 0;
    for (int lane = 0; lane < LANES; lane++) peak = fmaxf(peak, peaks[lane]);
    for (int32_t i = whole; i < length; i++) peak = fmaxf(peak, row[i]);

    for (int32_t i = 0; i < whole; i += LANES) {
        memcpy(&x, row + i, sizeof x);
        // exp(x) = 2^n * exp(r), with n whole and r within ln(2)/2 of zero, where five Taylor terms err by 4e-6.
        x = (x - peak) * float(M_LOG2E);
        x = x < zero - 100 ? zero - 100 : x;
        const ints n = __builtin_convertvector(x - 0.5f, ints);
        const floats r = (x - __builtin_convertvector(n, floats)) * float(M_LN2);
        const floats series = 1 + r * (1 + r * (1 / 2.f + r * (1 / 6.f + r * (1 / 24.f + r * (1 / 120.f)))));
        sums += series * (floats)((n + 127) << 23);
    }
    for (int lane = 0; lane < LANES; lane++) sum += sums[lane];
    for (int32_t i = whole; i < length; i++) sum += expf(row[i] - peak);
    return peak + logf(sum);
}
