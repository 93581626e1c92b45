# What the tests need in a build from the presets `address` and `thread`.
math(EXPR unit_timeout "${unit_timeout} * 10")
math(EXPR script_timeout "${script_timeout} * 10")

# A report ends its process with status 99, but a test may not look: at a server that it kills, or at the left of a
# pipe. So the presets send reports to a folder, and CTest fails if there is one after the last test.
set(reports ${PROJECT_BINARY_DIR}/reports)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/CTestCustom.cmake @ONLY CONTENT [=[
set(CTEST_CUSTOM_PRE_TEST [["@CMAKE_COMMAND@" -E rm -rf "@reports@"]] [["@CMAKE_COMMAND@" -E make_directory "@reports@"]])
set(CTEST_CUSTOM_POST_TEST [["@CMAKE_COMMAND@" "-Dfolder=@reports@" -P "@CMAKE_CURRENT_LIST_DIR@/show_reports.cmake"]])
]=])
