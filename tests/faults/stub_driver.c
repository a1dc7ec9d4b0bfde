// A driver that, by BEHAVIOUR, has one platform with no devices ("empty"), or will "crash" or "hang" on
// loading.
#include <CL/cl_icd.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static cl_int CL_API_CALL get_platform_info(cl_platform_id platform, cl_platform_info query, size_t room,
                                            void *value, size_t *length) {
    (void)platform;
    const char *text = query == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                       : query == CL_PLATFORM_VERSION  ? "OpenCL 1.2"
                                                       : "Stub";
    if (value && room <= strlen(text))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, text, strlen(text) + 1);
    if (length)
        *length = strlen(text) + 1;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                                      cl_device_id *devices, cl_uint *count) {
    (void)platform, (void)type, (void)room, (void)devices;
    if (count)
        *count = 0;
    return CL_DEVICE_NOT_FOUND;
}

static cl_int CL_API_CALL get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    static cl_icd_dispatch dispatch = {.clGetPlatformInfo = get_platform_info, .clGetDeviceIDs = get_devices};
    static cl_icd_dispatch *platform = &dispatch; // an object is whatever begins with its dispatch table
    if (strcmp(BEHAVIOUR, "crash") == 0)
        (void)raise(SIGSEGV);
    while (strcmp(BEHAVIOUR, "hang") == 0)
        pause();
    if (platforms && room > 0)
        platforms[0] = (cl_platform_id)&platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

CL_API_ENTRY void *CL_API_CALL clGetExtensionFunctionAddress(const char *func_name) {
    if (strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)get_platforms;
    return strcmp(func_name, "clGetPlatformInfo") == 0 ? (void *)get_platform_info : NULL;
}
