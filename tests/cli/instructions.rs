//! Instructions that a user declares in a `.rules` file.

use crate::common::Sandbox;

/// For each target, a multiply-accumulate, and a load whose offset is a field of its own. The last is a store.
const DECLARATIONS: [(&str, &str); 5] = [
    ("riscv32 -mattr=+m", RISCV),
    ("riscv64 -mattr=+m", RISCV),
    (
        "thumbv6m",
        r#"instruction MAC "mac {rd}, {rn}, {rm}" "0*7 rd rn rm 1111101100000000" requires xmine: rd = (add rd, (mul rn, rm))
           instruction GET "get {rd}, {rn}, {rm}, #{far}" "far 000 rd rn rm 1111101100010000" requires xmine:
               rd = (load:i32 (add (add rn, (shl rm, 2)), far))
           instruction PUT "putnot {rt}, [{rn}]" "0*10 rt rn 1111101100100000" requires xmine: (store:i32 (xor rt, -1), rn)"#,
    ),
    (
        "aarch64",
        r#"instruction MAC "mac {wd}, {wn}, {wm}" "00000010 000 wm 000000 wn wd" requires xmine: wd = (add wd, (mul wn, wm))
           instruction GET "get {wd}, {xn}, {xm}, #{far}" "00000010 001 xm 00 far xn wd" requires xmine:
               wd = (load:i32 (add (add xn, (shl xm, 2)), far))
           instruction PUT "putnot {wn}, [{xm}]" "00000010 010 xm 000000 wn 00000" requires xmine: (store:i32 (xor wn, -1), xm)"#,
    ),
    (
        "xstg",
        r#"instruction MAC "mac {rd}, {ra}, {rb}" "11000000 rd ra rb 0*93" requires xmine:
               rd = (zero_extend (add:i32 rd, (mul ra, rb)))
           instruction GET "get {rd}, {ra}, {rb}, {far}" "11000001 rd ra rb far 0*89" requires xmine:
               rd = (zero_extend (load:i32 (add (add ra, (shl rb, 2)), far)))
           instruction PUT "putnot {ra}, {rb}" "11000010 ra rb 0*102" requires xmine: (store:i32 (xor:i32 ra, -1), rb)"#,
    ),
];

const RISCV: &str = r#"
    instruction MAC "mac {rd}, {rs1}, {rs2}" "0000000 rs2 rs1 000 rd 0001011" requires xmine:
        rd = (sign_extend (add:i32 rd, (mul rs1, rs2)))
    instruction GET "get {rd}, {rs1}, {rs2}, {far}" "000 far rs2 rs1 001 rd 0001011" requires xmine:
        rd = (sign_extend (load:i32 (add (add rs1, (shl rs2, 2)), far)))
    instruction PUT "putnot {rs2}, ({rs1})" "0000000 rs2 rs1 010 00000 0001011" requires xmine:
        (store:i32 (xor:i32 rs2, -1), rs1)"#;

const PROGRAM: &str = "
@table = global [4 x i32] [i32 5, i32 6, i32 7, i32 8]
define i32 @weigh(i32 %sum, ptr %table, ptr %index, i32 %weight) noinline {
  %i = ptrtoint ptr %index to i64
  %row = getelementptr i32, ptr %table, i64 %i
  %place = getelementptr i8, ptr %row, i32 8
  %value = load i32, ptr %place
  %product = mul i32 %weight, %value
  %total = add i32 %product, %sum
  %flipped = xor i32 %total, -1
  store i32 %flipped, ptr %table
  %again = add i32 %total, %sum
  ret i32 %again
}
define i32 @main() {
  %total = call i32 @weigh(i32 3, ptr @table, ptr inttoptr (i32 1 to ptr), i32 5)
  %flipped = load volatile i32, ptr @table
  %result = sub i32 %total, %flipped
  ret i32 %result
}";

fn sandbox(declarations: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let common = "feature xmine\nimmediate far: unsigned(6), multiple_of(4)\n";
    sandbox.write("my.rules", [common, declarations].concat()).write("in.ll", PROGRAM);
    sandbox
}

#[test]
fn one_declaration_serves_every_tool_on_every_target() {
    for (target, declarations) in DECLARATIONS {
        let (sandbox, own) = (sandbox(declarations), "-rules my.rules -mattr=+xmine");
        let has_all =
            |text: &str| ["mac", "get", "putnot"].map(|name| text.split_whitespace().any(|word| word == name));
        sandbox.run(&format!("seldag llc -mtriple={target} {own} -verify-machineinstrs in.ll")).succeeds();
        assert_eq!(has_all(&String::from_utf8(sandbox.read("in.s")).unwrap()), [true; 3], "{target}");
        sandbox.run(&format!("seldag mc -triple={target} {own} -filetype=obj in.s -o in.o")).succeeds();
        assert_eq!(has_all(&sandbox.run("seldag objdump -d -rules my.rules in.o").succeeds()), [true; 3], "{target}");
        for file in ["in.ll", "in.s", "in.o"] {
            sandbox.run(&format!("seldag run -march={target} {own} {file}")).expect_status(90);
        }

        let plain = sandbox.run(&format!("seldag llc -mtriple={target} -rules my.rules in.ll -o -")).succeeds();
        assert_eq!(has_all(&plain), [false; 3], "{target}");
        let refusal = sandbox.run(&format!("seldag mc -triple={target} -rules my.rules in.s")).fails();
        assert!(refusal.contains("`mac` needs +xmine"), "{refusal}");
    }
}

