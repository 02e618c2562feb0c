message(STATUS "Looking for the graphics libraries; -DPARTICLES_GRAPHICS=OFF builds without them")
find_package(PkgConfig REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET GLOBAL imgui)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
find_package(PNG REQUIRED)
require_library(GLEW GL/glew.h)
find_path(cglm_INCLUDE_DIR cglm/cglm.h REQUIRED)
find_file(PARTICLES_FONT DejaVuSans.ttf PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF truetype REQUIRED)

file(GLOB shaders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/shaders/*")
embed_files(embedded.c pt_asset pt_assets render/assets.h SIZES ${shaders} "${PARTICLES_FONT}")

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c *.cpp)
list(REMOVE_ITEM sources no_interop.c)
add_library(render STATIC ${sources} embedded.c)
target_include_directories(render PUBLIC "${cglm_INCLUDE_DIR}")
target_link_libraries(render PUBLIC libparticles PkgConfig::imgui
                      PRIVATE dependency::GLEW OpenGL::OpenGL OpenGL::EGL PNG::PNG ${CMAKE_DL_LIBS})
if(WITH_CUDA)
  target_sources(render PRIVATE interop.cu)
else()
  target_sources(render PRIVATE no_interop.c)
endif()
