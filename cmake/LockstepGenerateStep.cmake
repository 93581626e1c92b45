# The step of a build that lockstep_generate adds: runs GENERATE, and notes in DEPFILE what OUTPUT was made from.
cmake_minimum_required(VERSION 3.25)

function(append_path path)
    string(REPLACE "$" "$$" path "${path}")
    string(REGEX REPLACE "[ #]" "\\\\\\0" path "${path}")
    set(rule "${rule}${path}" PARENT_SCOPE)
endfunction()

execute_process(COMMAND ${GENERATE} OUTPUT_VARIABLE answer COMMAND_ERROR_IS_FATAL ANY)

append_path("${OUTPUT}")
string(APPEND rule ":")
string(JSON count LENGTH "${answer}" sources)
foreach(number RANGE 1 ${count})
    math(EXPR place "${number} - 1")
    string(JSON input GET "${answer}" sources ${place})
    string(APPEND rule " ")
    append_path("${input}")
endforeach()
file(WRITE "${DEPFILE}" "${rule}\n")
