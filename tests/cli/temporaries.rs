//! RISC-V sets no register aside, so far slots, far jumps and long pseudo-instructions must find their own temporaries.

use crate::common::Sandbox;

/// Flags, and how many integer registers they leave to allocate.
const MACHINES: [(&str, usize); 3] =
    [("-march=riscv32 -mattr=+a,+c", 28), ("-march=riscv64 -mattr=+a", 28), ("-march=riscv32 -mattr=+e,+a,+zcmp", 12)];

fn list(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

/// A function that writes so many `registers`, and holds `%v0`, `%v1` and so on in all but `spare` of them before and
/// after `body`. Each holds its own number plus 1, and the result is 0 if none has changed. No offset reaches both `%far`
/// and `%farther`.
fn under_pressure(registers: usize, spare: usize, attributes: &str, frame: &str, body: &str) -> String {
    let (count, tuple) = (registers - spare, format!("{{{}}}", list(registers, ", ", |_| "i32".into())));
    format!(
        r#"define i32 @main() nounwind {attributes} {{
          %near = alloca [3000 x i8]
          %far = alloca [9000 x i8], align 4
          %farther = alloca [70000 x i8], align 4
          {frame}
          call void asm sideeffect "", "r,r,r"(ptr %near, ptr %near, ptr %near)
          %all = call {tuple} asm sideeffect "{}", "{}"()
          {}
          {body}
          %wrong = call i32 asm sideeffect "addi $0, $0, -1; {}; snez $0, $0", "=r,0,{}"({})
          ret i32 %wrong
        }}"#,
        list(count, "; ", |at| format!("li ${at}, {}", at + 1)),
        list(registers, ",", |_| "=r".into()),
        list(count, "\n", |at| format!("%v{at} = extractvalue {tuple} %all, {at}")),
        list(count - 1, "; ", |at| format!("addi ${0}, ${0}, -{0}; or $0, $0, ${0}; li ${0}, {0}", at + 2)),
        list(count - 1, ",", |_| "r".into()),
        list(count, ", ", |at| format!("i32 %v{at}")),
    )
}

/// Runs `module` at each level, and returns its optimized code.
fn run(flags: &str, module: &str) -> String {
    for level in ["-O0", "-O2"] {
        Sandbox::new().pipe(&format!("seldag run -verify-machineinstrs {flags} {level}"), module).succeeds();
    }
    Sandbox::new().pipe(&format!("seldag llc {flags}"), module).succeeds()
}

fn pushes(code: &str) -> bool {
    regex::Regex::new(r"addi\tsp, sp, -\d+\n\ts[wd]\ta0, 0\(sp\)").unwrap().is_match(code)
}

#[test]
fn a_far_store_takes_a_free_register_or_pushes_one() {
    let stores = "store volatile i32 %v1, ptr %far\n store volatile i32 %v2, ptr %farther";
    let check = |module: String| {
        module.replace(
            "ret i32 %wrong",
            "%two = load volatile i32, ptr %far\n %three = load volatile i32, ptr %farther\n %sum = add i32 %two, %three
             %rest = xor i32 %sum, 5\n %status = or i32 %rest, %wrong\n ret i32 %status",
        )
    };
    for (flags, registers) in MACHINES {
        assert!(pushes(&run(flags, &check(under_pressure(registers, 0, "", "", stores)))), "{flags}");
        assert!(!pushes(&run(flags, &check(under_pressure(registers, 1, "", "", stores)))), "{flags}");
        let dynamic = "br label %next\n next:\n %more = alloca i8, i32 40\n store volatile i8 0, ptr %more";
        let aligned = "%page = alloca i8, align 4096\n store volatile i8 0, ptr %page";
        for (pointers, frame) in [(1, dynamic), (1, aligned), (2, &format!("{aligned}\n{dynamic}"))] {
            assert!(pushes(&run(flags, &check(under_pressure(registers - pointers, 0, "", frame, stores)))), "{flags}");
        }
    }
}

