//! The page of `seldag view` works in a browser.

use crate::common::{Sandbox, repository};

const CHROMIUM: &str = "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                        --disable-component-update --disable-sync --user-data-dir=profile --dump-dom";

/// Opens the page for `module`, runs one of the scenarios of `view.js` in it, and expects that to pass.
fn play(scenario: &str, module: &str) {
    let sandbox = Sandbox::new();
    let page = sandbox.pipe("seldag view -march=xstg -mattr=+eager-rotl", module).succeeds();
    sandbox.write("page.html", format!("{page}<script>{}\nplay({scenario});</script>", include_str!("view.js")));
    let is_root = sandbox.run("id -u").succeeds().trim() == "0";
    let address = format!("file://{}", sandbox.path("page.html").display());
    let words = CHROMIUM.split_whitespace().chain(is_root.then_some("--no-sandbox")).chain([&*address]);
    let document = sandbox.run_words(words, "").succeeds();
    let verdict = document.split_once("<title>").and_then(|(_, rest)| rest.split_once("</title>"));
    assert_eq!(verdict.map(|(title, _)| title), Some("passed"));
}

#[test]
fn keys_and_clicks_lead_through_the_rewrites() {
    let second = r#"define void @"</script><img src=x>"(i1 %c, ptr %p) {
                    entry:
                      br i1 %c, label %"<img>", label %done
                    "<img>":
                      store i8 1, ptr %p ; <img>
                      br label %done
                    done:
                      ret void
                    }"#;
    play("smallFunctions", &(std::fs::read_to_string(repository("examples/bclr.ll")).unwrap() + second));
}

#[test]
fn a_block_of_two_thousand_instructions_stays_usable() {
    let pair = |n| format!("  %s{n} = sub i64 %v{n}, 7\n  %v{} = mul i64 %s{n}, %v{n}\n", n + 1);
    let body: String = (0..1000).map(pair).collect();
    play("largeFunction", &format!("define i64 @large(i64 %v0) {{\n{body}  ret i64 %v1000\n}}\n"));
}
