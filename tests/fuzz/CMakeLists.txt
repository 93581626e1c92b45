# Needs the flags of the preset `fuzz`.
file(GLOB fuzz_sources CONFIGURE_DEPENDS *.cpp)
add_executable(fuzzer ${fuzz_sources} ${PROJECT_SOURCE_DIR}/src/cli/quantities.cpp)
target_link_libraries(fuzzer PRIVATE lockstep_lsp)
set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Coverage of the harness would only mislead the search.
set_source_files_properties(${fuzz_sources} PROPERTIES COMPILE_OPTIONS "-O0;-fno-sanitize=fuzzer-no-link")

# sandbox.cpp takes the place of `open` and of the members of `Child`.
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer LINKER:--wrap=open LINKER:--allow-multiple-definition)
