cmake_minimum_required(VERSION 3.25)
project(bayescheck VERSION 0.1.0 LANGUAGES CXX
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

# A project that fetches this one gets the library alone, and needs only its dependencies.
option(BAYESCHECK_BUILD_PROGRAM "Build the program and its claims" ${PROJECT_IS_TOP_LEVEL})
option(BAYESCHECK_BUILD_TESTS "Build bayescheck's own tests" ${BAYESCHECK_BUILD_PROGRAM})

include(GNUInstallDirs)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(LAPACK REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy 1.0 REQUIRED CONFIG)
if(BAYESCHECK_BUILD_PROGRAM)
  set(frameworks REQUIRED)
  find_package(nlohmann_json 3.11 REQUIRED)
  find_package(CLI11 2.1 REQUIRED)
endif()
if(NOT TARGET GTest::gmock)
  find_package(GTest 1.12 QUIET CONFIG ${frameworks})
endif()
find_package(rapidcheck QUIET CONFIG ${frameworks})

add_subdirectory(lib)
if(NOT BAYESCHECK_BUILD_PROGRAM)
  return()
endif()

# An OBJECT library, since the linker would silently drop the claims from a static one.
file(GLOB claim_sources CONFIGURE_DEPENDS properties/*.cpp counterexamples/*.cpp)
add_library(bayescheck_claims OBJECT ${claim_sources})
target_link_libraries(bayescheck_claims PRIVATE bayescheck_suite)

add_executable(bayescheck_program)
target_link_libraries(bayescheck_program PRIVATE bayescheck_cli bayescheck_claims)
set_target_properties(bayescheck_program PROPERTIES OUTPUT_NAME bayescheck)

include(lib/install.cmake)
if(BAYESCHECK_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
