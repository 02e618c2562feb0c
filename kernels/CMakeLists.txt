# So that a contact model needs only its own header and its row in physics/law_tables.h.
file(GLOB models CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" physics/models/*.h)
list(TRANSFORM models REPLACE ".+" "#include \"\\0\"\n")
string(JOIN "" models ${models})
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/kernels/physics/models.h" CONTENT "${models}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(kernels OBJECT ${sources})
target_compile_definitions(kernels PRIVATE PT_CPU_PASSES=pt_baseline_passes)
target_link_libraries(kernels PRIVATE OpenMP::OpenMP_C)
set(objects $<TARGET_OBJECTS:kernels>)

# Further copies of the passes, which are chosen at run time on processors that have their instructions.
function(add_instruction_set name)
  add_library(kernels_${name} OBJECT cpu/passes.c)
  target_compile_definitions(kernels_${name} PRIVATE PT_CPU_PASSES=pt_${name}_passes)
  # Vector code computes both sides of a branch, which needs leave to raise flags that nothing reads.
  target_compile_options(kernels_${name} PRIVATE -mavx2 -mfma -mbmi -mbmi2 ${ARGN} -fno-trapping-math)
  set(objects ${objects} $<TARGET_OBJECTS:kernels_${name}> PARENT_SCOPE)
endfunction()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  add_instruction_set(avx2)
  add_instruction_set(avx512 -mavx512f -mavx512vl -mavx512dq -mavx512bw -mprefer-vector-width=512)
endif()

if(WITH_CUDA)
  add_library(kernels_cuda OBJECT cuda/device.cu cuda/drive.cu cuda/member.cu cuda/passes.cu cuda/shared.cu
              cuda/step.cu cuda/ties.cu)
  target_compile_options(kernels_cuda PRIVATE --threads=0 -Xcompiler=-Wall,-Wextra,-Werror=switch
                         $<$<BOOL:${PARTICLES_WERROR}>:--Werror=all-warnings>)
  target_compile_definitions(kernels PRIVATE PT_HAVE_CUDA)
  list(APPEND objects $<TARGET_OBJECTS:kernels_cuda>)
endif()
set(KERNEL_OBJECTS ${objects} PARENT_SCOPE)
