// The parts of the C and C++ libraries that kernels print and fail with. Clang turns printf into a
// call of DeviceRTL, which passes it on to the rpc_fprintf and stdout of LLVM's GPU libc. Debian
// has none.

#include "device/output.h"

using headroom::OutputStream;
using headroom::device::writeOutput;

extern "C" {

// These are weak, as a program may have brought its own.

__attribute__((weak)) void *stdout; // NOLINT(readability-identifier-naming)

__attribute__((weak)) int rpc_fprintf(void * /*Stream*/, const char *Format, void *Arguments,
                                      uint64_t ArgumentBytes) {
  return writeOutput(OutputStream::Standard, Format, Arguments, ArgumentBytes);
}

__attribute__((weak)) int puts(const char *Text) {
  return writeOutput(OutputStream::Standard, "%s\n", &Text, sizeof(const char *));
}

__attribute__((weak)) int putchar(int Character) {
  int Status = writeOutput(OutputStream::Standard, "%c", &Character, sizeof Character);
  return Status < 0 ? Status : uint8_t(Character);
}

/// What glibc's headers turn putchar into.
__attribute__((weak)) int putc(int Character, void * /*Stream*/) { return putchar(Character); }

__attribute__((weak, noreturn)) void abort() { __builtin_trap(); }

/// An abstract class's vtable names this, and without optimization the vtable stays in the image.
__attribute__((weak, noreturn)) void __cxa_pure_virtual() {
  writeOutput(OutputStream::Error, "pure virtual method called\n", nullptr, 0);
  __builtin_trap();
}

/// Likewise for a virtual function that is deleted.
__attribute__((weak, noreturn)) void __cxa_deleted_virtual() { __builtin_trap(); }

/// DeviceRTL's own would write to stdout.
__attribute__((weak, noreturn)) void __assert_fail(const char *Expression, const char *File,
                                                   unsigned Line, const char *Function) {
  struct {
    const char *File;
    unsigned Line;
    const char *Function;
    const char *Expression;
  } Arguments{File, Line, Function, Expression};
  writeOutput(OutputStream::Error, "%s:%u: %s: Assertion `%s' failed.\n", &Arguments,
              sizeof Arguments);
  __builtin_trap();
}

} // extern "C"
