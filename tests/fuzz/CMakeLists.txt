# Under the preset `fuzz` it has coverage and sanitizers. In any other build it mutates blindly.
find_library(libfuzzer clang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR} PATHS /usr/lib/llvm-19/lib/clang/19/lib/linux REQUIRED)

file(GLOB fuzz_sources CONFIGURE_DEPENDS *.cpp)
lockstep_join(fuzz_sources ${fuzz_sources} AS fuzz)
add_executable(fuzzer EXCLUDE_FROM_ALL ${fuzz_sources})
target_link_libraries(fuzzer PRIVATE lockstep_cli ${libfuzzer})
set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Coverage of the harness would only mislead the search.
target_compile_options(fuzzer PRIVATE -O0 $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=fuzzer-no-link>)

# sandbox.cpp takes the place of `open` and of the members of `Child`.
target_link_options(fuzzer PRIVATE LINKER:--wrap=open LINKER:--allow-multiple-definition)
