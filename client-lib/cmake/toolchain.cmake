# Builds for the board: cmake --toolchain THIS_FILE. find_package(rushmore) then needs no path.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_C_COMPILER arm-linux-gnueabihf-gcc)
set(CMAKE_CXX_COMPILER arm-linux-gnueabihf-g++)
set(rushmore_DIR "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "The Rushmore SDK's CMake package")
# The board has the library in a standard place, and none of the host's folders.
set(CMAKE_SKIP_BUILD_RPATH ON)