#[test]
fn inline_assembly_and_a_functions_features_know_them() {
    let program = r#"define i32 @main() "target-features"="+xmine" {
        %r = call i32 asm "mac $0, $2, $3", "=r,0,r,r"(i32 1, i32 6, i32 7)
        ret i32 %r
    }"#;
    for filetype in ["asm", "obj"] {
        sandbox(RISCV)
            .pipe(&format!("seldag run -march=riscv32 -rules my.rules -filetype={filetype}"), program)
            .expect_status(43);
    }
}

#[test]
fn an_operation_that_the_target_lacks_becomes_legal() {
    let count = r#"instruction COUNT "count {rd}, {rs1}" "0*12 rs1 000 rd 0001011": rd = (ctpop rs1)"#;
    let program = "define i32 @f(i32 %x) { %n = call i32 @llvm.ctpop.i32(i32 %x)  ret i32 %n }";
    let compile =
        |flags| sandbox(count).pipe(&format!("seldag llc -march=riscv32 -rules my.rules {flags}"), program).succeeds();
    assert!(compile("").contains("f:\n\tcount\ta0, a0\n\tret\n"));
    assert!(!compile("-disable-rule=COUNT").contains("count"));
}

#[test]
fn a_load_is_folded_only_where_it_reads_the_same() {
    let sum =
        r#"instruction ADDM "addm {rd}, {rs1}, ({rs2})" "0*7 rs2 rs1 000 rd 0001011": rd = (add rs1, (load:i32 rs2))"#;
    let folds = |load: &str, between: &str| {
        let program = format!(
            "define i32 @f(i32 %x, ptr %p, ptr %q) {{ %v = {load} i32, ptr %p  {between}  %s = add i32 %v, %x  ret i32 %s }}"
        );
        let code =
            sandbox(sum).pipe("seldag llc -march=riscv32 -rules my.rules -verify-machineinstrs", program).succeeds();
        assert_ne!(code.contains("addm"), code.contains("lw\t"), "{code}");
        code.contains("addm")
    };
    assert!(folds("load", ""));
    assert!(!folds("load volatile", ""));
    assert!(!folds("load", "store i32 0, ptr %q"));
    assert!(!folds("load", "store i32 %v, ptr %q"));
}

