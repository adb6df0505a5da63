"""Device ops that must not stop a proof, ones that must, and the totals of a kernel."""

import pytest

import copyelim

SHARED = "memref<4xf32, #gpu.address_space<workgroup>>"
BINDING = "memref<4xf32, #hal.descriptor_type<storage_buffer>>"
LAYOUT = "#hal.pipeline.layout<constants = 1, bindings = [#hal.pipeline.binding<storage_buffer>]>"


def dispatch(body):
    return f"""
func.func @kernel() attributes {{gpu.known_block_size = array<i32: 4, 1, 1>}} {{
  %t = gpu.thread_id x
  %io = hal.interface.binding.subspan layout({LAYOUT}) binding(0) : {BINDING}
  %x = arith.constant 1.0 : f32
  %n = arith.constant 1 : i32
  {body}
  return
}}"""


def verdicts(text):
    return [(finding.status.value, finding.rule) for finding in copyelim.analyze(text).findings]


def overwritten_after(op):
    """A copy to a binding that is dead unless `op` can read the binding."""
    return dispatch(f"""
  %tile = memref.alloc() : {SHARED}
  memref.store %x, %tile[%t] : {SHARED}
  gpu.barrier
  memref.copy %tile, %io : {SHARED} to {BINDING}
  gpu.barrier
  {op}
  gpu.barrier
  linalg.fill ins(%x : f32) outs(%io : {BINDING})""")


@pytest.mark.parametrize(
    "op",
    [
        "%r = util.assume.int %t<umin = 0, umax = 3> : index",
        "%r = iree_tensor_ext.dispatch.workload.ordinal %t, 0 : index",
        f"%r = hal.interface.constant.load layout({LAYOUT}) ordinal(0) : i32",
        "%r = hal.interface.workgroup.count[0] : index",
        "%r:2 = gpu.shuffle xor %x, %n, %n : f32",
        "%r = gpu.subgroup_reduce add %x : (f32) -> f32",
        "%r = gpu.lane_id",
        "%r = iree_codegen.index_hint %t(#iree_gpu.lane_increment<4>) : index",
        "amdgpu.lds_barrier",
        "%v = vector.broadcast %x : f32 to vector<4xf32>\n%r = iree_gpu.value_barrier %v : vector<4xf32>",
    ],
    ids=lambda op: op.splitlines()[-1].removeprefix("%r").partition("= ")[2].partition(" ")[0] or op,
)
def test_ops_on_registers_stop_no_proof(op):
    assert verdicts(overwritten_after(op)) == [("removable", "dead-copy")]


@pytest.mark.parametrize(
    "op",
    [
        '"my.op"() : () -> ()',
        "%token = nvgpu.device_async_create_group\nnvgpu.device_async_wait %token",
        f"%fat = amdgpu.fat_raw_buffer_cast %io : {BINDING} to memref<4xf32, #amdgpu.address_space<fat_raw_buffer>>\n"
        "%r = memref.load %fat[%t] : memref<4xf32, #amdgpu.address_space<fat_raw_buffer>>",
        f"%twin = hal.interface.binding.subspan layout({LAYOUT}) binding(0) flags(ReadOnly) : memref<16xi8>\n"
        "%r = memref.load %twin[%t] : memref<16xi8>",
    ],
    ids=["unknown", "wait", "fat pointer", "same binding"],
)
def test_ops_that_may_read_a_binding_keep_the_copy(op):
    assert verdicts(overwritten_after(op)) == [("deliberate", "transfer")]


def test_totals_bound_dynamic_sizes_and_leave_out_private_memory():
    text = dispatch("""
  %word = hal.interface.constant.load layout(LAYOUT) ordinal(0) : i32
  %any = arith.index_castui %word : i32 to index
  %promised = util.assume.int %any<umin = 1, umax = 100> : index
  %tile = affine.min affine_map<()[s0] -> (s0, 32)>()[%any]
  %a = memref.alloc(%promised) : memref<?x2xf16, #gpu.address_space<workgroup>>
  %b = memref.alloc(%tile) : memref<?xf32, 3>
  %c = memref.alloca() : memref<64xf32, #gpu.address_space<private>>
  gpu.barrier
  amdgpu.lds_barrier""").replace("LAYOUT", LAYOUT)
    (section,) = copyelim.analyze(text).sections
    assert (section.before.allocations, section.before.workgroup_bytes, section.before.barriers) == (3, 528, 2)
    assert section.after == section.before


def test_memory_space_3_is_not_workgroup_memory_on_the_host():
    (section,) = copyelim.analyze("func.func @f() {\n%a = memref.alloc() : memref<8xf32, 3>\nreturn\n}").sections
    assert section.before.workgroup_bytes == 0
