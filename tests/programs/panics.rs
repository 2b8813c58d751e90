//! Catches panics, from its own code and from the standard library's, and prints what is dropped on the way.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::panic::{self, AssertUnwindSafe};

struct Guard(u32);

impl Drop for Guard {
    fn drop(&mut self) {
        println!("dropped {}, panicking: {}", self.0, std::thread::panicking());
    }
}

#[inline(never)]
fn descend(depth: u32, table: &[u32]) -> u32 {
    let _guard = Guard(depth);
    if depth == 0 { table[black_box(7)] } else { descend(depth - 1, table) + 1 }
}

fn main() {
    panic::set_hook(Box::new(|_| {}));
    println!("{:?}", panic::catch_unwind(|| descend(1, &[5; 8])).ok());
    let error = panic::catch_unwind(|| descend(2, &[5; 3])).unwrap_err();
    println!("{:?}", error.downcast_ref::<String>());

    let (mut guards, mut seen) = (Vec::from([3, 9, 4].map(Guard)), BTreeMap::new());
    let sorted = panic::catch_unwind(AssertUnwindSafe(|| {
        guards.sort_by_key(|guard| {
            seen.insert(guard.0, format!("{:.1}", f64::from(guard.0) / 2.0));
            if seen.len() == 3 { panic::panic_any(guard.0) } else { guard.0 }
        })
    }));
    println!("{:?} {seen:?}", sorted.unwrap_err().downcast_ref::<u32>());
}
