// Student's t distribution.
#pragma once

// The t beyond which, on either side, lies a share `alpha` of the distribution. `freedom` may be fractional,
// or INFINITY for the normal distribution.
double student_critical(double alpha, double freedom);
