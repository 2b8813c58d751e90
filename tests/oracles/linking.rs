//! What linkers make of seldag's objects, and of its assembly text after either assembler.

use crate::common::Sandbox;

/// Makes `out.o` from `module` in each of the three ways, and calls `check` after each.
fn for_each_object(triple: &str, module: &str, check: impl Fn(&Sandbox)) {
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", module);
    sandbox.run(&format!("seldag llc -mtriple={triple} in.ll -filetype=obj -o out.o")).succeeds();
    check(&sandbox);
    sandbox.run(&format!("seldag llc -mtriple={triple} in.ll")).succeeds();
    for assembler in ["seldag mc", "llvm-mc-22"] {
        sandbox.run(&format!("{assembler} -triple={triple} in.s -filetype=obj -o out.o")).succeeds();
        check(&sandbox);
    }
}

const TRIPLES: [&str; 3] = ["riscv64", "thumbv6m-none-eabi", "aarch64"];
const PIC: &str = "!llvm.module.flags = !{!0}\n!0 = !{i32 8, !\"PIC Level\", i32 2}";

#[test]
fn a_shared_library_may_take_the_addresses_of_its_own_exports() {
    let module = format!(
        "@v = dso_local global i32 1
         @a = dso_local alias i32, ptr @v
         @distance = dso_local constant i32 trunc (i64 sub (i64 ptrtoint (ptr @v to i64), i64 ptrtoint (ptr @distance to i64)) to i32)
         define dso_local ptr @f() {{ store volatile ptr @v, ptr @a  call ptr @f()  ret ptr @f }}
         {PIC}"
    );
    for triple in TRIPLES {
        let module = if triple.starts_with("thumb") { module.replace("@distance = ", ";") } else { module.clone() };
        for_each_object(triple, &module, |sandbox| _ = sandbox.run("ld.lld-22 -shared out.o -o out.so").succeeds());
    }
}

#[test]
fn a_relative_table_may_count_to_a_function_of_another_library() {
    let module = format!(
        "declare void @other()
         @table = hidden constant [3 x i32] [i32 0, i32 0, i32 trunc (i64 sub (
             i64 ptrtoint (ptr dso_local_equivalent @other to i64),
             i64 ptrtoint (ptr getelementptr (i8, ptr @table, i64 4) to i64)) to i32)]
         {PIC}"
    );
    for triple in ["riscv64", "aarch64"] {
        for_each_object(triple, &module, |sandbox| {
            let relocations = sandbox.run("llvm-readelf-22 -r out.o").succeeds();
            assert!(relocations.contains("_PLT32") && relocations.contains("other + 4"), "{relocations}");
            sandbox.run("ld.lld-22 -shared out.o -o out.so").succeeds();
        });
    }
}

#[test]
fn groups_and_associated_sections_stand_or_fall_with_their_owners() {
    let module = "
        $live = comdat nodeduplicate
        $dead = comdat nodeduplicate
        @about_live = global i8 1, section \"about\", !associated !0
        @about_dead = global i8 1, section \"about\", !associated !1
        @live = global i8 1, comdat
        @dead = global i8 1, comdat
        @with_live = global i8 1, section \"with\", comdat($live)
        @with_dead = global i8 1, section \"with\", comdat($dead)
        define ptr @_start() { ret ptr @live }
        !0 = !{ptr @live}
        !1 = !{ptr @dead}";
    for triple in TRIPLES {
        for_each_object(triple, module, |sandbox| {
            assert!(!sandbox.run("llvm-readelf-22 -g out.o").succeeds().contains("COMDAT"));
            sandbox.run("ld.lld-22 --gc-sections out.o -o program").succeeds();
            let symbols = sandbox.run("llvm-nm-22 --extern-only --format=just-symbols program").succeeds();
            assert_eq!(symbols, "_start\nabout_live\nlive\nwith_live\n");
        });
    }
}

#[test]
fn gnu_ld_keeps_what_is_retained() {
    let module = "@keep = constant i8 1
        @llvm.used = appending global [1 x ptr] [ptr @keep], section \"llvm.metadata\"
        define void @_start() { ret void }";
    for_each_object("aarch64", module, |sandbox| {
        sandbox.run("aarch64-linux-gnu-ld --gc-sections out.o -o program").succeeds();
        assert!(sandbox.run("llvm-nm-22 program").succeeds().contains("keep"));
    });
}

#[test]
fn dependent_libraries_reach_the_linker() {
    let module = "!llvm.dependent-libraries = !{!0, !1}\n!0 = !{!\"first\"}\n!1 = !{!\"second\"}";
    for triple in TRIPLES {
        for_each_object(triple, module, |sandbox| {
            let error = sandbox.run("ld.lld-22 out.o").fails();
            assert!(error.contains("specifier: first") && error.contains("specifier: second"), "{error}");
        });
    }
}

#[test]
fn one_name_may_have_several_sets_of_flags() {
    let module = "@plain = global i32 1
        @merged = unnamed_addr constant i32 2
        @written = global i32 3, section \".rodata\"
        @fixed = constant i32 4
        @apart = constant i32 5, section \".rodata.cst4\"
        define void @in_ram() section \".data\" { ret void }";
    for triple in TRIPLES {
        for_each_object(triple, module, |sandbox| {
            let sections = sandbox.run("llvm-readelf-22 -SW out.o").succeeds();
            assert_eq!([" .data ", " .rodata ", " .rodata.cst4 "].map(|name| sections.matches(name).count()), [2; 3]);
        });
    }
}
