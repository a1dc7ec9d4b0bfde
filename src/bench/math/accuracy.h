// The error of a float against a more exact value, in the OpenCL specification's terms.
#pragma once

// In units of the gap between the floats on either side of `exact`. Infinite if `value` is not a number.
double ulps_from(double exact, float value);
