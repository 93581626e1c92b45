# lockstep_page: the page that Vite builds from web/, as the strings that view/page.hpp declares.
find_program(node NAMES node nodejs REQUIRED)
find_program(npm npm REQUIRED)

# lockstep_npm_install(VARIABLE FOLDER): a rule that installs what the folder's lock file names, and that makes the file
# which VARIABLE is set to. The tools for tests and the lint are installed only with LOCKSTEP_TESTS.
function(lockstep_npm_install variable folder)
    set(${variable} ${folder}/node_modules/.package-lock.json PARENT_SCOPE)
    add_custom_command(
        OUTPUT ${folder}/node_modules/.package-lock.json
        COMMAND ${npm} ci $<IF:$<BOOL:${LOCKSTEP_TESTS}>,--include=dev,--omit=dev> --ignore-scripts --prefer-offline
                --no-audit --no-fund --no-update-notifier --loglevel=error
        DEPENDS ${folder}/package.json ${folder}/package-lock.json
        WORKING_DIRECTORY ${folder}
        COMMENT "Installing npm packages in ${folder}"
        VERBATIM)
endfunction()

set(web ${PROJECT_SOURCE_DIR}/web)
set(page_folder ${CMAKE_CURRENT_BINARY_DIR}/page)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${web}/src/*)
file(GLOB page_settings CONFIGURE_DEPENDS ${web}/index.html ${web}/vite.config.* ${web}/tsconfig.json)

lockstep_npm_install(web_packages ${web})
add_custom_command(
    OUTPUT ${page_folder}.cpp
    COMMAND ${npm} run --silent build -- --outDir ${page_folder} --emptyOutDir --logLevel warn
    COMMAND ${node} ${CMAKE_CURRENT_LIST_DIR}/embed_page.mjs ${page_folder}/index.html ${page_folder}.cpp
    DEPENDS ${web_packages} ${page_sources} ${page_settings} ${CMAKE_CURRENT_LIST_DIR}/embed_page.mjs
    WORKING_DIRECTORY ${web}
    COMMENT "Building the page"
    VERBATIM)

add_library(lockstep_page STATIC ${page_folder}.cpp)
target_compile_options(lockstep_page PRIVATE -Wno-overlength-strings)
set_target_properties(lockstep_page PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
