// An interval for the difference between two sides that may be looked at after every round. It is the
// confidence sequence that comes from mixing Student's likelihood ratio over a normal effect, with a variance
// that like results share by empirical Bayes. docs/verdicts.md gives the rule in words.
#pragma once

#include "stats/difference.h"

// With fewer rounds, a few processes that happened to be alike could pass for the truth.
enum { SEQUENTIAL_LEAST_FOR_SAME = 3, SEQUENTIAL_LEAST_FOR_CHANGE = 5 };

// A false `better` or `worse` costs more than a late one, so they get only this share of an interval's alpha.
#define SEQUENTIAL_SHARE_FOR_CHANGE 0.2

// How much one round's difference varies, and the degrees of freedom of that. All zeros is no knowledge.
typedef struct {
    double variance, freedom;
} Noise;

// What some rounds say.
typedef struct {
    size_t rounds;
    double mean;
    Noise noise;
} Evidence;

// From each round's difference, in their order. The variance is never taken to be below `least_variance`,
// which is what the launches within a round show. `count` is at least 1.
Evidence sequential_evidence(const double *differences, size_t count, double least_variance);

// What the noises of like results say about any one of them. It has the fewer degrees of freedom, the less
// they agree.
Noise sequential_share(const Noise *noises, size_t count);

// Half the width of the interval, or INFINITY. The chance that it ever misses the truth, in any number of
// rounds, is at most `alpha`.
double sequential_margin(Evidence evidence, Noise shared, double alpha);

// As difference_verdict, but only after enough rounds. `strict_margin` is the one for a change.
Verdict sequential_verdict(double gain, double margin, double strict_margin, double threshold, size_t rounds);

// About how many more rounds a verdict would take, or INFINITY.
double sequential_rounds_to_verdict(Evidence evidence, Noise shared, double alpha, double threshold);
