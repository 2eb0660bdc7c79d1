# An outside project that wants the compact library alone, found or fetched as in ../CMakeLists.txt.
cmake_minimum_required(VERSION 3.25)
project(numerics_alone LANGUAGES CXX)

if(BAYESCHECK_GIT)
  include(FetchContent)
  FetchContent_Declare(bayescheck GIT_REPOSITORY ${BAYESCHECK_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(bayescheck)
else()
  find_package(bayescheck REQUIRED COMPONENTS numerics)
endif()

add_executable(distance distance.cpp)
# The whole archive, so that any call into the checks would fail to link.
target_link_libraries(distance PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,bayescheck::numerics>)
