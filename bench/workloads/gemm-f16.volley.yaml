volley: 1
description: Matrix product, f16
params: { M: 4096, N: 4096, K: 4096 }
buffers:
  a: { type: f16, shape: [$M, $K] }
  b: { type: f16, shape: [$K, $N] }
  y: { type: f16, shape: [$M, $N] }
  tally: { type: u32, count: 2, fill: 0 } # of right and wrong elements
kernels:
  normal: { file: normal.hlsl, defines: { BITS: 16 } }
  reference: { file: reference.hlsl, defines: { BITS: 16, WORKLOAD: gemm } }
  gemm_f16:
    operator: GEMM
    desc:
      ATensor: { DataType: FLOAT16, Sizes: [$M, $K] }
      BTensor: { DataType: FLOAT16, Sizes: [$K, $N] }
      OutputTensor: { DataType: FLOAT16, Sizes: [$M, $N] }
      TransA: NONE
      TransB: NONE
      Alpha: 1
      Beta: 0
steps:
  - { dispatch: normal, groups: [1024], bind: { x: a, seed: 1 }, timed: false }
  - { dispatch: normal, groups: [1024], bind: { x: b, seed: 2 }, timed: false }
  - { dispatch: gemm_f16, bind: { ATensor: a, BTensor: b, OutputTensor: y } }
  - dispatch: reference
    groups: [1024]
    bind: { a: a, b: b, y: y, tally: tally, size: [$M, $N, $K, 1], outputs: 0 }
    timed: false
  - { expect: tally, values: [$M * $N, 0] }
