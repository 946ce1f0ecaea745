; RUN: llc-19 -O2 -mcpu=sm_60 -mattr=+ptx85 %s -o /dev/null

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @__omp_offloading_fe00_234602__Z16call_withScratchiPPv_l2() {
  %1 = tail call ptr @llvm.stacksave.p0()
  br label %2

2:                                                ; preds = %0
  tail call void @llvm.stackrestore.p0(ptr %1)
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare ptr @llvm.stacksave.p0() #0

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.stackrestore.p0(ptr) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn }
