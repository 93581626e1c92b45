# What `cmake --install` installs, beside the modules. The target `installable` builds it all.
include(${CMAKE_CURRENT_LIST_DIR}/library.cmake)

set_target_properties(lockstep PROPERTIES EXPORT_NAME program)
install(TARGETS lockstep EXPORT LockstepTargets COMPONENT program)

set(reference ${PROJECT_BINARY_DIR}/reference)
add_custom_command(
    OUTPUT ${reference}/lockstep.1 ${reference}/lockstep.bash ${reference}/_lockstep ${reference}/lockstep.fish
    COMMAND write_reference ${reference}
    DEPENDS write_reference
    COMMENT "Writing the man page and the completions"
    VERBATIM)
add_custom_target(installable ALL DEPENDS ${reference}/lockstep.1)
add_dependencies(installable lockstep lockstep_library)

set(share ${CMAKE_INSTALL_DATADIR})
install(FILES ${reference}/lockstep.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
install(FILES ${reference}/lockstep.bash DESTINATION ${share}/bash-completion/completions RENAME lockstep
        COMPONENT program)
install(FILES ${reference}/_lockstep DESTINATION ${share}/zsh/site-functions COMPONENT program)
install(FILES ${reference}/lockstep.fish DESTINATION ${share}/fish/vendor_completions.d COMPONENT program)

# As they lie in a checkout, so that the manual's links and commands work there.
set(root ${PROJECT_SOURCE_DIR})
install(FILES ${root}/README.md DESTINATION ${share}/doc/lockstep COMPONENT program)
install(DIRECTORY ${root}/docs ${root}/examples ${root}/editors DESTINATION ${share}/doc/lockstep COMPONENT program
        PATTERN CMakeLists.txt EXCLUDE PATTERN __pycache__ EXCLUDE PATTERN vscode EXCLUDE)
