function(sources_in variable)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# The numerics and the judges, free of test frameworks.
set(folders core measure transport stability mcmc filter models stats check)
list(TRANSFORM folders PREPEND bayescheck/)
sources_in(library_sources ${folders})
add_library(bayescheck STATIC ${library_sources})
add_library(bayescheck::bayescheck ALIAS bayescheck)
target_include_directories(bayescheck PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(bayescheck PUBLIC cxx_std_20)
target_compile_definitions(bayescheck  # core/types.hpp says why
  PUBLIC EIGEN_MAX_ALIGN_BYTES=64 EIGEN_MAX_STATIC_ALIGN_BYTES=64)
target_link_libraries(bayescheck PUBLIC Eigen3::Eigen
  PRIVATE $<BUILD_INTERFACE:Boost::headers> fmt::fmt hwy::hwy_contrib LAPACK::LAPACK Threads::Threads)
set_target_properties(bayescheck PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(bayescheck PRIVATE -fno-semantic-interposition)

# The matchers and generators, for users' own tests.
if(TARGET GTest::gmock AND TARGET rapidcheck)
  add_library(bayescheck_gtest STATIC bayescheck/suite/generators.cpp)
  add_library(bayescheck::gtest ALIAS bayescheck_gtest)
  set_target_properties(bayescheck_gtest PROPERTIES EXPORT_NAME gtest)
  target_link_libraries(bayescheck_gtest PUBLIC bayescheck GTest::gmock rapidcheck)
endif()

if(NOT BAYESCHECK_BUILD_PROGRAM)
  return()
endif()

sources_in(suite_sources bayescheck/io bayescheck/suite)
list(FILTER suite_sources EXCLUDE REGEX /generators.cpp$)
add_library(bayescheck_suite STATIC ${suite_sources})
target_link_libraries(bayescheck_suite
  PUBLIC bayescheck_gtest fmt::fmt
  PRIVATE Boost::headers nlohmann_json::nlohmann_json)

sources_in(cli_sources cli)
add_library(bayescheck_cli OBJECT ${cli_sources})
target_link_libraries(bayescheck_cli PUBLIC bayescheck_suite PRIVATE CLI11::CLI11)

set_property(SOURCE cli/main.cpp bayescheck/suite/runner.cpp
  PROPERTY COMPILE_DEFINITIONS BAYESCHECK_VERSION="${PROJECT_VERSION}")
file(RELATIVE_PATH installed_golden
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/bayescheck/golden)
set_property(SOURCE cli/verify.cpp PROPERTY COMPILE_DEFINITIONS
  BAYESCHECK_SOURCE_GOLDEN="${PROJECT_SOURCE_DIR}/golden"
  BAYESCHECK_INSTALLED_GOLDEN="${installed_golden}")
