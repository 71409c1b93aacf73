# gvRenderData's length is `unsigned` in old Graphviz and `size_t` in new, and old versions have
# no version macro to tell by. A mismatch would overwrite the stack.
include(CheckCSourceCompiles)
include(CMakePushCheckState)
cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::GRAPHVIZ)
set(CMAKE_REQUIRED_FLAGS -Werror=incompatible-pointer-types)
check_c_source_compiles("
  #include <gvc.h>
  int main(void) { char *data; size_t size; return gvRenderData(0, 0, \"svg\", &data, &size); }"
  GB_GRAPHVIZ_SIZE_T)
cmake_pop_check_state()
if(GB_GRAPHVIZ_SIZE_T)
  target_compile_definitions(PkgConfig::GRAPHVIZ INTERFACE GB_GRAPHVIZ_SIZE_T)
endif()
