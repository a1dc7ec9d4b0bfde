#include "hardware/nvml.h"

#include <gmodule.h>

// From NVML's reference manual; its header comes only with the CUDA toolkit.
enum { NVML_SUCCESS = 0, NVML_ERROR_INSUFFICIENT_SIZE = 7, NVML_CLOCK_MEM = 2 };
typedef struct NvmlDevice *NvmlHandle;

struct Nvml {
    GModule *library;
    NvmlHandle handle;
};

// Sets `function` to the library's, or to NULL: older drivers lack some.
#define FIND(nvml, name, function) g_module_symbol((nvml)->library, name, (void **)&(function))

static char *uuid_of(const Device *device) {
    cl_uchar bytes[CL_UUID_SIZE_KHR];
    if (!device_query(device, CL_DEVICE_UUID_KHR, bytes, sizeof bytes))
        return NULL;
    GString *uuid = g_string_new("GPU");
    for (size_t i = 0; i < sizeof bytes; i++)
        g_string_append_printf(uuid, "%s%02x", i == 0 || i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "",
                               bytes[i]);
    return g_string_free(uuid, FALSE);
}

// A MIG slice has a UUID of another form, so it isn't found and doesn't get the whole board's ceilings.
Nvml *nvml_open(const Device *device) {
    g_autofree char *uuid = device->nvidia_capability ? uuid_of(device) : NULL;
    Nvml nvml = {.library = uuid ? g_module_open("libnvidia-ml.so.1", G_MODULE_BIND_LOCAL) : NULL};
    int (*init)(void), (*find_by_uuid)(const char *, NvmlHandle *);
    ocl_announce("opening NVML");
    if (!nvml.library || !FIND(&nvml, "nvmlInit_v2", init) ||
        !FIND(&nvml, "nvmlDeviceGetHandleByUUID", find_by_uuid) || init() != NVML_SUCCESS)
        return NULL;
    Nvml *opened = g_memdup2(&nvml, sizeof nvml);
    if (find_by_uuid(uuid, &opened->handle) != NVML_SUCCESS)
        g_clear_pointer(&opened, nvml_close);
    return opened;
}

void nvml_close(Nvml *nvml) {
    int (*shut_down)(void);
    if (nvml && FIND(nvml, "nvmlShutdown", shut_down))
        shut_down();
    g_free(nvml);
}

// Calls a function that fills in one or two unsigned numbers, and returns the first.
static unsigned read_number(const Nvml *nvml, const char *name) {
    int (*get)(NvmlHandle, unsigned *);
    unsigned numbers[2] = {0};
    return nvml && FIND(nvml, name, get) && get(nvml->handle, numbers) == NVML_SUCCESS ? numbers[0] : 0;
}

BoardFacts nvml_board_facts(const Nvml *nvml) {
    // The link's current generation drops while it is idle; the maximum is that of this GPU in this slot.
    BoardFacts facts = {.memory_bus_bits = read_number(nvml, "nvmlDeviceGetMemoryBusWidth"),
                        .pcie_generation = read_number(nvml, "nvmlDeviceGetMaxPcieLinkGeneration"),
                        .pcie_lanes = read_number(nvml, "nvmlDeviceGetMaxPcieLinkWidth")};
    int (*get_clock)(NvmlHandle, int, unsigned *);
    if (nvml && FIND(nvml, "nvmlDeviceGetMaxClockInfo", get_clock) &&
        get_clock(nvml->handle, NVML_CLOCK_MEM, &facts.memory_clock_mhz) != NVML_SUCCESS)
        facts.memory_clock_mhz = 0;
    return facts;
}

unsigned nvml_utilisation(const Nvml *nvml) {
    return read_number(nvml, "nvmlDeviceGetUtilizationRates");
}

unsigned nvml_compute_processes(const Nvml *nvml) {
    int (*list)(NvmlHandle, unsigned *, void *);
    unsigned count = 0;
    // With no room for the list, the call gives its length.
    return nvml && FIND(nvml, "nvmlDeviceGetComputeRunningProcesses_v3", list) &&
                   list(nvml->handle, &count, NULL) == NVML_ERROR_INSUFFICIENT_SIZE
               ? count
               : 0;
}
