; Names that need quotes, or that look like registers.

@"two words" = global i32 1
@"größe" = global i32 2, section "my data"
@"a,b;c#d//e" = global ptr @"q\22uote\5C"
@"q\22uote\5C" = global i32 3
@"\01verbatim" = global i32 4
@x0 = global i32 5

declare void @"naïve"()
declare extern_weak void @"2nd"()
declare void @d1()
declare void @sp()

define internal void @"the 函数"() {
"the\0Aentry":
  store i32 0, ptr @"two words"
  store i32 0, ptr @"größe"
  store i32 0, ptr @"a,b;c#d//e"
  store i32 0, ptr @"\01verbatim"
  store i32 0, ptr @x0
  call void @"2nd"()
  call void @d1()
  tail call void @"naïve"()
  ret void
}

define void @caller() {
  call void @"the 函数"()
  tail call void @sp()
  ret void
}
