# bayescheck_add_suite(NAME SOURCES file… [GOLDEN folder])
# A program with `verify` and `merge` around the claims in the files. docs/suite.md is the guide.
macro(bayescheck_add_suite)
  enable_testing()  # which a function would keep to itself
  _bayescheck_add_suite(${ARGV})
endmacro()

function(_bayescheck_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "" GOLDEN SOURCES)
  if(NOT suite_SOURCES OR suite_UNPARSED_ARGUMENTS OR suite_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "Write bayescheck_add_suite(NAME SOURCES file… [GOLDEN folder])")
  elseif(NOT TARGET bayescheck::suite)
    message(FATAL_ERROR "bayescheck_add_suite needs find_package(bayescheck COMPONENTS suite), or "
                        "under FetchContent GoogleMock, RapidCheck, NLopt, CLI11 and nlohmann-json")
  endif()
  include(GNUInstallDirs)
  if(suite_GOLDEN)
    cmake_path(ABSOLUTE_PATH suite_GOLDEN NORMALIZE)
  endif()
  file(RELATIVE_PATH data ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR})
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name}-suite)
  file(GENERATE OUTPUT ${stem}-$<CONFIG>.cpp CONTENT "namespace bayescheck::cli {
extern const char* const suite_name = \"$<TARGET_FILE_BASE_NAME:${name}>\";
extern const char* const source_golden = R\"path(${suite_GOLDEN})path\";
extern const char* const installed_golden = \"${data}/$<TARGET_FILE_BASE_NAME:${name}>/golden\";
}\n")
  add_executable(${name} ${suite_SOURCES} ${stem}-$<CONFIG>.cpp)
  set_property(TARGET ${name} PROPERTY LINK_LIBRARIES bayescheck::suite)
  # A failure names its source file relative to the project.
  target_compile_options(${name} PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)

  # Each claim is a test. The list comes from the built program, when CTest starts.
  file(GENERATE OUTPUT ${stem}-$<CONFIG>.cmake CONTENT "set(program [[$<TARGET_FILE:${name}>]])
set(effort ${BAYESCHECK_TEST_EFFORT})
include([[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/add_claims.cmake]])\n")
  set(configuration "${CMAKE_BUILD_TYPE}")
  if(CMAKE_CONFIGURATION_TYPES)
    set(configuration "\${CTEST_CONFIGURATION_TYPE}")
  endif()
  file(WRITE ${stem}.cmake "include(\"${stem}-${configuration}.cmake\")\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${stem}.cmake)
endfunction()

set(BAYESCHECK_TEST_EFFORT standard CACHE STRING "The effort at which CTest runs the claims")
