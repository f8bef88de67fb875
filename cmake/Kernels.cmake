# Compiles each src/ops/FAMILY/NAME.slang or NAME.cu, and those in src/bench, into a C file that defines vly_kernel_NAME.
set(VOLLEY_KERNELS_FROM "" CACHE PATH "A finished build folder whose compiled kernels are used as they are")

# Slang makes DXIL with the DXC of the machine that builds. Without one, operators do not run on Direct3D 12.
function(volley_find_dxc out)
  get_filename_component(given "$ENV{VOLLEY_DXC}" DIRECTORY)
  find_path(VOLLEY_DXC_FOLDER NAMES libdxcompiler.so libdxcompiler.dylib dxcompiler.dll NO_CMAKE_FIND_ROOT_PATH
    HINTS ${given} ${PROJECT_SOURCE_DIR}/.deps/dxc ENV VULKAN_SDK ENV LD_LIBRARY_PATH PATHS /usr/local /usr
    PATH_SUFFIXES lib Bin lib/${CMAKE_LIBRARY_ARCHITECTURE} DOC "The folder of DXC's library; OFF for no DXIL kernels")
  if(VOLLEY_DXC_FOLDER)
    file(REAL_PATH ${VOLLEY_DXC_FOLDER} folder)
    set(${out} ${folder} PARENT_SCOPE)
  else()
    message(STATUS "No DXC: the operators will not run on Direct3D 12")
  endif()
endfunction()

# Without a Clang that can write PTX, large FLOAT16 products are slower on Hopper.
function(volley_find_ptx_compiler out)
  find_program(VOLLEY_PTX_CLANG clang NO_CMAKE_FIND_ROOT_PATH DOC "Clang, for the kernels in PTX; OFF for none")
  if(VOLLEY_PTX_CLANG)
    execute_process(COMMAND ${VOLLEY_PTX_CLANG} --print-targets OUTPUT_VARIABLE targets ERROR_QUIET)
  endif()
  if(targets MATCHES nvptx64)
    set(${out} ${VOLLEY_PTX_CLANG} PARENT_SCOPE)
  else()
    message(STATUS "No Clang that writes PTX: the operators will lack their kernel for Hopper")
  endif()
endfunction()

function(volley_add_kernels target)
  set(folder ${PROJECT_BINARY_DIR}/kernels)
  if(VOLLEY_KERNELS_FROM)
    set(folder ${VOLLEY_KERNELS_FROM}/kernels)
  else()
    find_program(VOLLEY_SLANGC slangc REQUIRED)
    find_program(VOLLEY_SPIRV_OPT spirv-opt REQUIRED)
    volley_find_ptx_compiler(clang)
    file(MAKE_DIRECTORY ${folder})
    if(volley_has_d3d12)
      volley_find_dxc(dxc_folder)
    endif()
  endif()

  set(script.slang ${PROJECT_SOURCE_DIR}/cmake/CompileKernel.cmake)
  set(tools.slang -DSLANGC=${VOLLEY_SLANGC} -DSPIRV_OPT=${VOLLEY_SPIRV_OPT} -DDXC_FOLDER=${dxc_folder})
  set(script.cu ${PROJECT_SOURCE_DIR}/cmake/CompilePtxKernel.cmake)
  set(tools.cu -DCLANG=${clang} -DWERROR=${VOLLEY_WERROR})
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/ops/*/*.slang ${PROJECT_SOURCE_DIR}/src/ops/*/*.cu
    ${PROJECT_SOURCE_DIR}/src/bench/*.slang)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    get_filename_component(ending ${source} LAST_EXT)
    target_sources(${target} PRIVATE ${folder}/${name}.c)
    if(NOT VOLLEY_KERNELS_FROM)
      add_custom_command(OUTPUT ${folder}/${name}.c DEPENDS ${source} ${script${ending}} DEPFILE ${folder}/${name}.d
        COMMENT "Compiling kernel ${name}" VERBATIM
        COMMAND ${CMAKE_COMMAND} ${tools${ending}} -DSOURCE=${source} -DINCLUDE=${PROJECT_SOURCE_DIR}/src
          -DSTEM=${folder}/${name} -P ${script${ending}})
    endif()
  endforeach()
endfunction()
