# Under clang 19, twelve of this project's files and tests fail, for four causes. GCC 12 passes all.
cmake_minimum_required(VERSION 3.20)
project(weather C)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
enable_testing()

include_directories(include)
add_compile_options(-O2 -fopenmp)
add_link_options(-fopenmp)

add_library(support STATIC src/expect.c src/readings.c)
add_library(bins OBJECT src/rain_bins.c src/wind_rose.c src/cloud_cover.c)
add_library(kernels OBJECT src/advection.c src/diffusion.c src/radiation.c)

if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
  target_compile_options(kernels PRIVATE --offload-arch=sm_60 --offload-device-only -nogpulib -nogpuinc)
  # Debian has one OpenMP runtime for all versions of clang.
  file(GLOB runtime /usr/lib/llvm-*/lib/libomp.so)
  get_filename_component(runtime_folder "${runtime}" DIRECTORY)
  add_link_options(-L${runtime_folder})
endif()

foreach(name mean range last_frost last_gust last_rain rainfall snowfall sunshine)
  add_executable(${name} tests/${name}.c)
  target_link_libraries(${name} support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT OMP_NUM_THREADS=2)
endforeach()
