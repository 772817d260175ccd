cmake_minimum_required(VERSION 3.20)
project(greeter C CXX)

add_library(greeting SHARED greeting.cpp)
set_target_properties(greeting PROPERTIES VERSION 1.2 SOVERSION 1)
target_compile_definitions(greeting PRIVATE WORD="${WORD}")
add_executable(greeter main.c)
target_link_libraries(greeter greeting)
install(TARGETS greeting greeter)

enable_testing()
add_test(NAME greets COMMAND greeter)
