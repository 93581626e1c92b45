find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(GoogleTest)

set(unit_timeout 300)
set(script_timeout 600)
if(LOCKSTEP_SANITIZED)
    include(sanitizers/setup.cmake)
endif()

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
list(FILTER unit_sources EXCLUDE REGEX "/unit/(machine_test|generate_test|editing/symbols_test|transform/[a-z_]+)\\.cpp$")
lockstep_join(unit_sources ${unit_sources})
add_executable(unit_tests ${unit_sources} unit/generate_test.cpp unit/editing/symbols_test.cpp)
target_compile_options(unit_tests PRIVATE $<$<CONFIG:Release>:-O1>)
target_include_directories(unit_tests PRIVATE unit)
target_link_libraries(unit_tests PRIVATE lockstep_cli GTest::gmock_main)
add_dependencies(unit_tests lockstep)
set_source_files_properties(unit/generate_test.cpp PROPERTIES COMPILE_DEFINITIONS LOCKSTEP_PROGRAM="$<TARGET_FILE:lockstep>")
set_source_files_properties(unit/editing/symbols_test.cpp PROPERTIES COMPILE_DEFINITIONS LOCKSTEP_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
gtest_discover_tests(unit_tests PROPERTIES TIMEOUT ${unit_timeout})

# On its own, since it is run for long on other seeds and needs only the lower layers.
add_executable(machine_tests unit/machine_test.cpp)
target_link_libraries(machine_tests PRIVATE lockstep_notations GTest::gtest_main)
gtest_discover_tests(machine_tests PROPERTIES TIMEOUT ${unit_timeout})

# Likewise.
file(GLOB transform_sources CONFIGURE_DEPENDS unit/transform/*.cpp)
lockstep_join(transform_sources ${transform_sources})
add_executable(transform_tests ${transform_sources})
target_compile_options(transform_tests PRIVATE $<$<CONFIG:Release>:-O1>)
target_include_directories(transform_tests PRIVATE unit)
target_link_libraries(transform_tests PRIVATE lockstep_transform GTest::gtest_main)
gtest_discover_tests(transform_tests PROPERTIES TIMEOUT ${unit_timeout})

file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(script IN LISTS cli_tests)
    cmake_path(GET script STEM name)
    add_test(NAME cli.${name} COMMAND Python3::Interpreter -B -m unittest ${name}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
    set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT LOCKSTEP=$<TARGET_FILE:lockstep> TIMEOUT ${script_timeout})
endforeach()

add_test(NAME browser COMMAND ${npm} --silent --no-update-notifier test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/web)
set_tests_properties(browser PROPERTIES ENVIRONMENT LOCKSTEP=$<TARGET_FILE:lockstep> TIMEOUT ${script_timeout})

set(extension ${PROJECT_SOURCE_DIR}/editors/vscode)
lockstep_npm_install(extension_packages ${extension})
add_custom_target(extension_tools ALL DEPENDS ${extension_packages})
add_test(NAME extension COMMAND ${npm} --silent --no-update-notifier test WORKING_DIRECTORY ${extension})
set_tests_properties(extension PROPERTIES ENVIRONMENT LOCKSTEP=$<TARGET_FILE:lockstep> TIMEOUT ${script_timeout})

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md transcripts/*.md)
foreach(page IN LISTS pages)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
    file(STRINGS ${page} examples REGEX "^```console")
    if(examples)
        cmake_path(GET page STEM name)
        add_test(NAME manual.${name}
                 COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/manual.py $<TARGET_FILE:lockstep> ${page})
    endif()
endforeach()
