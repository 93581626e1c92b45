cmake_minimum_required(VERSION 3.25)
project(Gate LANGUAGES C CXX)

find_package(Lockstep 0.1 REQUIRED)

lockstep_generate(gate MODEL "coin gate.machine" TO c)
add_executable(verify verify.cpp)
target_link_libraries(verify PRIVATE gate Lockstep::lockstep)

lockstep_generate(dear_gate MODEL "coin gate.machine" TO cpp OPTIONS --set PRICE=5)
add_executable(price price.cpp)
target_link_libraries(price PRIVATE dear_gate)

lockstep_generate(brake MODEL brake.motion TO cpp)
add_executable(approach approach.cpp)
target_link_libraries(approach PRIVATE brake)

enable_testing()
add_test(NAME properties COMMAND Lockstep::program check "coin gate.machine" WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
