cmake_minimum_required(VERSION 3.14)
project(shelves CXX)
set(CMAKE_CXX_STANDARD 17)

add_library(shelf src/shelf.cpp)
target_include_directories(shelf PUBLIC src)

enable_testing()
add_subdirectory(tests)
