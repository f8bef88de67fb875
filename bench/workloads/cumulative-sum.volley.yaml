volley: 1
description: Cumulative sum over rows, f32
params: { ROWS: 16384, COLUMNS: 4096 }
buffers:
  a: { type: f32, shape: [$ROWS, $COLUMNS] }
  y: { type: f32, shape: [$ROWS, $COLUMNS] }
  tally: { type: u32, count: 2, fill: 0 } # of right and wrong elements
kernels:
  normal: { file: normal.hlsl, defines: { BITS: 32 } }
  reference: { file: reference.hlsl, defines: { BITS: 32, WORKLOAD: cumulative_sum } }
  cumulative_sum:
    operator: CUMULATIVE_SUMMATION
    desc:
      InputTensor: { DataType: FLOAT32, Sizes: [$ROWS, $COLUMNS] }
      OutputTensor: { DataType: FLOAT32, Sizes: [$ROWS, $COLUMNS] }
      Axis: 1
      AxisDirection: INCREASING
      HasExclusiveSum: false
steps:
  - { dispatch: normal, groups: [1024], bind: { x: a, seed: 1 }, timed: false }
  - { dispatch: cumulative_sum, bind: { InputTensor: a, OutputTensor: y } }
  - dispatch: reference
    groups: [1024]
    bind: { a: a, y: y, tally: tally, size: [$ROWS, $COLUMNS, 1, 1], outputs: 0 }
    timed: false
  - { expect: tally, values: [$ROWS * $COLUMNS, 0] }
