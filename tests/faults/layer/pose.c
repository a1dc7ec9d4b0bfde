// Poses as a real device, from the facts that it reported. Kernels still run on the driver beneath.
//
//   FAULT_POSE         a JSON file of devices: {"a name": {"reports": {...}}}. docs/devices.md lists the keys
//   FAULT_POSE_AS      the name of one of them
//   FAULT_POSE_CLAIMS  it also states the extensions of OpenCL C that the driver beneath can't compile
//
// Facts that other files can state or enforce become the defaults of their faults, so any fault overrides the
// pose. A vendor's query that the facts don't answer is refused.
#include "layer.h"

#include <CL/cl_ext.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum {
    FIRST_OF_EXTENSIONS = 0x2000,
    TOPOLOGY_AMD = 0x4037,
    PCI_BUS_ID_NV = 0x4008,
    PCI_DOMAIN_ID_NV = 0x400A
};

static Dispatch next;
static json_t *reports, *implied_faults;

typedef enum { TEXT, UINT, SIZES, BEFORE_DOT, AFTER_DOT } Form;

static const struct {
    const char *key;
    cl_device_info query;
    Form form;
} answers[] = {
    {"vendor", CL_DEVICE_VENDOR, TEXT},
    {"vendor_id", CL_DEVICE_VENDOR_ID, UINT},
    {"driver", CL_DRIVER_VERSION, TEXT},
    {"version", CL_DEVICE_VERSION, TEXT},
    {"c_version", CL_DEVICE_OPENCL_C_VERSION, TEXT},
    {"profile", CL_DEVICE_PROFILE, TEXT},
    {"address_bits", CL_DEVICE_ADDRESS_BITS, UINT},
    {"float_lanes", CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, UINT},
    {"unified_memory", CL_DEVICE_HOST_UNIFIED_MEMORY, UINT},
    {"linker", CL_DEVICE_LINKER_AVAILABLE, UINT},
    {"item_sizes", CL_DEVICE_MAX_WORK_ITEM_SIZES, SIZES},
    {"board_name_amd", CL_DEVICE_BOARD_NAME_AMD, TEXT},
    {"pcie_id_amd", CL_DEVICE_PCIE_ID_AMD, UINT},
    {"simd_per_unit_amd", CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD, UINT},
    {"simd_width_amd", CL_DEVICE_SIMD_WIDTH_AMD, UINT},
    {"wavefront_amd", CL_DEVICE_WAVEFRONT_WIDTH_AMD, UINT},
    {"memory_channels_amd", CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD, UINT},
    {"gfxip_amd", CL_DEVICE_GFXIP_MAJOR_AMD, BEFORE_DOT},
    {"gfxip_amd", CL_DEVICE_GFXIP_MINOR_AMD, AFTER_DOT},
    {"ip_version_intel", CL_DEVICE_IP_VERSION_INTEL, UINT},
    {"device_id_intel", CL_DEVICE_ID_INTEL, UINT},
    {"sub_group_sizes_intel", CL_DEVICE_SUB_GROUP_SIZES_INTEL, SIZES},
    {"compute_capability_nv", CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, BEFORE_DOT},
    {"compute_capability_nv", CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, AFTER_DOT},
};

static const char *text_of(const char *key) {
    const char *text = json_string_value(json_object_get(reports, key));
    return text ? text : "";
}

