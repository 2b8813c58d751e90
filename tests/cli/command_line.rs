//! What all subcommands share.

use crate::common::Sandbox;

#[test]
fn help_and_version_take_one_dash_or_two() {
    let sandbox = Sandbox::new();
    for line in ["seldag --version", "seldag -version", "seldag completions -version"] {
        assert_eq!(sandbox.run(line).succeeds(), format!("seldag {}\n", env!("CARGO_PKG_VERSION")));
    }
    for line in ["seldag --help", "seldag -help", "seldag help completions", "seldag completions -h"] {
        assert!(sandbox.run(line).succeeds().contains("tab-completion"), "{line}");
    }
    assert!(sandbox.run("seldag").fails().contains("Usage: seldag"));
}

#[test]
fn misspellings_get_a_suggestion() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("seldag completoins").fails().contains("did you mean `completions`?"));
    assert!(sandbox.run("seldag completions -hepl").fails().contains("did you mean `-help`?"));
}

#[test]
fn completions_name_the_subcommands() {
    assert!(Sandbox::new().run("seldag completions bash").succeeds().contains("completions"));
}
