cmake_minimum_required(VERSION 3.25)
project(my_theory LANGUAGES CXX)

find_package(bayescheck REQUIRED COMPONENTS suite)
bayescheck_add_suite(my_claims SOURCES claims.cpp GOLDEN golden)
