#ifndef VLY_TESTS_OPS_MATMUL_PTX_CHOICE_H
#define VLY_TESTS_OPS_MATMUL_PTX_CHOICE_H

#include "ops/harness/harness.h"

void test_asking_for_ptx(fixture *t);
void test_choice_of_hopper(fixture *t);

#endif
