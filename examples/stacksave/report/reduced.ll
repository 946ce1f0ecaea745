; RUN: llc-19 -O2 -mcpu=sm_60 -mattr=+ptx85 %s -filetype=null

target triple = "nvptx64-nvidia-cuda"

define void @__omp_offloading_fe00_218414__Z16call_withScratchiPPv_l2() {
bb:
  %i = call ptr @llvm.stacksave.p0()
  br label %bb1

bb1:                                              ; preds = %bb
  call void @llvm.stackrestore.p0(ptr %i)
  ret void
}

declare ptr @llvm.stacksave.p0()

declare void @llvm.stackrestore.p0(ptr)
