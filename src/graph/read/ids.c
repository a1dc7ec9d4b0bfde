#include "graph/read/ids.h"

#include "base/text.h"
#include "graph/array.h"
#include "graph/scramble.h"
#include "graph/sort.h"
#include "os/spread.h"

enum { IDS_BATCH = 512, PREFETCH_AHEAD = 32 };

void ids_clear(Ids *ids) {
    g_free(ids->ids);
    g_free(ids->slots);
    *ids = (Ids){0};
}

static uint64_t home_of(const Ids *ids, uint64_t id) {
    return scramble(id ^ ids->salt) & ids->slot_mask;
}

// Threads race for the empty slots; who wins one makes no difference to any id's place.
static void fill_slots(void *data, uint32_t start, uint32_t end) {
    const Ids *ids = data;
    for (uint32_t place = start; place < end; place++) {
        __builtin_prefetch(&ids->slots[home_of(ids, ids->ids[MIN(place + PREFETCH_AHEAD, end - 1)])], 1);
        uint64_t slot = home_of(ids, ids->ids[place]);
        while (!g_atomic_int_compare_and_exchange((int *)&ids->slots[slot], 0, (int)place + 1))
            slot = (slot + 1) & ids->slot_mask;
    }
}

// The old table goes first, as the ids alone can fill the new one. The salt is random, so that no pattern of
// ids collides by design; the graph doesn't depend on it.
static bool grow_table(Ids *ids, GError **error) {
    const uint64_t slots = MAX(2 * (ids->slot_mask + 1), 4 * IDS_BATCH);
    g_free(ids->slots);
    ids->slots = array_new(slots, sizeof *ids->slots, error);
    if (!ids->slots)
        return false;
    ids->slot_mask = slots - 1;
    ids->salt = (uint64_t)g_random_int() << 32 | g_random_int();
    spread_range(ids->count, fill_slots, ids);
    return true;
}

static bool make_room_for_batch(Ids *ids, GError **error) {
    const uint32_t wanted = ids->count + IDS_BATCH;
    if (wanted > ids->room) {
        if (!array_resize(&ids->ids, ids->room, wanted + wanted / 4, sizeof *ids->ids, error))
            return false;
        ids->room = wanted + wanted / 4;
    }
    return wanted <= ids->slot_mask / 2 || grow_table(ids, error);
}

static bool place_batch(Ids *ids, const uint64_t *batch, size_t count, uint32_t *places, GError **error) {
    if (!make_room_for_batch(ids, error))
        return false;
    uint64_t homes[IDS_BATCH];
    for (size_t i = 0; i < count; i++) {
        homes[i] = home_of(ids, batch[i]);
        __builtin_prefetch(&ids->slots[homes[i]]);
    }
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&ids->ids[MAX(ids->slots[homes[i]], 1) - 1]);
    // The few ids that aren't in their home slots wait, so that fetching their next candidates overlaps too.
    uint16_t displaced[IDS_BATCH] = {0};
    size_t displaced_count = 0;
    for (size_t i = 0; i < count; i++) {
        places[i] = MAX(ids->slots[homes[i]], 1) - 1;
        displaced[displaced_count] = (uint16_t)i;
        displaced_count += !ids->slots[homes[i]] || ids->ids[places[i]] != batch[i];
    }
    for (size_t d = 0; d < displaced_count; d++)
        __builtin_prefetch(&ids->ids[MAX(ids->slots[(homes[displaced[d]] + 1) & ids->slot_mask], 1) - 1]);
    for (size_t d = 0; d < displaced_count; d++) {
        const size_t i = displaced[d];
        uint64_t slot = homes[i];
        while (ids->slots[slot] && ids->ids[ids->slots[slot] - 1] != batch[i])
            slot = (slot + 1) & ids->slot_mask;
        if (!ids->slots[slot]) {
            ids->ids[ids->count++] = batch[i];
            ids->slots[slot] = ids->count;
        }
        places[i] = ids->slots[slot] - 1;
    }
    return ids->count <= GRAPH_MOST_VERTICES ||
           fail(error, ERROR_INPUT, "there are more than %s vertices, which is the limit",
                text_count(GRAPH_MOST_VERTICES).text);
}

bool ids_place(Ids *ids, const uint64_t *given, size_t count, uint32_t *places, GError **error) {
    for (size_t done = 0; done < count; done += IDS_BATCH)
        if (!place_batch(ids, given + done, MIN(count - done, IDS_BATCH), places + done, error))
            return false;
    return true;
}

typedef struct {
    const uint32_t *places; // of each vertex
    uint32_t *vertices;     // of each place
} Renumbering;

static void invert_places(void *data, uint32_t start, uint32_t end) {
    const Renumbering renumbering = *(Renumbering *)data;
    for (uint32_t vertex = start; vertex < end; vertex++) {
        __builtin_prefetch(&renumbering.vertices[renumbering.places[MIN(vertex + PREFETCH_AHEAD, end - 1)]],
                           1);
        renumbering.vertices[renumbering.places[vertex]] = vertex;
    }
}

bool ids_sort(Ids *ids, Edges *edges, GError **error) {
    g_clear_pointer(&ids->slots, g_free);
    g_autofree uint32_t *places = array_new(ids->count, sizeof *places, error);
    if (!places)
        return false;
    for (uint32_t place = 0; place < ids->count; place++)
        places[place] = place;
    sort_keys(ids->ids, places, sizeof *places, ids->count);
    g_autofree uint32_t *vertices = array_new(ids->count, sizeof *vertices, error);
    if (!vertices)
        return false;
    Renumbering renumbering = {places, vertices};
    spread_range(ids->count, invert_places, &renumbering);
    edges_renumber(edges, vertices);
    return true;
}
