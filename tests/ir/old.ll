; The dialect of 2014: typed pointers, and no separate type in `load` or `getelementptr`. `main` returns 0.

%struct.node = type { i32, %struct.node*, i32 (%struct.node*)* }

@first = global %struct.node { i32 40, %struct.node* @second, i32 (%struct.node*)* @value }, align 4
@second = common global %struct.node zeroinitializer, align 4
@other = alias %struct.node* @first

define internal i32 @value(%struct.node* nocapture %node) nounwind readonly {
entry:
  call void @llvm.dbg.value(metadata !{%struct.node* %node}, i64 0, metadata !0)
  %field = getelementptr inbounds %struct.node* %node, i32 0, i32 0
  %0 = load i32* %field, align 4, !tbaa !0
  ret i32 %0
}

define i32 @two(i8* %format, ...) {
  ret i32 2
}

define i32 @main() #0 {
entry:
  call void @llvm.lifetime.start(i64 4, i8* undef)
  tail call void @llvm.memcpy.p0i8.p0i8.i32(i8* bitcast (%struct.node* @second to i8*), i8* bitcast (%struct.node* @other to i8*), i32 4, i32 4, i1 false)
  %0 = load %struct.node** getelementptr inbounds (%struct.node* @first, i32 0, i32 1), align 4
  %1 = load i32 (%struct.node*)** getelementptr inbounds (%struct.node* @first, i32 0, i32 2), align 4
  %2 = tail call i32 %1(%struct.node* %0) #2
  %3 = call i32 (i8*, ...)* @two(i8* null, i32 %2)
  %4 = add i32 %2, %3
  %5 = sub i32 %4, 42
  ret i32 %5
}

declare void @llvm.dbg.value(metadata, i64, metadata) #1
declare void @llvm.lifetime.start(i64, i8* nocapture) #1
declare void @llvm.memcpy.p0i8.p0i8.i32(i8* nocapture, i8* nocapture readonly, i32, i32, i1) #1

!0 = metadata !{metadata !"int", null, i64 0}
