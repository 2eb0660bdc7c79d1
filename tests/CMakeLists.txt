include(GoogleTest)

set(BAYESCHECK_TEST_EFFORT standard CACHE STRING "The effort at which CTest runs the claims")
# Debian's Python comes first, since it is the one that sees the python3-* packages.
find_program(BAYESCHECK_PYTHON python3 HINTS /usr/bin)

# Each claim is a test. The list comes from the built program, when CTest starts.
file(GENERATE OUTPUT claims.cmake CONTENT "
set(program [[$<TARGET_FILE:bayescheck_program>]])
set(effort ${BAYESCHECK_TEST_EFFORT})
include([[${CMAKE_CURRENT_SOURCE_DIR}/add_claims.cmake]])
")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/claims.cmake)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE bayescheck_suite GTest::gtest_main)
gtest_discover_tests(unit_tests TEST_PREFIX unit. DISCOVERY_MODE PRE_TEST)

# The same program around claims that are wrong on purpose.
add_executable(fixture_suite fixture/claims.cpp)
target_link_libraries(fixture_suite PRIVATE bayescheck_cli)

file(GLOB zoo_sources CONFIGURE_DEPENDS faults/*.cpp)
add_executable(fault_zoo ${zoo_sources})
target_link_libraries(fault_zoo PRIVATE bayescheck_suite)

set(examples ${PROJECT_SOURCE_DIR}/docs/examples)
add_executable(manual_tests ${examples}/library_test.cpp)
target_link_libraries(manual_tests PRIVATE bayescheck::gtest GTest::gtest_main)
gtest_discover_tests(manual_tests TEST_PREFIX docs. DISCOVERY_MODE PRE_TEST)
add_executable(line_distance ${examples}/line_distance.cpp)
target_link_libraries(line_distance PRIVATE nlohmann_json::nlohmann_json)

# Neither of these is part of the tests.
find_package(benchmark QUIET)
if(benchmark_FOUND)
  add_executable(bench EXCLUDE_FROM_ALL bench/bench.cpp)
  target_link_libraries(bench PRIVATE bayescheck_suite benchmark::benchmark)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set(parsers io/table/* io/protocol io/json_* io/escape io/files io/spool io/process
              core/text core/require core/de*)
  list(TRANSFORM parsers REPLACE .+ ${PROJECT_SOURCE_DIR}/lib/bayescheck/\\0.cpp)
  file(GLOB parsers ${parsers})
  add_executable(fuzz_parsers EXCLUDE_FROM_ALL fuzz/fuzz.cpp ${parsers})
  target_include_directories(fuzz_parsers PRIVATE ${PROJECT_SOURCE_DIR}/lib)
  target_link_libraries(fuzz_parsers PRIVATE Eigen3::Eigen fmt::fmt LAPACK::LAPACK -fsanitize=fuzzer)
endif()

file(GLOB command_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(file IN LISTS command_tests)
  cmake_path(GET file STEM name)
  string(REPLACE test_ cli. name ${name})
  add_test(NAME ${name} COMMAND ${BAYESCHECK_PYTHON} -B -m pytest -q ${file})
  set_property(TEST ${name} PROPERTY ENVIRONMENT BAYESCHECK_BUILD=${PROJECT_BINARY_DIR}
               BAYESCHECK_EFFORT=${BAYESCHECK_TEST_EFFORT} OPENBLAS_NUM_THREADS=1)
endforeach()

add_test(NAME golden.generator
         COMMAND ${BAYESCHECK_PYTHON} -B ${PROJECT_SOURCE_DIR}/golden/generator check)
set_tests_properties(cli.faults PROPERTIES COST 100)
# These gain nothing from sanitizers or coverage counters.
set_tests_properties(golden.generator cli.run_script cli.install cli.browser cli.docs cli.studies
                     PROPERTIES LABELS release-only COST 100)
