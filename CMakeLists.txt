# Builds the pinned llama.cpp as shared libraries. The Makefile fetches the source and calls this.
cmake_minimum_required(VERSION 3.24)
project(chatie-local C CXX)

set(LLAMA_SOURCE "" CACHE PATH "The llama.cpp source folder")
if(NOT EXISTS "${LLAMA_SOURCE}/include/llama.h")
  message(FATAL_ERROR "LLAMA_SOURCE does not name llama.cpp's source. Run 'make build', which fetches it.")
endif()

set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
option(BUILD_SHARED_LIBS "" ON)
# CMake's own run path for a build folder ends in an empty entry, which the loader takes for the current directory.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN")
# libllama must not name a back end that it never calls, since the portable build shares it.
add_link_options(LINKER:--as-needed)

option(PORTABLE "Make each back end a module that is chosen at run time" OFF)
if(PORTABLE)
  option(GGML_NATIVE "" OFF)
  option(GGML_BACKEND_DL "" ON)
  option(GGML_CPU_ALL_VARIANTS "" ON)
else()
  option(GGML_NATIVE "" ON)
endif()
# The CUDA toolkit may lie outside the loader's path. The portable build carries its libraries instead.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ${GGML_NATIVE})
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
