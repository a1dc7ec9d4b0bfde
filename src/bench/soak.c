// soak has no kernel of its own: the plan turns it into the benchmarks that --load names.
#include "measure/benchmark.h"

const Benchmark soak = {
    .id = "soak",
    .revision = 1,
    .unit = UNIT_GFLOPS,
    .summary = "a steady load for --time, with clock, temperature and power",
    .measures = "The rate that a device holds once it is warm. It keeps up the benchmark that --load names "
                "(compute.fp32 by default) for --time (60 s by default), and records the rate, clock, "
                "temperature, power and throttle reasons along the way, from NVML or hwmon.",
    .counts = "As the load does, and in its unit. The value is the median over the second half of the time.",
    .checks = "As the load does: every launch leaves a witness, so a device that errs when hot is found.",
};
