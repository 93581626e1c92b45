# find_package(Lockstep): the library Lockstep::lockstep, the program Lockstep::program, and lockstep_generate.
include(CMakeFindDependencyMacro)
find_dependency(absl)
find_dependency(fmt)
find_dependency(pugixml)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/LockstepTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/LockstepGenerate.cmake)
