// HIP 5's headers leave this fence, which __syncthreads() needs, to a device library that ROCm 6
// no longer has. Its order is C11's and its scope is OpenCL's.
#ifdef __HIP_DEVICE_COMPILE__
__attribute__((device)) inline void headroomFence(unsigned Spaces, int Order,
                                                  int Scope) __asm__("__atomic_work_item_fence");

__attribute__((device)) inline void headroomFence(unsigned, int Order, int Scope) {
  if (Scope != __OPENCL_MEMORY_SCOPE_WORK_GROUP)
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
  else if (Order == __ATOMIC_RELEASE)
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  else if (Order == __ATOMIC_ACQUIRE)
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  else
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
}
#endif
