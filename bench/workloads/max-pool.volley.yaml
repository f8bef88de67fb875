volley: 1
description: Max pool 3x3, stride 2, padding 1, f16
params: { N: 64, C: 64, H: 112, W: 112 }
buffers:
  a: { type: f16, shape: [$N, $C, $H, $W] }
  y: { type: f16, shape: [$N, $C, (($H + 1) / 2), (($W + 1) / 2)] }
  tally: { type: u32, count: 2, fill: 0 } # of right and wrong elements
kernels:
  normal: { file: normal.hlsl, defines: { BITS: 16 } }
  reference: { file: reference.hlsl, defines: { BITS: 16, WORKLOAD: max_pool } }
  max_pool:
    operator: MAX_POOLING
    desc:
      InputTensor: { DataType: FLOAT16, Sizes: [$N, $C, $H, $W] }
      OutputTensor: { DataType: FLOAT16, Sizes: [$N, $C, (($H + 1) / 2), (($W + 1) / 2)] }
      DimensionCount: 2
      Strides: [2, 2]
      WindowSize: [3, 3]
      StartPadding: [1, 1]
      EndPadding: [1, 1]
steps:
  - { dispatch: normal, groups: [1024], bind: { x: a, seed: 1 }, timed: false }
  - { dispatch: max_pool, bind: { InputTensor: a, OutputTensor: y } }
  - dispatch: reference
    groups: [1024]
    bind: { a: a, y: y, tally: tally, size: [$N, $C, $H, $W], outputs: 0 }
    timed: false
  - { expect: tally, values: [$N * $C * (($H + 1) / 2) * (($W + 1) / 2), 0] }
