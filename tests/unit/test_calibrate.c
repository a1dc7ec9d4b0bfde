#include "measure/calibrate.h"
#include "simulated_device.h"

static const SizeLimits LIMITS = {64, {1 << 24, 1000}};

static void test_any_device_reaches_the_target_safely(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 2000; i++) {
        SimulatedDevice device = {.overhead = g_rand_double_range(random, 2e-6, 5e-4),
                                  .lanes = 64 << g_rand_int_range(random, 0, 11),
                                  .iteration = pow(10, g_rand_double_range(random, -6.5, -3)),
                                  .first_launch = g_rand_boolean(random) ? 0.5 : 0,
                                  .noise = 0.05,
                                  .random = random};
        const Workload workload = simulated_workload(&device);
        Size size = {0};
        Timing timing;
        g_assert_true(calibrate(&workload, LIMITS, 0.02, &size, &timing));
        g_assert_cmpfloat(timing.host, >=, 0.01);
        g_assert_cmpfloat(device.longest, <, 0.1);
        g_assert_cmpuint(size.items % LIMITS.granule, ==, 0);
        g_assert_cmpuint(size.iterations, <=, LIMITS.most.iterations);
        // However few compute units the granule allows for, the device ends up full.
        g_assert_cmpfloat((double)size.items, >=, device.lanes);
    }
}

static void test_limits_hold_on_a_fast_device(void) {
    SimulatedDevice device = {.overhead = 1e-6, .lanes = 1e9, .iteration = 1e-9};
    const Workload workload = simulated_workload(&device);
    Size size = {0};
    Timing timing;
    g_assert_true(calibrate(&workload, (SizeLimits){96, {1000, 7}}, 0.02, &size, &timing));
    g_assert_cmpuint(size.items, ==, 960);
    g_assert_cmpuint(size.iterations, ==, 7);
}

static void test_going_further_reaches_the_longer_target(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < 2000; i++) {
        SimulatedDevice device = {.overhead = g_rand_double_range(random, 2e-6, 5e-4),
                                  .lanes = 64 << g_rand_int_range(random, 0, 11),
                                  .iteration = pow(10, g_rand_double_range(random, -6.5, -3)),
                                  .noise = 0.05,
                                  .random = random};
        const Workload workload = simulated_workload(&device);
        Size size = {0};
        Timing timing;
        g_assert_true(calibrate(&workload, LIMITS, 0.007, &size, &timing));
        g_assert_true(calibrate_further(&workload, LIMITS, 0.02, &size, &timing));
        g_assert_cmpfloat(timing.host, >=, 0.01);
        g_assert_cmpfloat(device.longest, <, 0.1);
        g_assert_cmpfloat((double)size.items, >=, device.lanes);
    }
}

static void test_a_size_at_its_limit_needs_no_further_launch(void) {
    SimulatedDevice device = {.overhead = 1e-6, .lanes = 1e9, .iteration = 1e-9};
    const Workload workload = simulated_workload(&device);
    Size size = {0};
    Timing timing;
    g_assert_true(calibrate(&workload, LIMITS, 0.007, &size, &timing));
    const int launches = device.launches;
    g_assert_true(calibrate_further(&workload, LIMITS, 0.02, &size, &timing));
    g_assert_cmpint(device.launches, ==, launches);
    g_assert_cmpuint(size.items, ==, LIMITS.most.items);
}

static void test_a_failed_launch_ends_it(void) {
    SimulatedDevice device = {.lanes = 64, .iteration = 1e-7, .fails_at = 3};
    const Workload workload = simulated_workload(&device);
    Size size = {0};
    Timing timing;
    g_assert_false(calibrate(&workload, LIMITS, 0.02, &size, &timing));
    g_assert_cmpint(device.launches, ==, 3);
}

static void test_only_a_folded_loop_fails_to_scale(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 400; i++) {
        SimulatedDevice device = {.overhead = 2e-5,
                                  .lanes = 128,
                                  .iteration = 1e-6,
                                  .noise = 0.5,
                                  .folds_loops = i % 2,
                                  .random = random};
        const Workload workload = simulated_workload(&device);
        Size size = {0};
        Timing timing;
        bool scales;
        g_assert_true(calibrate(&workload, LIMITS, 0.02, &size, &timing));
        g_assert_true(calibrate_check_scaling(&workload, LIMITS, size, timing, &scales));
        g_assert_true(scales == !device.folds_loops);
    }
}

static void test_a_wait_for_a_shared_gpu_isnt_a_folded_loop(void) {
    for (int folds = 0; folds < 2; folds++) {
        SimulatedDevice device = {.overhead = 0.015, .lanes = 128, .iteration = 1e-6, .folds_loops = folds};
        const Workload workload = simulated_workload(&device);
        const Size size = {128, 1000};
        Timing timing;
        bool scales;
        g_assert_true(workload.launch(workload.self, size, &timing));
        g_assert_true(calibrate_check_scaling(&workload, LIMITS, size, timing, &scales));
        g_assert_true(scales == !folds);
        g_assert_cmpfloat(device.longest, <=, 0.2);
    }
}

static void test_nor_is_a_wait_when_the_items_are_fixed(void) {
    for (int folds = 0; folds < 2; folds++) {
        SimulatedDevice device = {.overhead = 0.01, .lanes = 1, .iteration = 1e-7, .folds_loops = folds};
        const Workload workload = simulated_workload(&device);
        const Size size = {1, 2000};
        Timing timing;
        bool scales;
        g_assert_true(workload.launch(workload.self, size, &timing));
        g_assert_true(
            calibrate_check_scaling(&workload, (SizeLimits){1, {1, 1 << 24}}, size, timing, &scales));
        g_assert_true(scales == !folds);
    }
}

// It takes the same time at any size, but the first four long launches take twice that.
static bool launch_with_a_lost_core(void *disturbed, Size size, Timing *timing) {
    *timing =
        (Timing){.host = size.iterations == LIMITS.most.iterations && ++*(int *)disturbed <= 4 ? 0.04 : 0.02};
    return true;
}

static void test_a_lost_core_doesnt_pass_a_folded_loop(void) {
    int disturbed = 0;
    const Workload workload = {.launch = launch_with_a_lost_core, .self = &disturbed};
    Timing timing;
    bool scales;
    g_assert_true(workload.launch(workload.self, LIMITS.most, &timing));
    g_assert_true(calibrate_check_scaling(&workload, LIMITS, LIMITS.most, timing, &scales));
    g_assert_false(scales);
}

int main(int count, char **arguments) {
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/calibrate/any-device", test_any_device_reaches_the_target_safely);
    g_test_add_func("/calibrate/limits", test_limits_hold_on_a_fast_device);
    g_test_add_func("/calibrate/further", test_going_further_reaches_the_longer_target);
    g_test_add_func("/calibrate/no-further", test_a_size_at_its_limit_needs_no_further_launch);
    g_test_add_func("/calibrate/failure", test_a_failed_launch_ends_it);
    g_test_add_func("/calibrate/folding", test_only_a_folded_loop_fails_to_scale);
    g_test_add_func("/calibrate/shared-gpu", test_a_wait_for_a_shared_gpu_isnt_a_folded_loop);
    g_test_add_func("/calibrate/shared-cpu", test_nor_is_a_wait_when_the_items_are_fixed);
    g_test_add_func("/calibrate/lost-core", test_a_lost_core_doesnt_pass_a_folded_loop);
    return g_test_run();
}
