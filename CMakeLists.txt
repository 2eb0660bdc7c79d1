cmake_minimum_required(VERSION 3.25)
project(bayescheck VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "A verification suite for Bayesian computation")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  find_program(CCACHE ccache)
  if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
  endif()
endif()

add_compile_options(
  -Wall -Wextra -Wpedantic -Wfloat-conversion -Wnon-virtual-dtor -Woverloaded-virtual
  -fno-math-errno
  # A failure names its source file relative to the checkout.
  -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)

# A project that fetches this one compiles only the libraries that it links.
option(BAYESCHECK_BUILD_PROGRAM "Build the program and its claims" ${PROJECT_IS_TOP_LEVEL})
option(BAYESCHECK_BUILD_TESTS "Build bayescheck's own tests" ${BAYESCHECK_BUILD_PROGRAM})

include(GNUInstallDirs)
find_package(Eigen3 REQUIRED NO_MODULE)  # Eigen 5 would refuse a request for 3.4 or later
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "bayescheck needs Eigen 3.4 or later, but found ${Eigen3_VERSION}")
endif()
find_package(Boost 1.74 REQUIRED CONFIG)
include(lib/cmake/lapacke.cmake)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
if(BAYESCHECK_BUILD_PROGRAM)
  set(frameworks REQUIRED)
endif()
find_package(nlohmann_json 3.11 QUIET ${frameworks})
find_package(CLI11 2.1 QUIET ${frameworks})
if(NOT TARGET GTest::gmock)
  find_package(GTest 1.12 QUIET CONFIG ${frameworks})
endif()
find_package(rapidcheck QUIET CONFIG ${frameworks})
if(BAYESCHECK_BUILD_PROGRAM)
  find_package(simdjson CONFIG REQUIRED)
endif()
include(lib/cmake/nlopt.cmake)
if(frameworks AND NOT TARGET bayescheck::nlopt)
  message(FATAL_ERROR "The program needs NLopt, which Debian calls libnlopt-dev")
endif()

include(lib/cmake/add_suite.cmake)
include(lib/cmake/batches.cmake)
if(NOT BAYESCHECK_BUILD_PROGRAM AND NOT PROJECT_IS_TOP_LEVEL)
  set(only_on_demand EXCLUDE_FROM_ALL)
endif()
add_subdirectory(lib ${only_on_demand})
if(NOT BAYESCHECK_BUILD_PROGRAM)
  return()
endif()

add_library(bayescheck_subjects STATIC properties/subjects.cpp)
target_include_directories(bayescheck_subjects PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(bayescheck_subjects PUBLIC bayescheck)

file(GLOB_RECURSE claim_sources CONFIGURE_DEPENDS properties/*.cpp counterexamples/*.cpp)
list(REMOVE_ITEM claim_sources ${PROJECT_SOURCE_DIR}/properties/subjects.cpp)
bayescheck_add_suite(bayescheck_program SOURCES ${claim_sources} GOLDEN golden)
target_link_libraries(bayescheck_program PRIVATE bayescheck_commands bayescheck_subjects)
set_target_properties(bayescheck_program PROPERTIES OUTPUT_NAME bayescheck)
batch_by_folder(bayescheck_program)

include(lib/cmake/install.cmake)
if(BAYESCHECK_BUILD_TESTS)
  add_subdirectory(tests)
endif()
