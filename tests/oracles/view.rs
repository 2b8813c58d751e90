//! The page of `seldag view` works in a browser.

use crate::common::{Sandbox, repository};

const CHROMIUM: &str = "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                        --disable-component-update --disable-sync --user-data-dir=profile --window-size=1400,800 \
                        --virtual-time-budget=600000 --dump-dom";
const XSTG: &str = "-march=xstg -mattr=+eager-rotl";
const THUMB: &str = "-mtriple=thumbv6m-none-eabi";

/// Opens the page for `module` at the address `place`, and expects these scenarios of `view.js` to pass in it.
fn play(flags: &str, module: &str, place: &str, scenarios: &str) {
    let sandbox = Sandbox::new();
    let page = sandbox.pipe(&format!("seldag view {flags}"), module).succeeds();
    let script =
        format!("{}\naddEventListener('load', () => setTimeout(play, 0, {scenarios}));", include_str!("view.js"));
    sandbox.write("page.html", format!("{page}<script>{script}</script>"));
    let is_root = sandbox.run("id -u").succeeds().trim() == "0";
    let address = format!("file://{}{place}", sandbox.path("page.html").display());
    let words = CHROMIUM.split_whitespace().chain(is_root.then_some("--no-sandbox")).chain([&*address]);
    let document = sandbox.run_words(words, "").succeeds();
    let verdict = document.split_once("<title>").and_then(|(_, rest)| rest.split_once("</title>"));
    assert_eq!(verdict.map(|(title, _)| title), Some("passed"));
}

fn read(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap()
}

#[test]
fn keys_clicks_and_addresses_lead_through_the_rewrites() {
    let others = r#"define void @"</script><img src=x>&line=1"(i1 %c, ptr %p) {
                    entry:
                      br i1 %c, label %"<img>", label %done
                    "<img>":
                      store i8 1, ptr %p ; <img>
                      br label %done
                    done:
                      ret void
                    }
                    define i64 @masks(i64 %a, i64 %b) {
                      %sum = or i64 %a, 65536
                      %low = add i64 %sum, 0
                      %bits = and i64 %low, 4351
                      %product = mul i64 %b, -70001
                      %both = xor i64 %bits, %product
                      ret i64 %both
                    }"#;
    let scenarios = "openedAtLine, rewrites, spelling, hostileNames, backAndForward, keyboard, zoomAndPanes, contrast";
    play(XSTG, &(read("examples/bclr.ll") + others), "#function=bclr64&line=6", scenarios);
}

#[test]
fn a_merged_instruction_shows_all_that_went_into_it() {
    play(THUMB, &read("ir-tests/thumb1/load-store-multiple.ll"), "", "mergedLoads, searching");
}

#[test]
fn every_line_and_instruction_of_a_crowded_function_has_an_answer() {
    let load = |n| format!("  %p{n} = getelementptr i32, ptr %p, i32 {}\n  %v{n} = load i32, ptr %p{n}\n", 2 * n);
    let mix = |n| format!("  %m{n} = mul i32 %s{n}, %v{n}\n  %s{} = xor i32 %m{n}, %v{}\n", n + 1, 13 - n);
    let (loads, mixes): (String, String) = (0..14).map(|n| (load(n), mix(n))).collect();
    let module = format!(
        "declare void @use(i32)
         define i32 @crowded(ptr %p, i32 %n) {{\nentry:\n  %dead = mul i32 %n, %n\n  br label %loop\nloop:
           %s0 = phi i32 [ 0, %entry ], [ %s14, %loop ]\n{loads}  call void @use(i32 %s0)\n{mixes}
           %again = icmp ult i32 %s14, %n
           br i1 %again, label %loop, label %done\ndone:
           ret i32 305419896\n}}
         define void @other() {{\n  ret void\n}}\n"
    );
    play(THUMB, &module, "", "spillsAndBlocks, everyRowAnswersForItself, edgesAvoidNodes");
}

#[test]
fn a_block_of_two_thousand_instructions_stays_usable() {
    let pair = |n| format!("  %s{n} = sub i64 %v{n}, 7\n  %v{} = mul i64 %s{n}, %v{n}\n", n + 1);
    let body: String = (0..1000).map(pair).collect();
    play(XSTG, &format!("define i64 @large(i64 %v0) {{\n{body}  ret i64 %v1000\n}}\n"), "", "largeFunction");
}
