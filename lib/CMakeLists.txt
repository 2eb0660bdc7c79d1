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
  PRIVATE $<BUILD_INTERFACE:Boost::headers> fmt::fmt bayescheck::lapacke Threads::Threads)
set_target_properties(bayescheck PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(bayescheck PRIVATE -fno-semantic-interposition)

# The matchers and generators, for users' own tests.
if(TARGET GTest::gmock AND TARGET rapidcheck)
  add_library(bayescheck_gtest STATIC bayescheck/suite/generators.cpp)
  add_library(bayescheck::gtest ALIAS bayescheck_gtest)
  set_target_properties(bayescheck_gtest PROPERTIES EXPORT_NAME gtest)
  target_link_libraries(bayescheck_gtest PUBLIC bayescheck GTest::gmock rapidcheck)
endif()

# What bayescheck_add_suite links: the runner and the reports, with `verify`, `merge` and `main`.
if(TARGET bayescheck_gtest AND nlohmann_json_FOUND AND CLI11_FOUND)
  sources_in(suite_sources bayescheck/io bayescheck/report bayescheck/suite cli)
  list(FILTER suite_sources EXCLUDE REGEX "/generators.cpp$|/cli/commands/[^/]*$")
  add_library(bayescheck_suite STATIC EXCLUDE_FROM_ALL ${suite_sources})
  add_library(bayescheck::suite ALIAS bayescheck_suite)
  set_target_properties(bayescheck_suite PROPERTIES EXPORT_NAME suite)
  target_link_libraries(bayescheck_suite PUBLIC bayescheck_gtest fmt::fmt
    PRIVATE "$<BUILD_INTERFACE:Boost::headers;nlohmann_json::nlohmann_json;CLI11::CLI11>")
  set_property(SOURCE cli/main.cpp bayescheck/suite/detail/runner.cpp
    PROPERTY COMPILE_DEFINITIONS BAYESCHECK_VERSION="${PROJECT_VERSION}")
endif()

# An OBJECT library, since the linker would silently drop the commands from a static one.
if(BAYESCHECK_BUILD_PROGRAM)
  sources_in(command_sources cli/commands)
  add_library(bayescheck_commands OBJECT ${command_sources})
  target_link_libraries(bayescheck_commands PUBLIC bayescheck_suite nlohmann_json::nlohmann_json)
endif()
