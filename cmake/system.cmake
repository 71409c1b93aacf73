# What macOS or one of the BSDs lacks. The answers go to system.h, which util/portable.h includes.
include(CheckStructHasMember)
include(CheckSymbolExists)
include(CMakePushCheckState)

cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_DEFINITIONS -D_GNU_SOURCE)
check_symbol_exists(malloc_trim malloc.h GB_HAVE_MALLOC_TRIM)
check_symbol_exists(mallopt malloc.h GB_HAVE_MALLOPT)
check_symbol_exists(memfd_create sys/mman.h GB_HAVE_MEMFD_CREATE)
check_symbol_exists(memrchr string.h GB_HAVE_MEMRCHR)
check_symbol_exists(prctl sys/prctl.h GB_HAVE_PRCTL)
check_symbol_exists(sched_getaffinity sched.h GB_HAVE_SCHED_GETAFFINITY)
check_struct_has_member("struct stat" st_mtim sys/stat.h GB_HAVE_ST_MTIM)
cmake_pop_check_state()

set(answers "#pragma once\n")
foreach(name FREEBSD_DIGESTS NETBSD_DIGESTS MALLOC_TRIM MALLOPT MEMFD_CREATE MEMRCHR PRCTL
             SCHED_GETAFFINITY ST_MTIM)
  if(GB_HAVE_${name})
    string(APPEND answers "#define GB_HAVE_${name}\n")
  endif()
endforeach()
file(GENERATE OUTPUT ${generated_dir}/system.h CONTENT "${answers}")
