// compile.startup's other side: a process that has built nothing yet.
#pragma once

// The argument that makes cldyno that process.
#define STARTUP_ARGUMENT "--internal-first-build"

int startup_main(void);
