#include "bench/math/accuracy.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

double ulps_from(double exact, float value) {
    if (isnan(value))
        return INFINITY;
    int exponent;
    // At a power of two the specification takes the smaller gap, the one below.
    const bool is_power_of_two = fabs(frexp(exact, &exponent)) == 0.5;
    exponent -= is_power_of_two;
    if (exact == 0 || exponent < FLT_MIN_EXP)
        exponent = FLT_MIN_EXP;
    return fabs(value - exact) / ldexp(1, exponent - FLT_MANT_DIG);
}
