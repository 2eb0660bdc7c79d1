function(sources_in variable)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# The numerics and the judges, free of test frameworks.
set(folders core measure transport stability mcmc filter models stats check)
list(TRANSFORM folders PREPEND bayescheck/)
sources_in(library_sources ${folders})
add_library(bayescheck ${library_sources})
add_library(bayescheck::bayescheck ALIAS bayescheck)
target_include_directories(bayescheck PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(bayescheck PUBLIC cxx_std_20)
target_link_libraries(bayescheck PUBLIC Eigen3::Eigen PRIVATE Boost::headers fmt::fmt LAPACK::LAPACK)

sources_in(suite_sources bayescheck/io bayescheck/suite)
add_library(bayescheck_suite STATIC ${suite_sources})
target_link_libraries(bayescheck_suite
  PUBLIC bayescheck fmt::fmt GTest::gtest rapidcheck
  PRIVATE Boost::headers nlohmann_json::nlohmann_json)

sources_in(cli_sources cli)
add_library(bayescheck_cli OBJECT ${cli_sources})
target_link_libraries(bayescheck_cli PUBLIC bayescheck_suite PRIVATE CLI11::CLI11)

set_property(SOURCE cli/main.cpp bayescheck/suite/runner.cpp
  PROPERTY COMPILE_DEFINITIONS BAYESCHECK_VERSION="${PROJECT_VERSION}")
set_property(SOURCE cli/verify.cpp
  PROPERTY COMPILE_DEFINITIONS BAYESCHECK_GOLDEN="${PROJECT_SOURCE_DIR}/golden")