#[test]
fn an_odd_meaning_keeps_the_programs_result() {
    let choice = "select s: (select:i32 (setcc (and x, y), 0, ne), (or x, y), x) => (ODD x, y)";
    let program = "define i32 @f(i32 %a, i32 %x, i32 %y) {
          %both = and i32 %x, %a  %meet = icmp ne i32 %both, 0  %either = or i32 %x, %a
          %chosen = select i1 %meet, i32 %either, i32 %x  ret i32 %chosen }
        define i32 @g(i32 %a, i32 %x, i32 %y) { %r = xor i32 %x, %y  ret i32 %r }
        define i32 @main() { %f = call i32 @f(i32 1, i32 2, i32 0)  %g = call i32 @g(i32 64, i32 12, i32 20)
          %r = add i32 %f, %g  ret i32 %r }";
    let (two, three) = (r#""odd {rd}, {rs1}" "0*12"#, r#""odd {rd}, {rs1}, {rs2}" "0*7 rs2"#);
    for (form, meaning) in [
        (two, format!("rd = (or rd, rs1) if (and rd, rs1)\n{choice}")),
        (two, "rd = (xor (rd), rs1)".into()),
        (three, "rs1 = (xor rs1, rs2)".into()),
        (three, "let unused = (load:i32 rs2), rd = (xor rs1, rs2)".into()),
    ] {
        let declaration = format!(r#"instruction ODD {form} rs1 000 rd 0001011": {meaning}"#);
        sandbox(&declaration).pipe("seldag run -march=riscv32 -rules my.rules", program).expect_status(26);
    }
}

#[test]
fn each_row_of_a_repeated_instruction_has_its_name() {
    let rows = r#"instruction N{NAME} "n{op} {rd}, {rs1}, {rs2}" "0*7 rs2 rs1 {BITS} rd 0001011"
        for (NAME, op, BITS) in (AND, and, "000"), (OR, or, "001"): rd = (xor (op rs1, rs2), -1)"#;
    let program = "define i32 @f(i32 %x, i32 %y) { %a = and i32 %x, %y  %n = xor i32 %a, -1  ret i32 %n }";
    let compile =
        |flag| sandbox(rows).pipe(&format!("seldag llc -march=riscv32 -rules my.rules {flag}"), program).succeeds();
    assert!(compile("-annotate").contains("# NAND") && compile("-disable-rule=NOR").contains("nand"));
    assert!(!compile("-disable-rule=NAND").contains("nand"));
}

#[test]
fn an_immediate_is_worked_out_from_its_constant() {
    let high =
        r#"instruction ORHI "orhi {rd}, {rs1}, {uimm5}" "0*7 uimm5 rs1 000 rd 0001011": rd = (or rs1, uimm5 << 20)"#;
    let compile = |constant: u32| {
        let program = format!("define i32 @f(i32 %x) {{ %y = or i32 %x, {constant}  ret i32 %y }}");
        sandbox(high).pipe("seldag llc -march=riscv32 -rules my.rules", program).succeeds()
    };
    assert!(compile(21 << 20).contains("orhi\ta0, a0, 21"));
    assert!([21 << 20 | 1, 32 << 20].iter().all(|&constant| !compile(constant).contains("orhi")));
}

#[test]
fn a_symbol_is_refused_where_a_linker_would_misplace_it() {
    let rows = r#"instruction USUAL "usual {rd}, {rs1}, {imm}" "imm rs1 000 rd 0001011": rd = (add rs1, imm)
        instruction MOVED "moved {rd}, {rs1}, {imm}" "rs1 imm 001 rd 0001011": rd = (add rs1, imm)"#;
    let assemble = |line| sandbox(rows).pipe("seldag mc -triple=riscv32 -rules my.rules -filetype=obj -o out.o", line);
    assemble("usual a0, a0, %lo(x)").succeeds();
    assert!(assemble("moved a0, a0, %lo(x)").fails().starts_with("<stdin>:1:"));
}

#[test]
fn bad_declarations_get_located_errors() {
    let meaning = |meaning| format!(r#"instruction A "a {{rd}}, {{rs1}}" "0*12 rs1 000 rd 0001011": {meaning}"#);
    let rows = [
        r#""a {rd}, {rs1}, {rs2}" "0000000 rs2 rs1 000 rd 0110011""#,
        r#""a {rd}, {rs1}" "0*11 rs1 000 rd 0001011""#,
        r#""a {rd}, {rs1}" "rs1 rd 001011""#,
        r#""a {rd}, {rs1}" "100 rs1 rd 000""#,
        r#""a {rd}, {rs3}" "0*12 rs3 000 rd 0001011""#,
        r#""a {rd}, {rs1}" "0*7 rs2 rs1 000 rd 0001011""#,
        r#""a {rd}, {rs1}" "0*13 rs1[3:0] 000 rd 0001011""#,
        r#""a {rd}, {rs1}" "0*99999999999 rs1 000 rd 0001011""#,
        r#""add {rd}, {rs1}, {rs2}" "0*7 rs2 rs1 000 rd 0001011""#,
        r#""a {rd, {rs1}" "0*12 rs1 000 rd 0001011""#,
        r#""a {rd}, {rs1}" "0*12 rs1 000 rd 0001011" requires xmin"#,
    ];
    let meanings = [
        "rd = (add rs1, rs2)",
        "rd = (fadd rs1, rs1)",
        "rd = (load:i8 rs1)",
        "rd = (load rs1)",
        "rd = rs1 + 1",
        "(add rs1, 1)",
    ];
    let others = [
        "feature zbb".into(),
        "immediate n: signed(65)".into(),
        format!("define f(x) = (f x)\n{}", meaning("rd = (f rs1)")),
    ];
    let files =
        rows.map(|row| format!("instruction A {row}: rd = rs1")).into_iter().chain(meanings.map(meaning)).chain(others);
    let errors: String =
        files.map(|file| sandbox(&file).pipe("seldag mc -triple=riscv32 -rules my.rules", "nop").fails()).collect();
    insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(errors) });
}

#[test]
fn lint_covers_derived_patterns() {
    let rows = r#"instruction TWICE "twice {rd}, {rs1}" "0*12 rs1 000 rd 0001011": rd = (mul rs1, 2)
        instruction BOTH "both {rd}, {rs1}" "0*12 rs1 001 rd 0001011": rd = rs1, rs1 = rd"#;
    let report = sandbox(rows).run("seldag rules --lint -march=riscv32 -mattr=+m -rules my.rules").fails();
    assert!(
        report.contains("pattern `TWICE` loses its input") && report.contains("multiply_by_power_of_2"),
        "{report}"
    );
    assert!(report.contains("no pattern follows from the meaning of `BOTH`"), "{report}");
}

#[test]
fn the_library_takes_declarations() {
    let rules = ["feature xmine\nimmediate far: unsigned(6), multiple_of(4)", RISCV].concat();
    let compiler = seldag::Compiler::new().triple("riscv32").features("+m,+xmine").rules("my.rules", &rules);
    let text = compiler.compile_to_assembly("in.ll", PROGRAM).unwrap().contents;
    let object =
        seldag::Assembler::new("riscv32").features("+xmine").rules("my.rules", &rules).assemble("in.s", text).unwrap();
    let list =
        |disassembler: seldag::Disassembler| disassembler.disassemble_elf("in.o", &object.contents).unwrap().contents;
    assert!(list(seldag::Disassembler::new().rules("my.rules", &rules)).contains("\tmac\t"));
    assert!(!list(seldag::Disassembler::new()).contains("\tmac\t"));
}
