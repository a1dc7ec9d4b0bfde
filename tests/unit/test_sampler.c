#include "measure/sampler.h"
#include "measure/timer.h"
#include "simulated_device.h"
#include "stats/summary.h"

static Samples sample(SimulatedDevice device, double seconds) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    device.random = random;
    device.lanes = 1;
    device.iteration = 0.01;
    const Workload workload = simulated_workload(&device);
    Samples samples;
    g_assert_true(sampler_run(&workload, (Size){1, 1}, seconds, &samples));
    return samples;
}

static void test_steady_samples_stop_early(void) {
    g_assert_cmpuint(sample((SimulatedDevice){0}, 10).count, ==, SUMMARY_MIN_SAMPLES);
    g_assert_cmpuint(sample((SimulatedDevice){.noise = 0.005}, 10).count, ==, 8);
}

static void test_noisy_samples_use_the_budget_and_no_more(void) {
    const double start = simulated_now();
    g_assert_cmpuint(sample((SimulatedDevice){.noise = 0.5}, 1).count, >, 50);
    g_assert_cmpfloat_with_epsilon(simulated_now() - start, 1.01, 0.011);
}

static void test_checking_costs_no_samples_until_it_doubles_the_time(void) {
    g_assert_cmpuint(sample((SimulatedDevice){.noise = 0.5, .checking = 0.01}, 1).count, ==,
                     sample((SimulatedDevice){.noise = 0.5}, 1).count);
    const double start = simulated_now();
    sample((SimulatedDevice){.noise = 0.5, .checking = 0.05}, 1);
    g_assert_cmpfloat_with_epsilon(simulated_now() - start, 2.04, 0.04);
}

static void test_no_budget_still_gives_an_interval(void) {
    const Samples samples = sample((SimulatedDevice){.first_launch = 1}, 0);
    g_assert_cmpuint(samples.count, ==, SUMMARY_MIN_SAMPLES);
    g_assert_cmpfloat(samples.timings[0].host, ==, 0.01);
}

static void test_a_warm_workload_gets_its_samples_in_less_time(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    SimulatedDevice device = {.random = random, .lanes = 1, .iteration = 0.01, .noise = 0.5};
    const Workload workload = simulated_workload(&device);
    const size_t after_warming_up = sample(device, 0.15).count;
    const double start = simulated_now();
    Samples samples = {0};
    g_assert_true(sampler_run_after(&workload, (Size){1, 1}, 0.15, 0.01, &samples));
    g_assert_cmpuint(samples.count, >=, after_warming_up);
    g_assert_cmpfloat(simulated_now() - start, <, 0.14);
}

static void test_warming_up_outlasts_a_rising_clock(void) {
    g_assert_cmpfloat(sample((SimulatedDevice){.slow_launches = 20}, 10).timings[0].host, ==, 0.01);
}

static void test_earlier_launches_dont_warm_a_clock_that_still_rises(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    SimulatedDevice device = {.random = random, .lanes = 1, .iteration = 0.01, .slow_launches = 20};
    const Workload workload = simulated_workload(&device);
    Samples samples;
    g_assert_true(sampler_take(&workload, (Size){1, 1}, 2, &samples));
    g_assert_true(sampler_run_after(&workload, (Size){1, 1}, 10, samples.timings[1].host, &samples));
    g_assert_cmpfloat(samples.timings[0].host, ==, 0.01);
}

static void test_repeats_of_the_size_count_as_samples_but_its_first_launch_doesnt(void) {
    SimulatedDevice device = {.lanes = 1, .iteration = 0.01};
    const Workload workload = simulated_workload(&device);
    Recorder recorder = {&workload};
    const Workload recording = sampler_recording(&recorder);
    const Size size = {1, 8}, shorter = {1, 1};
    Samples samples;
    device.first_launch = 1;
    g_assert_true(sampler_take(&recording, size, 2, &samples));
    g_assert_true(sampler_take(&recording, shorter, 1, &samples));
    g_assert_true(sampler_take(&recording, size, 1, &samples));
    sampler_keep_repeats(&recorder, size, &samples);
    g_assert_cmpuint(samples.count, ==, 2);
    g_assert_true(sampler_run_after(&workload, size, 10, 0.08, &samples));
    g_assert_cmpuint(samples.count, ==, 6);
    g_assert_cmpint(device.launches, ==, 8);
    for (size_t i = 0; i < samples.count; i++)
        g_assert_cmpfloat(samples.timings[i].host, ==, 0.08);
}

static EventVerdict judge(double host, double device, double tick) {
    const Timing timings[] = {{host, device}, {host * 1.01, device * 1.01}, {host * 3, device}};
    return timer_judge(timings, G_N_ELEMENTS(timings), tick);
}

static void test_event_times_are_held_against_the_host(void) {
    g_assert_cmpint(judge(0.01, 0.00998, 32e-9), ==, EVENTS_GOOD);
    g_assert_cmpint(judge(0.01, 0, 0), ==, EVENTS_ABSENT);
    g_assert_cmpint(judge(0.01, -0.00998, 1e-9), ==, EVENTS_REVERSED);
    g_assert_cmpint(judge(0.0101, 0.01, 1e-3), ==, EVENTS_COARSE);
    g_assert_cmpint(judge(0.01, 0.4, 1e-9), ==, EVENTS_TOO_LONG);
    g_assert_cmpint(judge(0.01, 0.00025, 1e-9), ==, EVENTS_TOO_SHORT);
    g_assert_cmpint(judge(0.01, 0.009, 1e-9), ==, EVENTS_TOO_SHORT);
    g_assert_cmpint(judge(40e-6, 1e-6, 1e-9), ==, EVENTS_UNCONFIRMED);
}

int main(int count, char **arguments) {
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/sampler/steady", test_steady_samples_stop_early);
    g_test_add_func("/sampler/noisy", test_noisy_samples_use_the_budget_and_no_more);
    g_test_add_func("/sampler/checking", test_checking_costs_no_samples_until_it_doubles_the_time);
    g_test_add_func("/sampler/no-budget", test_no_budget_still_gives_an_interval);
    g_test_add_func("/sampler/warm-up", test_warming_up_outlasts_a_rising_clock);
    g_test_add_func("/timer/verdicts", test_event_times_are_held_against_the_host);
    g_test_add_func("/sampler/warm", test_a_warm_workload_gets_its_samples_in_less_time);
    g_test_add_func("/sampler/still-rising", test_earlier_launches_dont_warm_a_clock_that_still_rises);
    g_test_add_func("/sampler/repeats",
                    test_repeats_of_the_size_count_as_samples_but_its_first_launch_doesnt);
    return g_test_run();
}
