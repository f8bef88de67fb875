volley: 1
description: Softmax over rows, f16
params: { ROWS: 16384, COLUMNS: 4096 }
buffers:
  a: { type: f16, shape: [$ROWS, $COLUMNS] }
  y: { type: f16, shape: [$ROWS, $COLUMNS] }
  tally: { type: u32, count: 2, fill: 0 } # of right and wrong elements
kernels:
  normal: { file: normal.hlsl, defines: { BITS: 16 } }
  reference: { file: reference.hlsl, defines: { BITS: 16, WORKLOAD: softmax } }
  softmax:
    operator: ACTIVATION_SOFTMAX1
    desc:
      InputTensor: { DataType: FLOAT16, Sizes: [$ROWS, $COLUMNS] }
      OutputTensor: { DataType: FLOAT16, Sizes: [$ROWS, $COLUMNS] }
      AxisCount: 1
      Axes: [1]
steps:
  - { dispatch: normal, groups: [1024], bind: { x: a, seed: 1 }, timed: false }
  - { dispatch: softmax, bind: { InputTensor: a, OutputTensor: y } }
  - dispatch: reference
    groups: [1024]
    bind: { a: a, y: y, tally: tally, size: [$ROWS, $COLUMNS, 1, 1], outputs: 0 }
    timed: false
  - { expect: tally, values: [$ROWS * $COLUMNS, 0] }
