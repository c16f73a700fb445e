// What compiled C++ refers to, apart from allocating and failing.
#include "device/gpu.h"

using namespace headroom::device;

namespace {

/// The compiler's word for a function's static variable. It reads the first byte itself.
struct Guard {
  uint8_t IsDone;
  uint32_t IsTaken;
};

} // namespace

/// The first lane asks for its wave. The others cannot wait for it, and need not: they run on only
/// once it has left the branch in which it sets the variable up.
REPLACEABLE int __cxa_guard_acquire(Guard *Of) {
  if (!isFirstLane())
    return 0;
  for (uint32_t Free = 0; !load<Scope::Device>(&Of->IsDone); Free = 0) {
    if (replace<Scope::Device>(&Of->IsTaken, Free, 1U))
      return 1;
    pause();
  }
  acquire<Scope::Device>();
  return 0;
}

/// Any team may use the variable.
REPLACEABLE void __cxa_guard_release(Guard *Of) {
  release<Scope::Device>();
  store<Scope::Device>(&Of->IsDone, 1);
}

/// Such a variable is never destroyed on the device.
REPLACEABLE int __cxa_atexit(void (*)(void *), void *, void *) { return 0; }
REPLACEABLE int atexit(void (*)()) { return 0; }

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
__attribute__((weak)) void *__dso_handle;
/// Smart pointers then count atomically.
__attribute__((weak)) char __libc_single_threaded = 0;
/// Before glibc 2.32 they ask instead whether this function exists. They never call it.
__attribute__((weak)) int __pthread_key_create(unsigned *, void (*)(void *)) { __builtin_trap(); }
}
// NOLINTEND(readability-identifier-naming)

// Each class's type_info points into one of these. Only dynamic_cast and throwing would look.
__attribute__((weak)) void *PlainClass[3] __asm__("_ZTVN10__cxxabiv117__class_type_infoE");
__attribute__((weak)) void *DerivedClass[3] __asm__("_ZTVN10__cxxabiv120__si_class_type_infoE");
__attribute__((weak)) void *OtherClass[3] __asm__("_ZTVN10__cxxabiv121__vmi_class_type_infoE");
