# An outside project. With BAYESCHECK_GIT it fetches the sources, and otherwise finds the package.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(BAYESCHECK_GIT)
  include(FetchContent)
  FetchContent_Declare(bayescheck GIT_REPOSITORY ${BAYESCHECK_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(bayescheck)
  bayescheck_add_suite(my_claims SOURCES suite/claims.cpp GOLDEN suite/golden)
else()
  find_package(bayescheck REQUIRED COMPONENTS gtest)
endif()
find_package(GTest REQUIRED CONFIG)

add_executable(my_tests library_test.cpp)
target_link_libraries(my_tests PRIVATE bayescheck::gtest GTest::gtest_main)
