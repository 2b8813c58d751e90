//! The flags that ask for a trace or hold rewrites back.

use clap::ValueEnum;

use super::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Topic {
    /// The DAG after each stage, and the patterns chosen
    Isel,
    /// Each node that the combiner visits, and what it makes of it
    Dagcombine,
    /// The operations that are expanded
    #[value(alias = "legalizedag")]
    Legalize,
    /// The named rewrites of the passes over machine code
    Passes,
    /// The values that are spilled or split and why, and each spill, reload and copy
    Regalloc,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    /// One JSON object for each event, on a line of its own
    Json,
    /// One Graphviz graph for each DAG
    Dot,
    #[value(skip)]
    Page,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Debugging")]
pub(crate) struct Options {
    /// Print the rewrites and the patterns chosen, with their lines of IR
    #[arg(long)]
    pub(crate) explain: bool,
    /// Say where a rule or an instruction was nearly used, and what stopped it
    #[arg(long, value_name = "RULE|MNEMONIC")]
    pub(crate) why_not: Option<String>,
    /// Comment each instruction with its history and its line of IR
    #[arg(long)]
    pub(super) annotate: bool,
    /// Print the whole trace
    #[arg(long)]
    pub(super) debug: bool,
    /// Print parts of the trace
    #[arg(long, value_name = "TOPIC", value_delimiter = ',')]
    pub(super) debug_only: Vec<Topic>,
    /// Print each block's DAG after a stage
    #[arg(long, value_name = "STAGE", value_delimiter = ',')]
    pub(super) print_dag: Vec<Stage>,
    /// Print each function after a pass, such as isel or regalloc, or after all
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    pub(super) print_after: Vec<String>,
    /// Trace only these functions
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub(super) filter_print_funcs: Vec<String>,
    /// How to print the trace
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub(super) trace_format: Format,
    /// Report how often each rule fired, and each function's bytes, spills and reloads
    #[arg(long)]
    pub(crate) stats: bool,
    /// Count as for `stats`, without the report.
    #[arg(skip)]
    pub(crate) keeps_counts: bool,
    /// Note the size of each frame, which takes no tracing.
    #[arg(skip)]
    pub(crate) keeps_frames: bool,
    /// Turn a combine, a pattern, a pass or one of its rewrites off, everywhere or in one function
    #[arg(long, value_name = "NAME[@FUNCTION]", value_delimiter = ',')]
    pub(crate) disable_rule: Vec<String>,
    /// Make only the module's first N combines
    #[arg(long, value_name = "N")]
    pub(crate) rule_limit: Option<u64>,
    /// Make no combines
    #[arg(long)]
    pub(super) combiner_disabled: bool,
}

impl Options {
    /// Those that change the code, and none that print.
    pub(crate) fn quiet(&self) -> Self {
        let Self { rule_limit, combiner_disabled, .. } = *self;
        Self { disable_rule: self.disable_rule.clone(), rule_limit, combiner_disabled, ..Self::default() }
    }

    pub(crate) fn explaining(self) -> Self {
        Self { explain: true, ..self }
    }

    pub(crate) fn for_page(&self) -> Self {
        let (debug_only, filter_print_funcs) = (vec![Topic::Isel], self.filter_print_funcs.clone());
        Self { explain: true, debug_only, filter_print_funcs, trace_format: Format::Page, ..self.quiet() }
    }

    /// Whether the functions must be compiled one after another, because each takes from what the limit leaves.
    pub(crate) fn is_sequential(&self) -> bool {
        self.rule_limit.is_some()
    }

    pub(crate) fn is_json(&self) -> bool {
        self.trace_format == Format::Json
    }

    pub(super) fn debugs(&self, topic: Topic) -> bool {
        self.debug || self.debug_only.contains(&topic)
    }

    /// Whether any topic is to be printed in full.
    pub(super) fn is_verbose(&self) -> bool {
        self.debug || !self.debug_only.is_empty()
    }

    /// Each disabled rule, with the function that it is confined to.
    pub(crate) fn disabled(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.disable_rule.iter().map(|item| item.split_once('@').map_or((&**item, None), |(name, at)| (name, Some(at))))
    }
}
