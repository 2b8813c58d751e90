//! `main` returns 0, or the number of the check that failed.
#![no_std]

use core::hint::black_box;

trait Shape {
    fn area(&self) -> Option<u128>;
}

struct Square(u64);

impl Shape for Square {
    fn area(&self) -> Option<u128> {
        u128::from(self.0).checked_mul(self.0.into())?.checked_mul(3)
    }
}

#[inline(never)]
fn parse(text: &[u8]) -> Result<u32, usize> {
    text.iter().enumerate().try_fold(0u32, |number, (at, byte)| match byte {
        b'0'..=b'9' => number.checked_mul(10).map(|tens| tens.saturating_add((byte - b'0').into())).ok_or(at),
        _ => Err(at),
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn main() -> i32 {
    let shape: &dyn Shape = black_box(&Square(1 << 40));
    let checks = [
        shape.area() == Some(3 << 80),
        parse(black_box(b"4711")) == Ok(4711) && parse(black_box(b"47x")) == Err(2),
        black_box(300.5f32) as u8 == 255,
        black_box([7u16; 16]).iter().map(|&lane| u32::from(lane)).sum::<u32>() == 112,
        black_box(-3i8).cmp(&2).is_lt(),
    ];
    checks.iter().position(|passed| !passed).map_or(0, |failed| failed as i32 + 1)
}
