// OpenMP's simple locks. DeviceRTL's trap on AMD GPUs, because the threads of a wave run in step:
// one that waits for another of its wave waits for ever. These work in every other case, and report
// that one. A lock holds 0, or the name of its owner's wave.

#include "device/output.h"

static uint64_t thisWave() {
  constexpr unsigned PacketBytes = 64;
  uint64_t Launch = uint64_t(__builtin_amdgcn_dispatch_ptr()) / PacketBytes;
  uint64_t Team = __builtin_amdgcn_workgroup_id_x();
  uint64_t Wave = __builtin_amdgcn_workitem_id_x() / __builtin_amdgcn_wavefrontsize();
  return Launch << 38 | Team << 6 | (Wave + 1);
}

/// Returns the owner that it found: 0 if it took the lock.
static uint64_t tryToTake(uint64_t *Lock) {
  uint64_t Owner = 0;
  __atomic_compare_exchange_n(Lock, &Owner, thisWave(), /*weak=*/false, __ATOMIC_ACQUIRE,
                              __ATOMIC_RELAXED);
  return Owner;
}

[[noreturn]] static void reportDeadlock() {
  uint32_t Lane = __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0));
  if (Lane == uint32_t(__builtin_amdgcn_readfirstlane(Lane)))
    headroom::device::writeOutput(
        headroom::OutputStream::Error,
        "headroom: deadlock in omp_set_lock: the lock is held by a thread of the same wave, which\n"
        "  cannot run while this one waits; use 'omp critical', 'omp atomic' or omp_test_lock\n",
        nullptr, 0);
  __builtin_amdgcn_wave_barrier();
  __builtin_trap();
}

extern "C" {

void omp_init_lock(uint64_t *Lock) { __atomic_store_n(Lock, 0, __ATOMIC_RELEASE); }

void omp_destroy_lock(uint64_t * /*Lock*/) {}

int omp_test_lock(uint64_t *Lock) { return tryToTake(Lock) == 0; }

void omp_set_lock(uint64_t *Lock) {
  // The whole wave stays in the loop, or the compiler might put off the report until it has ended.
  bool Waiting = true;
  bool Stuck = false;
  while (true) {
    uint64_t Owner = Waiting ? tryToTake(Lock) : 0;
    Waiting = Owner != 0;
    Stuck = __builtin_amdgcn_ballot_w64(Owner == thisWave());
    if (Stuck || !__builtin_amdgcn_ballot_w64(Waiting))
      break;
    __builtin_amdgcn_s_sleep(1);
  }
  if (Stuck)
    reportDeadlock();
}

void omp_unset_lock(uint64_t *Lock) { __atomic_store_n(Lock, 0, __ATOMIC_RELEASE); }

} // extern "C"
