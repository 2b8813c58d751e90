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

#[test]
fn unreadable_inputs_are_explained() {
    let sandbox = Sandbox::new();
    let error = |line| sandbox.run(line).expect_status(2).stderr;
    assert_eq!(error("seldag filecheck missing"), "error: cannot read `missing`: no such file or folder\n");
    assert_eq!(error("seldag filecheck ."), "error: cannot read `.`: it is a folder, not a file\n");
}

#[cfg(unix)]
#[test]
fn a_link_runs_the_tool_that_it_is_named_after() {
    let sandbox = Sandbox::new();
    sandbox.write("checks", "CHECK: a");
    for name in ["FileCheck", "FileCheck-22"] {
        let link = sandbox.path(name);
        std::os::unix::fs::symlink(crate::common::SELDAG, &link).unwrap();
        sandbox.run_words([link.as_path(), "checks".as_ref()], "a").succeeds();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_an_error() {
    let print_to = |sink: std::process::Stdio| {
        let mut command = std::process::Command::new(crate::common::SELDAG);
        let output = command.args(["completions", "bash"]).stdout(sink).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    let (_, closed) = std::io::pipe().unwrap();
    assert_eq!(print_to(closed.into()), (Some(0), String::new()));
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    assert_eq!(
        print_to(full.into()),
        (Some(1), "error: cannot write standard output: no space left on device\n".into())
    );
}
