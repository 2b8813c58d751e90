//! Whatever clang can ask of a code generator is honoured, draws a message, or is listed here as harmless.

use crate::common::{Sandbox, repository};

/// Flags that take a value, or that clang's help leaves out. The others come from that help.
const MORE_FLAGS: &str = "-O0 -Os -Oz -g -fPIC -fPIE -pg -funwind-tables -fasynchronous-unwind-tables
    -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer -mframe-chain=aapcs -mframe-chain=aapcs+leaf
    -falign-functions=32 -falign-loops=16 -fvisibility=hidden -fvisibility=protected -ftls-model=initial-exec
    -mcmodel=tiny -mcmodel=medium -mcmodel=large -msmall-data-limit=8 -mstack-alignment=32 -mstack-probe-size=1024
    -Wframe-larger-than=16 -ftrap-function=stop -fpatchable-function-entry=2 -fzero-call-used-regs=all
    -mbranch-protection=standard -mbranch-protection=pac-ret+b-key -mharden-sls=all -mspeculative-load-hardening
    -mtp=tpidr_el1 -mtp=tpidruro -mtune=cortex-a53 -mtune=sifive-7-series -mfloat-abi=hard -mbig-endian
    -fdenormal-fp-math=preserve-sign -ffp-model=strict -ffp-contract=fast -frounding-math -ftrapping-math
    -frecord-command-line -fsemantic-interposition -fsymbol-partition=part -ftrivial-auto-var-init=zero
    -fsanitize=address -fsanitize=hwaddress -fsanitize=memory -fsanitize=thread -fsanitize=undefined -fsanitize=kcfi
    -fsanitize=function -fsanitize=safe-stack -fsanitize=shadow-call-stack -fsanitize=type -fsanitize=realtime
    -fsanitize=numerical -fsanitize=dataflow -fsanitize=alloc-token -fsanitize-coverage=trace-pc-guard
    -fsanitize-coverage=inline-8bit-counters,pc-table -fexperimental-sanitize-metadata=all -fno-builtin-memcpy
    -march=rv32imafc -march=rv32im -march=rv32imac_zba_zbb -march=rv32imac_zcmp -march=rv32imac_ztso -march=rv32ec
    -march=armv8.5-a -march=armv9-a -mcpu=cortex-m0plus -mcpu=cortex-a76 -mcpu=sifive-e31";

/// Parts of the names of flags for other languages and machines, of those that qualify another flag, and of all but a
/// few of those that differ only in a register.
const NOT_SWEPT: &str = "cuda hip openmp openacc objc module gpu sycl offload hlsl diagnostics pch apinotes swift apple
    mips hvx aix zos xcoff nvj nvs packets memops lsx lasx -lam -scq frecipe div32 ld-seq lvi seses spreg madd4 msa gpopt
    abicalls -sdata embedded-data cumode tgsplit wavefront tocdata v8plus atomic-fine atomic-ignore atomic-remote
    -fsanitize- -fno-sanitize -ffixed-a -ffixed-d -ffixed-g -ffixed-i -ffixed-l -ffixed-o -ffixed-x2 -ffixed-x3
    -fcall-saved-x1 c++ cxx char8 coro declspec digraphs trigraphs template editor escape-codes show- spell";

/// Flags that change llc's object and not seldag's, in silence, each with the reason why that does no harm.
const HARMLESS: &[(&str, &str)] = &[
    ("-fextend-variable-liveness", "it keeps values in registers for a debugger, which is told of none there"),
    ("-fno-direct-access-external-data", "the linker makes a direct access work, or reports it"),
    ("-fno-plt", "a call through the procedure linkage table reaches the same function"),
    ("-mno-outline-atomics", "atomics are always inline"),
    ("-mcmodel=tiny", "code for the small model works in the tiny one"),
    ("-mno-strict-align -mno-scalar-strict-align", "aligned accesses work everywhere"),
    ("-mtune=cortex-a53 -mtune=sifive-7-series -mcpu=sifive-e31", "they bear only on speed and size"),
    ("-march=armv8.5-a -march=armv9-a -mcpu=cortex-a76", "the new instructions need not be used"),
    ("-march=rv32imac_ztso", "code for the weak memory model works under the strong one"),
    ("-fdenormal-fp-math=preserve-sign", "it permits inexact arithmetic, and seldag's is always exact"),
    ("-fropi -frwpi", "the IR does not record these models, and seldag refuses llc's flag for them"),
];

const SAMPLE: &str = "
    enum colour { RED, GREEN };
    void use(void *);
    extern int outside;
    int counter = 3, zero;
    _Thread_local int own;
    const char *greeting = \"hello\";
    int choose(int x, int (*next)(int), enum colour y) {
        char buffer[64];
        use(buffer);
        switch (x) {
        case 0: return next(1);
        case 1: return outside;
        case 2: return own;
        case 3: return __atomic_fetch_add(&zero, 1, __ATOMIC_SEQ_CST);
        case 4: return counter++;
        case 5: __builtin_trap();
        }
        return y;
    }
    void forward(void *p) { use(p); }
    long long accumulate(long long a, long long b, long long *c) { return a * b + *c; }
    double scale(double a, float b) { return a * b + 1; }
    int unaligned(char *p) { int x; __builtin_memcpy(&x, p + 1, 4); return x; }";

