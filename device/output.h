// Sends a printf call from a kernel to the host.
#pragma once

#include "include/output_buffer.h"

namespace headroom::device {

/// Arguments is a struct of the call's promoted arguments. Returns 0, or -1 if the call was
/// dropped: the text is made on the host, so its length is not known here. Never waits.
int writeOutput(OutputStream Stream, const char *Format, const void *Arguments,
                uint32_t ArgumentBytes) __asm__("__headroom_write_output_v1");

} // namespace headroom::device
