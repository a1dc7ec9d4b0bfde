// The sensors that Linux offers in sysfs: those of CPUs, and of AMD's and Intel's GPUs.
#pragma once

#include "hardware/reading.h"

// The hwmon folder of the GPU at a PCI address such as "0000:03:00.0", or of the CPU; or NULL.
char *hwmon_of_gpu(const char *sysfs, const char *pci_address);
char *hwmon_of_cpu(const char *sysfs);

// `folder` may be NULL.
Reading hwmon_read(const char *folder);

// The same, with the first processor's clock from cpufreq.
Reading hwmon_read_cpu(const char *sysfs, const char *folder);
