# Prints the sanitizers' reports in `folder`, and fails if there are any.
file(GLOB logs ${folder}/*)
foreach(log IN LISTS logs)
    file(READ ${log} text)
    # The address sanitizer says this at the first `swapcontext`, even though rules/interpreter_stack.cpp informs it.
    string(REGEX REPLACE "[^\n]*ASan doesn't fully support makecontext[^\n]*\n" "" text "${text}")
    if(NOT text STREQUAL "")
        message("${text}")
        message(SEND_ERROR "A sanitizer wrote ${log}")
    endif()
endforeach()
