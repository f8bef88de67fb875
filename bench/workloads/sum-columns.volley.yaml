volley: 1
description: Sum over axis 0, f32
params: { ROWS: 8192, COLUMNS: 8192 }
buffers:
  a: { type: f32, shape: [$ROWS, $COLUMNS] }
  y: { type: f32, shape: [1, $COLUMNS] }
  tally: { type: u32, count: 2, fill: 0 } # of right and wrong elements
kernels:
  normal: { file: normal.hlsl, defines: { BITS: 32 } }
  reference: { file: reference.hlsl, defines: { BITS: 32, WORKLOAD: sum_columns } }
  sum_columns:
    operator: REDUCE
    desc:
      InputTensor: { DataType: FLOAT32, Sizes: [$ROWS, $COLUMNS] }
      OutputTensor: { DataType: FLOAT32, Sizes: [1, $COLUMNS] }
      Function: SUM
      AxisCount: 1
      Axes: [0]
steps:
  - { dispatch: normal, groups: [1024], bind: { x: a, seed: 1 }, timed: false }
  - { dispatch: sum_columns, bind: { InputTensor: a, OutputTensor: y } }
  - dispatch: reference
    groups: [1024]
    bind: { a: a, y: y, tally: tally, size: [$ROWS, $COLUMNS, 1, 1], outputs: 0 }
    timed: false
  - { expect: tally, values: [$COLUMNS, 0] }
