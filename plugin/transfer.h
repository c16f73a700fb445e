// Copies of the program's memory. A GPU copies only memory that it can reach, so small ranges go
// through a staging buffer and large ones are pinned for the while.
#pragma once

#include "plugin/stream.h"

namespace headroom::plugin {

/// The host's memory must stay alive until the stream has finished. A page or less is read at once,
/// though. Bytes may be 0.
void upload(Stream &On, void *To, const void *From, uint64_t Bytes);
void download(Stream &On, void *To, const void *From, uint64_t Bytes);

/// From the stream's device to Target, which may be the same. Returns false, and copies nothing, if
/// the bytes have to go by way of the host.
bool exchange(Stream &On, Device &Target, void *To, const void *From, uint64_t Bytes);

} // namespace headroom::plugin
