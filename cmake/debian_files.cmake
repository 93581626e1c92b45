# CPack runs this on the staged files, to add and move what Debian wants otherwise than `cmake --install`.
cmake_minimum_required(VERSION 3.25)

# What the program embeds, links statically or compiles from headers.
set(embedded_npm elkjs preact @preact/signals @preact/signals-core)
set(embedded_debian libabsl-dev libcadical-dev libcli11-dev libfmt-dev libhwy-dev libutfcpp-dev libxxhash-dev
    nlohmann-json3-dev)

function(compress file)
    execute_process(COMMAND gzip -9nf ${file} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(add_notice name file)
    file(READ "${file}" text)
    string(REPEAT = 79 rule)
    set(notices "${notices}\n${rule}\n${name}\n${rule}\n\n${text}" PARENT_SCOPE)
endfunction()

set(notices "Lockstep's own source states no licence. The program and the library contain the\n")
string(APPEND notices "following works of others, which keep their own copyright and licences.\n")
foreach(name IN LISTS embedded_npm)
    file(GLOB licence ${CPACK_LOCKSTEP_NODE_MODULES}/${name}/LICENSE*)
    add_notice("${name}, from npm" "${licence}")
endforeach()
foreach(name IN LISTS embedded_debian)
    add_notice("${name}, from Debian" /usr/share/doc/${name}/copyright)
endforeach()

string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(GLOB parts RELATIVE ${CPACK_TEMPORARY_DIRECTORY} ${CPACK_TEMPORARY_DIRECTORY}/*)
foreach(part IN LISTS parts)
    string(REPLACE -main "" package lockstep-${part})
    set(doc ${CPACK_TEMPORARY_DIRECTORY}/${part}/usr/share/doc/${package})
    file(WRITE ${doc}/copyright "${notices}")
    file(WRITE ${doc}/changelog "${package} (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
               "  * Built from source.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${now}\n")
    compress(${doc}/changelog)
endforeach()

set(share ${CPACK_TEMPORARY_DIRECTORY}/main/usr/share)
compress(${share}/man/man1/lockstep.1)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
execute_process(COMMAND chmod -R u=rwX,go=rX ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)
