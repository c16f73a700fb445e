// The tables through which every exported function is called, and the tools that may change them.
#pragma once

namespace headroom::soft_hsa::api {

/// Loads the libraries of HSA_TOOLS_LIB, in order, and hands each the tables.
void loadTools();
/// Tells them, in the opposite order, and sets the tables back.
void unloadTools();

} // namespace headroom::soft_hsa::api
