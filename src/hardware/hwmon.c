#include "hardware/hwmon.h"

#include "os/procfs.h"

// The first folder in `parent` whose sensor has one of the `names`; any, if that is NULL.
static char *find_folder(const char *parent, const char *const *names) {
    g_autoptr(GDir) listing = g_dir_open(parent, 0, NULL);
    for (const char *entry; listing && (entry = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(parent, entry, "name", NULL);
        g_autofree char *name = procfs_text(path);
        if (name && (!names || g_strv_contains(names, name)))
            return g_build_filename(parent, entry, NULL);
    }
    return NULL;
}

char *hwmon_of_gpu(const char *sysfs, const char *pci_address) {
    g_autofree char *parent = g_build_filename(sysfs, "bus/pci/devices", pci_address, "hwmon", NULL);
    return find_folder(parent, NULL);
}

char *hwmon_of_cpu(const char *sysfs) {
    g_autofree char *parent = g_build_filename(sysfs, "class/hwmon", NULL);
    return find_folder(parent, (const char *const[]){"coretemp", "k10temp", "zenpower", "cpu_thermal", NULL});
}

static double number_in(const char *folder, const char *file) {
    g_autofree char *path = folder ? g_build_filename(folder, file, NULL) : NULL;
    return path ? (double)procfs_number(path, NULL, 0) : 0;
}

// The files are in hertz, millidegrees, microwatts and microjoules.
Reading hwmon_read(const char *folder) {
    const double instant = number_in(folder, "power1_input");
    return (Reading){.clock_mhz = number_in(folder, "freq1_input") / 1e6,
                     .temperature_c = number_in(folder, "temp1_input") / 1e3,
                     .watts = (instant > 0 ? instant : number_in(folder, "power1_average")) / 1e6,
                     .joules = number_in(folder, "energy1_input") / 1e6};
}

Reading hwmon_read_cpu(const char *sysfs, const char *folder) {
    Reading reading = hwmon_read(folder);
    reading.clock_mhz = number_in(sysfs, "devices/system/cpu/cpu0/cpufreq/scaling_cur_freq") / 1e3;
    return reading;
}
