volley: 1
description: Convolution 3x3, padding 1, f16, NCHW, from C to K channels
params: { N: 32, C: 128, H: 56, W: 56, K: 128 }
buffers:
  a: { type: f16, shape: [$N, $C, $H, $W] }
  b: { type: f16, shape: [$K, $C, 3, 3] }
  y: { type: f16, shape: [$N, $K, $H, $W] }
  tally: { type: u32, count: 2, fill: 0 } # of right and wrong elements
kernels:
  normal: { file: normal.hlsl, defines: { BITS: 16 } }
  reference: { file: reference.hlsl, defines: { BITS: 16, WORKLOAD: convolution } }
  convolution:
    operator: CONVOLUTION
    desc:
      InputTensor: { DataType: FLOAT16, Sizes: [$N, $C, $H, $W] }
      FilterTensor: { DataType: FLOAT16, Sizes: [$K, $C, 3, 3] }
      OutputTensor: { DataType: FLOAT16, Sizes: [$N, $K, $H, $W] }
      Mode: CROSS_CORRELATION
      Direction: FORWARD
      DimensionCount: 2
      Strides: [1, 1]
      Dilations: [1, 1]
      StartPadding: [1, 1]
      EndPadding: [1, 1]
      OutputPadding: [0, 0]
      GroupCount: 1
steps:
  - { dispatch: normal, groups: [1024], bind: { x: a, seed: 1 }, timed: false }
  - { dispatch: normal, groups: [1024], bind: { x: b, seed: 2 }, timed: false }
  - { dispatch: convolution, bind: { InputTensor: a, FilterTensor: b, OutputTensor: y } }
  - dispatch: reference
    groups: [1024]
    bind: { a: a, b: b, y: y, tally: tally, size: [$N, $C, $H, $W], outputs: $K }
    timed: false
  - { expect: tally, values: [$N * $K * $H * $W, 0] }
