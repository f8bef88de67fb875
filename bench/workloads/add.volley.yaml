volley: 1
description: Add, f32
params: { N: 67108864 }
buffers:
  a: { type: f32, shape: [$N] }
  b: { type: f32, shape: [$N] }
  y: { type: f32, shape: [$N] }
  tally: { type: u32, count: 2, fill: 0 } # of right and wrong elements
kernels:
  normal: { file: normal.hlsl, defines: { BITS: 32 } }
  reference: { file: reference.hlsl, defines: { BITS: 32, WORKLOAD: add } }
  add:
    operator: ELEMENT_WISE_ADD
    desc:
      ATensor: { DataType: FLOAT32, Sizes: [$N] }
      BTensor: { DataType: FLOAT32, Sizes: [$N] }
      OutputTensor: { DataType: FLOAT32, Sizes: [$N] }
steps:
  - { dispatch: normal, groups: [1024], bind: { x: a, seed: 1 }, timed: false }
  - { dispatch: normal, groups: [1024], bind: { x: b, seed: 2 }, timed: false }
  - { dispatch: add, bind: { ATensor: a, BTensor: b, OutputTensor: y } }
  - dispatch: reference
    groups: [1024]
    bind: { a: a, b: b, y: y, tally: tally, size: [$N, 1, 1, 1], outputs: 0 }
    timed: false
  - { expect: tally, values: [$N, 0] }
