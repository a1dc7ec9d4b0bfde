// Carrying out push, keep and count_change: an atomic for each, for each sub-group (COOP_CV), or for each
// group (COOP_WG).
#include "bench/graph/operators/work.cl"

typedef struct {
    global uint *items, *count;
    uint room; // beyond it items are counted but not stored, which ends the solve with an error
} List;

enum { LOCAL_LIST_ITEMS = 8 * GROUP, LOCAL_LISTS = ALL_TRAITS & KEEPS ? 2 : 1 };

// With COOP_WG a group gathers items here, and then moves them to the global list with one atomic.
typedef struct {
    uint count, first;
    uint items[COOP_WG ? LOCAL_LIST_ITEMS : 1];
} LocalList;

typedef struct {
    List pushed, kept;
    global uint *changes;
    local LocalList *local_lists; // one for each of the two lists
} Lists;

// Raises the count for each caller that `wants` an index, and returns an index of its own to each.
INLINE uint reserve_index(global uint *count, bool wants) {
#if COOP_CV
    const uint total = subgroup_count(wants);
    const uint first = total > 0 && subgroup_lane() == 0 ? atomic_add(count, total) : 0;
    return subgroup_broadcast(first, 0) + subgroup_count_before(wants);
#else
    return wants ? atomic_inc(count) : 0;
#endif
}

INLINE void append(List list, local LocalList *local_list, uint item) {
    if (COOP_WG && item != NONE) {
        const uint place = atomic_inc(&local_list->count);
        if (place < LOCAL_LIST_ITEMS) {
            local_list->items[place] = item;
            item = NONE;
        }
    }
    const uint place = reserve_index(list.count, item != NONE);
    if (item != NONE && place < list.room)
        list.items[place] = item;
}

#ifdef POCL_DEVICE_ADDRESS_BITS
#define IS_POCL 1
#else
#define IS_POCL 0
#endif

// A signalled change usually waits for the step's end. But there, right after a loop with a barrier, PoCL 6
// and 7 would send all work-items the way that the first goes.
#if IS_POCL && !defined(__NVPTX__)
#define SIGNALS_AT_ONCE 1
#else
#define SIGNALS_AT_ONCE 0
#endif

INLINE void pass_signal_on(const Work *work, global uint *changes) {
    if (work->has_changed && peek(*changes) == 0)
        poke(*changes, 1u);
}

// Carries out what the application has asked for with push, keep and count_change. With COOP_CV a whole
// sub-group must call this together.
INLINE void apply_requests(Work *work, const Lists *lists, uint traits) {
    if (SIGNALS_AT_ONCE)
        pass_signal_on(work, lists->changes);
    if (traits & PUSHES)
        append(lists->pushed, lists->local_lists, work->to_push);
    if (traits & KEEPS)
        append(lists->kept, lists->local_lists + LOCAL_LISTS - 1, work->to_keep);
    if (traits & COUNTS)
        reserve_index(lists->changes, work->to_count);
    if (CHECKS_RULES && traits & COUNTS && work->more_changes > 0)
        atomic_add(lists->changes, work->more_changes);
    work->to_push = work->to_keep = NONE;
    work->to_count = false;
    work->more_changes = 0;
}

INLINE void flush_local_list(List list, local LocalList *local_list) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint count = min(local_list->count, (uint)LOCAL_LIST_ITEMS);
    if (get_local_id(0) == 0 && count > 0)
        local_list->first = atomic_add(list.count, count);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < count; i += GROUP)
        if (local_list->first + i < list.room)
            list.items[local_list->first + i] = local_list->items[i];
    if (get_local_id(0) == 0)
        local_list->count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void flush_local_lists(const Lists *lists, uint traits) {
    if (COOP_WG && traits & PUSHES)
        flush_local_list(lists->pushed, lists->local_lists);
    if (COOP_WG && traits & KEEPS)
        flush_local_list(lists->kept, lists->local_lists + LOCAL_LISTS - 1);
}
