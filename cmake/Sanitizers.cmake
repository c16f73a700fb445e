# Instruments every target, and turns assertions on. This comes before any target, so a new one is
# covered unless it has the property UNSANITIZED, as the emulator's lanes do, or says -fno-sanitize=all,
# as device code does. The first kind is compiled alike for every sanitizer, which ccache makes use of.

set(HEADROOM_SANITIZER "" CACHE STRING "thread or address, as the presets of those names set it")
if(NOT HEADROOM_SANITIZER)
  return()
endif()

add_compile_options(-O1 -UNDEBUG -D_GLIBCXX_ASSERTIONS
  "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:UNSANITIZED>>>:-fsanitize=${HEADROOM_SANITIZER};-gline-tables-only>")
add_link_options(-fsanitize=${HEADROOM_SANITIZER})
# A sanitizer sees allocations and guarded statics only through the shared library.
set(HEADROOM_OWN_LIBSTDCXX "")
