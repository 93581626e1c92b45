# Most of a source's compile time goes to headers that its neighbours read too. CMake's own UNITY_BUILD is not used:
# it writes absolute paths, so checkouts would not share ccache's objects, and it leaves out sources with their own flags.

# A line for each source, with its group after a tab. scripts/lint checks the same groups.
set(lockstep_groups ${PROJECT_BINARY_DIR}/groups.txt)
file(WRITE ${lockstep_groups} "")

# lockstep_join(VARIABLE SOURCE...): sets VARIABLE to what has to be compiled for these sources. Under LOCKSTEP_UNITY
# that is one file for each group, which includes its members. A group holds sources of one folder. A large folder is
# split by a hash of the names, so that a new source seldom moves the others. With AS NAME, all count as one folder.
function(lockstep_join variable)
    cmake_parse_arguments(PARSE_ARGV 1 join "" AS "")
    set(sources ${join_UNPARSED_ARGUMENTS})
    set(group_size 16)
    foreach(source IN LISTS sources)
        cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
        cmake_path(GET name PARENT_PATH folder)
        if(join_AS)
            set(folder ${join_AS})
        endif()
        list(APPEND folders ${folder})
        list(APPEND names_in_${folder} ${name})
    endforeach()
    list(REMOVE_DUPLICATES folders)

    file(RELATIVE_PATH way_back ${CMAKE_CURRENT_BINARY_DIR}/unity ${CMAKE_CURRENT_SOURCE_DIR})
    foreach(folder IN LISTS folders)
        list(LENGTH names_in_${folder} count)
        foreach(name IN LISTS names_in_${folder})
            string(MD5 hash ${name})
            string(SUBSTRING ${hash} 0 4 hash)
            math(EXPR part "0x${hash} % ((${count} + ${group_size} - 1) / ${group_size})")
            string(REPLACE / - group ${folder}-${part})
            list(APPEND groups ${group})
            string(APPEND text_of_${group} "#include \"${way_back}/${name}\"\n")
            file(APPEND ${lockstep_groups} "${CMAKE_CURRENT_SOURCE_DIR}/${name}\t${group}\n")
        endforeach()
    endforeach()
    if(NOT LOCKSTEP_UNITY)
        set(${variable} ${sources} PARENT_SCOPE)
        return()
    endif()

    list(REMOVE_DUPLICATES groups)
    foreach(group IN LISTS groups)
        file(CONFIGURE OUTPUT unity/${group}.cpp CONTENT "${text_of_${group}}" @ONLY)
        list(APPEND joined ${CMAKE_CURRENT_BINARY_DIR}/unity/${group}.cpp)
    endforeach()
    set(${variable} ${joined} PARENT_SCOPE)
endfunction()
