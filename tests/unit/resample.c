// For bench/ab_trials.py: resample FILE PERCENT EXPERIMENTS ROUNDS. It makes experiments of a saved
// comparison's rounds, and prints how many raised a false alarm at that threshold. Rounds are drawn with
// replacement, and their sides exchanged where that makes the lead alternate, as it does in `ab`. So the
// noise is as recorded, either side is as likely to be called the new one, and no change is real.
#include "analysis/compare/judge.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double ALPHA = 0.05;

static bool has_two_shapes(const MatchedResult *matched) {
    return matched->runs[SIDE_NEW][SIDE_NEW].count > 0;
}

static bool is_judged(const MatchedResult *matched) {
    const Result *old = runs_at(matched->runs[SIDE_OLD][SIDE_OLD], 1),
                 *new = runs_at(matched->runs[SIDE_NEW][SIDE_OLD], 1);
    return old && new && !(old->details.minor && new->details.minor);
}

static void add_round(MatchedResult *to, const MatchedResult *from, size_t round, bool is_exchanged) {
    for (int i = 0; i < SIDES * SIDES; i++) {
        const Result *result = runs_at(from->runs[(i / SIDES) ^ is_exchanged][i % SIDES], round);
        if (result)
            list_add(&to->runs[i / SIDES][i % SIDES], result);
    }
}

// Adds the round that lies that share of the way through those in which the result was measured.
static void draw_round(MatchedResult *to, const MatchedResult *from, double share, bool is_exchanged) {
    const Runs recorded = from->runs[SIDE_NEW][SIDE_OLD];
    auto_list LIST_OF(size_t) rounds = {0};
    for (size_t round = 1; round < recorded.count; round++)
        if (runs_at(recorded, round))
            list_add(&rounds, round);
    const size_t place = (size_t)(share * (double)rounds.count);
    if (place < rounds.count)
        add_round(to, from, rounds.items[place], is_exchanged ^ (place % 2));
}

// Counts the result's verdicts, of which it has two if it has two shapes.
static void tally(const MatchedResult *matched, Criteria criteria, int counts[VERDICT_COUNT]) {
    for (int best = 0; best <= has_two_shapes(matched); best++)
        counts[judge_rounds(matched, criteria, best).verdict]++;
}

// As in `ab`, a round measures what is undecided, and all is judged after every round.
static bool raises_alarm(const DevicePair *recorded, Criteria criteria, int rounds, GRand *random) {
    const size_t count = recorded->results.count;
    g_autofree MatchedResult *results = g_new0(MatchedResult, count);
    g_autofree bool *is_decided = g_new0(bool, count);
    DevicePair pair = {{0}};
    for (size_t i = 0; i < count; i++) {
        const MatchedResult *from = recorded->results.items[i];
        results[i] = (MatchedResult){{from->devices[SIDE_OLD], from->devices[SIDE_NEW]},
                                     .first = {from->first[SIDE_OLD], from->first[SIDE_NEW]}};
        add_round(list_add(&pair.results, &results[i]), from, 1, false); // It stands for round 0.
    }
    bool has_alarm = false, is_open = true;
    for (int round = 1; round <= rounds && is_open; round++) {
        const double share = g_rand_double(random);
        for (size_t i = 0; i < count; i++)
            if (!is_decided[i])
                draw_round(&results[i], recorded->results.items[i], share, round % 2 == 0);
        g_autoptr(Peers) peers = peers_new(&pair);
        criteria.peers = peers;
        has_alarm = is_open = false;
        for (size_t i = 0; i < count; i++) {
            int counts[VERDICT_COUNT] = {0};
            tally(&results[i], criteria, counts);
            has_alarm |= counts[VERDICT_BETTER] || counts[VERDICT_WORSE];
            is_open |= !(is_decided[i] = !counts[VERDICT_UNSURE]);
        }
    }
    for (size_t i = 0; i < count * SIDES * SIDES; i++)
        g_free(results[i / SIDES / SIDES].runs[i / SIDES % SIDES][i % SIDES].items);
    g_free(pair.results.items);
    return has_alarm;
}

int main(int count, char **arguments) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Document) document = count == 5 ? document_load(arguments[1], &error) : NULL;
    g_auto(Matching) matching = {0};
    if (!document || !matching_find(document, NULL, &matching, &error) || matching.pairs.count != 1 ||
        document->comparison.rounds.value < 1) {
        g_printerr("%s\n",
                   error ? error->message : "it takes the rounds of one device or program, and 3 numbers");
        return 2;
    }
    DevicePair judged = {{0}};
    int verdicts = 0;
    foreach (matched, matching.pairs.items[0]->results)
        if (is_judged(matched))
            verdicts += 1 + has_two_shapes(list_add(&judged.results, matched));
    const Criteria criteria = {.alpha = ALPHA / MAX(verdicts, 1),
                               .threshold = log1p(strtod(arguments[2], NULL) / 100)};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int alarms = 0;
    for (long left = strtol(arguments[3], NULL, 10); left > 0; left--)
        alarms += raises_alarm(&judged, criteria, (int)strtol(arguments[4], NULL, 10), random);
    printf("%d\n", alarms);
    g_free(judged.results.items);
    return 0;
}
