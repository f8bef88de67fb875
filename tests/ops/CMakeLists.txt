file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.c)
add_library(ops_harness STATIC ${harness_sources})
target_link_libraries(ops_harness PUBLIC test_support)
set_source_files_properties(harness/host_hopper.c PROPERTIES COMPILE_DEFINITIONS _POSIX_C_SOURCE=200809L
  COMPILE_OPTIONS -O2)

# Each other folder is one program, test_ops_FOLDER.
file(GLOB mains CONFIGURE_DEPENDS */test_*.c)
foreach(main ${mains})
  get_filename_component(folder ${main} DIRECTORY)
  get_filename_component(family ${folder} NAME)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_executable(test_ops_${family} ${sources})
  volley_link(test_ops_${family} ops_harness)
  add_test(NAME test_ops_${family} COMMAND test_ops_${family})
  set_tests_properties(test_ops_${family} PROPERTIES
    ENVIRONMENT LSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/support/leaks.supp)
endforeach()
target_compile_definitions(test_ops_list PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
