// Seeded simulations of `cldyno ab`'s rule, with a look after every round, for false alarms and for power.
#include "analysis/compare/judge.h"
#include "stats/sequential.h"
#include <math.h>

static const double ALPHA = 0.05;

static double normal(GRand *random) {
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

// Each of these draws the logarithm of one result in one process. `common` is the same for all its results.
typedef double (*Draw)(GRand *random, int result, double common);

static double steady(GRand *random, G_GNUC_UNUSED int result, G_GNUC_UNUSED double common) {
    return 0.001 * normal(random);
}

static double heavy_tailed(GRand *random, G_GNUC_UNUSED int result, G_GNUC_UNUSED double common) {
    return 0.001 * normal(random) / fabs(normal(random));
}

// A whole process is faster or slower, so the results' noises are not independent.
static double by_process(GRand *random, G_GNUC_UNUSED int result, double common) {
    return 0.01 * common + 0.0005 * normal(random);
}

// One result's memory lies well in half of the processes, and its quiet peers give no hint of that.
static double by_placement(GRand *random, int result, double common) {
    return steady(random, result, common) + (result == 0 && g_rand_boolean(random) ? 0.05 : 0);
}

static double unlike(GRand *random, int result, G_GNUC_UNUSED double common) {
    return 0.001 * (1 << result) * normal(random);
}

enum { RESULTS = 6, MOST_ROUNDS = 24 };

typedef struct {
    Verdict verdicts[RESULTS];
    size_t rounds;
} Outcome;

// The first result changes by `change`. As in `ab`, a round measures only what is undecided.
static Outcome experiment(GRand *random, Draw draw, double change, double threshold) {
    double differences[RESULTS][MOST_ROUNDS];
    Evidence evidence[RESULTS] = {{0}};
    Noise noises[RESULTS];
    Outcome outcome = {{VERDICT_UNSURE}};
    for (bool is_open = true; is_open && outcome.rounds < MOST_ROUNDS; outcome.rounds++) {
        const double common[] = {normal(random), normal(random)};
        for (int i = 0; i < RESULTS; i++) {
            if (outcome.verdicts[i] != VERDICT_UNSURE)
                continue;
            differences[i][evidence[i].rounds] =
                (i == 0 ? change : 0) + draw(random, i, common[0]) - draw(random, i, common[1]);
            evidence[i] = sequential_evidence(differences[i], evidence[i].rounds + 1, 0);
            noises[i] = evidence[i].noise;
        }
        const Noise shared = sequential_share(noises, RESULTS);
        is_open = false;
        for (int i = 0; i < RESULTS; i++) {
            const double margin = sequential_margin(evidence[i], shared, ALPHA / RESULTS),
                         strict = sequential_margin(evidence[i], shared,
                                                    SEQUENTIAL_SHARE_FOR_CHANGE * ALPHA / RESULTS);
            outcome.verdicts[i] =
                sequential_verdict(evidence[i].mean, margin, strict, threshold, evidence[i].rounds);
            is_open |= outcome.verdicts[i] == VERDICT_UNSURE;
        }
    }
    return outcome;
}

static bool has_alarm(Outcome outcome, int from) {
    for (int i = from; i < RESULTS; i++)
        if (outcome.verdicts[i] == VERDICT_BETTER || outcome.verdicts[i] == VERDICT_WORSE)
            return true;
    return false;
}

static void test_under_one_comparison_in_100_raises_a_false_alarm(void) {
    const int experiments = g_test_thorough() ? 4000 : 600;
    const Draw draws[] = {steady, heavy_tailed, by_process, by_placement, unlike};
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (size_t i = 0; i < G_N_ELEMENTS(draws); i++) {
        int alarms = 0;
        // There is no threshold to hide behind.
        for (int j = 0; j < experiments; j++)
            alarms += has_alarm(experiment(random, draws[i], 0, 0), 0);
        g_test_message("noise %zu: %d alarms in %d", i, alarms, experiments);
        g_assert_cmpint(100 * alarms, <, experiments);
    }
}

static void test_a_small_change_is_found_alone_in_few_rounds(void) {
    enum { EXPERIMENTS = 200 };
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    size_t rounds = 0;
    for (int i = 0; i < EXPERIMENTS; i++) {
        const Outcome outcome = experiment(random, steady, -0.01, 0.005);
        g_assert_cmpint(outcome.verdicts[0], ==, VERDICT_WORSE);
        g_assert_false(has_alarm(outcome, 1));
        rounds += outcome.rounds;
    }
    g_test_message("%zu rounds in %d experiments", rounds, EXPERIMENTS);
    g_assert_cmpuint(rounds, <=, 8 * (size_t)EXPERIMENTS);
}

static void test_same_is_said_only_within_the_threshold(void) {
    enum { EXPERIMENTS = 300 };
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    int wrong = 0;
    for (int i = 0; i < EXPERIMENTS; i++)
        wrong += experiment(random, by_process, 0.05, 0.05).verdicts[0] == VERDICT_SAME;
    g_assert_cmpint(wrong, <=, ALPHA * EXPERIMENTS);
}

// On an H100, the sort of the side that leads a round can be 3.3% quicker.
static Verdict verdict_with_lead(GRand *random, double change, size_t rounds) {
    double differences[MOST_ROUNDS];
    for (size_t i = 0; i < rounds; i++)
        differences[i] = change + (i % 2 ? 0.033 : -0.033) + 0.002 * normal(random);
    const Evidence evidence = sequential_evidence(differences, rounds, 0);
    return sequential_verdict(evidence.mean, sequential_margin(evidence, (Noise){0}, ALPHA),
                              sequential_margin(evidence, (Noise){0}, SEQUENTIAL_SHARE_FOR_CHANGE * ALPHA),
                              0.02, rounds);
}

static void test_the_lead_is_neither_a_change_nor_noise(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (size_t rounds = 1; rounds <= MOST_ROUNDS; rounds++) {
        g_assert_cmpint(verdict_with_lead(random, 0, rounds), ==,
                        rounds < 10 ? VERDICT_UNSURE : VERDICT_SAME);
        g_assert_cmpint(verdict_with_lead(random, -0.04, rounds), ==,
                        rounds < 10 ? VERDICT_UNSURE : VERDICT_WORSE);
    }
}

static void test_only_results_that_agree_share_much(void) {
    const Noise alike[] = {{1, 4}, {1.3, 4}, {0.8, 4}, {1.1, 4}},
                apart[] = {{1, 4}, {100, 4}, {1e4, 4}, {1e6, 4}};
    g_assert_cmpfloat(sequential_share(alike, 4).freedom, ==, 3);
    g_assert_cmpfloat_with_epsilon(sequential_share(alike, 4).variance, 1.05, 0.05);
    g_assert_cmpfloat(sequential_share(apart, 4).freedom, <, 1);
    g_assert_cmpfloat(sequential_share(alike, 1).freedom, ==, 0);
}

static void test_the_forecast_is_when_the_margin_will_do(void) {
    const Noise shared = {0};
    const double left = sequential_rounds_to_verdict((Evidence){10, 0, {1e-2, 5}}, shared, ALPHA, 0.04);
    for (int side = -1; side <= 1; side += 2) {
        const double rounds = (10 + left) * (1 + 0.1 * side);
        const double margin =
            sequential_margin((Evidence){(size_t)rounds, 0, {1e-2, 0.6 * rounds - 1}}, shared, ALPHA);
        g_assert_true((margin <= 0.04) == (side > 0));
    }
}

// One result with either side's shape. The clock steps by 5% at any time, but both of a pair of launches feel
// that alike.
static Judgement judge_recording(const double speeds[SIDES][SIDES], size_t rounds, bool best) {
    enum { SAMPLES = 4 };
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    MatchedResult matched = {0};
    for (size_t step = 0; step < (rounds + 1) * SIDES; step++) {
        const Side shape = step % SIDES;
        const uint32_t clocks = g_rand_int(random);
        for (Side side = SIDE_OLD; side < SIDES; side++) {
            double samples[SAMPLES];
            for (int i = 0; i < SAMPLES; i++)
                samples[i] = speeds[side][shape] * (clocks >> i & 1 ? 1.05 : 1) * exp(1e-4 * normal(random));
            Result *result = result_new("test", 1, (Properties){0}, "GB/s");
            result_set_samples(result, samples, SAMPLES);
            result_set_detail(result, "paired", FLAG(true));
            result->details.tuned_on = (MaybeSide){true, shape};
            result->details.seconds = (MaybeReal){true, 1};
            g_ptr_array_add(results, result);
            matched.first[side] = list_add(&matched.runs[side][shape], result);
        }
    }
    const Judgement judgement =
        judge_rounds(&matched, (Criteria){.alpha = ALPHA, .threshold = log1p(0.005)}, best);
    for (int i = 0; i < SIDES * SIDES; i++)
        g_free(matched.runs[i / SIDES][i % SIDES].items);
    return judgement;
}

static void test_pairs_cancel_a_clock_that_steps(void) {
    const double same[SIDES][SIDES] = {{100, 101}, {100, 101}},
                 slower[SIDES][SIDES] = {{100, 101}, {99, 100}};
    for (int best = 0; best <= 1; best++) {
        g_assert_cmpint(judge_recording(same, 6, best).verdict, ==, VERDICT_SAME);
        g_assert_cmpint(judge_recording(slower, 6, best).verdict, ==, VERDICT_WORSE);
        g_assert_cmpfloat_with_epsilon(judge_recording(slower, 6, best).change, log(0.99), 5e-4);
    }
}

static void test_another_shape_may_make_up_for_a_loss(void) {
    const double speeds[SIDES][SIDES] = {{100, 50}, {50, 150}};
    g_assert_cmpint(judge_recording(speeds, 12, false).verdict, ==, VERDICT_WORSE);
    g_assert_cmpint(judge_recording(speeds, 12, true).verdict, ==, VERDICT_BETTER);
    g_assert_cmpfloat_with_epsilon(judge_recording(speeds, 12, true).change, log(1.5), 0.03);
}

static void test_an_unsure_result_says_how_long_it_needs(void) {
    const double speeds[SIDES][SIDES] = {{100, 100}, {80, 80}};
    const Judgement early = judge_recording(speeds, 1, false);
    g_assert_cmpint(early.verdict, ==, VERDICT_UNSURE);
    // A round has two sides and two shapes, of a second each.
    g_assert_cmpfloat(early.seconds_to_verdict.value, ==, 4 * (SEQUENTIAL_LEAST_FOR_CHANGE - 1));
    g_assert_false(judge_recording(speeds, SEQUENTIAL_LEAST_FOR_CHANGE, false).seconds_to_verdict.is_known);
}

int main(int count, char **arguments) {
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/judge/false-alarms", test_under_one_comparison_in_100_raises_a_false_alarm);
    g_test_add_func("/judge/power", test_a_small_change_is_found_alone_in_few_rounds);
    g_test_add_func("/judge/same", test_same_is_said_only_within_the_threshold);
    g_test_add_func("/judge/lead", test_the_lead_is_neither_a_change_nor_noise);
    g_test_add_func("/judge/sharing", test_only_results_that_agree_share_much);
    g_test_add_func("/judge/forecast", test_the_forecast_is_when_the_margin_will_do);
    g_test_add_func("/judge/pairs", test_pairs_cancel_a_clock_that_steps);
    g_test_add_func("/judge/shapes", test_another_shape_may_make_up_for_a_loss);
    g_test_add_func("/judge/unsure", test_an_unsure_result_says_how_long_it_needs);
    return g_test_run();
}
