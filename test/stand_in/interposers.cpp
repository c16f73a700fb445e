// The calls of the C library and libdrm by which ROCr finds and reaches the driver. All else passes
// through, and nothing starts before ROCr asks, so the library may be preloaded into any program.

// The fortified headers define some of these functions.
#undef _FORTIFY_SOURCE

#include "emulator/dispatch.h"
#include "test/stand_in/driver.h"
#include "test/stand_in/topology.h"

#include <cstdarg>
#include <cstring>
#include <dirent.h>
#include <dlfcn.h>
#include <drm/amdgpu.h>
#include <fcntl.h>
#include <sys/ioctl.h>

using namespace llvm;
using namespace headroom;
using namespace headroom::stand_in;

#define EXPORT extern "C"
#define NEXT(Function) reinterpret_cast<decltype(&(Function))>(dlsym(RTLD_NEXT, #Function))

namespace {
struct Libc {
  decltype(&access) Access = NEXT(access);
  decltype(&open) Open = NEXT(open);
  decltype(&ioctl) Ioctl = NEXT(ioctl);
  decltype(&fopen) Fopen = NEXT(fopen);
  decltype(&opendir) Opendir = NEXT(opendir);
  decltype(&readdir) Readdir = NEXT(readdir);
  decltype(&closedir) Closedir = NEXT(closedir);
};
} // namespace

/// Looked up together at the first call. Later, dlsym could wait for a thread that is in dlopen,
/// and that one for the thread which called.
static const Libc &libc() {
  static const Libc Functions;
  return Functions;
}

/// The directory of nodes, which ROCr only counts.
static thread_local struct {
  dirent64 Entry;
  size_t Next;
} NodeListing;

static bool isNode(StringRef Path) {
  return (Path == "/dev/kfd" || Path.starts_with("/dev/dri/renderD")) &&
         !Machine::get().Cards.empty();
}

static bool isListing(DIR *Directory) { return static_cast<void *>(Directory) == &NodeListing; }

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

EXPORT int access(const char *Path, int Mode) {
  return isNode(Path) ? 0 : libc().Access(Path, Mode);
}

EXPORT int open(const char *Path, int Flags, ...) {
  va_list Rest;
  va_start(Rest, Flags);
  auto Mode = va_arg(Rest, mode_t);
  va_end(Rest);
  return isNode(Path) ? Driver::get().openNode() : libc().Open(Path, Flags, Mode);
}

EXPORT int ioctl(int Descriptor, unsigned long Request, ...) {
  va_list Rest;
  va_start(Rest, Request);
  void *Argument = va_arg(Rest, void *);
  va_end(Rest);
  // The console's requests have the same letter, but no direction.
  if (_IOC_TYPE(Request) != AMDKFD_IOCTL_BASE || _IOC_DIR(Request) == _IOC_NONE)
    return libc().Ioctl(Descriptor, Request, Argument);
  int Problem = Driver::get().control(Request, Argument);
  errno = Problem;
  return Problem ? -1 : 0;
}

EXPORT FILE *fopen(const char *Path, const char *Mode) {
  StringRef Rest = Path;
  if (!Rest.consume_front(TopologyRoot))
    return libc().Fopen(Path, Mode);
  static std::map<std::string, std::string> Files = describeTopology(Machine::get());
  auto Found = Files.find(Rest.str());
  errno = ENOENT;
  return Found == Files.end() ? nullptr : fmemopen(Found->second.data(), Found->second.size(), "r");
}

EXPORT DIR *opendir(const char *Path) {
  if (!StringRef(Path).starts_with(TopologyRoot))
    return libc().Opendir(Path);
  NodeListing = {};
  return reinterpret_cast<DIR *>(&NodeListing);
}

EXPORT dirent *readdir(DIR *Directory) {
  if (!isListing(Directory))
    return libc().Readdir(Directory);
  if (NodeListing.Next > Machine::get().Cards.size())
    return nullptr;
  std::snprintf(NodeListing.Entry.d_name, NAME_MAX, "%zu", NodeListing.Next++);
  return reinterpret_cast<dirent *>(&NodeListing.Entry);
}

EXPORT int closedir(DIR *Directory) {
  return isListing(Directory) ? 0 : libc().Closedir(Directory);
}

// On a 64-bit host these are the same functions.
EXPORT [[gnu::alias("open")]] int open64(const char *, int, ...);
EXPORT [[gnu::alias("fopen")]] FILE *fopen64(const char *, const char *);
EXPORT dirent64 *readdir64(DIR *Directory) {
  return reinterpret_cast<dirent64 *>(readdir(Directory));
}

/// ROCr asks about each card just after it has opened that one's node.
static thread_local unsigned OpenedGeneration = 0;

EXPORT int drmOpenRender(int Minor) {
  for (const Card &Each : Machine::get().Cards)
    if (std::cmp_equal(Each.renderMinor(), Minor))
      OpenedGeneration = Each.Model.Generation;
  return Driver::get().openNode();
}

EXPORT int drmClose(int Descriptor) { return close(Descriptor); }

struct amdgpu_device {
  int Descriptor;
};

EXPORT int amdgpu_device_initialize(int /*Descriptor*/, uint32_t *Major, uint32_t *Minor,
                                    amdgpu_device **Device) {
  *Major = 3;
  *Minor = 57;
  *Device = new amdgpu_device{Driver::get().openNode()};
  return 0;
}

EXPORT int amdgpu_device_deinitialize(amdgpu_device *Device) {
  return close(std::unique_ptr<amdgpu_device>(Device)->Descriptor);
}

EXPORT int amdgpu_device_get_fd(amdgpu_device *Device) { return Device->Descriptor; }

EXPORT const char *amdgpu_get_marketing_name(amdgpu_device * /*Device*/) {
  return "Headroom's software GPU, behind a stand-in driver";
}

EXPORT int amdgpu_query_gpu_info(amdgpu_device * /*Device*/, amdgpu_gpu_info *Info) {
  *Info = {};
  // HIP asks for the limits of images, and ROCr crashes on those of a family that it does not know.
  constexpr uint32_t FamiliesFromGfx9[] = {141, 143, 145, 152};
  Info->family_id = FamiliesFromGfx9[std::clamp(OpenedGeneration, 9U, 12U) - 9];
  Info->gpu_counter_freq = emulator::RealTimeHertz / 1000;
  return 0;
}

// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
