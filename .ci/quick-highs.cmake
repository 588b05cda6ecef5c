# The tests need HiGHS to be right, not fast, and a full build takes ten minutes on two cores.
set(CMAKE_CXX_FLAGS_RELEASE "-Og -DNDEBUG" CACHE STRING "")
set(CMAKE_UNITY_BUILD ON CACHE BOOL "")
