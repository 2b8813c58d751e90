//! Debug metadata as directives, and what is said of metadata that is unknown or malformed.

use crate::common::Sandbox;

const MODULE: &str = r#"target triple = "riscv32"
@total = global i32 0, !dbg !20
define i32 @f(i32 %x) !dbg !4 {
  %slot = alloca i32
  store volatile i32 %x, ptr %slot
    #dbg_declare(ptr %slot, !7, !DIExpression(), !9)
  %y = load volatile i32, ptr %slot, !dbg !9
  store volatile i32 %y, ptr @total, !dbg !11
  ret i32 %y, !dbg !DILocation(line: 5, column: 1, scope: !4)
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, globals: !{!20})
!1 = !DIFile(filename: "a.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !5, scopeLine: 2, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{!6, !6})
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocalVariable(name: "x", scope: !8, file: !1, line: 3, type: !6)
!8 = distinct !DILexicalBlock(scope: !4, file: !1, line: 3)
!9 = !DILocation(line: 3, column: 7, scope: !8)
!10 = distinct !DISubprogram(name: "g", file: !DIFile(filename: "b.h", directory: "/include"), line: 8, unit: !0)
!11 = !DILocation(line: 9, column: 2, scope: !10, inlinedAt: !9)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(name: "total", scope: !0, type: !6)
"#;

fn changed(old: &str, new: &str) -> String {
    assert!(MODULE.contains(old), "{old}");
    MODULE.replacen(old, new, 1)
}

fn directives(module: &str) -> Vec<String> {
    let outcome = Sandbox::new().pipe("seldag llc", module).expect_status(0);
    assert_eq!(outcome.stderr, "");
    let lines = outcome.stdout.lines().map(|line| line.trim().replace('\t', " "));
    lines
        .filter(|line| line.starts_with(".loc") || line.starts_with(".file") && !line.starts_with(".file \""))
        .collect()
}

#[test]
fn locations_become_line_directives() {
    let rows = [".loc 0 2 0 is_stmt 1", ".loc 0 3 7 prologue_end", ".loc 1 9 2", ".loc 0 5 1"];
    assert_eq!(directives(MODULE), [&[r#".file 0 "/src" "a.c""#, r#".file 1 "/include" "b.h""#][..], &rows].concat());
    let older = directives(&changed("Version\", i32 5", "Version\", i32 4"));
    assert_eq!(older[..3], [r#".file 1 "a.c""#, r#".file 2 "/include/b.h""#, ".loc 1 2 0 is_stmt 1"]);
    assert_eq!(directives(&changed("FullDebug", "NoDebug")), [""; 0]);
}

#[test]
fn each_way_to_declare_a_variable_gives_the_same_output() {
    let record = "#dbg_declare(ptr %slot, !7, !DIExpression(), !9)";
    let call = "call void @llvm.dbg.declare(metadata ptr %slot, metadata !7, metadata !DIExpression()), !dbg !9";
    let compile = |module: String| Sandbox::new().pipe("seldag llc", module).succeeds();
    let expected = compile(MODULE.into());
    assert_eq!(
        compile(changed(record, call) + "declare void @llvm.dbg.declare(metadata, metadata, metadata)"),
        expected
    );
    let assign = "#dbg_assign(i1 poison, !7, !DIExpression(), !30, ptr %slot, !DIExpression(), !9)";
    assert_eq!(compile(changed(record, assign) + "!30 = distinct !DIAssignID()"), expected);
    assert_ne!(compile(changed("#dbg_declare", "#dbg_value")), expected);
}

#[test]
fn what_is_left_out_draws_one_warning() {
    for (old, new, warning) in [
        ("size: 32", "size: 32, novel: 1", "leaves out the field `novel` of `!DIBasicType`"),
        ("column: 7", "column: 7, novel: 1", "leaves out the field `novel` of `!DILocation`"),
        ("globals:", "macros: !{}, globals:", "leaves out the field `macros` of `!DICompileUnit`"),
        ("!DIBasicType", "!DINovelType", "leaves out `DINovelType`"),
        ("DW_ATE_signed", "DW_ATE_novel", "leaves out `DW_ATE_novel`"),
        ("DISPFlagDefinition", "DISPFlagDefinition | DISPFlagNovel", "leaves out `DISPFlagNovel`"),
        ("!DIExpression(), !9", "!DIExpression(DW_OP_LLVM_novel), !9", "leaves out `DW_OP_LLVM_novel`"),
        ("Version\", i32 5", "Version\", i32 2", "DWARF 4 is written instead of DWARF 2"),
        ("!{!2, !3}", "!{!3}", "debug information is dropped"),
    ] {
        let said = Sandbox::new().pipe("seldag llc", changed(old, new)).expect_status(0).stderr;
        assert!(said.contains(warning) && said.matches("warning:").count() == 1, "{new}: {said}");
    }
}

#[test]
fn malformed_metadata_gets_a_located_error() {
    let endless_pack = "!DITemplateValueParameter(tag: DW_TAG_GNU_template_parameter_pack, value: !{!31, !31})";
    let with_pack = format!("type: !6, templateParams: !{{!31}})\n!31 = {endless_pack}\n!22 = !DIBasicType(");
    for (old, new, error) in [
        ("scope: !8)", "scope: !99)", "`!99` is not defined"),
        ("scope: !8)", "scope: !6)", "expected a subprogram or a block"),
        ("column: 7", "column: -7", "expected a number"),
        ("(scope: !4,", "(scope: !8,", "this scope is inside itself"),
        ("inlinedAt: !9", "inlinedAt: !11", "this scope is inside itself"),
        (", inlinedAt: !9", "", "another function has a location in this subprogram"),
        ("scope: !0,", "scope: !21,", "this scope is inside itself"),
        ("types: !{!6, !6}", "types: !6", "expected a list of nodes"),
        ("\"int\"", "\"in\\00t\"", "expected a string with no NUL"),
        ("!dbg !4", "!dbg !2", "expected a node of debug information"),
        ("scope: !0, type: !6", &with_pack, "more entries than the module has bytes"),
    ] {
        let said = Sandbox::new().pipe("seldag llc", changed(old, new)).fails();
        assert!(said.starts_with("<stdin>:") && said.contains(error), "{new}: {said}");
    }
}

#[test]
fn a_reference_to_any_other_node_causes_no_fault() {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    for reference in regex::Regex::new(r"[ {](![0-9]+)").unwrap().captures_iter(MODULE) {
        for _ in 0..3 {
            let mut module = MODULE.to_string();
            let number = random.choice((0..12).chain(20..22).collect::<Vec<_>>()).unwrap();
            module.replace_range(reference.get(1).unwrap().range(), &format!("!{number}"));
            let outcome = sandbox.pipe("seldag llc -filetype=obj -o out.o", &module);
            assert!(matches!(outcome.status, Some(0 | 1)) && !outcome.stderr.contains("internal fault"), "{module}");
        }
    }
}

/// Reading on past the end of each list would take minutes.
#[test]
fn the_time_for_a_list_does_not_depend_on_what_follows_it() {
    let ty = |number: u32| format!("!{number} = !DISubroutineType(types: !{{!{}}})\n", number + 1);
    let types: String = (100..20_100).map(ty).collect();
    let module = changed("!{!6, !6}", "!{!100}") + &types + "!20100 = !DIBasicType(name: \"last\")";
    let start = std::time::Instant::now();
    assert!(Sandbox::new().pipe("seldag llc", module).succeeds().contains("last"));
    assert!(start.elapsed().as_secs() < 60);
}

#[test]
fn scopes_nest_as_deep_as_the_limit() {
    let nested = |depth: u32| {
        let call = |level| format!("!{level} = !DILocation(line: 1, scope: !10, inlinedAt: !{})\n", level - 1);
        let calls: String = (101..100 + depth).map(call).collect();
        changed("inlinedAt: !9", &format!("inlinedAt: !{}", 99 + depth)) + "!100 = !DILocation(scope: !4)\n" + &calls
    };
    Sandbox::new().pipe("seldag llc", nested(1999)).succeeds();
    assert!(Sandbox::new().pipe("seldag llc", nested(2002)).fails().contains("inside more than 2000 others"));
}
