//! `bench/gate` lets code through that is as good as recorded, and stops the rest.

use crate::common::{Outcome, SELDAG, Sandbox, repository};

const CASE: &str = "blake3 rv32 Oz";

#[test]
fn the_gate_stops_worse_code() {
    let (sandbox, script) = (Sandbox::new(), repository("bench/gate"));
    let gate = |more: &[&str]| -> Outcome {
        let words = [script.to_str().unwrap(), "--counts=counts.json", "--only", CASE, "--seldag", SELDAG];
        sandbox.run_words(words.iter().chain(more), "")
    };
    assert!(gate(&[]).expect_status(1).stdout.contains("has no record"));
    gate(&["--record"]).succeeds();
    assert!(gate(&["--flags=-combiner-disabled"]).expect_status(1).stdout.starts_with("FAIL"));

    let recorded: serde_json::Value = serde_json::from_slice(&sandbox.read("counts.json")).unwrap();
    let with = |field: &str, value: serde_json::Value| {
        let mut counts = recorded.clone();
        counts[CASE][field] = value;
        sandbox.write("counts.json", counts.to_string());
        gate(&[])
    };
    for (figure, growth, status) in [("bytes", 1.004, 0), ("bytes", 1.006, 1), ("executed", 1.006, 1)] {
        let earlier = recorded[CASE][figure].as_f64().unwrap() / growth;
        with(figure, earlier.into()).expect_status(status);
    }
    assert!(with("output", "other".into()).expect_status(1).stdout.contains("prints something else"));
}
