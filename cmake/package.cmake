# The Debian packages that `cpack` builds: lockstep, lockstep-dev and, with its module, lockstep-mpi.
set(LOCKSTEP_PACKAGER "Local build <nobody@localhost>" CACHE STRING "Who answers for the Debian packages")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME lockstep)
set(CPACK_PACKAGE_CONTACT ${LOCKSTEP_PACKAGER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workbench that verifies and runs models of controllers")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_files.cmake)
set(CPACK_LOCKSTEP_NODE_MODULES ${PROJECT_SOURCE_DIR}/web/node_modules)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_COMPONENT_PROGRAM_GROUP main)
set(CPACK_COMPONENT_HTTP_GROUP main)
set(same_program "lockstep (= ${PROJECT_VERSION})")

set(CPACK_DEBIAN_MAIN_PACKAGE_NAME lockstep)
set(CPACK_DEBIAN_MAIN_DESCRIPTION "Lockstep checks, simulates and compares models of controllers, generates code
from them, and tests programs against them. This package has the program, its
manual and examples.")
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS "g++, graphviz, lockstep-dev, lockstep-mpi, spin, z3")

set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_DESCRIPTION "This package has the static C++ library, its headers, and the files for CMake's
find_package(Lockstep).")
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "${same_program}, libabsl-dev, libbdd-dev, libcadical-dev, libfmt-dev, \
libgmp-dev, libgraphviz-dev, libpugixml-dev, libxxhash-dev, libz3-dev")
set(CPACK_DEBIAN_DEV_PACKAGE_RECOMMENDS "cmake (>= 3.25), g++")

set(CPACK_DEBIAN_MPI_DESCRIPTION "This package lets Lockstep share a search among the ranks that Open MPI's
mpirun starts.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "${same_program}, openmpi-bin")

include(CPack)
