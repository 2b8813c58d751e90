//! The stages in order, for one function. `module` runs them over a whole file.

mod callees;
mod calls;
mod job;
mod module;
mod options;
mod routines;
mod subtargets;
mod timing;
mod triple;
mod worker;

pub(crate) use module::{Compiled, compile};
pub(crate) use options::{FileType, MOST_THREADS, Options, RelocationModel};
pub(crate) use triple::System;
use worker::{Scratch, Worker};

use crate::dag::Dag;
use crate::hooks::Context;
use crate::ir::Body;
use crate::lower::{self, Lowered};
use crate::mir::{BlockId, Function, Goal};
use crate::rules::Phases;
use crate::support::diagnostic::Result;
use crate::trace::Stage;
use crate::{legalize, loops, passes, regalloc};

impl Worker<'_> {
    /// From a body to machine code that lacks only its final encoding.
    fn compile_function(
        &mut self,
        input: lower::Input,
        mut body: Body,
        dag: &mut Dag,
        scratch: &mut Scratch,
    ) -> Result<Lowered> {
        let (context, module) = (self.context, input.module);
        let mut notes = self.trace.notes();
        self.trace.begin_body(&body);
        self.time("loops", |_| loops::improve(module, &mut body, &context, &mut notes));
        let mut lowered = self.time("lower", |worker| {
            lower::lower(input, &body, &context, notes, dag, &mut |dag, function, block, name| {
                worker.trace.begin_block(block, function, || module.source(name));
                worker.compile_block(dag, function, block, scratch)
            })
        })?;

        let (function, target) = (&mut lowered.function, context.target);
        self.trace.end_blocks();
        if self.job.options.asm_verbose {
            function.block_names = module.block_names(&body);
        }
        // The later stages can use its memory.
        drop(body);
        self.check("isel", function)?;
        if context.goal != Goal::CompileTime {
            self.run_passes(function, |function, run| {
                run("refine", function, &mut |function| target.refine(function))
            })?;
        }
        self.run_passes(function, |function, run| passes::before_allocation(function, target, run))?;
        self.allocate(function, |function| regalloc::allocate(function, target))?;
        self.job.unit.measure_inline_asm(function, target, target.features());
        self.run_passes(function, |function, run| passes::after_allocation(function, target, run))?;
        Ok(lowered)
    }

    fn compile_block(
        &mut self,
        dag: &mut Dag,
        function: &mut Function,
        block: BlockId,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let (context, Scratch { combiner, types, selector }): (&Context, _) = (&self.context.clone(), scratch);
        combiner.verifies = self.job.options.verify_combines;
        let optimizes = context.goal != Goal::CompileTime;
        let mut combine = |worker: &mut Self, dag: &mut Dag, phase| match optimizes {
            true => worker.time("combine", |worker| combiner.run(dag, context, phase, &mut worker.trace)),
            false => {
                dag.remove_unused();
                Ok(())
            }
        };

        self.trace.stage(Stage::Initial, dag);
        combine(self, dag, Phases::INITIAL)?;
        self.trace.stage(Stage::Combined, dag);
        self.time("legalize", |worker| {
            legalize::soften_floats(dag, context, &mut function.frame, &mut worker.trace);
            types.run(dag, context, &mut function.frame);
        });
        self.trace.stage(Stage::Typed, dag);
        combine(self, dag, Phases::TYPED)?;
        self.time("legalize", |worker| {
            legalize::legalize_operations(dag, context, &mut function.frame, &mut worker.trace)
        });
        self.trace.stage(Stage::Legalized, dag);
        combine(self, dag, Phases::LEGAL)?;
        if optimizes {
            self.time("combine", |worker| combiner.choose_constants(dag, context, &mut worker.trace))?;
        }
        self.trace.stage(Stage::Final, dag);
        self.time("select", |worker| selector.select(dag, context, function, block, &mut worker.trace))?;
        self.trace.end_block();
        Ok(())
    }
}
