volley: 1
description: GELU, f16
params: { N: 67108864 }
buffers:
  a: { type: f16, shape: [$N] }
  y: { type: f16, shape: [$N] }
  tally: { type: u32, count: 2, fill: 0 } # of right and wrong elements
kernels:
  normal: { file: normal.hlsl, defines: { BITS: 16 } }
  reference: { file: reference.hlsl, defines: { BITS: 16, WORKLOAD: gelu } }
  gelu:
    operator: ACTIVATION_GELU
    desc:
      InputTensor: { DataType: FLOAT16, Sizes: [$N] }
      OutputTensor: { DataType: FLOAT16, Sizes: [$N] }
steps:
  - { dispatch: normal, groups: [1024], bind: { x: a, seed: 1 }, timed: false }
  - { dispatch: gelu, bind: { InputTensor: a, OutputTensor: y } }
  - dispatch: reference
    groups: [1024]
    bind: { a: a, y: y, tally: tally, size: [$N, 1, 1, 1], outputs: 0 }
    timed: false
  - { expect: tally, values: [$N, 0] }
