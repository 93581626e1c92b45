# lockstep_page: the page that Vite builds from web/, as the strings that view/page.hpp declares.
find_program(node NAMES node nodejs REQUIRED)
find_program(npm npm REQUIRED)

set(web ${PROJECT_SOURCE_DIR}/web)
set(web_packages ${web}/node_modules/.package-lock.json)
set(page_folder ${CMAKE_CURRENT_BINARY_DIR}/page)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${web}/src/*)
file(GLOB page_settings CONFIGURE_DEPENDS ${web}/index.html ${web}/vite.config.* ${web}/tsconfig.json)

add_custom_command(
    OUTPUT ${web_packages}
    COMMAND ${npm} ci $<IF:$<BOOL:${LOCKSTEP_TESTS}>,--include=dev,--omit=dev> --ignore-scripts --prefer-offline
            --no-audit --no-fund --no-update-notifier --loglevel=error
    DEPENDS ${web}/package.json ${web}/package-lock.json
    WORKING_DIRECTORY ${web}
    COMMENT "Installing the page's packages with npm"
    VERBATIM)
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