fn flags(sandbox: &Sandbox) -> Vec<String> {
    let help = sandbox.run("clang-22 --help-hidden").succeeds();
    let listed = help.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let is_swept = |flag: &&str| {
        (flag.starts_with("-f") || flag.starts_with("-m"))
            && !flag.contains(['=', '<'])
            && !NOT_SWEPT.split_whitespace().any(|word| flag.contains(word))
    };
    let flags: Vec<_> = listed.filter(is_swept).chain(MORE_FLAGS.split_whitespace()).map(String::from).collect();
    assert!(flags.len() > 300, "clang's help has changed its form");
    flags
}

fn sweep(target: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("in.c", SAMPLE);
    // Most of clang's flags are for another target or language, and make an error or the same IR.
    let ir = |flag: &str| {
        let base = "-O2 -fno-pic -fno-asynchronous-unwind-tables -fno-unwind-tables -fno-crash-diagnostics";
        let outcome = sandbox.run(&format!("clang-22 --target={target} {base} -S -emit-llvm -o - in.c {flag}"));
        Some(outcome.stdout).filter(|ir| outcome.status == Some(0) && ir.contains("target triple"))
    };
    // What a compiler says, and its object.
    let compile = |compiler: &str, ir: &str| {
        let model = if ir.contains("PIC Level") { "pic" } else { "static" };
        let outcome = sandbox.pipe(&format!("{compiler} -relocation-model={model} -filetype=obj -o out.o"), ir);
        let object = (outcome.status == Some(0)).then(|| sandbox.read("out.o"));
        (outcome.stderr, object)
    };
    let plain = ir("").expect("clang compiles the sample");
    let (theirs, ours) = (compile("llc-22", &plain), compile("seldag llc", &plain));
    assert_eq!((ours.0.as_str(), ours.1.is_some()), ("", true));

    let mut faults = Vec::new();
    for flag in flags(&sandbox) {
        let Some(ir) = ir(&flag).filter(|ir| *ir != plain) else { continue };
        let changed = compile("seldag llc", &ir);
        let is_listed = HARMLESS.iter().any(|(flags, _)| flags.split_whitespace().any(|listed| listed == flag));
        if changed.0.contains("is unknown") || changed.0.contains("internal fault") {
            faults.push(format!("{flag}: {}", changed.0));
        } else if changed == ours && !is_listed && compile("llc-22", &ir) != theirs {
            faults.push(format!("{flag} is ignored in silence"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_flag_is_ignored_in_silence_on_risc_v() {
    sweep("riscv32-linux-gnu -march=rv32imac -mabi=ilp32");
}

#[test]
fn no_flag_is_ignored_in_silence_on_thumb() {
    sweep("thumbv6m-none-eabi");
}

#[test]
fn no_flag_is_ignored_in_silence_on_aarch64() {
    sweep("aarch64-linux-gnu");
}

#[test]
fn every_feature_of_llvm_has_a_row() {
    let sandbox = Sandbox::new();
    for triple in ["riscv64", "thumbv6m", "aarch64"] {
        let help = sandbox.run(&format!("llc-22 -mtriple={triple} -mattr=help")).stderr;
        let list = help.split("Available features").nth(1).expect("llc lists its features");
        let mut features: Vec<_> = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
        assert!(features.len() > 100);
        // These are known, and do not go with RV64 or with the rest.
        features.retain(|feature| triple != "riscv64" || !["32bit", "e", "zcf", "zcmp"].contains(feature));
        loop {
            let module = format!("define void @f() \"target-features\"=\"+{}\" {{ ret void }}", features.join(",+"));
            let said = sandbox.pipe(&format!("seldag llc -mtriple={triple}"), module).stderr;
            let Some((_, rest)) = said.split_once("error: the feature `") else {
                assert_eq!(said, "");
                break;
            };
            features.retain(|feature| Some(*feature) != rest.split('`').next());
        }
    }
}

#[test]
fn ordinary_output_draws_no_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("in.c", SAMPLE).write(
        "in.cpp",
        "struct Shape { virtual ~Shape() {} virtual int area() const = 0; };
         struct Square : Shape { int side = 2; int area() const override { return side * side; } };
         struct Big { long words[9]; bool flag; };
         template <class T> inline T twice(const T &x) { static T total; return total += x; }
         Square square;
         Big make(Big &from) { for (long &word : from.words) word += from.flag; return from; }
         Shape *fresh() { return twice(square.area()) ? new Square : nullptr; }",
    );
    let sources = ["in.c".into(), "in.cpp".into(), repository("tests/producers/sample.c")];
    let targets = ["riscv32", "riscv64-linux-gnu -mabi=lp64", "thumbv6m-none-eabi", "aarch64-linux-android29"];
    let mut modules = Vec::new();
    for (source, target) in sources.iter().flat_map(|source| targets.map(|target| (source, target))) {
        for level in ["-O0", "-O2 -g", "-Oz"] {
            let line = format!("clang-22 --target={target} {level} -fno-exceptions -S -emit-llvm -o -");
            let words = line.split(' ').map(Into::into).chain([source.clone()]);
            modules.push(sandbox.run_words(words, "").succeeds().into_bytes());
        }
    }
    for producer in ["clang-14", "clang-16", "clang-19", "rustc"] {
        modules.push(std::fs::read(repository(&format!("tests/producers/{producer}.ll"))).unwrap());
    }
    for module in modules {
        let said = sandbox.pipe("seldag llc -O0 -filetype=null", module).expect_status(0).stderr;
        assert!(!said.contains("warning:"), "{said}");
    }
}
