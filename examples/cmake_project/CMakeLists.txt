# A project that builds one program for two GPUs, and tests it on a software GPU of each kind:
#
#   CC=clang-19 cmake -S . -B build -DCMAKE_PREFIX_PATH=<where Headroom is>
#   cmake --build build && ctest --test-dir build

cmake_minimum_required(VERSION 3.20)
project(CountPositive C)
enable_testing()

find_package(Headroom 0.1 REQUIRED)

add_library(count_positive STATIC count_positive.c)
headroom_offload(count_positive ARCHS gfx90a gfx1100)

add_executable(count_positive_test count_positive_test.c)
target_link_libraries(count_positive_test PRIVATE count_positive)

add_test(NAME wave64 COMMAND count_positive_test 64)
set_tests_properties(wave64 PROPERTIES ENVIRONMENT HEADROOM_GPU=gfx90a)

add_test(NAME wave32 COMMAND count_positive_test 32)
set_tests_properties(wave32 PROPERTIES ENVIRONMENT HEADROOM_GPU=gfx1100)
