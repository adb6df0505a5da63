// Expected: is read, as by mlir-opt-22 --allow-unregistered-dialect.
module attributes {gpu.container_module} {
gpu.module @m { gpu.func @k(%a: memref<4xf32>) kernel { gpu.return } }
func.func @f(%a: memref<4xf32>) {
  %c = arith.constant 1 : index
  "my.graph"() ({
"my.task"() <{sym_name = "t"}> ({
    gpu.launch_func @m::@k blocks in (%c, %c, %c) threads in (%c, %c, %c) args(%a : memref<4xf32>)
  "my.end"() : () -> ()
}) : () -> ()
"my.end"() : () -> ()
}) : () -> ()
  return
}
}
