#include "stats/sequential.h"

#include "stats/summary.h"
#include <glib.h>
#include <math.h>

// The variance of the effects that are mixed over, in units of one round's. Any value is valid, and this one
// makes the intervals narrowest at about five rounds.
static const double EFFECT_VARIANCE = 25;

// Like results run in the same processes, so their noises aren't independent, and many of them must not count
// for much.
enum { MOST_SHARED_FREEDOM = 6 };

// Among fewer rounds, those that trimming sets aside may be all that shows how much processes differ.
enum { LEAST_ROUNDS_TO_TRIM = 10 };

// What leading adds to the difference in every other round, from the first on, and takes from it in the rest.
// It is 0 unless those two sets lie further apart than either is wide, which chance hardly ever brings about.
static double worth_of_lead(const double *differences, size_t count) {
    double middles[2], least[2] = {INFINITY, INFINITY}, most[2] = {-INFINITY, -INFINITY};
    g_autofree double *half = g_new(double, count);
    for (size_t parity = 0; parity < 2; parity++) {
        size_t used = 0;
        for (size_t i = parity; i < count; i += 2) {
            half[used++] = differences[i];
            least[parity] = fmin(least[parity], differences[i]);
            most[parity] = fmax(most[parity], differences[i]);
        }
        middles[parity] = summarise(half, used).median;
    }
    const double gap = fmax(least[0] - most[1], least[1] - most[0]);
    return gap > fmax(most[0] - least[0], most[1] - least[1]) ? (middles[0] - middles[1]) / 2 : 0;
}

// The lead cancels in the mean, but would pass for noise, and so put off a verdict for hundreds of rounds.
static Evidence trimmed_evidence(const double *differences, size_t count) {
    const double lead = worth_of_lead(differences, count);
    g_autofree double *levelled = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        levelled[i] = differences[i] - (i % 2 ? -lead : lead);
    const Difference trimmed = difference_of_pairs(levelled, count);
    const double squares = (double)count * trimmed.error * trimmed.error * trimmed.freedom,
                 freedom = trimmed.freedom - (lead != 0);
    return (Evidence){count, trimmed.mean, {squares / freedom, freedom}};
}

Evidence sequential_evidence(const double *differences, size_t count, double least_variance) {
    const double n = (double)count;
    Evidence evidence = {count,
                         summary_mean(differences, count),
                         {summary_squared_deviations(differences, count) / fmax(n - 1, 1), n - 1}};
    if (count >= LEAST_ROUNDS_TO_TRIM)
        evidence = trimmed_evidence(differences, count);
    evidence.noise.variance = fmax(evidence.noise.variance, least_variance);
    return evidence;
}

// The true variances are taken to follow a scaled inverse chi-squared distribution with that freedom. This
// finds its likeliest scale, by expectation and maximisation.
static Noise fit_scale(const Noise *noises, size_t count, double freedom) {
    enum { STEPS = 30 };
    Noise shared = {0, freedom};
    for (size_t i = 0; i < count; i++)
        shared.variance += noises[i].variance / (double)count;
    for (int step = 0; step < STEPS; step++) {
        double precisions = 0;
        for (size_t i = 0; i < count; i++)
            precisions += (freedom + noises[i].freedom) /
                          (freedom * shared.variance + noises[i].freedom * noises[i].variance);
        shared.variance = (double)count / precisions;
    }
    return shared;
}

static double log_likelihood(const Noise *noises, size_t count, Noise shared) {
    const double half = shared.freedom / 2, squares = shared.freedom * shared.variance;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const double both = half + noises[i].freedom / 2;
        sum += lgamma(both) - lgamma(half) + half * log(squares) -
               both * log(squares + noises[i].freedom * noises[i].variance);
    }
    return sum;
}

Noise sequential_share(const Noise *noises, size_t count) {
    g_autofree Noise *known = g_new(Noise, count);
    size_t used = 0;
    for (size_t i = 0; i < count; i++)
        if (noises[i].freedom > 0 && noises[i].variance > 0)
            known[used++] = noises[i];
    Noise best = {0};
    double highest = -INFINITY;
    for (size_t halves = 1; used > 1 && halves <= 2 * MIN(used - 1, MOST_SHARED_FREEDOM); halves++) {
        const Noise shared = fit_scale(known, used, (double)halves / 2);
        const double likelihood = log_likelihood(known, used, shared);
        if (likelihood > highest) {
            highest = likelihood;
            best = shared;
        }
    }
    return best;
}

// The others may raise a result's variance, but never lower it, for it may be unlike them after all.
static Noise moderated(Noise own, Noise shared) {
    const double freedom = own.freedom + shared.freedom,
                 squares = own.freedom * own.variance + shared.freedom * shared.variance;
    return (Noise){fmax(own.variance, freedom > 0 ? squares / freedom : 0), freedom};
}

// The mixture's likelihood ratio is ((1 + x) / (1 + x / spread)) ^ ((freedom + 1) / 2) / sqrt(spread), where
// x is t squared over the freedom. By Ville's inequality it ever reaches 1 / alpha with a chance of at most
// alpha, so the margin is where it does.
static double margin_after(double rounds, Noise noise, double alpha) {
    const double spread = 1 + rounds * EFFECT_VARIANCE,
                 quotient = pow(sqrt(spread) / alpha, 2 / (noise.freedom + 1));
    if (rounds < SEQUENTIAL_LEAST_FOR_SAME || quotient >= spread)
        return INFINITY;
    return sqrt(noise.freedom * (quotient - 1) / (1 - quotient / spread) * noise.variance / rounds);
}

double sequential_margin(Evidence evidence, Noise shared, double alpha) {
    return margin_after((double)evidence.rounds, moderated(evidence.noise, shared), alpha);
}

Verdict sequential_verdict(double gain, double margin, double strict_margin, double threshold,
                           size_t rounds) {
    if (difference_verdict(gain, margin, threshold) == VERDICT_SAME)
        return VERDICT_SAME;
    return rounds < SEQUENTIAL_LEAST_FOR_CHANGE ? VERDICT_UNSURE
                                                : difference_verdict(gain, strict_margin, threshold);
}

double sequential_rounds_to_verdict(Evidence evidence, Noise shared, double alpha, double threshold) {
    enum { MOST_ROUNDS = 1000000 };
    const Noise now = moderated(evidence.noise, shared);
    const double so_far = (double)evidence.rounds, beyond = fabs(evidence.mean) - threshold;
    // An estimate that lies on the threshold does so partly by chance.
    const double distance = fmax(fabs(beyond), fmin(sqrt(now.variance / so_far), threshold));
    const size_t least = beyond > 0 ? SEQUENTIAL_LEAST_FOR_CHANGE : SEQUENTIAL_LEAST_FOR_SAME;
    for (size_t rounds = MAX(evidence.rounds, least); rounds < MOST_ROUNDS; rounds += 1 + rounds / 16) {
        const size_t trimmed = rounds < LEAST_ROUNDS_TO_TRIM ? 0 : rounds / 5 * 2;
        const Noise then = {now.variance, shared.freedom + (double)(rounds - trimmed - 1)};
        if (margin_after((double)rounds, then, beyond > 0 ? SEQUENTIAL_SHARE_FOR_CHANGE * alpha : alpha) <=
            distance)
            return (double)rounds - so_far;
    }
    return INFINITY;
}