static bool has_word(const char *list, const char *word) {
    const size_t length = strlen(word);
    for (const char *at = list; (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static bool claims(const char *extension) {
    return has_word(text_of("extensions"), extension);
}

static cl_int answer_fact(const json_t *fact, Form form, size_t room, void *value, size_t *length) {
    const char *text = json_string_value(fact);
    if (form == TEXT)
        return answer(text, strlen(text) + 1, room, value, length);
    if (form == SIZES) {
        size_t sizes[8], count = 0;
        for (; count < json_array_size(fact) && count < COUNT(sizes); count++)
            sizes[count] = (size_t)json_integer_value(json_array_get(fact, count));
        return answer(sizes, count * sizeof *sizes, room, value, length);
    }
    const cl_uint number = form == UINT
                               ? (cl_uint)json_integer_value(fact) + json_is_true(fact)
                               : (cl_uint)strtoul(form == AFTER_DOT ? strchr(text, '.') + 1 : text, NULL, 10);
    return answer(&number, sizeof number, room, value, length);
}

static cl_int answer_extensions(cl_device_id device, size_t room, void *value, size_t *length) {
    static const char *const in_language[] = {"cl_khr_fp16", "cl_khr_subgroup", "cl_intel_subgroup",
                                              "cl_khr_integer_dot_product", "cl_arm_integer_dot_product"};
    char real[8192] = "", stated[8192] = "", *rest = NULL, *all = strdup(text_of("extensions"));
    next.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof real, real, NULL);
    for (char *name = strtok_r(all, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
        bool is_withheld = false;
        for (size_t i = 0; i < COUNT(in_language) && !fault("POSE_CLAIMS"); i++)
            is_withheld |=
                strncmp(name, in_language[i], strlen(in_language[i])) == 0 && !has_word(real, name);
        if (!is_withheld)
            (void)snprintf(stated + strlen(stated), sizeof stated - strlen(stated), "%s ", name);
    }
    free(all);
    return answer(stated, strlen(stated) + 1, room, value, length);
}

static cl_int answer_pci_address(cl_device_info query, size_t room, void *value, size_t *length) {
    cl_uint parts[4]; // the domain, bus, device and function
    const char *text = text_of("pci_address");
    for (size_t i = 0; i < COUNT(parts); i++) {
        char *end;
        parts[i] = (cl_uint)strtoul(text, &end, 16);
        if (end == text)
            return CL_INVALID_VALUE;
        text = *end ? end + 1 : end;
    }
    if (query == CL_DEVICE_PCI_BUS_INFO_KHR && claims("cl_khr_pci_bus_info"))
        return answer(parts, sizeof parts, room, value, length);
    if (query == TOPOLOGY_AMD && claims("cl_amd_device_attribute_query"))
        return answer((cl_uchar[24]){1, [21] = parts[1], parts[2], parts[3]}, 24, room, value, length);
    if (query >= PCI_BUS_ID_NV && query <= PCI_DOMAIN_ID_NV && claims("cl_nv_device_attribute_query"))
        return answer(&parts[(query - PCI_BUS_ID_NV + 1) % 3], sizeof *parts, room, value, length);
    return CL_INVALID_VALUE;
}

// OpenCL 3.0 names the optional parts of the language in a list of its own.
static cl_int answer_features(const json_t *names, size_t room, void *value, size_t *length) {
    cl_name_version features[32] = {0};
    size_t count = 0;
    for (; count < json_array_size(names) && count < COUNT(features); count++)
        (void)snprintf(features[count].name, sizeof features[count].name, "%s",
                       json_string_value(json_array_get(names, count)));
    return answer(features, count * sizeof *features, room, value, length);
}

static cl_int CL_API_CALL get_device_info(cl_device_id device, cl_device_info query, size_t room, void *value,
                                          size_t *length) {
    for (size_t i = 0; i < COUNT(answers); i++)
        if (query == answers[i].query && json_object_get(reports, answers[i].key))
            return answer_fact(json_object_get(reports, answers[i].key), answers[i].form, room, value,
                               length);
    if (query == CL_DEVICE_EXTENSIONS)
        return answer_extensions(device, room, value, length);
    if (query == CL_DEVICE_OPENCL_C_FEATURES && json_object_get(reports, "c_features"))
        return answer_features(json_object_get(reports, "c_features"), room, value, length);
    if (query == CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT && strcmp(text_of("type"), "cpu") != 0)
        return answer(&(cl_uint){1}, sizeof(cl_uint), room, value, length);
    if (query == CL_DEVICE_SVM_CAPABILITIES && strncmp(text_of("version"), "OpenCL 1.", 9) == 0)
        return CL_INVALID_VALUE;
    if (query >= FIRST_OF_EXTENSIONS)
        return answer_pci_address(query, room, value, length);
    return next.clGetDeviceInfo(device, query, room, value, length);
}

static cl_int CL_API_CALL get_platform_info(cl_platform_id platform, cl_platform_info query, size_t room,
                                            void *value, size_t *length) {
    const json_t *name = json_object_get(reports, "platform");
    if (query == CL_PLATFORM_NAME && name)
        return answer_fact(name, TEXT, room, value, length);
    return next.clGetPlatformInfo(platform, query, room, value, length);
}

static cl_int CL_API_CALL compile_without_linker(cl_program program, cl_uint count,
                                                 const cl_device_id *devices, const char *options,
                                                 cl_uint header_count, const cl_program *headers,
                                                 const char **header_names,
                                                 void(CL_CALLBACK *notify)(cl_program, void *), void *data) {
    observe("beyond_limit", 0);
    return next.clCompileProgram(program, count, devices, options, header_count, headers, header_names,
                                 notify, data);
}

const char *posed_fault(const char *name) {
    return json_string_value(json_object_get(implied_faults, name));
}

static void imply(const char *name, json_int_t number) {
    json_object_set_new(implied_faults, name, json_sprintf("%" JSON_INTEGER_FORMAT, number));
}

static void imply_faults(void) {
    static const struct {
        const char *key, *fault;
    } numbers[] = {
        {"compute_units", "UNITS"},       {"clock_mhz", "MHZ"},
        {"memory_bytes", "MEMORY"},       {"largest_buffer_bytes", "LARGEST_BUFFER"},
        {"largest_group", "GROUP_LIMIT"}, {"local_bytes", "LOCAL"},
        {"constant_bytes", "CONSTANT"},   {"memory_bytes", "ALL_BUFFERS"},
    };
    implied_faults = json_object();
    for (size_t i = 0; i < COUNT(numbers); i++)
        if (json_object_get(reports, numbers[i].key))
            imply(numbers[i].fault, json_integer_value(json_object_get(reports, numbers[i].key)));
    json_object_set(implied_faults, "NAME", json_object_get(reports, "name"));
    imply("CACHE", json_integer_value(json_object_get(reports, "cache_bytes")));
    imply("TYPE", strcmp(text_of("type"), "cpu") == 0           ? CL_DEVICE_TYPE_CPU
                  : strcmp(text_of("type"), "accelerator") == 0 ? CL_DEVICE_TYPE_ACCELERATOR
                                                                : CL_DEVICE_TYPE_GPU);
    if (json_object_get(reports, "item_sizes"))
        imply("ITEM_LIMIT", json_integer_value(json_array_get(json_object_get(reports, "item_sizes"), 0)));
    if (json_is_false(json_object_get(reports, "images")))
        imply("IMAGE_SIDE", 0);
    if (strncmp(text_of("version"), "OpenCL ", 7) == 0)
        imply("LANGUAGE", (json_int_t)(10 * strtod(text_of("version") + 7, NULL) + 0.5));
    if (strncmp(text_of("version"), "OpenCL 1.1", 10) == 0)
        imply("OPENCL_1_1", 1);
    if (!claims("cl_khr_fp64"))
        imply("NO_FP64", 1);
    bool has_int64 = strcmp(text_of("profile"), "EMBEDDED_PROFILE") != 0 || claims("cles_khr_int64");
    const json_t *features = json_object_get(reports, "c_features");
    for (size_t i = 0; i < json_array_size(features); i++)
        has_int64 = (i > 0 && has_int64) ||
                    strcmp(json_string_value(json_array_get(features, i)), "__opencl_c_int64") == 0;
    if (!has_int64)
        imply("NO_INT64", 1);
}

// A test must never go on to measure the driver beneath as itself.
static void load(const char *path, const char *name) {
    json_error_t error;
    json_t *devices = json_load_file(path, 0, &error);
    const json_t *device = json_object_get(devices, name ? name : "");
    reports = json_incref(json_object_get(device, "reports"));
    if (!reports) {
        (void)fprintf(stderr, "can't pose from %s: %s\n", path,
                      devices ? "FAULT_POSE_AS names none of its devices" : error.text);
        abort();
    }
    // A file may give this only in a note.
    static const char words[] = "Compute capability ";
    const char *note = json_string_value(json_object_get(device, "note"));
    if (note && strstr(note, words) && !json_object_get(reports, "compute_capability_nv"))
        json_object_set_new(reports, "compute_capability_nv",
                            json_string(strstr(note, words) + strlen(words)));
    json_decref(devices);
}

void install_pose(Dispatch *table) {
    if (!fault("POSE"))
        return;
    load(fault("POSE"), fault("POSE_AS"));
    imply_faults();
    next = *table;
    table->clGetDeviceInfo = get_device_info;
    table->clGetPlatformInfo = get_platform_info;
    if (json_is_false(json_object_get(reports, "linker")))
        table->clCompileProgram = compile_without_linker;
}
