# lockstep_generate(TARGET MODEL FILE TO c|cpp [OPTIONS ARGUMENT...])
# Adds the library TARGET, with the code for a model. It is generated again when the model, a file that it imports or
# Lockstep changes. OPTIONS go to `lockstep generate`, which runs in the current source folder.
cmake_policy(VERSION 3.25)

function(lockstep_generate target)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "MODEL;TO" OPTIONS)
    if(DEFINED given_UNPARSED_ARGUMENTS OR NOT DEFINED given_MODEL OR NOT given_TO MATCHES "^(c|cpp)$")
        message(FATAL_ERROR "Expected lockstep_generate(TARGET MODEL FILE TO c|cpp [OPTIONS ARGUMENT...])")
    endif()
    if(given_TO STREQUAL "c" AND NOT CMAKE_C_COMPILER_LOADED)
        message(FATAL_ERROR "lockstep_generate(${target} ... TO c) needs C among the project's LANGUAGES")
    endif()
    cmake_path(ABSOLUTE_PATH given_MODEL NORMALIZE OUTPUT_VARIABLE model)
    get_target_property(program Lockstep::program LOCATION)
    set(command ${program} generate ${model} --to ${given_TO} ${given_OPTIONS} --json)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/lockstep/${target})

    # Only Lockstep knows how it spells the model's name in those of the files.
    execute_process(COMMAND ${command} -o ${folder}.names WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                    RESULT_VARIABLE status OUTPUT_VARIABLE answer ERROR_VARIABLE messages)
    file(REMOVE_RECURSE ${folder}.names)
    if(NOT status EQUAL 0)
        message(NOTICE "${messages}")
        message(FATAL_ERROR "No code could be generated from ${model}")
    endif()
    string(JSON count LENGTH "${answer}" files)
    set(files "")
    foreach(number RANGE 1 ${count})
        math(EXPR place "${number} - 1")
        string(JSON file GET "${answer}" files ${place})
        cmake_path(GET file FILENAME name)
        list(APPEND files ${folder}/${name})
    endforeach()

    list(GET files 0 first)
    list(APPEND command -o ${folder})
    add_custom_command(
        OUTPUT ${files}
        COMMAND ${CMAKE_COMMAND} "-DGENERATE=${command}" -DOUTPUT=${first} -DDEPFILE=${folder}.d
                -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/LockstepGenerateStep.cmake
        DEPENDS ${model} ${program}
        DEPFILE ${folder}.d
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMENT "Generating ${target} from ${given_MODEL}"
        VERBATIM)
    add_custom_target(${target}_generate DEPENDS ${files})

    list(FILTER files INCLUDE REGEX "\\.(c|cpp)$")
    list(FILTER files EXCLUDE REGEX "/main\\.(c|cpp)$")
    if(files)
        add_library(${target} STATIC ${files})
        set(scope PUBLIC)
    else()
        add_library(${target} INTERFACE)
        set(scope INTERFACE)
    endif()
    if(given_TO STREQUAL "c")
        target_compile_features(${target} ${scope} c_std_99)
    else()
        target_compile_features(${target} ${scope} cxx_std_17)
    endif()
    target_include_directories(${target} INTERFACE ${folder})
    add_dependencies(${target} ${target}_generate)
endfunction()
