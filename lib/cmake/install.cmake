# What `cmake --install` and CPack deliver.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/bayescheck)

install(TARGETS bayescheck_program)
install(DIRECTORY golden DESTINATION ${CMAKE_INSTALL_DATADIR}/bayescheck
        FILES_MATCHING PATTERN *.json PATTERN generator EXCLUDE)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY lib/python/bayescheck DESTINATION lib/python3/dist-packages
        PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

install(DIRECTORY lib/bayescheck TYPE INCLUDE FILES_MATCHING PATTERN *.hpp
        PATTERN detail* EXCLUDE PATTERN engine EXCLUDE PATTERN io EXCLUDE PATTERN report EXCLUDE)
install(FILES lib/bayescheck/report/outline.hpp lib/bayescheck/report/plot.hpp
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/bayescheck/report)
install(TARGETS bayescheck_numerics bayescheck EXPORT bayescheck-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS bayescheck_gtest bayescheck_suite EXPORT testing-targets)
install(EXPORT bayescheck-targets NAMESPACE bayescheck:: DESTINATION ${package_folder})
install(EXPORT testing-targets NAMESPACE bayescheck:: DESTINATION ${package_folder})
configure_file(lib/cmake/bayescheck-config.cmake.in config/bayescheck-config.cmake @ONLY)
write_basic_package_version_file(config/bayescheck-config-version.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY lib/cmake/ ${PROJECT_BINARY_DIR}/config/ DESTINATION ${package_folder}
        FILES_MATCHING PATTERN *.cmake PATTERN install.cmake EXCLUDE PATTERN batches.cmake EXCLUDE)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The bayescheck developers")
set(CPACK_PACKAGE_DESCRIPTION "It verifies Wasserstein stability, pCN and the Kalman family, and
finds faults in other samplers, filters and distances.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libeigen3-dev, libfmt-dev, libopenblas-pthread-dev, liblapacke-dev, libgmock-dev, librapidcheck-dev, libnlopt-dev")
include(CPack)
