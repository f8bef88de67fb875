# A script: compiles SOURCE to PTX with CLANG, and writes STEM.c and its dependencies, STEM.d. Without a CLANG,
# the kernel has no code.
get_filename_component(name ${STEM} NAME)
if(WERROR)
  set(warnings -Wall -Wextra -Wno-missing-field-initializers -Werror)
endif()
if(CLANG)
  # What only Hopper has is inline assembly, so an older target will do, and nothing of CUDA's toolkit is read.
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND ${CLANG} -x cuda --cuda-device-only --cuda-gpu-arch=sm_75 -Xclang -target-feature -Xclang +ptx63
      -nocudainc -nocudalib --cuda-path=${STEM}.none -ffreestanding -O2 -I ${INCLUDE} ${warnings}
      -MD -MF ${STEM}.d -MQ ${STEM}.c -S ${SOURCE} -o ${STEM}.ptx)
  file(READ ${STEM}.ptx text)
  string(REGEX REPLACE "//[^\n]*|\\.(version|target|address_size)[^\n]*" "" text "${text}")
  string(REGEX REPLACE "[ \t]*\n[ \t\n]*" "\n" text "${text}")
  string(HEX "${text}" bytes)
  string(REGEX REPLACE "(..)" "0x\\1,\n" bytes ${bytes})
else()
  string(REPLACE " " "\\ " target "${STEM}.c")
  string(REPLACE " " "\\ " source "${SOURCE}")
  file(WRITE ${STEM}.d "${target}: ${source}\n")
endif()
file(WRITE ${STEM}.c "#include \"ops/core/kernel.h\"\nstatic const char text[] = {\n${bytes}0};\n"
  "const vly_kernel vly_kernel_${name} = {\"${name}\", .is_tuned = true, .ptx = {text, sizeof text - 1}};\n")
