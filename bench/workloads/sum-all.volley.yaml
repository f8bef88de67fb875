volley: 1
description: Sum of all elements, f32
params: { N: 67108864 }
buffers:
  a: { type: f32, shape: [$N] }
  y: { type: f32, shape: [1] }
  tally: { type: u32, count: 2, fill: 0 } # of right and wrong elements
kernels:
  normal: { file: normal.hlsl, defines: { BITS: 32 } }
  reference: { file: reference.hlsl, defines: { BITS: 32, WORKLOAD: sum_all } }
  sum_all:
    operator: REDUCE
    desc:
      InputTensor: { DataType: FLOAT32, Sizes: [$N] }
      OutputTensor: { DataType: FLOAT32, Sizes: [1] }
      Function: SUM
      AxisCount: 1
      Axes: [0]
steps:
  - { dispatch: normal, groups: [1024], bind: { x: a, seed: 1 }, timed: false }
  - { dispatch: sum_all, bind: { InputTensor: a, OutputTensor: y } }
  - dispatch: reference
    groups: [1]
    bind: { a: a, y: y, tally: tally, size: [$N, 1, 1, 1], outputs: 0 }
    timed: false
  - { expect: tally, values: [1, 0] }
