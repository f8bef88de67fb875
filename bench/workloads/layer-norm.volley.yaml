volley: 1
description: Layer norm with scale and bias, f16
params: { ROWS: 16384, COLUMNS: 4096 }
buffers:
  a: { type: f16, shape: [$ROWS, $COLUMNS] }
  b: { type: f16, shape: [1, $COLUMNS] }
  c: { type: f16, shape: [1, $COLUMNS] }
  y: { type: f16, shape: [$ROWS, $COLUMNS] }
  tally: { type: u32, count: 2, fill: 0 } # of right and wrong elements
kernels:
  normal: { file: normal.hlsl, defines: { BITS: 16 } }
  reference: { file: reference.hlsl, defines: { BITS: 16, WORKLOAD: layer_norm } }
  layer_norm:
    operator: MEAN_VARIANCE_NORMALIZATION1
    desc:
      InputTensor: { DataType: FLOAT16, Sizes: [$ROWS, $COLUMNS] }
      ScaleTensor: { DataType: FLOAT16, Sizes: [1, $COLUMNS] }
      BiasTensor: { DataType: FLOAT16, Sizes: [1, $COLUMNS] }
      OutputTensor: { DataType: FLOAT16, Sizes: [$ROWS, $COLUMNS] }
      AxisCount: 1
      Axes: [1]
      NormalizeVariance: true
      Epsilon: 1e-5
steps:
  - { dispatch: normal, groups: [1024], bind: { x: a, seed: 1 }, timed: false }
  - { dispatch: normal, groups: [1024], bind: { x: b, seed: 2 }, timed: false }
  - { dispatch: normal, groups: [1024], bind: { x: c, seed: 3 }, timed: false }
  - { dispatch: layer_norm, bind: { InputTensor: a, ScaleTensor: b, BiasTensor: c, OutputTensor: y } }
  - dispatch: reference
    groups: [1024]
    bind: { a: a, b: b, c: c, y: y, tally: tally, size: [$ROWS, $COLUMNS, 1, 1], outputs: 0 }
    timed: false
  - { expect: tally, values: [$ROWS * $COLUMNS, 0] }
