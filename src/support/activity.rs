//! What each thread is working on, for the report of an internal fault. A panic hook has no other way to know.

use std::cell::{Cell, RefCell};

thread_local! {
    static STAGE: Cell<&'static str> = const { Cell::new("") };
    static FUNCTION: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Between stages, the name is empty.
#[inline]
pub(crate) fn enter_stage(name: &'static str) {
    STAGE.set(name);
}

/// The thread is compiling a function until this is dropped.
pub(crate) struct InFunction(());

impl InFunction {
    pub(crate) fn new(name: &str) -> Self {
        FUNCTION.with_borrow_mut(|function| name.clone_into(function));
        Self(())
    }
}

impl Drop for InFunction {
    fn drop(&mut self) {
        FUNCTION.with_borrow_mut(String::clear);
    }
}

/// Such as "in the stage `select`, while compiling @main", if this thread is compiling at all.
pub(crate) fn describe() -> Option<String> {
    let stage = Some(STAGE.get()).filter(|name| !name.is_empty()).map(|name| format!("in the stage `{name}`"));
    let function = FUNCTION.with_borrow(|name| (!name.is_empty()).then(|| format!("while compiling @{name}")));
    stage.into_iter().chain(function).reduce(|stage, function| format!("{stage}, {function}"))
}
