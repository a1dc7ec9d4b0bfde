// Load balancing decides which work-items visit which arcs. Each optimisation takes the visits that suit it,
// and leaves the rest to the next.
#include "bench/graph/operators/lists.cl"

// A group's local memory.
typedef struct {
    LocalList local_lists[LOCAL_LISTS];
    Visit visits[FG ? GROUP : 1];
    uint totals[2][FG ? GROUP : 1];
    uint vote, sum_high, sum_low, least_key;
} GroupMemory;

// A group's view of the step under way.
typedef struct {
    uint step, traits;
    uint barrier_traits; // the step's traits, and any others whose barriers the group must pass too
    Lists lists;
    global StepTally *tally;
    global Visit *pieces;
    local GroupMemory *shared;
} StepContext;

INLINE uint arcs_in(Visit visit) {
    return visit.end - visit.first;
}

// Visits this work-item's share of the arcs, which `lanes` work-items divide among them.
INLINE void visit_arcs(Work *work, const StepContext *context, Visit visit, uint lane, uint lanes) {
#if COOP_CV
    const uint longest = subgroup_max(arcs_in(visit));
#else
    const uint longest = arcs_in(visit);
#endif
    for (uint done = 0; done < longest; done += lanes) {
        if (done + lane < arcs_in(visit))
            visit_arc(work, context->step, visit, visit.first + done + lane);
        apply_requests(work, &context->lists, context->barrier_traits);
    }
}

// This is enough if a step visits each arc once. A user's may do more, and the rest then stays uncut.
INLINE uint room_for_pieces(const Work *work) {
    return work->input.arcs / HUB_DEGREE;
}

INLINE void cut_into_pieces(const Work *work, const StepContext *context, Visit *own) {
    if (arcs_in(*own) < HUB_DEGREE)
        return;
    uint place = atomic_add(&context->tally->pieces, (arcs_in(*own) + PIECE_ARCS - 1) / PIECE_ARCS);
    for (Visit piece = *own; piece.first < own->end; piece.first = piece.end) {
        if (CHECKS_RULES && place >= room_for_pieces(work)) {
            own->first = piece.first;
            return;
        }
        piece.end = min(piece.first + PIECE_ARCS, own->end);
        context->pieces[place++] = piece;
    }
    *own = no_arcs();
}

#if WG
// Work-items with enough arcs race to be the group's next; any winner will do.
INLINE void visit_arcs_by_group(Work *work, const StepContext *context, Visit *own) {
    local GroupMemory *shared = context->shared;
    const uint lane = get_local_id(0);
    for (;;) {
        if (lane == 0)
            cast_vote(&shared->vote, NONE);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (arcs_in(*own) >= GROUP)
            cast_vote(&shared->vote, lane);
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint winner = read_vote(&shared->vote);
        if (lane == winner) {
            shared->visits[0] = *own;
            *own = no_arcs();
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (winner == NONE)
            return;
        visit_arcs(work, context, shared->visits[0], lane, GROUP);
    }
}
#endif

#if SG
INLINE void visit_arcs_by_subgroup(Work *work, const StepContext *context, Visit *own) {
    for (uint bid; (bid = subgroup_max(arcs_in(*own) >= subgroup_size() ? subgroup_lane() + 1 : 0)) > 0;) {
        const uint winner = bid - 1;
        const Visit visit = {subgroup_broadcast(own->first, winner), subgroup_broadcast(own->end, winner),
                             subgroup_broadcast(own->vertex, winner),
                             subgroup_broadcast(own->payload, winner)};
        if (subgroup_lane() == winner)
            *own = no_arcs();
        visit_arcs(work, context, visit, subgroup_lane(), subgroup_size());
    }
}
#endif

#if FG
INLINE void share_visits(local GroupMemory *shared, Visit own) {
    barrier(CLK_LOCAL_MEM_FENCE);
    shared->visits[get_local_id(0)] = own;
    shared->totals[0][get_local_id(0)] = arcs_in(own);
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Returns, for each work-item, the number of arcs that it and all before it have to visit.
INLINE local const uint *scan_visits(local GroupMemory *shared, Visit own) {
    const uint lane = get_local_id(0);
    uint total = arcs_in(own), turn = 0;
    for (uint distance = 1; distance < GROUP; distance *= 4) {
        for (uint back = distance; back < 4 * distance; back += distance)
            total += lane >= back ? shared->totals[turn][lane - back] : 0;
        turn ^= 1;
        shared->totals[turn][lane] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return shared->totals[turn];
}

INLINE uint owner_of(local const uint *totals, uint place) {
    uint owner = 0;
#pragma unroll
    for (uint stride = GROUP / 2; stride > 0; stride /= 2)
        owner += totals[owner + stride - 1] <= place ? stride : 0;
    return owner;
}

// Treats all the group's arcs as one list, of which each work-item takes FG in a pass.
INLINE void visit_arcs_flattened(Work *work, const StepContext *context, Visit own) {
    local const uint *totals = scan_visits(context->shared, own);
    const uint all = totals[GROUP - 1];
    for (uint done = 0; done < all; done += FG * GROUP) {
        const uint first = done + get_local_id(0);
        uint owners[FG];
        for (uint i = 0; i < FG; i++)
            owners[i] = owner_of(totals, first + i * GROUP);
        for (uint i = 0; i < FG; i++) {
            const uint place = first + i * GROUP;
            if (place < all) {
                const Visit visit = context->shared->visits[owners[i]];
                visit_arc(work, context->step, visit, visit.end - (totals[owners[i]] - place));
            }
            apply_requests(work, &context->lists, context->barrier_traits);
        }
    }
}
#endif

// The whole group calls this together. Only its first `holders` work-items have visits.
INLINE void for_each_arc(Work *work, const StepContext *context, Visit own, uint holders) {
    if (GRID)
        cut_into_pieces(work, context, &own);
#if WG
    visit_arcs_by_group(work, context, &own);
#endif
#if SG
    visit_arcs_by_subgroup(work, context, &own);
#endif
#if FG
    share_visits(context->shared, own);
#if GRID && OITERGB && !defined(UNCONDITIONAL_BARRIERS)
    // A few visits, none of them a hub's, are done sooner without the scan.
    const uint lanes = 8, lane = get_local_id(0);
    const bool are_few = holders <= GROUP / lanes;
    // PoCL miscompiles this call inside a branch, so there it is always made, if need be with no arcs.
    if (are_few || IS_POCL)
        visit_arcs(work, context, are_few ? context->shared->visits[lane / lanes] : no_arcs(), lane % lanes,
                   lanes);
    if (are_few)
        return;
#endif
    visit_arcs_flattened(work, context, own);
#else
    visit_arcs(work, context, own, 0, 1);
#endif
}