#[test]
fn a_far_jump_takes_a_free_register_or_pushes_one() {
    // A line of inline assembly counts as the longest instruction, so the blank ones announce the megabyte.
    let megabyte = format!("{}.zero 1100000", "\\0A".repeat(28_000));
    let body = format!(
        r#"br label %top
        top:
          %is_less = icmp ult i32 %v0, %v1
          br i1 %is_less, label %bottom, label %never
        never:
          call void asm sideeffect "{megabyte}", ""()
          br label %bottom
        bottom:
          store volatile i32 %v3, ptr %far
          %is_equal = icmp eq i32 %v2, %v3
          br i1 %is_equal, label %top, label %done
        done:"#
    );
    for (flags, registers) in MACHINES {
        for (spare, attributes) in [(0, ""), (1, ""), (0, "minsize")] {
            // Narrower values would be extended into registers of their own, and some spilled.
            let word = if flags.contains("riscv64") { "i64" } else { "i32" };
            let code = run(flags, &under_pressure(registers, spare, attributes, "", &body).replace("i32", word));
            let saves_to_jump = code.contains("0(sp)\n\tjump\t");
            assert!(code.contains("\tjump\t") && saves_to_jump == (spare == 0), "{flags}, {spare} spare");
        }
    }
}

#[test]
fn loops_and_tables_get_their_temporaries_from_the_allocator() {
    let cases = list(8, " ", |at| format!("i32 {at}, label %case{at}"));
    let arms = list(8, "\n", |at| format!("case{at}:\n store volatile i32 %v{at}, ptr %far\n br label %done"));
    let body = format!(
        "store volatile i32 0, ptr %farther
         %zero = atomicrmw nand ptr %farther, i32 %v1 seq_cst
         %byte = trunc i32 %v2 to i8
         %ones = atomicrmw max ptr %farther, i8 %byte seq_cst
         %pair = cmpxchg ptr %farther, i32 -253, i32 %v4 seq_cst seq_cst
         %five = load volatile i32, ptr %farther
         switch i32 %five, label %done [{cases}]
         {arms}
         done:
         %six = load volatile i32, ptr %far
         %is_six = icmp eq i32 %six, 6
         br i1 %is_six, label %right, label %fail
         fail:
         ret i32 2
         right:"
    );
    for (flags, registers) in MACHINES {
        assert!(run(flags, &under_pressure(registers, 0, "minsize", "", &body)).contains("\tauipc\t"), "{flags}");
    }
}

/// The floats outnumber the registers, and pass through a far slot, for which they have no integer register of their own.
#[test]
fn floats_reach_far_slots_and_survive_calls() {
    let types = |at: usize| ["float", "double"][at % 2];
    let function = |name: &str, count: usize, call: &str| {
        let loads = list(count, "\n", |at| {
            format!("store volatile {0} {at}.0, ptr %far\n %v{at} = load volatile {0}, ptr %far", types(at))
        });
        let checks = list(count, "\n", |at| {
            format!("%is{at} = fcmp une {} %v{at}, {at}.0\n %any{} = or i1 %any{at}, %is{at}", types(at), at + 1)
        });
        format!(
            r#"define i32 @{name}() noinline {{
              %near = alloca [3000 x i8]
              %far = alloca [90000 x i8], align 8
              {}
              {loads}
              %inner = {call}
              %any0 = icmp ne i32 %inner, 0
              {checks}
              %status = zext i1 %any{count} to i32
              ret i32 %status
            }}"#,
            list(8, "\n", |_| "store volatile i8 0, ptr %near".into()),
        )
    };
    let module = function("leaf", 40, r#"call i32 asm sideeffect "li $0, 0", "=r"()"#)
        + &function("middle", 20, "call i32 @leaf()")
        + &function("main", 30, "call i32 @middle()");
    let far_store = regex::Regex::new(r"\tfs[wd]\tf\w+, -?\d+\([at]\d\)").unwrap();
    for (flags, saves) in [
        ("-march=riscv32 -mattr=+d -target-abi=ilp32", None),
        ("-march=riscv32 -mattr=+f,+c -target-abi=ilp32f", Some("fsw\tfs11")),
        ("-march=riscv32 -mattr=+d,+zcmp -target-abi=ilp32f", Some("fsw\tfs11")),
        ("-march=riscv32 -mattr=+d,+c,+save-restore -target-abi=ilp32d", Some("fsd\tfs11")),
        ("-march=riscv64 -mattr=+d -target-abi=lp64f", Some("fsw\tfs11")),
        ("-march=riscv64 -mattr=+d,+zcmp -target-abi=lp64d", Some("fsd\tfs11")),
    ] {
        let code = run(flags, &module);
        assert!(saves.is_none_or(|save| code.contains(save)), "{flags}");
        assert!(far_store.is_match(&code), "{flags}");
    }
}
