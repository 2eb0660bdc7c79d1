include(GoogleTest)

# Debian's Python comes first, since it is the one that sees the python3-* packages.
find_program(BAYESCHECK_PYTHON python3 HINTS /usr/bin)

set(examples ${PROJECT_SOURCE_DIR}/docs/examples)

# The same program around claims that are wrong on purpose, which CTest must not run. It also has
# the manual's toy judge, and a scripted clock.
bayescheck_add_suite(fixture_suite GOLDEN fixture/golden
  SOURCES fixture/claims.cpp fixture/clock.cpp ${examples}/logsumexp/judge.cpp)
bayescheck_add_suite(inequalities SOURCES fixture/inequalities.cpp fixture/loops.cpp)
batch_by_folder(inequalities)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "")
target_link_libraries(fixture_suite PRIVATE bayescheck_commands)
batch_by_folder(fixture_suite)

bayescheck_add_suite(my_claims SOURCES ${examples}/suite/claims.cpp GOLDEN ${examples}/suite/golden)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE GTest::gtest_main bayescheck_protocol bayescheck_subjects)
batch_by_folder(unit_tests)
gtest_discover_tests(unit_tests TEST_PREFIX unit. DISCOVERY_MODE PRE_TEST)

file(GLOB zoo_sources CONFIGURE_DEPENDS faults/*.cpp)
add_executable(fault_zoo ${zoo_sources})
target_link_libraries(fault_zoo PRIVATE bayescheck_subjects fmt::fmt)
target_compile_definitions(fault_zoo
  PRIVATE BAYESCHECK_FAULTS_PAGE="${PROJECT_SOURCE_DIR}/docs/faults.md")
batch_by_folder(fault_zoo)
file(GENERATE OUTPUT specimens.cmake CONTENT "set(program [[$<TARGET_FILE:fault_zoo>]])
set(effort ${BAYESCHECK_TEST_EFFORT})
include([[${CMAKE_CURRENT_SOURCE_DIR}/faults/add_specimens.cmake]])\n")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES specimens.cmake)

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
  add_executable(fuzz_parsers EXCLUDE_FROM_ALL fuzz/fuzz.cpp)
  target_link_libraries(fuzz_parsers PRIVATE -fsanitize=fuzzer bayescheck_protocol)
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
# These gain nothing from sanitizers or coverage counters.
set_tests_properties(golden.generator cli.run_script cli.install cli.browser cli.docs cli.studies
                     cli.python PROPERTIES LABELS release-only COST 100)
