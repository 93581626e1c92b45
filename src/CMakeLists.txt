# One folder is one target. It may use the folders before it, and gets their libraries too.
function(lockstep_layer name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    if(name STREQUAL cli)
        # CLI11 runs once and is slow to optimise.
        set(parsers cli/options.cpp cli/option_groups.cpp cli/testing_options.cpp cli/generation_options.cpp
            cli/usage_errors.cpp cli/transform/options.cpp cli/editing/options.cpp)
        list(TRANSFORM parsers PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
        list(REMOVE_ITEM sources ${parsers})
        lockstep_join(parsers ${parsers} AS cli-parsers)
        set_source_files_properties(${parsers} PROPERTIES
            COMPILE_OPTIONS -O1 COMPILE_DEFINITIONS LOCKSTEP_VERSION="${PROJECT_VERSION}")
    endif()
    # Highway's sources include themselves, once for each instruction set.
    if(NOT name STREQUAL explore)
        lockstep_join(sources ${sources})
    endif()
    add_library(lockstep_${name} STATIC ${sources} ${parsers})
    target_include_directories(lockstep_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(lockstep_${name} PUBLIC ${previous_layer} ${ARGN})
    set(previous_layer lockstep_${name} PARENT_SCOPE)
    set(layers ${layers} ${name} PARENT_SCOPE)
endfunction()

include(${PROJECT_SOURCE_DIR}/cmake/page.cmake)

lockstep_layer(base absl::strings fmt::fmt Threads::Threads utf8cpp PkgConfig::xxhash ${CMAKE_DL_LIBS})
lockstep_layer(data)
lockstep_layer(lts absl::flat_hash_map absl::flat_hash_set)
lockstep_layer(kernel)
lockstep_layer(explore)
lockstep_layer(logic absl::node_hash_map)
lockstep_layer(rules)
lockstep_layer(metamodel)
lockstep_layer(notations)
lockstep_layer(symbolic ${buddy} PkgConfig::gmpxx PkgConfig::z3)
lockstep_layer(engines)
lockstep_layer(equivalence)
lockstep_layer(simulate)
lockstep_layer(testing)
lockstep_layer(generate)
lockstep_layer(motion)
lockstep_layer(transform ${cadical})
lockstep_layer(crosscheck)
lockstep_layer(report nlohmann_json::nlohmann_json pugixml::pugixml)
lockstep_layer(api absl::cleanup)
lockstep_layer(view lockstep_page)
lockstep_layer(editing)
lockstep_layer(lsp)
lockstep_layer(server)
lockstep_layer(cli CLI11::CLI11 PkgConfig::libedit)
lockstep_layer(reference)

# Every build starts by holding the includes to this order.
file(GLOB_RECURSE checked CONFIGURE_DEPENDS *.cpp *.hpp)
list(JOIN layers , order)
set(layer_check ${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake)
add_custom_command(
    OUTPUT layers.checked
    COMMAND ${CMAKE_COMMAND} -DSOURCES=${CMAKE_CURRENT_SOURCE_DIR} -DLAYERS=${order},modules -P ${layer_check}
    COMMAND ${CMAKE_COMMAND} -E touch layers.checked
    DEPENDS ${checked} ${layer_check}
    COMMENT "Checking the order of the layers"
    VERBATIM)
add_custom_target(layer_order DEPENDS layers.checked)
add_dependencies(lockstep_base layer_order)

target_link_libraries(lockstep_lts PRIVATE PkgConfig::libcgraph)
target_link_libraries(lockstep_metamodel PRIVATE pugixml::pugixml)

# Only Highway's headers are used; explore/vector_target.hpp says why.
target_include_directories(lockstep_explore SYSTEM PRIVATE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(lockstep_explore PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)")

# The engine's plain loops are written to be vectorised.
target_compile_options(lockstep_explore PRIVATE $<$<CONFIG:Release>:-O3>)

add_executable(lockstep cli/main.cpp)
target_link_libraries(lockstep PRIVATE lockstep_cli)
set_target_properties(lockstep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# It runs once, in the build.
add_executable(write_reference reference/main.cpp)
target_link_libraries(write_reference PRIVATE lockstep_reference)
target_compile_options(lockstep_reference PRIVATE -O0)

# Modules (base/module.hpp) are found by the run path. The old kind of path holds for a sanitizer's `dlopen` too.
include(GNUInstallDirs)
set_target_properties(lockstep PROPERTIES
    BUILD_RPATH $ORIGIN/modules INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR}/lockstep)
target_link_options(lockstep PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--disable-new-dtags>)

include(${PROJECT_SOURCE_DIR}/cmake/install.cmake)

# lockstep_module(NAME SOURCE LIBRARY...)
function(lockstep_module name source)
    add_library(lockstep-${name} MODULE ${source})
    target_include_directories(lockstep-${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(lockstep-${name} PRIVATE ${ARGN})
    set_target_properties(lockstep-${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules)
    add_dependencies(lockstep lockstep-${name})
    install(TARGETS lockstep-${name} DESTINATION ${CMAKE_INSTALL_LIBDIR}/lockstep COMPONENT ${name})
endfunction()

lockstep_module(http modules/http.cpp PkgConfig::httplib)

if(LOCKSTEP_MPI AND openmpi_FOUND)
    lockstep_module(mpi modules/mpi.cpp PkgConfig::openmpi)
    target_compile_definitions(lockstep-mpi PRIVATE OMPI_SKIP_MPICXX)
endif()
