// The verdicts on a document that holds two sides (see sides.h). docs/comparing.md has the method.
#pragma once

#include "analysis/sides.h"

typedef struct {
    double threshold;   // 0.02 for 2%
    char *const *pairs; // the values of --pair, or NULL
    bool in_rounds;     // the runs were interleaved, and run 0 only tuned or warmed up
    bool is_final;      // no more rounds will come
} CompareOptions;

// Sets the document's "comparison" and "summary". Fails if the devices can't be paired.
bool compare_sides(json_t *document, const CompareOptions *options, GError **error);

size_t compare_count(const json_t *document, const char *verdict);
