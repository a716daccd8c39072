# Builds the pinned llama.cpp as shared libraries. The Makefile fetches the source and calls this.
cmake_minimum_required(VERSION 3.24)
project(chatie-local C CXX)

set(LLAMA_SOURCE "" CACHE PATH "The llama.cpp source folder")
if(NOT EXISTS "${LLAMA_SOURCE}/include/llama.h")
  message(FATAL_ERROR "LLAMA_SOURCE does not name llama.cpp's source. Run 'make build', which fetches it.")
endif()

set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
option(BUILD_SHARED_LIBS "" ON)

find_program(NVCC nvcc)
if(NVCC)
  option(GGML_CUDA "" ON)
endif()
option(GGML_NATIVE "" ON)
option(GGML_CUDA_NCCL "" OFF)
option(GGML_CCACHE "" OFF)

# The tools are configured but built only on request: llama-quantize for the demo, llama-server for benchmarks.
option(LLAMA_BUILD_COMMON "" ON)
option(LLAMA_BUILD_TOOLS "" ON)
option(LLAMA_BUILD_SERVER "" ON)
option(LLAMA_BUILD_IS_DEV "" OFF)
# These would download files or link a TLS library.
option(LLAMA_BUILD_UI "" OFF)
option(LLAMA_USE_PREBUILT_UI "" OFF)
option(LLAMA_OPENSSL "" OFF)

add_subdirectory("${LLAMA_SOURCE}" llama.cpp EXCLUDE_FROM_ALL)
