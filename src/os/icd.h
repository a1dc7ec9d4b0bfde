// Where OpenCL loaders look for drivers.
#pragma once

// The libraries that a loader would open in that environment, each once. Free with g_strfreev.
char **icd_libraries(char **environment);
