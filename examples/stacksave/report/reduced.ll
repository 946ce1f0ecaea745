; RUN: llc-19 -O2 -mcpu=sm_60 -mattr=+ptx85 %s -o /dev/null

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%struct.ident_t = type { i32, i32, i32, i32, ptr }
%struct.DynamicEnvironmentTy = type { i16 }
%struct.KernelEnvironmentTy = type { %struct.ConfigurationEnvironmentTy, ptr, ptr }
%struct.ConfigurationEnvironmentTy = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }

@0 = private unnamed_addr constant [23 x i8] c";unknown;unknown;0;0;;\00", align 1
@1 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 22, ptr @0 }, align 8
@__omp_offloading_fe00_20c5b7__Z5scorev_l9_dynamic_environment = weak_odr protected global %struct.DynamicEnvironmentTy zeroinitializer
@__omp_offloading_fe00_20c5b7__Z5scorev_l9_kernel_environment = weak_odr protected constant %struct.KernelEnvironmentTy { %struct.ConfigurationEnvironmentTy { i8 1, i8 0, i8 1, i32 1, i32 128, i32 -1, i32 -1, i32 0, i32 0 }, ptr @1, ptr @__omp_offloading_fe00_20c5b7__Z5scorev_l9_dynamic_environment }
@count = external local_unnamed_addr global i32, align 4

; Function Attrs: alwaysinline convergent mustprogress norecurse nounwind
define weak_odr protected void @__omp_offloading_fe00_20c5b7__Z5scorev_l9(ptr noalias noundef %0, i64 noundef %1) local_unnamed_addr #0 {
  %3 = tail call i32 @__kmpc_target_init(ptr nonnull @__omp_offloading_fe00_20c5b7__Z5scorev_l9_kernel_environment, ptr %0) #4
  %4 = icmp eq i32 %3, -1
  br i1 %4, label %5, label %23

5:                                                ; preds = %2
  %6 = trunc i64 %1 to i32
  %7 = tail call noundef i32 @_Z4sizev() #5
  %8 = icmp sgt i32 %7, %6
  br i1 %8, label %9, label %24

9:                                                ; preds = %5
  %10 = tail call ptr @llvm.stacksave.p0()
  %11 = load i32, ptr @count, align 4, !tbaa !9
  %12 = sext i32 %11 to i64
  %13 = alloca i8, i64 %12, align 8
  call void @_Z4use2Pv(ptr noundef nonnull %13) #5
  br label %14

14:                                               ; preds = %9, %18
  %15 = phi ptr [ %10, %9 ], [ %19, %18 ]
  call void @llvm.stackrestore.p0(ptr %15)
  %16 = call noundef i32 @_Z4sizev() #5
  %17 = icmp sgt i32 %16, 0
  br i1 %17, label %18, label %24

18:                                               ; preds = %14
  %19 = call ptr @llvm.stacksave.p0()
  %20 = load i32, ptr @count, align 4, !tbaa !9
  %21 = sext i32 %20 to i64
  %22 = alloca i8, i64 %21, align 8
  call void @_Z4use2Pv(ptr noundef nonnull %22) #5
  br label %14, !llvm.loop !13

23:                                               ; preds = %2, %24
  ret void

24:                                               ; preds = %14, %5
  call void @__kmpc_target_deinit() #4
  br label %23
}

declare i32 @__kmpc_target_init(ptr, ptr) local_unnamed_addr

; Function Attrs: convergent
declare noundef i32 @_Z4sizev() local_unnamed_addr #1

; Function Attrs: alwaysinline convergent mustprogress nounwind
define hidden noundef i32 @_Z11withScratchv() local_unnamed_addr #2 {
  %1 = load i32, ptr @count, align 4, !tbaa !9
  %2 = sext i32 %1 to i64
  %3 = alloca i8, i64 %2, align 8
  call void @_Z4use2Pv(ptr noundef nonnull %3) #5
  ret i32 0
}

declare void @__kmpc_target_deinit() local_unnamed_addr

; Function Attrs: convergent
declare void @_Z4use2Pv(ptr noundef) local_unnamed_addr #1

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare ptr @llvm.stacksave.p0() #3

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.stackrestore.p0(ptr) #3

attributes #0 = { alwaysinline convergent mustprogress norecurse nounwind "frame-pointer"="all" "kernel" "no-trapping-math"="true" "omp_target_thread_limit"="128" "stack-protector-buffer-size"="8" "target-cpu"="sm_60" "target-features"="+ptx85,+sm_60" }
attributes #1 = { convergent "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_60" "target-features"="+ptx85,+sm_60" }
attributes #2 = { alwaysinline convergent mustprogress nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_60" "target-features"="+ptx85,+sm_60" }
attributes #3 = { nocallback nofree nosync nounwind willreturn }
attributes #4 = { nounwind }
attributes #5 = { convergent nounwind }

!nvvm.annotations = !{!0, !1}
!omp_offload.info = !{!2}
!llvm.module.flags = !{!3, !4, !5, !6, !7}
!llvm.ident = !{!8}

!0 = !{ptr @__omp_offloading_fe00_20c5b7__Z5scorev_l9, !"maxntidx", i32 128}
!1 = !{ptr @__omp_offloading_fe00_20c5b7__Z5scorev_l9, !"kernel", i32 1}
!2 = !{i32 0, i32 65024, i32 2147767, !"_Z5scorev", i32 9, i32 0, i32 0}
!3 = !{i32 1, !"wchar_size", i32 4}
!4 = !{i32 7, !"openmp", i32 51}
!5 = !{i32 7, !"openmp-device", i32 51}
!6 = !{i32 8, !"PIC Level", i32 2}
!7 = !{i32 7, !"frame-pointer", i32 2}
!8 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!9 = !{!10, !10, i64 0}
!10 = !{!"int", !11, i64 0}
!11 = !{!"omnipotent char", !12, i64 0}
!12 = !{!"Simple C++ TBAA"}
!13 = distinct !{!13, !14, !15}
!14 = !{!"llvm.loop.mustprogress"}
!15 = !{!"llvm.loop.peeled.count", i32 1}
