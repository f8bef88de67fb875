volley: 1
description: Transpose, f32
params: { ROWS: 8192, COLUMNS: 8192 }
buffers:
  a: { type: f32, shape: [$ROWS, $COLUMNS] }
  y: { type: f32, shape: [$COLUMNS, $ROWS] }
  tally: { type: u32, count: 2, fill: 0 } # of right and wrong elements
kernels:
  normal: { file: normal.hlsl, defines: { BITS: 32 } }
  reference: { file: reference.hlsl, defines: { BITS: 32, WORKLOAD: transpose_matrix } }
  transpose:
    operator: ELEMENT_WISE_IDENTITY
    desc:
      InputTensor: { DataType: FLOAT32, Sizes: [$COLUMNS, $ROWS], Strides: [1, $COLUMNS] }
      OutputTensor: { DataType: FLOAT32, Sizes: [$COLUMNS, $ROWS] }
steps:
  - { dispatch: normal, groups: [1024], bind: { x: a, seed: 1 }, timed: false }
  - { dispatch: transpose, bind: { InputTensor: a, OutputTensor: y } }
  - dispatch: reference
    groups: [1024]
    bind: { a: a, y: y, tally: tally, size: [$ROWS, $COLUMNS, 1, 1], outputs: 0 }
    timed: false
  - { expect: tally, values: [$COLUMNS * $ROWS, 0] }
